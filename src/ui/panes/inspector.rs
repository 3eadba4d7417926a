//! The pane on the right: what the engine says of the selection and the step.

use yew::prelude::*;

use super::grid::{view_grid, view_point};
use crate::ui::examples::Example;
use crate::ui::modes::Mode;
use crate::ui::store::{Store, use_page, use_store};
use crate::ui::widgets::{Icon, IconButton, RichText, tone_class, tone_icon, use_after_delay, view_heat_map};
use crate::workspace::protocol::{Action, Bar, Direction, Entry, Position, Section, Target};

/// More than fit in the pane. In a large document, the rest of a list follows a moment after the click.
const FIRST_ENTRIES: usize = 30;

#[component]
pub fn Inspector() -> Html {
    let (store, state) = use_page();
    let screen = &state.screen;
    let selection = screen.view.selection;
    let history = |direction| store.on_click(Action::History(direction));
    let is_pinned = selection.is_some_and(|target| screen.view.pins.contains(&target));
    let sections = use_node_ref();
    use_effect_with((sections.clone(), selection), |(sections, _)| {
        sections.cast::<web_sys::Element>().inspect(|sections| sections.set_scroll_top(0));
    });
    let is_whole = use_after_delay(selection) || !state.is_large();
    let view_section = |section: &Section| {
        let mut section = section.clone();
        section.entries.truncate(if is_whole { usize::MAX } else { FIRST_ENTRIES });
        html! { <SectionView {section} /> }
    };
    let is_layout =
        |entry: &Entry| matches!(entry, Entry::Grid(grid) if grid.cells.iter().any(|cell| cell.tint.is_some()));
    let is_wide = screen.inspector.iter().flat_map(|section| &section.entries).any(is_layout);
    html! {
        <section class={classes!("inspector", is_wide.then_some("wide"))} aria-label="Inspector">
            <div class="pane-head">
                <h2>{ "Inspector" }</h2>
                if let Some(target) = selection.filter(|target| !matches!(target, Target::Alias(_))) {
                    <button type="button" class="small" aria-pressed={is_pinned.to_string()}
                        onclick={store.on_click(Action::TogglePin(target))}>{ Icon::PIN.view() }{ "Pin" }</button>
                }
                <IconButton icon={Icon::BACK} label="Back" shortcut="b"
                    enabled={screen.has_previous_selection} onclick={history(Direction::Back)} />
                <IconButton icon={Icon::FORWARD} label="Forward" shortcut="f"
                    enabled={screen.has_next_selection} onclick={history(Direction::Forward)} />
                if state.mode != Mode::Explore {
                    <IconButton icon={Icon::CLOSE} label="Close the inspector" onclick={store.on_click(Action::Select(None))} />
                }
            </div>
            <div ref={sections} class="sections" tabindex="0">
                { screen.inspector.iter().map(view_section).collect::<Html>() }
                if selection.is_none() && screen.view.position.rewrite.is_none() {
                    { about(&screen.document.name) }
                    { guide() }
                }
            </div>
        </section>
    }
}

fn about(name: &str) -> Html {
    let Some(example) = Example::at(name) else { return Html::default() };
    html! { <div class="about"><h3>{ example.field("title") }</h3><p>{ example.field("about") }</p></div> }
}

fn guide() -> Html {
    html! {
        <dl class="guide">
            <dt>{ "Click a " }<code class="s-value">{ "%value" }</code></dt>
            <dd>{ "Its definition and every use light up." }</dd>
            <dt>{ "Click an " }<code class="s-op">{ "op" }</code></dt>
            <dd>{ "See its operands, users and region, and why a pass changed it or left it alone." }</dd>
            <dt>{ "Step" }</dt>
            <dd>
                <kbd>{ "[" }</kbd>{ " " }<kbd>{ "]" }</kbd>{ " by pass, " }
                <kbd>{ "," }</kbd>{ " " }<kbd>{ "." }</kbd>{ " by rewrite, " }<kbd>{ "?" }</kbd>{ " for all keys." }
            </dd>
            <dt>{ "Bring your own" }</dt>
            <dd>
                { "Paste or drop MLIR in any dialect, or the log of " }<code>{ "--mlir-print-ir-after-all" }</code>
                { ". It never leaves this tab." }
            </dd>
        </dl>
    }
}

#[derive(Properties, PartialEq)]
pub struct SectionViewProps {
    pub section: Section,
}

#[component]
pub fn SectionView(SectionViewProps { section }: &SectionViewProps) -> Html {
    let store = use_store();
    html! {
        <div class={classes!("section", tone_class(section.tone))}>
            <h3 class={classes!(section.title.starts_with("get").then_some("query"))}>
                { tone_icon(section.tone) }<span>{ &section.title }</span>{ " " }<span class="quiet">{ &section.summary }</span>
            </h3>
            { section.entries.iter().map(|entry| view_entry(&store, entry)).collect::<Html>() }
        </div>
    }
}

fn view_entry(store: &Store, entry: &Entry) -> Html {
    match entry {
        Entry::Line(text) => html! { <p><RichText text={text.clone()} /></p> },
        Entry::Field(key, value) => html! {
            <p class="field"><span class="quiet">{ key }{ " " }</span><span><RichText text={value.clone()} /></span></p>
        },
        Entry::Preformatted(text) => html! { <pre>{ text }</pre> },
        Entry::Histogram { low, high, counts } => view_histogram(low, high, counts),
        Entry::Heat(map, label) => view_heat_map(map, Some(label)),
        Entry::Chart(bars, most) => html! { <Chart bars={bars.clone()} most={most.clone()} /> },
        Entry::Grid(grid) => view_grid(store, grid),
        Entry::Point(axes) => view_point(store, axes),
    }
}

fn view_histogram(low: &str, high: &str, counts: &[u32]) -> Html {
    let most = u64::from(counts.iter().copied().max().unwrap_or(0).max(1));
    let view_bar = |(index, count): (usize, &u32)| {
        // Rounded up, so that a lone outlier still shows.
        let height = (u64::from(*count) * 40).div_ceil(most);
        html! { <rect x={(index * 10).to_string()} y={(40 - height).to_string()} width="9" height={height.to_string()} /> }
    };
    let listed = counts.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    html! {
        <figure class="histogram">
            <svg role="img" aria-label={format!("Histogram from {low} to {high}: {listed}")}
                viewBox={format!("0 0 {} 40", counts.len() * 10)} preserveAspectRatio="none">
                { counts.iter().enumerate().map(view_bar).collect::<Html>() }
            </svg>
            <figcaption><span>{ low }</span><span>{ high }</span></figcaption>
        </figure>
    }
}

#[derive(Properties, PartialEq)]
struct ChartProps {
    bars: Vec<Bar>,
    most: String,
}

/// The bars are no tab stops: the timeline, and the links under the chart, reach the steps by keyboard.
#[component]
fn Chart(ChartProps { bars, most }: &ChartProps) -> Html {
    let store = use_store();
    let view_bar = |(index, bar): (usize, &Bar)| {
        let (x, height) = ((index * 10).to_string(), (bar.height * 40).div_ceil(1000));
        let onclick = store.on_click(Action::Go(Position { step: bar.step, rewrite: None }));
        html! {
            <g class={classes!("bar", bar.is_current.then_some("current"), bar.is_partial.then_some("partial"))} {onclick}>
                <title>{ &bar.label }</title>
                <rect class="column" x={x.clone()} width="10" height="40" />
                <rect {x} y={(40 - height).to_string()} width="9" height={height.to_string()} />
            </g>
        }
    };
    html! {
        <figure class="histogram">
            <svg role="img" aria-label={format!("A bar for each step; the highest is {most}")}
                viewBox={format!("0 0 {} 40", bars.len() * 10)} preserveAspectRatio="none">
                { bars.iter().enumerate().map(view_bar).collect::<Html>() }
            </svg>
            <figcaption><span>{ "first step" }</span><span>{ format!("highest: {most}") }</span><span>{ "last" }</span></figcaption>
        </figure>
    }
}
