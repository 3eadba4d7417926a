//! Questions that are answered by editing the IR until a pass does what the author asks.

use super::marking::verdict;
use crate::workspace::Session;
use crate::workspace::phrasing::{code, counted, label, plain, to_plain};
use crate::workspace::problems::problems;
use crate::workspace::protocol::{DraftKind, Position, Problem, Text, Tone, Verdict};
use crate::workspace::scene::Entity;

impl Session {
    pub(super) fn draft_problems(&self) -> Vec<Problem> {
        let draft = self.document.draft(self.module.part.lesson_page, DraftKind::Ir);
        draft.map_or_else(Vec::new, |text| problems(text, 0, &self.timeline.scene.after.diagnostics))
    }

    /// `None` marks the IR as the author gave it. An error is the author's.
    pub(super) fn mark_edit(&self, draft: Option<&str>) -> Result<Verdict, String> {
        let settings = &self.page().ok_or("the page is gone")?.settings;
        let (fate, query) = settings.goal.as_ref().ok_or("the question has no 'goal'")?;
        let [mut given, mut edited] = [None, draft].map(|text| self.trying(text));
        let step = given.next_pass()?;
        for session in [&mut given, &mut edited] {
            session.go(Position { step: step - 1, rewrite: None });
        }
        let wrong = |text: Text| Ok(verdict(false, vec![(Tone::Error, text)]));
        if let Some(error) = edited.draft_problems().into_iter().find(|problem| problem.tone == Tone::Error) {
            return wrong(vec![plain(format!("Line {}: {}", error.line, error.message))]);
        }
        for kept in settings.keep.iter().chain([query]) {
            let [wanted, found] = [&given, &edited].map(|session| session.found_by(kept).len());
            if wanted == 0 {
                return Err(format!("the query {kept:.80} finds nothing"));
            } else if found < wanted {
                let counts = format!(" must still find {}, and finds {found}.", counted(wanted, "answer"));
                return wrong(vec![plain("Too much is gone: "), code(kept), plain(counts)]);
            }
        }
        let (scene, source) = (&edited.timeline.scene, &edited.timeline.source);
        let line = |op| {
            let is_met = edited.meets_fate(step, op, fate);
            let outcome = format!(" is {}{fate}. ", if is_met { "" } else { "not " });
            let reason = source.decision(scene, step, op).map_or_else(String::new, |text| to_plain(&text));
            let name = code(label(&scene.after.ir, &scene.after.names, Entity::Op(op)));
            (if is_met { Tone::Rewrite } else { Tone::Refusal }, vec![name, plain(outcome + &reason)])
        };
        let lines: Vec<_> =
            edited.found_by(query).iter().filter_map(|found| found.op(&scene.after.ir)).map(line).collect();
        Ok(verdict(lines.iter().all(|(tone, _)| *tone == Tone::Rewrite), lines))
    }
}
