//! A graph as an SVG file that stands alone, in the page's light colours.

use crate::snapshot::html::escaped;
use crate::workspace::protocol::{Change, Family, Graph, GraphNode, LABEL_HEIGHT, ROW_HEIGHT, Rect, Shape};
use std::fmt::Write;

const STYLE: &str = "\
text{font:10.5px 'JetBrains Mono',ui-monospace,Menlo,Consolas,monospace;fill:#5a606c}\
.label{font-size:12px}.name{font-weight:600;fill:#1d2129}.end{text-anchor:end}.caption{fill:#0b655d}\
path{fill:none;stroke:#7d828c;marker-end:url(#tip)}marker path{fill:#7d828c;marker-end:none}\
path.back{stroke:#9a3a0b}path.far{marker-end:none}path.erased{stroke:#b1261e}path.dominance{stroke:#6b3cbd}\
.far,.erased,.dominance{stroke-dasharray:4 3}.marked,path.marked{stroke:#3450cf;stroke-width:2}";

/// Those of `.tint-0` and on in `theme.css`.
const TINTS: [&str; 6] = ["#066772", "#a84300", "#a8207b", "#4d6a00", "#6b3cbd", "#775c00"];
const COST_TINTS: [&str; 6] = ["#066772", "#4d6a00", "#775c00", "#a84300", "#b1261e", "#5a606c"];
const LEGEND_ROW: f32 = 20.0;
const LEGEND_WIDTH: f32 = 440.0;

fn change_colour(change: Change) -> &'static str {
    match change {
        Change::Added => "#156c38",
        Change::Erased => "#b1261e",
        Change::Moved => "#6b3cbd",
        Change::Modified => "#865100",
    }
}

fn tint_colour(tint: u32, is_cost: bool) -> &'static str {
    (if is_cost { COST_TINTS } else { TINTS })[tint as usize % TINTS.len()]
}

fn family_colour(family: Family) -> Option<&'static str> {
    match family {
        Family::Contraction => Some("#3450cf"),
        Family::Activation => Some("#9a3a0b"),
        Family::Reduction => Some("#0b655d"),
        Family::Input | Family::Reshaping => None,
    }
}

/// The attributes of a rectangle that is outlined in the colour and washed with it.
fn paint(colour: Option<&str>) -> String {
    match colour {
        Some(colour) => format!("fill=\"{colour}\" fill-opacity=\".12\" stroke=\"{colour}\""),
        None => "fill=\"#1d2129\" fill-opacity=\".025\" stroke=\"#b4b6b9\"".to_owned(),
    }
}

/// `legend` has what each tint stands for.
pub fn to_svg(graph: &Graph, legend: &[String], is_cost: bool) -> String {
    let Rect { x, y, width, height } = graph.bounds;
    let legend_height = legend.len() as f32 * LEGEND_ROW;
    let (y, height) = (y - legend_height, height + legend_height);
    let width = if legend.is_empty() { width } else { width.max(LEGEND_WIDTH) };
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x} {y} {width} {height}\" width=\"{width}\" height=\"{height}\">\n\
         <title>{}</title>\n<style>{STYLE}</style>\n\
         <marker id=\"tip\" viewBox=\"-7 -4 8 8\" markerWidth=\"8\" markerHeight=\"8\" markerUnits=\"userSpaceOnUse\" orient=\"auto\">\
         <path d=\"M-6 -2.5L0 0-6 2.5z\"/></marker>\n\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
        escaped(&graph.title)
    );
    for (tint, meaning) in (0..).zip(legend) {
        let (top, paint) = (y + 8.0 + tint as f32 * LEGEND_ROW, paint(Some(tint_colour(tint, is_cost))));
        let _ = writeln!(
            svg,
            "<g transform=\"translate({x} {top})\"><rect x=\"14\" width=\"12\" height=\"12\" rx=\"3\" {paint}/>\
             <text x=\"32\" y=\"10\">{}</text></g>",
            escaped(meaning)
        );
    }
    graph.nodes.iter().for_each(|node| write_node(&mut svg, node, is_cost));
    for edge in &graph.edges {
        let marked = if edge.is_marked { " marked" } else { "" };
        let _ = writeln!(svg, "<path class=\"{}{marked}\" d=\"{}\"/>", edge.style.name(), edge.path);
    }
    svg + "</svg>\n"
}

fn write_node(svg: &mut String, node: &GraphNode, is_cost: bool) {
    let Rect { x, y, width, height } = node.frame;
    let tint = node.tint.map(|tint| tint_colour(tint, is_cost));
    let colour = node.change.map(change_colour).or(tint).or(node.family.and_then(family_colour));
    let class = match (node.mark, node.change) {
        (Some(_), _) => " class=\"marked\"",
        (_, Some(Change::Erased)) => " class=\"erased\"",
        _ => "",
    };
    let (radius, end) = (if node.shape == Shape::Argument { 13 } else { 6 }, width - 10.0);
    let (dialect, name) = node.split_label();
    let _ = write!(
        svg,
        "<g transform=\"translate({x} {y})\"><title>{}</title>\
         <rect{class} width=\"{width}\" height=\"{height}\" rx=\"{radius}\" {}/>\
         <text class=\"label\" x=\"{}\" y=\"17\">{}<tspan class=\"name\">{}</tspan></text>",
        escaped(&node.label),
        paint(colour),
        node.label_inset(),
        escaped(dialect),
        escaped(name),
    );
    let mut write_text = |class: &str, x: f32, y: f32, text: &str| {
        if !text.is_empty() {
            let _ = write!(svg, "<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{}</text>", escaped(text));
        }
    };
    if node.toggle.is_some() {
        write_text("label", 9.0, 17.0, if node.shape == Shape::Box { "▾" } else { "▸" });
    }
    write_text("end", end, 17.0, &node.detail);
    write_text("caption", node.caption_x, height + 11.0, &node.caption);
    for (index, row) in node.rows.iter().enumerate() {
        let y = LABEL_HEIGHT + index as f32 * ROW_HEIGHT + 10.0;
        write_text("row", 10.0, y, &row.label);
        write_text("end", node.row_width - 10.0, y, &row.detail);
    }
    svg.push_str("</g>\n");
}
