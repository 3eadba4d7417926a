//! A module at one moment, ready to give the text of any row.

use super::origins::Origins;
use super::{Element, RowIndex};
use crate::analysis::source::SourceLines;
use crate::analysis::{SymbolUses, fits_its_syntax};
use crate::cost::Estimate;
use crate::ir::{Block, Diagnostic, Ir, Op, OpName, Part, Region, SymbolTables};
use crate::syntax::{Aliases, AttrPrinter, MarkKind, Names, OpText, PrintOptions, RegionStyle};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

/// An op with a longer text, such as a model's weights, is printed once and remembered.
const LONG_TEXT_BYTES: usize = 4096;

pub struct Side {
    pub ir: Ir,
    pub names: Rc<Names>,
    pub rows: RowIndex,
    /// Those of the text that the module was read from.
    pub diagnostics: Vec<Diagnostic>,
    pub symbols: RefCell<SymbolTables>,
    pub(super) symbol_uses: OnceCell<SymbolUses>,
    pub(super) cost: OnceCell<Estimate>,
    pub(super) source_lines: OnceCell<SourceLines>,
    pub(super) options: PrintOptions,
    /// By region number; `None` where the op's syntax shows the region in its own way, or not at all.
    pub(super) styles: Vec<Option<RegionStyle>>,
    pub(super) long_texts: RefCell<FxHashMap<Op, Rc<OpText>>>,
    /// How many of a journal's changes the module has.
    pub(super) applied: usize,
    /// Whether the syntax of ops of this name and number of successors breaks lines, going by the first of them.
    pub(super) breaks_lines: FxHashMap<(OpName, usize), bool>,
    origins: Rc<OnceCell<Origins>>,
    printer: RefCell<AttrPrinter>,
    alias_lines: String,
}

/// Part of a printed op.
pub struct Excerpt {
    pub source: Rc<OpText>,
    pub range: Range<usize>,
}

impl Excerpt {
    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub fn line(self, index: u32) -> Self {
        let breaks = memchr::memchr_iter(b'\n', self.text().as_bytes()).map(|at| self.range.start + at);
        let mut ends = breaks.chain([self.range.end]);
        let start = if index == 0 { self.range.start } else { ends.nth(index as usize - 1).map_or(0, |end| end + 1) };
        let range = ends.next().map_or(0..0, |end| start..end);
        Self { source: self.source.clone(), range }
    }
}

impl Side {
    pub fn new(ir: Ir, names: Rc<Names>, diagnostics: Vec<Diagnostic>, options: PrintOptions) -> Self {
        let mut side = Self {
            rows: RowIndex::new(&ir),
            printer: RefCell::new(AttrPrinter::new(Aliases::of_source(ir.preamble()))),
            ir,
            names,
            diagnostics,
            symbols: RefCell::default(),
            symbol_uses: OnceCell::new(),
            cost: OnceCell::new(),
            options,
            styles: Vec::new(),
            long_texts: RefCell::default(),
            applied: 0,
            breaks_lines: FxHashMap::default(),
            origins: Rc::default(),
            alias_lines: String::new(),
            source_lines: OnceCell::new(),
        };
        side.lay_out();
        side
    }

    pub fn duplicate(&self) -> Self {
        Self {
            ir: self.ir.clone(),
            names: self.names.clone(),
            rows: self.rows.clone(),
            diagnostics: self.diagnostics.clone(),
            symbols: RefCell::default(),
            symbol_uses: OnceCell::new(),
            cost: OnceCell::new(),
            styles: self.styles.clone(),
            long_texts: RefCell::default(),
            printer: RefCell::new(AttrPrinter::new(Aliases::of_source(self.ir.preamble()))),
            alias_lines: self.alias_lines.clone(),
            source_lines: OnceCell::new(),
            breaks_lines: self.breaks_lines.clone(),
            origins: self.origins.clone(),
            ..*self
        }
    }

    pub fn cost(&self) -> &Estimate {
        self.cost.get_or_init(|| Estimate::of(&self.ir))
    }

    pub fn set_options(&mut self, options: PrintOptions) {
        if std::mem::replace(&mut self.options, options) != options {
            self.breaks_lines.clear();
            self.rebuild();
        }
    }

    pub fn set_names(&mut self, names: &Rc<Names>) {
        if !Rc::ptr_eq(&self.names, names) {
            self.names = names.clone();
            self.long_texts.get_mut().clear();
        }
    }

    pub(super) fn rebuild(&mut self) {
        self.rows = RowIndex::new(&self.ir);
        self.long_texts.get_mut().clear();
        self.lay_out();
    }

    fn lay_out(&mut self) {
        let mut definitions = String::new();
        self.printer.get_mut().aliases.write_definitions(&mut |piece| definitions.push_str(piece));
        let is_shown = |line: &&str| self.options.locations || !line.contains(" = loc(");
        self.alias_lines = definitions.split_inclusive('\n').filter(is_shown).collect();
        self.styles = vec![None; self.ir.region_count() + 1];
        let elements = self.all_elements();
        self.rows.admit(&elements);
        self.measure(self.ir.root());
        self.rows.link(&elements, None);
    }

    pub fn all_elements(&self) -> Vec<Element> {
        let mut elements = Vec::new();
        Element::Op(self.ir.root()).collect_with_contents(&self.ir, &mut elements);
        elements
    }

    /// The first call walks the whole module.
    pub fn symbol_users(&self, symbol: Op) -> &[Op] {
        self.symbol_uses.get_or_init(|| SymbolUses::new(&self.ir, self.ir.root())).users(symbol)
    }

    /// The first call walks the whole module.
    pub fn source_lines(&self) -> &SourceLines {
        self.source_lines.get_or_init(|| SourceLines::new(&self.ir))
    }

    /// Which of the text's definitions it is.
    pub fn alias_number(&self, name: &str) -> Option<u32> {
        self.ir.preamble().alias_index(name).map(|index| index as u32)
    }

    /// The alias that is printed for it.
    pub fn alias_name(&self, part: Part) -> Option<&'static str> {
        self.printer.borrow().aliases.name_of(part).map(|name| name.interned())
    }

    pub fn alias_row(&self, name: &str) -> Option<u32> {
        let defines = |line: &str| line.strip_prefix(name).is_some_and(|rest| rest.starts_with(" = "));
        self.alias_lines.lines().position(defines).map(|row| row as u32)
    }

    /// As an alias's definition would have it.
    pub fn spelled_out(&self, part: Part) -> String {
        let printer = &mut *self.printer.borrow_mut();
        let start = printer.out.len();
        printer.part_in_full(part);
        printer.out.split_off(start)
    }

    /// `seek` asks before the module first moves.
    pub fn origins(&self) -> &Origins {
        self.origins.get_or_init(|| Origins::new(&self.ir))
    }

    /// The rows that folding the op's regions hides: all up to its last line.
    pub fn foldable_rows(&self, op: Op) -> Option<Range<u32>> {
        let element = Element::Op(op);
        Some(self.rows.rows(element)?.end..self.rows.rows(element.end(&self.ir))?.end.saturating_sub(1))
    }

    /// The op that is printed within this one's line, as an island's is. A body that the syntax only implies is none.
    pub fn wrapped_op(&self, op: Op) -> Option<Op> {
        let inner = self.ir.children(op).next().filter(|&inner| self.rows.height(Element::Op(inner)) == 0)?;
        self.op_text(op).marks.iter().any(|mark| mark.kind == MarkKind::OpName(inner)).then_some(inner)
    }

    pub fn has_op(&self, op: Op) -> bool {
        self.rows.contains(Element::Op(op))
    }

    /// A module that the source leaves implicit stays so.
    pub fn is_implicit_root(&self, op: Op) -> bool {
        op == self.ir.root() && self.ir.offset(op).is_none() && self.ir.attrs(op).is_empty()
    }

    pub(super) fn style(&self, region: Region) -> Option<RegionStyle> {
        self.styles[region.number() as usize]
    }

    /// The row that shows the element; for one without rows, the row of the op around it that stands for it.
    pub fn row_of(&self, element: Element) -> Option<u32> {
        let rows = self.rows.rows(element)?;
        match element {
            Element::Op(op) if op == self.ir.root() => Some(self.alias_lines.lines().count() as u32),
            _ if !rows.is_empty() => Some(rows.start),
            // An implied terminator is nearest to its region's closing brace.
            Element::Op(op) if self.ir.parent_region(op).is_some_and(|region| self.style(region).is_some()) => {
                Some(rows.start)
            }
            Element::Op(op) => self.row_of(Element::Op(self.ir.parent_op(op)?)),
            _ => self.row_of(Element::Op(element.op(&self.ir)?)),
        }
    }

    /// How many levels the element is indented.
    pub fn depth(&self, element: Element) -> usize {
        element
            .op(&self.ir)
            .map_or(0, |op| self.ir.ancestors(op).filter(|&outer| !self.is_implicit_root(outer)).count())
    }

    pub fn op_text(&self, op: Op) -> Rc<OpText> {
        if let Some(text) = self.long_texts.borrow().get(&op) {
            return text.clone();
        }
        let ir = &self.ir;
        let print = |generic| {
            OpText::of_op(ir, &self.names, &mut self.printer.borrow_mut(), PrintOptions { generic, ..self.options }, op)
        };
        // Half-way through a pass, an op may be in no state for its custom syntax.
        let mut text = print(self.options.generic || !fits_its_syntax(ir, op));
        let mut regions = ir.regions(op).iter();
        if !text.holes.iter().all(|hole| regions.any(|&region| region == hole.region)) {
            text = print(true);
        }
        if self.is_implicit_root(op) {
            text = OpText { text: self.alias_lines.trim_end().to_owned(), ..OpText::default() };
        } else if op == ir.root() {
            text.prepend(&self.alias_lines);
        }
        let text = Rc::new(text);
        if text.text.len() > LONG_TEXT_BYTES {
            self.long_texts.borrow_mut().insert(op, text.clone());
        }
        text
    }

    fn header_text(&self, block: Block) -> OpText {
        OpText::of_header(&self.ir, &self.names, &mut self.printer.borrow_mut(), self.options, block)
    }

    /// All the lines of an element.
    pub fn excerpt(&self, element: Element) -> Excerpt {
        let source = match element {
            Element::Header(block) => Rc::new(self.header_text(block)),
            _ => element.op(&self.ir).map(|op| self.op_text(op)).unwrap_or_default(),
        };
        let range = match element {
            Element::Close(region) => {
                source.holes.iter().position(|hole| hole.region == region).map_or(0..0, |hole| source.segment(hole + 1))
            }
            _ => source.segment(0),
        };
        Excerpt { source, range }
    }
}
