//! Ops that reach into structs, arrays and vectors.

use super::types::{as_array, fields, is_array, is_struct};
use super::views::{ElementPointer, ExtractValue, InsertValue, Shuffle};
use crate::ir::*;
use crate::syntax::Directive;

/// Stands, among the constant indices, for the next operand.
const DYNAMIC_INDEX: i32 = i32::MIN;

pub static OPS: &[OpDef] = &[
    OpDef { name: ElementPointer::NAME, verify: Some(verify_indices), ..OpDef::DEFAULT },
    OpDef {
        name: ExtractValue::NAME,
        verify: Some(|ir, op| {
            let extract = ExtractValue::wrap(op);
            verify_member(ir, op, extract.container(ir), extract.position(ir), extract.result(ir))
        }),
        ..OpDef::DEFAULT
    },
    OpDef {
        name: InsertValue::NAME,
        verify: Some(|ir, op| {
            let insert = InsertValue::wrap(op);
            verify_member(ir, op, insert.container(ir), insert.position(ir), insert.value(ir))
        }),
        ..OpDef::DEFAULT
    },
    OpDef { name: Shuffle::NAME, verify: Some(verify_shuffle), ..OpDef::DEFAULT },
];

pub const INDICES_DIRECTIVE: Directive = Directive {
    name: "GEPIndices",
    arity: Some(2),
    parse: |parser, slots| {
        let mut indices = Vec::new();
        while parser.peek() != b']' && (indices.is_empty() || parser.eat(",")) {
            if parser.peek() == b'%' {
                slots[0].operands.push(parser.operand()?);
                indices.push(DYNAMIC_INDEX);
            } else {
                let (at, index) = (parser.at(), i32::try_from(parser.integer()?));
                indices.push(index.map_err(|_| parser.error_at(at, "a constant index must fit in 32 bits"))?);
            }
        }
        slots[1].attr = Some(Attr::i32_array(&indices));
        Ok(())
    },
    print: |printer, slots| {
        let mut operands = slots[0].operands.iter().copied();
        printer.separated(
            slots[1].attr.and_then(Attr::as_i32_array).unwrap_or_default(),
            |printer, &index| match index {
                DYNAMIC_INDEX => printer.values(operands.next()),
                _ => printer.integer(index),
            },
        );
    },
    starts: None,
};

/// Writes nothing. Slots: the member's type, the container's, and the position.
pub const MEMBER_TYPE_DIRECTIVE: Directive = Directive {
    name: "InsertExtractValueElementType",
    arity: Some(3),
    parse: |parser, slots| {
        let container = slots[1].types.first().copied().unwrap_or_else(Type::none);
        let member =
            member_type(container, slots[2].attr).map_err(|cause| parser.error_at(parser.previous_end(), cause))?;
        slots[0].types.push(member);
        Ok(())
    },
    print: |_, _| {},
    starts: None,
};

/// Writes nothing. Slots: the operands' type, the result's, and the mask.
pub const SHUFFLE_TYPE_DIRECTIVE: Directive = Directive {
    name: "ShuffleType",
    arity: Some(3),
    parse: |parser, slots| {
        let result = slots[0].types.first().and_then(|&input| shuffled_type(input, slots[2].attr));
        slots[1].types.push(result.ok_or_else(|| parser.error_at(parser.previous_end(), "expected a vector type"))?);
        Ok(())
    },
    print: |_, _| {},
    starts: None,
};

fn member_type(container: Type, position: Option<Attr>) -> Result<Type, String> {
    position.and_then(Attr::as_i64_array).unwrap_or_default().iter().try_fold(container, |ty, &index| {
        let member = match (fields(ty), as_array(ty)) {
            (Some(fields), _) => usize::try_from(index).ok().and_then(|index| fields.get(index)?.as_type()),
            (_, Some((element, length))) => (0..length).contains(&index).then_some(element),
            _ => return Err(format!("expected LLVM IR structure/array type, got: '{ty}'")),
        };
        member.ok_or_else(|| format!("position out of bounds: {index}"))
    })
}

fn verify_member(ir: &Ir, op: Op, container: Value, position: Option<Attr>, member: Value) -> PassResult {
    let (container, given) = (ir.ty(container), ir.ty(member));
    let wanted = member_type(container, position).map_err(|cause| ir.op_error(op, cause))?;
    ir.require(op, given == wanted, format_args!("type mismatch: '{container}' holds '{wanted}' there, not '{given}'"))
}

fn shuffled_type(input: Type, mask: Option<Attr>) -> Option<Type> {
    let TypeKind::Vector { scalable, element, .. } = input.kind() else { return None };
    let (length, &[is_scalable]) = (mask?.as_i32_array()?.len() as i64, &scalable[..]) else { return None };
    let kind = TypeKind::Vector { shape: [length].into(), scalable: [is_scalable].into(), element: *element };
    (length > 0).then(|| Type::new(kind))
}

/// The custom form does not write the result's type, so it must be the one that is read back.
fn verify_shuffle(ir: &Ir, op: Op) -> PassResult {
    let shuffle = Shuffle::wrap(op);
    let (input, mask) = (ir.ty(shuffle.first(ir)), shuffle.mask(ir));
    let is_scalable = matches!(input.kind(), TypeKind::Vector { scalable, .. } if scalable.contains(&true));
    let is_splat = mask.and_then(Attr::as_i32_array).unwrap_or_default().iter().all(|&lane| lane == 0);
    ir.require(op, !is_scalable || is_splat, "expected a splat operation for scalable vectors")?;
    let fits = shuffled_type(input, mask) == Some(ir.ty(shuffle.result(ir)));
    ir.require(op, fits, "result must have one of the operands' elements for each entry of the mask")
}

fn verify_indices(ir: &Ir, op: Op) -> PassResult {
    let pointer = ElementPointer::wrap(op);
    let indices = pointer.indices(ir).and_then(Attr::as_i32_array).unwrap_or_default();
    let is_matched =
        indices.iter().filter(|&&index| index == DYNAMIC_INDEX).count() == pointer.dynamic_indices(ir).len();
    ir.require(op, is_matched, "expected as many dynamic indices as specified in 'rawConstantIndices'")?;
    // The first index steps over whole elements.
    let mut reached = pointer.elem_type(ir);
    for (place, &index) in indices.iter().enumerate().skip(1) {
        let Some(ty) = reached else { break };
        reached = if let Some(fields) = fields(ty) {
            ir.require(
                op,
                index != DYNAMIC_INDEX,
                format_args!("expected index {place} indexing a struct to be constant"),
            )?;
            let field = usize::try_from(index).ok().and_then(|index| fields.get(index));
            field
                .ok_or_else(|| ir.op_error(op, format_args!("index {place} indexing a struct is out of bounds")))?
                .as_type()
        } else {
            let has_parts = is_array(ty) || is_struct(ty) || ty.is_vector() || ty.dialect_name() == Some("llvm.vec");
            ir.require(op, has_parts, format_args!("type '{ty}' cannot be indexed (index #{place})"))?;
            as_array(ty).map(|array| array.0).or(ty.element())
        };
    }
    Ok(())
}
