//! Moves the selection through the IR with the keyboard. While a lesson asks, it moves a cursor, and Space picks.

use yew::KeyboardEvent;

use crate::ui::store::{ShownRows, Store};
use crate::workspace::protocol::{Action, Line, Mark, Target};

/// Where the user last pointed: a token, or else the row as a whole.
#[derive(Clone, Copy, PartialEq)]
pub struct Cursor {
    pub row: u32,
    pub token: Option<usize>,
}

fn line_at(rows: &ShownRows, row: u32) -> Option<&Line> {
    let row = rows.get(row)?;
    row.line.as_ref().or(row.before.as_ref())
}

impl Cursor {
    fn target(self, rows: &ShownRows) -> Option<Target> {
        let line = line_at(rows, self.row)?;
        self.token.and_then(|token| line.tokens.get(token)?.target).or(line.target)
    }

    /// What a screen reader says of it.
    pub fn spoken(self, rows: &ShownRows) -> Option<String> {
        let line = line_at(rows, self.row)?;
        if let Some(token) = self.token.and_then(|token| line.tokens.get(token)) {
            return Some(token.text.clone());
        }
        let text: String = line.tokens.iter().map(|token| token.text.as_str()).collect();
        let change = line.change.map_or_else(String::new, |change| format!(", {}", super::row::change_name(change)));
        Some(format!("Line {}{change}: {}", line.number, text.trim()))
    }

    /// Finds a selection that was made some other way, as through a link.
    fn of_selection(rows: &ShownRows) -> Option<Self> {
        (rows.start..).take(rows.items.len()).find_map(|row| {
            let line = line_at(rows, row)?;
            let token = line.tokens.iter().position(|token| token.mark == Some(Mark::Definition));
            (token.is_some() || line.mark == Some(Mark::Selected)).then_some(Self { row, token })
        })
    }

    /// Stops at folds too, so that they can be opened.
    fn along(self, line: &Line, forward: bool) -> Self {
        let stops = line.tokens.iter().enumerate().filter(|(_, token)| token.target.is_some() || token.fold.is_some());
        let mut stops = stops.map(|(index, _)| Some(index));
        let token = match forward {
            true => stops.find(|stop| *stop > self.token).unwrap_or(self.token),
            false => stops.rfind(|stop| *stop < self.token).flatten(),
        };
        Self { token, ..self }
    }
}

/// Gives the new cursor, if the key is one of the IR's own.
pub fn on_key(store: &Store, last: Option<Cursor>, event: &KeyboardEvent) -> Option<Cursor> {
    if event.alt_key() || event.ctrl_key() || event.meta_key() {
        return None;
    }
    let state = store.state();
    let rows = &state.rows;
    let is_picking = state.is_picking();
    // While keys repeat, the selection lags behind the cursor. While a lesson asks, there is none.
    let holds = |cursor: &Cursor| is_picking || state.working || cursor.target(rows) == state.screen.view.selection;
    let found = last.filter(|cursor| rows.get(cursor.row).is_some()).filter(holds);
    let found = if is_picking { found } else { found.or_else(|| Cursor::of_selection(rows)) };
    let cursor = found.unwrap_or(Cursor { row: store.window().start, token: None });
    let line = line_at(rows, cursor.row)?;
    let under_cursor = cursor.token.and_then(|token| line.tokens.get(token)?.fold);
    let step = u32::from(found.is_some());
    let moved = match event.key().as_str() {
        "ArrowDown" | "j" => Cursor { row: cursor.row + step, token: None },
        "ArrowUp" | "k" => Cursor { row: cursor.row.saturating_sub(step), token: None },
        "ArrowRight" => cursor.along(line, true),
        "ArrowLeft" => cursor.along(line, false),
        " " | "Enter" if is_picking && under_cursor.is_none() => {
            event.prevent_default();
            store.act(Action::Select(cursor.target(rows).filter(|_| found.is_some())));
            return Some(cursor);
        }
        "Enter" => {
            let fold = under_cursor.or(line.fold).or_else(|| line.tokens.iter().find_map(|token| token.fold))?;
            store.act(Action::ToggleFold(fold));
            return Some(cursor);
        }
        _ => return None,
    };
    event.prevent_default();
    rows.get(moved.row)?;
    if !is_picking {
        store.act(Action::Select(moved.target(rows)));
    }
    Some(moved)
}
