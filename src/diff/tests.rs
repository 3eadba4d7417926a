use super::{OpChange, compare};
use crate::ir::Ir;

fn read(text: &str) -> Ir {
    crate::dialects::read_tolerantly(text.to_owned()).0
}

/// A function of `%a` and `%b`. Each op is like `x = addi a b`, or is written out.
fn function(ops: &str) -> String {
    let line = |op: &str| match op.split(' ').collect::<Vec<_>>()[..] {
        [result, "=", name, left, right] if !op.contains('%') => {
            format!("%{result} = arith.{name} %{left}, %{right} : i32\n")
        }
        _ => format!("{op}\n"),
    };
    format!("func.func @f(%a: i32, %b: i32) -> i32 {{\n{}}}\n", ops.split("; ").map(line).collect::<String>())
}

/// Each change, with the lines before and after.
fn changes(before: &str, after: &str) -> String {
    let (before, after) = (read(before), read(after));
    let diff = compare(&before, &after);
    let line = |ir: &Ir, op| ir.offset(op).map_or(0, |at| ir.source()[..at as usize].matches('\n').count() + 1);
    let changed = diff.entries.iter().filter(|entry| entry.change != OpChange::Same).map(|entry| {
        let lines = [entry.before.map(|op| line(&before, op)), entry.after.map(|op| line(&after, op))];
        let lines: Vec<_> = lines.iter().flatten().map(usize::to_string).collect();
        let differences = entry.before.map(|op| diff.differences(&before, &after, op)).unwrap_or_default();
        let differences: String = differences.iter().map(|difference| format!(" [{difference}]")).collect();
        format!("{:?} {}{differences}", entry.change, lines.join(">"))
    });
    changed.collect::<Vec<_>>().join(", ")
}

#[test]
fn names_aliases_locations_and_form_are_no_change() {
    let generic = function("%0 = \"arith.addi\"(%a, %b) : (i32, i32) -> i32 loc(\"f\":1:2); return %0 : i32");
    assert_eq!(changes(&function("x = addi a b; return %x : i32"), &generic), "");
    let aliased =
        "#map = affine_map<(d0) -> (d0)>\n%x = odd.make <#map>  : i32 loc(#loc)\nodd.use %x\n#loc = loc(unknown)";
    assert_eq!(changes(aliased, "%0 = odd.make <affine_map<(d0) -> (d0)>> : i32\nodd.use %0"), "");
    assert_eq!(changes("%0 = odd.make 1 : i32\nodd.use %0", "%0 = \"odd.make\"() {n = 1} : () -> i32\nodd.use %0"), "");
}

#[test]
fn an_edit_marks_only_its_own_op() {
    let before = function("x = addi a b; y = muli x x; z = subi y a; return %z : i32");
    assert_eq!(changes(&before, &before.replace("addi %a, %b", "addi %b, %b")), "Modified 2>2 [operand 0]");
    assert_eq!(changes("\"a.b\"() {n = 1} : () -> ()", "\"a.b\"() {n = 2} : () -> ()"), "Modified 1>1 [attribute n]");
    assert_eq!(changes("\"a.b\"() : () -> i1", "\"a.b\"() : () -> i2"), "Modified 1>1 [type of result 0]");
    assert_eq!(changes("#m = 1\nodd.op #m", "#m = 2\nodd.op #m"), "Modified 2>2 [types or attributes]");
    assert_eq!(changes("odd.op \"a b\"", "odd.op \"ab\""), "Modified 1>1 [types or attributes]");
}

#[test]
fn of_two_equal_ops_the_first_survives() {
    let before = function("x = muli a b; y = muli a b; p = addi x a; q = subi y p; return %q : i32");
    let after = function("x = muli a b; p = addi x a; q = subi x p; return %q : i32");
    assert_eq!(changes(&before, &after), "Erased 3, Modified 5>4 [operand 0]");
}

#[test]
fn a_hoisted_op_has_moved() {
    let head = "%r = scf.for %i = %a to %b step %b iter_args(%s = %a) -> (i32) : i32 {";
    let tail = "y = addi s x; scf.yield %y : i32; }; return %r : i32";
    let [inside, outside] = [format!("{head}; x = muli a b; {tail}"), format!("x = muli a b; {head}; {tail}")];
    assert_eq!(changes(&function(&inside), &function(&outside)), "Moved 3>2");
}

#[test]
fn a_renamed_function_and_a_dropped_argument_leave_the_body_alone() {
    let before = function("x = muli b b; return %x : i32");
    assert_eq!(changes(&before, &before.replace("@f", "@g")), "Modified 1>1 [attribute sym_name]");
    let wrapped = function("%x = call @g(%a, %b) : (i32, i32) -> i32; return %x : i32") + &before.replace("@f", "@g");
    assert_eq!(changes(&before, &wrapped), "Added 1, Added 2, Added 3, Modified 1>5 [attribute sym_name]");
    let dropped = before.replace("%a: i32, ", "");
    assert_eq!(changes(&before, &dropped), "Modified 1>1 [arguments of region 0] [attribute function_type]");
}

#[test]
fn any_change_of_an_operand_shows_and_every_op_is_listed_once() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let value = |index: usize| ["a", "b"].get(index).map_or(format!("v{index}"), |&name| name.into());
        let mut ops: Vec<_> =
            (2..20).map(|index| (random.usize(..2), [random.usize(..index), random.usize(..index)])).collect();
        let text = |ops: &[(usize, [usize; 2])]| {
            let op = |(index, &(name, [left, right])): (usize, &(usize, [usize; 2]))| {
                format!("{} = {} {} {}; ", value(index + 2), ["addi", "subi"][name], value(left), value(right))
            };
            let keep_all: Vec<_> = (2..20).map(|index| format!("%v{index}")).collect();
            let sink = format!("\"a.keep\"({}) : ({}) -> ()", keep_all.join(","), ["i32"; 18].join(","));
            function(&format!("{}{sink}; return %a : i32", ops.iter().enumerate().map(op).collect::<String>()))
        };
        let before = text(&ops);
        assert_eq!(changes(&before, &before), "");
        let edited = random.usize(..ops.len());
        ops[edited].1[0] = (ops[edited].1[0] + 1) % (edited + 2);
        let (before, after) = (read(&before), read(&text(&ops)));
        let diff = compare(&before, &after);
        assert!(!diff.is_empty());
        assert!(diff.entries.iter().filter_map(|entry| entry.after).eq(after.walk(after.root())));
        assert_eq!(diff.entries.iter().filter(|entry| entry.before.is_some()).count(), before.op_count());
    }
}

#[test]
fn an_alias_within_unknown_text_counts_by_what_it_stands_for() {
    let uses = [
        "\"x.make\"() : () -> tensor<4xf32, #x.slice<of = ALIAS>>",
        "\"x.make\"() {a = [#x.slice<of = ALIAS>]} : () -> ()",
        "\"x.make\"() ({ ^bb0(%a: !x.tile<ALIAS>): \"x.end\"() : () -> () }) : () -> ()",
        "x.make #x.slice<of = ALIAS>",
    ];
    for op in uses {
        let module = |name: &str, size: u32| {
            format!("#size = [\n{size}]\n{name} = #x.layout<#size>\n{}", op.replace("ALIAS", name))
        };
        assert!(changes(&module("#l", 2), &module("#l", 4)).starts_with("Modified 4>4"), "{op}");
        assert_eq!(changes(&module("#l", 2), &module("#l1", 2)), "", "{op}");
        let inline = op.replace("ALIAS", "#x.layout<[2]>");
        assert_eq!(changes(&module("#l", 2), &inline), "", "{op}");
    }
}

#[test]
fn the_aliases_that_changed_behind_a_line_are_found() {
    let text = |size: u32| format!("#other = {size}\n#size = {size}\n#l = #x.layout<#size>\n");
    let (before, after) = (text(2), text(4));
    let changed = super::SharedAliases::new(&before, &after).changed_behind("x.y #l", "x.y #l");
    assert_eq!(Vec::from_iter(changed.iter().flatten().map(|alias| alias.text)), ["#size = 2", "#size = 4"]);
}

#[test]
fn one_edit_in_a_long_stretch_of_like_ops_shifts_no_pair() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut names: Vec<&str> = (0..1000).map(|_| if random.bool() { "a.x" } else { "a.y" }).collect();
    let text = |names: &[&str]| names.iter().map(|name| format!("\"{name}\"() : () -> ()\n")).collect::<String>();
    names[100] = "a.x";
    let before = read(&text(&names));
    names[100] = "a.y";
    let diff = compare(&before, &read(&text(&names)));
    assert_eq!([OpChange::Added, OpChange::Erased, OpChange::Moved].map(|change| diff.count(change)), [1, 1, 0]);
}
