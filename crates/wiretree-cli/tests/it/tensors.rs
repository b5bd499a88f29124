//! Tensors as numbers, in `show`, filters, `diff` and `onnx tensors`.

use expect_test::expect;

use crate::sandbox::Sandbox;

fn save(sandbox: &Sandbox, name: &str, graph: &str) {
    let convert = "convert - --from text --to binary -t onnx.ModelProto";
    sandbox.write(name, sandbox.run_with_stdin(convert, format!("graph {{ {graph} }}")).bytes());
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A vector of floats in `raw_data`.
fn raw(name: &str, values: &[f32]) -> String {
    let (len, data) = (values.len(), floats(values));
    format!("initializer {{ name: {name:?} data_type: 1 dims: {len} raw_data: '{}' }}", data.escape_ascii())
}

fn external(name: &str, len: usize, location: &str) -> String {
    format!(
        "initializer {{ name: '{name}' data_type: 1 dims: {len} data_location: EXTERNAL
                        external_data {{ key: 'location' value: '{location}' }} }}"
    )
}

/// `a/m.onnx`, with a tensor in each kind of place.
fn mixed() -> Sandbox {
    let sandbox = Sandbox::new();
    let others = "initializer { name: 'half' data_type: 10 dims: [1, 2] int32_data: [0x3c00, 0x7e00] }
        initializer { name: 'ids' data_type: 13 dims: 2 uint64_data: [18446744073709551615, 18446744073709551613] }
        initializer { name: 'words' data_type: 8 dims: 1 string_data: 'tea' }
        node { op_type: 'Constant' output: 'nibbles' attribute { t { data_type: 22 dims: 2 raw_data: '\\x8f' } } }";
    save(&sandbox, "a/m.onnx", &[&raw("w", &[0.1, 0.0]), &external("far", 9, "far.bin"), others].concat());
    sandbox.write("a/far.bin", floats(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, f32::INFINITY]));
    sandbox
}

#[test]
fn show_names_the_type_and_gives_the_first_numbers() {
    let sandbox = mixed();
    let shown = sandbox.run("show a/m.onnx").text();
    let commented: String =
        shown.lines().filter(|line| line.contains('#')).map(|line| line.trim().to_owned() + "\n").collect();
    expect![[r#"
        data_type: 22  # INT4
        # int4[2]: -1, -8
        data_type: 1  # FLOAT
        # float[2]: 0.1, 0.0
        data_type: 1  # FLOAT
        # float[9]: 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, ...
        data_type: 10  # FLOAT16
        # float16[1,2]: 1.0, NaN
        data_type: 13  # UINT64
        data_type: 8  # STRING
    "#]]
    .assert_eq(&commented);

    let full = sandbox.run("show --full a/m.onnx").bytes();
    let back = sandbox.run_with_stdin("convert - --from text --to binary -t onnx.ModelProto", full).bytes();
    assert_eq!(back, sandbox.read("a/m.onnx"));
}

#[test]
fn filters_give_values_and_statistics() {
    mixed().session(
        &[
            "query -c '.graph | (.initializer[:4][], .node[].attribute[].t) | tensor_values' a/m.onnx",
            "query -c '.graph.initializer[2, 3] | tensor_stats' a/m.onnx",
            "query -c '.graph.initializer[1] | .data_type = 6 | tensor_values[0]' a/m.onnx",
            "query '.graph.initializer[4] | tensor_stats' a/m.onnx",
            "query '.graph | tensor_values' a/m.onnx",
            "edit '.graph.initializer[1] |= {data_type, dims, float_data: tensor_values}' a/m.onnx -o a/new.onnx",
            "query -c '.graph.initializer[1].float_data[-2:]' a/new.onnx",
        ],
        expect![[r#"
            $ wiretree query -c '.graph | (.initializer[:4][], .node[].attribute[].t) | tensor_values' a/m.onnx
            [0.1,0]
            [1,2,3,4,5,6,7,8,"Infinity"]
            [1,"NaN"]
            [18446744073709551615,18446744073709551613]
            [-1,-8]
            $ wiretree query -c '.graph.initializer[2, 3] | tensor_stats' a/m.onnx
            {"count":2,"min":1,"max":1,"mean":1,"std":0,"zeros":0,"nan":1,"inf":0}
            {"count":2,"min":18446744073709551613,"max":18446744073709551615,"mean":18446744073709552000,"std":1,"zeros":0,"nan":0,"inf":0}
            $ wiretree query -c '.graph.initializer[1] | .data_type = 6 | tensor_values[0]' a/m.onnx
            1065353216
            $ wiretree query '.graph.initializer[4] | tensor_stats' a/m.onnx
            --- stderr
            error: .graph.initializer[4]: elements of type string are not numbers
            --- status 2
            $ wiretree query '.graph | tensor_values' a/m.onnx
            --- stderr
            error: .graph: expected onnx.TensorProto or tensorflow.TensorProto, found onnx.GraphProto
            --- status 2
            $ wiretree edit '.graph.initializer[1] |= {data_type, dims, float_data: tensor_values}' a/m.onnx -o a/new.onnx
            $ wiretree query -c '.graph.initializer[1].float_data[-2:]' a/new.onnx
            [8,"Infinity"]
        "#]],
    );
}

#[test]
fn each_model_keeps_its_own_folder_while_others_are_read() {
    let sandbox = Sandbox::new();
    for (folder, value) in [("a", 1.0), ("b", 2.0)] {
        save(&sandbox, &format!("{folder}/m.onnx"), &external("w", 1, "w.bin"));
        sandbox.write(&format!("{folder}/w.bin"), floats(&[value]));
    }
    let both = sandbox.run("query -sc 'map(.graph.initializer[0] | tensor_values[0])' a/m.onnx b/m.onnx");
    assert_eq!(both.text(), "[1,2]\n");
}

#[test]
fn large_external_data_is_read_at_its_offset() {
    let sandbox = Sandbox::new();
    let tensor = external("w", 300_000, "-").replace("} }", "} external_data { key: 'offset' value: '4' } }");
    save(&sandbox, "m.onnx", &tensor);
    sandbox.write("-", floats(&Vec::from_iter((0..=300_000).map(|index| index as f32))));
    let filter = ".graph.initializer[0] | [tensor_values[0, 63, 64, -1], tensor_stats.max]";
    assert_eq!(sandbox.run(&format!("query -c '{filter}' m.onnx")).text(), "[1,64,65,300000,300000]\n");
}

#[test]
fn the_listing_finds_nan_and_says_what_it_cannot_read() {
    let sandbox = mixed();
    save(&sandbox, "fine.onnx", &raw("w", &[1.0, f32::INFINITY]));
    save(&sandbox, "cut.onnx", &(external("far", 1, "gone.bin") + &raw("w", &[1.0]).replace("dims: 1", "dims: 2")));
    sandbox.session(
        &["onnx tensors a/m.onnx", "onnx tensors --json fine.onnx", "onnx tensors cut.onnx"],
        expect![[r#"
            $ wiretree onnx tensors a/m.onnx
            name     type     shape  count                   min                   max      mean    std  zeros  nan  inf
            w        float    [2]        2                   0.0                   0.1      0.05   0.05      1    0    0
            far      float    [9]        9                   1.0                   8.0       4.5  2.291      0    0    1
            half     float16  [1,2]      2                   1.0                   1.0       1.0    0.0      0    1    0
            ids      uint64   [2]        2  18446744073709551613  18446744073709551615  1.845e19    1.0      0    0    0
            words    string   [1]        -                     -                     -         -      -      -    -    -
            nibbles  int4     [2]        2                    -8                    -1      -4.5    3.5      0    0    0

            NaN is in 1 of 6 tensors, first in half
            --- status 1
            $ wiretree onnx tensors --json fine.onnx
            [{"name":"w","path":"graph.initializer[0]","type":"float","shape":[2],"count":2,"min":1,"max":1,"mean":1,"std":0,"zeros":0,"nan":0,"inf":1}]
            $ wiretree onnx tensors cut.onnx
            name  type   shape  count  min  max  mean  std  zeros  nan  inf
            far   float  [1]        -    -    -     -    -      -    -    -
            w     float  [2]        -    -    -     -    -      -    -    -
            --- stderr
            error: cut.onnx: in graph.initializer[0]: external data "gone.bin": the file is missing
            error: cut.onnx: in graph.initializer[1]: the shape needs 8 bytes, but the tensor has 4
            --- status 2
        "#]],
    );
}

#[test]
fn the_listing_has_the_numbers_that_attributes_hold_plainly() {
    let sandbox = Sandbox::new();
    let constant =
        |name, value| format!("node {{ op_type: 'Constant' output: 'c' attribute {{ name: '{name}' {value} }} }}");
    let nodes = [
        constant("value_float", "f: nan"),
        constant("value_floats", "floats: [1, nan]"),
        constant("value_int", "i: 7"),
        constant("value_ints", "ints: [2, 4]"),
        constant("value_strings", "strings: 'a'"),
        constant("value_float", "ref_attr_name: 'alpha'"),
        "node { op_type: 'Scaler' attribute { name: 'scale' floats: nan } attribute { name: 'axes' ints: 1 } }".into(),
    ];
    save(&sandbox, "m.onnx", &nodes.concat());
    sandbox.run("onnx tensors m.onnx").shows(expect![[r#"
        name          type    shape  count  min  max  mean  std  zeros  nan  inf
        c             float   []         1    -    -     -    -      0    1    0
        c             float   [2]        2  1.0  1.0   1.0  0.0      0    1    0
        c             int64   []         1    7    7   7.0  0.0      0    0    0
        c             int64   [2]        2    2    4   3.0  1.0      0    0    0
        c             string  [1]        -    -    -     -    -      -    -    -
        Scaler.scale  float   [1]        1    -    -     -    -      0    1    0

        NaN is in 3 of 6 tensors, first in c
        --- status 1
    "#]]);
}

#[test]
fn check_fails_a_tensor_whose_data_does_not_suit_its_shape() {
    let sandbox = Sandbox::new();
    save(&sandbox, "raw.onnx", &(raw("fine", &[1.0]) + &raw("w", &[1.0]).replace("dims: 1", "dims: 2")));
    save(&sandbox, "list.onnx", "node { attribute { g { initializer { data_type: 7 int64_data: [1, 2] } } } }");
    save(&sandbox, "words.onnx", "initializer { data_type: 8 dims: 2 string_data: 'tea' }");
    save(&sandbox, "shape.onnx", "initializer { data_type: 1 dims: -1 }");
    let tensor = "tensor { dtype: DT_FLOAT tensor_content: 'abc' }";
    sandbox.write("graph.pbtxt", format!("node {{ attr {{ key: 'value' value {{ {tensor} }} }} }}"));
    sandbox.run("check raw.onnx list.onnx words.onnx shape.onnx graph.pbtxt").shows(expect![[r#"
        raw.onnx: in graph.initializer[1]: the shape needs 8 bytes, but the tensor has 4
        list.onnx: in graph.node[0].attribute[0].g.initializer[0]: the shape needs 1 value, but the tensor has 2
        words.onnx: in graph.initializer[0]: the shape needs 2 strings, but the tensor has 1
        shape.onnx: in graph.initializer[0]: the shape is unknown, negative or too large
        graph.pbtxt: in node[0].attr["value"].tensor: the shape needs 4 bytes, but the tensor has 3
        --- status 1
    "#]]);
}

#[test]
fn a_value_that_is_repeated_without_end_is_not_gone_through() {
    let sandbox = Sandbox::new();
    sandbox.write("t.txtpb", "dtype: DT_FLOAT tensor_shape { dim { size: 1000000000000 } } float_val: 1");
    let commands =
        ["", "| reverse"].map(|rest| format!("query 'tensor_values {rest}' t.txtpb -t tensorflow.TensorProto"));
    sandbox.refuses(
        &[&commands[0], &commands[1]],
        expect![[r#"
        error: 1000000000000 elements are too many to go through; take a slice of at most 16777217
        error: 1000000000000 elements are too many to go through; take a slice of at most 16777217
    "#]],
    );
}

#[test]
fn each_extracted_tensor_has_a_file_of_its_own_in_the_folder() {
    let sandbox = Sandbox::new();
    let long = "é".repeat(300);
    let names = ["a/b", "a_b", "A_b", "a_b.2", "../up", "/etc/x", r"..\x", "..", "", "nul", &long];
    let tensors = names.iter().enumerate().map(|(index, name)| raw(name, &[index as f32]));
    save(&sandbox, "m.onnx", &tensors.collect::<String>());

    let listed: serde_json::Value =
        serde_json::from_slice(&sandbox.run("onnx tensors m.onnx --json --extract out/npy").bytes()).unwrap();
    let files = Vec::from_iter((0..names.len()).map(|index| listed[index]["extracted"].as_str().unwrap()));
    for (index, file) in files.iter().enumerate() {
        assert!(sandbox.read(file).ends_with(&floats(&[index as f32])), "{file}");
    }
    assert_eq!(sandbox.contents().values().flatten().count(), names.len() + 1);
    assert_eq!(sandbox.path("out/npy").read_dir().unwrap().count(), names.len());
    let stems = Vec::from_iter(files[..10].iter().map(|file| &file["out/npy/".len()..]));
    expect!["a_b.4.npy a_b.npy A_b.3.npy a_b.2.npy _.._up.npy _etc_x.npy _.._x.npy _...npy graph.initializer_8_.npy _nul.npy"].assert_eq(&stems.join(" "));
}

#[cfg(unix)]
#[test]
fn extraction_follows_no_link_and_spares_the_models_data() {
    let sandbox = Sandbox::new();
    save(&sandbox, "m.onnx", &(raw("first", &[1.0]) + &external("w", 1, "w.npy")));
    sandbox.write("w.npy", floats(&[2.0])).write("out/other", "");
    std::os::unix::fs::symlink("../elsewhere", sandbox.path("out/w.npy")).unwrap();
    sandbox.refuses(
        &["onnx tensors m.onnx --extract out", "onnx tensors m.onnx --extract ."],
        expect![[r#"
        error: out/w.npy is in the way: it is a link, or not a regular file
        error: the output would overwrite w.npy, which is an input
    "#]],
    );
}

#[test]
fn diff_tells_noise_from_damage() {
    let sandbox = Sandbox::new();
    let alpha = |value| format!("node {{ attribute {{ f: {value} }} }}");
    for (name, value, weights, far) in [
        ("a", 0.5, [1.0, 2.0, 0.0], 8.0),
        ("noisy", 0.500001, [1.000001, 2.0, 1e-9], 8.000001),
        ("damaged", 0.5, [1.000001, 3.0, f32::NAN], f32::INFINITY),
    ] {
        save(
            &sandbox,
            &format!("{name}/m.onnx"),
            &[alpha(value), raw("w", &weights), external("far", 1, "far.bin")].concat(),
        );
        sandbox.write(&format!("{name}/far.bin"), floats(&[far]));
    }
    sandbox.session(
        &[
            "diff a/m.onnx noisy/m.onnx",
            "diff a/m.onnx noisy/m.onnx --rtol 1e-5",
            "diff a/m.onnx noisy/m.onnx --rtol 1e-5 --atol 1e-8",
            "diff a/m.onnx noisy/m.onnx --atol 1e-5 --quiet",
            "diff a/m.onnx damaged/m.onnx --atol 1e-5",
            "diff a/m.onnx damaged/m.onnx --atol 1e9 --quiet",
        ],
        expect![[r#"
            $ wiretree diff a/m.onnx noisy/m.onnx
            ~ graph.node[0].attribute[0].f: 0.5 -> 0.500001
            ~ graph.initializer[0] (data of "w"): 2 of 3 elements differ, first at 0, max absolute 9.537e-7, max relative inf
            ~ graph.initializer[1] (data of "far" in far.bin): 1 of 1 element differs, first at 0, max absolute 9.537e-7, max relative 1.192e-7
            --- status 1
            $ wiretree diff a/m.onnx noisy/m.onnx --rtol 1e-5
            ~ graph.initializer[0] (data of "w"): 1 of 3 elements differs, first at 2, max absolute 1e-9, max relative inf
            --- status 1
            $ wiretree diff a/m.onnx noisy/m.onnx --rtol 1e-5 --atol 1e-8
            $ wiretree diff a/m.onnx noisy/m.onnx --atol 1e-5 --quiet
            $ wiretree diff a/m.onnx damaged/m.onnx --atol 1e-5
            ~ graph.initializer[0] (data of "w"): 2 of 3 elements differ, first at 1, max absolute 1.0, max relative 0.5, 1 new NaN
            ~ graph.initializer[1] (data of "far" in far.bin): 1 of 1 element differs, first at 0, 1 new inf
            --- status 1
            $ wiretree diff a/m.onnx damaged/m.onnx --atol 1e9 --quiet
            --- status 1
        "#]],
    );
    assert_eq!(sandbox.run("diff a/m.onnx a/m.onnx --atol nan").status, 2);
}

#[test]
fn diff_compares_elements_however_they_are_stored() {
    let sandbox = Sandbox::new();
    save(&sandbox, "a.onnx", &raw("w", &[0.1, 0.0]));
    save(&sandbox, "listed.onnx", "initializer { name: 'w' data_type: 1 dims: 2 float_data: [0.1, 0] }");
    save(&sandbox, "half.onnx", "initializer { name: 'w' data_type: 10 dims: 2 int32_data: [0x2e66, 0] }");
    save(&sandbox, "signed.onnx", &raw("w", &[0.1, -0.0]));
    save(&sandbox, "longer.onnx", &raw("w", &[0.1, 0.0, 1.0]));
    save(&sandbox, "surplus.onnx", &raw("w", &[0.1, 0.0]).replace("dims", "int64_data: 7 dims"));
    sandbox.session(
        &[
            "diff a.onnx listed.onnx",
            "diff a.onnx listed.onnx --atol 0",
            "diff a.onnx half.onnx",
            "diff a.onnx signed.onnx",
            "diff a.onnx longer.onnx --atol 1",
            "diff a.onnx surplus.onnx --atol 1",
        ],
        expect![[r#"
            $ wiretree diff a.onnx listed.onnx
            ~ graph.initializer[0] (data of "w"): equal elements, stored differently
            --- status 1
            $ wiretree diff a.onnx listed.onnx --atol 0
            $ wiretree diff a.onnx half.onnx
            ~ graph.initializer[0].data_type: 1 -> 10
            ~ graph.initializer[0] (data of "w"): 1 of 2 elements differs, first at 0, max absolute 2.442e-5, max relative 0.0002442
            --- status 1
            $ wiretree diff a.onnx signed.onnx
            ~ graph.initializer[0] (data of "w"): equal elements, stored differently
            --- status 1
            $ wiretree diff a.onnx longer.onnx --atol 1
            ~ graph.initializer[0].dims[0]: 2 -> 3
            ~ graph.initializer[0] (data of "w"): 2 -> 3 elements
            --- status 1
            $ wiretree diff a.onnx surplus.onnx --atol 1
            + graph.initializer[0].int64_data[0]: 7
            --- status 1
        "#]],
    );
}

#[test]
fn a_redacted_tensor_gives_no_numbers_away() {
    let sandbox = Sandbox::new();
    let schema = "package onnx; message TensorProto { optional int32 data_type = 2; optional bytes raw_data = 9 [debug_redact = true]; }";
    sandbox.write("t.proto", format!("syntax = 'proto2'; {schema}"));
    sandbox.write("a.txtpb", "data_type: 2 raw_data: 'a'").write("b.txtpb", "data_type: 2 raw_data: 'c'");
    sandbox.session(
        &[
            "show a.txtpb --proto t.proto",
            "diff a.txtpb b.txtpb --proto t.proto",
            "show a.txtpb --proto t.proto --reveal",
            "diff a.txtpb b.txtpb --proto t.proto --reveal",
        ],
        expect![[r#"
            $ wiretree show a.txtpb --proto t.proto
            data_type: 2
            raw_data: [REDACTED]
            $ wiretree diff a.txtpb b.txtpb --proto t.proto
            ~ raw_data: [REDACTED] -> [REDACTED]
            --- status 1
            $ wiretree show a.txtpb --proto t.proto --reveal
            data_type: 2  # UINT8
            raw_data: "a"
            # uint8[]: 97
            $ wiretree diff a.txtpb b.txtpb --proto t.proto --reveal
            ~ (data): 1 of 1 element differs, first at 0, max absolute 2.0, max relative 0.02062
            --- status 1
        "#]],
    );
}

#[test]
fn diff_pairs_tensors_that_have_moved_by_their_names() {
    let sandbox = Sandbox::new();
    let (far, gone) = (external("far", 1, "far.bin"), raw("gone", &[]));
    save(&sandbox, "a/m.onnx", &[raw("w", &[1.0]), gone, far.clone(), raw("b", &[2.0]), raw("c", &[3.0])].concat());
    save(&sandbox, "b/m.onnx", &[raw("c", &[3.000001]), raw("b", &[f32::NAN]), far, raw("w", &[1.000001])].concat());
    save(&sandbox, "twins.onnx", &[raw("w", &[1.0]), raw("b", &[2.0]), raw("w", &[3.0])].concat());
    sandbox.write("a/far.bin", floats(&[1.0])).write("b/far.bin", floats(&[2.0]));
    sandbox.write("a/graph.pbtxt", "node { name: 'x' op: 'Add' } node { name: 'y' }");
    sandbox.write("b/graph.pbtxt", "node { name: 'y' } node { name: 'x' op: 'Sub' }");
    sandbox.session(
        &["diff a/m.onnx b/m.onnx --atol 1e-5", "diff twins.onnx twins.onnx", "diff a/graph.pbtxt b/graph.pbtxt"],
        expect![[r#"
            $ wiretree diff a/m.onnx b/m.onnx --atol 1e-5
            ~ graph.initializer: in another order
            - graph.initializer[1]: { dims: [0] data_type: 1 name: "gone" raw_data: "" }
            ~ graph.initializer[1] (data of "b"): 1 of 1 element differs, first at 0, 1 new NaN
            ~ graph.initializer[2] (data of "far" in far.bin): 1 of 1 element differs, first at 0, max absolute 1.0, max relative 1.0
            --- status 1
            $ wiretree diff twins.onnx twins.onnx
            $ wiretree diff a/graph.pbtxt b/graph.pbtxt
            ~ node: in another order
            ~ node[1].op: "Add" -> "Sub"
            --- status 1
        "#]],
    );
}
