//! The run of a pass as a log shows it: what went in, and what came out.

use crate::dumps::{Effect, Log, Unit, Units, When};

pub struct LoggedPass {
    /// The command that probably has the pass.
    pub tool: &'static str,
    /// Its flag, with its options if the log gives them.
    pub pass: String,
    /// The module before the pass.
    pub input: String,
    /// The name and the symbol of the op that it ran on, unless that is the outermost.
    pub subject: Option<(String, Option<String>)>,
    /// The text of that op afterwards, or of a part of it, without aliases and locations. For a failed pass, its error.
    pub outcome: Result<String, String>,
}

fn tool(log: &Log) -> &'static str {
    let tools = [("iree-", "iree-opt"), ("triton", "triton-opt"), ("tf-", "tf-opt"), ("tfl-", "tf-opt")];
    let of_flag = |flag: &str| tools.iter().find(|(prefix, _)| flag.starts_with(prefix)).map(|&(_, tool)| tool);
    (0..log.steps()).find_map(|step| of_flag(log.header(step).flag)).unwrap_or("mlir-opt")
}

fn write_whole(log: &Log, units: &Units, unit: &Unit, out: &mut String) {
    units.write(log, unit, out, &mut |member, out| write_whole(log, units, member, out));
}

impl LoggedPass {
    /// The pass whose work the step shows.
    pub fn at(log: &Log, step: usize) -> Result<Self, String> {
        let lacks = |what: &str| format!("The log does not show {what}, so there is nothing to reproduce.");
        let pass = log.credits(step).last().ok_or_else(|| lacks("a pass that led to this step"))?.pass;
        // Of a pass with both dumps, the "after" one is that which its nested dumps are inside.
        let pass =
            log.outer_passes(step).find(|&outer| log.header(outer).pass == log.header(pass).pass).unwrap_or(pass);
        let header = log.header(pass);
        let is_inside = |&step: &usize| log.outer_passes(step).any(|outer| outer == pass);
        let steps = log.compilation(step).steps;
        let first = (steps.start..pass).find(is_inside).unwrap_or(pass);
        let last = match header.when {
            When::After => pass,
            When::Before => {
                (step..steps.end).find(|step| !is_inside(step)).ok_or_else(|| lacks("the pass's output"))?
            }
        };
        let [units] = Units::comparable([log]);
        let (Some(subject), Some(shown), false) =
            (units.subject(log, pass), units.shown(log, last).first(), log.is_cut_off(last))
        else {
            return Err(lacks("the pass's output"));
        };
        let input = match header.when {
            When::Before => log.module_at(pass),
            When::After if !subject.is_outermost() && log.effect(first) != Effect::Unknown => log.module_before(first),
            When::After if first > steps.start && log.knows_whole_module(first - 1) => log.module_at(first - 1),
            When::After => return Err(lacks("all of the pass's input") + " Add --mlir-print-ir-before-all for that."),
        };
        if header.flag.is_empty() {
            return Err(format!("The log does not give the flag of {:.200}, which a RUN line needs.", header.pass));
        }
        let mut output = String::new();
        let result = units.shown(log, last).iter().find(|unit| unit.id == subject.id).unwrap_or(shown);
        write_whole(log, &units, result, &mut output);
        let name = || (subject.name(log).unwrap_or("").to_owned(), subject.symbol(log).map(str::to_owned));
        Ok(Self {
            tool: tool(log),
            pass: if header.options.is_empty() {
                header.flag.into()
            } else {
                format!("{}{{{}}}", header.flag, header.options)
            },
            input,
            subject: (!subject.is_outermost()).then(name),
            outcome: if header.failed {
                Err(super::account::first_error(log, pass).unwrap_or("").into())
            } else {
                Ok(output)
            },
        })
    }
}
