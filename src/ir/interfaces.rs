//! Op interfaces: what analyses and passes ask of an op, so that they name none.
//!
//! Each is plain data and function pointers, listed in `OpDef::interfaces` and read with `ir.interface::<Call>(op)`:
//!
//! ```text
//! interfaces: Interfaces { call: Some(&Call { callee: "callee", arguments: "operands" }), ..Interfaces::NONE },
//! ```
//!
//! An op without an interface gets the careful answer. The functions run only on ops whose operand, result and region
//! counts match their definitions.

use super::{Attr, Ir, Op, Region, Trait, Type, Value, Why};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Interfaces {
    pub call: Option<&'static Call>,
    pub callable: Option<&'static Callable>,
    pub looping: Option<&'static Loop>,
    pub region_branch: Option<&'static RegionBranch>,
    pub branch: Option<&'static Branch>,
    pub destination_style: Option<&'static DestinationStyle>,
    pub speculation: Option<&'static Speculation>,
    /// For an op that differs from the rest of its dialect, whose rules are in `dialects/inlining.rs`.
    pub inlining: Option<&'static Inlining>,
}

impl Interfaces {
    pub const NONE: Self = Self {
        call: None,
        callable: None,
        looping: None,
        region_branch: None,
        branch: None,
        destination_style: None,
        speculation: None,
        inlining: None,
    };
}

pub trait Interface: Sized + 'static {
    fn of(ir: &Ir, op: Op) -> Option<&'static Self>;
}

macro_rules! interfaces {
    ($($name:ident in $field:ident $(or $default:ident if $implying:ident)?,)+) => {$(
        impl Interface for $name {
            #[inline]
            fn of(ir: &Ir, op: Op) -> Option<&'static Self> {
                // Nothing has checked the operands of an op whose text was kept.
                let found = ir.def(op)?.interfaces.$field$(.or(ir.has_trait(op, Trait::$implying).then_some(&Self::$default)))??;
                ir.inferred_syntax(op).is_none().then_some(found)
            }
        }
    )+};
}
interfaces! {
    Call in call,
    Callable in callable or FUNCTION if FunctionLike,
    Loop in looping or OPAQUE if LoopLike,
    RegionBranch in region_branch,
    Branch in branch,
    DestinationStyle in destination_style,
    Speculation in speculation,
    Inlining in inlining,
}

impl Ir {
    #[inline]
    pub fn interface<I: Interface>(&self, op: Op) -> Option<&'static I> {
        I::of(self, op)
    }

    /// The loop's counters; none for any other op.
    pub fn induction_values(&self, op: Op) -> &[Value] {
        let (Some(lp), Some(body)) = (self.interface::<Loop>(op), self.body(op)) else { return &[] };
        self.arguments(body).get(..(lp.induction_count)(self, op)).unwrap_or_default()
    }

    /// How often a loop runs its body, if that is a known constant.
    pub fn trip_count(&self, op: Op) -> Option<u64> {
        (self.interface::<Loop>(op)?.trip_count)(self, op)
    }
}

/// MLIR's `CallOpInterface`.
pub struct Call {
    /// The attribute that names the callee. An op that lacks it calls its first operand, which is then no argument.
    pub callee: &'static str,
    /// The operand group that the callee receives; empty for all operands.
    pub arguments: &'static str,
}

impl Call {
    /// The `@name` that the op calls; `None` if the call is indirect.
    pub fn callee(&self, ir: &Ir, op: Op) -> Option<Attr> {
        ir.attr(op, self.callee)
    }

    /// The numbers of the operands that the callee receives.
    pub fn arguments(&self, ir: &Ir, op: Op) -> Range<usize> {
        let all =
            if self.arguments.is_empty() { 0..ir.operand_count(op) } else { ir.operand_range(op, self.arguments) };
        if self.callee(ir, op).is_some() { all } else { all.start.max(1).min(all.end)..all.end }
    }
}

/// The types of a function's inputs and results.
pub type Signature = (Vec<Type>, Vec<Type>);

/// MLIR's `CallableOpInterface`. The body is the first region; its entry block takes the inputs, and may take more.
pub struct Callable {
    pub signature: fn(&Ir, Op) -> Option<Signature>,
}

impl Callable {
    /// What `Trait::FunctionLike` implies: the signature is `function_type`, if that is a builtin function type.
    pub const FUNCTION: Self =
        Self { signature: |ir, op| ir.signature(op).map(|(inputs, results)| (inputs.to_vec(), results.to_vec())) };
}

/// What is known of a loop. As in MLIR, ops are hoisted only out of one that also has `Trait::LoopLike`.
pub struct Loop {
    /// The numbers of the regions that repeat; empty for all.
    pub regions: &'static [usize],
    /// How many of the first region's leading arguments are counters.
    pub induction_count: fn(&Ir, Op) -> usize,
    /// How often the body runs, over all dimensions, if that is a constant.
    pub trip_count: fn(&Ir, Op) -> Option<u64>,
}

impl Loop {
    /// What `Trait::LoopLike` implies.
    pub const OPAQUE: Self = Self { regions: &[], induction_count: |_, _| 0, trip_count: |_, _| None };

    pub fn repeated_regions(&self, ir: &Ir, op: Op) -> Vec<Region> {
        let repeats = |region: &Region| self.regions.is_empty() || self.regions.contains(&ir.region_index(*region));
        ir.regions(op).iter().copied().filter(repeats).collect()
    }
}

/// MLIR's `RegionBranchOpInterface`.
pub struct RegionBranch {
    /// Without it, nothing is known of the values that enter and leave the regions.
    pub flow: Option<RegionFlow>,
    /// Each region runs at most once, and MLIR is told so: `control-flow-sink` moves ops into it.
    pub runs_at_most_once: bool,
}

/// Both functions take the constant that the first operand of the op, or of the terminator, is known to be.
/// Without one they give every successor.
pub struct RegionFlow {
    /// Where control may go on reaching the op.
    pub entries: fn(&Ir, Op, Option<Attr>) -> Vec<RegionSuccessor>,
    /// Where it may go from a terminator, the second op, that leaves one of the regions.
    pub exits: fn(&Ir, Op, Op, Option<Attr>) -> Vec<RegionSuccessor>,
}

pub struct RegionSuccessor {
    /// The region's number. `None`, like an empty region, leaves the op.
    pub region: Option<usize>,
    /// The operands that become the op's results, or the region's arguments after any counters.
    pub operands: Range<usize>,
}

impl RegionSuccessor {
    /// Each of the regions, with the same operands.
    pub fn each(regions: impl IntoIterator<Item = Option<usize>>, operands: Range<usize>) -> Vec<Self> {
        regions.into_iter().map(|region| Self { region, operands: operands.clone() }).collect()
    }
}

impl RegionFlow {
    /// One of the regions runs, without arguments, and its terminator's operands become the results.
    pub const ONE_OF: Self = Self {
        entries: |ir, op, _| {
            RegionSuccessor::each((0..ir.regions(op).len()).map(Some), ir.operand_count(op)..ir.operand_count(op))
        },
        exits: |ir, _, terminator, _| RegionSuccessor::each([None], 0..ir.operand_count(terminator)),
    };

    /// A loop of one region that may not run at all. Its last operands, one for each result, are carried round.
    pub const CARRYING_LOOP: Self = Self {
        entries: |ir, op, _| {
            let count = ir.operand_count(op);
            let carried = ir.body(op).map_or(0, |body| ir.arguments(body).len() - ir.induction_values(op).len());
            RegionSuccessor::each([Some(0), None], count.saturating_sub(carried)..count)
        },
        exits: |ir, _, terminator, _| RegionSuccessor::each([Some(0), None], 0..ir.operand_count(terminator)),
    };
}

/// MLIR's `BranchOpInterface`.
pub struct Branch {
    /// For each successor that the definition lists, the operand group that becomes its arguments.
    pub passed: &'static [&'static str],
    /// If the last successor is variadic, the `array<i32>` attribute that divides its group among the blocks.
    pub segment_sizes: &'static str,
    /// The number of the successor that is taken when the first operand is this constant.
    pub taken: fn(&Ir, Op, Attr) -> Option<usize>,
}

impl Branch {
    pub const fn passing(passed: &'static [&'static str]) -> Self {
        Self { passed, segment_sizes: "", taken: |_, _, _| None }
    }

    /// Takes the first successor if its first operand is true, and else the second.
    pub const fn conditional(passed: &'static [&'static str]) -> Self {
        Self { taken: |_, _, condition| Some(usize::from(condition.as_int()?.is_zero())), ..Self::passing(passed) }
    }

    /// A default and cases, described by `case_values` and `case_operand_segments` as in `cf` and `llvm`.
    pub const fn switch(passed: &'static [&'static str]) -> Self {
        Self {
            passed,
            segment_sizes: super::CASE_OPERAND_SEGMENTS,
            taken: |ir, op, flag| {
                let (flag, cases) = (flag.as_int()?, ir.attr(op, "case_values").and_then(Attr::as_dense));
                Some(cases.and_then(|cases| cases.ints().position(|case| case == *flag)).map_or(0, |case| case + 1))
            },
        }
    }
}

/// MLIR's `DestinationStyleOpInterface`: the op writes into buffers, or gives an updated copy of each tensor.
pub struct DestinationStyle {
    /// The operand group that holds the destinations.
    pub inits: &'static str,
}

impl DestinationStyle {
    pub fn inits(&self, ir: &Ir, op: Op) -> Vec<Value> {
        ir.operand_group(op, self.inits)
    }
}

/// MLIR's `ConditionallySpeculatable`. The ops inside count too if the op has `Trait::RecursivelySpeculatable`.
pub struct Speculation {
    /// What could go wrong with this very op, in words that follow "may"; `None` if nothing can.
    pub risk: fn(&Ir, Op) -> Option<&'static str>,
    /// MLIR moves the op in spite of the risk. So does opscope, with a caution.
    pub is_overlooked: bool,
}

impl Speculation {
    pub const fn risking(risk: fn(&Ir, Op) -> Option<&'static str>) -> Self {
        Self { risk, is_overlooked: false }
    }
}

/// MLIR's `DialectInlinerInterface`.
pub struct Inlining {
    /// Whether the op, a call, may be replaced with its callee's body.
    pub calls: InlineRule,
    /// Whether the op may come along in a body that is inlined.
    pub ops: InlineRule,
    /// Whether the op's regions take an inlined body.
    pub regions: InlineRule,
    /// Whether the op ends a function, handing its operands to the call.
    pub is_return: fn(&Ir, Op) -> bool,
    /// The unconditional branch that such a return becomes in a body of several blocks; empty if there is none.
    pub jump: &'static str,
}

#[derive(Clone, Copy)]
pub enum InlineRule {
    Never,
    Always,
    /// Takes the op that is asked. A refusal's first mention is the call.
    If(fn(&Ir, Op, CallSite) -> Result<(), Why>),
}

#[derive(Clone, Copy)]
pub struct CallSite {
    pub call: Op,
    pub callee: Op,
}

impl Inlining {
    /// The ops may be inlined, but no call among them, and not into their regions.
    pub const OPS: Self = Self {
        calls: InlineRule::Never,
        ops: InlineRule::Always,
        regions: InlineRule::Never,
        is_return: |ir, op| ir.has_trait(op, Trait::ReturnLike),
        jump: "",
    };
    pub const OPS_AND_REGIONS: Self = Self { regions: InlineRule::Always, ..Self::OPS };
    pub const ALL: Self = Self { calls: InlineRule::Always, ..Self::OPS_AND_REGIONS };
}
