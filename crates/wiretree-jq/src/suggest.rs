//! "Did you mean" for names that a user typed.

/// The candidate that `typed` most likely stands for. Case and underscores cost nothing, and a dotted name is also
/// found by its last parts alone.
pub fn nearest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let fold = |name: &str| name.replace('_', "").to_lowercase();
    let typed = fold(typed);
    let likeness = |candidate: &str| {
        let candidate = fold(candidate);
        let tails = candidate.match_indices('.').map(|(dot, _)| &candidate[dot + 1..]);
        let likeness = |name: &str| {
            let is_prefix = typed.len() >= 3 && name.starts_with(&typed);
            let edits = strsim::normalized_damerau_levenshtein(&typed, name);
            if is_prefix { 0.6 + 0.3 * edits } else { edits }
        };
        tails.map(|tail| likeness(tail) * 0.99).fold(likeness(&candidate), f64::max)
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate.as_ref()), candidate));
    scored.filter(|(score, _)| *score >= 0.6).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}

/// What to add to an error about `typed`: the nearest candidate, or else what there is to choose from.
pub fn advice<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> String {
    let candidates: Vec<S> = candidates.into_iter().collect();
    match nearest(typed, &candidates) {
        Some(near) => format!("; did you mean {}?", near.as_ref()),
        None if candidates.is_empty() => String::new(),
        None => format!("; it has {}", some_of(&candidates)),
    }
}

/// The names with commas between, cut short if they are many.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 16;
    let listed = names.iter().take(MOST).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > MOST { format!("{listed} and {} more", names.len() - MOST) } else { listed }
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn finds_slips_other_cases_and_short_forms() {
        let names = ["onnx.ModelProto", "onnx.NodeProto", "op_type", "name", "doc_string"];
        for (typed, meant) in [
            ("onnx.ModelPorto", "onnx.ModelProto"),
            ("NodeProto", "onnx.NodeProto"),
            ("onnx.Model", "onnx.ModelProto"),
            ("OPTYPE", "op_type"),
            ("nmae", "name"),
            ("doc", "doc_string"),
        ] {
            assert_eq!(nearest(typed, names), Some(meant), "{typed}");
        }
        assert_eq!(nearest("weights", names), None);
    }
}
