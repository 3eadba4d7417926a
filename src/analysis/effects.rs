//! What running an op may do besides giving its results. Each question also has a form that names the op to blame.

use crate::ir::{Effect, EffectKind, Ir, Op, Speculation, Trait};
use std::iter::successors;

impl Ir {
    /// The op's effects without those of the ops inside it; `None` if it may do anything.
    #[inline]
    pub fn own_effects(&self, op: Op) -> Option<Vec<Effect>> {
        if self.has_trait(op, Trait::NoMemoryEffect) {
            return Some(Vec::new());
        }
        match self.def(op)?.effects {
            Some(effects_of) => Some(effects_of(self, op)),
            None => self.has_trait(op, Trait::RecursiveEffects).then(Vec::new),
        }
    }

    /// The op, and those inside it whose effects count as its own.
    #[inline]
    pub fn effect_sources(&self, op: Op) -> impl Iterator<Item = Op> + '_ {
        self.walk_through(op, move |outer| self.has_trait(outer, Trait::RecursiveEffects))
    }

    /// The first op in `op`, itself included, that has an effect or may have one.
    #[inline]
    pub fn first_with_effects(&self, op: Op) -> Option<Op> {
        self.effect_sources(op).find(|&source| self.own_effects(source).is_none_or(|effects| !effects.is_empty()))
    }

    /// MLIR's `isMemoryEffectFree`.
    #[inline]
    pub fn is_effect_free(&self, op: Op) -> bool {
        self.first_with_effects(op).is_none()
    }

    /// The first op in `op`, itself included, that may trap or never end.
    #[inline]
    pub fn first_unspeculatable(&self, op: Op) -> Option<Op> {
        let is_recursive = |outer| self.has_trait(outer, Trait::RecursivelySpeculatable);
        self.walk_through(op, is_recursive).find(|&inner| match self.interface::<Speculation>(inner) {
            Some(speculation) => !speculation.is_overlooked && (speculation.risk)(self, inner).is_some(),
            None => !self.has_trait(inner, Trait::AlwaysSpeculatable) && !is_recursive(inner),
        })
    }

    /// What could go wrong if the op itself ran early, in words that follow "may"; `None` if nothing is known to.
    pub fn speculation_risk(&self, op: Op) -> Option<&'static str> {
        (self.interface::<Speculation>(op)?.risk)(self, op)
    }

    /// Whether the op may run where the program would not have run it.
    #[inline]
    pub fn is_speculatable(&self, op: Op) -> bool {
        self.first_unspeculatable(op).is_none()
    }

    /// The first op in `op`, itself included, that does more than read, or touch memory that it has just allocated.
    #[inline]
    pub fn first_observable(&self, op: Op) -> Option<Op> {
        self.effect_sources(op).find(|&source| {
            let Some(effects) = self.own_effects(source) else { return true };
            let allocates = |value| {
                self.defining_op(value) == Some(source)
                    && effects.iter().any(|effect| effect.kind == EffectKind::Allocate && effect.on == Some(value))
            };
            effects.iter().any(|effect| effect.kind != EffectKind::Read && !effect.on.is_some_and(allocates))
        })
    }

    /// MLIR's `wouldOpBeTriviallyDead`: whether only the uses of its results keep the op.
    #[inline]
    pub fn would_be_trivially_dead(&self, op: Op) -> bool {
        !self.might_have_trait(op, Trait::Terminator)
            && !self.has_trait(op, Trait::Symbol)
            && self.first_observable(op).is_none()
    }

    /// MLIR's `isOpTriviallyDead`.
    #[inline]
    pub fn is_trivially_dead(&self, op: Op) -> bool {
        !self.has_used_results(op) && self.would_be_trivially_dead(op)
    }

    /// `root` and, in text order, what lies inside the ops that `is_entered` picks.
    #[inline]
    pub fn walk_through(&self, root: Op, is_entered: impl Fn(Op) -> bool) -> impl Iterator<Item = Op> {
        successors(Some(root), move |&op| {
            let child = if !self.regions(op).is_empty() && is_entered(op) { self.children(op).next() } else { None };
            child.or_else(|| self.next_skipping(op, root))
        })
    }
}
