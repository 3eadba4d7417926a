//! `!gpu.mma_matrix<16x16xf16, "AOp">`, a matrix that a subgroup holds, and the rules of its ops.

use super::views::{MatrixCompute, MatrixStore};
use crate::ir::{Attr, Ir, Op, OpDef, PassResult, Type, Value, View};
use crate::syntax::{AttrParser, AttrPrinter, CustomNotation, PResult};

/// Parameters: the rows, the columns, the element type, and its role in a product.
pub const NOTATION: CustomNotation = CustomNotation { name: "!gpu.mma_matrix", parse, print };

pub static OPS: &[OpDef] = &[
    OpDef { name: MatrixCompute::NAME, verify: Some(verify_product), ..OpDef::DEFAULT },
    OpDef {
        name: MatrixStore::NAME,
        verify: Some(|ir, op| shape_as(ir, op, MatrixStore::wrap(op).matrix(ir), "COp").map(drop)),
        ..OpDef::DEFAULT
    },
];

fn parameters(ty: Type) -> Option<[Attr; 4]> {
    ty.as_dialect(&NOTATION.name[1..])?.try_into().ok()
}

pub fn element_type(matrix: Type) -> Option<Type> {
    parameters(matrix)?[2].as_type()
}

fn parse_size(parser: &mut AttrParser) -> PResult<Attr> {
    let digits = parser.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
    let size = parser.take(digits).parse().map_err(|_| parser.expected("the size of a dimension"))?;
    if parser.peek() != b'x' {
        return Err(parser.expected("'x'"));
    }
    parser.advance(1);
    Ok(Attr::i64(size))
}

fn parse(parser: &mut AttrParser) -> PResult<Vec<Attr>> {
    parser.expect("<")?;
    let (rows, columns, element) = (parse_size(parser)?, parse_size(parser)?, parser.ty()?);
    parser.expect(",")?;
    let role = Attr::bytes(&parser.string()?);
    parser.expect(">").map(|()| vec![rows, columns, Attr::of_type(element), role])
}

fn print(printer: &mut AttrPrinter, parameters: &[Attr]) {
    for (before, &parameter) in ["<", "x", "x", ", "].into_iter().zip(parameters) {
        printer.out.push_str(before);
        printer.attr_without_type(parameter);
    }
    printer.out.push('>');
}

/// The rows and the columns of a matrix that must have this role.
fn shape_as(ir: &Ir, op: Op, matrix: Value, role: &str) -> PassResult<(Attr, Attr)> {
    let found = parameters(ir.ty(matrix)).filter(|found| found[3].as_str() == Some(role));
    let error = || ir.op_error(op, format_args!("expected a \"{role}\" matrix, but got '{}'", ir.ty(matrix)));
    found.map(|[rows, columns, ..]| (rows, columns)).ok_or_else(error)
}

fn verify_product(ir: &Ir, op: Op) -> PassResult {
    let product = MatrixCompute::wrap(op);
    let (a, b) = (shape_as(ir, op, product.a(ir), "AOp")?, shape_as(ir, op, product.b(ir), "BOp")?);
    let c = shape_as(ir, op, product.c(ir), "COp")?;
    ir.require(op, a.1 == b.0 && c == (a.0, b.1), "operand shapes do not satisfy matmul constraints")
}
