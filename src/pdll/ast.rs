//! PDLL as it is written.

use crate::ir::Diagnostic;

/// Byte offsets in the text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn error(self, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(self.start, message))
    }
}

#[derive(Clone, Copy)]
pub struct Name<'t> {
    pub text: &'t str,
    pub span: Span,
}

pub enum Declaration<'t> {
    Include(String, Span),
    Pattern(PatternDeclaration<'t>),
    Function(Function<'t>),
    /// The start of a pattern that has a syntax error. A fault in it comes first.
    Unfinished(Vec<Statement<'t>>),
}

pub struct PatternDeclaration<'t> {
    pub keyword: Span,
    pub name: Option<Name<'t>>,
    pub benefit: i16,
    pub body: Vec<Statement<'t>>,
}

/// The two halves of a pattern. A `Constraint` belongs to the first, and a `Rewrite` to the second.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Half {
    #[default]
    Match,
    Rewrite,
}

impl Half {
    /// The keyword of its functions.
    pub fn keyword(self) -> &'static str {
        if self == Self::Match { "Constraint" } else { "Rewrite" }
    }
}

/// A `Constraint` or a `Rewrite`.
pub struct Function<'t> {
    pub half: Half,
    pub name: Option<Name<'t>>,
    /// Of its name, or else its keyword.
    pub span: Span,
    pub parameters: Vec<(Name<'t>, Constraint<'t>)>,
    pub results: Vec<(Option<Name<'t>>, Constraint<'t>)>,
    pub body: Body<'t>,
}

pub enum Body<'t> {
    /// With the place of its end.
    Statements(Vec<Statement<'t>>, Span),
    /// The compiler that loads the patterns is to define it.
    External,
    Cpp,
}

pub struct Statement<'t> {
    pub kind: StatementKind<'t>,
    pub span: Span,
}

pub enum StatementKind<'t> {
    Let(Name<'t>, Vec<Constraint<'t>>, Option<Expr<'t>>),
    Erase(Expr<'t>),
    Replace(Expr<'t>, Vec<Expr<'t>>),
    Rewrite(Expr<'t>, Vec<Statement<'t>>),
    Return(Expr<'t>),
    Expr(Expr<'t>),
}

impl Statement<'_> {
    pub fn rewrites_an_op(&self) -> bool {
        matches!(self.kind, StatementKind::Erase(_) | StatementKind::Replace(..) | StatementKind::Rewrite(..))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ty {
    Attr,
    Op(Option<&'static str>),
    Type,
    TypeRange,
    Value,
    ValueRange,
}

impl Ty {
    pub fn is_range(self) -> bool {
        matches!(self, Self::TypeRange | Self::ValueRange)
    }
}

impl std::fmt::Display for Ty {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Attr => "Attr",
            Self::Op(Some(name)) => return write!(f, "Op<{name}>"),
            Self::Op(None) => "Op",
            Self::Type => "Type",
            Self::TypeRange => "TypeRange",
            Self::Value => "Value",
            Self::ValueRange => "ValueRange",
        })
    }
}

pub struct Constraint<'t> {
    pub kind: ConstraintKind<'t>,
    pub span: Span,
}

pub enum ConstraintKind<'t> {
    /// Perhaps with the type that it must have, as in `Value<t>`.
    Core(Ty, Option<Box<Expr<'t>>>),
    Named(Name<'t>),
    Inline(Box<Function<'t>>),
}

pub struct Expr<'t> {
    pub kind: ExprKind<'t>,
    pub span: Span,
}

pub enum ExprKind<'t> {
    Name(Name<'t>),
    /// `x: Value`, which defines `x` where it is first used.
    Variable(Name<'t>, Vec<Constraint<'t>>),
    Attr(String),
    Type(String),
    Op(Box<OpExpr<'t>>),
    Tuple(Vec<(Option<Name<'t>>, Expr<'t>)>),
    Member(Box<Expr<'t>>, &'t str),
    Call {
        callee: Box<Expr<'t>>,
        arguments: Vec<Expr<'t>>,
        is_negated: bool,
    },
    Function(Box<Function<'t>>),
}

pub struct OpExpr<'t> {
    pub name: Option<&'static str>,
    pub name_span: Span,
    pub operands: Option<Vec<Expr<'t>>>,
    /// One without a value is a unit attribute.
    pub attrs: Vec<(String, Span, Option<Expr<'t>>)>,
    pub results: Option<Vec<Expr<'t>>>,
}
