//! The parameters and bounds of the impls.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Type, parse_quote};

use crate::item::{Item, Part};

/// `impl<..> #trait_for Item<..> where ..`, with more parameters and bounds than the item has.
pub fn header(item: &Item, parameters: &[GenericParam], trait_for: TokenStream, bounds: &[TokenStream]) -> TokenStream {
    let mut generics = item.generics.clone();
    generics.params.extend(parameters.iter().cloned());
    generics
        .make_where_clause()
        .predicates
        .extend(bounds.iter().map(|bound| -> syn::WherePredicate { parse_quote!(#bound) }));
    let (parameters, _, bounds) = generics.split_for_impl();
    let (ident, (_, arguments, _)) = (&item.ident, item.generics.split_for_impl());
    quote!(impl #parameters #trait_for #ident #arguments #bounds)
}

/// Whether an impl must ask that the part's type fits. It cannot ask that of a type that holds the item itself, since
/// the compiler would go round in a circle.
pub fn needs_bound(item: &Item, part: &Part) -> bool {
    let is_itself = |name: &Ident| *name == item.ident || name == "Self";
    let is_recursive = part.attributes.recursive || mentions(part.ty.to_token_stream(), &is_itself);
    !is_recursive && mentions(part.ty.to_token_stream(), &|name| is_parameter(item, name))
}

/// The type as a constant outside the impl can name it, if it can.
pub fn concrete(item: &Item, ty: &Type) -> Option<TokenStream> {
    let is_generic = mentions(ty.to_token_stream(), &|name| name == "Self" || is_parameter(item, name));
    (!is_generic).then(|| with_static_lifetimes(ty.to_token_stream()))
}

fn is_parameter(item: &Item, name: &Ident) -> bool {
    item.generics.type_params().any(|parameter| parameter.ident == *name)
        || item.generics.const_params().any(|parameter| parameter.ident == *name)
}

/// Whether a path in `tokens` starts with such a name. `shop::Order` does not mention `Order`.
fn mentions(tokens: TokenStream, is_wanted: &dyn Fn(&Ident) -> bool) -> bool {
    let mut follows_colon = false;
    tokens.into_iter().any(|token| {
        let is_match = match &token {
            TokenTree::Ident(name) => !follows_colon && is_wanted(name),
            TokenTree::Group(group) => mentions(group.stream(), is_wanted),
            _ => false,
        };
        follows_colon = is_punct(&token, ':');
        is_match
    })
}

fn with_static_lifetimes(tokens: TokenStream) -> TokenStream {
    let mut is_lifetime = false;
    let replace = |token: TokenTree| {
        let token = match token {
            TokenTree::Ident(name) if is_lifetime => Ident::new("static", name.span()).into(),
            TokenTree::Group(group) => Group::new(group.delimiter(), with_static_lifetimes(group.stream())).into(),
            other => other,
        };
        is_lifetime = is_punct(&token, '\'');
        token
    };
    tokens.into_iter().map(replace).collect()
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}
