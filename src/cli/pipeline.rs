//! Streams records through a backend in constant memory.
//!
//! One thread reads batches and starts them; this one finishes and prints them, in order.

use std::sync::mpsc;
use std::thread;

use super::{Failure, print};

const BATCHES_AHEAD: usize = 3;

/// A source of records.
pub trait Records: Send + 'static {
    type Record: Send + 'static;

    /// The most records in a batch.
    const BATCH: usize = 4096;

    fn next(&mut self) -> Result<Option<Self::Record>, Failure>;

    /// Whether the batch should end here: it is large already, or more would have to be awaited.
    fn should_pause(&mut self) -> bool;
}

/// Everything before a bad record is printed before its error is returned.
pub fn run<R: Records, Started: Send + 'static>(
    mut records: R,
    start: impl Fn(Vec<R::Record>) -> Started + Send + 'static,
    mut finish: impl FnMut(Started, &mut Vec<u8>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (sender, receiver) = mpsc::sync_channel(BATCHES_AHEAD);
    // Not scoped: after a failure here, nothing should wait for more input to arrive there.
    let reader = thread::spawn(move || {
        loop {
            let mut batch = Vec::new();
            let more = fill(&mut records, &mut batch);
            if (!batch.is_empty() && sender.send(start(batch)).is_err()) || !more? {
                return Ok(());
            }
        }
    });
    let mut out = Vec::new();
    for started in receiver {
        let finished = finish(started, &mut out);
        print(&out)?;
        finished?;
        out.clear();
    }
    reader
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Returns whether there may be more.
fn fill<R: Records>(records: &mut R, batch: &mut Vec<R::Record>) -> Result<bool, Failure> {
    while let Some(record) = records.next()? {
        batch.push(record);
        if batch.len() == R::BATCH || records.should_pause() {
            return Ok(true);
        }
    }
    Ok(false)
}
