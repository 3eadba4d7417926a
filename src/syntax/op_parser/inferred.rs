//! Reads an op whose syntax is unknown. Its text is kept; scope decides what its names mean.

use super::regions::Holder;
use super::{Argument, OpParser, OpState, Operand};
use crate::ir::limits::MAX_NESTING;
use crate::ir::{
    Attr, Block, Dict, InferredSyntax, KeptPiece, KeptRegion, Op, OpExtras, OpName, OpRegistry, Region, SYMBOL_NAME,
    SYMBOL_VISIBILITY, Type,
};
use crate::syntax::recover::lookahead::indentation;
use crate::syntax::recover::{Definitions, Hint, Mention, MentionKind, Scanner, Stop, hint_for};
use crate::syntax::{Cursor, PResult, suffix_len};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Holds the symbols that kept text mentions, so that they count as used.
const MENTIONED_SYMBOLS: &str = "mentioned_symbols";

/// How many regions one list of arguments may serve, as that of a `while` serves two.
const MAX_SHARING_REGIONS: u32 = 4;

/// What has been found of one op so far.
struct Draft<'a> {
    state: OpState,
    /// As written.
    name: &'a str,
    has_results: bool,
    kept: InferredSyntax,
    /// The source before this offset is in `kept`.
    kept_until: u32,
    indentation: Option<usize>,
    symbols: Vec<Attr>,
    defines_symbol: bool,
    /// The arguments of the latest region that has any declared, with that region's number.
    arguments: Vec<Argument<'a>>,
    arguments_region: u32,
    argument_indices: FxHashMap<&'a str, u32>,
}

impl Draft<'_> {
    /// Keeps the source up to `end`. Further lines are kept relative to the op's indentation.
    fn keep(&mut self, source: &str, end: u32) {
        let Some(text) = source.get(self.kept_until as usize..end as usize).filter(|text| !text.is_empty()) else {
            return;
        };
        let mut lines = text.split('\n');
        let mut kept = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            let own = self.own_indentation(source);
            kept.truncate(kept.trim_end_matches([' ', '\r']).len());
            kept.extend([
                "\n",
                &line[line.bytes().take(own).take_while(|byte| matches!(byte, b' ' | b'\t')).count()..],
            ]);
        }
        match self.kept.pieces.last_mut() {
            Some(KeptPiece::Text(before)) => before.push_str(&kept),
            _ => self.kept.pieces.push(KeptPiece::Text(kept)),
        }
        self.kept_until = end;
    }

    fn own_indentation(&mut self, source: &str) -> usize {
        *self.indentation.get_or_insert_with(|| indentation(source, self.state.at.unwrap_or(0)))
    }

    /// By how many levels the `}` that ends `source` is indented under the op, if it starts its line.
    fn levels_of_closing_brace(&mut self, source: &str) -> u8 {
        const MAX_LEVELS: usize = 2;
        let before = source.strip_suffix('}').unwrap_or_default();
        let line_break = before.trim_end_matches(' ');
        if !line_break.ends_with('\n') {
            return 0;
        }
        ((before.len() - line_break.len()).saturating_sub(self.own_indentation(source)) / 2).min(MAX_LEVELS) as u8
    }

    fn replace(&mut self, source: &str, mention: Mention, piece: KeptPiece) {
        self.keep(source, mention.start);
        self.kept.pieces.push(piece);
        self.kept_until = mention.end;
    }

    fn next_region(&self) -> u32 {
        self.state.regions.len() as u32
    }

    fn declares_for_next_region(&self) -> bool {
        !self.arguments.is_empty() && self.arguments_region == self.next_region()
    }
}

impl<'a> OpParser<'a> {
    /// Reads from after the op's name, which stands at `at`, to its end. Ops of `inner_dialect` need no prefix inside it.
    pub(super) fn inferred_op(
        &mut self,
        block: Block,
        at: u32,
        op_name: OpName,
        inner_dialect: &'static str,
        result_count: usize,
    ) -> PResult<Op> {
        let name = &self.text()[at as usize..self.previous_end() as usize];
        let mut draft = Draft {
            state: OpState::new(op_name, Some(at)),
            name,
            has_results: result_count > 0,
            kept: InferredSyntax { has_quoted_name: name.starts_with('"'), ..InferredSyntax::default() },
            kept_until: self.previous_end(),
            indentation: None,
            symbols: Vec::new(),
            defines_symbol: false,
            arguments: Vec::new(),
            arguments_region: 0,
            argument_indices: FxHashMap::default(),
        };
        let mut scanner = Scanner::new(at);
        scanner.may_have_regions = hint_for(name) != Some(Hint::NoRegions);
        loop {
            let stop = self.inferred_stretch(&mut scanner, &mut draft)?;
            if stop == Stop::End {
                break;
            }
            if self.open_regions.len() > MAX_NESTING {
                self.tolerate(self.too_deep())?;
                scanner.may_have_regions = false;
                continue;
            }
            self.inferred_region(&mut draft, stop, inner_dialect)?;
        }
        scanner.error.map_or(Ok(()), |error| self.tolerate(error))?;
        draft.keep(self.text(), self.previous_end());
        self.infer_result_types(&mut draft, result_count);
        if !draft.symbols.is_empty() {
            draft.state.set_attr(MENTIONED_SYMBOLS, Attr::array(&draft.symbols));
        }
        let op = self.append(block, &draft.state);
        let inferred_syntax = self.inferred_syntaxes.get(&draft.kept).cloned().unwrap_or_else(|| {
            let shared = Arc::new(draft.kept);
            self.inferred_syntaxes.insert(shared.clone());
            shared
        });
        self.ir.set_extras(op, OpExtras { properties: None, inferred_syntax: Some(inferred_syntax) });
        Ok(op)
    }

    /// Reads up to the next region or the end.
    fn inferred_stretch(&mut self, scanner: &mut Scanner, draft: &mut Draft<'a>) -> PResult<Stop> {
        let (mut cursor, mut mentions) = (Cursor::clone(self), Vec::with_capacity(8));
        let stop = scanner.scan(&mut cursor, &mut mentions, &|word| self.may_be_bare_op(word));
        for &mention in &mentions {
            self.seek(mention.start);
            match mention.kind {
                MentionKind::Value => self.value_mention(draft, mention, stop)?,
                MentionKind::Block => {
                    draft.replace(self.text(), mention, KeptPiece::Successor(draft.state.successors.len() as u32));
                    draft.state.successors.push(self.successor()?);
                }
                MentionKind::Symbol => self.symbol_mention(draft, mention),
                MentionKind::Location => {
                    self.location_mention(draft, mention, stop == Stop::End && mention.end == cursor.previous_end())
                }
            }
        }
        *self.attrs = cursor;
        Ok(stop)
    }

    /// Printers drop the prefix only from the dialect of the op around, and then from all its ops.
    pub(super) fn may_be_bare_op(&self, word: &str) -> bool {
        match self.innermost().holder.inferred_name {
            _ if !self.default_dialect.is_empty() => {
                self.registry.resolve(&format!("{}.{word}", self.default_dialect)).def().is_some()
            }
            Some(parent) => !self.holders_of_full_names.contains(parent),
            None => false,
        }
    }

    /// Notes when an unknown op's regions spell its own dialect's ops in full.
    pub(super) fn learn_from_name(&mut self, name: &str) {
        let Some(parent) = self.innermost().holder.inferred_name else { return };
        if let (Some((dialect, short)), Some((parent_dialect, _))) = (name.split_once('.'), parent.split_once('.'))
            && dialect == parent_dialect
            && !short.contains('.')
        {
            self.holders_of_full_names.insert(parent);
        }
    }

    fn is_defined_further_down(&mut self, name: &'a str) -> bool {
        let text = self.text();
        let definitions = self.definitions.get_or_insert_with(|| Definitions::index(text));
        self.open_regions.iter().any(|region| definitions.contains(region.brace, name))
    }

    fn value_mention(&mut self, draft: &mut Draft<'a>, mention: Mention, stop: Stop) -> PResult<()> {
        let written = &self.text()[mention.start as usize..mention.end as usize];
        let (name, member) = written.split_at(1 + suffix_len(&written.as_bytes()[1..]));
        self.advance(written.len());
        // This is how printers declare an argument; a use has a blank before its colon.
        let is_typed = self.at() == mention.end && self.peek() == b':' && !self.is_at("::");
        let is_parameter = draft.defines_symbol && is_typed;
        let is_bound = is_parameter || (self.peek() == b'=' && !self.is_at("=>"));
        let earlier =
            draft.argument_indices.get(name).filter(|_| stop == Stop::End || draft.declares_for_next_region());
        if let Some(&index) = earlier {
            draft.replace(self.text(), mention, KeptPiece::Argument { region: draft.arguments_region, index });
            return Ok(());
        }
        let is_new = member.is_empty() && (is_parameter || !self.scope.contains(name));
        if is_new && stop == Stop::Region && (is_bound || !self.is_defined_further_down(name)) {
            let ty = if is_typed && self.eat(":") { self.ty().ok() } else { None };
            self.declare(draft, mention, name, ty.unwrap_or(Type::unknown()));
            return Ok(());
        }
        // A function without a body may still name its parameters.
        if is_new && draft.defines_symbol && !self.is_defined_further_down(name) {
            return Ok(());
        }
        let member = member.get(1..).map_or(0, |number| number.parse().unwrap_or(u32::MAX));
        draft.replace(self.text(), mention, KeptPiece::Operand(draft.state.operands.len() as u32));
        draft.state.operands.push(self.resolve(Operand { name, member, at: mention.start }, Type::unknown())?);
        Ok(())
    }

    fn declare(&mut self, draft: &mut Draft<'a>, mention: Mention, name: &'a str, ty: Type) {
        if !draft.declares_for_next_region() {
            (draft.arguments, draft.argument_indices) = Default::default();
            draft.arguments_region = draft.next_region();
        }
        let index = draft.arguments.len() as u32;
        draft.arguments.push(Argument { name, at: mention.start, ty, attrs: Dict::empty(), location: None });
        draft.argument_indices.insert(name, index);
        draft.replace(self.text(), mention, KeptPiece::Argument { region: draft.arguments_region, index });
    }

    fn symbol_mention(&mut self, draft: &mut Draft<'a>, mention: Mention) {
        let Ok(symbol) = self.attr() else { return };
        let is_first = !draft.defines_symbol && draft.symbols.is_empty() && draft.kept.pieces.is_empty();
        let may_define = is_first && mention.is_outermost && !draft.has_results && !draft.name.contains("call");
        match symbol.as_symbol_path() {
            Some(&[name]) if may_define && self.innermost().holder.holds_symbols => {
                draft.defines_symbol = true;
                draft.state.set_attr(SYMBOL_NAME, name);
                let mut words = self.text()[draft.kept_until as usize..mention.start as usize].split_ascii_whitespace();
                if let Some(visibility) = words.find(|word| matches!(*word, "private" | "nested")) {
                    draft.state.set_attr(SYMBOL_VISIBILITY, Attr::string(visibility));
                }
            }
            _ => draft.symbols.push(symbol),
        }
    }

    /// Moves the location of the op or of an argument out of the text.
    fn location_mention(&mut self, draft: &mut Draft<'a>, mention: Mention, is_last: bool) {
        let Ok(location @ Some(_)) = self.trailing_location() else { return };
        let is_declaring = draft.declares_for_next_region();
        match draft.arguments.last_mut() {
            _ if is_last => draft.state.location = location,
            Some(argument) if is_declaring && argument.location.is_none() => argument.location = location,
            _ => return,
        }
        draft.keep(self.text(), self.text()[..mention.start as usize].trim_end_matches([' ', '\t']).len() as u32);
        draft.kept_until = mention.end;
    }

    fn inferred_region(&mut self, draft: &mut Draft<'a>, stop: Stop, default_dialect: &'static str) -> PResult<()> {
        let (brace, index) = (self.at(), draft.next_region());
        let lead_in = &self.text()[draft.kept_until as usize..brace as usize];
        draft.keep(self.text(), brace);
        let (region, style) = if stop == Stop::WrappedOp {
            (self.wrapped_op()?, KeptRegion::OneOp)
        } else {
            let style = self.choose_arguments(draft, lead_in);
            let is_closed = !draft.has_results
                && draft.state.operands.is_empty()
                && draft.arguments.is_empty()
                && !lead_in.contains("()");
            let holder = Holder {
                inferred_name: Some(draft.name),
                holds_symbols: is_closed && self.innermost().holder.holds_symbols,
            };
            let arguments = if style == KeptRegion::Plain { &[] } else { &draft.arguments[..] };
            let region = self.region_of(holder, default_dialect, arguments)?;
            if style == KeptRegion::Labelled {
                self.match_header(draft, region);
            }
            (region, style)
        };
        draft.state.regions.push(region);
        let levels = draft.levels_of_closing_brace(&self.text()[..self.previous_end() as usize]);
        draft.kept.regions.push((style, levels));
        draft.kept.pieces.push(KeptPiece::Region(index));
        draft.kept_until = self.previous_end();
        Ok(())
    }

    fn wrapped_op(&mut self) -> PResult<Region> {
        let region = self.ir.allocate_region();
        let block = self.append_block(region);
        self.generic_op(block).map(|_| region)
    }

    /// Decides where the arguments of the region that comes next are named. `lead_in` precedes it.
    fn choose_arguments(&mut self, draft: &mut Draft<'a>, lead_in: &str) -> KeptRegion {
        let mut inside = Cursor::clone(self);
        inside.advance(1);
        let may_share = !draft.arguments.is_empty()
            && !lead_in.contains('(')
            && draft.next_region() - draft.arguments_region < MAX_SHARING_REGIONS;
        match (draft.declares_for_next_region(), inside.peek() == b'^') {
            (true, true) => KeptRegion::Labelled,
            (true, false) => KeptRegion::Declared,
            (false, false) if may_share => KeptRegion::SharesNamesWith(draft.arguments_region),
            (false, false) if hint_for(draft.name) == Some(Hint::OperandsNameArguments) => {
                draft.arguments = self.operands_as_arguments(draft);
                KeptRegion::NamedAfterOperands
            }
            _ => KeptRegion::Plain,
        }
    }

    fn operands_as_arguments(&self, draft: &Draft) -> Vec<Argument<'a>> {
        let (start, text) = (draft.state.at.unwrap_or(0), self.text());
        let names =
            text[start as usize..self.at() as usize].match_indices('%').map(|(offset, _)| start as usize + offset);
        let argument = |(at, &operand): (usize, _)| {
            let name = &text[at..at + 1 + suffix_len(&text.as_bytes()[at + 1..])];
            Argument { name, at: at as u32, ty: self.ir.ty(operand), attrs: Dict::empty(), location: None }
        };
        names.zip(&draft.state.operands).map(argument).collect()
    }

    /// The entry block's label declared the arguments again, in an order of its own.
    fn match_header(&self, draft: &mut Draft<'a>, region: Region) {
        let (text, current) = (self.text(), draft.next_region());
        let arguments = self.ir.entry_block(region).map_or(&[][..], |entry| self.ir.arguments(entry));
        let name_of = |&argument| {
            self.ir
                .name_offset(argument)
                .map(|at| &text[at as usize..][..1 + suffix_len(&text.as_bytes()[at as usize + 1..])])
        };
        draft.argument_indices =
            arguments.iter().zip(0..).filter_map(|(argument, index)| Some((name_of(argument)?, index))).collect();
        for piece in draft.kept.pieces.iter_mut().rev().take_while(|piece| !matches!(piece, KeptPiece::Region(_))) {
            if let KeptPiece::Argument { region, index } = piece
                && *region == current
            {
                *index = draft.argument_indices.get(draft.arguments[*index as usize].name).copied().unwrap_or(0);
            }
        }
    }

    /// Types stay unknown, unless the op ends as generic ones do: `: (operands) -> results`.
    fn infer_result_types(&mut self, draft: &mut Draft, count: usize) {
        let ending = match draft.kept.pieces.last() {
            Some(KeptPiece::Text(text))
                if count > 0 && !draft.state.operands.is_empty() && draft.state.location.is_none() =>
            {
                text.as_str()
            }
            _ => "",
        };
        let end = Cursor::clone(self);
        let signature =
            memchr::memmem::rfind(ending.as_bytes(), b": (").filter(|_| !ending.contains('\n')).and_then(|colon| {
                self.seek(end.previous_end() - (ending.len() - colon - 2) as u32);
                self.ty().ok()?.as_function().filter(|_| self.previous_end() == end.previous_end())
            });
        *self.attrs = end;
        match signature {
            Some((inputs, results)) if inputs.len() == draft.state.operands.len() && results.len() == count => {
                draft.state.results.extend_from_slice(results)
            }
            _ => draft.state.results.resize(count, Type::unknown()),
        }
    }
}
