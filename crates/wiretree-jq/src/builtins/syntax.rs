//! The natives that the rewriter puts in place of jq's syntax. Assignments are in [`super::assign`].

use std::iter;
use std::mem;
use std::ops::{Div, Mul, Rem, Sub};
use std::rc::Rc;

use jaq_core::box_iter::{box_once, flat_map_then_with, then};
use jaq_core::native::{Fun, bome, v};
use jaq_core::ops::Math;
use jaq_core::{Bind, ValT};

use super::{Call, Kind, filters};
use crate::shortcut::Shortcuts;
use crate::stack;
use crate::value::{Val, ValError, ValR, ValX, ValXs};

type Native = jaq_core::Native<Kind>;

pub const ASSIGN: &str = "!=";
pub const UPDATE: &str = "!|=";
pub const UPDATE_ALTERNATIVE: &str = "!//=";
pub const CHAIN: &str = "!chain";
pub const COMPARE: &str = "!compare";
pub const CONDITION: &str = "!condition";
pub const FOREACH_OUTPUT: &str = "!foreach_output";
pub const FOREACH_STEP: &str = "!foreach_step";
pub const GIVEN_OBJECT: &str = "!given_object";
pub const GUARD: &str = "!guard";
pub const NOTHING: &str = "!nothing";
pub const OBJECT: &str = "!object";
pub const RECURSE: &str = "!recurse";
pub const REDUCE_STEP: &str = "!reduce_step";

pub fn arithmetic(operator: Math) -> &'static str {
    &arithmetic_update(operator)[..2]
}

pub fn arithmetic_update(operator: Math) -> &'static str {
    match operator {
        Math::Add => "!+=",
        Math::Sub => "!-=",
        Math::Mul => "!*=",
        Math::Div => "!/=",
        Math::Rem => "!%=",
    }
}

/// Those that can stand in a path have a second form, which takes and gives each value with its path.
pub fn natives() -> Vec<Fun<Kind>> {
    let nothing = || Native::new(|_| Box::new(iter::empty())).with_paths(|_| Box::new(iter::empty()));
    vec![
        (NOTHING, v(0), nothing()),
        ("empty", v(0), nothing()),
        (arithmetic(Math::Add), filters(2), Native::new(add)),
        (arithmetic(Math::Sub), filters(2), Native::new(|call| binary(call, false, Val::sub))),
        (arithmetic(Math::Mul), filters(2), Native::new(|call| binary(call, false, Val::mul))),
        (arithmetic(Math::Div), filters(2), Native::new(|call| binary(call, false, Val::div))),
        (arithmetic(Math::Rem), filters(2), Native::new(|call| binary(call, false, Val::rem))),
        (COMPARE, [Bind::Var(()), Bind::Fun(()), Bind::Fun(())].into(), Native::new(compare)),
        (
            CONDITION,
            v(1),
            Native::new(|(mut context, value)| {
                bome(shortcuts(&context).holds(shortcut_number(&mut context), &value).map(Val::Bool))
            }),
        ),
        (OBJECT, filters(1), Native::new(|call| object(call, false))),
        (GIVEN_OBJECT, filters(1), Native::new(|call| object(call, true))),
        (FOREACH_STEP, filters(1), Native::new(foreach_step)),
        (FOREACH_OUTPUT, v(0), Native::new(|(_, state)| Box::new(state.items().next().map(Ok).into_iter()))),
        (
            GUARD,
            v(0),
            Native::new(|(context, value)| box_once(guard(context.data(), value)))
                .with_paths(|(context, located)| box_once(guard(context.data(), located))),
        ),
        (
            REDUCE_STEP,
            filters(1),
            Native::new(|(mut context, state)| {
                let (step, context) = context.pop_fun();
                box_once(step.run((context, state)).try_fold(Val::Null, |_, output| output))
            })
            .with_paths(|(mut context, located)| {
                let (step, context) = context.pop_fun();
                let last = step.paths((context, located)).try_fold(None, |_, output| output.map(Some));
                box_once(last.and_then(|last| last.ok_or_else(|| ValError::path_expr(Val::Null).into())))
            }),
        ),
        (
            CHAIN,
            v(1),
            Native::new(|(mut context, value)| {
                at_most_one(shortcuts(&context).run(shortcut_number(&mut context), &value))
            })
            .with_paths(|(mut context, (value, path))| {
                let (shortcuts, chain) = (shortcuts(&context), shortcut_number(&mut context));
                let locate = |found| (found, path.extend(shortcuts.chains[chain].steps.iter().cloned()));
                at_most_one(shortcuts.run(chain, &value).map(|found| found.map(locate)))
            }),
        ),
        (
            "getpath",
            v(1),
            Native::new(|(mut context, value)| {
                bome(context.pop_var().into_items().and_then(|steps| value.get_path(&steps)))
            })
            .with_paths(|(mut context, (value, path))| {
                let found =
                    context.pop_var().into_items().and_then(|steps| Ok((value.get_path(&steps)?, path.extend(steps))));
                box_once(found.map_err(Into::into))
            }),
        ),
        (
            RECURSE,
            v(0),
            Native::new(|(_, value)| descend(value, |value| value.clone().values().flatten())).with_paths(
                |(_, located)| {
                    descend(located, |(value, path)| {
                        let path = path.clone();
                        value.clone().key_values().flatten().map(move |(key, child)| (child, path.clone().cons(key)))
                    })
                },
            ),
        ),
    ]
}

fn shortcuts<'a>(context: &super::Context<'a>) -> &'a Shortcuts {
    &context.data().filter.program.shortcuts
}

fn shortcut_number(context: &mut super::Context<'_>) -> usize {
    context.pop_var().position(0).expect("the rewriter passes the number of a shortcut")
}

fn at_most_one<'a, T: 'a>(output: ValR<Option<T>>) -> ValXs<'a, T> {
    match output.transpose() {
        Some(output) => box_once(output.map_err(Into::into)),
        None => Box::new(iter::empty()),
    }
}

fn guard<'x, T>(run: &super::Run<'_>, input: T) -> ValX<'x, T> {
    if stack::is_used_up() { run.give_up("the filter recurses too deeply") } else { Ok(input) }
}

/// `root` and all below it, parents first, with a list in place of the stack.
fn descend<'a, T: 'a, I: Iterator<Item = T> + 'a>(root: T, children: fn(&T) -> I) -> ValXs<'a, T> {
    let (mut open, mut root) = (Vec::<I>::new(), Some(root));
    Box::new(iter::from_fn(move || {
        let next = root.take().or_else(|| {
            loop {
                match open.last_mut()?.next() {
                    None => _ = open.pop(),
                    child => return child,
                }
            }
        })?;
        open.push(children(&next));
        Some(Ok(next))
    }))
}

/// Calls `each` with each of `values` and with `input`. Where there is just one, as there nearly always is, `input` is
/// handed over and whatever computed the value is dropped first, so that `input` can be changed without a copy.
pub fn with_each<'a>(
    mut values: ValXs<'a>,
    input: Val,
    each: impl Fn(Val, Val) -> ValXs<'a> + 'a,
) -> Option<ValXs<'a>> {
    let first = values.next()?;
    let second = if first.is_ok() { values.next() } else { None };
    let Some(second) = second else {
        drop(values);
        return Some(then(first, |value| each(value, input)));
    };
    Some(flat_map_then_with([first, second].into_iter().chain(values), input, each))
}

/// `left OPERATOR right`, with the outer loop over the right side. With `looks_ahead`, as [`with_each`].
fn binary<'a>(
    (mut context, input): Call<'a>,
    looks_ahead: bool,
    operator: impl Fn(Val, Val) -> ValR + Copy + 'a,
) -> ValXs<'a> {
    let ((right, right_context), (left, left_context)) = (context.pop_fun(), context.pop_fun());
    let rights = right.run((right_context, input.clone()));
    let with_lefts = move |right: Val, input| {
        let lefts = left.run((left_context.clone(), input));
        jaq_core::box_iter::map_with(lefts, right, move |left, right| Ok(operator(left?, right)?))
    };
    match looks_ahead {
        true => with_each(rights, input, with_lefts).unwrap_or_else(|| Box::new(iter::empty())),
        false => flat_map_then_with(rights, input, with_lefts),
    }
}

fn add(call: Call<'_>) -> ValXs<'_> {
    // In `. + f`, these grow in place.
    let can_grow = matches!(call.1, Val::Str(_) | Val::Array(_) | Val::Object(_));
    binary(call, can_grow, |left, right| left + right)
}

fn compare((context, input): Call<'_>) -> ValXs<'_> {
    let mut operands = context.clone();
    _ = (operands.pop_fun(), operands.pop_fun());
    let comparison = &shortcuts(&context).comparisons[shortcut_number(&mut operands)];
    binary((context, input), false, move |left, right| comparison.apply(&left, &right).map(Val::Bool))
}

fn object((mut context, input): Call<'_>, is_given: bool) -> ValXs<'_> {
    let ((construct, context), source) = (context.pop_fun(), input.as_node().cloned());
    Box::new(construct.run((context, input)).map(move |mut output| {
        if let Ok(Val::Object(object)) = &mut output {
            let object = Rc::make_mut(object);
            (object.source, object.is_given) = (source.clone(), is_given);
        }
        output
    }))
}

/// One step of `foreach`. jaq goes on with every output of a step, so each is wrapped to say what it is for:
///
/// | State | Is an output | Goes on as |
/// |---|---|---|
/// | `[value]` | Yes | `value` |
/// | `[value, null]`, which another output follows | Yes | Nothing |
/// | `[]`, for a step without outputs | No | `null` |
fn foreach_step((mut context, mut state): Call<'_>) -> ValXs<'_> {
    let value = match (state.len(), &mut state) {
        (0, _) => Val::Null,
        (1, Val::Array(wrapped)) => mem::take(&mut Rc::make_mut(wrapped).0[0]),
        _ => return Box::new(iter::empty()),
    };
    let (step, context) = context.pop_fun();
    let mut outputs = step.run((context, value));
    match outputs.next() {
        None => box_once(Ok(Val::array(Vec::new()))),
        first => Box::new(StepOutputs { next: first, rest: outputs }),
    }
}

struct StepOutputs<'a> {
    next: Option<ValX<'a>>,
    rest: ValXs<'a>,
}

impl<'a> Iterator for StepOutputs<'a> {
    type Item = ValX<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next.take()?.map(|value| {
            self.next = self.rest.next();
            iter::once(value).chain(self.next.is_some().then_some(Val::Null)).collect()
        }))
    }

    /// jaq keeps every step, and all input since, that may have more to give.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.next.is_none().then_some(0))
    }
}
