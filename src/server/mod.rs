//! The gRPC server. `docs/architecture.md` follows a request through it.

mod access;
mod budget;
mod call;
mod compression;
mod config;
mod connection;
mod engine;
mod inbox;
mod lifecycle;
mod listener;
mod log;
mod metrics;
mod outbox;
mod router;
mod service;
mod signals;
mod stop;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use arc_swap::ArcSwap;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tonic::transport::Server;

pub use self::access::read_tokens;
pub use self::config::Config;
use self::{access::Access, budget::Budget, connection::Peer, metrics::Metrics, stop::Stop};
use crate::wire::{Address, MAX_FRAME_BYTES};
use crate::{Oracle, TableError};

/// Why the server could not start.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("cannot use the {what} {}: {cause}", path.display())]
    File {
        what: &'static str,
        path: PathBuf,
        cause: String,
    },
    #[error("cannot listen on {0}: {1}")]
    Listen(Address, io::Error),
    #[error("cannot start the server: {0}")]
    Start(io::Error),
}

/// What all connections share.
struct Shared {
    config: Config,
    threads: usize,
    oracle: ArcSwap<Oracle>,
    access: ArcSwap<Access>,
    budget: Budget,
    connections: Arc<Semaphore>,
    streams: Arc<Semaphore>,
    /// For calls that have ended with replies unread.
    stalled: Arc<Semaphore>,
    metrics: Metrics,
    /// The first stage of shutdown: no batch starts.
    draining: CancellationToken,
    /// The second stage, once none is left: connections close.
    closing: CancellationToken,
}

impl Shared {
    /// Counts and logs the early end of a call, and gives the status for its client.
    fn report(&self, peer: &Peer, method: &str, stop: &Stop) -> tonic::Status {
        self.metrics.refused(stop);
        let status = stop.status();
        // As string fields these are escaped, so a client cannot forge a line.
        let method = &method[..method.floor_char_boundary(200)];
        let (peer, cause) = (&peer.name, status.message());
        match stop.refusal_label() {
            Some(reason) if log::has_room() => {
                tracing::warn!(peer, method, reason, cause, "refused")
            }
            _ => tracing::debug!(peer, method, cause, "call ended"),
        }
        status
    }
}

/// Serves until SIGTERM or Ctrl-C. `load` gives the oracle, at the start and on each SIGHUP.
pub fn run(
    config: Config,
    load: impl Fn() -> Result<Oracle, TableError> + Send + Sync + 'static,
) -> Result<(), ServeError> {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let semaphore = |permits| Arc::new(Semaphore::new(permits as usize));
    let shared = Arc::new(Shared {
        threads: config
            .threads
            .map_or_else(cores, |threads| threads as usize),
        oracle: ArcSwap::from_pointee(load()?),
        access: ArcSwap::from_pointee(Access::load(&config.access)?),
        budget: Budget::new(&config.limits),
        connections: semaphore(config.limits.max_connections),
        streams: semaphore(config.limits.max_streams),
        stalled: semaphore(config.limits.max_streams.div_ceil(4)),
        metrics: Metrics::new(),
        draining: CancellationToken::new(),
        closing: CancellationToken::new(),
        config,
    });
    log::start(&shared.config.visibility);

    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(shared.threads)
        .max_blocking_threads(shared.threads)
        .enable_all()
        .build()
        .map_err(ServeError::Start)?;
    let result = runtime.block_on(lifecycle::serve(shared, Arc::new(load)));
    // A piece that is still running has no client left.
    runtime.shutdown_background();
    result
}

/// tonic's server with every HTTP/2 setting. The benchmark's floor uses it too.
pub fn transport(config: &Config) -> Server {
    let streams = config.limits.max_connection_streams as u32;
    let window = Budget::new(&config.limits).stream_window;
    // Streams that wait for memory must not use up the window of those that hold it. h2 also
    // closes a connection whose small unread frames outweigh half of this window.
    let connection_window = window.saturating_mul(streams.max(64)).min(i32::MAX as u32);
    let server = Server::builder()
        .initial_stream_window_size(window)
        .initial_connection_window_size(connection_window)
        .max_frame_size(MAX_FRAME_BYTES)
        // Above our own limit, since clients queue silently at this one.
        .max_concurrent_streams(streams + 64)
        .http2_max_header_list_size(16 << 10)
        .http2_max_pending_accept_reset_streams(Some(streams as usize + 64))
        .http2_max_local_error_reset_streams(Some(1024))
        // Finds peers that vanished with streams open.
        .http2_keepalive_interval(Some(Duration::from_secs(60)))
        .http2_keepalive_timeout(Some(Duration::from_secs(60)));
    match config.timing.max_connection_age {
        // Without a grace period, which would make tonic skip the GOAWAY.
        Some(age) => server.max_connection_age(age),
        None => server,
    }
}
