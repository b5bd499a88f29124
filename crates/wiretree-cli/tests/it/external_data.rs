//! An ONNX model's weights in other files belong to it.

use expect_test::expect;

use crate::sandbox::{Run, Sandbox};

/// A tensor of 8 bytes.
fn tensor(name: &str, location: &str, offset: u32) -> String {
    format!(
        "name: '{name}' data_type: 1 dims: 2 data_location: EXTERNAL external_data [
           {{ key: 'location' value: '{location}' }}, {{ key: 'offset' value: '{offset}' }}, {{ key: 'length' value: '8' }}]"
    )
}

/// A graph with an initializer at the start of `location`, and a constant after it.
fn graph(location: &str) -> String {
    format!(
        "graph {{ node {{ attribute {{ t {{ {} }} }} }} initializer {{ {} }} }}",
        tensor("c", location, 8),
        tensor("w", location, 0)
    )
}

fn save(sandbox: &Sandbox, name: &str, model: &str) {
    let binary = sandbox.run_with_stdin("convert - --from text --to binary -t onnx.ModelProto", model).bytes();
    sandbox.write(name, binary);
}

/// One model in four folders: with its data, with a copy, with other weights, and with none.
fn models() -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in ["a", "same", "other", "bare"] {
        save(&sandbox, &format!("{folder}/m.onnx"), &graph("w.bin"));
    }
    sandbox
        .write("a/w.bin", "weights!constant")
        .write("same/w.bin", "weights!constant")
        .write("other/w.bin", "weighXX!constanX");
    sandbox
}

#[test]
fn check_wants_a_graph_and_all_data() {
    let sandbox = models();
    sandbox.write("same/w.bin", "weights!const").write("no-graph.onnx", [8, 10]);
    sandbox.write("a/two.jsonl", "{\"graph\":{}}\n{\"irVersion\":10}\n");
    sandbox.session(
        &[
            "check a/m.onnx",
            "check same/m.onnx bare/m.onnx no-graph.onnx",
            "check --json bare/m.onnx",
            "check a/two.jsonl -t onnx.ModelProto",
        ],
        expect![[r#"
            $ wiretree check a/m.onnx
            a/m.onnx: ok, 1 message of onnx.ModelProto
            $ wiretree check same/m.onnx bare/m.onnx no-graph.onnx
            same/m.onnx: in graph.node[0].attribute[0].t: external data "w.bin": the file is too short: 13 bytes of 16
            bare/m.onnx: in graph.initializer[0]: external data "w.bin": the file is missing
            no-graph.onnx: the model has no graph
            --- status 1
            $ wiretree check --json bare/m.onnx
            {"damage":{"cause":"external data \"w.bin\": the file is missing","column":null,"hint":null,"line":null,"missing_bytes":null,"offset":null,"path":"graph.initializer[0]","record":null},"file":"bare/m.onnx","ok":false,"records":1,"type":"onnx.ModelProto"}
            --- status 1
            $ wiretree check a/two.jsonl -t onnx.ModelProto
            a/two.jsonl: record 1: the model has no graph
            --- status 1
        "#]],
    );
}

#[test]
fn diff_compares_the_weights() {
    models().session(
        &[
            "diff a/m.onnx same/m.onnx",
            "diff a/m.onnx other/m.onnx",
            "diff -q a/m.onnx other/m.onnx",
            "diff --no-external-data a/m.onnx other/m.onnx",
        ],
        expect![[r#"
            $ wiretree diff a/m.onnx same/m.onnx
            $ wiretree diff a/m.onnx other/m.onnx
            ~ graph.node[0].attribute[0].t (data of "c" in w.bin): 1 of 2 elements differs, first at 1, max absolute 7.555e31, max relative 1.0
            ~ graph.initializer[0] (data of "w" in w.bin): 1 of 2 elements differs, first at 1, max absolute 9.185e-20, max relative 0.1114
            --- status 1
            $ wiretree diff -q a/m.onnx other/m.onnx
            --- status 1
            $ wiretree diff --no-external-data a/m.onnx other/m.onnx
        "#]],
    );
}

#[test]
fn diff_follows_weights_that_move() {
    let sandbox = Sandbox::new();
    sandbox.write("w.bin", "weights!").write("moved.bin", "new data..weights!");
    let inline =
        |data: &str| format!("graph {{ initializer {{ name: 'w' data_type: 1 dims: 2 raw_data: '{data}' }} }}");
    save(&sandbox, "m.onnx", &format!("graph {{ initializer {{ {} }} }}", tensor("w", "w.bin", 0)));
    let (new, moved) = (tensor("new", "moved.bin", 0), tensor("w", "moved.bin", 10));
    save(&sandbox, "moved.onnx", &format!("graph {{ initializer {{ {new} }} initializer {{ {moved} }} }}"));
    save(&sandbox, "inline.onnx", &inline("weights!"));
    save(&sandbox, "edited.onnx", &inline("weights?"));
    sandbox.session(&["diff m.onnx moved.onnx", "diff m.onnx inline.onnx", "diff edited.onnx m.onnx"], expect![[r#"
        $ wiretree diff m.onnx moved.onnx
        + graph.initializer[0]: { dims: [2] data_type: 1 name: "new" external_data { key: "location" value: "moved.bin" } external_data { key: "offset" value: "0" } external_data { key: "length"... } (60 bytes)
        ~ graph.initializer[1].external_data[0].value: "w.bin" -> "moved.bin"
        ~ graph.initializer[1].external_data[1].value: "0" -> "10"
        --- status 1
        $ wiretree diff m.onnx inline.onnx
        - graph.initializer[0].external_data[0]: { key: "location" value: "w.bin" }
        - graph.initializer[0].external_data[1]: { key: "offset" value: "0" }
        - graph.initializer[0].external_data[2]: { key: "length" value: "8" }
        - graph.initializer[0].data_location: EXTERNAL
        --- status 1
        $ wiretree diff edited.onnx m.onnx
        + graph.initializer[0].external_data[0]: { key: "location" value: "w.bin" }
        + graph.initializer[0].external_data[1]: { key: "offset" value: "0" }
        + graph.initializer[0].external_data[2]: { key: "length" value: "8" }
        + graph.initializer[0].data_location: EXTERNAL
        ~ graph.initializer[0] (data of "w" in w.bin): 1 of 2 elements differs, first at 1, max absolute 0.951, max relative 1.0
        --- status 1
    "#]]);
}

#[test]
fn diff_compares_other_places_in_one_file() {
    let sandbox = Sandbox::new();
    for offset in [0, 8] {
        save(
            &sandbox,
            &format!("{offset}.onnx"),
            &format!("graph {{ initializer {{ {} }} }}", tensor("w", "w.bin", offset)),
        );
    }
    sandbox.write("w.bin", "weights!weights?").session(
        &["diff 0.onnx ./0.onnx", "diff 0.onnx 8.onnx"],
        expect![[r#"
            $ wiretree diff 0.onnx ./0.onnx
            $ wiretree diff 0.onnx 8.onnx
            ~ graph.initializer[0].external_data[1].value: "0" -> "8"
            ~ graph.initializer[0] (data of "w" in w.bin): 1 of 2 elements differs, first at 1, max absolute 0.951, max relative 1.153e18
            --- status 1
        "#]],
    );
}

#[test]
fn data_that_cannot_be_read_is_never_equal() {
    let sandbox = models();
    // As for git's diff driver, which gets the old model in a temporary folder.
    save(&sandbox, "bare/old.onnx", &(graph("w.bin") + "doc_string: 'old'"));
    sandbox.session(
        &["diff a/m.onnx bare/m.onnx", "diff -q bare/m.onnx bare/m.onnx", "diff bare/old.onnx a/m.onnx"],
        expect![[r#"
            $ wiretree diff a/m.onnx bare/m.onnx
            --- stderr
            error: the data of 2 tensors was not compared: bare/m.onnx: in graph.node[0].attribute[0].t: external data "w.bin": the file is missing; --no-external-data compares the models alone
            --- status 2
            $ wiretree diff -q bare/m.onnx bare/m.onnx
            --- stderr
            error: the data of 2 tensors was not compared: bare/m.onnx: in graph.node[0].attribute[0].t: external data "w.bin": the file is missing; --no-external-data compares the models alone
            --- status 2
            $ wiretree diff bare/old.onnx a/m.onnx
            - doc_string: "old"
            --- stderr
            warning: the data of 2 tensors was not compared: bare/old.onnx: in graph.node[0].attribute[0].t: external data "w.bin": the file is missing; --no-external-data compares the models alone
            --- status 1
        "#]],
    );

    save(&sandbox, "m.onnx", &graph("w.bin"));
    sandbox
        .write("w.bin", "weights!constant")
        .run_with_stdin("diff - m.onnx", sandbox.read("other/m.onnx"))
        .shows(expect![[r#"
            --- stderr
            error: the data of 2 tensors was not compared: a model on standard input has no folder; --no-external-data compares the models alone
            --- status 2
        "#]]);
}

#[test]
fn size_counts_the_weights_once() {
    let sandbox = Sandbox::new();
    let big = |name: &str| {
        format!(
            "initializer {{ name: '{name}' data_type: 2 dims: 9000 data_location: EXTERNAL external_data {{ key: 'location' value: 'w.bin' }} }}"
        )
    };
    save(&sandbox, "m.onnx", &format!("graph {{ initializer {{ name: 'small' }} {} {} }}", big("w"), big("tied")));
    sandbox.run("size m.onnx --depth 1 --json").shows(expect![[r#"
        {"bytes":9076,"elements":[{"bytes":9031,"name":"w","path":"graph.initializer[1]"}],"external_bytes":9000,"paths":[{"bytes":9076,"count":1,"path":"graph"}],"records":1}
        --- stderr
        warning: m.onnx: in graph.initializer[1]: external data "w.bin": the file is missing; it is counted as the model states it
    "#]]);
    sandbox.write("w.bin", [0; 9000]).run("size m.onnx --top 4").shows(expect![[r#"
           size   share                        count  path
        8.9 KiB  100.0%  ████████████████████      1  (the message, with 8.8 KiB of external data)
        8.9 KiB  100.0%  ████████████████████      1  graph
        8.9 KiB  100.0%  ████████████████████      3  graph.initializer
        8.8 KiB   99.2%  ███████████████████▉      1  graph.initializer.(external data)
           38 B    0.4%  ▏                         2  graph.initializer.external_data
        and 6 smaller paths; --top 0 lists all

           size  share                          largest elements
        8.8 KiB  99.5%  ███████████████████▉    graph.initializer[1]  w
    "#]]);
}

#[test]
fn output_to_another_folder_brings_the_data_along() {
    let sandbox = models();
    save(&sandbox, "a/nested.onnx", &graph("data/v1/w.bin"));
    sandbox.write("a/data/v1/w.bin", "nested!!constant");
    for command in [
        "convert a/m.onnx -o bare/copy.onnx",
        "edit '.ir_version = 9' a/nested.onnx -o bare/nested.onnx",
        "convert a/m.onnx -o same/m.onnxjson",
        "convert a/m.onnx -o a/beside.onnx",
        "edit 'del(.graph.node, .graph.initializer)' a/m.onnx -o other/hollow.onnx",
    ] {
        sandbox.run(command).bytes();
    }
    sandbox.run("check bare/copy.onnx bare/nested.onnx same/m.onnxjson a/beside.onnx a/m.onnx").bytes();
    let data = ["bare/w.bin", "bare/data/v1/w.bin", "other/w.bin"].map(|name| sandbox.read(name));
    assert_eq!(data, [b"weights!constant", b"nested!!constant", b"weighXX!constanX"]);
}

#[cfg(unix)]
#[test]
fn no_data_is_replaced_or_left_behind() {
    let sandbox = models();
    save(&sandbox, "a/two.onnx", &graph("w.bin").replacen("w.bin", "first/w.bin", 1));
    save(&sandbox, "a/outside.onnx", &graph("../same/w.bin"));
    sandbox.write("a/first/w.bin", "weights!constant").write("linked/keep", "");
    std::os::unix::fs::symlink("../bare", sandbox.path("linked/first")).unwrap();
    sandbox.refuses(
        &[
            "convert a/two.onnx -o other/m.onnx --allow-loss",
            "convert a/two.onnx -o linked/m.onnx",
            "convert a/m.onnx -o a/w.bin",
            "edit 'del(.graph)' a/m.onnx -o a/w.bin",
            "convert a/m.onnx -o bare/w.bin",
            "convert a/m.onnx -o same/w.bin",
            "convert a/outside.onnx -o bare/outside.onnx",
        ],
        expect![[r#"
            error: a/two.onnx: cannot copy a/w.bin to other/w.bin: a different file is there already
            error: a/two.onnx: cannot copy a/first/w.bin to linked/first/w.bin: the location is a link, which could lead outside the model's folder
            error: a/m.onnx: the output would overwrite a/w.bin, which holds the model's data
            error: the output would overwrite a/w.bin, which holds the model's data
            error: a/m.onnx: the output would overwrite bare/w.bin, which holds the model's data
            error: a/m.onnx: the output would overwrite same/w.bin, which holds the model's data
            error: a/outside.onnx: the external data "../same/w.bin" cannot go along to the output's folder: the location is absolute or outside the model's folder; nothing was written, and --allow-loss accepts the loss
        "#]],
    );
    sandbox.session(
        &["convert a/outside.onnx -o bare/outside.onnx --allow-loss", "convert bare/m.onnx -o linked/m.onnx"],
        expect![[r#"
            $ wiretree convert a/outside.onnx -o bare/outside.onnx --allow-loss
            $ wiretree convert bare/m.onnx -o linked/m.onnx
            --- stderr
            warning: the external data "w.bin" was not found, so linked lacks it
        "#]],
    );
}

#[test]
fn a_model_does_not_adopt_the_data_of_another() {
    let sandbox = models();
    let piped = sandbox.run_with_stdin("convert - -t onnx.ModelProto -o other/new.onnx", sandbox.read("a/m.onnx"));
    assert!(piped.status == 2 && !sandbox.path("other/new.onnx").exists(), "{piped}");
    sandbox
        .refuses(&["convert bare/m.onnx -o other/new.onnx", "edit . bare/m.onnx -o other/new.onnx"], expect![[r#"
            error: bare/m.onnx: the external data "w.bin" cannot go along to the output's folder: it is not beside the input, and the file of that name there may be another model's; nothing was written, and --allow-loss accepts the loss
            error: bare/m.onnx: the external data "w.bin" cannot go along to the output's folder: it is not beside the input, and the file of that name there may be another model's; nothing was written, and --allow-loss accepts the loss
        "#]]);
    sandbox.run("convert bare/m.onnx -o other/new.onnx --allow-loss").bytes();

    sandbox.write("other/v.bin", "weights!constant");
    sandbox.run(r#"edit '(.. | select(. == "w.bin")) = "v.bin"' bare/m.onnx -o other/new.onnx"#).bytes();
}

#[test]
fn no_command_appends_to_the_data() {
    let sandbox = models();
    for command in ["query .ir_version", "show", "check", "size", "diff same/m.onnx", "onnx info", "onnx types"] {
        let data = std::fs::File::options().append(true).open(sandbox.path("a/w.bin")).unwrap();
        let run = Run::of(sandbox.command(&format!("{command} a/m.onnx")).stdout(data));
        assert!(run.status == 2 && run.stderr.contains("a/w.bin is both the input and standard output"), "{run}");
        assert_eq!(sandbox.read("a/w.bin"), b"weights!constant", "{command}");
    }
}

#[test]
fn a_table_of_models_takes_their_data_along() {
    let sandbox = models();
    sandbox.run("convert a/m.onnx -o bare/m.parquet");
    assert_eq!(sandbox.read("bare/w.bin"), b"weights!constant");
    sandbox.run("check bare/m.parquet").bytes();
    let before = sandbox.contents();
    assert!(sandbox.run("convert a/m.onnx -o other/m.parquet").status == 2 && sandbox.contents() == before);
}
