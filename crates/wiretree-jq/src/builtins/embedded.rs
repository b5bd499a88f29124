//! `decode` and `unpack`, which can also stand in a path.

use jaq_core::box_iter::box_once;
use jaq_core::native::{Fun, bome, v};
use wiretree::reflect::DescriptorPool;

use super::{Context, Kind};
use crate::message::{Node, Opening};
use crate::suggest;
use crate::value::{Val, ValError, ValR};

type Native = jaq_core::Native<Kind>;

pub fn natives() -> Vec<Fun<Kind>> {
    let unpack = Native::new(|(_, value)| bome(open(&Opening::Unpack, &value))).with_paths(|(_, (value, path))| {
        let found = open(&Opening::Unpack, &value).map(|inside| (inside, path.cons(Opening::Unpack.into_step())));
        box_once(found.map_err(Into::into))
    });
    let decode = Native::new(|(context, value)| bome(decoding(context).and_then(|opening| open(&opening, &value))))
        .with_paths(|(context, (value, path))| {
            let found =
                decoding(context).and_then(|opening| Ok((open(&opening, &value)?, path.cons(opening.into_step()))));
            box_once(found.map_err(Into::into))
        });
    vec![("unpack", v(0), unpack), ("decode", v(1), decode)]
}

fn open(opening: &Opening, value: &Val) -> ValR {
    opening.open(value).map(Node::into_val)
}

/// The step for the type that the call's argument names.
fn decoding(mut context: Context<'_>) -> ValR<Opening> {
    let (name, run) = (context.pop_var(), *context.data());
    let url = name.as_text().and_then(|name| str::from_utf8(name).ok());
    let url = url.ok_or_else(|| ValError::typ(name.clone(), "name of a message type"))?;
    let name = url.rsplit('/').next().unwrap_or_default();

    let pool = run.input.as_ref().map(|input| input.ty().pool());
    let ty = pool.and_then(|pool| pool.message(name)).or_else(|| (run.filter.host.find_type)(name));
    let ty = ty.or_else(|| DescriptorPool::well_known().message(name)).ok_or_else(|| {
        let known = pool.into_iter().flat_map(DescriptorPool::messages).map(|ty| ty.full_name().to_owned());
        ValError::str(format_args!("cannot decode: the schema has no {name}{}", suggest::advice(name, known)))
    })?;
    let outer =
        run.input.as_ref().map_or_else(|| run.filter.query_context.borrow().clone(), |input| input.context.clone());
    Ok(Opening::Decode(ty, outer))
}
