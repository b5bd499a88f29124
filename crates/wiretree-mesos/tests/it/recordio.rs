use std::io::BufReader;

use wiretree_mesos::recordio::{self, Reader};

#[test]
fn records_survive_any_chunking() {
    let payloads: [&[u8]; 4] = [b"one", b"", b"12\n\n", &[0xff; 300]];
    let mut stream = Vec::new();
    payloads.iter().for_each(|payload| recordio::write(&mut stream, payload).unwrap());
    assert!(stream.starts_with(b"3\none0\n4\n12\n\n300\n"));

    for chunk in [1, 2, 7, 4096] {
        let mut reader = Reader::new(BufReader::with_capacity(chunk, &stream[..]));
        assert_eq!(reader.by_ref().collect::<Result<Vec<_>, _>>().unwrap(), payloads);
        assert_eq!(reader.offset(), stream.len() as u64);
    }
}

#[test]
fn a_bad_record_is_reported_and_ends_the_stream() {
    for (rest, reason) in [
        ("x\n1\na", r#"expected a decimal length and a line feed, found "x\n""#),
        ("+1\na", r#"expected a decimal length and a line feed, found "+1\n""#),
        ("1\r\na", r#"expected a decimal length and a line feed, found "1\r\n""#),
        ("\n1\na", r#"expected a decimal length and a line feed, found "\n""#),
        ("12", "the input ends early"),
        ("99999999999999999999\n", r#"expected a decimal length and a line feed, found "99999999999999999999\n""#),
        ("101\n", "the message is larger than the limit of 100 B; raise `max_size`"),
        ("5\nab", "the input ends 3 bytes early"),
    ] {
        let stream = format!("2\nok{rest}");
        let mut reader = Reader::new(stream.as_bytes()).max_size(100);
        assert_eq!(reader.next().unwrap().unwrap(), "ok");
        assert_eq!(reader.next().unwrap().unwrap_err().to_string(), format!("record 1, at byte 4: {reason}"));
        assert!(reader.next().is_none());
    }
}
