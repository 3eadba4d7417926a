//! A verifier's or a pass's complaint about an op.

use super::{Code, Diagnostic, Ir, Op};
use std::fmt::Display;

#[derive(Clone, Debug)]
pub struct OpError {
    pub op: Op,
    pub code: Code,
    pub message: String,
}

pub type PassResult<T = ()> = Result<T, Box<OpError>>;

impl Ir {
    /// MLIR's `emitError`.
    #[cold]
    pub fn error(&self, op: Op, message: impl Display) -> Box<OpError> {
        Box::new(OpError { op, code: Code::Invalid, message: message.to_string() })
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

    /// An op that the text leaves implicit borrows the place of the op around it.
    pub fn to_diagnostic(&self, ir: &Ir) -> Diagnostic {
        let at = std::iter::once(self.op).chain(ir.ancestors(self.op)).find_map(|op| ir.offset(op));
        Diagnostic { code: self.code, ..Diagnostic::error(at.unwrap_or(0), self.message.clone()) }
    }
}
