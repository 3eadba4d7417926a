//! How control passes through the scf ops, and how often.

use super::parallel::static_bounds;
use super::{UNSIGNED, case_values};
use crate::dialects::scf::{Condition, For};
use crate::ir::*;

/// The bounds and step come before an `scf.for`'s initial values.
const FOR_CONTROLS: usize = 3;

pub const FOR: Interfaces = Interfaces {
    looping: Some(&Loop { induction_count: |_, _| 1, trip_count: for_trips, ..Loop::OPAQUE }),
    region_branch: Some(&RegionBranch {
        flow: Some(RegionFlow {
            entries: |ir, op, _| RegionSuccessor::each([Some(0), None], FOR_CONTROLS..ir.operand_count(op)),
            ..RegionFlow::CARRYING_LOOP
        }),
        runs_at_most_once: false,
    }),
    speculation: Some(&Speculation::risking(for_risk)),
    ..Interfaces::NONE
};

pub const IF: Interfaces = Interfaces {
    region_branch: Some(&RegionBranch {
        flow: Some(RegionFlow {
            entries: |ir, op, condition| {
                only(ir, op, condition.and_then(Attr::as_bool).map(|holds| usize::from(!holds)))
            },
            ..RegionFlow::ONE_OF
        }),
        runs_at_most_once: true,
    }),
    ..Interfaces::NONE
};

pub const INDEX_SWITCH: Interfaces = Interfaces {
    region_branch: Some(&RegionBranch {
        flow: Some(RegionFlow {
            entries: |ir, op, index| {
                let case = |index| case_values(ir, op).iter().position(|&case| case == index);
                only(ir, op, index.and_then(Attr::as_i64).map(|index| case(index).map_or(0, |case| case + 1)))
            },
            ..RegionFlow::ONE_OF
        }),
        runs_at_most_once: true,
    }),
    ..Interfaces::NONE
};

pub const WHILE: Interfaces = Interfaces {
    region_branch: Some(&RegionBranch {
        flow: Some(RegionFlow {
            entries: |ir, op, _| RegionSuccessor::each([Some(0)], 0..ir.operand_count(op)),
            exits: while_exits,
        }),
        runs_at_most_once: false,
    }),
    ..Interfaces::NONE
};

/// For an op that just runs its one region. MLIR states no bound on how often.
pub const SCOPE: Interfaces = Interfaces {
    region_branch: Some(&RegionBranch { flow: Some(RegionFlow::ONE_OF), runs_at_most_once: false }),
    ..Interfaces::NONE
};

pub const PARALLEL: Interfaces = Interfaces {
    looping: Some(&Loop {
        induction_count: |ir, op| ir.operand_range(op, "step").len(),
        trip_count: |ir, op| {
            let [lowers, uppers, steps] = ["lowerBound", "upperBound", "step"].map(|name| ir.operand_group(op, name));
            let number = |values: &[Value], index: usize| Some(ir.constant(*values.get(index)?)?.as_i64()?.into());
            grid_trips(steps.len(), |index| {
                trips(number(&lowers, index)?, number(&uppers, index)?, number(&steps, index)?)
            })
        },
        ..Loop::OPAQUE
    }),
    ..Interfaces::NONE
};

pub const FORALL: Interfaces = Interfaces {
    looping: Some(&Loop {
        induction_count: |ir, op| static_bounds(ir, op)[0].len(),
        trip_count: |ir, op| {
            let [lowers, uppers, steps] = static_bounds(ir, op);
            let number = |all: &[i64], index: usize| all.get(index).filter(|&&it| it != DYNAMIC).map(|&it| it.into());
            grid_trips(steps.len(), |index| {
                trips(number(lowers, index)?, number(uppers, index)?, number(steps, index)?)
            })
        },
        ..Loop::OPAQUE
    }),
    destination_style: Some(&DestinationStyle { inits: "outputs" }),
    ..Interfaces::NONE
};

/// The chosen region, or else any.
fn only(ir: &Ir, op: Op, chosen: Option<usize>) -> Vec<RegionSuccessor> {
    let mut successors = (RegionFlow::ONE_OF.entries)(ir, op, None);
    successors.retain(|successor| chosen.is_none() || successor.region == chosen);
    successors
}

fn while_exits(ir: &Ir, _: Op, terminator: Op, condition: Option<Attr>) -> Vec<RegionSuccessor> {
    let count = ir.operand_count(terminator);
    if !Condition::is(ir, terminator) {
        return RegionSuccessor::each([Some(0)], 0..count);
    }
    match condition.and_then(Attr::as_bool) {
        Some(goes_on) => RegionSuccessor::each([goes_on.then_some(1)], 1..count),
        None => RegionSuccessor::each([Some(1), None], 1..count),
    }
}

/// With any other step than 1, the counter may wrap past the bound and never stop. MLIR looks no further.
fn for_risk(ir: &Ir, op: Op) -> Option<&'static str> {
    match ir.constant(For::wrap(op).step(ir)).and_then(Attr::as_i64) {
        Some(1) => None,
        _ if for_trips(ir, op).is_some() => Some("not run early by MLIR's rule, which trusts only a step of 1 to end"),
        _ => Some("never end"),
    }
}

fn for_trips(ir: &Ir, op: Op) -> Option<u64> {
    let number = |index| {
        let int = ir.constant(ir.operand(op, index))?.as_int()?;
        if ir.has_attr(op, UNSIGNED) { int.to_u64().map(i128::from) } else { int.to_i64().map(i128::from) }
    };
    trips(number(0)?, number(1)?, number(2)?)
}

fn trips(lower: i128, upper: i128, step: i128) -> Option<u64> {
    if step <= 0 { None } else { u64::try_from(((upper - lower).max(0) + step - 1) / step).ok() }
}

fn grid_trips(rank: usize, trips_of: impl Fn(usize) -> Option<u64>) -> Option<u64> {
    (0..rank).try_fold(1u64, |product, dimension| product.checked_mul(trips_of(dimension)?))
}
