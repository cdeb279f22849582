//! Makes calls, each attempt with a deadline, and makes them again when they fail.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};
use tonic::metadata::AsciiMetadataValue;
use tonic::{Request, Response, Status};

use super::ClientError;
use super::connection::{Connection, Stub};
use super::diagnosis::{Diagnosis, Facts};

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Caller {
    pub address: String,
    pub connection: Connection,
    pub authorization: Option<AsciiMetadataValue>,
    pub retry_for: Duration,
    pub timeout: Option<Duration>,
    pub has_identity: bool,
    pub has_answered: bool,
}

impl Caller {
    pub fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(value) = &self.authorization {
            request
                .metadata_mut()
                .insert("authorization", value.clone());
        }
        request
    }

    fn facts(&self) -> Facts<'_> {
        Facts {
            address: &self.address,
            uses_tls: self.connection.uses_tls(),
            has_identity: self.has_identity,
            has_answered: self.has_answered,
            has_token: self.authorization.is_some(),
        }
    }

    /// Calls until one succeeds, or until `retry_for` has passed since the first failure. `more_time`
    /// lengthens the default timeout.
    pub async fn retry<T, F: Future<Output = Result<Response<T>, Status>>>(
        &self,
        retry_for: Duration,
        more_time: Duration,
        call: impl Fn(Stub) -> F,
    ) -> Result<T, ClientError> {
        let whole = self.timeout.unwrap_or(DEFAULT_TIMEOUT + more_time);
        let (mut first_failure, mut pause, mut time) = (None, FIRST_PAUSE, whole);
        loop {
            let attempt = timeout(time, call(self.connection.stub())).await;
            let timed_out = attempt.is_err();
            let Diagnosis { error, may_pass } = match attempt {
                Ok(Ok(response)) => return Ok(response.into_inner()),
                Ok(Err(status)) => self.facts().explain(&status),
                Err(_) => {
                    self.connection.abandon();
                    self.facts().silence(whole)
                }
            };
            let left =
                retry_for.saturating_sub(first_failure.get_or_insert_with(Instant::now).elapsed());
            if !may_pass || left.is_zero() {
                return Err(error);
            }
            // A server that has been silent once is not waited for beyond `retry_for`.
            time = if timed_out {
                whole.min(left.max(LONGEST_PAUSE))
            } else {
                whole
            };
            // Jitter keeps the clients of a restarted server from returning in step.
            sleep(pause.mul_f64(1.0 - fastrand::f64() / 2.0).min(left)).await;
            pause = (2 * pause).min(LONGEST_PAUSE);
        }
    }
}
