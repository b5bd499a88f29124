//! Reading `#[proto(..)]`.

use proc_macro2::Span;
use syn::{
    Attribute, Error, ExprPath, Ident, LitStr, Path, Result, Token, Type,
    ext::IdentExt,
    meta::ParseNestedMeta,
    parenthesized,
    parse::{Parse, ParseStream},
    spanned::Spanned,
};

/// A name to look for in the schema, and the place to report if it is not there.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl From<&Ident> for Name {
    fn from(ident: &Ident) -> Self {
        Self { text: ident.unraw().to_string(), span: ident.span() }
    }
}

/// With or without quotes, and also if it is a keyword.
impl Parse for Name {
    fn parse(input: ParseStream) -> Result<Self> {
        match input.parse::<Option<LitStr>>()? {
            Some(literal) => Ok(Self { text: literal.value(), span: literal.span() }),
            None => Ok(Self::from(&Ident::parse_any(input)?)),
        }
    }
}

/// The attributes of a struct or an enum.
#[derive(Default)]
pub struct OnItem {
    pub message: Option<Type>,
    pub enumeration: Option<Type>,
    pub oneof: Option<Name>,
    pub ignore: Vec<Name>,
    pub partial: bool,
    pub transparent: bool,
}

impl OnItem {
    pub fn read(attributes: &[Attribute]) -> Result<Self> {
        let mut this = Self::default();
        for_each(attributes, |key, meta| {
            match key {
                "message" => this.message = Some(value(meta)?),
                "enum" => this.enumeration = Some(value(meta)?),
                "oneof" => this.oneof = Some(meta.value()?.parse()?),
                "ignore" => {
                    let names;
                    parenthesized!(names in meta.input);
                    this.ignore.extend(names.parse_terminated(Name::parse, Token![,])?);
                }
                "partial" => this.partial = true,
                "transparent" => this.transparent = true,
                _ => {
                    let known = "`message`, `enum`, `oneof`, `ignore`, `partial` and `transparent`";
                    return Err(meta.error(format!("a type has no attribute `{key}`; there are {known}")));
                }
            }
            Ok(())
        })?;
        Ok(this)
    }
}

/// The attributes of a field or a variant.
#[derive(Default)]
pub struct OnPart {
    pub rename: Option<Name>,
    pub with: Option<Path>,
    /// With the function that gives it, unless that is `Default::default`.
    pub default: Option<Option<ExprPath>>,
    pub skip: bool,
    pub unknown: bool,
    pub recursive: bool,
}

impl OnPart {
    /// `place` is what the attributes are on, in words, and `allowed` those that mean something there.
    pub fn read(attributes: &[Attribute], place: &str, allowed: &[&str]) -> Result<Self> {
        let (mut this, mut keys) = (Self::default(), Vec::new());
        for_each(attributes, |key, meta| {
            match key {
                _ if !allowed.contains(&key) => {
                    let known = allowed.iter().map(|key| format!("`{key}`")).collect::<Vec<_>>().join(", ");
                    let known = if known.is_empty() { "none" } else { &known };
                    return Err(meta.error(format!("{place} has no attribute `{key}`. It has: {known}")));
                }
                "rename" => this.rename = Some(meta.value()?.parse()?),
                "with" => this.with = Some(value(meta)?),
                "default" if meta.input.peek(Token![=]) => this.default = Some(Some(value(meta)?)),
                "default" => this.default = Some(None),
                "skip" => this.skip = true,
                "unknown" => this.unknown = true,
                _ => this.recursive = true,
            }
            keys.push((key.to_owned(), meta.path.span()));
            Ok(())
        })?;
        let (lone, companions): (_, &[_]) = match this {
            Self { skip: true, .. } => ("skip", &["skip", "default"]),
            Self { unknown: true, .. } => ("unknown", &["unknown"]),
            _ => return Ok(this),
        };
        match keys.iter().find(|(key, _)| !companions.contains(&key.as_str())) {
            Some((key, span)) => Err(Error::new(*span, format!("`{key}` has no meaning beside `{lone}`"))),
            None => Ok(this),
        }
    }
}

/// Calls `read` with each key, and refuses one that comes again.
fn for_each(attributes: &[Attribute], mut read: impl FnMut(&str, &ParseNestedMeta) -> Result<()>) -> Result<()> {
    let mut seen = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("proto")) {
        attribute.parse_nested_meta(|meta| {
            let key = meta.path.require_ident()?.to_string();
            if key != "ignore" && seen.contains(&key) {
                return Err(meta.error(format!("`{key}` is given twice")));
            }
            read(&key, &meta)?;
            seen.push(key);
            Ok(())
        })?;
    }
    Ok(())
}

/// What follows the `=`, which may be in quotes as serde has it.
fn value<T: Parse>(meta: &ParseNestedMeta) -> Result<T> {
    let input = meta.value()?;
    match input.parse::<Option<LitStr>>()? {
        Some(literal) => literal.parse(),
        None => input.parse(),
    }
}
