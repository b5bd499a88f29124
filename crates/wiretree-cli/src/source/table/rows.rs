//! The rows of a table as the bytes of a delimited stream.

use std::io::{self, Cursor, Read};
use std::sync::{Arc, Mutex, PoisonError};

use wiretree_arrow::Encoder;
use wiretree_arrow::arrow_array::RecordBatch;
use wiretree_arrow::files::{Ahead, TableReader};
use wiretree_records::ErrorKind;

use super::{Damage, mapping_damage};

/// What has ended a stream. Of an error that passes through `Read`, only the words arrive, and not the place.
#[derive(Clone, Default)]
pub struct Failure(Arc<Mutex<Option<Damage>>>);

impl Failure {
    pub fn take(&self) -> Option<Damage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn keep(&self, damage: Damage) -> io::Error {
        if let ErrorKind::Io(_) = damage.kind() {
            return damage.into();
        }
        let error = io::Error::new(io::ErrorKind::InvalidData, damage.kind().to_string());
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(damage);
        error
    }
}

pub struct Rows {
    pieces: Box<dyn Iterator<Item = Result<Vec<u8>, Damage>> + Send>,
    current: Cursor<Vec<u8>>,
    failure: Failure,
}

impl Rows {
    /// One thread decodes the file and another encodes the messages, both ahead of the reader.
    pub fn of_file(batches: TableReader, encoder: Encoder, failure: Failure) -> io::Result<Self> {
        let pieces = Ahead::of(encode_all(Ahead::of(batches)?, encoder))?;
        Ok(Self { pieces: Box::new(pieces), current: Cursor::default(), failure })
    }

    /// The reader's own thread waits for the pipe, and so passes on its output first.
    pub fn of_pipe(batches: TableReader, encoder: Encoder, failure: Failure) -> Self {
        Self { pieces: Box::new(encode_all(batches, encoder)), current: Cursor::default(), failure }
    }
}

impl Read for Rows {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.current.position() == self.current.get_ref().len() as u64
            && let Some(piece) = self.pieces.next()
        {
            self.current = Cursor::new(piece.map_err(|damage| self.failure.keep(damage))?);
        }
        self.current.read(buffer)
    }
}

fn encode_all(
    batches: impl Iterator<Item = io::Result<RecordBatch>>,
    encoder: Encoder,
) -> impl Iterator<Item = Result<Vec<u8>, Damage>> {
    batches.flat_map(move |batch| {
        let (records, damage) = batch.map_or_else(|error| (Vec::new(), Some(error.into())), |it| encode(it, &encoder));
        std::iter::once(Ok(records)).chain(damage.map(Err))
    })
}

/// The rows before the first that is no message, and what is wrong with that.
fn encode(mut batch: RecordBatch, encoder: &Encoder) -> (Vec<u8>, Option<Damage>) {
    let (mut records, mut damage) = (Vec::new(), None);
    while batch.num_rows() > 0 {
        match encoder.encode(&batch) {
            Ok(rows) => {
                records.reserve(rows.value_data().len() + 2 * batch.num_rows());
                for row in rows.iter().flatten() {
                    wiretree::stream::write_record(&mut records, row).expect("a vector takes all");
                }
                break;
            }
            Err(error) => {
                let sound = error.row().filter(|row| *row < batch.num_rows() as u64).unwrap_or(0);
                (batch, damage) = (batch.slice(0, sound as usize), Some(mapping_damage(error)));
            }
        }
    }
    (records, damage)
}
