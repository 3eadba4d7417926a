//! Lists such as `[0, %i, 4]`: a static array, in which each dynamic entry stands for the next of some operands.

use super::{OpParser, OpPrinter, Operands, PResult};
use crate::ir::{DYNAMIC, Value};

impl<'a> OpParser<'a> {
    pub fn index_list(&mut self, [open, close]: [&str; 2], dynamic: &mut Operands<'a>) -> PResult<Vec<i64>> {
        self.expect(open)?;
        self.items_until(close, |parser| {
            if parser.peek() != b'%' {
                return parser.integer();
            }
            dynamic.push(parser.operand()?);
            Ok(DYNAMIC)
        })
    }
}

impl OpPrinter<'_> {
    pub fn index_list(&mut self, [open, close]: [&str; 2], entries: &[i64], mut dynamic: impl Iterator<Item = Value>) {
        self.write(open);
        self.separated(entries, |printer, &entry| match (entry == DYNAMIC).then(|| dynamic.next()).flatten() {
            Some(operand) => printer.value(operand),
            None => printer.integer(entry),
        });
        self.write(close);
    }
}
