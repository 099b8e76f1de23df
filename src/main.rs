//! The `statscript` program.

// It takes memory in huge pages, which halves the cost of filling large columns.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    statscript::cli::main()
}
