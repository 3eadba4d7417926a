//! A pass's time, from the report of `--mlir-timing`.

use crate::dumps::Log;

/// The wall time and the name in a row such as `0.0001 (  0.8%)    CSE`. With threads, the user time comes first.
fn row(line: &str) -> Option<(&str, &str)> {
    let end = line.rfind("%)")? + 2;
    let start = line[..end - 2].rfind("%)").map_or(0, |at| at + 2);
    Some((line[start..end].trim(), line[end..].trim()))
}

/// Such as `0.0001 (  0.8%)`: seconds, for all the ops that the pass ran on. There are several if the pipeline has the
/// pass more than once, and the dumps do not tell which one this is.
#[inline(never)]
pub fn pass_times(log: &Log, step: usize) -> Vec<&str> {
    let (header, steps) = (log.header(step), log.compilation(step).steps);
    // The report follows the last dump, so it may count as a note of the next compilation's first.
    let own = log.notes(steps.end - 1).filter(|note| note.as_ptr() > log.dump(steps.end - 1).as_ptr());
    let next = (steps.end..log.steps()).take(1).flat_map(|next| log.notes(next).take(1));
    let Some((_, report)) = own.chain(next).find_map(|note| note.split_once("Execution time report")) else {
        return Vec::new();
    };
    let rows = report.lines().filter_map(row).take_while(|&(_, name)| name != "Total");
    let times = Vec::from_iter(rows.filter(|&(_, name)| name == header.pass).map(|(time, _)| time));
    let subject = log.subject(step);
    let is_alike = |&other: &usize| {
        let theirs = log.header(other);
        (theirs.pass, theirs.when) == (header.pass, header.when) && log.subject(other) == subject
    };
    let runs = Vec::from_iter(steps.filter(is_alike));
    match runs.iter().position(|&run| run == step) {
        Some(index) if runs.len() == times.len() => vec![times[index]],
        _ => times,
    }
}
