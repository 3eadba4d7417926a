//! `iterator_types`, which linalg and vector ops hold as enumerations and write as strings.

use crate::ir::{Attr, Dict};
use crate::syntax::OpPrinter;

const NAME: &str = "iterator_types";
/// In the order of their numbers.
const KINDS: [&str; 2] = ["parallel", "reduction"];

fn word(kind: Attr) -> Option<&'static str> {
    KINDS.get(usize::try_from(kind.as_dialect(kind.dialect_name()?)?.first()?.as_i64()?).ok()?).copied()
}

pub fn is_reduction(kind: Attr) -> bool {
    word(kind) == Some(KINDS[1])
}

/// Turns the strings into the attribute of this name. What is no such list is left for the verifier to find.
pub fn from_strings(attrs: Dict, attr_name: &str) -> Dict {
    let Some(written) = attrs.get(NAME).and_then(Attr::as_array) else { return attrs };
    let kind = |&written: &Attr| match KINDS.iter().position(|&word| Some(word) == written.as_str()) {
        Some(number) => Attr::dialect(attr_name, &[Attr::i64(number as i64)], ""),
        None => written,
    };
    attrs.with(NAME, Attr::array(&written.iter().map(kind).collect::<Vec<_>>()))
}

/// ` {...}` with those of the attributes that have these names.
pub fn print_with_strings(printer: &mut OpPrinter, attrs: Dict, names: &[&str]) {
    printer.write(" {");
    let shown = attrs.entries().iter().filter(|entry| names.contains(&entry.0.as_str()));
    printer.list(shown, |printer, &(name, value)| match value.as_array() {
        Some(kinds) if name.as_str() == NAME => {
            printer.out.push_str("iterator_types = [");
            printer.list(kinds, |printer, &kind| match word(kind) {
                Some(word) => printer.string(word.as_bytes()),
                None => printer.attr(kind),
            });
            printer.out.push(']');
        }
        _ => printer.named_attr(name, value),
    });
    printer.write("}");
}
