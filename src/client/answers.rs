use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::{fmt, vec};

use futures_util::stream::{self, BoxStream, Stream, StreamExt};

use super::ClientError;
use crate::Answer;

/// The answers to a run of queries, in order. It ends after its first error, and dropping it
/// cancels the batches in flight.
#[must_use = "no query is sent until answers are asked for"]
pub struct Answers<'a> {
    batches: BoxStream<'a, Result<Vec<Answer>, ClientError>>,
    current: vec::IntoIter<Answer>,
}

impl<'a> Answers<'a> {
    pub(super) fn new(
        batches: impl Stream<Item = Result<Vec<Answer>, ClientError>> + Send + 'a,
    ) -> Self {
        Self {
            batches: batches.boxed(),
            current: Vec::new().into_iter(),
        }
    }

    /// The next answer, or `None` after the last.
    pub async fn next(&mut self) -> Option<Result<Answer, ClientError>> {
        StreamExt::next(self).await
    }
}

impl Stream for Answers<'_> {
    type Item = Result<Answer, ClientError>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        loop {
            if let Some(answer) = self.current.next() {
                return Poll::Ready(Some(Ok(answer)));
            }
            match ready!(self.batches.poll_next_unpin(cx)) {
                Some(Ok(batch)) => self.current = batch.into_iter(),
                Some(Err(error)) => {
                    // Later answers would be taken for those of the failed batch.
                    self.batches = stream::empty().boxed();
                    return Poll::Ready(Some(Err(error)));
                }
                None => return Poll::Ready(None),
            }
        }
    }
}

impl fmt::Debug for Answers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answers").finish_non_exhaustive()
    }
}
