//! Tells what kind of texts a document holds, and gives those of each step.

use super::two_logs::{LogStep, TwoLogs};
use crate::dumps::Log;
use crate::workspace::document::Document;
use std::sync::Arc;

pub struct File {
    pub name: String,
    pub text: Arc<String>,
}

pub enum Inputs {
    Files([File; 2]),
    /// A log, perhaps compared with a file.
    Log(Box<Log>, Option<File>),
    Logs(Box<ComparedLogs>),
}

/// The steps of the first log keep their numbers, which links hold. Those that only the second has are numbered on.
pub struct ComparedLogs {
    pub logs: TwoLogs,
    /// By step.
    pub log_steps: Vec<LogStep>,
    /// The steps as the timeline lists them.
    pub order: Vec<u32>,
}

impl ComparedLogs {
    fn new(logs: TwoLogs) -> Self {
        let mut log_steps = Vec::from_iter(logs.order.iter().copied().filter(|log_step| log_step.side == 0));
        let number = |&log_step: &LogStep| {
            log_steps.extend((log_step.side == 1).then_some(log_step));
            (if log_step.side == 0 { log_step.step } else { log_steps.len() - 1 }) as u32
        };
        Self { order: logs.order.iter().map(number).collect(), log_steps, logs }
    }

    /// The module of the first or the second log at the step.
    fn text(&self, side: usize, step: usize) -> String {
        let log_step = self.log_steps[step];
        if log_step.side == side {
            self.logs.sides[side].log.module_at(log_step.step)
        } else {
            self.logs.counterpart(log_step)
        }
    }
}

impl Inputs {
    /// `None` for a lone module.
    pub fn of(document: &Document) -> Option<Self> {
        let as_log = |file: &File| Log::index(file.text.clone()).filter(|log| !log.is_lone_module());
        let first = File { name: document.name.clone(), text: document.text.clone() };
        let Some((name, text)) = document.against.clone() else { return Some(Self::Log(as_log(&first)?.into(), None)) };
        let second = File { name, text };
        Some(match (as_log(&first), as_log(&second)) {
            (None, None) => Self::Files([first, second]),
            (Some(log), None) => Self::Log(log.into(), Some(second)),
            (None, Some(log)) => Self::Log(log.into(), Some(first)),
            (Some(ours), Some(theirs)) => {
                Self::Logs(ComparedLogs::new(TwoLogs::new((first.name, ours), (second.name, theirs))).into())
            }
        })
    }

    pub(super) fn steps(&self) -> usize {
        match self {
            Self::Files(files) => files.len(),
            Self::Log(log, _) => log.steps(),
            Self::Logs(compared) => compared.log_steps.len(),
        }
    }

    /// The log that the step is a dump of, and its number there.
    pub(super) fn dump(&self, step: usize) -> Option<(&Log, usize)> {
        match self {
            Self::Files(_) => None,
            Self::Log(log, _) => Some((log, step)),
            Self::Logs(compared) => {
                let LogStep { side, step } = compared.log_steps[step];
                Some((&compared.logs.sides[side].log, step))
            }
        }
    }

    /// The first log, if the step is one of its own.
    pub(super) fn log_with(&self, step: usize) -> Option<&Log> {
        self.dump(0).map(|(log, _)| log).filter(|log| step < log.steps())
    }

    pub(super) fn text_at(&self, step: usize) -> Arc<String> {
        match self {
            Self::Files(files) => files[step].text.clone(),
            Self::Log(log, _) => log.module_at(step).into(),
            Self::Logs(compared) => compared.text(0, step).into(),
        }
    }

    /// What the step is compared with, unless the user chooses.
    pub(super) fn text_before(&self, step: usize) -> Arc<String> {
        match self {
            Self::Files([file, _]) | Self::Log(_, Some(file)) => file.text.clone(),
            Self::Log(log, None) => log.module_before(step).into(),
            Self::Logs(compared) => compared.text(1, step).into(),
        }
    }
}
