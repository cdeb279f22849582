//! One server, with what is known of it, and the calls that it takes.

use std::fmt;
use std::time::Duration;

use prost::Message;
use tonic::{Response, Status};

use super::caller::Caller;
use super::error::{ClientError, ClientErrorKind};
use super::packer::Row;
use crate::Answer;
use crate::Outputs;
use crate::wire::{Limits, proto as pb};

/// A failure at the start is most likely a wrong setting, and should show at once.
const FIRST_CALL_RETRY: Duration = Duration::from_millis(200);

pub struct Link {
    caller: Caller,
    pub info: pb::GetInfoResponse,
    pub limits: Limits,
}

impl Link {
    pub async fn open(mut caller: Caller, wait_for_server: bool) -> Result<Self, ClientError> {
        let retry_for = caller.retry_for.min(if wait_for_server {
            Duration::MAX
        } else {
            FIRST_CALL_RETRY
        });
        let call = caller.retry(retry_for, 0, |mut stub| {
            let request = caller.request(pb::GetInfoRequest {});
            async move { stub.get_info(request).await }
        });
        let info = call.await?;
        caller.has_answered = true;
        let limits = Limits {
            request_bytes: info.max_request_bytes,
            batch_queries: info.max_batch_queries,
            batch_parts: info.max_batch_parts,
            // A server that knows no rules refuses each such query in its place.
            batch_rules: Some(info.max_batch_rules)
                .filter(|&most| most > 0)
                .unwrap_or(u64::MAX),
            reply_bytes: Some(info.max_reply_bytes)
                .filter(|&most| most > 0)
                .unwrap_or(u64::MAX),
        };
        Ok(Self {
            caller,
            info,
            limits,
        })
    }

    /// Such a server's columns have only values.
    pub fn is_first_release(&self) -> bool {
        self.info.max_reply_bytes == 0
    }

    pub async fn evaluate(
        &self,
        rows: Vec<Row>,
        outputs: Outputs,
    ) -> Result<Vec<Answer>, ClientError> {
        let call = self.caller.retry(
            self.caller.retry_for,
            rows.iter().map(|row| row.size.bytes).sum(),
            |mut stub| {
                let request = self.caller.request(pb::EvaluateRequest {
                    batch_id: 0,
                    queries: rows.iter().map(|row| row.message.clone()).collect(),
                    with_moves: outputs.best_moves,
                    max_winning_moves: outputs.winning_moves,
                });
                async move { stub.evaluate(request).await }
            },
        );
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
        if outputs.winning_moves.is_some() && answers.iter().any(is_uncounted) {
            return Err(self.unsupported("counts and lists of winning moves"));
        }
        Ok(answers)
    }

    /// Sends one batch of columns, as a stream of its own.
    pub async fn evaluate_columns(
        &self,
        request: pb::EvaluateColumnsRequest,
    ) -> Result<pb::evaluate_columns_response::Kind, ClientError> {
        let call = self.caller.retry(
            self.caller.retry_for,
            request.encoded_len() as u64,
            |mut stub| {
                let request = self
                    .caller
                    .request(futures_util::stream::iter([request.clone()]));
                async move {
                    let mut responses = stub.evaluate_columns(request).await?.into_inner();
                    let response = responses.message().await?;
                    // Leaving before the status would reset the stream, which proxies count.
                    let _ = responses.message().await;
                    (response.map(Response::new))
                        .ok_or_else(|| Status::unknown("it sent no response"))
                }
            },
        );
        call.await?.kind.ok_or_else(|| self.unreadable())
    }

    pub fn unreadable(&self) -> ClientError {
        self.failed("it sent an answer that this client cannot read")
    }

    pub fn unsupported(&self, what: &str) -> ClientError {
        let message = format!(
            "the server at {} is too old for {what}; upgrade it",
            self.caller.address
        );
        ClientError::new(ClientErrorKind::Unsupported, message)
    }

    pub fn failed(&self, cause: &str) -> ClientError {
        let message = format!("the server at {} failed: {cause}", self.caller.address);
        ClientError::new(ClientErrorKind::Failed, message)
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.caller.address.fmt(f)
    }
}
