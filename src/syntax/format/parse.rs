//! Reads an op by its format.

use super::compile::port_of;
use super::{Element, Format, Group, TypeSource};
use crate::ir::{Arity, Attr, AttrDef, AttrSpelling, Block, Region, Trait, Type};
use crate::syntax::{AttrParser, OpParser, OpState, Operands, PResult};
use smallvec::SmallVec;
use std::ops::Range;

type Types = SmallVec<[Type; 4]>;

/// What has been read, in the format's order, with the group that each run belongs to.
#[derive(Default)]
struct Found<'a> {
    operands: Operands<'a>,
    operand_runs: SmallVec<[(Group, Range<usize>); 4]>,
    types: Types,
    type_runs: SmallVec<[(Group, Range<usize>); 4]>,
    regions: SmallVec<[(usize, Region); 2]>,
    successors: SmallVec<[(usize, Block); 2]>,
}

#[inline]
fn run_of(runs: &[(Group, Range<usize>)], wanted: Group) -> Option<Range<usize>> {
    runs.iter().find(|(group, _)| *group == wanted).map(|(_, range)| range.clone())
}

impl Found<'_> {
    #[inline]
    fn types_of(&self, group: Group) -> Option<&[Type]> {
        run_of(&self.type_runs, group).map(|range| &self.types[range])
    }

    fn add_types(&mut self, group: Group, types: &[Type]) {
        self.type_runs.push((group, self.types.len()..self.types.len() + types.len()));
        self.types.extend_from_slice(types);
    }
}

impl Format {
    pub(in crate::syntax) fn parse(&self, parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
        let mut found = Found::default();
        self.parse_elements(&self.elements, parser, state, &mut found)?;
        self.add_operands(parser, state, &found)?;
        match found.types_of(Group::AllResults) {
            Some(types) => state.results.extend_from_slice(types),
            None => {
                for port in self.def.operands.len()..self.type_sources.len() {
                    let types = self.port_types(port, parser, state, &found)?;
                    state.results.extend_from_slice(&types);
                }
            }
        }
        found.successors.sort_by_key(|&(port, _)| port);
        state.successors.extend(found.successors.iter().map(|&(_, block)| block));
        for (index, port) in self.def.regions.iter().enumerate() {
            let before = state.regions.len();
            state.regions.extend(found.regions.iter().filter(|&&(owner, _)| owner == index).map(|&(_, region)| region));
            if port.arity == Arity::One && state.regions.len() == before {
                state.regions.push(parser.ir.allocate_region());
            }
        }
        Ok(())
    }

    fn arity(&self, group: Group) -> Arity {
        if let Group::Port(port) = group { port_of(self.def, port).arity } else { Arity::Variadic }
    }

    fn parse_elements<'a>(
        &self,
        elements: &[Element],
        parser: &mut OpParser<'a>,
        state: &mut OpState,
        found: &mut Found<'a>,
    ) -> PResult<()> {
        for element in elements {
            match *element {
                Element::Space => {}
                Element::Literal(literal) => parser.expect(literal)?,
                Element::Operands(group) => {
                    let start = found.operands.len();
                    match self.arity(group) {
                        Arity::Variadic => parser.extend_operands(&mut found.operands)?,
                        Arity::Optional if parser.peek() != b'%' => {}
                        _ => found.operands.push(parser.operand()?),
                    }
                    found.operand_runs.push((group, start..found.operands.len()));
                }
                Element::IndexList(port, name) => {
                    let start = found.operands.len();
                    let entries = parser.index_list(["[", "]"], &mut found.operands)?;
                    state.set_attr(name, Attr::i64_array(&entries));
                    found.operand_runs.push((Group::Port(port), start..found.operands.len()));
                }
                Element::Types(group) => match self.arity(group) {
                    Arity::Variadic | Arity::Optional if !parser.is_at_type() => {}
                    Arity::Variadic => found.add_types(group, &parser.type_list()?),
                    _ => found.add_types(group, &[parser.ty()?]),
                },
                Element::FunctionType(from, to) => {
                    let (inputs, results) = parser.function_type()?;
                    found.add_types(from, inputs);
                    found.add_types(to, results);
                }
                Element::Attr(index, name) => state.push_attr(name, parse_attr(parser, &self.def.attrs[index])?),
                Element::AttrDict { has_keyword: false } => parser.attr_dict(state)?,
                Element::AttrDict { has_keyword: true } => parser.attr_dict_with_keyword(state)?,
                Element::Region(port) => loop {
                    found.regions.push((port, self.parse_region(parser)?));
                    if self.def.regions[port].arity != Arity::Variadic || !parser.eat(",") {
                        break;
                    }
                },
                Element::Successor(port) => loop {
                    found.successors.push((port, parser.successor()?));
                    if self.def.successors[port].arity != Arity::Variadic || !parser.eat(",") {
                        break;
                    }
                },
                Element::Optional { ref present, ref absent, .. } => {
                    let chosen = if self.starts_here(present, parser) { present } else { absent };
                    self.parse_elements(chosen, parser, state, found)?;
                }
            }
        }
        Ok(())
    }

    fn parse_region(&self, parser: &mut OpParser) -> PResult<Region> {
        let region = parser.region(&[])?;
        if !self.def.implicit_terminator.is_empty() {
            parser.ensure_terminator(region, self.def.implicit_terminator);
        } else if self.def.traits.contains(&Trait::SingleBlock) {
            parser.ensure_block(region);
        }
        Ok(region)
    }

    fn starts_here(&self, elements: &[Element], parser: &OpParser) -> bool {
        match elements.iter().find(|element| !matches!(element, Element::Space)) {
            Some(Element::Literal(literal)) => parser.is_at(literal),
            Some(Element::Operands(_)) => parser.peek() == b'%',
            Some(Element::Region(_)) => parser.peek() == b'{',
            Some(Element::Successor(_)) => parser.peek() == b'^',
            Some(Element::Types(_)) => parser.is_at_type(),
            Some(&Element::Attr(index, _)) => match self.def.attrs[index].rule.spelling {
                AttrSpelling::Keyword(_, keywords) => keywords.contains(&parser.peek_word()),
                AttrSpelling::Stripped(_) => parser.peek() == b'<',
                AttrSpelling::SymbolName => parser.peek() == b'@',
                AttrSpelling::I64List | AttrSpelling::I32List => parser.peek() == b'[',
                _ => matches!(parser.peek(), b'"' | b'@' | b'#' | b'[' | b'-' | b'0'..=b'9'),
            },
            _ => false,
        }
    }

    fn add_operands<'a>(&self, parser: &mut OpParser<'a>, state: &mut OpState, found: &Found<'a>) -> PResult<()> {
        let ports = 0..self.def.operands.len();
        let operands_of = |port| &found.operands[run_of(&found.operand_runs, Group::Port(port)).unwrap_or_default()];
        let is_one_list = run_of(&found.operand_runs, Group::AllOperands).is_some();
        if let Some(types) = found.types_of(Group::AllOperands) {
            let in_order: Operands = ports.clone().flat_map(operands_of).copied().collect();
            parser.add_operands(state, if is_one_list { &found.operands } else { &in_order }, types)?;
        } else {
            for port in ports.clone() {
                let operands = if is_one_list { self.share_of(port, &found.operands) } else { operands_of(port) };
                if operands.is_empty() && !matches!(self.type_sources[port], TypeSource::Written) {
                    continue;
                }
                match (&self.port_types(port, parser, state, found)?[..], self.type_sources[port]) {
                    (&[ty], TypeSource::Fixed(_) | TypeSource::OfPort(..)) => {
                        parser.add_operands_of(state, operands, ty)?
                    }
                    (types, _) => parser.add_operands(state, operands, types)?,
                }
            }
        }
        if state.name.has_trait(Trait::AttrSizedOperands) && !is_one_list {
            state.set_segment_sizes(ports.map(|port| operands_of(port).len()));
        }
        Ok(())
    }

    /// One group's part of `operands`: each takes one, and the last takes the rest.
    fn share_of<'s, T>(&self, port: usize, all: &'s [T]) -> &'s [T] {
        let end = if port + 1 == self.def.operands.len() { all.len() } else { port + 1 };
        all.get(port..end).unwrap_or_default()
    }

    #[inline]
    fn port_types(&self, port: usize, parser: &OpParser, state: &OpState, found: &Found) -> PResult<Types> {
        let unfit = || {
            let message = format!("'{}' cannot work out the type of '{}'", self.def.name, port_of(self.def, port).name);
            parser.error_at(state.at.unwrap_or(0), message)
        };
        Ok(match self.type_sources[port] {
            TypeSource::Written => Types::from_slice(found.types_of(Group::Port(port)).unwrap_or_else(|| {
                let (all, index) = match port.checked_sub(self.def.operands.len()) {
                    Some(result) => (Group::AllResults, result),
                    None => (Group::AllOperands, port),
                };
                found.types_of(all).and_then(|types| types.get(index..=index)).unwrap_or_default()
            })),
            TypeSource::Fixed(ty) => Types::from_slice(&[ty]),
            TypeSource::OfAttr(name, map) => {
                Types::from_slice(&[state.attr(name).and_then(Attr::ty).and_then(map).ok_or_else(unfit)?])
            }
            TypeSource::OfPort(source, map) => {
                let mut types = self.port_types(source, parser, state, found)?;
                for ty in &mut types {
                    *ty = map(*ty).ok_or_else(unfit)?;
                }
                types
            }
        })
    }
}

fn parse_attr(parser: &mut OpParser, def: &AttrDef) -> PResult<Attr> {
    let at = parser.at();
    let attr = match def.rule.spelling {
        AttrSpelling::Full => parser.attr()?,
        AttrSpelling::Untyped(ty) => parser.attr_with_type(ty())?,
        AttrSpelling::SymbolName => parser.symbol_name()?,
        AttrSpelling::Flag => Attr::unit(),
        AttrSpelling::Stripped(name) if parser.peek() == b'<' => parser.stripped_attr(name)?,
        AttrSpelling::Stripped(_) => parser.attr()?,
        AttrSpelling::I64List => {
            parser.expect("[")?;
            Attr::i64_array(&parser.list_until("]", |parser| parser.integer())?)
        }
        AttrSpelling::I32List => {
            parser.expect("[")?;
            let element =
                |parser: &mut AttrParser| Ok(parser.attr_with_type(Type::i32())?.as_i64().unwrap_or(0) as i32);
            Attr::i32_array(&parser.list_until("]", element)?)
        }
        AttrSpelling::Keyword(ty, keywords) => {
            let word =
                if parser.peek() == b'"' { parser.string()? } else { parser.word().unwrap_or("").as_bytes().into() };
            let position = keywords.iter().position(|keyword| !word.is_empty() && keyword.as_bytes() == &*word);
            let unknown =
                || parser.error_at(at, format!("expected '{}' to be one of: {}", def.name, keywords.join(", ")));
            Attr::int_of(ty(), position.ok_or_else(unknown)? as i64)
        }
    };
    if (def.rule.accepts)(attr) {
        return Ok(attr);
    }
    Err(parser.error_at(at, format!("invalid kind of attribute specified: '{}' must be {}", def.name, def.rule.what)))
}
