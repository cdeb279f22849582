//! The physical limit: as many bytes each way over a bare TCP connection, with no framing.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;
use std::time::Instant;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::mpsc;

use crate::load::Rig;
use crate::measure::{RUN, Sample};
use crate::support::messages::Exchange;

/// Requests that wait for their reply. More measured slower.
const AHEAD: usize = 2;

/// A thread reads each request whole and writes its known response, which the client compares.
pub fn copy(rig: &Rig, work: &[Exchange]) -> Sample {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let server = listener.accept().unwrap().0;
    for socket in [&client, &server] {
        socket.set_nodelay(true).unwrap();
    }
    let start = Instant::now();
    let queries = thread::scope(|scope| {
        scope.spawn(|| serve(server, work));
        rig.runtime.block_on(ask(client, work))
    });
    Sample::new(start.elapsed(), start.elapsed(), queries)
}

fn serve(mut socket: TcpStream, work: &[Exchange]) {
    let mut buffer = Vec::new();
    for exchange in work.iter().cycle() {
        buffer.resize(exchange.request.len(), 0);
        if socket.read_exact(&mut buffer).is_err() {
            break;
        }
        socket.write_all(&exchange.response).unwrap();
    }
}

/// Returns how many queries were answered.
async fn ask(socket: TcpStream, work: &[Exchange]) -> usize {
    socket.set_nonblocking(true).unwrap();
    let (mut reader, mut writer) = tokio::net::TcpStream::from_std(socket)
        .unwrap()
        .into_split();
    let ((sent, mut awaited), end) = (mpsc::channel(AHEAD - 1), Instant::now() + RUN);
    let send = async move {
        for exchange in work.iter().cycle().take_while(|_| Instant::now() < end) {
            sent.send(exchange).await.unwrap();
            writer.write_all(&exchange.request).await.unwrap();
        }
    };
    let receive = async {
        let (mut buffer, mut queries) = (Vec::new(), 0);
        while let Some(exchange) = awaited.recv().await {
            buffer.resize(exchange.response.len(), 0);
            reader.read_exact(&mut buffer).await.unwrap();
            assert!(buffer == exchange.response);
            queries += exchange.queries;
        }
        queries
    };
    tokio::join!(send, receive).1
}
