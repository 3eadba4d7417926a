//! The tool, at the call of the page that `opscope trace` opened.

use super::recording::Recording;
use crate::cli::Failure;
use crate::cli::tool::Tool;
use std::sync::{Mutex, MutexGuard};

pub struct LiveTool {
    tool: Tool,
    /// The secret in the address that was opened.
    pub token: String,
    /// Each with its id. Only these can be gone into, so no text from a link ever chooses what the tool runs.
    traces: Mutex<Vec<(String, Recording)>>,
}

fn random_word() -> Result<String, Failure> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(Failure::input)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// The pass that failed is the one that the user came for.
pub fn enter_failed_pass(tool: &Tool, recording: &mut Recording, progress: super::recording::Progress) {
    if recording.failure(tool).is_some() {
        recording.enter(tool, recording.passes(), progress);
    }
}

impl LiveTool {
    pub fn new(tool: Tool, first: Recording) -> Result<Self, Failure> {
        Ok(Self { tool, token: random_word()?, traces: Mutex::new(vec![(random_word()?, first)]) })
    }

    /// One request runs the tool at a time.
    fn traces(&self) -> MutexGuard<'_, Vec<(String, Recording)>> {
        self.traces.lock().expect("no request panics")
    }

    fn find<'a>(traces: &'a mut [(String, Recording)], id: &str) -> Result<&'a mut Recording, Failure> {
        let found = traces.iter_mut().find(|(known, _)| known == id).map(|(_, recording)| recording);
        found.ok_or_else(|| Failure::input("the `opscope trace` that made this trace is no longer running"))
    }

    pub fn first_log(&self) -> String {
        let (id, recording) = &self.traces()[0];
        recording.log(&self.tool, id)
    }

    /// Goes into a pass, and gives the trace's new log.
    pub fn enter(&self, id: &str, step: usize) -> Result<String, Failure> {
        let mut traces = self.traces();
        let recording = Self::find(&mut traces, id)?;
        recording.enter(&self.tool, step, &|_| {});
        Ok(recording.log(&self.tool, id))
    }

    /// Runs other passes on a module of the trace, and gives the log of a new one.
    pub fn run(&self, id: &str, pipeline: &str, module: &str) -> Result<String, Failure> {
        let mut traces = self.traces();
        let command = Self::find(&mut traces, id)?.command().with_pipeline(&self.tool, pipeline, module.into())?;
        let (id, mut recording) = (random_word()?, Recording::replay(&self.tool, command, &|_| {})?);
        enter_failed_pass(&self.tool, &mut recording, &|_| {});
        let log = recording.log(&self.tool, &id);
        traces.push((id, recording));
        Ok(log)
    }
}
