//! The user's own test: a line for `sh`, which runs in a scratch folder with a module's path as `$1`.

use super::{Fault, Tool};
use crate::cli::Failure;
use crate::input::shortened;
use std::time::Duration;

pub struct Script {
    pub shell: Tool,
    pub line: String,
}

/// Why a test did not succeed.
pub struct Objection {
    pub fault: Fault,
    stderr: String,
}

impl Objection {
    /// Follows "the test".
    pub fn describe(&self) -> String {
        let (words, hint) = match &self.fault {
            Fault::Crash(status) if status.ends_with(": 127") => {
                ("failed".into(), "\nnote: it runs in a scratch folder, so name your own files by absolute paths")
            }
            Fault::Crash(status) => (format!("failed ({status})"), ""),
            fault => (fault.to_string(), ""),
        };
        format!("{}{hint}", format!("{words}\n{}", shortened(&self.stderr, 2000)).trim_end())
    }
}

impl Script {
    pub fn new(line: String, patience: Duration) -> Result<Self, Failure> {
        let shell = Tool::new("sh".into(), patience)?;
        shell.catch_interrupts()?;
        Ok(Self { shell, line })
    }

    pub fn test(&self, module: &str) -> Result<(), Objection> {
        let unstarted =
            |error: std::io::Error| Objection { fault: Fault::NotStarted(error.to_string()), stderr: String::new() };
        let folder = tempfile::Builder::new().prefix("opscope-").tempdir().map_err(unstarted)?;
        let path = std::path::absolute(folder.path().join("module.mlir")).map_err(unstarted)?;
        std::fs::write(&path, module).map_err(unstarted)?;
        let words = ["-c", &self.line, "sh", &path.to_string_lossy()].map(String::from);
        let run = self.shell.run_in(Some(folder.path()), &words, b"");
        run.fault.map_or(Ok(()), |fault| Err(Objection { fault, stderr: run.stderr }))
    }
}
