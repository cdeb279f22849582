//! The size flags of each game.

use clap::{Args, value_parser};

use crate::{BoardSizes, Game, Refusal, Sampler};

pub trait Sizes: Args {
    /// Whether the judge's input starts with the number of cases.
    const COUNTED: bool;

    fn draw(self, sampler: Sampler) -> Result<Draws, Refusal>;
}

pub type Draws = Box<dyn Iterator<Item = Result<Game, Refusal>> + Send>;

#[derive(Args)]
pub struct Duels {
    /// The least n
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_n: u64,

    /// The largest n
    #[arg(long, value_name = "N", default_value_t = 500_000)]
    max_n: u64,
}

impl Sizes for Duels {
    const COUNTED: bool = true;

    fn draw(self, sampler: Sampler) -> Result<Draws, Refusal> {
        let duels = sampler.duels(self.min_n..=self.max_n)?;
        Ok(Box::new(duels.map(|n| n.map(Game::DigitsDuel))))
    }
}

#[derive(Args)]
pub struct Boards {
    /// The height of the grid
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u64).range(1..))]
    rows: u64,

    /// The width of the grid
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u64).range(1..))]
    cols: u64,

    /// The fewest lit LEDs
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_leds: u64,

    /// The most lit LEDs, up to 100000
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u64).range(..=100_000))]
    max_leds: u64,

    /// Each board's max_rows is drawn from 1 to this [default: --rows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_rows: Option<u64>,

    /// Each board's max_cols is drawn from 1 to this [default: --cols]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_cols: Option<u64>,
}

impl Sizes for Boards {
    const COUNTED: bool = false;

    fn draw(self, sampler: Sampler) -> Result<Draws, Refusal> {
        let boards = sampler.boards(BoardSizes {
            rows: self.rows,
            cols: self.cols,
            leds: self.min_leds..=self.max_leds,
            max_rows: 1..=self.max_rows.unwrap_or(self.rows),
            max_cols: 1..=self.max_cols.unwrap_or(self.cols),
        })?;
        Ok(Box::new(boards.map(|board| board.map(Game::from))))
    }
}
