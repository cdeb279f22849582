//! The rules that a batch names.

use std::collections::HashSet;

use crate::games::sequences;
use crate::rules::Rule;

/// Enough to keep a computation off the network threads, and off those for quick work.
const COMPUTING_NANOS: u64 = 10_000_000;

#[derive(Default)]
pub struct RuleTexts(HashSet<Box<[u8]>>);

impl RuleTexts {
    pub fn len(&self) -> u64 {
        self.0.len() as u64
    }

    /// Notes a rule, and gives what its first use in the batch may cost.
    pub fn add(&mut self, text: &[u8]) -> u64 {
        if self.0.contains(text) {
            return 0;
        }
        self.0.insert(text.into());
        match str::from_utf8(text).map(str::parse::<Rule>) {
            Ok(Ok(rule)) if !sequences::is_always_at_hand(&rule) => COMPUTING_NANOS,
            _ => 0,
        }
    }
}
