//! The modules that an input holds: its one, those between its `// -----` lines, or that of a log's step.

use super::{Failure, files, report};
use crate::dialects::read_tolerantly;
use crate::dumps::Log;
use crate::input::{self, Lines};
use crate::ir::{Diagnostic, Ir, Severity};
use crate::snapshot::Snapshot;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

/// Read tolerantly, so it may be broken.
pub struct Module {
    pub ir: Ir,
    pub diagnostics: Vec<Diagnostic>,
    /// From an offset in the module's source to one in the file.
    shift: u32,
    file: Rc<File>,
}

struct File {
    name: String,
    text: Arc<String>,
    lines: Lines,
}

impl Module {
    /// The line and the column in the file.
    pub fn place(&self, at: u32) -> (u32, u32) {
        self.file.lines.place(self.shift + at)
    }

    pub fn file_name(&self) -> &str {
        &self.file.name
    }

    pub fn report(&self, diagnostic: &Diagnostic) {
        let mut diagnostic = diagnostic.clone();
        diagnostic.at += self.shift;
        report(input::render(&self.file.name, &self.file.text, &self.file.lines, &diagnostic));
    }
}

/// The whole text as one module.
pub fn whole(name: &str, text: Arc<String>) -> Module {
    let file = Rc::new(File { name: name.into(), lines: Lines::new(&text), text: text.clone() });
    let (ir, diagnostics) = read_tolerantly(text);
    Module { ir, diagnostics, shift: 0, file }
}

/// Each chunk of the file as a module of its own.
pub fn split(whole: &Module) -> Vec<Module> {
    let chunks = input::standalone_chunks(&whole.file.text).map(|chunk| {
        let (ir, diagnostics) = read_tolerantly(chunk.source);
        Module { ir, diagnostics, shift: chunk.shift as u32, file: whole.file.clone() }
    });
    chunks.collect()
}

/// `// -----` may be a mere rule between parts that need each other, so a file is split only if that mends it.
pub fn read(name: &str, text: Arc<String>) -> Vec<Module> {
    let errors = |module: &Module| module.diagnostics.iter().filter(|it| it.severity == Severity::Error).count();
    let whole = whole(name, text);
    if errors(&whole) == 0 || input::chunks(&whole.file.text).len() == 1 {
        return vec![whole];
    }
    let chunks = split(&whole);
    let is_sound = |at: (u32, u32)| chunks.iter().all(|it| it.diagnostics.iter().all(|found| it.place(found.at) != at));
    let mends = whole.diagnostics.iter().any(|found| is_sound(whole.place(found.at)));
    if mends || chunks.iter().map(errors).sum::<usize>() <= errors(&whole) { chunks } else { vec![whole] }
}

/// The module at a step of a log, by default the last. Places are those of the text that `steps --show` prints.
pub fn at_step(path: &Path, log: &Log, step: Option<usize>) -> Result<Module, Failure> {
    let (name, last) = (files::input_name(path), log.steps() - 1);
    let shown = step.unwrap_or_else(|| (0..=last).rfind(|&step| log.has_ir(step)).unwrap_or(last));
    if shown > last {
        return Err(files::bad_input(path, format!("no step {shown}; its steps are 0 to {last}")));
    }
    if step.is_none() {
        report(format_args!(
            "note: {name} is a pass log, so this is about its last module, which `opscope steps --show {shown}` prints"
        ));
    }
    Ok(whole(&format!("{name}, step {shown}"), log.module_at(shown).into()))
}

/// The text of a file or a folder, or the input of a snapshot file.
pub fn read_text(path: &Path) -> Result<Arc<String>, Failure> {
    let text = files::read_input_or_folder(path)?;
    Ok(match Snapshot::from_file(&text) {
        Some(snapshot) => snapshot.map_err(|error| files::bad_input(path, error))?.input.text.into(),
        None => text.into(),
    })
}

pub fn read_path(path: &Path, step: Option<usize>) -> Result<Vec<Module>, Failure> {
    let text = read_text(path)?;
    match Log::index(text.clone()).filter(|log| step.is_some() || !log.is_lone_module()) {
        Some(log) => Ok(vec![at_step(path, &log, step)?]),
        None if step.is_some() => {
            Err(files::bad_input(path, "--step needs a pass log, and this has no IR dump headers"))
        }
        None => Ok(read(&files::input_name(path), text)),
    }
}
