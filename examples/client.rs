//! Streams a million duels through a server, and prints those that are lost.
//!
//! ```sh
//! cargo run --release --example client -- localhost:50051
//! ```

use grundy::{Client, ClientError, Query};

#[tokio::main]
async fn main() -> Result<(), ClientError> {
    let address = std::env::args().nth(1);
    let client = Client::connect(address.as_deref().unwrap_or("localhost:50051")).await?;

    let mut answers = client.evaluate((0..1_000_000).map(Query::digits_duel));
    let mut n = 0;
    while let Some(answer) = answers.next().await {
        if answer?.value() == Ok(0) {
            println!("{n}");
        }
        n += 1;
    }
    Ok(())
}
