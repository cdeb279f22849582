//! Starts the server, reloads it and shuts it down.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures_util::stream;
use tokio::sync::{Notify, mpsc};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;
use tracing::{error, info, warn};

use super::access::Access;
use super::listener::Listener;
use super::router::Router;
use super::signals::{Signal, Signals};
use super::{ServeError, Shared, connection, engine, metrics, service, transport};
use crate::wire::Address;
use crate::{Oracle, TableError};

/// How long clients get to take their last bytes and hang up, once no batch is left.
const LINGER: Duration = Duration::from_secs(2);

pub type LoadOracle = Arc<dyn Fn() -> Result<Oracle, TableError> + Send + Sync>;

pub async fn serve(shared: Arc<Shared>, load: LoadOracle) -> Result<(), ServeError> {
    // Before the log says that it listens, after which a signal must not kill the process.
    let mut signals = Signals::listen().map_err(ServeError::Start)?;
    let listeners = bind(&shared.config.listen).await?;
    let scraped = bind(shared.config.visibility.metrics_listen.as_slice()).await?;
    log_table(&shared.oracle.load(), "serving");

    let mut tasks = JoinSet::new();
    for listener in scraped {
        info!(address = listener.name(), "serving metrics");
        tasks.spawn(metrics::serve(shared.clone(), listener));
    }
    let (ready, mut connections) = mpsc::channel(16);
    for listener in listeners {
        warn_if_exposed(&shared, &listener);
        let tls = shared.config.access.tls_cert.is_some();
        info!(address = listener.name(), tls, "listening");
        tasks.spawn(connection::accept(shared.clone(), listener, ready.clone()));
    }
    let reloads = Arc::new(Notify::new());
    tasks.spawn(reload_on(reloads.clone(), shared.clone(), load));

    let health = HealthReporter::new();
    set_health(&health, ServingStatus::Serving).await;
    let router = Arc::new(Router::new(shared.clone(), health.clone()));
    let server = tokio::spawn(transport(&shared.config).serve_with_incoming_shutdown(
        tower::service_fn(move |request| router.clone().route(request)),
        stream::poll_fn(move |cx| {
            connections
                .poll_recv(cx)
                .map(|c| c.map(Ok::<_, Infallible>))
        }),
        shared.closing.clone().cancelled_owned(),
    ));

    while let Signal::Reload = signals.next().await {
        reloads.notify_one();
    }
    let grace = shared.config.timing.shutdown_grace;
    let deadline = Instant::now() + grace;
    info!(grace = %humantime::format_duration(grace), "shutting down");
    set_health(&health, ServingStatus::NotServing).await;
    shared.draining.cancel();

    let finish = async {
        // The listeners stay open meanwhile, so that a health check hears NOT_SERVING.
        let all = shared.config.limits.max_streams as u32;
        if timeout_at(deadline, shared.streams.acquire_many(all))
            .await
            .is_err()
        {
            warn!("the grace period ended with calls in progress");
        }
        tasks.shutdown().await;
        shared.closing.cancel();
        let _ = timeout_at(deadline.min(Instant::now() + LINGER), server).await;
    };
    tokio::select! {
        () = finish => info!("stopped"),
        () = signals.stop() => warn!("stopped at once on a second signal"),
    }
    tasks.shutdown().await;
    Ok(())
}

async fn bind(addresses: &[Address]) -> Result<Vec<Listener>, ServeError> {
    let mut listeners = Vec::new();
    for address in addresses {
        let bound = Listener::bind(address).await;
        listeners.extend(bound.map_err(|cause| ServeError::Listen(address.clone(), cause))?);
    }
    Ok(listeners)
}

fn warn_if_exposed(shared: &Shared, listener: &Listener) {
    let access = &shared.config.access;
    let authenticates = access.token_file.is_some() || access.tls_client_ca.is_some();
    let risk = match (access.tls_cert.is_some(), authenticates) {
        _ if !listener.is_beyond_loopback() => return,
        (true, true) => return,
        (false, true) => "tokens cross the network in the clear; see --tls-cert",
        (true, false) => "anyone can call; see --token-file and --tls-client-ca",
        (false, false) => "anyone can call, in the clear; see --tls-cert and --token-file",
    };
    warn!(
        address = listener.name(),
        "listening beyond loopback: {risk}"
    );
}

async fn set_health(health: &HealthReporter, status: ServingStatus) {
    for name in ["", service::NAME] {
        health.set_service_status(name, status).await;
    }
}

/// Batches in progress keep the old table mapped until they end.
async fn reload_on(requests: Arc<Notify>, shared: Arc<Shared>, load: LoadOracle) {
    loop {
        requests.notified().await;
        let (shared, load) = (shared.clone(), load.clone());
        let reload = move || {
            // Apart, so that a damaged table does not keep a revoked token alive.
            let table = load().map(|oracle| shared.oracle.store(oracle.into()));
            let access = Access::load(&shared.config.access);
            let access = access.map(|access| shared.access.store(access.into()));
            shared.metrics.reloaded(table.is_ok() && access.is_ok());
            if let Err(error) = access {
                error!(%error, "reload failed; keeping the old certificates and tokens");
            }
            match table {
                Ok(()) => log_table(&shared.oracle.load(), "reloaded"),
                Err(error) => error!(%error, "reload failed; keeping the old table"),
            }
        };
        if let Err(error) = engine::offload(reload).await {
            error!(%error, "reload failed");
        }
    }
}

fn log_table(oracle: &Oracle, event: &str) {
    let table = oracle.table();
    info!(
        table = table.source(),
        max_n = table.max_n(),
        checksum = table.checksum(),
        kernel = oracle.kernel().name(),
        "{event}"
    );
}
