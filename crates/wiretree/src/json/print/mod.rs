//! Printing messages as JSON.

mod plan;
mod scalar;
mod special;

use self::plan::{Plan, Snippet, Spelling};
use super::{Options, form::Form};
use crate::{
    engine::{Body, Encoding, Entries, Handle, TableField, View},
    reflect::{Described, DynamicBuilder, DynamicMessage, FieldDescriptor, FieldRef, PoolRef, Value},
    stack::Depth,
    textual::{Fault, Outcome, Printout, Scope},
};

pub(super) fn message(message: &DynamicMessage, options: &Options, out: &mut Printout<'_>) -> Outcome {
    Printer::new(out, options, message.message_ref().pool()).message(message.handle())
}

/// Prints the value of a field or one element of it. Storing it in a message first checks its type.
pub(super) fn value(field: &FieldDescriptor, value: Value<'_>, options: &Options, out: &mut Printout<'_>) -> Outcome {
    let field = field.map_value().filter(|_| !matches!(value, Value::Map(_))).unwrap_or_else(|| field.clone());
    let is_element = field.is_list() && !matches!(value, Value::List(_));
    let mut holder = DynamicBuilder::new(&field.containing_type());
    if is_element { holder.add_repeated_field(&field, value) } else { holder.set_field(&field, value) }
        .map_err(Fault::new)?;

    let (field, handle) = (field.borrowed(), holder.handle());
    let key = field.key().expect("the field has just been set");
    let view = handle.view(key).unwrap_or_else(|| default_view(field));
    let view = view.element(0).filter(|_| is_element).unwrap_or(view);
    Printer::new(out, options, field.pool()).value(handle.table().field(key), &Spelling::new(field), view)
}

struct Printer<'a, 'w> {
    out: &'a mut Printout<'w>,
    options: &'a Options,
    scope: Scope<'a>,
    /// How many objects and arrays are open.
    level: usize,
    /// The depth of the message that is being printed, counted as in the binary format.
    depth: Depth,
}

/// What comes before the next item of an object or array: its opening bracket at first, and then a comma.
struct Separator(u8);

impl<'a, 'w> Printer<'a, 'w> {
    fn new(out: &'a mut Printout<'w>, options: &'a Options, pool: PoolRef<'a>) -> Self {
        let scope = Scope::new(&options.shared, pool);
        Self { out, options, scope, level: 0, depth: Depth::ROOT }
    }

    fn message(&mut self, message: &Handle) -> Outcome {
        match Plan::of(message.table()) {
            plan @ Plan { form: Form::Object, .. } => {
                let mut separator = self.open(b'{');
                self.members(message, plan, &mut separator)?;
                self.close(separator, b'}')
            }
            plan => self.special(message, plan),
        }
    }

    /// Runs `print` one level down.
    #[inline(always)]
    fn nested(&mut self, print: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = self.depth;
        let outcome = outer.descend(|inner| {
            self.depth = inner;
            print(self)
        });
        self.depth = outer;
        outcome
    }

    fn child(&mut self, message: &Handle) -> Outcome {
        self.nested(|this| this.message(message))
    }

    #[inline(always)]
    fn members(&mut self, message: &Handle, plan: &Plan, separator: &mut Separator) -> Outcome {
        match message.body() {
            Body::Parsed(record) if !self.options.fields_without_presence && !self.options.declared_defaults => {
                for (field, view) in record.fields() {
                    self.member(plan, field, view, separator)?;
                }
                Ok(())
            }
            _ => self.any_members(message, plan, separator),
        }
    }

    /// The general case, which is kept apart so that the loop for a parsed message stays small.
    #[inline(never)]
    fn any_members(&mut self, message: &Handle, plan: &Plan, separator: &mut Separator) -> Outcome {
        let mut defaults = self.defaults(message).into_iter().peekable();
        let mut present = message.fields().peekable();
        loop {
            let limit = present.peek().map_or(u32::MAX, |(field, _)| field.number);
            let Some((field, view)) = defaults.next_if(|(field, _)| field.number < limit).or_else(|| present.next())
            else {
                return Ok(());
            };
            self.member(plan, field, view, separator)?;
        }
    }

    /// The unset fields that the options ask for, by ascending number.
    fn defaults<'m>(&self, message: &'m Handle) -> Vec<(&'m TableField, View<'m>)> {
        let Options { fields_without_presence, declared_defaults, .. } = *self.options;
        if !fields_without_presence && !declared_defaults {
            return Vec::new();
        }
        let is_wanted = |field: FieldRef<'_>| match field.proto.has_default_value() {
            true => declared_defaults && !field.proto.options().deprecated() && field.oneof_index().is_none(),
            false => fields_without_presence && !field.has_presence(),
        };
        let described = Described::of(message.table());
        let unset = message.table().fields().iter().filter(|field| message.view(field.key()).is_none());
        let defaults = unset.filter_map(|field| {
            let declared = described.field(field);
            (!declared.is_extension && is_wanted(declared)).then(|| (field, default_view(declared)))
        });
        defaults.collect()
    }

    #[inline(always)]
    fn member(&mut self, plan: &Plan, field: &TableField, view: View<'_>, separator: &mut Separator) -> Outcome {
        let printed = match plan.fields.get(field.index as usize) {
            Some(spelling) => {
                self.key(&spelling.keys[usize::from(self.options.schema_names)], separator);
                self.value(field, spelling, view)
            }
            None => self.foreign_member(field, view, separator),
        };
        printed.map_err(|fault| fault.in_field(declaration(field)))
    }

    /// Prints an extension that is not in the table of its message.
    #[cold]
    #[inline(never)]
    fn foreign_member(&mut self, field: &TableField, view: View<'_>, separator: &mut Separator) -> Outcome {
        let spelling = Spelling::new(declaration(field));
        self.key(&spelling.keys[0], separator);
        self.value(field, &spelling, view)
    }

    /// Prints the whole value of a field, or one element of it.
    #[inline(always)]
    fn value(&mut self, field: &TableField, spelling: &Spelling, view: View<'_>) -> Outcome {
        match view {
            View::Bits(bits) => {
                self.number(field.kind, spelling, bits);
                Ok(())
            }
            View::Text(text) => self.string(text),
            View::Message(message) => self.child(message),
            View::Messages(messages) => self.array(messages, Self::child),
            View::Words32(words) => self.numbers(field.kind, spelling, words),
            View::Words64(words) => self.numbers(field.kind, spelling, words),
            View::Bools(words) => self.numbers(field.kind, spelling, words),
            View::Bytes(_) | View::Repaired(_) => self.blob(field.kind, view),
            View::Blobs(blobs) => self
                .array((0..blobs.len()).map_while(|index| blobs.get(index)), |this, blob| this.blob(field.kind, blob)),
            View::Map(entries) => self.map(field, spelling, entries),
        }
    }

    fn numbers(&mut self, kind: Encoding, spelling: &Spelling, words: &[impl Into<u64> + Copy]) -> Outcome {
        self.array(
            words,
            #[inline(always)]
            |this, &word| {
                match word.into() {
                    // Small integers fill most lists of indexes and dimensions.
                    digit @ 0..10 if kind == Encoding::Int32 => this.out.push(b'0' + digit as u8),
                    bits => this.number(kind, spelling, bits),
                }
                Ok(())
            },
        )
    }

    #[inline(never)]
    fn array<T>(&mut self, items: impl IntoIterator<Item = T>, print: impl Fn(&mut Self, T) -> Outcome) -> Outcome {
        let mut separator = self.open(b'[');
        for (index, item) in items.into_iter().enumerate() {
            self.separate(&mut separator);
            print(self, item).map_err(|fault| fault.in_element(index))?;
            self.out.spill_if_full()?;
        }
        self.close(separator, b']')
    }

    #[inline(never)]
    fn map(&mut self, field: &TableField, spelling: &Spelling, entries: Entries<'_>) -> Outcome {
        let [key_field, value_field] = field.map_fields().expect("the field is a map");
        let mut separator = self.open(b'{');
        for (key, value) in entries.iter() {
            self.separate(&mut separator);
            self.map_key(key_field.kind, key)?;
            self.out.push(b':');
            self.space();
            let printed = self.nested(|this| this.value(value_field, spelling, value));
            printed.map_err(|fault| fault.in_entry(Some(key_field.kind.map_key(key))))?;
            self.out.spill_if_full()?;
        }
        self.close(separator, b'}')
    }

    #[inline(always)]
    fn open(&mut self, bracket: u8) -> Separator {
        self.level += 1;
        Separator(bracket)
    }

    #[inline(always)]
    fn separate(&mut self, separator: &mut Separator) {
        self.out.push(std::mem::replace(&mut separator.0, b','));
        if self.options.pretty {
            self.new_line();
        }
    }

    #[inline(always)]
    fn key(&mut self, key: &Snippet, separator: &mut Separator) {
        self.separate(separator);
        key.append_to(self.out);
        self.space();
    }

    #[inline(always)]
    fn space(&mut self) {
        if self.options.pretty {
            self.out.push(b' ');
        }
    }

    #[inline(always)]
    fn close(&mut self, separator: Separator, bracket: u8) -> Outcome {
        self.level -= 1;
        if separator.0 != b',' {
            self.out.push(separator.0);
        } else if self.options.pretty {
            self.new_line();
        }
        self.out.push(bracket);
        self.out.spill_if_full()
    }

    #[inline(never)]
    fn new_line(&mut self) {
        self.out.push(b'\n');
        self.out.indent(self.level);
    }
}

#[cold]
fn declaration(field: &TableField) -> FieldRef<'_> {
    Described::of(field.container()).field(field)
}

fn default_view(field: FieldRef<'_>) -> View<'_> {
    match field.default_value() {
        Value::Map(_) => View::Map(Entries::Empty),
        Value::String(text) => View::Text(text),
        Value::Bytes(bytes) => View::Bytes(bytes),
        Value::Message(message) => View::Message(message.handle()),
        other => other.bits().map_or(View::EMPTY_LIST, View::Bits),
    }
}
