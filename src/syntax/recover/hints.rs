//! The few ops whose text misleads any general method.

#[derive(Clone, Copy, PartialEq)]
pub enum Hint {
    /// Its braces list operands, in lines that look like ops.
    NoRegions,
    /// Its region's arguments bear the names of its operands.
    OperandsNameArguments,
}

pub fn hint_for(name: &str) -> Option<Hint> {
    match name {
        "stream.cmd.dispatch" | "stream.cmd.collective" => Some(Hint::NoRegions),
        "emitc.expression" | "expression" => Some(Hint::OperandsNameArguments),
        _ => None,
    }
}
