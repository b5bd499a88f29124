//! The impls that write.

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
    let bounds = bounds(item, message);
    let parts = item.paired().enumerate().map(|(nth, part)| {
        let member = &part.member;
        let header = generics::header(item, &[], quote!(__::WritePart<#nth> for), &bounds);
        let write = write(part, message, quote!(&self.#member));
        quote! {
            #[automatically_derived]
            #header {
                #[inline]
                fn write_part(&self, __out: __::Out<'_>) -> __::Result<()> {
                    #write
                }
            }
        }
    });

    let positions: Vec<_> = item.paired().map(|part| part.constant("PAIRED")).collect();
    let (count, turns) = (positions.len(), 0..positions.len());
    let unknown = item.unknown().map(|Part { member, ty, .. }| {
        quote!(__out.unknown_fields(<#ty as __::Keeps<::wiretree::UnknownFields>>::kept(&self.#member));)
    });
    let body = quote! {
        __slot.message(|mut __out| {
            #(<Self as __::WritePart<{ __ORDER[#turns] }>>::write_part(self, __out.reborrow())?;)*
            #unknown
            __::Result::Ok(())
        })
    };
    let (encode, kind) = (encode(item, &bounds, body), item.kind());
    let header = generics::header(item, &[], quote!(::wiretree::ToProto for), &[quote!(Self: __::Encode<#kind>)]);
    quote! {
        const __ORDER: [usize; #count] = __::in_schema_order([#(#positions),*]);
        #(#parts)*
        #encode

        #[automatically_derived]
        #header {
            type Message = #message;
        }
    }
}

fn oneof(item: &Item, message: &Type) -> TokenStream {
    let arms = item.paired().map(|part| {
        let variant = &part.member;
        let (fields, value) =
            if part.is_unit { (None, quote!(&())) } else { (Some(quote!(0: ref __value)), quote!(__value)) };
        let write = write(part, message, value);
        quote!(Self::#variant { #fields } => #write,)
    });
    let skipped = skipped_arms(item);
    let body = quote! {
        let __out = __slot.into_out();
        match *self { #(#arms)* #skipped }
    };
    encode(item, &bounds(item, message), body)
}

fn enumeration(item: &Item) -> TokenStream {
    let arms = item.paired().map(|part| {
        let (variant, at) = (&part.member, part.constant("AT"));
        quote!(Self::#variant {} => const { __RULES.entry(#at).number },)
    });
    let unknown = item.unknown().map(
        |Part { member, ty, .. }| quote!(Self::#member(ref __number) => *<#ty as __::Keeps<i32>>::kept(__number),),
    );
    let skipped = skipped_arms(item);
    let body = quote! {
        __slot.number::<i32>(match *self { #(#arms)* #unknown #skipped });
        __::Result::Ok(())
    };
    encode(item, &[], body)
}

fn newtype(item: &Item) -> TokenStream {
    let Part { member, ty, .. } = item.paired().next().expect("a newtype has one such field");
    let body = quote!(<#ty as __::Encode<__K, __P>>::encode(&self.#member, __slot));
    encode(item, &[quote!(#ty: __::Encode<__K, __P>)], body)
}

/// The impl of `Encode`, for a field of any presence.
fn encode(item: &Item, bounds: &[TokenStream], body: TokenStream) -> TokenStream {
    let mut parameters = vec![parse_quote!(__P)];
    if matches!(item.target, Target::Transparent) {
        parameters.push(parse_quote!(__K));
    }
    let kind = item.kind();
    let header = generics::header(item, &parameters, quote!(__::Encode<#kind, __P> for), bounds);
    quote! {
        #[automatically_derived]
        #header {
            #[inline(always)]
            fn encode(&self, __slot: __::Slot<'_>) -> __::Result<()> {
                #body
            }
        }
    }
}

/// Writes the part, to which `value` refers, into `__out`.
fn write(part: &Part, message: &Type, value: TokenStream) -> TokenStream {
    let (at, ty, span) = (part.constant("AT"), part.field_type(), part.type_span());
    let value = match &part.attributes.with {
        Some(module) => quote_spanned!(span=> &#module::to_proto(#value)),
        None => value,
    };
    quote!(__::write::<#message, #at, #ty>(#value, __out))
}

fn skipped_arms(item: &Item) -> TokenStream {
    let arms = item.parts.iter().filter(|part| part.attributes.skip).map(|Part { member, name, .. }| {
        let path = format!("{}::{}", item.ident, name.text);
        quote!(Self::#member { .. } => return __::Result::Err(__::skipped_variant(#path)),)
    });
    arms.collect()
}

fn bounds(item: &Item, message: &Type) -> Vec<TokenStream> {
    let parts = item.paired().filter(|part| part.attributes.with.is_none() && generics::needs_bound(item, part));
    let bound = |part: &Part| {
        let (ty, at) = (&part.ty, part.constant("PAIRED"));
        quote!(#ty: __::Encode<__::KindAt<#message, #at>, __::PresenceAt<#message, #at>>)
    };
    parts.map(bound).collect()
}
