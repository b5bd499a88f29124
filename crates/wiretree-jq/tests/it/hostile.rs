//! Filters and data that must end in an answer or an error, on a test thread's small stack.

use crate::sample::{assert_edits, assert_queries, query, sample};

#[test]
fn an_error_about_a_long_value_is_short() {
    assert_queries(
        &format!(r#"blobs: "{}""#, "\\0".repeat(100_000)),
        r#"
        [.blobs[]] | .name => error: cannot index ["AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA... (a long array) with "name"
        try ({a: .blobs[0]} + 1) catch "caught" => "caught"
        "#,
    );
}

#[test]
fn deep_values_take_no_stack() {
    assert_queries(
        "",
        r#"
        try ("[" * 1000000 | fromjson) catch "refused" => "refused"
        "[" * 9000 + "]" * 9000 | fromjson | tojson | length => 18000
        reduce range(50000) as $_ (0; [.]) | . == ., ([..] | length), (tojson | length), contains(.) => true 50001 100001 true
        reduce range(50000) as $_ (0; {a: .}) | . * . | length => 1
        "#,
    );
    assert_edits(
        "",
        "reduce range(150) as $_ (.; {child: .}) => error: in child, messages would nest deeper than the limit of 100",
    );
}

#[test]
fn endless_recursion_is_an_error() {
    assert_queries(
        "",
        "
        def f: 1 + f; f => error: the filter recurses too deeply
        def f: [f]; try f catch 0 => error: the filter recurses too deeply
        def f: f, 1; f => error: the filter recurses too deeply
        def f: if . < 100000 then . + 1 | f end; 0 | f => 100000
        ",
    );
}

#[test]
fn a_deeply_nested_filter_compiles() {
    assert_eq!(query(&sample(""), &format!("{}1{}", "(".repeat(3000), ")".repeat(3000))), "1");
}

#[test]
fn backtracking_is_bounded() {
    let answer = query(&sample(""), r#"try ("a" * 40 | test("^(a|a)*\\1(?=b)")) catch false"#);
    assert!(answer.starts_with("error: the regex ") && answer.contains("backtracks too much"), "{answer}");
}

#[test]
fn what_would_not_fit_in_memory_is_refused() {
    assert_queries(
        "",
        r#"
        "ab" * 1e12 => error: "ab" repeated 1000000000000 times is too long
        [] | .[1e12] = 1 => error: index 1E+12 is out of bounds for []
        2 | until(isinfinite; . * .) => "Infinity"
        "#,
    );
}
