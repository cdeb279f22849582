//! Calls: routing, the methods, and gRPC's framing in both directions.

mod call;
mod inbox;
mod outbox;
mod patience;
mod router;
mod service;

pub use router::Router;
pub use service::NAME;
