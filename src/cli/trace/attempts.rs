//! The attempts of a pass, from MLIR's log or profile of actions. Neither says which of them applied.

use crate::dumps::Attempt;

const BEGINNING: &str = "`apply-pattern pattern: ";

/// An attempt that is not within another. One that is belongs to the rewrite around it.
pub struct Listed {
    pub attempt: Attempt,
    /// How many attempts had begun by its end, which is what the debug counter counts. `None` if it never ended.
    pub cut: Option<usize>,
    pub has_surely_failed: bool,
}

fn list<'a>(
    lines: impl Iterator<Item = &'a str>,
    is_end: impl Fn(&str) -> bool,
    split: impl Fn(&'a str) -> (&'a str, &'a str),
) -> Vec<Listed> {
    let (mut listed, mut begun, mut depth) = (Vec::<Listed>::new(), 0, 0usize);
    // The op of the latest attempts, and the patterns that they tried on it.
    let (mut last_op, mut tried) = ("", Vec::new());
    for line in lines {
        if let Some((_, rest)) = line.split_once(BEGINNING) {
            (begun, depth) = (begun + 1, depth + 1);
            if depth > 1 {
                continue;
            }
            // After a rewrite the driver starts on an op's first pattern again. So going on to another means failure.
            let (pattern, op) = split(rest);
            let goes_on = !op.is_empty() && op == last_op && !tried.contains(&pattern);
            match listed.last_mut() {
                Some(last) if goes_on => last.has_surely_failed = true,
                _ => tried.clear(),
            }
            last_op = op;
            tried.push(pattern);
            let attempt =
                Attempt { pattern: pattern.into(), op: op.split('"').nth(1).unwrap_or("").into(), at: place(op) };
            listed.push(Listed { attempt, cut: None, has_surely_failed: false });
        } else if depth > 0 && is_end(line) {
            depth -= 1;
            if let (0, Some(last)) = (depth, listed.last_mut()) {
                last.cut = Some(begun);
            }
        }
    }
    listed
}

fn place(op: &str) -> Option<(u32, u32)> {
    let (line, column) = op.strip_suffix("))`")?.rsplit_once(" loc(\"<stdin>\":")?.1.split_once(':')?;
    line.parse().ok().zip(column.parse().ok())
}

/// From `--log-actions-to`, with ops in generic form and with their locations.
pub fn in_log(log: &str) -> Vec<Listed> {
    let whole_lines = log[..log.rfind('\n').unwrap_or(0)].lines();
    list(
        whole_lines,
        |line| line.ends_with("completed `apply-pattern`"),
        |rest| {
            let op = [" (\"", " (%"].iter().filter_map(|start| rest.find(start)).min();
            op.map_or((rest.trim_end_matches('`'), ""), |at| (&rest[..at], &rest[at + 2..]))
        },
    )
}

/// From `--profile-actions-to`. It lacks the ops, but unlike the log it is written at once, and so outlasts a crash.
pub fn in_profile(profile: &str) -> Vec<Listed> {
    list(
        profile.lines(),
        |line| line.contains("\"name\": \"apply-pattern\"") && line.contains("\"ph\": \"E\""),
        |rest| (rest.rsplit_once("\"}}").map_or(rest, |(pattern, _)| pattern), ""),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn nested_attempts_are_counted_but_not_listed() {
        let begin = |pattern, op| {
            format!(
                "[thread t] begins (no breakpoint) Action `apply-pattern pattern: {pattern} (%0 = \"{op}\"() : () -> i1 loc(\"<stdin>\":3:8))`\n"
            )
        };
        let end = "[thread t] completed `apply-pattern`\n";
        let log = [
            &begin("(anonymous namespace)::A<f (int), 2>", "a.x"),
            end,
            &begin("", "a.x"),
            &begin("C", "a.y"),
            end,
            end,
        ];
        let listed = super::in_log(&(log.concat() + &begin("", "a.x")));
        let facts = Vec::from_iter(listed.iter().map(|it| (&*it.attempt.pattern, it.cut, it.has_surely_failed)));
        assert_eq!(
            facts,
            [("(anonymous namespace)::A<f (int), 2>", Some(1), true), ("", Some(3), false), ("", None, false)]
        );
        assert_eq!((&*listed[0].attempt.op, listed[0].attempt.at), ("a.x", Some((3, 8))));
    }
}
