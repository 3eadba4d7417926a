//! The passes, as the picker lists them, and which of them would change a module.

use super::protocol::{PassInfo, PassOptionInfo, Progress};
use crate::analysis::verify;
use crate::ir::Ir;
use crate::passes::{FAMILIES, PASSES};
use crate::rewrite::{Journal, Stage, run_stage};

/// Trying every pass on more ops than this would keep the user waiting for a mere hint.
const MAX_TRIED_OPS: usize = 50_000;

pub fn passes() -> Vec<PassInfo> {
    let passes = FAMILIES.iter().flat_map(|family| family.passes.iter().map(|pass| (family.title, pass)));
    let infos = passes.map(|(group, pass)| {
        let options = pass.supported_options();
        let options = options.map(|option| PassOptionInfo {
            name: option.name.into(),
            default: option.default.into(),
            summary: option.summary.into(),
        });
        PassInfo {
            flag: pass.flag.into(),
            group: group.into(),
            summary: pass.summary.into(),
            differences: pass.differences.into(),
            options: options.collect(),
        }
    });
    infos.collect()
}

pub fn would_change(ir: &Ir, report: &mut dyn FnMut(Progress)) -> Result<Vec<String>, String> {
    if ir.walk(ir.root()).nth(MAX_TRIED_OPS).is_some() {
        return Err(format!("Passes are tried out only on up to {MAX_TRIED_OPS} ops."));
    }
    let (mut ir, mut flags) = (ir.clone(), Vec::new());
    // Passes rely on verified input, which a module half-way through a pass may not be.
    let passes = if verify(&ir).is_ok() { &PASSES[..] } else { &[] };
    for (done, pass) in (0..).zip(passes) {
        report(Progress { doing: format!("Trying {}", pass.flag), done, total: passes.len() as u32 });
        let mut journal = Journal::recording();
        let succeeds = run_stage(&mut ir, &mut journal, &Stage::new(pass.flag, "", passes)?).is_ok();
        if succeeds && !journal.changes.is_empty() {
            flags.push(pass.flag.to_owned());
        }
        journal.seek(&mut ir, journal.changes.len(), 0);
    }
    Ok(flags)
}
