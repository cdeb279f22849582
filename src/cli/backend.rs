//! Where a command's queries are answered: in this process, or by a server.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};
use futures_util::{TryStreamExt, stream};
use tokio::runtime::Runtime;

use super::Failure;
use super::local::Local;
use crate::server::read_tokens;
use crate::wire::Limits;
use crate::{Answer, Client, ClientBuilder, ClientError, Compression, Evaluation, Oracle, Query};

#[derive(Args)]
pub struct BackendArgs {
    #[command(flatten, next_help_heading = "In process")]
    local: Local,

    #[command(flatten, next_help_heading = "Through a server")]
    remote: Remote,
}

#[derive(Args)]
struct Remote {
    /// Ask the server at HOST:PORT, https://HOST:PORT or unix:PATH. The output is the same
    #[arg(long, env = "GRUNDY_SERVER", value_name = "ADDR")]
    server: Option<String>,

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

#[derive(Clone)]
pub enum Backend {
    Local(Oracle),
    Remote(Client, Arc<Runtime>),
}

/// Answers to come. A server is already working on them; this process starts when called.
pub type Pending<T> = Box<dyn FnOnce() -> Result<Vec<T>, Failure> + Send>;

impl BackendArgs {
    pub fn open(&self) -> Result<Backend, Failure> {
        let Some(address) = &self.remote.server else {
            return Ok(Backend::Local(self.local.oracle()?));
        };
        let builder = self.remote.configure(Client::builder(address))?;
        let runtime = Runtime::new()
            .map_err(|error| Failure::Usage(format!("cannot start the client: {error}")))?;
        let client = runtime.block_on(builder.connect())?;
        Ok(Backend::Remote(client, Arc::new(runtime)))
    }
}

impl Remote {
    fn configure(&self, mut builder: ClientBuilder) -> Result<ClientBuilder, Failure> {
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

impl Backend {
    pub fn answers(&self, queries: Vec<Query>, with_moves: bool) -> Pending<Answer> {
        match self.clone() {
            Self::Local(oracle) => Box::new(move || {
                let oracle = oracle.with_moves(with_moves);
                let rows = oracle.rows();
                // A server's default limit holds here too, so that the output is the same.
                let answer = |query: &Query| {
                    (Limits::DEFAULT.check_parts(query.parts()))
                        .map_or_else(Answer::Refusal, |()| rows.answer(query))
                };
                Ok(queries.iter().map(answer).collect())
            }),
            Self::Remote(client, runtime) => {
                let batches = client
                    .with_moves(with_moves)
                    .exchange(stream::iter(queries));
                let task = runtime.spawn(batches.try_concat());
                Box::new(move || Ok(runtime.block_on(task).map_err(ClientError::stopped)??))
            }
        }
    }

    /// The evaluation of a valid position, with its best move.
    pub fn evaluate(&self, query: Query) -> Result<Evaluation, Failure> {
        let answers = self.answers(vec![query], true)()?;
        evaluation(&answers[0]).cloned()
    }

    pub fn duel_values(&self, n: Vec<u64>) -> Pending<u64> {
        match self.clone() {
            Self::Local(oracle) => Box::new(move || Ok(oracle.digits_duel_column(&n))),
            Self::Remote(..) => self.values(n.into_iter().map(Query::digits_duel)),
        }
    }

    pub fn products(&self, pairs: Vec<[u64; 2]>) -> Pending<u64> {
        match self.clone() {
            Self::Local(oracle) => Box::new(move || {
                let column = |side: usize| pairs.iter().map(|pair| pair[side]).collect::<Vec<_>>();
                (oracle.nim_product_column(&column(0), &column(1))).map_err(unexpected)
            }),
            Self::Remote(..) => self.values(pairs.into_iter().map(|[a, b]| Query::multiply(a, b))),
        }
    }

    fn values(&self, queries: impl Iterator<Item = Query>) -> Pending<u64> {
        let pending = self.answers(queries.collect(), false);
        Box::new(|| {
            pending()?
                .iter()
                .map(|a| a.value().map_err(unexpected))
                .collect()
        })
    }
}

/// For the answer to a position that is known to be valid.
pub fn evaluation(answer: &Answer) -> Result<&Evaluation, Failure> {
    answer.value().map_err(unexpected)?;
    answer
        .evaluation()
        .ok_or_else(|| unexpected("it is not an evaluation"))
}

fn unexpected(cause: impl ToString) -> Failure {
    Failure::Answer(cause.to_string())
}
