//! Functions that the calling program adds, and their lazy lists.

use wiretree_jq::{Error, Filter, Function, Host, Printer, Value};

use crate::sample::{assert_cases, sample};

/// Runs `code` on an array of two messages, from the files `a` and `b`.
fn query(code: &str) -> String {
    let counting = |name, len| Function::new(name, move |_| Ok(Value::lazy_list(len, |index| (index as i128).into())));
    let functions = vec![
        counting("few", 3),
        counting("many", u32::MAX as usize),
        Function::new("file", |input| Ok(Value::object([("name", input.file_name.unwrap().to_owned().into())]))),
        Function::new("refuse", |_| Err("no".to_owned())),
    ];
    let mut output = Vec::new();
    let ran = Filter::compile_with(code, [], Host::default(), functions).and_then(|filter| {
        let inputs = ["a", "b"].map(|name| {
            filter.set_origin(Some(name), 0);
            filter.input(sample(""))
        });
        filter.run_alone(Value::from_iter(inputs), |value| {
            Printer::default().write(&mut output, &value).unwrap();
            Ok::<_, Error>(())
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
fn a_lazy_list_acts_as_an_array() {
    let codes = ". ; type ; keys ; add ; max ; reverse ; sort ; unique ; . + . ; . - [1] ; . == [0, 1, 2] ; . < [1] ; .[[1]]
        ; contains([2]) ; index(2) ; to_entries ; [paths] ; [..] ; tojson ; @csv ; tobytes ; implode ; [.] | flatten
        ; .[1] = 7 ; .[] += 1 ; .[1:] = [] ; .[1:][0] = 7 ; del(.[0]) ; del(.[1:]) ; {a: .} | del(.a[0]) ; .a ; . as [$x, $y] | $y";
    for code in codes.split(';') {
        assert_eq!(query(&format!(".[0] | few | {code}")), query(&format!("[0, 1, 2] | {code}")), "{code}");
    }
}
