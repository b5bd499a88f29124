//! `delpaths`, and through it `del`. jaq's own deletes one path after another, so that `del(.[0, 1])` takes the first
//! and the third element. Here, as in jq, every path means what it meant before anything was deleted.

use std::cell::Cell;
use std::collections::BTreeMap;

use jaq_core::path::Opt;

use super::read::bounds;
use super::value::Type;
use super::{Error, Val, ValX};

type Path<'p> = &'p [Val];

pub fn delete_paths<'a>(value: Val, paths: Val) -> ValX<'a> {
    let array = |value: Val| jaq_std::ValT::into_seq::<Vec<Val>>(value).map_err(|other| Error::typ(other, "array"));
    let paths = array(paths)?.into_iter().map(array).collect::<Result<Vec<_>, _>>()?;
    Ok(delete(value, &paths.iter().map(Vec::as_slice).collect::<Vec<_>>())?.unwrap_or_default())
}

/// What is left of `value`; nothing, if one of the paths is empty.
fn delete<'a>(value: Val, paths: &[Path<'_>]) -> Result<Option<Val>, jaq_core::Exn<'a, Val>> {
    let Some(mut steps) = paths.iter().map(|path| path.split_first()).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    if value.type_of() != Type::Array {
        steps.sort_by_key(|(key, _)| *key);
        let step = |value: Val, same_key: &[(&Val, Path<'_>)]| {
            let rests: Vec<_> = same_key.iter().map(|(_, rest)| *rest).collect();
            value.update(same_key[0].0, Opt::Essential, &|child| delete(child, &rests))
        };
        return steps.chunk_by(|left, right| left.0 == right.0).try_fold(value, step).map(Some);
    }

    let mut by_index = BTreeMap::<_, Vec<_>>::new();
    for (index, rest) in steps {
        for (index, rest) in elements(&value, 0..value.len(), index, rest)? {
            by_index.entry(index).or_default().push(rest);
        }
    }
    let next = Cell::new(0);
    let replace = |item, _| match by_index.get(&next.replace(next.get() + 1)) {
        Some(rests) => Ok(delete(item, rests)?.into_iter().collect()),
        None => Ok(vec![item]),
    };
    value.update_each(Opt::Essential, &replace).map(Some)
}

/// The elements of `array[within]` that a path beginning with `step` leads into, each with the rest of the path.
fn elements<'p>(
    array: &Val,
    within: std::ops::Range<usize>,
    step: &Val,
    rest: Path<'p>,
) -> Result<Vec<(usize, Path<'p>)>, Error> {
    match step {
        Val::Num(_) => Ok(step
            .position(within.len())
            .and_then(|at| within.clone().nth(at))
            .map(|at| (at, rest))
            .into_iter()
            .collect()),
        Val::Object(_) => {
            let slice = bounds(step.as_range(), within.len())?;
            let slice = within.start + slice.start..within.start + slice.end;
            match rest.split_first() {
                Some((step, rest)) => elements(array, slice, step, rest),
                None => Ok(slice.map(|at| (at, rest)).collect()),
            }
        }
        _ => Err(array.not_indexable(step)),
    }
}
