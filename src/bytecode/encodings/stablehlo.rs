//! The attributes and types of StableHLO and CHLO. VHLO encodes most of them alike, under other codes.

use super::numbers::double;
use super::{unknown, word};
use crate::bytecode::entries::{Attribute, Fields, Type, plain_attr, plain_type};
use crate::bytecode::reader::Decoded;
use crate::bytecode::spelling::{joined, quoted, size};
use crate::dialects::stablehlo::numbers::{
    CHANNEL, CONVOLUTION, DOT, GATHER, OUTPUT_ALIAS, SCATTER, Structure, is_list,
};

/// A mnemonic, and its words by number.
pub type Enum = (&'static str, &'static str);

pub const COMPARISON_DIRECTION: Enum = ("comparison_direction", "EQ NE GE GT LE LT");
pub const COMPARISON_TYPE: Enum = ("comparison_type", "NOTYPE FLOAT TOTALORDER SIGNED UNSIGNED");
pub const FFT_TYPE: Enum = ("fft_type", "FFT IFFT RFFT IRFFT");
pub const PRECISION: Enum = ("precision", "DEFAULT HIGH HIGHEST");
pub const RNG_ALGORITHM: Enum = ("rng_algorithm", "DEFAULT THREE_FRY PHILOX");
pub const RNG_DISTRIBUTION: Enum = ("rng_distribution", "- UNIFORM NORMAL");
pub const TRANSPOSE: Enum = ("transpose", "TRANSPOSE_INVALID NO_TRANSPOSE TRANSPOSE ADJOINT");

pub fn enumeration<'a>(input: &mut Fields, dialect: &str, (mnemonic, words): Enum) -> Decoded<Attribute<'a>> {
    let number = input.unsigned()?;
    Ok(plain_attr(format!("#{dialect}<{mnemonic} {}>", word(input, words, number)?)))
}

/// A single integer is given as a list of one, or of none for 0.
pub fn structure<'a>(structure: &Structure, values: &[Vec<i64>]) -> Attribute<'a> {
    plain_attr(format!("#{}{}", structure.name, structure.text(values)))
}

pub fn read_structure<'a>(input: &mut Fields, wanted: &Structure) -> Decoded<Attribute<'a>> {
    let value = |name: &&str| if is_list(name) { input.signed_list() } else { Ok(vec![input.signed()?]) };
    Ok(structure(wanted, &wanted.fields.iter().map(value).collect::<Decoded<Vec<_>>>()?))
}

pub const ALGORITHM_FIELDS: [&str; 7] = [
    "lhs_precision_type",
    "rhs_precision_type",
    "accumulation_type",
    "lhs_component_count",
    "rhs_component_count",
    "num_primitive_operations",
    "allow_imprecise_accumulation",
];

pub fn algorithm<'a>(values: impl Iterator<Item = String>) -> Attribute<'a> {
    let fields = ALGORITHM_FIELDS.iter().zip(values).map(|(name, value)| format!("{name} = {value}"));
    plain_attr(format!("#stablehlo.dot_algorithm<{}>", joined(fields)))
}

pub fn accuracy_mode<'a>(input: &mut Fields) -> Decoded<Attribute<'a>> {
    let number = input.unsigned()?;
    Ok(plain_attr(format!("#stablehlo.result_accuracy_mode<{}>", word(input, "DEFAULT HIGHEST TOLERANCE", number)?)))
}

pub fn accuracy<'a>(input: &mut Fields) -> Decoded<Attribute<'a>> {
    let values = [double(input)?, double(input)?, input.signed()?.to_string(), input.attr()?.text.clone()];
    let given = ["atol", "rtol", "ulps", "mode"].into_iter().zip(values).filter(|(_, value)| value.parse() != Ok(0.0));
    Ok(plain_attr(format!(
        "#stablehlo.result_accuracy<{}>",
        joined(given.map(|(name, value)| format!("{name} = {value}")))
    )))
}

pub fn bounds<'a>(input: &mut Fields) -> Decoded<Attribute<'a>> {
    Ok(plain_attr(format!("#stablehlo.bounds<{}>", joined(input.signed_list()?.into_iter().map(size)))))
}

pub fn sub_axis<'a>(input: &mut Fields) -> Decoded<Attribute<'a>> {
    Ok(plain_attr(format!("#stablehlo<sub_axis_info({}){}>", input.signed()?, input.signed()?)))
}

pub fn axis_ref<'a>(name: &[u8], sub_axis: Option<Attribute>) -> Attribute<'a> {
    let info = sub_axis.as_ref().and_then(|info| info.text.strip_prefix("#stablehlo<sub_axis_info")?.strip_suffix('>'));
    let info = info.map(|info| format!(", sub_axis_info = {info}")).unwrap_or_default();
    plain_attr(format!("#stablehlo.axis_ref<name = {}{info}>", quoted(name)))
}

pub fn mesh_axis<'a>(name: &[u8], size: i64) -> Attribute<'a> {
    plain_attr(format!("#stablehlo.mesh_axis<name = {}, size = {size}>", quoted(name)))
}

pub fn mesh<'a>(axes: &Attribute, devices: Option<Attribute>) -> Attribute<'a> {
    let devices = devices.map(|devices| format!(", device_ids={devices}")).unwrap_or_default();
    plain_attr(format!("#stablehlo.mesh<axes={}{devices}>", axes.text.replace("#stablehlo.mesh_axis<", "<")))
}

pub fn mesh_groups<'a>(mesh: &str, axes: &str) -> Attribute<'a> {
    plain_attr(format!("#stablehlo.replica_group_mesh_axes<mesh = {mesh}, axes = {axes}>"))
}

fn attr_if_flagged<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Option<Attribute<'a>>> {
    input.bool()?.then(|| input.attr()).transpose()
}

pub fn attribute<'a>(code: u64, input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    match code {
        1 => read_structure(input, &CHANNEL),
        2 => enumeration(input, "stablehlo", COMPARISON_DIRECTION),
        3 => enumeration(input, "stablehlo", COMPARISON_TYPE),
        4 => read_structure(input, &CONVOLUTION),
        5 => read_structure(input, &DOT),
        6 => enumeration(input, "stablehlo", FFT_TYPE),
        7 => read_structure(input, &GATHER),
        8 => enumeration(input, "stablehlo", PRECISION),
        9 => enumeration(input, "stablehlo", RNG_ALGORITHM),
        10 => enumeration(input, "stablehlo", RNG_DISTRIBUTION),
        11 => read_structure(input, &SCATTER),
        12 => enumeration(input, "stablehlo", TRANSPOSE),
        13 => bounds(input),
        14 => read_structure(input, &OUTPUT_ALIAS),
        15 => {
            let field = |index| match index {
                0..3 => Ok(input.ty()?.text.clone()),
                3..6 => Ok(input.signed()?.to_string()),
                _ => Ok(input.bool()?.to_string()),
            };
            Ok(algorithm((0..ALGORITHM_FIELDS.len()).map(field).collect::<Decoded<Vec<_>>>()?.into_iter()))
        }
        16 => accuracy_mode(input),
        17 => accuracy(input),
        18 => Ok(mesh_groups(&input.attr()?.text, &format!("[{}]", joined(input.list(Fields::attr)?)))),
        19 => sub_axis(input),
        20 => Ok(axis_ref(input.string()?, attr_if_flagged(input)?)),
        21 => Ok(mesh_axis(input.string()?, input.signed()?)),
        22 => Ok(mesh(&input.attr()?, attr_if_flagged(input)?)),
        _ => unknown(input),
    }
}

pub fn chlo_attribute<'a>(code: u64, input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    match code {
        0 => enumeration(input, "chlo", COMPARISON_DIRECTION),
        1 => enumeration(input, "chlo", COMPARISON_TYPE),
        _ => unknown(input),
    }
}

pub fn future(input: &mut Fields) -> Decoded<Type> {
    Ok(plain_type(format!("!stablehlo.future<{}>", joined(input.list(Fields::ty)?))))
}

pub fn ty(code: u64, input: &mut Fields) -> Decoded<Type> {
    match code {
        0 => Ok(plain_type("!stablehlo.token")),
        1 => future(input),
        _ => unknown(input),
    }
}
