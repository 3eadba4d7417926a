//! Finds an author's mistakes by playing every page of a lesson.

use crate::dialects::{add_tables, read_tolerantly};
use crate::ir::{Code, Diagnostic};
use crate::lesson::{Answer, ModuleKind, Page};
use crate::passes::PASSES;
use crate::rewrite::parse_pipeline;
use crate::workspace::Session;
use crate::workspace::document::Document;
use crate::workspace::phrasing::{counted, to_plain};
use crate::workspace::problems::problems;
use crate::workspace::protocol::{Problem, Tone, Verdict, ViewOptions};
use std::rc::Rc;

/// The check runs at each pause in typing, and many pages may share one large module.
const MAX_CHECKED_PAGES: usize = 200;
const MAX_CHECKED_BYTES: usize = 8 << 20;

/// The text as it was read and the mistakes in it, or why it is no lesson.
#[cfg(not(target_arch = "wasm32"))]
pub fn faults_of_lesson(text: String) -> Result<(std::sync::Arc<String>, Vec<Diagnostic>), String> {
    use crate::workspace::protocol::{InputFile, Open};
    let check = || {
        let files = vec![InputFile { name: String::new(), bytes: text.into_bytes() }];
        let (document, _) = Document::open(Open { files, ..Open::default() })?;
        let lesson = document.lesson.ok_or("this is no lesson: it needs an ```opscope fence, and at most 1 MB")?;
        Ok((document.text, lesson.faults.clone()))
    };
    // SAFETY: text and diagnostics are plain data.
    unsafe { crate::dialects::REGISTRY.in_scratch_context(check) }
}

impl Document {
    /// The open page's problems, and then the others of the whole lesson.
    pub fn with_lesson_faults(&self, mut shown: Vec<Problem>) -> Vec<Problem> {
        let mut others = self.lesson.as_ref().map_or_else(Vec::new, |lesson| problems(&self.text, 0, &lesson.faults));
        others.retain(|other| !shown.contains(other));
        shown.append(&mut others);
        shown
    }

    /// Loads the lesson's dialects, and adds to its faults those that only a run shows.
    pub fn prepare_lesson(&mut self) {
        let Some(lesson) = self.lesson.clone() else { return };
        let mut faults = lesson.faults.clone();
        for table in &lesson.dialects {
            let refusal = add_tables([&self.text[table.clone()].to_owned()]).err();
            faults.extend(refusal.map(|cause| Diagnostic::error(table.start as u32, cause)));
        }
        let mut checked_bytes = 0;
        for (index, page) in lesson.pages.iter().enumerate() {
            checked_bytes += page.module.len() + page.patterns.len();
            if index == MAX_CHECKED_PAGES || checked_bytes > MAX_CHECKED_BYTES {
                let message = "the lesson is too long to be checked from here on";
                faults.push(Diagnostic::warning(Code::Limit, page.start as u32, message));
                break;
            }
            faults
                .extend(Session::at_page(self.clone(), index as u32, ViewOptions::default(), &mut |_| {}).faults(page));
        }
        // What carries over to later pages is found on each of them.
        faults.sort_by(|a, b| (a.at, &a.message).cmp(&(b.at, &b.message)));
        faults.dedup();
        drop(lesson);
        self.lesson.iter_mut().for_each(|lesson| Rc::make_mut(lesson).faults = std::mem::take(&mut faults));
    }
}

/// Its first line of complaint.
fn complaint(verdict: &Verdict) -> String {
    let line = verdict.lines.iter().find(|(tone, _)| *tone != Tone::Rewrite);
    line.map_or_else(String::new, |(_, text)| to_plain(text))
}

impl Session {
    fn faults(&self, page: &Page) -> Vec<Diagnostic> {
        let faults = self.input_faults(page);
        // All else would follow from those.
        if !faults.is_empty() {
            return faults;
        }
        let settings = &page.settings;
        let (source, last) = (&self.timeline.source, self.timeline.source.step_count() - 1);
        let error = |key, message: String| Diagnostic::error(settings.place(key).unwrap_or(page.start as u32), message);
        if settings.step > last {
            return vec![error("step", format!("step {} is past the end: the last is step {last}", settings.step))];
        }
        let mut faults = Vec::new();
        let rewrites = source.rewrite_count(settings.step);
        if settings.rewrite.is_some_and(|number| number > rewrites) {
            let count = counted(rewrites as usize, "rewrite");
            faults.push(error("rewrite", format!("this rewrite is past the end: step {} has {count}", settings.step)));
        }
        for (key, query) in [("select", &settings.select), ("show", &settings.show)] {
            if query.as_ref().is_some_and(|query| self.found_by(query).is_empty()) {
                faults.push(error(key, format!("the query finds nothing at step {}", self.timeline.position().step)));
            }
        }
        if !settings.tint.is_empty() && self.frame().tints.legend().is_empty() {
            faults.push(error("tint", format!("no op has the attribute '{:.40}'", settings.tint)));
        }
        faults.extend(self.check_question(page).err().map(|cause| error("answer", cause)));
        faults
    }

    /// Those of the IR, the patterns and the pipeline.
    fn input_faults(&self, page: &Page) -> Vec<Diagnostic> {
        let (settings, start) = (&page.settings, page.module.start as u32);
        let mut faults = Vec::new();
        if page.kind == ModuleKind::Log {
            if self.timeline.keeps_ids() {
                faults.push(Diagnostic::error(start, "this is no log: it has no dumps of passes"));
            }
            faults.extend(settings.place("pipeline").map(|at| Diagnostic::error(at, "a log has its own passes")));
            return faults;
        }
        if page.module.is_empty() {
            let message = "this page has no IR: put it in a fence that starts with ```mlir";
            faults.extend(settings.first_place().map(|at| Diagnostic::error(at, message)));
        } else if page.kind == ModuleKind::Ir {
            let errors = self.timeline.scene.after.diagnostics.iter().filter(|found| found.is_error());
            faults.extend(errors.map(|error| Diagnostic { at: start + error.at, ..error.clone() }));
        } else if !self.module.is_broken {
            faults.push(Diagnostic::error(start, "this IR is said to be invalid, but has no error"));
        }
        // What a question starts from may be unfinished.
        if let (Some(error), false) = (self.module.patterns.error(), settings.answer == Some(Answer::Patterns)) {
            faults.push(Diagnostic { at: page.patterns.start as u32 + error.at, ..error.clone() });
        }
        for hidden in &page.hidden {
            let errors = read_tolerantly(self.document.text[hidden.clone()].to_owned()).1;
            let error = errors.into_iter().find(Diagnostic::is_error);
            faults.extend(error.map(|error| Diagnostic { at: hidden.start as u32 + error.at, ..error }));
            if settings.answer != Some(Answer::Patterns) {
                faults.push(Diagnostic::error(hidden.start as u32, "a hidden input goes with 'answer: patterns'"));
            }
        }
        let error = parse_pipeline(&settings.pipeline, &PASSES).err();
        faults.extend(error.map(|error| Diagnostic::error(settings.pipeline_at + error.at as u32, error.message)));
        faults
    }

    /// A typed answer must be wrong as it is given, and right as the author solves it.
    fn check_question(&self, page: &Page) -> Result<(), String> {
        let mark = match &page.settings.answer {
            Some(Answer::Edit) if page.settings.goal.is_none() => return Ok(()),
            Some(Answer::Edit) => Self::mark_edit,
            Some(Answer::Patterns) => Self::mark_patterns,
            _ if page.solution.is_some() => return Err("a solution goes with 'edit' or 'patterns'".into()),
            Some(Answer::Result(_)) => return self.right_value().map(drop),
            Some(Answer::Miscompile) => return self.trying(None).find_miscompile().map(drop),
            _ => return self.right_picks().map(drop),
        };
        if mark(self, None)?.is_right {
            return Err("the answer is right before the reader has typed anything".into());
        }
        let solution = page.solution.clone().ok_or("this question needs a fence with a solution")?;
        match mark(self, Some(&self.document.text[solution]))? {
            verdict if verdict.is_right => Ok(()),
            verdict => Err(format!("the solution is marked wrong: {}", complaint(&verdict))),
        }
    }
}
