//! Keeps `docs/writing-a-pass.md` true: its pass compiles, and gives the output that it shows.

mod multiply_to_shift;

use super::file_tests::run_file;

fn code_blocks(language: &str) -> Vec<&'static str> {
    let blocks = include_str!("../../../docs/writing-a-pass.md").split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_manual_shows_the_whole_pass() {
    assert_eq!(code_blocks("rust").join("\n"), include_str!("multiply_to_shift.rs"));
}

#[test]
fn the_manuals_test_gives_the_output_shown() {
    let [test, output] = code_blocks("mlir")[..] else { panic!("wanted a test and its output") };
    assert_eq!(run_file(test, &[&multiply_to_shift::PASS]).0.trim_end(), output.trim_end());
}
