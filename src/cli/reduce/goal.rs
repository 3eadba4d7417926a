//! What a reduction must keep.

use super::compiler::Compiler;
use super::crash::Symptom;
use super::miscompile::Miscompile;
use crate::cli::Failure;
use crate::cli::tool::{Fault, Run, Script, Tool};
use crate::equivalence::Trial;
use crate::reduction::Case;

pub enum Goal {
    Script(Script),
    Crash(Compiler, Symptom),
    Miscompile(Miscompile),
}

/// How a case shows the bug.
#[derive(Default)]
pub struct Finding {
    /// Lines for the head of the lit test.
    pub remarks: Vec<String>,
    /// What found a miscompile.
    pub trial: Option<Trial>,
}

impl Goal {
    /// `run` is what the tool made of the case.
    pub fn crash(compiler: Compiler, case: &Case, run: &Run) -> Result<Self, Failure> {
        let name = compiler.tool.name();
        let symptom = match &run.fault {
            None => return Err(Failure::input(format!("nothing to reduce: {name} succeeds on the input"))),
            Some(fault @ (Fault::Interrupted | Fault::NotStarted(_))) => {
                return Err(Failure::input(format!("{name} {fault}")));
            }
            Some(Fault::Crash(_)) => Symptom::of(run).shared_with(Symptom::of(&compiler.run(case))),
            Some(_) => Symptom::of(run),
        };
        Ok(Self::Crash(compiler, symptom))
    }

    /// The error is a clause on what happens instead.
    pub fn check(&self, case: &Case) -> Result<Finding, String> {
        match self {
            Self::Script(script) => {
                script.test(&case.module).map_err(|objection| format!("the test {}", objection.describe()))?;
                Ok(Finding::default())
            }
            Self::Crash(compiler, wanted) => {
                let found = Symptom::of(&compiler.run(case));
                let words = format!("{} {found}", compiler.tool.name());
                if wanted.is_shown_by(&found) { Ok(Finding { remarks: vec![words], trial: None }) } else { Err(words) }
            }
            Self::Miscompile(miscompile) => miscompile.check(case),
        }
    }

    /// A clause on what happens when it holds.
    pub fn claim(&self) -> String {
        match self {
            Self::Script(_) => "the test succeeds".into(),
            Self::Crash(compiler, _) => format!("{} fails in the same way", compiler.tool.name()),
            Self::Miscompile(_) => "the results differ".into(),
        }
    }

    /// Then the time limit is part of the goal.
    pub fn is_hang(&self) -> bool {
        matches!(self, Self::Crash(_, symptom) if symptom.is_hang())
    }

    pub fn compiler(&self) -> Option<&Compiler> {
        match self {
            Self::Script(_) => None,
            Self::Crash(compiler, _) | Self::Miscompile(Miscompile { compiler, .. }) => Some(compiler),
        }
    }

    pub fn tool(&self) -> &Tool {
        match self {
            Self::Script(script) => &script.shell,
            Self::Crash(compiler, _) | Self::Miscompile(Miscompile { compiler, .. }) => &compiler.tool,
        }
    }

    pub fn tool_mut(&mut self) -> &mut Tool {
        match self {
            Self::Script(script) => &mut script.shell,
            Self::Crash(compiler, _) | Self::Miscompile(Miscompile { compiler, .. }) => &mut compiler.tool,
        }
    }
}
