//! Expressions and variables.

use super::conversions::refined;
use super::{Checker, Meaning, Typed};
use crate::dialects::REGISTRY;
use crate::ir::limits::{MAX_PATTERN_NESTING, MAX_PATTERN_WORK};
use crate::ir::{Attr, Diagnostic, Ident, Type};
use crate::pdll::ast::*;
use crate::pdll::builtins::Builtin;
use crate::pdll::pattern::{OpTerm, Term};
use crate::rewrite::suggestion;
use crate::syntax::{AttrParser, PResult};

impl<'t> Checker<'t> {
    /// Calls can nest deeper than the text does, and each level of them can double the work.
    pub(super) fn nested<T>(&mut self, span: Span, walk: impl FnOnce(&mut Self) -> PResult<T>) -> PResult<T> {
        (self.depth, self.work) = (self.depth + 1, self.work + 1);
        if self.depth > MAX_PATTERN_NESTING {
            return Err(span.error(format!("this is nested past the limit of {MAX_PATTERN_NESTING} levels")));
        }
        if self.work > MAX_PATTERN_WORK {
            return Err(span.error(format!("the calls expand past the limit of {MAX_PATTERN_WORK} expressions")));
        }
        let outcome = walk(self);
        self.depth -= 1;
        outcome
    }

    pub(super) fn expr(&mut self, expr: &'t Expr<'t>) -> PResult<Meaning<'t>> {
        let span = expr.span;
        self.nested(span, |checker| match &expr.kind {
            ExprKind::Name(name) => checker.reference(*name),
            ExprKind::Variable(name, constraints) => checker.variable(*name, constraints, None),
            ExprKind::Attr(text) => {
                let attr = checker.literal(text, span, "an attribute", AttrParser::attr).unwrap_or_else(Attr::unit);
                checker.add(Term::Attr(attr), Ty::Attr, span).map(Meaning::One)
            }
            ExprKind::Type(text) => {
                let ty = checker.literal(text, span, "a type", AttrParser::ty).unwrap_or_else(Type::none);
                checker.add(Term::Type(ty), Ty::Type, span).map(Meaning::One)
            }
            ExprKind::Op(op) => checker.op(op, span).map(Meaning::One),
            ExprKind::Tuple(elements) => checker.tuple(elements),
            ExprKind::Member(whole, member) => {
                let whole = checker.expr(whole)?;
                checker.member(&whole, member, span).map(Meaning::One)
            }
            ExprKind::Call { callee, arguments, is_negated } => checker.call(callee, arguments, *is_negated, span),
            ExprKind::Function(function) => checker.inline_function(function).map(Meaning::Function),
        })
    }

    pub(super) fn reference(&self, name: Name) -> PResult<Meaning<'t>> {
        match self.look_up(name.text) {
            Some(Meaning::Pattern) => {
                Err(name.span.error(format!("`{:.80}` is a pattern, which has no value", name.text)))
            }
            Some(meaning) => Ok(meaning.clone()),
            None => Err(self.undefined(name)),
        }
    }

    fn undefined(&self, Name { text, span }: Name) -> Box<Diagnostic> {
        let known = self.locals_in_sight().map(|local| local.name).chain(self.globals.keys().copied());
        let is_capitalised = text.starts_with(|first: char| first.is_ascii_uppercase());
        let hint = match (Builtin::named(text), suggestion(text, known.chain(["Value", "Type", "Attr"]))) {
            (Some(builtin), _) => format!("; declare it first: `{}`", builtin.declaration()),
            (None, hint) if !hint.is_empty() => hint,
            _ if is_capitalised && !self.included.is_empty() => {
                "; the constraints of a `.td` file are C++, which opscope cannot run".to_owned()
            }
            _ if self.half == Half::Match && !is_capitalised => format!("; `{text:.80}: Value` would define it"),
            _ => String::new(),
        };
        span.error(format!("undefined reference to `{text:.80}`{hint}"))
    }

    fn literal<T>(
        &mut self,
        text: &'t str,
        span: Span,
        what: &str,
        read: fn(&mut AttrParser<'t>) -> PResult<T>,
    ) -> Option<T> {
        // A long one may be read again at each call.
        self.work += text.len() / 16;
        let mut parser = AttrParser::new(text.trim(), &REGISTRY);
        let cause = match read(&mut parser) {
            Ok(value) if parser.is_done() => return Some(value),
            Ok(_) => "more follows its end".to_owned(),
            Err(error) => error.message,
        };
        self.late_error.get_or_insert(span.error(format!("the string is not {what}: {cause}")));
        None
    }

    fn tuple(&mut self, elements: &'t [(Option<Name<'t>>, Expr<'t>)]) -> PResult<Meaning<'t>> {
        let (mut typed, mut labels) = (Vec::new(), rustc_hash::FxHashSet::default());
        for (label, element) in elements {
            if let Some(label) = label
                && !labels.insert(label.text)
            {
                return Err(label.span.error(format!("the tuple already has an element `{:.80}`", label.text)));
            }
            match self.expr(element)? {
                Meaning::One(one) => typed.push((label.map(|label| label.text), one)),
                other => return Err(element.span.error(format!("a tuple cannot hold a `{other}`"))),
            }
        }
        Ok(Meaning::Tuple(typed.into()))
    }

    fn member(&mut self, whole: &Meaning<'t>, member: &str, span: Span) -> PResult<Typed> {
        let element = match whole {
            Meaning::One(op @ Typed { ty: Ty::Op(name), .. }) => return self.results(op.at(span), *name, member),
            Meaning::Tuple(elements) => match member.parse::<usize>() {
                Ok(index) => elements.get(index),
                Err(_) => elements.iter().find(|(label, _)| *label == Some(member)),
            },
            _ => None,
        };
        element.map(|element| element.1).ok_or_else(|| span.error(format!("`{whole}` has no member `{member:.80}`")))
    }

    /// A `let`, or a variable that is defined where it is used.
    pub(super) fn variable(
        &mut self,
        name: Name<'t>,
        constraints: &'t [Constraint<'t>],
        value: Option<&'t Expr<'t>>,
    ) -> PResult<Meaning<'t>> {
        let (mut ty, mut of_type, mut closures) = (None, None, Vec::new());
        for constraint in constraints {
            if let ConstraintKind::Core(own, Some(wanted)) = &constraint.kind {
                if value.is_some() {
                    return Err(constraint
                        .span
                        .error("a variable that is given a value cannot state its type in `<…>`"));
                }
                if of_type.is_some() {
                    return Err(wanted.span.error("this variable's type is already stated"));
                }
                let kind = if own.is_range() { Ty::TypeRange } else { Ty::Type };
                of_type = match self.expr(wanted)? {
                    Meaning::One(typed) if typed.ty == kind => Some(typed.at(wanted.span)),
                    other => {
                        return Err(wanted.span.error(format!("expected `{kind}`, but this is of type `{other}`")));
                    }
                };
            }
            let (own, closure) = self.constraint(constraint)?;
            closures.extend(closure.map(|closure| (closure, constraint.span)));
            let earlier = ty.unwrap_or(own);
            let clash = || constraint.span.error(format!("a variable cannot be both `{earlier}` and `{own}`"));
            ty = Some(refined(earlier, own).ok_or_else(clash)?);
        }
        let meaning = match (value, ty) {
            (Some(value), _) => self.initial_value(value, ty, name)?,
            (None, Some(Ty::Op(op_name))) => {
                let operands = vec![self.add(Term::Any(None), Ty::ValueRange, name.span)?.at(name.span)];
                let results = Some(vec![self.add(Term::Any(None), Ty::TypeRange, name.span)?.at(name.span)]);
                let term = Term::Op(OpTerm { name: op_name, operands, attrs: Vec::new(), results });
                Meaning::One(self.add(term, Ty::Op(op_name), name.span)?)
            }
            (None, Some(ty)) => Meaning::One(self.add(Term::Any(of_type), ty, name.span)?),
            (None, None) => {
                return Err(name
                    .span
                    .error(format!("`{:.80}` needs a constraint, such as `: Value`, or a value", name.text)));
            }
        };
        self.define(name, meaning.clone())?;
        if let Meaning::One(typed) = meaning {
            if self.half == Half::Match && !self.is_in_call && name.text != "_" {
                self.pattern.variables.push((Ident::new(name.text), typed.at(name.span)));
            }
            closures.iter().try_for_each(|(closure, span)| self.constrain(closure, typed.at(*span)))?;
        }
        Ok(meaning)
    }

    fn initial_value(&mut self, value: &'t Expr<'t>, ty: Option<Ty>, name: Name) -> PResult<Meaning<'t>> {
        match (self.expr(value)?, ty) {
            (Meaning::One(typed), Some(ty)) if let Some(ty) = refined(ty, typed.ty) => {
                Ok(Meaning::One(Typed { ty, ..typed }))
            }
            (meaning, Some(ty)) => self.convert(&meaning, ty, value.span).map(Meaning::One),
            (function @ Meaning::Function(_), None) => {
                Err(name.span.error(format!("a variable cannot hold a `{function}`")))
            }
            (meaning, None) => Ok(meaning),
        }
    }
}
