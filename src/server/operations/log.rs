use std::io::stderr;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const LINES_PER_SECOND: u32 = 10;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn start(format: Format, level: tracing::Level) {
    // Only this crate: at low levels the HTTP/2 libraries print headers, and so tokens.
    let filter = Targets::new().with_target("grundy", level);
    let colour = anstream::AutoStream::choice(&stderr()) != anstream::ColorChoice::Never;
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_writer(stderr);
    // Otherwise a closed standard error makes the layer report the failure there, and panic.
    let lines = lines.log_internal_errors(false);
    let lines = match format {
        Format::Text => lines.with_ansi(colour).boxed(),
        Format::Json => lines.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry()
        .with(lines)
        .with(filter)
        .init();
}

/// Whether a line that clients can provoke may be logged now. Metrics count them all.
pub fn has_room() -> bool {
    static WINDOW: Mutex<Option<(Instant, u32)>> = Mutex::new(None);
    let mut window = WINDOW.lock().unwrap_or_else(PoisonError::into_inner);
    window.take_if(|(start, _)| start.elapsed() >= Duration::from_secs(1));
    let (_, lines) = window.get_or_insert_with(|| (Instant::now(), 0));
    *lines = lines.saturating_add(1);
    *lines <= LINES_PER_SECOND
}
