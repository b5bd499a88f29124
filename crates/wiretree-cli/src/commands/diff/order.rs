//! Lists whose elements go by their names, and which exporters write in any order. Aligning them as they lie would give
//! each moved tensor as removed and added, and compare none of its elements.

use std::collections::HashMap;

use wiretree::reflect::{DynamicMessage, FieldDescriptor, Value};

/// The fields that lead to such a list, by the type of the file's message.
fn path_in(ty: &str) -> Option<&'static str> {
    match ty {
        "onnx.ModelProto" => Some("graph.initializer"),
        "tensorflow.GraphDef" => Some("node"),
        _ => None,
    }
}

/// If the two have such a list in different orders: its path, and `before` in the order of `after`. Elements that
/// `after` lacks keep their places, so a removal is still told by its index in the first file.
pub fn reordered(before: &DynamicMessage, after: &DynamicMessage) -> Option<(&'static str, DynamicMessage)> {
    let path = path_in(before.descriptor().full_name())?;
    let (fields, old) = list_at(before, path)?;
    let (old_places, new_places) = (places_by_name(&old)?, places_by_name(&list_at(after, path)?.1)?);

    let mut moves = Vec::from_iter(old_places.iter().filter_map(|(name, old)| Some((*new_places.get(name)?, *old))));
    moves.sort_unstable();
    let sources = Vec::from_iter(moves.into_iter().map(|(_, old)| old));
    if sources.is_sorted() {
        return None;
    }
    let mut targets = sources.clone();
    targets.sort_unstable();

    let mut builder = before.to_builder();
    let (list, parents) = fields.split_last()?;
    let holder = parents.iter().try_fold(&mut builder, |builder, field| builder.field_mut(field)).ok()?;
    for (target, source) in targets.into_iter().zip(sources) {
        holder.set_repeated_field(list, target, Value::Message(old[source])).ok()?;
    }
    Some((path, builder.into_partial()))
}

/// The fields along `path`, and the messages in the last.
fn list_at<'a>(message: &'a DynamicMessage, path: &str) -> Option<(Vec<FieldDescriptor>, Vec<&'a DynamicMessage>)> {
    let (mut fields, mut value) = (Vec::new(), Value::Message(message));
    for name in path.split('.') {
        let holder = value.as_message()?;
        let field = holder.descriptor().field_by_name(name)?;
        value = holder.field(&field);
        fields.push(field);
    }
    Some((fields, value.as_list()?.iter().map(Value::as_message).collect::<Option<_>>()?))
}

/// `None` unless the names tell the messages apart.
fn places_by_name<'a>(messages: &[&'a DynamicMessage]) -> Option<HashMap<&'a str, usize>> {
    let field = messages.first()?.descriptor().field_by_name("name")?;
    let names = messages.iter().enumerate().map(|(place, message)| Some((message.field(&field).as_str()?, place)));
    names.collect::<Option<HashMap<_, _>>>().filter(|places| places.len() == messages.len())
}
