//! jq's dialect of regular expressions, which is Perl's, in that of the library that runs them.

/// POSIX classes know all of Unicode in jq, and only ASCII in the library.
const POSIX_CLASSES: [(&str, &str); 12] = [
    ("alnum", r"\p{Alphabetic}\p{Nd}"),
    ("alpha", r"\p{Alphabetic}"),
    ("blank", r"\p{Zs}\t"),
    ("cntrl", r"\p{Cc}"),
    ("digit", r"\d"),
    ("graph", r"[^\s\p{Cc}\p{Cn}]"),
    ("lower", r"\p{Lowercase}"),
    ("print", r"[^\s\p{Cc}\p{Cn}]\p{Zs}"),
    ("punct", r"\p{P}[:punct:]"),
    ("space", r"\s"),
    ("upper", r"\p{Uppercase}"),
    ("word", r"\w"),
];

/// `$` also matches before a final line feed. That takes a look-ahead, and with it the slower engine, so it is spelled out
/// only for text that has one.
pub fn translate(pattern: &str, ends_in_line_feed: bool) -> String {
    let (mut out, mut rest) = (String::new(), pattern);
    while let Some(c) = take(&mut rest) {
        match c {
            '\\' if let Some(after) = rest.strip_prefix('Z') => {
                out.push_str(r"(?=\n?\z)");
                rest = after;
            }
            '\\' => escape(&mut rest, &mut out),
            '[' => class(&mut rest, &mut out),
            '$' if ends_in_line_feed => out.push_str(r"(?:$|(?=\n\z))"),
            '{' if rest.starts_with(',') => out.push_str(r"\{"),
            _ => out.push(c),
        }
    }
    out
}

fn take(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

/// After a backslash.
fn escape(rest: &mut &str, out: &mut String) {
    match take(rest) {
        Some('Q') => {
            let (literal, after) = rest.split_once(r"\E").unwrap_or((rest, ""));
            out.push_str(&fancy_regex::escape(literal));
            *rest = after;
        }
        Some(letter @ ('h' | 'H')) => out.push(letter),
        other => out.extend(['\\'].into_iter().chain(other)),
    }
}

/// After an opening bracket. Classes do not nest, and have no set operations.
fn class(rest: &mut &str, out: &mut String) {
    out.push('[');
    for first in ["^", "]"] {
        if let Some(after) = rest.strip_prefix(first) {
            out.push_str(if first == "]" { r"\]" } else { first });
            *rest = after;
        }
    }
    while let Some(c) = take(rest) {
        match c {
            '[' if let Some((name, after)) = rest.strip_prefix(':').and_then(|named| named.split_once(":]")) => {
                match POSIX_CLASSES.iter().find(|(known, _)| *known == name.trim_start_matches('^')) {
                    Some((_, members)) => {
                        out.push_str(&format!("[{}{members}]", if name.starts_with('^') { "^" } else { "" }))
                    }
                    None => out.push_str(&format!("[:{name}:]")),
                }
                *rest = after;
            }
            '\\' => escape(rest, out),
            '[' | '&' | '~' => out.extend(['\\', c]),
            // A hyphen after a class such as `\w` begins no range.
            '-' if out.ends_with(['-', ']']) || ["\\w", "\\d", "\\s"].iter().any(|class| out.ends_with(class)) => {
                out.push_str(r"\-")
            }
            ']' => return out.push(c),
            _ => out.push(c),
        }
    }
}
