//! The comparison that vouches for our schemas notices each way in which one can go wrong.

use std::fs;
use std::path::Path;

use anyhow::Result;
use interop::schema::compare_sets;

const UPSTREAM: &str = r#"
    syntax = "proto2";
    package shop;
    message Order {
      required int32 id = 1;
      optional string note = 2 [default = "none"];
      repeated int64 items = 3 [packed = true];
      oneof payment { Card card = 4; }
      map<string, int32> counts = 5;
      optional State state = 6;
      extensions 100 to 199;
    }
    message Card {}
    message Unused { optional bool flag = 1; }
    enum State { NEW = 1; PAID = 2; }
    extend Order { optional bool gift = 100; }
    service Till { rpc Pay(Order) returns (stream Card); }
"#;

fn compile(folder: &Path, schema: &str) -> Result<Vec<u8>> {
    fs::write(folder.join("shop.proto"), schema)?;
    oracles::protobuf::descriptor_set(folder, ["shop.proto"])
}

#[test]
fn order_and_whole_messages_are_free() -> Result<()> {
    let folder = oracles::scratch("schema-comparison-same")?;
    let ours = UPSTREAM
        .replace("message Unused { optional bool flag = 1; }", "")
        .replace("required int32 id = 1;", "")
        .replace("extensions 100", "required int32 id = 1; extensions 100");
    // Six fields, a range, a map's key and value, two enum values, an extension and a method.
    assert_eq!(compare_sets(&compile(&folder, &ours)?, &compile(&folder, UPSTREAM)?)?, 13);
    Ok(())
}

#[test]
fn each_difference_is_named() -> Result<()> {
    let folder = oracles::scratch("schema-comparison-different")?;
    let upstream = compile(&folder, UPSTREAM)?;
    for (right, wrong, complaint) in [
        ("id = 1", "key = 1", "message shop.Order: key is not upstream"),
        ("required int32 id = 1;", "", "message shop.Order: id is missing"),
        ("id = 1", "id = 7", "id is `required int32 = 7"),
        ("int32 id", "sint32 id", "id is `required sint32"),
        ("required", "optional", "id is `optional"),
        ("id = 1", r#"id = 1 [json_name = "ID"]"#, "JSON name ID"),
        (r#""none""#, r#""nothing""#, "nothing"),
        ("[packed = true]", "", "items is `"),
        ("oneof payment { Card card = 4; }", "optional Card card = 4;", "card is `"),
        ("Card card", "Unused card", "card is `optional shop.Unused"),
        ("map<string, int32>", "map<string, int64>", "shop.Order.CountsEntry: value is `optional int64"),
        ("100 to 199", "100 to 299", "100..200 is missing"),
        ("PAID = 2", "PAID = 3", "enum shop.State: PAID is `3"),
        ("PAID = 2;", "", "enum shop.State: PAID is missing"),
        ("NEW = 1; PAID = 2;", "PAID = 2; NEW = 1;", "state is `"),
        ("gift = 100", "gift = 101", "extension shop.gift"),
        ("stream Card", "Card", "service shop.Till: Pay is `"),
        ("Unused", "Ours", "message shop.Ours is not upstream"),
    ] {
        let ours = compile(&folder, &UPSTREAM.replace(right, wrong))?;
        let error = compare_sets(&ours, &upstream).expect_err(complaint).to_string();
        assert!(error.contains(complaint), "expected {complaint:?} in {error}");
    }
    Ok(())
}
