//! Finds the real cause of a failed call, and the remedy that fits it.

use std::error::Error;
use std::time::Duration;

use tonic::{Code, Status};

use super::error::{ClientError, ClientErrorKind, Remedy, root_cause};

pub struct Diagnosis {
    pub error: ClientError,
    /// Whether another attempt could succeed.
    pub may_pass: bool,
}

/// What the client knows of its own call.
pub struct Facts<'a> {
    pub address: &'a str,
    pub uses_tls: bool,
    pub has_token: bool,
    pub has_identity: bool,
    pub has_answered: bool,
}

/// Words of rustls's errors, which reach us only as text, with what they mean.
const TLS_FAULTS: [(&str, &str, Option<Remedy>); 7] = [
    (
        "CaUsedAsEndEntity",
        "its certificate is marked as an authority's; make it again with `openssl req -x509 \
         -addext basicConstraints=critical,CA:FALSE -addext subjectAltName=DNS:NAME`",
        None,
    ),
    (
        "UnknownIssuer",
        "its certificate is not signed by a trusted authority",
        Some(Remedy::GiveAuthority),
    ),
    (
        "CertificateRequired",
        "it requires a client certificate",
        Some(Remedy::GiveIdentity),
    ),
    (
        "UnknownCA",
        "it requires a client certificate from another authority",
        Some(Remedy::GiveIdentity),
    ),
    (
        "DecryptError",
        "it requires a client certificate from another authority",
        Some(Remedy::GiveIdentity),
    ),
    ("InvalidContentType", "it does not speak TLS", None),
    (
        "not valid for name",
        "its certificate is for another name",
        Some(Remedy::GiveName),
    ),
];

impl Facts<'_> {
    pub fn silence(&self, time: Duration) -> Diagnosis {
        let cause = format!("it did not answer within {time:.1?}");
        self.unreachable(&cause, Some(Remedy::WaitLonger))
    }

    pub fn explain(&self, status: &Status) -> Diagnosis {
        let (address, message) = (self.address, status.message());
        if let Some(source) = status.source() {
            return self.transport(&root_cause(source));
        }
        // Our own server's words would add nothing, but a proxy's do.
        let detail = if message.contains("HTTP") {
            format!(": {message}")
        } else {
            String::new()
        };
        let (kind, remedy, what) = match (status.code(), self.has_token) {
            (Code::Unavailable, _) => return self.unreachable(message, None),
            (Code::Unauthenticated, false) => (
                ClientErrorKind::Unauthenticated,
                Some(Remedy::GiveToken),
                format!("wants a token{detail}"),
            ),
            (Code::Unauthenticated, true) => (
                ClientErrorKind::Unauthenticated,
                None,
                format!("rejected the token{detail}"),
            ),
            (code, _) => (
                ClientErrorKind::Failed,
                None,
                format!("failed: {code:?}: {message}"),
            ),
        };
        // A replica that dies in mid-call shows as any of the first three, by way of a proxy's reset.
        use Code::{Cancelled, DeadlineExceeded, Internal, ResourceExhausted, Unknown};
        Diagnosis {
            error: ClientError::new(kind, format!("the server at {address} {what}")).with(remedy),
            may_pass: matches!(
                status.code(),
                Unknown | Internal | Cancelled | ResourceExhausted | DeadlineExceeded
            ),
        }
    }

    fn transport(&self, cause: &str) -> Diagnosis {
        let has = |words: &[&str]| words.iter().any(|word| cause.contains(word));
        if let Some((_, meaning, remedy)) = TLS_FAULTS.iter().find(|fault| has(&[fault.0])) {
            return self.unreachable(&format!("{meaning} ({cause})"), *remedy);
        }
        // In TLS 1.3 the server's alert follows the handshake, and our first write can beat it.
        let hung_up = !self.has_answered && has(&["closed", "broken pipe", "reset", "canceled"]);
        if hung_up && self.uses_tls {
            let whose = if self.has_identity {
                " from another authority"
            } else {
                ""
            };
            let cause = format!(
                "it hung up, as it does if it requires a client certificate{whose} ({cause})"
            );
            return self.unreachable(&cause, Some(Remedy::GiveIdentity));
        }
        let remedy = if has(&["refused", "No such file"]) {
            Some(Remedy::StartServer)
        } else {
            (!self.uses_tls && (hung_up || has(&["frame"]))).then_some(Remedy::UseTls)
        };
        self.unreachable(cause, remedy)
    }

    fn unreachable(&self, cause: &str, remedy: Option<Remedy>) -> Diagnosis {
        let message = format!("cannot reach a server at {}: {cause}", self.address);
        let error = ClientError::new(ClientErrorKind::Unreachable, message).with(remedy);
        Diagnosis {
            error,
            may_pass: true,
        }
    }
}
