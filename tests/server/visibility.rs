use crate::support::messages::{self, field};
use crate::support::process::{Process, Server, get, grundy};
use crate::support::raw::{self, Raw, framed, prefixed};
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
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(
        server.metric(&format!("build_info{{version=\"{version}\"}}")),
        1.0
    );
    assert_eq!(server.logged("serving")["version"], version);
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
            prefixed(1, b""),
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

#[tokio::test]
async fn a_log_that_nobody_reads_blocks_neither_calls_nor_shutdown() {
    use std::io::BufRead;
    let (log, pipe) = std::io::pipe().unwrap();
    let mut serve = grundy(&[
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--metrics-listen",
        "127.0.0.1:0",
    ]);
    serve.args(["--log-format", "json", "--log-level", "debug"]);
    let mut server = Process(
        serve
            .stdout(pipe.try_clone().unwrap())
            .stderr(pipe)
            .spawn()
            .unwrap(),
    );
    let lines = std::io::BufReader::new(log).lines();
    let mut lines =
        lines.map(|line| serde_json::from_str::<serde_json::Value>(&line.unwrap()).unwrap());
    let mut next_address = || {
        lines
            .find_map(|line| Some(line["address"].as_str()?.to_owned()))
            .unwrap()
    };
    let (metrics, raw) = (next_address(), Raw::connect(&next_address()).await);

    for _ in 0..3000 {
        status_of(&raw, "/no.such/Method", &[], framed(&())).await;
    }
    crate::assert_answers(&raw).await;
    let page = get(&metrics, "/metrics");
    let dropped = page
        .lines()
        .find_map(|line| line.strip_prefix("grundy_dropped_log_lines_total "));
    assert!(dropped.unwrap().parse::<u64>().unwrap() > 1000);
    server.signal("TERM");
    assert!(server.exit().success());
}

#[test]
fn a_failure_to_start_is_in_the_logs_format() {
    let first = Server::start(&[]);
    let second = grundy(&["serve", "--listen", &first.address])
        .env("GRUNDY_LOG_FORMAT", "json")
        .output()
        .unwrap();
    let line: serde_json::Value = serde_json::from_slice(&second.stderr).unwrap();
    assert!(second.status.code() == Some(5) && line["error"].to_string().contains("cannot listen"));
}

#[test]
fn a_misspelt_variable_draws_a_warning() {
    let quiet = [
        "GRUNDY_PORT",
        "GRUNDY_API_SERVICE_HOST",
        "GRUNDY_PORT_50051_TCP_ADDR",
        "GRUNDY_SERVER",
    ];
    let variables = || {
        quiet
            .into_iter()
            .chain(["GRUNDY_MAX_STREAM"])
            .map(|name| (name, "3"))
    };
    let log = Server::spawn(grundy(&["serve"]).envs(variables())).log();
    let warned: Vec<_> = log
        .iter()
        .filter(|line| line["level"] == "WARN")
        .map(|line| &line["name"])
        .collect();
    assert_eq!(warned, ["GRUNDY_MAX_STREAM"]);
    let warning = String::from_utf8(
        grundy(&["tables", "info"])
            .envs(variables())
            .output()
            .unwrap()
            .stderr,
    )
    .unwrap();
    assert!(warning.lines().count() == 1 && warning.contains("GRUNDY_MAX_STREAM"));
}
