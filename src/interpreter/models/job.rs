//! One run of one op: its operands as tensors, its attributes, and what happens to its results.
//!
//! An op on quantized types is its float op between a dequantization and a quantization, as StableHLO defines it. That
//! is done here, for all ops. So is TFLite's fused activation, and the conversion to the result's element type.

use super::kernels::convert::convert;
use super::kernels::elementwise::{Binary, Unary};
use super::kernels::indexing::index_at;
use super::kernels::quantize::{Rounding, dequantize, quantize};
use super::kernels::{axes, axis, require, sizes};
use super::{BY_NAME, pointwise};
use crate::dialects::quant::{Uniform, is_quantized};
use crate::dialects::stablehlo::dimensions::integers;
use crate::dialects::stablehlo::subject::Subject;
use crate::interpreter::site::static_shape;
use crate::interpreter::{Body, Datum, Element, Machine, OrMalformed, Outcome, Site, Tensor, cannot_run};
use crate::ir::{Attr, Type};

type One = fn(&mut Job) -> Outcome<Tensor>;
type Many = fn(&mut Job) -> Outcome<Vec<Tensor>>;

#[derive(Clone, Copy)]
pub enum Kernel {
    Unary(&'static Unary),
    Binary(&'static Binary),
    /// Computes on real numbers.
    Real(One),
    RealMany(Many),
    /// Only moves elements, so quantized ones stay as they are if the result has their scales.
    Moves(One),
    /// Sees the integers that store quantized numbers.
    Stored(One),
    /// Likewise, and runs the op's regions.
    Regions(Many),
    Custom(fn(&mut Site) -> Outcome<()>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sees {
    Reals,
    Storage,
}

impl Kernel {
    pub fn prepare(self, site: &mut Site) -> Outcome<()> {
        match self {
            Self::Unary(function) => bind(site, Sees::Reals, move |job| function.map(job.machine, &job.operand(0)?)),
            Self::Binary(function) => pointwise::binary(site, function),
            Self::Real(run) => bind(site, Sees::Reals, run),
            Self::RealMany(run) => bind_many(site, Sees::Reals, Vec::new(), Box::new(run)),
            Self::Moves(run) => {
                let scales = |ty| Uniform::of(ty).map(|it| (it.storage, it.grids));
                let result = scales(site.result_type(0)?);
                let is_kept = site.ir.operand_types(site.op).all(|ty| !is_quantized(ty) || scales(ty) == result);
                bind(site, if is_kept { Sees::Storage } else { Sees::Reals }, run)
            }
            Self::Stored(run) => bind(site, Sees::Storage, run),
            Self::Regions(run) => {
                let bodies =
                    (0..site.ir.regions(site.op).len()).map(|index| site.body(index)).collect::<Outcome<_>>()?;
                bind_many(site, Sees::Storage, bodies, Box::new(run))
            }
            Self::Custom(prepare) => prepare(site),
        }
    }
}

/// What the type of an operand or a result says about its elements.
struct Form {
    /// `None` for a token, or an operand that is left out.
    element: Option<Element>,
    quantized: Option<Uniform>,
    is_scalar: bool,
}

impl Form {
    fn of(ty: Type, sees: Sees) -> Outcome<Self> {
        let quantized = if sees == Sees::Reals { Uniform::of(ty) } else { None };
        if sees == Sees::Reals && is_quantized(ty) && quantized.is_none() {
            return Err(cannot_run(format_args!("works on {ty}, which has no scale")));
        }
        let element = if ty.is_none() { None } else { Some(Element::of(ty)?) };
        Ok(Self { element, quantized, is_scalar: !ty.is_shaped() })
    }

    fn read(&self, machine: &mut Machine, datum: Datum) -> Outcome<Option<Tensor>> {
        let Some(element) = self.element else { return Ok(None) };
        let tensor = if self.is_scalar { Tensor::scalar(element, datum.bits()?) } else { datum.tensor()?.clone() };
        Ok(Some(match &self.quantized {
            Some(uniform) => dequantize(machine, &tensor, uniform)?,
            None => tensor,
        }))
    }

    fn write(&self, machine: &mut Machine, tensor: &Tensor, rounding: Rounding) -> Outcome<Datum> {
        let element = self.element.or_malformed()?;
        let tensor = match &self.quantized {
            Some(uniform) => quantize(machine, tensor, uniform, element, rounding)?,
            None => convert(machine, tensor, element)?,
        };
        (!self.is_scalar || tensor.len() == 1).or_malformed()?;
        Ok(if self.is_scalar { tensor.get(0) } else { tensor.into() })
    }
}

fn fused_activation(site: &Site) -> Outcome<Option<&'static Unary>> {
    let Some(name) = site.ir.str_attr(site.op, "fused_activation_function").filter(|&name| name != "NONE") else {
        return Ok(None);
    };
    match BY_NAME.get(format!("tfl.{}", name.to_ascii_lowercase()).as_str()) {
        Some(&Kernel::Unary(function)) => Ok(Some(function)),
        _ => Err(cannot_run(format_args!("has the activation {name}"))),
    }
}

pub fn bind(site: &mut Site, sees: Sees, run: impl Fn(&mut Job) -> Outcome<Tensor> + 'static) -> Outcome<()> {
    bind_many(site, sees, Vec::new(), Box::new(move |job| Ok(vec![run(job)?])))
}

type Run = Box<dyn Fn(&mut Job) -> Outcome<Vec<Tensor>>>;

pub fn bind_many(site: &mut Site, sees: Sees, bodies: Vec<Body>, run: Run) -> Outcome<()> {
    let (ir, op) = (site.ir, site.op);
    let inputs = ir.operand_types(op).map(|ty| Form::of(ty, sees)).collect::<Outcome<Vec<_>>>()?;
    let outputs = ir.result_types(op).map(|ty| Form::of(ty, sees)).collect::<Outcome<Vec<_>>>()?;
    let result = match outputs.first().or_malformed()? {
        Form { quantized: Some(uniform), .. } => Element::of(uniform.expressed)?,
        form => form.element.or_malformed()?,
    };
    let rounding = if ir.dialect(op).ends_with("hlo") { Rounding::Even } else { Rounding::Away };
    let activation = fused_activation(site)?;
    site.kernel(move |machine, data| {
        let operands =
            inputs.iter().zip(data).map(|(form, datum)| form.read(machine, datum)).collect::<Outcome<_>>()?;
        let it = Subject { ir: machine.ir, op };
        let mut made = run(&mut Job { machine: &mut *machine, it, operands, bodies: &bodies, result })?;
        (made.len() == outputs.len()).or_malformed()?;
        if let Some(function) = activation {
            made[0] = function.map(machine, &made[0])?;
        }
        outputs.iter().zip(made).map(|(form, tensor)| form.write(machine, &tensor, rounding)).collect()
    })
}

pub struct Job<'j, 'a> {
    pub machine: &'j mut Machine<'a>,
    pub it: Subject<'a>,
    operands: Vec<Option<Tensor>>,
    bodies: &'j [Body],
    /// The first result's element type or, if that is quantized and the kernel sees reals, the float that it expresses.
    pub result: Element,
}

impl Job<'_, '_> {
    pub fn optional(&self, index: usize) -> Option<Tensor> {
        self.operands.get(index).cloned().flatten()
    }

    pub fn operand(&self, index: usize) -> Outcome<Tensor> {
        self.optional(index).or_malformed()
    }

    /// The operands, which must be that many.
    pub fn all<const N: usize>(&self) -> Outcome<[Tensor; N]> {
        self.operands_from(0).try_into().ok().or_malformed()
    }

    pub fn operands_from(&self, first: usize) -> Vec<Tensor> {
        self.operands.iter().skip(first).flatten().cloned().collect()
    }

    /// An operand to write to, which is copied only if the program still needs it.
    pub fn take(&mut self, index: usize) -> Outcome<Tensor> {
        let tensor = self.operands.get_mut(index).and_then(Option::take).or_malformed()?;
        self.machine.writable(tensor.into())
    }

    /// The elements of an operand that holds sizes, axes or indices.
    pub fn integers(&self, index: usize) -> Outcome<Vec<i64>> {
        let tensor = self.operand(index)?;
        (tensor.len() <= crate::ir::limits::MAX_FOLDED_ELEMENTS && matches!(tensor.element(), Element::Int { .. }))
            .or_malformed()?;
        Ok((0..tensor.len()).map(|position| index_at(&tensor, position)).collect())
    }

    pub fn integer(&self, index: usize) -> Outcome<i64> {
        let values = self.integers(index)?;
        require(values.len() == 1, format_args!("needs one number as operand {index}")).map(|()| values[0])
    }

    /// The shape that an operand's elements spell.
    pub fn shape_in(&self, index: usize) -> Outcome<Vec<usize>> {
        sizes(&self.integers(index)?)
    }

    pub fn result_shape(&self) -> Outcome<Vec<usize>> {
        static_shape(self.it.result(0))
    }

    pub fn body(&self, index: usize) -> Outcome<Body> {
        self.bodies.get(index).copied().or_malformed()
    }

    pub fn attr(&self, name: &str) -> Outcome<Attr> {
        self.it.attr(name).ok_or_else(|| cannot_run(format_args!("has no `{name}`")))
    }

    pub fn int(&self, name: &str) -> Outcome<i64> {
        self.attr(name)?.as_i64().or_malformed()
    }

    pub fn int_or(&self, name: &str, default: i64) -> Outcome<i64> {
        self.it.attr(name).map_or(Some(default), Attr::as_i64).or_malformed()
    }

    pub fn float_or(&self, name: &str, default: f64) -> Outcome<f64> {
        self.it.attr(name).map_or(Some(default), Attr::as_f64).or_malformed()
    }

    pub fn text(&self, name: &str) -> &'static str {
        self.it.attr(name).and_then(Attr::as_str).unwrap_or_default()
    }

    pub fn list(&self, name: &str) -> Outcome<Vec<i64>> {
        integers(self.attr(name)?).or_malformed()
    }

    /// A list of that length; if it is absent or empty, the default throughout.
    pub fn list_or(&self, name: &str, length: usize, default: i64) -> Outcome<Vec<i64>> {
        let list = self.it.attr(name).map_or(Some(Vec::new()), integers).or_malformed()?;
        (list.is_empty() || list.len() == length).or_malformed()?;
        Ok(if list.is_empty() { vec![default; length] } else { list })
    }

    /// An attribute that names an axis of the tensor.
    pub fn axis(&self, name: &str, of: &Tensor) -> Outcome<usize> {
        axis(self.int(name)?, of.shape().len())
    }

    pub fn axes(&self, name: &str, of: &Tensor) -> Outcome<Vec<usize>> {
        axes(&self.list(name)?, of.shape().len())
    }
}
