//! What the module costs: totals, a table that sorts, and the engine's sections on memory and on the steps.

use yew::prelude::*;

use crate::ui::panes::SectionView;
use crate::ui::store::{Store, use_page};
use crate::ui::widgets::RichText;
use crate::workspace::protocol::{COST_TINTS, CostColumn, CostOptions, CostRow, CostRows};

const TOTALS: [&str; 3] = ["FLOPs", "Bytes moved", "Peak memory"];
const GROUPINGS: [(CostRows, &str); 5] = [
    (CostRows::Name, "Op name"),
    (CostRows::Scope, "Scope"),
    (CostRows::Line, "Line"),
    (CostRows::Function, "Function"),
    (CostRows::Op, "Op"),
];

fn choose(store: &Store, cost: CostOptions) -> Callback<MouseEvent> {
    store.callback(move |store, _| store.set_options(|options| options.cost = cost))
}

fn choice(label: &'static str, is_chosen: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="small" aria-pressed={is_chosen.to_string()} {onclick}>{ label }</button> }
}

#[component]
pub fn CostPanel() -> Html {
    let (store, state) = use_page();
    let Some(pane) = &state.screen.cost else { return Html::default() };
    let (cost, tint) = (state.screen.view.options.cost, &state.screen.view.options.tint);
    let tint_choice = |(name, label): (&'static str, &'static str)| {
        let next = if tint == name { "" } else { name };
        choice(
            label,
            tint == name,
            store.callback(move |store, _| store.set_options(|options| options.tint = next.into())),
        )
    };
    let heading = |sort: CostColumn, label: &'static str| {
        let is_sorted = sort == cost.sort;
        let order = if (sort == CostColumn::Label) == cost.reversed { "descending" } else { "ascending" };
        let onclick = choose(&store, CostOptions { sort, reversed: is_sorted && !cost.reversed, ..cost });
        html! { <th scope="col" aria-sort={is_sorted.then_some(order)}><button type="button" {onclick}>{ label }</button></th> }
    };
    html! {
        <div class="panel-body cost" tabindex="0">
            <dl class="totals">
                for (name, total) in TOTALS.into_iter().zip(&pane.totals) {
                    <div><dt>{ name }</dt><dd>{ total }</dd></div>
                }
            </dl>
            for caveat in &pane.caveats {
                <p class="caveat tone-warning"><RichText text={caveat.clone()} /></p>
            }
            <div class="choices" role="group" aria-label="Tint by">
                <span class="quiet">{ "Tint by" }</span>{ COST_TINTS.into_iter().map(tint_choice).collect::<Html>() }
            </div>
            <div class="choices" role="group" aria-label="Sum by">
                <span class="quiet">{ "Sum by" }</span>
                for (by, label) in GROUPINGS {
                    { choice(label, by == cost.by, choose(&store, CostOptions { by, ..cost })) }
                }
            </div>
            <div class="table" tabindex="0">
                <table aria-label="Cost">
                    <thead>
                        <tr>
                            { heading(CostColumn::Label, "Name") }{ heading(CostColumn::Flops, "FLOPs") }
                            { heading(CostColumn::Bytes, "Bytes") }{ heading(CostColumn::Runs, "Runs") }
                        </tr>
                    </thead>
                    <tbody>{ pane.rows.iter().map(view_row).collect::<Html>() }</tbody>
                </table>
                if !pane.remark.is_empty() {
                    <p class="quiet">{ &pane.remark }</p>
                }
            </div>
            for section in &pane.sections {
                <SectionView section={section.clone()} />
            }
        </div>
    }
}

fn view_row(row: &CostRow) -> Html {
    html! {
        <tr>
            <th scope="row">
                <svg aria-hidden="true" viewBox="0 0 1000 1" preserveAspectRatio="none"><rect width={row.share.to_string()} height="1" /></svg>
                <RichText text={row.label.clone()} />
            </th>
            for figure in &row.figures {
                <td>{ figure }</td>
            }
        </tr>
    }
}
