//! Where two logs part, and that logs of one run do not.

use super::*;
use crate::dumps::Log;
use crate::workspace::logs::two_logs::TwoLogs;

/// Two functions, which `a` and then `b` each take an op from; `idle` changes nothing.
fn state(name: &str, passes: usize) -> String {
    function(name, &["x.a", "x.b", "x.c"][passes..])
}

fn whole(f: usize, g: usize) -> String {
    module(&[&state("f", f), &state("g", g)])
}

fn flat() -> String {
    log("After", &[("first", &whole(0, 0)), ("a", &whole(1, 1)), ("idle", &whole(1, 1)), ("b", &whole(2, 2))])
}

/// Each run is a function's name and a pass.
fn nested(runs: &str) -> String {
    let run = |run: &str| {
        let (name, pass) = run.split_once('.').unwrap();
        log("After", &[(pass, &state(name, if pass == "b" { 2 } else { 1 }))])
    };
    log("After", &[("first", &whole(0, 0))]) + &runs.split(' ').map(run).collect::<String>()
}

fn verdict(first: &str, second: &str) -> String {
    let [first, second] =
        [("A", first), ("B", second)].map(|(name, text)| (name.into(), Log::index(text.to_owned().into()).unwrap()));
    TwoLogs::new(first, second).verdict()
}

#[test]
fn logs_of_one_run_do_not_differ_however_they_were_made() {
    let scoped = [("a", "f", 1, 0), ("b", "f", 2, 0), ("a", "g", 2, 1), ("b", "g", 2, 2)]
        .map(|(pass, name, f, g)| dump("After", &format!("P ({pass}) ('func.func' operation: @{name})"), &whole(f, g)));
    let logs = [
        flat(),
        nested("f.a f.idle f.b g.a g.idle g.b"),
        nested("g.a f.a f.idle g.idle g.b f.b"),
        nested("f.a f.b g.a g.b"),
        scoped.concat(),
        log("Before", &[("a", &whole(0, 0)), ("b", &whole(1, 1))]),
        flat().replace("x.c", "x.c loc(\"f\":1:1)"),
    ];
    for (first, second) in logs.iter().flat_map(|first| logs.iter().map(move |second| (first, second))) {
        assert!(
            verdict(first, second).starts_with("No step differs."),
            "{}\n{first}\n{second}",
            verdict(first, second)
        );
        let mut page = Page::open(&[first, second]);
        for step in 0..page.screen.timeline.steps {
            page.go(step);
            assert_eq!(
                (page.changes(), page.screen.timeline.step.unchanged),
                (vec![], true),
                "{step}\n{first}\n{second}"
            );
        }
    }
}

#[test]
fn a_pass_that_only_the_second_log_has_is_a_step_and_gets_the_blame() {
    let short = log("After", &[("first", &whole(0, 0)), ("b", &whole(2, 2))]);
    assert_eq!(verdict(&short, &flat()), "The logs part at a, step 1 of B. A has no such dump there.");
    let mut page = Page::open(&[&short, &flat()]);
    assert_eq!(page.rows(), ["first", "a −2", "idle", "b −4"]);
    page.act(Action::Pass(Direction::Forward));
    assert_eq!((page.screen.view.position.step, page.changes()), (2, vec!["Added x.a".to_owned(); 2]));
    assert_eq!(page.screen.timeline.step.detail, "only in f");
}

#[test]
fn only_the_function_that_differs_shows_as_different() {
    let odd = nested("g.a g.idle g.b f.a f.idle f.b").replacen(&state("g", 2), &function("g", &["x.odd"]), 1);
    let mut page = Page::open(&[&nested("f.a g.a g.idle g.b f.idle f.b"), &odd]);
    page.act(Action::FirstDifference);
    assert_eq!((page.screen.view.position.step, page.changes()), (4, vec!["Erased x.odd".into(), "Added x.c".into()]));
}

#[test]
fn a_failure_is_where_the_logs_part() {
    let failing = |pass: &str| dump("After", &format!("P Failed ({pass})"), &state("f", 1));
    let extra = nested("f.a") + &failing("check");
    assert_eq!(
        verdict(&flat(), &extra),
        "The logs part at check on @f, step 2 of B. A has no such dump there. It failed in B."
    );
    let same = nested("f.a f.idle") + &failing("b");
    assert_eq!(verdict(&flat(), &same), "The logs part at b on @f: step 3 of B, step 3 of A. It failed in B.");
}

#[test]
fn nameless_twins_that_threads_mix_up_are_no_difference() {
    let twin = |op: &str| format!("x.init {{\n  x.same\n  {op}\n}}");
    let [start, end] = [["x.a", "x.b"], ["x.c", "x.d"]].map(|ops| module(&[&twin(ops[0]), &twin(ops[1])]));
    let run =
        |ops: [&str; 2]| log("After", &[("first", &start), ("p", &twin(ops[0])), ("p", &twin(ops[1])), ("last", &end)]);
    assert_eq!(verdict(&run(["x.c", "x.d"]), &run(["x.d", "x.c"])), "No step differs.");
}
