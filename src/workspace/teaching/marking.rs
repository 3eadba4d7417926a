//! What all kinds of question share.
//!
//! No answer is listed in a lesson. To mark one, the page is set up once more out of sight and asked, so the reader's
//! position and options have no bearing. `check` does the same to every page, to find the author's mistakes.

use super::Drafts;
use crate::lesson::{Answer, Page};
use crate::workspace::Session;
use crate::workspace::document::Document;
use crate::workspace::phrasing::{plain, quiet};
use crate::workspace::protocol::{Position, Quiz, Text, Tone, Verdict, ViewOptions};

/// For one run of a program. Every question is marked at each pause in its author's typing.
pub const MARKING_FUEL: u64 = 2_000_000;

pub fn verdict(is_right: bool, lines: Vec<(Tone, Text)>) -> Verdict {
    Verdict {
        is_right,
        headline: if is_right { "All right." } else { "Not quite." }.into(),
        lines,
        spoilers: Vec::new(),
    }
}

fn unmarkable(cause: &str) -> Verdict {
    let lines = vec![(Tone::Warning, vec![plain(format!("The lesson has a mistake: {cause}."))])];
    Verdict { headline: "This question cannot be marked.".into(), ..verdict(false, lines) }
}

impl Session {
    /// A page with this as the reader's answer, or else with the author's text.
    pub(super) fn out_of_sight(mut document: Document, index: u32, answer: Option<&str>) -> Self {
        document.drafts = Drafts::default();
        if let Some((key, text)) = document.question_key(index).zip(answer) {
            document.drafts.write(key, text.to_owned());
        }
        Self::at_page(document, index, ViewOptions::default(), &mut |_| {})
    }

    pub(super) fn trying(&self, answer: Option<&str>) -> Self {
        Self::out_of_sight(self.document.clone(), self.module.part.lesson_page, answer)
    }

    fn can_check(&self) -> bool {
        self.answer().is_some_and(|answer| !answer.is_picked() || self.is_asking())
    }

    /// For picks that are about a pass, also steps over that pass.
    pub(in crate::workspace) fn check_answer(&mut self) {
        if !self.can_check() {
            return;
        }
        if self.answer().is_some_and(|answer| answer.is_picked() && answer.is_about_next_pass())
            && let Ok(step) = self.next_pass()
        {
            self.go(Position { step, rewrite: None });
        }
        self.mark_answer();
    }

    pub(in crate::workspace) fn mark_answer(&mut self) {
        let typed = self.document.typed_answer(self.module.part.lesson_page);
        let marked = match self.answer() {
            None => return,
            Some(Answer::Edit) => self.mark_edit(typed),
            Some(Answer::Patterns) => self.mark_patterns(typed),
            Some(Answer::Miscompile) => self.mark_position(),
            Some(Answer::Result(_)) => self.mark_value(typed.unwrap_or_default()).map(|(verdict, is_told)| {
                // The values beside the ops show how it came about.
                self.viewport.options.run.values |= is_told;
                verdict
            }),
            Some(_) => self.mark_picks(),
        };
        self.prediction.verdict = Some(marked.unwrap_or_else(|cause| unmarkable(&cause)));
    }

    pub(super) fn quiz(&self, page: &Page) -> Option<Quiz> {
        let (document, verdict) = (&self.document, self.prediction.verdict.clone());
        let key = document.question_key(self.module.part.lesson_page)?;
        let status = match page.settings.answer.as_ref()? {
            Answer::Edit => vec![quiet("Edit your answer. The pass runs again as you type.")],
            Answer::Patterns => vec![quiet("Write in the Patterns panel. The IR changes as you type.")],
            Answer::Result(_) => vec![quiet("Type a number, a list such as [1, 2], or the word trap or poison.")],
            Answer::Miscompile => vec![quiet("Step to it, and press Check. Each try tells you which way to go.")],
            _ => self.picking_status(),
        };
        let solution = page.solution.clone().filter(|_| verdict.is_some());
        let spoilers = [
            ("A solution", solution.map(|range| &document.text[range])),
            ("The answer that was sent with this lesson", document.drafts.received(key)),
        ];
        Some(Quiz {
            key,
            question: page.settings.ask.clone(),
            status,
            is_picking: self.is_asking(),
            can_check: self.can_check(),
            verdict,
            spoilers: spoilers.into_iter().filter_map(|(title, text)| Some((title.into(), text?.into()))).collect(),
        })
    }
}
