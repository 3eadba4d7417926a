//! Opens links and snapshot files that the first release made, and compares what they show with what they showed.

use super::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

/// What a line defines, and its op's name or its label.
fn head(line: &Line) -> String {
    let end = line.tokens.iter().position(|token| matches!(token.syntax, Syntax::OpName | Syntax::Block));
    let tokens = line.tokens.iter().take(end.map_or(usize::MAX, |end| end + 1));
    let named = tokens.filter(|token| matches!(token.syntax, Syntax::Definition | Syntax::OpName | Syntax::Block));
    named.map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn shown(mut page: Page) -> Vec<String> {
    let Screen { view, timeline, rows, inspector, pins, slice, notice, .. } = page.screen.clone();
    let mut facts = vec![format!("step: {}", timeline.step.title)];
    facts.extend(notice);
    if let Some(rewrite) = view.position.rewrite {
        let Response::Events(events) = page.ask(Request::Events(Window { start: rewrite - 1, count: 1 })) else {
            panic!()
        };
        let Event { reason, text, .. } = &events.items[0];
        let subject = text.iter().find_map(|span| if let Span::Link(name, _) = span { Some(name) } else { None });
        facts.push(format!("rewrite: {reason} {}", subject.unwrap()));
    }
    if view.top > 0 {
        let row = &rows.rows.items[(view.top - rows.rows.start) as usize];
        facts.push(format!("top: {}", head(row.line.as_ref().unwrap())));
    }
    let Response::Rows(all) = page.ask(Request::Rows(Window { start: 0, count: 1000 })) else { panic!() };
    let lines = || all.rows.items.iter().filter_map(|row| row.line.as_ref());
    if view.selection.is_some() {
        facts.push(format!("selected: {} {}", inspector[0].title, inspector[0].summary));
        let is_marked = |line: &&Line| {
            line.mark == Some(Mark::Selected) || line.tokens.iter().any(|token| token.mark == Some(Mark::Definition))
        };
        facts.extend(
            lines().filter(is_marked).map(head).find(|head| !head.is_empty()).map(|head| format!("at: {head}")),
        );
    }
    facts.extend(pins.iter().map(|pin| format!("pin: {pin}")));
    facts.extend(to_plain(&slice).split_once(':').map(|(what, _)| format!("slice: {what}")));
    facts.extend(lines().filter(|line| line.folded).map(|line| format!("folded: {}", head(line))));
    facts.push(format!("closed gaps: {}", lines().filter(|line| line.number == 0).count()));
    facts
}

fn opened(source: &str) -> Page {
    let open = Open { rows: 4, ..Open::default() };
    Page::opening(match source.ends_with(".opscope") {
        true => {
            let bytes = std::fs::read(format!("{FOLDER}/{source}")).unwrap();
            Open { files: vec![InputFile { name: source.into(), bytes }], ..open }
        }
        false => Open { link: Some(source.into()), ..open },
    })
}

/// Never refresh `shown.txt`: it is what release 1 showed.
#[test]
fn views_of_release_1_show_what_they_showed_and_do_so_when_shared_again() {
    let mut wrong = Vec::new();
    for fixture in std::fs::read_to_string(format!("{FOLDER}/shown.txt")).unwrap().split("\n\n") {
        let [name, source, wanted @ ..] = &fixture.lines().collect::<Vec<_>>()[..] else { panic!("{fixture}") };
        let mut page = opened(source);
        let Response::Text(link) = page.ask(Request::Share) else { panic!("{name}") };
        assert!(link.starts_with("v2."));
        for mut facts in [shown(page), shown(opened(&link))] {
            // Gaps are on record only where one was opened.
            facts.pop_if(|_| !fixture.contains("closed gaps"));
            if facts != wanted {
                wrong.push(format!("{name}\n  showed {wanted:?}\n  shows  {facts:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The recipe of `docs/formats.md`, as Python wrote it.
#[test]
fn a_link_made_by_the_documented_recipe_opens() {
    let page = opened(include_str!("../../../tests/fixtures/format-1/python.link"));
    assert_eq!(to_plain(&page.screen.caption).split('.').next(), Some("cse made 1 rewrite: 1 op erased, 1 modified"));
}
