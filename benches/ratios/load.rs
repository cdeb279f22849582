//! The servers under test, and a client that does as little as it can: it sends encoded requests
//! and compares the replies with the expected bytes.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::runtime::{Builder, Runtime};

use crate::floor;
use crate::measure::{RUN, Sample};
use crate::support::messages::Exchange;
use crate::support::process::{Process, Server};
use crate::support::raw::{self, Raw};

/// The request bytes that a stream keeps in flight, unless two batches are more.
const AHEAD_BYTES: usize = 2 << 20;

pub struct Rig {
    pub runtime: Runtime,
    /// With its default limits, and metrics on.
    pub product: Server,
    /// The same with a memory budget that gives each stream the largest window.
    pub roomy: Server,
    floor: (Process, String),
    pub writes_docs: bool,
}

impl Rig {
    pub fn start(writes_docs: bool) -> Self {
        let table = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench.tbl");
        grundy::Table::generate(&table, grundy::Table::DEFAULT_MAX_N, |_| {}).unwrap();
        let table = table.to_str().unwrap();
        Self {
            runtime: Builder::new_current_thread().enable_all().build().unwrap(),
            product: Server::start(&["--tables", table]),
            roomy: Server::start(&["--tables", table, "--memory-budget", "4GiB"]),
            floor: floor::start(),
            writes_docs,
        }
    }

    pub fn on_product(&self, method: &str, work: &[Exchange], streams: usize) -> Sample {
        self.on(&self.product, method, work, streams)
    }

    pub fn on(&self, server: &Server, method: &str, work: &[Exchange], streams: usize) -> Sample {
        self.drive(&server.process, &server.address, method, work, streams)
    }

    pub fn on_floor(&self, work: &[Exchange]) -> Sample {
        let work: Vec<_> = work.iter().map(floor::exchange).collect();
        self.drive(&self.floor.0, &self.floor.1, raw::COLUMNS, &work, 1)
    }

    fn drive(
        &self,
        server: &Process,
        address: &str,
        method: &str,
        work: &[Exchange],
        streams: usize,
    ) -> Sample {
        let (cpu, start) = (server.cpu(), Instant::now());
        let each = (0..streams).map(|_| stream(address, method, work, AHEAD_BYTES / streams, RUN));
        let queries: usize = self.runtime.block_on(join_all(each)).into_iter().sum();
        Sample::new(start.elapsed(), server.cpu() - cpu, queries)
    }
}

/// Cycles through `work` on one connection for about `time`, and returns the queries answered.
pub async fn stream(
    address: &str,
    method: &str,
    work: &[Exchange],
    ahead: usize,
    time: Duration,
) -> usize {
    let raw = Raw::connect(address).await;
    let (mut sender, mut receiver) = raw.open(method).await;
    let depth = (ahead / work[0].request.len()).clamp(2, 256);
    let (end, mut sent, mut received, mut queries) = (Instant::now() + time, 0, 0, 0);
    loop {
        while sent - received < depth && Instant::now() < end {
            sender.queue(work[sent % work.len()].request.clone());
            sent += 1;
        }
        if received == sent {
            return queries;
        }
        let exchange = &work[received % work.len()];
        receiver.expect(&exchange.response).await;
        (received, queries) = (received + 1, queries + exchange.queries);
    }
}

/// The time of one unary call.
pub async fn call(raw: &Raw, method: &str, exchange: &Exchange) -> Duration {
    let start = Instant::now();
    let (mut sender, mut receiver) = raw.open(method).await;
    sender.finish_with(exchange.request.clone());
    receiver.expect(&exchange.response).await;
    assert_eq!(receiver.end().await.code(), tonic::Code::Ok);
    start.elapsed()
}
