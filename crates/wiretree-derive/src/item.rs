//! The type that a derive is on, with its attributes checked against its shape.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{
    Data, DeriveInput, Error, Fields, Generics, Ident, Member, PathSegment, Result, Type, Variant, Visibility,
    parse_quote_spanned, spanned::Spanned,
};

use crate::attributes::{Name, OnItem, OnPart};

pub struct Item {
    pub ident: Ident,
    pub visibility: Visibility,
    pub generics: Generics,
    pub target: Target,
    pub parts: Vec<Part>,
    pub ignored: Vec<Name>,
    pub is_partial: bool,
}

/// What the type stands for.
pub enum Target {
    Message(Type),
    Oneof(Type, Name),
    Enum(Type),
    /// Its one field that is not skipped.
    Transparent,
}

/// A field of a struct, or a variant of an enum.
pub struct Part {
    /// Its position in the Rust type.
    pub ordinal: usize,
    pub member: Member,
    pub name: Name,
    /// For a variant without a field, `()`.
    pub ty: Type,
    pub is_unit: bool,
    pub attributes: OnPart,
}

impl Item {
    pub fn new(input: DeriveInput) -> Result<Self> {
        let DeriveInput { attrs, vis: visibility, ident, generics, data } = input;
        let OnItem { message, enumeration, oneof, ignore, partial, transparent } = OnItem::read(&attrs)?;
        let refuse = |why: &str| Err(Error::new(ident.span(), why));
        let leaves_out = partial || !ignore.is_empty();

        let (target, parts) = match (data, message, enumeration, oneof) {
            (Data::Struct(data), Some(message), None, None) if !transparent => {
                (Target::Message(message), message_fields(&data.fields)?)
            }
            (Data::Struct(data), None, None, None)
                if !leaves_out && (transparent || matches!(data.fields, Fields::Unnamed(_))) =>
            {
                let parts = fields(&data.fields, "the field of a newtype", &["skip", "default"])?;
                match parts.iter().filter(|part| part.is_paired()).collect::<Vec<_>>()[..] {
                    [only] if only.attributes.default.is_none() => (Target::Transparent, parts),
                    [_] => return refuse("`default` belongs on the field that has this newtype"),
                    _ => {
                        return refuse(
                            "a newtype has one field that is not skipped; or else add `#[proto(message = ..)]`",
                        );
                    }
                }
            }
            (Data::Struct(_), ..) => {
                return refuse("a struct needs either `#[proto(message = ..)]` or `#[proto(transparent)]`");
            }
            (Data::Enum(data), None, Some(enumeration), None) if !transparent => {
                (Target::Enum(enumeration), each(&data.variants, enum_value)?)
            }
            (Data::Enum(data), Some(message), None, Some(oneof)) if !transparent => {
                (Target::Oneof(message, oneof), each(&data.variants, oneof_member)?)
            }
            (Data::Enum(_), ..) => {
                return refuse("an enum needs either `#[proto(enum = ..)]` or `#[proto(message = .., oneof = ..)]`");
            }
            (Data::Union(_), ..) => return refuse("a union cannot be a message"),
        };
        if let Some(second) = parts.iter().filter(|part| part.attributes.unknown).nth(1) {
            return Err(Error::new(second.name.span, "only one field or variant can have `unknown`"));
        }
        Ok(Self { ident, visibility, generics, target, parts, ignored: ignore, is_partial: partial })
    }

    /// The parts that have a counterpart in the schema.
    pub fn paired(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.is_paired())
    }

    /// The part that keeps what is unknown.
    pub fn unknown(&self) -> Option<&Part> {
        self.parts.iter().find(|part| part.attributes.unknown)
    }

    /// The kind of field that the type fits. That of a newtype is a parameter of its impl.
    pub fn kind(&self) -> TokenStream {
        match &self.target {
            Target::Message(message) => quote!(__::kind::Message<#message>),
            Target::Oneof(message, _) => quote!(__::kind::Oneof<#message, { __RULES.oneof() }>),
            Target::Enum(enumeration) => quote!(__::kind::Enum<#enumeration>),
            Target::Transparent => quote!(__K),
        }
    }
}

impl Part {
    pub fn is_paired(&self) -> bool {
        !self.attributes.skip && !self.attributes.unknown
    }

    /// Whether its type is spelled `Option<..>`, and has no `with` module. An alias is missed, which costs only speed and
    /// the wording of an error.
    pub fn is_plain_option(&self) -> bool {
        let is_option = |last: &PathSegment| last.ident == "Option" && !last.arguments.is_empty();
        self.attributes.with.is_none()
            && matches!(&self.ty, Type::Path(ty) if ty.path.segments.last().is_some_and(is_option))
    }

    /// Its value when it is absent or skipped.
    pub fn default_value(&self) -> TokenStream {
        let ty = &self.ty;
        match &self.attributes.default {
            // With the type stated, a function that gives another is reported at its name.
            Some(Some(function)) => quote_spanned!(function.span()=> ::core::convert::identity::<#ty>(#function())),
            _ => quote_spanned!(ty.span()=> ::core::default::Default::default()),
        }
    }

    pub fn uses_default_trait(&self) -> bool {
        self.attributes.default.as_ref().map_or(self.attributes.skip, Option::is_none)
    }

    /// One of the constants that [`checks`](crate::checks) defines for it.
    pub fn constant(&self, stem: &str) -> Ident {
        format_ident!("__{stem}_{}", self.ordinal)
    }

    /// Where an error about its type belongs.
    pub fn type_span(&self) -> Span {
        self.attributes.with.as_ref().map_or_else(|| self.ty.span(), Spanned::span)
    }

    /// The type that is written and read, which for a `with` module the compiler infers.
    pub fn field_type(&self) -> TokenStream {
        if self.attributes.with.is_some() { quote_spanned!(self.type_span()=> _) } else { self.ty.to_token_stream() }
    }
}

/// Makes a part of each input, and reports the mistakes of all at once.
fn each<T>(inputs: impl IntoIterator<Item = T>, make: impl Fn(usize, T) -> Result<Part>) -> Result<Vec<Part>> {
    let (mut parts, mut errors) = (Vec::new(), None::<Error>);
    for (ordinal, input) in inputs.into_iter().enumerate() {
        match (make(ordinal, input), &mut errors) {
            (Ok(part), _) => parts.push(part),
            (Err(error), Some(errors)) => errors.combine(error),
            (Err(error), None) => errors = Some(error),
        }
    }
    errors.map_or(Ok(parts), Err)
}

fn fields(fields: &Fields, place: &str, allowed: &[&str]) -> Result<Vec<Part>> {
    each(fields.iter().zip(fields.members()), |ordinal, (field, member)| {
        let attributes = OnPart::read(&field.attrs, place, allowed)?;
        let name = attributes.rename.clone().or(field.ident.as_ref().map(Name::from));
        let name = name.unwrap_or(Name { text: String::new(), span: field.ty.span() });
        Ok(Part { ordinal, member, name, ty: field.ty.clone(), is_unit: false, attributes })
    })
}

fn message_fields(all: &Fields) -> Result<Vec<Part>> {
    let parts = fields(all, "a field", &["rename", "with", "default", "skip", "unknown", "recursive"])?;
    for part in parts.iter().filter(|part| part.is_paired()) {
        if part.name.text.is_empty() {
            return Err(Error::new(part.name.span, "fields pair by name: add `#[proto(rename = \"..\")]`"));
        }
        if part.is_plain_option() && part.attributes.default.is_some() {
            return Err(Error::new(part.name.span, "an `Option` is `None` when absent, so it cannot have `default`"));
        }
    }
    Ok(parts)
}

fn enum_value(ordinal: usize, variant: &Variant) -> Result<Part> {
    let part = self::variant(ordinal, variant, &["rename", "skip", "unknown"])?;
    match &variant.fields {
        Fields::Unnamed(fields) if part.attributes.unknown && fields.unnamed.len() == 1 => Ok(part),
        _ if part.attributes.unknown => Err(Error::new(part.name.span, "an `unknown` variant holds one `i32`")),
        _ if part.is_unit || part.attributes.skip => Ok(part),
        fields => Err(Error::new(fields.span(), "a value of an enum has no fields, unless it has `#[proto(unknown)]`")),
    }
}

fn oneof_member(ordinal: usize, variant: &Variant) -> Result<Part> {
    let part = self::variant(ordinal, variant, &["rename", "with", "skip", "recursive"])?;
    match &variant.fields {
        Fields::Unnamed(fields) if fields.unnamed.len() == 1 => Ok(part),
        _ if part.is_unit || part.attributes.skip => Ok(part),
        fields => Err(Error::new(fields.span(), "a member of a oneof holds one value, as in `Card(Card)`")),
    }
}

fn variant(ordinal: usize, variant: &Variant, allowed: &[&str]) -> Result<Part> {
    let attributes = OnPart::read(&variant.attrs, "a variant", allowed)?;
    for field in &variant.fields {
        OnPart::read(&field.attrs, "the field of a variant", &[])?;
    }
    let name = attributes.rename.clone().unwrap_or_else(|| Name::from(&variant.ident));
    let ty =
        variant.fields.iter().next().map_or_else(|| parse_quote_spanned!(name.span=> ()), |field| field.ty.clone());
    let (member, is_unit) = (Member::Named(variant.ident.clone()), variant.fields.is_empty());
    Ok(Part { ordinal, member, name, ty, is_unit, attributes })
}
