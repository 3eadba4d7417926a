//! Writes random straight-line programs that tempt folds and patterns: edge constants, flags, casts and repeated
//! operands. Unlike those of `generator`, they may trap or give poison.

use fastrand::Rng;

const INTS: &[&str] = &["i1", "i8", "i16", "i32", "i64"];
const FLOATS: &[&str] = &["f16", "f32", "f64"];
const WRAPPING_OPS: &[&str] = &["addi", "subi", "muli", "addi", "subi", "shli"];
const INT_OPS: &[&str] = &[
    "andi",
    "ori",
    "xori",
    "minsi",
    "maxsi",
    "minui",
    "maxui",
    "shrsi",
    "shrui",
    "divsi",
    "divui",
    "remsi",
    "remui",
    "ceildivsi",
    "ceildivui",
    "floordivsi",
];
const FLOAT_OPS: &[&str] = &["addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf", "maxnumf", "minnumf"];
const INT_PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLOAT_PREDICATES: &[&str] = &["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "ult", "une", "uno"];
const OPS_IN_A_PROGRAM: usize = 10;

type Ty = &'static str;

struct Writer {
    rng: Rng,
    text: String,
    values: Vec<(String, Ty)>,
}

fn width(ty: Ty) -> u32 {
    ty[1..].parse().unwrap()
}

/// It returns each value that it computes. Few types in one program make ops meet more often.
pub fn program(seed: u64) -> String {
    let mut writer = Writer { rng: Rng::with_seed(seed), text: String::new(), values: Vec::new() };
    let types = [writer.pick(INTS), writer.pick(INTS), writer.pick(if seed.is_multiple_of(2) { FLOATS } else { INTS })];
    writer.values.extend(types.iter().chain(&types).enumerate().map(|(number, &ty)| (format!("%a{number}"), ty)));
    let parameters = Vec::from_iter(writer.values.iter().map(|(name, ty)| format!("{name}: {ty}"))).join(", ");
    let (names, results): (Vec<String>, Vec<Ty>) = (0..OPS_IN_A_PROGRAM).map(|_| writer.op(&types)).unzip();
    let (names, results) = (names.join(", "), results.join(", "));
    format!("func.func @main({parameters}) -> ({results}) {{\n{}return {names} : {results}\n}}\n", writer.text)
}

impl Writer {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn define(&mut self, ty: Ty, expression: String) -> (String, Ty) {
        let name = format!("%v{}", self.values.len());
        self.text += &format!("{name} = {expression}\n");
        self.values.push((name.clone(), ty));
        (name, ty)
    }

    fn constant(&mut self, ty: Ty) -> String {
        let top = 1i128 << (width(ty) - 1);
        let literal = match ty {
            "i1" => self.rng.bool().to_string(),
            _ if FLOATS.contains(&ty) => {
                format!("{} : {ty}", self.pick(&["0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "-7.5"]))
            }
            _ => format!("{} : {ty}", self.pick(&[0, 0, 1, 1, -1, -1, 2, 3, 7, -20, top - 1, -top])),
        };
        self.define(ty, format!("arith.constant {literal}")).0
    }

    /// Mostly one of the latest.
    fn value(&mut self, ty: Ty) -> String {
        let choice = self.pick(&[0, 0, 0, 1, 1, 2, 3, usize::MAX, usize::MAX, usize::MAX]);
        let known = self.values.iter().rev().filter(|value| value.1 == ty).nth(choice).map(|value| value.0.clone());
        known.unwrap_or_else(|| self.constant(ty))
    }

    fn cast(&mut self, from: Ty, to: Ty) -> &'static str {
        match (FLOATS.contains(&from), FLOATS.contains(&to), width(from).cmp(&width(to))) {
            (true, true, std::cmp::Ordering::Less) => "extf",
            (true, true, std::cmp::Ordering::Greater) => "truncf",
            (false, false, std::cmp::Ordering::Less) => self.pick(&["extsi", "extui"]),
            (false, false, std::cmp::Ordering::Greater) => "trunci",
            (true, false, _) => self.pick(&["fptosi", "fptoui"]),
            (false, true, _) => self.pick(&["sitofp", "uitofp"]),
            _ => "bitcast",
        }
    }

    fn op(&mut self, types: &[Ty]) -> (String, Ty) {
        let (ty, other) = (self.pick(types), self.pick(types));
        let (a, b, is_float) = (self.value(ty), self.value(ty), FLOATS.contains(&ty));
        let (result, expression) = match (self.rng.usize(..12), is_float) {
            (0, true) => ("i1", format!("arith.cmpf {}, {a}, {b} : {ty}", self.pick(FLOAT_PREDICATES))),
            (0, false) => ("i1", format!("arith.cmpi {}, {a}, {b} : {ty}", self.pick(INT_PREDICATES))),
            (1, _) => (ty, format!("arith.select {}, {a}, {b} : {ty}", self.value("i1"))),
            (2 | 3, _) => (other, format!("arith.{} {a} : {ty} to {other}", self.cast(ty, other))),
            (4, true) => {
                (ty, format!("{} {a} : {ty}", self.pick(&["arith.negf", "math.absf", "math.floor", "math.sqrt"])))
            }
            (4, false) => (ty, format!("math.{} {a} : {ty}", self.pick(&["absi", "ctpop", "ctlz", "cttz"]))),
            (_, true) => (ty, format!("arith.{} {a}, {b} : {ty}", self.pick(FLOAT_OPS))),
            (5..=8, false) => {
                let flags = self.pick(&["", "", "", " overflow<nsw>", " overflow<nuw>"]);
                (ty, format!("arith.{} {a}, {b}{flags} : {ty}", self.pick(WRAPPING_OPS)))
            }
            _ => (ty, format!("arith.{} {a}, {b} : {ty}", self.pick(INT_OPS))),
        };
        self.define(result, expression)
    }
}
