//! Assignments, as jq has them: the paths are those of the input, and each is then changed in the result so far.

use jaq_core::box_iter::box_once;
use jaq_core::compile::TermId;
use jaq_core::native::v;
use jaq_core::ops::Math;

use super::syntax::{self, with_each};
use super::{Call, Context, Function, filters};
use crate::stack;
use crate::value::{Change, Outcome, Val, ValError, ValR, ValX, ValXs};

/// How many paths are found before any is changed. If those are all, nothing shares the input any more.
const BATCH: usize = 1024;
/// The most steps in a path that is changed, as in jq.
const LONGEST_PATH: usize = 10_000;

const NO_VALUE: &str = "the right side of an assignment gave nothing; to leave the value as it is then, \
    write `.field |= (... // .)`, and to drop the record, `select`";

pub fn functions() -> Vec<Function> {
    fn calculate(slot: &mut Val, operator: Math, operand: &Val) -> ValX<'static, Outcome> {
        slot.replace(|old| Some(operator.run(old, operand.clone()).map_err(Into::into)))
    }
    let name = syntax::arithmetic_update;
    vec![
        (syntax::UPDATE, filters(2), update),
        (syntax::ASSIGN, filters(2), |call| assign(call, |slot, value| Ok(slot.assign(value.clone())))),
        (syntax::UPDATE_ALTERNATIVE, filters(2), |call| {
            assign(call, |slot, value| Ok(if slot.is_true() { Outcome::Same } else { slot.assign(value.clone()) }))
        }),
        (name(Math::Add), filters(2), |call| assign(call, |slot, value| calculate(slot, Math::Add, value))),
        (name(Math::Sub), filters(2), |call| assign(call, |slot, value| calculate(slot, Math::Sub, value))),
        (name(Math::Mul), filters(2), |call| assign(call, |slot, value| calculate(slot, Math::Mul, value))),
        (name(Math::Div), filters(2), |call| assign(call, |slot, value| calculate(slot, Math::Div, value))),
        (name(Math::Rem), filters(2), |call| assign(call, |slot, value| calculate(slot, Math::Rem, value))),
        ("setpath", filters(2), set_path),
        ("delpaths", v(1), |(mut context, input)| {
            let paths = context
                .pop_var()
                .into_items()
                .and_then(|paths| paths.into_iter().map(to_path).collect::<ValR<Vec<_>>>());
            box_once(paths.map_err(Into::into).and_then(|paths| input.delete_paths(&paths)))
        }),
    ]
}

fn to_path(steps: Val) -> ValR<Vec<Val>> {
    within_limit(steps.into_items()?)
}

fn within_limit(path: Vec<Val>) -> ValR<Vec<Val>> {
    if path.len() <= LONGEST_PATH {
        Ok(path)
    } else {
        Err(ValError::str(format_args!("a path has more than {LONGEST_PATH} steps")))
    }
}

/// `paths |= filter`
fn update((mut context, input): Call<'_>) -> ValXs<'_> {
    let ((filter, filter_context), paths) = (context.pop_fun(), context.pop_fun());
    box_once(change_all(paths, input, |slot| slot.replace(|old| filter.run((filter_context.clone(), old)).next())))
}

/// `paths = values` and its kin, which give one result for each value.
fn assign<'a>((mut context, input): Call<'a>, change: fn(&mut Val, &Val) -> ValX<'a, Outcome>) -> ValXs<'a> {
    let ((values, values_context), paths) = (context.pop_fun(), context.pop_fun());
    let values = values.run((values_context, input.clone()));
    let results = with_each(values, input, move |value, input| {
        box_once(change_all(paths.clone(), input, |slot| change(slot, &value)))
    });
    results.unwrap_or_else(|| box_once(context.data().give_up(NO_VALUE)))
}

fn set_path((mut context, input): Call<'_>) -> ValXs<'_> {
    let ((values, values_context), (paths, paths_context)) = (context.pop_fun(), context.pop_fun());
    let (run, values) = (*context.data(), values.run((values_context, input.clone())));
    let results = with_each(values, input, move |value, input| {
        let results = with_each(paths.run((paths_context.clone(), input.clone())), input, move |path, mut result| {
            let outcome = to_path(path)
                .map_err(Into::into)
                .and_then(|path| result.update(&path, &mut |slot| Ok(slot.assign(value.clone()))));
            box_once(outcome.map(|_| result))
        });
        results.unwrap_or_else(|| Box::new(std::iter::empty()))
    });
    results.unwrap_or_else(|| box_once(run.give_up(NO_VALUE)))
}

/// Applies `change` at each path of the filter. Where it is skipped, the value is deleted at the end.
fn change_all<'a>(
    (paths, context): (TermId, Context<'a>),
    mut value: Val,
    mut change: impl FnMut(&mut Val) -> ValX<'a, Outcome>,
) -> ValX<'a> {
    let mut found = Some(paths.paths((context, (value.clone(), Default::default()))).map(|located| {
        let mut path: Vec<_> = located?.1.iter().cloned().collect();
        path.reverse();
        ValX::Ok(within_limit(path)?)
    }));
    let mut doomed = Vec::new();
    while let Some(paths) = &mut found {
        let mut batch = paths.take(BATCH).collect::<Result<Vec<_>, _>>()?;
        if batch.len() < BATCH {
            found = None;
        } else if batch[BATCH - 1].iter().any(|step| step.as_opening().is_some()) {
            // The batch takes in all further paths into the same bytes.
            while shared_opening(&batch[BATCH - 1], &batch[batch.len() - 1]).is_some()
                && let Some(path) = paths.next()
            {
                batch.push(path?);
            }
        }
        change_each(&mut value, &batch, 0, &mut change, &mut doomed)?;
    }
    value.delete_paths(&doomed)
}

/// Applies `change` at each of `paths`, whose first `start` steps have led to `value`.
///
/// Bytes that several paths lead into are decoded and encoded once for all, which keeps the time linear.
fn change_each<'a>(
    value: &mut Val,
    paths: &[Vec<Val>],
    start: usize,
    change: Change<'_, 'a>,
    doomed: &mut Vec<Vec<Val>>,
) -> ValX<'a, ()> {
    for group in paths.chunk_by(|a, b| shared_opening(&a[start..], &b[start..]).is_some()) {
        let steps = &group[0][start..];
        if let Some(len) = group.get(1).and_then(|second| shared_opening(steps, &second[start..])) {
            value.update(&steps[..len], &mut |inside| {
                let old = inside.clone();
                stack::deeper(|| change_each(inside, group, start + len, change, doomed))?;
                Ok(if inside.is_same(&old) { Outcome::Same } else { Outcome::Assigned })
            })?;
        } else if value.update(steps, change)? == Outcome::Skipped {
            doomed.push(group[0].clone());
        }
    }
    Ok(())
}

/// If both paths go the same way up to and through one `decode` or `unpack`, the number of those steps.
fn shared_opening(a: &[Val], b: &[Val]) -> Option<usize> {
    let (at, opening) = a.iter().enumerate().find_map(|(at, step)| Some((at, step.as_opening()?)))?;
    let is_same = std::ptr::eq(opening, b.get(at)?.as_opening()?) && a[..at].iter().zip(b).all(|(a, b)| a.is_same(b));
    is_same.then_some(at + 1)
}
