//! Errors, warnings and remarks, placed by byte offset in the source.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Remark,
}

/// What kind of thing a diagnostic reports. Code tells diagnostics apart by this, never by their words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    /// The text does not follow the grammar, or an op's own syntax.
    Syntax,
    /// A value or block is never defined, defined twice, or used with another type.
    Name,
    UndefinedAlias,
    UndefinedSymbol,
    /// An op breaks its definition, or a rule of structure.
    Invalid,
    Dominance,
    /// The input is past one of the stated limits.
    Limit,
    /// An op, type or attribute is written in a way that its known definition lacks.
    UnknownSyntax,
    /// An op that its dialect lacks: misspelt, or of another version.
    UnknownOp,
    /// A dialect's definitions could not be had.
    MissingDialect,
    /// A pass said it.
    Pass,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    /// Byte offset in the source.
    pub at: u32,
    pub message: String,
    pub note: Option<Note>,
}

/// A second place that explains a diagnostic, such as an earlier definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// Byte offset in the source.
    pub at: u32,
    pub message: String,
}

impl Diagnostic {
    /// A syntax error, unless `coded` says otherwise.
    pub fn error(at: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code: Code::Syntax, at, message: message.into(), note: None }
    }

    pub fn warning(code: Code, at: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, code, at, message: message.into(), note: None }
    }

    pub fn coded(mut self: Box<Self>, code: Code) -> Box<Self> {
        self.code = code;
        self
    }

    /// Adds a note, if it has a place.
    pub fn noted(mut self: Box<Self>, at: Option<u32>, message: impl Into<String>) -> Box<Self> {
        self.note = at.map(|at| Note { at, message: message.into() });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
