//! The names that may follow `op<`.

use crate::dialects::REGISTRY;
use crate::ir::{Arity, Ir, OpRegistry, UNNAMED};
use indexmap::IndexSet;

/// Each name with its operands: the module's ops first, then those of the dialect that is typed, or else the dialects.
pub fn op_completions(ir: &Ir, typed: &str) -> Vec<(String, String)> {
    let present: IndexSet<_> = ir.walk(ir.root()).skip(1).map(|op| ir.op_name(op)).collect();
    let mut names: IndexSet<String> = present.into_iter().map(|name| name.as_str().to_owned()).collect();
    match typed.split_once('.') {
        Some((dialect, _)) => {
            names.retain(|name| name.starts_with(&typed[..=dialect.len()]));
            names.extend(REGISTRY.short_names(dialect).into_iter().map(|short| format!("{dialect}.{short}")));
        }
        None => names.extend(REGISTRY.dialect_names().into_iter().map(|dialect| format!("{dialect}."))),
    }
    names.into_iter().map(|name| (operands_of(&name), name)).map(|(operands, name)| (name, operands)).collect()
}

fn operands_of(name: &str) -> String {
    // To resolve a name in a dialect would fetch its table.
    if name.ends_with('.') {
        return "dialect".to_owned();
    }
    let Some(def) = REGISTRY.resolve(name).def() else { return String::new() };
    let groups = def.operands.iter().map(|group| {
        let name = if group.name.starts_with(UNNAMED) { "_" } else { group.name };
        format!("{name}{}", if group.arity == Arity::One { "" } else { "…" })
    });
    format!("({})", groups.collect::<Vec<_>>().join(", "))
}
