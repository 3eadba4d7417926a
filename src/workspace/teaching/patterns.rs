//! Questions that are answered by writing patterns.
//!
//! The reader's patterns and the author's are applied to the page's IR and to each hidden input. What the reader's give
//! must compute the same as the input, and be what the author's give, but for names and the order of ops.

use super::marking::{MARKING_FUEL, verdict};
use crate::diff::{OpChange, compare};
use crate::equivalence::{self, Trial};
use crate::interpreter::signature;
use crate::ir::{Ir, Op, Trait};
use crate::syntax::{PrintOptions, print_to_string};
use crate::workspace::Session;
use crate::workspace::phrasing::{code, counted, label, plain, to_plain};
use crate::workspace::protocol::{Position, Text, Tone, Verdict};
use crate::workspace::scene::{Entity, Side};
use std::ops::Range;
use std::rc::Rc;

const MAX_HIDDEN_INPUTS: usize = 20;

/// A module before and after the page's passes.
struct Rewritten {
    before: Ir,
    session: Session,
}

impl Rewritten {
    fn after(&self) -> &Side {
        &self.session.timeline.scene.after
    }

    /// The first function that computes something else, or else why one could not be run.
    fn rerun(&self) -> Option<(Tone, Text)> {
        let (before, mut doubt) = (&self.before, None);
        let is_function = |&op: &Op| before.has_trait(op, Trait::FunctionLike) && before.body(op).is_some();
        for function in before.walk(before.root()).filter(is_function).filter(|&op| signature(before, op).is_some()) {
            let name = before.symbol_name(function).unwrap_or_default();
            let trial = Trial { entry: Some(name.to_owned()), fuel: MARKING_FUEL, ..Trial::default() };
            match equivalence::compare(before, &self.after().ir, &trial) {
                equivalence::Verdict::Same { .. } => {}
                equivalence::Verdict::Unknown(why) => {
                    doubt = Some(vec![plain(format!("is right, but was not run: {why}."))])
                }
                equivalence::Verdict::Differs(difference) => {
                    let call = code(format!("@{name}({})", difference.arguments.join(", ")));
                    let text =
                        vec![plain("computes something else. For "), call, plain(format!(", {}.", difference.summary))];
                    return Some((Tone::Error, text));
                }
            }
        }
        doubt.map(|text| (Tone::Warning, text))
    }

    /// An op in which it departs from the wanted module: the last, as a pattern's root stands below the rest of its match.
    fn departure(&self, wanted: &Side) -> Option<Text> {
        let got = self.after();
        let name = |side: &Side, op| code(label(&side.ir, &side.names, Entity::Op(op)));
        let diff = compare(&wanted.ir, &got.ir);
        let last = |change| diff.entries.iter().rfind(|entry| entry.change == change);
        let entry = [OpChange::Added, OpChange::Erased, OpChange::Modified].into_iter().find_map(last)?;
        let is_untouched = |op| got.ir.is_from_source(op);
        Some(match (entry.before, entry.after) {
            (None, Some(op)) if is_untouched(op) => {
                vec![plain("still has "), name(got, op), plain(", which should be gone.")]
            }
            (None, Some(op)) => {
                vec![plain("gets an op that it should not: "), code(got.ir.written_name(op)), plain(".")]
            }
            (Some(op), None) => vec![plain("lacks an op: "), code(wanted.ir.written_name(op)), plain(".")],
            (_, op) => vec![plain("has other operands, attributes or types at "), name(got, op?), plain(".")],
        })
    }
}

impl Session {
    /// The error is the failure of a pass, in words.
    fn rewriting(&self, input: &Range<usize>, patterns: Option<&str>) -> Result<Rewritten, String> {
        let (mut document, index) = (self.document.clone(), self.module.part.lesson_page);
        document.lesson.iter_mut().for_each(|lesson| Rc::make_mut(lesson).pages[index as usize].module = input.clone());
        let mut session = Self::out_of_sight(document, index, patterns);
        let step = session.next_pass()?;
        session.go(Position { step: step - 1, rewrite: None });
        let before = session.timeline.scene.after.ir.clone();
        session.go(Position { step: u32::MAX, rewrite: None });
        match session.timeline.source.caption(&session.timeline.scene, session.timeline.position()) {
            (failure, Tone::Error) => Err(to_plain(&failure)),
            _ => Ok(Rewritten { before, session }),
        }
    }

    /// `None` marks the patterns as the author gave them. An error is the author's.
    pub(super) fn mark_patterns(&self, draft: Option<&str>) -> Result<Verdict, String> {
        let (page, text) = (self.page().ok_or("the page is gone")?, &self.document.text);
        let solution = &text[page.solution.clone().ok_or("this question needs a fence with a solution")?];
        if page.hidden.len() > MAX_HIDDEN_INPUTS {
            return Err(format!("a question can have at most {MAX_HIDDEN_INPUTS} hidden inputs"));
        }
        let mut marked = verdict(true, Vec::new());
        for (number, input) in std::iter::once(&page.module).chain(&page.hidden).enumerate() {
            let which = if number == 0 { "This IR ".to_owned() } else { format!("Hidden input {number} ") };
            let wanted =
                self.rewriting(input, Some(solution)).map_err(|cause| format!("{which}fails the solution: {cause}"))?;
            let flaw = match self.rewriting(input, draft) {
                Err(failure) => Some((Tone::Error, vec![plain(format!("is not rewritten: {failure}"))])),
                Ok(got) => match got.rerun() {
                    Some((Tone::Error, text)) => Some((Tone::Error, text)),
                    doubt => got.departure(wanted.after()).map(|text| (Tone::Error, text)).or(doubt),
                },
            };
            let Some((tone, flaw)) = flaw else { continue };
            marked.lines.push((tone, [vec![plain(which)], flaw].concat()));
            if tone == Tone::Error {
                let hidden = (number > 0).then(|| (format!("Hidden input {number}"), text[input.clone()].to_owned()));
                let spoilers =
                    hidden.into_iter().chain([("What it should become".into(), wanted.session.plain_text())]);
                return Ok(Verdict { spoilers: spoilers.collect(), ..verdict(false, marked.lines) });
            }
        }
        if marked.lines.is_empty() {
            let hidden = counted(page.hidden.len(), "hidden input");
            let words = format!("This IR and {hidden} become what they should, and compute the same as before.");
            marked.lines.push((Tone::Rewrite, vec![plain(words)]));
        }
        Ok(marked)
    }

    fn plain_text(&self) -> String {
        let options = PrintOptions { generic: false, locations: false, keep_names: true };
        print_to_string(&self.timeline.scene.after.ir, options)
    }
}
