//! Plays every example and pass test, rewrite by rewrite, and checks the rows that are kept current against fresh ones.

use super::{Page, text_of};
use crate::testing::{files_under, pipeline_of};
use crate::workspace::protocol::*;
use crate::workspace::scene::Side;

fn all_rows(side: &Side) -> Vec<String> {
    let text = |row| side.rows.at(row).map(|(element, line)| side.excerpt(element).line(line).text().to_owned());
    (0..side.rows.len()).filter_map(text).collect()
}

fn check_position(page: &mut Page, name: &str) {
    let position = page.screen.view.position;
    let context = page.workspace.context.clone().unwrap();
    let scene = &page.workspace.session().timeline.scene;
    for side in scene.before.iter().chain([&scene.after]) {
        context.enter(|| {
            let fresh = Side::new(side.ir.clone(), side.names.clone(), Vec::new(), scene.options);
            assert_eq!(all_rows(side), all_rows(&fresh), "{name} at {position:?}");
        });
    }
    let (old_len, new_len) = (scene.old_lens().side.rows.len(), scene.after.rows.len());
    let rows = &page.screen.rows.rows.items;
    let numbers =
        |half: fn(&Row) -> Option<&Line>| rows.iter().filter_map(half).map(|line| line.number).collect::<Vec<_>>();
    assert_eq!(numbers(|row| row.line.as_ref()), (1..=new_len).collect::<Vec<_>>(), "{name} at {position:?}");
    assert_eq!(numbers(|row| row.before.as_ref()), (1..=old_len).collect::<Vec<_>>(), "{name} at {position:?}");
    for (old, new) in rows.iter().filter_map(|row| row.before.as_ref().zip(row.line.as_ref())) {
        let code = |line| text_of(line).split("  // ").next().unwrap().trim().to_owned();
        assert!(
            new.change.is_some() || code(old) == code(new),
            "{name} at {position:?}: unmarked\n{}\n{}",
            code(old),
            code(new)
        );
    }
}

/// Every token can be selected, whatever state the pass has left the IR in.
fn click_changed_lines(page: &mut Page) {
    let halves = page.screen.rows.rows.items.iter().flat_map(|row| [&row.before, &row.line]).flatten();
    let targets: Vec<Target> = halves
        .filter(|line| line.change.is_some())
        .flat_map(|line| &line.tokens)
        .filter_map(|token| token.target)
        .take(3)
        .collect();
    for target in targets {
        assert!(!page.act(Action::Select(Some(target))).screen.inspector.is_empty());
    }
    page.act(Action::Select(None));
}

fn play(name: &str, text: &str) {
    let mut page = Page::open(text, pipeline_of(text));
    page.set(|options| (options.diff, options.unchanged) = (DiffStyle::SideBySide, true));
    while page.screen.timeline.has_next_rewrite {
        check_position(page.act(Action::Rewrite(Direction::Forward)), name);
    }
    for step in (0..page.screen.timeline.steps).rev() {
        check_position(page.go(step, None), name);
        click_changed_lines(&mut page);
    }
}

#[test]
fn rows_and_diffs_hold_at_every_position() {
    let files =
        [files_under("www/examples"), files_under("tests/passes"), files_under("tests/fixtures/dialects")].concat();
    let fails = |path: &&std::path::PathBuf| {
        std::panic::catch_unwind(|| play(&path.to_string_lossy(), &std::fs::read_to_string(path).unwrap())).is_err()
    };
    assert_eq!(files.iter().filter(fails).collect::<Vec<_>>(), Vec::<&std::path::PathBuf>::new());
}
