use expect_test::expect;

use crate::sandbox::Sandbox;

fn with_sample() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m.onnx", include_bytes!("../../../wiretree-onnx/samples/sentiment.onnx"));
    sandbox
}

fn with_model(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("model/m.txtpb", text);
    sandbox
}

#[test]
fn info() {
    with_sample().run("onnx info m.onnx").shows(expect![[r#"
        Model
          IR version  10
          opsets      ai.onnx 17, ai.onnx.ml 3, org.example 1
          producer    wiretree 0.1
          domain      org.example
          version     1
          graph       sentiment
          contents    6 nodes, 2 initializers, 2 subgraphs, 1 function

        Inputs
          tokens      int64[batch,length]
          calibrate   bool
          vocabulary  opaque(org.example,Vocabulary)

        Outputs
          scores  seq(map(string, float))

        Operators
          Add                1
          Gather             1
          Identity           1
          If                 1
          MatMul             1
          ReduceMean         1
          Softmax            1
          ai.onnx.ml.ZipMap  1
          org.example.Pool   1

        Parameters
          float  3 tensors  34 elements  136 B

        Opaque types
          opaque(org.example,Vocabulary)
    "#]]);
}

#[test]
fn info_as_json() {
    with_sample().run("onnx info m.onnx --json").shows(expect![[r#"
        {"constants":{"by_type":{},"bytes":0,"elements":0,"tensors":0},"domain":"org.example","external_data":[],"functions":1,"graph":"sentiment","initializers":2,"inputs":[{"name":"tokens","text":"int64[batch,length]","type":"tensor(int64)"},{"name":"calibrate","text":"bool","type":"tensor(bool)"},{"name":"vocabulary","text":"opaque(org.example,Vocabulary)","type":"opaque(org.example,Vocabulary)"}],"ir_version":10,"model_version":1,"nodes":6,"opaque_types":[{"domain":"org.example","name":"Vocabulary"}],"operators":{"Add":1,"Gather":1,"Identity":1,"If":1,"MatMul":1,"ReduceMean":1,"Softmax":1,"ai.onnx.ml.ZipMap":1,"org.example.Pool":1},"opsets":{"ai.onnx":17,"ai.onnx.ml":3,"org.example":1},"outputs":[{"name":"scores","text":"seq(map(string, float))","type":"seq(map(string,tensor(float)))"}],"parameters":{"by_type":{"float":{"bytes":136,"elements":34,"tensors":3}},"bytes":136,"elements":34,"tensors":3},"producer_name":"wiretree","producer_version":"0.1","subgraphs":2}
    "#]]);
}

#[test]
fn types() {
    let sandbox = with_sample();
    sandbox.run("onnx types m.onnx").shows(expect![[r#"
        tokens	tensor(int64)
        calibrate	tensor(bool)
        vocabulary	opaque(org.example,Vocabulary)
        scores	seq(map(string,tensor(float)))
        shifted	tensor(float)
        unchanged	tensor(float)
        mean	tensor(float)
    "#]]);
    assert!(sandbox.run("onnx types m.onnx --shapes").text().starts_with("tokens\tint64[batch,length]\n"));
    let rows: serde_json::Value = serde_json::from_str(&sandbox.run("onnx types m.onnx --json").text()).unwrap();
    expect![[r#"{"name":"shifted","role":"output","scope":"graph.node[3].attribute[0].g","text":"float[]","type":"tensor(float)"}"#]].assert_eq(&rows[4].to_string());
}

#[test]
fn external_data_is_checked_beside_the_model() {
    let tensor = |name: &str, location: &str, offset: u32| {
        format!(
            "initializer {{ name: '{name}' data_type: 1 dims: 2 data_location: EXTERNAL
             external_data [{{ key: 'location' value: '{location}' }}, {{ key: 'offset' value: '{offset}' }},
                            {{ key: 'length' value: '8' }}] }}"
        )
    };
    let tensors = [
        tensor("a", "w.bin", 0),
        tensor("b", "w.bin", 8),
        tensor("c", "short.bin", 0),
        tensor("d", "gone.bin", 0),
        tensor("e", "gone.bin", 8),
        tensor("f", "../outside.bin", 0),
    ];
    let sandbox = with_model(&format!("graph {{ {} }}", tensors.concat()));
    sandbox.write("model/w.bin", [0; 16]).write("model/short.bin", [0; 7]).write("outside.bin", [0; 8]);
    sandbox.run("onnx info model/m.txtpb").shows(expect![[r#"
        Model
          IR version  0
          contents    6 initializers

        Parameters
          float  6 tensors  12 elements  48 B

        External data
          ../outside.bin   1 tensor   8 B  the location is absolute or outside the model's folder (f)
          gone.bin        2 tensors  16 B  the file is missing (d, and 1 more with problems)
          short.bin        1 tensor   8 B  the file is too short: 7 bytes of 8 (c)
          w.bin           2 tensors  16 B  present
        --- status 1
    "#]]);

    sandbox.write("model/m.txtpb", format!("graph {{ {} }}", tensors[..2].concat()));
    assert!(sandbox.run("onnx info model/m.txtpb").text().ends_with("present\n"));
}

#[test]
fn names_stay_text_and_bad_shapes_are_named() {
    let sandbox = with_model(
        r#"graph {
          input { name: "a\tb\033[2J" type { opaque_type { name: "x\ny" } } }
          input { name: "w" type { tensor_type { elem_type: 1 } } }
          initializer { name: "w" data_type: 1 dims: -1 }
        }"#,
    );
    sandbox.run("onnx types model/m.txtpb").shows(expect![[r#"
        a\tb\u001b[2J	opaque(x\ny)
        w	tensor(float)
    "#]]);
    sandbox.run("onnx info model/m.txtpb").shows(expect![[r#"
        Model
          IR version  0
          contents    1 initializer

        Inputs
          a\tb\u001b[2J  opaque("x\ny")

        Parameters
          float  1 tensor  0 elements  0 B

        Opaque types
          opaque(x\ny)
        --- stderr
        warning: the sizes leave out 1 tensor with a bad shape or element type, such as "w"
    "#]]);
}

#[test]
fn other_files_are_refused() {
    let sandbox = with_sample();
    sandbox.write("empty.onnx", "").write("cut.onnx", &sandbox.read("m.onnx")[..200]);
    sandbox.write("lfs.onnx", "version https://git-lfs.github.com/spec/v1\noid sha256:abab\nsize 123456\n");
    sandbox.run("onnx info empty.onnx").shows(expect![[r#"
        --- stderr
        error: empty.onnx is not an ONNX model: it has no graph
        --- status 2
    "#]]);
    sandbox.run("onnx types cut.onnx").shows(expect![[r#"
        --- stderr
        error: cut.onnx: at byte 199, in graph.node[3].attribute[0].g.node[0].output[0]: the input ends 568 bytes early
        --- status 2
    "#]]);
    sandbox.run("onnx info lfs.onnx").shows(expect![[r#"
        --- stderr
        error: lfs.onnx: this is a Git LFS pointer, not the 120.6 KiB of content that it stands for; fetch that with `git lfs pull`
        --- status 2
    "#]]);
}
