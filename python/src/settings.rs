//! Python's keyword arguments, as the options of the crates below.

use std::num::NonZeroUsize;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use wiretree::ParseOptions;
use wiretree::reflect::MessageDescriptor;
use wiretree_arrow::{EncodeOptions, Enums, Features, Options, Profile, Strings, Time, Unknown};
use wiretree_records::{Choice, Compression, Envelope, Format, Framing, ReadOptions};

#[pyclass(frozen, module = "wiretree._native")]
pub struct Settings {
    pub layout: Choice,
    pub envelope: Option<Envelope>,
    pub threads: Option<NonZeroUsize>,
    pub encode: EncodeOptions,
    mapping: Options,
    nests_examples: bool,
    max_size: Option<u64>,
}

#[pymethods]
impl Settings {
    #[new]
    #[pyo3(signature = (
        *, for_spark, columns = None, keep_unknown_fields = false, allow_loss = false, time = "ns", enums = "names",
        binary_strings = false, recursion = 0, nested_examples = false, allow_partial = false, max_depth = 100,
        max_size = None, format = None, framing = None, compression = None, envelope = None, threads = None,
    ))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        for_spark: bool,
        columns: Option<Vec<String>>,
        keep_unknown_fields: bool,
        allow_loss: bool,
        time: &str,
        enums: &str,
        binary_strings: bool,
        recursion: usize,
        nested_examples: bool,
        allow_partial: bool,
        max_depth: usize,
        max_size: Option<u64>,
        format: Option<&str>,
        framing: Option<&str>,
        compression: Option<&str>,
        envelope: Option<&str>,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Self> {
        if columns.as_ref().is_some_and(Vec::is_empty) {
            return Err(PyValueError::new_err("columns is empty; leave it out for all of them"));
        }
        let mut mapping = Options::default();
        mapping.columns = columns.unwrap_or_default();
        mapping.unknown_fields = match (keep_unknown_fields, allow_loss) {
            (true, _) => Unknown::Keep,
            (false, true) => Unknown::Drop,
            (false, false) => Unknown::Refuse,
        };
        mapping.time = one_of("time", time, [("ns", Time::Nanos), ("us", Time::Micros), ("struct", Time::Struct)])?;
        mapping.enums = one_of("enums", enums, [("names", Enums::Names), ("numbers", Enums::Numbers)])?;
        mapping.strings = if binary_strings { Strings::Binary } else { Strings::Utf8 };
        mapping.recursion = recursion;
        mapping.profile = if for_spark { Profile::Spark } else { Profile::Arrow };

        let mut encode = EncodeOptions::default();
        (encode.ignore_unknown_columns, encode.allow_partial, encode.max_depth) =
            (allow_loss, allow_partial, max_depth);

        let layout = Choice {
            format: format.map(|name| named("format", name, Format::ALL, Format::name)).transpose()?,
            framing: framing.map(|name| named("framing", name, Framing::ALL, Framing::name)).transpose()?,
            compression: compression
                .map(|name| named("compression", name, Compression::ALL, Compression::name))
                .transpose()?,
        };
        let envelope = envelope.map(|name| named("envelope", name, Envelope::ALL, Envelope::name)).transpose()?;
        Ok(Self { layout, envelope, threads, encode, mapping, nests_examples: nested_examples, max_size })
    }
}

impl Settings {
    pub fn read(&self, ty: &MessageDescriptor) -> ReadOptions {
        let options = ReadOptions::of(ty.clone()).layout(self.layout).envelope(self.envelope).max_size(self.max_size);
        options.max_depth(self.encode.max_depth).allow_partial(self.encode.allow_partial)
    }

    pub fn parse(&self) -> ParseOptions {
        ParseOptions::new().max_depth(self.encode.max_depth).allow_partial(self.encode.allow_partial)
    }

    /// Whether the type gets a column for each feature, so that the input has to be searched for those first.
    pub fn needs_features(&self, ty: &MessageDescriptor) -> bool {
        !self.nests_examples && Features::applies_to(ty)
    }

    pub fn mapping(&self, features: Option<Features>) -> Options {
        let mut options = self.mapping.clone();
        options.features = features;
        options
    }
}

pub fn named<T: Copy>(option: &str, given: &str, all: &[T], name: fn(T) -> &'static str) -> PyResult<T> {
    one_of(option, given, all.iter().map(|value| (name(*value), *value)))
}

fn one_of<T>(option: &str, given: &str, choices: impl IntoIterator<Item = (&'static str, T)>) -> PyResult<T> {
    let mut names = Vec::new();
    for (name, value) in choices {
        if name == given {
            return Ok(value);
        }
        names.push(name);
    }
    Err(PyValueError::new_err(format!("{option} is one of {}, not {given:?}", names.join(", "))))
}
