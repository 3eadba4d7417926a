//! Follows a value, through ops that keep its layout, to one that states a sharding.

use crate::analysis::callee_reference;
use crate::dialects::tf::{self, has_same_type_throughout};
use crate::ir::{Attr, DYNAMIC, Ir, Op, PassResult, SymbolTables, Trait, Type, Value, View};
use crate::passes::tpu::attributes::{DEVICE, SHARDING, SHARDING_V2, string_attr};
use crate::passes::tpu::devices::DeviceName;
use crate::passes::tpu::protos::Sharding;
use crate::passes::tpu::region_ops::body_terminator;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    /// From an argument. The nearest op wins.
    ToUsers,
    /// From a result. An op's last operand is followed to its end before the others.
    ToMakers,
}

enum Lead {
    Found(Op),
    Follow(Vec<Value>),
}

#[derive(Default)]
pub struct Search {
    symbols: SymbolTables,
    /// The op that decides, and how far away it is. Many arguments can flow into one long chain.
    answers: FxHashMap<(Value, Direction), Option<(usize, Op)>>,
}

impl Search {
    /// The op that decides on the value's sharding, and that sharding.
    pub fn sharding(
        &mut self,
        ir: &Ir,
        value: Value,
        direction: Direction,
        cores: usize,
    ) -> PassResult<Option<(Op, Attr)>> {
        let Some(op) = self.deciding_op(ir, value, direction) else { return Ok(None) };
        if tf::XlaSharding::is(ir, op) {
            check_spellings_agree(ir, op)?;
            return Ok(stated_sharding(ir, op).map(|sharding| (op, sharding)));
        }
        let stated = if direction == Direction::ToMakers { stated_sharding(ir, op) } else { None };
        let (None, Some(core)) = (stated, pinned_core(ir, op)) else {
            return Ok(stated.map(|sharding| (op, sharding)));
        };
        ir.require(
            op,
            (core as usize) < cores,
            format_args!("is placed on core {core}, but a replica has {cores} cores"),
        )?;
        Ok(Some((op, Sharding::on_core(core).to_attr())))
    }

    fn deciding_op(&mut self, ir: &Ir, start: Value, direction: Direction) -> Option<Op> {
        // A value comes off the stack twice: to list what follows it, and to pick among their answers.
        let mut stack: Vec<(Value, Option<Vec<Value>>)> = vec![(start, None)];
        while let Some((value, followed)) = stack.pop() {
            if let Some(followed) = followed {
                let mut answers = followed.iter().filter_map(|&next| self.answers[&(next, direction)]);
                let best = match direction {
                    Direction::ToUsers => answers.min_by_key(|&(distance, _)| distance),
                    Direction::ToMakers => answers.next_back(),
                };
                self.answers.insert((value, direction), best.map(|(distance, op)| (distance + 1, op)));
            } else if !self.answers.contains_key(&(value, direction)) {
                let lead = if direction == Direction::ToUsers {
                    self.users_lead(ir, value)
                } else {
                    self.maker_lead(ir, value)
                };
                let answer = match lead {
                    Lead::Found(op) => Some((0, op)),
                    Lead::Follow(next) => {
                        stack.push((value, Some(next.clone())));
                        stack.extend(next.into_iter().map(|next| (next, None)));
                        None
                    }
                };
                self.answers.insert((value, direction), answer);
            }
        }
        self.answers[&(start, direction)].map(|(_, op)| op)
    }

    fn users_lead(&mut self, ir: &Ir, value: Value) -> Lead {
        let mut next = Vec::new();
        for operand in ir.uses(value) {
            let (user, index) = (ir.owner(operand), ir.operand_number(operand));
            if tf::XlaSharding::is(ir, user) || pinned_core(ir, user).is_some() {
                return Lead::Found(user);
            }
            let result = ir.results(user).next();
            let fits_result = || result.is_some_and(|result| may_have_one_shape(ir.ty(value), ir.ty(result)));
            let is_transparent =
                matches!(ir.name(user), tf::Cast::NAME | tf::XlaAllReduce::NAME | tf::ReadVariableOp::NAME);
            if is_transparent || keeps_type(ir, user) || (is_arithmetic(ir, user) && fits_result()) {
                next.extend(result);
            } else if let Some(holder) = if tf::WhileRegion::is(ir, user) { Some(user) } else { self.callee(ir, user) }
            {
                let entries = ir.regions(holder).iter().filter_map(|&region| ir.entry_block(region));
                next.extend(entries.filter_map(|entry| ir.arguments(entry).get(index)));
            }
        }
        Lead::Follow(next)
    }

    fn maker_lead(&mut self, ir: &Ir, value: Value) -> Lead {
        let Some(maker) = ir.defining_op(value) else { return Lead::Follow(Vec::new()) };
        if tf::XlaSharding::is(ir, maker) || stated_sharding(ir, maker).is_some() || pinned_core(ir, maker).is_some() {
            return Lead::Found(maker);
        }
        if keeps_type(ir, maker) || is_arithmetic(ir, maker) {
            return Lead::Follow(ir.operands(maker).collect());
        }
        let terminator = match tf::WhileRegion::cast(ir, maker) {
            Some(lp) => ir.entry_block(lp.body(ir)).and_then(|body| ir.last_op(body)),
            None => self.callee(ir, maker).and_then(|callee| body_terminator(ir, callee)),
        };
        let operand = terminator.and_then(|terminator| ir.operand_uses(terminator).nth(ir.value_index(value)));
        Lead::Follow(Vec::from_iter(operand.map(|operand| ir.used_value(operand))))
    }

    fn callee(&mut self, ir: &Ir, op: Op) -> Option<Op> {
        self.symbols.resolve(ir, op, callee_reference(ir, op)?)
    }
}

fn stated_sharding(ir: &Ir, op: Op) -> Option<Attr> {
    string_attr(ir, op, SHARDING_V2).or_else(|| string_attr(ir, op, SHARDING))
}

fn check_spellings_agree(ir: &Ir, op: Op) -> PassResult {
    let [Some(old), Some(new)] = [SHARDING, SHARDING_V2].map(|name| string_attr(ir, op, name)) else { return Ok(()) };
    let agree =
        Sharding::from_attr(old).zip(Sharding::from_attr(new)).is_some_and(|(old, new)| old.is_equivalent(&new));
    ir.require(op, agree, format_args!("has a {SHARDING_V2} that is not equivalent to its {SHARDING}: {new} vs {old}"))
}

fn pinned_core(ir: &Ir, op: Op) -> Option<u32> {
    DeviceName::from_attr(ir.attr(op, DEVICE)?)?.replicated_core()
}

fn keeps_type(ir: &Ir, op: Op) -> bool {
    tf::Identity::is(ir, op)
        || ir.has_trait(op, Trait::SameOperandsAndResultType)
        || has_same_type_throughout(ir.name(op))
}

/// The broadcasting ops that TensorFlow declares to work element by element.
fn is_arithmetic(ir: &Ir, op: Op) -> bool {
    matches!(ir.name(op), tf::AddV2::NAME | tf::Mul::NAME | tf::Sub::NAME)
}

/// A `?` that faces a known size is skipped, so that the rest may still line up.
fn may_have_one_shape(one: Type, other: Type) -> bool {
    let (Some(mut one), Some(mut other)) = (one.shape(), other.shape()) else { return false };
    loop {
        (one, other) = match (one, other) {
            ([first, one @ ..], [second, other @ ..]) if first == second => (one, other),
            ([DYNAMIC, one @ ..], [_, ..]) => (one, other),
            ([_, ..], [DYNAMIC, other @ ..]) => (one, other),
            _ => return one.is_empty() && other.is_empty(),
        };
    }
}
