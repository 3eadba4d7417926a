//! Runs the `opscope` command.

use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};

/// The exit status, standard output and standard error.
pub fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opscope"));
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Wrong usage ends the command before it reads.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub fn json_of(arguments: &[&str], input: &str) -> Value {
    serde_json::from_str(&run(arguments, input).1).unwrap()
}
