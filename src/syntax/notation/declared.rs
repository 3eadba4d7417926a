//! The declarative format of a type or attribute.

use super::Parameter;
use crate::ir::Attr;
use crate::syntax::format::grammar::{self, Node, Spacing};
use crate::syntax::{AttrParser, AttrPrinter, PResult};

pub struct DeclaredNotation {
    pub(super) parameters: Vec<Parameter>,
    elements: Vec<Element>,
}

enum Element {
    Space,
    Literal(&'static str),
    /// Parameters with commas between them, after a blank if `is_spaced`. Those at their defaults are left out.
    /// With keys, as `struct(…)` has them, they come in any order.
    Parameters {
        indices: Vec<usize>,
        has_keys: bool,
        is_spaced: bool,
    },
    /// The first branch is printed if any of the anchors is given, unless `is_inverted`.
    Optional {
        anchors: Vec<usize>,
        is_inverted: bool,
        first: Vec<Element>,
        second: Vec<Element>,
    },
}

struct Compiler {
    parameters: Vec<Parameter>,
    anchors: Option<Vec<usize>>,
    spacing: Spacing,
}

impl Compiler {
    fn sequence(&mut self, nodes: &[Node]) -> Option<Vec<Element>> {
        let mut elements = Vec::new();
        for node in nodes {
            match node {
                Node::Literal("\\n") => {}
                &Node::Literal(literal) => {
                    elements.extend(self.spacing.before_literal(literal).then_some(Element::Space));
                    elements.extend((!literal.trim().is_empty()).then_some(Element::Literal(literal)));
                }
                Node::Optional(first, second) => {
                    let (outer, spacing) = (self.anchors.take(), self.spacing);
                    let (first, is_inverted) = (self.sequence(first)?, self.anchors.is_none());
                    // Unlike in an op's format, the first branch leaves no trace in the spacing.
                    self.spacing = spacing;
                    let second = self.sequence(second)?;
                    let anchors = std::mem::replace(&mut self.anchors, outer)?;
                    elements.push(Element::Optional { anchors, is_inverted, first, second });
                }
                _ => {
                    let inner = if let Node::Anchor(inner) = node { inner } else { node };
                    let (indices, has_keys) = (self.indices(inner)?, matches!(inner, Node::Directive("struct", _)));
                    if matches!(node, Node::Anchor(_)) {
                        self.anchors = Some(indices.clone());
                    }
                    elements.push(Element::Parameters { indices, has_keys, is_spaced: self.spacing.before_value() });
                }
            }
        }
        Some(elements)
    }

    /// `None` for a custom directive.
    fn indices(&mut self, node: &Node) -> Option<Vec<usize>> {
        match node {
            Node::Variable(name) => Some(vec![self.parameters.iter().position(|known| known.name == *name)?]),
            Node::Directive("params", _) => Some((0..self.parameters.len()).collect()),
            Node::Directive(name @ ("struct" | "qualified"), inner) => {
                let indices = inner.iter().map(|node| self.indices(node)).collect::<Option<Vec<_>>>()?.concat();
                if *name == "qualified" {
                    indices.iter().for_each(|&index| self.parameters[index].qualify());
                }
                Some(indices)
            }
            _ => None,
        }
    }
}

impl DeclaredNotation {
    /// `None` if a part of the format is C++.
    pub(in crate::syntax) fn compile(format: &'static str, parameters: Vec<Parameter>) -> Option<Self> {
        let mut compiler = Compiler { parameters, anchors: None, spacing: Spacing::START };
        let elements = compiler.sequence(&grammar::read(format).ok()?)?;
        Some(Self { parameters: compiler.parameters, elements })
    }

    pub(super) fn parse(&self, parser: &mut AttrParser) -> PResult<Vec<Attr>> {
        let (at, mut values) = (parser.at(), vec![None; self.parameters.len()]);
        self.parse_elements(&self.elements, parser, &mut values)?;
        let value = |(parameter, value): (&Parameter, Option<Attr>)| {
            let missing = || parser.error_at(at, format!("the parameter '{}' is missing", parameter.name));
            value.or(parameter.default).ok_or_else(missing)
        };
        self.parameters.iter().zip(values).map(value).collect()
    }

    fn parse_elements(
        &self,
        elements: &[Element],
        parser: &mut AttrParser,
        values: &mut [Option<Attr>],
    ) -> PResult<()> {
        for element in elements {
            match element {
                Element::Space => {}
                Element::Literal(literal) => parser.expect(literal)?,
                Element::Parameters { indices, has_keys: true, .. } => self.parse_keyed(indices, parser, values)?,
                Element::Parameters { indices, .. } => {
                    for (position, &index) in indices.iter().enumerate() {
                        let parameter = &self.parameters[index];
                        if position > 0 && !parser.eat(",") {
                            break;
                        }
                        if parameter.default.is_none() || parameter.comes_next(parser) {
                            values[index] = Some(parameter.parse(parser)?);
                        }
                    }
                }
                Element::Optional { first, second, .. } => {
                    let is_first = match first.iter().find(|element| !matches!(element, Element::Space)) {
                        Some(Element::Literal(literal)) => parser.is_at(literal),
                        Some(Element::Parameters { has_keys: true, .. }) => parser.is_at_key(),
                        Some(Element::Parameters { indices, .. }) => {
                            indices.first().is_some_and(|&index| self.parameters[index].comes_next(parser))
                        }
                        _ => false,
                    };
                    self.parse_elements(if is_first { first } else { second }, parser, values)?;
                }
            }
        }
        Ok(())
    }

    fn parse_keyed(&self, indices: &[usize], parser: &mut AttrParser, values: &mut [Option<Attr>]) -> PResult<()> {
        for position in 0..indices.len() {
            let is_next = if position == 0 { parser.is_at_key() } else { parser.eat(",") };
            if !is_next {
                break;
            }
            let key = parser.peek_word();
            let index = indices.iter().find(|&&index| self.parameters[index].name == key && values[index].is_none());
            let &index = index.ok_or_else(|| parser.error(format!("the parameter '{key}' is unknown or repeated")))?;
            parser.word();
            parser.expect("=")?;
            values[index] = Some(self.parameters[index].parse(parser)?);
        }
        Ok(())
    }

    pub(super) fn print(&self, printer: &mut AttrPrinter, values: &[Attr]) {
        self.print_elements(&self.elements, printer, values);
    }

    fn print_elements(&self, elements: &[Element], printer: &mut AttrPrinter, values: &[Attr]) {
        let is_given = |&index: &usize| values.get(index).is_some_and(|&it| Some(it) != self.parameters[index].default);
        for element in elements {
            match element {
                Element::Space => printer.out.push(' '),
                Element::Literal(literal) => printer.out.push_str(literal),
                Element::Parameters { indices, has_keys, is_spaced } => {
                    if *is_spaced && indices.iter().any(is_given) {
                        printer.out.push(' ');
                    }
                    printer.list(indices.iter().copied().filter(is_given), |printer, index| {
                        if *has_keys {
                            printer.out.extend([&self.parameters[index].name, " = "]);
                        }
                        self.parameters[index].print(printer, values[index]);
                    });
                }
                Element::Optional { anchors, is_inverted, first, second } => {
                    let is_first = anchors.iter().any(is_given) != *is_inverted;
                    self.print_elements(if is_first { first } else { second }, printer, values);
                }
            }
        }
    }
}
