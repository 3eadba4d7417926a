//! `--dialect`: a user's own dialects, for every command that reads IR.

use super::Failure;
use super::files::{bad_input, read_input, write_output};
use crate::dialects::{REGISTRY, add_tables, import_definitions};
use crate::snapshot::html::escaped;
use crate::tablegen::{Prose, import};
use clap::Args;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const TABLEGEN: &str = "llvm-tblgen";

#[derive(Args)]
pub struct Arguments {
    /// A dialect of your own: its .td file, or the output of `llvm-tblgen --dump-json`
    #[arg(long, value_name = "FILE", global = true)]
    dialect: Vec<PathBuf>,
    /// Where llvm-tblgen looks for the files that a .td file includes
    #[arg(short = 'I', value_name = "DIR", global = true)]
    include: Vec<PathBuf>,
}

impl Arguments {
    /// Makes the dialects known to all that the command reads from here on.
    pub fn load(&self) -> Result<(), Failure> {
        for file in &self.dialect {
            let is_source = file.extension().is_some_and(|ending| ending == "td");
            let records = if is_source { self.run_tablegen(file)? } else { read_input(file)? };
            import_definitions(&records)
                .and_then(|tables| add_tables(&tables))
                .map_err(|cause| bad_input(file, cause))?;
        }
        Ok(())
    }

    fn run_tablegen(&self, file: &Path) -> Result<String, Failure> {
        let missing = || format!("reading a .td file needs {TABLEGEN}; put it on PATH, or name it in LLVM_TBLGEN");
        let program = find_tablegen().ok_or_else(|| bad_input(file, missing()))?;
        let installed = mlir_includes(&program);
        let beside = file.parent().map(|folder| Path::new(".").join(folder));
        let mut command = Command::new(&program);
        for folder in self.include.iter().chain(&beside).chain(&installed) {
            command.arg("-I").arg(folder);
        }
        let output = command.args(["--dump-json", "--"]).arg(file).output();
        let output =
            output.map_err(|error| bad_input(file, format_args!("cannot run {}: {error}", program.display())))?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(bad_input(file, format_args!("{} failed:\n{said}", program.display())));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// Tells a page that the command serves of the loaded dialects. A blank line ends each table.
pub fn page_tag() -> String {
    let tables: String = REGISTRY.all_users_tables().iter().map(|table| format!("{}\n", table.text())).collect();
    if tables.is_empty() { tables } else { format!(r#"<meta name="opscope-dialects" content="{}">"#, escaped(&tables)) }
}

/// The folder of MLIR's own .td files, if they are installed with this program.
fn mlir_includes(program: &Path) -> Option<PathBuf> {
    let folder = program.canonicalize().ok()?.parent()?.parent()?.join("include");
    folder.join("mlir/IR/OpBase.td").exists().then_some(folder)
}

/// The one that `LLVM_TBLGEN` names. Else one on `PATH`, where a system may have several: one that has MLIR with it
/// comes first, then one without a version in its name, then the latest.
fn find_tablegen() -> Option<PathBuf> {
    const VERSIONS: std::ops::RangeInclusive<u32> = 15..=40;
    if let Some(named) = env::var_os("LLVM_TBLGEN") {
        return Some(which::which(&named).unwrap_or_else(|_| named.into()));
    }
    let versioned = VERSIONS.rev().map(|version| format!("{TABLEGEN}-{version}"));
    std::iter::once(TABLEGEN.to_owned())
        .chain(versioned)
        .filter_map(|name| which::which(name).ok())
        .min_by_key(|program| mlir_includes(program).is_none())
}

/// `opscope internal-import DIALECT`: from records on standard input to a built-in table, which has no prose.
pub fn print_built_in_table(dialect: &str) -> Result<(), Failure> {
    let input = Path::new("-");
    let tables = import(&read_input(input)?, Prose::Dropped, &|name, _| name == dialect);
    let table = tables.map_err(|cause| bad_input(input, cause))?.pop();
    write_output(None, table.ok_or_else(|| bad_input(input, format_args!("the records have no dialect '{dialect}'")))?)
}
