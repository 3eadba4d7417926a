//! The page.

fn main() {
    opscope::run_app();
}
