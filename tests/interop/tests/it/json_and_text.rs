//! JSON and the text format against Python's protobuf and protoc, and on a real model.

use std::fs;

use anyhow::{Context, Result};
use oracles::{conformance, protobuf, python};
use wiretree::reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};
use wiretree::{json, text};

/// Prints seeded random messages, a line each: the bytes in hex, their JSON and their text, with tabs between.
const GENERATE: &str = r#"
import random, struct, sys
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory, text_format
pool = descriptor_pool.DescriptorPool()
for file in descriptor_pb2.FileDescriptorSet.FromString(sys.stdin.buffer.read()).file:
    pool.Add(file)
random.seed(1)

def scalar(field):
    bits = lambda most: random.getrandbits(random.randint(1, most))
    real = lambda code, size: next(x for x in iter(lambda: struct.unpack(code, random.randbytes(size))[0], None) if x == x)
    match field.cpp_type:
        case field.CPPTYPE_INT32: return random.choice([bits(31), ~bits(31)])
        case field.CPPTYPE_INT64: return random.choice([bits(63), ~bits(63)])
        case field.CPPTYPE_UINT32: return bits(32)
        case field.CPPTYPE_UINT64: return bits(64)
        case field.CPPTYPE_FLOAT: return random.choice([real("f", 4), bits(20) / 8])
        case field.CPPTYPE_DOUBLE: return random.choice([real("d", 8), bits(60) / 1000])
        case field.CPPTYPE_BOOL: return random.random() < 0.5
        case field.CPPTYPE_ENUM: return random.choice(field.enum_type.values).number
    if field.type == field.TYPE_BYTES:
        return random.randbytes(bits(6))
    return "".join(random.choices("abc 019\"'\\\n\t\x01\x7f", k=bits(6)))

def fill(message, depth):
    match message.DESCRIPTOR.full_name.removeprefix("google.protobuf."):
        case "Timestamp": return message.FromMicroseconds(random.randint(-6 * 10**16, 25 * 10**16))
        case "Duration": return message.FromNanoseconds(random.randint(-10**18, 10**18))
        case "FieldMask": return message.paths.extend(["a_b.c", "d"])
        case "Any": return message.Pack(message_factory.GetMessageClass(root)(optional_int64=7))
        case "Value": return setattr(message, "number_value", random.random())
    message.SetInParent()
    for field in message.DESCRIPTOR.fields:
        if depth == 0 or random.random() > 0.15:
            continue
        value, kind = getattr(message, field.name), field.message_type
        for _ in range(random.randint(1, 3)):
            if kind and kind.GetOptions().map_entry:
                key, item = scalar(kind.fields[0]), kind.fields[1]
                fill(value[key], depth - 1) if item.message_type else value.__setitem__(key, scalar(item))
            elif kind:
                fill(value.add() if field.is_repeated else value, depth - 1)
            else:
                value.append(scalar(field)) if field.is_repeated else setattr(message, field.name, scalar(field))

root = pool.FindMessageTypeByName(sys.argv[1])
for _ in range(60):
    message = message_factory.GetMessageClass(root)()
    fill(message, 2)
    as_json = json_format.MessageToJson(message, indent=None, descriptor_pool=pool)
    as_text = text_format.MessageToString(message, as_one_line=True, descriptor_pool=pool)
    print(message.SerializeToString().hex(), as_json, as_text, sep="\t")
"#;

/// Reads lines of two JSON texts, and fails unless they are the same JSON.
const COMPARE: &str = r#"
import json, struct, sys

def same(a, b):
    if isinstance(a, dict): return isinstance(b, dict) and a.keys() == b.keys() and all(same(a[k], b[k]) for k in a)
    if isinstance(a, list): return isinstance(b, list) and len(a) == len(b) and all(map(same, a, b))
    # Python does not always find the shortest digits of a 32-bit float.
    return a == b or isinstance(a, float) and struct.pack("f", a) == struct.pack("f", b)

for line in sys.stdin:
    assert same(*map(json.loads, line.split("\t"))), line
"#;

#[test]
fn random_messages_are_read_and_printed_as_python_and_protoc_do() -> Result<()> {
    let include = conformance::include()?;
    for (file, name) in [
        ("google/protobuf/test_messages_proto2.proto", "protobuf_test_messages.proto2.TestAllTypesProto2"),
        ("google/protobuf/test_messages_proto3.proto", "protobuf_test_messages.proto3.TestAllTypesProto3"),
    ] {
        let schemas = protobuf::descriptor_set(&include, [file])?;
        let samples = oracles::output_with_input(python::protobuf()?.script(GENERATE).arg(name), &schemas)?;
        let ty = DescriptorPool::parse(schemas)?.message(name).context("the type")?;
        let mut pairs = String::new();
        for line in String::from_utf8(samples)?.lines() {
            let [hex, as_json, as_text] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
            let message = DynamicMessage::parse(&ty, hex::decode(hex)?)?;
            assert_eq!(json::parse_dynamic(&ty, as_json)?.to_vec(), message.to_canonical_vec(), "{as_json}");
            assert_eq!(text::parse_dynamic(&ty, as_text)?, message);

            let ours = json::to_string(&message)?;
            assert_eq!(json::parse_dynamic(&ty, &ours)?, message);
            pairs += &format!("{as_json}\t{ours}\n");

            let mut protoc = protobuf::protoc()?;
            protoc.arg("-I").arg(&include).args([file, &format!("--decode={name}")]);
            let decoded = String::from_utf8(oracles::output_with_input(&mut protoc, &message.to_vec())?)?;
            assert_eq!(text::to_string_with(&message, &text::Options::new().expand_any(false))?, decoded);
        }
        assert_eq!(pairs.lines().count(), 60);
        oracles::output_with_input(&mut python::protobuf()?.script(COMPARE), pairs.as_bytes())?;
    }
    Ok(())
}

fn minilm() -> Result<(MessageDescriptor, DynamicMessage, wiretree::Bytes)> {
    let schemas = protobuf::descriptor_set(&python::protobuf()?.site_packages()?.join("onnx"), ["onnx-ml.proto"])?;
    let ty = DescriptorPool::parse(schemas)?.message("onnx.ModelProto").context("the type")?;
    let bytes = wiretree::Bytes::from(fs::read(oracles::minilm::model()?)?);
    Ok((ty.clone(), DynamicMessage::parse(&ty, bytes.clone())?, bytes))
}

#[test]
fn minilm_goes_to_json_and_back_byte_for_byte() -> Result<()> {
    let (ty, model, bytes) = minilm()?;
    assert!(json::parse_dynamic(&ty, json::to_string(&model)?)?.to_bytes() == bytes);
    Ok(())
}

#[test]
fn minilm_goes_to_text_and_back_byte_for_byte() -> Result<()> {
    let (ty, model, bytes) = minilm()?;
    assert!(text::parse_dynamic(&ty, text::to_string(&model)?)?.to_bytes() == bytes);
    Ok(())
}
