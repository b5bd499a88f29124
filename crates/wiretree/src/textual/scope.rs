//! Finding extensions and the types inside `Any` by name.

use std::sync::LazyLock;

use super::{Fault, Outcome, Shared, quote};
use crate::{
    Bytes, ParseErrorKind, ParseOptions,
    engine::Body,
    reflect::{DescriptorPool, DynamicMessage, FieldRef, MessageRef, PoolRef, Value},
    stack::Depth,
    well_known::registered,
};

/// The pools that names are looked up in: the caller's, that of the outermost message, and the well-known types.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    settings: &'a Shared,
    own: PoolRef<'a>,
}

impl<'a> Scope<'a> {
    pub fn new(settings: &'a Shared, own: PoolRef<'a>) -> Self {
        Self { settings, own: settings.outer_pool.as_ref().map_or(own, DescriptorPool::borrowed) }
    }

    pub fn settings(self) -> &'a Shared {
        self.settings
    }

    fn pools(self) -> impl Iterator<Item = PoolRef<'a>> {
        static WELL_KNOWN: LazyLock<DescriptorPool> = LazyLock::new(DescriptorPool::well_known);
        let given = self.settings.pool.as_ref().map(DescriptorPool::borrowed);
        given.into_iter().chain([self.own]).chain(std::iter::once_with(|| WELL_KNOWN.borrowed()))
    }

    /// An `Any` can hold any type, so the search goes on: to the schemas of other crates that these pools reach, and to
    /// those that the program has registered.
    fn any_pools(self) -> impl Iterator<Item = PoolRef<'a>> {
        let registered = registered::pools().map(|pool| pool.borrowed());
        let further = registered.flat_map(|pool| std::iter::once(pool).chain(pool.reached_pools()));
        self.pools().chain(self.pools().flat_map(PoolRef::reached_pools)).chain(further)
    }

    /// The extension of `ty` with this full name; `offset` is for the error. An item of a message set may also go by
    /// the name of its type.
    pub fn extension(self, ty: MessageRef<'a>, name: &str, offset: usize) -> Outcome<Option<FieldRef<'a>>> {
        let named = |pool: PoolRef<'a>| {
            pool.extension(name).or_else(|| {
                let item = pool.message(name).filter(|_| ty.is_message_set)?.to_descriptor();
                let own = item.nested_extensions().find(|field| field.message_type().is_some_and(|ty| ty == item))?;
                pool.extension(own.full_name())
            })
        };
        let candidates = || self.pools().chain([ty.pool()]).filter_map(named);
        let found = candidates().find(|field| field.containing_type().table() == ty.table());
        // One that lost its number to another extension cannot be set.
        let usable = found.filter(|field| field.key().is_some());
        if found.is_none() && candidates().any(|field| field.containing_type().full_name == ty.full_name) {
            let message = format!("`{name}` extends the {} of another pool, so read it as that type", ty.full_name);
            return Err(Fault::at(offset, message));
        }
        Ok(usable)
    }

    /// The type that the URL of an `Any` names; `offset` is for the error.
    pub fn any_type(self, url: &str, offset: usize) -> Outcome<MessageRef<'a>> {
        let Some((_, name)) = url.rsplit_once('/') else {
            let message = format!("expected a URL such as `type.googleapis.com/pkg.Type`, found {}", quote(url));
            return Err(Fault::at(offset, message));
        };
        self.any_pools().find_map(|pool| pool.message(name)).ok_or_else(|| Fault::unknown_type(offset, quote(name)))
    }

    /// Whether the bytes of an `Any` could give a redacted field away. Nothing can be said of a type that is not known.
    #[cfg(feature = "text")]
    pub fn may_hold_redacted(self, any: &DynamicMessage) -> bool {
        let name = any_parts(any).0.rsplit('/').next().unwrap_or_default();
        self.any_pools().any(|pool| pool.message(name).is_some())
            && self.any_pools().any(|pool| !pool.redacted_fields().is_empty())
    }

    /// The type URL of an `Any` that stands at `depth`, and the message in it, which gets the levels that are left.
    pub fn unpack(self, any: &DynamicMessage, depth: Depth) -> Outcome<(String, DynamicMessage)> {
        let (url, payload) = any_parts(any);
        let ty = self.any_type(url, 0)?;
        let too_deep = || self.settings.too_deep(0);
        let levels_left = self.settings.max_depth.checked_sub(depth.next().level() as usize).ok_or_else(too_deep)?;
        let options = ParseOptions::new().max_depth(levels_left).max_size(usize::MAX).allow_partial(true);
        let payload = match any.handle().body() {
            Body::Parsed(record) => record.share(payload),
            _ => Bytes::copy_from_slice(payload),
        };
        let message = DynamicMessage::parse_as(ty, payload, &options).map_err(|error| match error.kind() {
            ParseErrorKind::TooDeep => too_deep(),
            _ => Fault::at(0, format!("expected the bytes of a {}: {error}", ty.full_name)),
        })?;
        Ok((url.to_owned(), message))
    }
}

fn any_parts(any: &DynamicMessage) -> (&str, &[u8]) {
    let mut parts = ("", &[][..]);
    for (field, value) in any.present() {
        match (field.number, value) {
            (1, Value::String(url)) => parts.0 = url,
            (2, Value::Bytes(payload)) => parts.1 = payload,
            _ => {}
        }
    }
    parts
}
