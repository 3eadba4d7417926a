//! `Constraint`s and `Rewrite`s: their definitions, and their calls, which are inlined.

use super::{Checker, Meaning, Scope, Typed};
use crate::pdll::ast::*;
use crate::pdll::builtins::{BUILTINS, Builtin};
use crate::pdll::pattern::{Ref, Term, Test};
use crate::syntax::PResult;
use std::rc::Rc;

/// The type that a constraint gives, and the user's function if it is one.
type Resolved<'t> = (Ty, Option<Rc<Closure<'t>>>);

pub(super) struct Closure<'t> {
    pub function: &'t Function<'t>,
    scope: Scope,
    parameters: Vec<Resolved<'t>>,
    results: Vec<Resolved<'t>>,
    builtin: Option<&'static Builtin>,
}

impl<'t> Checker<'t> {
    pub(super) fn constraint(&mut self, constraint: &'t Constraint<'t>) -> PResult<Resolved<'t>> {
        let span = constraint.span;
        let meaning = match &constraint.kind {
            ConstraintKind::Core(ty, _) => return Ok((*ty, None)),
            ConstraintKind::Named(name) => self.reference(*name)?,
            ConstraintKind::Inline(function) => {
                Meaning::Function(self.nested(span, |it| it.inline_function(function))?)
            }
        };
        match meaning {
            Meaning::Function(closure) if closure.function.half == Half::Match => match closure.parameters[..] {
                [(ty, _)] => Ok((ty, Some(closure))),
                _ => Err(span.error("a `Constraint` that is put on a variable must take exactly one argument")),
            },
            other => Err(span.error(format!("expected a constraint, but this is of type `{other}`"))),
        }
    }

    pub(super) fn inline_function(&mut self, function: &'t Function<'t>) -> PResult<Rc<Closure<'t>>> {
        let closure = self.function(function)?;
        function.name.map_or(Ok(()), |name| self.define(name, Meaning::Function(closure.clone())))?;
        Ok(closure)
    }

    pub(super) fn function(&mut self, function: &'t Function<'t>) -> PResult<Rc<Closure<'t>>> {
        let (scope, half) = (self.scope, self.half);
        let parameters = function.parameters.iter().map(|it| self.constraint(&it.1)).collect::<PResult<_>>()?;
        let results = function.results.iter().map(|it| self.constraint(&it.1)).collect::<PResult<_>>()?;
        // Labels have a scope of their own, in which they must be new.
        for label in function.results.iter().filter_map(|result| result.0) {
            self.define(label, Meaning::Tuple(Rc::new([])))?;
        }
        let mut closure = Closure { function, scope, parameters, results, builtin: None };
        if !matches!(function.body, Body::Statements(..)) {
            match builtin_for(&closure) {
                Ok(builtin) => closure.builtin = Some(builtin),
                Err(cause) => drop(self.late_error.get_or_insert(function.span.error(cause))),
            }
        }
        if !self.is_in_call {
            let pattern = &self.pattern;
            let lengths = [pattern.nodes.len(), pattern.tests.len(), pattern.steps.len(), pattern.variables.len()];
            self.half = function.half;
            let stand_ins = self.stand_ins(&closure.parameters, function.span)?;
            self.body(&closure, &stand_ins)?;
            self.pattern.nodes.truncate(lengths[0]);
            self.pattern.tests.truncate(lengths[1]);
            self.pattern.steps.truncate(lengths[2]);
            self.pattern.variables.truncate(lengths[3]);
        }
        (self.scope, self.half) = (scope, half);
        Ok(Rc::new(closure))
    }

    fn stand_ins(&mut self, wanted: &[Resolved<'t>], span: Span) -> PResult<Vec<Typed>> {
        wanted.iter().map(|(ty, _)| self.add(Term::Any(None), *ty, span)).collect()
    }

    /// Walks the body in the scope of its definition, and gives what it returns.
    fn body(&mut self, closure: &Closure<'t>, arguments: &[Typed]) -> PResult<Meaning<'t>> {
        let Function { half, parameters, span, body, .. } = closure.function;
        self.scope = closure.scope;
        for ((name, _), &argument) in parameters.iter().zip(arguments) {
            self.define(*name, Meaning::One(argument))?;
        }
        let Body::Statements(statements, end) = body else {
            let stand_ins = self.stand_ins(&closure.results, *span)?;
            return Ok(closure.labelled(stand_ins));
        };
        for (index, statement) in statements.iter().enumerate() {
            if let StatementKind::Return(value) = &statement.kind {
                let returned = self.expr(value)?;
                if let Some(extra) = statements.get(index + 1) {
                    return Err(extra.span.error("no statement may follow `return`"));
                }
                return self.returned(closure, returned, value.span);
            }
            if *half == Half::Match && statement.rewrites_an_op() {
                return Err(statement.span.error("a `Constraint` cannot erase, replace or rewrite"));
            }
            self.statement(statement)?;
        }
        if closure.results.is_empty() {
            return Ok(Meaning::Tuple(Rc::new([])));
        }
        Err(end.error(format!("this `{}` declares a result, but has no `return`", half.keyword())))
    }

    fn returned(&mut self, closure: &Closure<'t>, value: Meaning<'t>, span: Span) -> PResult<Meaning<'t>> {
        let values = match (&value, closure.results.len()) {
            (_, 0) => return Ok(value),
            (_, 1) => vec![value],
            (Meaning::Tuple(elements), count) if elements.len() == count => {
                elements.iter().map(|element| Meaning::One(element.1)).collect()
            }
            (_, count) => return Err(span.error(format!("expected a tuple of {count}, but this is of type `{value}`"))),
        };
        let mut results = Vec::new();
        for (value, (ty, constraint)) in values.iter().zip(&closure.results) {
            let result = self.convert(value, *ty, span)?;
            if let (Some(constraint), true) = (constraint, self.is_in_call) {
                self.constrain(constraint, result.at(span))?;
            }
            results.push(result);
        }
        Ok(closure.labelled(results))
    }

    pub(super) fn call(
        &mut self,
        callee: &'t Expr<'t>,
        arguments: &'t [Expr<'t>],
        is_negated: bool,
        span: Span,
    ) -> PResult<Meaning<'t>> {
        let callee = self.expr(callee)?;
        let given = arguments.iter().map(|argument| self.expr(argument)).collect::<PResult<Vec<_>>>()?;
        let Meaning::Function(closure) = &callee else {
            return Err(span.error(format!("only a `Constraint` or a `Rewrite` can be called, not `{callee}`")));
        };
        self.check_half(closure, span)?;
        let Function { half, body, .. } = closure.function;
        if is_negated && (*half == Half::Rewrite || matches!(body, Body::Statements(..))) {
            return Err(span.error("only a built-in constraint can be negated"));
        }
        let (wanted, found) = (closure.parameters.len(), given.len());
        if wanted != found {
            return Err(
                span.error(format!("wrong number of arguments: the `{callee}` takes {wanted}, but is given {found}"))
            );
        }
        let converted = (given.iter().zip(arguments).zip(&closure.parameters))
            .map(|((meaning, expr), (ty, _))| Ok(self.convert(meaning, *ty, expr.span)?.at(expr.span)))
            .collect::<PResult<_>>()?;
        self.inline(closure, converted, is_negated, span)
    }

    /// Applies a constraint that stands after a variable's name.
    pub(super) fn constrain(&mut self, closure: &Closure<'t>, variable: Ref) -> PResult<()> {
        self.check_half(closure, variable.span)?;
        self.inline(closure, vec![variable], false, variable.span).map(drop)
    }

    fn check_half(&self, closure: &Closure, span: Span) -> PResult<()> {
        match (closure.function.half, self.half) {
            (Half::Match, Half::Rewrite) => Err(span.error("a `Constraint` cannot be used in the rewriting half")),
            (Half::Rewrite, Half::Match) => Err(span.error("a `Rewrite` cannot be called in the matching half")),
            _ => Ok(()),
        }
    }

    fn inline(
        &mut self,
        closure: &Closure<'t>,
        arguments: Vec<Ref>,
        is_negated: bool,
        span: Span,
    ) -> PResult<Meaning<'t>> {
        let (scope, was_in_call) = (self.scope, std::mem::replace(&mut self.is_in_call, true));
        let result = self.nested(span, |checker| {
            let mut typed = Vec::new();
            for (&argument, (ty, constraint)) in arguments.iter().zip(&closure.parameters) {
                constraint.iter().try_for_each(|constraint| checker.constrain(constraint, argument))?;
                typed.push(Typed { node: argument.node, ty: *ty });
            }
            checker.work += typed.len();
            checker.body(closure, &typed)
        });
        self.pattern.tests.extend(closure.builtin.map(|builtin| Test { builtin, arguments, is_negated, span }));
        (self.scope, self.is_in_call) = (scope, was_in_call);
        result
    }
}

impl<'t> Closure<'t> {
    fn labelled(&self, results: Vec<Typed>) -> Meaning<'t> {
        match results[..] {
            [only] => Meaning::One(only),
            _ => {
                let labels = self.function.results.iter().map(|(label, _)| label.map(|label| label.text));
                Meaning::Tuple(labels.zip(results).collect())
            }
        }
    }
}

/// What a function without a PDLL body stands for.
fn builtin_for(closure: &Closure) -> Result<&'static Builtin, String> {
    let Function { half, name, body, .. } = closure.function;
    let name = name.map_or("", |name| name.text);
    let Some(builtin) = Builtin::named(name).filter(|_| matches!(body, Body::External)) else {
        let subject = if name.is_empty() { format!("this `{}`", half.keyword()) } else { format!("`{name:.80}`") };
        let names: Vec<_> = BUILTINS.iter().map(|builtin| builtin.name).collect();
        let offer =
            if *half == Half::Match { format!(", or declare one of {}", names.join(", ")) } else { String::new() };
        return Err(format!("{subject} is native C++, which opscope cannot run; give it a body in PDLL{offer}"));
    };
    let has_its_types = closure.parameters.iter().map(|it| it.0).eq(builtin.parameters.iter().map(|it| it.1));
    if *half == Half::Match && has_its_types && closure.results.is_empty() {
        return Ok(builtin);
    }
    Err(format!("`{name}` is built in, and is declared as `{}`", builtin.declaration()))
}
