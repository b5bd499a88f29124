//! The row that times one small update of a message that is being built.

use std::process::Command;

use anyhow::Result;

use crate::cell::Cell;
use crate::library;
use crate::results::Measurement;
use crate::selection::Selection;

pub const ROW: &str = "update";

pub fn cells(selection: &Selection) -> Result<Vec<Cell>> {
    let pairs = ["count", "map_counter"].into_iter().flat_map(|update| [("wiretree", update), ("prost", update)]);
    let chosen: Vec<_> = pairs.filter(|(library, update)| selection.includes(ROW, library, update)).collect();
    if chosen.is_empty() {
        return Ok(Vec::new());
    }
    let program = library::build_crate("updates")?;
    let cell = |(library, update)| {
        let mut command = Command::new(&program);
        command.args([library, update]);
        let mut trial = move || Ok(String::from_utf8(oracles::output(&mut command)?)?.trim().parse()?);
        // The program fails if its outcome is wrong.
        trial().map(|_| Cell::new(Measurement::new(ROW, library, update), trial))
    };
    chosen.into_iter().map(cell).collect()
}
