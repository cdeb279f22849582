//! What an operator sees and does: start, reload, shutdown, logs and metrics.

mod lifecycle;
pub mod log;
pub mod metrics;
