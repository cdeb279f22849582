use std::io::Write;

use bytes::Bytes;
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tonic::Code;

use crate::support::messages::{self, field, pb};
use crate::support::process::Server;
use crate::support::raw::{self, Raw, framed, prefixed};
use crate::{assert_alive, assert_answers, assert_status, connected, live_stream, status_of};

pub fn compressed(encoding: &str, message: &[u8]) -> Bytes {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let packed = match encoding {
        "gzip" => gzip.write_all(message).and_then(|()| gzip.finish()),
        _ => zstd::encode_all(message, 1),
    };
    prefixed(1, &packed.unwrap())
}

#[tokio::test]
async fn get_info_reports_the_limits_from_flags_and_variables() {
    let mut command = crate::support::process::grundy(&[
        "serve",
        "--max-streams",
        "7",
        "--memory-budget",
        "64MiB",
    ]);
    command
        .env("GRUNDY_MAX_CONNECTIONS", "5")
        .env("GRUNDY_MAX_STREAM_AGE", "2m");
    let server = Server::spawn(&mut command);
    let info: pb::GetInfoResponse = Raw::connect(&server.address)
        .await
        .call(raw::INFO, &())
        .await
        .unwrap();
    assert_eq!(info.table_source, "embedded");
    assert_eq!(
        (
            info.max_request_bytes,
            info.max_batch_queries,
            info.max_batch_parts
        ),
        (16 << 20, 250_000, 250_000)
    );
    assert_eq!(
        (
            info.max_streams,
            info.max_connections,
            info.memory_budget_bytes
        ),
        (7, 5, 64 << 20)
    );
    assert_eq!(
        (
            info.stall_timeout_ms,
            info.max_stream_age_ms,
            info.max_connection_age_ms
        ),
        (30_000, 120_000, 0)
    );
}

#[tokio::test]
async fn a_batch_past_a_limit_is_refused_and_the_stream_goes_on() {
    let (_server, raw) = connected(&["--max-batch-queries", "3", "--max-batch-parts", "4"]).await;
    let queries = |count| field(2, &[]).repeat(count);
    let board = |rectangles| field(1, &field(5, &[]).repeat(rectangles));
    let parts =
        |games, rectangles| field(2, &field(4, &field(1, &board(rectangles)).repeat(games)));
    let cases = [
        (queries(3), None),
        (
            queries(4),
            Some("4 queries and the limit is 3 (--max-batch-queries)"),
        ),
        (parts(2, 1), None),
        (parts(5, 0), Some("--max-batch-parts")),
        (parts(1, 4), Some("--max-batch-parts")),
        (field(2, &board(3)).repeat(2), Some("--max-batch-parts")),
    ];
    let mut stream = live_stream(&raw).await;
    for (request, limit) in cases {
        let request = prefixed(0, &[&request[..], &[0x08, 42]].concat());
        stream.0.queue(request.clone());
        let response: pb::EvaluateResponse = stream.1.message().await.unwrap();
        assert_eq!(
            (response.batch_id, response.answers.is_empty()),
            (42, limit.is_some())
        );
        if let Some(limit) = limit {
            let refusal = response.refusal.unwrap();
            assert!(refusal.reason() == pb::Reason::OverLimit && refusal.message.contains(limit));
            assert_status(
                &status_of(&raw, raw::EVALUATE, &[], request).await,
                Code::ResourceExhausted,
                limit,
            );
        }
    }
}

#[tokio::test]
async fn the_size_limit_holds_to_the_byte_before_and_after_decompression() {
    for limit in [1000, 100_000] {
        let (_server, raw) = connected(&["--max-request-bytes", &limit.to_string()]).await;
        let padded = |len: usize| {
            (len - 4..len)
                .map(|n| field(15, &vec![0; n]))
                .find(|f| f.len() == len)
                .unwrap()
        };
        for encoding in ["identity", "gzip", "zstd"] {
            let pack = |message: &[u8]| {
                if encoding == "identity" {
                    prefixed(0, message)
                } else {
                    compressed(encoding, message)
                }
            };
            let status = async |len| {
                status_of(
                    &raw,
                    raw::STREAM,
                    &[("grpc-encoding", encoding)],
                    pack(&padded(len)),
                )
                .await
            };
            assert_eq!(status(limit).await.code(), Code::Ok, "{encoding}");
            for len in [limit + 1, 10 * limit] {
                assert_status(
                    &status(len).await,
                    Code::ResourceExhausted,
                    "--max-request-bytes",
                );
            }
        }
    }
}

#[tokio::test]
async fn compressed_requests_are_answered_and_replies_compressed_only_by_choice() {
    let (_plain, plain) = connected(&[]).await;
    let (_packing, packing) = connected(&["--compress-replies"]).await;
    let mut rng = fastrand::Rng::with_seed(1);
    for (encoding, size) in [
        ("gzip", 500),
        ("zstd", 500),
        ("gzip", 60_000),
        ("zstd", 60_000),
    ] {
        let exchange = messages::rows(1, (0..size).map(|_| messages::duel(rng.u64(..))));
        let headers = [
            ("grpc-encoding", encoding),
            ("grpc-accept-encoding", encoding),
        ];
        for (raw, packs) in [(&plain, false), (&packing, true)] {
            let (mut sender, mut receiver) = raw.open_with(raw::STREAM, &headers).await;
            sender.queue(compressed(encoding, &exchange.request[5..]));
            let (packed, reply) = receiver.bytes().await.unwrap();
            assert_eq!(packed, packs);
            let mut unpacked = Vec::new();
            match (packed, encoding) {
                (false, _) => unpacked = reply.into(),
                (true, "gzip") => drop(std::io::copy(
                    &mut flate2::read::GzDecoder::new(&reply[..]),
                    &mut unpacked,
                )),
                (true, _) => unpacked = zstd::decode_all(&reply[..]).unwrap(),
            }
            assert!(unpacked == exchange.response[5..]);
        }
    }
}

#[tokio::test]
async fn a_stream_past_a_limit_is_refused_and_harms_no_other() {
    let (server, first) = connected(&["--max-streams", "3", "--max-connection-streams", "2"]).await;
    let second = Raw::connect(&server.address).await;
    let refusal = async |raw| status_of(raw, raw::STREAM, &[], Bytes::new()).await;

    let mut streams = vec![live_stream(&first).await, live_stream(&first).await];
    assert_status(
        &refusal(&first).await,
        Code::ResourceExhausted,
        "2 streams (--max-connection-streams)",
    );
    streams.push(live_stream(&second).await);
    assert_status(
        &refusal(&second).await,
        Code::ResourceExhausted,
        "3 streams (--max-streams)",
    );

    for method in [raw::HEALTH, raw::INFO] {
        second.call::<()>(method, &()).await.unwrap();
    }
    for stream in &mut streams {
        assert_alive(stream).await;
    }
    streams.pop();
    server
        .metric_until("open_streams", |open| open == 2.0)
        .await;
    assert_answers(&second).await;
}

#[tokio::test]
async fn a_connection_past_the_limit_is_told_so_and_closed() {
    let (server, first) = connected(&["--max-connections", "1"]).await;
    let mut stream = live_stream(&first).await;
    let second = Raw::connect(&server.address).await;
    let status = status_of(&second, raw::EVALUATE, &[], framed(&())).await;
    assert_status(
        &status,
        Code::ResourceExhausted,
        "1 connections (--max-connections)",
    );
    second.closed().await;

    assert_alive(&mut stream).await;
    drop(first);
    server
        .metric_until("open_connections", |open| open == 0.0)
        .await;
    assert_answers(&Raw::connect(&server.address).await).await;
}

#[tokio::test]
async fn silent_and_idle_connections_close_but_an_idle_stream_stays() {
    let (server, busy) = connected(&["--idle-timeout", "1s", "--stall-timeout", "1s"]).await;
    let mut stream = live_stream(&busy).await;
    let idle = Raw::connect(&server.address).await;
    assert_answers(&idle).await;
    idle.closed().await;
    let mut silent = TcpStream::connect(&server.address).await.unwrap();
    silent.read_to_end(&mut Vec::new()).await.unwrap();
    assert_alive(&mut stream).await;
}

/// Each batch is a frame of its own, and the client takes in only 64 KiB until it has sent all.
#[tokio::test]
async fn forty_thousand_pipelined_batches_all_arrive_for_a_late_reader() {
    let server = Server::start(&[]);
    let raw = Raw::with_window(&server.address, 65_535).await;
    let (mut sender, mut receiver) = raw.open(raw::STREAM).await;
    let batches: Vec<_> = (0..40_000)
        .map(|n| messages::rows(n, [messages::duel(n)]))
        .collect();
    for batch in &batches {
        assert!(sender.send(batch.request.clone()).await);
    }
    sender.finish_with(Bytes::new());
    for batch in &batches {
        receiver.expect(&batch.response).await;
    }
    assert_eq!(receiver.end().await.code(), Code::Ok);
}

#[tokio::test]
async fn a_deadline_ends_an_idle_stream() {
    let (_server, raw) = connected(&[]).await;
    let (_sender, mut receiver) = raw
        .open_with(raw::STREAM, &[("grpc-timeout", "100m")])
        .await;
    assert_eq!(receiver.end().await.code(), Code::DeadlineExceeded);
}

#[tokio::test]
async fn an_idle_connection_is_told_to_go_away_before_it_closes() {
    let server = Server::start(&["--idle-timeout", "200ms"]);
    let mut socket = TcpStream::connect(&server.address).await.unwrap();
    let hello = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0";
    tokio::io::AsyncWriteExt::write_all(&mut socket, hello)
        .await
        .unwrap();
    let (mut bytes, mut kinds) = (Vec::new(), Vec::new());
    socket.read_to_end(&mut bytes).await.unwrap();
    let mut rest = &bytes[..];
    while let [0, 0, len, kind, ..] = *rest {
        kinds.push(kind);
        rest = &rest[9 + usize::from(len)..];
    }
    assert!(kinds.contains(&7), "no GOAWAY among {kinds:?}");
}
