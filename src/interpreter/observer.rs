//! Watching a run. Events are compiled into the code only if there is an observer, so its absence costs nothing.

use super::{Datum, Machine};
use crate::ir::{Block, Ir, Op};

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// An op with regions, or a call, begins.
    Start(Op),
    /// A block is entered with these arguments.
    Block(Block, &'a [Datum]),
    /// An op has given these results. A terminator is done just before it jumps.
    Done(Op, &'a [Datum]),
}

pub trait Observer {
    /// False cancels the run.
    fn event(&mut self, machine: &Machine, event: Event) -> bool;

    /// Whether to be told of what happens in the op's regions.
    fn follows(&self, _: &Ir, _: Op) -> bool {
        true
    }
}
