//! Makes calls on a connection, and makes them again when they fail.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};
use tonic::metadata::AsciiMetadataValue;
use tonic::transport::Channel;
use tonic::{Code, Request, Response, Status};

use super::error::{ClientError, ClientErrorKind, root_cause};
use super::packer::Row;
use crate::Answer;
use crate::oracle::Wants;
use crate::wire::Limits;
use crate::wire::proto::{self as pb, oracle_client::OracleClient};

pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A failure at the start is most likely a wrong setting, and should show at once.
const FIRST_CALL_RETRY: Duration = Duration::from_millis(200);

pub struct Link {
    pub address: String,
    /// Reconnects by itself on the next call.
    pub stub: OracleClient<Channel>,
    pub authorization: Option<AsciiMetadataValue>,
    pub retry_for: Duration,
    pub limits: Limits,
    /// Whether the server is of the first release, whose columns have only values.
    pub is_first_release: bool,
}

impl Link {
    pub async fn learn_limits(&mut self) -> Result<(), ClientError> {
        let call = self.retry(FIRST_CALL_RETRY.min(self.retry_for), |mut stub| {
            let request = self.request(pb::GetInfoRequest {});
            async move { stub.get_info(request).await }
        });
        let info = (timeout(CONNECT_TIMEOUT, call).await)
            .map_err(|_| ClientError::unreachable(&self.address, "it does not answer"))??;
        self.limits = Limits {
            request_bytes: info.max_request_bytes,
            batch_queries: info.max_batch_queries,
            batch_parts: info.max_batch_parts,
            reply_bytes: Some(info.max_reply_bytes)
                .filter(|&most| most > 0)
                .unwrap_or(u64::MAX),
        };
        self.is_first_release = info.max_reply_bytes == 0;
        Ok(())
    }

    pub async fn evaluate(&self, rows: Vec<Row>, wants: Wants) -> Result<Vec<Answer>, ClientError> {
        let call = self.retry(self.retry_for, |mut stub| {
            let request = self.request(pb::EvaluateRequest {
                batch_id: 0,
                queries: rows.iter().map(|row| row.message.clone()).collect(),
                with_moves: wants.best_move,
                max_winning_moves: wants.winning_moves,
            });
            async move { stub.evaluate(request).await }
        });
        let answers = call.await?.answers;
        if answers.len() != rows.len() {
            let (answers, queries) = (answers.len(), rows.len());
            return Err(self.failed(&format!("it sent {answers} answers to {queries} queries")));
        }
        let read = |(message, row): (pb::Answer, Row)| {
            let mut answer = Answer::from_message(message)?;
            row.wrapped.inspect(|heap| heap.unwrap(&mut answer));
            Some(answer)
        };
        let answers: Option<_> = answers.into_iter().zip(rows).map(read).collect();
        let answers: Vec<_> = answers.ok_or_else(|| self.unreadable())?;
        let is_uncounted =
            |answer: &Answer| (answer.evaluation()).is_some_and(|e| e.winning_move_count.is_none());
        if wants.winning_moves.is_some() && answers.iter().any(is_uncounted) {
            return Err(self.unsupported("counts and lists of winning moves"));
        }
        Ok(answers)
    }

    /// Sends one batch of columns, as a stream of its own.
    pub async fn evaluate_columns(
        &self,
        request: pb::EvaluateColumnsRequest,
    ) -> Result<pb::evaluate_columns_response::Kind, ClientError> {
        let call = self.retry(self.retry_for, |mut stub| {
            let request = self.request(futures_util::stream::iter([request.clone()]));
            async move {
                let mut responses = stub.evaluate_columns(request).await?.into_inner();
                let response = responses.message().await?;
                // Leaving before the status would reset the stream, which proxies count.
                let _ = responses.message().await;
                (response.map(Response::new)).ok_or_else(|| Status::unknown("it sent no response"))
            }
        });
        call.await?.kind.ok_or_else(|| self.unreadable())
    }

    pub fn unreadable(&self) -> ClientError {
        self.failed("it sent an answer that this client cannot read")
    }

    pub fn unsupported(&self, what: &str) -> ClientError {
        let message = format!(
            "the server at {} is too old for {what}; upgrade it",
            self.address
        );
        ClientError::new(ClientErrorKind::Unsupported, message)
    }

    fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(value) = &self.authorization {
            request
                .metadata_mut()
                .insert("authorization", value.clone());
        }
        request
    }

    /// Calls until one succeeds, or until `patience` has passed since the first failure.
    async fn retry<T, F: Future<Output = Result<Response<T>, Status>>>(
        &self,
        patience: Duration,
        call: impl Fn(OracleClient<Channel>) -> F,
    ) -> Result<T, ClientError> {
        let (mut first_failure, mut pause) = (None, FIRST_PAUSE);
        loop {
            let status = match call(self.stub.clone()).await {
                Ok(response) => return Ok(response.into_inner()),
                Err(status) => status,
            };
            let waited = first_failure.get_or_insert_with(Instant::now).elapsed();
            if !may_pass(status.code()) || waited >= patience {
                return Err(self.error(&status));
            }
            // Jitter keeps the clients of a restarted server from returning in step.
            sleep(
                pause
                    .mul_f64(1.0 - fastrand::f64() / 2.0)
                    .min(patience - waited),
            )
            .await;
            pause = (2 * pause).min(LONGEST_PAUSE);
        }
    }

    fn error(&self, status: &Status) -> ClientError {
        match (status.code(), status.source()) {
            (_, Some(transport)) => ClientError::unreachable(&self.address, &root_cause(transport)),
            (Code::Unavailable, _) => ClientError::unreachable(&self.address, status.message()),
            (Code::Unauthenticated, _) => ClientError::new(
                ClientErrorKind::Unauthenticated,
                format!("the server at {} wants a valid token", self.address),
            ),
            (code, _) => self.failed(&format!("{code:?}: {}", status.message())),
        }
    }

    pub fn failed(&self, cause: &str) -> ClientError {
        let message = format!("the server at {} failed: {cause}", self.address);
        ClientError::new(ClientErrorKind::Failed, message)
    }
}

/// A replica that dies in mid-call shows as any of the first four, by way of a proxy's reset.
fn may_pass(code: Code) -> bool {
    use Code::{Cancelled, Internal, ResourceExhausted, Unavailable, Unknown};
    matches!(
        code,
        Unavailable | Unknown | Internal | Cancelled | ResourceExhausted
    )
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.address.fmt(f)
    }
}
