//! Reads ops, and offers dialects the pieces that their syntax is made of.

mod generic;
mod inferred;
mod line_cache;
mod operands;
mod regions;
mod scope;
mod state;
mod tolerance;
mod values;

pub use operands::{Argument, Operand, Operands};
pub use state::OpState;

use super::recover::{Definitions, WHOLE_FILE};
use super::registry::{CustomForm, OpSyntax};
use super::{AttrParser, PResult, Registry};
use crate::ir::limits::{MAX_RESULTS, MAX_UNWRITTEN_VALUES};
use crate::ir::{Block, InferredSyntax, Ir, Op, OpExtras, OpName, OpParts, OpRegistry, Value};
use crate::ir::{Code, Diagnostic};
use line_cache::LineCache;
use regions::{Holder, OpenRegion};
use rustc_hash::{FxHashMap, FxHashSet};
use scope::Scope;
use smallvec::SmallVec;
use std::sync::Arc;
use tolerance::Tolerance;

pub struct OpParser<'a> {
    attrs: AttrParser<'a>,
    pub ir: Ir,
    registry: &'static Registry,
    op_names: FxHashMap<&'a str, OpName>,
    line_cache: LineCache<'a>,
    scope: Scope<'a>,
    /// The blocks that the open regions name. A block is in its region once it is defined.
    labels: Scope<'a>,
    forward_uses: values::ForwardUses<'a>,
    /// The outermost first. Never empty: the file itself is one.
    open_regions: Vec<OpenRegion<'a>>,
    default_dialect: &'static str,
    /// The default dialect for the regions of the op that is being read.
    inner_dialect: &'static str,
    tolerance: Tolerance,
    /// Indexed when unknown syntax first leaves a name in doubt.
    definitions: Option<Definitions<'a>>,
    /// The unknown ops that were seen to hold ops of their own dialect under full names.
    holders_of_full_names: FxHashSet<&'a str>,
    /// The arguments that unknown syntax declares. What looks like the type of one may not be.
    guessed_arguments: FxHashSet<Value>,
    /// Most unknown ops share their text with many others.
    inferred_syntaxes: FxHashSet<Arc<InferredSyntax>>,
}

impl<'a> std::ops::Deref for OpParser<'a> {
    type Target = AttrParser<'a>;

    #[inline]
    fn deref(&self) -> &AttrParser<'a> {
        &self.attrs
    }
}

impl std::ops::DerefMut for OpParser<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.attrs
    }
}

/// `%name` or `%name:count` in front of `=`.
#[derive(Clone, Copy)]
struct ResultGroup<'a> {
    name: &'a str,
    count: usize,
    at: u32,
}

type ResultGroups<'a> = SmallVec<[ResultGroup<'a>; 2]>;

fn named_count(groups: &[ResultGroup]) -> usize {
    groups.iter().fold(0, |sum, group| group.count.saturating_add(sum))
}

/// Reads a whole file and stops at its first error. The result is not verified. It comes with its warnings.
pub fn parse(source: Arc<String>, registry: &'static Registry) -> (PResult<Ir>, Vec<Diagnostic>) {
    let mut parser = OpParser::new(&source, registry, Tolerance::strict());
    let (outcome, warnings) = (parser.file(), parser.take_warnings());
    (outcome.map(|()| parser.ir), warnings)
}

/// Reads all that can be read, and lists the warnings and then the errors. The result is not verified.
pub fn parse_tolerantly(source: Arc<String>, registry: &'static Registry) -> (Ir, Vec<Diagnostic>) {
    OpParser::new(&source, registry, Tolerance::default()).read_all()
}

/// As `parse_tolerantly`, but no op is read by a cached line.
#[cfg(test)]
pub fn parse_each_op_in_full(source: Arc<String>, registry: &'static Registry) -> (Ir, Vec<Diagnostic>) {
    let mut parser = OpParser::new(&source, registry, Tolerance::default());
    parser.line_cache.ignore();
    parser.read_all()
}

impl<'a> OpParser<'a> {
    fn new(source: &'a Arc<String>, registry: &'static Registry, tolerance: Tolerance) -> Self {
        let mut attrs = AttrParser::new(source, registry);
        attrs.is_tolerant = !tolerance.is_strict;
        Self {
            attrs,
            ir: Ir::new(source.clone(), registry),
            registry,
            op_names: FxHashMap::default(),
            line_cache: LineCache::default(),
            scope: Scope::new(),
            labels: Scope::new(),
            forward_uses: FxHashMap::default(),
            inferred_syntaxes: FxHashSet::default(),
            open_regions: vec![OpenRegion {
                brace: WHOLE_FILE,
                holder: Holder { inferred_name: None, holds_symbols: true },
            }],
            default_dialect: "builtin",
            inner_dialect: "builtin",
            tolerance,
            definitions: None,
            holders_of_full_names: FxHashSet::default(),
            guessed_arguments: FxHashSet::default(),
        }
    }

    fn read_all(mut self) -> (Ir, Vec<Diagnostic>) {
        let outcome = self.file();
        debug_assert!(outcome.is_ok(), "every error is tolerated");
        let mut diagnostics = self.take_warnings();
        diagnostics.append(&mut self.tolerance.errors);
        (self.ir, diagnostics)
    }

    fn file(&mut self) -> PResult<()> {
        let region = self.ir.allocate_region();
        let block = self.append_block(region);
        while !self.is_done() {
            let start = self.at();
            match self.top_level_item() {
                Ok(true) => self.line_cache.forget(),
                Ok(false) => self.tolerant_op(block)?,
                Err(error) => self.tolerate(error).map(|()| self.skip_top_level_item(start))?,
            }
        }
        self.close_labels(region)?;
        self.check_all_defined()?;
        self.check_locations_defined().or_else(|error| self.tolerate(error))?;
        let (root, preamble) = (self.root_of(block), self.attrs.take_preamble(self.ir.source()));
        self.ir.finish(root, preamble);
        Ok(())
    }

    /// The file's one module, or else an implicit one around its ops.
    fn root_of(&mut self, block: Block) -> Op {
        let only_op = self.ir.first_op(block).filter(|&op| self.ir.next_op(op).is_none());
        let is_module =
            |&op: &Op| self.ir.is(op, "builtin.module") && self.ir.def(op).is_some() && self.ir.body(op).is_some();
        if let Some(module) = only_op.filter(is_module) {
            return module;
        }
        let mut state = OpState::new(self.registry.resolve("builtin.module"), None);
        state.regions.extend(self.ir.block_region(block));
        let outside = self.ir.allocate_block();
        self.append(outside, &state)
    }

    /// Reads one op, with its results and location, onto the end of the block.
    fn op(&mut self, block: Block) -> PResult<()> {
        let start = self.at();
        let mut groups = ResultGroups::new();
        self.result_groups(&mut groups)?;
        let op = self.op_from_line_cache(block, named_count(&groups), |parser| {
            let op =
                if parser.peek() == b'"' { parser.generic_op(block)? } else { parser.custom_op(block, &groups)? };
            parser.check_op_ends().map(|()| op)
        })?;
        self.define_results(op, &groups, start)
    }

    #[inline]
    fn result_groups(&mut self, groups: &mut ResultGroups<'a>) -> PResult<()> {
        let start = self.at();
        if self.peek() != b'%' {
            return Ok(());
        }
        loop {
            let at = self.at();
            let name = self.sigil_name(b'%').ok_or_else(|| self.expected("a valid SSA name"))?;
            let count = if self.eat(":") { self.result_group_size()? } else { 1 };
            groups.push(ResultGroup { name, count, at });
            if !self.eat(",") {
                break;
            }
        }
        if !self.eat("=") {
            return Err(self.expected("'=' after SSA name"));
        }
        if groups.len() > 1 || groups[0].count > 1 {
            self.check_result_count(start, named_count(groups))?;
        }
        Ok(())
    }

    fn result_group_size(&mut self) -> PResult<usize> {
        let at = self.at();
        if !self.peek().is_ascii_digit() {
            return Err(self.expected("integer number of results"));
        }
        match self.integer()? {
            0 => Err(self.error_at(at, "expected named operation to have at least 1 result")),
            count => Ok(count.try_into().unwrap_or(usize::MAX)),
        }
    }

    fn check_result_count(&self, at: u32, count: usize) -> PResult<()> {
        if count > MAX_RESULTS {
            return Err(self
                .error_at(at, format!("the op has more results than the limit of {MAX_RESULTS}"))
                .coded(Code::Limit));
        }
        // Where types are written out, each value takes some bytes. Unknown syntax need not write them.
        let limit = self.text().len().saturating_add(MAX_UNWRITTEN_VALUES);
        if self.ir.value_count() + count > limit {
            return Err(self
                .error_at(at, format!("there are more values than the limit of {limit} for a file of this size"))
                .coded(Code::Limit));
        }
        Ok(())
    }

    fn define_results(&mut self, op: Op, groups: &[ResultGroup<'a>], at: u32) -> PResult<()> {
        let (named, defined) = (named_count(groups), self.ir.result_count(op));
        if named != 0 && named != defined && !self.is_cut_off() {
            let message = match defined {
                0 => "cannot name an operation with no results".to_owned(),
                _ => format!("operation defines {defined} results but was provided {named} to bind"),
            };
            self.tolerate(self.error_at(at, message))?;
        }
        let mut first = 0;
        for group in groups {
            let count = group.count.min(defined - first);
            if count > 0 {
                self.define(group.name, group.at, self.ir.result(op, first), count)?;
            }
            first += count;
        }
        Ok(())
    }

    #[inline]
    fn op_name(&mut self, name: &'a str) -> OpName {
        *self.op_names.entry(name).or_insert_with(|| self.registry.resolve(name))
    }

    /// The op that a bare name means here.
    fn custom_op_name(&mut self, word: &'a str) -> OpName {
        let seen = self.op_names.get(word).copied();
        if let Some(name) = seen.filter(|name| name.as_str().len() == word.len()) {
            return name;
        }
        if word.contains('.') {
            return self.op_name(word);
        }
        if self.default_dialect.is_empty() {
            return self.registry.resolve(word);
        }
        match seen {
            Some(name) if name.dialect() == self.default_dialect => name,
            _ => {
                let name = self.registry.resolve(&format!("{}.{word}", self.default_dialect));
                if name.def().is_none() {
                    return self.registry.resolve(word);
                }
                self.op_names.insert(word, name);
                name
            }
        }
    }

    #[inline(never)]
    fn custom_op(&mut self, block: Block, groups: &[ResultGroup]) -> PResult<Op> {
        let at = self.at();
        let word = self.word().ok_or_else(|| match super::recover::lookahead::is_line_number(self) {
            true => self.error("the text has line numbers before its lines; copy it without them"),
            false => self.expected("operation name in quotes"),
        })?;
        let name = self.custom_op_name(word);
        let (Some(def), Some(syntax)) = (name.def(), name.syntax::<OpSyntax>()) else {
            // Only an unknown op can lend its dialect to the ops inside it.
            if !word.contains('.') && name.def().is_none() && self.innermost().holder.inferred_name.is_none() {
                return Err(self.error_at(at, format!("custom op '{word}' is unknown")));
            }
            if name.def().is_some()
                && self.registry.dialect_of(name.as_str()).is_some_and(|dialect| dialect.has_all_custom_forms)
            {
                return Err(
                    self.error_at(at, format!("'{word}' has no custom assembly form; write it in generic form"))
                );
            }
            self.learn_from_name(word);
            self.doubt(name, at);
            let inferred = if name.def().is_some() { self.registry.resolve_as_inferred(name) } else { name };
            let inner_dialect = name.def().map_or("", |def| def.default_dialect);
            return self.inferred_op(block, at, inferred, inner_dialect, named_count(groups));
        };
        let mut state = OpState::new(name, Some(at));
        let outer = std::mem::replace(&mut self.inner_dialect, def.default_dialect);
        let parsed = match &syntax.form {
            CustomForm::Declarative(format) => format.parse(self, &mut state),
            CustomForm::Custom(custom) => (custom.parse)(self, &mut state),
        };
        self.inner_dialect = outer;
        parsed?;
        state.location = self.op_location()?.or(state.location);
        Ok(self.append(block, &state))
    }

    /// Creates an op at the block's end.
    #[inline]
    pub fn append(&mut self, block: Block, state: &OpState) -> Op {
        let parts = OpParts {
            name: state.name,
            operands: &state.operands,
            results: &state.results,
            attrs: state.name.fill_defaults(state.all_attrs()),
            successors: &state.successors,
            regions: &state.regions,
            at: state.at,
            location: state.location,
        };
        let op = self.ir.append_op(block, parts);
        if state.properties.is_some() {
            self.ir.set_extras(op, OpExtras { properties: state.properties, inferred_syntax: None });
        }
        op
    }

    /// Warns of a name that looks misspelt.
    #[inline]
    fn doubt(&mut self, name: OpName, at: u32) {
        if name.def().is_none() {
            let registry = self.registry;
            self.warn_once(name.as_str(), || registry.doubt_op(name.as_str(), at));
        }
    }

    /// The state of an op that the text leaves implicit.
    pub fn implicit_op(&mut self, name: &'static str) -> OpState {
        OpState::new(self.op_name(name), None)
    }

    /// Reads `{...}` if it comes next.
    #[inline]
    pub fn attr_dict(&mut self, state: &mut OpState) -> PResult<()> {
        if self.peek() == b'{' {
            state.add_dict(self.dict()?);
        }
        Ok(())
    }

    /// Reads `attributes {...}` if it comes next.
    pub fn attr_dict_with_keyword(&mut self, state: &mut OpState) -> PResult<()> {
        if self.eat("attributes") {
            state.add_dict(self.dict()?);
        }
        Ok(())
    }
}
