//! Inputs that another program changes while a command is held up by its output.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::process::Stdio;

use crate::sandbox::{Run, Sandbox};
use crate::shop::{nested, orders, shop};

/// Files of the first size are copied into memory, and those of the second mapped.
const SIZES: [usize; 2] = [2 << 20, 17 << 20];

/// Runs a command on `input`, and lets `change` loose on the file once output has begun.
fn run_while(sandbox: &Sandbox, arguments: &str, input: &[u8], change: impl FnOnce(&Path)) -> Run {
    let path = sandbox.write("in.bin", input).path("in.bin");
    let schema = if arguments.starts_with("scalars") { "" } else { "$ORDER" };
    let mut command = sandbox.command(&format!("{arguments} {schema}"));
    let command = command.stdin(File::open(&path).unwrap()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut first = [0];
    child.stdout.as_mut().unwrap().read_exact(&mut first).unwrap();
    change(&path);
    let output = child.wait_with_output().unwrap();
    let status = output.status.code().expect("no signal ended it");
    Run { status, stdout: [&first, &output.stdout[..]].concat(), stderr: String::from_utf8(output.stderr).unwrap() }
}

fn open(path: &Path) -> File {
    File::options().write(true).open(path).unwrap()
}

/// Puts bytes that are not UTF-8 in place of all, and sets the time of modification back.
fn overwrite(path: &Path) {
    let (mut file, old) = (open(path), path.metadata().unwrap());
    file.write_all(&vec![0xf4; old.len() as usize]).unwrap();
    #[cfg(unix)]
    file.set_modified(old.modified().unwrap()).unwrap();
}

fn truncate(path: &Path) {
    open(path).set_len(0).unwrap();
}

#[track_caller]
fn assert_noticed(run: &Run, name: &str, what: &str) {
    let expected = format!("error: {name}: the file changed while it was being read\n");
    assert_eq!((run.status, &run.stderr), (2, &expected), "{what}");
    assert!(!run.stdout.contains(&0xf4) && !run.stdout.contains(&0), "{what}: some output is of the changed file");
}

#[test]
fn a_lone_message_that_changes_is_an_error() {
    let sandbox = shop();
    let commands = ["convert --to binary", "convert --to json", "convert --to text", "show", "query -r .note"];
    for size in SIZES {
        let message = nested(14, "é".repeat(size / 2));
        for command in commands {
            for change in [overwrite, truncate] {
                let run = run_while(&sandbox, &format!("{command} in.bin"), &message, change);
                assert_noticed(&run, "in.bin", &format!("{command}, {size} bytes"));
            }
        }
    }
}

/// A string is copied out of a mapped file, but long bytes are not.
#[test]
fn mapped_bytes_that_change_are_an_error() {
    let sandbox = shop();
    let message = [nested(7, "é".repeat(SIZES[1] / 2)), nested(14, "last")].concat();
    for command in ["convert --to binary", "convert --to json", "show --full", "edit '.id = 1' -o -"] {
        for change in [overwrite, truncate] {
            assert_noticed(&run_while(&sandbox, &format!("{command} in.bin"), &message, change), "in.bin", command);
        }
    }
}

#[test]
fn the_copied_and_the_mapped_parts_of_a_file_make_the_whole() {
    let part = |n: u8| nested(15, [nested(7, vec![n; (1 << 20) + usize::from(n)]), nested(14, n.to_string())].concat());
    let message = Vec::from_iter((1..=18).flat_map(part));
    let sandbox = shop();
    sandbox.write("in.bin", &message);
    assert!(sandbox.run("convert in.bin --canonical $ORDER").bytes() == message);
}

#[test]
fn a_stream_that_changes_is_an_error_and_not_damage() {
    let (sandbox, stream) = (shop(), orders(1..100_000));
    let cut_between_records = |path: &Path| open(path).set_len(orders(1..90_000).len() as u64).unwrap();
    for (command, name) in
        [("convert --to json in.bin", "in.bin"), ("query --salvage . in.bin", "in.bin"), ("show -", "standard input")]
    {
        for change in [overwrite, cut_between_records] {
            assert_noticed(
                &run_while(&sandbox, &format!("{command} --framing delimited"), &stream, change),
                name,
                command,
            );
        }
    }
}

#[test]
fn scalars_are_read_from_a_log_that_is_being_written() {
    let sandbox = Sandbox::new();
    let event = format!("summary {{ value {{ tag: '{}' simple_value: 1 }} }}", "t".repeat(1000));
    let convert = "convert - --from text --to binary --to-framing tfrecord -t tensorflow.Event";
    let record = sandbox.run_with_stdin(convert, event).bytes();
    let append = |path: &Path| File::options().append(true).open(path).unwrap().write_all(&record).unwrap();
    let printed = run_while(&sandbox, "scalars in.bin", &record.repeat(2000), append).text();
    assert_eq!(printed.lines().count(), 2001);
    assert_noticed(&run_while(&sandbox, "scalars in.bin", &record.repeat(2000), truncate), "in.bin", "scalars");

    sandbox.write("begun.tfevents.1", &record[..5]).write("whole.tfevents.2", &record);
    let run = sandbox.run("scalars --salvage begun.tfevents.1 whole.tfevents.2");
    assert!(
        run.status == 0 && run.stdout.ends_with(b"\t0\t1.0\n") && run.stderr.starts_with("warning: begun"),
        "{run}"
    );
}

#[cfg(unix)]
#[test]
fn a_file_that_is_replaced_by_renaming_is_still_read_whole() {
    let sandbox = shop();
    for size in SIZES {
        let message = nested(14, "x".repeat(size));
        let replace = |path: &Path| fs::rename(sandbox.write("new.bin", "").path("new.bin"), path).unwrap();
        assert!(run_while(&sandbox, "convert --to binary in.bin", &message, replace).bytes() == message);
    }
}

#[test]
fn an_input_cannot_be_standard_output_too() {
    let sandbox = shop();
    let appended = File::options().append(true).open(sandbox.write("in.bin", orders(1..3)).path("in.bin")).unwrap();
    let run = Run::of(sandbox.command("convert in.bin --framing delimited --to binary").stdout(appended));
    assert_eq!((run.status, sandbox.read("in.bin")), (2, orders(1..3)));
}
