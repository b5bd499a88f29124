//! Pairing a Rust type's fields or variants with the entries of an outline, while the program is compiled.
//!
//! Derived code calls these in constants, and panics with the text of a [`Refusal`]. It does so itself, with the span of
//! the field, so that the error points there and not here.

use super::{
    outline::{Entry, Outline, Role},
    refusal::Refusal,
};
use crate::engine::Label;

/// The entries that one Rust type answers for.
#[derive(Clone, Copy)]
pub struct Rules {
    pub(super) outline: Outline,
    subject: Subject,
}

#[derive(Clone, Copy)]
enum Subject {
    Fields,
    /// Of the oneof at this position.
    Members(usize),
    Values,
}

#[expect(clippy::result_large_err, reason = "these run only in the compiler, where nothing can be boxed")]
impl Rules {
    /// For a struct.
    pub const fn of_message(outline: Outline) -> Result<Self, Refusal> {
        match outline.is_open_enum {
            None => Ok(Self { outline, subject: Subject::Fields }),
            Some(_) => Err(Refusal::new(&[outline.name, " is an enum, not a message"])),
        }
    }

    /// For an enum that stands for the oneof `name` of a message.
    pub const fn of_oneof(outline: Outline, name: &str) -> Result<Self, Refusal> {
        match (Self { outline, subject: Subject::Fields }).position(name) {
            Some(at) if matches!(outline.entries[at].role, Role::Oneof) => {
                Ok(Self { outline, subject: Subject::Members(at) })
            }
            _ => Err(Refusal::new(&[outline.name, " has no oneof `", name, "`"])),
        }
    }

    /// For an enum that stands for an enum.
    pub const fn of_enum(outline: Outline) -> Result<Self, Refusal> {
        match outline.is_open_enum {
            Some(_) => Ok(Self { outline, subject: Subject::Values }),
            None => Err(Refusal::new(&[outline.name, " is a message, not an enum"])),
        }
    }

    /// The position of the oneof.
    pub const fn oneof(self) -> usize {
        if let Subject::Members(at) = self.subject { at } else { panic!("only an enum for a oneof asks") }
    }

    /// The entry at a position.
    pub const fn entry(self, at: usize) -> Entry {
        self.outline.entries[at]
    }

    /// The position of the entry for a field or variant.
    pub const fn pair(self, name: &str) -> Result<usize, Refusal> {
        if let Some(at) = self.position(name) {
            return Ok(at);
        }
        let mut at = 0;
        while let (Subject::Fields, true) = (self.subject, at < self.outline.entries.len()) {
            if let (Role::Oneof, Some(_)) = (self.entry(at).role, self.members(at).position(name)) {
                let (message, oneof) = (self.outline.name, self.entry(at).rust_name);
                let fact = Refusal::new(&["`", name, "` is a member of the oneof `", oneof, "` of ", message]);
                return Err(fact.and(&[", of which one at most is set: use one field `", oneof, "` with an enum"]));
            }
            at += 1;
        }
        let fact = self.title(Refusal::new(&[])).and(&[" has no ", self.noun(), " `", name, "`. It has: "]);
        Err(self.list(fact, &[]))
    }

    /// Checks that the field at `at` may have `#[proto(default)]`.
    pub const fn check_default(self, at: usize) -> Result<(), Refusal> {
        if self.can_be_absent(at) {
            return Ok(());
        }
        let fact = Refusal::new(&["`", self.entry(at).name, "` of ", self.outline.name]);
        Err(fact.and(&[" is never absent, since zero or empty is a value of it, so it cannot have `default`"]))
    }

    /// Checks that the field at `at` may be left out of what is written.
    pub const fn check_unwritten(self, at: usize) -> Result<(), Refusal> {
        match self.entry(at) {
            Entry { name, role: Role::Field(Label::Required), .. } => {
                Err(Refusal::new(&["`", name, "` of ", self.outline.name, " is required, so `ToProto` needs it"]))
            }
            _ => Ok(()),
        }
    }

    /// Checks that the enum may have a variant for unknown numbers.
    pub const fn check_open(self) -> Result<(), Refusal> {
        match self.outline.is_open_enum {
            Some(true) => Ok(()),
            _ => Err(Refusal::new(&[self.outline.name, " is a closed enum, whose fields hold no unknown numbers"])),
        }
    }

    /// Checks that the positions which the Rust type `name` pairs or ignores are all the entries, each once. With
    /// `partial` only those that are required need be there, and only for writing. `N` is the number of entries.
    pub const fn check_complete<const N: usize>(
        self,
        name: &str,
        mut named: &[usize],
        is_partial: bool,
        for_writing: bool,
    ) -> Result<(), Refusal> {
        let mut is_settled = [false; N];
        while let [at, rest @ ..] = named {
            if is_settled[*at] {
                let fact = Refusal::new(&["`", name, "` names the ", self.noun(), " `", self.entry(*at).name, "` of "]);
                return Err(self.title(fact).and(&[" twice"]));
            }
            (is_settled[*at], named) = (true, rest);
        }
        let (mut at, mut is_complete) = (0, true);
        while at < N {
            let entry = &self.outline.entries[at];
            let is_required = matches!(entry.role, Role::Field(Label::Required));
            is_settled[at] |= !self.covers(entry) || is_partial && !(is_required && for_writing);
            is_complete &= is_settled[at];
            at += 1;
        }
        if is_complete {
            return Ok(());
        }
        let fact = self.title(self.list(Refusal::new(&["`", name, "` leaves out "]), &is_settled).and(&[" of "]));
        Err(fact.and(&[match is_partial {
            true => ", and `ToProto` needs every required field",
            false => ": add what is missing, or say so with `#[proto(ignore(..))]` or `#[proto(partial)]`",
        }]))
    }

    /// Appends the Rust names of the entries, without those that `is_settled` marks.
    const fn list(self, mut text: Refusal, is_settled: &[bool]) -> Refusal {
        let (mut at, mut separator) = (0, "");
        while at < self.outline.entries.len() {
            let entry = &self.outline.entries[at];
            if self.covers(entry) && !(at < is_settled.len() && is_settled[at]) {
                (text, separator) = (text.and(&[separator, "`", entry.rust_name, "`"]), ", ");
            }
            at += 1;
        }
        if separator.is_empty() { text.and(&["none"]) } else { text }
    }

    pub(super) const fn can_be_absent(self, at: usize) -> bool {
        matches!(self.entry(at).role, Role::Oneof | Role::Field(Label::Optional))
    }

    const fn members(self, oneof: usize) -> Self {
        Self { subject: Subject::Members(oneof), ..self }
    }

    const fn covers(&self, entry: &Entry) -> bool {
        match (self.subject, entry.role) {
            (Subject::Members(at), Role::Field(Label::Oneof(oneof))) => {
                self.outline.entries[at].index == oneof as usize
            }
            (Subject::Members(_), _) | (_, Role::Field(Label::Oneof(_))) => false,
            _ => true,
        }
    }

    /// The schema's own spelling wins, so that every entry can be named even where two have one name in Rust's style.
    const fn position(self, name: &str) -> Option<usize> {
        let (mut at, mut found) = (0, None);
        while at < self.outline.entries.len() {
            let entry = &self.outline.entries[at];
            if is_same(entry.name, name) && self.covers(entry) {
                return Some(at);
            } else if is_same(entry.rust_name, name) && self.covers(entry) {
                found = Some(at);
            }
            at += 1;
        }
        found
    }

    const fn noun(self) -> &'static str {
        match self.subject {
            Subject::Fields => "field",
            Subject::Members(_) => "member",
            Subject::Values => "value",
        }
    }

    const fn title(self, text: Refusal) -> Refusal {
        match self.subject {
            Subject::Members(at) => text.and(&["the oneof ", self.outline.name, ".", self.entry(at).name]),
            _ => text.and(&[self.outline.name]),
        }
    }
}

pub(super) const fn is_same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, rest_of_a @ ..], [y, rest_of_b @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (rest_of_a, rest_of_b);
    }
    a.is_empty() && b.is_empty()
}

/// The indexes into `positions`, in the order of the positions.
pub const fn in_schema_order<const N: usize>(positions: [usize; N]) -> [usize; N] {
    let (mut order, mut next) = ([0; N], 0);
    while next < N {
        let mut place = next;
        while place > 0 && positions[order[place - 1]] > positions[next] {
            order[place] = order[place - 1];
            place -= 1;
        }
        order[place] = next;
        next += 1;
    }
    order
}
