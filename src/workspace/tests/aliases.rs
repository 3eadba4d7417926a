use super::*;

const MATMUL: &str = r#"#a = affine_map<(m, n, k) -> (m, k)>
#shift = affine_map<(i)[s] -> (i + s - 2)>
#list = [#a, 1]
func.func @f(%l: tensor<2x3xf32>, %r: tensor<3x4xf32>, %o: tensor<2x4xf32>, %i: index) {
  %0 = linalg.matmul ins(%l, %r : tensor<2x3xf32>, tensor<3x4xf32>) outs(%o : tensor<2x4xf32>) -> tensor<2x4xf32>
  %1 = affine.apply #shift(%i)[%i]
  return
}
"#;

/// Each grid's rows, with `#` for the selected cell and `+` for related ones.
fn pictures(page: &Page) -> Vec<String> {
    let picture = |grid: &Grid| {
        let sign = |cell: &GridCell| cell.mark.map_or('.', |mark| if mark == Mark::Selected { '#' } else { '+' });
        let rows = grid.cells.chunks(grid.columns.len()).map(|row| row.iter().map(sign).collect::<String>());
        rows.collect::<Vec<_>>().join(" ")
    };
    let entries = page.screen.inspector.iter().flat_map(|section| &section.entries);
    entries.filter_map(|entry| if let Entry::Grid(grid) = entry { Some(picture(grid)) } else { None }).collect()
}

#[test]
fn an_iteration_touches_an_element_of_each_operand() {
    let mut page = Page::open(MATMUL, "");
    page.click("linalg.matmul").act(Action::SetPoint(vec![1, 2, 99]));
    assert_eq!(pictures(&page), ["... ++#", "..+. ..+. ..#.", ".... ..#."]);
    assert_eq!(pictures(page.click("#a")), ["... ++#"]);
    assert_eq!(page.section("Uses")[..2], ["1 op", "in #list"]);
}

#[test]
fn a_map_alone_takes_symbols_and_may_leave_the_grid() {
    let mut page = Page::open(MATMUL, "");
    assert!(page.click("#shift").section("Elements touched").contains(&"result[-2] is out of bounds.".to_owned()));
    assert_eq!(pictures(page.act(Action::SetPoint(vec![1, 4]))), ["..+#++++++++++++"]);
}

#[test]
fn an_alias_is_marked_within_types_and_outlasts_a_link() {
    let text =
        "#e = #x.enc<1>\n!t = tensor<2xf32, #e>\n%0 = \"a.b\"() : () -> tensor<4xf32, #e>\n%1 = \"a.c\"() : () -> !t\n";
    let marks =
        |page: &Page| page.lines().flat_map(|line| &line.tokens).filter_map(|token| token.mark).collect::<Vec<_>>();
    let mut page = Page::open(text, "cse");
    assert_eq!(marks(page.click("#e").go(1, None).go(0, None)), [Mark::Definition, Mark::Use, Mark::Use]);
    assert_eq!(page.section("Uses"), ["1 op", "in !t", "%0 = a.b line 3"]);
    let Response::Text(link) = page.ask(Request::Share) else { panic!() };
    assert_eq!(Page::opening(Open { link: Some(link), rows: 50, ..Open::default() }).section("Alias")[0], "#e");
}

#[test]
fn in_a_log_an_alias_is_followed_by_what_it_stands_for() {
    let dump = |pass: &str, first: u32, second: u32| {
        format!(
            "// -----// IR Dump After {pass} //----- //\n#map = affine_map<(d0) -> (d0 + {first})>\n\
             #map1 = affine_map<(d0) -> (d0 + {second})>\nmodule {{\n  \"a.b\"() {{x = #map, y = #map1}} : () -> ()\n}}\n\n"
        )
    };
    let mut page = Page::open(&[dump("A (a)", 1, 2), dump("B (b)", 2, 3), dump("C (c)", 4, 5)].concat(), "");
    assert_eq!(page.go(0, None).click("#map1").go(1, None).section("Alias")[0], "#map");
    assert_eq!(page.go(2, None).screen.view.selection, None);
}
