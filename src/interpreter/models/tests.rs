//! Runs the cases of `tests/models`. A case is a paragraph of ops, in which `%a = dense<…>` is a constant. Its last line
//! has what the last op gives, after `=>`, or part of why the run stops, after `!!`.

use crate::dialects::{read, read_tolerantly};
use crate::interpreter::{Limits, Machine, Spread, find_entry, nested, seeded, show_element, signature};
use crate::ir::{Ir, Op};

const FILES: [&str; 2] =
    [include_str!("../../../tests/models/stablehlo.txt"), include_str!("../../../tests/models/tensorflow.txt")];

fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().flat_map(|file| file.trim().split("\n\n")).map(|case| case.rsplit_once('\n').expect(case))
}

fn module(ops: &str) -> String {
    let ty = &ops[ops.rfind("tensor<").unwrap_or(0)..];
    let ops = ops.lines().map(|line| match line.split_once(" = dense<") {
        Some((name, rest)) if !name.contains(' ') => format!("{name} = stablehlo.constant dense<{rest}\n"),
        _ => format!("{line}\n"),
    });
    format!("func.func @main() -> {ty} {{\n{}return %r : {ty}\n}}", ops.collect::<String>())
}

fn run(ir: &Ir, function: Op) -> Result<String, String> {
    let mut machine = Machine::new(ir, Limits { fuel: 200_000, memory: 1 << 20 });
    let mut arguments = Vec::new();
    for (position, ty) in signature(ir, function).unwrap_or_default().0.into_iter().enumerate() {
        arguments.push(machine.argument(ty, &seeded(ty, 1, position, Spread::Ordinary)?).map_err(|stop| stop.message)?);
    }
    let results = machine.call(function, arguments).map_err(|stop| stop.describe(ir))?;
    let tensor = results.first().and_then(|result| result.lanes().ok());
    Ok(tensor.map(|it| nested(it.shape(), ["[", "]"], &mut |index| show_element(it, index))).unwrap_or_default())
}

#[test]
fn each_case_gives_its_answer() {
    let mut failures = Vec::new();
    for (ops, wanted) in cases() {
        let ir = read(module(ops)).unwrap_or_else(|error| panic!("{ops}\n{}", error.message));
        match (run(&ir, find_entry(&ir, None).unwrap()), wanted.split_at(3)) {
            (Ok(values), ("=> ", wanted)) if values == wanted => {}
            (Err(message), ("!! ", wanted)) if message.contains(wanted) => {}
            (found, _) => failures.push(format!("{ops}\n{wanted}\n{found:?}\n")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The page runs what the verifier has not passed, and dynamic shapes are checked by nothing else.
#[test]
fn wrong_numbers_stop_a_run_without_a_panic() {
    const NUMBERS: [&str; 9] = ["0", "1", "2", "3", "7", "-1", "-3", "2147483647", "9223372036854775807"];
    let (mut random, mut stops) = (fastrand::Rng::with_seed(1), 0);
    for (ops, _) in cases() {
        let text = module(ops);
        let is_number =
            |&at: &usize| text.as_bytes()[at].is_ascii_digit() && b"<[ x:".contains(&text.as_bytes()[at - 1]);
        let places: Vec<usize> = (1..text.len()).filter(is_number).collect();
        for _ in 0..30 {
            let at = places[random.usize(..places.len())];
            let (ir, _) =
                read_tolerantly([&text[..at], NUMBERS[random.usize(..NUMBERS.len())], &text[at + 1..]].concat());
            stops += usize::from(find_entry(&ir, None).is_ok_and(|function| run(&ir, function).is_err()));
        }
    }
    assert!(stops > 500, "only {stops} runs stopped");
}
