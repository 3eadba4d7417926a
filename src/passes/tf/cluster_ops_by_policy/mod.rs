//! Unites the listed ops along their def-use edges, and wraps each group in a `tf_device.cluster`.
//!
//! A group will stand where its last op does, so two unite only if no outside user of the earlier one precedes that place.

use super::clusters::{live_outs, wrap_ops};
use crate::dialects::{func, tf_device};
use crate::ir::{Block, Evidence, Ir, Op, PassResult, Reason, Trait, View, Why};
use crate::rewrite::{At, NewOp, OptionDef, OptionKind, Options, Pass, Rewriter};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub static PASS: Pass =
    Pass::new("cluster-ops-by-policy", "Wraps connected groups of the listed ops in tf_device.cluster regions.", run)
        .on_functions()
        .looking_at("ops inside the function that end no block and lie in no tf_device.cluster", |ir, op| {
            func::Func::enclosing(ir, op).is_some()
                && !ir.has_trait(op, Trait::Terminator)
                && tf_device::Cluster::enclosing(ir, op).is_none()
        })
        .with_options(&[
            OptionDef::new("oplist", OptionKind::List, "", "The ops to cluster, such as tf.Add,tf.Mul."),
            OptionDef::new("min-cluster-size", OptionKind::Int, "1", "Smaller groups are left as they are."),
        ])
        .differing(
            "TensorFlow 2.21 has the algorithm but no such pass. Unlike the algorithm there, this one counts users \
             inside regions, and never unites two devices through an argument that they share.",
        );

static CLUSTERED: Reason =
    Reason::new("clustered", "{0} ends a group, {1} ops in all, whose results nothing needs before that place");
static TOO_SMALL: Reason =
    Reason::new("too-small", "The group that {0} ends has {1} of the {2} ops that a cluster needs");
static IN_SMALL: Reason =
    Reason::new("too-small", "The group of {0} has {1} of the {2} ops that a cluster needs").routine();
static EARLY_USER: Reason =
    Reason::new("early-user", "{0} cannot join {2}: {1} needs a result of its group before then");
static OTHER_DEVICE: Reason = Reason::new("other-device", "{0} cannot join {1}, which is on another device");
static EFFECTS: Reason = Reason::new("effects", "{0} may have side effects");
static NOT_LISTED: Reason = Reason::new("not-listed", "{0} is a {1}, which the list of ops lacks");

/// As in TensorFlow. A union that failed can succeed once its blocker has joined.
const MAX_SWEEPS: usize = 100;

fn run(rw: &mut Rewriter, function: Op, options: &Options) -> PassResult {
    let listed: FxHashSet<&str> = options.list("oplist").into_iter().collect();
    let least = usize::try_from(options.int("min-cluster-size")).unwrap_or(0);
    let is_open = |op| !tf_device::Cluster::is(rw, op);
    let regions = rw.walk_through(function, is_open).filter(|&op| is_open(op)).flat_map(|op| rw.regions(op));
    for block in regions.flat_map(|&region| rw.blocks(region)).collect::<Vec<_>>() {
        let candidates = candidates(rw, block, &listed);
        let mut groups = Groups::new(rw, block, &candidates);
        let refusals = groups.unite_all();
        let groups = groups.into_lists();
        refusals.into_iter().for_each(|why| rw.refuse(why));
        groups.iter().try_for_each(|ops| wrap(rw, ops, least))?;
    }
    Ok(())
}

fn candidates(rw: &mut Rewriter, block: Block, listed: &FxHashSet<&str>) -> Vec<Op> {
    let mut ops: Vec<Op> = rw.ops(block).filter(|&op| !rw.has_trait(op, Trait::Terminator)).collect();
    ops.retain(|&op| {
        let (is_listed, effect) = (listed.contains(rw.name(op)), rw.first_with_effects(op));
        if !is_listed {
            let why = NOT_LISTED.of((op, rw.name(op)));
            rw.refuse(if listed.contains(rw.written_name(op)) { why.not_knowing(rw, op) } else { why });
        }
        if let Some(source) = effect {
            rw.refuse(EFFECTS.of(op).not_knowing(rw, source));
        }
        is_listed && effect.is_none()
    });
    ops
}

fn wrap(rw: &mut Rewriter, ops: &[Op], least: usize) -> PassResult {
    let Some((&last, others)) = ops.split_last() else { return Ok(()) };
    if ops.len() < least {
        rw.refuse(TOO_SMALL.of((last, ops.len(), least)));
        others.iter().for_each(|&op| rw.refuse(IN_SMALL.of((op, ops.len(), least))));
        return Ok(());
    }
    let why = live_outs(rw, ops).into_iter().map(Evidence::Users).fold(CLUSTERED.of((last, ops.len())), Why::seeing);
    let cluster = rw
        .attr(last, "device")
        .into_iter()
        .fold(NewOp::new(tf_device::Cluster::NAME), |new, it| new.attr("device", it));
    rw.rewrite(why, |edit| wrap_ops(edit, ops, At::After(last), cluster)).map(drop)
}

/// Union-find over the candidates, which are numbered in text order. A group's root is its last op.
struct Groups<'a> {
    ir: &'a Ir,
    block: Block,
    ops: &'a [Op],
    numbers: FxHashMap<Op, usize>,
    parents: Vec<usize>,
    /// For each root, its group's users by position. Those that have since joined are dropped when met.
    users: Vec<BTreeSet<(u64, Op)>>,
    /// For each root, the user that last kept it from joining.
    blockers: Vec<Option<Op>>,
}

impl<'a> Groups<'a> {
    fn new(ir: &'a Ir, block: Block, ops: &'a [Op]) -> Self {
        let users_of = |&op: &Op| {
            let users = ir.op_users(op).filter_map(|user| ir.ancestor_in_block(block, user));
            users.map(|user| (ir.order(user), user)).collect()
        };
        let (numbers, parents) = (ops.iter().copied().zip(0..).collect(), (0..ops.len()).collect());
        Self {
            ir,
            block,
            ops,
            numbers,
            parents,
            users: ops.iter().map(users_of).collect(),
            blockers: vec![None; ops.len()],
        }
    }

    /// The pairs to unite: the users of one argument with each other, then each op with its users.
    fn edges(&self) -> Vec<(usize, usize)> {
        let sorted = |users: &mut dyn Iterator<Item = Op>| {
            users.filter_map(|user| self.numbers.get(&user).copied()).collect::<BTreeSet<_>>()
        };
        let mut edges = Vec::new();
        for &argument in self.ir.arguments(self.block) {
            let mut first_on_device = FxHashMap::default();
            for user in sorted(&mut self.ir.users(argument)) {
                edges.push((*first_on_device.entry(self.ir.attr(self.ops[user], "device")).or_insert(user), user));
            }
        }
        for (number, &op) in self.ops.iter().enumerate() {
            edges.extend(sorted(&mut self.ir.op_users(op)).into_iter().map(|user| (number, user)));
        }
        edges
    }

    /// Gives the reasons for the unions that failed for good.
    fn unite_all(&mut self) -> Vec<Why> {
        let (mut edges, mut refusals) = (self.edges(), Vec::new());
        for _ in 0..MAX_SWEEPS {
            let count = edges.len();
            refusals.clear();
            edges.retain(|&(first, second)| self.unite(first, second).map_err(|why| refusals.push(why)).is_err());
            if edges.len() == count {
                break;
            }
        }
        refusals
    }

    fn root(&mut self, mut number: usize) -> usize {
        while self.parents[number] != number {
            self.parents[number] = self.parents[self.parents[number]];
            number = self.parents[number];
        }
        number
    }

    fn unite(&mut self, first: usize, second: usize) -> Result<(), Why> {
        let (a, b) = (self.root(first), self.root(second));
        let (early, late) = (a.min(b), a.max(b));
        if early == late {
            return Ok(());
        }
        let (moving, staying) =
            if a == early { (self.ops[first], self.ops[second]) } else { (self.ops[second], self.ops[first]) };
        if self.ir.attr(moving, "device") != self.ir.attr(staying, "device") {
            return Err(OTHER_DEVICE.of((moving, staying)));
        }
        if let Some(user) = self.early_user(early, late) {
            let results = self.ir.results(moving).map(Evidence::Users);
            return Err(results.fold(EARLY_USER.of((moving, user, staying)), Why::seeing));
        }
        self.parents[early] = late;
        if self.users[early].len() > self.users[late].len() {
            self.users.swap(early, late);
        }
        let fewer = std::mem::take(&mut self.users[early]);
        self.users[late].extend(fewer);
        Ok(())
    }

    /// A user of the early group that belongs to neither group and precedes the late one's end.
    fn early_user(&mut self, early: usize, late: usize) -> Option<Op> {
        let limit = self.ir.order(self.ops[late]);
        let root_of = |groups: &mut Self, user| groups.numbers.get(&user).copied().map(|number| groups.root(number));
        let known = self.blockers[early].filter(|&user| self.ir.order(user) < limit);
        if known.is_some_and(|user| ![Some(early), Some(late)].contains(&root_of(self, user))) {
            return known;
        }
        let (mut in_late, mut blocker) = (Vec::new(), None);
        while let Some(&entry) = self.users[early].first().filter(|entry| entry.0 < limit) {
            match root_of(self, entry.1) {
                Some(root) if root == early => {}
                Some(root) if root == late => in_late.push(entry),
                _ => {
                    blocker = Some(entry.1);
                    break;
                }
            }
            self.users[early].pop_first();
        }
        if blocker.is_some() {
            self.users[early].extend(in_late);
        }
        self.blockers[early] = blocker;
        blocker
    }

    fn into_lists(mut self) -> Vec<Vec<Op>> {
        let mut lists = vec![Vec::new(); self.ops.len()];
        for (number, &op) in self.ops.iter().enumerate() {
            lists[self.root(number)].push(op);
        }
        lists.retain(|list| !list.is_empty());
        lists
    }
}

#[cfg(test)]
mod tests;
