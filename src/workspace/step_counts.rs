//! Counts a query's answers at every step, and so says where an op first appears.

use super::Session;
use super::inspector::{remark, section};
use super::phrasing::{code, counted, grouped, plain, quiet};
use super::protocol::{Action, Bar, Entry, Position, Progress, Section, Span};
use crate::cost::Amount;
use crate::input::shortened;
use crate::query::parse;

/// In a longer timeline, a bar stands for several steps.
const MAX_BARS: usize = 100;

pub struct StepCounts {
    query: String,
    noun: &'static str,
    counts: Vec<u32>,
    /// Why some count may be too low.
    caveat: Option<String>,
}

/// The button that asks for a query's counts.
pub fn offer(label: &str, query: String) -> Entry {
    Entry::Line(vec![Span::Button(label.into(), Action::CountInSteps(query))])
}

impl Session {
    /// A text that is no query, such as an empty one, closes the chart.
    pub(super) fn count_in_steps(&mut self, text: String, report: &mut dyn FnMut(Progress)) {
        let query = if text.is_empty() { None } else { parse(text.trim()).ok() };
        self.timeline.counts = query.map(|query| {
            let (source, mut caveat) = (&self.timeline.source, None);
            let (total, mut counts) = (source.step_count(), Vec::new());
            source.visit_modules(&self.timeline.scene, &mut |module| {
                report(Progress { doing: "Counting".into(), done: counts.len() as u32, total });
                let count = module.map(|(ir, names)| {
                    let found = query.run(ir, names);
                    caveat = caveat.take().or(found.caveat);
                    found.items.len() as u32
                });
                counts.push(count.or(counts.last().copied()).unwrap_or(0));
            });
            StepCounts { query: text.clone(), noun: query.kind.noun(), counts, caveat }
        });
    }
}

impl super::timeline::Timeline {
    /// A bar for each step's amount.
    pub(super) fn chart(&self, amounts: &[Amount], worded: &dyn Fn(Amount) -> String) -> Entry {
        let most = amounts.iter().copied().fold(Amount::ZERO, Amount::larger);
        let steps: Vec<(u32, Amount)> = (0..).zip(amounts.iter().copied()).collect();
        let bars = steps.chunks(steps.len().div_ceil(MAX_BARS).max(1)).filter_map(|steps| {
            let &(step, amount) = steps.iter().rev().max_by_key(|(_, amount)| amount)?;
            Some(Bar {
                step,
                height: (1000 * u128::from(amount.known)).div_ceil(most.known.max(1).into()) as u32,
                is_partial: steps.iter().any(|(_, amount)| amount.is_partial),
                label: format!("Step {step}, {}: {}", shortened(self.source.title(step), 120), worded(amount)),
                is_current: steps.iter().any(|&(step, _)| step == self.position().step),
            })
        });
        Entry::Chart(bars.collect(), worded(most))
    }

    pub(super) fn counts_section(&self) -> Option<Section> {
        let StepCounts { query, noun, counts, caveat } = self.counts.as_ref()?;
        let title = |step: u32| shortened(self.source.title(step), 120);
        let amounts: Vec<Amount> = counts.iter().map(|&count| u64::from(count).into()).collect();
        let chart = self.chart(&amounts, &|count| counted(count.known as usize, noun));
        let counts: Vec<(u32, u32)> = (0..).zip(counts.iter().copied()).collect();
        let line = |lead: &str, &(step, count): &(u32, u32)| {
            let link = Span::Link(title(step), Action::Go(Position { step, rewrite: None }));
            Entry::Line(vec![plain(lead), link, quiet(format!(" step {step}: {}", counted(count as usize, noun)))])
        };
        let having: Vec<_> = counts.iter().filter(|(_, count)| *count > 0).collect();
        let mut entries = vec![Entry::Line(vec![code(shortened(query, 200))])];
        match having.first().zip(having.last()) {
            Some((first, last)) => {
                entries.extend([chart, line("First at ", first), line("Last at ", last)]);
            }
            None => entries.push(remark("No step has an answer.")),
        }
        entries.extend(caveat.iter().map(|caveat| remark(format!("{caveat}."))));
        entries.push(offer("Close the chart", String::new()));
        let summary = format!("{} of {}", grouped(having.len()), counted(counts.len(), "step"));
        Some(section("Over the steps", summary, entries))
    }
}
