//! What an execution adds to the lines of the IR, and to the inspector.

use super::execute::Execution;
use super::tape::{Site, is_followed};
use crate::input::shortened;
use crate::interpreter::StopKind;
use crate::ir::{Block, Ir, Op, Trait, Value};
use crate::workspace::Session;
use crate::workspace::inspector::{remark, section};
use crate::workspace::phrasing::{code, counted, plain};
use crate::workspace::protocol::{Action, Entry, Execute, Executed, Section, ShownValue, Span, Tone};
use crate::workspace::scene::{Element, Entity, Lens};

const MAX_VALUES_PER_LINE: usize = 4;
const MAX_INSPECTED_VALUES: usize = 4;

impl Execution {
    fn has_visited(&self, site: Site) -> bool {
        self.tape.at_end.contains_key(&site)
    }

    /// False for what is not code, such as a global.
    fn never_ran(&self, ir: &Ir, op: Op, block: Option<Block>) -> bool {
        if ir.has_trait(op, Trait::FunctionLike) {
            return block.or(ir.body(op)).is_some_and(|block| !self.has_visited(Site::Block(block)));
        }
        if !ir.ancestors(op).any(|outer| ir.has_trait(outer, Trait::FunctionLike)) {
            return false;
        }
        let whole = std::iter::once(op).chain(ir.ancestors(op)).filter(|&outer| !is_followed(ir, outer)).last();
        if let (Some(block), None) = (block, whole) {
            return !self.has_visited(Site::Block(block));
        }
        // An op is never done if the execution stops at it or within it.
        let op = whole.unwrap_or(op);
        let stopped_at = self.outcome.as_ref().err().and_then(|stop| stop.op);
        let has_begun = self.has_visited(Site::Call(op))
            || ir.regions(op).iter().filter_map(|&it| ir.entry_block(it)).any(|it| self.has_visited(Site::Block(it)))
            || stopped_at.is_some_and(|at| at == op || ir.is_ancestor(op, at));
        !has_begun && !self.has_visited(Site::Done(op))
    }
}

/// The op's own values, and the arguments of the blocks that its line declares.
fn sites_of(lens: Lens, op: Op) -> Vec<Site> {
    let op = lens.side.wrapped_op(op).filter(|&inner| lens.result_count(inner) > 0).unwrap_or(op);
    let entries = lens.regions(op).iter().filter_map(|&region| lens.entry_block(region));
    let declared = entries.filter(|&block| lens.side.rows.height(Element::Header(block)) == 0);
    std::iter::once(Site::Done(op)).chain(declared.map(Site::Block)).collect()
}

impl Session {
    pub(in crate::workspace) fn executed(&self, lens: Lens, element: Element, row: u32) -> Option<Executed> {
        if lens.is_old {
            return None;
        }
        let (execution, op) = (self.execution()?, element.op(&lens)?);
        let sites = match element {
            _ if lens.side.row_of(element) != Some(row) => Vec::new(),
            Element::Op(op) => sites_of(lens, op),
            Element::Header(block) => vec![Site::Block(block)],
            Element::Close(_) => Vec::new(),
        };
        let visits = sites.iter().filter_map(|&site| execution.cursor.visit(&lens, &execution.tape, site));
        let all: Vec<_> = visits.flat_map(|visit| &visit.values).collect();
        let mut values = Vec::new();
        for (value, seen) in all.iter().take(MAX_VALUES_PER_LINE) {
            let mut shown = seen.beside_op(&lens, lens.ty(*value));
            let is_sole_result =
                all.len() == 1 && lens.defining_op(*value).is_some_and(|it| Site::Done(it) == sites[0]);
            // A function's line has no room for many names, and their order tells which is which.
            if !is_sole_result && (all.len() <= 2 || !lens.has_trait(op, Trait::FunctionLike)) {
                shown.text = format!("{} = {}", shortened(&lens.value_name(*value), 24), shown.text);
            }
            values.push(shown);
        }
        if all.len() > MAX_VALUES_PER_LINE {
            values.push(ShownValue { text: format!("+{}", all.len() - MAX_VALUES_PER_LINE), ..ShownValue::default() });
        }
        let is_current = self.current_row() == Some(row);
        if let Some(stop) = execution.stop().filter(|_| is_current) {
            let (tone, text) = match stop.kind {
                StopKind::Trap => (Tone::Error, format!("trap: {}", stop.message)),
                StopKind::CannotRun => (Tone::Warning, format!("cannot run: it {}", stop.message)),
                StopKind::Limit | StopKind::Cancelled => (Tone::Warning, format!("stopped: {}", stop.message)),
            };
            values = vec![ShownValue { text: shortened(&text, 200), tone, heat: None }];
        }
        let block = if let Element::Header(block) = element { Some(block) } else { None };
        Some(Executed { never_ran: execution.never_ran(&lens, op, block), is_current, values })
    }

    /// What the selected op or value computed.
    pub(in crate::workspace) fn value_section(&self, lens: Lens, entity: Entity) -> Option<Section> {
        let execution = self.execution().filter(|_| !lens.is_old)?;
        let site = match entity {
            Entity::Value(value) => Site::defining(&lens, value)?,
            Entity::Block(block) => Site::Block(block),
            Entity::Op(op) | Entity::Symbol(op) if lens.has_trait(op, Trait::FunctionLike) => {
                Site::Block(lens.body(op)?)
            }
            Entity::Op(op) => sites_of(lens, op)[0],
            _ => return None,
        };
        let Some(visits) = execution.tape.at_end.get(&site) else {
            let block = if let Site::Block(block) = site { Some(block) } else { None };
            return execution.never_ran(&lens, site.op(&lens)?, block).then(|| section("Computed", "never ran", []));
        };
        let visit = execution.cursor.visit(&lens, &execution.tape, site);
        let is_wanted = |value: Value| !matches!(entity, Entity::Value(selected) if selected != value);
        let values = visit.iter().flat_map(|visit| &visit.values).filter(|(value, _)| is_wanted(*value));
        let mut entries = Vec::new();
        for (value, seen) in values.take(MAX_INSPECTED_VALUES) {
            let (name, ty) = (lens.value_name(*value), lens.ty(*value));
            entries.push(Entry::Line(vec![code(name), plain(" = "), code(seen.text(&lens, ty))]));
            entries.extend(seen.details(&lens, ty));
        }
        if visit.is_none() {
            entries.push(remark("It has no value at this moment."));
        }
        let go = |label: &str, moment| Span::Button(label.into(), Action::Execute(Execute::To(Some(moment))));
        entries.push(Entry::Line(match visits.count {
            1 => vec![go("Go to when it ran", visits.first)],
            _ => vec![go("Go to its first round", visits.first), go("Go to its last round", visits.latest.moment)],
        }));
        Some(section("Computed", format!("ran {}", counted(visits.count as usize, "time")), entries))
    }
}
