//! The Cost panel.

use serde::{Deserialize, Serialize};

use super::{Section, Text};

/// The values of [`ViewOptions::tint`](super::ViewOptions::tint) that tint by cost, with what they measure.
pub const COST_TINTS: [(&str, &str); 2] = [("cost:flops", "FLOPs"), ("cost:bytes", "Bytes")];

pub fn is_cost_tint(tint: &str) -> bool {
    COST_TINTS.iter().any(|&(name, _)| name == tint)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CostOptions {
    pub by: CostRows,
    pub sort: CostColumn,
    /// The smallest figure first, or names from Z to A.
    pub reversed: bool,
}

/// What each row of the table sums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CostRows {
    #[default]
    Name,
    Scope,
    Line,
    Function,
    Op,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CostColumn {
    Label,
    #[default]
    Flops,
    Bytes,
    Runs,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CostPane {
    /// The FLOPs, the bytes and the peak memory.
    pub totals: Vec<String>,
    /// What the totals leave out.
    pub caveats: Vec<Text>,
    pub rows: Vec<CostRow>,
    /// Under the table: how many rows it leaves out, or why it has none.
    pub remark: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostRow {
    pub label: Text,
    /// The FLOPs, the bytes and the runs.
    pub figures: Vec<String>,
    /// Of the total FLOPs or, if the table is sorted by bytes, of those; in thousandths.
    pub share: u32,
}
