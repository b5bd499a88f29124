//! Reads the tables in `tests/schemas`, whose README gives the format. `tests/interop/` uses this module too.

use std::collections::HashMap;

pub const MAIN: &str = "main.proto";

#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    pub files: HashMap<String, Vec<u8>>,
    /// The file, line and column of the `»`.
    pub place: Option<(String, usize, usize)>,
    pub error: String,
    pub shown: Vec<String>,
    pub warnings: Vec<String>,
}

impl Case {
    fn add_line(&mut self, file: &str, line: &str) {
        let text = self.files.entry(file.to_owned()).or_default();
        if let Some((before, _)) = line.split_once('»') {
            let row = text.iter().filter(|&&byte| byte == b'\n').count() + 1;
            self.place = Some((file.to_owned(), row, before.chars().count() + 1));
        }
        for (index, piece) in line.replace('»', "").split(['‹', '›']).enumerate() {
            match index % 2 {
                0 => text.extend(piece.bytes()),
                _ => text.push(u8::from_str_radix(piece, 16).expect("two hexadecimal digits")),
            }
        }
        text.push(b'\n');
    }
}

pub fn invalid() -> Vec<Case> {
    read(&[
        include_str!("../schemas/invalid/tokens.txt"),
        include_str!("../schemas/invalid/files.txt"),
        include_str!("../schemas/invalid/names.txt"),
        include_str!("../schemas/invalid/messages.txt"),
        include_str!("../schemas/invalid/enums.txt"),
        include_str!("../schemas/invalid/extensions.txt"),
        include_str!("../schemas/invalid/options.txt"),
        include_str!("../schemas/invalid/editions.txt"),
    ])
}

pub fn valid() -> Vec<Case> {
    read(&[
        include_str!("../schemas/valid/syntax.txt"),
        include_str!("../schemas/valid/options.txt"),
        include_str!("../schemas/valid/editions.txt"),
        include_str!("../schemas/valid/vendored.txt"),
    ])
}

fn read(tables: &[&str]) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    let (mut first_line, mut file) = ("", None);
    for line in tables.iter().flat_map(|table| table.lines()) {
        let (marker, rest) = line.split_once(' ').unwrap_or((line, ""));
        match (marker, cases.last_mut()) {
            ("=", _) => (first_line, file) = (rest, None),
            ("#", _) => {
                let files = HashMap::from([(MAIN.to_owned(), Vec::new())]);
                let mut case = Case { name: rest.to_owned(), files, ..Case::default() };
                if !first_line.is_empty() {
                    case.add_line(MAIN, first_line);
                }
                cases.push(case);
                file = Some(MAIN);
            }
            ("---", _) => file = Some(rest),
            ("!", Some(case)) => case.error = rest.to_owned(),
            ("?", Some(case)) => case.shown.push(rest.to_owned()),
            ("~", Some(case)) => case.warnings.push(rest.to_owned()),
            (_, Some(case)) if let Some(file) = file => case.add_line(file, line),
            _ => assert!(line.is_empty(), "`{line}` is in no case"),
        }
    }
    cases
}
