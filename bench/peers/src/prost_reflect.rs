//! prost-reflect's dynamic messages.

use harness::{EDITED, Job, Row, Summand};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MapKey, Value};

pub fn run(job: &Job) {
    let pool = DescriptorPool::decode(job.schemas()).unwrap();
    let ty = pool.get_message_by_name(job.type_name()).unwrap();
    let parse = |bytes: &[u8]| DynamicMessage::decode(ty.clone(), bytes).unwrap();
    match job.row {
        Row::Parse | Row::Memory => job.run_parse(job.inputs(|bytes| bytes), |bytes| parse(bytes)),
        Row::Read => job.run(job.inputs(|bytes| bytes), |bytes| read(&parse(bytes)).to_le_bytes()),
        Row::Write | Row::Canonical => job.run(job.inputs(parse), |m| m.encode_to_vec()),
        Row::Edit => {
            let path = job.workload().edited_path();
            job.run(job.inputs(parse), |m| {
                edit(m, path);
                m.encode_to_vec()
            });
        }
        Row::ToJson => job.run(job.inputs(|bytes| bytes), |bytes| serde_json::to_string(&parse(bytes)).unwrap()),
        Row::FromJson => job.run(job.json_inputs(), |json| {
            let mut json = serde_json::Deserializer::from_str(json);
            DynamicMessage::deserialize(ty.clone(), &mut json).unwrap().encode_to_vec()
        }),
        Row::Build | Row::Encode => job.unsupported(),
    }
}

fn read(message: &DynamicMessage) -> u64 {
    let values = message.fields().map(|(_, value)| value).chain(message.extensions().map(|(_, value)| value));
    values.map(read_value).fold(1, u64::wrapping_add)
}

fn read_key(key: &MapKey) -> u64 {
    match key {
        MapKey::String(key) => key.summand(),
        number => read_value(&number.clone().into()),
    }
}

fn read_value(value: &Value) -> u64 {
    match value {
        Value::Bool(value) => value.summand(),
        Value::I32(value) | Value::EnumNumber(value) => value.summand(),
        Value::I64(value) => value.summand(),
        Value::U32(value) => value.summand(),
        Value::U64(value) => value.summand(),
        Value::F32(value) => value.summand(),
        Value::F64(value) => value.summand(),
        Value::String(value) => value.summand(),
        Value::Bytes(value) => value.summand(),
        Value::Message(message) => read(message),
        Value::List(list) => list.iter().map(read_value).fold(0, u64::wrapping_add),
        Value::Map(map) => {
            map.iter().fold(0, |sum, (key, value)| sum.wrapping_add(read_key(key)).wrapping_add(read_value(value)))
        }
    }
}

fn edit(message: &mut DynamicMessage, path: &[&str]) {
    let field = prost_reflect::ReflectMessage::descriptor(message).get_field_by_name(path[0]).unwrap();
    let child = match (message.get_field_mut(&field), &path[1..]) {
        (Value::String(text), []) => return *text = EDITED.into(),
        (Value::List(list), []) => return *list = vec![Value::Bytes(EDITED.into())],
        (Value::List(list), _) => &mut list[0],
        (Value::Map(map), _) => map.entry(MapKey::String("country".into())).or_insert_with(|| {
            Value::default_value_for_field(&field.kind().as_message().unwrap().map_entry_value_field())
        }),
        (child, _) => child,
    };
    edit(child.as_message_mut().unwrap(), &path[1..]);
}
