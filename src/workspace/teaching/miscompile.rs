//! Questions that are answered by going to the step, or the rewrite, after which the program computes something else.

use super::marking::{MARKING_FUEL, verdict};
use crate::equivalence::{self, Baseline, Difference, Trial};
use crate::workspace::Session;
use crate::workspace::phrasing::{code, plain};
use crate::workspace::protocol::{Position, Tone, Verdict};

/// Of steps, and of the rewrites of one step. Each is run, since a later fault may hide an earlier one.
const MAX_POSITIONS: u32 = 100;

fn words_for(Position { step, rewrite }: Position) -> String {
    rewrite.map_or_else(|| format!("step {step}"), |number| format!("rewrite {number} of step {step}"))
}

impl Session {
    /// Of a session that is out of sight, as it moves. An error is the author's.
    pub(super) fn find_miscompile(&mut self) -> Result<(Position, Box<Difference>), String> {
        let settings = &self.page().ok_or("the page is gone")?.settings;
        let entry = Some(settings.entry.clone()).filter(|entry| !entry.is_empty());
        let trial = Trial { entry, fuel: MARKING_FUEL, ..Trial::default() };
        self.go(Position::default());
        let baseline = Baseline::run(&self.timeline.scene.after.ir, &trial)?;
        let steps = (1..self.timeline.source.step_count()).map(|step| Position { step, rewrite: None });
        let whole = self.first_difference(&baseline, steps.collect())?.ok_or("every step computes the same")?;
        let (step, after_step) = (whole.0.step, self.timeline.scene.after.ir.source().clone());
        let count = self.timeline.source.rewrite_count(step);
        self.go(Position { step, rewrite: Some(1) });
        // Debug output lists rewrites, and has only the whole step to show for each.
        if count < 2 || (!self.timeline.keeps_ids() && *self.timeline.scene.after.ir.source() == after_step) {
            return Ok(whole);
        }
        let rewrites = (1..=count).map(|number| Position { step, rewrite: Some(number) });
        Ok(self.first_difference(&baseline, rewrites.collect())?.unwrap_or(whole))
    }

    fn first_difference(
        &mut self,
        baseline: &Baseline,
        positions: Vec<Position>,
    ) -> Result<Option<(Position, Box<Difference>)>, String> {
        if positions.len() > MAX_POSITIONS as usize {
            return Err(format!(
                "a hunt can have at most {MAX_POSITIONS} steps, and as many rewrites in the faulty one"
            ));
        }
        for position in positions {
            self.go(position);
            match baseline.compare(&self.timeline.scene.after.ir) {
                equivalence::Verdict::Same { .. } => {}
                equivalence::Verdict::Differs(difference) => return Ok(Some((position, difference))),
                equivalence::Verdict::Unknown(why) => {
                    return Err(format!("{} cannot be run: {why}", words_for(position)));
                }
            }
        }
        Ok(None)
    }

    /// A wrong answer says which way to go on, so that the reader bisects.
    pub(super) fn mark_position(&self) -> Result<Verdict, String> {
        let (fault, difference) = self.trying(None).find_miscompile()?;
        let shown = self.timeline.position();
        let order = |position: Position| (position.step, position.rewrite.unwrap_or(u32::MAX));
        let here = words_for(shown);
        let hint =
            if shown == fault || (shown.step == fault.step && fault.rewrite.is_none() && shown.rewrite != Some(0)) {
                let arguments = code(difference.arguments.join(", "));
                let text =
                    vec![plain(format!("It is {here}. For ")), arguments, plain(format!(", {}.", difference.summary))];
                return Ok(verdict(true, vec![(Tone::Rewrite, text)]));
            } else if shown.step == fault.step && shown.rewrite.is_none() {
                format!("The fault is in {here}. Now step into it, and find the rewrite.")
            } else if shown.step < fault.step
                || (shown.step == fault.step && (shown.rewrite == Some(0) || order(shown) < order(fault)))
            {
                format!("The fault comes after {here}.")
            } else {
                format!("The fault comes before {here}.")
            };
        Ok(verdict(false, vec![(Tone::Refusal, vec![plain(hint)])]))
    }
}
