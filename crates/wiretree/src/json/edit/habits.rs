//! Which of the spellings that ProtoJSON allows a text has chosen.

use super::syntax::{Json, member_named};
use crate::json::Options;
use crate::json::form::Form;
use crate::json::parse::outline::with_string;
use crate::reflect::{FieldRef, Kind, MessageRef};
use crate::textual::edit::{Node, Syntax};

#[derive(Clone, Copy, Debug)]
pub(super) struct JsonHabits {
    pub schema_names: bool,
    pub enums_as_numbers: bool,
    pub unquoted_int64: bool,
}

/// For each habit, how many values show it less how many show the opposite.
#[derive(Default)]
struct Votes {
    schema_names: isize,
    enums_as_numbers: isize,
    unquoted_int64: isize,
}

impl JsonHabits {
    pub fn of(options: &Options) -> Self {
        let Options { schema_names, enums_as_numbers, unquoted_int64, .. } = *options;
        Self { schema_names, enums_as_numbers, unquoted_int64 }
    }

    /// The habits of most of a text, and these where it shows none.
    pub fn learn<'a>(self, syntax: &'a Json<'_>, ty: MessageRef<'a>, root: Node<'_>) -> Self {
        let mut votes = Votes::default();
        let mut pending: Vec<_> = root.children().map(|node| (node, ty)).collect();
        while let Some((node, ty)) = pending.pop() {
            match Form::of(ty) {
                Form::Object => {
                    for (field, member) in
                        node.children().filter_map(|member| Some((syntax.field(ty, member)?, member)))
                    {
                        votes.count_name(field, member);
                        let element = field.map_entry().map_or(field, |(_, value)| value);
                        let values = member.children().filter(|_| field.is_repeated());
                        for value in values.chain([member].into_iter().filter(|_| !field.is_repeated())) {
                            votes.count_value(element, value);
                            pending.extend(element.message_type().map(|ty| (value, ty)));
                        }
                    }
                }
                Form::Any => {
                    let held = |url: Node<'_>| with_string(url.value(), |url| syntax.scope().any_type(url, 0).ok());
                    let held = member_named(node, "@type").and_then(held);
                    pending.extend(held.filter(|&ty| Form::of(ty) == Form::Object).map(|ty| (node, ty)));
                }
                Form::Transparent => ty.fields().for_each(|field| votes.count_value(field, node)),
                _ => {}
            }
        }
        let decide = |votes: isize, before| if votes == 0 { before } else { votes > 0 };
        Self {
            schema_names: decide(votes.schema_names, self.schema_names),
            enums_as_numbers: decide(votes.enums_as_numbers, self.enums_as_numbers),
            unquoted_int64: decide(votes.unquoted_int64, self.unquoted_int64),
        }
    }
}

impl Votes {
    fn count_name(&mut self, field: FieldRef<'_>, member: Node<'_>) {
        let is = |name: &str| isize::from(member.name()[1..].strip_suffix(b"\"") == Some(name.as_bytes()));
        self.schema_names += is(field.name()) - is(&field.json_name);
    }

    fn count_value(&mut self, field: FieldRef<'_>, value: Node<'_>) {
        let vote = match value.value() {
            [b'"', ..] => -1,
            b"null" => 0,
            _ => 1,
        };
        match field.kind {
            Kind::Enum => self.enums_as_numbers += vote,
            Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 | Kind::Uint64 | Kind::Fixed64 => self.unquoted_int64 += vote,
            _ => {}
        }
    }
}
