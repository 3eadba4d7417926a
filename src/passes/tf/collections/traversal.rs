//! Walks from `@main` through its loops, conditionals and calls, in the order in which they run.

use super::gradients::Gradients;
use super::site::{Shape, Site, is_identity, is_site};
use super::tracked::{Family, Kind, Tracked};
use super::unvisited::refuse_unvisited;
use super::widen::{self, Layout};
use crate::analysis::tf::holds_resource;
use crate::dialects::{func, tf};
use crate::ir::{Attr, Block, Ir, Op, PassResult, Reason, SYMBOL_NAME, SYMBOL_VISIBILITY, SymbolTables, View};
use crate::rewrite::{At, Mapping, Rewriter};
use rustc_hash::FxHashMap;

static IDENTITY: Reason =
    Reason::new("identity-removed", "{0} only hands on its operands, and might hide a {1} from the ops after it");
static COPIED: Reason =
    Reason::new("callee-copied", "{0} may have callers elsewhere, so {1} gets a private copy of it to change");
static COPY_TAKES_OVER: Reason =
    Reason::new("copy-takes-over", "{0} keeps its signature after all, so its rewritten copy takes its name");
static COPY_PLACED: Reason =
    Reason::new("copy-placed", "{0} is finished, and goes after the copies of the functions that it calls");
static NOTHING_PASSED: Reason = Reason::new("nothing-passed", "{0} is given no {1} as an operand");
static NOTHING_ADDED: Reason = Reason::new("nothing-added", "{0} is given a {1}, but nothing has to go along with it");
static NOT_FOLLOWED: Reason = Reason::new("op-not-followed", "{0} is a {1}, which this pass does not follow");
static NO_BODY: Reason = Reason::new("no-body", "{0} runs a function whose body is not here");

enum Task {
    /// This op and those after it.
    Ops(Op),
    Leave(Visit),
}

struct Visit {
    site: Site,
    layout: Layout,
    /// The public function of which the site's one body is a copy.
    original: Option<Op>,
    /// The numbers of the bodies that no earlier site has rewritten.
    fresh: Vec<usize>,
    collections_before: usize,
}

struct Traversal {
    module: Op,
    tracked: Tracked,
    gradients: Gradients,
    /// For each function's body that was entered, the body that was rewritten for it, and how.
    entered: FxHashMap<Block, (Block, Layout)>,
    tasks: Vec<Task>,
}

pub fn decompose(rw: &mut Rewriter, module: Op, family: &'static Family) -> PassResult {
    let mut tables = SymbolTables::default();
    let gradients =
        if family.kind == Kind::Array { Gradients::new(rw, &mut tables, module) } else { Gradients::default() };
    let main =
        tables.lookup(rw, module, "main").filter(|&main| func::Func::is(rw, main)).and_then(|main| rw.body(main));
    let mut traversal = Traversal {
        module,
        tracked: Tracked {
            family,
            collections: FxHashMap::default(),
            symbols: tables,
            returned_lists: FxHashMap::default(),
        },
        gradients,
        entered: main.map(|main| (main, (main, Layout::new()))).into_iter().collect(),
        tasks: main.and_then(|main| rw.first_op(main)).map(Task::Ops).into_iter().collect(),
    };
    while let Some(task) = traversal.tasks.pop() {
        match task {
            Task::Ops(op) if rw.is_erased(op) => {}
            Task::Ops(op) => {
                traversal.tasks.extend(rw.next_op(op).map(Task::Ops));
                traversal.visit(rw, op)?;
            }
            Task::Leave(visit) => traversal.leave(rw, visit)?,
        }
    }
    if rw.is_recording() {
        let is_visited = |block| traversal.entered.get(&block).is_some_and(|&(rewritten, _)| rewritten == block);
        refuse_unvisited(rw, module, family, main.is_some(), &is_visited);
    }
    Ok(())
}

impl Traversal {
    fn visit(&mut self, rw: &mut Rewriter, op: Op) -> PassResult {
        let family = self.tracked.family;
        if rw.def(op).is_none() {
            return Ok(());
        }
        if is_identity(rw, op) || (family.kind == Kind::List && tf::StopGradient::is(rw, op)) {
            let operands: Vec<_> = rw.operands(op).collect();
            return rw.rewrite(IDENTITY.of((op, family.noun)), |edit| edit.replace_op(op, &operands));
        }
        if let Some(outcome) = (family.lower)(rw, &mut self.tracked, op) {
            return outcome;
        }
        let call = tf::AnyPartitionedCall::cast(rw, op);
        if call.and_then(|call| call.f(rw)?.as_symbol_path()).is_some_and(|path| path.len() > 1) {
            return Err(rw.op_error(
                op,
                format_args!("is a call with nested references, which {} decomposition does not support", family.noun),
            ));
        }
        let is_followed = |site: &Site| match site.shape {
            Shape::Call => call.is_some(),
            _ => family.kind == Kind::List || !tf::Case::is(rw, op),
        };
        match Site::of(rw, &mut self.tracked.symbols, op) {
            Some(site) if is_followed(&site) => return self.enter(rw, site),
            Some(_) => rw.refuse(NOT_FOLLOWED.of((op, rw.name(op)))),
            None if is_site(rw, op) => rw.refuse(NO_BODY.of(op)),
            None => {}
        }
        Ok(())
    }

    fn enter(&mut self, rw: &mut Rewriter, mut site: Site) -> PassResult {
        let kind = self.tracked.family.kind;
        if site.has_regions(rw) && kind != Kind::List {
            check_no_resources(rw, site.op)?;
        }
        let mut layout = widen::layout(rw, &self.tracked, &self.gradients, &site);
        let (mut original, mut fresh) = (None, Vec::new());
        for index in 0..site.bodies.len() {
            let body = site.bodies[index];
            match self.entered.get(&body) {
                Some((rewritten, earlier)) if site.shape == Shape::Call => {
                    (site.bodies[0], layout) = (*rewritten, earlier.clone())
                }
                Some((rewritten, earlier)) if *rewritten == body && *earlier == layout => {}
                Some((rewritten, earlier)) if *rewritten == body && !earlier.is_empty() => {
                    let noun = self.tracked.family.noun;
                    return Err(rw.op_error(
                        site.op,
                        format_args!("shares a function with an op that passes it a {noun} differently"),
                    ));
                }
                _ => {
                    let may_change = site.shape == Shape::Call && (kind != Kind::Stack || !layout.is_empty());
                    original = rw.block_op(body).filter(|&function| may_change && rw.visibility(function) != "private");
                    if let Some(function) = original {
                        site.bodies[0] = self.copy(rw, function, site.op)?.unwrap_or(body);
                        self.entered.insert(site.bodies[0], (site.bodies[0], layout.clone()));
                    }
                    self.entered.insert(body, (site.bodies[index], layout.clone()));
                    fresh.push(index);
                }
            }
        }
        for &index in &fresh {
            widen::add_arguments(rw, &mut self.tracked, &site, index, &layout)?;
        }
        let starts: Vec<Op> = fresh.iter().rev().filter_map(|&index| rw.first_op(site.bodies[index])).collect();
        self.tasks.push(Task::Leave(Visit {
            site,
            layout,
            original,
            fresh,
            collections_before: self.tracked.collections.len(),
        }));
        self.tasks.extend(starts.into_iter().map(Task::Ops));
        Ok(())
    }

    fn copy(&mut self, rw: &mut Rewriter, function: Op, call: Op) -> PassResult<Option<Block>> {
        let wanted = format!("{}{}", rw.symbol_name(function).unwrap_or_default(), self.tracked.family.copy_suffix);
        let name = self.tracked.symbols.unused_name(rw, self.module, &wanted);
        let end = rw.body(self.module).map_or(At::After(function), At::End);
        let copy = rw.rewrite(COPIED.of((function, call)), |edit| {
            let copy = edit.clone_op(function, end, &mut Mapping::default());
            edit.set_attr(copy, SYMBOL_NAME, Attr::string(&name));
            edit.set_attr(copy, SYMBOL_VISIBILITY, Attr::string("private"));
            copy
        })?;
        self.tracked.symbols.insert(rw, copy);
        Ok(rw.body(copy))
    }

    fn leave(
        &mut self,
        rw: &mut Rewriter,
        Visit { site, layout, original, fresh, collections_before }: Visit,
    ) -> PassResult {
        let kind = self.tracked.family.kind;
        for index in fresh {
            widen::add_results(rw, &mut self.tracked, &site, index, &layout)?;
        }
        let returns_lists = self.tracked.returned_lists.get(&site.bodies[0]).is_some_and(|lists| !lists.is_empty());
        let changes = match (kind, site.shape) {
            (Kind::List, Shape::Loop) => returns_lists,
            (Kind::List, _) => returns_lists || !layout.is_empty(),
            _ if site.has_regions(rw) => false,
            (Kind::Stack, _) | (_, Shape::Call) => !layout.is_empty(),
            _ => {
                layout.iter().any(|passed| !passed.companions.is_empty())
                    || self.tracked.collections.len() > collections_before
            }
        };
        if kind != Kind::Stack
            && let Some((original, copy)) = original.zip(rw.block_op(site.bodies[0]))
        {
            self.place_copy(rw, original, copy, changes)?;
        }
        if changes {
            return widen::rebuild(rw, &mut self.tracked, &site, &layout);
        }
        rw.refuse(
            if layout.is_empty() { &NOTHING_PASSED } else { &NOTHING_ADDED }.of((site.op, self.tracked.family.noun)),
        );
        Ok(())
    }

    fn place_copy(&mut self, rw: &mut Rewriter, original: Op, copy: Op, is_different: bool) -> PassResult {
        let why = if is_different { COPY_PLACED.of(copy) } else { COPY_TAKES_OVER.of(original) };
        rw.rewrite(why, |edit| {
            edit.body(self.module).into_iter().for_each(|block| edit.move_op(copy, At::End(block)));
            if !is_different && let Some(name) = edit.attr(original, SYMBOL_NAME) {
                edit.set_attr(copy, SYMBOL_NAME, name);
                edit.replace_op_with(original, copy);
            }
        })?;
        self.tracked.symbols.insert(rw, copy);
        Ok(())
    }
}

/// A region can use a handle from outside directly, and only that form is supported.
fn check_no_resources(ir: &Ir, op: Op) -> PassResult {
    let operands = ir.operand_types(op).enumerate().map(|(number, ty)| ("operand", number, ty));
    let results = ir.result_types(op).enumerate().map(|(number, ty)| ("result", number, ty));
    match operands.chain(results).find(|&(_, _, ty)| holds_resource(ty)) {
        Some((role, number, _)) => Err(ir.op_error(
            op,
            format_args!("has an unexpected resource type as {role} #{number}; region based control flow ops are expected to have been canonicalized to do without such {role}s"),
        )),
        None => Ok(()),
    }
}
