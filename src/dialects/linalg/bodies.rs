//! The bodies that named ops imply. Each is a postfix program over the operands' elements, whose functions become
//! the ops that suit the element types.

use super::indexing::is_quantized;
use super::views::{Contract, Elementwise, Index, Yield};
use crate::dialects::arith::Constant;
use crate::ir::{Attr, Block, Dict, Float, Region, Type, TypeKind, Value};
use crate::syntax::{OpParser, OpState};
use Step::*;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
enum Step {
    /// The element of the operand with this number.
    Element(u8),
    /// Converts to the output's element type.
    Cast,
    ToI32,
    ToF64,
    Apply(&'static str),
    Counter(u8),
    Integer(i32),
    Real(f64),
}

const ADD: Step = Apply("add");
const SUB: Step = Apply("sub");
const MUL: Step = Apply("mul");

const COPY: &[Step] = &[Element(0), Cast];
const POINTWISE: [Step; 3] = [Element(0), Element(1), Element(2)];
const POOLING: &[Step] = &[Element(2), Element(0), Cast];
const CONTRACTION: &[Step] = &[Element(2), Element(0), Cast, Element(1), Cast, MUL, ADD];
#[rustfmt::skip]
const QUANTIZED_CONTRACTION: &[Step] = &[
    Element(4), Element(0), Cast, Element(2), Cast, SUB, Element(1), Cast, Element(3), Cast, SUB, MUL, ADD,
];
/// Two rounds of a linear congruential generator over the seed and both counters, scaled to lie between the bounds.
#[rustfmt::skip]
const RANDOM: &[Step] = &[
    Integer(i32::MAX), ToF64, Counter(1), ToI32, Counter(0), ToI32, Element(2), ADD,
    Integer(1_103_515_245), ToI32, MUL, Integer(12_345), ToI32, ADD, ADD,
    Integer(1_103_515_245), ToI32, MUL, Integer(12_345), ToI32, ADD, ToF64, ADD,
    Element(1), Element(0), SUB, Real(2.328_306_4e-10), MUL, MUL, Element(0), ADD, Cast,
];

/// A name, a number of operands, and the op for floats, integers, booleans and complex numbers; empty if there is none.
struct Function(&'static str, usize, [&'static str; 4]);

const fn on_floats(name: &'static str, arity: usize, op: &'static str) -> Function {
    Function(name, arity, [op, "", "", ""])
}

/// In the order of `#linalg.elementwise_kind`.
static FUNCTIONS: &[Function] = &[
    on_floats("exp", 1, "math.exp"),
    on_floats("log", 1, "math.log"),
    on_floats("abs", 1, "math.absf"),
    on_floats("ceil", 1, "math.ceil"),
    on_floats("floor", 1, "math.floor"),
    on_floats("negf", 1, "arith.negf"),
    on_floats("reciprocal", 1, "arith.divf"),
    on_floats("round", 1, "math.round"),
    on_floats("sqrt", 1, "math.sqrt"),
    on_floats("rsqrt", 1, "math.rsqrt"),
    on_floats("square", 1, "arith.mulf"),
    on_floats("tanh", 1, "math.tanh"),
    on_floats("erf", 1, "math.erf"),
    Function("add", 2, ["arith.addf", "arith.addi", "arith.ori", "complex.add"]),
    Function("sub", 2, ["arith.subf", "arith.subi", "", "complex.sub"]),
    Function("mul", 2, ["arith.mulf", "arith.muli", "arith.andi", "complex.mul"]),
    Function("div", 2, ["arith.divf", "arith.divsi", "", "complex.div"]),
    Function("div_unsigned", 2, ["", "arith.divui", "", ""]),
    Function("max", 2, ["arith.maximumf", "arith.maxsi", "arith.maxsi", ""]),
    Function("min", 2, ["arith.minimumf", "arith.minsi", "arith.minsi", ""]),
    Function("max_unsigned", 2, ["", "arith.maxui", "", ""]),
    Function("min_unsigned", 2, ["", "arith.minui", "", ""]),
    on_floats("powf", 2, "math.powf"),
    Function("select", 3, ["arith.select"; 4]),
];

fn function(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().find(|function| function.0 == name)
}

fn enum_number(attr: Option<Attr>, name: &str) -> Option<usize> {
    usize::try_from(attr?.as_dialect(name)?.first()?.as_i64()?).ok()
}

pub struct Recipe {
    steps: &'static [Step],
    /// The function that the op's name or kind gives, if any. It takes what the steps leave.
    own: Option<&'static Function>,
    operand_count: usize,
    is_unsigned: bool,
}

impl Recipe {
    /// `None` if the op's kind is unknown.
    pub fn of(mnemonic: &str, attrs: Dict) -> Option<Self> {
        let is_unsigned = enum_number(attrs.get(Contract::ATTR.cast_kind), "linalg.type_fn") == Some(1);
        let fixed = |steps, operand_count| Self { steps, own: None, operand_count, is_unsigned };
        let pointwise = |own: &'static Function| Self { own: Some(own), ..fixed(&POINTWISE[..own.1], own.1 + 1) };
        Some(match mnemonic {
            "transpose" | "broadcast" => fixed(&POINTWISE[..1], 2),
            "fill" | "copy" => fixed(COPY, 2),
            // MLIR accepts `cast` on this op, and ignores it.
            "batch_reduce_matmul" => Self { is_unsigned: false, ..fixed(CONTRACTION, 3) },
            "fill_rng_2d" => fixed(RANDOM, 4),
            "elementwise" => {
                pointwise(FUNCTIONS.get(enum_number(attrs.get(Elementwise::ATTR.kind), "linalg.elementwise_kind")?)?)
            }
            _ if mnemonic.starts_with("pooling_") => {
                let name = mnemonic.splitn(3, '_').nth(2)?;
                let own = function(if name == "sum" { "add" } else { name });
                Self { own, is_unsigned: name.ends_with("unsigned"), ..fixed(POOLING, 3) }
            }
            _ if is_quantized(mnemonic) => fixed(QUANTIZED_CONTRACTION, 5),
            _ => function(mnemonic).map_or(fixed(CONTRACTION, 3), pointwise),
        })
    }

    /// The body for operands of these types, or why there is none.
    pub fn build(&self, parser: &mut OpParser, types: &[Type]) -> Result<Region, String> {
        if types.len() != self.operand_count {
            return Err(format!("expects {} operands, but has {}", self.operand_count, types.len()));
        }
        let mut body = Body::new(parser, types);
        let (output, mut stack) = (body.ty(body.elements[types.len() - 1]), SmallVec::<[Value; 6]>::new());
        for &step in self.steps {
            let mut cast = |to, body: &mut Body| stack.pop().map(|value| body.cast(value, to, self.is_unsigned));
            let value = match step {
                Element(index) => Some(body.elements[usize::from(index)]),
                Cast => cast(output, &mut body),
                ToI32 => cast(Type::i32(), &mut body),
                ToF64 => cast(Type::f64(), &mut body),
                Apply(name) => function(name).map(|function| body.apply(function, &mut stack)).transpose()?,
                Counter(dim) => Some(body.leaf(Index::NAME, Index::ATTR.dim, Attr::i64(dim.into()), Type::index())),
                Integer(value) => Some(body.constant(Attr::i64(value.into()), Type::i64())),
                Real(value) => Some(body.constant(Attr::f64(value), Type::f64())),
            };
            stack.extend(value);
        }
        let last = self.own.map(|own| body.apply(own, &mut stack)).transpose()?;
        Ok(body.finish(last.or(stack.pop())))
    }
}

/// A body that the text does not show, while it is built.
pub struct Body<'p, 'a> {
    parser: &'p mut OpParser<'a>,
    region: Region,
    block: Block,
    pub elements: SmallVec<[Value; 6]>,
}

impl<'p, 'a> Body<'p, 'a> {
    pub fn new(parser: &'p mut OpParser<'a>, operands: &[Type]) -> Self {
        let region = parser.ir.allocate_region();
        let block = parser.append_block(region);
        let element = |&ty| parser.ir.append_argument(block, super::structured::element_of(ty));
        let elements = operands.iter().map(element).collect();
        Self { parser, region, block, elements }
    }

    pub fn finish(self, yielded: Option<Value>) -> Region {
        let mut state = self.parser.implicit_op(Yield::NAME);
        state.operands.extend(yielded);
        self.parser.append(self.block, &state);
        self.region
    }

    pub fn append(&mut self, mut state: OpState, operands: &[Value], result: Type) -> Value {
        state.operands.extend_from_slice(operands);
        state.results.push(result);
        let op = self.parser.append(self.block, &state);
        self.parser.ir.result(op, 0)
    }

    fn ty(&self, value: Value) -> Type {
        self.parser.ir.ty(value)
    }

    fn op(&mut self, name: &'static str, operands: &[Value], result: Type) -> Value {
        let state = self.parser.implicit_op(name);
        self.append(state, operands, result)
    }

    fn leaf(&mut self, name: &'static str, attr_name: &str, attr: Attr, result: Type) -> Value {
        let mut state = self.parser.implicit_op(name);
        state.set_attr(attr_name, attr);
        self.append(state, &[], result)
    }

    fn constant(&mut self, value: Attr, ty: Type) -> Value {
        self.leaf(Constant::NAME, Constant::ATTR.value, value, ty)
    }

    fn float(&mut self, value: f64, ty: Type) -> Option<Value> {
        Some(self.constant(Attr::float(Float::from_f64(ty.float_kind()?, value)), ty))
    }

    /// Takes the function's operands off the stack.
    fn apply(
        &mut self,
        &Function(name, arity, ops): &Function,
        stack: &mut SmallVec<[Value; 6]>,
    ) -> Result<Value, String> {
        let mut operands: SmallVec<[Value; 3]> = stack.drain(stack.len().saturating_sub(arity)..).collect();
        let ty = operands.last().map_or(Type::none(), |&last| self.ty(last));
        let op = match ty.kind() {
            _ if name == "select" => ops[0],
            TypeKind::Float(_) => ops[0],
            TypeKind::Int { width, .. } => ops[if *width == 1 { 2 } else { 1 }],
            TypeKind::Complex(_) => ops[3],
            _ => "",
        };
        match name {
            _ if op.is_empty() => return Err(format!("unsupported operation: {name} on '{ty}'")),
            "reciprocal" => operands.insert_many(0, self.float(1.0, ty)),
            "square" => operands.push(operands[0]),
            _ => {}
        }
        Ok(self.op(op, &operands, ty))
    }

    /// A value that cannot be converted stays as it is, for the verifier to find.
    fn cast(&mut self, value: Value, to: Type, is_unsigned: bool) -> Value {
        let from = self.ty(value);
        let by_sign = |signed, unsigned| if is_unsigned { unsigned } else { signed };
        let (widens, narrows) = (from.bit_width() < to.bit_width(), from.bit_width() > to.bit_width());
        let name = match (from.kind(), to.kind()) {
            _ if from == to => return value,
            (TypeKind::Index, TypeKind::Int { .. }) => "arith.index_cast",
            (TypeKind::Float(_), TypeKind::Int { .. }) => by_sign("arith.fptosi", "arith.fptoui"),
            (TypeKind::Int { .. }, TypeKind::Float(_)) => by_sign("arith.sitofp", "arith.uitofp"),
            (TypeKind::Int { .. }, TypeKind::Int { .. }) if widens => by_sign("arith.extsi", "arith.extui"),
            (TypeKind::Int { .. }, TypeKind::Int { .. }) if narrows => "arith.trunci",
            (TypeKind::Float(_), TypeKind::Float(_)) if widens => "arith.extf",
            (TypeKind::Float(_), TypeKind::Float(_)) if narrows => "arith.truncf",
            (&TypeKind::Complex(old), &TypeKind::Complex(new)) => {
                let parts = ["complex.re", "complex.im"].map(|name| self.op(name, &[value], old));
                let parts = parts.map(|part| self.cast(part, new, is_unsigned));
                return self.op("complex.create", &parts, to);
            }
            (_, &TypeKind::Complex(part)) => {
                let real = self.cast(value, part, is_unsigned);
                return self.float(0.0, part).map_or(value, |zero| self.op("complex.create", &[real, zero], to));
            }
            _ => return value,
        };
        self.op(name, &[value], to)
    }
}
