//! Rectoggle: a move flips a rectangle of LEDs whose bottom right corner is lit.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod axes;
mod board;
pub(crate) mod grid;
mod hash;
mod rectangle;
mod repeats;
mod ruler;
mod spans;
mod strategy;
mod toggled;
mod wins;

pub(crate) use board::{Board, leds};
pub use grid::GridShape;
pub use rectangle::Rectangle;
pub(crate) use ruler::Ruler;
pub(crate) use spans::Spans;
pub(crate) use wins::bound;

use self::wins::Pairs;
use super::moves::{Action, Illegal};
use super::{Bound, Game, Position, Refusal, Rules, Wins, Work};
use crate::nimber::{Arithmetic, Word};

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

    fn validate<'a>(
        math: &Arithmetic<'a>,
        _: Work,
        it: &'a Self,
    ) -> Result<Board<'a, u64>, Refusal> {
        let limits = (it.max_rows, it.max_cols);
        Board::new(math.kernel, &it.led_rows, &it.led_cols, limits)?.with_toggled(&it.toggled)
    }

    fn parts(board: &Self) -> u64 {
        board.toggled.len() as u64
    }

    fn rule_texts(_: &Self) -> &[String] {
        &[]
    }

    fn wins_bound(it: &Self) -> Bound {
        let limits = (it.max_rows, it.max_cols);
        bound(it.leds(), &it.toggled, limits)
    }

    fn words(_: &Self, action: Action) -> String {
        action.to_string()
    }
}

impl<W: Word> Position for Board<'_, W> {
    fn value(&self, math: &Arithmetic) -> u64 {
        let listed = self.listed_value(math);
        (self.toggled.iter()).fold(listed, |sum, &r| sum ^ self.axes.rectangle_value(math, r))
    }

    fn worth(&self, math: &Arithmetic, action: Action) -> Result<u64, Illegal> {
        let is_lit = |led| board::is_lit(self.leds(), self.toggled, led);
        self.axes.worth(math, action, is_lit)
    }

    fn lowering_move(&self, math: &Arithmetic, change: u64) -> Option<Action> {
        let corner = self.lit_led_with(math, 1 << change.checked_ilog2()?)?;
        self.axes.move_at(corner, change)
    }

    fn least_move(&self) -> Option<Action> {
        self.first_lit_led().map(axes::turn_off)
    }

    fn wins_steps(&self) -> u64 {
        let pairs = Pairs::new(self.axes, self.leds(), self.toggled);
        pairs.steps(self.rows.len() as u64)
    }

    fn find_wins(&self, math: &Arithmetic, change: u64, wins: &mut Wins) -> Result<(), Refusal> {
        let pairs = Pairs::new(self.axes, self.leds(), self.toggled).worth(math, change);
        match self.toggled {
            [] => wins::at_corners(math, pairs, self.leds(), wins),
            _ => toggled::find_wins(math, pairs, self, wins),
        }
    }
}
