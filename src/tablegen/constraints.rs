//! Turns the predicates of type and attribute constraints into tests.
//!
//! A predicate is a tree of `And`, `Or`, `Neg` and substitutions over snippets of C++. A snippet that is
//! not understood becomes `Unchecked`, which passes. That only ever widens a test, so a negation of one
//! that was widened is itself left unchecked.

use super::classes::{builtin_class, float_of_class};
use super::cpp::{self, Call};
use super::import::Importer;
use super::records::Record;
use super::{Bounds, Rule, Spelling, Test};

/// How many nodes of one predicate are looked at. Records share parts, so a small file can spell a huge tree.
const MAX_NODES: u32 = 4000;
const MAX_DEPTH: u32 = 24;

struct Translation<'a, 'r> {
    importer: &'a Importer<'r>,
    nodes: u32,
    /// How many snippets were not understood.
    gaps: u32,
}

impl<'r> Importer<'r> {
    pub(super) fn test_of(&self, constraint: Record<'r>) -> Test {
        let mut translation = Translation { importer: self, nodes: 0, gaps: 0 };
        constraint.record("predicate").map_or(Test::Unchecked, |predicate| translation.predicate(predicate, 0))
    }

    pub(super) fn type_rule(&self, constraint: Record<'r>) -> Rule {
        let base = constraint.chain("baseType").find(|ty| !ty.is("Variadic") && !ty.is("Optional"));
        let base = base.unwrap_or(constraint);
        let builder = cpp::squeezed(base.text("builderCall"));
        let only = self.built_type(&builder);
        let only_class = builder.split_once("::get(").filter(|call| only.is_none() && !call.1.contains(','));
        let stripped = self.definition(base.text("cppType")).filter(|found| found.has_syntax());
        Rule {
            what: self.prose(base),
            test: self.test_of(base),
            only: only.unwrap_or_default(),
            only_class: only_class.map_or("", |call| cpp::unqualified(call.0)).to_owned(),
            spelling: stripped.map_or(Spelling::Full, |found| Spelling::Stripped(found.name.clone())),
            is_native: false,
        }
    }

    /// The text of the type that a call such as `$_builder.getIntegerType(8)` makes.
    pub(super) fn built_type(&self, code: &str) -> Option<String> {
        let (callee, arguments) = cpp::split_call(code)?;
        let mut arguments = cpp::split_outside(arguments, ",");
        arguments.retain(|argument| !argument.is_empty() && !argument.ends_with("getContext()"));
        let class = match callee.strip_prefix("$_builder.get") {
            Some(method) => cpp::split_template(method).map_or(method, |call| call.1),
            None => callee.strip_suffix("::get")?,
        };
        if let Some(found) = self.definition(class) {
            let numbers: Option<Vec<_>> = arguments.iter().map(|code| Some(cpp::integer(code)?.to_string())).collect();
            let body = if arguments.is_empty() { String::new() } else { format!("<{}>", numbers?.join(", ")) };
            return Some(format!("!{}{body}", found.name));
        }
        Some(match (cpp::unqualified(class), &arguments[..]) {
            ("IntegerType", [width]) => format!("i{}", cpp::integer(width)?),
            ("IntegerType", [width, sign]) => {
                let sign = if sign.ends_with("true") { "s" } else { sign.ends_with("false").then_some("u")? };
                format!("{sign}i{}", cpp::integer(width)?)
            }
            ("VectorType", [shape, element]) if element.len() < 200 => {
                let sizes =
                    shape.trim_matches(['{', '}']).split(',').map(|size| Some(format!("{}x", cpp::integer(size)?)));
                format!("vector<{}{}>", sizes.collect::<Option<String>>()?, self.built_type(element)?)
            }
            (name, []) => float_of_class(name).or_else(|| scalar_named(name.strip_suffix("Type")?))?,
            _ => return None,
        })
    }
}

/// `f32` for `F32`, as in `getF32Type` and `isF32`.
fn scalar_named(name: &str) -> Option<String> {
    let is_sized = ["I", "F", "BF", "TF"].iter().any(|kind| name.strip_prefix(kind).is_some_and(is_number));
    (is_sized || matches!(name, "Index" | "None")).then(|| name.to_lowercase())
}

fn is_number(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}

fn is(class: &str) -> Test {
    Test::Is(class.to_owned())
}

/// Flattens, and drops repeats and what cannot fail.
fn all(tests: impl IntoIterator<Item = Test>) -> Test {
    let flat = tests.into_iter().flat_map(|test| if let Test::All(inner) = test { inner } else { vec![test] });
    match distinct(flat.filter(|test| *test != Test::Unchecked)) {
        kept if kept.len() > 1 => Test::All(kept),
        mut kept => kept.pop().unwrap_or_default(),
    }
}

fn any(tests: impl IntoIterator<Item = Test>) -> Test {
    match distinct(tests.into_iter().flat_map(|test| if let Test::Any(inner) = test { inner } else { vec![test] })) {
        kept if kept.contains(&Test::Unchecked) => Test::Unchecked,
        kept if kept.len() > 1 => Test::Any(kept),
        mut kept => kept.pop().unwrap_or_default(),
    }
}

fn distinct(tests: impl Iterator<Item = Test>) -> Vec<Test> {
    let mut kept = Vec::new();
    for test in tests {
        if !kept.contains(&test) {
            kept.push(test);
        }
    }
    kept
}

fn wrapped(wrap: fn(Box<Test>) -> Test, test: Test) -> Test {
    if test == Test::Unchecked { test } else { wrap(Box::new(test)) }
}

/// Asks `test` of what the calls lead to.
fn along(path: &[Call], test: Test) -> Option<Test> {
    path.iter().rev().try_fold(test, |test, call| match call.name {
        "getElementType" => Some(wrapped(Test::Element, test)),
        "getType" | "getValue" => Some(wrapped(Test::Type, test)),
        _ => None,
    })
}

impl<'r> Translation<'_, 'r> {
    fn predicate(&mut self, predicate: Record<'r>, depth: u32) -> Test {
        self.nodes += 1;
        let test = (self.nodes < MAX_NODES && depth < MAX_DEPTH).then(|| self.combination(predicate, depth + 1));
        self.or_gap(test.flatten())
    }

    fn or_gap(&mut self, test: Option<Test>) -> Test {
        self.gaps += u32::from(test.is_none());
        test.unwrap_or_default()
    }

    fn negated(&mut self, translate: impl FnOnce(&mut Self) -> Test) -> Option<Test> {
        let (gaps, test) = (self.gaps, translate(self));
        (self.gaps == gaps && test != Test::Unchecked).then(|| Test::Not(Box::new(test)))
    }

    fn combination(&mut self, predicate: Record<'r>, depth: u32) -> Option<Test> {
        if predicate.is("CPred") {
            return Some(self.snippet(&cpp::squeezed(predicate.text("predExpr")), depth));
        }
        let children = predicate.records("children");
        if predicate.is("And") || predicate.is("Or") {
            let tests: Vec<Test> = children.map(|child| self.predicate(child, depth)).collect();
            return Some(if predicate.is("And") { all(tests) } else { any(tests) });
        }
        let child = { children }.next()?;
        if predicate.is("Neg") {
            return self.negated(|this| this.predicate(child, depth));
        }
        if predicate.is("SubstLeaves") && predicate.text("pattern") == "$_self" {
            let replacement = cpp::squeezed(predicate.text("replacement"));
            return along(&cpp::calls_on_self(&replacement)?, self.predicate(child, depth));
        }
        // A lambda, around a predicate in which `$_self` is renamed to its parameter.
        if !predicate.is("Concat") || !child.is("SubstLeaves") {
            return None;
        }
        let inner = child.records("children").next()?;
        let [prefix, suffix] = ["prefix", "suffix"].map(|field| cpp::squeezed(predicate.text(field)));
        if prefix.contains("all_of(") && prefix.contains("ArrayAttr>($_self),") && !prefix.contains("Dense") {
            return Some(wrapped(Test::Each, self.predicate(inner, depth)));
        }
        along(&cpp::calls_on_self(suffix.strip_prefix(";}")?)?, self.predicate(inner, depth))
    }

    fn snippet(&mut self, code: &str, depth: u32) -> Test {
        let code = cpp::unwrapped(code);
        let [options, conditions] = ["||", "&&"].map(|operator| cpp::split_outside(code, operator));
        let mut each =
            |pieces: Vec<&str>| pieces.iter().map(|piece| self.snippet(piece, depth + 1)).collect::<Vec<_>>();
        let test = if depth >= MAX_DEPTH {
            None
        } else if options.len() > 1 {
            Some(any(each(options)))
        } else if conditions.len() > 1 {
            Some(all(each(conditions)))
        } else if let Some(negated) = code.strip_prefix('!') {
            self.negated(|this| this.snippet(negated, depth + 1))
        } else {
            comparison(code).or_else(|| self.question(code))
        };
        self.or_gap(test)
    }

    /// A chain of calls that ends in a yes or no.
    fn question(&mut self, code: &str) -> Option<Test> {
        let calls = cpp::calls_on_self(code)?;
        let (last, path) = calls.split_last()?;
        let width = cpp::integer(last.arguments);
        let integer = |kind: &str, class| width.map_or(is(class), |width| Test::Scalar(format!("{kind}{width}")));
        let of_number =
            |bounds| along(path.split_last().filter(|step| step.0.name == "getValue")?.1, Test::Value(bounds));
        let test = match (last.name, cpp::split_template(last.name)) {
            (_, Some(("isa" | "isa_and_nonnull" | "isa_and_present" | "hasTrait", classes))) => {
                any(classes.split(',').map(|class| self.class(class)).collect::<Option<Vec<_>>>()?)
            }
            ("isNegative", _) => return of_number((None, Some(-1))),
            ("isStrictlyPositive", _) => return of_number((Some(1), None)),
            ("isPowerOf2", _) if path.len() == 1 => return Some(is("PowerOfTwo")),
            ("isInteger", _) => integer("int", "IntegerType"),
            ("isSignlessInteger", _) => integer("i", "Signless"),
            ("isSignedInteger", _) => integer("si", "Signed"),
            ("isUnsignedInteger", _) => integer("ui", "Unsigned"),
            ("isSignlessIntOrIndex", _) => any([is("Signless"), is("IndexType")]),
            ("isIntOrIndex", _) => any([is("IntegerType"), is("IndexType")]),
            ("isIntOrFloat", _) => any([is("IntegerType"), is("FloatType")]),
            ("hasRank", _) => is("Ranked"),
            ("hasStaticShape", _) => is("Static"),
            (name, _) if last.is_method => Test::Scalar(scalar_named(name.strip_prefix("is")?)?),
            _ => return None,
        };
        along(path, test)
    }

    fn class(&mut self, class: &str) -> Option<Test> {
        if let Some(found) = self.importer.definition(class) {
            return Some(Test::Named(found.name.clone()));
        }
        if let Some(entry) = self.importer.enum_of_attr_class(class) {
            self.gaps += 1;
            return Some(all([is("IntegerAttr"), wrapped(Test::Type, Test::Scalar(format!("i{}", entry.width)))]));
        }
        let name = class.trim_start_matches("::").trim_start_matches("mlir::");
        builtin_class(name).map(|_| is(name)).or_else(|| float_of_class(name).map(Test::Scalar))
    }
}

/// A chain of calls that is compared with a number.
fn comparison(code: &str) -> Option<Test> {
    let (operator, (left, number)) = ["==", ">=", "<=", ">", "<"].into_iter().find_map(|operator| {
        let (left, right) = code.rsplit_once(operator)?;
        Some((operator, (left, cpp::integer(right)?)))
    })?;
    let bounds: Bounds = match operator {
        "==" => (Some(number), Some(number)),
        ">=" => (Some(number), None),
        "<=" => (None, Some(number)),
        ">" => (Some(number.checked_add(1)?), None),
        _ => (None, Some(number.checked_sub(1)?)),
    };
    let calls = cpp::calls_on_self(left)?;
    let (last, path) = calls.split_last()?;
    match last.name {
        "getRank" => along(path, Test::Rank(bounds)),
        "getNumElements" | "size" => along(path, Test::Count(bounds)),
        "getInt" => along(path, Test::Value(bounds)),
        _ => None,
    }
}
