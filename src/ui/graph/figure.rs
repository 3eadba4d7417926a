//! The graph's nodes and edges. Panning only moves the view box around them, so they do not render again.

use std::rc::Rc;

use yew::prelude::*;

use crate::ui::store::{Store, use_store};
use crate::workspace::protocol::{Action, Change, EdgeStyle, Graph, GraphEdge, GraphNode, Mark, Shape};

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
    let nodes = |boxes: bool| {
        graph
            .nodes
            .iter()
            .filter(|node| (node.shape == Shape::Box) == boxes)
            .map(|node| view_node(&store, node))
            .collect::<Html>()
    };
    html! {
        <>
            <marker id="edge-tip" viewBox="-7 -4 8 8" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
                <path d="M-6 -2.5L0 0-6 2.5z" />
            </marker>
            if graph.nodes.is_empty() {
                <path class="overview" d={graph.overview.clone()} />
            }
            <g>{ nodes(true) }</g>
            <g>{ graph.edges.iter().map(view_edge).collect::<Html>() }</g>
            <g>{ nodes(false) }</g>
        </>
    }
}

fn view_edge(edge: &GraphEdge) -> Html {
    let style = match edge.style {
        EdgeStyle::Flow => None,
        EdgeStyle::Erased => Some("erased"),
        EdgeStyle::Dominance => Some("dominance"),
    };
    html! { <path class={classes!("edge", style, edge.is_marked.then_some("marked"))} d={edge.path.clone()} /> }
}

fn view_node(store: &Store, node: &GraphNode) -> Html {
    let (frame, is_box) = (node.frame, node.shape == Shape::Box);
    // The sign says what the colour says.
    let change = node.change.map(|change| match change {
        Change::Added => ("added", "+"),
        Change::Erased => ("erased", "−"),
        Change::Moved => ("moved", "↕"),
        Change::Modified => ("modified", "~"),
    });
    let mark = node.mark.map(|mark| match mark {
        Mark::Selected | Mark::Definition => "selected",
        Mark::DefiningOp => "source",
        Mark::Use | Mark::User => "user",
        Mark::ParentRegion | Mark::Related => "related",
    });
    let class = classes!("node", is_box.then_some("box"), node.tint.map(|tint| format!("tinted tint-{}", tint % 6)));
    let toggle = node.fold.map(|fold| {
        html! {
            <g class="toggle" transform={format!("translate({} 3)", frame.width - 23.0)} onclick={store.on_click(Action::ToggleFold(fold))}>
                <title>{ if is_box { "Fold" } else { "Unfold" } }</title>
                <rect width="20" height="20" rx="4" />
                <path d={if is_box { "M6 10h8" } else { "M6 10h8M10 6v8" }} />
            </g>
        }
    });
    html! {
        <g key={format!("{:?}", node.target)} {class} transform={format!("translate({} {})", frame.x, frame.y)}
            data-node={node.label.clone()} data-node-change={change.map(|change| change.0)} data-relation={mark}>
            <rect width={frame.width.to_string()} height={frame.height.to_string()}
                rx={if node.shape == Shape::Argument { "12" } else { "6" }} onclick={store.on_click(Action::Reveal(node.target))} />
            <text x="11" y="17" class={classes!((node.shape == Shape::Argument).then_some("argument"))}>
                { &node.label }
                <tspan class="detail" x={(!is_box).then_some("11")} dx={(is_box && !node.label.is_empty()).then_some("8")} dy={(!is_box).then_some("14")}>
                    { &node.detail }
                </tspan>
            </text>
            if let Some((_, sign)) = change {
                <circle class="badge" r="7" />
                <text class="sign" y="4">{ sign }</text>
            }
            { toggle }
        </g>
    }
}
