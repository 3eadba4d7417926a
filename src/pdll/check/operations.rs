//! `op<…>` expressions, and the results of ops.

use super::{Checker, Meaning, Typed};
use crate::dialects::REGISTRY;
use crate::ir::{Arity, Attr, Code, Diagnostic, GroupDef, Ident, OpRegistry, Trait, UNNAMED};
use crate::pdll::ast::*;
use crate::pdll::pattern::{OpTerm, Part, Ref, Term};
use crate::syntax::PResult;

/// Operands or results.
struct Side {
    noun: &'static str,
    single: Ty,
    range: Ty,
}

const OPERANDS: Side = Side { noun: "operands", single: Ty::Value, range: Ty::ValueRange };
const RESULTS: Side = Side { noun: "results", single: Ty::Type, range: Ty::TypeRange };

const OP_AS_RANGE: &str = "as in MLIR, this op stands for a range, which takes all the operands from here on; \
    write `.0` after it, or `#include` the dialect of the op that uses it";
const RESULT_AS_RANGE: &str = "as in MLIR 22, this stands for all the results from that one on, so it will not match; \
    without the dialect's `#include`, `.0` is one result";

type Given<'t> = Vec<(Meaning<'t>, Span)>;

fn listed(groups: &[GroupDef]) -> String {
    let names = groups.iter().map(|group| if group.name.starts_with(UNNAMED) { "_" } else { group.name });
    format!("({})", names.collect::<Vec<_>>().join(", "))
}

impl<'t> Checker<'t> {
    pub(super) fn op(&mut self, op: &'t OpExpr<'t>, span: Span) -> PResult<Typed> {
        match op.name {
            None if self.half == Half::Rewrite => return Err(op.name_span.error("expected a name for the new op")),
            Some(name) if !self.is_in_call && REGISTRY.resolve(name).def().is_none() => {
                REGISTRY.doubt_op(name, op.name_span.start).into_iter().for_each(|warning| self.warn(warning));
            }
            _ => {}
        }
        let operands = self.given(op.operands.as_deref(), &OPERANDS, span)?;
        let mut attrs = Vec::new();
        for (name, whole, value) in &op.attrs {
            let attr = match value {
                None => self.add(Term::Attr(Attr::unit()), Ty::Attr, *whole)?,
                Some(value) => {
                    let meaning = self.expr(value)?;
                    self.convert(&meaning, Ty::Attr, value.span)?
                }
            };
            attrs.push((Ident::new(name), attr.at(*whole)));
        }
        let results = self.given(op.results.as_deref(), &RESULTS, span)?;
        let (def, name) = (self.definition(op.name), op.name.unwrap_or_default());
        let operands =
            self.groups(operands.unwrap_or_default(), def.map(|def| def.operands), &OPERANDS, (name, span))?;
        let results = results.map(|given| self.groups(given, def.map(|def| def.results), &RESULTS, (name, span)));
        let term = OpTerm { name: op.name, operands, attrs, results: results.transpose()? };
        self.add(Term::Op(term), Ty::Op(op.name), span)
    }

    /// A list that is left out matches anything, and gives a new op nothing.
    fn given(&mut self, list: Option<&'t [Expr<'t>]>, side: &Side, span: Span) -> PResult<Option<Given<'t>>> {
        Ok(match list {
            Some(list) => Some(list.iter().map(|expr| Ok((self.expr(expr)?, expr.span))).collect::<PResult<_>>()?),
            None if self.half == Half::Rewrite => None,
            None => Some(vec![(Meaning::One(self.add(Term::Any(None), side.range, span)?), span)]),
        })
    }

    /// One item stands for the whole list. Otherwise an included op takes one for each of its groups.
    fn groups(
        &mut self,
        given: Given<'t>,
        declared: Option<&[GroupDef]>,
        side: &Side,
        (name, span): (&str, Span),
    ) -> PResult<Vec<Ref>> {
        if let (Some(declared), false) = (declared, given.len() == 1) {
            let may_be_empty = given.is_empty() && declared.iter().all(|group| group.arity != Arity::One);
            if declared.len() != given.len() && !may_be_empty {
                let (noun, groups, found) = (side.noun, listed(declared), given.len());
                return Err(span.error(format!("`{name}` has the {noun} {groups}, but is given {found}")));
            }
        }
        let mut items = Vec::new();
        for (index, (meaning, span)) in given.iter().enumerate() {
            let is_single =
                given.len() > 1 && declared.is_some_and(|declared| declared[index].arity != Arity::Variadic);
            let wanted = if is_single { side.single } else { side.range };
            let is_op = matches!(meaning, Meaning::One(Typed { ty: Ty::Op(_), .. }));
            let takes_the_rest = !is_single && index + 1 < given.len() && self.half == Half::Match;
            if is_op && takes_the_rest && !REGISTRY.resolve(name).has_trait(Trait::AttrSizedOperands) {
                self.warn(Diagnostic::warning(Code::Pass, span.start, OP_AS_RANGE));
            }
            items.push(self.convert(meaning, wanted, *span)?.at(*span));
        }
        Ok(items)
    }

    /// `op.0`, or with the op's definition `op.name`.
    pub(super) fn results(&mut self, op: Ref, name: Option<&'static str>, member: &str) -> PResult<Typed> {
        let (number, whole) = (member.parse::<usize>().ok(), Ty::Op(name));
        let (part, ty) = match (self.definition(name), number) {
            (None, Some(number)) => (Part::Number(number), Ty::Value),
            (None, None) => {
                return Err(op.span.error(format!(
                    "`{whole}` has no member `{member:.80}`; results go by number, as `.0`, \
                     and by name only after an `#include` of the dialect"
                )));
            }
            (Some(def), _) => {
                let position = number.or_else(|| def.results.iter().position(|group| group.name == member));
                let Some((position, group)) = position.and_then(|at| Some((at, def.results.get(at)?))) else {
                    let is_operand = def.operands.iter().any(|group| group.name == member);
                    let hint = match is_operand {
                        true => format!("operands are bound by their position in {}", listed(def.operands)),
                        false => format!("its results are {}", listed(def.results)),
                    };
                    return Err(op.span.error(format!("`{whole}` has no member `{member:.80}`; {hint}")));
                };
                let is_divided = position + 1 == def.results.len() || def.traits.contains(&Trait::AttrSizedResults);
                let part =
                    if is_divided || self.half == Half::Rewrite { Part::Group(position) } else { Part::From(position) };
                if matches!(part, Part::From(_)) {
                    self.warn(Diagnostic::warning(Code::Pass, op.span.start, RESULT_AS_RANGE));
                }
                (part, if group.arity == Arity::Variadic { Ty::ValueRange } else { Ty::Value })
            }
        };
        self.add(Term::Results(op, part), ty, op.span)
    }
}
