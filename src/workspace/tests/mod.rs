//! Drives the workspace as the page does.

mod aliases;
mod branches;
mod dialects;
mod every_position;
mod execution;
mod format_1;
mod graph;
mod lessons;
mod patterns;
mod questions;
mod search;
mod selection;
mod sending;
mod side_effects;
mod source;
mod stepping;
mod stored_views;
mod why_not;

use super::Workspace;
use super::phrasing::to_plain;
use super::protocol::*;

const LOOP: &str = "\
func.func @f(%n: index, %a: i32, %b: i32, %m: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %scale = arith.muli %a, %a : i32
    %again = arith.muli %a, %a : i32
    %quot = arith.divsi %again, %b : i32
    %mix = arith.addi %quot, %scale : i32
    memref.store %mix, %m[%i] : memref<?xi32>
  }
  return
}
";
const CSE_LICM: &str = "cse, loop-invariant-code-motion";

pub struct Page {
    workspace: Workspace,
    pub screen: Screen,
    height: u32,
}

impl Page {
    pub fn open(text: &str, pipeline: &str) -> Self {
        let files = vec![InputFile { name: "test.mlir".into(), bytes: text.into() }];
        let patterns = Some(crate::testing::patterns_of(text));
        Self::opening(Open { files, pipeline: Some(pipeline.into()), patterns, rows: 1000, ..Open::default() })
    }

    pub fn opening(open: Open) -> Self {
        let mut page = Self { workspace: Workspace::new(), screen: Screen::default(), height: open.rows };
        page.show(Request::Open(Box::new(open)));
        page
    }

    pub fn ask(&mut self, request: Request) -> Response {
        // As the page gets it. A type that needs a self-describing format would fail here.
        let packed = postcard::to_allocvec(&self.workspace.handle(request, &mut |_| {})).unwrap();
        postcard::from_bytes(&packed).unwrap()
    }

    fn show(&mut self, request: Request) -> &mut Self {
        match self.ask(request) {
            Response::Screen(screen) => self.screen = *screen,
            other => panic!("{other:?}"),
        }
        self
    }

    pub fn act(&mut self, action: Action) -> &mut Self {
        self.show(Request::Act(action, Window { start: self.screen.view.top, count: self.height }))
    }

    pub fn go(&mut self, step: u32, rewrite: Option<u32>) -> &mut Self {
        self.act(Action::Go(Position { step, rewrite }))
    }

    pub fn set(&mut self, change: impl FnOnce(&mut ViewOptions)) -> &mut Self {
        let mut options = self.screen.view.options.clone();
        change(&mut options);
        self.act(Action::SetOptions(options))
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.screen.rows.rows.items.iter().filter_map(|row| row.line.as_ref())
    }

    /// The first token that reads so.
    pub fn target(&self, text: &str) -> Target {
        self.lines()
            .flat_map(|line| &line.tokens)
            .find(|token| token.text == text)
            .and_then(|token| token.target)
            .unwrap()
    }

    pub fn click(&mut self, text: &str) -> &mut Self {
        self.act(Action::Select(Some(self.target(text))))
    }

    /// The changed lines, with what differs within them in brackets.
    pub fn changes(&self) -> Vec<String> {
        let marked = |token: &Token| if token.changed { format!("[{}]", token.text) } else { token.text.clone() };
        let changed = self.lines().filter_map(|line| {
            let text: String = line.tokens.iter().map(marked).collect();
            Some(format!("{}{:?} {}", if line.old { "old " } else { "" }, line.change?, text.trim()))
        });
        changed.collect()
    }

    /// The inspector's section of this title: its summary, then its entries.
    pub fn section(&self, title: &str) -> Vec<String> {
        let section =
            self.screen.inspector.iter().find(|section| section.title == title).unwrap_or_else(|| panic!("no {title}"));
        let entries = section.entries.iter().map(|entry| match entry {
            Entry::Line(text) => to_plain(text),
            Entry::Field(key, text) => format!("{key}: {}", to_plain(text)),
            other => format!("{other:?}"),
        });
        std::iter::once(section.summary.clone()).chain(entries).collect()
    }
}

pub fn text_of(line: &Line) -> String {
    line.tokens.iter().map(|token| token.text.as_str()).collect()
}

/// A function of `count` ops that all stay, with a repeated one in the middle.
fn long_function(count: usize) -> String {
    let op = |index: usize| format!("  %v{} = arith.addi %v{index}, %a : i32\n", index + 1);
    let [head, tail] = [0..count / 2, count / 2..count].map(|range| range.map(op).collect::<String>());
    let repeat = "  %twin = arith.addi %v0, %a : i32\n";
    format!(
        "func.func @f(%v0: i32, %a: i32) -> (i32, i32) {{\n{head}{repeat}{tail}  return %v{count}, %twin : i32, i32\n}}\n"
    )
}
