//! The values of a whole block of positions under one rule.

mod block;
mod line;

pub(crate) use self::block::Block;
#[cfg(feature = "client")]
pub(crate) use self::block::count;
use super::{Numbers, Oracle};
use crate::games::{Refusal, Work};
use crate::meter::Halt;

/// The value of every position from 0 up to some last one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tabulation {
    /// The values in row-major order: the last parameter or axis changes fastest.
    pub values: Numbers,
    /// For a heap rule or one axis, the period that the values prove. At least 4,096 of them are
    /// looked at, however few were asked for.
    pub period: Option<u64>,
    /// The size from which the period holds, or else 0.
    pub preperiod: u64,
}

impl Oracle {
    /// The values of one heap rule, one custom rule, or one to three axes of coins. `to` has the
    /// last size or coordinate for each parameter or axis.
    ///
    /// ```
    /// let oracle = grundy::Oracle::default();
    /// let kayles = oracle.tabulate(&["kayles"], &[5])?;
    /// assert!(kayles.values.iter().eq([0, 1, 2, 3, 1, 4]));
    /// assert_eq!((kayles.period, kayles.preperiod), (Some(12), 71));
    ///
    /// let products = oracle.tabulate(&["twins", "twins"], &[2, 3])?;
    /// assert!(products.values.iter().eq([0, 0, 0, 0, 0, 1, 2, 3, 0, 2, 3, 1]));
    /// # Ok::<(), grundy::Refusal>(())
    /// ```
    pub fn tabulate(&self, rules: &[&str], to: &[u64]) -> Result<Tabulation, Refusal> {
        self.tabulate_with_progress(rules, to, |_| Ok(()))
    }

    /// Like [`Oracle::tabulate`], for a long job. `progress` is called every few milliseconds, and
    /// can end the job with an error of its own. It hears 0 until the end, and then how many values
    /// there are.
    pub fn tabulate_with_progress<E: From<Refusal>>(
        &self,
        rules: &[&str],
        to: &[u64],
        mut progress: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Tabulation, E> {
        let outcome = self.watched(&mut progress, |work| Tabulation::new(work, rules, to))?;
        let tabulation = outcome.map_err(Refusal::from)??;
        progress(tabulation.values.len()).map(|()| tabulation)
    }
}

impl Tabulation {
    /// `Err` means that the work was stopped.
    pub(crate) fn new(
        work: &mut Work,
        rules: &[&str],
        to: &[u64],
    ) -> Result<Result<Self, Refusal>, Halt> {
        work.attempt(|work| {
            let block = Block::new(work, rules, to, None)?;
            Ok(Self {
                values: block.pack(&mut work.meter)?,
                period: block.period.map(|period| period.length),
                preperiod: block.period.map_or(0, |period| period.start),
            })
        })
    }
}
