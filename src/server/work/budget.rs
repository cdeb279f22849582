//! Divides the memory budget.
//!
//! Half goes to the streams in equal shares, for unread requests and unsent replies. The rest is
//! two pools that large batches wait for: one for a message while it arrives, and one for working
//! on it and holding its reply. A batch takes from them in that order, so waits cannot deadlock.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::server::Settings;

const KIB: u64 = 1024;
/// A stream's share covers a message up to this size, so small calls never wait.
pub const FREE_MESSAGE_BYTES: u64 = 32 * KIB;
const FREE_WORK_BYTES: u64 = 512 * KIB;

pub struct Budget {
    /// The HTTP/2 window, which bounds the request bytes that a stream has not read yet.
    pub stream_window: u32,
    pub messages: Pool,
    pub work: Pool,
}

impl Budget {
    pub fn new(settings: &Settings) -> Self {
        let share = settings.memory_budget / 2 / settings.max_streams;
        Self {
            // HTTP/2 starts every window at 64 KiB, and a smaller one trips up some clients.
            stream_window: (share / 2).clamp(64 * KIB, 4096 * KIB) as u32,
            messages: Pool::new(settings.memory_budget / 8, FREE_MESSAGE_BYTES),
            work: Pool::new(settings.memory_budget / 8 * 3, FREE_WORK_BYTES),
        }
    }
}

/// Memory that is granted in order of arrival.
pub struct Pool {
    /// One permit for each KiB.
    permits: Arc<Semaphore>,
    total: u64,
    free_bytes: u64,
}

/// Returns its memory to the pool when dropped.
#[derive(Default)]
pub struct Reservation(Option<OwnedSemaphorePermit>);

impl Pool {
    fn new(bytes: u64, free_bytes: u64) -> Self {
        let total = bytes.div_ceil(KIB).min(Semaphore::MAX_PERMITS as u64);
        Self {
            permits: Arc::new(Semaphore::new(total as usize)),
            total,
            free_bytes,
        }
    }

    /// Waits for `bytes`. More than the pool has is granted as the whole pool.
    pub async fn reserve(&self, bytes: u64) -> Reservation {
        if bytes <= self.free_bytes {
            return Reservation::default();
        }
        let permits = bytes.div_ceil(KIB).min(self.total) as u32;
        Reservation(self.permits.clone().acquire_many_owned(permits).await.ok())
    }

    pub fn reserved_bytes(&self) -> u64 {
        (self.total - self.permits.available_permits() as u64) * KIB
    }
}

impl Reservation {
    /// Gives back all but `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        if let Some(held) = &mut self.0 {
            let needed = bytes.div_ceil(KIB as usize);
            drop(held.split(held.num_permits().saturating_sub(needed)));
        }
    }
}
