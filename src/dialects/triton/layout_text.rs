//! Reads layouts and memory descriptors, which the IR keeps as text.

use crate::ir::{Part, Preamble, Type, TypeKind};

/// No size in a layout comes near this, and it keeps their products within 64 bits.
const MAX_SIZE: u64 = 1 << 20;

/// A tensor or a buffer that has one of Triton's layouts.
pub struct LaidOut {
    pub shape: Vec<i64>,
    /// It is a view of part of a buffer, whose shape `shape` is.
    pub is_view: bool,
    pub element: String,
    /// As text, with its alias replaced.
    pub layout: String,
}

impl LaidOut {
    pub fn of(ty: Type, preamble: &Preamble) -> Option<Self> {
        if let TypeKind::Tensor { shape: Some(shape), element, encoding: Some(encoding) } = ty.kind() {
            let (dialect, _) = encoding.dialect_name()?.split_once('.')?;
            return matches!(dialect, "ttg" | "triton_gpu").then(|| Self {
                shape: shape.to_vec(),
                is_view: false,
                element: element.to_string(),
                layout: encoding.to_string(),
            });
        }
        let ("ttg.memdesc", text) = ty.dialect_text()? else { return None };
        let parts = split(text.strip_prefix('<')?.strip_suffix('>')?);
        let dims = |text: &str| text.split('x').map_while(|size| size.parse().ok()).collect::<Vec<i64>>();
        let element = parts.first()?.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'x').to_owned();
        // A view states the shape of its allocation last, and that is what is laid out.
        let shape = parts.iter().rev().map(|part| dims(part)).find(|shape| !shape.is_empty())?;
        let is_view = !shape.ends_with(&dims(parts[0]));
        Some(Self { shape, is_view, element, layout: expanded(parts.get(1)?, preamble) })
    }
}

pub(super) fn expanded(text: &str, preamble: &Preamble) -> String {
    match preamble.alias_index(text).map(|index| &preamble.aliases[index]) {
        Some((_, Part::Attr(attr))) => attr.to_string(),
        _ => text.to_owned(),
    }
}

/// At the commas outside brackets.
fn split(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|c| {
        depth += i32::from(matches!(c, '<' | '[' | '{')) - i32::from(matches!(c, '>' | ']' | '}'));
        c == ',' && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

fn items(list: &str) -> Option<Vec<&str>> {
    Some(split(list.strip_prefix('[')?.strip_suffix(']')?))
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|&number| number <= MAX_SIZE)
}

fn numbers(list: &str) -> Option<Vec<u64>> {
    items(list)?.into_iter().map(number).collect()
}

/// `#ttg.kind<{name = value, …}>`. Each error is a clause for the user.
pub(super) struct Fields<'a> {
    pub kind: &'a str,
    entries: Vec<(&'a str, &'a str)>,
}

impl<'a> Fields<'a> {
    pub fn new(text: &'a str) -> Self {
        let (kind, body) = text.split_once('<').unwrap_or((text, ""));
        let inside = body.trim().strip_prefix('{').and_then(|body| body.strip_suffix('>')?.trim().strip_suffix('}'));
        let entries = split(inside.unwrap_or_default()).into_iter().map(|entry| {
            let (name, value) = entry.split_once('=').unwrap_or((entry, ""));
            (name.trim(), value.trim())
        });
        Self { kind, entries: entries.collect() }
    }

    /// A field that is not known may change where elements lie.
    pub fn allow_only(&self, names: &[&str]) -> Result<(), String> {
        for &(name, value) in &self.entries {
            let is_one_block = match name {
                "CTAsPerCGA" | "CTASplitNum" => numbers(value).is_some_and(|counts| counts.iter().all(|&n| n == 1)),
                "CGALayout" | "block" => items(value).is_some_and(|bases| bases.is_empty()),
                _ if name == "CTAOrder" || names.contains(&name) => true,
                _ => return Err(format!("opscope does not know its field `{name:.40}`")),
            };
            if !is_one_block {
                return Err("it spans several thread blocks".into());
            }
        }
        Ok(())
    }

    fn read<T>(&self, name: &str, wanted: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T, String> {
        let value = self.entries.iter().find(|entry| entry.0 == name).and_then(|entry| read(entry.1));
        value.ok_or_else(|| format!("its `{name}` must be {wanted}"))
    }

    pub fn text(&self, name: &str) -> Result<&'a str, String> {
        self.read(name, "given", Some)
    }

    pub fn below(&self, name: &str, limit: usize) -> Result<usize, String> {
        self.read(name, &format!("less than {limit}"), |text| text.parse().ok().filter(|&number| number < limit))
    }

    pub fn size(&self, name: &str) -> Result<u64, String> {
        self.read(name, "a power of two", |text| number(text).filter(|size| size.is_power_of_two()))
    }

    pub fn sizes(&self, name: &str, count: usize) -> Result<Vec<u64>, String> {
        let fits = |sizes: &Vec<u64>| sizes.len() == count && sizes.iter().all(|size| size.is_power_of_two());
        self.read(name, &format!("a list of {count} powers of two"), |text| numbers(text).filter(fits))
    }

    /// The dimensions, from the one that varies fastest.
    pub fn order(&self) -> Result<Vec<usize>, String> {
        self.read("order", "an order of the dimensions", |text| {
            let order: Vec<usize> = numbers(text)?.into_iter().map(|dim| dim as usize).collect();
            (!order.is_empty() && (0..order.len()).all(|dim| order.contains(&dim))).then_some(order)
        })
    }

    pub fn bases(&self, name: &str, rank: usize) -> Result<Vec<Vec<u64>>, String> {
        self.read(name, &format!("lists of {rank} numbers"), |text| {
            items(text)?.into_iter().map(|basis| numbers(basis).filter(|basis| basis.len() == rank)).collect()
        })
    }
}
