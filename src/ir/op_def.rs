//! The table entry of a known op. One entry drives its parser, printer, verifier and hover text.

use super::{
    Aspect, Attr, AttrDef, Dict, GroupDef, Interfaces, Ir, Op, PassResult, Reason, SymbolTables, Type, Value, Why,
};

pub type Verifier = fn(&Ir, Op) -> PassResult;
pub type SymbolVerifier = fn(&Ir, Op, &mut SymbolTables) -> PassResult;
pub type EffectsOf = fn(&Ir, Op) -> Vec<Effect>;
/// Takes the constant that each operand is known to be, which need not come from a constant op.
pub type Folder = fn(&Ir, Op, &[Option<Attr>]) -> Fold;
/// Gives the result types from the operand types and the attributes; `None` if those are unfit.
pub type ResultInference = fn(&[Type], Dict) -> Option<Vec<Type>>;
pub type NameHint = fn(&Ir, Value) -> Option<String>;

#[derive(Clone, Copy)]
pub struct OpDef {
    pub name: &'static str,
    pub summary: &'static str,
    pub operands: &'static [GroupDef],
    pub results: &'static [GroupDef],
    /// The inherent attributes, which print inside `<{...}>` in generic form.
    pub attrs: &'static [AttrDef],
    pub regions: &'static [GroupDef],
    pub successors: &'static [GroupDef],
    pub traits: &'static [Trait],
    /// The names of its traits and interfaces in TableGen, if it was imported. Many mean nothing here.
    pub declared_traits: &'static [&'static str],
    /// Operands, results and attributes whose types must agree.
    pub agreements: &'static [(Aspect, &'static [&'static str])],
    /// The effects that its definition lists. `effects` reads them, unless it is written by hand.
    pub declared_effects: &'static [DeclaredEffect],
    /// For a format that leaves out result types which nothing declared decides.
    pub infer_results: Option<ResultInference>,
    /// The ops that may hold this one; empty for any.
    pub parents: &'static [&'static str],
    /// The terminator that custom syntax may leave out.
    pub implicit_terminator: &'static str,
    /// The dialect whose prefix ops may drop inside this op's regions.
    pub default_dialect: &'static str,
    /// MLIR's declarative assembly format. Empty if the dialect parses the op by hand or it has only the generic form.
    pub format: &'static str,
    /// Runs once the counts, types and attributes match this entry, and the ops inside are verified.
    pub verify: Option<Verifier>,
    pub verify_symbol_uses: Option<SymbolVerifier>,
    /// With neither this nor a trait on effects, the op may do anything.
    pub effects: Option<EffectsOf>,
    pub fold: Option<Folder>,
    pub interfaces: Interfaces,
    /// A name such as `cst` for a result, or for an entry argument of one of the op's regions.
    pub name_hint: Option<NameHint>,
}

impl OpDef {
    pub const DEFAULT: Self = Self {
        name: "",
        summary: "",
        operands: &[],
        results: &[],
        attrs: &[],
        regions: &[],
        successors: &[],
        traits: &[],
        declared_traits: &[],
        agreements: &[],
        declared_effects: &[],
        infer_results: None,
        parents: &[],
        implicit_terminator: "",
        default_dialect: "",
        format: "",
        verify: None,
        verify_symbol_uses: None,
        effects: None,
        fold: None,
        interfaces: Interfaces::NONE,
        name_hint: None,
    };

    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self::DEFAULT.named(name, summary)
    }

    pub const fn named(self, name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, ..self }
    }

    pub const fn folding(self, fold: Folder) -> Self {
        Self { fold: Some(fold), ..self }
    }

    pub fn is_inherent(&self, name: &str) -> bool {
        self.attrs.iter().any(|attr| attr.name == name)
            || (name == super::OPERAND_SEGMENT_SIZES && self.traits.contains(&Trait::AttrSizedOperands))
            || (name == super::RESULT_SEGMENT_SIZES && self.traits.contains(&Trait::AttrSizedResults))
    }

    /// Whether MLIR knows effects of the op that opscope does not, as they are computed in C++.
    pub fn has_hidden_effects(&self) -> bool {
        let is_told = |it: &Trait| matches!(it, Trait::Pure | Trait::NoMemoryEffect | Trait::RecursiveEffects);
        self.declares("MemoryEffectOpInterface") && self.effects.is_none() && !self.traits.iter().any(is_told)
    }

    /// Likewise, whether only C++ says when the op may run early.
    pub fn has_hidden_speculation(&self) -> bool {
        let is_told =
            |it: &Trait| matches!(it, Trait::Pure | Trait::AlwaysSpeculatable | Trait::RecursivelySpeculatable);
        self.declares("ConditionallySpeculatable")
            && self.interfaces.speculation.is_none()
            && !self.traits.iter().any(is_told)
    }

    /// Whether its TableGen record lists this trait or interface, such as `LinalgOp`.
    pub fn declares(&self, trait_name: &str) -> bool {
        self.declared_traits.contains(&trait_name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Terminator,
    /// A terminator that hands its operands to the parent op.
    ReturnLike,
    NoTerminator,
    SingleBlock,
    NoRegionArguments,
    /// Its regions need not define a value before its use.
    GraphRegions,
    IsolatedFromAbove,
    /// Constants are not hoisted out of its regions.
    KeepsConstants,
    SymbolTable,
    Symbol,
    /// Has `function_type`, and a body that takes its inputs.
    FunctionLike,
    LoopLike,
    /// Its result is its `value` attribute.
    ConstantLike,
    Commutative,
    /// Both `NoMemoryEffect` and `AlwaysSpeculatable`.
    Pure,
    NoMemoryEffect,
    AlwaysSpeculatable,
    /// Has the effects of the ops inside it.
    RecursiveEffects,
    RecursivelySpeculatable,
    SameOperandsAndResultType,
    SameTypeOperands,
    /// Works on scalars, or on each element of vectors or tensors of one shape.
    Elementwise,
    /// `operandSegmentSizes` divides its operands.
    AttrSizedOperands,
    AttrSizedResults,
    /// The original op has a folder, whether or not `fold` stands for it.
    FoldsUpstream,
    /// The original op has canonicalization patterns, whether or not opscope has them.
    CanonicalizesUpstream,
    /// Only its effects are known: it might have any other trait.
    Unmodelled,
}

impl Trait {
    #[inline]
    pub(super) const fn bit(self) -> u64 {
        1 << self as u32
    }

    pub(super) fn with_implied(self) -> u64 {
        self.bit()
            | match self {
                Self::Pure => Self::NoMemoryEffect.bit() | Self::AlwaysSpeculatable.bit(),
                Self::ReturnLike => Self::Terminator.bit(),
                Self::SameOperandsAndResultType => Self::SameTypeOperands.bit(),
                _ => 0,
            }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EffectKind {
    Read,
    Write,
    Allocate,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    pub kind: EffectKind,
    pub on: Option<Value>,
    /// What is touched, such as a TensorFlow variable; empty for ordinary memory.
    pub resource: &'static str,
}

#[derive(Clone, Copy)]
pub struct DeclaredEffect {
    pub kind: EffectKind,
    /// The operands or results that it is on; empty for none in particular.
    pub on: &'static str,
    pub resource: &'static str,
}

impl DeclaredEffect {
    pub fn all_of(ir: &Ir, op: Op) -> Vec<Effect> {
        let mut effects = Vec::new();
        for &Self { kind, on, resource } in ir.def(op).map_or(&[][..], |def| def.declared_effects) {
            match ir.values_named(op, on) {
                Some(values) => effects.extend(values.map(|value| Effect { kind, on: Some(value), resource })),
                None => effects.push(Effect { kind, on: None, resource }),
            }
        }
        effects
    }
}

/// What an op simplifies to. The driver makes the edit.
pub enum Fold {
    NoMatch,
    Refused(Why),
    Value(Value),
    Constant(Attr),
    /// One `Value` or `Constant` for each result.
    Each(Vec<Fold>),
    /// The op stays, with these operands.
    Operands(Vec<Value>),
    Because(&'static Reason, Box<Fold>),
}

impl Fold {
    /// Names the rule. Its wording may mention the op and then what takes the place of its first result or operand.
    pub fn because(self, reason: &'static Reason) -> Self {
        if matches!(self, Self::NoMatch | Self::Refused(_)) { self } else { Self::Because(reason, Box::new(self)) }
    }

    pub fn split_reason(self) -> (Self, Option<&'static Reason>) {
        match self {
            Self::Because(reason, answer) => (answer.split_reason().0, Some(reason)),
            answer => (answer, None),
        }
    }
}

/// Starts the name of a group that has none in TableGen.
pub const UNNAMED: char = '#';

/// A name hint that calls each result as the table does.
pub fn group_name(ir: &Ir, value: Value) -> Option<String> {
    let op = ir.defining_op(value)?;
    let groups = ir.def(op)?.results;
    let group = (0..groups.len()).find(|&group| ir.result_range_at(op, group).start == ir.value_index(value))?;
    (!groups[group].name.starts_with(UNNAMED)).then(|| groups[group].name.into())
}
