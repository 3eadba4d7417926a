//! `--dialect`: a user's own dialects, for every command that reads IR.

use super::Failure;
use super::files::{bad_input, read_input, write_output};
use crate::dialects::{REGISTRY, import_definitions};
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
            for table in import_definitions(&records).map_err(|cause| bad_input(file, cause))? {
                REGISTRY.add_table(table.into()).map_err(|cause| bad_input(file, cause))?;
            }
        }
        Ok(())
    }

    fn run_tablegen(&self, file: &Path) -> Result<String, Failure> {
        let missing = || format!("reading a .td file needs {TABLEGEN}; put it on PATH, or name it in LLVM_TBLGEN");
        let program = find_tablegen().ok_or_else(|| bad_input(file, missing()))?;
        // An installed LLVM keeps MLIR's own .td files beside its programs.
        let installed = program.canonicalize().ok().and_then(|real| Some(real.parent()?.parent()?.join("include")));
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

/// The one that `LLVM_TBLGEN` names; else the one on `PATH`; else the latest there that has a version in its name.
fn find_tablegen() -> Option<PathBuf> {
    const VERSIONS: std::ops::RangeInclusive<u32> = 15..=40;
    if let Some(named) = env::var_os("LLVM_TBLGEN") {
        return Some(which::which(&named).unwrap_or_else(|_| named.into()));
    }
    let versioned = VERSIONS.rev().map(|version| format!("{TABLEGEN}-{version}"));
    std::iter::once(TABLEGEN.to_owned()).chain(versioned).find_map(|name| which::which(name).ok())
}

/// `opscope internal-import DIALECT`: from records on standard input to a built-in table, which has no prose.
pub fn print_built_in_table(dialect: &str) -> Result<(), Failure> {
    let input = Path::new("-");
    let tables = import(&read_input(input)?, Prose::Dropped, &|name, _| name == dialect);
    let table = tables.map_err(|cause| bad_input(input, cause))?.pop();
    write_output(None, table.ok_or_else(|| bad_input(input, format_args!("the records have no dialect '{dialect}'")))?)
}
