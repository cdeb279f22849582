use super::form::Form;

use super::{ColumnKind, check_len, take};
use crate::games::{Coins, Game, GameKind, Refusal, Work, coins};
use crate::nimber::Word;
use crate::oracle::query::Kind;
use crate::oracle::{Cost, Outputs};

/// So many coins are multiplied at once, whichever positions they belong to.
const BLOCK: usize = 512;

#[derive(Clone, Copy, Debug)]
pub struct CoinColumns<'a, W> {
    pub axes: &'a [String],
    pub head_counts: &'a [W],
    pub heads: &'a [W],
}

impl<'a, W: Word> CoinColumns<'a, W> {
    pub fn new(axes: &'a [String], head_counts: &'a [W], heads: &'a [W]) -> Result<Self, Refusal> {
        let each = coins::parse_axes(axes)?.len() as u128;
        let coins: u128 = head_counts
            .iter()
            .map(|count| u128::from(count.get()))
            .sum();
        check_len(
            "heads",
            heads,
            "head_counts and axes call for",
            coins * each,
        )?;
        Ok(Self {
            axes,
            head_counts,
            heads,
        })
    }

    fn positions(mut self) -> impl Iterator<Item = &'a [W]> {
        (self.head_counts.iter())
            .map(move |count| take(&mut self.heads, count.get() as usize * self.axes.len()))
    }
}

impl<W: Word> ColumnKind<W> for CoinColumns<'_, W> {
    fn kind(&self) -> Kind {
        Kind::Game(GameKind::Coins)
    }

    fn len(&self) -> usize {
        self.head_counts.len()
    }

    fn form(&self) -> Form {
        Form::like::<W>(None)
    }

    fn costs(&self, _: Outputs) -> impl Iterator<Item = (usize, Cost)> {
        let cost = |numbers: u64| Cost {
            nanos: 10 + numbers * u64::from(8 + 2 * (numbers | 1).ilog2()),
            request: (1 + numbers) * size_of::<W>() as u64,
            reply: 0,
            scratch: 4 * numbers,
        };
        self.positions()
            .map(move |heads| (1, cost(heads.len() as u64)))
    }

    fn rule_texts(&self) -> impl Iterator<Item = &str> {
        self.axes.iter().map(String::as_str)
    }

    fn split_off(&mut self, count: usize) -> Self {
        let numbers = self.positions().take(count).map(<[W]>::len).sum();
        Self {
            head_counts: take(&mut self.head_counts, count),
            heads: take(&mut self.heads, numbers),
            ..*self
        }
    }

    fn furthest(&self) -> Option<Game> {
        let last = |axis| coins::last_coin(self.heads, axis, self.axes.len());
        Some(Coins::new(self.axes, (0..self.axes.len()).map(last)).into())
    }

    fn values(&self, work: &mut Work, out: &mut [W]) -> Result<usize, Refusal> {
        let axes = coins::resolve(work, self.axes, self.heads).map_err(|whole| {
            let mut each = self.positions().enumerate();
            let refusal =
                |(index, heads)| Some(coins::resolve(work, self.axes, heads).err()?.at(index));
            each.find_map(refusal).unwrap_or(whole)
        })?;
        let (math, meter) = (&work.math, &mut work.meter);
        let mut values = self.heads.chunks(BLOCK * axes.len()).flat_map(|heads| {
            let along = axes.iter().enumerate().map(|(at, axis)| {
                heads[at..]
                    .iter()
                    .step_by(axes.len())
                    .map(|coin| axis.value(coin.get()))
                    .collect()
            });
            let multiply = |a: Vec<u64>, b: Vec<u64>| {
                let mut products = vec![0; a.len()];
                math.products(&a, &b, &mut products);
                products
            };
            along.reduce(multiply).unwrap_or_default()
        });
        for (index, (heads, out)) in self.positions().zip(out).enumerate() {
            coins::check_repeats(meter, heads, axes.len()).map_err(|bad| bad.at(index))?;
            let mut value = 0;
            for coin in values.by_ref().take(heads.len() / axes.len()) {
                meter.tick(10)?;
                value ^= coin;
            }
            *out = W::new(value);
            if out.get() != value {
                return Err(
                    Refusal::over_limit(format!("its value {value} does not fit width 4"))
                        .at(index),
                );
            }
        }
        Ok(self.len())
    }
}
