//! The flags that reach a server.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::cli::Failure;
use crate::server::read_tokens;
use crate::{ClientBuilder, Compression};

#[derive(Args)]
pub struct Remote {
    /// Ask the server at HOST:PORT, https://HOST:PORT or unix:PATH. The output is the same
    #[arg(long, env = "GRUNDY_SERVER", value_name = "ADDR")]
    pub server: Option<String>,

    /// Use TLS, and trust these PEM authorities in place of the system's
    #[arg(long, env = "GRUNDY_CLIENT_TLS_CA", value_name = "FILE")]
    tls_ca: Option<PathBuf>,

    /// Use TLS, and show this PEM certificate chain
    #[arg(
        long,
        env = "GRUNDY_CLIENT_TLS_CERT",
        value_name = "FILE",
        requires = "tls_key"
    )]
    tls_cert: Option<PathBuf>,

    /// The certificate's PEM private key
    #[arg(
        long,
        env = "GRUNDY_CLIENT_TLS_KEY",
        value_name = "FILE",
        requires = "tls_cert"
    )]
    tls_key: Option<PathBuf>,

    /// Use TLS, and expect this name in the server's certificate [default: the address's host]
    #[arg(long, env = "GRUNDY_CLIENT_TLS_NAME", value_name = "NAME")]
    tls_name: Option<String>,

    /// Send the first bearer token in this file
    #[arg(long, env = "GRUNDY_CLIENT_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,

    /// Compress requests, which pays only on a slow network
    #[arg(long, env = "GRUNDY_CLIENT_COMPRESS", value_name = "METHOD")]
    compress: Option<Method>,

    /// How long to go on resending a batch after the server or the connection fails
    #[arg(
        long,
        env = "GRUNDY_CLIENT_RETRY_FOR",
        value_name = "TIME",
        default_value = "30s"
    )]
    retry_for: humantime::Duration,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    Gzip,
    Zstd,
}

impl Remote {
    pub fn configure(&self, mut builder: ClientBuilder) -> Result<ClientBuilder, Failure> {
        let read = |path: &Path| {
            std::fs::read(path)
                .map_err(|error| Failure::Usage(format!("cannot read {}: {error}", path.display())))
        };
        if let Some(ca) = &self.tls_ca {
            builder = builder.tls_ca(read(ca)?);
        }
        if let (Some(cert), Some(key)) = (&self.tls_cert, &self.tls_key) {
            builder = builder.tls_identity(read(cert)?, read(key)?);
        }
        if let Some(name) = &self.tls_name {
            builder = builder.tls_name(name);
        }
        if let Some(path) = &self.token_file {
            let tokens = read_tokens(path).map_err(|error| Failure::Usage(error.to_string()))?;
            builder = builder.token(&tokens[0]);
        }
        if let Some(method) = self.compress {
            builder = builder.compression(match method {
                Method::Gzip => Compression::Gzip,
                Method::Zstd => Compression::Zstd,
            });
        }
        Ok(builder.retry_for(Duration::from(self.retry_for)))
    }
}
