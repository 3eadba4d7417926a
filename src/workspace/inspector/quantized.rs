//! The real numbers that a quantized type can hold.

use super::section;
use crate::dialects::quant::{Granularity, Grid, Uniform};
use crate::ir::Type;
use crate::syntax::short_number;
use crate::workspace::phrasing::{code, counted, plain};
use crate::workspace::protocol::{Entry, Section};

pub fn quantized_type(ty: Type) -> Option<Section> {
    let Uniform { storage, granularity, grids, .. } = Uniform::of(ty)?;
    let span = |title: &str, ends: &dyn Fn(Grid) -> [f64; 2], text: fn(f64) -> String| {
        let [low, high] = grids.iter().map(|&grid| ends(grid)).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let rest = (low != high).then(|| [plain(" to "), code(text(high))]);
        Some(Entry::Field(title.into(), std::iter::once(code(text(low))).chain(rest.into_iter().flatten()).collect()))
    };
    let whole = |value: f64| value.to_string();
    let entries = [
        span("Real range", &|grid| [grid.real(storage.min), grid.real(storage.max)], short_number),
        span("Step", &|grid| [grid.scale; 2], short_number),
        span("Zero point", &|grid| [grid.zero_point as f64; 2], whole),
        span("Stored range", &|_| [storage.min as f64, storage.max as f64], whole),
    ];
    let scales = match granularity {
        Granularity::Tensor => "one scale".to_owned(),
        Granularity::Axis(axis) => format!("{} along axis {axis}", counted(grids.len(), "scale")),
        Granularity::Blocks { .. } => format!("{} for blocks", counted(grids.len(), "scale")),
    };
    Some(section("Quantized type", format!("{} bits, {scales}", storage.width), entries.into_iter().flatten()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_all_channels() {
        let ty = "tensor<2x!quant.uniform<i8<-127:127>:f32:0, {0.5, 2.0:27}>>";
        let ty = crate::syntax::AttrParser::new(ty, &crate::dialects::REGISTRY).ty().unwrap();
        let found = quantized_type(ty).unwrap();
        assert_eq!(found.summary, "8 bits, 2 scales along axis 0");
        assert_eq!(found.entries[0], Entry::Field("Real range".into(), vec![code("-308"), plain(" to "), code("200")]));
        assert_eq!(found.entries[1], Entry::Field("Step".into(), vec![code("0.5"), plain(" to "), code("2")]));
    }
}
