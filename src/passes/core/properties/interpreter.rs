//! Runs the ops that the generator writes and the passes make. It shares no arithmetic with the folds.

use crate::ir::{Block, Ir, Op, Region, SymbolTables, Type, Value};
use rustc_hash::FxHashMap;

/// A sign-extended integer or a slot's number; `None` is poison.
type Word = Option<i64>;

/// What a caller can see of a run.
#[derive(Debug, PartialEq)]
pub struct Behaviour {
    pub results: Vec<Word>,
    pub observed: Vec<Word>,
}

struct Machine<'a> {
    ir: &'a Ir,
    tables: SymbolTables,
    /// No function is recursive, so one table serves all frames.
    values: FxHashMap<Value, Word>,
    slots: Vec<Word>,
    observed: Vec<Word>,
    fuel: usize,
}

/// Panics if the program traps, steers by poison or does not end.
pub fn run_main(ir: &Ir, inputs: &[i64]) -> Behaviour {
    let mut tables = SymbolTables::default();
    let main = tables.lookup(ir, ir.root(), "main").unwrap();
    let inputs = ir.signature(main).unwrap().0.iter().zip(inputs).map(|(&ty, &input)| Some(wrap(input, ty))).collect();
    let mut machine =
        Machine { ir, tables, values: FxHashMap::default(), slots: Vec::new(), observed: Vec::new(), fuel: 10_000_000 };
    Behaviour { results: machine.region(ir.region(main, 0), inputs), observed: machine.observed }
}

fn spare_bits(ty: Type) -> u32 {
    64 - ty.int_width().unwrap_or(64)
}

fn wrap(value: i64, ty: Type) -> i64 {
    value << spare_bits(ty) >> spare_bits(ty)
}

fn unsigned(value: i64, ty: Type) -> u64 {
    (value as u64) << spare_bits(ty) >> spare_bits(ty)
}

impl Machine<'_> {
    /// Gives the operands of the terminator that leaves it.
    fn region(&mut self, region: Region, mut passed: Vec<Word>) -> Vec<Word> {
        let ir = self.ir;
        let mut next = ir.entry_block(region);
        while let Some(block) = next {
            assert_eq!(ir.arguments(block).len(), passed.len());
            self.values.extend(ir.arguments(block).iter().copied().zip(passed));
            for op in ir.ops_without_terminator(block) {
                let results = self.op(op);
                self.values.extend(ir.results(op).zip(results));
            }
            (next, passed) = self.leave(ir.last_op(block).unwrap());
        }
        passed
    }

    fn operands(&mut self, op: Op) -> Vec<Word> {
        self.fuel = self.fuel.checked_sub(1).expect("the program does not end");
        self.ir.operands(op).map(|operand| self.values[&operand]).collect()
    }

    fn leave(&mut self, op: Op) -> (Option<Block>, Vec<Word>) {
        let (ir, operands) = (self.ir, self.operands(op));
        let successor = match ir.name(op) {
            "cf.br" => 0,
            "cf.cond_br" => usize::from(operands[0].unwrap() == 0),
            "cf.switch" => {
                let cases =
                    ir.attr(op, "case_values").map_or(Vec::new(), |cases| cases.as_dense().unwrap().to_i64s().unwrap());
                cases.iter().position(|&case| case == operands[0].unwrap()).map_or(0, |case| case + 1)
            }
            "func.return" | "scf.yield" | "scf.condition" => return (None, operands),
            other => panic!("reached {other}"),
        };
        (ir.successors(op).nth(successor), operands[ir.successor_operands(op, successor).unwrap()].to_vec())
    }

    fn op(&mut self, op: Op) -> Vec<Word> {
        let (ir, mut operands) = (self.ir, self.operands(op));
        match ir.name(op) {
            "func.call" => {
                let callee = self.tables.resolve_attr(ir, op, "callee").unwrap();
                if ir.body(callee).is_none() {
                    self.observed.append(&mut operands);
                }
                self.region(ir.region(callee, 0), operands)
            }
            "memref.alloca" => {
                self.slots.push(None);
                vec![Some(self.slots.len() as i64 - 1)]
            }
            "memref.load" => vec![self.slots[operands[0].unwrap() as usize]],
            "memref.store" => {
                self.slots[operands[1].unwrap() as usize] = operands[0];
                Vec::new()
            }
            "scf.execute_region" => self.region(ir.region(op, 0), Vec::new()),
            "scf.if" => self.region(ir.region(op, usize::from(operands[0].unwrap() == 0)), Vec::new()),
            "scf.index_switch" => {
                let case = ir
                    .attr(op, "cases")
                    .unwrap()
                    .as_i64_array()
                    .unwrap()
                    .iter()
                    .position(|&case| case == operands[0].unwrap());
                self.region(ir.region(op, case.map_or(0, |case| case + 1)), Vec::new())
            }
            "scf.for" => {
                let carried = operands.split_off(3);
                let counters = (operands[0].unwrap()..operands[1].unwrap()).step_by(operands[2].unwrap() as usize);
                counters.fold(carried, |carried, counter| {
                    self.region(ir.region(op, 0), [vec![Some(counter)], carried].concat())
                })
            }
            "scf.while" => loop {
                let mut passed = self.region(ir.region(op, 0), operands);
                if passed.remove(0).unwrap() == 0 {
                    return passed;
                }
                operands = self.region(ir.region(op, 1), passed);
            },
            "ub.poison" => vec![None],
            "arith.constant" => vec![
                ir.attr(op, "value")
                    .unwrap()
                    .as_int()
                    .unwrap()
                    .to_i64()
                    .map(|value| wrap(value, ir.ty(ir.result(op, 0)))),
            ],
            "arith.select" => vec![operands[0].and_then(|condition| operands[if condition == 0 { 2 } else { 1 }])],
            _ => {
                let known: Option<Vec<i64>> = operands.into_iter().collect();
                vec![
                    known.map(|known| {
                        wrap(arithmetic(ir, op, known[0], known[known.len() - 1]), ir.ty(ir.result(op, 0)))
                    }),
                ]
            }
        }
    }
}

fn arithmetic(ir: &Ir, op: Op, lhs: i64, rhs: i64) -> i64 {
    let ty = ir.ty(ir.operand(op, 0));
    let (left, right) = (unsigned(lhs, ty), unsigned(rhs, ty));
    match ir.name(op).strip_prefix("arith.").unwrap() {
        "addi" => lhs.wrapping_add(rhs),
        "subi" => lhs.wrapping_sub(rhs),
        "muli" => lhs.wrapping_mul(rhs),
        "andi" => lhs & rhs,
        "ori" => lhs | rhs,
        "xori" => lhs ^ rhs,
        "minsi" => lhs.min(rhs),
        "maxsi" => lhs.max(rhs),
        "minui" => left.min(right) as i64,
        "maxui" => left.max(right) as i64,
        "divsi" => lhs / rhs,
        "remsi" => lhs % rhs,
        "divui" => (left / right) as i64,
        "remui" => (left % right) as i64,
        "shli" => lhs << right,
        "shrsi" => lhs >> right,
        "shrui" => (left >> right) as i64,
        "extsi" | "trunci" | "index_cast" => lhs,
        "extui" => left as i64,
        "cmpi" => {
            let answers = [
                lhs == rhs,
                lhs != rhs,
                lhs < rhs,
                lhs <= rhs,
                lhs > rhs,
                lhs >= rhs,
                left < right,
                left <= right,
                left > right,
                left >= right,
            ];
            i64::from(answers[ir.int_attr(op, "predicate").unwrap() as usize])
        }
        other => panic!("cannot run arith.{other}"),
    }
}
