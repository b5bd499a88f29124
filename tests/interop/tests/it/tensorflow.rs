//! The TensorFlow kit against TensorFlow itself.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use wiretree::prelude::*;
use wiretree_tensorflow::dump::{self, Dump, Summary};
use wiretree_tensorflow::tfrecord::{self, Compression};
use wiretree_tensorflow::{CodeLocation, DebugEvent, DebuggedSourceFile, DebuggedSourceFiles, ErrorKind};
use wiretree_tensorflow::{Example, Feature, FeatureList, Freshness, SequenceExample, Source};

const COMPRESSIONS: [(Compression, &str); 3] =
    [(Compression::None, "PLAIN"), (Compression::Gzip, "GZIP"), (Compression::Zlib, "ZLIB")];

/// The folder that `write.py` fills. TensorFlow takes seconds to start, so the tests share one run.
pub static WRITTEN: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = oracles::scratch("tensorflow-written").unwrap();
    run("write.py", &folder).unwrap();
    folder
});

fn peer(script: &str) -> PathBuf {
    oracles::repository().join("tests/interop/tensorflow").join(script)
}

fn run(script: &str, argument: impl AsRef<Path>) -> Result<String> {
    let mut python = oracles::tensorflow::python()?.command();
    python.arg(peer(script)).arg(argument.as_ref());
    Ok(String::from_utf8(oracles::output(&mut python)?)?)
}

/// The lines that `describe` in `write.py` gives, sorted.
fn describe(dump: &Dump) -> Result<Vec<String>> {
    let stack = |location: &CodeLocation| {
        let frames = dump.stack(location).into_iter();
        Vec::from_iter(frames.map(|f| format!("{}:{}:{}", f.source().path(), f.line(), f.function()))).join(" ")
    };
    let mut lines = vec![format!("run {} {}", dump.metadata().tfdbg_run_id(), dump.metadata().tensorflow_version())];
    for source in dump.sources() {
        let checksum = crc32fast::hash(source.text().unwrap_or_default().as_bytes());
        lines.push(format!("source {} {} {checksum}", source.host(), source.path()));
    }
    for graph in dump.graphs() {
        let (name, outer) = (graph.name(), graph.outer_id().unwrap_or_default());
        lines.extend(graph.ops().iter().map(|op| {
            let inputs = Vec::from_iter(op.input_names()).join(",");
            format!("op {name} {outer} {} {} {inputs} {}", op.op_name(), op.op_type(), stack(op.code_location()))
        }));
    }
    for event in dump.executions()? {
        let execution = event?.execution().clone();
        lines.push(format!("execution {} {}", execution.op_type(), stack(execution.code_location())));
    }
    for event in dump.traces()? {
        let trace = event?.graph_execution_trace().clone();
        let (id, name) = (trace.tfdbg_context_id(), trace.op_name());
        let op = dump.graph(id).and_then(|graph| graph.op(name)).context("a trace has no operation")?;
        lines.push(format!("trace {id} {name}:{} {}", trace.output_slot(), op.op_type()));
    }
    lines.sort();
    Ok(lines)
}

fn sorted<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut lines = Vec::from_iter(lines);
    lines.sort();
    lines
}

#[test]
fn the_schemas_are_tensorflows() -> Result<()> {
    let ours = wiretree_tensorflow::file_descriptors();
    let upstream = fs::read(WRITTEN.join("schemas.binpb"))?;
    assert!(interop::schema::compare(ours.iter().map(|file| file.proto()), &upstream)? > 500);
    Ok(())
}

#[test]
fn we_read_its_records_and_write_the_same_bytes() -> Result<()> {
    for (compression, name) in COMPRESSIONS {
        let reader = tfrecord::Reader::new(File::open(WRITTEN.join(format!("examples.{name}")))?);
        assert_eq!(reader.compression(), compression);
        let mut copy = tfrecord::Writer::new(Vec::new());
        for (index, example) in reader.messages::<Example>().enumerate() {
            let example = example?;
            let feature = |name| example.features().feature().get(name).expect("written");
            assert_eq!(feature("id").int64_list().value(), [-(index as i64)]);
            assert_eq!(feature("image").bytes_list().value().get(0), Some(&vec![index as u8; index * 5][..]));
            assert_eq!(feature("score").float_list().value(), [index as f32 / 4.0]);
            copy.write(&example)?;
        }
        assert!(copy.finish()? == fs::read(WRITTEN.join("examples.PLAIN"))?);
    }
    Ok(())
}

#[test]
fn we_capture_a_source_as_it_does() -> Result<()> {
    let theirs = DebuggedSourceFiles::parse(fs::read(WRITTEN.join("sources.binpb"))?)?;
    assert_eq!(theirs.source_files().len(), 7);
    for file in theirs.source_files() {
        assert_eq!(&DebuggedSourceFile::capture(file.file_path())?, file);
        assert_eq!(Source::from(file.clone()).freshness()?, Freshness::Unchanged);
    }
    Ok(())
}

#[test]
fn we_find_in_a_dump_what_its_own_reader_finds() -> Result<()> {
    let dump = Dump::open(WRITTEN.join("FULL_HEALTH"))?;
    assert_eq!(describe(&dump)?, sorted(fs::read_to_string(WRITTEN.join("FULL_HEALTH.txt"))?.lines()));
    for source in dump.sources().iter().filter(|source| source.has_text()) {
        assert_eq!(source.freshness()?, Freshness::Unchanged, "{}", source.path());
    }
    Ok(())
}

#[test]
fn we_decode_the_summary_of_each_mode() -> Result<()> {
    let counts = "6 elements: 1 -inf, 2 +inf";
    for (mode, expected) in [
        ("NO_TENSOR", None),
        ("CURT_HEALTH", Some("NaN or infinite".to_owned())),
        ("CONCISE_HEALTH", Some(counts.to_owned())),
        ("FULL_HEALTH", Some(format!("float16, rank 2, {counts}, 1 negative, 1 zero, 1 positive"))),
        ("SHAPE", Some("float16, shape [2, 3], 6 elements".to_owned())),
        ("FULL_TENSOR", Some(format!("float16, shape [2, 3], {counts}, 1 negative, 1 zero, 1 positive"))),
    ] {
        let last = Dump::open(WRITTEN.join(mode))?.executions()?.last().context("no executions")??;
        let (tensors, recorded_mode) = (last.execution().tensor_protos(), last.execution().tensor_debug_mode());
        let summary = tensors.first().and_then(|tensor| Summary::decode(recorded_mode, tensor));
        assert_eq!(summary.map(|summary| summary.to_string()), expected, "{mode}");
    }
    Ok(())
}

#[test]
fn we_see_whether_a_circular_buffer_dropped_events() -> Result<()> {
    let events = |dump: &Dump| anyhow::Ok(dump.executions()?.count() + dump.traces()?.count());
    let all = events(&Dump::open(WRITTEN.join("FULL_HEALTH"))?)?;
    assert!(all > 2 * 10, "the smaller buffers must overflow");
    for name in ["FULL_HEALTH", "FULL_TENSOR", "last3", "last10", "last20", "last45"] {
        let dump = Dump::open(WRITTEN.join(name))?;
        assert_eq!(dump.find_non_finite()?.may_have_wrapped, events(&dump)? < all, "{name}");
    }
    Ok(())
}

#[test]
fn we_point_at_each_guilty_line_and_no_other() -> Result<()> {
    let program = fs::read_to_string(peer("faults.py"))?;
    for mode in ["CURT_HEALTH", "CONCISE_HEALTH", "FULL_HEALTH", "FULL_TENSOR"] {
        let is_visible = |line: &&str| line.contains("# makes") && !(mode == "CURT_HEALTH" && line.contains(" of "));
        let expected = program.lines().filter(is_visible).map(|line| (line.rsplit(' ').next(), Some(line)));

        let report = Dump::open(WRITTEN.join(mode))?.find_non_finite()?;
        let found = report.findings.iter().map(|finding| {
            let guilty = finding.stack.iter().rfind(|frame| !frame.is_internal());
            (Some(finding.op_type.as_str()), guilty.and_then(|frame| frame.code()))
        });
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{mode}");
    }
    for mode in ["NO_TENSOR", "SHAPE"] {
        let error = Dump::open(WRITTEN.join(mode))?.find_non_finite().expect_err(mode);
        assert!(matches!(error.kind(), ErrorKind::NoSummaries(Some(recorded)) if recorded.name() == mode));
    }
    Ok(())
}

#[test]
fn it_reads_our_records_and_our_dump() -> Result<()> {
    let folder = oracles::scratch("tensorflow-ours")?;
    for (compression, name) in COMPRESSIONS {
        let file = File::create(folder.join(format!("sequences.{name}")))?;
        let mut writer = tfrecord::Writer::with_compression(file, compression);
        for index in 0..3000 {
            let (mut name, mut steps, mut example) =
                (Feature::builder(), FeatureList::builder(), SequenceExample::builder());
            name.bytes_list_mut().add_value(format!("clip {index}"));
            for step in [index, -1] {
                steps.feature_mut().push_default().int64_list_mut().add_value(step);
            }
            example.context_mut().put_feature("name", name);
            example.feature_lists_mut().put_feature_list("steps", steps);
            writer.write(&example.build())?;
        }
        writer.finish()?;
    }

    // The sample's events, each encoded afresh and sorted into its file by our writer.
    let sample = oracles::repository().join("crates/wiretree-tensorflow/samples/dump");
    let original = Dump::open(&sample)?;
    let mut writer = dump::Writer::create(folder.join("dump"), "ours", 1e9, original.metadata())?;
    for file in fs::read_dir(&sample)? {
        for event in tfrecord::Reader::new(File::open(file?.path())?).messages::<DebugEvent>() {
            let event = DebugEvent::parse(event?.to_canonical_vec())?;
            if !event.has_debug_metadata() {
                writer.write(&event)?;
            }
        }
    }
    writer.finish()?;

    let answer = run("read.py", &folder)?;
    assert_eq!(Vec::from_iter(answer.lines().take(3)), ["3000 clip 2999 4495500"; 3]);
    assert_eq!(sorted(answer.lines().skip(3)), describe(&original)?);
    Ok(())
}
