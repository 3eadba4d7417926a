//! Peak live memory, if the ops run in the order of the text and nothing is fused.
//!
//! A value is live from its op to its last use, or to the last use of a view of it. While an op runs, its operands and
//! its results are both live, unless it can update an operand that dies there. An op that holds or calls others adds
//! the highest peak among them. Arguments are their caller's memory, so only an entry function's count.

use super::amount::Amount;
use super::rules::{Rule, Rules};
use super::sizes::memory_bytes;
use super::{Estimate, Part};
use crate::ir::{Block, DestinationStyle, EffectKind, Ir, Op, Region, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Held {
    pub value: Value,
    pub bytes: Amount,
}

pub struct Peak {
    pub bytes: Amount,
    /// The op during which it is reached.
    pub op: Option<Op>,
    /// The entry function's, which are live throughout.
    pub arguments: Vec<Held>,
    /// All else, the largest first.
    pub live: Vec<Held>,
}

/// For each op that runs others: the memory that they need at most, and the region that needs it.
#[derive(Default)]
pub struct Footprints(FxHashMap<Op, (Amount, Option<Region>)>);

/// Memory that is live from one op of a region to another, by their positions.
struct Life {
    held: Held,
    first: usize,
    last: usize,
}

/// For each block, whether it may run more than once. Every cycle lies within the spans of its backward branches.
pub fn blocks_in_cycles(ir: &Ir, region: Region) -> Vec<bool> {
    let numbers: FxHashMap<Block, usize> = ir.blocks(region).zip(0..).collect();
    let blocks: Vec<Block> = ir.blocks(region).collect();
    let (mut in_cycle, mut reach) = (vec![false; blocks.len()], usize::MAX);
    for (number, &block) in blocks.iter().enumerate().rev() {
        reach = ir.block_successors(block).filter_map(|next| numbers.get(&next).copied()).fold(reach, usize::min);
        in_cycle[number] = reach <= number;
    }
    in_cycle
}

fn is_view(ir: &Ir, rules: &mut Rules, op: Op) -> bool {
    let allocates =
        || ir.own_effects(op).is_none_or(|all| all.iter().any(|effect| effect.kind == EffectKind::Allocate));
    let passes_buffer = ir.result_types(op).all(|ty| ty.is_memref()) && ir.operand_types(op).any(|ty| ty.is_memref());
    rules.of(ir, op) == Rule::View || (ir.result_count(op) > 0 && passes_buffer && !allocates())
}

fn held(ir: &Ir, value: Value) -> Option<Held> {
    Some(Held { value, bytes: memory_bytes(ir.ty(value)).into() }).filter(|held| held.bytes != Amount::ZERO)
}

/// The region's ops, and the lives of their results.
fn lives(ir: &Ir, rules: &mut Rules, region: Region) -> (Vec<Op>, Vec<Life>) {
    let ops: Vec<Op> = ir.region_ops(region).collect();
    let positions: FxHashMap<Op, usize> = ops.iter().copied().zip(0..).collect();
    // For each op, the positions at which the cycle around it starts and ends.
    let mut cycles: Vec<Option<(usize, usize)>> = Vec::with_capacity(ops.len());
    let blocks: Vec<(Block, bool)> = ir.blocks(region).zip(blocks_in_cycles(ir, region)).collect();
    for run in blocks.chunk_by(|first, second| first.1 == second.1) {
        let (start, count) = (cycles.len(), run.iter().map(|&(block, _)| ir.ops(block).count()).sum::<usize>());
        cycles.resize(start + count, run[0].1.then(|| (start, (start + count).saturating_sub(1))));
    }
    // Until when each op needs its operands.
    let mut needs_until: Vec<usize> = (0..ops.len()).collect();
    let mut lives = Vec::new();
    for (first, &op) in ops.iter().enumerate().rev() {
        let is_view = is_view(ir, rules, op);
        if ir.successor_count(op) > 0 {
            needs_until[first] = ops.len() - 1;
        }
        for held in ir.results(op).filter_map(|value| held(ir, value)) {
            let uses = ir.users(held.value).filter_map(|user| positions.get(&ir.ancestor_in_region(region, user)?));
            let until = |&used: &usize| match cycles[used] {
                Some((start, end)) if first < start => end.max(needs_until[used]),
                _ => needs_until[used],
            };
            let last = uses.map(until).fold(first, usize::max);
            if is_view {
                needs_until[first] = needs_until[first].max(last);
            } else {
                lives.push(Life { held, first, last });
            }
        }
    }
    lives.reverse();
    (ops, lives)
}

/// Whether the op writes its result over this operand.
fn updates(ir: &Ir, rules: &mut Rules, op: Op, value: Value) -> bool {
    let is_destination = match (rules.of(ir, op), ir.interface::<DestinationStyle>(op)) {
        (Rule::Update(update), _) => ir.operands(op).nth(1 - update) == Some(value),
        (_, Some(style)) => style.inits(ir, op).contains(&value),
        _ => false,
    };
    is_destination && ir.ty(value).is_tensor()
}

impl Footprints {
    pub(super) fn add(&mut self, ir: &Ir, rules: &mut Rules, op: Op, parts: &[Part], is_whole: bool) {
        let mut most = (if is_whole { Amount::ZERO } else { Amount::UNKNOWN }, None);
        for &(region, function) in parts {
            let bytes = match function {
                Some(function) => self.inside(function).0,
                None => self.highest(ir, rules, region).0,
            };
            most = (most.0.larger(bytes), if bytes.known >= most.0.known { Some(region) } else { most.1 });
        }
        if most != (Amount::ZERO, None) {
            self.0.insert(op, most);
        }
    }

    fn inside(&self, op: Op) -> (Amount, Option<Region>) {
        self.0.get(&op).copied().unwrap_or_default()
    }

    /// The region's peak, the op at which it is, and the values of the region that count there.
    fn highest(&self, ir: &Ir, rules: &mut Rules, region: Region) -> (Amount, Option<Op>, Vec<Held>) {
        let (ops, mut lives) = lives(ir, rules, region);
        let (mut born, mut dying) = (vec![0u128; ops.len()], vec![0u128; ops.len()]);
        for life in &mut lives {
            if life.first < life.last && updates(ir, rules, ops[life.last], life.held.value) {
                life.last -= 1;
            }
            born[life.first] += u128::from(life.held.bytes.known);
            dying[life.last] += u128::from(life.held.bytes.known);
        }
        let mut is_partial = lives.iter().any(|life| life.held.bytes.is_partial);
        let (mut live, mut most, mut at) = (0, 0, None);
        for (position, &op) in ops.iter().enumerate().filter(|&(_, &op)| !super::is_function(ir, op)) {
            let inside = self.inside(op).0;
            is_partial |= inside.is_partial;
            // What the ops inside hand out is part of their own peak.
            let during = live + born[position].max(inside.known.into());
            if during > most {
                (most, at) = (during, Some(position));
            }
            live = live + born[position] - dying[position];
        }
        let counts = |life: &&Life, at: usize| {
            let is_inside = life.first == at && u128::from(self.inside(ops[at]).0.known) >= born[at];
            (life.first..=life.last).contains(&at) && !is_inside
        };
        let held = lives.iter().filter(|life| at.is_some_and(|at| counts(life, at))).map(|life| life.held).collect();
        let bytes =
            Amount { known: most.try_into().unwrap_or(u64::MAX), is_partial: is_partial || most > u64::MAX.into() };
        (bytes, at.map(|at| ops[at]), held)
    }
}

fn arguments(ir: &Ir, function: Op) -> impl Iterator<Item = Held> {
    ir.body(function).into_iter().flat_map(|body| ir.arguments(body)).filter_map(|&argument| held(ir, argument))
}

fn largest_first(values: &mut [Held]) {
    values.sort_by_key(|held| std::cmp::Reverse(held.bytes.known));
}

impl Peak {
    pub fn argument_bytes(&self) -> Amount {
        self.arguments.iter().map(|held| held.bytes).sum()
    }
}

impl Estimate {
    /// The highest among the entry functions, and the ops outside any function.
    pub fn peak(&self, ir: &Ir) -> Peak {
        let need = |op| arguments(ir, op).map(|held| held.bytes).sum::<Amount>() + self.footprints.inside(op).0;
        let starts = || self.entries.iter().copied().chain([ir.root()]);
        let start = starts().rev().max_by_key(|&op| need(op).known).unwrap_or(ir.root());
        let bytes = starts().map(need).fold(Amount::ZERO, Amount::larger);
        let mut peak = Peak { bytes, op: None, arguments: arguments(ir, start).collect(), live: Vec::new() };
        let (mut rules, mut next) = (Rules::default(), self.footprints.inside(start).1);
        while let Some(region) = next {
            let (_, op, live) = self.footprints.highest(ir, &mut rules, region);
            let has_own_results = live.iter().any(|held| ir.defining_op(held.value) == op);
            peak.op = op.or(peak.op);
            peak.live.extend(live);
            next = if has_own_results { None } else { op.and_then(|op| self.footprints.inside(op).1) };
        }
        largest_first(&mut peak.live);
        peak
    }

    /// The values of a known size that are no views, the largest first.
    pub fn largest(&self, ir: &Ir, count: usize) -> Vec<Held> {
        let mut rules = Rules::default();
        let makers = self.listed(ir).filter(|priced| !priced.rule.is_control() && !is_view(ir, &mut rules, priced.op));
        let results = makers.flat_map(|priced| ir.results(priced.op)).filter_map(|value| held(ir, value));
        let mut values: Vec<Held> =
            self.entries.iter().flat_map(|&entry| arguments(ir, entry)).chain(results).collect();
        values.retain(|held| !held.bytes.is_partial);
        largest_first(&mut values);
        values.truncate(count);
        values
    }
}
