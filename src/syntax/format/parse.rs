//! Reads an op by its format.

use super::attrs::{is_at_attr, parse_attr};
use super::typing::TypeSource;
use super::{Directive, DirectiveArgument, Element, Format, Group, Slot, group_of};
use crate::ir::{
    Arity, Attr, Block, Code, Diagnostic, GroupDef, RESULT_SEGMENT_SIZES, Region, Trait, Type, even_range,
};
use crate::syntax::{OpParser, OpState, Operand, Operands, PResult};
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// Where a group's operands and types lie among all that were read.
#[derive(Clone, Copy, Default)]
struct Run {
    operands: (u32, u32),
    types: (u32, u32),
}

/// What has been read, in the format's order.
struct Found<'a> {
    operands: Operands<'a>,
    types: SmallVec<[Type; 6]>,
    /// Of all operands, of all results, and then of each group.
    runs: SmallVec<[Run; 8]>,
    regions: SmallVec<[(usize, Region); 2]>,
    successors: SmallVec<[(usize, Block); 2]>,
}

fn span((start, end): (u32, u32)) -> Range<usize> {
    start as usize..end as usize
}

fn part_of((start, _): (u32, u32), part: Range<usize>) -> (u32, u32) {
    (start + part.start as u32, start + part.end as u32)
}

impl<'a> Found<'a> {
    #[inline]
    fn run(&mut self, group: Group) -> &mut Run {
        &mut self.runs[match group {
            Group::AllOperands => 0,
            Group::AllResults => 1,
            Group::Declared(declared) => 2 + declared,
        }]
    }

    #[inline]
    fn operands_of(&mut self, group: Group) -> &[Operand<'a>] {
        let run = span(self.run(group).operands);
        &self.operands[run]
    }

    #[inline]
    fn types_of(&mut self, group: Group) -> &[Type] {
        let run = span(self.run(group).types);
        &self.types[run]
    }

    #[inline]
    fn set_operands(&mut self, group: Group, operands: &[Operand<'a>]) {
        self.run(group).operands = (self.operands.len() as u32, (self.operands.len() + operands.len()) as u32);
        self.operands.extend_from_slice(operands);
    }

    #[inline]
    fn set_types(&mut self, group: Group, types: &[Type]) {
        self.run(group).types = (self.types.len() as u32, (self.types.len() + types.len()) as u32);
        self.types.extend_from_slice(types);
    }
}

/// One op being read.
struct Reading<'r, 'a> {
    format: &'r Format,
    parser: &'r mut OpParser<'a>,
    state: &'r mut OpState,
    found: Found<'a>,
}

impl Format {
    pub(in crate::syntax) fn parse(&self, parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
        let found = Found {
            operands: Operands::new(),
            types: SmallVec::new(),
            runs: smallvec![Run::default(); 2 + self.def.operands.len() + self.def.results.len()],
            regions: SmallVec::new(),
            successors: SmallVec::new(),
        };
        let mut reading = Reading { format: self, parser, state, found };
        reading.elements(&self.elements)?;
        reading.finish()
    }
}

/// Whether the type is not known, or only as text, so that nothing can be taken from it.
fn is_opaque(ty: &Type) -> bool {
    let element = ty.element_or_self();
    ty.is_unknown() || element.dialect_name().is_some_and(|name| element.as_dialect(name).is_some_and(<[_]>::is_empty))
}

/// Of all regions or successors together, there may be any number.
fn is_variadic(declared_groups: &[GroupDef], declared: Option<usize>) -> bool {
    declared.is_none_or(|declared| declared_groups[declared].arity == Arity::Variadic)
}

impl<'a> Reading<'_, 'a> {
    #[inline]
    fn arity(&self, group: Group) -> Arity {
        if let Group::Declared(declared) = group { group_of(self.format.def, declared).arity } else { Arity::Variadic }
    }

    fn elements(&mut self, elements: &[Element]) -> PResult<()> {
        let def = self.format.def;
        for element in elements {
            match *element {
                Element::Space | Element::Newline => {}
                Element::Literal(literal) => self.parser.expect(literal)?,
                Element::Operands(group) => match self.arity(group) {
                    Arity::Variadic => self.found.set_operands(group, &self.parser.operand_list()?),
                    Arity::Optional if self.parser.peek() != b'%' => {}
                    _ => self.found.set_operands(group, &[self.parser.operand()?]),
                },
                Element::Types(group, stripped) => match self.arity(group) {
                    Arity::Variadic | Arity::Optional if !self.parser.is_at_type() => {}
                    Arity::Variadic => self.found.set_types(group, &self.parser.type_list()?),
                    _ if stripped.is_empty() => self.found.set_types(group, &[self.parser.ty()?]),
                    _ => self.found.set_types(group, &[self.parser.stripped_type(stripped)?]),
                },
                Element::FunctionType(from, to) => {
                    let (inputs, results) = self.parser.function_type()?;
                    self.found.set_types(from, inputs);
                    self.found.set_types(to, results);
                }
                Element::Attr { index, name, may_be_absent, .. } => {
                    let attr = &def.attrs[index];
                    if !may_be_absent || is_at_attr(self.parser, attr) {
                        self.state.push_attr(name, parse_attr(self.parser, attr)?);
                    }
                }
                Element::AttrDict { has_keyword: false } => self.parser.attr_dict(self.state)?,
                Element::AttrDict { has_keyword: true } => self.parser.attr_dict_with_keyword(self.state)?,
                Element::PropDict if self.parser.eat("<") => self.parser.properties(self.state)?,
                Element::PropDict => {}
                Element::Regions(declared) => self.regions(declared)?,
                Element::Successors(declared) => {
                    let is_list = is_variadic(def.successors, declared);
                    let mut is_due = !is_list || self.parser.peek() == b'^';
                    while is_due {
                        self.found.successors.push((declared.unwrap_or(0), self.parser.successor()?));
                        is_due = is_list && self.parser.eat(",");
                    }
                }
                Element::Optional { ref first, ref second, .. } => {
                    let is_first = self.starts_here(first);
                    self.elements(if is_first { first } else { second })?;
                }
                Element::Clauses(ref clauses) => self.clauses(clauses)?,
                Element::Custom(directive, ref arguments) => self.directive(directive, arguments)?,
            }
        }
        Ok(())
    }

    fn regions(&mut self, declared: Option<usize>) -> PResult<()> {
        let is_list = is_variadic(self.format.def.regions, declared);
        let mut is_due = !is_list || self.parser.peek() == b'{';
        while is_due {
            let region = self.parser.region(&[])?;
            self.add_region(declared, region);
            is_due = is_list && self.parser.eat(",");
        }
        Ok(())
    }

    fn add_region(&mut self, declared: Option<usize>, region: Region) {
        let def = self.format.def;
        if !def.implicit_terminator.is_empty() {
            self.parser.ensure_terminator(region, def.implicit_terminator);
        } else if def.traits.contains(&Trait::SingleBlock) {
            self.parser.ensure_block(region);
        }
        let next = self.found.regions.len().min(def.regions.len().saturating_sub(1));
        self.found.regions.push((declared.unwrap_or(next), region));
    }

    fn clauses(&mut self, clauses: &[Vec<Element>]) -> PResult<()> {
        let mut seen = SmallVec::<[usize; 8]>::new();
        while let Some(next) = clauses.iter().position(|clause| self.starts_here(clause)) {
            if seen.contains(&next) {
                return Err(self
                    .parser
                    .error(format!("the clause '{}' can appear only once", self.parser.peek_word())));
            }
            seen.push(next);
            self.elements(&clauses[next])?;
        }
        Ok(())
    }

    #[inline(never)]
    fn directive(&mut self, directive: &Directive, arguments: &[DirectiveArgument]) -> PResult<()> {
        let mut slots: Vec<Slot<Operand<'a>>> = arguments.iter().map(|argument| self.slot_for(argument)).collect();
        (directive.parse)(self.parser, &mut slots)?;
        for (argument, slot) in arguments.iter().zip(slots) {
            let DirectiveArgument::Bound(element) = argument else { continue };
            match *element {
                Element::Operands(group) => {
                    self.found.set_operands(group, &slot.operands);
                    if let Group::Declared(declared) = group
                        && let GroupDef { segments, .. } = *group_of(self.format.def, declared)
                        && !segments.is_empty()
                    {
                        self.state.set_attr(segments, Attr::i32_array(&slot.segments));
                    }
                }
                Element::Types(group, _) => self.found.set_types(group, &slot.types),
                Element::Attr { name, .. } => slot.attr.into_iter().for_each(|attr| self.state.push_attr(name, attr)),
                Element::AttrDict { .. } => self.state.add_dict(slot.attr.and_then(Attr::as_dict).unwrap_or_default()),
                Element::Regions(declared) => {
                    slot.regions.into_iter().for_each(|region| self.add_region(declared, region))
                }
                Element::Successors(declared) => {
                    self.found.successors.extend(slot.successors.iter().map(|&block| (declared.unwrap_or(0), block)))
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn slot_for(&mut self, argument: &DirectiveArgument) -> Slot<Operand<'a>> {
        let mut slot = Slot::default();
        match *argument {
            DirectiveArgument::Text(text) => slot.text = text,
            DirectiveArgument::Ref(Element::Operands(group)) => slot.operands = self.found.operands_of(group).into(),
            DirectiveArgument::Ref(Element::Types(group, _)) => slot.types = self.found.types_of(group).into(),
            DirectiveArgument::Ref(Element::Attr { name, .. }) => slot.attr = self.state.attr(name.as_str()),
            DirectiveArgument::Ref(Element::AttrDict { .. }) => slot.attr = Some(Attr::dict(self.state.all_attrs())),
            _ => {}
        }
        slot
    }

    fn starts_here(&mut self, elements: &[Element]) -> bool {
        let parser = &mut *self.parser;
        match elements.iter().find(|element| !matches!(element, Element::Space | Element::Newline)) {
            Some(Element::Literal(literal)) => parser.is_at(literal),
            Some(Element::Operands(_)) => parser.peek() == b'%',
            Some(Element::Regions(_)) => parser.peek() == b'{',
            Some(Element::Successors(_)) => parser.peek() == b'^',
            Some(Element::Types(..)) => parser.is_at_type(),
            Some(&Element::Attr { index, .. }) => is_at_attr(parser, &self.format.def.attrs[index]),
            Some(Element::Custom(directive, _)) => directive.starts.is_some_and(|starts| starts(parser)),
            _ => false,
        }
    }

    fn finish(mut self) -> PResult<()> {
        let def = self.format.def;
        self.divide_lists()?;
        for &(declared, source) in &self.format.unwritten_types {
            self.work_out_types(declared, source)?;
        }
        for group in (0..def.operands.len()).map(Group::Declared) {
            let Run { operands, types } = *self.found.run(group);
            self.parser.add_operands(
                self.state,
                &self.found.operands[span(operands)],
                &self.found.types[span(types)],
            )?;
        }
        if self.state.name.has_trait(Trait::AttrSizedOperands) && !self.format.has_one_list {
            self.state.set_segment_sizes(
                self.found.runs[2..][..def.operands.len()].iter().map(|run| span(run.operands).len()),
            );
        }
        // A list of lists that an optional group left out is empty.
        for declared in def.operands.iter().filter(|declared| !declared.segments.is_empty()) {
            if self.state.attr(declared.segments).is_none() {
                self.state.set_attr(declared.segments, Attr::i32_array(&[]));
            }
        }
        self.add_results()?;
        self.found.successors.sort_by_key(|&(declared, _)| declared);
        self.state.successors.extend(self.found.successors.iter().map(|&(_, block)| block));
        for (index, declared) in def.regions.iter().enumerate() {
            let regions = &mut self.state.regions;
            let count = regions.len();
            regions.extend(self.found.regions.iter().filter(|&&(owner, _)| owner == index).map(|&(_, region)| region));
            if declared.arity == Arity::One && regions.len() == count {
                regions.push(self.parser.ir.allocate_region());
            }
        }
        Ok(())
    }

    /// Shares out among the groups what was read as `operands`, `type(operands)` or `type(results)`.
    #[inline]
    fn divide_lists(&mut self) -> PResult<()> {
        let def = self.format.def;
        let (all, results) = (*self.found.run(Group::AllOperands), self.found.run(Group::AllResults).types);
        // Where the count fits no division, the last group takes the rest, and the verifier complains.
        let share = |declared_groups: &[GroupDef], declared: usize, whole: (u32, u32)| {
            let (count, part) = (span(whole).len(), even_range(declared_groups, declared, span(whole).len()));
            part_of(whole, if declared + 1 == declared_groups.len() { part.start..count } else { part })
        };
        if !span(all.operands).is_empty() {
            (0..def.operands.len()).for_each(|declared| {
                self.found.runs[2 + declared].operands = share(def.operands, declared, all.operands)
            });
        }
        if !span(all.types).is_empty() {
            let mut next = 0;
            for run in &mut self.found.runs[2..][..def.operands.len()] {
                run.types = part_of(all.types, next..next + span(run.operands).len());
                next += span(run.operands).len();
            }
            if next != span(all.types).len() {
                return Err(self.parser.type_count_error(self.state, next, span(all.types).len()));
            }
        }
        if !span(results).is_empty() {
            let runs = self.found.runs[2 + def.operands.len()..].iter_mut().enumerate();
            runs.for_each(|(declared, run)| run.types = share(def.results, declared, results));
        }
        Ok(())
    }

    #[inline]
    fn work_out_types(&mut self, declared: usize, source: TypeSource) -> PResult<()> {
        let (group, is_operand) = (Group::Declared(declared), declared < self.format.def.operands.len());
        let count = self.found.operands_of(group).len();
        if is_operand && count == 0 {
            return Ok(());
        }
        let types: Option<SmallVec<[Type; 4]>> = match source {
            TypeSource::Fixed(ty) => Some(smallvec![ty]),
            TypeSource::OfAttr(name, map) => {
                self.state.attr(name).and_then(Attr::ty).and_then(|ty| map.call(ty)).map(|ty| smallvec![ty])
            }
            TypeSource::OfGroup(source, map) => {
                self.found.types_of(Group::Declared(source)).iter().map(|&ty| map.call(ty)).collect()
            }
            TypeSource::OfValue => {
                Some(self.found.operands_of(group).iter().map(|&operand| self.parser.type_so_far(operand)).collect())
            }
        };
        let mut types = match (types, source) {
            (Some(types), _) => types,
            (None, TypeSource::OfGroup(source, _))
                if self.found.types_of(Group::Declared(source)).iter().any(is_opaque) =>
            {
                if is_operand {
                    return self.work_out_types(declared, TypeSource::OfValue);
                }
                return Err(self.untyped(declared).coded(Code::UnknownSyntax));
            }
            (None, _) => return Err(self.untyped(declared)),
        };
        match (self.arity(group), types.first()) {
            (Arity::One, None) => return Err(self.untyped(declared)),
            (Arity::One, _) => types.truncate(1),
            (_, Some(&only)) if is_operand && types.len() == 1 => types.resize(count, only),
            _ => {}
        }
        self.found.set_types(group, &types);
        Ok(())
    }

    fn add_results(&mut self) -> PResult<()> {
        let def = self.format.def;
        let runs = &self.found.runs[2 + def.operands.len()..];
        if let Some(infer) = def.infer_results
            && self.format.infers_results
        {
            let operands: SmallVec<[Type; 4]> = self.state.operands.iter().map(|&it| self.parser.ir.ty(it)).collect();
            let results = infer(&operands, self.state.name.fill_defaults(self.state.all_attrs()));
            self.state.results = results.ok_or_else(|| self.untyped(def.operands.len()))?.into();
            return Ok(());
        }
        runs.iter().for_each(|run| self.state.results.extend_from_slice(&self.found.types[span(run.types)]));
        if self.state.name.has_trait(Trait::AttrSizedResults) && self.state.attr(RESULT_SEGMENT_SIZES).is_none() {
            let sizes: Vec<i32> = runs.iter().map(|run| span(run.types).len() as i32).collect();
            self.state.set_attr(RESULT_SEGMENT_SIZES, Attr::i32_array(&sizes));
        }
        Ok(())
    }

    #[cold]
    fn untyped(&self, declared: usize) -> Box<Diagnostic> {
        let def = self.format.def;
        let message = format!("'{}' cannot work out the type of '{}'", def.name, group_of(def, declared).name);
        self.parser.error_at(self.state.at.unwrap_or(0), message)
    }
}
