//! What `vector.print` and the runner's print functions write, in the runner's own format. It goes to the machine's
//! output, never to the host's.

use super::conversion::load_descriptor;
use crate::dialects::llvm::types::is_pointer;
use crate::interpreter::{Datum, Element, Machine, OrMalformed, Outcome, Site, Tensor, nested};

/// C's `%g`.
fn general(value: f64) -> String {
    let scientific = format!("{value:.5e}");
    let Some((digits, exponent)) = scientific.split_once('e') else { return scientific.to_lowercase() };
    let trimmed = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent @ -4..6 => trimmed(&format!("{value:.*}", (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

fn number(element: Element, value: &Datum) -> String {
    match value {
        Datum::Bits(bits) if element.is_float() => general(element.to_f64(*bits)),
        Datum::Bits(bits) => element.show(*bits),
        Datum::Tuple(parts) => {
            format!("({})", parts.iter().map(|part| number(element.part(), part)).collect::<Vec<_>>().join(","))
        }
        _ => "poison".into(),
    }
}

fn print_tensor(machine: &mut Machine, tensor: &Tensor, element: Element, brackets: [&str; 2]) -> Outcome<()> {
    machine.charge(16 * tensor.len() as u64)?;
    let shape = if tensor.shape().is_empty() { &[1] } else { tensor.shape() };
    machine.print(&nested(shape, brackets, &mut |index| number(element, &tensor.get(index))));
    Ok(())
}

pub fn vector_print(site: &mut Site) -> Outcome<()> {
    let mark = *["", "\n", ", ", "( ", " )"].get(site.case("punctuation").unwrap_or(1) as usize).or_malformed()?;
    if let Some(literal) = site.ir.attr(site.op, "stringLiteral") {
        return text(site, literal.as_str().or_malformed()?);
    }
    match site.operand_type(0) {
        Ok(ty) if ty.element_or_self().is_index() => value(site, UNSIGNED)?,
        Ok(ty) => value(site, Element::of(ty)?)?,
        Err(_) => {}
    }
    text(site, mark)
}

pub const UNSIGNED: Element = Element::Int { width: 64, unsigned: true };

pub fn text(site: &mut Site, text: &'static str) -> Outcome<()> {
    site.step(move |machine| {
        machine.print(text);
        Ok(())
    })
}

/// Prints the operand's bits as this type.
pub fn value(site: &mut Site, element: Element) -> Outcome<()> {
    let operand = site.operand_slot(0)?;
    site.step(move |machine| match machine.get(operand).clone() {
        Datum::Tensor(vector) => print_tensor(machine, &vector, element, ["( ", " )"]),
        scalar => {
            machine.print(&number(element, &scalar));
            machine.charge(16)
        }
    })
}

/// Prints the bytes from the operand up to a zero.
pub fn string(site: &mut Site, end: &'static str) -> Outcome<()> {
    let results = site.ir.result_count(site.op);
    site.kernel(move |machine, operands| {
        let (start, mut bytes) = (operands.first().or_malformed()?.bits()?, Vec::new());
        while let byte @ 1.. = machine.memory.load(start.wrapping_add(bytes.len() as u64), 1)?.bits()? {
            bytes.push(byte as u8);
        }
        machine.print(&(String::from_utf8_lossy(&bytes) + end));
        machine.charge(bytes.len() as u64).map(|()| vec![Datum::Bits(0); results])
    })
}

/// The operand is a tensor, a memref, an unranked descriptor's two fields, or the address of those.
pub fn memref(site: &mut Site, element: Element) -> Outcome<()> {
    let is_indirect = is_pointer(site.operand_type(0)?);
    site.kernel(move |machine, operands| {
        let contents = match &operands[..] {
            [address] if is_indirect => load_unranked(machine, address, element)?.into(),
            [shaped] => shaped.clone(),
            fields => load_descriptor(machine, fields, element)?.into(),
        };
        let tensor = machine.contents(&contents)?;
        machine.print(&format!("sizes = {:?} data =\n", tensor.shape()));
        print_tensor(machine, &tensor, tensor.element(), ["[", "]"])?;
        machine.print("\n");
        Ok(Vec::new())
    })
}

pub fn load_unranked(machine: &Machine, address: &Datum, element: Element) -> Outcome<crate::interpreter::MemRef> {
    let field = |offset: u64| machine.memory.load(address.bits()?.wrapping_add(offset), 8);
    load_descriptor(machine, &[field(0)?, field(8)?], element)
}
