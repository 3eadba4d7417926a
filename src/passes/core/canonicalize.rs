//! Applies every fold and canonicalization pattern of the known dialects until nothing changes.

use crate::dialects::CANONICALIZATIONS;
use crate::ir::{Op, PassResult};
use crate::rewrite::{
    GreedyConfig, OptionDef, OptionKind, Options, Pass, Pattern, RegionSimplification, Rewriter, apply_patterns,
};

pub static PASS: Pass =
    Pass::new("canonicalize", "Folds constants, simplifies ops and control flow, and erases dead code.", run)
        .with_options(OPTIONS)
        .differing("Patterns go by the reason ids that `opscope explain` shows, not by the names of C++ classes.");

static OPTIONS: &[OptionDef] = &[
    OptionDef::new("top-down", OptionKind::Bool, "true", "Visits ops in text order, rather than backwards."),
    OptionDef::new(
        "region-simplify",
        OptionKind::Choice(&["disabled", "normal", "aggressive"]),
        "normal",
        "`normal` erases dead block arguments; `aggressive` also merges identical blocks.",
    ),
    OptionDef::new("max-iterations", OptionKind::Int, "10", "The most sweeps over the IR; -1 for no limit."),
    OptionDef::new(
        "max-num-rewrites",
        OptionKind::Int,
        "-1",
        "The most patterns applied in one sweep; -1 for no limit.",
    ),
    OptionDef::new("test-convergence", OptionKind::Bool, "false", "Fails if the last sweep still changed something."),
    OptionDef::new("disable-patterns", OptionKind::List, "", "The patterns to leave out."),
    OptionDef::new("enable-patterns", OptionKind::List, "", "If given, the only patterns to apply."),
];

pub fn all_patterns() -> Vec<Pattern<'static>> {
    CANONICALIZATIONS.concat()
}

fn run(rw: &mut Rewriter, root: Op, options: &Options) -> PassResult {
    let (disabled, enabled, mut patterns) =
        (options.list("disable-patterns"), options.list("enable-patterns"), all_patterns());
    if let Some(unknown) =
        disabled.iter().chain(&enabled).find(|&&name| patterns.iter().all(|pattern| pattern.name != name))
    {
        return Err(rw.error(root, format_args!("canonicalize has no pattern named '{unknown}'")));
    }
    patterns
        .retain(|pattern| !disabled.contains(&pattern.name) && (enabled.is_empty() || enabled.contains(&pattern.name)));
    let limit = |name| usize::try_from(options.int(name)).unwrap_or(usize::MAX);
    let config = GreedyConfig {
        is_top_down: options.flag("top-down"),
        region_simplification: match options.text("region-simplify") {
            "disabled" => RegionSimplification::Disabled,
            "aggressive" => RegionSimplification::Aggressive,
            _ => RegionSimplification::Normal,
        },
        max_iterations: limit("max-iterations"),
        max_rewrites: limit("max-num-rewrites"),
        ..GreedyConfig::DEFAULT
    };
    let has_settled = apply_patterns(rw, root, &patterns, config)?;
    rw.require(root, has_settled || !options.flag("test-convergence"), "did not converge within the allowed iterations")
}
