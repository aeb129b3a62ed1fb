//! Standard input and named pipes.

use crate::sandbox::{HASHMILL, MD5_OF_ABC, MD5_OF_NOTHING, Ran, Sandbox};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn standard_input_is_read_once_however_it_arrives() {
    let script = "(printf a; sleep 0.1; printf bc) | hashmill -a md5 - -";
    let expected = format!("{MD5_OF_ABC}  -\n{MD5_OF_NOTHING}  -\n");
    assert_eq!(Sandbox::new().sh(script), Ran::new(0, expected, ""));
}

#[test]
fn long_standard_input_is_read_from_where_it_stands() {
    let sandbox = Sandbox::new();
    let bytes: Vec<u8> = (0..3_000_001).map(|i| (i % 251) as u8).collect();
    sandbox.write("long", &[b"title\n", &bytes[..]].concat());
    let line = format!("{}  -\n", hashmill::Algorithm::Sha256.digest(&bytes));
    let script = "(read title; hashmill) < long; tail -c +7 long | hashmill";
    assert_eq!(sandbox.sh(script), Ran::new(0, line.repeat(2), ""));
}

#[test]
fn fifos_are_opened_in_turn_after_earlier_lines_are_out() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkfifo one two");
    let mut command = sandbox.command(HASHMILL);
    command.args(["-a", "md5", "abc", "one", "two", "one"]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut expect =
        |name| assert_eq!(lines.next().unwrap().unwrap(), format!("{MD5_OF_ABC}  {name}"));
    expect("abc");
    for fifo in ["one", "two", "one"] {
        sandbox.write(fifo, b"abc");
        expect(fifo);
    }
    assert!(child.wait().unwrap().success());
}
