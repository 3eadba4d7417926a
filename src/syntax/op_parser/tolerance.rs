//! Reads on after an error, so that a broken file shows all the rest.

use super::OpParser;
use crate::ir::limits::MAX_ERRORS;
use crate::ir::{Block, Diagnostic, OpRegistry};
use crate::syntax::recover::lookahead::{is_likely_op, is_on_new_line, is_top_level_item, rest_of_line};
use crate::syntax::{Cursor, PResult};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Tolerance {
    pub errors: Vec<Diagnostic>,
    /// The ops that did not read exactly, by their start. The op around one may be read twice, and
    /// trying both ways again at each level would take exponential time.
    failures: FxHashMap<u32, Box<Diagnostic>>,
    /// The text ended inside a region.
    is_cut_off: bool,
}

impl OpParser<'_> {
    /// Records the error if the reader is tolerant; else returns it.
    #[cold]
    pub(super) fn tolerate(&mut self, error: Box<Diagnostic>) -> PResult<()> {
        let Some(tolerance) = &mut self.tolerance else { return Err(error) };
        self.precedents.stop_watching();
        if tolerance.errors.len() < MAX_ERRORS && tolerance.errors.iter().all(|earlier| earlier.at != error.at) {
            tolerance.errors.push(*error);
        }
        Ok(())
    }

    /// Ends a region at the end of the text.
    pub(super) fn tolerate_end_of_text(&mut self) -> PResult<()> {
        self.tolerate(self.expected("operation name in quotes or '}', but the text ends"))?;
        self.tolerance.iter_mut().for_each(|tolerance| tolerance.is_cut_off = true);
        Ok(())
    }

    /// Whether the ops that are open must do without the rest of their text.
    #[inline]
    pub(super) fn is_cut_off(&self) -> bool {
        self.is_done() && self.tolerance.as_ref().is_some_and(|tolerance| tolerance.is_cut_off)
    }

    /// Reads an op exactly if it can, else as unknown syntax; skips what is no op at all.
    pub(super) fn tolerant_op(&mut self, block: Block) -> PResult<()> {
        let start = Cursor::clone(self);
        let Some(tolerance) = &self.tolerance else { return self.op(block) };
        let (error_count, op_count) = (tolerance.errors.len(), self.ir.op_count());
        let known_failure = tolerance.failures.get(&start.at()).cloned();
        let Some(error) = known_failure.or_else(|| self.op(block).err()) else { return Ok(()) };
        self.ir.abandon_ops_after(op_count);
        if let Some(tolerance) = &mut self.tolerance {
            // The first error is where a strict reader stops. Later ones may come from the wrong reading.
            tolerance.errors.truncate(error_count + 1);
            tolerance.failures.insert(start.at(), error.clone());
        }
        self.tolerate(error)?;
        *self.attrs = start.clone();
        if self.op_as_unknown(block).is_err() {
            self.ir.abandon_ops_after(op_count);
            *self.attrs = start;
            self.skip_line();
        }
        Ok(())
    }

    /// Many ops are whole without their last clauses, so one in another spelling may read as far as
    /// the first clause that is new. What is left over on its line tells.
    #[inline]
    pub(super) fn check_op_ends(&self) -> PResult<()> {
        let (next, word) = (self.peek(), || self.peek_word());
        let starts_something =
            || is_likely_op(self) || is_top_level_item(self) || (!word().is_empty() && self.may_be_bare_op(word()));
        if is_on_new_line(self) || self.is_done() || matches!(next, b'}' | b'^') || starts_something() {
            return Ok(());
        }
        Err(self.expected("operation name in quotes, or the end of the op"))
    }

    fn op_as_unknown(&mut self, block: Block) -> PResult<()> {
        let start = self.at();
        let mut groups = super::ResultGroups::new();
        self.result_groups(&mut groups)?;
        let at = self.at();
        let name = match self.word() {
            Some(word) => self.custom_op_name(word),
            None => self.registry.resolve(&String::from_utf8_lossy(&self.string()?)),
        };
        let op = self.inferred_op(block, at, name, super::named_count(&groups))?;
        self.define_results(op, &groups, start)
    }

    pub(super) fn skip_line(&mut self) {
        let len = rest_of_line(self).len();
        self.advance(len.max(1));
    }

    /// After an alias or resources that failed at `start`, goes to the next line that starts something.
    pub(super) fn skip_top_level_item(&mut self, start: u32) {
        self.seek(start);
        self.skip_line();
        while !self.is_done()
            && !(is_on_new_line(self) && (is_top_level_item(self) || is_likely_op(self) || self.is_at("module")))
        {
            self.skip_line();
        }
    }
}
