//! Assembles what the page shows at once.

use super::frame::Frame;
use super::phrasing::label;
use super::protocol::{
    Direction, Document, Event, Hover, Mark, Panel, Progress, Screen, Section, Step, Target, Tick, TickKind, Timeline,
    Window, Windowed,
};
use super::render::Highlights;
use super::scene::Entity;
use super::{Session, inspector, step_counts};

/// The scrollbar has room for about this many ticks of a kind.
const MAX_TICKS: usize = 200;

impl Session {
    pub(super) fn screen(&mut self, report: &mut dyn FnMut(Progress)) -> Screen {
        self.refresh_execution(report);
        let last_top = self.frame().layout.len().saturating_sub(self.viewport.height.max(1) / 2 + 1);
        self.viewport.top = self.viewport.top.min(last_top);
        Screen { notice: self.notice.take(), ..self.frame().screen() }
    }
}

impl Frame<'_> {
    fn screen(&self) -> Screen {
        let (timeline, position) = (&self.timeline, self.timeline.position());
        let (caption, caption_tone) =
            self.question_as_caption().unwrap_or_else(|| timeline.source.caption(self.scene, position));
        let pin_name = |&pin: &Target| {
            let entity = self
                .scene
                .locate(pin)
                .or_else(|| Some((self.scene.lens(), Entity::with_id_of(pin, &self.scene.after.ir)?)));
            entity.map_or_else(String::new, |(lens, entity)| label(&lens, &lens.side.names, entity))
        };
        Screen {
            document: self.summary(),
            view: self.view(),
            timeline: Timeline {
                kind: self.timeline.source.kind(),
                steps: self.timeline.source.step_count(),
                step: self.step(position.step),
                listed_at: timeline.listed_at(&self.viewport.options),
                can_group: timeline.can_group(),
                has_previous_pass: timeline.rank() > 0,
                has_next_pass: timeline.rank() + 1 < timeline.source.step_count(),
                has_previous_rewrite: timeline.neighbouring_rewrite(Direction::Back).is_some(),
                has_next_rewrite: timeline.neighbouring_rewrite(Direction::Forward).is_some(),
            },
            rows: self.rows(),
            ticks: self.ticks(),
            steps: None,
            events: None,
            caption,
            caption_tone,
            inspector: self.inspector(),
            has_previous_selection: self.selection.can_retrace(Direction::Back),
            has_next_selection: self.selection.can_retrace(Direction::Forward),
            pins: self.marks.pins.iter().map(pin_name).collect(),
            tints: self.tints.legend(),
            cost: self.cost_pane(),
            lesson: self.lesson_page(),
            patterns: self.patterns_view(),
            source: self.source_pane(),
            matches: self.search_status(),
            run: self.run_panel(),
            slice: self.slice_summary(),
            answers: Option::as_ref(&self.answers).map(|answers| match answers {
                Ok(answers) => Ok(answers.count()),
                Err(error) => Err(format!("Column {}: {}", error.at + 1, error.message)),
            }),
            notice: None,
        }
    }

    fn summary(&self) -> Document {
        let mut summary = Document { tint_choices: Vec::clone(&self.tint_choices()), ..self.module.summary.clone() };
        if let Some(problems) = self.timeline.source.problems() {
            summary.diagnostics.extend(problems.iter().map(|(problem, _)| problem.clone()));
        }
        summary
    }

    fn step(&self, index: u32) -> Step {
        self.with_verdict(self.timeline.source.step(self.scene, index, self.selection.current))
    }

    pub(super) fn steps(&self, window: Window) -> Windowed<Step> {
        let steps = self.timeline.rows(window, &self.viewport.options, self.selection.current);
        Windowed { items: steps.items.into_iter().map(|step| self.with_verdict(step)).collect(), ..steps }
    }

    pub(super) fn events(&self, window: Window) -> Windowed<Event> {
        self.timeline.source.events(self.scene, self.timeline.position().step, window)
    }

    fn inspector(&self) -> Vec<Section> {
        let (scene, position) = (self.scene, self.timeline.position());
        let mut sections = Vec::from_iter(self.timeline.counts_section().into_iter().chain(self.all_steps_section()));
        let has_steps = self.timeline.source.step_count() > 1;
        sections.extend(self.timeline.source.about_failure(scene));
        if let Some(alias @ Target::Alias(_)) = self.selection.current {
            sections.extend(self.alias_sections(alias));
        } else if let Some(target) = self.selection.current {
            let [before, mut after] = self.timeline.source.about_target(scene, position, target);
            match self.marks.selection.and_then(|shown| scene.locate(shown)) {
                Some((lens, entity)) => {
                    let (identity, details) = inspector::sections(lens, entity);
                    // Beside the source, the inspector is short, and the call stack is what is wanted first.
                    let mut location = self.location_section();
                    sections.extend(location.take_if(|_| self.viewport.options.panel == Panel::Source));
                    sections.extend(self.cost_section(lens, entity));
                    sections.push(identity);
                    sections.extend(self.value_section(lens, entity));
                    let history = after.iter_mut().find(|section| section.title == "History");
                    if let (Entity::Op(op), Some(history), true) = (entity, history, has_steps) {
                        let query = format!("op({:?})", lens.name(op));
                        history.entries.push(step_counts::offer("Where does this op first appear?", query));
                    }
                    let pictures = inspector::pictures(lens, entity, &self.selection.point);
                    sections.extend(before.into_iter().chain(pictures).chain(details).chain(location));
                }
                None => sections.extend(before),
            }
            sections.extend(after.into_iter().chain(self.slice_offers()));
        }
        sections.extend(self.source_line_section());
        for answers in self.answers.iter().flatten() {
            let mut section = answers.section(scene.lens());
            if has_steps {
                section.entries.insert(0, step_counts::offer("Count over the steps", self.query.clone()));
            }
            sections.push(section);
        }
        sections.extend(self.timeline.source.about_position(scene, position));
        sections
    }

    pub(super) fn hover(&self, target: Target) -> Hover {
        let Some((lens, entity)) = self.scene.locate(target) else {
            return self.alias_hover(target).unwrap_or_default();
        };
        // A symbol's uses take a walk of the whole module, which waits for a click.
        let is_cheap = matches!(entity, Entity::Value(_) | Entity::Block(_));
        let ticks = is_cheap.then(|| self.mark_ticks(&Highlights::of_selection(lens, entity), TickKind::Mark));
        Hover { summary: inspector::summary(lens, entity), ticks: ticks.unwrap_or_default() }
    }

    pub(super) fn mark_ticks(&self, highlights: &Highlights, kind: impl Fn(Mark) -> TickKind) -> Vec<Tick> {
        let ticks = thinned(&highlights.rows)
            .filter_map(|&(row, is_old, mark)| Some(Tick { row: self.view_index(row, is_old)?, kind: kind(mark) }));
        ticks.collect()
    }

    fn ticks(&self) -> Vec<Tick> {
        let changes = self.layout.changes(self.layout.piece_count() / (2 * MAX_TICKS) + 1);
        let mut ticks: Vec<Tick> = changes.map(|(row, change)| Tick { row, kind: TickKind::Change(change) }).collect();
        ticks.extend(self.mark_ticks(&self.marks.highlights, TickKind::Mark));
        for (index, &pin) in (0..).zip(&self.marks.pins) {
            if let Some((lens, entity)) = self.scene.locate(pin) {
                ticks.extend(self.mark_ticks(&Highlights::of_selection(lens, entity), |_| TickKind::Pin(index)));
            }
        }
        let matched = self.matches.some_rows(MAX_TICKS).map(|(row, is_old)| self.layout.index_of(row, is_old));
        ticks.extend(matched.map(|row| Tick { row, kind: TickKind::Match }));
        ticks
    }
}

fn thinned<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len() / MAX_TICKS + 1)
}
