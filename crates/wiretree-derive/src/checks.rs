//! The constants that pair a type with its schema, and stop the build where the two disagree.
//!
//! | Constant | Is |
//! |---|---|
//! | `__RULES` | The outline of the message, oneof or enum |
//! | `__PAIRED_n` | The position in it of the `n`th field or variant |
//! | `__AT_n` | The same, once the Rust type is known to fit. Code uses this one, so that a misfit is reported once |

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Type, spanned::Spanned};

use crate::{
    generics,
    item::{Item, Part, Target},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Write,
    Read,
}

pub fn constants(item: &Item, direction: Direction) -> TokenStream {
    let (schema_type, rules) = match &item.target {
        Target::Transparent => return TokenStream::new(),
        Target::Message(message) => (message, or_refuse(message.span(), quote!(__::Rules::of_message(__OUTLINE)))),
        Target::Enum(schema) => (schema, or_refuse(schema.span(), quote!(__::Rules::of_enum(__OUTLINE)))),
        Target::Oneof(message, oneof) => {
            let name = &oneof.text;
            (message, or_refuse(oneof.span, quote!(__::Rules::of_oneof(__OUTLINE, #name))))
        }
    };
    let for_writing = direction == Direction::Write;
    let mut constants = quote! {
        const __OUTLINE: __::Outline = <#schema_type as __::Outlined>::OUTLINE;
        const __RULES: __::Rules = #rules;
    };

    let mut named = Vec::new();
    for part in item.paired() {
        let (paired, at, name) = (part.constant("PAIRED"), part.constant("AT"), &part.name.text);
        let position = or_refuse(part.name.span, quote!(__RULES.pair(#name)));
        let checks = type_checks(item, part, schema_type, direction);
        constants.extend(quote! {
            const #paired: usize = #position;
            const #at: usize = { #(#checks;)* #paired };
        });
        named.push(paired);
    }
    for (ordinal, name) in item.ignored.iter().enumerate() {
        let (ignored, text) = (format_ident!("__IGNORED_{ordinal}"), &name.text);
        let position = or_refuse(name.span, quote!(__RULES.pair(#text)));
        let check = for_writing.then(|| or_refuse(name.span, quote!(__RULES.check_unwritten(#ignored))));
        constants.extend(quote! {
            const #ignored: usize = #position;
            const _: () = { #check };
        });
        named.push(ignored);
    }
    if let (Target::Enum(_), Some(unknown)) = (&item.target, item.unknown()) {
        let check = or_refuse(unknown.name.span, quote!(__RULES.check_open()));
        constants.extend(quote!(const _: () = #check;));
    }

    let (name, is_partial) = (item.ident.to_string(), item.is_partial);
    let check = or_refuse(
        item.ident.span(),
        quote!(__RULES.check_complete::<{ __OUTLINE.entries.len() }>(#name, &[#(#named),*], #is_partial, #for_writing)),
    );
    quote!(#constants const _: () = #check;)
}

/// A type that depends on a parameter or on a `with` module cannot be named in a constant. If that does not fit, the
/// compiler says so in the words of the runtime's traits.
fn type_checks(item: &Item, part: &Part, message: &Type, direction: Direction) -> Vec<TokenStream> {
    let (paired, mut checks) = (part.constant("PAIRED"), Vec::new());
    if part.attributes.default.is_some() {
        checks.push(or_refuse(part.name.span, quote!(__RULES.check_default(#paired))));
    }
    if let Some(ty) = generics::concrete(item, &part.ty)
        && part.attributes.with.is_none()
        && !matches!(item.target, Target::Enum(_))
    {
        let kind = quote!(__::KindAt<#message, #paired>);
        let probe = quote!(__::Probe::<#ty, #kind, __::PresenceAt<#message, #paired>>);
        let (spelling, for_writing) = (spelling(&part.ty), direction == Direction::Write);
        let is_option = part.is_plain_option();
        let fit = quote! {{
            use __::Misfit as _;
            __::Fit { spelling: #spelling, is_option: #is_option, writes: #probe::WRITES, reads: #probe::READS }
        }};
        checks.push(or_refuse(part.name.span, quote!(__RULES.check_type::<#kind>(#paired, #fit, #for_writing))));
    }
    checks
}

/// The value of a check, or a panic with its refusal, which the compiler reports at `span`.
fn or_refuse(span: Span, check: TokenStream) -> TokenStream {
    let refuse = quote_spanned!(span=> ::core::panic!("{}", __refusal.as_str()));
    let refusal = format_ident!("__refusal", span = span);
    quote! {
        match #check {
            ::core::result::Result::Ok(__value) => __value,
            ::core::result::Result::Err(#refusal) => #refuse,
        }
    }
}

/// Tokens print with a space after each.
fn spelling(ty: &Type) -> String {
    let tight =
        [(" <", "<"), ("< ", "<"), (" >", ">"), (" ::", "::"), (":: ", "::"), (" ,", ","), (" ;", ";"), ("& ", "&")];
    tight.iter().fold(ty.to_token_stream().to_string(), |text, (loose, tight)| text.replace(loose, tight))
}
