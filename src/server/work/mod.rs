//! The way from a whole request to a whole reply: its memory, and the threads that it runs on.

pub mod budget;
pub mod compression;
pub mod message;
pub mod scheduler;

use tokio_util::task::AbortOnDropHandle;

use crate::server::stop::Stop;

/// Runs `work` in the blocking pool, unless the future is dropped first.
pub fn offload<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = Result<T, Stop>> {
    let task = AbortOnDropHandle::new(tokio::task::spawn_blocking(work));
    async {
        task.await
            .map_err(|error| Stop::Internal(error.to_string()))
    }
}
