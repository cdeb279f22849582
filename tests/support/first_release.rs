//! A stand-in for a server of the first release. It drops the fields that such a server does not
//! know from each request, and passes the rest to a real one.

use std::convert::Infallible;

use bytes::Bytes;
use futures_util::StreamExt;
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use prost::Message;
use tokio_util::task::AbortOnDropHandle;
use tonic::transport::server::TcpIncoming;

use super::messages::pb;
use super::raw::{self, Raw, framed};

pub fn start(real: &str) -> (String, AbortOnDropHandle<()>) {
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let (address, real) = (incoming.local_addr().unwrap().to_string(), real.to_owned());
    let service = tower::service_fn(move |request: http::Request<tonic::body::Body>| {
        let real = real.clone();
        async move {
            let path = request.uri().path().to_owned();
            if ![raw::INFO, raw::EVALUATE, raw::STREAM, raw::COLUMNS].contains(&&*path) {
                return Ok(tonic::Status::unimplemented("").into_http());
            }
            let message = request
                .into_body()
                .collect()
                .await
                .unwrap()
                .to_bytes()
                .slice(5..);
            let reply = answer(&Raw::connect(&real).await, &path, message).await;
            let mut status = http::HeaderMap::new();
            tonic::Status::ok("").add_header(&mut status).unwrap();
            let frames = futures_util::stream::iter([Frame::data(reply), Frame::trailers(status)]);
            let body = StreamBody::new(frames.map(Ok::<_, Infallible>));
            http::Response::builder()
                .header("content-type", "application/grpc")
                .body(tonic::body::Body::new(body))
        }
    });
    let served = grundy::internal::transport()
        .serve_with_incoming(service, incoming.with_nodelay(Some(true)));
    (
        address,
        AbortOnDropHandle::new(tokio::spawn(async { served.await.unwrap() })),
    )
}

async fn answer(real: &Raw, path: &str, message: Bytes) -> Bytes {
    match path {
        raw::INFO => framed(&pb::GetInfoResponse {
            max_work_steps: 0,
            max_reply_bytes: 0,
            ..real.call(path, &()).await.unwrap()
        }),
        raw::EVALUATE => {
            let mut request = pb::EvaluateRequest::decode(message).unwrap();
            (request.max_winning_moves, request.with_after, request.style) = (None, false, 0);
            for query in &mut request.queries {
                query
                    .kind
                    .take_if(|kind| matches!(kind, pb::query::Kind::Game(_)));
            }
            framed(
                &real
                    .call::<pb::EvaluateResponse>(path, &request)
                    .await
                    .unwrap(),
            )
        }
        _ => {
            let mut request = pb::EvaluateColumnsRequest::decode(message).unwrap();
            (request.outputs, request.check_moves) = (None, None);
            request
                .kind
                .take_if(|kind| matches!(kind, pb::evaluate_columns_request::Kind::Grid(_)));
            framed(
                &real
                    .call::<pb::EvaluateColumnsResponse>(path, &request)
                    .await
                    .unwrap(),
            )
        }
    }
}
