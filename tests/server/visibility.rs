use crate::support::messages::{self, field};
use crate::support::process::{Server, grundy};
use crate::support::raw::{self, framed, prefixed};
use crate::{assert_exchange, connected, live_stream, status_of};

#[tokio::test]
async fn metrics_count_queries_refusals_batches_and_streams() {
    let (server, raw) = connected(&["--max-batch-queries", "5"]).await;
    let _stream = live_stream(&raw).await;
    assert_exchange(
        &raw,
        raw::COLUMNS,
        &messages::product_columns(4, &[(2, 3); 100]),
    )
    .await;
    let mixed = [
        field(2, &field(4, &[])),
        field(2, &field(1, &[0x18, 1, 0x20, 1])),
        field(2, &[]).repeat(2),
    ];
    status_of(&raw, raw::EVALUATE, &[], prefixed(0, &mixed.concat())).await;
    status_of(
        &raw,
        raw::STREAM,
        &[],
        prefixed(0, &field(2, &[]).repeat(6)),
    )
    .await;
    status_of(&raw, raw::COLUMNS, &[], framed(&())).await;

    server
        .metric_until("open_streams", |open| open == 1.0)
        .await;
    for (series, value) in [
        ("queries_total{kind=\"digits_duel\"}", 1.0),
        ("queries_total{kind=\"nimber\"}", 100.0),
        ("queries_total{kind=\"sum\"}", 1.0),
        ("queries_total{kind=\"rectoggle\"}", 1.0),
        ("refusals_total{reason=\"invalid_query\"}", 2.0),
        ("refusals_total{reason=\"batch_over_limit\"}", 1.0),
        ("refusals_total{reason=\"invalid_batch\"}", 1.0),
        ("batch_queries_sum{shape=\"rows\"}", 5.0),
        ("batch_seconds_count{shape=\"columns\"}", 1.0),
        ("open_connections", 1.0),
    ] {
        assert_eq!(server.metric(series), value, "{series}");
    }
    assert!(server.scrape("/").starts_with("HTTP/1.1 404"));
}

#[tokio::test]
async fn a_clients_text_stays_text_and_cannot_flood_the_log() {
    let (server, raw) = connected(&[]).await;
    let forged = r#"x","level":"FORGED\"#;
    let start = std::time::Instant::now();
    for _ in 0..200 {
        status_of(
            &raw,
            raw::EVALUATE,
            &[("grpc-encoding", forged)],
            framed(&()),
        )
        .await;
    }
    let line = server.logged("refused");
    assert!(line["level"] == "WARN" && line["cause"].as_str().unwrap().contains("FORGED"));
    assert!(server.log().len() as u64 <= 3 + 10 * (1 + start.elapsed().as_secs()));
    assert_eq!(
        server.metric("refusals_total{reason=\"unsupported\"}"),
        200.0
    );
}

#[tokio::test]
async fn listening_beyond_loopback_without_protection_draws_a_warning() {
    for (listen, warnings) in [("0.0.0.0:0", 1), ("127.0.0.1:0", 0)] {
        let log = Server::start(&["--listen", listen]).log();
        let warned = log
            .iter()
            .filter(|line| line["message"].to_string().contains("beyond loopback"));
        assert_eq!(warned.count(), warnings);
    }
}

#[tokio::test]
async fn every_setting_has_a_variable() {
    let help = String::from_utf8(grundy(&["serve", "-h"]).output().unwrap().stdout).unwrap();
    let flags: Vec<_> = help
        .lines()
        .filter_map(|line| line.strip_prefix("      --"))
        .collect();
    assert!(flags.len() > 20);
    for flag in flags {
        let name = flag
            .split(' ')
            .next()
            .unwrap()
            .to_uppercase()
            .replace('-', "_");
        assert!(help.contains(&format!("GRUNDY_{name}=")), "{flag}");
    }
}
