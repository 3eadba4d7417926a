fn main() -> std::process::ExitCode {
    opscope::run_cli()
}
