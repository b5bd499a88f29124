//! Functions that the calling program adds, and their lazy lists.

use std::error::Error;

use wiretree_jq::{Filter, Function, Host, Printer, Value};

use crate::sample::{assert_cases, sample};

/// Runs `code` on an array of two messages, from the files `a` and `b`.
fn query(code: &str) -> String {
    let counting = |name, len, longest_walk| {
        Function::new(name, move |_| Ok(Value::lazy_list(len, longest_walk, |index| (index as i128).into())))
    };
    let functions = vec![
        counting("few", 3, 3),
        counting("many", u32::MAX as usize, usize::MAX),
        counting("bounded", 1 << 28, 2),
        Function::new("file", |input| Ok(Value::object([("name", input.file_name.unwrap().to_owned().into())]))),
        Function::new("refuse", |_| Err("no".to_owned())),
    ];
    let mut output = Vec::new();
    let ran = Filter::compile_with(code, [], Host::default(), functions).map_err(Box::from).and_then(|filter| {
        let inputs = ["a", "b"].map(|name| {
            filter.set_origin(Some(name), 0);
            filter.input(sample(""))
        });
        filter.run_alone(Value::from_iter(inputs), |value| {
            Ok::<_, Box<dyn Error>>(Printer::default().write(&mut output, &value)?)
        })
    });
    ran.map_or_else(
        |error| error.to_string().lines().next().unwrap().to_owned(),
        |()| String::from_utf8(output).unwrap(),
    )
}

#[test]
fn a_function_gets_a_message_and_its_file() {
    let cases = r#"
        map(file) => [{"name":"a"},{"name":"b"}]
        few => few needs a message, not [{},{}]
        .[0] | try refuse catch . => ".: no"
        def few: 1; few => 1
        _added(9) => cannot use 9 as added function
        refus => in the filter: the function refus/0 is not defined; did you mean refuse/0?
    "#;
    assert_cases(cases, query);
}

#[test]
fn a_lazy_list_is_read_only_where_it_is_asked() {
    let cases = "
        [length, .[-1], has(7), first(.[] | select(. > 2))] => [4294967295,4294967294,true,3]
        .[5:][1:] | [length, .[:2], .[4294967289]] => [4294967289,[6,7],null]
        . == [0] => false
    ";
    assert_cases(cases, |code| query(&format!(".[0] | many | {code}")));
}

#[test]
fn a_lazy_list_that_is_too_long_is_not_held() {
    for code in [". + [1]", "[1] + .", ". - [1]", ".[0] = 1", ".[:1] = []", "del(.[0])"] {
        assert_eq!(query(&format!(".[0] | many | {code}")), "4294967295 elements are too many to hold; take a slice");
    }
    assert_eq!(query(".[0] | many | try sort catch 0"), "0");
}

#[test]
fn no_filter_goes_through_more_of_a_lazy_list_than_it_allows() {
    let codes =
        ". ; {a: .} ; .[] ; [.[]] ; map(1) ; .[1:4] ; keys ; add ; max ; reverse ; sort ; . + . ; . == . ; .[[1]]
        ; contains([-1]) ; index(-1) ; to_entries ; [paths] ; [..] ; tojson ; tostring ; @csv ; tobytes ; [.] | flatten
        ; [.] | transpose ; [., .] | unique | length ; .[0] = 1 ; .[] += 1 ; del(.[0]) ; [tostream] ; try add catch 0";
    for code in codes.split(';') {
        let answer = query(&format!(".[0] | bounded | {code}"));
        assert!(
            answer.ends_with(" elements are too many to go through; take a slice of at most 2"),
            "{code}: {answer}"
        );
    }
    assert_eq!(query(".[0] | bounded | [length, .[-1], (.[5:7] | reverse)]"), "[268435456,268435455,[6,5]]");
}

#[test]
fn a_lazy_list_acts_as_an_array() {
    let codes = ". ; type ; keys ; add ; max ; reverse ; sort ; unique ; . + . ; . - [1] ; . == [0, 1, 2] ; . < [1] ; .[[1]]
        ; contains([2]) ; index(2) ; to_entries ; [paths] ; [..] ; tojson ; @csv ; tobytes ; implode ; [.] | flatten
        ; .[1] = 7 ; .[] += 1 ; .[1:] = [] ; .[1:][0] = 7 ; del(.[0]) ; del(.[1:]) ; {a: .} | del(.a[0]) ; .a ; . as [$x, $y] | $y";
    for code in codes.split(';') {
        assert_eq!(query(&format!(".[0] | few | {code}")), query(&format!("[0, 1, 2] | {code}")), "{code}");
    }
}
