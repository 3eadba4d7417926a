//! What the tests of several modules share.

mod files;
mod mutants;

pub use files::{check_each_file, files_under, files_with_extension, patterns_of, pipeline_of};
pub use mutants::check_mutants;
