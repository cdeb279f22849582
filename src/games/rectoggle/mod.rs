//! Rectoggle: a move flips a rectangle of LEDs whose bottom right corner is lit.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod axes;
mod board;
mod census;
pub(crate) mod grid;
mod hash;
mod rectangle;
mod repeats;
mod ruler;
mod spans;
mod strategy;
mod toggled;

pub(crate) use board::{Board, leds};
pub(crate) use census::bound;
pub use grid::GridShape;
pub use rectangle::Rectangle;
pub(crate) use ruler::Ruler;
pub(crate) use spans::Spans;

use self::census::Pairs;
use super::moves::{Action, Illegal};
use super::{Bound, Census, Game, Position, Refusal, Rules, Work};
use crate::nimber::{Field, Word};

/// A Rectoggle position. Rows and columns count from 0 at the top left.
///
/// ```
/// use grundy::{Rectangle, Rectoggle};
///
/// let mut board = Rectoggle::new([(0, 0), (2, 5)], 4, 7);
/// board.toggled.push(Rectangle::new(1, 4, 2, 5));
/// assert!(board.is_lit(1, 4) && !board.is_lit(2, 5));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rectoggle {
    /// The row of each listed LED.
    pub led_rows: Vec<u64>,
    /// The column of each listed LED. No LED may be listed twice.
    pub led_cols: Vec<u64>,
    /// The height of the tallest move, at least 1.
    pub max_rows: u64,
    /// The width of the widest move, at least 1.
    pub max_cols: u64,
    /// Rectangles of any size that are flipped on top of the listed LEDs. Push a move here to get
    /// the next position.
    pub toggled: Vec<Rectangle>,
}

impl Rectoggle {
    /// The board on which these `(row, column)` LEDs are lit.
    pub fn new(leds: impl IntoIterator<Item = (u64, u64)>, max_rows: u64, max_cols: u64) -> Self {
        let (led_rows, led_cols) = leds.into_iter().unzip();
        Self {
            led_rows,
            led_cols,
            max_rows,
            max_cols,
            toggled: Vec::new(),
        }
    }

    /// Whether an LED is lit, in time linear in the listed LEDs and toggled rectangles.
    pub fn is_lit(&self, row: u64, col: u64) -> bool {
        board::is_lit(self.leds(), &self.toggled, (row, col))
    }

    pub(crate) fn leds(&self) -> impl Iterator<Item = (u64, u64)> + Clone {
        board::leds(&self.led_rows, &self.led_cols)
    }
}

impl From<Rectoggle> for Game {
    fn from(board: Rectoggle) -> Self {
        Self::Rectoggle(board)
    }
}

impl Rules for Rectoggle {
    type Setup = Self;
    type Position<'a> = Board<'a, u64>;

    const LABEL: &'static str = "rectoggle";
    const MOVE_NANOS: u64 = 1500;

    fn validate<'a>(field: &Field<'a>, _: Work, it: &'a Self) -> Result<Board<'a, u64>, Refusal> {
        let limits = (it.max_rows, it.max_cols);
        Board::new(field.kernel, &it.led_rows, &it.led_cols, limits)?.with_toggled(&it.toggled)
    }

    fn parts(board: &Self) -> u64 {
        board.toggled.len() as u64
    }

    fn rule_texts(_: &Self) -> &[String] {
        &[]
    }

    fn census_bound(it: &Self) -> Bound {
        let limits = (it.max_rows, it.max_cols);
        bound(it.leds(), &it.toggled, limits)
    }

    fn words(_: &Self, action: Action) -> String {
        action.to_string()
    }
}

impl<W: Word> Position for Board<'_, W> {
    fn value(&self, field: &Field) -> u64 {
        let listed = self.listed_value(field);
        (self.toggled.iter()).fold(listed, |sum, &r| sum ^ self.axes.rectangle_value(field, r))
    }

    fn worth(&self, field: &Field, action: Action) -> Result<u64, Illegal> {
        let is_lit = |led| board::is_lit(self.leds(), self.toggled, led);
        self.axes.worth(field, action, is_lit)
    }

    fn lowering_move(&self, field: &Field, change: u64) -> Option<Action> {
        let corner = self.lit_led_with(field, 1 << change.checked_ilog2()?)?;
        self.axes.move_at(corner, change)
    }

    fn least_move(&self) -> Option<Action> {
        self.first_lit_led().map(axes::turn_off)
    }

    fn census_steps(&self) -> u64 {
        let pairs = Pairs::new(self.axes, self.leds(), self.toggled);
        pairs.steps(self.rows.len() as u64)
    }

    fn census(&self, field: &Field, change: u64, census: &mut Census) -> Result<(), Refusal> {
        let pairs = Pairs::new(self.axes, self.leds(), self.toggled).worth(field, change);
        match self.toggled {
            [] => census::at_corners(field, pairs, self.leds(), census),
            _ => toggled::census(field, pairs, self, census),
        }
    }
}
