use std::error::Error;

/// A server could not be asked. A refused query is not an error: it is an
/// [`Answer`](crate::Answer).
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ClientError {
    kind: ClientErrorKind,
    message: String,
}

/// The kinds of [`ClientError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClientErrorKind {
    /// The address, a certificate or the token is not well formed.
    Settings,
    /// No connection could be made, or none lasted.
    Unreachable,
    /// The server wants a token, or another one.
    Unauthenticated,
    /// The server answered, but not with answers.
    Failed,
}

impl ClientError {
    /// What kind of failure this is.
    pub fn kind(&self) -> ClientErrorKind {
        self.kind
    }

    pub(super) fn new(kind: ClientErrorKind, message: String) -> Self {
        Self { kind, message }
    }

    pub(super) fn unreachable(address: &str, cause: &str) -> Self {
        let message = format!("cannot reach a server at {address}: {cause}");
        Self::new(ClientErrorKind::Unreachable, message)
    }

    pub(crate) fn stopped(task: tokio::task::JoinError) -> Self {
        Self::new(ClientErrorKind::Failed, format!("the call stopped: {task}"))
    }
}

/// The outer layers of a transport error all say "transport error".
pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.last().unwrap_or(error).to_string()
}
