//! How a tensor is spread over cores: `xla.OpSharding`.

use super::sharding_text;
use crate::ir::Attr;
use crate::ir::limits::MAX_CORES;
use prost::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum ShardingKind {
    Replicated = 0,
    /// Whole, on one core.
    Maximal = 1,
    Tuple = 2,
    Tiled = 3,
    Manual = 4,
    Unknown = 5,
    Unreduced = 6,
}

#[derive(Clone, PartialEq, Message)]
pub struct Sharding {
    #[prost(enumeration = "ShardingKind", tag = "1")]
    pub kind: i32,
    #[prost(int64, repeated, tag = "3")]
    pub tiles: Vec<i64>,
    #[prost(int64, repeated, tag = "4")]
    pub devices: Vec<i64>,
    #[prost(message, repeated, tag = "5")]
    pub elements: Vec<Sharding>,
    #[prost(bool, tag = "6")]
    pub replicates_last_tile_dim: bool,
    #[prost(enumeration = "ShardingKind", repeated, tag = "8")]
    pub last_tile_dims: Vec<i32>,
    /// In place of `devices`: 0, 1, 2 and so on, in this shape, transposed by `iota_order`.
    #[prost(int64, repeated, tag = "9")]
    pub iota_shape: Vec<i64>,
    #[prost(int32, repeated, tag = "10")]
    pub iota_order: Vec<i32>,
}

impl Sharding {
    pub fn on_core(core: u32) -> Self {
        Self { kind: ShardingKind::Maximal.into(), tiles: vec![1], devices: vec![core.into()], ..Self::default() }
    }

    /// Reads the serialized form, or XLA's text such as `{devices=[2,1]0,1}`.
    pub fn from_attr(attr: Attr) -> Option<Self> {
        Self::decode(attr.as_bytes()?).ok().or_else(|| sharding_text::parse(attr.as_str()?))
    }

    pub fn to_attr(&self) -> Attr {
        Attr::bytes(&self.encode_to_vec())
    }

    /// How many of the tensor's dimensions have a tile count. Further counts group the cores.
    pub fn tensor_rank(&self) -> usize {
        self.tiles.len().saturating_sub(usize::from(self.replicates_last_tile_dim) + self.last_tile_dims.len())
    }

    /// Whether both put each element on the same cores, however they are spelled.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        self.normal_form().is_some_and(|normal| Some(normal) == other.normal_form())
    }

    fn normal_form(&self) -> Option<Self> {
        let mut normal = Self { kind: self.kind, ..Self::default() };
        match self.kind() {
            ShardingKind::Tuple => {
                normal.elements = self.elements.iter().map(Self::normal_form).collect::<Option<_>>()?
            }
            ShardingKind::Maximal => normal.devices = self.cores()?,
            ShardingKind::Tiled => {
                (normal.tiles, normal.devices) = (self.tiles.clone(), self.cores()?);
                normal.last_tile_dims = self.last_tile_dims.clone();
                normal.last_tile_dims.extend(self.replicates_last_tile_dim.then_some(ShardingKind::Replicated as i32));
                return Some(normal.without_trivial_replication());
            }
            _ => {}
        }
        Some(normal)
    }

    fn without_trivial_replication(mut self) -> Self {
        if self.last_tile_dims != [ShardingKind::Replicated as i32] {
            return self;
        }
        let copies = self.tiles.last().and_then(|&copies| usize::try_from(copies).ok()).unwrap_or(1);
        if copies == self.devices.len() {
            return Self::default();
        }
        // The order of the cores that share a tile means nothing.
        self.devices.chunks_mut(copies.max(1)).for_each(<[i64]>::sort_unstable);
        if copies == 1 {
            self.tiles.pop();
            self.last_tile_dims.clear();
        }
        self
    }

    /// The core of each tile, in row-major order; `None` if the iota is malformed or has too many.
    pub fn cores(&self) -> Option<Vec<i64>> {
        if self.iota_shape.is_empty() {
            return Some(self.devices.clone());
        }
        let mut strides = vec![1; self.iota_shape.len()];
        let mut count = 1i64;
        for (stride, &size) in strides.iter_mut().zip(&self.iota_shape).rev() {
            *stride = count;
            count = count.checked_mul(size).filter(|count| (1..=MAX_CORES as i64).contains(count))?;
        }
        let mut axes: Vec<_> = self.iota_shape.iter().copied().zip(strides).map(Some).collect();
        let mut cores = vec![0];
        for &axis in &self.iota_order {
            let (size, stride) = axes.get_mut(usize::try_from(axis).ok()?)?.take()?;
            if size > 1 {
                cores = cores.iter().flat_map(|&core| (0..size).map(move |step| core + step * stride)).collect();
            }
        }
        axes.iter().all(Option::is_none).then_some(cores)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Sharding {
        Sharding::from_attr(Attr::bytes(bytes)).expect("a sharding")
    }

    #[test]
    fn a_core_is_serialized_as_xla_does() {
        assert_eq!(Sharding::on_core(1).encode_to_vec(), b"\x08\x01\x1a\x01\x01\x22\x01\x01");
    }

    #[test]
    fn spellings_of_one_placement_are_equivalent() {
        let pairs: [(&[u8], &[u8]); 5] = [
            (b"\x08\x03\x1a\x02\x02\x01\x22\x02\x00\x01", b"{devices=[2,1]<=[2]}"),
            (b"{devices=[2,3]0,2,4,1,3,5}", b"{devices=[2,3]<=[3,2]T(1,0)}"),
            (b"{devices=[2,2]1,0,2,3 last_tile_dim_replicate}", b"{devices=[2,2]<=[4] last_tile_dims={replicated}}"),
            (b"", b"{devices=[1,2]0,1 last_tile_dim_replicate}"),
            (b"\x08\x01\x1a\x01\x01\x22\x01\x03", b"{maximal device=3}"),
        ];
        for (index, (one, other)) in pairs.into_iter().enumerate() {
            assert!(read(one).is_equivalent(&read(other)), "pair {index}");
        }
        assert!(!read(b"{devices=[2,1]1,0}").is_equivalent(&read(b"{devices=[2,1]<=[2]}")));
    }

    #[test]
    fn a_huge_or_repeating_iota_is_not_expanded() {
        for text in ["{devices=[2]<=[4000000000,4000000000]}", "{devices=[2]<=[2,2]T(0,0)}", "{devices=[2]<=[0]}"] {
            assert_eq!(read(text.as_bytes()).cores(), None, "{text}");
        }
    }

    #[test]
    fn malformed_shardings_are_refused() {
        for bytes in [&b"\x01\x02\x03"[..], b"\x08", b"{devices=[2,1]", b"{maximal}", b"{replicated} x", b"{{{}}}"] {
            assert_eq!(Sharding::from_attr(Attr::bytes(bytes)), None, "{bytes:?}");
        }
    }
}
