//! Tensors whose elements lie in another file.

mod error;
mod file;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

pub use self::error::ExternalDataError;
pub use self::file::DataFile;
use crate::tensor_proto::{DataLocation, DataType};
use crate::{ModelProto, TensorProto};

/// Where an external tensor says that its elements are.
///
/// ```
/// use wiretree::prelude::*;
/// use wiretree_onnx::{ExternalDataError, TensorProto, tensor_proto::{DataLocation, DataType}};
///
/// let mut tensor = TensorProto::builder();
/// tensor.set_data_type(DataType::Float.number()).add_dims(4).set_data_location(DataLocation::External);
/// tensor.external_data_mut().push_default().set_key("location").set_value("weights.bin");
/// let external = tensor.external().expect("the tensor is external");
///
/// let folder = tempfile::tempdir()?;
/// assert!(matches!(external.check(folder.path()), Err(ExternalDataError::Missing)));
/// std::fs::write(folder.path().join("weights.bin"), [0; 16])?;
/// assert_eq!(external.check(folder.path())?.length, 16);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ExternalData<'a> {
    tensor: &'a TensorProto,
}

/// The bytes of a file that hold a tensor's elements.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extent {
    /// A regular file in or below the model's folder.
    pub path: PathBuf,
    /// The first byte.
    pub offset: u64,
    /// The number of bytes.
    pub length: u64,
}

impl Extent {
    /// A reader of just these bytes.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened, or the reader cannot be moved to the offset.
    pub fn open(&self) -> io::Result<io::Take<File>> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        Ok(file.take(self.length))
    }
}

impl ModelProto {
    /// Every tensor whose elements are in another file, with its path, such as `graph.initializer[3]`.
    pub fn external_tensors(&self) -> impl Iterator<Item = (String, ExternalData<'_>)> {
        self.placed_tensors().filter_map(|placed| Some((placed.path, placed.tensor.external()?)))
    }

    /// The locations of the files that must go wherever the model goes. [`DataFile::find`] turns one into a path.
    pub fn data_locations(&self) -> BTreeSet<&str> {
        self.external_tensors().flat_map(|(_, external)| external.values("location")).collect()
    }
}

impl TensorProto {
    /// Where the elements are, if they are in another file.
    pub fn external(&self) -> Option<ExternalData<'_>> {
        (self.data_location() == DataLocation::External).then_some(ExternalData { tensor: self })
    }

    fn has_inline_data(&self) -> bool {
        let integers = self.int32_data().len() + self.int64_data().len() + self.uint64_data().len();
        self.raw_data().len() + self.float_data().len() + self.double_data().len() + self.string_data().len() + integers
            > 0
    }
}

impl<'a> ExternalData<'a> {
    /// The tensor whose elements these are.
    pub fn tensor(&self) -> &'a TensorProto {
        self.tensor
    }

    /// The file, relative to the model's folder, as the model states it. Do not open it unchecked.
    pub fn location(&self) -> &'a str {
        self.values("location").next_back().unwrap_or_default()
    }

    /// The first byte; 0 unless stated.
    ///
    /// # Errors
    ///
    /// If what is stated is not a number from 0 to `i64::MAX`.
    pub fn offset(&self) -> Result<u64, ExternalDataError> {
        Ok(self.number("offset")?.unwrap_or(0))
    }

    /// The number of bytes, if stated.
    ///
    /// # Errors
    ///
    /// As [`offset`](Self::offset).
    pub fn length(&self) -> Result<Option<u64>, ExternalDataError> {
        self.number("length")
    }

    /// The bytes that ONNX's loader reads, for a model in `folder`: `length` of them, or else all to the end of the
    /// file. No file is opened, and nothing outside the folder is looked at.
    ///
    /// # Errors
    ///
    /// If the offset or length is not a number, the file [is not found](DataFile::find), or it is too short.
    pub fn locate(&self, folder: impl AsRef<Path>) -> Result<Extent, ExternalDataError> {
        let (offset, stated) = (self.offset()?, self.length()?);
        let DataFile { path, size, .. } = DataFile::find(folder, self.location())?;
        let length = stated.unwrap_or(size.saturating_sub(offset));
        match offset + length {
            needed if needed > size => Err(ExternalDataError::TooShort { size, needed }),
            _ => Ok(Extent { path, offset, length }),
        }
    }

    /// [Locates](Self::locate) the data, and checks that it is just what the tensor needs and that ONNX's checker
    /// accepts it. Like ONNX, this ignores the key `checksum`.
    ///
    /// # Errors
    ///
    /// As [`locate`](Self::locate), or if the tensor holds strings, also has data of its own, or needs another length.
    pub fn check(&self, folder: impl AsRef<Path>) -> Result<Extent, ExternalDataError> {
        if self.tensor.data_type() == DataType::String.number() {
            return Err(ExternalDataError::Strings);
        }
        if self.tensor.has_inline_data() {
            return Err(ExternalDataError::AlsoInline);
        }
        let extent = self.locate(&folder)?;
        for location in self.values("location").rev().skip(1) {
            DataFile::find(&folder, location).map_err(|error| ExternalDataError::EarlierLocation {
                location: location.to_owned(),
                error: Box::new(error),
            })?;
        }
        let Extent { offset, length, .. } = extent;
        // ONNX ignores a surplus only where it unpacks elements of less than a byte.
        let is_packed =
            DataType::from_number(self.tensor.data_type()).and_then(DataType::bits).is_some_and(|bits| bits < 8);
        let suits = |needed| length == needed || (is_packed && length > needed);
        let Some(needed) = self.tensor.data_size().filter(|needed| !suits(*needed)) else { return Ok(extent) };
        Err(match self.length()? {
            Some(stated) => ExternalDataError::WrongLength { stated, needed },
            None if length > needed => ExternalDataError::TooLong { found: length, needed },
            None => ExternalDataError::TooShort { size: offset + length, needed: offset.saturating_add(needed) },
        })
    }

    /// Where a key repeats, the last value counts.
    fn values(&self, key: &'static str) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
        self.tensor.external_data().iter().filter(move |entry| entry.key() == key).map(|entry| entry.value())
    }

    /// ONNX reads a signed number without a plus sign, so two of these add up without overflow.
    fn number(&self, key: &'static str) -> Result<Option<u64>, ExternalDataError> {
        let parse = |value: &str| value.parse::<i64>().ok().filter(|_| !value.starts_with('+'))?.try_into().ok();
        self.values(key).next_back().map(|value| parse(value).ok_or(ExternalDataError::NotANumber(key))).transpose()
    }
}
