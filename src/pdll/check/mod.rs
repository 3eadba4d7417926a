//! Checks names and types, and flattens patterns.
//!
//! One walk does both: evaluating an expression adds its nodes to the pattern at hand. A function's body is walked
//! once where it is defined, with stand-ins for its parameters, after which those nodes are dropped; and again at
//! each call. A name is defined only after its body, so there is no recursion.

mod connections;
mod conversions;
mod expressions;
mod functions;
mod operations;

use super::Patterns;
use super::ast::*;
use super::includes::dialects_of;
use super::pattern::{Node, Pattern, Ref, Step, Term};
use crate::ir::limits::{MAX_ERRORS, MAX_PATTERN_PARTS};
use crate::ir::{Diagnostic, Ident};
use crate::syntax::PResult;
use functions::Closure;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A node as an expression sees it. Its type may say less than the node's own.
#[derive(Clone, Copy)]
struct Typed {
    node: usize,
    ty: Ty,
}

#[derive(Clone)]
enum Meaning<'t> {
    One(Typed),
    Tuple(Rc<[(Option<&'t str>, Typed)]>),
    Function(Rc<Closure<'t>>),
    Pattern,
}

struct Local<'t> {
    name: &'t str,
    meaning: Meaning<'t>,
    outer: Scope,
}

/// The latest of the locals that are in sight, and how many are.
type Scope = Option<(usize, usize)>;

#[derive(Default)]
struct Checker<'t> {
    globals: FxHashMap<&'t str, Meaning<'t>>,
    locals: Vec<Local<'t>>,
    scope: Scope,
    included: Vec<&'static str>,
    pattern: Pattern,
    half: Half,
    /// The walk is in a call, and so in a body that has been checked.
    is_in_call: bool,
    depth: usize,
    work: usize,
    warnings: Vec<Diagnostic>,
    /// The first fault that is not one of the language. As in `mlir-pdll`, any that is comes before it.
    late_error: Option<Box<Diagnostic>>,
}

/// `syntax_error` follows the declarations in the text.
pub fn check<'t>(declarations: &'t [Declaration<'t>], syntax_error: Option<Box<Diagnostic>>) -> Patterns {
    let (mut checker, mut list) = (Checker::default(), Vec::new());
    let outcome = declarations.iter().try_for_each(|declaration| checker.declaration(declaration, &mut list));
    let Checker { warnings: mut diagnostics, included, late_error, .. } = checker;
    if let Some(error) = outcome.err().or(syntax_error).or(late_error) {
        diagnostics.push(*error);
        list.clear();
    }
    Patterns { list, diagnostics, included }
}

impl<'t> Checker<'t> {
    fn declaration(&mut self, declaration: &'t Declaration<'t>, patterns: &mut Vec<Pattern>) -> PResult<()> {
        let (name, meaning) = match declaration {
            Declaration::Include(path, span) => {
                let dialects = dialects_of(path).map_err(|cause| span.error(cause))?;
                self.included.retain(|dialect| !dialects.contains(dialect));
                self.included.extend(dialects);
                return Ok(());
            }
            Declaration::Unfinished(statements) => return self.statements(statements),
            Declaration::Pattern(pattern) => {
                patterns.push(self.pattern(pattern, patterns.len() + 1)?);
                (pattern.name, Meaning::Pattern)
            }
            Declaration::Function(function) => (function.name, Meaning::Function(self.function(function)?)),
        };
        self.scope = None;
        if let Some(name) = name {
            self.check_is_new(name)?;
            self.globals.insert(name.text, meaning);
        }
        Ok(())
    }

    fn pattern(&mut self, declaration: &'t PatternDeclaration<'t>, number: usize) -> PResult<Pattern> {
        let PatternDeclaration { keyword, name, benefit, body } = declaration;
        self.statements(body)?;
        match body.iter().position(Statement::rewrites_an_op).map(|last| body.get(last + 1)) {
            None => return Err(keyword.error("expected the pattern to end with `erase`, `replace` or `rewrite`")),
            Some(Some(extra)) => {
                return Err(extra.span.error("the pattern has ended with its rewrite, so no statement may follow"));
            }
            Some(None) => {}
        }
        let name = Ident::new(&name.map_or_else(|| format!("#{number}"), |name| name.text.to_owned())).as_str();
        let mut pattern = Pattern { name, benefit: *benefit, ..std::mem::take(&mut self.pattern) };
        if let Err(error) = connections::connect(&mut pattern, *keyword) {
            self.late_error.get_or_insert(error);
        }
        Ok(pattern)
    }

    /// Those of a pattern or of a `rewrite … with`, which return nothing.
    fn statements(&mut self, statements: &'t [Statement<'t>]) -> PResult<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &'t Statement<'t>) -> PResult<()> {
        let (op, half, scope) = match &statement.kind {
            StatementKind::Let(name, constraints, value) => {
                return self.variable(*name, constraints, value.as_ref()).map(drop);
            }
            StatementKind::Expr(expr) => return self.expr(expr).map(drop),
            StatementKind::Return(_) => {
                return Err(statement.span.error("`return` may stand only in a `Constraint` or a `Rewrite`"));
            }
            StatementKind::Erase(op) | StatementKind::Replace(op, _) | StatementKind::Rewrite(op, _) => {
                (self.op_operand(op)?, self.half, self.scope)
            }
        };
        if half == Half::Match {
            self.pattern.root = op;
        }
        self.half = Half::Rewrite;
        match &statement.kind {
            StatementKind::Replace(_, values) => {
                let values = self.replacements(values)?;
                self.pattern.steps.push(Step::Replace(op, values));
            }
            StatementKind::Rewrite(_, body) => {
                self.nested(statement.span, |checker| checker.statements(body))?;
                self.scope = scope;
            }
            _ => self.pattern.steps.push(Step::Erase(op)),
        }
        self.half = half;
        Ok(())
    }

    fn op_operand(&mut self, expr: &'t Expr<'t>) -> PResult<Ref> {
        match self.expr(expr)? {
            Meaning::One(Typed { node, ty: Ty::Op(_) }) => Ok(Ref { node, span: expr.span }),
            other => Err(expr.span.error(format!("expected an `Op`, but this is of type `{other}`"))),
        }
    }

    /// An op gives all its results.
    fn replacements(&mut self, values: &'t [Expr<'t>]) -> PResult<Vec<Ref>> {
        let replacement = |expr: &'t Expr<'t>| match self.expr(expr)? {
            op @ Meaning::One(Typed { ty: Ty::Op(_), .. }) if values.len() > 1 => {
                Ok(self.convert(&op, Ty::ValueRange, expr.span)?.at(expr.span))
            }
            Meaning::One(Typed { node, ty: Ty::Op(_) | Ty::Value | Ty::ValueRange }) => {
                Ok(Ref { node, span: expr.span })
            }
            other => Err(expr.span.error(format!("expected an `Op`, a `Value` or a `ValueRange`, not `{other}`"))),
        };
        values.iter().map(replacement).collect()
    }

    fn add(&mut self, term: Term, ty: Ty, span: Span) -> PResult<Typed> {
        let node = self.pattern.nodes.len();
        if node == MAX_PATTERN_PARTS {
            return Err(span.error(format!("the pattern is past the limit of {MAX_PATTERN_PARTS} parts")));
        }
        self.pattern.nodes.push(Node { term, ty, half: self.half, span });
        if self.half == Half::Rewrite {
            self.pattern.steps.push(Step::Make(node));
        }
        Ok(Typed { node, ty })
    }

    fn locals_in_sight(&self) -> impl Iterator<Item = &Local<'t>> {
        let local = |scope: Scope| Some(&self.locals[scope?.0]);
        std::iter::successors(local(self.scope), move |inner| local(inner.outer))
    }

    fn look_up(&self, name: &str) -> Option<&Meaning<'t>> {
        let local = self.locals_in_sight().find(|local| local.name == name);
        local.map(|local| &local.meaning).or_else(|| self.globals.get(name))
    }

    /// No name may hide another.
    fn check_is_new(&self, name: Name) -> PResult<()> {
        match self.look_up(name.text) {
            // A body cannot clash with what was defined after it.
            Some(_) if !self.is_in_call => Err(name.span.error(format!(
                "`{0:.80}` has already been defined; to use it again, write just `{0:.80}`",
                name.text
            ))),
            _ => Ok(()),
        }
    }

    fn define(&mut self, name: Name<'t>, meaning: Meaning<'t>) -> PResult<()> {
        if name.text == "_" {
            return Ok(());
        }
        self.check_is_new(name)?;
        let count = self.scope.map_or(1, |(_, count)| count + 1);
        if count > MAX_PATTERN_PARTS {
            return Err(name.span.error(format!("the pattern is past the limit of {MAX_PATTERN_PARTS} names")));
        }
        self.locals.push(Local { name: name.text, meaning, outer: self.scope });
        self.scope = Some((self.locals.len() - 1, count));
        Ok(())
    }

    fn warn(&mut self, warning: Diagnostic) {
        if self.warnings.len() < MAX_ERRORS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
