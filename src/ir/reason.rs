//! Why a pass rewrote an op or left it alone: a constant plus ids, worded only when shown.

use super::{Attr, Block, Ident, Ir, Op, OpName, Type, Value};
use smallvec::SmallVec;

#[derive(Debug)]
pub struct Reason {
    /// Users' scripts match on it, so it never changes.
    pub id: &'static str,
    /// A sentence in which `{0}`, `{1}` and so on stand for the mentions.
    pub wording: &'static str,
    /// True of nearly every op, and so told only to someone who asks about one.
    pub is_routine: bool,
    /// For a rewrite that the original makes although it can change the program's meaning: a sentence on how.
    pub caution: Option<&'static str>,
}

/// Something that a sentence names. Ops, values and blocks become links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mention {
    Op(Op),
    Value(Value),
    Block(Block),
    Type(Type),
    Attr(Attr),
    Number(i64),
    Text(&'static str),
    /// The name of a user's pattern.
    Pattern(&'static str),
}

/// A query whose answer decided the matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Uses(Value),
    Users(Value),
    DefiningOp(Value),
    ParentRegion(Value),
    ParentRegionOfOp(Op),
}

#[derive(Clone)]
pub struct Why {
    pub reason: &'static Reason,
    /// The first is the op decided on. In a refusal, later ones are what blocked it.
    pub mentions: SmallVec<[Mention; 3]>,
    pub evidence: SmallVec<[Evidence; 2]>,
    /// The op for lack of whose definition the pass refused.
    pub unknown_op: Option<OpName>,
}

impl Reason {
    pub const fn new(id: &'static str, wording: &'static str) -> Self {
        Self { id, wording, is_routine: false, caution: None }
    }

    pub const fn routine(self) -> Self {
        Self { is_routine: true, ..self }
    }

    /// The same reason, for the cases in which the rewrite is unsound.
    pub const fn cautioning(&self, caution: &'static str) -> Self {
        Self { caution: Some(caution), ..*self }
    }

    /// Takes one mention or a tuple of them.
    pub fn of(&'static self, mentions: impl Mentions) -> Why {
        Why { reason: self, mentions: mentions.into_list(), evidence: SmallVec::new(), unknown_op: None }
    }
}

impl std::fmt::Debug for Why {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {:?}", self.reason.id, self.mentions)
    }
}

impl Why {
    pub fn seeing(mut self, evidence: Evidence) -> Self {
        self.evidence.push(evidence);
        self
    }

    /// If opscope does not know the op, the sentence goes on to say so.
    pub fn not_knowing(self, ir: &Ir, op: Op) -> Self {
        if ir.def(op).is_none() { Self { unknown_op: Some(ir.op_name(op)), ..self } } else { self }
    }

    /// `not_knowing` of the op that defines the value.
    pub fn not_knowing_source(self, ir: &Ir, value: Value) -> Self {
        ir.value_op(value).into_iter().fold(self, |why, source| why.not_knowing(ir, source))
    }

    /// The user's pattern that it is about.
    pub fn pattern(&self) -> Option<&'static str> {
        if let Some(&Mention::Pattern(name)) = self.mentions.get(1) { Some(name) } else { None }
    }

    pub fn says_the_same(&self, other: &Self) -> bool {
        self.reason.wording == other.reason.wording && self.mentions == other.mentions
    }
}

pub trait Mentions {
    fn into_list(self) -> SmallVec<[Mention; 3]>;
}

impl<A: Into<Mention>> Mentions for A {
    fn into_list(self) -> SmallVec<[Mention; 3]> {
        smallvec::smallvec![self.into()]
    }
}

macro_rules! mentions_from_tuples {
    ($(($($part:ident $index:tt),+))+) => {$(
        impl<$($part: Into<Mention>),+> Mentions for ($($part,)+) {
            fn into_list(self) -> SmallVec<[Mention; 3]> {
                smallvec::smallvec![$(self.$index.into()),+]
            }
        }
    )+};
}
mentions_from_tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

macro_rules! mention_from {
    ($($source:ty => $make:expr,)+) => {$(
        impl From<$source> for Mention {
            fn from(source: $source) -> Self {
                $make(source)
            }
        }
    )+};
}
mention_from! {
    Op => Mention::Op,
    Value => Mention::Value,
    Block => Mention::Block,
    Type => Mention::Type,
    Attr => Mention::Attr,
    i64 => Mention::Number,
    usize => |count| Mention::Number(count as i64),
    &'static str => Mention::Text,
    String => |text: String| Mention::Text(Ident::new(&text).as_str()),
}
