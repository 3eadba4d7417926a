//! Expressions and constraints.

use super::Parser;
use crate::ir::Ident;
use crate::pdll::ast::*;
use crate::pdll::lexer::Kind;
use crate::syntax::PResult;

impl<'t> Parser<'t> {
    pub(super) fn expr(&mut self) -> PResult<Expr<'t>> {
        let depth = self.depth;
        self.descend()?;
        let (mut is_negated, start) = (self.eat("not"), self.token().span);
        if is_negated && self.token().kind != Kind::Identifier {
            return Err(self.expected("a built-in constraint after `not`"));
        }
        if is_negated && self.ahead(1).text != "(" {
            return Err(self.ahead(1).error("expected `(` after the constraint's name"));
        }
        let mut expr = Expr { kind: self.primary()?, span: self.since(start) };
        loop {
            let kind = if self.eat(".") {
                if !self.token().is_word() && self.token().kind != Kind::Integer {
                    return Err(self.expected("a name or a number after `.`"));
                }
                ExprKind::Member(Box::new(expr), self.take().text)
            } else if self.eat("(") {
                let arguments = self.parenthesised("the arguments", Self::expr)?;
                ExprKind::Call { callee: Box::new(expr), arguments, is_negated: std::mem::take(&mut is_negated) }
            } else {
                self.depth = depth;
                return Ok(expr);
            };
            // The tree grows deeper, though the parser does not recurse.
            self.descend()?;
            expr = Expr { kind, span: self.since(start) };
        }
    }

    fn primary(&mut self) -> PResult<ExprKind<'t>> {
        let token = self.token();
        Ok(match (token.text, self.ahead(1).text) {
            ("attr", "<") => ExprKind::Attr(self.literal("an attribute in quotes, as in `attr<\"0 : i32\">`")?),
            ("type", "<") => ExprKind::Type(self.literal("a type in quotes, as in `type<\"i32\">`")?),
            ("op", "<") => ExprKind::Op(self.op()?),
            ("Constraint" | "Rewrite", _) => ExprKind::Function(Box::new(self.function(false)?)),
            ("(", _) => self.tuple()?,
            (text, ":") if token.is_name() || text == "_" => {
                let name = self.take_name();
                self.take();
                ExprKind::Variable(name, self.constraints()?)
            }
            ("_", _) => return Err(self.ahead(1).error("expected `:` after `_`, as in `_: Value`")),
            _ => ExprKind::Name(self.name("an expression")?),
        })
    }

    fn literal(&mut self, what: &str) -> PResult<String> {
        self.next += 2;
        let text = self.token().string().ok_or_else(|| self.expected(what))?;
        self.take();
        self.expect(">", "after the string")?;
        Ok(text)
    }

    fn tuple(&mut self) -> PResult<ExprKind<'t>> {
        self.take();
        let elements = self.parenthesised("the tuple's elements", |parser| {
            let label = (parser.token().is_name() && parser.ahead(1).text == "=").then(|| parser.take_name());
            parser.next += usize::from(label.is_some());
            Ok((label, parser.expr()?))
        });
        elements.map(ExprKind::Tuple)
    }

    /// What follows `<`, with the `>`.
    fn op_name(&mut self) -> PResult<Option<&'static str>> {
        if self.eat(">") {
            return Ok(None);
        }
        if !self.token().is_word() {
            return Err(self.expected("an op's name without quotes, as in `op<arith.addi>`"));
        }
        let mut name = self.take().text.to_owned();
        self.expect(".", "after the dialect's name")?;
        if !self.token().is_word() {
            return Err(self.expected("the op's name after its dialect's"));
        }
        name.push('.');
        while self.token().is_word() || self.is_at(".") {
            name.push_str(self.take().text);
        }
        self.expect(">", "after the op's name")?;
        Ok(Some(Ident::new(&name).as_str()))
    }

    fn op(&mut self) -> PResult<Box<OpExpr<'t>>> {
        self.next += 2;
        let name_span = self.token().span;
        let name = self.op_name()?;
        let operands = if self.eat("(") { Some(self.parenthesised("the operands", Self::expr)?) } else { None };
        let attrs = if self.eat("{") { self.list("}", "the attributes", Self::named_attr)? } else { Vec::new() };
        let mut results = None;
        if self.eat("->") {
            self.expect("(", "before the result types")?;
            results = Some(self.parenthesised("the result types", Self::expr)?);
        }
        Ok(Box::new(OpExpr { name, name_span, operands, attrs, results }))
    }

    fn named_attr(&mut self) -> PResult<(String, Span, Option<Expr<'t>>)> {
        let token = self.token();
        let name = if token.is_word() { Some(token.text.to_owned()) } else { token.string() };
        let name = name.filter(|name| !name.is_empty()).ok_or_else(|| self.expected("an attribute's name"))?;
        self.take();
        let value = if self.eat("=") { Some(self.expr()?) } else { None };
        Ok((name, self.since(token.span), value))
    }

    /// One, or a list in brackets.
    pub(super) fn constraints(&mut self) -> PResult<Vec<Constraint<'t>>> {
        if self.eat("[") { self.list("]", "the constraints", Self::constraint) } else { Ok(vec![self.constraint()?]) }
    }

    /// That of a parameter or a result.
    pub(super) fn signature_constraint(&mut self) -> PResult<Constraint<'t>> {
        if matches!(self.token().text, "Attr" | "Value" | "ValueRange") && self.ahead(1).text == "<" {
            return Err(self.ahead(1).error("a parameter or a result cannot state its type in `<…>`"));
        }
        self.constraint()
    }

    fn constraint(&mut self) -> PResult<Constraint<'t>> {
        self.descend()?;
        let token = self.token();
        let kind = match token.text {
            "Attr" => self.typed(Ty::Attr)?,
            "Value" => self.typed(Ty::Value)?,
            "ValueRange" => self.typed(Ty::ValueRange)?,
            "Type" | "TypeRange" => {
                ConstraintKind::Core(if self.take().text == "Type" { Ty::Type } else { Ty::TypeRange }, None)
            }
            "Op" => {
                self.take();
                ConstraintKind::Core(Ty::Op(if self.eat("<") { self.op_name()? } else { None }), None)
            }
            "Constraint" => ConstraintKind::Inline(Box::new(self.function(false)?)),
            _ if token.kind == Kind::Identifier => ConstraintKind::Named(self.take_name()),
            _ => return Err(self.expected("a constraint, such as `Value`, `Type`, `Attr` or `Op`")),
        };
        self.depth -= 1;
        Ok(Constraint { kind, span: self.since(token.span) })
    }

    fn typed(&mut self, ty: Ty) -> PResult<ConstraintKind<'t>> {
        self.take();
        if !self.eat("<") {
            return Ok(ConstraintKind::Core(ty, None));
        }
        let wanted = self.expr()?;
        self.expect(">", "after the type")?;
        Ok(ConstraintKind::Core(ty, Some(Box::new(wanted))))
    }
}
