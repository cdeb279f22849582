//! A block of values, in one call.

use prost::Message;

use super::{Client, ClientError};
use crate::Tabulation;
use crate::oracle::tabulate;
use crate::wire::{Size, proto as pb};

impl Client {
    /// Like [`Oracle::tabulate`](crate::Oracle::tabulate), for as many values as the server's limit
    /// on a reply allows. A refusal is an error of the kind [`Refused`](super::ClientErrorKind::Refused).
    ///
    /// ```no_run
    /// # async fn run() -> Result<(), grundy::ClientError> {
    /// let client = grundy::Client::connect("localhost:50051").await?;
    /// assert_eq!(client.tabulate(&["kayles"], &[1000]).await?.period, Some(12));
    /// # Ok(())
    /// # }
    /// ```
    pub async fn tabulate(&self, rules: &[&str], to: &[u64]) -> Result<Tabulation, ClientError> {
        let (link, count) = (&self.link, tabulate::count(to)?);
        let request = pb::TabulateRequest {
            rules: rules.iter().map(|&rule| rule.to_owned()).collect(),
            to: to.to_vec(),
        };
        link.limits.check(Size {
            bytes: request.encoded_len() as u64,
            ..Size::EMPTY
        })?;
        let response = link.tabulate(request, count).await?;
        Tabulation::from_message(response, count).ok_or_else(|| link.unreadable())
    }
}
