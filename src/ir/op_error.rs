//! A verifier's or a pass's complaint about an op.

use super::diagnostic::Note;
use super::{Code, Diagnostic, Ir, Op};
use std::fmt::Display;

#[derive(Clone, Debug)]
pub struct OpError {
    pub op: Op,
    pub code: Code,
    pub message: String,
    note: Option<(Op, String)>,
}

pub type PassResult<T = ()> = Result<T, Box<OpError>>;

impl Ir {
    /// MLIR's `emitError`.
    #[cold]
    pub fn error(&self, op: Op, message: impl Display) -> Box<OpError> {
        Box::new(OpError { op, code: Code::Invalid, message: message.to_string(), note: None })
    }

    /// MLIR's `emitOpError`: the message follows `'name' op`.
    #[cold]
    pub fn op_error(&self, op: Op, message: impl Display) -> Box<OpError> {
        self.error(op, format_args!("'{}' op {message}", self.written_name(op)))
    }

    /// An `op_error` unless the condition holds.
    #[inline]
    pub fn require(&self, op: Op, condition: bool, message: impl Display) -> PassResult {
        if condition { Ok(()) } else { Err(self.op_error(op, message)) }
    }
}

impl OpError {
    pub fn coded(mut self: Box<Self>, code: Code) -> Box<Self> {
        self.code = code;
        self
    }

    /// Adds a note at another op.
    pub fn noted(mut self: Box<Self>, op: Op, message: impl Display) -> Box<Self> {
        self.note = Some((op, message.to_string()));
        self
    }

    /// An op that the text leaves implicit borrows the place of the op around it.
    pub fn to_diagnostic(&self, ir: &Ir) -> Diagnostic {
        let place = |op| std::iter::once(op).chain(ir.ancestors(op)).find_map(|op| ir.offset(op)).unwrap_or(0);
        let note = self.note.as_ref().map(|(op, message)| Note { at: place(*op), message: message.clone() });
        Diagnostic { code: self.code, note, ..Diagnostic::error(place(self.op), self.message.clone()) }
    }
}
