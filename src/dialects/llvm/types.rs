//! The types of the LLVM dialect: how they are written, and what they hold.
//!
//! Inside one of them, another drops its `!llvm.`. A type of another version, such as `ptr<i8>`, is kept as text
//! and has no parameters; a question about its parts gets `None`.

use crate::ir::{Attr, FloatKind, Type, TypeRule};
use crate::syntax::{AttrParser, AttrPrinter, CustomNotation, PResult};

const PREFIX: &str = "llvm.";
const POINTER: &str = "llvm.ptr";
const ARRAY: &str = "llvm.array";
const STRUCT: &str = "llvm.struct";
const FUNCTION: &str = "llvm.func";
const VOID: &str = "llvm.void";
const PPC_FP128: &str = "llvm.ppc_fp128";

/// Parameters: the element type and the length.
pub const ARRAY_NOTATION: CustomNotation =
    CustomNotation { name: "!llvm.array", parse: parse_array, print: print_array };
/// Parameters: the name or `unit`; whether it is packed; the fields, `"opaque"`, or `unit` within its own fields.
pub const STRUCT_NOTATION: CustomNotation =
    CustomNotation { name: "!llvm.struct", parse: parse_struct, print: print_struct };
/// Parameters: the result, the inputs, and whether more may follow those.
pub const FUNCTION_NOTATION: CustomNotation =
    CustomNotation { name: "!llvm.func", parse: parse_function, print: print_function };
/// Parameters: the name, then any types, then any numbers.
pub const TARGET_NOTATION: CustomNotation =
    CustomNotation { name: "!llvm.target", parse: parse_target, print: print_target };

pub const COMPATIBLE: TypeRule = TypeRule::new("LLVM dialect-compatible type", is_compatible);
pub const FLOAT_LIKE: TypeRule = TypeRule::new("floating point LLVM type or a vector of that", |ty| {
    is_compatible(ty) && is_float(ty.element_or_self())
});

/// Like MLIR's constraint, looks only at the outermost type.
pub fn is_compatible(ty: Type) -> bool {
    let is_own = |name: &str| name.starts_with("llvm") || name.starts_with("ptr");
    ty.is_signless_int()
        || is_float(ty)
        || (ty.is_vector() && ty.rank() == Some(1))
        || ty.dialect_name().is_some_and(is_own)
}

pub fn is_float(ty: Type) -> bool {
    use FloatKind::*;
    matches!(ty.float_kind(), Some(BF16 | F16 | F32 | F64 | F80 | F128)) || ty.dialect_name() == Some(PPC_FP128)
}

pub fn is_pointer(ty: Type) -> bool {
    ty.dialect_name() == Some(POINTER)
}

pub fn is_array(ty: Type) -> bool {
    ty.dialect_name() == Some(ARRAY)
}

pub fn is_struct(ty: Type) -> bool {
    ty.dialect_name() == Some(STRUCT)
}

pub fn address_space(pointer: Type) -> Option<i64> {
    pointer.as_dialect(POINTER)?.first()?.as_i64()
}

/// The element type and the length.
pub fn as_array(ty: Type) -> Option<(Type, i64)> {
    let &[element, length] = ty.as_dialect(ARRAY)? else { return None };
    Some((element.as_type()?, length.as_i64()?))
}

/// The types of a struct's fields, as attributes.
pub fn fields(ty: Type) -> Option<&'static [Attr]> {
    ty.as_dialect(STRUCT)?.get(2)?.as_array()
}

pub fn is_packed(ty: Type) -> bool {
    ty.as_dialect(STRUCT).and_then(|parameters| parameters.get(1)?.as_bool()) == Some(true)
}

pub fn byte_array(length: usize) -> Type {
    Type::dialect(ARRAY, &[Attr::of_type(Type::int(8)), Attr::i64(length as i64)], "")
}

pub fn literal_struct(fields: &[Type]) -> Type {
    Type::dialect(STRUCT, &[Attr::unit(), Attr::bool(false), type_list(fields)], "")
}

fn type_list(types: &[Type]) -> Attr {
    Attr::array(&types.iter().copied().map(Attr::of_type).collect::<Vec<_>>())
}

pub struct FunctionType {
    pub inputs: Vec<Type>,
    /// `None` for `void`.
    pub result: Option<Type>,
    pub is_variadic: bool,
}

impl FunctionType {
    pub fn of(ty: Type) -> Option<Self> {
        let &[result, inputs, is_variadic] = ty.as_dialect(FUNCTION)? else { return None };
        Some(Self {
            inputs: inputs.as_array()?.iter().map(|input| input.as_type()).collect::<Option<_>>()?,
            result: result.as_type().filter(|result| result.dialect_name() != Some(VOID)),
            is_variadic: is_variadic.as_bool()?,
        })
    }

    pub fn to_type(&self) -> Type {
        let result = self.result.unwrap_or_else(|| Type::dialect(VOID, &[], ""));
        Type::dialect(FUNCTION, &[Attr::of_type(result), type_list(&self.inputs), Attr::bool(self.is_variadic)], "")
    }
}

fn parse_inner(parser: &mut AttrParser) -> PResult<Attr> {
    if parser.is_at_type() {
        return parser.ty().map(Attr::of_type);
    }
    let (at, word) = (parser.at(), parser.word().ok_or_else(|| parser.expected("a type"))?);
    let name = [PREFIX, word].concat();
    // `vec` and `x86_mmx` are of earlier versions.
    Ok(Attr::of_type(match word {
        "ptr" | "array" | "struct" | "func" | "target" | "vec" => parser.stripped_type(&name)?,
        "void" | "token" | "label" | "metadata" | "ppc_fp128" | "x86_amx" | "x86_mmx" => Type::dialect(&name, &[], ""),
        _ => return Err(parser.error_at(at, format!("unknown LLVM type: {word}"))),
    }))
}

fn print_inner(printer: &mut AttrPrinter, inner: &Attr) {
    let start = printer.out.len();
    printer.attr(*inner);
    let name = printer.out[start..].strip_prefix('!').unwrap_or_default();
    if name.starts_with(PREFIX) && name != PPC_FP128 {
        printer.out.replace_range(start..=start + PREFIX.len(), "");
    }
}

fn parse_array(parser: &mut AttrParser) -> PResult<Vec<Attr>> {
    parser.expect("<")?;
    let (at, length) = (parser.at(), parser.integer()?);
    if length < 0 {
        return Err(parser.error_at(at, "an array's length cannot be negative"));
    }
    parser.expect("x")?;
    let element = parse_inner(parser)?;
    parser.expect(">").map(|()| vec![element, Attr::i64(length)])
}

fn print_array(printer: &mut AttrPrinter, parameters: &[Attr]) {
    let [element, length] = parameters else { return };
    printer.out.push('<');
    printer.attr_without_type(*length);
    printer.out.push_str(" x ");
    print_inner(printer, element);
    printer.out.push('>');
}

fn parse_struct(parser: &mut AttrParser) -> PResult<Vec<Attr>> {
    parser.expect("<")?;
    let has_name = parser.peek() == b'"';
    let name = if has_name { Attr::bytes(&parser.string()?) } else { Attr::unit() };
    let (is_packed, body) = if has_name && !parser.eat(",") {
        (false, Attr::unit())
    } else if has_name && parser.eat("opaque") {
        (false, Attr::string("opaque"))
    } else {
        let is_packed = parser.eat("packed");
        parser.expect("(")?;
        (is_packed, Attr::array(&parser.list_until(")", parse_inner)?))
    };
    parser.expect(">").map(|()| vec![name, Attr::bool(is_packed), body])
}

fn print_struct(printer: &mut AttrPrinter, parameters: &[Attr]) {
    let [name, is_packed, body] = parameters else { return };
    printer.out.push('<');
    if let Some(name) = name.as_bytes() {
        printer.string(name);
        printer.out.push_str(if body.is_unit() { "" } else { ", " });
    }
    if let Some(fields) = body.as_array() {
        printer.out.push_str(if is_packed.as_bool() == Some(true) { "packed (" } else { "(" });
        printer.list(fields, print_inner);
        printer.out.push(')');
    }
    printer.out.extend([body.as_str().unwrap_or_default(), ">"]);
}

fn parse_function(parser: &mut AttrParser) -> PResult<Vec<Attr>> {
    parser.expect("<")?;
    let (result, mut inputs, mut is_variadic) = (parse_inner(parser)?, Vec::new(), false);
    parser.expect("(")?;
    while parser.has_next_item(inputs.is_empty(), ")")? {
        is_variadic = parser.eat("...");
        if is_variadic {
            parser.expect(")")?;
            break;
        }
        inputs.push(parse_inner(parser)?);
    }
    parser.expect(">").map(|()| vec![result, Attr::array(&inputs), Attr::bool(is_variadic)])
}

fn print_function(printer: &mut AttrPrinter, parameters: &[Attr]) {
    let [result, inputs, is_variadic] = parameters else { return };
    let inputs = inputs.as_array().unwrap_or_default();
    printer.out.push('<');
    print_inner(printer, result);
    printer.out.push_str(" (");
    printer.list(inputs, print_inner);
    if is_variadic.as_bool() == Some(true) {
        printer.out.push_str(if inputs.is_empty() { "..." } else { ", ..." });
    }
    printer.out.push_str(")>");
}

fn parse_target(parser: &mut AttrParser) -> PResult<Vec<Attr>> {
    parser.expect("<")?;
    let mut parameters = vec![Attr::bytes(&parser.string()?)];
    while parser.eat(",") {
        parameters.push(if parser.peek().is_ascii_digit() {
            Attr::i64(parser.integer()?)
        } else {
            parse_inner(parser)?
        });
    }
    parser.expect(">").map(|()| parameters)
}

fn print_target(printer: &mut AttrPrinter, parameters: &[Attr]) {
    printer.out.push('<');
    printer.list(parameters, |printer, &parameter| printer.attr_without_type(parameter));
    printer.out.push('>');
}
