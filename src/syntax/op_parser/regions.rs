//! Regions, blocks and the `^names` of blocks.

use super::scope::Binding;
use super::{Argument, OpParser};
use crate::ir::limits::MAX_NESTING;
use crate::ir::{Block, Code, Diagnostic, Region, Trait, Value};
use crate::syntax::PResult;

/// What is known of the op that a region belongs to, while the region is read.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    /// Its name as written, if its syntax is unknown.
    pub inferred_name: Option<&'a str>,
    pub holds_symbols: bool,
}

pub(super) struct OpenRegion<'a> {
    pub brace: u32,
    pub holder: Holder<'a>,
}

impl<'a> OpParser<'a> {
    /// `{ ... }`, whose entry block has these arguments, unless it declares its own.
    pub fn region(&mut self, arguments: &[Argument<'a>]) -> PResult<Region> {
        let holder = Holder { inferred_name: None, holds_symbols: self.inner_dialect == "builtin" };
        self.region_of(holder, self.inner_dialect, arguments)
    }

    pub(super) fn region_of(
        &mut self,
        holder: Holder<'a>,
        dialect: &'static str,
        arguments: &[Argument<'a>],
    ) -> PResult<Region> {
        let brace = self.at();
        if self.open_regions.len() > MAX_NESTING {
            return Err(self.too_deep());
        }
        if !self.eat("{") {
            return Err(self.expected("'{' to begin a region"));
        }
        let region = self.ir.allocate_region();
        if arguments.is_empty() && self.eat("}") {
            return Ok(region);
        }
        let outer_dialect = std::mem::replace(&mut self.default_dialect, dialect);
        // An unknown op may be isolated from above, and then its regions may reuse names.
        let (values, labels) = (self.scope.open(holder.inferred_name.is_some()), self.labels.open(true));
        self.open_regions.push(OpenRegion { brace, holder });
        let outcome = self.region_body(region, arguments).and_then(|()| self.close_labels(region));
        self.open_regions.pop();
        self.scope.close(values);
        self.labels.close(labels);
        self.default_dialect = outer_dialect;
        outcome.map(|()| region)
    }

    pub(super) fn too_deep(&self) -> Box<Diagnostic> {
        self.error(format!("regions nest deeper than the limit of {MAX_NESTING}")).coded(Code::Limit)
    }

    #[inline]
    pub(super) fn innermost(&self) -> &OpenRegion<'a> {
        &self.open_regions[self.open_regions.len() - 1]
    }

    /// A region if one comes next, or else an empty one.
    pub fn optional_region(&mut self, arguments: &[Argument<'a>]) -> PResult<Region> {
        if self.peek() == b'{' { self.region(arguments) } else { Ok(self.ir.allocate_region()) }
    }

    fn region_body(&mut self, region: Region, arguments: &[Argument<'a>]) -> PResult<()> {
        let is_inferred = self.innermost().holder.inferred_name.is_some();
        let (is_labelled, first_value) = (self.peek() == b'^', self.ir.value_count());
        if is_labelled && !arguments.is_empty() && !is_inferred {
            return Err(self.error("invalid block name in region with named arguments"));
        }
        let mut block = if is_labelled { self.block_header(region)? } else { self.append_block(region) };
        for &argument in arguments {
            let is_repeated = is_inferred && self.scope.is_bound_after(argument.name, first_value);
            if is_repeated && is_labelled {
                continue;
            }
            let value = self.append_argument(block, argument);
            if !is_repeated {
                self.define_entry_argument(argument, value)?;
            }
        }
        if is_inferred && !is_labelled {
            self.guessed_arguments.extend(self.ir.arguments(block));
        }
        while !self.eat("}") {
            match self.peek() {
                b'^' => block = self.block_header(region)?,
                0 if self.is_done() => {
                    return self.tolerate_end_of_text();
                }
                _ => self.tolerant_op(block)?,
            }
        }
        Ok(())
    }

    pub fn append_block(&mut self, region: Region) -> Block {
        let block = self.ir.allocate_block();
        self.ir.append_block(region, block);
        block
    }

    fn append_argument(&mut self, block: Block, argument: Argument) -> Value {
        let value = self.ir.append_argument(block, argument.ty);
        if let Some(location) = argument.location {
            self.ir.set_argument_location(value, location);
        }
        value
    }

    fn block_header(&mut self, region: Region) -> PResult<Block> {
        let at = self.at();
        let named = self.successor().and_then(|block| match self.ir.block_region(block) {
            None => Ok(block),
            Some(_) => Err(self.error_at(
                at,
                format!("redefinition of block '{}'", &self.text()[at as usize..self.previous_end() as usize]),
            )),
        });
        let block = match named {
            Ok(block) => {
                self.ir.set_name(self.ir.label(block), Some(at));
                block
            }
            Err(error) => self.tolerate(error).map(|()| self.ir.allocate_block())?,
        };
        self.ir.append_block(region, block);
        if let Err(error) = self.block_arguments(block) {
            self.tolerate(error)?;
            self.seek(at);
            self.skip_line();
        }
        Ok(block)
    }

    fn block_arguments(&mut self, block: Block) -> PResult<()> {
        if self.eat("(") {
            self.items_until(")", |parser| {
                let argument = parser.typed_argument(false)?;
                let value = parser.append_argument(block, argument);
                parser.define(argument.name, argument.at, value, 1)
            })?;
        }
        if self.eat(":") { Ok(()) } else { Err(self.expected("':' after block name")) }
    }

    /// `^name`.
    pub fn successor(&mut self) -> PResult<Block> {
        let at = self.at();
        let name = self.sigil_name(b'^').ok_or_else(|| self.expected("block name"))?;
        let block = self.block_named(name, at);
        self.line_cache.note_successor(at, block);
        Ok(block)
    }

    pub(super) fn block_named(&mut self, name: &'a str, at: u32) -> Block {
        if let Some(block) = self.labels.get_own(name).and_then(|label| self.labelled(label)) {
            return block;
        }
        let block = self.ir.allocate_block();
        let label = self.ir.label(block);
        self.ir.set_name(label, Some(at));
        self.labels.bind(name, Binding { first: label, count: 1 });
        block
    }

    fn labelled(&self, label: Binding) -> Option<Block> {
        self.ir.value_block(label.first)
    }

    /// A block that is named but never defined is an error, and stays empty.
    pub(super) fn close_labels(&mut self, region: Region) -> PResult<()> {
        let named = self.labels.own().filter_map(|label| self.labelled(label));
        for block in named.filter(|&block| self.ir.block_region(block).is_none()).collect::<Vec<_>>() {
            let at = self.ir.name_offset(self.ir.label(block)).unwrap_or_default();
            self.tolerate(self.error_at(at, "reference to an undefined block").coded(Code::Name))?;
            self.ir.append_block(region, block);
        }
        Ok(())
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
