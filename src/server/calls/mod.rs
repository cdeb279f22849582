//! Calls: routing, the methods, and gRPC's framing in both directions.

mod call;
mod inbox;
mod outbox;
mod router;
mod service;
mod stall;

pub use router::Router;
pub use service::NAME;
