//! Finds a rule's values: in the table, in the embedded table, or by computing them.
//!
//! A computed sequence is a function of the rule and a budget of steps alone, so the cache can
//! change no answer. Small budgets are tried first, so that a small size costs little.

use std::convert::Infallible;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use quick_cache::sync::Cache;
use quick_cache::{OptionsBuilder, Weighter};

use super::{Refusal, Work};
use crate::nimber::Arithmetic;
use crate::rules::{Generator, LARGEST_SIZE, Rule, Sequence};

const CACHE_BYTES: u64 = 64 << 20;
/// The largest size that is computed on first use. Its values take at most 16 MiB.
const LARGEST_COMPUTED: u64 = (1 << 22) - 1;

type Key = (Rule, u64);
type Computed = Sequence<Arc<[u8]>>;

static CACHE: LazyLock<Cache<Key, Computed, ByBytes>> = LazyLock::new(|| {
    let mut options = OptionsBuilder::new();
    let options = options
        .shards(1)
        .estimated_items_capacity(4096)
        .weight_capacity(CACHE_BYTES)
        .build();
    Cache::with_options(
        options.expect("the options are sound"),
        ByBytes,
        <_>::default(),
        <_>::default(),
    )
});

#[derive(Clone)]
struct ByBytes;

impl Weighter<Key, Computed> for ByBytes {
    /// With room for the largest key.
    fn weight(&self, _: &Key, sequence: &Computed) -> u64 {
        sequence.bytes.len() as u64 + (16 << 10)
    }
}

pub enum Held<'a> {
    Mapped(&'a [u8]),
    Cached(Arc<[u8]>),
}

impl Deref for Held<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(bytes) => bytes,
            Self::Cached(bytes) => bytes,
        }
    }
}

pub type Values<'a> = Sequence<Held<'a>>;

/// Values that reach `size`, or else the furthest that any reach. The rule has no formula.
pub fn find<'a>(
    math: &Arithmetic<'a>,
    work: Work,
    rule: &Rule,
    size: u64,
) -> Result<Values<'a>, u64> {
    let tabled = [math.table, Arithmetic::embedded().table]
        .into_iter()
        .filter_map(|table| table.sequence(rule));
    let budgets = [work.limit() >> 10, work.limit() >> 5, work.limit()].into_iter();
    // Without a period, no budget reaches so far.
    let budgets = budgets.filter(|_| rule.can_be_proved() || size <= LARGEST_COMPUTED);
    let computed = budgets.map(|steps| {
        let compute = || {
            Ok::<_, Infallible>(
                Generator::new(rule)
                    .run(LARGEST_COMPUTED, steps, drop)
                    .map(Arc::from),
            )
        };
        let Ok(sequence) = CACHE.get_or_insert_with(&(rule.clone(), steps), compute);
        sequence.map(Held::Cached)
    });
    let mut reach = 0;
    let mut all = tabled
        .map(|sequence| sequence.map(Held::Mapped))
        .chain(computed);
    let found = all.find(|values| {
        reach = reach.max(values.reach());
        size <= reach
    });
    found.ok_or(reach)
}

pub fn out_of_reach(rule: &Rule, size: u64) -> Refusal {
    let name = Some(rule.to_string()).filter(|name| name.len() <= 60);
    let name = name.as_deref().unwrap_or("RULE");
    Refusal::over_limit(match size {
        ..=LARGEST_SIZE => format!(
            "{size} is past this rule's values within --max-work; add the line `{name} {size}` to the table's catalogue"
        ),
        _ if rule.can_be_proved() => format!(
            "{size} needs a period, and none is proved within --max-work; try the line `{name} 10000000` in the table's catalogue"
        ),
        _ => format!(
            "{size} is past any table: this rule has no provable period, and the catalogue line `{name} N` reaches {LARGEST_SIZE} at most"
        ),
    })
}

/// Whether no size of this rule needs computing, whatever the table and the cache hold.
pub fn is_always_at_hand(rule: &Rule) -> bool {
    rule.has_formula()
        || (Arithmetic::embedded().table.sequence(rule)).is_some_and(|it| it.period.is_some())
}
