//! The tables that hold a module, and how records enter them.

use super::ids::Span;
use super::{Attr, Block, Context, Dict, InferredSyntax, Op, OpName, OpRegistry, Preamble, Region, Type, Use, Value};
use rustc_hash::FxHashMap;
use slotmap::SlotMap;
use std::sync::Arc;

/// The offset of something that the source does not spell out.
pub(super) const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct OpData {
    pub name: OpName,
    pub attrs: Dict,
    pub location: Option<Attr>,
    /// Grows along the block, with gaps.
    pub order: u64,
    pub block: Option<Block>,
    pub previous: Option<Op>,
    pub next: Option<Op>,
    pub operands: Span,
    pub successors: Span,
    /// Results are numbered consecutively.
    pub results: Span,
    pub regions: Span,
    pub at: u32,
    pub is_live: bool,
    /// An index into `Ir::extras`, or `NOWHERE`.
    pub extras: u32,
}

/// What only ops of unknown dialects carry.
#[derive(Clone, Default)]
pub struct OpExtras {
    pub properties: Option<Attr>,
    pub inferred_syntax: Option<Arc<InferredSyntax>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueDef {
    Result(Op, u32),
    Argument(Block, u32),
    /// Stands for a block in successor lists, so that predecessors are its uses.
    Label(Block),
    /// Used, but not defined so far.
    Undefined,
}

#[derive(Clone, Copy)]
pub(super) struct ValueData {
    pub ty: Type,
    pub def: ValueDef,
    pub first_use: Option<Use>,
    pub name_at: u32,
}

#[derive(Clone, Copy)]
pub(super) struct UseData {
    pub value: Value,
    pub owner: Op,
    pub previous: Option<Use>,
    pub next: Option<Use>,
}

#[derive(Clone, Copy)]
pub(super) struct BlockData {
    pub region: Option<Region>,
    pub previous: Option<Block>,
    pub next: Option<Block>,
    pub first: Option<Op>,
    pub last: Option<Op>,
    pub arguments: Span,
    pub label: Value,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RegionData {
    pub parent: Option<Op>,
    pub index: u32,
    pub first: Option<Block>,
    pub last: Option<Block>,
}

/// One module, with every op that it has ever held.
#[derive(Clone)]
pub struct Ir {
    pub(super) ops: SlotMap<Op, OpData>,
    pub(super) values: SlotMap<Value, ValueData>,
    pub(super) blocks: SlotMap<Block, BlockData>,
    pub(super) regions: SlotMap<Region, RegionData>,
    pub(super) uses: Vec<UseData>,
    pub(super) argument_pool: Vec<Value>,
    pub(super) region_pool: Vec<Region>,
    pub(super) extras: Vec<OpExtras>,
    pub(super) argument_locations: FxHashMap<Value, Attr>,
    pub(super) root: Op,
    pub(super) source_ops: u32,
    pub(super) source_values: u32,
    pub(super) source: Arc<String>,
    pub(super) preamble: Arc<Preamble>,
    pub(super) registry: &'static dyn OpRegistry,
    /// Keeps alive all that the tables above point to.
    pub(super) context: Context,
}

/// All that an op is made from.
pub struct OpParts<'a> {
    pub name: OpName,
    pub operands: &'a [Value],
    pub results: &'a [Type],
    pub attrs: Dict,
    pub successors: &'a [Block],
    pub regions: &'a [Region],
    pub at: Option<u32>,
    pub location: Option<Attr>,
}

impl Ir {
    pub fn new(source: Arc<String>, registry: &'static dyn OpRegistry) -> Self {
        // Growing by doubling would leave holes in wasm's memory, which never shrinks.
        // Not every line is an op, so a guess must not claim much.
        const MAX_EXPECTED_OPS: usize = 1 << 21;
        let lines = memchr::memchr_iter(b'\n', source.as_bytes()).count();
        // Natively, room costs nothing until it is used, and spares a copy when passes add ops.
        let room = if cfg!(target_arch = "wasm32") { 1 } else { 2 };
        let expected_ops = room * lines.min(source.len() / 24).min(MAX_EXPECTED_OPS) + 16;
        Self {
            ops: SlotMap::with_capacity_and_key(expected_ops),
            values: SlotMap::with_capacity_and_key(expected_ops + expected_ops / 4),
            blocks: SlotMap::with_key(),
            regions: SlotMap::with_key(),
            uses: Vec::with_capacity(expected_ops * 2),
            argument_pool: Vec::new(),
            region_pool: Vec::new(),
            extras: Vec::new(),
            argument_locations: FxHashMap::default(),
            root: Op::default(),
            source_ops: 0,
            source_values: 0,
            source,
            preamble: Arc::default(),
            registry,
            context: Context::current(),
        }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Ends the reading: ops made from here on are not the source's.
    pub fn finish(&mut self, root: Op, preamble: Preamble) {
        self.root = root;
        self.source_ops = self.ops.len() as u32;
        self.source_values = self.values.len() as u32;
        self.preamble = Arc::new(preamble);
    }

    /// An op that is in no block, and does not yet use its operands.
    #[inline]
    pub fn allocate_op(&mut self, parts: OpParts) -> Op {
        let op = Op::from_number(self.ops.len() as u32 + 1);
        let operands = self.allocate_uses(op, parts.operands);
        let successors = self.allocate_successors(op, parts.successors);
        let results = Span { start: self.values.len() as u32 + 1, len: parts.results.len() as u32 };
        for (index, &ty) in parts.results.iter().enumerate() {
            self.allocate_value(ty, ValueDef::Result(op, index as u32));
        }
        let regions = Span { start: self.region_pool.len() as u32, len: parts.regions.len() as u32 };
        for (index, &region) in parts.regions.iter().enumerate() {
            self.region_pool.push(region);
            self.regions[region].parent = Some(op);
            self.regions[region].index = index as u32;
        }
        self.ops.insert(OpData {
            name: parts.name,
            attrs: parts.attrs,
            location: parts.location,
            order: 0,
            block: None,
            previous: None,
            next: None,
            operands,
            successors,
            results,
            regions,
            at: parts.at.unwrap_or(NOWHERE),
            is_live: false,
            extras: NOWHERE,
        })
    }

    #[inline]
    pub fn allocate_uses(&mut self, owner: Op, values: &[Value]) -> Span {
        let start = self.uses.len() as u32;
        self.uses.extend(values.iter().map(|&value| UseData { value, owner, previous: None, next: None }));
        Span { start, len: values.len() as u32 }
    }

    #[inline]
    pub fn allocate_successors(&mut self, owner: Op, blocks: &[Block]) -> Span {
        let start = self.uses.len() as u32;
        for &block in blocks {
            self.uses.push(UseData { value: self.blocks[block].label, owner, previous: None, next: None });
        }
        Span { start, len: blocks.len() as u32 }
    }

    #[inline]
    pub fn allocate_value(&mut self, ty: Type, def: ValueDef) -> Value {
        self.values.insert(ValueData { ty, def, first_use: None, name_at: NOWHERE })
    }

    pub fn allocate_block(&mut self) -> Block {
        let block = Block::from_number(self.blocks.len() as u32 + 1);
        let label = self.allocate_value(Type::none(), ValueDef::Label(block));
        let arguments = Span::default();
        self.blocks.insert(BlockData {
            region: None,
            previous: None,
            next: None,
            first: None,
            last: None,
            arguments,
            label,
        })
    }

    pub fn allocate_region(&mut self) -> Region {
        self.regions.insert(RegionData::default())
    }

    pub fn allocate_arguments(&mut self, arguments: &[Value]) -> Span {
        let start = self.argument_pool.len() as u32;
        self.argument_pool.extend_from_slice(arguments);
        Span { start, len: arguments.len() as u32 }
    }

    /// The block's arguments and a new one. The old list stays valid, for undo.
    pub fn allocate_argument_after(&mut self, block: Block, ty: Type) -> (Value, Span) {
        let old = self.blocks[block].arguments;
        let value = self.allocate_value(ty, ValueDef::Argument(block, old.len));
        if old.range().end != self.argument_pool.len() {
            self.argument_pool.extend_from_within(old.range());
        }
        self.argument_pool.push(value);
        (value, Span { start: self.argument_pool.len() as u32 - old.len - 1, len: old.len + 1 })
    }

    /// Names the value after the `%name` at this offset. Neighbouring results of one name form a group.
    #[inline]
    pub fn set_name(&mut self, value: Value, at: Option<u32>) {
        self.values[value].name_at = at.unwrap_or(NOWHERE);
    }

    pub fn set_extras(&mut self, op: Op, extras: OpExtras) {
        self.ops[op].extras = self.extras.len() as u32;
        self.extras.push(extras);
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn set_location(&mut self, op: Op, location: Attr) {
        self.ops[op].location = Some(location);
    }

    pub fn set_argument_location(&mut self, argument: Value, location: Attr) {
        self.argument_locations.insert(argument, location);
    }
}

/// How a reader builds a module: straight into the tables, with no journal.
impl Ir {
    #[inline]
    pub fn append_op(&mut self, block: Block, parts: OpParts) -> Op {
        let op = self.allocate_op(parts);
        self.set_live(op, true);
        self.link_op(op, block, None);
        op
    }

    pub fn append_block(&mut self, region: Region, block: Block) {
        self.link_block(block, region, None);
    }

    pub fn append_argument(&mut self, block: Block, ty: Type) -> Value {
        let (value, arguments) = self.allocate_argument_after(block, ty);
        self.blocks[block].arguments = arguments;
        value
    }

    /// Takes back the ops that were made after the first `count`, to read their text another way.
    pub fn abandon_ops_after(&mut self, count: usize) {
        for op in (count + 1..=self.ops.len()).rev().map(|number| Op::from_number(number as u32)) {
            if self.ops[op].is_live {
                self.set_live(op, false);
                self.unlink_op(op);
            }
        }
    }

    /// Gives a value that unknown syntax defines the type that a use states.
    pub fn learn_type(&mut self, value: Value, ty: Type) {
        self.values[value].ty = ty;
    }

    /// Makes a known op that breaks its table entry an unknown one, which nothing relies on.
    pub fn forget_def(&mut self, op: Op) {
        self.ops[op].name = self.registry.resolve_as_unknown(self.written_name(op));
    }

    /// Gives the uses of a name that came before its definition to the value defined.
    pub fn resolve_placeholder(&mut self, placeholder: Value, value: Value) {
        while let Some(operand) = self.values[placeholder].first_use {
            self.retarget(operand, value, None);
        }
    }
}
