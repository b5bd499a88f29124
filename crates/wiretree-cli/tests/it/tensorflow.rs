//! TensorFlow's logs and models, which are known by their names.

use expect_test::expect;

use crate::sandbox::Sandbox;

const TRAIN: &[u8] =
    include_bytes!("../../../wiretree-tensorflow/samples/logs/train/events.out.tfevents.1798232968.trainer");
const VALIDATION: &[u8] =
    include_bytes!("../../../wiretree-tensorflow/samples/logs/validation/events.out.tfevents.1798232968.trainer");

#[test]
fn scalars_come_from_files_and_folders() {
    let sandbox = Sandbox::new();
    sandbox.write("logs/train/events.out.tfevents.1.host.v2", TRAIN).write("logs/train/notes/todo.txt", "tune");
    sandbox.write("logs/validation/events.out.tfevents.1.host", VALIDATION).write("cut", &TRAIN[..TRAIN.len() - 1]);
    #[cfg(unix)]
    for (link, target) in [("logs/latest", "gone"), ("logs/train/up", "..")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    sandbox.session(
        &[
            "scalars logs",
            "scalars logs/validation/events.out.tfevents.1.host --tag loss --json",
            "scalars logs --tag accuracy --tag validation/loss",
            "scalars logs/train/notes",
            "scalars cut --salvage",
            "query -c '[.step, .summary.value[0].simple_value]' logs/validation/events.out.tfevents.1.host",
        ],
        expect![[r#"
            $ wiretree scalars logs
            train/loss	0	1.0
            train/loss	1	0.5
            train/loss	2	0.25
            validation/loss	0	1.25
            validation/loss	1	0.75
            $ wiretree scalars logs/validation/events.out.tfevents.1.host --tag loss --json
            {"run":"","tag":"loss","step":0,"value":1.25,"wall_time":1798232968.5}
            {"run":"","tag":"loss","step":1,"value":0.75,"wall_time":1798232969.5}
            $ wiretree scalars logs --tag accuracy --tag validation/loss
            validation/loss	0	1.25
            validation/loss	1	0.75
            --- stderr
            warning: no scalar has the tag "accuracy"
            $ wiretree scalars logs/train/notes
            --- stderr
            error: logs/train/notes holds no events.out.tfevents.* file
            --- status 2
            $ wiretree scalars cut --salvage
            loss	0	1.0
            loss	1	0.5
            --- stderr
            warning: cut: record 3, at byte 162: the input ends 1 byte early; only what comes before that was read
            $ wiretree query -c '[.step, .summary.value[0].simple_value]' logs/validation/events.out.tfevents.1.host
            [0,null]
            [0,1.25]
            [1,0.75]
        "#]],
    );
}

#[test]
fn a_constant_is_named_by_its_node_and_repeats_its_last_value() {
    let graph = |values: &str| {
        let tensor = format!("dtype: DT_FLOAT tensor_shape {{ dim {{ size: 1000000000000 }} }} float_val: {values}");
        format!("node {{ name: 'bias' op: 'Const' attr {{ key: 'value' value {{ tensor {{ {tensor} }} }} }} }}")
    };
    let sandbox = Sandbox::new();
    sandbox.write("graph.pbtxt", graph("[2, 0]")).write("frozen_model.pbtxt", graph("[2, 0, 0.5]"));
    sandbox.write("saved_model.pbtxt", format!("meta_graphs {{ graph_def {{ {} }} }}", graph("3")));
    sandbox.session(
        &[
            "show frozen_model.pbtxt",
            "diff graph.pbtxt frozen_model.pbtxt",
            "convert saved_model.pbtxt -o saved_model.pb",
            "query -c '.meta_graphs[].graph_def.node[].attr.value.tensor | tensor_values[-2:], tensor_stats' saved_model.pb",
        ],
        expect![[r#"
            $ wiretree show frozen_model.pbtxt
            node {
              name: "bias"
              op: "Const"
              attr {
                key: "value"
                value {
                  tensor {
                    dtype: DT_FLOAT
                    tensor_shape {
                      dim {
                        size: 1000000000000
                      }
                    }
                    float_val: [2, 0, 0.5]
                    # float32[1000000000000]: 2.0, 0.0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, ...
                  }
                }
              }
            }
            $ wiretree diff graph.pbtxt frozen_model.pbtxt
            ~ node[0].attr["value"].tensor (data of "bias"): 999999999998 of 1000000000000 elements differ, first at 2, max absolute 0.5, max relative inf
            --- status 1
            $ wiretree convert saved_model.pbtxt -o saved_model.pb
            $ wiretree query -c '.meta_graphs[].graph_def.node[].attr.value.tensor | tensor_values[-2:], tensor_stats' saved_model.pb
            [3,3]
            {"count":1000000000000,"min":3,"max":3,"mean":3,"std":0,"zeros":0,"nan":0,"inf":0}
        "#]],
    );
}

#[test]
fn diff_does_not_pass_over_variables_in_silence() {
    let sandbox = Sandbox::new();
    for name in ["a/saved_model.pb", "a/copy/saved_model.pb", "b/saved_model.pb", "a/variables/0", "b/variables/0"] {
        sandbox.write(name, "\x08\x01");
    }
    sandbox.run("diff a/saved_model.pb a/copy/saved_model.pb").bytes();
    let warning = sandbox.run("diff a/saved_model.pb b/saved_model.pb").stderr;
    assert!(warning.starts_with("warning: the values of variables are not compared"), "{warning}");
}
