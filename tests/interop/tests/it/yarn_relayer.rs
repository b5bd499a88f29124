//! Our relayer beside Hadoop's `AMRMClientRelayer`: the same random heartbeats, and every count after every step.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use anyhow::Result;
use fastrand::Rng;
use wiretree::prelude::*;
use wiretree_yarn::heartbeat::Failure;
use wiretree_yarn::{
    AllocateRequestProto, AllocateResponseProto, ContainerIdProto, ContainerProto, ContainerUpdateTypeProto, Error,
    ErrorKind, ExecutionTypeProto, Metrics, Relayer, ResourceRequestProto,
};

const SEQUENCES: u64 = 1000;

/// The resource manager of each relayer. Two share one, as two applications would.
const MANAGERS: [&str; 3] = ["Sc1", "Sc1", "sc-2"];

#[derive(Debug)]
struct Step {
    relayer: usize,
    /// None for a shutdown.
    call: Option<Call>,
}

#[derive(Debug)]
struct Call {
    request: AllocateRequestProto,
    failovers: u32,
    /// None for a failure.
    response: Option<AllocateResponseProto>,
}

#[test]
fn random_heartbeats_give_hadoops_counts() -> Result<()> {
    let sequences = Vec::from_iter((0..SEQUENCES).map(|seed| sequence(&mut Rng::with_seed(seed))));
    let program = oracles::repository().join("tests/interop/hadoop/RelayerDriver.java");
    let output = oracles::output_with_input(&mut oracles::hadoop::relayer(&program)?, script(&sequences).as_bytes())?;
    let mut hadoop = str::from_utf8(&output)?.lines();

    let mut refusals = HashMap::<ErrorKind, u32>::new();
    let mut names = BTreeSet::new();
    for (seed, steps) in sequences.iter().enumerate() {
        let mut metrics = Metrics::cumulative();
        let mut relayers = MANAGERS.map(Relayer::new);
        for (index, step) in steps.iter().enumerate() {
            let refusal = perform(step, &mut relayers[step.relayer], &mut metrics).err().map(|error| error.kind());
            let (mut ours, mut theirs) = (report(refusal, &metrics), hadoop.next().expect("a line a step").to_owned());
            if let Some(kind) = refusal {
                *refusals.entry(kind).or_default() += 1;
            }
            // Hadoop shuts down in hash order, so how far it gets before it throws is anybody's guess.
            let stopped_midway = refusal == Some(ErrorKind::UntrackedRequest);
            if stopped_midway {
                (ours, theirs) = (without_pending_asks(&ours), without_pending_asks(&theirs));
            }
            assert_eq!(ours, theirs.trim_end(), "seed {seed}, at the last of:\n{}", describe(&steps[..=index]));
            if stopped_midway {
                hadoop.by_ref().take(steps.len() - index - 1).for_each(drop);
                break;
            }
        }
        names.extend(metrics.readings(0).map(|(_, metric, _)| metric));
    }
    assert_eq!(hadoop.next(), None);

    println!("{} steps; refusals: {refusals:?}", sequences.iter().map(Vec::len).sum::<usize>());
    assert_eq!(names.len(), 18, "the sequences reach every metric");
    assert_eq!(refusals.len(), 5, "the sequences reach every refusal of Hadoop's");
    Ok(())
}

fn perform(step: &Step, relayer: &mut Relayer, metrics: &mut Metrics) -> Result<(), Error> {
    let Some(call) = &step.call else { return relayer.shutdown(metrics) };
    relayer.request(&call.request, 0, metrics)?;
    for _ in 0..call.failovers {
        relayer.failure(Failure::NotRegistered, 0, metrics)?;
    }
    match &call.response {
        Some(response) => relayer.response(response, 0, metrics),
        None => relayer.failure(Failure::Other, 0, metrics),
    }
}

/// A line as the Java driver prints it.
fn report(refusal: Option<ErrorKind>, metrics: &Metrics) -> String {
    let values = metrics.hadoop_values(0).into_iter();
    let counts = values.map(|(name, n)| if name.ends_with("PercentileLatency") { name } else { format!("{name}={n}") });
    let outcome = if refusal.is_some() { "refused" } else { "ok" };
    Vec::from_iter([outcome.to_owned()].into_iter().chain(counts)).join(" ")
}

fn without_pending_asks(line: &str) -> String {
    let is_pending = |word: &&str| word.starts_with("GPending") || word.starts_with("OPending");
    Vec::from_iter(line.split(' ').filter(|word| !is_pending(word))).join(" ")
}

fn describe(steps: &[Step]) -> String {
    steps.iter().map(|step| format!("{step:?}\n")).collect()
}

fn script(sequences: &[Vec<Step>]) -> String {
    let mut script = String::new();
    for steps in sequences {
        script.push_str("reset\n");
        for Step { relayer, call } in steps {
            let rm = MANAGERS[*relayer];
            _ = match call {
                None => writeln!(script, "shutdown,{relayer},{rm}"),
                Some(Call { request, failovers, response }) => {
                    let response = response.as_ref().map_or("fail".into(), |response| hex::encode(response.to_vec()));
                    writeln!(script, "allocate,{relayer},{rm},{failovers},{},{response}", hex::encode(request.to_vec()))
                }
            };
        }
    }
    script
}

/// Few ids, places and containers, so that steps keep running into each other.
fn sequence(rng: &mut Rng) -> Vec<Step> {
    let relayers = rng.usize(1..=MANAGERS.len());
    let mut steps = Vec::new();
    for _ in 0..rng.usize(10..30) {
        let call = (rng.u8(..50) > 0).then(|| call(rng));
        steps.push(Step { relayer: rng.usize(..relayers), call });
    }
    // Hadoop keeps an incomplete ask and trips over it from then on, so one comes only as a relayer's last call.
    if rng.u8(..5) == 0 {
        let mut ask = ask(rng, &mut HashMap::new()).to_builder();
        match rng.u8(..3) {
            0 => ask.clear_priority(),
            1 => ask.clear_capability(),
            _ => ask.clear_resource_name().set_allocation_request_id(0).clear_execution_type_request(),
        };
        let request = AllocateRequestProto::builder().add_ask(ask).build_partial();
        steps.push(Step { relayer: 0, call: Some(Call { request, failovers: 0, response: None }) });
    } else {
        steps.extend((0..relayers).map(|relayer| Step { relayer, call: None }));
    }
    steps
}

fn call(rng: &mut Rng) -> Call {
    let mut request = AllocateRequestProto::builder();
    let mut sets = HashMap::new();
    for _ in 0..rng.usize(..4) {
        request.add_ask(ask(rng, &mut sets));
    }
    for _ in 0..rng.usize(..3) {
        let update = request.update_requests_mut().push_default();
        update.set_container_version(0).set_container_id(container_id(rng));
        update.set_update_type(pick(rng, ContainerUpdateTypeProto::VALUES));
    }
    if rng.u8(..8) == 0 {
        request.add_release(container_id(rng));
    }
    let failovers = pick(rng, &[0, 0, 0, 0, 0, 0, 0, 1, 1, 2]);
    Call { request: request.build_partial(), failovers, response: (rng.u8(..8) > 0).then(|| response(rng)) }
}

/// Within one request, an id other than 0 stays with one set: of two new ones, Hadoop's hash order would pick the winner.
fn ask(rng: &mut Rng, sets: &mut HashMap<i64, ResourceRequestProto>) -> ResourceRequestProto {
    let mut ask = ResourceRequestProto::builder();
    let id = request_id(rng);
    if id != -1 {
        ask.set_allocation_request_id(id);
    }
    // Most ids keep to one shape, as a sound application's do.
    let shape = &mut Rng::with_seed(if id == 0 || rng.u8(..12) == 0 { rng.u64(..) } else { id as u64 });
    ask.priority_mut().set_priority(shape.i32(0..2));
    let capability = ask.capability_mut().set_memory(pick(shape, &[512, 512, 1024])).set_virtual_cores(1);
    let gpus = pick(shape, &[0, 0, 0, 1]);
    if gpus > 0 || rng.bool() {
        capability.resource_value_map_mut().push_default().set_key("yarn.io/gpu").set_value(gpus).set_units("");
    }
    if shape.bool() {
        ask.execution_type_request_mut().set_execution_type(ExecutionTypeProto::Opportunistic);
    } else if rng.bool() {
        ask.execution_type_request_mut().set_enforce_execution_type(rng.bool());
    }
    if id != 0 {
        ask = sets.entry(id).or_insert(ask.build_partial()).to_builder();
    }
    let count = if rng.u8(..100) == 0 { -1 } else { rng.i32(0..5) };
    ask.set_resource_name(pick(rng, &["*", "*", "*", "/rack", "node"])).set_num_containers(count).build_partial()
}

fn response(rng: &mut Rng) -> AllocateResponseProto {
    let mut response = AllocateResponseProto::builder();
    for _ in 0..rng.usize(..4) {
        response.add_allocated_containers(container(rng));
    }
    for _ in 0..rng.usize(..3) {
        response.completed_container_statuses_mut().push_default().set_container_id(container_id(rng));
    }
    for _ in 0..rng.usize(..3) {
        let updated = response.updated_containers_mut().push_default();
        updated.set_update_type(pick(rng, ContainerUpdateTypeProto::VALUES)).set_container(container(rng));
    }
    response.build_partial()
}

fn container(rng: &mut Rng) -> ContainerProto {
    let mut container = ContainerProto::builder();
    container.set_id(container_id(rng)).set_allocation_request_id(request_id(rng));
    if rng.u8(..4) > 0 {
        container.set_execution_type(pick(rng, ExecutionTypeProto::VALUES));
    }
    container.build_partial()
}

fn container_id(rng: &mut Rng) -> ContainerIdProto {
    let mut id = ContainerIdProto::builder();
    let attempt = id.set_id(rng.i64(1..6)).app_attempt_id_mut().set_attempt_id(rng.i32(1..3));
    attempt.application_id_mut().set_id(1).set_cluster_timestamp(1);
    if rng.bool() {
        id.app_id_mut().set_id(1);
    }
    id.build_partial()
}

fn request_id(rng: &mut Rng) -> i64 {
    if rng.u8(..3) == 0 { 0 } else { rng.i64(-1..10) }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
