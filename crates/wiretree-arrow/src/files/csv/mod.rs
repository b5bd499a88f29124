//! CSV, as RFC 4180 has it but with lines that end in LF, for spreadsheets and databases alike.

mod value;

use std::io::{self, Write};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Fields, Schema};

use self::value::Printer;
use super::parallel::{self, Backlog};

/// A thread prints so many rows at a time.
const ROWS_AT_A_TIME: usize = 1024;

pub struct CsvWriter<W> {
    out: W,
    backlog: Backlog,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(mut out: W, schema: &Schema, memory: usize) -> io::Result<Self> {
        let mut header = Vec::new();
        for (index, name) in dotted_names(schema.fields()).iter().enumerate() {
            header.extend((index > 0).then_some(b','));
            put_cell(&mut header, name.as_bytes(), true);
        }
        header.push(b'\n');
        out.write_all(&header)?;
        Ok(Self { out, backlog: Backlog::new(memory / 8) })
    }

    pub fn write(&mut self, batch: &RecordBatch) -> io::Result<()> {
        self.backlog.push(batch).map_or(Ok(()), |batches| self.print(&batches))
    }

    pub fn finish(mut self) -> io::Result<W> {
        let batches = self.backlog.take();
        self.print(&batches).map(|()| self.out)
    }

    fn print(&mut self, batches: &[RecordBatch]) -> io::Result<()> {
        let pieces = Vec::from_iter(batches.iter().flat_map(|batch| {
            let starts = (0..batch.num_rows()).step_by(ROWS_AT_A_TIME);
            starts.map(|start| batch.slice(start, ROWS_AT_A_TIME.min(batch.num_rows() - start)))
        }));
        parallel::map(pieces.iter(), lines_of)?.iter().try_for_each(|lines| self.out.write_all(lines))
    }
}

fn dotted_names(fields: &Fields) -> Vec<String> {
    let names = fields.iter().flat_map(|field| match field.data_type() {
        DataType::Struct(parts) => dotted_names(parts).iter().map(|part| format!("{}.{part}", field.name())).collect(),
        _ => vec![field.name().clone()],
    });
    names.collect()
}

/// A column of the file: an array that is no struct.
struct Column<'a> {
    printer: Printer<'a>,
    /// Its own, and those of the structs that it is in.
    nulls: Option<NullBuffer>,
}

fn flatten<'a>(arrays: &'a [ArrayRef], outer: Option<&NullBuffer>, columns: &mut Vec<Column<'a>>) -> io::Result<()> {
    for array in arrays {
        let nulls = NullBuffer::union(outer, array.logical_nulls().as_ref());
        match array.as_struct_opt() {
            Some(parts) => flatten(parts.columns(), nulls.as_ref(), columns)?,
            None => columns.push(Column { printer: Printer::of(array)?, nulls }),
        }
    }
    Ok(())
}

fn lines_of(batch: &RecordBatch) -> io::Result<Vec<u8>> {
    let (mut columns, mut lines, mut cell) = (Vec::new(), Vec::new(), Vec::new());
    flatten(batch.columns(), None, &mut columns)?;
    for row in 0..batch.num_rows() {
        for (index, Column { printer, nulls }) in columns.iter().enumerate() {
            lines.extend((index > 0).then_some(b','));
            if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)) {
                cell.clear();
                printer.plain(row, &mut cell)?;
                put_cell(&mut lines, &cell, printer.is_text());
            } else if columns.len() == 1 {
                // Readers skip a blank line.
                lines.extend(b"\"\"");
            }
        }
        lines.push(b'\n');
    }
    Ok(lines)
}

fn put_cell(line: &mut Vec<u8>, cell: &[u8], is_text: bool) {
    // Some spreadsheets divide cells at a semicolon or a tab too.
    let quote = (cell.is_empty() || cell.iter().any(|byte| b",\"\r\n;\t".contains(byte))).then_some(b'"');
    line.extend(quote);
    line.extend((is_text && looks_like_formula(cell)).then_some(b'\''));
    for part in cell.split_inclusive(|byte| *byte == b'"') {
        line.extend(part);
        line.extend(part.last().filter(|byte| **byte == b'"'));
    }
    line.extend(quote);
}

/// Spreadsheets may trim a cell before they look at it. Apostrophes are passed over as well, so that a program can always
/// get the text back by taking one off.
fn looks_like_formula(text: &[u8]) -> bool {
    let Some(start) = text.iter().position(|byte| !b"' \n".contains(byte)) else { return false };
    let is_wide_sign = |sign: &&str| text[start..].starts_with(sign.as_bytes());
    b"=+-@\t\r".contains(&text[start]) || ["＝", "＋", "－", "＠"].iter().any(is_wide_sign)
}
