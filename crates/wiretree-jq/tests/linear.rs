//! Edits take work in proportion to their size. The measure is the bytes allocated, which a copy for each step drives up
//! and which does not depend on the machine. This is a program of its own, so that no other test allocates meanwhile.

use std::alloc::System;

use cap::Cap;

#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "it/sample.rs"]
mod sample;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

const EDITS: [&str; 15] = [
    "del(.slots[].big)",
    "del(.counts[] | select(. % 2 == 0))",
    ".counts |= with_entries(.value += 1)",
    ".kids[] |= select(.big % 2 == 0)",
    ".kids -= [.kids[] | select(.big % 2 == 0)]",
    r#"reduce paths(strings) as $path (.; setpath($path; "x"))"#,
    "reduce (.counts | keys[]) as $key (.; del(.counts[$key]))",
    "reduce .nums[] as $n (.; .kids[$n].big += 1)",
    r#"reduce .nums[] as $n (.; .tags += ["x"])"#,
    r#"reduce .nums[] as $n (.; .name += "x" * 500)"#,
    r#"reduce .nums[] as $n (.; .counts += {"new \($n)": 1})"#,
    "reduce .nums[] as $n (.; .child.kids += [{big: $n}])",
    "reduce .nums[] as $n (.; .json.list += [$n])",
    ".json.list = .nums | .json.list[] += 1",
    r#".counts = reduce .nums[] as $n ({}; .["\($n)"] += 1) | .nums = reduce .nums[] as $n ([]; . + [$n])"#,
];

#[test]
fn four_times_the_data_takes_four_times_the_work() {
    let [small, large] = [400, 1600].map(|count| {
        let entry = |n| {
            format!(
                r#"nums: {n} kids {{ name: "k" big: {n} }} counts {{ key: "k{n}" value: {n} }}
                slots {{ key: {n} value {{ big: 1 }} }} "#
            )
        };
        sample::sample(&(0..count).map(entry).collect::<String>())
    });
    let allocated = |message, code| {
        let before = ALLOCATOR.total_allocated();
        sample::edit(message, code).unwrap();
        ALLOCATOR.total_allocated() - before
    };
    for code in EDITS {
        let compiling = allocated(&small, ".");
        let [small, large] = [&small, &large].map(|message| allocated(message, code) - compiling);
        assert!(large < 6 * small, "{code}: {small} bytes, and then {large}");
    }
}
