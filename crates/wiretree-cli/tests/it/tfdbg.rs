use std::fs;

use expect_test::expect;
use serde_json::Value;
use wiretree::prelude::*;
use wiretree_tensorflow::{DebugEvent, DebugMetadata, DebuggedSourceFiles, TensorDebugMode, dump};

use crate::sandbox::{Run, Sandbox};

/// The sample dump, with its files at `dump/run.*`.
fn with_dump() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in fs::read_dir("../wiretree-tensorflow/samples/dump").unwrap() {
        let path = file.unwrap().path();
        sandbox.write(&format!("dump/run.{}", path.extension().unwrap().display()), fs::read(&path).unwrap());
    }
    sandbox
}

fn json(run: Run) -> Value {
    serde_json::from_slice(&run.stdout).unwrap()
}

#[test]
fn nan_points_at_the_line() {
    with_dump().run("tfdbg nan dump --limit 2").shows(expect![[r#"
        Log produced -inf, running as Log in the graph train_step
          input 0   float32, rank 1, 2 elements: 1 zero, 1 positive
          output 0  float32, rank 1, 2 elements: 1 -inf, 1 zero
          /srv/demo/train.py:27 in <module>
              print(step, float(train_step(tf.constant([1.0, 0.0]))))
          ... 10 internal frames
          /srv/demo/train.py:21 in train_step
              loss = cross_entropy(labels, tf.nn.softmax(weights))
          /srv/demo/train.py:14 in cross_entropy
            > surprise = -tf.math.log(predicted)
          ... 6 internal frames

        Mul produced NaN, running as mul in the graph train_step
          input 0   not recorded
          input 1   float32, rank 1, 2 elements: 1 +inf, 1 zero
          output 0  float32, rank 1, 2 elements: 1 NaN, 1 zero
          /srv/demo/train.py:27 in <module>
              print(step, float(train_step(tf.constant([1.0, 0.0]))))
          ... 10 internal frames
          /srv/demo/train.py:21 in train_step
              loss = cross_entropy(labels, tf.nn.softmax(weights))
          /srv/demo/train.py:15 in cross_entropy
            > return tf.reduce_sum(labels * surprise)
          ... 13 internal frames

        28 of 63 tensors held NaN or infinity, which arose in 4 operations; --limit 4 shows all.
        --- status 1
    "#]]);
}

#[test]
fn nan_as_json() {
    let sandbox = with_dump();
    sandbox.run("tfdbg nan dump/run.graphs --json --limit 1").shows(expect![[r#"
        {"checked":63,"findings":[{"count":1,"graph":"train_step","handed_on":false,"inputs":[{"dtype":"float32","finite":true,"nan":0,"negative":0,"negative_infinity":0,"positive":1,"positive_infinity":0,"rank":1,"shape":null,"size":2,"zero":1}],"op_name":"Log","op_type":"Log","output":{"dtype":"float32","finite":false,"nan":0,"negative":0,"negative_infinity":1,"positive":0,"positive_infinity":0,"rank":1,"shape":null,"size":2,"zero":1},"slot":0,"stack":[{"code":"    print(step, float(train_step(tf.constant([1.0, 0.0]))))","function":"<module>","line":27,"path":"/srv/demo/train.py"},{"code":"        loss = cross_entropy(labels, tf.nn.softmax(weights))","function":"train_step","line":21,"path":"/srv/demo/train.py"},{"code":"    surprise = -tf.math.log(predicted)","function":"cross_entropy","line":14,"path":"/srv/demo/train.py"}],"wall_time":1798232969.413893}],"may_have_wrapped":false,"non_finite":28}
        --- status 1
    "#]]);
    let all = json(sandbox.run("tfdbg nan dump --json --all-frames"));
    assert_eq!(all["findings"].as_array().unwrap().len(), 4);
    assert!(all["findings"][0]["stack"][1]["path"].as_str().unwrap().contains("site-packages/tensorflow/"));
}

#[test]
fn nan_does_not_clear_a_damaged_dump() {
    let sandbox = with_dump();
    sandbox.write("dump/run.execution", "").write("dump/run.graph_execution_traces", {
        let traces = sandbox.read("dump/run.graph_execution_traces");
        traces[..1000].to_vec()
    });
    sandbox.run("tfdbg nan dump").shows(expect![[r#"
        Checked 4 tensors: none of those held NaN or infinity, but others are missing.
        --- stderr
        warning: dump/run.graph_execution_traces: record 4, at byte 891: the input ends 110 bytes early
        error: part of the dump could not be checked
        --- status 2
    "#]]);
}

#[test]
fn nan_clears_a_finite_run() {
    let sandbox = with_dump();
    let first_records = sandbox.read("dump/run.graph_execution_traces")[..891].to_vec();
    sandbox.write("dump/run.execution", "").write("dump/run.graph_execution_traces", first_records);
    assert_eq!(sandbox.run("tfdbg nan dump").text(), "Checked 4 tensors: all finite.\n");
}

#[test]
fn nan_does_not_clear_a_dump_that_has_dropped_events() {
    let sandbox = with_dump();
    // The second execution is finite. The frames of the first are still there.
    let second = sandbox.run(
        "edit 'select(.execution.op_type == \"AssignVariableOp\")' dump/run.execution -o - \
        --framing tfrecord -t tensorflow.DebugEvent",
    );
    let first_records = sandbox.read("dump/run.graph_execution_traces")[..891].to_vec();
    sandbox.write("dump/run.execution", second.stdout).write("dump/run.graph_execution_traces", first_records);
    sandbox.run("tfdbg nan dump").shows(expect![[r#"
        Checked 4 tensors: none of those held NaN or infinity, but others are missing.
        --- stderr
        warning: TensorFlow's circular buffer has dropped operations; record with circular_buffer_size=-1
        error: part of the dump could not be checked
        --- status 2
    "#]]);
}

#[test]
fn versions_of_one_path_are_each_extracted_once() {
    let sandbox = Sandbox::new();
    let files =
        ["a", "b", "a", "there", "c", "b"].map(|line| serde_json::json!({"filePath": "/x.py", "lines": [line]}));
    sandbox.write("s.json", serde_json::json!({"sourceFiles": files}).to_string());
    sandbox.write("out/x.2.py", "there\n").write("out/x.3.py/in-the-way", "");
    for _ in 0..2 {
        let listing = sandbox.run("tfdbg sources s.json --extract out").text();
        let names = Vec::from_iter(listing.lines().map(|line| line.rsplit(['/', '\\']).next().unwrap()));
        assert_eq!(names, ["x.py", "x.4.py", "x.py", "x.2.py", "x.5.py", "x.4.py"]);
    }
}

#[test]
fn nan_names_the_call_when_its_inside_was_not_recorded() {
    with_dump().write("dump/run.graph_execution_traces", "").run("tfdbg nan dump").shows(expect![[r#"
        __inference_train_step_75 handed on NaN, running eagerly, 2 times
          inputs 0-1  not recorded
          output 0    float32, rank 0, 1 element: 1 NaN
          /srv/demo/train.py:27 in <module>
            > print(step, float(train_step(tf.constant([1.0, 0.0]))))
          ... 12 internal frames

        2 of 3 tensors held NaN or infinity, which arose in 1 operation.
        --- status 1
    "#]]);
}

#[test]
fn nan_needs_summaries() {
    let run = |mode| {
        let sandbox = Sandbox::new();
        let mut writer = dump::Writer::create(sandbox.path("dump"), "h", 1.0, &DebugMetadata::default()).unwrap();
        let mut event = DebugEvent::builder();
        event.execution_mut().set_tensor_debug_mode(mode);
        writer.write(&event).and_then(|()| writer.finish()).unwrap();
        sandbox.run("tfdbg nan dump")
    };
    run(TensorDebugMode::NoTensor).shows(expect![[r#"
        --- stderr
        error: dump: recorded in NO_TENSOR mode, without summaries of the tensors' values; to record them, start the program with tf.debugging.experimental.enable_dump_debug_info(DIR, tensor_debug_mode="FULL_HEALTH", circular_buffer_size=-1)
        --- status 2
    "#]]);
    run(TensorDebugMode::CurtHealth).shows(expect![[r#"
        --- stderr
        error: dump holds no floating-point tensor; did op_regex or tensor_dtypes exclude all?
        --- status 2
    "#]]);
    Sandbox::new().run("tfdbg nan .").shows(expect![[r#"
        --- stderr
        error: .: not a tfdbg2 dump, which is a folder with a tfdbg_events.*.metadata file
        --- status 2
    "#]]);
}

#[test]
fn sources_of_a_dump() {
    let sandbox = with_dump();
    let listing = sandbox.run("tfdbg sources dump --extract out").text();
    expect![[r#"
        27 lines  trainer  /srv/demo/train.py -> out/srv/demo/train.py
         no text  trainer  /opt/venv/lib/python3.11/site-packages/tensorflow/python/util/traceback_utils.py"#]]
    .assert_eq(&listing.lines().take(2).collect::<Vec<_>>().join("\n"));
    assert_eq!(sandbox.read("out/srv/demo/train.py"), include_bytes!("../../../wiretree-tensorflow/samples/train.py"));
}

#[test]
fn captured_files_can_be_checked_and_restored() {
    let sandbox = Sandbox::new();
    sandbox.write("same.py", "a\n").write("lib/edited.py", "b\r\nc\r\n").write("gone.py", "");
    assert_eq!(sandbox.run("tfdbg capture same.py lib/edited.py gone.py -o s.binpb").text(), "");
    assert_eq!(sandbox.run("tfdbg sources s.binpb --stale").text(), "");

    let mut sources = DebuggedSourceFiles::parse(sandbox.read("s.binpb")).unwrap().to_builder();
    assert_eq!(json(sandbox.run("tfdbg capture same.py --json"))["sourceFiles"][0]["lines"][0], "a");
    for file in sources.source_files_mut().iter_mut() {
        file.set_host("host\x1b");
    }
    sandbox.write("s.binpb", sources.to_vec()).write("lib/edited.py", "b\r\nC\r\n");
    fs::remove_file(sandbox.path("gone.py")).unwrap();

    sandbox.run_with_stdin("tfdbg sources -", sources.to_vec()).shows(expect![[r#"
         1 line  host\u001b  same.py
        2 lines  host\u001b  lib/edited.py
        0 lines  host\u001b  gone.py
    "#]]);
    sandbox.run("tfdbg sources s.binpb --stale").shows(expect![[r#"
        changed  host\u001b  lib/edited.py
        missing  host\u001b  gone.py
        --- status 1
    "#]]);
    sandbox.run("tfdbg sources s.binpb --stale --extract old --json").shows(expect![[r#"
        [{"extracted":"old/lib/edited.py","host":"host\u001b","lines":2,"path":"lib/edited.py","state":"changed"},{"extracted":"old/gone.py","host":"host\u001b","lines":0,"path":"gone.py","state":"missing"}]
        --- status 1
    "#]]);
    assert_eq!(sandbox.read("old/lib/edited.py"), b"b\r\nc\r\n");
}

#[test]
fn a_failed_capture_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("good.py", "a\n").write("latin1.py", b"# \xe9\n");
    sandbox.run("tfdbg capture good.py latin1.py -o s.binpb").shows(expect![[r#"
        --- stderr
        error: latin1.py: line 1 is not UTF-8, and TensorFlow records no other encoding
        --- status 2
    "#]]);
    assert!(!sandbox.path("s.binpb").exists());
    sandbox.run("tfdbg capture good.py -o ./good.py").shows(expect![[r#"
        --- stderr
        error: the output would overwrite good.py, which is an input
        --- status 2
    "#]]);
}

#[test]
fn another_message_is_not_taken_for_an_empty_list() {
    Sandbox::new().write("other.binpb", b"\x10\x01").run("tfdbg sources other.binpb").shows(expect![[r#"
        --- stderr
        warning: other.binpb: it is mostly unknown fields for tensorflow.DebuggedSourceFiles (100% of its bytes); is that the right type?
        error: other.binpb is neither a dump nor a DebuggedSourceFiles message
        --- status 2
    "#]]);
}

#[test]
fn capture_writes_the_format_that_the_name_promises() {
    let sandbox = Sandbox::new();
    sandbox.write("train.py", "x = 1\n");
    for name in ["s.binpb", "s.json", "s.txtpb", "s.tfrecord"] {
        sandbox.run(&format!("tfdbg capture train.py -o {name}")).bytes();
        let query = format!("query -r '.source_files[].lines[0]' {name} --type tensorflow.DebuggedSourceFiles");
        assert_eq!(sandbox.run(&query).text(), "x = 1\n", "{name}");
    }
}
