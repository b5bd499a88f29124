//! Arrow's IPC file and stream, with the checks that the library leaves out.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use arrow_array::RecordBatch;
use arrow_ipc::reader::{FileReader, StreamReader, read_footer_length};
use arrow_schema::{ArrowError, SchemaRef};

/// The library fills as much memory as the footer claims for a batch, so a wrong byte there could take gigabytes.
pub fn open_file(mut file: File) -> Result<FileReader<BufReader<File>>, ArrowError> {
    let mut trailer = [0; 10];
    let footer_end = file.seek(SeekFrom::End(-(trailer.len() as i64)))?;
    file.read_exact(&mut trailer)?;
    let footer_size = read_footer_length(trailer)?;
    file.seek(SeekFrom::End(-((trailer.len() + footer_size) as i64)))?;
    let mut footer = vec![0; footer_size];
    file.read_exact(&mut footer)?;
    let footer =
        arrow_ipc::root_as_footer(&footer).map_err(|_| ArrowError::IpcError("its footer is damaged".into()))?;
    let mut blocks = footer.recordBatches().into_iter().chain(footer.dictionaries()).flatten();
    if blocks.any(|block| (block.bodyLength() as u64).saturating_add(block.metaDataLength() as u64) > footer_end) {
        return Err(ArrowError::IpcError("its footer lists a batch that is larger than the file".into()));
    }
    FileReader::try_new_buffered(file, None)
}

/// The library takes a stream that is cut between two batches for whole, and ignores what follows its end. This does not.
pub struct WholeStream<R>(StreamReader<Watched<BufReader<R>>>);

impl<R: Read> WholeStream<R> {
    pub fn new(input: R) -> Result<Self, ArrowError> {
        StreamReader::try_new(Watched { input: BufReader::new(input), has_ended: false }, None).map(Self)
    }

    pub fn schema(&self) -> SchemaRef {
        self.0.schema()
    }

    fn check_end(&mut self) -> io::Result<()> {
        let Watched { input, has_ended } = self.0.get_mut();
        let cause = match *has_ended {
            true => "it ends without its last marker, so it may be cut short",
            false if input.fill_buf()?.is_empty() => return Ok(()),
            false => "more follows its last marker",
        };
        Err(io::Error::new(io::ErrorKind::InvalidData, cause))
    }
}

impl<R: Read> Iterator for WholeStream<R> {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().or_else(|| self.check_end().err().map(|error| Err(error.into())))
    }
}

/// Notes whether more was asked of an input than it had.
struct Watched<R> {
    input: R,
    has_ended: bool,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.has_ended |= count == 0 && !buffer.is_empty();
        Ok(count)
    }
}

/// Gives back the system's own error, or else one of the kind `InvalidData`.
pub fn io_error(error: ArrowError) -> io::Error {
    let cause = match error {
        ArrowError::IoError(_, error) => return error,
        ArrowError::IpcError(cause) | ArrowError::ParseError(cause) => cause,
        ArrowError::ParquetError(cause) => cause.trim_start_matches("Parquet error: ").to_owned(),
        other => other.to_string(),
    };
    io::Error::new(io::ErrorKind::InvalidData, cause)
}
