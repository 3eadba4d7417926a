//! Applies every fold and canonicalization pattern of the known dialects until nothing changes.

use crate::dialects::{CANONICALIZATIONS, fold_needs};
use crate::ir::{Ir, Op, PassResult, Reason, Trait, Why};
use crate::rewrite::{
    GreedyConfig, OptionDef, OptionKind, Options, Pass, Pattern, RegionSimplification, Rewriter, apply_patterns,
    refuse_unmatched,
};

pub static PASS: Pass =
    Pass::new("canonicalize", "Folds constants, simplifies ops and control flow, and erases dead code.", run)
        .local()
        .with_options(OPTIONS)
        .explaining(obstacles)
        .differing(
            "Patterns go by the reason ids that `opscope explain` shows, not by the names of C++ classes. \
         memref and tensor have the common patterns only: chains of reshapes, pads and concatenations are left alone. \
         TensorFlow ops have no patterns, and only their arithmetic, casts and a few shape ops fold. \
         Other dialects than arith, math, cf, func and scf have few folds and patterns or none; `explain` and `opt` name the ops for which MLIR has more. \
         A shift of a constant vector is not folded if any amount is out of range. \
         An op that is rebuilt keeps its discardable attributes.",
        );

static NOT_PORTED: Reason =
    Reason::new("not-ported", "{0} might be simplified by MLIR, which has {1} for {2} that opscope lacks");
static PARTLY_PORTED: Reason =
    Reason::new("partly-ported", "{0} might be simplified by MLIR, which may have more patterns for {1} than opscope");
static DISABLED: Reason =
    Reason::new("pattern-disabled", "the options turn off the pattern {1}, so it was not tried on {0}");
static ROOT: Reason =
    Reason::new("pass-root", "{0} is the op that the pass runs on, and only what it holds is rewritten");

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

fn is_enabled(pattern: &Pattern, options: &Options) -> bool {
    let enabled = options.list("enable-patterns");
    !options.list("disable-patterns").contains(&pattern.name) && (enabled.is_empty() || enabled.contains(&pattern.name))
}

/// What MLIR has for the op and opscope has not.
pub fn missing_rewrites(ir: &Ir, op: Op) -> Option<&'static str> {
    let def = ir.def(op)?;
    let has_patterns = || CANONICALIZATIONS.iter().copied().flatten().any(|it| it.starts_from(ir.op_name(op)));
    let lacks_fold =
        ir.has_trait(op, Trait::FoldsUpstream) && def.fold.is_none() && !ir.has_trait(op, Trait::ConstantLike);
    match (lacks_fold, ir.has_trait(op, Trait::CanonicalizesUpstream) && !has_patterns()) {
        (true, true) => Some("a fold and patterns"),
        (true, false) => Some("a fold"),
        (false, true) => Some("patterns"),
        (false, false) => None,
    }
}

fn not_ported(ir: &Ir, op: Op) -> Option<Why> {
    Some(NOT_PORTED.of((op, missing_rewrites(ir, op)?, ir.written_name(op))))
}

fn obstacles(rw: &mut Rewriter, root: Op, op: Op, options: &Options) {
    if op == root {
        return rw.refuse(ROOT.of(op));
    }
    let (patterns, disabled): (Vec<_>, Vec<_>) = all_patterns().into_iter().partition(|it| is_enabled(it, options));
    let (name, needs) = (rw.op_name(op), fold_needs(rw, op));
    refuse_unmatched(rw, op, &patterns, needs);
    disabled.iter().filter(|it| it.starts_from(name)).for_each(|it| rw.refuse(DISABLED.of((op, it.name))));
    match not_ported(rw, op) {
        Some(why) => rw.refuse(why),
        None if rw.has_trait(op, Trait::CanonicalizesUpstream) => rw.refuse(PARTLY_PORTED.of((op, name.as_str()))),
        None => {}
    }
}

fn run(rw: &mut Rewriter, root: Op, options: &Options) -> PassResult {
    let (disabled, enabled, mut patterns) =
        (options.list("disable-patterns"), options.list("enable-patterns"), all_patterns());
    if let Some(unknown) =
        disabled.iter().chain(&enabled).find(|&&name| patterns.iter().all(|pattern| pattern.name != name))
    {
        return Err(rw.error(root, format_args!("canonicalize has no pattern named '{unknown}'")));
    }
    if !disabled.is_empty() || !enabled.is_empty() {
        patterns.retain(|pattern| is_enabled(pattern, options));
    }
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
    if rw.is_recording() {
        // One op of each name is enough for the list of events; "why not?" tells it of any.
        let mut seen = rustc_hash::FxHashSet::default();
        let firsts = rw.walk(root).skip(1).filter(|&op| seen.insert(rw.op_name(op)));
        firsts.filter_map(|op| not_ported(rw, op)).collect::<Vec<_>>().into_iter().for_each(|why| rw.refuse(why));
    }
    rw.require(root, has_settled || !options.flag("test-convergence"), "did not converge within the allowed iterations")
}

#[cfg(test)]
mod tests {
    use super::{OPTIONS, run};
    use crate::analysis::verify;
    use crate::dialects::read;
    use crate::ir::{Ir, Op, PassResult};
    use crate::rewrite::{Journal, Options, Rewriter};

    const LENGTH: usize = 300;

    fn simplify(rw: &mut Rewriter, root: Op) -> PassResult {
        run(rw, root, &Options::parse(OPTIONS, "").unwrap())
    }

    fn repeated(piece: impl Fn(usize) -> String) -> String {
        (0..LENGTH).map(piece).collect()
    }

    /// Checks that the edits are few for each repetition, which they are not if an op moves again at each one.
    fn canonicalized(body: &str) -> Ir {
        let mut ir = read(format!("func.func @f(%p: i1, %v0: i32) {{\n{body}\n}}")).unwrap();
        let (root, mut journal) = (ir.root(), Journal::recording());
        simplify(&mut Rewriter::new(&mut ir, &mut journal), root).unwrap();
        verify(&ir).unwrap();
        assert!(journal.changes.len() < 60 * LENGTH, "{} changes", journal.changes.len());
        ir
    }

    fn count(ir: &Ir, name: &str) -> usize {
        ir.collect_named(ir.root(), name).len()
    }

    #[test]
    fn a_long_run_of_conditionals_becomes_one() {
        let ifs = repeated(|n| {
            let then = format!("%w = \"t.step\"(%v{n}) : (i32) -> i32\nscf.yield %w : i32");
            format!("%v{} = scf.if %p -> i32 {{ {then} }} else {{ scf.yield %v{n} : i32 }}\n", n + 1)
        });
        let ir = canonicalized(&format!("{ifs}\"t.use\"(%v{LENGTH}) : (i32) -> ()\nreturn"));
        let steps = ir.collect_named(ir.root(), "t.step");
        assert_eq!((count(&ir, "scf.if"), steps.len()), (1, LENGTH));
        assert!(steps.windows(2).all(|pair| ir.operand(pair[1], 0) == ir.result(pair[0], 0)));
    }

    #[test]
    fn a_chain_of_blocks_that_runs_backwards_becomes_one() {
        let blocks = repeated(|n| format!("^b{}:\n\"t.step\"() {{n = {n}}} : () -> ()\ncf.br ^b{n}\n", n + 1));
        let ir = canonicalized(&format!("cf.br ^b{LENGTH}\n^b0:\nreturn\n{blocks}"));
        assert_eq!(count(&ir, "cf.br"), 0);
        assert!(ir.walk(ir.root()).filter_map(|op| ir.int_attr(op, "n")).eq((0..LENGTH as i64).rev()));
    }

    #[test]
    fn many_regions_are_spliced_into_one_function() {
        let region =
            "scf.execute_region {\ncf.cond_br %p, ^a, ^b\n^a:\n\"t.step\"() : () -> ()\nscf.yield\n^b:\nscf.yield\n}\n";
        let ir = canonicalized(&format!("{}return", region.repeat(LENGTH)));
        assert_eq!((count(&ir, "scf.execute_region"), count(&ir, "cf.cond_br")), (0, LENGTH));
    }

    #[test]
    fn a_wide_switch_keeps_only_the_arguments_that_are_used() {
        let cases = repeated(|n| format!(", {n}: ^b{n}(%v0 : i32)"));
        let blocks = repeated(|n| {
            format!(
                "^b{n}(%x{n}: i32):\n\"t.use\"({}) : (i32) -> ()\nreturn\n",
                if n % 2 == 0 { format!("%x{n}") } else { "%v0".into() }
            )
        });
        let ir = canonicalized(&format!("cf.switch %v0 : i32, [default: ^end{cases}]\n{blocks}^end:\nreturn"));
        assert_eq!(ir.operand_count(ir.collect_named(ir.root(), "cf.switch")[0]), 1 + LENGTH / 2);
    }

    #[test]
    fn the_like_cases_of_a_wide_switch_merge_in_a_few_edits_of_it() {
        let cases = repeated(|n| format!(", {n}: ^b{n}(%v0 : i32)"));
        let blocks = repeated(|n| {
            let (constant, pair) = (format!("%c{n} = arith.constant {n} : i32"), n / 2);
            format!(
                "^b{n}(%x{n}: i32):\n{constant}\n\"t.use\"(%x{n}, %c{n}) {{n = {pair}}} : (i32, i32) -> ()\nreturn\n"
            )
        });
        let text = format!(
            "func.func @f(%v0: i32) {{\ncf.switch %v0 : i32, [default: ^end{cases}]\n{blocks}^end:\nreturn\n}}"
        );
        let (mut ir, mut journal) = (read(text).unwrap(), Journal::default());
        let (root, options) = (ir.root(), Options::parse(OPTIONS, "region-simplify=aggressive").unwrap());
        run(&mut Rewriter::new(&mut ir, &mut journal), root, &options).unwrap();
        verify(&ir).unwrap();
        let switch = ir.collect_named(root, "cf.switch")[0];
        let passed = ir.operands(switch).skip(1).map(|value| ir.constant(value).unwrap().as_i64().unwrap());
        assert!(passed.eq(0..LENGTH as i64));
        assert_eq!(count(&ir, "t.use"), LENGTH / 2);
        assert!(ir.use_count() < 20 * LENGTH, "{} operands", ir.use_count());
    }

    #[test]
    fn a_cycle_of_sums_in_a_graph_region_does_not_hang() {
        let text = "%one = arith.constant 1 : i32\n%x = arith.addi %a, %one : i32\n\"t.use\"(%x) : (i32) -> ()\n\
                    %a = arith.addi %b, %one : i32\n%b = arith.addi %a, %one : i32";
        let mut ir = read(text.to_owned()).unwrap();
        let (root, mut journal) = (ir.root(), Journal::default());
        let mut rewriter = Rewriter::new(&mut ir, &mut journal);
        simplify(&mut rewriter, root).unwrap();
        assert!(rewriter.rewrite_count() < 100_000);
        verify(&ir).unwrap();
    }
}
