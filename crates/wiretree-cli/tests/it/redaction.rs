//! Fields marked `debug_redact` stay out of what is printed for people.

use expect_test::expect;

use crate::sandbox::Sandbox;

const SCHEMA: &str = r#"
syntax = "proto3";
import "google/protobuf/any.proto";
message User {
  string name = 1 [debug_redact = true];
  map<string, int32> cards = 2 [debug_redact = true];
  repeated User friends = 3;
  google.protobuf.Any extra = 4;
}
"#;

fn users() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("u.proto", SCHEMA)
        .write("a.txtpb", "name: 'Ann' cards { key: '4242' } friends { name: 'Bo' } extra { [x/User] { name: 'Cy' } }")
        .write("b.txtpb", "cards { key: '4343' } extra { [x/User] { name: 'Di' } }");
    sandbox
}

#[test]
fn show_hides_them_unless_asked() {
    users().session(
        &["show a.txtpb --full --proto u.proto", "show b.txtpb --reveal --proto u.proto"],
        expect![[r#"
        $ wiretree show a.txtpb --full --proto u.proto
        name: [REDACTED]
        cards: [REDACTED]
        friends {
          name: [REDACTED]
        }
        extra {
          [x/User] {
            name: [REDACTED]
          }
        }
        $ wiretree show b.txtpb --reveal --proto u.proto
        cards {
          key: "4343"
          value: 0
        }
        extra {
          [x/User] {
            name: "Di"
          }
        }
    "#]],
    );
}

#[test]
fn diff_says_only_that_they_changed() {
    users().session(
        &["diff a.txtpb b.txtpb --proto u.proto", "diff a.txtpb b.txtpb --reveal --proto u.proto"],
        expect![[r#"
            $ wiretree diff a.txtpb b.txtpb --proto u.proto
            ~ name: [REDACTED] -> [REDACTED]
            ~ cards: [REDACTED] -> [REDACTED]
            - friends[0]: { name: [REDACTED] }
            ~ extra.[User].name: [REDACTED] -> [REDACTED]
            --- status 1
            $ wiretree diff a.txtpb b.txtpb --reveal --proto u.proto
            ~ name: "Ann" -> ""
            - cards["4242"]: 0
            + cards["4343"]: 0
            - friends[0]: { name: "Bo" }
            ~ extra.[User].name: "Cy" -> "Di"
            --- status 1
        "#]],
    );
}

#[test]
fn size_lists_neither_their_keys_nor_names() {
    let sandbox = users();
    let [hidden, revealed] =
        ["", "--reveal"].map(|flag| sandbox.run(&format!("size a.txtpb --json --proto u.proto {flag}")).text());
    for secret in ["4242", "Bo"] {
        assert!(!hidden.contains(secret) && revealed.contains(secret), "{hidden}{revealed}");
    }
}
