//! Seeded variations of the schemas in the tables. `tests/interop/` uses this module too.

use fastrand::Rng;

use super::cases::{Case, MAIN};

/// Words and numbers, and every other byte alone.
fn pieces(text: &[u8]) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.chunk_by(|a, b| is_word(a) && is_word(b)).collect()
}

/// One of `cases` with a small slip in it, which may or may not be an error.
pub fn slip(cases: &[Case], rng: &mut Rng) -> Case {
    let mut case = cases[rng.usize(..cases.len())].clone();
    let donor = &cases[rng.usize(..cases.len())].files[MAIN];
    let text = [&case.files[MAIN][..], b";"].concat();
    let (mut own, donor) = (pieces(&text), pieces(donor));
    let solid: Vec<_> = (0..own.len()).filter(|&index| !own[index].trim_ascii().is_empty()).collect();
    let at = solid[rng.usize(..solid.len())];
    // Words replace words and numbers replace numbers, so that many mutants get past the parser.
    let class =
        |piece: &[u8]| (piece[0].is_ascii_digit(), piece[0].is_ascii_uppercase(), piece[0].is_ascii_lowercase());
    let pool = if rng.bool() { own.clone() } else { donor };
    let alike: Vec<_> = pool.iter().filter(|piece| class(piece) == class(own[at])).collect();
    match (rng.u8(..8), rng.choice(alike)) {
        (0, _) | (_, None) => drop(own.remove(at)),
        (1, _) => {
            let length = own[at..].iter().position(|piece| piece == b";").map_or(1, |end| end + 1);
            let start = own[..at].iter().rposition(|piece| piece == b";" || piece == b"{").map_or(0, |end| end + 1);
            own.drain(start..at + length);
        }
        (2, Some(piece)) => own.insert(at, piece),
        (_, Some(piece)) => own[at] = piece,
    }
    case.files.insert(MAIN.to_owned(), own.concat());
    case
}

/// A valid schema with comments, tabs and line ends of every kind between its tokens.
pub fn commented(rng: &mut Rng) -> Vec<u8> {
    const TOKENS: &str = "syntax = 'proto2' ; ; package a ; option java_package = 'a' ; message A { ; option deprecated \
        = true ; optional int32 a = 1 [ default = 1 ] ; ; oneof o { int32 b = 2 ; } optional group G = 3 { } reserved 4 \
        ; extensions 5 ; enum E { X = 0 ; reserved 'Y' ; } ; } extend A { optional A e = 5 ; } service S { rpc M ( A ) \
        returns ( A ) { ; option deprecated = true ; } rpc N ( A ) returns ( A ) ; }";
    const FILLERS: [&str; 12] = [
        "\n",
        "\n",
        "\r\n",
        "\t",
        " ",
        "// # é\n",
        "//\n",
        "/* # */",
        "/**/",
        "/* #\n\t* #\n */",
        "/*** #\n**/",
        "\n\n",
    ];
    let mut text = String::from(if rng.bool() { "\u{feff}" } else { "" });
    for (index, token) in TOKENS.split(' ').chain([""]).enumerate() {
        for _ in 0..rng.usize(..5) {
            text += &FILLERS[rng.usize(..FILLERS.len())].replace('#', &index.to_string());
        }
        text.extend([token, " "]);
    }
    text += if rng.bool() { "// no line end" } else { "" };
    text.into_bytes()
}

/// How many mutants a test makes: `usual`, unless the variable `MUTANTS` asks for a longer run.
pub fn count(usual: usize) -> usize {
    std::env::var("MUTANTS").map_or(usual, |count| count.parse().expect("MUTANTS is a number"))
}
