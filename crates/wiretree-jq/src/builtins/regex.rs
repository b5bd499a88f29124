//! Regular expressions. The prelude defines `match`, `sub` and the rest by these.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use bstr::ByteSlice;
use bytes::Bytes;
use fancy_regex::{Regex, RegexBuilder};
use jaq_core::Bind;
use jaq_core::box_iter::{box_once, then};
use jaq_core::native::v;

use super::regex_syntax::translate;
use super::{Call, Context, Function, Run};
use crate::value::{Val, ValError, ValR, ValX, ValXs};

/// How often one search may go back on a choice. Only patterns with look-around, back-references and the like ever do.
const MOST_BACKTRACKING: usize = 10_000_000;
const MOST_CACHED: usize = 256;

pub fn functions() -> Vec<Function> {
    vec![
        ("test", v(2), |(mut context, input)| {
            box_once(Search::new(&mut context, input).and_then(|search| search.is_found()).map(Val::from))
        }),
        ("match", v(2), |call| each_match(call, Search::describe)),
        ("capture", v(2), |call| each_match(call, |search, groups, _| search.named(groups))),
        ("_split", v(2), |(mut context, input)| {
            box_once(Search::new(&mut context, input).and_then(|search| search.split()))
        }),
        ("_sub", [Bind::Var(()), Bind::Var(()), Bind::Fun(())].into(), substitute),
    ]
}

/// The patterns that a filter has compiled, each by its text, its flags, and whether the subject ends in a line feed.
#[derive(Default)]
pub struct RegexCache(RefCell<HashMap<(Bytes, Bytes, bool), Rc<Regex>>>);

impl RegexCache {
    fn get(&self, pattern: &Bytes, flags: &Bytes, ends_in_line_feed: bool) -> ValR<Rc<Regex>> {
        let (key, mut cache) = ((pattern.clone(), flags.clone(), ends_in_line_feed), self.0.borrow_mut());
        if let Some(regex) = cache.get(&key) {
            return Ok(regex.clone());
        }
        let mut builder = RegexBuilder::new(&translate(&String::from_utf8_lossy(pattern), ends_in_line_feed));
        builder.oniguruma_mode(true).backtrack_limit(MOST_BACKTRACKING);
        for flag in flags.chars() {
            match flag {
                'g' | 's' => &mut builder,
                'i' => builder.case_insensitive(true),
                'x' => builder.ignore_whitespace(true),
                'm' | 'p' => builder.dot_matches_new_line(true),
                'n' => builder.find_not_empty(true),
                'l' => return Err(ValError::str("jq's regex flag l is not supported")),
                _ => {
                    return Err(ValError::str(format_args!(
                        "{flag} is not a regex flag; they are g, i, x, n, s, m and p"
                    )));
                }
            };
        }
        let regex = Rc::new(builder.build().map_err(|error| ValError::str(format_args!("invalid regex: {error}")))?);
        if cache.len() == MOST_CACHED {
            cache.clear();
        }
        cache.insert(key, regex.clone());
        Ok(regex)
    }
}

/// Where each group of one match lies, the whole match first.
type Groups = Vec<Option<Range<usize>>>;

struct Search<'a> {
    run: &'a Run<'a>,
    input: Val,
    /// Nothing for bytes that are not UTF-8, in which nothing is found.
    text: Option<Bytes>,
    regex: Rc<Regex>,
    is_global: bool,
}

impl<'a> Search<'a> {
    /// Takes the pattern and the flags from the arguments.
    fn new(context: &mut Context<'a>, input: Val) -> ValX<'a, Self> {
        let (flags, pattern, run) = (context.pop_var(), context.pop_var(), *context.data());
        let flags = if flags.is_null() { &Bytes::new() } else { flags.required_text()? };
        let text = input.subject()?.cloned();
        let ends_in_line_feed = text.as_ref().is_some_and(|text| text.ends_with(b"\n"));
        let regex = run.filter.regexes.get(pattern.required_text()?, flags, ends_in_line_feed)?;
        Ok(Self { run, input, text, regex, is_global: flags.contains(&b'g') })
    }

    /// A proto2 string need not be UTF-8. Each stray byte is searched as one that keeps the offsets, so that `sub` keeps it.
    fn haystack(&self) -> Option<Cow<'_, str>> {
        let text = self.text.as_ref()?;
        let repaired = || {
            text[..]
                .utf8_chunks()
                .map(|chunk| chunk.valid().to_owned() + &"\x1a".repeat(chunk.invalid().len()))
                .collect()
        };
        Some(str::from_utf8(text).map_or_else(|_| repaired(), Cow::Borrowed))
    }

    fn or_give_up<T>(&self, result: fancy_regex::Result<T>) -> ValX<'a, T> {
        result.or_else(|_| {
            self.run.give_up(format_args!("the regex {} backtracks too much on {}", self.regex, self.input))
        })
    }

    fn is_found(&self) -> ValX<'a, bool> {
        self.haystack().map_or(Ok(false), |text| self.or_give_up(self.regex.is_match(&*text)))
    }

    fn matches(&self) -> ValX<'a, Vec<Groups>> {
        let (Some(text), mut found, mut from) = (self.haystack(), Vec::new(), 0) else { return Ok(Vec::new()) };
        while from <= text.len()
            && let Some(captures) = self.or_give_up(self.regex.captures_from_pos(&*text, from))?
        {
            let groups: Groups = captures.iter().map(|group| group.map(|group| group.range())).collect();
            let whole = whole(&groups);
            found.push(groups);
            if !self.is_global {
                break;
            }
            let step = if whole.is_empty() { text[whole.end..].chars().next().map_or(1, char::len_utf8) } else { 0 };
            from = (whole.end + step).max(from + 1);
        }
        Ok(found)
    }

    fn slice(&self, range: Range<usize>) -> Val {
        self.text.as_ref().map_or_else(
            || self.input.clone(),
            |text| self.input.derived(text.slice(range.start.min(range.end)..range.end)),
        )
    }

    fn len(&self) -> usize {
        self.text.as_ref().map_or(0, Bytes::len)
    }

    /// jq's object for a match. `last` is a byte offset and its count of characters, which saves counting from the start.
    fn describe(&self, groups: &Groups, last: &mut (usize, usize)) -> Val {
        let text = self.text.as_deref().unwrap_or_default();
        // Positions in bytes count bytes, as their slices do.
        let count = |range: Range<usize>| {
            if let Val::Bytes(_) = self.input.plain() { range.len() } else { text[range].chars().count() }
        };
        let mut place = |range: &Range<usize>| {
            let offset = if range.start < last.0 {
                last.1 - count(range.start..last.0)
            } else {
                last.1 + count(last.0..range.start)
            };
            *last = (range.start, offset);
            [("offset", offset.into()), ("length", count(range.clone()).into()), ("string", self.slice(range.clone()))]
        };
        let matched = place(&whole(groups));
        let captures = groups.iter().zip(self.regex.capture_names()).skip(1).map(|(group, name)| {
            let mut entries = group
                .as_ref()
                .map_or([("offset", (-1_isize).into()), ("length", 0_usize.into()), ("string", Val::Null)], &mut place);
            // jq has the keys of an empty group in another order.
            if group.as_ref().is_none_or(Range::is_empty) {
                entries.swap(1, 2);
            }
            Val::object(entries.into_iter().chain([("name", name.map_or(Val::Null, Val::text))]))
        });
        Val::object(matched.into_iter().chain([("captures", captures.collect())]))
    }

    /// The named groups; one that did not match is null.
    fn named(&self, groups: &Groups) -> Val {
        let named =
            self.regex.capture_names().zip(groups).filter_map(|(name, group)| Some((name?.to_owned(), group.clone())));
        Val::object(named.map(|(name, group)| (name, group.map_or(Val::Null, |group| self.slice(group)))))
    }

    fn split(&self) -> ValX<'a> {
        let mut from = 0;
        let bounds =
            self.matches()?.iter().map(whole).chain(std::iter::once(self.len()..self.len())).collect::<Vec<_>>();
        Ok(bounds.into_iter().map(|found| self.slice(std::mem::replace(&mut from, found.end)..found.start)).collect())
    }
}

fn whole(groups: &Groups) -> Range<usize> {
    groups[0].clone().unwrap_or_default()
}

fn each_match<'a>(
    (mut context, input): Call<'a>,
    give: fn(&Search<'a>, &Groups, &mut (usize, usize)) -> Val,
) -> ValXs<'a> {
    let found = Search::new(&mut context, input).and_then(|search| Ok((search.matches()?, search)));
    then(found, |(matches, search)| {
        let mut last = (0, 0);
        Box::new(matches.into_iter().map(move |groups| Ok(give(&search, &groups, &mut last))))
    })
}

/// As in jq, the nth result takes the nth output of the replacement at each match.
fn substitute((mut context, input): Call<'_>) -> ValXs<'_> {
    let (replacement, replacement_context) = context.pop_fun();
    let results = Search::new(&mut context, input).and_then(|search| {
        let Some(text) = &search.text else { return Ok(vec![search.input]) };
        let (mut results, mut from) = (Vec::<Vec<u8>>::new(), 0);
        for groups in search.matches()? {
            let found = whole(&groups);
            for (index, insert) in replacement.run((replacement_context.clone(), search.named(&groups))).enumerate() {
                let insert = insert?;
                results.resize(results.len().max(index + 1), Vec::new());
                results[index].extend_from_slice(&text[from.min(found.start)..found.start]);
                if !insert.is_null() {
                    results[index].extend_from_slice(insert.required_text()?);
                }
            }
            from = found.end;
        }
        if results.is_empty() {
            return Ok(vec![search.slice(0..text.len())]);
        }
        Ok(results.into_iter().map(|result| search.input.derived([&result, &text[from..]].concat())).collect())
    });
    then(results, |results| Box::new(results.into_iter().map(Ok)))
}
