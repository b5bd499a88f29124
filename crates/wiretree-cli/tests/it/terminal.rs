//! What differs when a person is watching, checked on a pseudo-terminal.

#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{Read, Write};
use std::process::Stdio;

use rustix::pty::{OpenptFlags, grantpt, ioctl_tiocgptpeer, openpt, unlockpt};

use crate::sandbox::{Run, Sandbox};
use crate::shop::{nested, orders, shop};

/// The screen, and the end that a program writes to.
fn terminal() -> (File, File) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = openpt(flags).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let program = ioctl_tiocgptpeer(&screen, flags).unwrap();
    (screen.into(), program.into())
}

/// Runs a command whose short output goes to a terminal.
fn on_screen(sandbox: &Sandbox, arguments: &str, no_color: &str) -> Run {
    let (mut screen, program) = terminal();
    let mut run = Run::of(sandbox.command(arguments).env("TERM", "xterm").env("NO_COLOR", no_color).stdout(program));
    // A terminal that nobody holds open ends with an error.
    _ = screen.read_to_end(&mut run.stdout);
    run
}

#[test]
fn gets_no_binary_under_another_name() {
    let run = on_screen(&shop(), "convert order.bin --to binary -o /dev/stdout $ORDER", "");
    assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains("would garble the terminal"), "{run}");
}

#[test]
fn gets_colour_unless_no_color_is_set() {
    let sandbox = shop();
    assert_eq!(on_screen(&sandbox, "query .card order.bin $ORDER", "").text(), "\x1b[32m\"4242\"\x1b[0m\r\n");
    assert_eq!(on_screen(&sandbox, "query .card order.bin $ORDER", "1").text(), "\"4242\"\r\n");
}

#[test]
fn gets_no_binary_and_no_control_characters() {
    let sandbox = shop();
    let refused = on_screen(&sandbox, "convert order.bin --to binary $ORDER", "");
    assert!(refused.status == 2 && refused.stdout.is_empty() && refused.stderr.contains("use -o FILE"), "{refused}");

    sandbox.write("a.bin", nested(14, "\x1b[2J\u{9b}"));
    assert_eq!(on_screen(&sandbox, "query -r .note a.bin $ORDER", "").text(), "\\u001b[2J\\u009b\r\n");
    assert_eq!(
        on_screen(&sandbox, "convert a.bin --to json -c $ORDER", "").text(),
        "{\"note\":\"\\u001b[2J\\u009b\"}\r\n"
    );
    assert_eq!(sandbox.run("query -r .note a.bin $ORDER").text(), "\x1b[2J\u{9b}\n");
}

#[test]
fn long_work_shows_progress() {
    let (sandbox, (mut screen, program)) = (shop(), terminal());
    let mut command = sandbox.command("check - --framing delimited $ORDER");
    let mut child =
        command.env("TERM", "xterm").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(program).spawn().unwrap();
    drop(command);
    let mut input = child.stdin.take().unwrap();
    // The pipe holds less than this, so the command has begun to read once it is written.
    input.write_all(&orders(1..20_000)).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(600));
    input.write_all(&orders(1..9)).unwrap();
    drop(input);

    let mut shown = Vec::new();
    _ = screen.read_to_end(&mut shown);
    assert!(child.wait().unwrap().success());
    assert!(String::from_utf8_lossy(&shown).contains("reading 1"), "{}", shown.escape_ascii());
}
