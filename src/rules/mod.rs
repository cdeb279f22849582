//! Games that are given by a rule, and their sequences of values.
//!
//! The build script mounts this folder too, so it may not name anything else in the crate.

pub mod catalog;
mod generator;
mod period;
mod rule;
mod sequence;
mod set;
mod splitting;
mod subtraction;

pub use generator::{Generator, LARGEST_SIZE};
pub use rule::{NamedAxis, Rule};
pub use sequence::{Period, Sequence};
pub use set::Set;
