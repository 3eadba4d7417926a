//! A checked pattern: one flat list of nodes, in which each node refers only to earlier ones.

use super::ast::{Half, Span, Ty};
use super::builtins::Builtin;
use crate::ir::{Attr, Ident, Ir, Op, Type, Value};
use smallvec::SmallVec;

#[derive(Default)]
pub struct Pattern {
    /// As written; for one that has none, its number, as `#2`.
    pub name: &'static str,
    pub(super) benefit: i16,
    pub(super) nodes: Vec<Node>,
    pub(super) root: Ref,
    /// The ops that the root's operands do not lead to, each with an operand among whose users it is found.
    pub(super) searches: Vec<(Ref, Ref)>,
    pub(super) tests: Vec<Test>,
    /// The rewriting half.
    pub(super) steps: Vec<Step>,
    /// The named nodes of the matching half.
    pub(super) variables: Vec<(Ident, Ref)>,
}

/// A node, and where the text names it.
#[derive(Clone, Copy, Default)]
pub(super) struct Ref {
    pub node: usize,
    pub span: Span,
}

pub(super) struct Node {
    pub term: Term,
    pub ty: Ty,
    pub half: Half,
    pub span: Span,
}

pub(super) enum Term {
    /// A variable, perhaps with the type that it must have.
    Any(Option<Ref>),
    Attr(Attr),
    Type(Type),
    Op(OpTerm),
    Results(Ref, Part),
    List(Vec<Ref>),
}

pub(super) struct OpTerm {
    pub name: Option<&'static str>,
    pub operands: Vec<Ref>,
    pub attrs: Vec<(Ident, Ref)>,
    /// `None` for a new op whose result types are left to be inferred.
    pub results: Option<Vec<Ref>>,
}

/// Which of an op's results.
#[derive(Clone, Copy)]
pub(super) enum Part {
    All,
    Number(usize),
    /// By its position in the op's definition.
    Group(usize),
    /// What MLIR's matcher takes for that group, if the op has no segment sizes.
    From(usize),
}

/// A use of a built-in constraint.
pub(super) struct Test {
    pub builtin: &'static Builtin,
    pub arguments: Vec<Ref>,
    pub is_negated: bool,
    pub span: Span,
}

pub(super) enum Step {
    /// Works out a node of the rewriting half, which for an op is to create it.
    Make(usize),
    Replace(Ref, Vec<Ref>),
    Erase(Ref),
}

/// What a node stands for in the IR. A single value or type is a list of one.
#[derive(Clone, PartialEq, Hash)]
pub enum Bound {
    Op(Op),
    Attr(Attr),
    Values(SmallVec<[Value; 2]>),
    Types(SmallVec<[Type; 2]>),
}

impl Bound {
    /// An op stands for its results.
    pub fn values(&self, ir: &Ir) -> SmallVec<[Value; 2]> {
        match self {
            Self::Op(op) => ir.results(*op).collect(),
            Self::Values(values) => values.clone(),
            _ => SmallVec::new(),
        }
    }

    pub(super) fn op(&self) -> Option<Op> {
        if let Self::Op(op) = self { Some(*op) } else { None }
    }

    pub(super) fn attr(&self) -> Option<Attr> {
        if let Self::Attr(attr) = self { Some(*attr) } else { None }
    }

    pub(super) fn types(&self) -> &[Type] {
        if let Self::Types(types) = self { types } else { &[] }
    }
}

impl Term {
    pub fn parts(&self) -> Vec<Ref> {
        match self {
            Self::Any(ty) => Vec::from_iter(*ty),
            Self::Attr(_) | Self::Type(_) => Vec::new(),
            Self::Op(op) => {
                let (attrs, results) = (op.attrs.iter().map(|attr| &attr.1), op.results.iter().flatten());
                op.operands.iter().chain(attrs).chain(results).copied().collect()
            }
            Self::Results(op, _) => vec![*op],
            Self::List(items) => items.clone(),
        }
    }
}

impl Part {
    /// `None` if the op has no such results, or several where one is wanted.
    pub fn of(self, ir: &Ir, op: Op, ty: Ty) -> Option<Bound> {
        let range = match self {
            Self::All => 0..ir.result_count(op),
            Self::From(first) => first..ir.result_count(op),
            Self::Group(group) if ir.def(op).is_some_and(|def| group < def.results.len()) => {
                ir.result_range_at(op, group)
            }
            Self::Number(index) | Self::Group(index) => index..index.saturating_add(1),
        };
        let values: SmallVec<_> = ir.results(op).skip(range.start).take(range.len()).collect();
        (ty.is_range() || values.len() == 1).then_some(Bound::Values(values))
    }
}

impl Pattern {
    /// `None` if it starts from any op.
    pub fn root_name(&self) -> Option<&'static str> {
        self.op_term(self.root)?.name
    }

    pub fn starts_from(&self, ir: &Ir, op: Op) -> bool {
        self.root_name().is_none_or(|name| name == ir.written_name(op))
    }

    /// Whether its rewriting half does anything.
    pub fn edits(&self) -> bool {
        self.steps
            .iter()
            .any(|step| !matches!(step, Step::Make(node) if !matches!(self.nodes[*node].term, Term::Op(_))))
    }

    pub(super) fn op_term(&self, op: Ref) -> Option<&OpTerm> {
        if let Term::Op(term) = &self.nodes[op.node].term { Some(term) } else { None }
    }
}
