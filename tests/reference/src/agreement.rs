//! What must hold between the engine and the plain parser, on any input.

use std::hash::{BuildHasher, RandomState};

use wiretree::{
    ParseOptions,
    prelude::*,
    reflect::{DynamicMessage, MessageDescriptor},
};

use crate::{parser, tree::Tree, writer};

pub(crate) fn partial() -> ParseOptions {
    ParseOptions::new().allow_partial(true)
}

/// Asserts that both parsers accept or refuse `input`, and read the same from it. Says whether they accepted.
pub fn assert_agreement(ty: &MessageDescriptor, input: &[u8], max_depth: u32) -> bool {
    let options = partial().max_depth(max_depth as usize);
    match (DynamicMessage::parse_with(ty, input, &options), parser::parse(ty, input, max_depth)) {
        (Ok(message), Some(tree)) => {
            assert_eq!(message.to_vec(), input);
            assert_holds(&message, &tree);
            let checked = DynamicMessage::parse_with(ty, input, &options.allow_partial(false));
            assert_eq!(checked.is_ok(), tree.is_initialized(ty));
            true
        }
        (Err(error), None) => {
            assert!(error.offset() <= input.len() as u64, "{error}");
            let (salvaged, same_error) = DynamicMessage::salvage(ty, input, &options);
            assert_eq!(same_error.map(|error| error.to_string()), Some(error.to_string()));
            assert_holds(
                &salvaged,
                &parser::parse(ty, &salvaged.to_vec(), u32::MAX).expect("what is salvaged is well formed"),
            );
            false
        }
        (engine, plain) => panic!("the engine gives {engine:?} and the plain parser {plain:?} for {input:02x?}"),
    }
}

/// Asserts that parsing `inputs` side by side gives what the plain parser reads from each, or else the error of the first
/// that it refuses. Says whether they were accepted.
pub fn assert_adjacent_agreement(ty: &MessageDescriptor, inputs: &[Vec<u8>], allow_partial: bool) -> bool {
    let (options, lengths) = (partial().allow_partial(allow_partial), Vec::from_iter(inputs.iter().map(Vec::len)));
    let tree = |input| parser::parse(ty, input, 100).filter(|tree| allow_partial || tree.is_initialized(ty));
    let trees: Vec<_> = inputs.iter().map_while(|input| tree(input)).collect();
    match DynamicMessage::parse_all(ty, inputs.concat(), &lengths, &options) {
        Ok(messages) => {
            assert_eq!((messages.len(), trees.len()), (inputs.len(), inputs.len()));
            // Each is dropped in turn, so the later ones have to outlive the first.
            for ((message, tree), input) in messages.into_iter().zip(&trees).zip(inputs) {
                assert_eq!(message.to_vec(), *input);
                assert_holds(&message, tree);
            }
            true
        }
        Err(error) => {
            let alone = DynamicMessage::parse_with(ty, &inputs[trees.len()], &options).unwrap_err();
            assert_eq!(error.to_string(), format!("record {}, {alone}", trees.len()));
            false
        }
    }
}

/// Asserts that every way of reading, writing, copying and comparing `message` shows `tree`.
pub(crate) fn assert_holds(message: &DynamicMessage, tree: &Tree) {
    let ty = message.descriptor();
    assert_eq!(Tree::of(message), *tree);
    assert_eq!(message.is_initialized(), tree.is_initialized(&ty));
    assert_eq!(message.to_builder().try_build().is_ok(), tree.is_initialized(&ty));

    let bytes = message.to_vec();
    assert_eq!(parser::parse(&ty, &bytes, u32::MAX).as_ref(), Some(tree));
    assert_eq!(message.serialized_size(), bytes.len());
    let mut streamed = Vec::new();
    message.write_to(&mut streamed).unwrap();
    assert_eq!(streamed, bytes);
    let detached = message.detach();
    assert_eq!((&detached, detached.to_vec()), (message, bytes));

    let canonical = message.to_canonical_vec();
    assert_eq!(canonical, writer::canonical(&ty, tree));
    let reparsed = DynamicMessage::parse_with(&ty, canonical, &partial().max_depth(usize::MAX)).unwrap();
    let hasher = RandomState::new();
    assert_eq!((&reparsed, hasher.hash_one(&reparsed)), (message, hasher.hash_one(message)));
}

/// Asserts that merging the bytes of `second` into `first` is the same as parsing one after the other, but for the
/// unknown entries that `second` overrides.
pub fn assert_merge_is_concatenation(ty: &MessageDescriptor, first: &[u8], second: &[u8]) {
    let Ok(message) = DynamicMessage::parse_with(ty, first, &partial()) else { return };
    let mut builder = message.to_builder();
    match builder.merge_from_bytes(second) {
        Ok(_) => assert_holds(&builder, &parser::merged(ty, &Tree::of(&message), second)),
        Err(_) => assert_eq!(builder.to_vec(), first, "a failed merge changes nothing"),
    }
    assert_eq!(message.to_vec(), first);
}
