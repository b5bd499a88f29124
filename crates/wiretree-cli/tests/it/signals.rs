//! Commands that are stopped, or whose reader has gone.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{Run, Sandbox};
use crate::shop::{nested, orders, shop};

/// A conversion to `out.bin` that has written much, and waits for more input. `prelude` is for the shell that starts it.
fn unfinished(sandbox: &Sandbox, prelude: &str) -> Child {
    let script = format!("ulimit -c 0; {prelude}\nexec wiretree convert - --framing delimited -o out.bin $ORDER");
    let mut child = sandbox.shell(&script).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(&orders(1..40_000)).unwrap();
    child
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

#[test]
fn a_signal_is_raised_again_and_leaves_nothing() {
    let sandbox = shop();
    let before = sandbox.write("out.bin", "old").contents();
    let signals = [Signal::INT, Signal::TERM, Signal::HUP, Signal::QUIT, Signal::USR1, Signal::ABORT, Signal::KILL];
    let ignoring = [("trap '' INT", Signal::TERM), ("trap '' HUP TERM", Signal::USR2)];
    for (prelude, signal) in signals.map(|signal| ("", signal)).into_iter().chain(ignoring) {
        let mut child = unfinished(&sandbox, prelude);
        // `wait` would close it, and so let the conversion finish.
        let _input = child.stdin.take();
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()), "{prelude}");
        assert!(sandbox.contents() == before, "{signal:?}");
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let sandbox = shop();
    let mut child = unfinished(&sandbox, "trap '' HUP INT");
    send(&child, Signal::HUP);
    send(&child, Signal::INT);
    assert!(child.wait().unwrap().success());
    assert!(sandbox.read("out.bin") == orders(1..40_000));
}

#[test]
fn a_limit_on_file_size_is_an_error_like_any_other() {
    let sandbox = shop();
    let before = sandbox.write("big.bin", nested(7, [0; 5000])).contents();
    let run = Run::of(&mut sandbox.shell("ulimit -f 1; wiretree edit '.id = 1' big.bin -i $ORDER"));
    assert!(run.status == 2 && run.stderr.contains("cannot write big.bin") && sandbox.contents() == before, "{run}");
}

fn with_cgroup() -> Sandbox {
    let sandbox = shop();
    sandbox.write("web/cpu.stat", "user_usec 5\nsystem_usec 1\n").write("web/memory.current", "104857600\n");
    sandbox
}

const USAGE: &str = "mesos usage --cgroup web --allocated mem:64";

fn snapshots_in(sandbox: &Sandbox, name: &str) -> usize {
    sandbox.read(name).lines().count()
}

#[test]
fn interrupted_sampling_keeps_its_samples() {
    let sandbox = with_cgroup();
    for (signal, flags) in [(Signal::INT, "--count 9"), (Signal::TERM, ""), (Signal::HUP, "")] {
        let mut command = sandbox.shell(&format!("exec wiretree {USAGE} --every 1h {flags} --json -o usage.jsonl"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(sandbox.read("usage.jsonl"), format!("{first}\n").as_bytes());
    }
}

#[test]
fn so_does_sampling_that_fails() {
    let sandbox = with_cgroup();
    let mut command = sandbox.command(&format!("{USAGE} --every 5ms --json -o usage.jsonl"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut printed = BufReader::new(child.stdout.take().unwrap()).lines();
    printed.next().unwrap().unwrap();
    std::fs::remove_file(sandbox.path("web/memory.current")).unwrap();
    std::fs::create_dir(sandbox.path("web/memory.current")).unwrap();
    let taken = 1 + printed.count();
    assert_eq!((child.wait().unwrap().code(), snapshots_in(&sandbox, "usage.jsonl")), (Some(2), taken));
}

/// The exit status of a command whose standard output nobody reads.
fn unread(sandbox: &Sandbox, arguments: &str) -> i32 {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(sandbox.command(arguments).stdout(writer));
    assert_eq!(run.stderr, "", "{arguments}");
    run.status
}

#[test]
fn a_closed_pipe_does_not_change_the_answer() {
    let sandbox = with_cgroup();
    sandbox.write("a.bin", orders(1..300)).write("b.bin", orders(2..300)).write("cut.bin", [10, 5]);
    sandbox.run(&format!("{USAGE} --json -o usage.jsonl")).bytes();
    let stream = "--framing delimited $ORDER";
    for (arguments, status) in [
        (format!("query -e '\"x\" * 1000, .id < 299' a.bin {stream}"), 1),
        (format!("query -e '\"x\" * 1000, .id == 299' a.bin {stream}"), 0),
        (format!("diff a.bin b.bin {stream}"), 1),
        ("check order.bin cut.bin $ORDER".to_owned(), 1),
        ("mesos limits usage.jsonl".to_owned(), 1),
        ("query 'repeat(1)' order.bin $ORDER".to_owned(), 0),
        (format!("show a.bin {stream}"), 0),
        (format!("convert a.bin --to json -o /dev/stdout {stream}"), 0),
        (format!("{USAGE} --every 1ms"), 0),
    ] {
        assert_eq!(unread(&sandbox, &arguments), status, "{arguments}");
    }
}

#[test]
fn a_closed_pipe_does_not_skip_a_named_output() {
    let sandbox = with_cgroup();
    assert_eq!(unread(&sandbox, &format!("{USAGE} --every 1ms --count 3 -o usage.jsonl")), 0);
    assert_eq!(snapshots_in(&sandbox, "usage.jsonl"), 3);

    sandbox.write("big.bin", nested(7, vec![0; 2 << 20]));
    let script = "mkfifo fifo; head -c 1 fifo > first & wiretree convert big.bin -o fifo $ORDER";
    let run = Run::of(&mut sandbox.shell(script));
    assert!(run.status == 2 && run.stderr.contains("cannot write fifo: Broken pipe"), "{run}");
}
