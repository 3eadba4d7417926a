//! Groups the steps of a log: by compilation, phase and nested pipeline, and runs of passes that changed nothing.

use super::phases::find_phases;
use crate::dumps::{Effect, Log, When};
use crate::input::shortened;
use crate::workspace::phrasing::counted;
use crate::workspace::protocol::Step;
use crate::workspace::step_tree::{Group, Node};
use rustc_hash::FxHashMap;

/// In a timeline no longer than this, nothing is folded away.
const SHORT: usize = 40;
const MIN_RUN: usize = 3;
/// Deeper pipelines are listed flat.
const MAX_DEPTH: usize = 12;

pub fn of_log(log: &Log) -> Vec<Node> {
    let mut inner = FxHashMap::<Option<usize>, Vec<usize>>::default();
    for step in 0..log.steps() {
        let outers: Vec<_> = log.outer_passes(step).filter(|&outer| !log.is_adaptor(outer)).collect();
        inner.entry(outers.iter().rev().take(MAX_DEPTH).next_back().copied()).or_default().push(step);
    }
    // Where no pass changed anything, folding would leave nothing to see.
    let is_long =
        log.steps() > SHORT && (0..log.steps()).any(|step| matches!(log.effect(step), Effect::Changed { .. }));
    let builder = Builder { log, is_long, inner };
    let (outermost, count) = (builder.inner.get(&None).map_or(&[][..], Vec::as_slice), log.compilations().count());
    let compilations =
        outermost.chunk_by(|&left, &right| log.compilation(left).number == log.compilation(right).number);
    let nodes = compilations.enumerate().flat_map(|(number, steps)| {
        let nodes = builder.phases(steps);
        if count == 1 {
            return nodes;
        }
        let symbol = steps.iter().find_map(|&step| log.first_symbol(step));
        let title = format!("Compilation {}{}", number + 1, symbol.map_or(String::new(), |it| format!(": @{it}")));
        vec![builder.group(&title, "", nodes, !builder.is_long)]
    });
    nodes.collect()
}

/// Of two logs, the stretches in which they agree are folded.
pub fn of_two_logs(steps: impl Iterator<Item = (u32, bool)>) -> Vec<Node> {
    let steps: Vec<_> = steps.collect();
    let runs = steps.chunk_by(|(_, left), (_, right)| *left && *right).flat_map(|run| {
        let children = run.iter().map(|&(step, _)| Node::Step(step)).collect();
        if steps.len() <= SHORT || run.len() < MIN_RUN {
            return children;
        }
        let title = format!("{} with no difference", counted(run.len(), "dump"));
        let heading = Step { index: run[0].0, title, unchanged: true, ..Step::default() };
        vec![Node::Group(Box::new(Group { heading, children, is_open: false }))]
    });
    runs.collect()
}

struct Builder<'a> {
    log: &'a Log,
    is_long: bool,
    /// The steps directly inside each pass, and those inside none.
    inner: FxHashMap<Option<usize>, Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum RunKind {
    Unchanged,
    Llvm,
}

impl Builder<'_> {
    fn phases(&self, steps: &[usize]) -> Vec<Node> {
        let flags: Vec<_> = steps.iter().map(|&step| self.log.header(step).flag).collect();
        let mut phases = if self.is_long && steps.len() > SHORT { find_phases(&flags) } else { Vec::new() };
        // A "before" dump shows the work of the pass before it.
        for (start, _) in &mut phases {
            *start += usize::from(*start > 0 && self.log.header(steps[*start - 1]).when == When::Before);
        }
        let mut nodes = self.runs(&steps[..phases.first().map_or(steps.len(), |&(start, _)| start)]);
        if nodes.len() >= MIN_RUN && !phases.is_empty() {
            nodes = vec![self.group("First passes", "", nodes, false)];
        }
        for (index, (start, name)) in phases.iter().enumerate() {
            let end = phases.get(index + 1).map_or(steps.len(), |&(next, _)| next);
            nodes.push(self.group(name, "", self.runs(&steps[*start..end]), false));
        }
        nodes
    }

    /// The nodes of these sibling steps, with each run of a kind in a group.
    fn runs(&self, steps: &[usize]) -> Vec<Node> {
        let mut nodes = steps.iter().flat_map(|&step| self.pass(step)).map(|node| (self.kind(&node), node)).peekable();
        let mut grouped = Vec::new();
        while let Some((kind, first)) = nodes.next() {
            let mut run = vec![first];
            run.extend(std::iter::from_fn(|| Some(nodes.next_if(|(next, _)| kind.is_some() && *next == kind)?.1)));
            match kind {
                Some(RunKind::Llvm) if run.len() >= MIN_RUN => {
                    grouped.push(self.group("LLVM IR", "not read", run, false))
                }
                Some(RunKind::Unchanged) if run.len() >= MIN_RUN && self.is_long => {
                    grouped.push(self.group("No change", "", run, false));
                }
                _ => grouped.extend(run),
            }
        }
        grouped
    }

    fn kind(&self, node: &Node) -> Option<RunKind> {
        let log = self.log;
        let is_quiet = |step: usize| {
            log.effect(step) == Effect::Unchanged && !log.header(step).failed && log.notes(step).next().is_none()
        };
        match *node {
            Node::Step(step) if log.is_llvm(step as usize) => Some(RunKind::Llvm),
            _ => node.steps().into_iter().all(|step| is_quiet(step as usize)).then_some(RunKind::Unchanged),
        }
    }

    /// A pass's "after" dump ends its group. Its "before" dump shows what came earlier, and so stands in front.
    fn pass(&self, step: usize) -> Vec<Node> {
        let (own, header) = (Node::Step(step as u32), self.log.header(step));
        let Some(inner) = self.inner.get(&Some(step)) else { return vec![own] };
        let mut children = self.runs(inner);
        let (subject, is_open) = (self.log.subject(step), !self.is_long);
        if header.when == When::Before {
            return vec![own, self.group(header.title(), &subject, children, is_open)];
        }
        children.push(own);
        vec![self.group(header.title(), &subject, children, is_open)]
    }

    fn group(&self, title: &str, remark: &str, children: Vec<Node>, is_open: bool) -> Node {
        let log = self.log;
        let steps: Vec<usize> = children.iter().flat_map(Node::steps).map(|step| step as usize).collect();
        let effects = || steps.iter().map(|&step| log.effect(step));
        let effect = effects().reduce(Effect::and).unwrap_or(Effect::Unknown);
        let changed = effects().filter(|effect| matches!(effect, Effect::Changed { .. })).count();
        let changes = if changed > 0 { format!(", {changed} with changes") } else { String::new() };
        let detail = [counted(steps.len(), "dump") + &changes, remark.into()];
        let heading = Step {
            index: steps.first().map_or(0, |&step| step as u32),
            title: shortened(title, 200),
            detail: shortened(detail.join(" · ").trim_end_matches([' ', '·']), 200),
            growth: super::rows::growth(effect),
            unchanged: effect == Effect::Unchanged,
            failed: steps.iter().any(|&step| log.header(step).failed),
            notes: steps.iter().map(|&step| log.notes(step).count() as u32).sum(),
            ..Step::default()
        };
        Node::Group(Box::new(Group { heading, children, is_open }))
    }
}
