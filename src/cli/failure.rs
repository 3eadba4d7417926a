//! Why a command ends with a status other than 0.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

#[derive(Debug)]
pub struct Failure {
    status: u8,
    text: String,
}

impl Failure {
    /// Bad input or a failed pass: status 1.
    pub fn input(cause: impl Display) -> Self {
        Self::rendered(format!("error: {cause}"))
    }

    /// Status 1, with diagnostics that are already worded; empty if they are already printed.
    pub fn rendered(text: String) -> Self {
        Self { status: 1, text }
    }

    /// Wrong usage: status 2.
    pub fn usage(cause: impl Display) -> Self {
        Self { status: 2, text: format!("error: {cause}") }
    }

    pub fn cause(&self) -> &str {
        self.text.trim_start_matches("error: ")
    }

    pub(super) fn report(self) -> ExitCode {
        if !self.text.is_empty() {
            report(self.text.trim_end());
        }
        ExitCode::from(self.status)
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub fn report(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
