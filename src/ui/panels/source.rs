//! The source that made the IR. A line that has ops is a button, which marks them.

use yew::prelude::*;

use crate::ui::browser::files::{self, Pick};
use crate::ui::ir_view::{mark_name, syntax_class};
use crate::ui::store::{ScrollRequest, Store, use_page};
use crate::ui::widgets::{ListSource, Scroller, use_remote_list};
use crate::workspace::protocol::{Action, Request, Response, SourceRow, Token, Window, counted};

/// The rows above a line that is scrolled to.
const CONTEXT_ROWS: u32 = 4;

#[component]
pub fn SourcePanel() -> Html {
    let (store, state) = use_page();
    let Some(pane) = &state.screen.source else { return Html::default() };
    let choose = store.callback(|store, event: Event| {
        let file = event.target_unchecked_into::<web_sys::HtmlSelectElement>().value();
        store.set_options(|options| (options.source.file, options.source.line) = (file, None));
    });
    let add = store.callback(|store, _| {
        let store = store.clone();
        files::pick(Pick::Files, move |files| store.add_sources(files, Store::refuse_sources));
    });
    let share = store.callback(|store, _: Event| store.set_options(|options| options.source.is_shared ^= true));
    let choice = |(index, file): (u32, &String)| {
        let missing = if index < pane.at_hand { "" } else { " (not added)" };
        html! { <option value={file.clone()} selected={*file == pane.file}>{ file }{ missing }</option> }
    };
    html! {
        <>
            <div class="pane-tools source-tools">
                if !pane.files.is_empty() {
                    <select key={pane.file.clone()} aria-label="Source file" onchange={choose}>
                        { (0..).zip(&pane.files).map(choice).collect::<Html>() }
                    </select>
                }
                <button type="button" class="small" onclick={add}>{ "Add files…" }</button>
                if pane.at_hand > 0 {
                    <label title="Put the source files into links, snapshot files and HTML files">
                        <input type="checkbox" checked={state.options.source.is_shared} onchange={share} />{ "Include when sharing" }
                    </label>
                }
            </div>
            if !pane.note.is_empty() {
                <p class="source-note" role="status">{ &pane.note }</p>
            }
            if pane.line_count > 0 {
                <Listing key={pane.file.clone()} file={pane.file.clone()} total={pane.line_count} focus={pane.focus} />
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ListingProps {
    file: String,
    total: u32,
    focus: u32,
}

#[component]
fn Listing(ListingProps { file, total, focus }: &ListingProps) -> Html {
    let (store, state) = use_page();
    let source = ListSource {
        request: |_, window| Request::SourceRows(window),
        in_response: |response| if let Response::SourceRows(rows) = response { Some(rows) } else { None },
        in_screen: |_| None,
    };
    let (rows, on_window) = use_remote_list(String::new(), source);
    let in_sight = use_mut_ref(Window::default);
    let request = use_memo((*focus, state.screen.view.selection), |&(focus, _)| {
        let row = focus.saturating_sub(1);
        let request = ScrollRequest { top: row.saturating_sub(CONTEXT_ROWS), serial: state.revision };
        (!in_sight.borrow().contains(row)).then_some(request)
    });
    let on_window = on_window.reform(move |window| {
        in_sight.replace(window);
        window
    });
    let picked = state.screen.view.options.source.line;
    let view = |(line, row): (u32, &SourceRow)| {
        let is_picked = picked == Some(line);
        let onclick =
            store.on_click(if is_picked { Action::Select(None) } else { Action::MarkSourceLine(file.clone(), line) });
        let token = |token: &Token| html! { <span class={syntax_class(token.syntax)}>{ &token.text }</span> };
        let (has_ops, ops) = (row.ops > 0, counted(row.ops as usize, "op"));
        html! {
            <@{if has_ops { "button" } else { "div" }} key={line} class="source-line" data-source-line={line.to_string()}
                data-relation={row.mark.map(mark_name)} data-ops={has_ops.then(|| row.ops.to_string())}
                title={has_ops.then_some(ops)} aria-pressed={has_ops.then(|| is_picked.to_string())}
                onclick={has_ops.then_some(onclick)}>
                { row.tokens.iter().map(token).collect::<Html>() }
            </@>
        }
    };
    html! {
        <Scroller class="source-listing" label="Source" total={*total} start={rows.start} {on_window} request={*request}>
            { (rows.start + 1..).zip(&rows.items).map(view).collect::<Html>() }
        </Scroller>
    }
}
