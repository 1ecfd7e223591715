fn main() -> std::process::ExitCode {
    candor::main()
}
