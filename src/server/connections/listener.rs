//! Binds addresses and accepts sockets.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpSocket};

use crate::server::{ServeError, log};
use crate::wire::Address;

pub trait Socket: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Socket for T {}

pub enum Listener {
    Tcp(TcpListener, SocketAddr),
    #[cfg(unix)]
    Unix(unix::Listener),
}

impl Listener {
    pub async fn bind_all(addresses: &[Address]) -> Result<Vec<Self>, ServeError> {
        let mut listeners = Vec::new();
        for address in addresses {
            let bound = Self::bind(address).await;
            listeners.extend(bound.map_err(|cause| ServeError::Listen(address.clone(), cause))?);
        }
        Ok(listeners)
    }

    /// Binds everything that `address` resolves to, skipping a family that this host lacks.
    async fn bind(address: &Address) -> io::Result<Vec<Self>> {
        let (host, mut port) = match address {
            Address::Tcp { host, port } => (host.as_str(), *port),
            #[cfg(unix)]
            Address::Unix(path) => return Ok(vec![Self::Unix(unix::Listener::bind(path).await?)]),
            #[cfg(not(unix))]
            Address::Unix(_) => return Err(ErrorKind::Unsupported.into()),
        };
        let mut ips: Vec<IpAddr> = match host {
            // Clients disagree on which of the two this name means.
            "localhost" => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
            _ => (tokio::net::lookup_host((host, port))
                .await?
                .map(|found| found.ip()))
            .collect(),
        };
        ips.sort();
        ips.dedup();

        let (mut listeners, mut skipped) = (Vec::new(), ErrorKind::AddrNotAvailable.into());
        for ip in ips {
            match bind_tcp((ip, port).into()) {
                Ok(listener) => {
                    let local = listener.local_addr()?;
                    port = local.port();
                    listeners.push(Self::Tcp(listener, local));
                }
                Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(error),
                Err(error) => skipped = error,
            }
        }
        if listeners.is_empty() {
            Err(skipped)
        } else {
            Ok(listeners)
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Tcp(_, local) => local.to_string(),
            #[cfg(unix)]
            Self::Unix(listener) => Address::Unix(listener.path.clone()).to_string(),
        }
    }

    pub fn is_beyond_loopback(&self) -> bool {
        matches!(self, Self::Tcp(_, local) if !local.ip().to_canonical().is_loopback())
    }

    /// The next socket and its peer's name. Waits out errors, such as a lack of descriptors.
    pub async fn accept(&self) -> (Box<dyn Socket>, String) {
        let mut pause = Duration::from_millis(5);
        loop {
            match self.try_accept().await {
                Ok(accepted) => return accepted,
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    if log::has_room() {
                        tracing::warn!(address = self.name(), %error, "cannot accept; pausing");
                    }
                    tokio::time::sleep(pause).await;
                    pause = (2 * pause).min(Duration::from_millis(500));
                }
            }
        }
    }

    async fn try_accept(&self) -> io::Result<(Box<dyn Socket>, String)> {
        match self {
            Self::Tcp(listener, _) => {
                let (socket, peer) = listener.accept().await?;
                // Fails only on a socket that is dead already, which its first read reports.
                let _ = socket.set_nodelay(true);
                Ok((Box::new(socket), peer.to_string()))
            }
            #[cfg(unix)]
            Self::Unix(listener) => Ok((Box::new(listener.socket.accept().await?.0), self.name())),
        }
    }
}

fn bind_tcp(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = match address {
        SocketAddr::V4(_) => TcpSocket::new_v4()?,
        SocketAddr::V6(_) => TcpSocket::new_v6()?,
    };
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(1024)
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    use std::path::{Path, PathBuf};
    use std::{fs, io};

    use tokio::net::{UnixListener, UnixStream};

    /// Removes its file when dropped, unless another server's has taken its place.
    pub struct Listener {
        pub socket: UnixListener,
        pub path: PathBuf,
        file: Option<(u64, u64)>,
    }

    fn identity(path: &Path) -> Option<(u64, u64)> {
        let file = fs::symlink_metadata(path).ok()?;
        Some((file.dev(), file.ino()))
    }

    impl Listener {
        pub async fn bind(path: &Path) -> io::Result<Self> {
            // A killed server leaves its file behind. Anything else at the path is not ours.
            let is_socket = fs::symlink_metadata(path).is_ok_and(|m| m.file_type().is_socket());
            let refused = |error: io::Error| error.kind() == io::ErrorKind::ConnectionRefused;
            if is_socket && UnixStream::connect(path).await.is_err_and(refused) {
                fs::remove_file(path)?;
            }
            Ok(Self {
                socket: UnixListener::bind(path)?,
                path: path.to_owned(),
                file: identity(path),
            })
        }
    }

    impl Drop for Listener {
        fn drop(&mut self) {
            if identity(&self.path) == self.file {
                let _ = fs::remove_file(&self.path);
            }
        }
    }
}
