//! wiretree with a schema loaded at run time.

use harness::{EDITED, Job, Row, Summand};
use wiretree::reflect::{
    DescriptorPool, DynamicBuilder, DynamicMessage, ReflectError, Value, ValueList, ValueMap, ValueSlice,
};
use wiretree::{Bytes, json};

use crate::buffers;

pub fn run(job: &Job) {
    let pool = DescriptorPool::parse(job.schemas()).unwrap();
    let ty = pool.message(job.type_name()).unwrap();
    let parse = |bytes: &Bytes| DynamicMessage::parse(&ty, bytes.clone()).unwrap();
    let parsed = || buffers(job).iter().map(parse).collect::<Vec<_>>();
    match job.row {
        Row::Parse | Row::Memory => job.run_parse(buffers(job), parse),
        Row::Read => job.run(buffers(job), |bytes| read(&parse(bytes)).to_le_bytes()),
        Row::Write => job.run(parsed(), |m| m.to_vec()),
        Row::Canonical => job.run(parsed(), |m| m.to_canonical_vec()),
        Row::Edit => {
            let path = job.workload().edited_path();
            job.run(parsed(), |m| {
                let mut builder = m.to_builder();
                edit(&mut builder, path).unwrap();
                builder.build().unwrap().to_vec()
            });
        }
        Row::ToJson => job.run(buffers(job), |bytes| json::to_string(&parse(bytes)).unwrap()),
        Row::FromJson => job.run(job.json_inputs(), |text| json::parse_dynamic(&ty, *text).unwrap().to_vec()),
        Row::Build | Row::Encode => job.unsupported(),
    }
}

fn read(message: &DynamicMessage) -> u64 {
    message.field_refs().fold(
        1,
        #[inline(always)]
        |sum, (_, value)| sum.wrapping_add(read_value(value)),
    )
}

#[inline(always)]
fn read_value(value: Value<'_>) -> u64 {
    match value {
        Value::Bool(value) => value.summand(),
        Value::I32(value) | Value::Enum(value) => value.summand(),
        Value::I64(value) => value.summand(),
        Value::U32(value) => value.summand(),
        Value::U64(value) => value.summand(),
        Value::F32(value) => value.summand(),
        Value::F64(value) => value.summand(),
        Value::String(value) => value.summand(),
        Value::Bytes(value) => value.summand(),
        Value::Message(message) => read(message),
        Value::List(list) => read_list(list),
        Value::Map(map) => read_map(map),
        _ => unreachable!("a new kind of value"),
    }
}

fn read_list(list: ValueList<'_>) -> u64 {
    fn sum<T>(elements: &[T], read: impl Fn(&T) -> u64) -> u64 {
        elements.iter().map(read).fold(0, u64::wrapping_add)
    }
    match list.as_slice() {
        Some(ValueSlice::Bool(elements)) => sum(elements, Summand::summand),
        Some(ValueSlice::I32(elements) | ValueSlice::Enum(elements)) => sum(elements, Summand::summand),
        Some(ValueSlice::I64(elements)) => sum(elements, Summand::summand),
        Some(ValueSlice::U32(elements)) => sum(elements, Summand::summand),
        Some(ValueSlice::U64(elements)) => sum(elements, Summand::summand),
        Some(ValueSlice::F32(elements)) => sum(elements, Summand::summand),
        Some(ValueSlice::F64(elements)) => sum(elements, Summand::summand),
        Some(ValueSlice::Message(elements)) => sum(elements, read),
        None => read_blobs(list),
    }
}

fn read_blobs(list: ValueList<'_>) -> u64 {
    list.iter().fold(0, |sum, element| sum.wrapping_add(read_value(element)))
}

fn read_map(map: ValueMap<'_>) -> u64 {
    map.iter().fold(0, |sum, (key, value)| sum.wrapping_add(read_value(key)).wrapping_add(read_value(value)))
}

fn edit(builder: &mut DynamicBuilder, path: &[&str]) -> Result<(), ReflectError> {
    let field = builder.descriptor().field_by_name(path[0]).unwrap();
    match &path[1..] {
        [] if field.is_list() => {
            builder.clear_field(&field)?.add_repeated_field(&field, Value::Bytes(EDITED.as_bytes())).map(drop)
        }
        [] => builder.set_field(&field, Value::String(EDITED)).map(drop),
        rest if field.is_map() => edit(builder.map_value_mut(&field, Value::String("country"))?, rest),
        rest if field.is_list() => edit(builder.repeated_field_mut(&field, 0)?, rest),
        rest => edit(builder.field_mut(&field)?, rest),
    }
}
