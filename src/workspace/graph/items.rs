//! What a dataflow graph is made from: a function's ops and arguments in program order, each with its inputs.
//!
//! An op with regions is a box around their ops. So is a call that the user has unfolded: its callee's ops are listed as
//! if inlined, and values pass straight in and out. Erased ops stay as ghosts, as in the text.

use crate::analysis::{call_operands, callee_inside, is_plain_return};
use crate::ir::{Loop, Op, Region, RegionBranch, Trait, Type, Value};
use crate::workspace::frame::Frame;
use crate::workspace::phrasing::label;
use crate::workspace::protocol::{Action, DiffStyle, Fold, Target};
use crate::workspace::scene::{Element, Entity, Lens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// In a function of more lines, the scalar bodies of ops on tensors start folded.
const SHORT_FUNCTION: u32 = 200;
const DEEPEST_CALL: usize = 16;

#[derive(Clone, PartialEq)]
pub enum Kind {
    Argument(Value),
    /// The op, and the one that it goes by: an island goes by the op that it wraps.
    Op(Op, Op),
    /// A call and its callee.
    Call(Op, Op),
    /// One of several regions of an op.
    Region(Region),
    /// Its name, and which it is of how many groups with the same ops.
    Group(String, (usize, usize)),
}

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub from: usize,
    pub lens: Lens<'a>,
    pub value: Value,
}

pub struct Item<'a> {
    pub lens: Lens<'a>,
    pub kind: Kind,
    pub parent: Option<usize>,
    /// A group's key; for anything else, that of the function or the unfolded call that it is in.
    pub key: Rc<str>,
    pub inputs: Vec<Input<'a>>,
    pub is_open: bool,
    pub toggle: Option<Action>,
    /// It is a row in its users' nodes, and has none of its own.
    pub is_weight: bool,
}

impl<'a> Item<'a> {
    pub fn new(lens: Lens<'a>, kind: Kind, parent: Option<usize>, key: Rc<str>) -> Self {
        Self { lens, kind, parent, key, inputs: Vec::new(), is_open: false, toggle: None, is_weight: false }
    }

    pub fn op(&self) -> Option<Op> {
        if let Kind::Op(op, _) | Kind::Call(op, _) = self.kind { Some(op) } else { None }
    }

    pub fn named_op(&self) -> Option<Op> {
        if let Kind::Op(_, op) | Kind::Call(op, _) = self.kind { Some(op) } else { None }
    }

    pub fn target(&self) -> Option<Target> {
        Some(self.lens.target(match self.kind {
            Kind::Argument(value) => Entity::Value(value),
            Kind::Region(region) => Entity::Region(region),
            _ => Entity::Op(self.op()?),
        }))
    }

    /// That of an argument, or of an op's first result.
    pub fn ty(&self) -> Option<Type> {
        match self.kind {
            Kind::Argument(value) => Some(self.lens.ty(value)),
            _ => self.lens.result_types(self.op()?).next(),
        }
    }

    pub fn is_terminator(&self) -> bool {
        self.op().is_some_and(|op| self.lens.has_trait(op, Trait::Terminator))
    }

    /// Makes it something that folds by this key, and is open unless the user has said otherwise.
    pub fn fold_by(&mut self, frame: &Frame, key: &str, is_open: bool) {
        self.is_open = frame.viewport.options.is_unfolded(key).unwrap_or(is_open);
        self.toggle = Some(Action::SetUnfolded(key.to_owned(), !self.is_open));
    }
}

/// The function that is drawn, or one unfolded call.
struct Body {
    function: Op,
    key: Rc<str>,
    /// The item of the call, and the body that this is in.
    call: Option<(usize, usize)>,
}

struct Collector<'a> {
    frame: &'a Frame<'a>,
    items: Vec<Item<'a>>,
    /// That of each item.
    homes: Vec<usize>,
    bodies: Vec<Body>,
    indices: FxHashMap<(usize, Target), usize>,
    /// The body of each unfolded call.
    callees: FxHashMap<usize, usize>,
    /// The arguments that drawn ops use; `None` if all are to be drawn.
    used_arguments: Option<FxHashSet<Value>>,
    folds_kernels: bool,
    /// How many ops without results have needed a key.
    unnamed: usize,
}

/// `ops` lie within `function`. The ops around them are listed too.
pub fn collect<'a>(frame: &'a Frame<'a>, function: Op, ops: &[Op], is_whole: bool) -> Vec<Item<'a>> {
    let lens = frame.scene.lens();
    let key = label(&lens, &lens.side.names, Entity::Op(function)).into();
    let mut collector = Collector {
        frame,
        items: Vec::new(),
        homes: Vec::new(),
        bodies: vec![Body { function, key, call: None }],
        indices: FxHashMap::default(),
        callees: FxHashMap::default(),
        used_arguments: (!is_whole).then(|| ops.iter().flat_map(|&op| lens.operands(op)).collect()),
        folds_kernels: super::line_count(lens, function) > SHORT_FUNCTION,
        unnamed: 0,
    };
    lens.regions(function).iter().for_each(|&region| collector.add_arguments(0, lens, region, None));
    in_text_order(frame, function, ops, is_whole).into_iter().for_each(|(lens, op)| collector.add_op(0, lens, op));
    (0..collector.items.len()).for_each(|item| collector.add_inputs(item));
    collector.items
}

fn in_text_order<'a>(frame: &Frame<'a>, function: Op, ops: &[Op], is_whole: bool) -> Vec<(Lens<'a>, Op)> {
    let (new, old) = (frame.scene.lens(), frame.scene.old_lens());
    let mut seen = FxHashSet::default();
    let with_holders = |&op| std::iter::once(op).chain(new.ancestors(op)).take_while(|&op| op != function);
    let mut drawn: Vec<_> =
        ops.iter().flat_map(with_holders).filter(|&op| seen.insert(op)).map(|op| (new, op)).collect();
    let count = drawn.len();
    if is_whole && frame.viewport.options.diff != DiffStyle::Off {
        let function = new.target(Entity::Op(function));
        let erased = frame.scene.alignment.erased_rows().filter_map(|row| match old.side.rows.at(row)? {
            (Element::Op(op), 0) => Some(op),
            _ => None,
        });
        let is_inside = |&op: &Op| old.ancestors(op).any(|outer| old.target(Entity::Op(outer)) == function);
        drawn.extend(erased.take(super::MAX_DRAWN_LINES).filter(is_inside).map(|op| (old, op)));
    }
    if !is_whole || drawn.len() > count {
        drawn.sort_by_cached_key(|&(lens, op)| {
            let row = lens.side.rows.rows(Element::Op(op)).map_or(0, |rows| rows.start);
            (frame.scene.alignment.rank(row, lens.is_old), lens.ancestors(op).count())
        });
    }
    drawn
}

/// Whether the op's region only says what it does with each element, as that of `linalg.generic` does.
fn is_kernel(lens: Lens, op: Op) -> bool {
    let is_array = |ty: Type| ty.is_shaped() && ty.rank() != Some(0);
    let arguments = lens.body(op).map(|body| lens.arguments(body)).unwrap_or_default();
    lens.operand_types(op).any(is_array)
        && !arguments.is_empty()
        && !arguments.iter().any(|&argument| is_array(lens.ty(argument)))
        && lens.interface::<Loop>(op).is_none()
        && lens.interface::<RegionBranch>(op).is_none()
}

/// The return of a function that is one block.
fn only_exit(lens: Lens, function: Op) -> Option<Op> {
    lens.terminator(lens.only_block(lens.region(function, 0))?).filter(|&exit| is_plain_return(&lens, exit))
}

impl<'a> Collector<'a> {
    fn index(&self, body: usize, lens: Lens, entity: Entity) -> Option<usize> {
        self.indices.get(&(body, lens.target(entity))).copied()
    }

    fn add(&mut self, body: usize, lens: Lens<'a>, kind: Kind, parent: Option<usize>) -> usize {
        let (index, item) = (self.items.len(), Item::new(lens, kind, parent, self.bodies[body].key.clone()));
        self.indices.extend(item.target().map(|target| ((body, target), index)));
        self.items.push(item);
        self.homes.push(body);
        index
    }

    fn add_arguments(&mut self, body: usize, lens: Lens<'a>, region: Region, parent: Option<usize>) {
        for &argument in lens.blocks(region).flat_map(|block| lens.arguments(block)) {
            let is_wanted = body > 0 || self.used_arguments.as_ref().is_none_or(|used| used.contains(&argument));
            if is_wanted && lens.is_used(argument) && self.index(body, lens, Entity::Value(argument)).is_none() {
                self.add(body, lens, Kind::Argument(argument), parent);
            }
        }
    }

    /// The box that the op goes in; `None` if that is folded or not drawn.
    fn container(&self, body: usize, lens: Lens, op: Op) -> Option<Option<usize>> {
        let (parent, Body { function, call, .. }) = (lens.parent_op(op)?, &self.bodies[body]);
        if lens.target(Entity::Op(parent)) == Entity::Op(*function).target() {
            return Some(call.map(|(item, _)| item));
        }
        let region = self.index(body, lens, Entity::Region(lens.parent_region(op)?));
        let index = region.or_else(|| self.index(body, lens, Entity::Op(parent)))?;
        self.items[index].is_open.then_some(Some(index))
    }

    /// An op is known by its result's name, which outlasts most passes.
    fn key_of(&mut self, body: usize, lens: Lens, op: Op) -> String {
        let name = lens.results(op).next().map(|result| lens.side.names.group_text(&lens, result));
        self.unnamed += usize::from(name.is_none());
        format!("{}/{}", self.bodies[body].key, name.unwrap_or_else(|| format!("#{}", self.unnamed)))
    }

    fn add_op(&mut self, body: usize, lens: Lens<'a>, op: Op) {
        // A bare `return` is no part of the dataflow.
        let is_bare = lens.has_trait(op, Trait::Terminator) && lens.operand_count(op) == 0;
        if is_bare || lens.side.rows.height(Element::Op(op)) == 0 {
            return;
        }
        let Some(parent) = self.container(body, lens, op) else { return };
        let callee = callee_inside(&lens, &mut lens.side.symbols.borrow_mut(), lens.root(), op);
        if let Some(callee) = callee.filter(|_| !lens.is_old) {
            let index = self.add(body, lens, Kind::Call(op, callee), parent);
            return self.add_callee(index, op, callee);
        }
        let index = self.add(body, lens, Kind::Op(op, lens.side.wrapped_op(op).unwrap_or(op)), parent);
        let is_shown = |&region: &Region| lens.side.rows.height(Element::Close(region)) > 0;
        let regions: Vec<Region> = lens.regions(op).iter().copied().filter(is_shown).collect();
        if regions.is_empty() {
            return;
        }
        if self.folds_kernels && is_kernel(lens, op) {
            let key = self.key_of(body, lens, op);
            self.items[index].fold_by(self.frame, &key, false);
        } else {
            let fold = (!lens.is_old).then(|| Fold::Regions(op.number()));
            self.items[index].is_open = !fold.is_some_and(|fold| self.frame.viewport.folds.contains(&fold));
            self.items[index].toggle = fold.map(Action::ToggleFold);
        }
        if !self.items[index].is_open {
            return;
        }
        for &region in &regions {
            let holder =
                if regions.len() == 1 { index } else { self.add(body, lens, Kind::Region(region), Some(index)) };
            self.items[holder].is_open = true;
            self.add_arguments(body, lens, region, Some(holder));
        }
    }

    fn add_callee(&mut self, index: usize, call: Op, callee: Op) {
        let (lens, outer) = (self.items[index].lens, self.homes[index]);
        let Some(exit) = only_exit(lens, callee) else { return };
        let callers = std::iter::successors(Some(outer), |&body| Some(self.bodies[body].call?.1));
        let callers: Vec<Op> = callers.map(|body| self.bodies[body].function).collect();
        let size = self.items.len() + super::line_count(lens, callee) as usize;
        if callers.len() > DEEPEST_CALL || size > super::MAX_DRAWN_LINES {
            return;
        }
        // Exporters wrap a model in functions that only call the next.
        let is_idle =
            |op| op == call || lens.has_trait(op, Trait::Terminator) || lens.has_trait(op, Trait::ConstantLike);
        let is_wrapped = lens.children(callers[0]).all(is_idle) && !callers.contains(&callee);
        let key = self.key_of(outer, lens, call);
        self.items[index].fold_by(self.frame, &key, is_wrapped);
        if self.items[index].is_open {
            let body = self.bodies.len();
            self.bodies.push(Body { function: callee, key: key.into(), call: Some((index, outer)) });
            self.callees.insert(index, body);
            lens.walk(callee).skip(1).filter(|&op| op != exit).for_each(|op| self.add_op(body, lens, op));
        }
    }

    /// The item that gives the value, through the arguments and results of unfolded calls.
    fn input(&self, mut body: usize, lens: Lens<'a>, mut value: Value) -> Option<Input<'a>> {
        // In a graph region a call may be handed its own result.
        for _ in 0..2 * self.bodies.len() {
            let argument = self.index(body, lens, Entity::Value(value));
            let Some(from) = argument.or_else(|| self.index(body, lens, Entity::Op(lens.defining_op(value)?))) else {
                let (call, outer) = self.bodies[body].call?;
                (body, value) = (outer, call_operands(&lens, self.items[call].op()?).nth(lens.value_index(value))?);
                continue;
            };
            let Some(&inner) = self.callees.get(&from).filter(|_| !lens.is_old) else {
                return Some(Input { from, lens, value });
            };
            let exit = only_exit(lens, self.bodies[inner].function)?;
            (body, value) = (inner, lens.operands(exit).nth(lens.value_index(value))?);
        }
        None
    }

    fn add_inputs(&mut self, index: usize) {
        let Item { lens, is_open, .. } = self.items[index];
        let Some(op) = self.items[index].op().filter(|_| !self.callees.contains_key(&index)) else { return };
        let count = if is_open { lens.operand_count(op) } else { usize::MAX };
        let mut seen = FxHashSet::default();
        let values = lens.free_values(op).take(count).filter(|&value| seen.insert(value));
        self.items[index].inputs = values.filter_map(|value| self.input(self.homes[index], lens, value)).collect();
    }
}
