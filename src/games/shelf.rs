//! The computed rules that one batch has in hand, so that it computes each of them once.
//!
//! What is on the shelf or in the cache only saves time. It changes no answer and no refusal.

use std::collections::HashMap;
use std::sync::Arc;

use super::cache;
use super::custom::Stock;
use crate::meter::{Halt, Meter, Moment, QUERY_BYTES};
use crate::rules::{Computed, Rule};

/// The largest size that is computed on demand. Its values take at most 16 MiB.
pub const LARGEST_COMPUTED: u64 = (1 << 22) - 1;
/// What a rule takes beyond its values.
const ENTRY_BYTES: u64 = 4 << 10;

#[derive(Default)]
pub struct Shelf {
    entries: HashMap<Rule, Entry>,
    /// Numbers the current query.
    query: u64,
    /// Set once values that were longer than a query needed have overfilled it.
    shuns_cache: bool,
    bytes: u64,
    pub stock: Stock,
    /// Changes when values that the current query may hold are replaced.
    pub revision: u64,
    /// How many values have been computed for it.
    pub computed_values: u64,
}

#[derive(Default)]
struct Entry {
    computed: Option<Arc<Computed>>,
    /// The last query that used it, and the bytes that its meter counted.
    query: u64,
    held: u64,
}

impl Entry {
    fn bytes(&self) -> u64 {
        (self.computed.as_ref()).map_or(0, |it| ENTRY_BYTES + it.values.bytes.len() as u64)
    }
}

impl Shelf {
    pub fn start_query(&mut self) {
        self.query += 1;
        self.stock.start_query();
    }

    pub fn bytes(&self) -> u64 {
        self.bytes + self.stock.bytes
    }

    /// The custom rules, with the memory to compute them.
    pub fn for_custom(&mut self, meter: &mut Meter) -> Result<&mut Stock, Halt> {
        self.stock.hold(meter)?;
        if self.bytes > QUERY_BYTES - Stock::COMPUTING_BYTES {
            self.entries.retain(|_, entry| entry.query == self.query);
            self.bytes = self.entries.values().map(Entry::bytes).sum();
        }
        Ok(&mut self.stock)
    }

    /// Values that reach `size`, or else all that there can be within the meter's limit.
    pub fn values(
        &mut self,
        meter: &mut Meter,
        rule: &Rule,
        size: u64,
    ) -> Result<Arc<Computed>, Halt> {
        let will_do = |it: &Computed| size <= it.values.reach() || it.end.is_some();
        let entry = match self.entries.get_mut(rule) {
            Some(entry) => entry,
            None => self.entries.entry(rule.clone()).or_default(),
        };
        if entry.query != self.query {
            (entry.query, entry.held) = (self.query, 0);
        }
        let (own, before) = (entry.computed.clone(), entry.bytes());
        let computed = match own {
            Some(own) if will_do(&own) => own,
            own => {
                let key = cache::Key::Sequence(rule.clone(), meter.limit());
                let cached = cache::get(&key).filter(|_| !self.shuns_cache);
                let computed = match own
                    .into_iter()
                    .chain(cached)
                    .max_by_key(|it| (will_do(it), it.values.len()))
                {
                    Some(earlier) if will_do(&earlier) => earlier,
                    earlier => compute(
                        meter,
                        (rule, key),
                        size,
                        earlier.as_deref(),
                        &mut self.computed_values,
                    )?,
                };
                self.revision += u64::from(entry.held > 0);
                entry.computed = Some(computed.clone());
                computed
            }
        };
        let more = (ENTRY_BYTES + computed.bytes_for(size)).saturating_sub(entry.held);
        entry.held += more;
        self.bytes = self.bytes + entry.bytes() - before;
        let held = meter.hold(more);
        self.make_room();
        held.map(|()| computed)
    }

    fn make_room(&mut self) {
        if self.bytes() > QUERY_BYTES {
            self.stock.drop_idle();
        }
        while self.bytes > QUERY_BYTES {
            // Dropping the latest keeps the most for a batch that goes round its rules.
            let idle = self
                .entries
                .iter()
                .filter(|(_, entry)| entry.query != self.query);
            let Some((rule, _)) = idle.max_by_key(|(_, entry)| entry.query) else {
                return self.drop_long_values();
            };
            self.bytes -= self
                .entries
                .remove(&rule.clone())
                .map_or(0, |entry| entry.bytes());
        }
    }

    /// The current query computes these again, only as far as it needs them.
    fn drop_long_values(&mut self) {
        for entry in self
            .entries
            .values_mut()
            .filter(|entry| entry.bytes() > entry.held)
        {
            self.bytes -= entry.bytes();
            (entry.computed, self.shuns_cache) = (None, true);
            self.revision += 1;
        }
    }
}

fn compute(
    meter: &mut Meter,
    (rule, key): (&Rule, cache::Key),
    size: u64,
    earlier: Option<&Computed>,
    count: &mut u64,
) -> Result<Arc<Computed>, Halt> {
    meter.look(Moment::BeforeRule)?;
    meter.tick(cache::INSERTION_STEPS)?;
    let computed = Arc::new(Computed::reaching(
        rule,
        (size, LARGEST_COMPUTED),
        earlier,
        meter,
    )?);
    *count += computed
        .values
        .len()
        .saturating_sub(earlier.map_or(0, |it| it.values.len()));
    cache::insert(key, computed.clone(), computed.values.bytes.len() as u64);
    Ok(computed)
}
