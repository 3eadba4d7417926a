//! Assembles what the page shows at once.

use super::phrasing::{counted, label};
use super::protocol::{Direction, Hover, Screen, Section, Step, Target, Tick, TickKind, Timeline, Window, Windowed};
use super::render::Highlights;
use super::scene::Entity;
use super::{Session, inspector};

/// The scrollbar has room for about this many ticks of a kind.
const MAX_TICKS: usize = 200;

impl Session {
    pub(super) fn screen(&mut self, height: u32) -> Screen {
        self.view.top = self.view.top.min(self.layout.len().saturating_sub(height.max(1) / 2 + 1));
        let (position, notice) = (self.view.position, self.notice.take());
        let (caption, caption_tone) = self.source.caption(&self.scene, position);
        let pin_name = |&pin: &Target| {
            let entity = self
                .scene
                .locate(pin)
                .or_else(|| Some((self.scene.lens(), Entity::with_id_of(pin, &self.scene.after.ir)?)));
            entity.map_or_else(String::new, |(lens, entity)| label(&lens, &lens.side.names, entity))
        };
        Screen {
            document: self.summary.clone(),
            view: self.view.clone(),
            timeline: Timeline {
                kind: self.source.kind(),
                steps: self.source.step_count(),
                step: self.step(position.step),
                listed_at: self.listed_steps().position(|step| step == position.step).map(|index| index as u32),
                has_previous_rewrite: self.neighbouring_rewrite(Direction::Back).is_some(),
                has_next_rewrite: self.neighbouring_rewrite(Direction::Forward).is_some(),
            },
            rows: self.rows(Window { start: self.view.top, count: height }),
            ticks: self.ticks(),
            caption,
            caption_tone,
            inspector: self.inspector(),
            has_previous_selection: !self.past.is_empty(),
            has_next_selection: !self.future.is_empty(),
            pins: self.shown_pins.iter().map(pin_name).collect(),
            tints: self.tints.legend(),
            lesson: self.lesson_page(),
            matches: self.search.status(),
            slice: self.slice_summary(),
            answers: self.answers.as_ref().map(|answers| match answers {
                Ok((kind, items)) => Ok(counted(items.len(), kind.noun())),
                Err(error) => Err(format!("Column {}: {}", error.at + 1, error.message)),
            }),
            notice,
        }
    }

    fn step(&self, index: u32) -> Step {
        self.source.step(&self.scene, index, self.view.selection)
    }

    pub(super) fn steps(&self, window: Window) -> Windowed<Step> {
        let listed: Vec<u32> = self.listed_steps().collect();
        let total = listed.len() as u32;
        Windowed {
            total,
            start: window.start,
            items: window.indices(total).map(|index| self.step(listed[index as usize])).collect(),
        }
    }

    fn inspector(&self) -> Vec<Section> {
        let (scene, position) = (&self.scene, self.view.position);
        let mut sections = Vec::new();
        if let Some(target) = self.view.selection {
            let [before, after] = self.source.about_target(scene, position, target);
            match self.shown_selection.and_then(|shown| scene.locate(shown)) {
                Some((lens, entity)) => {
                    let (identity, details) = inspector::sections(lens, entity);
                    sections.push(identity);
                    sections.extend(self.same_line_section(lens).into_iter().chain(before).chain(details));
                }
                None => sections.extend(before),
            }
            sections.extend(after.into_iter().chain(self.slice_offers()));
        }
        sections.extend(self.query_section().into_iter().chain(self.source.about_position(scene, position)));
        sections
    }

    pub(super) fn hover(&self, target: Target) -> Hover {
        let Some((lens, entity)) = self.scene.locate(target) else { return Hover::default() };
        // A symbol's uses take a walk of the whole module, which waits for a click.
        let is_cheap = matches!(entity, Entity::Value(_) | Entity::Block(_));
        let ticks = is_cheap.then(|| self.mark_ticks(&Highlights::of_selection(lens, entity), TickKind::Mark));
        Hover { summary: inspector::summary(lens, entity), ticks: ticks.unwrap_or_default() }
    }

    fn mark_ticks(&self, highlights: &Highlights, kind: impl Fn(super::protocol::Mark) -> TickKind) -> Vec<Tick> {
        let ticks = thinned(&highlights.rows)
            .filter_map(|&(row, is_old, mark)| Some(Tick { row: self.view_index(row, is_old)?, kind: kind(mark) }));
        ticks.collect()
    }

    fn ticks(&self) -> Vec<Tick> {
        let changes = self.layout.changes(self.layout.piece_count() / (2 * MAX_TICKS) + 1);
        let mut ticks: Vec<Tick> = changes.map(|(row, change)| Tick { row, kind: TickKind::Change(change) }).collect();
        ticks.extend(self.mark_ticks(&self.highlights, TickKind::Mark));
        for (index, &pin) in (0..).zip(&self.shown_pins) {
            if let Some((lens, entity)) = self.scene.locate(pin) {
                ticks.extend(self.mark_ticks(&Highlights::of_selection(lens, entity), |_| TickKind::Pin(index)));
            }
        }
        ticks.extend(
            thinned(&self.search.rows)
                .map(|&row| Tick { row: self.layout.index_of(row, false), kind: TickKind::Match }),
        );
        ticks
    }
}

fn thinned<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len() / MAX_TICKS + 1)
}
