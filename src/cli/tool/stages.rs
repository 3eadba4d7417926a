//! Cuts the pipeline that `--dump-pass-pipeline` prints into passes that can run one at a time.

#[derive(Debug, PartialEq)]
pub struct Stage {
    /// The flag, and its options in braces.
    pub pass: String,
    /// A pipeline of this pass alone, under its anchors.
    pub pipeline: String,
}

impl Stage {
    pub fn flag(&self) -> &str {
        self.pass.split('{').next().unwrap_or_default()
    }
}

/// `None` if the tool printed no whole pipeline.
pub fn stages(stderr: &str) -> Option<Vec<Stage>> {
    let (_, dump) = stderr.split_once("Pass Manager with ")?.1.split_once('\n')?;
    let (mut stages, mut anchors, mut word) = (Vec::new(), Vec::new(), String::new());
    let (mut braces, mut is_quoted) = (0usize, false);
    for c in dump.chars() {
        if braces > 0 || c == '{' {
            is_quoted ^= c == '"';
            braces = braces + usize::from(c == '{' && !is_quoted) - usize::from(c == '}' && !is_quoted);
            word.push(if c == '\n' { ' ' } else { c });
        } else if c == '(' {
            anchors.push(std::mem::take(&mut word) + "(");
        } else if c == ',' || c == ')' {
            let pass = std::mem::take(&mut word);
            let pipeline = format!("{}{pass}{}", anchors.concat(), ")".repeat(anchors.len()));
            stages.extend((!pass.is_empty()).then_some(Stage { pass, pipeline }));
            if c == ')' && anchors.pop().is_some() && anchors.is_empty() {
                return Some(stages);
            }
        } else if !c.is_whitespace() {
            word.push(c);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_pass_keeps_its_anchors_and_options() {
        let dump = "Pass Manager with 2 passes:\nbuiltin.module(\n  func.func(\n    a{x={1,2} y=\"})\"},\n    b\n  ),\n  \
                    inline{op-pipelines={func.func(cse)}}\n)\n\nerror: (";
        let pipelines = Vec::from_iter(super::stages(dump).unwrap().into_iter().map(|stage| stage.pipeline));
        let wanted = [
            "builtin.module(func.func(a{x={1,2} y=\"})\"}))",
            "builtin.module(func.func(b))",
            "builtin.module(inline{op-pipelines={func.func(cse)}})",
        ];
        assert_eq!(pipelines, wanted);
        assert_eq!(super::stages("Pass Manager with 1 passes:\nbuiltin.module(cse"), None);
    }
}
