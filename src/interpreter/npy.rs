//! NumPy's `.npy` files: a header that is a Python dictionary, then the elements.

use super::constants::from_bytes;
use super::strided::count;
use super::{Element, Strided, Tensor};
use crate::ir::FloatKind;

pub fn from_npy(bytes: &[u8]) -> Result<Tensor, String> {
    let rest = bytes.strip_prefix(b"\x93NUMPY").ok_or("not a .npy file")?;
    let (header, data) = split_header(rest).ok_or("the .npy header is cut off")?;
    let entry = |key: &str| Some(header.split_once(&format!("'{key}':"))?.1.trim_start());
    let described = entry("descr").and_then(|rest| rest.strip_prefix('\'')?.split('\'').next()).unwrap_or_default();
    let element = element_named(described.get(1..).unwrap_or_default())
        .ok_or("the .npy file's elements are not booleans, integers, floats or complex numbers of up to 64 bits")?;
    let sizes = entry("shape").and_then(|rest| rest.strip_prefix('(')?.split(')').next());
    let sizes = sizes.map(|sizes| sizes.split(',').map(str::trim).filter(|size| !size.is_empty()));
    let shape: Option<Vec<usize>> =
        sizes.and_then(|sizes| sizes.map(|size| size.parse::<u32>().ok().map(|size| size as usize)).collect());
    let shape = shape.ok_or("the .npy header has no shape")?;
    let mut data = data.to_vec();
    if described.starts_with('>') {
        data.chunks_exact_mut(element.part().bytes()).for_each(<[u8]>::reverse);
    }
    let is_whole = count(&shape).checked_mul(element.bytes()) == Some(data.len());
    let tensor = if is_whole { from_bytes(element, &shape, &data) } else { None };
    let tensor = tensor.ok_or("the .npy file's length does not match its shape")?;
    if !entry("fortran_order").is_some_and(|rest| rest.starts_with("True")) {
        return Ok(tensor);
    }
    let mut view = Strided::dense(&shape.iter().rev().copied().collect::<Vec<_>>());
    view.sizes.reverse();
    view.strides.reverse();
    Ok(tensor.select(&shape, view.positions()))
}

/// The version says how long the header's length is.
fn split_header(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (length, rest) = bytes.get(2..)?.split_at_checked(if bytes[0] == 1 { 2 } else { 4 })?;
    let (header, data) =
        rest.split_at_checked(length.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))?;
    Some((std::str::from_utf8(header).ok()?, data))
}

fn element_named(name: &str) -> Option<Element> {
    let (kind, bytes) = name.split_at_checked(1)?;
    Some(match (kind, bytes.parse::<u8>().ok()?) {
        ("b", 1) => Element::BOOL,
        ("i" | "u", bytes @ (1 | 2 | 4 | 8)) => Element::Int { width: 8 * bytes, unsigned: kind == "u" },
        ("f", 2) => Element::Float(FloatKind::F16),
        ("f", 4) => Element::F32,
        ("f", 8) => Element::F64,
        ("c", 8) => Element::Complex(FloatKind::F32),
        ("c", 16) => Element::Complex(FloatKind::F64),
        _ => return None,
    })
}
