//! Carries out a pattern's rewriting half, as one rewrite, and verifies what that touched.

use super::matcher::Bindings;
use super::pattern::{Bound, OpTerm, Pattern, Ref, Step, Term};
use super::result_types;
use crate::analysis::{Edited, verify_edit};
use crate::ir::limits::MAX_RESULTS;
use crate::ir::{Arity, Dict, Mention, Op, OpError, PassResult, Reason, Trait, Type, Value};
use crate::rewrite::{At, Edit, NewOp, Rewriter};
use smallvec::{SmallVec, smallvec};
use std::fmt::Display;

static REPLACED: Reason = Reason::new("pattern-applied", "{0} matches {1}, which replaces it");
static ERASED: Reason = Reason::new("pattern-applied", "{0} matches {1}, which erases it");
static REWRITTEN: Reason = Reason::new("pattern-applied", "{0} matches {1}, which rewrites around it");

/// What a rewrite did.
#[derive(Default)]
pub struct Outcome {
    pub made: Vec<Op>,
    pub has_erased_symbol: bool,
}

struct Builder<'a, 'e> {
    edit: &'a mut Edit<'e>,
    pattern: &'a Pattern,
    root: Op,
    bound: Vec<Option<Bound>>,
    /// As in MLIR, new ops go in front of the root.
    at: At,
    edited: &'a mut Edited,
    outcome: Outcome,
}

impl Pattern {
    pub(super) fn rewrite(&self, rw: &mut Rewriter, root: Op, Bindings(bound): Bindings) -> PassResult<Outcome> {
        let fate = self.steps.iter().find_map(|step| match step {
            Step::Replace(op, _) if op.node == self.root.node => Some(&REPLACED),
            Step::Erase(op) if op.node == self.root.node => Some(&ERASED),
            _ => None,
        });
        let mut why = fate.unwrap_or(&REWRITTEN).of((root, Mention::Pattern(self.name)));
        // They are not in the sentence, but light up beside it.
        let matched = bound.iter().flatten().filter_map(Bound::op);
        why.mentions.extend(matched.filter(|&op| op != root).map(Mention::Op));
        let mut edited = Edited { crosses_blocks: !self.searches.is_empty(), ..Edited::default() };
        let outcome = rw.try_rewrite(why, |edit| {
            let (at, outcome) = (At::Before(root), Outcome::default());
            let mut builder = Builder { edit, pattern: self, root, bound, at, edited: &mut edited, outcome };
            self.steps.iter().try_for_each(|step| builder.step(step))?;
            Ok(builder.outcome)
        })?;
        verify_edit(rw, &edited).map_err(|fault| self.blamed(fault))?;
        Ok(outcome)
    }

    pub(super) fn blamed(&self, mut fault: Box<OpError>) -> Box<OpError> {
        fault.message = format!("the pattern {} leaves IR that does not verify: {}", self.name, fault.message);
        fault
    }
}

impl Builder<'_, '_> {
    fn fault(&self, message: impl Display) -> Box<OpError> {
        self.edit.error(self.root, format_args!("the pattern {} {message}", self.pattern.name))
    }

    fn step(&mut self, step: &Step) -> PassResult {
        match step {
            Step::Make(node) => self.bound[*node] = self.make(*node)?,
            Step::Replace(op, new) => self.replace(self.op(*op)?, new)?,
            Step::Erase(op) => self.erase(self.op(*op)?)?,
        }
        Ok(())
    }

    fn op(&self, op: Ref) -> PassResult<Op> {
        let bound = self.bound[op.node].as_ref().and_then(Bound::op);
        bound.filter(|&op| !self.edit.is_erased(op)).ok_or_else(|| self.fault("uses an op that it has already erased"))
    }

    fn values(&self, items: &[Ref]) -> PassResult<SmallVec<[Value; 2]>> {
        let bound = items.iter().filter_map(|item| self.bound[item.node].as_ref());
        let values = self.limited(bound.flat_map(|bound| bound.values(self.edit)))?;
        if values.iter().any(|&value| self.edit.value_op(value).is_some_and(|op| self.edit.is_erased(op))) {
            return Err(self.fault("uses the result of an op that it has already erased"));
        }
        Ok(values)
    }

    /// `None` if one of them is left open.
    fn types(&self, items: &[Ref]) -> PassResult<Option<SmallVec<[Type; 2]>>> {
        let lists: Option<Vec<&Bound>> = items.iter().map(|item| self.bound[item.node].as_ref()).collect();
        lists.map(|lists| self.limited(lists.into_iter().flat_map(Bound::types).copied())).transpose()
    }

    /// Ranges of ranges can double in length at each step.
    fn limited<T>(&self, items: impl Iterator<Item = T>) -> PassResult<SmallVec<[T; 2]>> {
        let list: SmallVec<[T; 2]> = items.take(MAX_RESULTS + 1).collect();
        if list.len() > MAX_RESULTS {
            return Err(self.fault(format_args!("makes a range past the limit of {MAX_RESULTS} items")));
        }
        Ok(list)
    }

    fn make(&mut self, node: usize) -> PassResult<Option<Bound>> {
        let own = &self.pattern.nodes[node];
        Ok(match &own.term {
            Term::Any(_) => None,
            Term::Attr(attr) => Some(Bound::Attr(*attr)),
            Term::Type(ty) => Some(Bound::Types(smallvec![*ty])),
            Term::List(items) if own.ty == super::ast::Ty::TypeRange => self.types(items)?.map(Bound::Types),
            Term::List(items) => Some(Bound::Values(self.values(items)?)),
            Term::Op(term) => Some(Bound::Op(self.create(node, term)?)),
            Term::Results(source, part) => {
                let op = self.op(*source)?;
                let is_untyped = self.pattern.op_term(*source).is_some_and(|term| term.results.is_none());
                let name = self.edit.written_name(op);
                // MLIR would go on with no values at all, which is never what was meant.
                if is_untyped && self.edit.result_count(op) == 0 && self.edit.def(op).is_none() {
                    return Err(self.untyped(name));
                }
                let missing = || self.fault(format_args!("takes a result that '{name}' does not have"));
                Some(part.of(self.edit, op, own.ty).ok_or_else(missing)?)
            }
        })
    }

    fn untyped(&self, name: &str) -> Box<OpError> {
        self.fault(format_args!("must state the result types of '{name}', as in `op<{name}>(…) -> (t)`"))
    }

    fn create(&mut self, node: usize, term: &OpTerm) -> PassResult<Op> {
        let (name, operands) = (term.name.unwrap_or_default(), self.values(&term.operands)?);
        let attr = |&(key, value): &(crate::ir::Ident, Ref)| Some((key, self.bound[value.node].as_ref()?.attr()?));
        let attrs = term.attrs.iter().filter_map(attr).fold(Dict::empty(), |all, (key, it)| all.with(key.as_str(), it));
        let stated = self.types(term.results.as_deref().unwrap_or_default())?;
        let results = match stated {
            Some(types) if term.results.as_ref().is_some_and(|results| !results.is_empty()) => types.to_vec(),
            _ => self.inferred_types(node, name, &operands, attrs)?,
        };
        let op = self.edit.create(self.at, NewOp::new(name).operands(operands).attrs(attrs).results(results));
        self.outcome.made.push(op);
        self.edited.changed.push(op);
        Ok(op)
    }

    /// From the op's definition, or else from the op that it replaces.
    fn inferred_types(&self, node: usize, name: &str, operands: &[Value], attrs: Dict) -> PassResult<Vec<Type>> {
        let (ir, name) = (&**self.edit, self.edit.registry().resolve(name));
        let operands: Vec<Type> = operands.iter().map(|&operand| ir.ty(operand)).collect();
        let attrs = name.fill_defaults(attrs);
        let replaced = self.pattern.steps.iter().find_map(|step| match step {
            Step::Replace(old, new) if matches!(new[..], [only] if only.node == node) => {
                self.bound[old.node].as_ref()?.op()
            }
            _ => None,
        });
        let may_have_none = name.def().is_none_or(|def| def.results.iter().all(|group| group.arity != Arity::One));
        (name.def().and_then(|def| result_types::declared(def, &operands, attrs)))
            .or_else(|| replaced.map(|old| ir.result_types(old).collect()))
            .or_else(|| result_types::written_by_hand(name.def()?, &operands, attrs))
            .or_else(|| may_have_none.then(Vec::new))
            .ok_or_else(|| self.untyped(name.as_str()))
    }

    fn replace(&mut self, op: Op, new: &[Ref]) -> PassResult {
        let (values, count) = (self.values(new)?, self.edit.result_count(op));
        if values.len() != count {
            let (name, given) = (self.edit.written_name(op), values.len());
            return Err(self.fault(format_args!(
                "needs one value for each result of '{name}', which has {count}, but gives {given}"
            )));
        }
        if values.iter().any(|&value| self.edit.defining_op(value) == Some(op)) {
            return Err(self.fault("replaces an op with its own result"));
        }
        self.edited.crosses_blocks |= op != self.root;
        let heir = new.first().and_then(|first| self.bound[first.node].as_ref()?.op());
        if let Some(heir) = heir.or_else(|| self.edit.defining_op(*values.first()?)) {
            self.edit.note_replacement(op, heir);
        }
        for (old, new) in self.edit.results(op).zip(values) {
            let is_retyped = self.edit.ty(old) != self.edit.ty(new);
            let users = if is_retyped { &mut self.edited.changed } else { &mut self.edited.rewired };
            users.extend(self.edit.users(old));
            self.edit.replace_value(old, new);
        }
        self.erase(op)
    }

    fn erase(&mut self, op: Op) -> PassResult {
        let ir = &**self.edit;
        if let Some(user) = ir.op_users(op).find(|&user| !ir.is_ancestor(op, user)) {
            let (name, user) = (ir.written_name(op), ir.written_name(user));
            return Err(
                self.fault(format_args!("erases '{name}', whose result '{user}' still uses; replace it instead"))
            );
        }
        if op != self.root && ir.is_ancestor(op, self.root) {
            return Err(self.fault("erases an op that holds its root"));
        }
        let block = ir.parent_block(op);
        if self.at == At::Before(op) {
            self.at = ir.next_op(op).map(At::Before).or(block.map(At::End)).unwrap_or(self.at);
        }
        if ir.next_op(op).is_none() {
            self.edited.ends.extend(block);
        }
        self.outcome.has_erased_symbol |= ir.has_trait(op, Trait::Symbol);
        self.edit.erase(op);
        Ok(())
    }
}
