use super::*;

const MODULE: &str = r#"func.func @f(%a: i32, %c: i1) -> i32 {
  %two = arith.constant 2 : i32
  %square = arith.muli %a, %a {device = "/cpu:0"} : i32
  %wide = arith.extsi %two : i32 to i64
  %chosen = scf.if %c -> i32 {
    %sum = arith.addi %square, %two : i32
    scf.yield %sum : i32
  } else {
    scf.yield %a : i32
  }
  return %chosen : i32
}"#;

fn answer(query: &str) -> String {
    let ir = crate::dialects::read(MODULE.to_owned()).unwrap();
    let names = Names::kept(&ir);
    let name = |item: Item| match item {
        Item::Value(value) => names.text(&ir, value),
        _ => ir.written_name(item.op(&ir).unwrap()).to_owned(),
    };
    parse(query).map_or_else(
        |error| error.to_string(),
        |query| query.run(&ir, &names).items.into_iter().map(name).collect::<Vec<_>>().join(" "),
    )
}

#[test]
fn calls_find_filter_and_chain() {
    for (query, wanted) in [
        (r#"op("arith.*i")"#, "arith.muli arith.extsi arith.addi"),
        (r#"op("arith.muli").getUsers().getParentRegion()"#, "scf.if"),
        (r#"op().hasAttr("device", "*cpu*")"#, "arith.muli"),
        (r#"op().hasAttr('value', '2').getResult(0)"#, "%two"),
        (r#"value().hasType("i64")"#, "%wide"),
        ("value().hasUses(> 2)", "%a"),
        ("op().hasUses(0)", "arith.extsi"),
        (r#"value("%a").getUses()"#, "scf.yield arith.muli arith.muli"),
        (r#"op("arith.addi").getOperand(1).getDefiningOp()"#, "arith.constant"),
        (r#"op("scf.if").getRegion(0).getOps().hasOneUse()"#, "arith.addi"),
        (r#"op("arith.muli").getForwardSlice()"#, "arith.muli arith.addi scf.yield scf.if func.return"),
        (r#"op("func.return").getBackwardSlice(3).isa("arith.*")"#, "arith.addi"),
        (r#"op("arith.*").not(isa("*i"))"#, "arith.constant"),
        (r#"op("arith.*").not(hasType("i32").hasOneUse())"#, "arith.constant arith.extsi"),
        (r#"value().not(not(hasType("i64")))"#, "%wide"),
        (r#"op("return")"#, "func.return"),
        (r#"op("yield")"#, ""),
        (r#"op().isa("module")"#, "builtin.module"),
    ] {
        assert_eq!(answer(query), wanted, "{query}");
    }
}

#[test]
fn errors_name_the_place_and_the_cause() {
    assert_eq!(answer("op().getUser()"), "query:1:6: there is no 'getUser'; did you mean 'getUsers'?");
    assert_eq!(
        answer("op().getDefiningOp()"),
        "query:1:6: getDefiningOp() works on values, but what comes before it gives ops"
    );
    assert_eq!(answer("op(\"x"), "query:1:4: this quote is never closed");
    assert_eq!(answer("op().not(getUsers())"), "query:1:10: not() takes filters, such as isa(\"name\") or hasOneUse()");
    assert!(answer(&format!("op().{}", "not(".repeat(10_000))).contains("past the limit of 64 calls"));
}

fn count_and_caveat(text: &str, query: &str) -> (usize, Option<String>) {
    let ir = crate::dialects::read(text.to_owned()).unwrap();
    let found = parse(query).unwrap().run(&ir, &Names::kept(&ir));
    (found.items.len(), found.caveat)
}

#[test]
fn groups_and_aliases_go_by_the_names_in_the_text() {
    let text =
        "!row = tensor<4xf32>\n#same = affine_map<(d0) -> (d0)>\n%r:2 = \"x.pair\"() {map = #same} : () -> (!row, i1)";
    for (query, count) in [
        (r#"value("%r")"#, 2),
        (r#"value("%r#1")"#, 1),
        (r#"value().hasType("!row")"#, 1),
        (r#"value().hasType("tensor<*>")"#, 1),
        (r##"op().hasAttr("map", "#same")"##, 1),
    ] {
        assert_eq!(count_and_caveat(text, query), (count, None), "{query}");
    }
}

#[test]
fn what_unknown_syntax_hides_is_neither_found_nor_denied() {
    let text = "%a = x.make size 4 : i32\n%b = \"x.make\"() {size = 4} : () -> i32";
    let caveat =
        |hidden| Some(format!("Unknown syntax hides the {hidden} of 'x.make', so the query may miss some answers"));
    assert_eq!(count_and_caveat(text, r#"op("x.*").hasType("i32")"#), (1, caveat("types")));
    assert_eq!(count_and_caveat(text, r#"op("x.*").not(hasType("i32"))"#), (0, caveat("types")));
    assert_eq!(count_and_caveat(text, r#"op("x.*").hasAttr("size")"#), (1, caveat("attributes")));
    assert_eq!(count_and_caveat(text, r#"op("x.*").hasUses(0)"#), (2, None));
}

#[test]
fn completion_offers_calls_and_names() {
    let ir = crate::dialects::read(MODULE.to_owned()).unwrap();
    let offers = |text| completions(&ir, text).into_iter().map(|offer| offer.0).collect::<Vec<_>>();
    assert_eq!(offers("op(\"scf.i"), ["op(\"scf.if\")"]);
    assert_eq!(offers("op(\"scf.if\").getUse"), ["op(\"scf.if\").getUsers()", "op(\"scf.if\").getUses()"]);
}

#[test]
fn mutated_queries_never_panic() {
    let ir = crate::dialects::read(MODULE.to_owned()).unwrap();
    let mut random = fastrand::Rng::with_seed(11);
    let pieces = ["op", "value", "(", ")", "()", ".", "\"", "'", "*", "é", " ", ",", "<", "0", "99999999999", "\"a\""];
    for _ in 0..5000 {
        let mut text = ["", "op().", "value()."][random.usize(0..3)].to_owned();
        for _ in 0..random.usize(0..8) {
            text += if random.u8(0..4) == 0 {
                random.choice(functions::FUNCTIONS).unwrap().name
            } else {
                random.choice(pieces).unwrap()
            };
        }
        completions(&ir, &text);
        match parse(&text) {
            Ok(query) => drop(query.run(&ir, &Names::kept(&ir))),
            Err(error) => assert!(text.is_char_boundary(error.at)),
        }
    }
}
