//! The impls that read. `'__m` is the lifetime of the message.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Type, parse_quote};

use crate::{
    generics,
    item::{Item, Part, Target},
};

pub fn impls(item: &Item) -> TokenStream {
    match &item.target {
        Target::Message(message) => structure(item, message),
        Target::Oneof(message, _) => oneof(item, message),
        Target::Enum(_) => enumeration(item),
        Target::Transparent => newtype(item),
    }
}

fn structure(item: &Item, message: &Type) -> TokenStream {
    let none = quote!(::core::option::Option::None);
    let value = construct(item, |part| if part.is_plain_option() { none.clone() } else { read(part, message) });
    let fills = item.paired().filter(|part| part.is_plain_option()).map(|part| {
        let (member, at, ty) = (&part.member, part.constant("AT"), &part.ty);
        quote!(__source.fill::<#message, #at, #ty>(&mut __value.#member)?;)
    });
    let body = quote! {
        __source.enter(__raw, |__source| {
            let mut __value = #value;
            #(#fills)*
            __::Result::Ok(__value)
        })
    };
    let methods = decode(item, body);
    let decode = impl_decode(item, &bounds(item, message), methods);
    let (kind, visibility) = (item.kind(), &item.visibility);

    if item.generics.lifetimes().next().is_some() {
        let header = generics::header(item, &[], TokenStream::new(), &[]);
        return quote! {
            #decode

            #header {
                /// Converts a message, and borrows from it.
                ///
                /// # Errors
                ///
                /// If a value does not fit its Rust type. The error has the path of the field.
                #visibility fn from_proto<'__m>(message: &'__m #message) -> ::core::result::Result<Self, ::wiretree::ProtoError>
                where
                    Self: __::Decode<'__m, #kind>,
                {
                    __::from_message(message)
                }
            }
        };
    }
    let bound = quote!(for<'__m> Self: __::Decode<'__m, #kind>);
    let header = generics::header(item, &[], quote!(::wiretree::FromProto for), &[bound]);
    quote! {
        #decode

        #[automatically_derived]
        #header {
            type Message = #message;
        }
    }
}

fn oneof(item: &Item, message: &Type) -> TokenStream {
    let name = item.ident.to_string();
    let (cases, arms) = cases(item, quote!(usize), quote!(index), |part| {
        let (variant, value) = (&part.member, read(part, message));
        if part.is_unit { quote!({ let () = #value; Self::#variant {} }) } else { quote!(Self::#variant(#value)) }
    });
    let body = quote! {
        __::Result::Ok(match __raw {
            #arms
            __other => return __::Result::Err(__source.left_out(__other, #name)),
        })
    };
    let decode = impl_decode(item, &bounds(item, message), decode(item, body));
    quote!(#cases #decode)
}

fn enumeration(item: &Item) -> TokenStream {
    let (name, kind) = (item.ident.to_string(), item.kind());
    let (cases, arms) = cases(item, quote!(i32), quote!(number), |Part { member, .. }| quote!(Self::#member {}));
    let other = match item.unknown() {
        Some(Part { member, ty, .. }) => quote!(Self::#member(<#ty as __::Keeps<i32>>::keep(__other))),
        None => quote!(return __::Result::Err(<#kind>::no_variant(__other, #name))),
    };
    let decode = impl_decode(item, &[], decode(item, quote!(__::Result::Ok(match __raw { #arms __other => #other }))));
    quote!(#cases #decode)
}

/// For each variant a constant with a `property` of its entry, and an arm that matches it.
fn cases(
    item: &Item,
    ty: TokenStream,
    property: TokenStream,
    value: impl Fn(&Part) -> TokenStream,
) -> (TokenStream, TokenStream) {
    let case = |part: &Part| {
        let (case, at, value) = (part.constant("CASE"), part.constant("PAIRED"), value(part));
        (quote!(const #case: #ty = __RULES.entry(#at).#property;), quote!(#case => #value,))
    };
    item.paired().map(case).unzip()
}

fn newtype(item: &Item) -> TokenStream {
    let ty = &item.paired().next().expect("a newtype has one such field").ty;
    let inner = quote!(<#ty as __::Decode<'__m, __K, __P>>);
    let [present, absent] = [quote!(decode), quote!(absent)].map(|method| {
        let value = construct(item, |_| quote!(#inner::#method(__raw, __source)?));
        quote!(__::Result::Ok(#value))
    });
    let decode = decode(item, present);
    let methods = quote! {
        #decode

        #[inline(always)]
        fn absent(__raw: ::core::option::Option<__K::Raw<'__m>>, __source: __::Source<'__m>) -> __::Result<Self> {
            #absent
        }
    };
    let bounds: Vec<_> = default_bounds(item).chain([quote!(#ty: __::Decode<'__m, __K, __P>)]).collect();
    impl_decode(item, &bounds, methods)
}

/// The struct, with `read` for each field that is paired.
fn construct(item: &Item, read: impl Fn(&Part) -> TokenStream) -> TokenStream {
    let fields = item.parts.iter().map(|part| {
        let value = if part.attributes.skip {
            part.default_value()
        } else if part.attributes.unknown {
            let ty = &part.ty;
            quote!(<#ty as __::Keeps<::wiretree::UnknownFields>>::keep(__source.unknown_fields()))
        } else {
            read(part)
        };
        let member = &part.member;
        quote!(#member: #value)
    });
    quote!(Self { #(#fields),* })
}

/// The part's value in `__source`.
fn read(part: &Part, message: &Type) -> TokenStream {
    let (at, ty) = (part.constant("AT"), part.field_type());
    let read = |ty| quote!(__source.read::<#message, #at, #ty>()?);
    let convert = |value| match &part.attributes.with {
        Some(module) => {
            let result = quote_spanned!(part.type_span()=> #module::from_proto(#value));
            quote!(__::Source::converted::<#message, #at, _>(#result)?)
        }
        None => value,
    };
    if part.attributes.default.is_none() {
        return convert(read(ty));
    }
    let default = part.default_value();
    let (option, value) = (read(quote!(::core::option::Option<#ty>)), convert(quote!(__value)));
    quote! {
        match #option {
            ::core::option::Option::Some(__value) => #value,
            ::core::option::Option::None => #default,
        }
    }
}

fn decode(item: &Item, body: TokenStream) -> TokenStream {
    let kind = item.kind();
    quote! {
        #[inline(always)]
        fn decode(__raw: <#kind as __::kind::Kind>::Raw<'__m>, __source: __::Source<'__m>) -> __::Result<Self> {
            #body
        }
    }
}

/// The impl of `Decode`, for a field of any presence in a message that outlives all that the type borrows.
fn impl_decode(item: &Item, bounds: &[TokenStream], methods: TokenStream) -> TokenStream {
    let lifetimes = item.generics.lifetimes().map(|parameter| &parameter.lifetime);
    let mut parameters = vec![parse_quote!('__m: #(#lifetimes)+*), parse_quote!(__P)];
    if matches!(item.target, Target::Transparent) {
        parameters.push(parse_quote!(__K: __::kind::Kind));
    }
    let kind = item.kind();
    let header = generics::header(item, &parameters, quote!(__::Decode<'__m, #kind, __P> for), bounds);
    quote!(#[automatically_derived] #header { #methods })
}

fn bounds(item: &Item, message: &Type) -> Vec<TokenStream> {
    let parts = item.paired().filter(|part| part.attributes.with.is_none() && generics::needs_bound(item, part));
    let bound = |part: &Part| {
        let (ty, at) = (&part.ty, part.constant("PAIRED"));
        let ty = if part.attributes.default.is_some() { quote!(::core::option::Option<#ty>) } else { quote!(#ty) };
        quote!(#ty: __::Decode<'__m, __::KindAt<#message, #at>, __::PresenceAt<#message, #at>>)
    };
    parts.map(bound).chain(default_bounds(item)).collect()
}

fn default_bounds(item: &Item) -> impl Iterator<Item = TokenStream> {
    let parts = item.parts.iter().filter(|part| part.uses_default_trait() && generics::needs_bound(item, part));
    parts.map(|Part { ty, .. }| quote!(#ty: ::core::default::Default))
}
