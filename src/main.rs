//! The `grundy` command.

/// glibc's allocator hands batch-sized buffers back to the kernel, and faulting them in again costs
/// a third of the column throughput.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    grundy::internal::main()
}
