//! The engine, in a Web Worker.

fn main() {
    opscope::run_worker();
}
