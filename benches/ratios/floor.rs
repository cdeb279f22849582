//! The transport floor: tonic with the product's settings, moving the same bytes and computing
//! nothing. It is this same program, run as a process of its own.

use std::convert::Infallible;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use bytes::Bytes;
use futures_util::TryStreamExt;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Streaming};
use tower::service_fn;

use crate::support::messages::{self, Exchange, pb};
use crate::support::process::Process;
use crate::support::raw::framed;

pub const FLAG: &str = "--be-the-floor";

pub fn start() -> (Process, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut child = command.arg(FLAG).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    (Process(child), lines.next().unwrap().unwrap())
}

/// The floor's side of a column exchange, whose values are all zero.
pub fn exchange(real: &Exchange) -> Exchange {
    let request: pb::EvaluateColumnsRequest =
        prost::Message::decode(real.request.slice(5..)).unwrap();
    let zeros = vec![0; real.queries * request.width as usize];
    Exchange {
        response: framed(&messages::columns_response(zeros.into())),
        ..real.clone()
    }
}

#[tokio::main]
pub async fn serve() {
    let zeros = Bytes::from(vec![0; 16 << 20]);
    let columns = service_fn(
        move |request: Request<Streaming<pb::EvaluateColumnsRequest>>| {
            let zeros = zeros.clone();
            let reply = move |batch: pb::EvaluateColumnsRequest| {
                messages::columns_response(
                    zeros.slice(..batch.count as usize * batch.width as usize),
                )
            };
            async { Ok(Response::new(request.into_inner().map_ok(reply))) }
        },
    );
    let service = service_fn(move |request: http::Request<tonic::body::Body>| {
        let columns = columns.clone();
        let grpc = tonic::server::Grpc::new(tonic_prost::ProstCodec::default());
        let mut grpc = grpc.max_decoding_message_size(16 << 20);
        async move { Ok::<_, Infallible>(grpc.streaming(columns, request).await) }
    });
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    println!("{}", incoming.local_addr().unwrap());
    let served = grundy::internal::transport()
        .serve_with_incoming(service, incoming.with_nodelay(Some(true)));
    served.await.unwrap();
}
