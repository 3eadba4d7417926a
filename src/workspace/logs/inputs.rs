//! Tells what kind of texts a document holds, and gives those of each step.

use super::two_logs::Other;
use crate::dumps::Log;
use crate::workspace::document::Document;
use std::sync::Arc;

pub struct File {
    pub name: String,
    pub text: Arc<String>,
}

pub enum Inputs {
    Files([File; 2]),
    /// A log, perhaps compared with another log or with a file.
    Log(Box<Log>, Option<Other>),
}

fn as_log(text: &Arc<String>) -> Option<Box<Log>> {
    Log::index(text.clone()).filter(|log| !log.is_lone_module()).map(Box::new)
}

impl Inputs {
    /// `None` for a lone module.
    pub fn of(document: &Document) -> Option<Self> {
        let first = File { name: document.name.clone(), text: document.text.clone() };
        let Some((name, text)) = document.against.clone() else { return Some(Self::Log(as_log(&first.text)?, None)) };
        let second = File { name, text };
        Some(match (as_log(&first.text), as_log(&second.text)) {
            (None, None) => Self::Files([first, second]),
            (Some(log), other) => {
                let other = Other::new(&log, second, other);
                Self::Log(log, Some(other))
            }
            (None, Some(log)) => {
                let other = Other::new(&log, first, None);
                Self::Log(log, Some(other))
            }
        })
    }

    pub(super) fn log(&self) -> Option<&Log> {
        match self {
            Self::Files(_) => None,
            Self::Log(log, _) => Some(log),
        }
    }

    pub(super) fn text_at(&self, step: usize) -> Arc<String> {
        match self {
            Self::Files(files) => files[step].text.clone(),
            Self::Log(log, _) => log.module_at(step).into(),
        }
    }

    /// What the step is compared with, unless the user chooses.
    pub(super) fn text_before(&self, step: usize) -> Arc<String> {
        match self {
            Self::Files(files) => files[0].text.clone(),
            Self::Log(log, None) => log.module_before(step).into(),
            Self::Log(_, Some(other)) => other.text_for(step),
        }
    }
}
