//! Keeps recently computed rules for the whole process.
//!
//! It has no lock, so nobody waits for it, and a forked child can use it. Writers replace the whole
//! map, which is short.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use arc_swap::ArcSwap;

use crate::rules::{Computed, Rule};

const BYTES: usize = 64 << 20;
/// What an entry counts for beyond its values. It keeps them to a thousand.
const ENTRY_BYTES: usize = 64 << 10;

/// What replacing a full map costs.
pub const INSERTION_STEPS: u64 = 100_000;

/// A rule, and the work limit that its values end at.
pub type Key = (Rule, u64);
/// Each with the time of its last use.
type Entries = HashMap<Arc<Key>, Arc<(Arc<Computed>, AtomicU64)>>;

static ENTRIES: LazyLock<ArcSwap<Entries>> = LazyLock::new(ArcSwap::default);
/// Counts insertions.
static CLOCK: AtomicU64 = AtomicU64::new(0);

pub fn get(key: &Key) -> Option<Arc<Computed>> {
    let entries = ENTRIES.load();
    let (computed, used) = &**entries.get(key)?;
    used.store(CLOCK.load(Relaxed), Relaxed);
    Some(computed.clone())
}

pub fn insert(key: Key, computed: Arc<Computed>) {
    let (key, now) = (Arc::new(key), CLOCK.fetch_add(1, Relaxed));
    let entry = Arc::new((computed, AtomicU64::new(now)));
    ENTRIES.rcu(|old| {
        let mut others: Vec<_> = old.iter().filter(|(own, _)| **own != key).collect();
        others.sort_by_cached_key(|(_, entry)| !entry.1.load(Relaxed));
        let mut bytes = 0;
        let kept = [(&key, &entry)]
            .into_iter()
            .chain(others)
            .take_while(|(_, entry)| {
                bytes += ENTRY_BYTES + entry.0.values.bytes.len();
                bytes <= BYTES
            });
        kept.map(|(key, entry)| (key.clone(), entry.clone()))
            .collect::<Entries>()
    });
}
