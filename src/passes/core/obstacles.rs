//! Refusals that several passes share: why an op may not be moved, merged or dropped.

use crate::ir::{EffectKind, Ir, Op, Reason, Why};

static EFFECTS: Reason = Reason::new("effects", "{0} {1}");
static UNKNOWN_EFFECTS: Reason = Reason::new("unknown-effects", "{0} may have any effect");
static UNLISTED_EFFECTS: Reason =
    Reason::new("unknown-effects", "the definition of {0} gives no list of its effects, so it may have any");
static HIDDEN_EFFECTS: Reason = Reason::new(
    "unknown-effects",
    "opscope does not know the effects of {0}, which {1} states only in C++; MLIR does, and may do more",
);
static INNER_EFFECTS: Reason = Reason::new("inner-effects", "{0} holds {1}, which {2}");

#[inline]
pub fn check_effect_free(ir: &Ir, op: Op) -> Result<(), Why> {
    ir.first_with_effects(op).map_or(Ok(()), |source| Err(blame_effects(ir, op, source)))
}

/// `source` is `op` itself, or the op inside it that has the effects.
pub fn blame_effects(ir: &Ir, op: Op, source: Op) -> Why {
    let why = match deed(ir, source) {
        deed if source != op => {
            INNER_EFFECTS.of((op, source, deed.unwrap_or("has effects that opscope does not know")))
        }
        Some(deed) => EFFECTS.of((op, deed)),
        None if ir.def(op).is_some_and(|def| def.has_hidden_effects()) => HIDDEN_EFFECTS.of((op, ir.written_name(op))),
        None if ir.def(op).is_some() => UNLISTED_EFFECTS.of(op),
        None => UNKNOWN_EFFECTS.of(op),
    };
    why.not_knowing(ir, source)
}

/// The gravest of the op's own effects, in words.
pub fn deed(ir: &Ir, op: Op) -> Option<&'static str> {
    let effects = ir.own_effects(op)?;
    let deeds = [
        (EffectKind::Write, "writes to memory"),
        (EffectKind::Free, "frees memory"),
        (EffectKind::Allocate, "allocates fresh memory each time it runs"),
        (EffectKind::Read, "reads memory, which other ops may change"),
    ];
    deeds.into_iter().find(|(kind, _)| effects.iter().any(|effect| effect.kind == *kind)).map(|(_, deed)| deed)
}
