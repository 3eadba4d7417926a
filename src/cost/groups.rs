//! Sums of work by op name, function, name scope and source line.

use super::{Amount, Estimate, Priced, Work, is_function};
use crate::analysis::source::{all_frames, name_scope};
use crate::ir::{Attr, Ir, Op};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

/// A scope of more segments than this is counted with the one around it.
const MAX_SCOPE_DEPTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grouping {
    Name,
    /// With all that the function calls.
    Function,
    /// With the scopes inside it.
    Scope,
    Line,
    /// Each op alone.
    Op,
}

pub struct Sum {
    pub label: String,
    /// Over all runs.
    pub work: Work,
    /// How often its ops run; of a function, how often it is called.
    pub runs: Amount,
    /// The function, or the op that does most of the work.
    pub op: Op,
    heaviest: Work,
}

#[derive(Default)]
struct Sums(IndexMap<String, Sum, FxBuildHasher>);

impl Sums {
    fn add(&mut self, label: &str, priced: &Priced, each: Work) {
        let work = each.times(priced.runs);
        if work == Work::default() {
            return;
        }
        match self.0.get_mut(label) {
            Some(sum) => {
                sum.work += work;
                sum.runs = sum.runs + priced.runs;
                if work > sum.heaviest {
                    (sum.op, sum.heaviest) = (priced.op, work);
                }
            }
            None => _ = self.0.insert(label.into(), Sum::new(label.into(), priced, each)),
        }
    }
}

impl Sum {
    fn new(label: String, priced: &Priced, each: Work) -> Self {
        let work = each.times(priced.runs);
        Self { label, work, runs: priced.runs, op: priced.op, heaviest: work }
    }
}

impl Estimate {
    /// The most FLOPs first. Groups that do no work are left out.
    pub fn sums(&self, ir: &Ir, grouping: Grouping) -> Vec<Sum> {
        let mut sums = Sums::default();
        let mut single = Vec::new();
        match grouping {
            Grouping::Name => self.listed(ir).for_each(|it| sums.add(ir.written_name(it.op), it, it.own)),
            Grouping::Op => {
                single.extend(self.listed(ir).map(|it| Sum::new(ir.written_name(it.op).into(), it, it.own)))
            }
            Grouping::Function => {
                let functions = ir.walk(ir.root()).filter(|&op| is_function(ir, op)).filter_map(|op| self.get(op));
                let label = |op| format!("@{}", ir.symbol_name(op).unwrap_or_default());
                single.extend(functions.map(|it| Sum::new(label(it.op), it, it.whole)));
            }
            Grouping::Line => {
                let mut lines = FxHashMap::<Attr, Option<Rc<str>>>::default();
                let line = |location| all_frames(location).next().map(|at| format!("{}:{}", at.file, at.line).into());
                let mut line_of = |op| lines.entry(ir.location(op)?).or_insert_with_key(|&at| line(at)).clone();
                let labels: Vec<_> =
                    self.ops.iter().map(|it| if it.is_listed(ir) { line_of(it.op) } else { None }).collect();
                self.attribute(&labels, "(no line)", |label, priced, work| sums.add(label, priced, work));
            }
            Grouping::Scope => self.attribute(&self.scopes(ir), "(no scope)", |path, priced, work| {
                let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
                ends.take(MAX_SCOPE_DEPTH).for_each(|end| sums.add(&path[..end], priced, work));
            }),
        }
        single.extend(sums.0.into_values());
        single.retain(|sum| sum.work != Work::default());
        single.sort_by_key(|sum| std::cmp::Reverse(sum.work));
        single
    }

    /// Gives the work of each op to its label. An op that has none hands it to the op that holds or calls it.
    fn attribute(&self, labels: &[Option<Rc<str>>], rest: &str, mut add: impl FnMut(&str, &Priced, Work)) {
        let mut unclaimed: Vec<Work> = Vec::with_capacity(self.ops.len());
        for (priced, label) in self.ops.iter().zip(labels) {
            let mut work = priced.own;
            self.edges[priced.edges.clone()].iter().for_each(|edge| work += unclaimed[edge.to].times(edge.times));
            if let Some(label) = label {
                add(label, priced, std::mem::take(&mut work));
            }
            unclaimed.push(work);
        }
        self.ops.last().zip(unclaimed.last()).into_iter().for_each(|(root, &work)| add(rest, root, work));
    }

    /// Each op's whole scope. A function's scopes go on from that of its call; one with several calls has none.
    fn scopes(&self, ir: &Ir) -> Vec<Option<Rc<str>>> {
        let mut own = FxHashMap::<Attr, Rc<str>>::default();
        let mut labels = vec![None; self.ops.len()];
        let mut prefixes: Vec<Option<Rc<str>>> = vec![None; self.ops.len()];
        prefixes.last_mut().into_iter().for_each(|root| *root = Some("".into()));
        for (index, priced) in self.ops.iter().enumerate().rev() {
            let Some(prefix) = prefixes[index].take() else { continue };
            let location = if priced.is_listed(ir) { ir.location(priced.op) } else { None };
            let scope = location.map(|at| own.entry(at).or_insert_with(|| name_scope(at).join("/").into()).clone());
            labels[index] = match scope {
                Some(scope) if scope.is_empty() || prefix.matches('/').count() >= MAX_SCOPE_DEPTH => None,
                Some(scope) if !prefix.is_empty() => Some(format!("{prefix}/{scope}").into()),
                scope => scope,
            };
            for edge in self.edges[priced.edges.clone()].iter().filter(|edge| self.ops[edge.to].callers == 1) {
                let of_call = if is_function(ir, self.ops[edge.to].op) { labels[index].clone() } else { None };
                prefixes[edge.to] = of_call.or_else(|| Some(prefix.clone()));
            }
        }
        labels
    }
}
