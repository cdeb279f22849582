use tokio::net::TcpStream;
use tonic::Code;
use tonic_health::pb::health_check_response::ServingStatus::{NotServing, Serving};
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse};

use crate::support::messages::{self, pb};
use crate::support::process::{Server, grundy, until};
use crate::support::raw::{self, Raw, framed};
use crate::support::table_file::TableFile;
use crate::{assert_alive, assert_answers, assert_status, connected, live_stream, status_of};

#[tokio::test]
async fn shutdown_finishes_batches_in_progress_and_ends_streams() {
    for signal in ["TERM", "INT"] {
        // A grace period that the test would not outlast.
        let (mut server, raw) = connected(&["--shutdown-grace", "1h"]).await;
        let _silent = TcpStream::connect(&server.address).await.unwrap();
        let mut idle = live_stream(&raw).await;
        let (mut asker, mut watch) = raw.open(raw::WATCH).await;
        asker.finish_with(framed(&()));
        assert_eq!(
            watch
                .message::<HealthCheckResponse>()
                .await
                .unwrap()
                .status(),
            Serving
        );

        let batch = messages::duel_columns(8, &(0..500_000).collect::<Vec<_>>());
        let (mut sender, mut receiver) = raw.open(raw::COLUMNS).await;
        sender.queue(batch.request.slice(..1000));
        server
            .metric_until("reserved_bytes", |bytes| bytes > 0.0)
            .await;

        server.process.signal(signal);
        assert_eq!(
            watch
                .message::<HealthCheckResponse>()
                .await
                .unwrap()
                .status(),
            NotServing
        );
        assert_status(&idle.1.end().await, Code::Unavailable, "shutting down");
        assert!(server.scrape("/healthz").starts_with("HTTP/1.1 503"));
        let probe = grundy(&["info", "--server", &server.address])
            .output()
            .unwrap();
        assert_eq!(probe.status.code(), Some(5));
        let late = Raw::connect(&server.address).await;
        let oracle = HealthCheckRequest {
            service: "grundy.v1.Oracle".to_owned(),
        };
        assert_eq!(
            late.call::<HealthCheckResponse>(raw::HEALTH, &oracle)
                .await
                .unwrap()
                .status(),
            NotServing
        );
        assert_eq!(
            status_of(&late, raw::EVALUATE, &[], framed(&()))
                .await
                .code(),
            Code::Unavailable
        );

        sender.queue(batch.request.slice(1000..));
        sender.queue(batch.request.clone());
        receiver.expect(&batch.response).await;
        assert_eq!(
            receiver.bytes().await.unwrap_err().code(),
            Code::Unavailable
        );
        assert_eq!(watch.end().await.code(), Code::Unavailable);
        assert!(server.process.exit().success());
    }
}

#[tokio::test]
async fn the_grace_period_or_a_second_signal_ends_a_stuck_shutdown() {
    for (grace, signals) in [("200ms", 1), ("1h", 2)] {
        let (mut server, raw) =
            connected(&["--shutdown-grace", grace, "--stall-timeout", "1h"]).await;
        let (mut sender, _receiver) = raw.open(raw::STREAM).await;
        sender.queue(vec![0, 0, 0x10, 0, 0].into());
        server
            .metric_until("reserved_bytes", |bytes| bytes > 0.0)
            .await;
        for _ in 0..signals {
            server.process.signal("TERM");
            server.logged("shutting down");
        }
        assert!(server.process.exit().success());
    }
}

#[tokio::test]
async fn reloading_fails_no_query_and_keeps_the_old_table_over_a_damaged_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = TableFile::generate(10).save(folder.path());
    let (server, raw) = connected(&["--tables", path.to_str().unwrap()]).await;
    let max_n = async || {
        raw.call::<pb::GetInfoResponse>(raw::INFO, &())
            .await
            .unwrap()
            .table_max_n
    };

    let (mut sender, mut receiver) = raw.open(raw::COLUMNS).await;
    let batch = messages::duel_columns(4, &(0..200_000).collect::<Vec<_>>());
    let load = tokio::spawn(async move {
        loop {
            sender.queue(batch.request.clone());
            receiver.expect(&batch.response).await;
        }
    });
    for round in 1..=5 {
        grundy::Table::generate(&path, 30_000 * round, |_| {}).unwrap();
        server.process.signal("HUP");
        server
            .metric_until("reloads_total{result=\"ok\"}", |count| {
                count == round as f64
            })
            .await;
        assert_eq!(max_n().await, 30_000 * round);
    }
    TableFile(b"GRUNDY".to_vec()).save(folder.path());
    server.process.signal("HUP");
    let line = server.logged("reload failed; keeping the old table");
    assert!(line["error"].as_str().unwrap().contains("truncated"));
    assert_eq!(
        (
            max_n().await,
            server.metric("reloads_total{result=\"failed\"}")
        ),
        (150_000, 1.0)
    );

    let answered = server.metric("queries_total{kind=\"digits_duel\"}");
    server
        .metric_until("queries_total{kind=\"digits_duel\"}", |count| {
            count > answered || load.is_finished()
        })
        .await;
    assert!(!load.is_finished());
    load.abort();
}

#[tokio::test]
async fn old_streams_end_between_batches_and_old_connections_go_away() {
    let (_server, raw) = connected(&["--max-stream-age", "1s"]).await;
    assert_status(
        &live_stream(&raw).await.1.end().await,
        Code::Unavailable,
        "--max-stream-age",
    );
    assert_answers(&raw).await;

    let (server, old) = connected(&["--max-connection-age", "1s"]).await;
    let mut stream = live_stream(&old).await;
    Raw::connect(&server.address).await.closed().await;
    assert_alive(&mut stream).await;
    drop(stream);
    old.closed().await;
}

#[tokio::test]
async fn localhost_is_both_loopbacks_where_the_host_has_both() {
    let server = Server::start(&["--listen", "localhost:0", "--listen", "127.0.0.1:0"]);
    let has_ipv6 = std::net::TcpListener::bind("[::1]:0").is_ok();
    let lines = until("every listener", || {
        let lines: Vec<_> = server
            .log()
            .into_iter()
            .filter(|line| line["message"] == "listening")
            .collect();
        (lines.len() == 2 + usize::from(has_ipv6)).then_some(lines)
    });
    for line in lines {
        assert_answers(&Raw::connect(line["address"].as_str().unwrap()).await).await;
    }
    let taken = grundy(&["serve", "--listen", &server.address])
        .output()
        .unwrap();
    assert_eq!(taken.status.code(), Some(5));
    assert!(
        String::from_utf8_lossy(&taken.stderr)
            .contains(&format!("cannot listen on {}", server.address))
    );
}
