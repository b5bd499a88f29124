//! Which message types can lack a required field.

use super::{Label, Link, MessageSpec, Style};

/// For each message, whether a required field or an extension range can be reached from it.
pub(crate) fn reaches_required(messages: &[MessageSpec<'_>]) -> Vec<bool> {
    let mut parents = vec![Vec::new(); messages.len()];
    let mut pending = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        if matches!(message.style, Style::Extendable | Style::MessageSet) {
            pending.push(index);
        }
        for field in message.fields {
            match field.3.link() {
                _ if field.2 == Label::Required => pending.push(index),
                Some(Link::Local(child)) => parents[child as usize].push(index),
                Some(Link::Static(child)) if child.table().reaches_required() => pending.push(index),
                _ => {}
            }
        }
    }
    let mut reaches = vec![false; messages.len()];
    while let Some(index) = pending.pop() {
        reaches[index] = true;
        pending.append(&mut parents[index]);
    }
    reaches
}
