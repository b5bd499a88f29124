//! Printing messages as JSON.

mod plan;
mod scalar;
mod short;
mod special;

use self::plan::{Plan, Snippet, Spelling};
use super::{Options, form::Form};
use crate::{
    engine::{Entries, Handle, TableField, View},
    reflect::{Described, DynamicBuilder, DynamicMessage, FieldDescriptor, FieldRef, PoolRef, Value},
    stack::Depth,
    textual::{Fault, Outcome, PIECE, Printout, Scope},
};

pub(super) fn message(message: &DynamicMessage, options: &Options, out: &mut Printout<'_>) -> Outcome {
    // Real messages are up to three times as long in JSON. Growing in steps would copy it all once more.
    out.reserve(message.handle().original().map_or(0, |bytes| 3 * bytes.len().min(PIECE)));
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
    Printer::new(out, options, field.pool()).value_by_call(handle.table().field(key), &Spelling::new(field), view)
}

struct Printer<'a, 'w> {
    out: &'a mut Printout<'w>,
    options: &'a Options,
    scope: Scope<'a>,
    /// Whether the options ask for neither white space nor defaults.
    is_bare: bool,
    schema_names: bool,
    /// How many objects and arrays are open, where they are indented.
    level: usize,
    /// The depth of the message that is being printed, counted as in the binary format.
    depth: Depth,
}

/// What comes before the next item of an object or array: its opening bracket at first, and then a comma.
struct Separator(u8);

impl Separator {
    const COMMA: Self = Self(b',');
}

impl<'a, 'w> Printer<'a, 'w> {
    fn new(out: &'a mut Printout<'w>, options: &'a Options, pool: PoolRef<'a>) -> Self {
        let scope = Scope::new(&options.shared, pool);
        let is_bare = !(options.pretty || options.fields_without_presence || options.declared_defaults);
        Self { out, options, scope, is_bare, schema_names: options.schema_names, level: 0, depth: Depth::ROOT }
    }

    /// The common case: a parsed message, printed as an object without white space or defaults.
    fn message(&mut self, message: &Handle) -> Outcome {
        let plan = Plan::of(message.table());
        let (true, Form::Object, Some(fields)) = (self.is_bare, plan.form, message.slotted_fields()) else {
            return self.any_message(message, plan);
        };
        let separator = fields.try_fold(
            b'{',
            #[inline(always)]
            |separator, field, view| {
                let spelling = &plan.fields[field.index as usize];
                spelling.keys[usize::from(self.schema_names)].append_with(separator, self.out);
                self.value(field, spelling, view).map_err(|fault| in_field(fault, field)).map(|()| b',')
            },
        )?;
        if separator == b'{' {
            self.out.push(separator);
        }
        self.out.push(b'}');
        self.out.spill_if_full()
    }

    #[inline(never)]
    fn any_message(&mut self, message: &Handle, plan: &Plan) -> Outcome {
        if plan.form != Form::Object {
            return self.special(message, plan);
        }
        let mut separator = self.open(b'{');
        self.members(message, plan, &mut separator)?;
        self.close(separator, b'}')
    }

    /// Runs `print` one level down.
    #[inline(always)]
    fn nested(&mut self, print: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = self.depth;
        let this = &mut *self;
        let outcome = outer.descend(
            #[inline(always)]
            move |inner| {
                this.depth = inner;
                print(this)
            },
        );
        self.depth = outer;
        outcome
    }

    #[inline(always)]
    fn child(&mut self, message: &Handle) -> Outcome {
        self.nested(move |this| this.message(message))
    }

    fn members(&mut self, message: &Handle, plan: &Plan, separator: &mut Separator) -> Outcome {
        let mut defaults = self.defaults(message).into_iter().peekable();
        for (field, view) in message.fields() {
            while let Some((default, view)) = defaults.next_if(|(default, _)| default.number < field.number) {
                self.member(plan, default, view, separator)?;
            }
            self.member(plan, field, view, separator)?;
        }
        defaults.try_for_each(|(default, view)| self.member(plan, default, view, separator))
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

    fn member(&mut self, plan: &Plan, field: &TableField, view: View<'_>, separator: &mut Separator) -> Outcome {
        let foreign_extension;
        let spelling = match plan.fields.get(field.index as usize) {
            Some(spelling) => spelling,
            None => {
                foreign_extension = Spelling::new(declaration(field));
                &foreign_extension
            }
        };
        self.key(&spelling.keys[usize::from(self.schema_names)], separator);
        self.value_by_call(field, spelling, view).map_err(|fault| in_field(fault, field))
    }

    /// Prints the whole value of a field, or one element of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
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
            View::Bytes(_) | View::Blobs(_) if !self.options.hex.is_none() && self.is_hex(field) => self.hex(view),
            View::Bytes(bytes) => self.unverified_blob(field.kind, bytes),
            View::Repaired(repaired) => self.unverified_blob(field.kind, repaired.bytes()),
            View::Blobs(blobs) => self.array(
                0..blobs.len(),
                #[inline(always)]
                move |this, index| {
                    blobs.get(index).map_or(
                        Ok(()),
                        #[inline(always)]
                        |blob| this.blob(field.kind, blob),
                    )
                },
            ),
            View::Map(entries) => self.map(field, spelling, entries),
        }
    }

    /// Like [`Self::value`], where it is not worth a copy of that code.
    #[inline(never)]
    fn value_by_call(&mut self, field: &TableField, spelling: &Spelling, view: View<'_>) -> Outcome {
        self.value(field, spelling, view)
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
            let printed = self.nested(
                #[inline(always)]
                move |this| match value {
                    View::Message(message) => this.child(message),
                    _ => this.value_by_call(value_field, spelling, value),
                },
            );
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

    #[inline]
    fn key(&mut self, key: &Snippet, separator: &mut Separator) {
        if !self.options.pretty {
            return key.append_with(std::mem::replace(separator, Separator::COMMA).0, self.out);
        }
        self.separate(separator);
        self.out.extend_from_slice(key.without_first());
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
#[inline(never)]
fn in_field(fault: Fault, field: &TableField) -> Fault {
    fault.in_field(declaration(field))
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
