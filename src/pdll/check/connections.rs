//! Checks that matching can bind every node of a pattern, and plans how.
//!
//! From an op the matcher reaches its operands, their defining ops, its attributes and its types. An op that the root
//! does not lead to in this way is looked for among the users of a value that is bound by then.

use crate::ir::limits::MAX_PATTERN_SEARCHES;
use crate::pdll::ast::{Half, Span, Ty};
use crate::pdll::pattern::{Node, Pattern, Ref, Step, Term};
use crate::syntax::PResult;

pub(super) fn connect(pattern: &mut Pattern, keyword: Span) -> PResult<()> {
    let (is_used, nodes) = (used_nodes(pattern), &pattern.nodes);
    for (node, is_used) in nodes.iter().zip(is_used) {
        match (node.half, &node.term) {
            (Half::Match, Term::Any(_) | Term::Op(_)) if !is_used => {
                return Err(node.span.error(format!("nothing in the pattern uses this `{}`", node.ty)));
            }
            // A new op's type may be left open, to be inferred.
            (Half::Rewrite, Term::Any(_)) if !matches!(node.ty, Ty::Type | Ty::TypeRange) => {
                return Err(node.span.error("this variable has no value, and only the matching half can bind one"));
            }
            _ => {}
        }
    }
    let mut is_bound = vec![false; nodes.len()];
    bind(nodes, pattern.root, &mut is_bound);
    while let Some((op, operand)) = next_search(nodes, &is_bound) {
        if pattern.searches.len() == MAX_PATTERN_SEARCHES {
            return Err(op.span.error(format!("at most {MAX_PATTERN_SEARCHES} ops can be looked for among users")));
        }
        pattern.searches.push((op, operand));
        bind(nodes, op, &mut is_bound);
    }
    let is_loose = |(node, is_bound): &(&Node, bool)| {
        !is_bound && node.half == Half::Match && matches!(node.term, Term::Any(_) | Term::Op(_))
    };
    match nodes.iter().zip(is_bound).rfind(is_loose) {
        Some((node, _)) => Err(keyword.error(format!(
            "the pattern has a variable of type `{}` that no operand, attribute or type connects with its root",
            node.ty
        ))),
        None => Ok(()),
    }
}

/// To take an op's results is not yet to use it.
fn used_nodes(pattern: &Pattern) -> Vec<bool> {
    let mut is_used = vec![false; pattern.nodes.len()];
    let in_steps = pattern.steps.iter().flat_map(|step| match step {
        Step::Make(_) => Vec::new(),
        Step::Replace(op, values) => [&[*op], &values[..]].concat(),
        Step::Erase(op) => vec![*op],
    });
    let in_tests = pattern.tests.iter().flat_map(|test| test.arguments.iter().copied());
    in_steps.chain(in_tests).chain([pattern.root]).for_each(|used| is_used[used.node] = true);
    for (index, node) in pattern.nodes.iter().enumerate().rev() {
        if is_used[index] || !matches!(node.term, Term::Results(..)) {
            node.term.parts().iter().for_each(|part| is_used[part.node] = true);
        }
    }
    is_used
}

fn bind(nodes: &[Node], start: Ref, is_bound: &mut [bool]) {
    let mut pending = vec![start];
    while let Some(Ref { node, .. }) = pending.pop() {
        if !std::mem::replace(&mut is_bound[node], true) {
            pending.extend(nodes[node].term.parts());
        }
    }
}

/// The last such op, as its operands may lead to the others.
fn next_search(nodes: &[Node], is_bound: &[bool]) -> Option<(Ref, Ref)> {
    let is_known = |operand: &&Ref| match nodes[operand.node].term {
        Term::Results(op, _) => is_bound[op.node],
        _ => is_bound[operand.node],
    };
    nodes.iter().enumerate().rev().find_map(|(index, node)| match &node.term {
        Term::Op(op) if node.half == Half::Match && !is_bound[index] => {
            Some((Ref { node: index, span: node.span }, *op.operands.iter().find(is_known)?))
        }
        _ => None,
    })
}
