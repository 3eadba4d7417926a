//! A lesson's words.

use yew::prelude::*;
use yew::virtual_dom::VTag;

use crate::workspace::protocol::{Node, NodeKind};

pub fn view_prose(nodes: &[Node]) -> Html {
    nodes.iter().map(view_node).collect()
}

fn view_node(Node { kind, text, children }: &Node) -> Html {
    let (name, attribute) = match kind {
        NodeKind::Text => return html! { text.as_str() },
        NodeKind::Code => ("code", None),
        NodeKind::Strong => ("strong", None),
        NodeKind::Emphasis => ("em", None),
        NodeKind::Link => ("a", Some("href")),
        NodeKind::Break => ("br", None),
        NodeKind::Paragraph => ("p", None),
        NodeKind::Subheading => ("h4", None),
        NodeKind::Listing => ("pre", None),
        NodeKind::Quote => ("blockquote", None),
        NodeKind::Rule => ("hr", None),
        NodeKind::Bullets => ("ul", None),
        NodeKind::Numbers => ("ol", Some("start")),
        NodeKind::Item => ("li", None),
        NodeKind::Table => ("table", None),
        NodeKind::Row => ("tr", None),
        NodeKind::HeadCell => ("th", Some("class")),
        NodeKind::Cell => ("td", Some("class")),
    };
    let mut tag = VTag::new(name);
    if let Some(attribute) = attribute {
        tag.add_attribute(attribute, text.clone());
    }
    if *kind == NodeKind::Link {
        tag.add_attribute("target", "_blank");
        tag.add_attribute("rel", "noopener noreferrer");
    }
    tag.add_child(view_prose(children));
    tag.into()
}
