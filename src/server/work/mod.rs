//! The way from a whole request to a whole reply: its memory, and the threads that it runs on.

pub mod budget;
pub mod compression;
pub mod lanes;
pub mod message;
mod parts;
pub mod scheduler;
mod turn;
