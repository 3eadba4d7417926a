//! Tells one crash from another, so that a reduction does not slide to a different bug.

use crate::cli::tool::{Fault, Run};
use crate::input::shortened;
use std::fmt;

/// A line that holds one of these says why the tool gave up.
const LAST_WORDS: [&str; 6] =
    ["Assertion", "UNREACHABLE", "LLVM ERROR", "Check failed", "terminate called", "SUMMARY: "];
/// The frames that deliver a signal or raise it. Those above them only print the stack.
const SYSTEM_FRAMES: [&str; 6] = ["libc.so", "libsystem_", "pthread", "__restore_rt", "raise ", "abort "];

#[derive(Clone)]
pub struct Symptom {
    fault: Option<Fault>,
    /// The failed assertion, the innermost frame or the first error; empty if any will do.
    detail: String,
}

/// Without addresses, which differ from run to run.
fn frame(line: &str) -> Option<String> {
    let mut words = line.split_whitespace();
    words.next()?.trim_start_matches('#').parse::<u32>().ok()?;
    line.contains(" 0x").then(|| Vec::from_iter(words.filter(|word| !word.starts_with("0x"))).join(" "))
}

fn innermost_frame(stderr: &str) -> Option<String> {
    let is_system = |frame: &String| SYSTEM_FRAMES.iter().any(|name| frame.contains(name));
    stderr.lines().filter_map(frame).skip_while(|frame| !is_system(frame)).find(|frame| !is_system(frame))
}

/// Without numbers, which count operands and the like.
fn error_message(line: &str) -> Option<String> {
    Some(line.split_once("error: ")?.1.replace(|c: char| c.is_ascii_digit(), "#").replace("##", "#"))
}

impl Symptom {
    pub fn of(run: &Run) -> Self {
        let lines = || run.stderr.lines();
        let detail = match run.fault {
            Some(Fault::Error) => lines().find_map(error_message),
            Some(Fault::Crash(_)) => {
                let last_words = lines().find(|line| LAST_WORDS.iter().any(|words| line.contains(words)));
                last_words.map(|line| line.trim().to_owned()).or_else(|| innermost_frame(&run.stderr))
            }
            _ => None,
        };
        Self { fault: run.fault.clone(), detail: detail.unwrap_or_default() }
    }

    /// What two runs on one input have in common. A stack overflow, for one, ends in no particular frame.
    pub fn shared_with(self, other: Self) -> Self {
        if self.detail == other.detail { self } else { Self { detail: String::new(), ..self } }
    }

    pub fn is_shown_by(&self, found: &Self) -> bool {
        self.fault == found.fault && (self.detail.is_empty() || self.detail == found.detail)
    }

    pub fn is_hang(&self) -> bool {
        matches!(self.fault, Some(Fault::Timeout(_)))
    }
}

/// Follows the tool's name.
impl fmt::Display for Symptom {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.fault {
            None => write!(out, "succeeded"),
            Some(fault) if self.detail.is_empty() => write!(out, "{fault}"),
            Some(fault) => write!(out, "{fault}: {}", shortened(&self.detail, 300)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Fault, Run, Symptom};

    fn crash(stderr: &str) -> Symptom {
        Symptom::of(&Run {
            stdout: String::new(),
            stderr: stderr.into(),
            fault: Some(Fault::Crash("signal: 11".into())),
        })
    }

    #[test]
    fn a_crash_goes_by_its_assertion_or_its_innermost_frame() {
        let trace = |address: &str, function: &str| {
            crash(&format!(
                "Stack dump:\n0.\tProgram arguments: x\n #0 {address} (libLLVM.so+0x4e)\n #1 {address} (libc.so.6+0x3c)\n \
                 #2 {address} {function}\n #3 {address} main"
            ))
        };
        assert!(trace("0x7f01", "fold()").is_shown_by(&trace("0x7e99", "fold()")));
        assert!(!trace("0x7f01", "fold()").is_shown_by(&trace("0x7f01", "parse()")));
        assert!(!crash("x: Assertion `a' failed.").is_shown_by(&crash("x: Assertion `b' failed.")));
    }
}
