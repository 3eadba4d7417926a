//! Binds a pattern's matching half to an op, or says which part fails first.
//!
//! An op is checked in the order of its text: name, operands with all that they come from, attributes, result types.
//! Then come the ops that are looked for among users, with backtracking, and last the built-in constraints.

use super::ast::{Half, Span};
use super::mismatch::*;
use super::pattern::{Bound, OpTerm, Part, Pattern, Ref, Step, Term, Test};
use crate::ir::limits::MAX_PATTERN_TRIES;
use crate::ir::{Evidence, Ident, Ir, Mention, Op, Reason, Trait, Value, Why};
use smallvec::smallvec;

/// What each node stands for.
#[derive(Clone)]
pub struct Bindings(pub(super) Vec<Option<Bound>>);

/// The first part that fails.
pub struct Miss {
    pub why: Why,
    pub span: Span,
}

type Outcome<T = ()> = Result<T, Box<Miss>>;

/// A node, and what the IR has in its place.
struct Goal {
    wanted: Ref,
    found: Bound,
    /// The op, value or attribute that has it.
    owner: Mention,
    /// The name, if it is an attribute.
    key: &'static str,
}

struct Matcher<'a> {
    ir: &'a Ir,
    pattern: &'a Pattern,
    root: Op,
    bound: Vec<Option<Bound>>,
    goals: Vec<Goal>,
    tries: usize,
}

impl Pattern {
    /// The op must be one that the pattern starts from.
    pub fn bind(&self, ir: &Ir, op: Op) -> Outcome<Bindings> {
        let bound = vec![None; self.nodes.len()];
        let mut matcher = Matcher { ir, pattern: self, root: op, bound, goals: Vec::new(), tries: 0 };
        matcher.bind_op(self.root, op)?;
        matcher.search(&self.searches)?;
        Ok(Bindings(matcher.bound))
    }

    /// Each named variable of the matching half, with its place and what it stands for.
    pub fn variables<'a>(&'a self, bindings: &'a Bindings) -> impl Iterator<Item = (Ident, Span, &'a Bound)> {
        self.variables
            .iter()
            .filter_map(|(name, variable)| Some((*name, variable.span, bindings.0[variable.node].as_ref()?)))
    }
}

impl Matcher<'_> {
    fn miss(&self, reason: &'static Reason, span: Span, more: &[Mention]) -> Box<Miss> {
        let mut why = reason.of((self.root, Mention::Pattern(self.pattern.name)));
        why.mentions.extend_from_slice(more);
        if let Some(&Mention::Value(value)) = more.first() {
            why = why.seeing(Evidence::DefiningOp(value));
        }
        Box::new(Miss { why, span })
    }

    fn push(&mut self, wanted: Ref, found: Bound, owner: impl Into<Mention>) {
        self.goals.push(Goal { wanted, found, owner: owner.into(), key: "" });
    }

    fn bind_op(&mut self, wanted: Ref, op: Op) -> Outcome {
        self.goals.clear();
        self.push(wanted, Bound::Op(op), op);
        while let Some(goal) = self.goals.pop() {
            self.meet(goal)?;
        }
        Ok(())
    }

    /// What the node is known to be without a further look at the IR.
    fn known(&self, node: usize) -> Option<Bound> {
        let own = &self.pattern.nodes[node];
        match own.term {
            Term::Attr(attr) => Some(Bound::Attr(attr)),
            Term::Type(ty) => Some(Bound::Types(smallvec![ty])),
            Term::Results(op, part) => part.of(self.ir, self.bound[op.node].as_ref()?.op()?, own.ty),
            _ => self.bound[node].clone(),
        }
    }

    fn meet(&mut self, goal: Goal) -> Outcome {
        let (ir, Ref { node, span }) = (self.ir, goal.wanted);
        if let Some(known) = self.known(node) {
            return self.compare(&goal, &known);
        }
        match (&self.pattern.nodes[node].term, &goal.found) {
            (Term::Op(term), &Bound::Op(op)) => self.open(term, op, self.pattern.nodes[node].span)?,
            (&Term::Results(op, part), _) => self.follow(&goal, op, part)?,
            (&Term::Any(Some(ty)), &Bound::Attr(attr)) => {
                let own = attr.ty().ok_or_else(|| self.miss(&UNTYPED_ATTR, ty.span, &[attr.into()]))?;
                self.push(ty, Bound::Types(smallvec![own]), attr);
            }
            (&Term::Any(Some(ty)), Bound::Values(values)) => {
                let owner = if let [only] = values[..] { only.into() } else { goal.owner };
                self.push(ty, Bound::Types(values.iter().map(|&value| ir.ty(value)).collect()), owner);
            }
            (Term::Any(_), _) => {}
            _ => return Err(self.miss(&OTHER_LIST, span, &[goal.owner])),
        }
        self.bound[node] = Some(goal.found);
        Ok(())
    }

    fn compare(&self, goal: &Goal, known: &Bound) -> Outcome {
        let (span, owner) = (goal.wanted.span, goal.owner);
        let is_hidden = known.types().iter().chain(goal.found.types()).any(|ty| ty.is_unknown());
        Err(match (&goal.found, known) {
            _ if is_hidden => self.miss(&HIDDEN_TYPE, span, &[]),
            _ if goal.found == *known => return Ok(()),
            (&Bound::Attr(found), &Bound::Attr(known)) => {
                self.miss(&OTHER_ATTR, span, &[owner, goal.key.into(), found.into(), known.into()])
            }
            (Bound::Values(found), Bound::Values(known)) if let ([found], [known]) = (&found[..], &known[..]) => {
                self.miss(&OTHER_VALUE, span, &[(*found).into(), (*known).into(), owner])
            }
            (Bound::Types(found), Bound::Types(known)) if let ([found], [known]) = (&found[..], &known[..]) => {
                self.miss(&OTHER_TYPE, span, &[owner, (*found).into(), (*known).into()])
            }
            (&Bound::Op(found), &Bound::Op(known)) => {
                self.miss(&OTHER_VALUE, span, &[found.into(), known.into(), owner])
            }
            _ => self.miss(&OTHER_LIST, span, &[owner]),
        })
    }

    /// From operands to the op whose results they must be.
    fn follow(&mut self, goal: &Goal, wanted: Ref, part: Part) -> Outcome {
        let (ir, span) = (self.ir, goal.wanted.span);
        let name = self.pattern.op_term(wanted).and_then(|term| term.name);
        let source = Mention::Text(name.unwrap_or("an op"));
        let first = goal.found.values(ir).first().copied();
        let first = first.ok_or_else(|| self.miss(&NO_OPERAND, span, &[goal.owner, source]))?;
        let op = ir.defining_op(first).ok_or_else(|| self.miss(&ARGUMENT, span, &[first.into(), source]))?;
        if name.is_some_and(|name| name != ir.written_name(op)) {
            return Err(self.miss(&OTHER_OP, span, &[first.into(), ir.written_name(op).into(), source]));
        }
        if part.of(ir, op, self.pattern.nodes[goal.wanted.node].ty).as_ref() != Some(&goal.found) {
            let reason = match part {
                Part::All => &NOT_ALL_RESULTS,
                Part::From(_) => &NOT_THE_REST,
                Part::Number(_) | Part::Group(_) => &OTHER_RESULT,
            };
            return Err(self.miss(reason, span, &[first.into(), goal.owner]));
        }
        self.push(wanted, Bound::Op(op), goal.owner);
        Ok(())
    }

    /// Sets the goals for an op's parts, the first on top.
    fn open(&mut self, term: &OpTerm, op: Op, span: Span) -> Outcome {
        let (ir, start) = (self.ir, self.goals.len());
        for (wanted, range) in self.divide(op, &term.operands, false, span)? {
            self.push(wanted, Bound::Values(ir.operands(op).skip(range.start).take(range.len()).collect()), op);
        }
        for &(name, wanted) in &term.attrs {
            let key = name.as_str();
            let Some(attr) = ir.attr(op, key) else {
                let reason = if ir.inferred_syntax(op).is_some() { &HIDDEN_ATTR } else { &NO_ATTR };
                return Err(self.miss(reason, wanted.span, &[op.into(), key.into()]));
            };
            self.goals.push(Goal { wanted, found: Bound::Attr(attr), owner: op.into(), key });
        }
        for (wanted, range) in self.divide(op, term.results.as_deref().unwrap_or_default(), true, span)? {
            let owner: Mention = if range.len() == 1 { ir.result(op, range.start).into() } else { op.into() };
            self.push(wanted, Bound::Types(ir.result_types(op).skip(range.start).take(range.len()).collect()), owner);
        }
        self.goals[start..].reverse();
        Ok(())
    }

    /// Which operands or results each item of a list stands for. As in MLIR, from the first range on an item is a
    /// segment if the op has segment sizes, and otherwise all from its own position to the end.
    fn divide(
        &self,
        op: Op,
        items: &[Ref],
        are_results: bool,
        span: Span,
    ) -> Outcome<Vec<(Ref, std::ops::Range<usize>)>> {
        let ir = self.ir;
        let (noun, count, segmented) = match are_results {
            true => ("results", ir.result_count(op), Trait::AttrSizedResults),
            false => ("operands", ir.operand_count(op), Trait::AttrSizedOperands),
        };
        let is_range = |item: &Ref| self.pattern.nodes[item.node].ty.is_range();
        let singles = items.iter().filter(|item| !is_range(item)).count();
        if count < singles || (singles == items.len() && count != singles) {
            let reason = if singles == items.len() { &COUNT } else { &TOO_FEW };
            return Err(self.miss(reason, span, &[op.into(), noun.into(), count.into(), singles.into()]));
        }
        let first_range = items.iter().position(is_range).unwrap_or(items.len());
        let range_of = |(index, item): (usize, &Ref)| {
            let range = match (items.len() > 1 && ir.has_trait(op, segmented), are_results) {
                _ if index < first_range => index..index + 1,
                (true, true) => ir.result_range_at(op, index),
                (true, false) => ir.operand_range_at(op, index),
                (false, _) => index..count,
            };
            let fits = if is_range(item) { range.start <= range.end } else { range.len() == 1 };
            if fits { Ok((*item, range)) } else { Err(self.miss(&NO_GROUP, item.span, &[op.into(), noun.into()])) }
        };
        items.iter().enumerate().map(range_of).collect()
    }

    fn search(&mut self, searches: &[(Ref, Ref)]) -> Outcome {
        let Some((&(wanted, operand), later)) = searches.split_first() else { return self.finish() };
        let (ir, earlier) = (self.ir, self.bound.clone());
        let used: Option<Value> = self.known(operand.node).and_then(|known| known.values(ir).first().copied());
        let used = used.ok_or_else(|| self.miss(&NO_RESULT, operand.span, &[]))?;
        let name = self.pattern.op_term(wanted).and_then(|term| term.name);
        let mut first_miss = None;
        for user in ir.users(used) {
            self.tries += 1;
            if self.tries > MAX_PATTERN_TRIES {
                return Err(self.miss(&GAVE_UP, wanted.span, &[used.into(), MAX_PATTERN_TRIES.into()]));
            }
            if name.is_none_or(|name| name == ir.written_name(user)) {
                let Err(miss) = self.bind_op(wanted, user).and_then(|()| self.search(later)) else { return Ok(()) };
                if self.tries > MAX_PATTERN_TRIES {
                    return Err(miss);
                }
                first_miss.get_or_insert(miss);
                self.bound.clone_from(&earlier);
            }
        }
        let no_user = || self.miss(&NO_USER, wanted.span, &[used.into(), name.unwrap_or("op").into()]);
        Err(first_miss.unwrap_or_else(no_user))
    }

    fn finish(&mut self) -> Outcome {
        let pattern = self.pattern;
        for (index, node) in pattern.nodes.iter().enumerate().filter(|(_, node)| node.half == Half::Match) {
            self.bound[index] = Some(self.known(index).ok_or_else(|| self.miss(&NO_RESULT, node.span, &[]))?);
        }
        pattern.tests.iter().try_for_each(|test| self.test(test))?;
        self.check_types_are_known()
    }

    fn test(&self, Test { builtin, arguments, is_negated, span }: &Test) -> Outcome {
        let arguments: Vec<Bound> = arguments.iter().filter_map(|argument| self.known(argument.node)).collect();
        if arguments.iter().flat_map(Bound::types).any(|ty| ty.is_unknown()) {
            return Err(self.miss(&HIDDEN_TYPE, *span, &[]));
        }
        let holds = (builtin.holds)(self.ir, &arguments);
        if holds != *is_negated {
            return Ok(());
        }
        let subject = match &arguments[0] {
            &Bound::Op(op) => op.into(),
            &Bound::Attr(attr) => attr.into(),
            Bound::Values(values) if let [only] = values[..] => only.into(),
            Bound::Types(types) if let [only] = types[..] => only.into(),
            _ => "the range".into(),
        };
        let mut miss = self.miss(&CONSTRAINT, *span, &[subject, builtin.words[usize::from(!holds)].into()]);
        if let Mention::Value(value) = subject {
            miss.why.evidence.push(Evidence::Users(value));
        }
        Err(miss)
    }

    /// A new op is printed with the types of its operands and results, so unknown syntax must not hide them.
    fn check_types_are_known(&self) -> Outcome {
        let (ir, pattern) = (self.ir, self.pattern);
        let is_hidden = |part: &Ref| {
            self.bound[part.node].as_ref().is_some_and(|bound| {
                let of_values = bound.values(ir).into_iter().map(|value| ir.ty(value));
                of_values.chain(bound.types().iter().copied()).any(|ty| ty.is_unknown())
            })
        };
        let needed = pattern.steps.iter().flat_map(|step| match step {
            Step::Make(node) => match &pattern.nodes[*node].term {
                Term::Results(..) => Vec::new(),
                term => term.parts().into_iter().map(|part| self.source_of(part)).collect(),
            },
            Step::Replace(op, new) if matches!(new[..], [only] if pattern.op_term(only).is_some_and(|it| it.results.is_none())) => {
                vec![*op]
            }
            _ => Vec::new(),
        });
        needed.into_iter().find(is_hidden).map_or(Ok(()), |part| Err(self.miss(&HIDDEN_TYPE, part.span, &[])))
    }

    /// For results that only the rewriting half takes, their op.
    fn source_of(&self, part: Ref) -> Ref {
        match self.pattern.nodes[part.node].term {
            Term::Results(op, _) if self.bound[part.node].is_none() => op,
            _ => part,
        }
    }
}
