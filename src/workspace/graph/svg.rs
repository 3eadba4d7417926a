//! A graph as an SVG file that stands alone.

use crate::snapshot::html::escaped;
use crate::workspace::protocol::{Change, EdgeStyle, Graph, GraphNode, Rect, Shape};
use std::fmt::Write;

const STYLE: &str = "\
text{font:600 12px ui-monospace,'JetBrains Mono',Menlo,Consolas,monospace;fill:#1d2129}\
.detail{font-weight:400;font-size:10px;fill:#5a606c}\
rect{fill:#fff;stroke:#9a9da4}.box{fill:#1d2129;fill-opacity:.03}\
path{fill:none;stroke:#7d828c;marker-end:url(#tip)}marker path{fill:#7d828c;marker-end:none}\
.dashed{stroke-dasharray:4 3}.marked{stroke:#3450cf;stroke-width:2}\
.added{fill:#e9f7ed;stroke:#156c38}.erased{fill:#fdeeec;stroke:#b1261e;stroke-dasharray:4 3}\
.moved{fill:#f4effd;stroke:#6b3cbd}.modified{fill:#fdf4e1;stroke:#865100}";

pub fn to_svg(graph: &Graph) -> String {
    let Rect { x, y, width, height } = graph.bounds;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x} {y} {width} {height}\" width=\"{width}\" height=\"{height}\">\n\
         <title>{}</title>\n<style>{STYLE}</style>\n\
         <marker id=\"tip\" viewBox=\"-7 -4 8 8\" markerWidth=\"8\" markerHeight=\"8\" markerUnits=\"userSpaceOnUse\" orient=\"auto\">\
         <path d=\"M-6 -2.5L0 0-6 2.5z\"/></marker>\n",
        escaped(&graph.title)
    );
    let (boxes, leaves): (Vec<_>, Vec<_>) = graph.nodes.iter().partition(|node| node.shape == Shape::Box);
    boxes.into_iter().for_each(|node| write_node(&mut svg, node));
    for edge in &graph.edges {
        let (dashed, marked) =
            (if edge.style == EdgeStyle::Flow { "" } else { "dashed" }, if edge.is_marked { " marked" } else { "" });
        let _ = writeln!(svg, "<path class=\"{dashed}{marked}\" d=\"{}\"/>", edge.path);
    }
    leaves.into_iter().for_each(|node| write_node(&mut svg, node));
    svg + "</svg>\n"
}

fn write_node(svg: &mut String, node: &GraphNode) {
    let Rect { x, y, width, height } = node.frame;
    let class = match node.change {
        _ if node.shape == Shape::Box => "box",
        Some(Change::Added) => "added",
        Some(Change::Erased) => "erased",
        Some(Change::Moved) => "moved",
        Some(Change::Modified) => "modified",
        None => "",
    };
    let (marked, radius) =
        (if node.mark.is_some() { " marked" } else { "" }, if node.shape == Shape::Argument { 12 } else { 6 });
    let detail_place = if node.shape == Shape::Box { "dx=\"8\"" } else { "x=\"11\" dy=\"14\"" };
    let _ = writeln!(
        svg,
        "<g transform=\"translate({x} {y})\"><rect class=\"{class}{marked}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\"/>\
         <text x=\"11\" y=\"17\">{}<tspan class=\"detail\" {detail_place}>{}</tspan></text></g>",
        escaped(&node.label),
        escaped(&node.detail)
    );
}
