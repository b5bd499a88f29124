//! What a writer writes, as protoc and Python's protobuf see it.

use anyhow::Result;
use codegen_tests::mixed::{EXTRA, MARKS, Mixed};
use oracles::{protobuf, python};
use wiretree::prelude::*;

/// Takes the descriptor set and a message in hex, and prints the message as Python writes it again.
const REWRITE: &str = r#"
import sys
from google.protobuf import descriptor_pb2, message_factory
files = descriptor_pb2.FileDescriptorSet.FromString(bytes.fromhex(sys.argv[1])).file
message = message_factory.GetMessages(files)["shapes.mixed.Mixed"].FromString(bytes.fromhex(sys.argv[2]))
assert message.IsInitialized()
sys.stdout.buffer.write(message.SerializeToString(deterministic=True))
"#;

#[test]
fn protoc_writes_the_same_and_python_reads_any_order() -> Result<()> {
    let include = oracles::repository().join("tests/codegen/proto");
    let protoc = |action: &str, input: &[u8]| {
        let arguments = [&format!("--{action}=shapes.mixed.Mixed"), "shapes/mixed.proto"];
        oracles::output_with_input(protobuf::protoc()?.arg("-I").arg(&include).args(arguments), input)
    };
    let long = "x".repeat(20_000);
    let text = format!(
        "explicit: -3 numbers: [1, -1] words: [7, 8] texts: ['', 't'] child {{ child {{ text: '{long}' }} }}
         group {{ implicit: 1 }} children {{}} entries {{ key: -1 value {{}} }} inner {{ real: 0.5 }}
         needy {{ needed: false }} [shapes.mixed.extra] {{}} [shapes.mixed.marks]: [-1, 1]"
    );
    let expected = protoc("encode", text.as_bytes())?;

    let mut in_order = Vec::new();
    Mixed::write(&mut in_order, |m| {
        m.set_implicit(0).set_explicit(-3).add_numbers(1).add_numbers(-1).add_all_words([7, 8]);
        m.add_all_texts(["", "t"]).set_child(|m| _ = m.set_child(|m| _ = m.set_text(&long)));
        m.set_group(|m| _ = m.set_implicit(1)).add_children(|_| ()).put_entries(-1, |_| ());
        m.set_inner(|m| _ = m.set_real(0.5)).set_needy(|needy| _ = needy.set_needed(false));
        m.set_extension_with(&EXTRA, |_| ()).add_extension(&MARKS, -1).add_extension(&MARKS, 1);
    })?;
    assert!(in_order == expected);

    let mut shuffled = Vec::new();
    Mixed::write(&mut shuffled, |m| {
        m.add_extension(&MARKS, -1).set_needy(|_| ()).set_implicit(9).add_numbers(1).set_real(1.0).set_explicit(1);
        m.set_extension_with(&EXTRA, |m| _ = m.set_implicit(1)).set_group(|m| _ = m.set_text("void"));
        m.put_entries(-1, |m| _ = m.set_implicit(1)).set_child(|m| _ = m.add_numbers(5)).add_words(7);
        m.set_inner(|m| _ = m.set_real(0.5)).set_needy(|needy| _ = needy.set_needed(false)).add_children(|_| ());
        m.set_child(|m| _ = m.set_child(|m| _ = m.set_text(&long))).set_group(|m| _ = m.set_implicit(1));
        m.add_all_texts(["", "t"]).put_entries(-1, |_| ()).add_numbers(-1).add_words(8).set_implicit(0);
        m.set_explicit(-3).set_extension_with(&EXTRA, |_| ()).add_extension(&MARKS, 1);
    })?;
    let schema = hex::encode(protobuf::descriptor_set(&include, ["shapes/mixed.proto"])?);
    let rewritten = oracles::output(python::protobuf()?.script(REWRITE).args([schema, hex::encode(shuffled)]))?;
    assert_eq!(String::from_utf8(protoc("decode", &rewritten)?)?, String::from_utf8(protoc("decode", &expected)?)?);
    Ok(())
}
