//! Words the cost estimate for the Cost panel, and charts it over the steps.

use super::Session;
use super::frame::Frame;
use super::inspector::{remark, section};
use super::phrasing::{code, counted, link, op_entry, plain, quiet};
use super::protocol::{
    Action, CostColumn, CostOptions, CostPane, CostRow, CostRows, Entry, Panel, Progress, Section, Span, Text,
};
use super::scene::{Entity, Lens};
use super::timeline::Timeline;
use crate::cost::{Amount, Estimate, Grouping, Held, Sum, Work};
use crate::input::shortened;
use crate::ir::{Op, Severity};

const MAX_ROWS: usize = 100;
const MAX_TENSORS: usize = 8;

/// The name and the unit of each total.
const MEASURES: [(&str, &str); 3] = [("FLOPs", ""), ("Bytes moved", "B"), ("Peak memory", "B")];

/// The totals at each step.
pub type StepCosts = Vec<[Amount; 3]>;

impl Session {
    pub(super) fn chart_costs(&mut self, is_shown: bool, report: &mut dyn FnMut(Progress)) {
        let (source, mut costs) = (&self.timeline.source, StepCosts::new());
        if is_shown {
            source.visit_modules(&self.timeline.scene, &mut |module| {
                report(Progress { doing: "Estimating".into(), done: costs.len() as u32, total: source.step_count() });
                let totals = module.map(|(ir, _)| {
                    let estimate = Estimate::of(ir);
                    [estimate.total().flops, estimate.total().bytes, estimate.peak(ir).bytes]
                });
                costs.push(totals.or(costs.last().copied()).unwrap_or([Amount::UNKNOWN; 3]));
            });
        }
        self.timeline.costs = costs;
    }
}

impl Timeline {
    fn costs_section(&self) -> Option<Section> {
        if self.source.step_count() < 2 {
            return None;
        }
        let mut entries = Vec::new();
        if let (Some(first), Some(last)) = (self.costs.first(), self.costs.last()) {
            for (index, (name, unit)) in MEASURES.into_iter().enumerate() {
                let change = format!("{} → {}", first[index].worded(unit), last[index].worded(unit));
                let amounts: Vec<Amount> = self.costs.iter().map(|totals| totals[index]).collect();
                entries.extend([
                    Entry::Field(name.into(), vec![plain(change)]),
                    self.chart(&amounts, &|it| it.worded(unit)),
                ]);
            }
        }
        let label = if entries.is_empty() { "Chart over the steps" } else { "Close the chart" };
        entries.push(Entry::Line(vec![Span::Button(label.into(), Action::ChartCosts(entries.is_empty()))]));
        Some(section("Over the steps", counted(self.source.step_count() as usize, "step"), entries))
    }
}

impl Frame<'_> {
    pub(super) fn cost_pane(&self) -> Option<CostPane> {
        let options = &self.viewport.options;
        if options.panel != Panel::Cost {
            return None;
        }
        let inputs = (self.timeline.revision(), options.cost, options.locations, options.generic);
        let mut pane = CostPane::clone(&self.cache.cost.get(inputs, || pane(self.scene.lens(), options.cost)));
        pane.sections.splice(0..0, self.timeline.costs_section());
        Some(pane)
    }

    /// For the inspector, while the panel is open.
    pub(super) fn cost_section(&self, lens: Lens, entity: Entity) -> Option<Section> {
        let (Entity::Op(op) | Entity::Symbol(op), Panel::Cost) = (entity, self.viewport.options.panel) else {
            return None;
        };
        let priced = lens.side.cost().get(op)?;
        let worded =
            |work: Work| vec![plain(format!("FLOPs: {}, bytes: {}", work.flops.worded(""), work.bytes.worded("B")))];
        let label = if priced.own == priced.whole { "One run" } else { "With all it runs" };
        let mut entries = vec![Entry::Field(label.into(), worded(priced.whole))];
        if priced.runs.exact() != Some(1) {
            entries.push(Entry::Field("All runs".into(), worded(priced.whole.times(priced.runs))));
        }
        Some(section("Cost", format!("runs: {}", priced.runs.worded("")), entries))
    }
}

fn pane(lens: Lens, options: CostOptions) -> CostPane {
    let estimate = lens.side.cost();
    let (total, peak) = (estimate.total(), estimate.peak(&lens));
    let mut sums = estimate.sums(&lens, grouping(options.by));
    match options.sort {
        CostColumn::Flops => {}
        CostColumn::Label => sums.sort_by_cached_key(|sum| natural_key(&sum.label)),
        CostColumn::Bytes => sums.sort_by_key(|sum| std::cmp::Reverse(sum.work.bytes)),
        CostColumn::Runs => sums.sort_by_key(|sum| std::cmp::Reverse(sum.runs)),
    }
    if options.reversed {
        sums.reverse();
    }
    let during = peak.op.map(|op| Entry::Line([vec![plain("During ")], op_entry(lens, op)].concat()));
    let arguments = (!peak.arguments.is_empty()).then(|| {
        Entry::Field(peak.argument_bytes().worded("B"), vec![plain(counted(peak.arguments.len(), "argument"))])
    });
    let live = during.into_iter().chain(arguments).chain(tensors(lens, &peak.live));
    let mut sections = vec![
        section("Live at the peak", peak.bytes.worded("B"), live),
        section("Largest tensors", "", tensors(lens, &estimate.largest(&lens, MAX_TENSORS))),
    ];
    sections.retain(|section| !section.entries.is_empty());
    CostPane {
        totals: [total.flops, total.bytes, peak.bytes]
            .iter()
            .zip(MEASURES)
            .map(|(it, (_, unit))| it.worded(unit))
            .collect(),
        caveats: caveats(lens, estimate),
        rows: sums.iter().take(MAX_ROWS).map(|sum| row(lens, sum, total, options)).collect(),
        remark: match sums.len() {
            0 => "No op here does arithmetic or moves a tensor.".into(),
            1..=MAX_ROWS => String::new(),
            count => format!("and {} more", super::phrasing::grouped(count - MAX_ROWS)),
        },
        sections,
    }
}

fn grouping(rows: CostRows) -> Grouping {
    match rows {
        CostRows::Name => Grouping::Name,
        CostRows::Scope => Grouping::Scope,
        CostRows::Line => Grouping::Line,
        CostRows::Function => Grouping::Function,
        CostRows::Op => Grouping::Op,
    }
}

/// Puts `layer2` before `layer10`.
fn natural_key(label: &str) -> Vec<u8> {
    let runs = label.as_bytes().chunk_by(|first, second| first.is_ascii_digit() == second.is_ascii_digit());
    let zeros = |run: &[u8]| if run[0].is_ascii_digit() { 10usize.saturating_sub(run.len()) } else { 0 };
    runs.flat_map(|run| std::iter::repeat_n(b'0', zeros(run)).chain(run.iter().copied())).collect()
}

fn row(lens: Lens, sum: &Sum, total: Work, options: CostOptions) -> CostRow {
    let reveal = |label: &str| Span::Link(shortened(label, 120), Action::Reveal(lens.target(Entity::Op(sum.op))));
    let label = match options.by {
        _ if sum.op == lens.root() => vec![quiet(&sum.label)],
        CostRows::Op => op_entry(lens, sum.op),
        CostRows::Line => vec![reveal(sum.label.rsplit(['/', '\\']).next().unwrap_or_default())],
        _ => vec![reveal(&sum.label)],
    };
    let measure =
        |work: Work| u128::from(if options.sort == CostColumn::Bytes { work.bytes } else { work.flops }.known);
    CostRow {
        label,
        figures: vec![sum.work.flops.worded(""), sum.work.bytes.worded("B"), sum.runs.worded("")],
        share: (1000 * measure(sum.work) / measure(total).max(1)).min(1000) as u32,
    }
}

fn caveats(lens: Lens, estimate: &Estimate) -> Vec<Text> {
    let gap = |(cause, first, count): (&str, Op, usize)| {
        [vec![plain(format!("Not counted: {} with {cause}, such as ", counted(count, "op")))], op_entry(lens, first)]
            .concat()
    };
    let has_errors = lens.side.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    let unread = has_errors.then(|| vec![plain("The IR has errors. What could not be read is not counted.")]);
    unread.into_iter().chain(estimate.gaps(&lens).into_iter().map(gap)).collect()
}

fn tensors(lens: Lens, values: &[Held]) -> Vec<Entry> {
    let entry = |held: &Held| {
        Entry::Field(
            held.bytes.worded("B"),
            vec![link(lens, Entity::Value(held.value)), plain(" "), code(lens.ty(held.value))],
        )
    };
    let rest = values.get(MAX_TENSORS..).unwrap_or_default();
    let bytes = rest.iter().map(|held| held.bytes).sum::<Amount>().worded("B");
    let more = (!rest.is_empty()).then(|| remark(format!("and {} more, of {bytes} together", rest.len())));
    values.iter().take(MAX_TENSORS).map(entry).chain(more).collect()
}
