//! A case as a lit test, which fails for as long as the bug is there.

use super::goal::{Finding, Goal};
use crate::cli::report;
use crate::equivalence::Trial;
use crate::reduction::Case;

/// For lit's shell, where `%` starts a substitution.
fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=/.,:+@".contains(c));
    let word = word.replace('%', "%%").replace(['\n', '\r'], " ");
    if is_plain { word } else { format!("'{}'", word.replace('\'', r#"'"'"'"#)) }
}

fn tool_line(goal: &Goal, case: &Case) -> String {
    let words = goal.compiler().into_iter().flat_map(|compiler| compiler.words(case));
    words.fold(quoted(&goal.tool().program.to_string_lossy()) + " %s", |line, word| line + " " + &quoted(&word))
}

fn head(goal: &Goal, case: &Case, finding: &Finding) -> String {
    let lines = match goal {
        // A line break cannot be quoted on a RUN line.
        Goal::Script(script) if script.line.trim().contains('\n') => {
            let escaped = script.line.trim().replace('\\', r"\\").replace('\n', r"\n");
            vec![format!("RUN: printf %%b {} > %t.sh", quoted(&escaped)), "RUN: not sh %t.sh %s".into()]
        }
        Goal::Script(script) => vec![format!("RUN: not sh -c {} sh %s", quoted(script.line.trim()))],
        Goal::Crash(..) => vec![format!("RUN: {}", tool_line(goal, case))],
        Goal::Miscompile(miscompile) => {
            let Trial { entry, arguments, seed, .. } = finding.trial.as_ref().unwrap_or(&miscompile.trial);
            let flags = (entry.iter().map(|entry| format!("--entry={entry}")))
                .chain(arguments.iter().map(|argument| format!("--arg={argument}")))
                .chain((*seed != 0).then(|| format!("--seed={seed}")));
            let flags: String = flags.map(|flag| format!(" {}", quoted(&flag))).collect();
            vec![
                format!("RUN: opscope trace -o %t.log -- {}", tool_line(goal, case)),
                format!("RUN: opscope bisect %t.log{flags} | FileCheck %s"),
                "CHECK: No step computes something else".into(),
            ]
        }
    };
    lines.iter().chain(&finding.remarks).map(|line| format!("// {line}\n")).collect::<String>() + "\n"
}

/// The head could change what a script finds, as it holds the script's own words. So the best so far goes without.
pub fn unchecked(goal: &Goal, case: &Case) -> String {
    match goal {
        Goal::Script(_) => case.module.clone(),
        _ => head(goal, case, &Finding::default()) + &case.module,
    }
}

pub fn checked(goal: &Goal, case: &Case) -> String {
    let finding = match goal.check(case) {
        Ok(finding) => finding,
        Err(why) => {
            report(format_args!("warning: the bug comes and goes: the result showed it before, but this time {why}"));
            return unchecked(goal, case);
        }
    };
    let whole = head(goal, case, &finding) + &case.module;
    if goal.compiler().is_none() && goal.check(&case.with_module(whole.clone())).is_err() {
        report("note: the result has no RUN line, since the test fails with one");
        return case.module.clone();
    }
    whole
}
