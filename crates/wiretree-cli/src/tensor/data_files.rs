//! Getting at the data that ONNX's tensors keep in other files.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use wiretree_onnx::Extent;

use super::TensorMessage;
use crate::input::Input;
use crate::model;

/// Data up to this size is copied, so that any number of such tensors can be held with no file open.
const LARGEST_COPIED: u64 = 1 << 20;

/// Opens data files as inputs, so that they are watched for changes like their models, and large ones are mapped.
#[derive(Debug, Default)]
pub struct DataFiles {
    /// The last file that was taken whole, in which the next tensor is likely to lie as well.
    last: Mutex<Option<(PathBuf, Bytes)>>,
}

impl DataFiles {
    /// Gives a tensor of the model in `model_file` its data, if that is external.
    pub fn load(&self, mut tensor: TensorMessage, model_file: &Path) -> Result<TensorMessage> {
        if let TensorMessage::Onnx(message, data) = &mut tensor
            && let Some(external) = message.external()
        {
            let extent = external.locate(model::folder(model_file)).map_err(anyhow::Error::from);
            let read = extent.and_then(|extent| self.read(&extent));
            *data = Some(read.with_context(|| format!("external data {:?}", external.location()))?);
        }
        Ok(tensor)
    }

    fn read(&self, extent: &Extent) -> Result<Bytes> {
        // A data file may be called `-` too.
        let open = || Input::open(&Path::new(".").join(&extent.path));
        if extent.length <= LARGEST_COPIED {
            let (input, mut data) = (open()?, Vec::with_capacity(extent.length as usize));
            input.file().context("it is no longer a file")?.as_file().seek(SeekFrom::Start(extent.offset))?;
            input.take(extent.length).read_to_end(&mut data)?;
            return Ok(data.into());
        }
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let whole = match last.take() {
            Some((path, whole)) if path == extent.path => whole,
            _ => open()?.into_bytes(None)?,
        };
        *last = Some((extent.path.clone(), whole.clone()));
        let end = extent.offset + extent.length;
        ensure!(end <= whole.len() as u64, "the file changed while it was being read");
        Ok(whole.slice(extent.offset as usize..end as usize))
    }
}
