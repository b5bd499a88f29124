//! What only reflection needs of generated code.

#![cfg_attr(not(feature = "reflect"), expect(dead_code))]

use std::sync::atomic::AtomicBool;
#[cfg(feature = "reflect")]
use std::{ptr, sync::atomic::Ordering};

use super::{Attachment, GeneratedExtension, GeneratedMessage};

/// All that one run of the generator declares. A program holds it only if it hands one of those types to reflection.
pub struct Run {
    /// An encoded `FileDescriptorSet`.
    pub(crate) descriptors: &'static [u8],
    pub(crate) messages: &'static [&'static GeneratedMessage],
    /// The extensions of other runs' messages.
    pub(crate) extensions: &'static [&'static GeneratedExtension],
    /// The run of each message that is used here and generated elsewhere.
    externs: &'static [Option<&'static Run>],
    is_introduced: AtomicBool,
    /// Where reflection keeps the pool.
    pub(crate) attachment: Attachment,
}

impl Run {
    /// The arguments are the fields of the same names.
    pub const fn new(
        descriptors: &'static [u8],
        messages: &'static [&'static GeneratedMessage],
        extensions: &'static [&'static GeneratedExtension],
        externs: &'static [Option<&'static Run>],
    ) -> Self {
        Self {
            descriptors,
            messages,
            extensions,
            externs,
            is_introduced: AtomicBool::new(false),
            attachment: Attachment::new(),
        }
    }
}

#[cfg(feature = "reflect")]
impl Run {
    /// Tells each message that can be reached from here which run describes it. This builds and decodes nothing.
    #[inline]
    pub(crate) fn introduce(&'static self) {
        if !self.is_introduced.load(Ordering::Acquire) {
            self.introduce_reached();
        }
    }

    #[cold]
    fn introduce_reached(&'static self) {
        for run in self.reached() {
            for message in run.messages {
                message.run.get_or_init(|| run);
            }
        }
        self.is_introduced.store(true, Ordering::Release);
    }

    /// This run, then those of its externs and of theirs, nearest first.
    pub(crate) fn reached(&'static self) -> Vec<&'static Self> {
        let mut runs = vec![self];
        for next in 0.. {
            let Some(&run) = runs.get(next) else { break };
            for &other in run.externs.iter().flatten() {
                if !runs.iter().any(|&known| ptr::eq(known, other)) {
                    runs.push(other);
                }
            }
        }
        runs
    }
}

/// The statics that a schema was built from.
pub(crate) enum Source {
    /// It was built from descriptors.
    None,
    /// One for each table.
    Messages(Box<[&'static GeneratedMessage]>),
    /// That of its only extension.
    Extension(&'static GeneratedExtension),
}

#[cfg(feature = "reflect")]
impl Source {
    /// The run that declares the table or extension at `index`, if it has been introduced.
    pub(crate) fn run(&self, index: usize) -> Option<&'static Run> {
        match self {
            Self::None => None,
            Self::Messages(messages) => messages[index].run.get().copied(),
            Self::Extension(extension) => Some(extension.run),
        }
    }
}
