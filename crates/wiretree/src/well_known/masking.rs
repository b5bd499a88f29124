//! `FieldMask` applied to messages.

use super::FieldMask;
use crate::{
    Builder,
    reflect::{DynamicBuilder, DynamicMessage, FieldDescriptor, MessageDescriptor, Reflect, ReflectError, Value},
};

/// How [`FieldMask::merge_with`] treats a masked field that the target already holds.
#[derive(Clone, Debug, Default)]
pub struct MergeOptions {
    replace_messages: bool,
    replace_repeated: bool,
}

impl MergeOptions {
    /// The options of [`FieldMask::merge`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether a message at the end of a path replaces the target's, and is not merged into it.
    #[must_use]
    pub fn replace_messages(self, replace: bool) -> Self {
        Self { replace_messages: replace, ..self }
    }

    /// Whether a list or map replaces the target's, and is not added to it.
    #[must_use]
    pub fn replace_repeated(self, replace: bool) -> Self {
        Self { replace_repeated: replace, ..self }
    }
}

impl FieldMask {
    /// Checks that each path names a field of `ty`, leading only through singular messages.
    ///
    /// # Errors
    ///
    /// Names the first path that does not, and why.
    pub fn validate(&self, ty: &MessageDescriptor) -> Result<(), ReflectError> {
        self.paths().iter().try_for_each(|path| Route::resolve(ty, path).map(drop))
    }

    /// Copies the masked fields of `source` into `target`, as an update request asks.
    ///
    /// A scalar that `source` lacks is cleared, a message is merged, and a list or map is added to.
    ///
    /// ```
    /// use wiretree::prelude::*;
    /// use wiretree::well_known::{Api, FieldMask};
    ///
    /// let mut stored = Api::builder();
    /// stored.set_name("shop").set_version("1");
    /// let update = Api::builder().set_name("ignored").set_version("2").build();
    /// FieldMask::from_iter(["version"]).merge(&update, &mut stored)?;
    /// assert_eq!((stored.name(), stored.version()), ("shop", "2"));
    /// # Ok::<(), wiretree::ReflectError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the mask is not [valid](Self::validate) or the two types differ. Nothing changes then.
    pub fn merge(&self, source: &impl Reflect, target: &mut impl Builder) -> Result<(), ReflectError> {
        self.merge_with(source, target, &MergeOptions::new())
    }

    /// Like [`merge`](Self::merge), with options.
    ///
    /// # Errors
    ///
    /// As [`merge`](Self::merge).
    pub fn merge_with(
        &self,
        source: &impl Reflect,
        target: &mut impl Builder,
        options: &MergeOptions,
    ) -> Result<(), ReflectError> {
        let (source, target) = (source.as_dynamic(), target.as_dynamic_mut());
        target.check_same_type(source)?;
        let ty = source.descriptor();
        self.validate(&ty)?;
        self.normal_paths().into_iter().try_for_each(|path| Route::resolve(&ty, path)?.merge(source, target, options))
    }

    /// Clears all that the mask does not cover, unknown fields too. An empty mask covers nothing.
    ///
    /// # Errors
    ///
    /// If the mask is not [valid](Self::validate). Nothing changes then.
    pub fn trim(&self, message: &mut impl Builder) -> Result<(), ReflectError> {
        let message = message.as_dynamic_mut();
        let mut kept = DynamicBuilder::new(&message.descriptor());
        self.merge(&*message, &mut kept)?;
        *message = kept;
        Ok(())
    }
}

/// The fields along one path.
struct Route {
    through: Vec<FieldDescriptor>,
    end: FieldDescriptor,
}

impl Route {
    fn resolve(root: &MessageDescriptor, path: &str) -> Result<Self, ReflectError> {
        let refusal = |why: String| ReflectError::new(format_args!("field mask path {path:?}"), why);
        let find = |ty: &MessageDescriptor, name: &str| {
            ty.field_by_name(name).ok_or_else(|| match ty.field_by_json_name(name) {
                Some(field) => refusal(format!("{name:?} is a JSON name; write {:?}", field.name())),
                None => refusal(format!("{} has no field {name:?}", ty.full_name())),
            })
        };
        let mut names = path.split('.');
        let mut route = Self { through: Vec::new(), end: find(root, names.next().unwrap_or_default())? };
        for name in names {
            let Some(ty) = route.end.message_type().filter(|_| !route.end.is_repeated()) else {
                return Err(refusal(format!(
                    "{} is not a singular message, so the path ends there",
                    route.end.full_name()
                )));
            };
            route.through.push(std::mem::replace(&mut route.end, find(&ty, name)?));
        }
        Ok(route)
    }

    fn merge(
        &self,
        mut source: &DynamicMessage,
        mut target: &mut DynamicBuilder,
        options: &MergeOptions,
    ) -> Result<(), ReflectError> {
        for field in &self.through {
            // Going on would leave an empty message where neither side has one.
            if !source.has_field(field) && !target.has_field(field) {
                return Ok(());
            }
            source = source.field(field).as_message().expect("a route leads through singular messages");
            target = target.field_mut(field)?;
        }
        let (field, is_set) = (&self.end, source.has_field(&self.end));
        match source.field_exact(field) {
            Value::List(items) if !options.replace_repeated => {
                items.iter().try_for_each(|item| target.add_repeated_field(field, item).map(drop))
            }
            Value::Map(entries) if !options.replace_repeated => {
                entries.iter().try_for_each(|(key, value)| target.put_map_entry(field, key, value).map(drop))
            }
            Value::Message(_) if !options.replace_messages && !is_set => Ok(()),
            Value::Message(message) if !options.replace_messages && target.has_field(field) => {
                target.field_mut(field)?.merge_from_dynamic(message).map(drop)
            }
            value if is_set => target.set_field(field, value).map(drop),
            _ => target.clear_field(field).map(drop),
        }
    }
}
