//! Binds a format's names to the op's definition. An error says why the op's syntax cannot be had.

use super::directive::COMMON;
use super::grammar::{self, Node, Spacing};
use super::typing::plan_types;
use super::{Directive, DirectiveArgument, Element, Format, Group, group_named, group_of};
use crate::ir::{
    Arity, AttrDef, AttrSpelling, GroupDef, Ident, OPERAND_SEGMENT_SIZES, OpDef, Presence, RESULT_SEGMENT_SIZES,
};

struct Compiler {
    def: &'static OpDef,
    directives: &'static [Directive],
    spelled_attrs: Vec<&'static str>,
    typed_groups: Vec<Group>,
    has_one_list: bool,
    has_prop_dict: bool,
    anchor: Option<Element>,
    open_groups: u32,
    spacing: Spacing,
}

type Compiled<T> = Result<T, String>;

impl Format {
    pub(in crate::syntax) fn compile(def: &'static OpDef, directives: &'static [Directive]) -> Compiled<Self> {
        let mut compiler = Compiler {
            def,
            directives,
            spelled_attrs: def
                .operands
                .iter()
                .map(|declared| declared.segments)
                .filter(|name| !name.is_empty())
                .collect(),
            typed_groups: Vec::new(),
            has_one_list: false,
            has_prop_dict: false,
            anchor: None,
            open_groups: 0,
            spacing: Spacing::START,
        };
        let elements = compiler.sequence(&grammar::read(def.format)?)?;
        let Compiler { mut spelled_attrs, typed_groups, has_one_list, has_prop_dict, .. } = compiler;
        let spells_sizes = !has_one_list && def.is_inherent(OPERAND_SEGMENT_SIZES);
        spelled_attrs.extend(spells_sizes.then_some(OPERAND_SEGMENT_SIZES));
        spelled_attrs.extend((!typed_groups.contains(&Group::AllResults)).then_some(RESULT_SEGMENT_SIZES));
        let unspelled = def.attrs.iter().map(|attr| attr.name).filter(|name| !spelled_attrs.contains(name));
        let property_attrs: Vec<_> = if has_prop_dict { unspelled.collect() } else { Vec::new() };
        spelled_attrs.extend(&property_attrs);
        let (unwritten_types, infers_results) = plan_types(def, &typed_groups)?;
        Ok(Self { def, elements, unwritten_types, spelled_attrs, property_attrs, has_one_list, infers_results })
    }
}

impl Compiler {
    fn sequence(&mut self, nodes: &[Node]) -> Compiled<Vec<Element>> {
        let mut elements = Vec::new();
        nodes.iter().try_for_each(|node| self.add(node, &mut elements))?;
        Ok(elements)
    }

    fn group_body(&mut self, nodes: &[Node]) -> Compiled<Vec<Element>> {
        self.open_groups += 1;
        self.sequence(nodes).inspect(|_| self.open_groups -= 1)
    }

    fn add(&mut self, node: &Node, elements: &mut Vec<Element>) -> Compiled<()> {
        match node {
            Node::Literal("\\n") => elements.push(Element::Newline),
            &Node::Literal(literal) => {
                elements.extend(self.spacing.before_literal(literal).then_some(Element::Space));
                elements.extend((!literal.trim().is_empty()).then_some(Element::Literal(literal)));
            }
            Node::Anchor(inner) => {
                self.add(inner, elements)?;
                self.anchor = elements.last().cloned();
            }
            Node::Optional(first, second) => elements.push(self.optional_group(first, second)?),
            Node::Clauses(clauses) => {
                let clauses = clauses.iter().map(|clause| self.group_body(clause));
                elements.push(Element::Clauses(clauses.collect::<Compiled<_>>()?));
            }
            _ => {
                let element = self.bind(node, false)?;
                match element {
                    Element::AttrDict { .. } | Element::PropDict => self.spacing.after_dictionary(),
                    Element::Attr { index, .. }
                        if matches!(self.def.attrs[index].rule.spelling, AttrSpelling::Flag) => {}
                    Element::Operands(Group::Declared(declared))
                        if !group_of(self.def, declared).segments.is_empty() =>
                    {
                        return Err("its format has a list of lists of operands".into());
                    }
                    _ => elements.extend(self.spacing.before_value().then_some(Element::Space)),
                }
                self.note(&element);
                elements.push(element);
            }
        }
        Ok(())
    }

    fn optional_group(&mut self, first: &[Node], second: &[Node]) -> Compiled<Element> {
        let outer_anchor = self.anchor.take();
        let first = self.group_body(first)?;
        let is_inverted = self.anchor.is_none();
        let second = self.group_body(second)?;
        let anchor = std::mem::replace(&mut self.anchor, outer_anchor).ok_or("an optional group has no anchor")?;
        if let Some(Element::Custom(directive, _)) = first.iter().find(|element| !matches!(element, Element::Space))
            && directive.starts.is_none()
        {
            return Err(format!("custom<{}> cannot start an optional group", directive.name));
        }
        Ok(Element::Optional { anchor: Box::new(anchor), is_inverted, first, second })
    }

    /// Records what the element spells.
    fn note(&mut self, element: &Element) {
        match *element {
            Element::Attr { name, .. } => self.spelled_attrs.push(name.as_str()),
            Element::Operands(Group::AllOperands) => self.has_one_list = true,
            Element::Types(group, _) => self.typed_groups.push(group),
            Element::FunctionType(inputs, results) => self.typed_groups.extend([inputs, results]),
            Element::PropDict => self.has_prop_dict = true,
            Element::Custom(_, ref arguments) => {
                for argument in arguments {
                    if let DirectiveArgument::Bound(inner) = argument {
                        self.note(inner);
                    }
                }
            }
            _ => {}
        }
    }

    fn bind(&self, node: &Node, is_qualified: bool) -> Compiled<Element> {
        let (name, arguments) = match node {
            Node::Variable(name) => return self.variable(name, is_qualified),
            Node::Directive(name, arguments) => (*name, &arguments[..]),
            _ => return Err("its format has a literal or a group where a name is due".into()),
        };
        Ok(match (name, arguments) {
            ("attr-dict", []) => Element::AttrDict { has_keyword: false },
            ("attr-dict-with-keyword", []) => Element::AttrDict { has_keyword: true },
            ("prop-dict", []) => Element::PropDict,
            ("operands", []) => Element::Operands(Group::AllOperands),
            ("regions", []) => Element::Regions(None),
            ("successors", []) => Element::Successors(None),
            ("qualified", [inner]) => self.bind(inner, true)?,
            ("functional-type", [inputs, results]) => Element::FunctionType(self.group(inputs)?, self.group(results)?),
            ("type", [inner]) => match self.group(inner)? {
                Group::Declared(declared) if !is_qualified && group_of(self.def, declared).arity == Arity::One => {
                    Element::Types(Group::Declared(declared), group_of(self.def, declared).rule.stripped)
                }
                group => Element::Types(group, ""),
            },
            _ => self.directive(name, arguments)?,
        })
    }

    fn directive(&self, written: &str, arguments: &[Node]) -> Compiled<Element> {
        let name = written.strip_prefix("custom<").and_then(|rest| rest.strip_suffix('>'));
        let arity = arguments.iter().filter(|node| !matches!(node, Node::Text(_))).count();
        let fits = |known: &&Directive| Some(known.name) == name && known.arity.is_none_or(|wanted| wanted == arity);
        let directive = self.directives.iter().chain(COMMON).find(fits);
        let directive = directive.ok_or_else(|| format!("its format has {written}, which is C++"))?;
        let argument = |node: &Node| match node {
            Node::Text(text) => Ok(DirectiveArgument::Text(text)),
            Node::Directive("ref", inner) if inner.len() == 1 => self.bind(&inner[0], true).map(DirectiveArgument::Ref),
            _ => self.bind(node, true).map(DirectiveArgument::Bound),
        };
        Ok(Element::Custom(directive, arguments.iter().map(argument).collect::<Compiled<_>>()?))
    }

    fn variable(&self, name: &str, is_qualified: bool) -> Compiled<Element> {
        let position = |declared_groups: &[GroupDef]| declared_groups.iter().position(|declared| declared.name == name);
        let attr = self.def.attrs.iter().position(|attr| attr.name == name);
        let may_be_absent = |attr: &AttrDef| {
            let is_optional = matches!(attr.presence, Presence::Optional | Presence::Implied(_));
            is_optional && self.open_groups == 0 && !matches!(attr.rule.spelling, AttrSpelling::Flag)
        };
        let element = |index| Element::Attr {
            index,
            name: Ident::new(name),
            is_qualified,
            may_be_absent: may_be_absent(&self.def.attrs[index]),
        };
        (attr.map(element))
            .or(position(self.def.operands).map(|declared| Element::Operands(Group::Declared(declared))))
            .or(position(self.def.regions).map(|declared| Element::Regions(Some(declared))))
            .or(position(self.def.successors).map(|declared| Element::Successors(Some(declared))))
            .ok_or_else(|| format!("its format names ${name}, which the op lacks"))
    }

    fn group(&self, node: &Node) -> Compiled<Group> {
        let group = match node {
            Node::Directive("operands", _) => Some(Group::AllOperands),
            Node::Directive("results", _) => Some(Group::AllResults),
            Node::Variable(name) => group_named(self.def, name).map(Group::Declared),
            _ => None,
        };
        group.ok_or_else(|| "its format asks for the type of what is no operand or result".into())
    }
}
