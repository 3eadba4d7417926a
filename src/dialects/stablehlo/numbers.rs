//! The attributes that are a few integers and lists of them, such as `#stablehlo.gather<offset_dims = [1], …>`.

use super::syntax::{bracketed, integers, key};
use crate::ir::Attr;
use crate::syntax::{AttrParser, PResult};

pub struct Structure {
    pub name: &'static str,
    pub fields: &'static [&'static str],
    /// Whether a field that is 0 or empty is printed.
    shows_defaults: bool,
}

pub static CHANNEL: Structure =
    Structure { name: "stablehlo.channel_handle", fields: &["handle", "type"], shows_defaults: true };
pub static OUTPUT_ALIAS: Structure = Structure {
    name: "stablehlo.output_operand_alias",
    fields: &["output_tuple_indices", "operand_index", "operand_tuple_indices"],
    shows_defaults: true,
};
pub static DOT: Structure =
    Structure { name: "stablehlo.dot", fields: RAGGED_DOT_FIELDS.split_at(4).0, shows_defaults: false };
pub static RAGGED_DOT: Structure =
    Structure { name: "chlo.ragged_dot", fields: RAGGED_DOT_FIELDS, shows_defaults: false };
const RAGGED_DOT_FIELDS: &[&str] = &[
    "lhs_batching_dimensions",
    "rhs_batching_dimensions",
    "lhs_contracting_dimensions",
    "rhs_contracting_dimensions",
    "lhs_ragged_dimensions",
    "rhs_group_dimensions",
];
/// The raw form, which `convolution` reads.
pub static CONVOLUTION: Structure = Structure {
    name: "stablehlo.conv",
    fields: &[
        "input_batch_dimension",
        "input_feature_dimension",
        "input_spatial_dimensions",
        "kernel_input_feature_dimension",
        "kernel_output_feature_dimension",
        "kernel_spatial_dimensions",
        "output_batch_dimension",
        "output_feature_dimension",
        "output_spatial_dimensions",
    ],
    shows_defaults: true,
};
pub static GATHER: Structure = Structure {
    name: "stablehlo.gather",
    fields: &[
        "offset_dims",
        "collapsed_slice_dims",
        "operand_batching_dims",
        "start_indices_batching_dims",
        "start_index_map",
        "index_vector_dim",
    ],
    shows_defaults: false,
};
pub static SCATTER: Structure = Structure {
    name: "stablehlo.scatter",
    fields: &[
        "update_window_dims",
        "inserted_window_dims",
        "input_batching_dims",
        "scatter_indices_batching_dims",
        "scatter_dims_to_operand_dims",
        "index_vector_dim",
    ],
    shows_defaults: false,
};

pub fn is_list(field: &str) -> bool {
    field.ends_with('s') || field == "start_index_map"
}

impl Structure {
    /// From the `<` on. A single integer is given as a list of one, or of none for 0.
    pub fn text(&self, values: &[Vec<i64>]) -> String {
        let field = |(&name, value): (&&str, &Vec<i64>)| {
            let text = if is_list(name) { bracketed(value) } else { value.first().unwrap_or(&0).to_string() };
            (self.shows_defaults || !matches!(text.as_str(), "[]" | "0")).then(|| format!("{name} = {text}"))
        };
        let fields: Vec<String> = self.fields.iter().zip(values).filter_map(field).collect();
        format!("<{}{}>", if self.name == CONVOLUTION.name { "raw " } else { "" }, fields.join(", "))
    }

    pub fn attr(&self, values: &[Vec<i64>]) -> Attr {
        Attr::dialect(
            self.name,
            &values.iter().map(|value| Attr::i64_array(value)).collect::<Vec<_>>(),
            &self.text(values),
        )
    }

    /// The fields in their order; a single integer as a list of one.
    pub fn lists<const N: usize>(&self, attr: Attr) -> Option<[&'static [i64]; N]> {
        let params: &[Attr; N] = attr.as_dialect(self.name)?.try_into().ok()?;
        Some(params.map(|list| list.as_i64_array().unwrap_or_default()))
    }

    pub fn parse(&self, parser: &mut AttrParser) -> PResult<Attr> {
        let mut values: Vec<Option<Vec<i64>>> = vec![None; self.fields.len()];
        parser.expect("<")?;
        while !parser.eat(">") {
            let (at, name) = (parser.at(), key(parser)?);
            let Some(field) = self.fields.iter().position(|&field| field == name) else {
                return Err(parser.error_at(at, format!("expected one of: {}", self.fields.join(", "))));
            };
            let value = if is_list(name) { integers(parser)? } else { vec![parser.integer()?] };
            if values[field].replace(value).is_some() {
                return Err(parser.error_at(at, format!("'{name}' is given twice")));
            }
            parser.eat(",");
        }
        let or_default =
            |(value, name): (Option<_>, &&str)| value.unwrap_or(if is_list(name) { Vec::new() } else { vec![0] });
        Ok(self.attr(&values.into_iter().zip(self.fields).map(or_default).collect::<Vec<_>>()))
    }
}
