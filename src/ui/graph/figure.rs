//! The graph's nodes and edges. Panning only moves the view box around them, so they do not render again.

use std::rc::Rc;

use yew::prelude::*;

use crate::ui::store::{Store, use_store};
use crate::workspace::protocol::{
    Action, Change, Graph, GraphEdge, GraphNode, GraphRow, LABEL_HEIGHT, Mark, ROW_HEIGHT, Shape,
};

#[derive(Properties)]
pub struct FigureProps {
    pub graph: Rc<Graph>,
}

impl PartialEq for FigureProps {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.graph, &other.graph)
    }
}

#[component]
pub fn Figure(FigureProps { graph }: &FigureProps) -> Html {
    let store = use_store();
    html! {
        <>
            <marker id="edge-tip" viewBox="-7 -4 8 8" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
                <path d="M-6 -2.8L0 0-6 2.8z" />
            </marker>
            <marker id="edge-root" viewBox="-4 -4 8 8" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse">
                <circle r="3" />
            </marker>
            if graph.nodes.is_empty() {
                <path class="overview" d={graph.overview.clone()} />
            }
            <g>{ graph.nodes.iter().map(|node| view_node(&store, node)).collect::<Html>() }</g>
            <g>{ graph.edges.iter().map(view_edge).collect::<Html>() }</g>
        </>
    }
}

fn view_edge(edge: &GraphEdge) -> Html {
    html! { <path class={classes!("edge", edge.style.name(), edge.is_marked.then_some("marked"))} d={edge.path.clone()} /> }
}

/// Its name, and a sign that says what its colour says.
fn change_words(change: Change) -> (&'static str, &'static str) {
    match change {
        Change::Added => ("added", "+"),
        Change::Erased => ("erased", "−"),
        Change::Moved => ("moved", "↕"),
        Change::Modified => ("modified", "~"),
    }
}

pub fn view_text(class: &'static str, x: f32, y: f32, text: &str) -> Html {
    if text.is_empty() {
        Html::default()
    } else {
        html! { <text {class} x={x.to_string()} y={y.to_string()}>{ text }</text> }
    }
}

fn view_node(store: &Store, node: &GraphNode) -> Html {
    let (frame, change) = (node.frame, node.change.map(change_words));
    let mark = node.mark.map(|mark| match mark {
        Mark::Selected | Mark::Definition => "selected",
        Mark::DefiningOp => "source",
        Mark::Use | Mark::User => "user",
        Mark::ParentRegion | Mark::Related => "related",
    });
    let shape = match node.shape {
        Shape::Plain => None,
        Shape::Argument => Some("argument"),
        Shape::Box => Some("box"),
        Shape::Folded => Some("folded"),
    };
    let tint = node.tint.map(|tint| format!("tinted tint-{}", tint % 6));
    let class = classes!("node", shape, node.family.map(|family| family.name()), tint);
    // A group is nothing to select, so a click unfolds it. Only its arrow folds it, or each missed drag would.
    let click = node.target.map(Action::Reveal).or(node.toggle.clone().filter(|_| node.shape != Shape::Box));
    let (dialect, name) = node.split_label();
    html! {
        <g key={node.index} {class} transform={format!("translate({} {})", frame.x, frame.y)}
            data-node={node.label.clone()} data-node-change={change.map(|change| change.0)} data-relation={mark}>
            if node.is_repeated && node.shape == Shape::Folded {
                <path class="stack" d={format!("M5 -3H{}q6 0 6 6V{}", frame.width - 3.0, frame.height - 5.0)} />
            }
            <rect width={frame.width.to_string()} height={frame.height.to_string()}
                rx={if node.shape == Shape::Argument { "13" } else { "6" }} onclick={click.map(|click| store.on_click(click))} />
            <text class="node-name" x={node.label_inset().to_string()} y="17"><tspan>{ dialect }</tspan>{ name }</text>
            { view_text("end", frame.width - 10.0, 17.0, &node.detail) }
            { node.rows.iter().enumerate().map(|(index, row)| view_row(store, row, index, node.row_width)).collect::<Html>() }
            { view_text("shapes", node.caption_x, frame.height + 11.5, &node.caption) }
            if let Some((_, sign)) = change {
                <circle class="badge" r="7" />
                <text class="sign" y="4">{ sign }</text>
            }
            if let Some(action) = &node.toggle {
                { view_toggle(store, node, action) }
            }
        </g>
    }
}

fn view_row(store: &Store, row: &GraphRow, index: usize, width: f32) -> Html {
    let change = row.change.map(change_words);
    let class = classes!(if row.is_edge { "input" } else { "weight" }, row.is_marked.then_some("marked"));
    html! {
        <g {class} transform={format!("translate(0 {})", LABEL_HEIGHT + index as f32 * ROW_HEIGHT - 1.0)}
            data-node-change={change.map(|change| change.0)}
            onclick={row.target.map(|target| store.on_click(Action::Reveal(target)))}>
            <path d={format!("M3 0H{}v{}H3z", width - 3.0, ROW_HEIGHT - 1.0)} />
            { view_text("start", 10.0, 11.5, &row.label) }
            { view_text("end", width - 10.0, 11.5, &row.detail) }
            { view_text("row-sign", -9.0, 11.5, change.map_or("", |change| change.1)) }
        </g>
    }
}

fn view_toggle(store: &Store, node: &GraphNode, action: &Action) -> Html {
    let (is_open, pressed) = (node.shape == Shape::Box, action.clone());
    let onkeydown = store.callback(move |store, event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | " ") {
            event.prevent_default();
            store.act(pressed.clone());
        }
    });
    html! {
        <g class="toggle" role="button" tabindex="0" onclick={store.on_click(action.clone())} {onkeydown}>
            <title>{ if is_open { "Fold " } else { "Unfold " }.to_owned() + &node.label }</title>
            <rect x="2" y="2" width="22" height="22" rx="4" />
            <path d={if is_open { "M9 11l4 4 4-4" } else { "M11.5 9l4 4-4 4" }} />
        </g>
    }
}
