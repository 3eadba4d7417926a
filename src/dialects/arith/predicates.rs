//! The predicates of `arith.cmpi` and `arith.cmpf`.

use crate::ir::{Attr, Float, Int, Ir, Op};
use std::cmp::Ordering::{self, Equal, Greater, Less};

pub const PREDICATE: &str = "predicate";
pub const INT_PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
pub const FLOAT_PREDICATES: &[&str] = &[
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true",
];

/// The orderings of two numbers for which a predicate holds.
#[derive(Clone, Copy, PartialEq)]
pub struct Relation {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
}

impl Relation {
    fn named(name: &str) -> Self {
        let among =
            |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending)) || matches!(name, "ord" | "true");
        Self {
            less: among(&["lt", "le", "ne"]),
            equal: among(&["eq", "le", "ge"]),
            greater: among(&["gt", "ge", "ne"]),
        }
    }

    pub fn admits(self, ordering: Ordering) -> bool {
        match ordering {
            Less => self.less,
            Equal => self.equal,
            Greater => self.greater,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum IntPredicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
}

use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};

impl IntPredicate {
    const ALL: [Self; 10] = [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge];

    pub fn of(ir: &Ir, compare: Op) -> Option<Self> {
        Self::ALL.get(usize::try_from(ir.int_attr(compare, PREDICATE)?).ok()?).copied()
    }

    /// `None` for a relation that always or never holds.
    pub fn from_relation(relation: Relation, is_unsigned: bool) -> Option<Self> {
        let fits = |predicate: &Self| predicate.is_equality() || predicate.is_unsigned() == is_unsigned;
        Self::ALL.into_iter().filter(fits).find(|predicate| predicate.relation() == relation)
    }

    pub fn attr(self) -> Attr {
        Attr::i64(self as i64)
    }

    pub fn relation(self) -> Relation {
        Relation::named(INT_PREDICATES[self as usize])
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Eq | Ne)
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Ult | Ule | Ugt | Uge)
    }

    /// Holds exactly when this one does not.
    pub fn negated(self) -> Self {
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// Says the same with the operands exchanged.
    pub fn swapped(self) -> Self {
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    pub fn holds(self, lhs: &Int, rhs: &Int) -> bool {
        self.relation().admits(if self.is_unsigned() { lhs.unsigned_cmp(rhs) } else { lhs.signed_cmp(rhs) })
    }
}

#[derive(Clone, Copy)]
pub struct FloatPredicate(&'static str);

impl FloatPredicate {
    pub fn of(ir: &Ir, compare: Op) -> Option<Self> {
        FLOAT_PREDICATES.get(usize::try_from(ir.int_attr(compare, PREDICATE)?).ok()?).map(|&name| Self(name))
    }

    pub fn relation(self) -> Relation {
        Relation::named(self.0)
    }

    pub fn is_constant(self) -> bool {
        matches!(self.0, "true" | "false")
    }

    pub fn holds(self, lhs: Float, rhs: Float) -> bool {
        let holds_for_nan = self.0.starts_with('u') || self.0 == "true";
        lhs.compare(rhs).map_or(holds_for_nan, |ordering| self.relation().admits(ordering))
    }
}
