//! Where an expression of one type may stand for another.

use super::{Checker, Meaning, Typed};
use crate::ir::{Arity, OpDef};
use crate::pdll::ast::{Half, Span, Ty};
use crate::pdll::pattern::{Part, Ref, Term};
use crate::syntax::PResult;
use std::fmt;

impl fmt::Display for Meaning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::One(typed) => typed.ty.fmt(f),
            Self::Tuple(elements) => {
                let types: Vec<_> = elements.iter().map(|(_, element)| element.ty.to_string()).collect();
                write!(f, "Tuple<{:.200}>", types.join(", "))
            }
            Self::Function(closure) => f.write_str(closure.function.half.keyword()),
            Self::Pattern => f.write_str("Pattern"),
        }
    }
}

/// The type that says all that both say, if they agree.
pub(super) fn refined(first: Ty, second: Ty) -> Option<Ty> {
    match (first, second) {
        (Ty::Op(None), Ty::Op(_)) => Some(second),
        (Ty::Op(_), Ty::Op(None)) => Some(first),
        _ => (first == second).then_some(first),
    }
}

impl Typed {
    pub(super) fn at(self, span: Span) -> Ref {
        Ref { node: self.node, span }
    }
}

impl<'t> Checker<'t> {
    /// The op's definition, if an `#include` has brought it in.
    pub(super) fn definition(&self, name: Option<&str>) -> Option<&'static OpDef> {
        use crate::ir::OpRegistry;
        let dialect = name?.split_once('.')?.0;
        if self.included.contains(&dialect) { crate::dialects::REGISTRY.resolve(name?).def() } else { None }
    }

    pub(super) fn convert(&mut self, meaning: &Meaning<'t>, wanted: Ty, span: Span) -> PResult<Typed> {
        let unfit = |cause: &str| span.error(format!("expected `{wanted}`, but this is of type `{meaning}`{cause}"));
        let Typed { node, ty } = match meaning {
            Meaning::One(typed) => *typed,
            Meaning::Tuple(elements) if wanted.is_range() => {
                if self.half == Half::Match {
                    return Err(unfit("; only a rewrite can make a range of a tuple"));
                }
                let single = if wanted == Ty::ValueRange { Ty::Value } else { Ty::Type };
                if elements.iter().any(|(_, element)| element.ty != single && element.ty != wanted) {
                    return Err(unfit(""));
                }
                return self.add(Term::List(elements.iter().map(|(_, it)| it.at(span)).collect()), wanted, span);
            }
            _ => return Err(unfit("")),
        };
        match (ty, wanted) {
            (Ty::Op(_), Ty::ValueRange) => self.add(Term::Results(Ref { node, span }, Part::All), wanted, span),
            (Ty::Op(name), Ty::Value) => {
                if let Some(def) = self.definition(name) {
                    if def.results.is_empty() {
                        return Err(unfit(", which has no results"));
                    }
                    if def.results.iter().filter(|group| group.arity == Arity::One).count() > 1 {
                        return Err(unfit(", which has several results; choose one, as in `.0`"));
                    }
                }
                self.add(Term::Results(Ref { node, span }, Part::Number(0)), wanted, span)
            }
            (Ty::Op(_), Ty::Op(None))
            | (Ty::Value | Ty::ValueRange, Ty::Value | Ty::ValueRange)
            | (Ty::Type | Ty::TypeRange, Ty::Type | Ty::TypeRange) => Ok(Typed { node, ty: wanted }),
            _ if ty == wanted => Ok(Typed { node, ty }),
            _ => Err(unfit("")),
        }
    }
}
