//! An enum.

use std::collections::HashSet;

use wiretree::reflect::EnumDescriptor;

use super::code::Code;
use super::comments::{deprecation, documentation};
use super::module::Module;
use crate::names::Item;

pub(super) fn write(code: &mut Code, module: Module, enumeration: &EnumDescriptor) {
    let full_name = enumeration.full_name();
    let name = module.generator.names.get(Item::Type, full_name);
    let variants = &module.generator.variants[full_name];
    let openness = if enumeration.is_closed() { "closed" } else { "open" };
    let mut numbers = HashSet::new();
    let (values, aliases): (Vec<_>, Vec<_>) = enumeration.values().partition(|value| numbers.insert(value.number()));

    code.gap();
    code.block("::wiretree::__private::enumeration!", |code| {
        let ours = format!("The {openness} enum `{full_name}`.{}", deprecation(enumeration.options().deprecated()));
        code.doc(&documentation(enumeration.source_location(), &ours));
        exhaustiveness(code, module);
        code.block(format!("{openness} {name}"), |code| {
            for value in &values {
                let (name, number) = (value.name(), value.number());
                let ours = format!("`{name} = {number}`.{}", deprecation(value.options().deprecated()));
                code.doc(&documentation(value.source_location(), &ours));
                code.line(format!("{} = {number} => {name:?},", variants[&number]));
            }
        });
        if aliases.is_empty() {
            return code.line("aliases {}");
        }
        code.block("aliases", |code| {
            for alias in &aliases {
                code.line(format!("{:?} => {},", alias.name(), variants[&alias.number()]));
            }
        });
    });
}

/// The attribute, if any, that goes before an enum or a oneof.
pub(super) fn exhaustiveness(code: &mut Code, module: Module) {
    if module.generator.non_exhaustive {
        code.line("#[non_exhaustive]");
    }
}
