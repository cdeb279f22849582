//! For this package's own binary, tests and benchmarks. It changes without notice.

use bytes::Bytes;
use clap::{Args, Command, FromArgMatches};

use crate::Oracle;
pub use crate::cli::main;
use crate::server::{self, Config};
use crate::wire::Limits;
use crate::wire::batch::Shape;
pub use crate::wire::{MAX_FRAME_BYTES, proto};

/// tonic's server with the HTTP/2 settings of a plain `grundy serve`.
pub fn transport() -> tonic::transport::Server {
    let flags = Config::augment_args(Command::new("serve")).get_matches_from(["serve"]);
    server::transport(&Config::from_arg_matches(&flags).expect("the defaults are valid"))
}

/// The server's work on an encoded `EvaluateRequest`, or why it would not answer the batch.
pub fn answer_rows(oracle: &Oracle, request: Bytes) -> Result<Vec<u8>, String> {
    let mut response = Vec::new();
    (Shape::Rows.plan(request, &Limits::DEFAULT))
        .and_then(|batch| batch.answer(oracle, &mut response))
        .map_err(|fault| format!("{fault:?}"))?;
    Ok(response)
}
