//! Writes random programs that always end and never trap, with loops, branches, memory and calls.

use fastrand::Rng;

const TYPES: &[&str] = &["i1", "i8", "i32", "i32", "i64", "index"];
const TOTAL_OPS: &[&str] = &["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"];
const OPS_BY_CONSTANT: &[&str] = &["divsi", "divui", "remsi", "remui", "shli", "shrsi", "shrui"];
const PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const MAX_DEPTH: usize = 3;

type Ty = &'static str;

struct Generator {
    rng: Rng,
    text: String,
    names: usize,
    /// The values that may be used here, and the `memref`s among them by their element types.
    values: Vec<(String, Ty)>,
    slots: Vec<(String, Ty)>,
    /// Right-hand sides that may be written again here.
    expressions: Vec<(String, Ty)>,
    functions: Vec<(Vec<Ty>, Vec<Ty>)>,
}

/// Its last function is `@main`.
pub fn program(seed: u64) -> String {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        text: "func.func private @observe(i32)\n".to_owned(),
        names: 0,
        values: Vec::new(),
        slots: Vec::new(),
        expressions: Vec::new(),
        functions: Vec::new(),
    };
    for number in 0..generator.rng.usize(0..4) {
        let visibility = generator.pick(&["private", "private", "private", "public"]);
        generator.function(&format!("{visibility} @f{number}"), 5);
    }
    generator.function("@main", 12);
    generator.text
}

fn typed(names: &[String], types: &[Ty]) -> String {
    if names.is_empty() { String::new() } else { format!("{} : {}", names.join(", "), types.join(", ")) }
}

fn in_brackets(text: String) -> String {
    if text.is_empty() { text } else { format!("({text})") }
}

impl Generator {
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(0..items.len())].clone()
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    fn fresh(&mut self, sigil: char) -> String {
        self.names += 1;
        format!("{sigil}n{}", self.names)
    }

    fn some_types(&mut self, least: usize) -> Vec<Ty> {
        (0..self.rng.usize(least..4)).map(|_| self.pick(TYPES)).collect()
    }

    fn declare(&mut self, types: &[Ty]) -> Vec<String> {
        let names: Vec<String> = types.iter().map(|_| self.fresh('%')).collect();
        self.values.extend(names.iter().cloned().zip(types.iter().copied()));
        names
    }

    fn parameters(&mut self, types: &[Ty]) -> (Vec<String>, String) {
        let names = self.declare(types);
        let list: Vec<String> = names.iter().zip(types).map(|(name, ty)| format!("{name}: {ty}")).collect();
        (names, list.join(", "))
    }

    fn define(&mut self, ty: Ty, expression: String) -> String {
        let name = self.declare(&[ty]).remove(0);
        self.line(format!("{name} = {expression}"));
        self.expressions.push((expression, ty));
        name
    }

    fn constant(&mut self, ty: Ty, value: i64) -> String {
        let literal = if ty == "i1" { (value % 2 != 0).to_string() } else { format!("{value} : {ty}") };
        self.define(ty, format!("arith.constant {literal}"))
    }

    fn value(&mut self, ty: Ty) -> String {
        let known: Vec<String> =
            self.values.iter().filter(|value| value.1 == ty).map(|value| value.0.clone()).collect();
        if known.is_empty() || self.rng.usize(0..6) == 0 {
            let value = self.pick(&[0, 0, 1, 1, -1, 2, 3, 7, -20, 127]);
            return self.constant(ty, value);
        }
        self.pick(&known)
    }

    fn values_of(&mut self, types: &[Ty]) -> Vec<String> {
        types.iter().map(|ty| self.value(ty)).collect()
    }

    fn typed_values(&mut self, types: &[Ty]) -> String {
        typed(&self.values_of(types), types)
    }

    /// What `body` defines is forgotten afterwards.
    fn scope(&mut self, body: impl FnOnce(&mut Self)) {
        let sizes = (self.values.len(), self.slots.len(), self.expressions.len());
        body(self);
        self.values.truncate(sizes.0);
        self.slots.truncate(sizes.1);
        self.expressions.truncate(sizes.2);
    }

    fn function(&mut self, heading: &str, size: usize) {
        let (inputs, results) = (self.some_types(1), self.some_types(0));
        self.scope(|this| {
            let (_, parameters) = this.parameters(&inputs);
            this.line(format!("func.func {heading}({parameters}) -> ({}) {{", results.join(", ")));
            let may_branch = this.rng.bool();
            (0..size).for_each(|_| this.statement(0, may_branch));
            let returned = this.typed_values(&results);
            this.line(format!("return {returned}\n}}"));
        });
        self.functions.push((inputs, results));
    }

    fn statements(&mut self, depth: usize, may_branch: bool) {
        (0..self.rng.usize(0..5)).for_each(|_| self.statement(depth + 1, may_branch));
    }

    fn statement(&mut self, depth: usize, may_branch: bool) {
        match self.rng.usize(
            0..if depth >= MAX_DEPTH {
                16
            } else if may_branch {
                27
            } else {
                21
            },
        ) {
            0..=6 => self.arithmetic(),
            7 | 8 if !self.expressions.is_empty() => {
                let (expression, ty) = self.pick(&self.expressions.clone());
                self.define(ty, expression);
            }
            7..=12 => self.memory(),
            13 | 14 if !self.functions.is_empty() => self.call(),
            13..=15 => {
                let value = self.value("i32");
                self.line(format!("func.call @observe({value}) : (i32) -> ()"));
            }
            16 => self.guarded_division(),
            17 | 18 => self.conditional(depth),
            19 => self.for_loop(depth),
            20 => self.while_loop(depth),
            21..=24 => self.diamond(depth),
            _ => self.branch_loop(depth),
        }
    }

    fn arithmetic(&mut self) {
        let ty = self.pick(TYPES);
        let (lhs, rhs) = (self.value(ty), self.value(ty));
        let (result, expression) = match (self.rng.usize(0..8), ty) {
            (0, _) => ("i1", format!("cmpi {}, {lhs}, {rhs} : {ty}", self.pick(PREDICATES))),
            (1, _) => (ty, format!("select {}, {lhs}, {rhs} : {ty}", self.value("i1"))),
            (2, "i1" | "i8") => ("i32", format!("{} {lhs} : {ty} to i32", self.pick(&["extsi", "extui"]))),
            (2, "index") => ("i32", format!("index_cast {lhs} : index to i32")),
            (2, _) => ("i8", format!("trunci {lhs} : {ty} to i8")),
            (3, "i8" | "i32" | "i64") => {
                let (name, amount) = (self.pick(OPS_BY_CONSTANT), self.rng.i64(1..8));
                (ty, format!("{name} {lhs}, {} : {ty}", self.constant(ty, amount)))
            }
            _ => (ty, format!("{} {lhs}, {rhs} : {ty}", self.pick(TOTAL_OPS))),
        };
        self.define(result, format!("arith.{expression}"));
    }

    fn memory(&mut self) {
        let is_new = self.slots.is_empty() || self.rng.usize(0..5) == 0;
        if is_new {
            let (name, ty) = (self.fresh('%'), self.pick(TYPES));
            self.line(format!("{name} = memref.alloca() : memref<{ty}>"));
            self.slots.push((name, ty));
        }
        let (slot, ty) =
            self.slots[self.rng.usize(if is_new { self.slots.len() - 1 } else { 0 }..self.slots.len())].clone();
        if is_new || self.rng.bool() {
            let value = self.value(ty);
            self.line(format!("memref.store {value}, {slot}[] : memref<{ty}>"));
        } else {
            self.define(ty, format!("memref.load {slot}[] : memref<{ty}>"));
        }
    }

    /// Writes `%a, %b = ` and then the op, whose results may be used only after it.
    fn with_results(&mut self, types: &[Ty], op: impl FnOnce(&mut Self)) {
        let names: Vec<String> = types.iter().map(|_| self.fresh('%')).collect();
        if !names.is_empty() {
            self.text += &format!("{} = ", names.join(", "));
        }
        self.scope(op);
        self.values.extend(names.into_iter().zip(types.iter().copied()));
    }

    fn call(&mut self) {
        let number = self.rng.usize(0..self.functions.len());
        let (inputs, results) = self.functions[number].clone();
        let operands = self.values_of(&inputs).join(", ");
        let call = format!("func.call @f{number}({operands}) : ({}) -> ({})", inputs.join(", "), results.join(", "));
        self.with_results(&results, |this| this.line(call));
    }

    /// It traps if a pass runs it without its guard.
    fn guarded_division(&mut self) {
        let (lhs, rhs, zero, quotient) =
            (self.value("i32"), self.value("i32"), self.constant("i32", 0), self.fresh('%'));
        let is_safe = self.define("i1", format!("arith.cmpi ne, {rhs}, {zero} : i32"));
        let then = format!("{quotient} = arith.divui {lhs}, {rhs} : i32\nscf.yield {quotient} : i32");
        self.with_results(&["i32"], |this| {
            this.line(format!("scf.if {is_safe} -> i32 {{\n{then}\n}} else {{\nscf.yield {lhs} : i32\n}}"))
        });
    }

    fn arm(&mut self, depth: usize, types: &[Ty], may_branch: bool) {
        self.scope(|this| {
            this.statements(depth, may_branch);
            let yielded = this.typed_values(types);
            this.line(format!("scf.yield {yielded}\n}}"));
        });
    }

    fn conditional(&mut self, depth: usize) {
        let (types, condition, index) = (self.some_types(0), self.value("i1"), self.value("index"));
        let arrow = if types.is_empty() { String::new() } else { format!("-> ({})", types.join(", ")) };
        let headings = match self.rng.usize(0..6) {
            0 => vec![format!("scf.execute_region {arrow}")],
            1 => vec![
                format!("scf.index_switch {index} {} case 0", arrow.replace(['(', ')'], "")),
                "case 2".into(),
                "default".into(),
            ],
            2 | 3 if types.is_empty() => vec![format!("scf.if {condition}")],
            _ => vec![format!("scf.if {condition} {arrow}"), "else".into()],
        };
        self.with_results(&types, |this| {
            for heading in headings {
                this.line(format!("{heading} {{"));
                this.arm(depth, &types, heading.starts_with("scf.execute_region"));
            }
        });
    }

    fn trip_count(&mut self) -> String {
        let count = self.rng.i64(0..4);
        let (limit, other) = (self.constant("index", count), self.value("index"));
        if self.rng.bool() { limit } else { self.define("index", format!("arith.minui {limit}, {other} : index")) }
    }

    fn carry(&mut self, types: &[Ty], initial: &[String]) -> (Vec<String>, String) {
        let names = self.declare(types);
        let pairs: Vec<String> =
            names.iter().zip(initial).map(|(name, initial)| format!("{name} = {initial}")).collect();
        (names, pairs.join(", "))
    }

    fn for_loop(&mut self, depth: usize) {
        let (types, step) = (self.some_types(0), self.rng.i64(1..3));
        let (initial, from, to, step) =
            (self.values_of(&types), self.constant("index", 0), self.trip_count(), self.constant("index", step));
        self.with_results(&types, |this| {
            let (counter, (_, carried)) = (this.declare(&["index"]).remove(0), this.carry(&types, &initial));
            let carried =
                if types.is_empty() { carried } else { format!("iter_args({carried}) -> ({})", types.join(", ")) };
            this.line(format!("scf.for {counter} = {from} to {to} step {step} {carried} {{"));
            this.arm(depth, &types, false);
        });
    }

    /// Gives the counter less one, and whether the counter is positive.
    fn count_down(&mut self, counter: &str) -> (String, String) {
        let (zero, one) = (self.constant("index", 0), self.constant("index", 1));
        let next = self.define("index", format!("arith.subi {counter}, {one} : index"));
        (next, self.define("i1", format!("arith.cmpi sgt, {counter}, {zero} : index")))
    }

    fn counted(&mut self, counter: String, types: &[Ty]) -> Vec<String> {
        [vec![counter], self.values_of(&types[1..])].concat()
    }

    fn while_loop(&mut self, depth: usize) {
        let (types, count) = ([vec!["index"], self.some_types(0)].concat(), self.trip_count());
        let (initial, list) = (self.counted(count, &types), types.join(", "));
        self.with_results(&types, |this| {
            this.scope(|this| {
                let (names, carried) = this.carry(&types, &initial);
                this.line(format!("scf.while ({carried}) : ({list}) -> ({list}) {{"));
                this.statements(depth, false);
                let (next, goes_on) = this.count_down(&names[0]);
                let passed = this.counted(next, &types);
                this.line(format!("scf.condition({goes_on}) {}", typed(&passed, &types)));
            });
            let (mut names, parameters) = this.parameters(&types);
            this.line(format!("}} do {{\n^body({parameters}):"));
            if this.rng.usize(0..4) > 0 {
                this.statements(depth, false);
                names = this.counted(names.remove(0), &types);
            }
            this.line(format!("scf.yield {}\n}}", typed(&names, &types)));
        });
    }

    fn target(&mut self, block: &str, types: &[Ty]) -> String {
        format!("{block}{}", in_brackets(self.typed_values(types)))
    }

    fn open_block(&mut self, block: &str, types: &[Ty]) -> Vec<String> {
        let (names, parameters) = self.parameters(types);
        self.line(format!("{block}{}:", in_brackets(parameters)));
        names
    }

    fn diamond(&mut self, depth: usize) {
        let (types, left, right, join) = (self.some_types(0), self.fresh('^'), self.fresh('^'), self.fresh('^'));
        let (condition, flag, direct) = (self.value("i1"), self.value("i32"), self.target(&join, &types));
        let (branch, arms) = match self.rng.usize(0..3) {
            0 => (format!("cf.cond_br {condition}, {left}, {direct}"), vec![left]),
            1 => (format!("cf.cond_br {condition}, {left}, {right}"), vec![left, right]),
            _ => (format!("cf.switch {flag} : i32, [default: {left}, 0: {direct}, 1: {right}]"), vec![left, right]),
        };
        self.line(branch);
        for arm in arms {
            self.scope(|this| {
                this.open_block(&arm, &[]);
                this.statements(depth, true);
                let onward = this.target(&join, &types);
                this.line(format!("cf.br {onward}"));
            });
        }
        self.open_block(&join, &types);
    }

    fn branch_loop(&mut self, depth: usize) {
        let (types, count) = ([vec!["index"], self.some_types(0)].concat(), self.trip_count());
        let (initial, head, exit) = (self.counted(count, &types), self.fresh('^'), self.fresh('^'));
        self.line(format!("cf.br {head}({})", typed(&initial, &types)));
        let names = self.open_block(&head, &types);
        self.statements(depth, true);
        let (next, goes_on) = self.count_down(&names[0]);
        let passed = self.counted(next, &types);
        self.line(format!("cf.cond_br {goes_on}, {head}({}), {exit}\n{exit}:", typed(&passed, &types)));
    }
}
