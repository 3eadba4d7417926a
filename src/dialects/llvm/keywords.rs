//! Attributes that hand-written syntax spells as one word, such as `internal`, `fastcc` or `hidden`.
//!
//! The words are those of the imported enumerations. Such an attribute is an integer, or one of the dialect's own
//! that holds an integer.

use crate::dialects::REGISTRY;
use crate::ir::{Attr, AttrSpelling, EnumDef, Ir, Op, OpDef};
use crate::syntax::{DialectHooks, Directive, OpParser, OpPrinter, OpState, PResult};

const LINKAGE: &str = "llvm.linkage";

pub const LINKAGE_DIRECTIVE: Directive = Directive {
    name: "LLVMLinkage",
    arity: Some(1),
    parse: |parser, slots| {
        slots[0].attr = Some(Keywords::of_wrapper(LINKAGE).map_or_else(Attr::unit, |it| it.parse_or_first(parser)));
        Ok(())
    },
    print: |printer, slots| {
        let word = Keywords::of_wrapper(LINKAGE).zip(slots[0].attr).and_then(|(it, attr)| it.word(attr));
        printer.write(word.unwrap_or_default());
    },
    starts: None,
};

#[derive(Clone, Copy)]
pub struct Keywords {
    cases: &'static EnumDef,
    /// The name of the attribute that holds the integer, if one does.
    wrapper: Option<&'static str>,
}

impl Keywords {
    fn of_wrapper(name: &'static str) -> Option<Self> {
        Some(Self { cases: REGISTRY.notation(name, false)?.cases()?, wrapper: Some(name) })
    }

    pub fn of(def: Option<&OpDef>, attr_name: &str) -> Option<Self> {
        match def?.attrs.iter().find(|attr| attr.name == attr_name)?.rule.spelling {
            AttrSpelling::Enum(cases) => Some(Self { cases, wrapper: None }),
            AttrSpelling::Stripped(name) => Self::of_wrapper(name),
            _ => None,
        }
    }

    fn wrap(self, value: u64) -> Attr {
        let number = Attr::i64(value as i64);
        self.wrapper.map_or(number, |name| Attr::dialect(name, &[number], ""))
    }

    pub fn attr(self, word: &str) -> Option<Attr> {
        self.cases.value_of(word).map(|value| self.wrap(value))
    }

    fn word(self, attr: Attr) -> Option<&'static str> {
        let number = self.wrapper.map_or(Some(attr), |name| attr.as_dialect(name)?.first().copied())?.as_i64()?;
        self.cases.cases.iter().find(|case| case.1 == number as u64).map(|case| case.0)
    }

    /// Without a word, the case numbered 0 is meant.
    fn parse_or_first(self, parser: &mut OpParser) -> Attr {
        let word = parser.peek_word();
        let found = self.attr(word);
        if found.is_some() && !word.is_empty() {
            parser.word();
        }
        found.unwrap_or_else(|| self.wrap(0))
    }
}

/// Gives the op this attribute, from the next word if that is one of its cases.
pub fn parse_keyword(parser: &mut OpParser, state: &mut OpState, name: &str) {
    if let Some(keywords) = Keywords::of(state.name.def(), name) {
        state.set_attr(name, keywords.parse_or_first(parser));
    }
}

/// The word for this attribute of the op; empty if it has none.
pub fn keyword(ir: &Ir, op: Op, name: &str) -> &'static str {
    ir.attr(op, name).and_then(|attr| Keywords::of(ir.def(op), name)?.word(attr)).unwrap_or_default()
}

/// After a blank, unless it is the default.
pub fn print_keyword(printer: &mut OpPrinter, op: Op, name: &str) {
    let ir = printer.ir;
    if ir.attr(op, name).is_some_and(|attr| !ir.op_name(op).is_default(name, attr)) {
        let word = keyword(ir, op, name);
        printer.out.extend([if word.is_empty() { "" } else { " " }, word]);
    }
}

/// Gives the op a unit attribute if the word comes next.
pub fn parse_flag(parser: &mut OpParser, state: &mut OpState, word: &str, name: &str) {
    if parser.eat(word) {
        state.set_attr(name, Attr::unit());
    }
}

pub fn print_flag(printer: &mut OpPrinter, op: Op, word: &str, name: &str) {
    if printer.ir.has_attr(op, name) {
        printer.out.extend([" ", word]);
    }
}

/// `word(attribute)`, if it comes next.
pub fn parse_clause(parser: &mut OpParser, state: &mut OpState, word: &str, name: &str) -> PResult<()> {
    if parser.eat(word) {
        parser.expect("(")?;
        state.set_attr(name, parser.attr()?);
        parser.expect(")")?;
    }
    Ok(())
}

pub fn print_clause(printer: &mut OpPrinter, op: Op, word: &str, name: &str) {
    if let Some(attr) = printer.ir.attr(op, name) {
        printer.out.extend([" ", word, "("]);
        printer.attr(attr);
        printer.write(")");
    }
}
