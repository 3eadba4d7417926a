//! XLA's text for a sharding, such as `{devices=[2,2]<=[4] last_tile_dim_replicate}`.

use super::{Sharding, ShardingKind};

const PLAIN_KINDS: [(&str, ShardingKind); 4] = [
    ("replicated", ShardingKind::Replicated),
    ("manual", ShardingKind::Manual),
    ("unknown", ShardingKind::Unknown),
    ("unreduced", ShardingKind::Unreduced),
];

pub fn parse(text: &str) -> Option<Sharding> {
    let mut reader = Reader(text);
    reader.expect("{")?;
    let sharding = if reader.0.trim_start().starts_with(['{', '}']) { reader.tuple() } else { reader.single() };
    if reader.0.trim().is_empty() { sharding } else { None }
}

struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn skip(&mut self, token: &str) -> bool {
        self.0.trim_start().strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.skip(token).then_some(())
    }

    fn number(&mut self) -> Option<i64> {
        let text = self.0.trim_start();
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        self.0 = rest;
        digits.parse().ok()
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.skip(",") {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn enclosed<T>(&mut self, open: &str, item: fn(&mut Self) -> Option<T>, close: &str) -> Option<Vec<T>> {
        self.expect(open)?;
        let items = self.list(item)?;
        self.skip(close).then_some(items)
    }

    fn plain_kind(&mut self) -> Option<i32> {
        PLAIN_KINDS.into_iter().find(|(word, _)| self.skip(word)).map(|(_, kind)| kind.into())
    }

    fn tuple(&mut self) -> Option<Sharding> {
        let element = |reader: &mut Self| reader.expect("{").and_then(|()| reader.single());
        let elements = if self.skip("}") { Vec::new() } else { self.enclosed("", element, "}")? };
        Some(Sharding { kind: ShardingKind::Tuple.into(), elements, ..Sharding::default() })
    }

    /// Reads from after the opening brace.
    fn single(&mut self) -> Option<Sharding> {
        let mut sharding = if self.skip("maximal") {
            self.expect("device=")?;
            Sharding::on_core(self.number()?.try_into().ok()?)
        } else if self.skip("devices=") {
            self.tiled()?
        } else {
            Sharding { kind: self.plain_kind()?, ..Sharding::default() }
        };
        sharding.replicates_last_tile_dim = self.skip("last_tile_dim_replicate");
        if self.skip("last_tile_dims=") {
            sharding.last_tile_dims = self.enclosed("{", Self::plain_kind, "}")?;
        }
        if self.skip("shard_as") || self.skip("shard_like") {
            self.number()?;
        }
        if self.skip("metadata=") {
            self.skip_braces()?;
        }
        self.expect("}").map(|()| sharding)
    }

    fn tiled(&mut self) -> Option<Sharding> {
        let tiles = self.enclosed("[", Self::number, "]")?;
        let mut sharding = Sharding { kind: ShardingKind::Tiled.into(), tiles, ..Sharding::default() };
        if self.skip("<=") {
            sharding.iota_shape = self.enclosed("[", Self::number, "]")?;
            sharding.iota_order = match self.skip("T") {
                true => self.enclosed("(", |reader| reader.number()?.try_into().ok(), ")")?,
                false => (0..).take(sharding.iota_shape.len()).collect(),
            };
        } else {
            sharding.devices = self.list(Self::number)?;
        }
        Some(sharding)
    }

    fn skip_braces(&mut self) -> Option<()> {
        self.expect("{")?;
        let (mut depth, mut is_quoted) = (1usize, false);
        let last = self.0.find(|c| {
            match c {
                '"' => is_quoted = !is_quoted,
                '{' if !is_quoted => depth += 1,
                '}' if !is_quoted => depth -= 1,
                _ => {}
            }
            depth == 0
        })?;
        self.0 = &self.0[last + 1..];
        Some(())
    }
}
