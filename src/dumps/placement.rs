//! Decides which part of the module each dump shows. Headers seldom say.

use super::history::{History, Piece, PieceId, SlotId, Time};
use super::index::key_of;
use super::likeness::{Likeness, members};
use super::line::{Key, lines};
use super::units::inner_ops;
use super::{Log, When, compilations};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;

/// How many namesakes a dump is compared with, from the one that was dumped last.
const MAX_CANDIDATES: usize = 24;

/// A pass seldom runs twice running on one op. This outweighs a likeness of lines, but not of members too.
const NEW_PASS_BONUS: usize = 100;

/// A key, and the first symbol defined within, which tells apart the unnamed modules of many kernels.
type Identity<'a> = (Key<'a>, Option<&'a str>);

#[derive(Default)]
struct Namesakes<'a> {
    /// In the module's order.
    slots: BTreeSet<SlotId>,
    last_filled: Option<SlotId>,
    /// The passes that have run on `last_filled`.
    passes: FxHashSet<(When, &'a str)>,
    /// The steps before this one have been searched for a pipeline that repeats on each slot.
    planned_until: usize,
}

struct Placer<'a> {
    log: &'a Log,
    keys: Vec<Option<Key<'a>>>,
    /// Only ops of a kind that is ever dumped get a slot.
    dumped_names: FxHashSet<&'a str>,
    history: History,
    /// For each piece.
    identities: Vec<(Identity<'a>, OnceCell<Likeness>)>,
    by_key: FxHashMap<Key<'a>, Namesakes<'a>>,
    by_identity: FxHashMap<Identity<'a>, BTreeSet<SlotId>>,
    /// The outermost slots that are filled.
    outermost: BTreeSet<SlotId>,
    /// For each step, the next one with the same key and no dump of a module between them.
    next_namesake: Vec<Option<usize>>,
    planned: FxHashMap<usize, SlotId>,
}

/// Places the first `steps` dumps.
pub fn place_dumps(log: &Log, steps: usize) -> History {
    let keys: Vec<_> = (0..log.steps()).map(|step| log.key(step)).collect();
    let starts = compilations::find_starts(log, steps);
    let mut placer = Placer {
        log,
        dumped_names: keys.iter().flatten().map(|key| key.name).collect(),
        next_namesake: link_namesakes(&keys, &starts),
        keys,
        history: History::default(),
        identities: Vec::new(),
        by_key: FxHashMap::default(),
        by_identity: FxHashMap::default(),
        outermost: BTreeSet::new(),
        planned: FxHashMap::default(),
    };
    for step in 0..steps {
        if starts.binary_search(&step).is_ok() {
            placer.start_afresh(step);
        }
        let slot = placer.place(step);
        placer.history.filled.push(slot);
    }
    History { starts, ..placer.history }
}

fn link_namesakes(keys: &[Option<Key>], starts: &[usize]) -> Vec<Option<usize>> {
    let mut next = vec![None; keys.len()];
    let mut later = FxHashMap::default();
    for (step, key) in keys.iter().enumerate().rev() {
        match key {
            Some(key) if key.is_module() => later = FxHashMap::default(),
            Some(key) => next[step] = later.insert(key, step),
            None => {}
        }
        if starts.binary_search(&step).is_ok() {
            later = FxHashMap::default();
        }
    }
    next
}

impl<'a> Placer<'a> {
    /// Another compilation begins, which has nothing of the last.
    fn start_afresh(&mut self, step: usize) {
        for slot in std::mem::take(&mut self.outermost) {
            self.history.slots[slot].push((Time::before(step), None));
        }
        (self.by_key, self.by_identity) = Default::default();
    }

    // Apart from its caller, so that a browser can optimise it between two calls.
    #[inline(never)]
    fn place(&mut self, step: usize) -> Option<SlotId> {
        let key = self.keys[step]?;
        let dump = &self.log.dumps[step];
        let piece = self.add_piece(step, dump.op.clone())?;
        let known = self.find_slot(step, piece);
        // `--mlir-print-skip-regions` leaves a body out; it has not gone.
        if known.is_some() && dump.op_lines == 1 && self.log.text[dump.op.clone()].contains("{...}") {
            return None;
        }
        let inner = self.add_inner_slots(piece);
        let slot = match known {
            Some(slot) => {
                self.forget(slot);
                // Against a dump that is cut off, all the rest would seem erased.
                self.fill(slot, if dump.cut_off { Time::before(step) } else { Time::after(step) }, piece);
                slot
            }
            None => self.place_newcomer(step, piece, &inner),
        };
        inner.into_iter().for_each(|slot| self.remember(slot));
        let header = self.log.header(step);
        let namesakes = self.by_key.entry(key).or_default();
        if namesakes.last_filled.replace(slot) != Some(slot) {
            namesakes.passes = FxHashSet::default();
        }
        namesakes.passes.insert((header.when, header.pass));
        Some(slot)
    }

    fn add_piece(&mut self, step: usize, text: Range<usize>) -> Option<PieceId> {
        let log = self.log;
        let key = key_of(&log.text[text.clone()])?;
        let first_member = members(lines(&log.text, text.clone()).skip(1)).next().flatten();
        self.identities.push(((key, first_member), OnceCell::new()));
        self.history.pieces.push(Piece { step, text, inner: Vec::new(), appended: Vec::new() });
        Some(self.history.pieces.len() - 1)
    }

    fn add_slot(&mut self, time: Time, piece: PieceId) -> SlotId {
        self.history.slots.push(vec![(time, Some(piece))]);
        self.history.slots.len() - 1
    }

    /// Gives a slot to each op within the piece that a later dump may replace, and returns them all.
    fn add_inner_slots(&mut self, outer: PieceId) -> Vec<SlotId> {
        let (log, step) = (self.log, self.history.pieces[outer].step);
        let mut slots = Vec::new();
        // Those whose parent has not ended yet.
        let mut waiting: Vec<(SlotId, Range<usize>)> = Vec::new();
        for text in inner_ops(&log.text, &log.dumps[step], &self.dumped_names) {
            let Some(piece) = self.add_piece(step, text.clone()) else { continue };
            let first_within = waiting.partition_point(|(_, earlier)| earlier.start < text.start);
            self.history.pieces[piece].inner = waiting.split_off(first_within);
            let slot = self.add_slot(Time::before(step), piece);
            waiting.push((slot, text));
            slots.push(slot);
        }
        self.history.pieces[outer].inner = waiting;
        slots
    }

    fn current(&self, slot: SlotId) -> Option<PieceId> {
        self.history.slots[slot].last()?.1
    }

    fn key(&self, slot: SlotId) -> Option<Key<'a>> {
        Some(self.identities[self.current(slot)?].0.0)
    }

    fn likeness(&self, piece: PieceId) -> &Likeness {
        let text = self.history.pieces[piece].text.clone();
        self.identities[piece].1.get_or_init(|| Likeness::of(lines(&self.log.text, text)))
    }

    fn fill(&mut self, slot: SlotId, time: Time, piece: PieceId) {
        self.history.slots[slot].push((time, Some(piece)));
        self.remember(slot);
    }

    fn remember(&mut self, slot: SlotId) {
        if let Some(identity) = self.current(slot).map(|piece| self.identities[piece].0) {
            self.by_key.entry(identity.0).or_default().slots.insert(slot);
            self.by_identity.entry(identity).or_default().insert(slot);
        }
    }

    /// Takes the slot, and all within it, out of the search.
    fn forget(&mut self, slot: SlotId) {
        let mut slots = vec![slot];
        while let Some(slot) = slots.pop() {
            let Some(piece) = self.current(slot) else { continue };
            let identity = self.identities[piece].0;
            self.by_key.entry(identity.0).or_default().slots.remove(&slot);
            self.by_identity.entry(identity).or_default().remove(&slot);
            let piece = &self.history.pieces[piece];
            slots.extend(piece.inner.iter().map(|&(slot, _)| slot).chain(piece.appended.iter().copied()));
        }
    }

    /// The one outermost slot, if it holds a module.
    fn root(&self) -> Option<SlotId> {
        self.outermost
            .first()
            .copied()
            .filter(|&slot| self.outermost.len() == 1 && self.key(slot).is_some_and(Key::is_module))
    }

    fn find_slot(&mut self, step: usize, piece: PieceId) -> Option<SlotId> {
        let identity @ (key, first_member) = self.identities[piece].0;
        // A header names its op only when the dump is of everything.
        if self.log.header(step).anchor.is_some() && key.is_module() && self.root().is_some() {
            return self.root();
        }
        if let Some(slots) = self.by_identity.get(&identity).filter(|slots| first_member.is_some() && slots.len() == 1)
        {
            return slots.first().copied();
        }
        self.plan(step, key);
        let namesakes = self.by_key.get(&key)?;
        let last = namesakes.last_filled.unwrap_or(0);
        let header = self.log.header(step);
        // When a pass comes round again, the pipeline has probably moved on to the next op.
        let from = last + usize::from(namesakes.passes.contains(&(header.when, header.pass)));
        let ahead = namesakes.slots.range(from..).take(MAX_CANDIDATES / 2);
        let first = namesakes.slots.range(..from).take(MAX_CANDIDATES / 4);
        let behind = namesakes.slots.range(..from).rev().take(MAX_CANDIDATES / 4);
        let mut candidates: Vec<SlotId> = ahead.chain(first).chain(behind).copied().collect();
        candidates.dedup();
        if candidates.is_empty() {
            return None;
        }
        candidates.extend(self.root().filter(|root| key.is_module() && !candidates.contains(root)));
        if let [only] = candidates[..] {
            return Some(only);
        }

        let likeness = self.likeness(piece);
        let likeness_of = |slot: SlotId| self.current(slot).map(|piece| self.likeness(piece));
        let signed = |&slot: &SlotId| likeness_of(slot).is_some_and(|other| other.has_signature_of(likeness));
        let planned = self.planned.get(&step).copied().filter(|slot| namesakes.slots.contains(slot));
        // Threads upset the order, which shows when the signature is another's.
        let planned = planned.filter(|slot| signed(slot) || !candidates.iter().any(signed));
        let score = |&slot: &SlotId| {
            let is_repeat = self.current(slot).is_some_and(|piece| {
                let Piece { step: shown, ref text, .. } = self.history.pieces[piece];
                let earlier = self.log.header(shown);
                *text == self.log.dumps[shown].op && (earlier.when, earlier.pass) == (header.when, header.pass)
            });
            likeness_of(slot).map_or(0, |other| other.score(likeness)) + if is_repeat { 0 } else { NEW_PASS_BONUS }
        };
        planned.or_else(|| candidates.iter().copied().rev().max_by_key(score))
    }

    /// If the coming dumps of this key are one pipeline repeated for each namesake, their order places them.
    fn plan(&mut self, step: usize, key: Key<'a>) {
        let Some(namesakes) = self.by_key.get_mut(&key) else { return };
        if namesakes.slots.len() < 2 || step < namesakes.planned_until {
            return;
        }
        let steps: Vec<usize> = std::iter::successors(Some(step), |&step| self.next_namesake[step]).collect();
        namesakes.planned_until = steps[steps.len() - 1] + 1;
        let period = steps.len() / namesakes.slots.len();
        let pass = |step: usize| (self.log.dumps[step].when, self.log.header(step).pass);
        if period * namesakes.slots.len() == steps.len()
            && steps.iter().zip(&steps[period..]).all(|(&a, &b)| pass(a) == pass(b))
        {
            for (run, &slot) in steps.chunks(period).zip(&namesakes.slots) {
                self.planned.extend(run.iter().map(|&step| (step, slot)));
            }
        }
    }

    /// Places an op that the log has not shown before.
    fn place_newcomer(&mut self, step: usize, piece: PieceId, inner: &[SlotId]) -> SlotId {
        let key = self.identities[piece].0.0;
        let holds_root = self.root().is_some_and(|root| inner.iter().any(|&slot| self.key(slot) == self.key(root)));
        let is_sibling = |other: Key| other.is_module() && other.symbol.is_some() && key.symbol.is_some();
        let has_siblings = self.outermost.first().and_then(|&slot| self.key(slot)).is_some_and(is_sibling);
        let is_root = key.is_module() && (holds_root || !has_siblings);
        if let Some(root) = self.root().filter(|_| is_root && !holds_root) {
            self.forget(root);
            self.fill(root, Time::after(step), piece);
            return root;
        }

        let slot = self.add_slot(Time::before(step), piece);
        inner.iter().rev().for_each(|&inner| self.adopt(step, inner));
        if is_root {
            // What the whole module lacks, this step erased.
            for orphan in std::mem::take(&mut self.outermost) {
                let Some(last) = self.retire(step, orphan) else { continue };
                let erased = self.add_slot(Time::before(step), last);
                self.history.slots[erased].push((Time::after(step), None));
                self.history.pieces[piece].appended.push(erased);
            }
        }
        match self.root().and_then(|root| self.current(root)).filter(|_| !key.is_module()) {
            Some(module) => self.history.pieces[module].appended.push(slot),
            None => {
                self.history.outermost.push(slot);
                self.outermost.insert(slot);
            }
        }
        self.remember(slot);
        slot
    }

    /// If the op in this new slot was dumped before its parent was, that dump is its past.
    fn adopt(&mut self, step: usize, slot: SlotId) {
        let namesake = self.key(slot).and_then(|key| self.by_key.get(&key)?.slots.last().copied());
        if let Some(orphan) = namesake.filter(|orphan| self.outermost.remove(orphan)) {
            let (past, present) = (self.retire(step, orphan), self.current(slot));
            self.history.slots[slot] = vec![(Time::before(step), past), (Time::after(step), present)];
        }
    }

    fn retire(&mut self, step: usize, slot: SlotId) -> Option<PieceId> {
        let last = self.current(slot);
        self.forget(slot);
        self.history.slots[slot].push((Time::before(step), None));
        last
    }
}
