//! The features that rules depend on, as each declaration inherits them.
//!
//! A descriptor pool resolves features too, but only of valid schemas.

use wiretree::descriptor::feature_set::EnumType;
use wiretree::language::Features;

use super::Checker;
use crate::ast::{Enum, Field, OptionsId, Scope};
use crate::load::Unit;

impl Checker<'_> {
    /// The features at the end of `lists`: the options of declarations in `scope`, each inside the one before.
    pub(super) fn features(&self, unit: &Unit, scope: Scope, lists: &[Option<OptionsId>]) -> Features {
        let file = &unit.file;
        let defaults = Features::of_edition(file.syntax.edition()).expect("the parser accepts only known editions");
        if !file.syntax.is_edition() {
            return defaults;
        }
        let inherit = |outer: Features, list: &Option<OptionsId>| {
            self.options.features(unit.id, *list).map_or(outer, |own| outer.with(&own))
        };
        let around = match scope {
            Scope::File => inherit(defaults, &file.options),
            Scope::Message(id) => self.features(unit, file.messages[id].scope, &[file.messages[id].options]),
            Scope::Service(index) => self.features(unit, Scope::File, &[file.services[index].options]),
        };
        lists.iter().fold(around, inherit)
    }

    pub(super) fn field_features(&self, field: &Field) -> Features {
        let oneof = match (field.scope, field.oneof) {
            (Scope::Message(id), Some(index)) => self.file.messages[id].oneofs[index].options,
            _ => None,
        };
        self.features(self.unit, field.scope, &[oneof, field.options])
    }

    pub(super) fn is_closed(&self, unit: &Unit, enumeration: &Enum) -> bool {
        self.features(unit, enumeration.scope, &[enumeration.options]).enum_type == EnumType::Closed
    }
}
