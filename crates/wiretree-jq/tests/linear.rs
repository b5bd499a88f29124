//! Edits take work in proportion to their size. The measure is the bytes allocated, which a copy for each step drives up
//! and which does not depend on the machine. This is a program of its own, so that no other test allocates meanwhile.

use std::alloc::System;
use std::sync::Mutex;

use cap::Cap;
use wiretree::reflect::DescriptorPool;

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "it/sample.rs"]
mod sample;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

const EDITS: [&str; 17] = [
    "del(.slots[].big)",
    "del(.counts[] | select(. % 2 == 0))",
    ".counts |= with_entries(.value += 1)",
    ".kids[] |= select(.big % 2 == 0)",
    ".kids -= [.kids[] | select(.big % 2 == 0)]",
    r#"reduce paths(strings) as $path (.; setpath($path; "x"))"#,
    "reduce (.counts | keys[]) as $key (.; del(.counts[$key]))",
    "reduce .nums[] as $n (.; .kids[$n].big += 1)",
    r#"reduce .nums[] as $n (.; .tags += ["x"])"#,
    r#"reduce .nums[] as $n (.; .name += "x" * 500)"#,
    r#"reduce .nums[] as $n (.; .counts += {"new \($n)": 1})"#,
    "reduce .nums[] as $n (.; .child.kids += [{big: $n}])",
    "reduce .nums[] as $n (.; .json.list += [$n])",
    r#".data = tobytes | (.data | decode("Sample").kids[].big) += 1"#,
    r#".data = tobytes | del(.data | decode("Sample").kids[].big)"#,
    ".json.list = .nums | .json.list[] += 1",
    r#".counts = reduce .nums[] as $n ({}; .["\($n)"] += 1) | .nums = reduce .nums[] as $n ([]; . + [$n])"#,
];

#[test]
fn four_times_the_data_takes_four_times_the_work() {
    let _turn = ONE_AT_A_TIME.lock();
    let [small, large] = [400, 1600].map(|count| {
        let entry = |n| {
            format!(
                r#"nums: {n} kids {{ name: "k" big: {n} }} counts {{ key: "k{n}" value: {n} }}
                slots {{ key: {n} value {{ big: 1 }} }} "#
            )
        };
        sample::sample(&(0..count).map(entry).collect::<String>())
    });
    let allocated = |message, code| {
        let before = ALLOCATOR.total_allocated();
        sample::edit(message, code).unwrap();
        ALLOCATOR.total_allocated() - before
    };
    for code in EDITS {
        let compiling = allocated(&small, ".");
        let [small, large] = [&small, &large].map(|message| allocated(message, code) - compiling);
        assert!(large < 6 * small, "{code}: {small} bytes, and then {large}");
    }
}

#[test]
fn a_filter_keeps_no_pool_alive() {
    let _turn = ONE_AT_A_TIME.lock();
    let load_and_run = || {
        let pool = DescriptorPool::from_files(sample::SAMPLE.pool().to_descriptor_set().file()).unwrap();
        let message = wiretree::text::parse_dynamic(&pool.message("Sample").unwrap(), "color: BLUE child {}").unwrap();
        assert_eq!(sample::query(&message, "."), r#"{"color":"BLUE","child":{}}"#);
        ALLOCATOR.allocated()
    };
    let with_pool = load_and_run();
    let without = ALLOCATOR.allocated();
    (0..3).for_each(|_| _ = load_and_run());
    assert!(ALLOCATOR.allocated().saturating_sub(without) < with_pool - without);
}
