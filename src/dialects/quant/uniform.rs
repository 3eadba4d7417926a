//! `!quant.uniform`: integers that stand for `scale * (stored - zero_point)`.

use crate::ir::{Attr, Float, FloatKind, Type};
use crate::syntax::write_float;
use std::fmt::{self, Write};

pub(super) const UNIFORM: &str = "quant.uniform";
pub(super) const ANY: &str = "quant.any";
pub(super) const CALIBRATED: &str = "quant.calibrated";

/// The integers that a quantized type is kept in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storage {
    pub is_signed: bool,
    pub width: u32,
    pub min: i64,
    pub max: i64,
}

impl Storage {
    pub const MAX_WIDTH: u32 = 32;

    pub const fn full(is_signed: bool, width: u32) -> Self {
        let min = if is_signed { -(1 << (width - 1)) } else { 0 };
        Self { is_signed, width, min, max: min + (1 << width) - 1 }
    }

    pub fn ty(self) -> Type {
        Type::int(self.width)
    }

    /// The storage of a uniform or `!quant.any` type.
    pub fn of(ty: Type) -> Option<Self> {
        let params = ty.as_dialect(UNIFORM).or_else(|| ty.as_dialect(ANY))?;
        let &[is_signed, width, min, max] = params.first()?.as_i64_array()? else { return None };
        Some(Self { is_signed: is_signed != 0, width: width as u32, min, max })
    }

    pub(super) fn to_attr(self) -> Attr {
        Attr::i64_array(&[self.is_signed.into(), self.width.into(), self.min, self.max])
    }
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.width)?;
        if *self == Self::full(self.is_signed, self.width) { Ok(()) } else { write!(f, "<{}:{}>", self.min, self.max) }
    }
}

/// How one group of elements maps to integers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub scale: f64,
    pub zero_point: i64,
}

impl Grid {
    pub fn real(self, stored: i64) -> f64 {
        self.scale * (stored as f64 - self.zero_point as f64)
    }
}

/// Which elements share a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Granularity {
    Tensor,
    Axis(usize),
    /// `sizes` holds an axis, its block size, the next axis, and so on. `shape` is that of the grids.
    Blocks {
        sizes: Vec<i64>,
        shape: Vec<i64>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    pub storage: Storage,
    pub expressed: Type,
    pub granularity: Granularity,
    /// Never empty.
    pub grids: Vec<Grid>,
}

impl Uniform {
    /// The element type of a tensor, or a scalar's own type, if it is uniform.
    pub fn of(ty: Type) -> Option<Self> {
        let element = ty.element_or_self();
        let [_, expressed, grids, layout @ ..] = element.as_dialect(UNIFORM)? else { return None };
        let granularity = match layout {
            [axis] => Granularity::Axis(axis.as_i64()? as usize),
            [sizes, shape] => {
                Granularity::Blocks { sizes: sizes.as_i64_array()?.to_vec(), shape: shape.as_i64_array()?.to_vec() }
            }
            _ => Granularity::Tensor,
        };
        let grid = |pair: &[i64]| Grid { scale: f64::from_bits(pair[0] as u64), zero_point: pair[1] };
        let grids = grids.as_i64_array()?.chunks_exact(2).map(grid).collect();
        Some(Self { storage: Storage::of(element)?, expressed: expressed.as_type()?, granularity, grids })
    }

    pub fn to_type(&self) -> Type {
        let grids: Vec<i64> =
            self.grids.iter().flat_map(|grid| [grid.scale.to_bits() as i64, grid.zero_point]).collect();
        let mut params = vec![self.storage.to_attr(), Attr::of_type(self.expressed), Attr::i64_array(&grids)];
        let mut text = format!("<{}:{}", self.storage, self.expressed);
        match &self.granularity {
            Granularity::Tensor => {
                text.push_str(", ");
                write_grids(&mut text, &self.grids, &[], "");
            }
            Granularity::Axis(axis) => {
                params.push(Attr::i64(*axis as i64));
                let _ = write!(text, ":{axis}, ");
                write_grids(&mut text, &self.grids, &[self.grids.len() as i64], ",");
            }
            Granularity::Blocks { sizes, shape } => {
                params.extend([Attr::i64_array(sizes), Attr::i64_array(shape)]);
                let pairs: Vec<String> = sizes.chunks_exact(2).map(|pair| format!("{}:{}", pair[0], pair[1])).collect();
                let _ = write!(text, ":{{{}}}, ", pairs.join(", "));
                write_grids(&mut text, &self.grids, shape, ", ");
            }
        }
        Type::dialect(UNIFORM, &params, &(text + ">"))
    }
}

fn write_grids(out: &mut String, grids: &[Grid], shape: &[i64], separator: &str) {
    let Some((&count, inner)) = shape.split_first() else {
        write_double(out, grids[0].scale);
        if grids[0].zero_point != 0 {
            let _ = write!(out, ":{}", grids[0].zero_point);
        }
        return;
    };
    out.push('{');
    for (index, part) in grids.chunks(grids.len() / count as usize).enumerate() {
        out.push_str(if index > 0 { separator } else { "" });
        write_grids(out, part, inner, separator);
    }
    out.push('}');
}

pub(super) fn write_double(out: &mut String, value: f64) {
    write_float(out, Float::from_f64(FloatKind::F64, value));
}

/// Whether the type, or its element type, is one of this dialect's.
pub fn is_quantized(ty: Type) -> bool {
    matches!(ty.element_or_self().dialect_name(), Some(UNIFORM | ANY | CALIBRATED))
}

/// The float type that a quantized element type stands for.
pub(super) fn expressed_type(element: Type) -> Option<Type> {
    [UNIFORM, ANY, CALIBRATED]
        .iter()
        .find_map(|name| element.as_dialect(name))?
        .iter()
        .find_map(|param| param.as_type())
}
