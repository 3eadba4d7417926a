//! Runs the user's compiler: no shell, a limit on time and output, and nothing left behind.

mod command;
mod script;
mod stages;

pub use command::Command;
pub use script::Script;
pub use stages::{Stage, stages};

use super::Failure;
use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

const MAX_OUTPUT_BYTES: u64 = 256 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub struct Tool {
    pub program: OsString,
    pub patience: Duration,
    pub is_interrupted: Arc<AtomicBool>,
    pub runs: AtomicUsize,
}

pub struct Run {
    pub stdout: String,
    pub stderr: String,
    /// `None` if it succeeded.
    pub fault: Option<Fault>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// It reported an error, with exit status 1.
    Error,
    Crash(String),
    Timeout(Duration),
    EndlessOutput,
    Interrupted,
    NotStarted(String),
}

/// Follows the tool's name.
impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Error => write!(out, "failed"),
            Self::Crash(status) => write!(out, "crashed ({status})"),
            Self::Timeout(limit) => write!(out, "did not end within {} s", limit.as_secs()),
            Self::EndlessOutput => write!(out, "printed more than {} MB", MAX_OUTPUT_BYTES >> 20),
            Self::Interrupted => write!(out, "was interrupted"),
            Self::NotStarted(cause) => write!(out, "cannot be run: {cause}"),
        }
    }
}

impl Tool {
    pub fn new(program: OsString, patience: Duration) -> Result<Self, Failure> {
        which::which(&program).map_err(|_| Failure::input(format!("cannot find the program {program:?}")))?;
        Ok(Self { program, patience, is_interrupted: Arc::default(), runs: 0.into() })
    }

    /// From here on, Ctrl+C ends the tool's runs rather than this process.
    pub fn catch_interrupts(&self) -> Result<(), Failure> {
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            signal_hook::flag::register(signal, self.is_interrupted.clone()).map_err(Failure::input)?;
        }
        Ok(())
    }

    /// Without its folder, which is nobody else's business.
    pub fn name(&self) -> String {
        Path::new(&self.program).file_name().unwrap_or(&self.program).to_string_lossy().into_owned()
    }

    pub fn run(&self, arguments: &[String], stdin: &[u8]) -> Run {
        self.run_in(None, arguments, stdin)
    }

    fn run_in(&self, folder: Option<&Path>, arguments: &[String], stdin: &[u8]) -> Run {
        self.runs.fetch_add(1, Relaxed);
        self.try_run(folder, arguments, stdin).unwrap_or_else(|error| Run {
            stdout: String::new(),
            stderr: String::new(),
            fault: Some(Fault::NotStarted(error.to_string())),
        })
    }

    /// The streams are files, so that none can fill up and block the tool.
    fn try_run(&self, folder: Option<&Path>, arguments: &[String], stdin: &[u8]) -> io::Result<Run> {
        let (mut input, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(stdin)?;
        input.rewind()?;
        let mut command = std::process::Command::new(&self.program);
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        command.args(arguments).stdin(input).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        // A tool may be a script around the real one.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let fault = self.watch(command.spawn()?, [&stdout, &stderr])?;
        Ok(Run { stdout: contents(stdout)?, stderr: contents(stderr)?, fault })
    }

    fn watch(&self, mut child: Child, outputs: [&File; 2]) -> io::Result<Option<Fault>> {
        let start = Instant::now();
        let is_too_long = |file: &&File| file.metadata().is_ok_and(|it| it.len() > MAX_OUTPUT_BYTES);
        let fault = loop {
            if let Some(status) = child.try_wait()? {
                return Ok(match status.code() {
                    Some(0) => None,
                    Some(1) => Some(Fault::Error),
                    _ => Some(Fault::Crash(status.to_string())),
                });
            } else if self.is_interrupted.load(Relaxed) {
                break Fault::Interrupted;
            } else if start.elapsed() > self.patience {
                break Fault::Timeout(self.patience);
            } else if outputs.iter().any(is_too_long) {
                break Fault::EndlessOutput;
            }
            std::thread::sleep(POLL_INTERVAL);
        };
        #[cfg(unix)]
        rustix::process::kill_process_group(rustix::process::Pid::from_child(&child), rustix::process::Signal::KILL)?;
        child.kill()?;
        child.wait()?;
        Ok(Some(fault))
    }
}

fn contents(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(2 * MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
