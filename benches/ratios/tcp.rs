//! The physical limit: as many bytes each way over a bare TCP connection, with no framing.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;
use std::time::Instant;

use crate::measure::{RUN, Sample};
use crate::support::messages::Exchange;

/// A thread reads each request whole and writes its known response, which the client compares.
pub fn copy(work: &[Exchange]) -> Sample {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let server = listener.accept().unwrap().0;
    for socket in [&client, &server] {
        socket.set_nodelay(true).unwrap();
    }
    let start = Instant::now();
    let queries = thread::scope(|scope| {
        scope.spawn(|| {
            let mut buffer = Vec::new();
            for exchange in work.iter().cycle() {
                if !receive(&server, exchange.request.len(), &mut buffer) {
                    break;
                }
                (&server).write_all(&exchange.response).unwrap();
            }
            server.shutdown(Shutdown::Write).unwrap();
        });
        scope.spawn(|| {
            for exchange in work.iter().cycle().take_while(|_| start.elapsed() < RUN) {
                (&client).write_all(&exchange.request).unwrap();
            }
            client.shutdown(Shutdown::Write).unwrap();
        });
        let mut buffer = Vec::new();
        let answered = |exchange: &Exchange| {
            receive(&client, exchange.response.len(), &mut buffer).then(|| {
                assert!(buffer == exchange.response);
                exchange.queries
            })
        };
        work.iter().cycle().map_while(answered).sum()
    });
    Sample::new(start.elapsed(), start.elapsed(), queries)
}

/// Returns false once the other end has finished.
fn receive(mut socket: &TcpStream, len: usize, buffer: &mut Vec<u8>) -> bool {
    buffer.resize(len, 0);
    socket.read_exact(buffer).is_ok()
}
