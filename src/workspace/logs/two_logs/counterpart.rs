//! What a step of one log is compared with: its own module, in which each unit that differs is the other log's.
//!
//! No step of the other log would do, since its threads or its nesting may have other functions at other stages.

use super::{LogStep, Side, TwoLogs};
use crate::dumps::{Unit, UnitId};
use crate::input::alias_definitions;
use rustc_hash::{FxHashMap, FxHashSet};

struct Writer<'a> {
    logs: &'a TwoLogs,
    log_step: LogStep,
    /// The side and the state to write of each unit that our log has shown.
    chosen: FxHashMap<UnitId, (&'a Side, &'a Unit)>,
    written: FxHashSet<UnitId>,
}

impl Writer<'_> {
    fn write(&mut self, side: &Side, unit: &Unit, out: &mut String) {
        let (side, unit) = self.chosen.get(&unit.id).copied().unwrap_or((side, unit));
        self.written.insert(unit.id);
        side.units.write(&side.log, unit, out, &mut |member, out| self.write(side, member, out));
    }

    /// `shown` has our latest state of each unit, in the order of their first sight.
    fn module(&mut self, shown: &[&Unit]) -> String {
        let (ours, mut out) = (&self.logs.sides[self.log_step.side], String::new());
        let root = shown.iter().find(|unit| unit.is_outermost());
        match root {
            Some(root) => self.write(ours, root, &mut out),
            None => out.push_str("module {\n}\n"),
        }
        // Functions that were dumped before their module was, or that it did not have yet.
        let last_line = out.split_off(out.trim_end().rfind('\n').map_or(0, |end| end + 1));
        for unit in shown.iter().filter(|unit| root.is_none_or(|root| root.step < unit.step)) {
            let has_parent = unit.ancestors.iter().skip(1).any(|outer| self.chosen.contains_key(outer));
            if !has_parent && !self.written.contains(&unit.id) {
                self.write(ours, unit, &mut out);
            }
        }
        out + &last_line
    }
}

impl TwoLogs {
    pub fn counterpart(&self, log_step @ LogStep { side, step }: LogStep) -> String {
        let (ours, theirs) = (&self.sides[side], &self.sides[1 - side]);
        let compilation = ours.log.compilation(step);
        if compilation.number >= theirs.log.compilations().count() || !self.has_shared_unit {
            return String::new();
        }
        let mut writer = Writer { logs: self, log_step, chosen: FxHashMap::default(), written: FxHashSet::default() };
        let (mut shown, mut differs) = (Vec::new(), false);
        for lane in self.lanes.values() {
            let Some(latest) = lane.latest(side, step) else { continue };
            let unit = lane.sightings[side][latest].unit(ours);
            if compilation.steps.contains(&unit.step) {
                let other = lane.differing_state(side, latest).map(|state| (theirs, state.unit(theirs)));
                differs |= other.is_some();
                writer.chosen.insert(unit.id, other.unwrap_or((ours, unit)));
                shown.push((lane.sightings[side][0].step, lane.sightings[side][0].index, unit));
            }
        }
        let is_whole = |side: &Side, step| side.units.subject(&side.log, step).is_some_and(Unit::is_outermost);
        match self.partner(log_step) {
            _ if !differs => ours.log.module_at(step),
            // This keeps the other log's aliases and locations.
            Some(partner) if is_whole(ours, step) && is_whole(theirs, partner) => theirs.log.module_at(partner),
            _ => {
                shown.sort_by_key(|&(step, index, _)| (step, index));
                // Our aliases are unused here, but the page would show their absence as a change.
                let own = ours.log.module_at(step);
                let aliases: String = alias_definitions(&own).flat_map(|alias| [alias.text, "\n"]).collect();
                aliases + &writer.module(&Vec::from_iter(shown.into_iter().map(|(.., unit)| unit)))
            }
        }
    }
}
