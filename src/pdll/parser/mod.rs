//! From PDLL's tokens to its syntax tree, by recursive descent. This file has declarations and statements.

mod expressions;

use super::ast::*;
use super::lexer::{Kind, Token, tokens};
use crate::ir::Diagnostic;
use crate::ir::limits::MAX_PATTERN_NESTING;
use crate::syntax::PResult;

/// The declarations in front of the first syntax error, and that error.
pub fn parse(text: &str) -> (Vec<Declaration<'_>>, Option<Box<Diagnostic>>) {
    let mut parser = Parser { tokens: tokens(text), next: 0, depth: 0, unfinished: Vec::new() };
    let mut declarations = Vec::new();
    while parser.token().kind != Kind::End {
        let is_pattern = parser.is_at("Pattern");
        match parser.declaration() {
            Ok(declaration) => declarations.push(declaration),
            Err(error) => {
                declarations.extend(is_pattern.then_some(Declaration::Unfinished(parser.unfinished)));
                return (declarations, Some(error));
            }
        }
    }
    (declarations, None)
}

struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    next: usize,
    depth: usize,
    /// After a syntax error: the statements in front of it, of the outermost block.
    unfinished: Vec<Statement<'t>>,
}

impl<'t> Parser<'t> {
    fn ahead(&self, count: usize) -> Token<'t> {
        self.tokens[(self.next + count).min(self.tokens.len() - 1)]
    }

    fn token(&self) -> Token<'t> {
        self.ahead(0)
    }

    fn take(&mut self) -> Token<'t> {
        let token = self.token();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        token
    }

    fn is_at(&self, text: &str) -> bool {
        self.token().text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        self.next += usize::from(is_there);
        is_there
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        self.token().error(format!("expected {what}"))
    }

    fn expect(&mut self, text: &str, purpose: &str) -> PResult<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}` {purpose}"))) }
    }

    /// From there to the end of the last token taken.
    fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.tokens[self.next.saturating_sub(1)].span.end.max(start.end) }
    }

    fn take_name(&mut self) -> Name<'t> {
        let Token { text, span, .. } = self.take();
        Name { text, span }
    }

    fn name(&mut self, what: &str) -> PResult<Name<'t>> {
        if self.token().is_name() { Ok(self.take_name()) } else { Err(self.expected(what)) }
    }

    fn descend(&mut self) -> PResult<()> {
        self.depth += 1;
        if self.depth > MAX_PATTERN_NESTING {
            return Err(self.token().error(format!("this is nested past the limit of {MAX_PATTERN_NESTING} levels")));
        }
        Ok(())
    }

    /// One or more items with commas between them, and then `close`.
    fn list<T>(&mut self, close: &str, what: &str, item: fn(&mut Self) -> PResult<T>) -> PResult<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        self.expect(close, &format!("after {what}"))?;
        Ok(items)
    }

    /// What follows a `(`, which may be nothing.
    fn parenthesised<T>(&mut self, what: &str, item: fn(&mut Self) -> PResult<T>) -> PResult<Vec<T>> {
        if self.eat(")") { Ok(Vec::new()) } else { self.list(")", what, item) }
    }

    fn declaration(&mut self) -> PResult<Declaration<'t>> {
        let token = self.token();
        match token.text {
            "Pattern" => self.pattern().map(Declaration::Pattern),
            "Constraint" | "Rewrite" => self.function(true).map(Declaration::Function),
            "#include" => {
                self.take();
                let path = self.token().string().ok_or_else(|| self.expected("a file's name in quotes"))?;
                Ok(Declaration::Include(path, self.take().span))
            }
            text if token.kind == Kind::Directive => Err(token.error(format!("unknown directive `{text:.80}`"))),
            _ => Err(self.expected("a `Pattern`, a `Constraint`, a `Rewrite` or an `#include`")),
        }
    }

    fn pattern(&mut self) -> PResult<PatternDeclaration<'t>> {
        let keyword = self.take().span;
        let name = (self.token().kind == Kind::Identifier).then(|| self.take_name());
        let benefit = if self.eat("with") { self.metadata()? } else { 0 };
        let body = if self.eat("=>") {
            let statement = self.statement()?;
            self.expect(";", "after the statement")?;
            if !statement.rewrites_an_op() {
                return Err(statement.span.error("expected `erase`, `replace` or `rewrite` after a pattern's `=>`"));
            }
            vec![statement]
        } else if self.is_at("{") {
            self.block()?
        } else {
            return Err(self.expected("`{` or `=>` to start the pattern's body"));
        };
        Ok(PatternDeclaration { keyword, name, benefit, body })
    }

    /// Gives the benefit. The greedy driver ignores `recursion`, in MLIR too.
    fn metadata(&mut self) -> PResult<i16> {
        let (mut benefit, mut seen) = (0, Vec::new());
        loop {
            let word = self.token();
            if !matches!(word.text, "benefit" | "recursion") {
                return Err(self.expected("`benefit(N)` or `recursion`"));
            }
            if seen.contains(&word.text) {
                return Err(word.error(format!("the pattern's `{}` is given twice", word.text)));
            }
            seen.push(self.take().text);
            if word.text == "benefit" {
                self.expect("(", "before the benefit")?;
                benefit = self.token().text.parse().map_err(|_| self.expected("a benefit from 0 to 32767"))?;
                self.take();
                self.expect(")", "after the benefit")?;
            }
            if !self.eat(",") {
                return Ok(benefit);
            }
        }
    }

    /// One that is not global is an expression, and so has no `;` of its own.
    fn function(&mut self, is_global: bool) -> PResult<Function<'t>> {
        let keyword = self.take();
        let half = if keyword.text == "Constraint" { Half::Match } else { Half::Rewrite };
        let name = (self.token().kind == Kind::Identifier).then(|| self.take_name());
        if is_global && name.is_none() {
            return Err(self.expected(&format!("a name for the `{}`", keyword.text)));
        }
        let span = name.map_or(keyword.span, |name| name.span);
        self.expect("(", "to start the parameters")?;
        let parameters = self.parenthesised("the parameters", |parser| {
            let name = parser.name("a parameter's name")?;
            parser.expect(":", "before the parameter's constraint")?;
            Ok((name, parser.signature_constraint()?))
        })?;
        let results = if self.eat("->") { self.results()? } else { Vec::new() };
        let has_block = self.is_at("{");
        let body = match self.token() {
            Token { text: "{", .. } => {
                let statements = self.block()?;
                Body::Statements(statements, self.tokens[self.next - 1].span)
            }
            Token { text: "=>", .. } => self.short_body(half)?,
            Token { kind: Kind::String | Kind::Code, .. } => {
                self.take();
                Body::Cpp
            }
            _ if is_global => Body::External,
            _ => return Err(span.error("a declaration without a body must stand outside all others")),
        };
        if is_global && !has_block {
            self.expect(";", "after the declaration")?;
        }
        Ok(Function { half, name, span, parameters, results, body })
    }

    /// `=> …`
    fn short_body(&mut self, half: Half) -> PResult<Body<'t>> {
        self.take();
        let statement = match self.statement()? {
            Statement { kind: StatementKind::Expr(value), span } => {
                Statement { kind: StatementKind::Return(value), span }
            }
            statement if half == Half::Rewrite && statement.rewrites_an_op() => statement,
            Statement { span, .. } => return Err(span.error("expected a single expression after `=>`")),
        };
        let end = statement.span;
        Ok(Body::Statements(vec![statement], end))
    }

    fn results(&mut self) -> PResult<Vec<(Option<Name<'t>>, Constraint<'t>)>> {
        let result = |parser: &mut Self| {
            let label = (parser.token().is_name() && parser.ahead(1).text == ":").then(|| parser.take_name());
            parser.next += usize::from(label.is_some());
            Ok((label, parser.signature_constraint()?))
        };
        let results = if self.eat("(") { self.list(")", "the results", result)? } else { vec![result(self)?] };
        match results[..] {
            [(Some(label), _)] => Err(label.span.error("a single result cannot have a label")),
            _ => Ok(results),
        }
    }

    fn block(&mut self) -> PResult<Vec<Statement<'t>>> {
        self.descend()?;
        self.take();
        let mut statements = Vec::new();
        let is_outermost = self.depth == 1 && self.tokens[self.next - 2].text != "with";
        while !self.eat("}") {
            let outcome = self.statement().map(|statement| statements.push(statement));
            if let Err(error) = outcome.and_then(|()| self.expect(";", "after the statement")) {
                self.unfinished = if is_outermost { statements } else { Vec::new() };
                return Err(error);
            }
        }
        self.depth -= 1;
        Ok(statements)
    }

    /// Without its `;`.
    fn statement(&mut self) -> PResult<Statement<'t>> {
        let start = self.token().span;
        let kind = if self.eat("let") {
            let name = self.name("a variable's name after `let`")?;
            let constraints = if self.eat(":") { self.constraints()? } else { Vec::new() };
            StatementKind::Let(name, constraints, if self.eat("=") { Some(self.expr()?) } else { None })
        } else if self.eat("erase") {
            StatementKind::Erase(self.expr()?)
        } else if self.eat("return") {
            StatementKind::Return(self.expr()?)
        } else if self.eat("replace") {
            let op = self.expr()?;
            self.expect("with", "after the op to replace")?;
            StatementKind::Replace(op, self.replacements()?)
        } else if self.eat("rewrite") {
            let op = self.expr()?;
            self.expect("with", "after the op to rewrite")?;
            if !self.is_at("{") {
                return Err(self.expected("`{` to start the rewrite"));
            }
            StatementKind::Rewrite(op, self.block()?)
        } else {
            StatementKind::Expr(self.expr()?)
        };
        Ok(Statement { kind, span: self.since(start) })
    }

    fn replacements(&mut self) -> PResult<Vec<Expr<'t>>> {
        if !self.eat("(") {
            return Ok(vec![self.expr()?]);
        }
        if self.is_at(")") {
            return Err(self.expected("at least one value to replace it with; `erase` takes none"));
        }
        self.list(")", "the replacements", Self::expr)
    }
}
