//! The inspector's sections on what the compiler reported: why the log failed, a pass's time, and its remarks.

use super::{Inputs, TextSteps};
use crate::diagnosis::{Finding, UNKNOWN_ORIGIN, diagnose, messages, pass_times};
use crate::dumps::Log;
use crate::input::shortened;
use crate::workspace::inspector::{remark, section};
use crate::workspace::phrasing::{code, link, op_entry, plain, quiet};
use crate::workspace::protocol::{Action, Entry, Position, Section, Span, Target, Text, Tone};
use crate::workspace::scene::{Entity, Scene};

/// Up to this size, the last module is read for unconverted ops even if nothing points at them.
const MAX_BYTES_CHECKED_UNASKED: usize = 4 << 20;
/// Finding a remark's op takes a walk of the module.
const MAX_REMARKS: usize = 30;

fn go_to(step: usize) -> Action {
    Action::Go(Position { step: step as u32, rewrite: None })
}

impl TextSteps {
    fn finding(&self) -> Option<(&Log, &Finding)> {
        let Inputs::Log(log, None) = &self.inputs else { return None };
        let finding = self.finding.get_or_init(|| diagnose(log, log.bytes() <= MAX_BYTES_CHECKED_UNASKED));
        Some((log, finding.as_ref()?))
    }

    pub(super) fn failing_op(&self) -> Option<(u32, Option<Target>)> {
        let (_, finding) = self.finding()?;
        Some((finding.step as u32, finding.ops.first().map(|&(_, op)| Entity::Op(op).target())))
    }

    fn is_at(&self, finding: &Finding) -> bool {
        self.shown.0 == finding.step && self.rewrite.is_none()
    }

    /// A failed dump's caption has the error already.
    pub(super) fn with_cause(&self, (mut text, tone): (Text, Tone)) -> (Text, Tone) {
        match self.finding() {
            Some((_, finding)) if self.is_at(finding) && tone != Tone::Error => {
                text.push(plain(format!(" {}", finding.message)));
                (text, Tone::Error)
            }
            _ => (text, tone),
        }
    }

    #[inline(never)]
    pub(super) fn failure_card(&self, scene: &Scene) -> Option<Section> {
        let (log, finding) = self.finding()?;
        let mut entries = vec![Entry::Line(vec![plain(&finding.message)])];
        entries.extend(finding.origins.iter().map(|origin| {
            let pass = origin.pass.map(|pass| Span::Link(shortened(log.header(pass).title(), 120), go_to(pass)));
            let (joint, pass) =
                pass.map_or((": its origin is ", quiet(UNKNOWN_ORIGIN)), |pass| (": introduced by ", pass));
            Entry::Line(vec![plain(&origin.what), plain(joint), pass])
        }));
        if self.is_at(finding) {
            entries.extend(
                finding.ops.iter().take(100).map(|&(role, op)| Entry::Field(role.into(), op_entry(scene.lens(), op))),
            );
        } else {
            entries.push(Entry::Line(vec![Span::Button("Go to the failure".into(), go_to(finding.step))]));
        }
        Some(Section { tone: Tone::Error, ..section("Why it failed", finding.kind.word(), entries) })
    }

    #[inline(never)]
    pub(super) fn reports(&self, scene: &Scene) -> Vec<Section> {
        let Some((log, step)) = self.inputs.dump(self.shown.0) else { return Vec::new() };
        let mut sections = Vec::new();
        let remarks = Vec::from_iter(log.notes(step).flat_map(|note| messages(note, "remark")));
        if !remarks.is_empty() {
            let entries = remarks.iter().take(MAX_REMARKS).map(|message| {
                let mut text = vec![plain(shortened(message.text, 400))];
                if let [op] = message.ops(&scene.after.ir, &log.subject(step))[..] {
                    text.extend([plain(" "), link(scene.lens(), Entity::Op(op))]);
                }
                Entry::Line(text)
            });
            let more = (remarks.len() > MAX_REMARKS).then(|| remark("and more, in the notes"));
            sections.push(section("Remarks", remarks.len().to_string(), entries.chain(more)));
        }
        let times = pass_times(log, step);
        if !times.is_empty() {
            let words = match times.len() {
                1 => "Wall time in seconds, for all the ops that the pass ran on.",
                _ => "Wall times in seconds of each run of this pass. Which one this is, is unknown.",
            };
            let entries = times.iter().map(|time| Entry::Line(vec![code(time)]));
            sections.push(section("Time", "--mlir-timing", entries.chain([remark(words)])));
        }
        sections
    }
}
