//! Turns a format's text into elements. Formats are the project's own, so a fault in one panics, and a test compiles them all.

use super::{Element, Format, Group, MAX_PORTS, TypeSource};
use crate::ir::{AttrSpelling, Ident, OPERAND_SEGMENT_SIZES, OpDef, Port, Trait};

struct Compiler {
    def: &'static OpDef,
    rest: &'static str,
    spelled_attrs: Vec<&'static str>,
    typed_groups: Vec<Group>,
    has_one_list: bool,
    anchor: Option<Element>,
    // MLIR decides spacing from the format alone, with these two bits of state.
    wants_space: bool,
    follows_punctuation: bool,
}

impl Format {
    pub(in crate::syntax) fn compile(def: &'static OpDef) -> Self {
        let mut compiler = Compiler {
            def,
            rest: def.format.trim(),
            spelled_attrs: vec![OPERAND_SEGMENT_SIZES],
            typed_groups: Vec::new(),
            has_one_list: false,
            anchor: None,
            wants_space: true,
            follows_punctuation: false,
        };
        let elements = compiler.elements();
        assert!(compiler.rest.is_empty(), "{}: stray ')' in the format", def.name);
        let ports = def.operands.len() + def.results.len();
        assert!(ports <= MAX_PORTS, "{}: too many groups for a format", def.name);
        let type_sources = (0..ports).map(|port| compiler.type_source(port)).collect();
        Self { def, elements, type_sources, spelled_attrs: compiler.spelled_attrs, has_one_list: compiler.has_one_list }
    }
}

pub(super) fn port_of(def: &OpDef, port: usize) -> &Port {
    def.operands.get(port).unwrap_or_else(|| &def.results[port - def.operands.len()])
}

impl Compiler {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expect(&mut self, token: &str) {
        assert!(self.eat(token), "{}: expected '{token}' in the format, at: {}", self.def.name, self.rest);
    }

    fn name(&mut self) -> &'static str {
        self.expect("$");
        let len = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len());
        let name = &self.rest[..len];
        self.eat(name);
        name
    }

    fn port_named(&self, name: &str) -> Option<usize> {
        self.def.operands.iter().chain(self.def.results).position(|port| port.name == name)
    }

    fn elements(&mut self) -> Vec<Element> {
        let mut elements = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            self.element(&mut elements);
            if self.eat("^") {
                self.anchor = elements.last().cloned();
            }
        }
        elements
    }

    fn element(&mut self, elements: &mut Vec<Element>) {
        if let Some((literal, rest)) = self.rest.strip_prefix('`').and_then(|rest| rest.split_once('`')) {
            self.rest = rest.trim_start();
            return self.literal(literal, elements);
        }
        if self.eat("(") {
            return elements.push(self.optional_group());
        }
        if self.eat("attr-dict") {
            self.follows_punctuation = false;
            return elements.push(Element::AttrDict { has_keyword: self.eat("-with-keyword") });
        }
        let element = self.variable_or_directive();
        let is_silent = matches!(element, Element::Attr(index, _) if matches!(self.def.attrs[index].rule.spelling, AttrSpelling::Flag));
        if !is_silent {
            elements.extend((self.wants_space || !self.follows_punctuation).then_some(Element::Space));
            (self.wants_space, self.follows_punctuation) = (true, false);
        }
        elements.push(element);
    }

    fn literal(&mut self, literal: &'static str, elements: &mut Vec<Element>) {
        if matches!(literal, "" | " ") {
            elements.extend((literal == " ").then_some(Element::Space));
            (self.wants_space, self.follows_punctuation) = (false, literal.is_empty());
            return;
        }
        let hugging = if self.follows_punctuation { ">)}]," } else { "<>(){}[]," };
        let is_spaced = literal.len() > 1 || !hugging.contains(literal);
        elements.extend((self.wants_space && is_spaced).then_some(Element::Space));
        elements.push(Element::Literal(literal));
        self.wants_space = literal.len() > 1 || !"<({[".contains(literal);
        self.follows_punctuation = !literal.starts_with(|c: char| c.is_alphabetic() || c == '_');
    }

    fn optional_group(&mut self) -> Element {
        let outer_anchor = self.anchor.take();
        let present = self.elements();
        self.expect(")");
        let anchor = std::mem::replace(&mut self.anchor, outer_anchor);
        let mut absent = Vec::new();
        if self.eat(":") {
            self.expect("(");
            absent = self.elements();
            self.expect(")");
        }
        self.expect("?");
        let anchor = anchor.unwrap_or_else(|| panic!("{}: an optional group needs an anchor", self.def.name));
        Element::Optional { anchor: Box::new(anchor), present, absent }
    }

    fn variable_or_directive(&mut self) -> Element {
        if self.eat("operands") {
            self.has_one_list = true;
            return Element::Operands(Group::AllOperands);
        }
        if self.eat("index-list(") {
            let operands = self.name();
            self.expect(",");
            let entries = self.name();
            self.expect(")");
            self.spelled_attrs.push(entries);
            let port =
                self.port_named(operands).unwrap_or_else(|| panic!("{}: the op lacks ${operands}", self.def.name));
            return Element::IndexList(port, entries);
        }
        if self.eat("type(") {
            return Element::Types(self.typed_group(")"));
        }
        if self.eat("functional-type(") {
            return Element::FunctionType(self.typed_group(","), self.typed_group(")"));
        }
        let (def, name) = (self.def, self.name());
        let position = |ports: &[Port]| ports.iter().position(|port| port.name == name);
        if let Some(index) = def.attrs.iter().position(|attr| attr.name == name) {
            self.spelled_attrs.push(name);
            return Element::Attr(index, Ident::new(name));
        }
        (position(def.operands).map(|port| Element::Operands(Group::Port(port))))
            .or(position(def.regions).map(Element::Region))
            .or(position(def.successors).map(Element::Successor))
            .unwrap_or_else(|| panic!("{}: the format names ${name}, which the op lacks", def.name))
    }

    fn typed_group(&mut self, end: &str) -> Group {
        let group = if self.eat("operands") {
            Group::AllOperands
        } else if self.eat("results") {
            Group::AllResults
        } else {
            let name = self.name();
            Group::Port(self.port_named(name).unwrap_or_else(|| panic!("{}: ${name} has no type", self.def.name)))
        };
        self.expect(end);
        self.typed_groups.push(group);
        group
    }

    fn type_source(&self, port: usize) -> TypeSource {
        let def = self.def;
        let is_written = |port: usize| {
            let all = if port < def.operands.len() { Group::AllOperands } else { Group::AllResults };
            self.typed_groups.contains(&Group::Port(port)) || self.typed_groups.contains(&all)
        };
        if is_written(port) {
            return TypeSource::Written;
        }
        if let Some((source, map)) = port_of(def, port).derived {
            return self
                .port_named(source)
                .map_or(TypeSource::OfAttr(source, map), |source| TypeSource::OfPort(source, map));
        }
        if let Some(only) = port_of(def, port).rule.only {
            return TypeSource::Fixed(only());
        }
        let peers = if def.traits.contains(&Trait::SameOperandsAndResultType) {
            def.operands.len() + def.results.len()
        } else if def.traits.contains(&Trait::SameTypeOperands) {
            def.operands.len()
        } else {
            0
        };
        let peer = (0..peers).find(|&peer| port < peers && is_written(peer));
        let peer =
            peer.unwrap_or_else(|| panic!("{}: nothing gives the type of ${}", def.name, port_of(def, port).name));
        TypeSource::SameAs(peer)
    }
}
