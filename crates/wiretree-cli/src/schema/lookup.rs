//! Finding a definition by its full name, or by the last parts of that.

use std::collections::HashSet;

use anyhow::{Error, Result, anyhow, bail};
use wiretree::reflect::DescriptorPool;
use wiretree_compiler::Definition;
use wiretree_jq::suggest;

use super::built_in_pools;
use super::search::SearchPath;
use super::sources::{self, Detail, Given, PROTO_PATH};

/// What a name is to stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Message,
    Anything,
}

/// All that has a name of the user's choosing, which the entries of maps have not.
pub fn definitions(pool: &DescriptorPool) -> impl Iterator<Item = Definition> + use<> {
    let messages = pool.messages().filter(|message| !message.is_map_entry()).map(Definition::Message);
    let others = pool.enums().map(Definition::Enum).chain(pool.services().map(Definition::Service));
    messages.chain(others).chain(pool.extensions().map(Definition::Extension))
}

/// A full name counts before an ending, and the user's schemas before those that are built in.
pub fn find(typed: &str, given: Option<&Given>, wanted: Wanted) -> Result<Definition> {
    let name = Name { text: typed.trim_start_matches('.'), is_full: typed.starts_with('.'), wanted };
    let (own, trouble) = match given {
        Some(given) => (vec![given.pool.clone()], None),
        None => {
            let detail = if wanted == Wanted::Anything { Detail::Source } else { Detail::Types };
            let (pools, errors): (Vec<_>, Vec<_>) =
                SearchPath::new()?.candidates(name.text, detail).into_iter().partition(Result::is_ok);
            (pools.into_iter().flatten().collect(), errors.into_iter().find_map(Result::err))
        }
    };
    if let Some(found) = own.iter().find_map(|pool| name.exactly(pool)) {
        return Ok(found);
    }
    // The file that does not compile may have what was meant.
    trouble.map_or(Ok(()), Err)?;
    if let Some(found) = built_in_pools().find_map(|pool| name.exactly(&pool)) {
        return Ok(found);
    }
    if let Some(found) = name.as_ending(own)? {
        return Ok(found);
    }
    // If the user's schema lacks `Event`, a file is missing from it, and somebody else's `Event` would misread the data.
    let may_be_built_in = given.is_none_or(|given| super::outermost_messages(given.pool.files()).is_empty());
    let found = if may_be_built_in { name.as_ending(built_in_pools())? } else { None };
    found.ok_or_else(|| name.not_found(given))
}

struct Name<'a> {
    text: &'a str,
    is_full: bool,
    wanted: Wanted,
}

impl Name<'_> {
    fn choices(&self, pool: &DescriptorPool) -> Vec<Definition> {
        let all = definitions(pool).chain(pool.files().map(Definition::File));
        all.filter(|it| self.wanted == Wanted::Anything || matches!(it, Definition::Message(_))).collect()
    }

    fn exactly(&self, pool: &DescriptorPool) -> Option<Definition> {
        match self.wanted {
            Wanted::Message => pool.message(self.text).map(Definition::Message),
            Wanted::Anything => self.choices(pool).into_iter().find(|it| it.name() == self.text),
        }
    }

    fn as_ending(&self, pools: impl IntoIterator<Item = DescriptorPool>) -> Result<Option<Definition>> {
        let mut seen = HashSet::new();
        let is_meant = |it: &Definition| {
            let separator = if matches!(it, Definition::File(_)) { '/' } else { '.' };
            let before = it.name().strip_suffix(self.text).filter(|_| !self.is_full);
            before.is_some_and(|before| before.ends_with(separator)) && seen.insert(it.name().to_owned())
        };
        let mut found: Vec<_> = pools.into_iter().flat_map(|pool| self.choices(&pool)).filter(is_meant).collect();
        if found.len() > 1 {
            let names: Vec<_> = found.iter().map(Definition::name).collect();
            bail!("{} is the end of several names; say which: {}", self.text, suggest::some_of(&names));
        }
        Ok(found.pop())
    }

    fn not_found(&self, given: Option<&Given>) -> Error {
        let (name, noun) = (self.text, if self.wanted == Wanted::Message { "message" } else { "definition" });
        let names =
            |pool: &DescriptorPool| self.choices(pool).iter().map(|it| it.name().to_owned()).collect::<Vec<_>>();
        let own_names = given.map(|given| names(&given.pool)).unwrap_or_default();
        let built_in = || suggest::nearest(name, built_in_pools().flat_map(|pool| names(&pool)));
        match suggest::nearest(name, &own_names).cloned().or_else(built_in) {
            Some(near) => anyhow!("there is no {noun} {name}; did you mean {near}?"),
            None if given.is_some() && own_names.is_empty() => {
                anyhow!("there is no {noun} {name}; the schema has none")
            }
            None if given.is_some() => {
                anyhow!("there is no {noun} {name}; the schema has {}", suggest::some_of(&own_names))
            }
            None if sources::search_path().is_empty() => {
                anyhow!("no {noun} {name} is built in; give its schema with --proto or --descriptor-set")
            }
            None => anyhow!("no {noun} {name} is built in or in {PROTO_PATH}; `wiretree types` lists those that are"),
        }
    }
}
