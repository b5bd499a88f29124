//! Mesos resources as text and JSON, and the arithmetic on two lines of them.

#![no_main]

use wiretree_mesos::Resources;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let (a, b) = text.split_once('\n').unwrap_or((&text, ""));
    let (Ok(a), Ok(b)) = (Resources::parse(a), Resources::parse(b)) else { return };
    assert!(a.contains(&a), "{a}");
    assert_eq!(Resources::from_messages(a.to_messages()).unwrap().len(), a.len(), "{a}");
    assert!((a.clone() - a.clone()).is_empty(), "{a}");
    _ = ((a.clone() + b.clone()).to_string(), (a - b).summary());
});
