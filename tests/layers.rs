//! Checks that modules import only in the direction that `docs/architecture.md` draws.

use std::fs;
use std::path::{Path, PathBuf};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// Each module with its row in the table.
fn modules() -> Vec<(String, usize)> {
    let manual = fs::read_to_string(Path::new(PROJECT).join("docs/architecture.md")).unwrap();
    let cells = manual.lines().filter_map(|line| line.strip_prefix("| `")?.split(" | ").next()).skip(1);
    cells
        .enumerate()
        .flat_map(|(row, cell)| cell.split(", ").map(move |module| (module.replace('`', ""), row)))
        .collect()
}

/// Tests may reach anywhere.
fn sources_under(path: &Path) -> Vec<PathBuf> {
    let name = path.file_name().unwrap().to_string_lossy();
    match fs::read_dir(path) {
        _ if name.contains("tests") || name == "properties" => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| sources_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn modules_import_only_those_above_them() {
    let (modules, mut strays) = (modules(), Vec::new());
    let row_of = |module: &str| modules.iter().find(|entry| entry.0 == module).map(|entry| entry.1);
    for folder in fs::read_dir(Path::new(PROJECT).join("src")).unwrap().map(|entry| entry.unwrap().path()) {
        let module = folder.file_stem().unwrap().to_string_lossy();
        if ["bin", "lib", "testing"].contains(&&*module) {
            continue;
        }
        let row = row_of(&module).unwrap_or_else(|| panic!("the table lacks `{module}`"));
        for file in sources_under(&folder) {
            let text = fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let imported =
                code.split("crate::").skip(1).filter_map(|rest| rest.split(|c: char| !c.is_alphabetic()).next());
            let upward = imported.filter(|&other| other != module && row_of(other).is_some_and(|other| other >= row));
            strays.extend(upward.map(|other| format!("{} imports {other}", file.display())));
        }
    }
    assert_eq!(strays, Vec::<String>::new());
}
