//! Many queries of one kind, given as columns of numbers. There is one file for each kind.

mod boards;
mod duels;
mod products;

pub use boards::RectoggleColumns;
pub(crate) use duels::Duels;
pub(crate) use products::Products;

use super::Cost;
use super::query::Kind;
use crate::games::Refusal;
use crate::nimber::{Field, Word};

/// Columns whose lengths have been checked.
pub trait ColumnKind<W>: Sized {
    const KIND: Kind;

    fn len(&self) -> usize;

    /// Runs of consecutive queries, each as its length and the cost of one of its queries.
    fn costs(&self) -> impl Iterator<Item = (usize, Cost)>;

    /// Takes the first `count` queries off.
    fn split_off(&mut self, count: usize) -> Self;

    /// Fills `out`, which has an entry for each query.
    fn values(&self, field: &Field, out: &mut [W]) -> Result<(), Refusal>;
}

/// Columns of any kind. It is matched once for each call, so inner loops know their kind.
#[derive(Clone, Copy, Debug)]
pub enum Columns<'a, W> {
    Duels(Duels<'a, W>),
    Products(Products<'a, W>),
    Boards(RectoggleColumns<'a, W>),
}

/// Evaluates `$body` for whichever kind it is. `$wrap` makes `Columns` of that kind again.
macro_rules! with_kind {
    ($columns:expr, |$it:pat_param, $wrap:pat_param| $body:expr) => {
        with_kind!($columns, $it, $wrap, $body, Duels Products Boards)
    };
    ($columns:expr, $it:pat, $wrap:pat, $body:expr, $($kind:ident)*) => {
        match $columns {
            $(Columns::$kind($it) => {
                let $wrap = Columns::<W>::$kind;
                $body
            })*
        }
    };
}

impl<W: Word> Columns<'_, W> {
    pub fn kind(&self) -> Kind {
        fn of<W, K: ColumnKind<W>>(_: &K) -> Kind {
            K::KIND
        }
        with_kind!(self, |it, _| of(it))
    }

    pub fn len(&self) -> usize {
        with_kind!(self, |it, _| it.len())
    }

    /// Takes off as many queries as stay within `limit`, and at least one if there is one.
    pub fn split_off(&mut self, limit: Cost) -> (Self, Cost) {
        with_kind!(self, |it, wrap| {
            let (count, cost) = front(it.costs(), limit);
            (wrap(it.split_off(count)), cost)
        })
    }

    pub(super) fn values(&self, field: &Field, out: &mut [W]) -> Result<(), Refusal> {
        with_kind!(self, |it, _| it.values(field, out))
    }
}

fn front(runs: impl Iterator<Item = (usize, Cost)>, limit: Cost) -> (usize, Cost) {
    let (mut count, mut cost) = (0, Cost::default());
    for (len, each) in runs {
        let whole = cost.plus(len as u64, each);
        if !whole.is_within(limit) {
            let more = cost.room(each, limit).max((count == 0).into());
            return (count + more as usize, cost.plus(more, each));
        }
        (count, cost) = (count + len, whole);
    }
    (count, cost)
}

fn take<'a, T>(column: &mut &'a [T], count: usize) -> &'a [T] {
    let front;
    (front, *column) = column.split_at(count);
    front
}

fn check_len<W>(name: &str, column: &[W], source: &str, expected: u128) -> Result<(), Refusal> {
    match column.len() {
        len if len as u128 == expected => Ok(()),
        len => Err(Refusal::invalid(format!(
            "{name} has {len} entries but {source} {expected}"
        ))),
    }
}
