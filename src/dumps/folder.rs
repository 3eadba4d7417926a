//! Joins a folder of dumps, or an archive of one, into a log.

use super::header::{FILE_MARK, Header};
use super::line::Key;
use crate::input::{self, InputError};
use crate::ir::limits::MAX_FILE_BYTES;
use rustc_hash::FxHashMap;
use std::io::{self, Read};

/// The text of one file; or of many, or an archive, as one log. Each file is a path and its bytes.
pub fn read_files(mut files: Vec<(String, Vec<u8>)>) -> Result<String, InputError> {
    if let [(_, bytes)] = &mut files[..] {
        let bytes = input::expand(std::mem::take(bytes))?;
        if bytes.get(257..262) != Some(b"ustar") || bytes[..257].iter().all(|&byte| byte != 0) {
            return input::decode(bytes);
        }
        files = unpack(&bytes).map_err(|error| InputError::DamagedArchive(error.to_string()))?;
    }
    let mut dumps = Vec::new();
    let mut size = 0;
    for (path, bytes) in files {
        let name = path.rsplit('/').next().unwrap_or("").trim_end_matches(".gz");
        // macOS puts a hidden twin of each file in an archive.
        if !name.starts_with('.') && [".mlir", ".log", ".txt"].iter().any(|ending| name.ends_with(ending)) {
            let text = input::decode(bytes)?;
            size += text.len() + path.len();
            if size > MAX_FILE_BYTES {
                return Err(InputError::TooLarge);
            }
            dumps.push((path, text));
        }
    }
    if dumps.is_empty() { Err(InputError::NoDumps) } else { Ok(join(dumps, size)) }
}

fn unpack(archive: &[u8]) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in tar::Archive::new(archive).entries()? {
        let mut entry = entry?;
        if entry.header().entry_type().is_file() {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes)?;
            files.push((String::from_utf8_lossy(&entry.path_bytes()).into_owned(), bytes));
        }
    }
    Ok(files)
}

fn join(mut dumps: Vec<(String, String)>, size: usize) -> String {
    let ranks = rank_folders(&dumps);
    dumps.sort_by_cached_key(|(path, _)| (run_order(path, &ranks), path.clone()));
    let mut log = String::with_capacity(size);
    for (path, text) in dumps {
        let name = path.rsplit('/').next().unwrap_or("").trim_end_matches(".mlir");
        let headers = text.lines().filter_map(Header::parse).take(2).count();
        // A file of one dump is a step of the folder's compilation. A log is a compilation of its own.
        if headers > 1 || (headers == 1 && name.ends_with(".log")) {
            log += &format!("{FILE_MARK}{}\n", name.replace('\n', " "));
        } else if headers == 0 {
            log += &format!("// -----// IR Dump After {} //----- //\n", name.replace('\n', " "));
        }
        log.extend([text.as_str(), if text.ends_with('\n') { "" } else { "\n" }]);
    }
    log
}

/// For the folder of each symbol, such as `func_func_main`, its place in the earliest dump of the module.
fn rank_folders(dumps: &[(String, String)]) -> FxHashMap<String, usize> {
    let outermost = dumps.iter().min_by_key(|(path, _)| (path.matches('/').count(), path.len(), path));
    let mut ranks = FxHashMap::default();
    for (rank, line) in outermost.map_or("", |(_, text)| text).lines().enumerate() {
        if let Some(Key { name, symbol: Some(symbol) }) = Key::of(line.trim_start(), "") {
            let dialect = if name == "module" { "builtin_" } else { "" };
            ranks.entry(format!("{dialect}{}_{symbol}", name.replace('.', "_"))).or_insert(rank);
        }
    }
    ranks
}

/// `module/func/2_5_cse.mlir` is the function's dump number 5, made after the module's number 2.
/// Other names, such as `model.10.stream.mlir`, go by their numbers too.
fn run_order(path: &str, ranks: &FxHashMap<String, usize>) -> Vec<(usize, String, u64)> {
    let mut folders: Vec<&str> = path.split('/').collect();
    let name = folders.pop().unwrap_or("");
    let mut counters: Vec<u64> = name.split('_').map_while(|part| part.parse().ok()).collect();
    if counters.is_empty() {
        counters = name.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect();
        return counters.into_iter().map(|counter| (0, folders.join("/"), counter)).collect();
    }
    let mut order = Vec::new();
    for counter in counters.into_iter().rev() {
        let folder = folders.pop().unwrap_or("");
        order.push((ranks.get(folder).copied().unwrap_or(usize::MAX), folder.to_owned(), counter));
    }
    order.reverse();
    order
}
