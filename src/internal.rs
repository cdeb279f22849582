//! For this package's own binary, tests, benchmarks and Python module. It changes without notice.

#[cfg(feature = "cli")]
pub use self::serving::*;
#[cfg(feature = "json")]
pub use crate::wire::{
    json::{read_message, read_outputs, read_query, value::Value},
    text::BadInput,
};

#[cfg(feature = "cli")]
mod serving {
    use bytes::Bytes;

    use crate::Oracle;
    use crate::batch::Shape;
    pub use crate::cli::main;
    use crate::server::{self, Settings};
    use crate::wire::{Limits, rows};
    pub use crate::wire::{MAX_FRAME_BYTES, proto};

    /// tonic's server with the HTTP/2 settings of a plain `grundy serve`.
    pub fn transport() -> tonic::transport::Server {
        server::transport(&Settings::DEFAULT)
    }

    /// The queries of an encoded `EvaluateRequest` as the server reads them, if it can.
    pub fn decode_rows(request: &[u8]) -> Option<proto::EvaluateRequest> {
        let mut decoded = rows::options(request).ok()?;
        let read = rows::for_each_query(request, |query, _| {
            rows::survey(query, &mut |_| {})?;
            rows::decode_query(query).map(|query| decoded.queries.push(query))
        });
        read.ok().map(|()| decoded)
    }

    /// The server's work on an encoded `EvaluateRequest`, or why it would not answer the batch.
    pub fn answer_rows(oracle: &Oracle, request: Bytes) -> Result<Vec<u8>, String> {
        (Shape::Rows.plan(request, &Limits::DEFAULT))
            .and_then(|batch| Ok(batch.assemble(batch.answer(oracle)?).concat()))
            .map_err(|fault| format!("{fault:?}"))
    }
}
