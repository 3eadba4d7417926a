//! When two ops compute the same, given the merges decided so far.

use crate::ir::{Attr, Dict, Ir, Op, OpName, Trait, Type, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

/// The value that each merged value gives way to.
#[derive(Default)]
pub struct Leaders {
    of_value: FxHashMap<Value, Value>,
    exempt: FxHashSet<Use>,
}

/// Two ops' regions are equivalent when they spell the same tokens.
#[derive(PartialEq, Eq, Hash)]
enum Token {
    Op(OpName, Dict, Option<Attr>),
    Defines(Type),
    Uses(Source),
    Region,
    Block,
    End,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Source {
    Outside(Value),
    /// Counted in order of definition.
    Inside(u32),
}

impl Leaders {
    pub fn merge(&mut self, ir: &Ir, op: Op, twin: Op) {
        self.of_value.extend(ir.results(op).zip(ir.results(twin)));
    }

    /// These uses keep their values.
    pub fn exempt(&mut self, uses: Vec<Use>) {
        self.exempt.extend(uses);
    }

    #[inline]
    pub fn hash(&self, ir: &Ir, op: Op) -> u32 {
        let mut hasher = FxHasher::default();
        (ir.op_name(op), ir.attrs(op)).hash(&mut hasher);
        self.operands(ir, op).iter().for_each(|operand| operand.hash(&mut hasher));
        ir.result_types(op).for_each(|ty| ty.hash(&mut hasher));
        if !ir.regions(op).is_empty() {
            self.tokens(ir, op).hash(&mut hasher);
        }
        hasher.finish() as u32
    }

    pub fn are_equivalent(&self, ir: &Ir, first: Op, second: Op) -> bool {
        ir.op_name(first) == ir.op_name(second)
            && ir.attrs(first) == ir.attrs(second)
            && ir.inferred_syntax(first) == ir.inferred_syntax(second)
            && ir.properties(first) == ir.properties(second)
            && ir.result_types(first).eq(ir.result_types(second))
            && self.operands(ir, first) == self.operands(ir, second)
            && self.tokens(ir, first) == self.tokens(ir, second)
    }

    /// Sorted, if their order does not matter.
    #[inline]
    fn operands(&self, ir: &Ir, op: Op) -> SmallVec<[Value; 4]> {
        let leader = |operand: Use| {
            let value = ir.used_value(operand);
            self.of_value.get(&value).copied().filter(|_| !self.exempt.contains(&operand)).unwrap_or(value)
        };
        let mut operands: SmallVec<[Value; 4]> = ir.operand_uses(op).map(leader).collect();
        if ir.has_trait(op, Trait::Commutative) {
            operands.sort_unstable();
        }
        operands
    }

    fn tokens(&self, ir: &Ir, op: Op) -> Vec<Token> {
        let mut tokens = Vec::new();
        if !ir.regions(op).is_empty() {
            let blocks = ir.walk(op).flat_map(|inner| ir.regions(inner)).flat_map(|&region| ir.blocks(region));
            let defined = blocks.flat_map(|block| {
                let results = ir.ops(block).flat_map(|inner| ir.results(inner));
                ir.arguments(block).iter().copied().chain([ir.label(block)]).chain(results)
            });
            self.spell_regions(ir, op, &defined.zip(0..).collect(), &mut tokens);
        }
        tokens
    }

    fn spell_regions(&self, ir: &Ir, op: Op, numbers: &FxHashMap<Value, u32>, tokens: &mut Vec<Token>) {
        let source = |value| numbers.get(&value).map_or(Source::Outside(value), |&number| Source::Inside(number));
        for &region in ir.regions(op) {
            tokens.push(Token::Region);
            for block in ir.blocks(region) {
                tokens.push(Token::Block);
                tokens.extend(ir.arguments(block).iter().map(|&argument| Token::Defines(ir.ty(argument))));
                for inner in ir.ops(block) {
                    tokens.push(Token::Op(ir.op_name(inner), ir.attrs(inner), ir.properties(inner)));
                    tokens.extend(ir.result_types(inner).map(Token::Defines));
                    let mut sources: SmallVec<[Source; 4]> = self.operands(ir, inner).into_iter().map(source).collect();
                    if ir.has_trait(inner, Trait::Commutative) {
                        sources.sort_unstable();
                    }
                    sources.extend(ir.successors(inner).map(|successor| source(ir.label(successor))));
                    // Kept text may say anything, so its op equals no other.
                    sources.extend(ir.inferred_syntax(inner).map(|_| Source::Outside(ir.label(block))));
                    tokens.extend(sources.into_iter().map(Token::Uses));
                    self.spell_regions(ir, inner, numbers, tokens);
                }
            }
            tokens.push(Token::End);
        }
    }
}
