//! Triton's layouts as grids: which warp, lane and register holds each element, or where shared memory has it.

use super::grids::{Cut, clamped, sliders};
use super::{remark, section};
use crate::dialects::triton::{Holder, LaidOut, Layout, Level, LinearLayout, layout_change, xor};
use crate::ir::{Op, Part, Type};
use crate::workspace::phrasing::{code, counted, plain};
use crate::workspace::protocol::{Entry, GridCell, Mark, Section};
use crate::workspace::scene::{Entity, Lens};
use std::collections::BTreeSet;

/// Shared memory has this many banks, each four bytes wide.
const BANKS: u64 = 32;
/// Copies are listed from this many of their bases.
const MAX_COPY_BITS: usize = 12;
/// The users of an alias that are searched for a type with that layout.
const MAX_SEARCHED_OPS: usize = 100;

/// Of an op that changes a layout, both. Of any other, that of a result, or else of an operand.
pub fn of_entity(lens: Lens, entity: Entity, point: &[u32]) -> Vec<Section> {
    let laid_out = |ty: Type| Some((ty, LaidOut::of(ty, lens.preamble())?));
    let only = match entity {
        Entity::Value(value) => laid_out(lens.ty(value)),
        Entity::Op(op) => match layout_change(&lens, op).map(|types| types.map(laid_out)) {
            Some([Some(from), Some(to)]) => return sections(lens, &[("From layout", from), ("To layout", to)], point),
            _ => lens.result_types(op).chain(lens.operand_types(op)).find_map(laid_out),
        },
        _ => None,
    };
    only.map(|only| sections(lens, &[("Layout", only)], point)).unwrap_or_default()
}

/// A layout is drawn on the first type that has it.
pub fn of_alias(lens: Lens, part: Part, users: &[Op], point: &[u32]) -> Vec<Section> {
    let laid_out = |ty: Type| Some((ty, LaidOut::of(ty, lens.preamble())?));
    let found = match part {
        Part::Type(ty) => laid_out(ty),
        Part::Attr(attr) if attr.dialect_name().is_some() => {
            let (ir, text) = (&lens.side.ir, attr.to_string());
            let types = users.iter().take(MAX_SEARCHED_OPS).flat_map(|&op| {
                let inputs = ir.signature(op).map_or(&[][..], |(inputs, _)| inputs);
                ir.result_types(op).chain(ir.operand_types(op)).chain(inputs.iter().copied())
            });
            types.filter_map(laid_out).find(|(_, value)| value.layout == text)
        }
        Part::Attr(_) => None,
    };
    found.map(|only| sections(lens, &[("Layout", only)], point)).unwrap_or_default()
}

fn sections(lens: Lens, sides: &[(&str, (Type, LaidOut))], point: &[u32]) -> Vec<Section> {
    let layouts: Vec<_> = sides.iter().map(|(_, (_, value))| Layout::new(value, lens.preamble())).collect();
    let mut sections = Vec::new();
    if let [Ok(Layout::Distributed(from)), Ok(Layout::Distributed(to))] = &layouts[..]
        && from.shape == to.shape
    {
        let (summary, words) = if from.converts_within(Level::Register, to) {
            ("within threads", "Each thread already holds all the elements that it needs.")
        } else if from.converts_within(Level::Lane, to) {
            ("within warps", "Lanes exchange elements, but each warp already holds all that it needs.")
        } else {
            ("across warps", "Some warps need elements that only other warps hold.")
        };
        sections.push(section("Conversion", summary, [remark(words)]));
    }
    for ((title, (ty, value)), layout) in sides.iter().zip(layouts) {
        let mut entries = vec![Entry::Line(vec![code(lens.side.spelled_out(Part::Type(*ty)))])];
        entries.extend(value.is_view.then(|| remark("This is a view. The grid is of its whole allocation.")));
        match layout {
            Ok(Layout::Distributed(map)) => entries.extend(distributed(&map, point)),
            Ok(Layout::Shared { map, dim, vector }) => {
                entries.extend(shared(&map, (dim, vector), &value.element, point))
            }
            Err(cause) => entries.push(remark(format!("It is not drawn, as {cause}."))),
        }
        let kind = value.layout.split('<').next().and_then(|name| name.rsplit('.').next());
        sections.push(section(title, kind.unwrap_or_default(), entries));
    }
    sections
}

/// A layout's sizes are far within 32 bits.
fn narrow(sizes: &[u64]) -> Vec<u32> {
    sizes.iter().map(|&size| size as u32).collect()
}

fn index_of(map: &LinearLayout, element: &[u32]) -> u64 {
    map.index(&element.iter().map(|&at| u64::from(at)).collect::<Vec<_>>())
}

fn element_sliders(point: &[u32], shape: &[u32]) -> Entry {
    sliders(point, shape, |dim| format!("dim {dim}"))
}

fn is_in_same_block(a: &[u32], b: &[u32], block: &[u32]) -> bool {
    (0..block.len()).all(|dim| a[dim] / block[dim] == b[dim] / block[dim])
}

/// Such as "lane 3" or "warps 0, 2".
fn listed(noun: &str, holders: &[Holder], level: Level) -> String {
    let numbers: BTreeSet<u64> = holders.iter().map(|holder| holder[level as usize]).collect();
    let shown: Vec<String> = numbers.iter().take(8).map(u64::to_string).collect();
    let [plural, more] = [(1, "s"), (8, ", …")].map(|(most, text)| if numbers.len() > most { text } else { "" });
    format!("{noun}{plural} {}{more}", shown.join(", "))
}

fn distributed(map: &LinearLayout, point: &[u32]) -> Vec<Entry> {
    let (shape, span) = (narrow(&map.shape), map.span(Level::Warp));
    let (point, dims) = (clamped(point, &shape), Cut::last_dims(shape.len()));
    let holder_of = |element: &[u32]| span.holder(index_of(map, element));
    let Some(chosen) = holder_of(&point) else {
        return vec![element_sliders(&point, &shape), remark("No thread holds this element.")];
    };
    let mut holders = vec![chosen];
    for &copy in span.copies.iter().rev().take(MAX_COPY_BITS) {
        holders.extend(holders.clone().into_iter().map(|holder| xor(holder, copy)));
    }
    let [warps, lanes, registers] = [("warp", Level::Warp), ("lane", Level::Lane), ("register", Level::Register)];
    let totals = [warps, lanes, registers].map(|(noun, level)| counted(map.count(level) as usize, noun));
    let held = [warps, lanes, registers].map(|(noun, level)| listed(noun, &holders, level));
    let [of_thread, of_warp] = [Level::Register, Level::Lane].map(|level| narrow(&map.block_within(level)));

    let overview = Cut { shape: &shape, around: &point, block: &of_warp, dims }.draw("Warps", |element| {
        let warp = holder_of(element).map(|[_, _, warp, _]| warp as u32);
        let mark = is_in_same_block(element, &point, &of_warp).then_some(Mark::Selected);
        let text = warp.map(|warp| format!("w{warp}")).unwrap_or_default();
        GridCell { text, tint: warp, mark, point: element.to_vec(), ..GridCell::default() }
    });
    let cut = Cut { shape: &shape, around: &point, block: &vec![1; shape.len()], dims };
    let detail = cut.draw("Lanes, with registers below", |element| {
        let Some(holder @ [register, lane, warp, _]) = holder_of(element) else { return GridCell::default() };
        let is_same_thread = (holder[1..] == chosen[1..]).then_some(Mark::Related);
        GridCell {
            text: lane.to_string(),
            note: register.to_string(),
            tint: Some(warp as u32),
            is_shaded: element.iter().zip(&of_thread).map(|(at, size)| at / size).sum::<u32>() % 2 == 1,
            mark: if element == point { Some(Mark::Selected) } else { is_same_thread },
            point: element.to_vec(),
        }
    });
    let copies =
        (holders.len() > 1).then(|| remark("Elements are held more than once. The grids show the lowest holder."));
    let mut entries = vec![remark(totals.join(" × ")), overview, detail, element_sliders(&point, &shape)];
    entries.push(Entry::Line(vec![code(format!("{point:?}")), plain(format!(" is in {}.", held.join("; ")))]));
    entries.extend(copies);
    entries
}

/// `f16` and `f8E5M2` say their width first.
fn element_bytes(element: &str) -> Option<u64> {
    let digits = element.strip_prefix("bf").or_else(|| element.strip_prefix(['f', 'i']))?;
    let bits: u64 = digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    matches!(bits, 8 | 16 | 32 | 64).then_some(bits / 8)
}

fn shared(map: &LinearLayout, (dim, vector): (usize, u64), element_type: &str, point: &[u32]) -> Vec<Entry> {
    let (shape, span) = (narrow(&map.shape), map.span(Level::Offset));
    let (point, dims) = (clamped(point, &shape), Cut::last_dims(shape.len()));
    let offset_of = |element: &[u32]| span.holder(index_of(map, element)).map_or(0, |[.., offset]| offset);
    let bank_of = |element: &[u32]| element_bytes(element_type).map(|bytes| offset_of(element) * bytes / 4 % BANKS);
    let mut block = vec![1; shape.len()];
    block[dim] = vector as u32;
    let cell = |element: &[u32]| {
        let place = (offset_of(element) % map.shape[dim] / vector) as u32;
        GridCell {
            text: place.to_string(),
            note: bank_of(element).map(|bank| bank.to_string()).unwrap_or_default(),
            tint: Some(place),
            mark: is_in_same_block(element, &point, &block).then_some(Mark::Selected),
            point: element.to_vec(),
            ..GridCell::default()
        }
    };
    let cut = Cut { shape: &shape, around: &point, block: &block, dims };
    let line = if dim + 1 == shape.len() { "row" } else { "column" };
    let run = if vector == 1 { "element".to_owned() } else { format!("run of {vector}") };
    let banks = if element_bytes(element_type).is_some() { ", with its first bank below" } else { "" };
    let bank = bank_of(&point).map(|bank| format!(", in bank {bank}")).unwrap_or_default();
    vec![
        cut.draw(&format!("The place of each {run} in its {line}{banks}"), cell),
        element_sliders(&point, &shape),
        Entry::Line(vec![code(format!("{point:?}")), plain(format!(" is at offset {}{bank}.", offset_of(&point)))]),
    ]
}
