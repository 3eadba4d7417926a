//! Which dialects an `#include` stands for. No file is read: its path names a dialect whose definitions opscope has.

use crate::dialects::REGISTRY;

/// The dialects whose files go by another name than their ops.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("controlflow", "cf"),
    ("openacc", "acc"),
    ("openmp", "omp"),
    ("triton", "tt"),
    ("tritongpu", "ttg"),
    ("tensorflow", "tf"),
    ("hlo", "mhlo"),
];

/// MLIR's folders of files that define no dialect's ops, but for `BuiltinOps.td`.
const BASE_FOLDERS: &[&str] = &["mlir/IR/", "mlir/Interfaces/", "mlir/Pass/"];

fn letters(name: &str) -> String {
    name.replace('_', "").to_ascii_lowercase()
}

pub fn dialects_of(path: &str) -> Result<Vec<&'static str>, String> {
    let Some(stem) = path.strip_suffix(".td") else {
        return Err(match path.ends_with(".pdll") {
            true => format!("`{path:.200}` cannot be included, as patterns travel as one text; paste it here"),
            false => "expected the name of a `.td` file".to_owned(),
        });
    };
    if BASE_FOLDERS.iter().any(|folder| path.starts_with(folder)) {
        return Ok(Vec::from_iter(stem.ends_with("BuiltinOps").then_some("builtin")));
    }
    let known = REGISTRY.dialect_names();
    let spellings: Vec<(String, &'static str)> = (known.iter().map(|&dialect| (letters(dialect), dialect)))
        .chain(OTHER_NAMES.iter().map(|&(name, dialect)| (name.to_owned(), dialect)))
        .collect();
    // The file's own name says most: `LLVMIR/NVVMOps.td` is about nvvm.
    let by_part = stem.rsplit('/').map(letters).find_map(|part| {
        let names_it = |name: &str| {
            let endings = ["ops", "dialect", "base", "types", "attr", "enums", "interfaces", "ir"];
            let is_ending = |rest: &str| rest.is_empty() || endings.iter().any(|ending| rest.starts_with(ending));
            part.strip_prefix(name).is_some_and(is_ending)
        };
        spellings.iter().filter(|(name, _)| names_it(name)).max_by_key(|(name, _)| name.len())
    });
    // A project of one's own may call its file anything, such as `Ops.td`.
    let loaded: Vec<_> = REGISTRY.all_users_tables().iter().map(|table| table.dialect()).collect();
    match by_part {
        Some(&(_, dialect)) => Ok(vec![dialect]),
        None if !loaded.is_empty() && !path.starts_with("mlir/") => Ok(loaded),
        None => Err(format!(
            "`{path:.200}` names no dialect that opscope knows; load its definitions with --dialect, \
             or leave the line out, as ops of any dialect match without it"
        )),
    }
}
