//! The attributes `#arith.fastmath` and `#arith.overflow`: sets of flags.

use crate::ir::{Attr, AttrDef, AttrRule, AttrSpelling, Ir, Op, default_attr};
use crate::syntax::{AttrParser, PResult};

pub struct FlagSet {
    name: &'static str,
    /// The name under which an op holds it.
    pub op_attr: &'static str,
    /// In the order of their bits.
    flags: &'static [&'static str],
    /// The word for all flags together, if there is one.
    all: Option<&'static str>,
    separator: &'static str,
}

pub const NO_SIGNED_WRAP: &str = "nsw";
pub const NO_UNSIGNED_WRAP: &str = "nuw";

pub const FASTMATH: FlagSet = FlagSet {
    name: "arith.fastmath",
    op_attr: "fastmath",
    flags: &["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"],
    all: Some("fast"),
    separator: ",",
};

pub const OVERFLOW: FlagSet = FlagSet {
    name: "arith.overflow",
    op_attr: "overflowFlags",
    flags: &[NO_SIGNED_WRAP, NO_UNSIGNED_WRAP],
    all: None,
    separator: ", ",
};

pub const FASTMATH_RULE: AttrRule =
    AttrRule::new("floating point fast math flags", |attr| attr.as_dialect(FASTMATH.name).is_some())
        .spelled(AttrSpelling::Stripped(FASTMATH.name));
const OVERFLOW_RULE: AttrRule =
    AttrRule::new("integer overflow arith flags", |attr| attr.as_dialect(OVERFLOW.name).is_some())
        .spelled(AttrSpelling::Stripped(OVERFLOW.name));

pub const FASTMATH_ATTR: AttrDef = default_attr(FASTMATH.op_attr, FASTMATH_RULE, "#arith.fastmath<none>");
pub const OVERFLOW_ATTR: AttrDef = default_attr(OVERFLOW.op_attr, OVERFLOW_RULE, "#arith.overflow<none>");

pub(super) fn parse(name: &str, parser: &mut AttrParser) -> Option<PResult<Attr>> {
    [FASTMATH, OVERFLOW].iter().find(|set| set.name == name).map(|set| set.parse(parser))
}

impl FlagSet {
    fn all_bits(&self) -> i64 {
        (1 << self.flags.len()) - 1
    }

    fn bits_of(&self, word: &str) -> Option<i64> {
        match word {
            "none" => Some(0),
            _ if self.all == Some(word) => Some(self.all_bits()),
            _ => self.flags.iter().position(|&flag| flag == word).map(|position| 1 << position),
        }
    }

    fn parse(&self, parser: &mut AttrParser) -> PResult<Attr> {
        parser.expect("<")?;
        let mut bits = 0;
        loop {
            let Some(flag) = self.bits_of(parser.peek_word()) else {
                let words: Vec<&str> = ["none"].iter().chain(self.flags).copied().chain(self.all).collect();
                return Err(parser.error(format!(
                    "expected a flag of {} to be one of: {}",
                    self.name,
                    words.join(", ")
                )));
            };
            parser.word();
            bits |= flag;
            if !parser.eat(",") {
                return parser.expect(">").map(|()| self.attr(bits));
            }
        }
    }

    pub fn attr(&self, bits: i64) -> Attr {
        let words: Vec<&str> = match self.all {
            _ if bits == 0 => vec!["none"],
            Some(all) if bits == self.all_bits() => vec![all],
            _ => self
                .flags
                .iter()
                .enumerate()
                .filter(|(position, _)| bits >> position & 1 == 1)
                .map(|(_, &flag)| flag)
                .collect(),
        };
        Attr::dialect(self.name, &[Attr::i64(bits)], &format!("<{}>", words.join(self.separator)))
    }

    pub fn bits(&self, ir: &Ir, op: Op) -> i64 {
        let bits = || ir.attr(op, self.op_attr)?.as_dialect(self.name)?.first()?.as_i64();
        bits().unwrap_or(0)
    }

    pub fn is_set(&self, ir: &Ir, op: Op, flag: &str) -> bool {
        self.bits_of(flag).is_some_and(|bit| self.bits(ir, op) & bit != 0)
    }
}
