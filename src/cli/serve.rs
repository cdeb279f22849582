use clap::Args;

use super::Failure;
use super::local::Local;
use crate::server::{self, Config};

#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy serve
  grundy serve --listen unix:/run/grundy.sock --metrics-listen localhost:9464
  grundy serve --listen 0.0.0.0:50051 --tls-cert cert.pem --tls-key key.pem --token-file tokens

SIGHUP reloads the table, certificates and tokens. SIGTERM and Ctrl-C shut down gracefully.")]
pub struct Serve {
    #[command(flatten)]
    local: Local,

    #[command(flatten)]
    config: Box<Config>,
}

impl Serve {
    pub fn run(self) -> Result<(), Failure> {
        let local = self.local.pinned();
        Ok(server::run(*self.config, move || local.oracle())?)
    }
}
