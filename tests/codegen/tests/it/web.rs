//! JSON as a web service needs it: types inside `Any`, and the adapters for serde.

use codegen_tests::common::{BadRequest, Status};
use codegen_tests::refunds::Refund;
use codegen_tests::shop::{Order, Search, Span, State};
use wiretree::json::{self, HexBytes, Lenient, Otlp, QueryString};
use wiretree::prelude::*;
use wiretree::well_known::{Any, Struct, Value};

#[test]
fn any_types_are_found_in_the_schemas_of_other_crates() {
    let detail = Any::pack(BadRequest::builder().set_field("id"));
    let order = Order::builder().set_error(Status::builder().add_details(&detail)).set_extra(&detail).build();
    let packed = r#"{"@type":"type.googleapis.com/common.BadRequest","field":"id"}"#;
    let expected = format!(r#"{{"error":{{"details":[{packed}]}},"extra":{packed}}}"#);
    assert_eq!(serde_json::to_string(&order).unwrap(), expected);
    assert_eq!(serde_json::from_str::<Order>(&expected).unwrap(), order);
}

#[test]
fn debug_hides_the_secrets_of_those_types() {
    let order = Order::builder().set_extra(Any::pack(BadRequest::builder().set_password("hunter2"))).build();
    let shown = format!("{order:?}");
    assert!(shown.contains("[REDACTED]") && !shown.contains("hunter2"), "{shown}");
}

#[test]
fn other_types_are_registered_once() {
    let order = Order::builder().set_extra(Any::pack(Refund::builder().set_cents(5))).build();
    assert!(json::to_string(&order).unwrap_err().to_string().contains("refunds.Refund"));
    Any::register::<Refund>();
    let printed = std::thread::scope(|scope| scope.spawn(|| serde_json::to_string(&order)).join()).unwrap().unwrap();
    assert_eq!(printed, r#"{"extra":{"@type":"type.googleapis.com/refunds.Refund","cents":5}}"#);
    assert_eq!(json::parse::<Order>(printed).unwrap(), order);
}

#[test]
fn a_lenient_message_skips_what_is_unknown_and_nothing_else() {
    let input = r#"{"id": "a", "gift": {"wrap": [1]}, "state": "STATE_LOST", "lines": [{"size": 2}]}"#;
    assert!(serde_json::from_str::<Order>(input).is_err());
    let order: Lenient<Order> = serde_json::from_str(input).unwrap();
    assert_eq!(serde_json::to_string(&order).unwrap(), r#"{"id":"a","lines":[{}]}"#);
    assert!(serde_json::from_str::<Lenient<Order>>(r#"{"id": 1}"#).is_err());
}

fn search(query: &str) -> Result<String, String> {
    let QueryString(search): QueryString<Search> =
        serde_urlencoded::from_str(query).map_err(|error| error.to_string())?;
    Ok(json::to_string(&search).unwrap())
}

#[test]
fn a_query_string_fills_every_kind_of_field() {
    for (query, expected) in [
        ("", "{}"),
        ("verbose=true&text=true&page_size=20", r#"{"text":"true","pageSize":20,"verbose":true}"#),
        ("verbose=0&paid=false&pageSize=-1&text=a+%22b", r#"{"text":"a \"b","pageSize":-1,"paid":false}"#),
        ("states=STATE_PAID", r#"{"states":["STATE_PAID"]}"#),
        ("states=2&text=x&states[]=STATE_OPEN", r#"{"text":"x","states":["STATE_PAID","STATE_OPEN"]}"#),
        ("labels[a.b]=1&labels.c.d=2", r#"{"labels":{"a.b":"1","c.d":"2"}}"#),
        ("lines[7].item=tea&lines.7.count=2", r#"{"lines":{"7":{"item":"tea","count":2}}}"#),
        ("unless.unless.verbose=1&unless[text]=x", r#"{"unless":{"text":"x","unless":{"verbose":true}}}"#),
        ("after=2024-05-17T09:30:00Z&mask=a,bC", r#"{"after":"2024-05-17T09:30:00Z","mask":"a,bC"}"#),
        ("token=+/8=", r#"{"token":"+/8="}"#),
    ] {
        assert_eq!(search(query).as_deref(), Ok(expected), "{query}");
    }
}

#[test]
fn a_bad_parameter_is_named() {
    for (query, expected) in [
        ("verbose=maybe", "verbose: expected `true` or `false`, found `\"maybe\"`"),
        ("utm_source=mail", "expected a field of shop.Search, found `utm_source`"),
        ("page_size=1&pageSize=2", "the parameter `page_size` is given twice"),
        ("text.x=1", "the parameter `text.x` goes on past a field that has no fields of its own"),
        ("unless=1", "the parameter `unless` is a message, so its name must go on to one of that message's fields"),
        ("labels=1", "the parameter `labels` is a map, so its name must go on to a key in brackets"),
        (
            "states[0]=1",
            "the parameter `states[0]` goes on into a list, which takes only its own name, once for each value",
        ),
    ] {
        assert_eq!(search(query).unwrap_err(), expected);
    }
    assert!(search(&format!("{}text=x", "unless.".repeat(100))).is_ok());
    assert!(search(&format!("{}text=x", "unless.".repeat(100_000))).unwrap_err().ends_with("depth limit of 100"));
}

#[test]
fn a_struct_takes_any_parameters_and_the_other_well_known_forms_none() {
    let QueryString(all): QueryString<Struct> = serde_urlencoded::from_str("a=1&fields.b=x").unwrap();
    assert_eq!(json::to_string(&all).unwrap(), r#"{"a":"1","fields.b":"x"}"#);
    let error = serde_urlencoded::from_str::<QueryString<Value>>("a=1").unwrap_err();
    assert_eq!(error.to_string(), "a query string cannot be a google.protobuf.Value");
}

#[test]
fn no_parameter_name_causes_a_panic() {
    let pieces = ["unless", "lines", "labels", "states", "paid", "text", "1", "é", ".", "[", "]", "=1&"];
    let mut rng = fastrand::Rng::with_seed(3);
    let mut query = || (0..rng.usize(..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect::<String>() + "=1";
    assert!((0..5000).filter(|_| search(&query()).is_ok()).count() > 100);
}

#[test]
fn adapters_nest() {
    let search: QueryString<Lenient<HexBytes<Search>>> = serde_urlencoded::from_str("utm.a=1&token=00fF").unwrap();
    assert_eq!(search.token(), [0, 255]);
}

fn span() -> Span {
    let mut span = Span::builder();
    span.set_trace_id([0xab; 2]).set_span_id([1]).set_parent_span_id([2]).set_state(State::Paid).set_payload([3]);
    span.add_links(Span::builder().set_span_id([4]))
        .add_digests([5])
        .put_named_keys("k", [6])
        .set_start(u64::MAX)
        .build()
}

#[test]
fn opentelemetry_has_only_its_ids_as_hex() {
    let expected = concat!(
        r#"{"traceId":"abab","spanId":"01","parentSpanId":"02","state":2,"payload":"Aw==","links":[{"spanId":"04"}],"#,
        r#""digests":["BQ=="],"namedKeys":{"k":"Bg=="},"start":"18446744073709551615"}"#
    );
    assert_eq!(serde_json::to_string(&Otlp(span())).unwrap(), expected);
    let received = expected.replace("abab", "ABab").replacen('{', r#"{"newer":1,"#, 1);
    assert_eq!(serde_json::from_str::<Otlp<Span>>(&received).unwrap().0, span());
    assert_eq!(json::parse_with::<Span>(received, &json::Options::otlp()).unwrap(), span());
}

#[test]
fn hex_is_for_all_bytes_or_for_the_fields_that_are_named() {
    let all = serde_json::to_string(&HexBytes(span())).unwrap();
    assert!(
        all.contains(r#""payload":"03","links":[{"spanId":"04"}],"digests":["05"],"namedKeys":{"k":"06"}"#),
        "{all}"
    );
    assert_eq!(serde_json::from_str::<HexBytes<Span>>(&all).unwrap().0, span());

    let options = json::Options::new().hex_fields(["shop.Span.digests"]).hex_fields(["namedKeys"]);
    let some = json::to_string_with(&span(), &options).unwrap();
    assert!(some.contains(r#""links":[{"spanId":"BA=="}],"digests":["05"],"namedKeys":{"k":"06"}"#), "{some}");
    assert_eq!(json::parse_with::<Span>(some, &options).unwrap(), span());
}

#[test]
fn what_is_not_hex_is_refused() {
    for text in ["abc", "0x01", "+1", "q6s=", "é"] {
        let error = json::parse_with::<Span>(format!(r#"{{"traceId":"{text}"}}"#), &json::Options::otlp()).unwrap_err();
        assert_eq!(error.message(), format!("expected a string of hex digits in pairs, found `\"{text}\"`"));
    }
}

#[test]
fn an_edited_file_keeps_the_case_of_its_hex() {
    let edited = Span::builder().set_trace_id([0xcd]).set_span_id([0xef]).build();
    let text =
        json::Editor::new(&json::Options::otlp()).edit(r#"{"traceId": "AB", "spanId": "ab"}"#, &edited).unwrap().text;
    assert_eq!(text, br#"{"traceId": "CD", "spanId": "ef"}"#);
}

#[test]
fn any_options_reach_serde() {
    let options = json::Options::new().schema_names(true).unquoted_int64(true);
    let value = json::serialize_with(&span(), serde_json::value::Serializer, &options).unwrap();
    assert_eq!((value["start"].as_u64(), value["span_id"].as_str()), (Some(u64::MAX), Some("AQ==")));
    assert_eq!(json::deserialize_with::<Span, _>(value, &options).unwrap(), span());
}
