/// Types and attributes are many small allocations, for which it needs less time and memory than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    opscope::run_cli()
}
