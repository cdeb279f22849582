//! Turns sockets into connections: counted, encrypted if so configured, and closed when idle.

mod access;
mod listener;
mod transport;

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::{Instant, Sleep, sleep, timeout};
use tonic::transport::server::Connected;

pub use self::access::{Access, read_tokens};
pub use self::listener::Listener;
use self::listener::Socket;
pub use self::transport::transport;
use crate::server::stop::Stop;
use crate::server::{Shared, log};

/// Closing a socket tells its client nothing. So this many connections past the limit are kept,
/// for this long, to be told which limit they met.
const GUESTS: usize = 64;
const GUEST_TIME: Duration = Duration::from_secs(2);

/// One connection's state, which its calls share.
pub struct Peer {
    pub name: String,
    pub streams: Arc<Semaphore>,
    place: OnceLock<OwnedSemaphorePermit>,
    activity: Mutex<Activity>,
}

struct Activity {
    calls: usize,
    last_call_ended: Instant,
}

/// Keeps a connection from being idle.
pub struct Busy(Arc<Peer>);

impl Peer {
    /// Counts this connection against the limit, if it is not counted yet.
    pub fn admit(&self, shared: &Shared) -> Result<(), Stop> {
        if self.place.get().is_none() {
            let place = shared.connections.clone().try_acquire_owned();
            let limit = shared.settings.max_connections;
            let _ = self.place.set(place.map_err(|_| Stop::Connections(limit))?);
        }
        Ok(())
    }

    pub fn busy(self: &Arc<Self>) -> Busy {
        self.activity().calls += 1;
        Busy(self.clone())
    }

    fn activity(&self) -> MutexGuard<'_, Activity> {
        self.activity.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Busy {
    pub fn peer(&self) -> &Peer {
        &self.0
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        let mut activity = self.0.activity();
        activity.calls -= 1;
        activity.last_call_ended = Instant::now();
    }
}

/// Accepts for ever. Each handshake has its own task, so a slow one holds up no other.
pub async fn accept(shared: Arc<Shared>, listener: Listener, ready: mpsc::Sender<Connection>) {
    let guests = Arc::new(Semaphore::new(GUESTS));
    loop {
        let (socket, name) = listener.accept().await;
        let streams = shared.settings.max_connection_streams as usize;
        let peer = Arc::new(Peer {
            name,
            streams: Arc::new(Semaphore::new(streams)),
            place: OnceLock::new(),
            activity: Mutex::new(Activity {
                calls: 0,
                last_call_ended: Instant::now(),
            }),
        });
        let guest = match peer.admit(&shared) {
            Ok(()) => None,
            Err(stop) => match guests.clone().try_acquire_owned() {
                Ok(guest) => Some(guest),
                Err(_) => {
                    shared.report(&peer, "", &stop);
                    continue;
                }
            },
        };
        let (shared, ready) = (shared.clone(), ready.clone());
        tokio::spawn(async move {
            if let Some(connection) = Connection::open(&shared, socket, peer, guest).await {
                let _ = ready.send(connection).await;
            }
        });
    }
}

pub struct Connection {
    socket: Box<dyn Socket>,
    peer: Arc<Peer>,
    guest: Option<OwnedSemaphorePermit>,
    has_spoken: bool,
    idle_timeout: Duration,
    next_check: Pin<Box<Sleep>>,
}

impl Connection {
    async fn open(
        shared: &Shared,
        mut socket: Box<dyn Socket>,
        peer: Arc<Peer>,
        guest: Option<OwnedSemaphorePermit>,
    ) -> Option<Self> {
        let settings = &shared.settings;
        let patience = match guest {
            Some(_) => GUEST_TIME,
            None => settings.stall_timeout.min(settings.idle_timeout),
        };
        let tls = shared.access.load().tls.clone();
        if let Some(tls) = tls {
            let handshake = timeout(patience, tls.accept(socket)).await;
            match handshake.unwrap_or_else(|late| Err(late.into())) {
                Ok(encrypted) => socket = Box::new(encrypted),
                Err(error) => {
                    shared.metrics.count_refusals("tls_handshake", 1);
                    if log::has_room() {
                        let error = error.to_string();
                        tracing::warn!(peer = peer.name, error, "TLS handshake failed");
                    }
                    return None;
                }
            }
        }
        tracing::debug!(peer = peer.name, "connected");
        Some(Self {
            socket,
            peer,
            guest,
            has_spoken: false,
            idle_timeout: settings.idle_timeout,
            next_check: Box::pin(sleep(patience)),
        })
    }

    /// Fails once the connection should close, which is how tonic is made to drop it.
    fn check(&mut self, cx: &mut Context<'_>) -> io::Result<()> {
        while self.next_check.as_mut().poll(cx).is_ready() {
            let now = Instant::now();
            let idle_at = match *self.peer.activity() {
                Activity { calls: 1.., .. } => now + self.idle_timeout,
                Activity {
                    last_call_ended, ..
                } => last_call_ended + self.idle_timeout,
            };
            if idle_at <= now || !self.has_spoken || self.peer.place.get().is_none() {
                return Err(io::ErrorKind::TimedOut.into());
            }
            self.guest = None;
            self.next_check.as_mut().reset(idle_at);
        }
        Ok(())
    }
}

impl Connected for Connection {
    type ConnectInfo = Arc<Peer>;

    fn connect_info(&self) -> Arc<Peer> {
        self.peer.clone()
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.check(cx)?;
        ready!(Pin::new(&mut self.socket).poll_read(cx, buf))?;
        self.has_spoken = true;
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(buf)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bufs: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.socket).poll_write_vectored(cx, bufs);
        if written.is_pending() {
            self.check(cx)?;
        }
        written
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(cx)
    }
}
