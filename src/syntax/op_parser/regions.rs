//! Regions, blocks and the `^names` of blocks.

use super::{Argument, OpParser};
use crate::ir::limits::MAX_NESTING;
use crate::ir::{Block, Region, Trait};
use crate::syntax::PResult;
use rustc_hash::FxHashMap;

/// The blocks that one region names, each with its first mention. A block is in the region once it is defined.
pub(super) type Labels<'a> = FxHashMap<&'a str, (Block, u32)>;

impl<'a> OpParser<'a> {
    /// `{ ... }`, whose entry block has these arguments, unless it declares its own.
    pub fn region(&mut self, arguments: &[Argument<'a>]) -> PResult<Region> {
        if self.labels.len() > MAX_NESTING {
            return Err(self.error(format!("regions nest deeper than the limit of {MAX_NESTING}")));
        }
        if !self.eat("{") {
            return Err(self.expected("'{' to begin a region"));
        }
        let region = self.ir.allocate_region();
        if arguments.is_empty() && self.eat("}") {
            return Ok(region);
        }
        let (outer_dialect, mark) = (std::mem::replace(&mut self.default_dialect, self.inner_dialect), self.scope.mark());
        self.labels.push(Labels::default());
        let body = self.region_body(region, arguments);
        let labels = self.close_labels();
        self.scope.unwind(mark);
        self.inner_dialect = std::mem::replace(&mut self.default_dialect, outer_dialect);
        body.and(labels).map(|()| region)
    }

    /// A region if one comes next, or else an empty one.
    pub fn optional_region(&mut self, arguments: &[Argument<'a>]) -> PResult<Region> {
        if self.peek() == b'{' { self.region(arguments) } else { Ok(self.ir.allocate_region()) }
    }

    fn region_body(&mut self, region: Region, arguments: &[Argument<'a>]) -> PResult<()> {
        let mut block = match self.peek() {
            b'^' if arguments.is_empty() => self.block_header(region)?,
            b'^' => return Err(self.error("invalid block name in region with named arguments")),
            _ => self.append_block(region),
        };
        for &argument in arguments {
            self.add_argument(block, argument)?;
        }
        while !self.eat("}") {
            if self.peek() == b'^' {
                block = self.block_header(region)?;
            } else {
                self.op(block)?;
            }
        }
        Ok(())
    }

    pub fn append_block(&mut self, region: Region) -> Block {
        let block = self.ir.allocate_block();
        self.ir.append_block(region, block);
        block
    }

    fn add_argument(&mut self, block: Block, argument: Argument<'a>) -> PResult<()> {
        let value = self.ir.append_argument(block, argument.ty);
        if let Some(location) = argument.location {
            self.ir.set_argument_location(value, location);
        }
        self.define(argument.name, argument.at, value, 1)
    }

    fn block_header(&mut self, region: Region) -> PResult<Block> {
        let at = self.at();
        let block = self.successor()?;
        if self.ir.block_region(block).is_some() {
            let name = &self.text()[at as usize..self.previous_end() as usize];
            return Err(self.error_at(at, format!("redefinition of block '{name}'")));
        }
        self.ir.append_block(region, block);
        self.ir.set_name(self.ir.label(block), Some(at));
        if self.eat("(") {
            self.items_until(")", |parser| {
                let argument = parser.typed_argument(false)?;
                parser.add_argument(block, argument)
            })?;
        }
        if self.eat(":") { Ok(block) } else { Err(self.expected("':' after block name")) }
    }

    /// `^name`.
    pub fn successor(&mut self) -> PResult<Block> {
        let at = self.at();
        let name = self.sigil_name(b'^').ok_or_else(|| self.expected("block name"))?;
        let innermost = self.labels.len() - 1;
        let entry = self.labels[innermost].entry(name).or_insert_with(|| {
            let block = self.ir.allocate_block();
            self.ir.set_name(self.ir.label(block), Some(at));
            (block, at)
        });
        Ok(entry.0)
    }

    pub(super) fn close_labels(&mut self) -> PResult<()> {
        let labels = self.labels.pop().unwrap_or_default();
        let undefined = labels.values().filter(|&&(block, _)| self.ir.block_region(block).is_none());
        undefined.map(|&(_, at)| at).min().map_or(Ok(()), |at| Err(self.error_at(at, "reference to an undefined block")))
    }

    /// The region's last block, which is made if there is none.
    pub fn ensure_block(&mut self, region: Region) -> Block {
        self.ir.last_block(region).unwrap_or_else(|| self.append_block(region))
    }

    /// Ends the region with this op, unless it has a terminator.
    pub fn ensure_terminator(&mut self, region: Region, name: &'static str) {
        let block = self.ensure_block(region);
        if !self.ir.last_op(block).is_some_and(|last| self.ir.has_trait(last, Trait::Terminator)) {
            let state = self.implicit_op(name);
            self.append(block, &state);
        }
    }
}
