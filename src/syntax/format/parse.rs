//! Reads an op by its format.

use super::compile::port_of;
use super::{Element, Format, Group, MAX_PORTS, TypeSource};
use crate::ir::{Arity, Attr, AttrDef, AttrSpelling, Block, Diagnostic, Region, Trait, Type};
use crate::syntax::{AttrParser, OpParser, OpState, Operands, PResult};
use smallvec::SmallVec;
use std::ops::Range;

/// Where the items of each group lie among all that were read.
#[derive(Default)]
struct Runs([Range<u32>; MAX_PORTS + 2]);

impl Runs {
    #[inline]
    fn slot(group: Group) -> usize {
        match group {
            Group::AllOperands => 0,
            Group::AllResults => 1,
            Group::Port(port) => 2 + port,
        }
    }

    #[inline]
    fn get(&self, group: Group) -> Range<usize> {
        let run = &self.0[Self::slot(group)];
        run.start as usize..run.end as usize
    }

    #[inline]
    fn set(&mut self, group: Group, run: Range<usize>) {
        self.0[Self::slot(group)] = run.start as u32..run.end as u32;
    }
}

/// What has been read, in the format's order.
#[derive(Default)]
struct Found<'a> {
    operands: Operands<'a>,
    operand_runs: Runs,
    types: SmallVec<[Type; 6]>,
    type_runs: Runs,
    regions: SmallVec<[(usize, Region); 2]>,
    successors: SmallVec<[(usize, Block); 2]>,
}

impl Found<'_> {
    #[inline]
    fn add_type(&mut self, ty: Type) -> Range<usize> {
        self.types.push(ty);
        self.types.len() - 1..self.types.len()
    }

    fn add_types(&mut self, group: Group, types: &[Type]) {
        self.type_runs.set(group, self.types.len()..self.types.len() + types.len());
        self.types.extend_from_slice(types);
    }
}

impl Format {
    pub(in crate::syntax) fn parse(&self, parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
        let mut found = Found::default();
        self.parse_elements(&self.elements, parser, state, &mut found)?;
        self.add_operands(parser, state, &mut found)?;
        let all_results = found.type_runs.get(Group::AllResults);
        if all_results.is_empty() {
            for port in self.def.operands.len()..self.type_sources.len() {
                let types = self.port_types(port, parser, state, &mut found)?;
                found.types[types].iter().for_each(|&ty| state.results.push(ty));
            }
        } else {
            state.results.extend_from_slice(&found.types[all_results]);
        }
        if !found.successors.is_empty() {
            found.successors.sort_by_key(|&(port, _)| port);
            state.successors.extend(found.successors.iter().map(|&(_, block)| block));
        }
        for (index, port) in self.def.regions.iter().enumerate() {
            let before = state.regions.len();
            state.regions.extend(found.regions.iter().filter(|&&(owner, _)| owner == index).map(|&(_, region)| region));
            if port.arity == Arity::One && state.regions.len() == before {
                state.regions.push(parser.ir.allocate_region());
            }
        }
        Ok(())
    }

    #[inline]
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
                    found.operand_runs.set(group, start..found.operands.len());
                }
                Element::IndexList(port, name) => {
                    let start = found.operands.len();
                    let entries = parser.index_list(["[", "]"], &mut found.operands)?;
                    state.set_attr(name, Attr::i64_array(&entries));
                    found.operand_runs.set(Group::Port(port), start..found.operands.len());
                }
                Element::Types(group) => match self.arity(group) {
                    Arity::Variadic | Arity::Optional if !parser.is_at_type() => {}
                    Arity::Variadic => found.add_types(group, &parser.type_list()?),
                    _ => {
                        let run = found.add_type(parser.ty()?);
                        found.type_runs.set(group, run);
                    }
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

    fn add_operands<'a>(&self, parser: &mut OpParser<'a>, state: &mut OpState, found: &mut Found<'a>) -> PResult<()> {
        let ports = 0..self.def.operands.len();
        let all_types = found.type_runs.get(Group::AllOperands);
        if all_types.is_empty() {
            for port in ports.clone() {
                let (operands, source) = (self.operands_of(port, found), self.type_sources[port]);
                if operands.is_empty() && !matches!(source, TypeSource::Written) {
                    continue;
                }
                let types = self.port_types(port, parser, state, found)?;
                let operands = &found.operands[operands];
                match (&found.types[types], source) {
                    (&[ty], TypeSource::Fixed(_) | TypeSource::SameAs(_) | TypeSource::OfPort(..)) => {
                        parser.add_operands_of(state, operands, ty)?
                    }
                    (types, _) => parser.add_operands(state, operands, types)?,
                }
            }
        } else {
            let in_order = ports.clone().flat_map(|port| &found.operands[self.operands_of(port, found)]);
            parser.add_operands(state, &in_order.copied().collect::<Operands>(), &found.types[all_types])?;
        }
        if state.name.has_trait(Trait::AttrSizedOperands) && !self.has_one_list {
            state.set_segment_sizes(ports.map(|port| self.operands_of(port, found).len()));
        }
        Ok(())
    }

    /// Of one list of all operands, each group takes one, and the last takes the rest.
    #[inline]
    fn operands_of(&self, port: usize, found: &Found) -> Range<usize> {
        if !self.has_one_list {
            return found.operand_runs.get(Group::Port(port));
        }
        let count = found.operands.len();
        port.min(count)..if port + 1 == self.def.operands.len() { count } else { count.min(port + 1) }
    }

    /// Where the types of a group lie in `found`. Those that are not written are worked out, and added.
    #[inline]
    fn port_types(&self, port: usize, parser: &OpParser, state: &OpState, found: &mut Found) -> PResult<Range<usize>> {
        match self.type_sources[port] {
            TypeSource::Written => Ok(self.written_types(port, found)),
            TypeSource::SameAs(source) => Ok(self.written_types(source, found)),
            TypeSource::Fixed(ty) => Ok(found.add_type(ty)),
            TypeSource::OfAttr(name, map) => {
                let ty = state.attr(name).and_then(Attr::ty).and_then(map);
                Ok(found.add_type(ty.ok_or_else(|| self.untyped(port, parser, state))?))
            }
            TypeSource::OfPort(source, map) => {
                let sources = self.port_types(source, parser, state, found)?;
                let start = found.types.len();
                for index in sources {
                    found.add_type(map(found.types[index]).ok_or_else(|| self.untyped(port, parser, state))?);
                }
                Ok(start..found.types.len())
            }
        }
    }

    #[inline]
    fn written_types(&self, port: usize, found: &Found) -> Range<usize> {
        let own = found.type_runs.get(Group::Port(port));
        if !own.is_empty() {
            return own;
        }
        let (all, index) = match port.checked_sub(self.def.operands.len()) {
            Some(result) => (Group::AllResults, result),
            None => (Group::AllOperands, port),
        };
        found.type_runs.get(all).nth(index).map_or(0..0, |at| at..at + 1)
    }

    #[cold]
    fn untyped(&self, port: usize, parser: &OpParser, state: &OpState) -> Box<Diagnostic> {
        let message = format!("'{}' cannot work out the type of '{}'", self.def.name, port_of(self.def, port).name);
        parser.error_at(state.at.unwrap_or(0), message)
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
