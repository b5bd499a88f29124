//! Parsing messages that lie side by side into one index, which spares each a document and an allocation.

use std::{iter, ops::Range};

use bytes::Bytes;

use super::{Indexer, ParseOptions, window::Tail};
use crate::{
    engine::{Handle, Table, index::Span},
    error::ParseError,
    stack::Depth,
};

impl Handle {
    /// The lengths must add up to that of the input.
    pub(crate) fn parse_all(
        table: &Table,
        input: Bytes,
        lengths: &[usize],
        options: &ParseOptions,
    ) -> Result<Vec<Self>, ParseError> {
        let total = lengths.iter().try_fold(0_usize, |total, len| total.checked_add(*len));
        assert!(total == Some(input.len()), "the lengths of the messages do not add up to that of the input");
        // Whatever is wrong, parsing them one by one says what and where.
        let alone = |(range, record)| Self::parse(table, input.slice(range), options).map_err(|e| e.in_record(record));
        index_all(table, input.clone(), lengths, options)
            .map_or_else(|| ranges(lengths).zip(0..).map(alone).collect(), Ok)
    }
}

fn ranges(lengths: &[usize]) -> impl Iterator<Item = Range<usize>> {
    lengths.iter().scan(0, |end, len| {
        *end += len;
        Some(*end - len..*end)
    })
}

fn index_all(table: &Table, input: Bytes, lengths: &[usize], options: &ParseOptions) -> Option<Vec<Handle>> {
    options.check_size(*lengths.iter().max()? as u64).ok().filter(|()| input.len() as u64 <= Span::MAX_INPUT)?;
    let mut tail = Tail::ZEROS;
    let mut parser = Indexer::new(table, lengths.len(), &input, &mut tail, options, false);
    let mut roots = Vec::with_capacity(lengths.len());
    for range in ranges(lengths) {
        let span = parser.index.span(range.clone());
        let root = parser.index.record(table.home().table(), span);
        parser.message(root, range, Depth::ROOT).ok()?;
        roots.push(root);
    }
    if parser.unsorted_maps.is_some() {
        parser.sort_maps();
    }
    let (index, is_complete) = (&mut parser.index, parser.missing == 0);
    if !is_complete && !options.allow_partial {
        return None;
    }
    // SAFETY: the roots and all spans are this index's, over this input, and the parser is done. Each root becomes one
    // handle, for which the index is counted.
    let first = unsafe { index.finish(roots[0], roots.len(), input, is_complete, options.extensions.clone()) };
    Some(iter::once(first).chain(roots[1..].iter().map(|root| Handle(root.head()))).collect())
}
