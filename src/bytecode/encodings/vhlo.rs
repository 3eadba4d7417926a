//! The attributes and types of VHLO, as the builtin and StableHLO ones that they stand for.

use super::stablehlo::{self, enumeration};
use super::{builtin, elements, numbers, quant, unknown, word};
use crate::bytecode::entries::{AttrKind, Attribute, Fields, Type, plain_attr, plain_type, spelled};
use crate::bytecode::reader::Decoded;
use crate::bytecode::spelling::{dimensions, key};
use crate::dialects::stablehlo::numbers::OUTPUT_ALIAS;

pub fn attribute<'a>(code: u64, input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    match code {
        1 => builtin::array(input),
        2 => Ok(plain_attr((input.unsigned()? != 0).to_string())),
        3 => enumeration(input, "stablehlo", stablehlo::COMPARISON_DIRECTION),
        4 => enumeration(input, "stablehlo", stablehlo::COMPARISON_TYPE),
        // The version of a custom call's API.
        5 => input.unsigned().map(|version| spelled(format!("{version} : i32"), AttrKind::Integer(version as i64))),
        6 => builtin::dictionary(input),
        7 => enumeration(input, "stablehlo", stablehlo::FFT_TYPE),
        8 | 9 => numbers::attribute(input),
        10 => stablehlo::read_structure(input, &OUTPUT_ALIAS),
        11 => enumeration(input, "stablehlo", stablehlo::PRECISION),
        12 => enumeration(input, "stablehlo", stablehlo::RNG_ALGORITHM),
        13 => enumeration(input, "stablehlo", stablehlo::RNG_DISTRIBUTION),
        14 => builtin::string(input),
        15 => elements::dense(input),
        16 => enumeration(input, "stablehlo", stablehlo::TRANSPOSE),
        17 => Ok(plain_attr(&input.ty()?.text)),
        18 => stablehlo::bounds(input),
        19 => stablehlo::accuracy_mode(input),
        20 => stablehlo::accuracy(input),
        21 => stablehlo::sub_axis(input),
        22 => Ok(stablehlo::axis_ref(input.name()?, (input.unsigned()? != 0).then(|| input.attr()).transpose()?)),
        23 => {
            let (mesh, axes) = (input.attr()?, input.attr()?);
            let mesh =
                if let AttrKind::String(name) = mesh.kind { format!("@{}", key(name)) } else { mesh.text.clone() };
            Ok(stablehlo::mesh_groups(&mesh, &axes.text))
        }
        24 => Ok(stablehlo::mesh_axis(input.name()?, input.signed()?)),
        25 => Ok(stablehlo::mesh(&input.attr()?, input.optional_attr()?)),
        _ => unknown(input),
    }
}

/// The types without parameters, other than integers, by code.
const SIMPLE_TYPES: &str = "- - bf16 f16 f32 f64 f8E4M3FN f8E5M2 - - - - - - - - - - - - - - !stablehlo.token - - - \
    !shape.witness f8E4M3FNUZ f8E5M2FNUZ f8E4M3B11FNUZ - - - none tf32 f8E4M3 f8E3M4 f4E2M1FN f6E2M3FN f6E3M2FN f8E8M0FNU";

pub fn ty(code: u64, input: &mut Fields) -> Decoded<Type> {
    match code {
        0 => Ok(builtin::integer("i", 1)),
        1 => builtin::complex(input),
        8 => builtin::function(input),
        9 => Ok(builtin::index()),
        10..=14 => Ok(builtin::integer("i", 4 << (code - 10))),
        15..=19 => Ok(builtin::integer("ui", 4 << (code - 15))),
        20 | 21 => builtin::tensor(input, code == 21),
        23 => builtin::tuple(input),
        24 => quant::uniform(input),
        25 => builtin::unranked_tensor(input),
        30 => quant::per_axis(input),
        31 => Ok(builtin::integer("i", 2)),
        32 => Ok(builtin::integer("ui", 2)),
        41 => Ok(plain_type(format!("memref<{}{}>", dimensions(&input.signed_list()?), input.ty()?))),
        42 => stablehlo::future(input),
        _ => word(input, SIMPLE_TYPES, code).map(plain_type),
    }
}
