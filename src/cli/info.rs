use clap::Args;

use super::backend::Remote;
use super::{Failure, print};

#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy info
  grundy info --server games.example:50051 --tls-ca ca.pem --timeout 2s

Without --server it asks localhost:50051.")]
pub struct Info {
    #[command(flatten)]
    remote: Remote,
}

impl Info {
    pub fn run(self) -> Result<(), Failure> {
        let (client, _runtime) =
            (self.remote).connect(self.remote.server.as_deref().unwrap_or("localhost:50051"))?;
        let json = serde_json::to_string_pretty(client.info());
        print(json.map_err(|error| Failure::Answer(error.to_string()))? + "\n")
    }
}
