//! Keeps recently computed rules for the whole process.
//!
//! It has no lock, so nobody waits for it, and a forked child can use it. Writers replace the whole
//! map, which is short.

use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use arc_swap::ArcSwap;

use crate::rules::Rule;

const BYTES: u64 = 64 << 20;
/// What an entry counts for beyond its values. It keeps them to a thousand.
const ENTRY_BYTES: u64 = 64 << 10;

/// What replacing a full map costs.
pub const INSERTION_STEPS: u64 = 100_000;

#[derive(PartialEq, Eq, Hash)]
pub enum Key {
    /// A rule, and the work limit that its values end at.
    Sequence(Rule, u64),
    /// A custom rule's block.
    Block(Arc<str>),
    /// What searches have found for a custom rule.
    Found(Arc<str>),
}

struct Entry {
    values: Arc<dyn Any + Send + Sync>,
    bytes: u64,
    /// The time of its last use.
    used: AtomicU64,
}

type Entries = HashMap<Arc<Key>, Arc<Entry>>;

static ENTRIES: LazyLock<ArcSwap<Entries>> = LazyLock::new(ArcSwap::default);
/// Counts insertions.
static CLOCK: AtomicU64 = AtomicU64::new(0);

pub fn get<T: Any + Send + Sync>(key: &Key) -> Option<Arc<T>> {
    let entries = ENTRIES.load();
    let entry = entries.get(key)?;
    entry.used.store(CLOCK.load(Relaxed), Relaxed);
    entry.values.clone().downcast().ok()
}

pub fn insert(key: Key, values: Arc<dyn Any + Send + Sync>, bytes: u64) {
    let (key, now) = (Arc::new(key), CLOCK.fetch_add(1, Relaxed));
    let entry = Arc::new(Entry {
        values,
        bytes,
        used: AtomicU64::new(now),
    });
    ENTRIES.rcu(|old| {
        let mut others: Vec<_> = old.iter().filter(|(own, _)| **own != key).collect();
        others.sort_by_cached_key(|(_, entry)| !entry.used.load(Relaxed));
        let mut bytes = 0;
        let kept = [(&key, &entry)]
            .into_iter()
            .chain(others)
            .take_while(|(_, entry)| {
                bytes += ENTRY_BYTES + entry.bytes;
                bytes <= BYTES
            });
        kept.map(|(key, entry)| (key.clone(), entry.clone()))
            .collect::<Entries>()
    });
}
