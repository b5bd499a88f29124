//! Several inputs, several outputs, and choosing records across them.

use expect_test::expect;

use crate::sandbox::Sandbox;
use crate::shop::{model, number, orders, shop};

/// The ids 1 to 9, in three files of three layouts.
fn dataset() -> Sandbox {
    let sandbox = shop();
    sandbox.write("a.bin", orders(1..4)).write("b.jsonl", "{\"id\":4}\n{\"id\":5}\n{\"id\":6}\n");
    sandbox.write("c.json", "[{\"id\":7}, {\"id\":8}, {\"id\":9}]\n");
    sandbox
}

const ALL: &str = "a.bin b.jsonl c.json $ORDER";

#[test]
fn records_are_counted_across_inputs() {
    dataset().write("f.jq", "\u{feff}# where from\r\n[input_filename, record_number, .id]\r\n").session(
        &[
            &format!("query -c -f f.jq {ALL} --skip 2 --limit 3"),
            &format!("query -cn '[inputs.id]' {ALL} --sample 0.5 --seed 1"),
            &format!("convert {ALL} --to json --sample 0.5 --seed 1"),
            &format!("show {ALL} --skip 5 -n 2"),
            &format!("size {ALL} --skip 1 --json"),
            "edit '.note = \"\\(input_filename) \\(record_number)\"' c.json --skip 1 --limit 1 -o - $ORDER",
        ],
        expect![[r#"
            $ wiretree query -c -f f.jq a.bin b.jsonl c.json $ORDER --skip 2 --limit 3
            ["a.bin",2,3]
            ["b.jsonl",0,4]
            ["b.jsonl",1,5]
            $ wiretree query -cn '[inputs.id]' a.bin b.jsonl c.json $ORDER --sample 0.5 --seed 1
            [1,7,8,9]
            $ wiretree convert a.bin b.jsonl c.json $ORDER --to json --sample 0.5 --seed 1
            {"id":"1","note":"note"}
            {"id":"7"}
            {"id":"8"}
            {"id":"9"}
            $ wiretree show a.bin b.jsonl c.json $ORDER --skip 5 -n 2
            # file b.jsonl
            # record 2
            id: 6
            # file c.json
            # record 0
            id: 7
            $ wiretree size a.bin b.jsonl c.json $ORDER --skip 1 --json
            {"bytes":28,"elements":[],"paths":[{"bytes":16,"count":8,"path":"id"},{"bytes":12,"count":2,"path":"note"}],"records":8}
            $ wiretree edit '.note = "\(input_filename) \(record_number)"' c.json --skip 1 --limit 1 -o - $ORDER
            [ {"id":8,"note":"c.json 1"}]
        "#]],
    );
}

#[test]
fn inputs_are_joined_and_dealt_out_to_shards() {
    let sandbox = dataset();
    sandbox.run(&format!("convert {ALL} --shards 2 -o s.tfrecord.gz")).bytes();
    let ids = |files: &str| sandbox.run(&format!("query -j .id {files} $ORDER")).text();
    assert_eq!([ids("s.tfrecord.gz-00000-of-00002"), ids("s.tfrecord.gz-00001-of-00002")], ["13579", "2468"]);

    sandbox.write("one.bin", number(1, 1)).write("two.json", "{\"id\": 2}");
    sandbox.run("convert one.bin two.json -o both.json $ORDER").bytes();
    assert_eq!(sandbox.read("both.json"), b"{\"id\":\"1\"}\n{\"id\":\"2\"}\n");
    sandbox.run("convert one.bin --shards 2 -o few.binpb.zst --to-framing tfrecord $ORDER").bytes();
    assert_eq!(ids("few.binpb.zst-00000-of-00002 few.binpb.zst-00001-of-00002"), "1");
}

#[test]
fn several_files_are_edited_together() {
    let sandbox = dataset();
    sandbox
        .write("f.jq", "# Line ends of\r.id += 4 # every\r\n| .id += 6 # kind\n")
        .run(&format!("edit -i -f f.jq {ALL}"))
        .bytes();
    assert_eq!(sandbox.run(&format!("query -cn '[inputs.id]' {ALL}")).text(), "[11,12,13,14,15,16,17,18,19]\n");
}

#[test]
fn nothing_is_lost_and_nothing_is_half_done() {
    let sandbox = dataset();
    sandbox.write("s.jsonl-00001-of-00002", "{}\n").write("bad.jsonl", "{}\n{\"id\": true}\n").write("f.jq", ".");
    sandbox.refuses(
        &[
            "edit -i '.id += 1' a.bin --limit 2 $ORDER",
            "edit -i '.id += 1' c.json --skip 1 $ORDER",
            "edit -i '.id += 1' a.bin b.jsonl --limit 3 $ORDER",
            "edit -i . order.txtpb --skip 1 --allow-loss $ORDER",
            "edit -i '.id += 1' a.bin bad.jsonl $ORDER",
            "edit -i '.id += 1' a.bin ./a.bin $ORDER",
            "edit . a.bin b.jsonl -o out.bin $ORDER",
            "edit -f f.jq a.bin -o f.jq $ORDER",
            "convert a.bin --sample 0.5 -o a.bin $ORDER",
            "convert a.bin b.jsonl -o a.bin $ORDER",
            "convert s.jsonl-00001-of-00002 --shards 2 -o s.jsonl $ORDER",
            "convert a.bin bad.jsonl --shards 3 -o out.jsonl $ORDER",
            "convert a.bin --shards 2 -o - $ORDER",
        ],
        expect![[r#"
            error: a.bin: replacing the file would lose the records that --skip, --sample or --limit leave out; nothing was written, and --allow-loss accepts the loss
            error: c.json: replacing the file would lose the records that --skip, --sample or --limit leave out; nothing was written, and --allow-loss accepts the loss
            error: b.jsonl: replacing the file would lose the records that --skip, --sample or --limit leave out; nothing was written, and --allow-loss accepts the loss
            error: order.txtpb: its one message is not selected, so nothing was written
            error: bad.jsonl: record 1, line 2, column 8, in id: expected an integer from 0 to 18446744073709551615, found `true`
            error: ./a.bin is given twice
            error: -o takes one input; edit several with --in-place, or join them with `convert`
            error: the output would overwrite f.jq, which is an input
            error: a.bin: replacing the file would lose the records that --skip, --sample or --limit leave out; nothing was written, and --allow-loss accepts the loss
            error: the output would overwrite a.bin, which is an input
            error: the output would overwrite s.jsonl-00001-of-00002, which is an input
            error: bad.jsonl: record 1, line 2, column 8, in id: expected an integer from 0 to 18446744073709551615, found `true`; --salvage skips such records
            error: --shards needs the name of a file, with -o
        "#]],
    );
    sandbox.run("edit -i '.id += 1' c.json --skip 2 --allow-loss $ORDER").bytes();
    assert_eq!(sandbox.read("c.json"), b"[ {\"id\":10}]\n");
}

#[test]
fn threads_know_where_their_records_are_from() {
    let sandbox = shop();
    let filter = "select(.id != record_number + 1 or input_filename != \"s.bin\" or .id > 19998).id";
    let run = sandbox
        .write("s.bin", orders(1..30_000))
        .run(&format!("query '{filter}' s.bin --skip 500 --limit 19500 $ORDER"));
    assert_eq!(run.text(), "19999\n20000\n");
}

#[test]
fn shards_of_another_count_are_not_left_among_the_new_ones() {
    let sandbox = dataset();
    sandbox.write("out/s.jsonl-notes-of-mine", "").write("out/s.jsonl.gz-00000-of-00009", "");
    sandbox.run(&format!("convert {ALL} --shards 3 -o out/s.jsonl")).bytes();
    sandbox.refuses(&["convert a.bin --shards 2 -o out/s.jsonl $ORDER"], expect![[r#"
        error: out/s.jsonl-*-of-00003 would stay beside the new shards, and out/s.jsonl-* would mix the two; remove them, or choose another name
    "#]]);
    sandbox.run("convert b.jsonl --limit 2 --shards 3 -o out/s.jsonl $ORDER").bytes();
    let shards = [0, 1, 2].map(|index| sandbox.read(&format!("out/s.jsonl-0000{index}-of-00003")));
    assert_eq!(shards.concat(), b"{\"id\":\"4\"}\n{\"id\":\"5\"}\n");
}

#[test]
fn inputs_whose_names_promise_different_types_are_not_mixed() {
    let sandbox = shop();
    sandbox.write("m.onnx", model()).write("e.tfrecord", "").write("saved_model.pb", "\x08\x01");
    sandbox.refuses(&["convert e.tfrecord m.onnx -o all.tfrecord", "diff m.onnx saved_model.pb"], expect![[r#"
        error: by their names, m.onnx holds onnx.ModelProto and another input tensorflow.Example; take them apart, or say which with --type
        error: by their names, saved_model.pb holds tensorflow.SavedModel and another input onnx.ModelProto; take them apart, or say which with --type
    "#]]);
    assert_eq!(sandbox.run("query .ir_version m.onnx saved_model.pb -t ModelProto").text(), "8\n1\n");
}
