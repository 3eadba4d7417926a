//! The attributes `#arith.fastmath` and `#arith.overflow`: sets of flags.

use crate::ir::{Attr, Ir, Op};

pub struct FlagSet {
    name: &'static str,
    /// The name under which an op holds it.
    pub op_attr: &'static str,
    /// In the order of their bits.
    flags: &'static [&'static str],
}

pub const NO_SIGNED_WRAP: &str = "nsw";
pub const NO_UNSIGNED_WRAP: &str = "nuw";

pub const FASTMATH: FlagSet = FlagSet {
    name: "arith.fastmath",
    op_attr: "fastmath",
    flags: &["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"],
};

pub const OVERFLOW: FlagSet =
    FlagSet { name: "arith.overflow", op_attr: "overflowFlags", flags: &[NO_SIGNED_WRAP, NO_UNSIGNED_WRAP] };

impl FlagSet {
    pub fn attr(&self, bits: i64) -> Attr {
        Attr::dialect(self.name, &[Attr::i64(bits)], "")
    }

    pub fn bits(&self, ir: &Ir, op: Op) -> i64 {
        let bits = || ir.attr(op, self.op_attr)?.as_dialect(self.name)?.first()?.as_i64();
        bits().unwrap_or(0)
    }

    pub fn is_set(&self, ir: &Ir, op: Op, flag: &str) -> bool {
        self.flags.iter().position(|&known| known == flag).is_some_and(|bit| self.bits(ir, op) >> bit & 1 == 1)
    }
}
