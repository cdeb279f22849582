//! Coin-turning games in one to three dimensions, as `docs/coin-games.md` describes them.

mod axis;
mod named;
mod position;
mod turn;

pub(crate) use self::axis::Axis;
use self::axis::parse;
pub(crate) use self::position::{Heads, check_repeats};
pub use self::turn::{AxisTurn, Turn};
use super::moves::Action;
use super::{Bound, Game, Refusal, Rules, Work};
use crate::nimber::Arithmetic;
use crate::rules::{NamedAxis, Rule};

/// Coins on a line, a board or a block, some of which show heads.
///
/// ```
/// use grundy::{Coins, Oracle};
///
/// // Turning Corners: the coin at (2, 3) is worth the nim product of 2 and 3.
/// let corners = Coins::new(["twins", "twins"], [2, 3]);
/// assert_eq!(Oracle::default().evaluate(&corners.into()).value(), Ok(1));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coins {
    /// The rule of each of 1 to 3 axes: `run:SET`, `turning-turtles`, `twins`, `mock-turtles` or
    /// `triplets`.
    pub axes: Vec<String>,
    /// The coordinates of each coin that shows heads, in turn, from 0. None may be listed twice.
    pub heads: Vec<u64>,
}

impl Coins {
    /// What is not valid is refused when the position is evaluated.
    pub fn new(
        axes: impl IntoIterator<Item: Into<String>>,
        heads: impl IntoIterator<Item = u64>,
    ) -> Self {
        Self {
            axes: axes.into_iter().map(Into::into).collect(),
            heads: heads.into_iter().collect(),
        }
    }
}

impl From<Coins> for Game {
    fn from(coins: Coins) -> Self {
        Self::Coins(coins)
    }
}

pub fn parse_axes(axes: &[String]) -> Result<Vec<Rule>, Refusal> {
    if !(1..=3).contains(&axes.len()) {
        return Err(Refusal::invalid(format!(
            "axes has {} rules and must have 1 to 3",
            axes.len()
        )));
    }
    axes.iter().map(|text| parse(text)).collect()
}

/// The axes, with values for all of these coordinates.
pub fn resolve<'a>(
    math: &Arithmetic<'a>,
    work: Work,
    axes: &[String],
    heads: impl Iterator<Item = u64> + Clone,
) -> Result<Vec<Axis<'a>>, Refusal> {
    let last = |at| heads.clone().skip(at).step_by(axes.len()).fold(0, u64::max);
    (parse_axes(axes)?.into_iter().enumerate())
        .map(|(at, rule)| Axis::new(math, work, rule, last(at)))
        .collect()
}

impl Rules for Coins {
    type Setup = Self;
    type Position<'a> = Heads<'a>;

    const LABEL: &'static str = "coins";
    const MOVE_NANOS: u64 = 1500;

    fn validate<'a>(
        math: &Arithmetic<'a>,
        work: Work,
        coins: &'a Self,
    ) -> Result<Heads<'a>, Refusal> {
        let (axes, heads) = (
            resolve(math, work, &coins.axes, coins.heads.iter().copied())?,
            &coins.heads,
        );
        if !heads.len().is_multiple_of(axes.len()) {
            let (len, each) = (heads.len(), axes.len());
            return Err(Refusal::invalid(format!(
                "heads has {len} numbers, and each coin takes {each}"
            )));
        }
        check_repeats(heads, axes.len())?;
        Ok(Heads { axes, heads })
    }

    fn parts(coins: &Self) -> u64 {
        coins.axes.len() as u64
    }

    fn rule_texts(coins: &Self) -> &[String] {
        &coins.axes
    }

    /// A worth along each axis but one fixes that of the last.
    fn wins_bound(coins: &Self) -> Bound {
        let Ok(rules) = parse_axes(&coins.axes) else {
            return Bound::default();
        };
        // At most how many moves end at a coin, and how many of them have any one worth.
        let along = |(rule, &coin): (&Rule, &u64)| {
            let coins = coin.saturating_add(1);
            match rule {
                Rule::Named(NamedAxis::TurningTurtles | NamedAxis::Twins) => (coins, 1),
                Rule::Named(_) => (coins.saturating_mul(coins), coins),
                Rule::Ruler(limit) => (coins.min(limit.unwrap_or(coins)), 1),
                rule => [coins.min(rule.memory().unwrap_or(coins)); 2].into(),
            }
        };
        let at = |head: &[u64]| {
            let mut axes: Vec<_> = rules.iter().zip(head).map(along).collect();
            axes.sort_unstable();
            let (_, alike) = axes.pop().unwrap_or_default();
            let others = axes.iter().map(|axis| axis.0).fold(1, u64::saturating_mul);
            Bound {
                steps: others.saturating_mul(64),
                moves: others.saturating_mul(alike),
            }
        };
        coins
            .heads
            .chunks_exact(rules.len())
            .map(at)
            .fold(Bound::default(), Bound::plus)
    }

    fn words(_: &Self, action: Action) -> String {
        action.to_string()
    }
}
