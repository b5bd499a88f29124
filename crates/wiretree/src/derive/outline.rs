//! What generated code tells the compiler about a message or an enum. All of it is constants and types, so none of it
//! reaches a binary.

use super::kind::Field;
use crate::engine::{Label, View};

/// A generated message or enum.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a message or an enum that wiretree generated", label = "")]
pub trait Outlined {
    /// Its fields or values.
    const OUTLINE: Outline;
}

/// The field at one position of a message's [`Outline`].
pub trait FieldAt<const AT: usize>: Outlined {
    /// Its kind, with its presence.
    type Field: Field;
}

/// The kind of a field.
pub type KindAt<M, const AT: usize> = <<M as FieldAt<AT>>::Field as Field>::Kind;

/// Whether a field can be absent.
pub type PresenceAt<M, const AT: usize> = <<M as FieldAt<AT>>::Field as Field>::Presence;

/// The fields of a message or the values of an enum.
#[derive(Clone, Copy)]
pub struct Outline {
    /// The full name.
    pub name: &'static str,
    /// Whether it is an enum, and if so whether it is open.
    pub is_open_enum: Option<bool>,
    /// Fields are in the order of their numbers, with each oneof before its first member.
    pub entries: &'static [Entry],
}

/// A field, a oneof, or a value of an enum.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(super) name: &'static str,
    /// What a struct's field or an enum's variant is called if it is not renamed.
    pub(super) rust_name: &'static str,
    /// The label and type as the schema has them, for errors.
    pub(super) declared: &'static str,
    /// The number of a field or a value.
    pub number: i32,
    /// The position of a field in its message's table, or that of a oneof among the oneofs.
    pub index: usize,
    pub(super) role: Role,
    pub(super) is_group: bool,
    /// Whether it holds a closed enum, whose other numbers the parser puts among the unknown fields.
    pub(super) holds_closed_enum: bool,
    /// What the schema states, where that is not zero or empty.
    pub(super) default: Option<View<'static>>,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Field(Label),
    Oneof,
    Value,
}

impl Entry {
    /// A field, or a member of a oneof.
    pub const fn field(names: [&'static str; 3], number: i32, index: usize, label: Label) -> Self {
        Self::new(names, number, index, Role::Field(label))
    }

    /// A oneof.
    pub const fn oneof(name: &'static str, rust_name: &'static str, index: usize) -> Self {
        Self::new([name, rust_name, "oneof"], 0, index, Role::Oneof)
    }

    /// A value of an enum.
    pub const fn value(name: &'static str, rust_name: &'static str, number: i32) -> Self {
        Self::new([name, rust_name, ""], number, 0, Role::Value)
    }

    const fn new([name, rust_name, declared]: [&'static str; 3], number: i32, index: usize, role: Role) -> Self {
        Self {
            name,
            rust_name,
            declared,
            number,
            index,
            role,
            is_group: false,
            holds_closed_enum: false,
            default: None,
        }
    }

    /// Says that the field is a group.
    pub const fn group(self) -> Self {
        Self { is_group: true, ..self }
    }

    /// Says that the field, or a member of the oneof, holds a closed enum.
    pub const fn closed(self) -> Self {
        Self { holds_closed_enum: true, ..self }
    }

    /// Gives the field its default.
    pub const fn or(self, default: View<'static>) -> Self {
        Self { default: Some(default), ..self }
    }
}
