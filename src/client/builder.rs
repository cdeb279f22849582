use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tonic::codec::CompressionEncoding;
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};

use super::Client;
use super::error::{ClientError, ClientErrorKind, root_cause};
use super::link::{CONNECT_TIMEOUT, Link};
use crate::oracle::Wants;
use crate::wire::proto::oracle_client::OracleClient;
use crate::wire::{Address, Limits, MAX_FRAME_BYTES};

const STREAM_WINDOW: u32 = 2 << 20;
const KEEPALIVE: Duration = Duration::from_secs(20);

/// The settings of a [`Client`].
///
/// ```no_run
/// use grundy::{Client, Compression};
///
/// # async fn run() -> Result<(), Box<dyn std::error::Error>> {
/// let client = Client::builder("https://games.example:50051")
///     .tls_ca(std::fs::read("ca.pem")?)
///     .token("open-sesame")
///     .compression(Compression::Zstd)
///     .connect()
///     .await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct ClientBuilder {
    address: String,
    ca: Option<Certificate>,
    identity: Option<Identity>,
    tls_name: Option<String>,
    token: Option<String>,
    compression: Option<Compression>,
    retry_for: Duration,
}

/// A way to compress requests. It pays only on a slow network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// gzip.
    Gzip,
    /// Zstandard, which is faster.
    Zstd,
}

impl ClientBuilder {
    pub(super) fn new(address: &str) -> Self {
        Self {
            address: address.to_owned(),
            ca: None,
            identity: None,
            tls_name: None,
            token: None,
            compression: None,
            retry_for: Duration::from_secs(30),
        }
    }

    /// Trusts these PEM authorities, in place of the system's.
    pub fn tls_ca(self, pem: impl AsRef<[u8]>) -> Self {
        let ca = Some(Certificate::from_pem(pem));
        Self { ca, ..self }
    }

    /// Shows this PEM certificate chain and key to a server that requires mutual TLS.
    pub fn tls_identity(self, certificate: impl AsRef<[u8]>, key: impl AsRef<[u8]>) -> Self {
        let identity = Some(Identity::from_pem(certificate, key));
        Self { identity, ..self }
    }

    /// Expects this name in the server's certificate, in place of the address's host. For a Unix
    /// socket, that host is `localhost`.
    pub fn tls_name(self, name: impl Into<String>) -> Self {
        let tls_name = Some(name.into());
        Self { tls_name, ..self }
    }

    /// Sends this bearer token with every call.
    pub fn token(self, token: impl Into<String>) -> Self {
        let token = Some(token.into());
        Self { token, ..self }
    }

    /// Compresses requests, and accepts replies that are compressed likewise.
    pub fn compression(self, compression: Compression) -> Self {
        let compression = Some(compression);
        Self {
            compression,
            ..self
        }
    }

    /// How long to go on resending a batch after it first fails, at pauses that grow to a second.
    /// The default is 30 seconds, and zero turns resending off.
    pub fn retry_for(self, retry_for: Duration) -> Self {
        Self { retry_for, ..self }
    }

    /// Connects, and asks the server for its limits. This does not wait for a server to appear.
    pub async fn connect(self) -> Result<Client, ClientError> {
        let authorization = self.token.as_deref().map(bearer).transpose()?;
        // One query's list of moves can be far longer than a batch is meant to be.
        let mut stub = OracleClient::new(self.channel().await?).max_decoding_message_size(1 << 31);
        if let Some(compression) = self.compression {
            let encoding = match compression {
                Compression::Gzip => CompressionEncoding::Gzip,
                Compression::Zstd => CompressionEncoding::Zstd,
            };
            stub = stub.send_compressed(encoding).accept_compressed(encoding);
        }
        let mut link = Link {
            address: self.address,
            stub,
            authorization,
            retry_for: self.retry_for,
            limits: Limits::DEFAULT,
            is_first_release: false,
        };
        link.learn_limits().await?;
        Ok(Client {
            link: Arc::new(link),
            wants: Wants::default(),
        })
    }

    async fn channel(&self) -> Result<Channel, ClientError> {
        let (https, rest) = match self.address.split_once("://") {
            Some((scheme @ ("http" | "https"), rest)) => {
                (scheme == "https", rest.trim_end_matches('/'))
            }
            _ => (false, self.address.as_str()),
        };
        let connected = match rest.parse().map_err(bad_setting)? {
            Address::Unix(path) => connect_unix(self.endpoint(https, "localhost")?, path).await,
            tcp => (self.endpoint(https, &tcp.to_string())?.connect().await).map_err(Into::into),
        };
        connected.map_err(|error| ClientError::unreachable(&self.address, &root_cause(&*error)))
    }

    fn endpoint(&self, https: bool, authority: &str) -> Result<Endpoint, ClientError> {
        let tls = https || self.ca.is_some() || self.identity.is_some() || self.tls_name.is_some();
        let scheme = if tls { "https" } else { "http" };
        let endpoint = Endpoint::from_shared(format!("{scheme}://{authority}"))
            .map_err(|_| bad_setting(format!("{authority:?} is not a valid host and port")))?
            .connect_timeout(CONNECT_TIMEOUT)
            .initial_stream_window_size(STREAM_WINDOW)
            // h2 closes a connection whose small unread frames outweigh half of this window.
            .initial_connection_window_size(64 * STREAM_WINDOW)
            .max_frame_size(MAX_FRAME_BYTES)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE);
        if !tls {
            return Ok(endpoint);
        }
        let mut config = match &self.ca {
            Some(ca) => ClientTlsConfig::new().ca_certificate(ca.clone()),
            None => ClientTlsConfig::new().with_native_roots(),
        };
        if let Some(identity) = &self.identity {
            config = config.identity(identity.clone());
        }
        let host = endpoint
            .uri()
            .host()
            .unwrap_or_default()
            .trim_matches(['[', ']']);
        config = config.domain_name(self.tls_name.as_deref().unwrap_or(host));
        (endpoint.tls_config(config))
            .map_err(|error| bad_setting(format!("cannot set up TLS: {}", root_cause(&error))))
    }
}

#[cfg(unix)]
async fn connect_unix(endpoint: Endpoint, path: PathBuf) -> Result<Channel, tower::BoxError> {
    let connector = tower::service_fn(move |_| {
        let socket = tokio::net::UnixStream::connect(path.clone());
        async { socket.await.map(hyper_util::rt::TokioIo::new) }
    });
    Ok(endpoint.connect_with_connector(connector).await?)
}

#[cfg(not(unix))]
async fn connect_unix(_: Endpoint, _: PathBuf) -> Result<Channel, tower::BoxError> {
    Err("this system has no Unix sockets".into())
}

fn bearer(token: &str) -> Result<AsciiMetadataValue, ClientError> {
    let mut value = AsciiMetadataValue::try_from(format!("Bearer {token}"))
        .map_err(|_| bad_setting("the token has a character that no header can carry".into()))?;
    value.set_sensitive(true);
    Ok(value)
}

fn bad_setting(message: String) -> ClientError {
    ClientError::new(ClientErrorKind::Settings, message)
}

/// Leaves out the token and the key.
impl fmt::Debug for ClientBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("ClientBuilder")
            .field("address", &self.address))
        .finish_non_exhaustive()
    }
}
