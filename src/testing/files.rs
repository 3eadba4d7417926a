//! Finds and runs the `.mlir` files of tests.

use libtest_mimic::{Arguments, Trial};
use std::path::{Path, PathBuf};

/// `folder` is relative to the project.
pub fn files_under(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    files_with_extension(folder, "mlir")
}

pub fn files_with_extension(folder: impl AsRef<Path>, wanted: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into_iter().flatten();
    let mut files = Vec::new();
    for path in entries.map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(files_with_extension(&path, wanted));
        } else if path.extension().is_some_and(|extension| extension == wanted) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// Runs each file as a test of its own, so that one failure does not hide the next. `ONLY=words` picks files by path.
pub fn check_each_file(folder: &str, check: fn(&Path, &str)) {
    let trial = |path: PathBuf| {
        let name = path.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap().display().to_string();
        Trial::test(name, move || {
            check(&path, &std::fs::read_to_string(&path)?);
            Ok(())
        })
    };
    let trials: Vec<Trial> = files_under(folder).into_iter().map(trial).collect();
    assert!(!trials.is_empty(), "{folder} has no file");
    let arguments = Arguments { filter: std::env::var("ONLY").ok(), quiet: true, ..Arguments::default() };
    assert_eq!(libtest_mimic::run(&arguments, trials).num_failed, 0, "files in {folder} failed");
}

pub fn pipeline_of(text: &str) -> &str {
    let pipeline = text.lines().find_map(|line| line.strip_prefix("// RUN:").or(line.strip_prefix("// pipeline:")));
    pipeline.expect("the file names no pipeline").trim()
}

/// The PDLL file that a `// patterns:` line names, by its path under `www/examples`; empty if there is no such line.
pub fn patterns_of(text: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("www/examples");
    let path = text.lines().find_map(|line| line.strip_prefix("// patterns:"));
    path.map(|path| std::fs::read_to_string(folder.join(path.trim())).unwrap()).unwrap_or_default()
}
