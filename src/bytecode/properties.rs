//! An op's properties. They are stored without names, so only the op's definition tells what they are.
//!
//! A definition gains optional attributes from one MLIR release to the next, and the file does not say which it was
//! written with. If the fields of ours do not use up the bytes exactly, we try each way of leaving out optional fields
//! (an older writer), then each way of skipping absent ones (a newer one). An answer counts only if every attribute
//! meets its constraint and all such ways agree.

use super::entries::{Attribute, Fields, NamedAttrs, plain_attr};
use super::layout::{Encoding, Field, Layout, is_known, satisfies};
use super::reader::{Decoded, Fault, Reader};
use super::spelling::{hex_string, joined};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How many fields two releases of a definition may differ by.
const MAX_DRIFT: usize = 4;

/// What one step of the search for another release's fields costs, in bytes of the budget for text.
const STEP_COST: u64 = 16;

#[derive(Clone)]
pub enum Properties<'a> {
    Named(NamedAttrs<'a>),
    /// Of an op that the writer did not know.
    Whole(Attribute<'a>),
    Undecoded {
        text: String,
        is_known_op: bool,
    },
}

#[derive(Default)]
pub struct PropertyReader<'a> {
    layouts: FxHashMap<usize, Option<Layout>>,
    /// By the indices of the op's name and of its properties.
    known: FxHashMap<(usize, usize), Properties<'a>>,
}

impl<'a> PropertyReader<'a> {
    /// Reads the index of an op's properties, and decodes them.
    pub fn read(&mut self, input: &mut Fields<'_, 'a>, kind_index: usize) -> Decoded<Properties<'a>> {
        let (file, index) = (input.decoder.file, input.unsigned()?);
        let index = input.index_below(index, file.properties.len(), "set of properties")?;
        if let Some(known) = self.known.get(&(kind_index, index)) {
            return Ok(known.clone());
        }
        let (kind, bytes) = (&file.op_kinds[kind_index], file.properties[index]);
        let mut input = input.decoder.fields(bytes);
        let properties = if kind.was_registered {
            let layout = self.layouts.entry(kind_index).or_insert_with(|| Layout::of(kind, file.version));
            match layout.as_ref().map(|layout| decode(&mut input, &layout.fields)).transpose()?.flatten() {
                Some(named) => Properties::Named(named),
                None => Properties::Undecoded {
                    text: undecoded(&mut input.decoder.fields(bytes))?,
                    is_known_op: is_known(kind),
                },
            }
        } else {
            Properties::Whole(input.attr()?)
        };
        self.known.insert((kind_index, index), properties.clone());
        Ok(properties)
    }
}

/// Turns all errors but that of a limit into `None`.
fn attempt<T>(outcome: Decoded<T>) -> Decoded<Option<T>> {
    match outcome {
        Err(error) if error.fault == Fault::OverLimit => Err(error),
        outcome => Ok(outcome.ok()),
    }
}

/// Also lists each symbol that one of the numbers could stand for, so that no pass takes it for unused.
fn undecoded(input: &mut Fields) -> Decoded<String> {
    const SYMBOL_CODES: [u64; 2] = [4, 5];
    input.charge(2 * input.rest().len() as u64)?;
    let (bytes, mut symbols) = (hex_string(input.rest()), std::collections::BTreeSet::new());
    while let Ok(number) = input.unsigned() {
        for index in [Some(number), (number & 1 == 1).then_some(number >> 1)].into_iter().flatten() {
            let entry = usize::try_from(index).ok().and_then(|index| input.decoder.file.attrs.get(index));
            let is_symbol = entry.is_some_and(|entry| {
                entry.dialect == b"builtin" && { entry.bytes }.unsigned().is_ok_and(|code| SYMBOL_CODES.contains(&code))
            });
            if is_symbol {
                symbols.extend(attempt(input.attr_at(index))?.map(|symbol| symbol.text.clone()));
            }
        }
    }
    let names = if symbols.is_empty() { String::new() } else { format!(", may_name = [{}]", joined(symbols)) };
    Ok(format!("{{properties = {bytes}{names}}}"))
}

fn decode<'a>(input: &mut Fields<'_, 'a>, fields: &[Field]) -> Decoded<Option<NamedAttrs<'a>>> {
    let start = input.reader;
    for writer in [Writer::Same, Writer::Older, Writer::Newer] {
        let mut search = Search { input, writer, path: Vec::new(), answer: None, is_ambiguous: false };
        search.extend(start, fields, MAX_DRIFT)?;
        if search.answer.is_some() {
            return Ok(if search.is_ambiguous { None } else { search.answer });
        }
    }
    Ok(None)
}

#[derive(Clone, Copy, PartialEq)]
enum Writer {
    Same,
    Older,
    Newer,
}

struct Search<'s, 'd, 'a> {
    input: &'s mut Fields<'d, 'a>,
    writer: Writer,
    path: NamedAttrs<'a>,
    answer: Option<NamedAttrs<'a>>,
    is_ambiguous: bool,
}

impl<'a> Search<'_, '_, 'a> {
    fn extend(&mut self, at: Reader<'a>, fields: &[Field], drift: usize) -> Decoded<()> {
        self.input.reader = at;
        self.input.charge(STEP_COST)?;
        if self.writer == Writer::Newer && drift > 0 && self.input.unsigned() == Ok(0) {
            self.extend(self.input.reader, fields, drift - 1)?;
        }
        let Some((field, later)) = fields.split_first() else {
            if at.is_empty() {
                self.record();
            }
            return Ok(());
        };
        if self.writer == Writer::Older && drift > 0 && !matches!(field.encoding, Encoding::Attr) {
            self.extend(at, later, drift - 1)?;
        }
        self.input.reader = at;
        let Some(value) = attempt(read_field(self.input, field))? else { return Ok(()) };
        if self.writer != Writer::Same && value.as_ref().is_some_and(|value| !satisfies(field, &value.text)) {
            return Ok(());
        }
        let len = self.path.len();
        self.path.extend(value.map(|value| (field.name.as_bytes(), value)));
        self.extend(self.input.reader, later, drift)?;
        self.path.truncate(len);
        Ok(())
    }

    fn record(&mut self) {
        let answer = self.answer.get_or_insert_with(|| self.path.clone());
        let is_same = |a: &Attribute, b: &Attribute| Rc::ptr_eq(a, b) || a.text == b.text;
        let agrees = answer.iter().zip(&self.path).all(|(a, b)| a.0 == b.0 && is_same(&a.1, &b.1));
        self.is_ambiguous |= answer.len() != self.path.len() || !agrees;
    }
}

fn read_field<'a>(input: &mut Fields<'_, 'a>, field: &Field) -> Decoded<Option<Attribute<'a>>> {
    let text = match field.encoding {
        Encoding::Attr => return input.attr().map(Some),
        Encoding::OptionalAttr => return input.optional_attr(),
        Encoding::SegmentSizes(count) => format!("array<i32: {}>", joined(segment_sizes(input, count)?)),
        Encoding::Number(width) => format!("{} : i{width}", input.unsigned()?),
        Encoding::OptionalNumber(width) if input.bool()? => format!("{} : i{width}", input.unsigned()?),
        Encoding::Flag if input.bool()? => "unit".into(),
        Encoding::OptionalNumber(_) | Encoding::Flag => return Ok(None),
    };
    Ok(Some(plain_attr(text)))
}

/// Either the sizes up to the last that is not 0, or each that is not 0 with its index in the low bits.
fn segment_sizes(input: &mut Reader, count: usize) -> Decoded<Vec<u64>> {
    let mut sizes = vec![0; count];
    let (stored, is_sparse) = input.flagged()?;
    let index_bits = if is_sparse && stored > 0 { input.unsigned()?.min(8) } else { 0 };
    for position in 0..stored {
        let number = input.unsigned()?;
        let index = if is_sparse { number & ((1 << index_bits) - 1) } else { position };
        sizes[input.index_below(index, count, "segment")?] = number >> index_bits;
    }
    Ok(sizes)
}
