//! Each line of `rejected-ops.txt` is a faulty op of a core dialect, then `=>` and words from its error.

use crate::dialects::read;
use crate::input::Lines;

#[test]
fn faulty_ops_are_refused_on_their_line() {
    const HEADER: &str = "func.func @f(%p: i1, %i: index, %x: f32, %m: memref<4xf32>, %t: tensor<4xf32>) {";
    for case in include_str!("../../../tests/syntax/rejected-ops.txt").lines() {
        let (op, words) = case.split_once(" => ").unwrap();
        let text = format!("{HEADER}\n{op}\nreturn\n}}");
        let error = read(text.clone()).err().unwrap_or_else(|| panic!("accepted: {op}"));
        assert!(error.message.contains(words), "{op}\ngave: {}", error.message);
        assert_eq!(Lines::new(&text).place(error.at).0, 2, "{op}");
    }
}
