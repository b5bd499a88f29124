//! How to spell a name so that the compiler, which searches from the innermost scope outwards, finds what is meant.

use std::collections::HashSet;
use std::iter;

use wiretree::reflect::FileDescriptor;

use crate::ast::{qualify, scalar_named};

/// The words that mean something else at the start of a field or of a method's type.
const KEYWORDS: &str =
    "enum export extend extensions group local map message oneof option optional repeated required reserved stream";

pub struct Names {
    package: String,
    /// Every full name in the pool. Those that the file cannot see only make a spelling longer than it need be.
    declared: HashSet<String>,
}

impl Names {
    pub fn new(file: &FileDescriptor) -> Self {
        let (pool, mut declared) = (file.pool(), HashSet::new());
        for file in pool.files() {
            declared.extend(scopes(file.package()).map(String::from));
        }
        for message in pool.messages() {
            declared.extend(message.fields().map(|field| field.full_name().to_owned()));
            declared.extend(message.oneofs().map(|oneof| oneof.full_name().to_owned()));
            declared.insert(message.full_name().to_owned());
        }
        for enumeration in pool.enums() {
            declared.extend(enumeration.values().map(|value| value.full_name().to_owned()));
            declared.insert(enumeration.full_name().to_owned());
        }
        for service in pool.services() {
            declared.extend(service.methods().map(|method| method.full_name().to_owned()));
            declared.insert(service.full_name().to_owned());
        }
        declared.extend(pool.extensions().map(|extension| extension.full_name().to_owned()));
        Self { package: file.package().to_owned(), declared }
    }

    /// As short as can be for a type of the same package, and in full for others.
    pub fn of_type(&self, full_name: &str, home: &FileDescriptor, scope: &str) -> String {
        let endings = full_name.rmatch_indices('.').map(|(dot, _)| &full_name[dot + 1..]);
        let short = endings.filter(|_| home.package() == self.package).find(|name| self.means(name, scope, full_name));
        short.map_or_else(|| self.in_full(full_name, scope), String::from)
    }

    /// This spelling also holds in every scope around `scope`.
    pub fn in_full(&self, full_name: &str, scope: &str) -> String {
        format!("{}{full_name}", if self.means(full_name, scope, full_name) { "" } else { "." })
    }

    fn means(&self, written: &str, scope: &str, full_name: &str) -> bool {
        let first = written.split('.').next().unwrap_or_default();
        let is_keyword = scalar_named(first).is_some() || KEYWORDS.split(' ').any(|keyword| keyword == first);
        let found_in = scopes(scope).find(|scope| self.declared.contains(&qualify(scope, first)));
        !is_keyword && found_in.is_some_and(|scope| qualify(scope, written) == full_name)
    }
}

/// `a.b`, `a` and the empty name.
fn scopes(innermost: &str) -> impl Iterator<Item = &str> {
    iter::once(innermost).chain(innermost.rmatch_indices('.').map(|(dot, _)| &innermost[..dot])).chain([""])
}
