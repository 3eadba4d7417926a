//! Says which steps have the text, and so where it first appears and where it goes.

use super::Pattern;
use crate::input::shortened;
use crate::workspace::Session;
use crate::workspace::inspector::{remark, section};
use crate::workspace::phrasing::{counted, grouped, plain, quiet};
use crate::workspace::protocol::{Action, Entry, Progress, Section, Span};

impl Session {
    pub(in crate::workspace) fn search_all_steps(&mut self, report: &mut dyn FnMut(Progress)) {
        let (source, pattern) = (&self.timeline.source, Pattern::new(&self.search.text));
        if pattern.is_empty() {
            return;
        }
        let (total, mut count_at) = (source.step_count(), source.match_counter(&self.timeline.scene, &pattern));
        let counts = (0..total).map(|done| {
            report(Progress { doing: "Searching".into(), done, total });
            count_at(done)
        });
        self.search.in_steps = Some(counts.collect());
    }

    /// Neighbouring steps with as many matches share a line.
    pub(in crate::workspace) fn all_steps_section(&self) -> Option<Section> {
        let counts: Vec<(u32, u32)> = (0..).zip(self.search.in_steps.clone()?).collect();
        let link = |step: u32| {
            let title = shortened(self.timeline.source.title(step), 120);
            [Span::Link(title, Action::SearchStep(step)), quiet(format!(" step {step}"))]
        };
        let lines = counts.chunk_by(|a, b| a.1 == b.1).filter(|alike| alike[0].1 > 0).map(|alike| {
            let ((first, count), (last, _)) = (alike[0], alike[alike.len() - 1]);
            let mut text = Vec::from(link(first));
            if last > first {
                text.extend([plain(" to ")].into_iter().chain(link(last)));
            }
            text.push(plain(format!(": {} {}", grouped(count as usize), if count == 1 { "match" } else { "matches" })));
            Entry::Line(text)
        });
        let having: Vec<u32> = counts.iter().filter(|(_, count)| *count > 0).map(|(step, _)| *step).collect();
        // The list is cut short in a long log, and the last step matters as much as the first.
        let span = match having[..] {
            [] => Some(remark("No step has this text.")),
            [_] => None,
            [first, .., last] => Some(Entry::Line(
                [&[plain("First at ")][..], &link(first), &[plain(", last at ")], &link(last)].concat(),
            )),
        };
        let summary = format!("{} of {}", grouped(having.len()), counted(counts.len(), "step"));
        Some(section("Search in all steps", summary, span.into_iter().chain(lines)))
    }
}
