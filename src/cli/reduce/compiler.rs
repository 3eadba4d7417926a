//! The user's compiler, with a pipeline that can be taken apart.

use super::{is_same_file, read_module};
use crate::cli::Failure;
use crate::cli::tool::{Command, Run, Tool, stages};
use crate::reduction::{Case, Search, shrink_module, shrink_pipeline};
use std::path::Path;

/// A tool prints in this form what opscope can read exactly, whatever the dialect.
const GENERIC: &str = "--mlir-print-op-generic";

pub struct Compiler {
    pub tool: Tool,
    command: Command,
    /// The op that the pipeline runs on. Without it, a case's passes are the command's own words.
    anchor: Option<String>,
}

impl Compiler {
    /// `file` is the input, if that is named outside the tool's command.
    pub fn new(tool: Tool, words: &[String], file: Option<&Path>) -> Result<Self, Failure> {
        let is_input = |word: &String| file.is_some_and(|file| is_same_file(file, Path::new(word)));
        let mut words = Vec::from_iter(words.iter().filter(|word| !is_input(word)).cloned());
        if let Some(file) = file.filter(|&file| file != Path::new("-")) {
            // Says why, if it cannot be read.
            crate::cli::files::read_bytes(file)?;
            words.push(file.to_string_lossy().into_owned());
        }
        Ok(Self { command: Command::parse(&tool, words)?, tool, anchor: None })
    }

    pub fn input(&self) -> Option<&Path> {
        self.command.file.as_deref().map(Path::new)
    }

    /// The input with each of its passes apart, and what the tool makes of that.
    pub fn first_case(&mut self) -> Result<(Case, Run), Failure> {
        let module = match self.input() {
            Some(path) => read_module(path)?,
            None => crate::input::decode(std::mem::take(&mut self.command.stdin)).map_err(Failure::input)?,
        };
        let typed = Case { module, passes: self.command.passes.clone() };
        let run = self.run_with(&typed, &["--dump-pass-pipeline"]);
        let Some(stages) = stages(&run.stderr).filter(|stages| !stages.is_empty()) else {
            let run = self.run(&typed);
            return Ok((typed, run));
        };
        let nested = stages.iter().filter_map(|stage| stage.pipeline.strip_suffix(')')?.split_once('('));
        self.anchor = nested.clone().next().map(|(anchor, _)| anchor.to_owned());
        let apart = Case { module: typed.module.clone(), passes: nested.map(|(_, pass)| pass.to_owned()).collect() };
        let again = self.run(&apart);
        if again.fault == run.fault
            && again.stderr.contains("error: ") == run.stderr.contains("error: ")
            && again.stdout == run.stdout
        {
            return Ok((apart, again));
        }
        // Not every pass reads back the options that it prints.
        self.anchor = None;
        let run = self.run(&typed);
        Ok((typed, run))
    }

    /// All that follows the input on its command line.
    pub fn words(&self, case: &Case) -> Vec<String> {
        [self.command.options.clone(), self.pipeline(case)].concat()
    }

    fn pipeline(&self, case: &Case) -> Vec<String> {
        match &self.anchor {
            Some(anchor) if !case.passes.is_empty() => {
                vec![format!("--pass-pipeline={anchor}({})", case.passes.join(","))]
            }
            _ => case.passes.clone(),
        }
    }

    fn run_with(&self, case: &Case, more: &[&str]) -> Run {
        let words = self.pipeline(case).into_iter().chain(more.iter().map(|&word| word.to_owned()));
        self.tool.run(&self.command.words(words), case.module.as_bytes())
    }

    pub fn run(&self, case: &Case) -> Run {
        self.run_with(case, &[])
    }

    /// The tool's output, or a clause on why there is none.
    pub fn compile(&self, case: &Case) -> Result<String, String> {
        let run = self.run_with(case, &[GENERIC]);
        match run.fault {
            None => Ok(run.stdout),
            Some(fault) => Err(format!("{} {fault}\n{}", self.tool.name(), crate::input::shortened(&run.stderr, 2000))),
        }
    }

    /// The module after the first `count` passes, with the passes that are left.
    fn advanced(&self, case: &Case, count: usize, flags: &[&str]) -> Option<Case> {
        let (done, left) = case.passes.split_at(count);
        let run = self.run_with(&Case { module: case.module.clone(), passes: done.to_vec() }, flags);
        run.fault.is_none().then(|| Case { module: run.stdout.trim_end().to_owned() + "\n", passes: left.to_vec() })
    }

    fn shorten_pipeline(&self, search: &mut Search) {
        shrink_pipeline(search);
        // A pass that only prepares the input can be run now.
        for count in (1..search.best().passes.len()).rev() {
            if self.advanced(search.best(), count, &[GENERIC]).is_some_and(|case| search.propose(case)) {
                break;
            }
        }
        for index in 0..search.best().passes.len() {
            let mut case = search.best().clone();
            if let (Some(start), Some(end)) = (case.passes[index].find('{'), case.passes[index].rfind('}'))
                && self.anchor.is_some()
            {
                case.passes[index].replace_range(start..=end.max(start), "");
                search.propose(case);
            }
        }
    }

    pub fn shrink(&self, search: &mut Search) -> Case {
        let reprint = |search: &mut Search, flags: &[&str]| {
            self.advanced(search.best(), 0, flags).map(|case| search.propose(case));
        };
        reprint(search, &[GENERIC]);
        self.shorten_pipeline(search);
        loop {
            shrink_module(search);
            let gains = search.gains();
            self.shorten_pipeline(search);
            if search.gains() == gains {
                break;
            }
        }
        reprint(search, &[]);
        search.best().clone()
    }
}
