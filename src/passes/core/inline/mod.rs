//! Replaces calls with the bodies of their callees, from the leaves of the call graph up, simplifying as it goes.

mod chains;
mod legality;
mod simplifier;
mod splice;
mod uses;

use crate::analysis::{CallGraph, callee, callee_reference};
use crate::dialects::{allocates_on_stack, frees_stack};
use crate::ir::{Block, Call, Callable, Ir, Loop, Op, PassResult, Reason, SymbolTables, Trait, Why, limits};
use crate::rewrite::{OptionDef, OptionKind, Options, Pass, Rewriter};
use chains::Chains;
use indexmap::{IndexMap, IndexSet};
use legality::Legality;
use rustc_hash::FxBuildHasher;
use simplifier::Simplifier;
use uses::UseCounts;

pub static PASS: Pass = Pass::new(
    "inline",
    "Replaces calls with the bodies of their callees, and simplifies the callers.",
    run,
)
.with_options(&[
    OptionDef::new("default-pipeline", OptionKind::Text, "canonicalize", "The passes that simplify each function."),
    OptionDef::new(
        "op-pipelines",
        OptionKind::List,
        "",
        "Pipelines such as `func.func(cse)` that override the default.",
    ),
    OptionDef::new(
        "max-iterations",
        OptionKind::Int,
        "4",
        "How often a group of functions is simplified and inlined into.",
    ),
    OptionDef::new(
        "inlining-threshold",
        OptionKind::Int,
        "-1",
        "The largest callee, in percent of its caller's ops; -1 for any.",
    ),
])
.looking_at("calls and functions", |ir, op| {
    ir.interface::<Call>(op).is_some() || ir.interface::<Callable>(op).is_some()
})
.explaining(obstacles)
.differing(
    "The calls of func, llvm and tt are inlined, but no `llvm.call` that involves `byval`, `noalias` or alias scopes. \
             Block arguments keep their own locations, without a `callsite`. A chain of more \
             than 32 functions that are each called once is inlined in pieces, which can change the order of rewrites.",
);

static COPIED: Reason = Reason::new("inlined", "{0} is replaced with a copy of the body of {1}");
static MOVED: Reason =
    Reason::new("inlined-last-call", "{0} is the last use of {1}, so the body moves here and the function goes");
static COPIED_STACK: Reason = COPIED.cautioning(STACK_GROWS);
static MOVED_STACK: Reason = MOVED.cautioning(STACK_GROWS);
const STACK_GROWS: &str = "MLIR 22 puts the callee's stack slots into a loop, where nothing frees them, so the stack grows with each iteration.";
static VISIBLE: Reason = Reason::new("visible", "{0} is {1}, so it stays for callers elsewhere").routine();
static REFERENCED: Reason =
    Reason::new("referenced", "{0} stays, as it was still referred to when the pass decided").routine();
static NO_CALL: Reason = Reason::new("not-a-call", "{0} is not known to be a call, so there is nothing to inline");
static NO_BODY: Reason =
    Reason::new("declaration", "{0} has no body, so there is nothing to inline or erase").routine();
static UNUSED: Reason = Reason::new("unused-function", "{0} is not public, and nothing refers to it");
static UNROLLED: Reason =
    Reason::new("recursion-unrolled", "{0} came from inlining {1}, so inlining that again might never end");
static DECLARATION: Reason = Reason::new("no-body", "{0} calls {1}, which has no body here");
static NO_FUNCTION: Reason = Reason::new("no-body", "{0} calls {1}, which is not known to be a function");
static INDIRECT: Reason = Reason::new("indirect-call", "{0} calls {1}, which is not known to be any one function");

fn run(rw: &mut Rewriter, root: Op, options: &Options) -> PassResult {
    rw.require(
        root,
        rw.has_trait(root, Trait::SymbolTable),
        "does not define a symbol table, which the inliner is scheduled to run on",
    )?;
    let simplifier = Simplifier::new(options).map_err(|message| rw.error(root, message))?;
    let graph = CallGraph::of_calls(rw, root);
    let mut inliner = Inliner {
        uses: UseCounts::new(rw, root),
        legality: Legality::new(&graph, options.int("inlining-threshold")),
        tables: SymbolTables::default(),
        unused: IndexSet::default(),
        refusals: IndexMap::default(),
        chains: Chains::default(),
        copied_ops: 0,
    };
    let (groups, iterations) = (graph.components(), options.int("max-iterations").max(1));
    for group in &groups {
        inliner.settle(rw, group.clone(), &simplifier, iterations)?;
    }
    // A function whose own call could not be inlined after all still holds the calls that waited for that.
    let waiting = inliner.chains.stop_waiting(rw);
    for &function in groups.iter().flatten().rev().filter(|function| waiting.contains(function)) {
        inliner.settle(rw, vec![function], &simplifier, iterations)?;
    }
    inliner.unused.into_iter().try_for_each(|function| rw.rewrite(UNUSED.of(function), |edit| edit.erase(function)))
}

/// The run has recorded every obstacle of a call. Any other op in a function was left alone by the simplifier.
fn obstacles(rw: &mut Rewriter, _: Op, op: Op, options: &Options) {
    if rw.interface::<Callable>(op).is_some() {
        return rw.refuse(match rw.visibility(op) {
            _ if rw.body(op).is_none() => NO_BODY.of(op),
            "public" => VISIBLE.of((op, "public")),
            _ => REFERENCED.of(op),
        });
    }
    let function = rw.ancestors(op).find(|&outer| rw.interface::<Callable>(outer).is_some());
    if let (None, Some(function), Ok(simplifier)) = (rw.interface::<Call>(op), function, Simplifier::new(options)) {
        rw.refuse(NO_CALL.of(op).not_knowing(rw, op));
        simplifier.refuse(rw, function, op);
    }
}

struct Inliner<'a> {
    uses: UseCounts,
    legality: Legality<'a>,
    tables: SymbolTables,
    /// As in MLIR, they go at the end, and what they refer to stays.
    unused: IndexSet<Op, FxBuildHasher>,
    refusals: IndexMap<Op, Vec<Why>, FxBuildHasher>,
    chains: Chains,
    copied_ops: usize,
}

#[derive(Clone, Copy)]
struct Site {
    call: Op,
    caller: Op,
    /// The number of the site whose inlining brought this one, and the function inlined there.
    origin: Option<(usize, Op)>,
}

impl Inliner<'_> {
    /// Simplifies the functions and inlines into them, by turns.
    fn settle(
        &mut self,
        rw: &mut Rewriter,
        mut group: Vec<Op>,
        simplifier: &Simplifier,
        iterations: i64,
    ) -> PassResult {
        for _ in 0..iterations {
            group.retain(|function| !rw.is_erased(*function) && !self.unused.contains(function));
            for &function in group.iter().filter(|&&function| simplifier.applies_to(rw, function)).collect::<Vec<_>>() {
                self.uses.count(rw, function, -1);
                simplifier.run(rw, function)?;
                self.uses.count(rw, function, 1);
                self.legality.forget(function);
            }
            if !self.inline_into(rw, &group)? {
                break;
            }
        }
        for (call, obstacles) in std::mem::take(&mut self.refusals) {
            if !rw.is_erased(call) {
                obstacles.into_iter().for_each(|why| rw.refuse(why));
            }
        }
        Ok(())
    }

    /// Whether the call is better inlined after its caller has been.
    fn waits(&mut self, call: Op, caller: Op, callee: Op) -> bool {
        let moves = |function| self.uses.of_discardable(function) == Some(1);
        moves(caller) && moves(callee) && !self.legality.has_threshold() && self.chains.waits(call, callee)
    }

    /// Tells whether any call was inlined.
    fn inline_into(&mut self, rw: &mut Rewriter, group: &[Op]) -> PassResult<bool> {
        let mut sites = Vec::new();
        for &caller in group {
            if self.uses.of_discardable(caller) == Some(0) {
                self.unused.insert(caller);
            } else {
                sites.extend(calls_in(rw, rw.blocks(rw.region(caller, 0)).collect()).map(|call| Site {
                    call,
                    caller,
                    origin: None,
                }));
            }
        }
        let (rewrites, mut next) = (rw.rewrite_count(), 0);
        while let Some(&Site { call, caller, .. }) = sites.get(next) {
            if !rw.is_erased(caller) && !rw.is_erased(call) {
                match self.check(rw, &sites, next) {
                    Ok(callee) if self.waits(call, caller, callee) => self.legality.note_waiting(rw, caller, callee),
                    Ok(callee) => {
                        let calls = self.inline(rw, call, caller, callee)?;
                        sites.extend(calls.into_iter().map(|call| Site { call, caller, origin: Some((next, callee)) }));
                    }
                    Err(obstacles) => drop(self.refusals.insert(call, obstacles)),
                }
            }
            next += 1;
        }
        Ok(rw.rewrite_count() > rewrites)
    }

    fn check(&mut self, ir: &Ir, sites: &[Site], number: usize) -> Result<Op, Vec<Why>> {
        let Site { call, caller, origin } = sites[number];
        let callee = match callee(ir, &mut self.tables, call) {
            Some(callee) if ir.body(callee).is_some() => callee,
            Some(declaration) => return Err(vec![DECLARATION.of((call, declaration))]),
            None => {
                let why = match (callee_reference(ir, call), ir.operands(call).next()) {
                    (Some(name), _) => match self.tables.resolve(ir, call, name) {
                        Some(symbol) => NO_FUNCTION.of((call, symbol)).not_knowing(ir, symbol),
                        None => DECLARATION.of((call, name)),
                    },
                    (None, Some(value)) => INDIRECT.of((call, value)),
                    (None, None) => INDIRECT.of((call, "something")),
                };
                return Err(vec![why]);
            }
        };
        let mut obstacles = self.legality.obstacles(ir, call, caller, callee);
        let mut inlined = std::iter::successors(origin, |&(site, _)| sites[site].origin).map(|(_, function)| function);
        if obstacles.is_empty() && inlined.any(|function| function == callee) {
            obstacles.push(UNROLLED.of((call, callee)));
        }
        if obstacles.is_empty() { Ok(callee) } else { Err(obstacles) }
    }

    /// Gives the calls that the body brings along.
    fn inline(&mut self, rw: &mut Rewriter, call: Op, caller: Op, callee: Op) -> PassResult<Vec<Op>> {
        let (size, is_last) =
            (self.legality.note_inlining(rw, call, caller, callee), self.uses.of_discardable(callee) == Some(1));
        self.copied_ops += if is_last { 0 } else { size };
        if self.copied_ops > limits::MAX_INLINED_OPS {
            return Err(
                rw.error(call, format_args!("inlining is past the limit of {} copied ops", limits::MAX_INLINED_OPS))
            );
        }
        self.uses.count(rw, call, -1);
        if is_last {
            self.uses.count_own(rw, callee, -1);
            self.chains.note_move(caller, callee);
        } else {
            rw.children(callee).for_each(|op| self.uses.count(rw, op, 1));
        }
        let why = match (is_last, rw.is_recording() && grows_stack(rw, call, callee)) {
            (true, false) => &MOVED,
            (true, true) => &MOVED_STACK,
            (false, false) => &COPIED,
            (false, true) => &COPIED_STACK,
        }
        .of((call, callee));
        Ok(rw.rewrite(why, |edit| splice::splice(edit, call, callee, is_last))?.unwrap_or_default())
    }
}

fn grows_stack(ir: &Ir, call: Op, callee: Op) -> bool {
    let mut holders = ir.ancestors(call).take_while(|&outer| !frees_stack(ir, outer));
    holders.any(|outer| ir.interface::<Loop>(outer).is_some())
        && ir
            .walk_through(callee, |outer| outer == callee || !frees_stack(ir, outer))
            .any(|op| allocates_on_stack(ir, op))
}

/// In MLIR's order: the last block first, and the blocks inside a block's ops right after it.
fn calls_in(ir: &Ir, mut blocks: Vec<Block>) -> std::vec::IntoIter<Op> {
    let mut calls = Vec::new();
    while let Some(block) = blocks.pop() {
        for op in ir.ops(block).filter(|&op| !ir.has_trait(op, Trait::FunctionLike)) {
            if ir.interface::<Call>(op).is_some() {
                calls.push(op);
            }
            blocks.extend(ir.regions(op).iter().flat_map(|&region| ir.blocks(region)));
        }
    }
    calls.into_iter()
}
