//! Writes tables of files into `OUT_DIR`, each an expression to `include!`:
//!
//! - `examples.rs`, of `(path, the comment that heads the file)`;
//! - `lessons.rs`, of `(path, (title, first paragraph))`;
//! - `dialects.rs`, of `(path, text)`, and `dialect_names.rs`: the built-in dialects' tables;
//! - `site.rs`, of `(path, bytes)`: the built page, which the native command serves and exports.
//!
//! `OPSCOPE_SITE` names the folder that holds the built page, or is `none`. Without it the page comes from `dist/`;
//! a release build that finds none, as in `cargo install --git`, builds one. That fetches tools into `OUT_DIR`, and
//! installs nothing anywhere else.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const DIALECTS: &str = "src/dialects/tables";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=OPSCOPE_SITE");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    write_table(&out.join("examples.rs"), watched("www/examples"), ".mlir", heading)?;
    write_table(&out.join("lessons.rs"), watched("www/lessons"), ".md", blurb)?;
    write_table(&out.join("dialects.rs"), watched(DIALECTS), ".txt", text)?;
    let tables = files_under(Path::new(DIALECTS))?;
    let names: Vec<_> = tables.iter().filter_map(|file| file.file_name()?.to_str()?.strip_suffix(".txt")).collect();
    fs::write(out.join("dialect_names.rs"), format!("&{names:?}"))?;
    write_table(&out.join("site.rs"), find_site(&out)?, "", |file| Ok(format!("include_bytes!({file:?})")))
}

/// The folder, if it exists. Cargo takes a missing path as changed, and would rebuild the crate every time.
fn watched(folder: &str) -> Option<PathBuf> {
    let path = fs::canonicalize(folder).ok()?;
    println!("cargo::rerun-if-changed={folder}");
    Some(path)
}

fn find_site(out: &Path) -> io::Result<Option<PathBuf>> {
    let is = |variable, value| env::var(variable).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_ARCH", "wasm32") || is("OPSCOPE_SITE", "none") {
        return Ok(None);
    }
    if let Ok(folder) = env::var("OPSCOPE_SITE") {
        return watched(&folder).map(Some).ok_or_else(|| io::Error::other(format!("OPSCOPE_SITE: no folder {folder}")));
    }
    match watched("dist") {
        None if is("PROFILE", "release") => build_site(&out.join("site-source")).map(Some),
        found => Ok(found),
    }
}

/// Builds in a copy, because a build script may write only under `OUT_DIR`.
fn build_site(copy: &Path) -> io::Result<PathBuf> {
    const SOURCES: &str = ".ci .npmrc Cargo.lock Cargo.toml Makefile Trunk.toml build.rs index.html \
                           package-lock.json package.json src www";
    for source in SOURCES.split(' ').map(Path::new).filter(|source| source.exists()) {
        println!("cargo::rerun-if-changed={}", source.display());
        for file in files_under(source)? {
            let to = copy.join(&file);
            fs::create_dir_all(to.parent().unwrap_or(copy))?;
            fs::copy(file, to)?;
        }
    }
    let mut make = Command::new("make");
    make.arg("site").current_dir(copy).stdout(io::stderr());
    // What cargo set for this native build would misdirect the one for wasm.
    for variable in ["RUSTC", "RUSTC_WORKSPACE_WRAPPER", "CARGO", "CARGO_ENCODED_RUSTFLAGS", "LD_LIBRARY_PATH"] {
        make.env_remove(variable);
    }
    make.env("OPSCOPE_KEEP_SYSTEM", "1").env("npm_config_cache", copy.join(".tools/npm"));
    make.env("CARGO_TARGET_DIR", copy.join("target")).env("CARGO_BUILD_BUILD_DIR", copy.join("target"));
    if !make.status()?.success() {
        return Err(io::Error::other("`make site` failed; set OPSCOPE_SITE=none to build without the explorer"));
    }
    Ok(copy.join("dist"))
}

fn files_under(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        files.extend(files_under(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}

/// The page fetches an example when it is chosen, so only what its menu shows is compiled in.
fn heading(example: &Path) -> io::Result<String> {
    let text = fs::read_to_string(example)?;
    Ok(format!("{:?}", text.split_inclusive('\n').take_while(|line| line.starts_with("//")).collect::<String>()))
}

/// So it is with a lesson.
fn blurb(lesson: &Path) -> io::Result<String> {
    let text = fs::read_to_string(lesson)?.replace('\r', "");
    let mut paragraphs = text.trim_start_matches("# ").split("\n\n");
    Ok(format!("{:?}", (paragraphs.next().unwrap_or_default(), paragraphs.next().unwrap_or_default())))
}

fn text(file: &Path) -> io::Result<String> {
    Ok(format!("include_str!({file:?})"))
}

/// Writes a Rust expression for a file's contents.
type Contents = fn(&Path) -> io::Result<String>;

fn write_table(table: &Path, folder: Option<PathBuf>, suffix: &str, contents: Contents) -> io::Result<()> {
    let mut rows = String::new();
    if let Some(folder) = folder {
        for file in files_under(&folder)? {
            let name = file.strip_prefix(&folder).map_err(io::Error::other)?.to_string_lossy().replace('\\', "/");
            if name.ends_with(suffix) {
                rows += &format!("({name:?}, {}),\n", contents(&file)?);
            }
        }
    }
    fs::write(table, format!("&[\n{rows}]\n"))
}
