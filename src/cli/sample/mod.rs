mod boards;
mod dice;
mod duels;

use std::io::Write;

use clap::{Args, Subcommand, ValueEnum};

pub use self::dice::Dice;
use self::{boards::Boards, duels::Duels};
use super::backend::BackendArgs;
use super::eval::{MoveFlags, write_line};
use super::input::json::Labelled;
use super::pipeline::{self, Records};
use super::progress::Progress;
use super::{Failure, print};
use crate::{Game, Query};

/// A batch ends once its boards have this many LEDs.
const BATCH_LEDS: usize = 32_768;

#[derive(Subcommand)]
pub enum Sample {
    /// Rectoggle boards. Lost ones are varied, and sized like won ones
    #[command(after_help = "\
Examples:
  grundy sample rectoggle --count 1000 --seed 1 > boards.jsonl
  grundy sample rectoggle --count 5 --seed 1 --rows 8 --cols 8 --max-leds 12 --format judge")]
    Rectoggle(Request<Boards>),
    /// Digits Duels. Lost ones repeat, since only n = 2^k - 2 is lost
    #[command(after_help = "\
Examples:
  grundy sample digits-duel --count 1000 --seed 1 --moves > duels.jsonl
  grundy sample digits-duel --count 100 --seed 1 --format judge | grundy solve digits-duel")]
    DigitsDuel(Request<Duels>),
}

#[derive(Args)]
pub struct Request<S: Args> {
    /// How many positions to write
    #[arg(long, value_name = "N")]
    count: u64,

    /// The same seed and flags give the same bytes on every host
    #[arg(long, value_name = "S")]
    seed: u64,

    /// The share of positions that the first player loses, from 0 to 1. It is met exactly, after
    /// rounding
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = share)]
    losing_share: f64,

    /// What to write
    #[arg(long, default_value = "jsonl")]
    format: Format,

    #[command(flatten)]
    moves: MoveFlags,

    #[command(flatten, next_help_heading = "Sizes")]
    sizes: S,

    #[command(flatten)]
    backend: BackendArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A query and its answer on each line, which `grundy eval` reads
    Jsonl,
    /// The judge's input, without answers, which `grundy solve` reads
    Judge,
}

/// The size flags of one game, which can draw positions within them.
pub trait Sizes: Args + Send + 'static {
    /// Whether the judge's input starts with the number of cases.
    const COUNTED: bool;

    fn check(&self) -> Result<(), String>;

    /// `None` if it finds no such position.
    fn draw(&self, dice: &mut Dice, lost: bool) -> Option<Game>;
}

impl Sample {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Rectoggle(request) => request.run(),
            Self::DigitsDuel(request) => request.run(),
        }
    }
}

impl<S: Sizes> Request<S> {
    fn run(self) -> Result<(), Failure> {
        let positions = Positions {
            dice: Dice::new(self.seed),
            left: self.count,
            lost_left: ((self.count as f64 * self.losing_share).round() as u64).min(self.count),
            sizes: self.sizes,
            batch_leds: 0,
        };
        positions.check()?;
        let backend = self.backend.open()?;
        let progress = Progress::counting("sampling", self.count).beside_output();
        let mut done = 0;
        let mut advance = |count: usize| {
            done += count as u64;
            progress.set(done);
        };

        if self.format == Format::Judge {
            if S::COUNTED {
                print(format!("{}\n", self.count))?;
            }
            return pipeline::run(positions, std::convert::identity, |games, out| {
                advance(games.len());
                (games.iter().try_for_each(|game| write_case(game, out))).map_err(Failure::Output)
            });
        }
        let start =
            move |games: Vec<Game>| (backend.games(games.clone(), self.moves.wants()), games);
        pipeline::run(positions, start, |(pending, games), out| {
            advance(games.len());
            games
                .into_iter()
                .zip(pending()?)
                .try_for_each(|(game, answer)| {
                    let (query, answer) = (
                        Query::from(game).into_message(),
                        Some(answer.into_message()),
                    );
                    write_line(&Labelled { query, answer }, out)
                })
        })
    }
}

fn write_case(game: &Game, out: &mut Vec<u8>) -> std::io::Result<()> {
    if let Game::DigitsDuel(n) = game {
        writeln!(out, "{n}")?;
    } else if let Game::Rectoggle(board) = game {
        for list in [&board.led_rows, &board.led_cols] {
            let entries: Vec<String> = list.iter().map(u64::to_string).collect();
            writeln!(out, "{}\n{}", list.len(), entries.join(" "))?;
        }
        writeln!(out, "{}\n{}", board.max_rows, board.max_cols)?;
    }
    Ok(())
}

struct Positions<S> {
    sizes: S,
    dice: Dice,
    left: u64,
    lost_left: u64,
    batch_leds: usize,
}

impl<S: Sizes> Positions<S> {
    /// Fails before anything is written if the request cannot be met.
    fn check(&self) -> Result<(), Failure> {
        self.sizes.check().map_err(Failure::Usage)?;
        for (lost, wanted) in [(true, self.lost_left), (false, self.left - self.lost_left)] {
            if wanted > 0 && self.sizes.draw(&mut self.dice.clone(), lost).is_none() {
                return Err(none_found(lost));
            }
        }
        Ok(())
    }
}

impl<S: Sizes> Records for Positions<S> {
    type Record = Game;

    fn next(&mut self) -> Result<Option<Game>, Failure> {
        let Some(later) = self.left.checked_sub(1) else {
            return Ok(None);
        };
        // This gives exactly the wanted number of losses, in a uniformly random order.
        let lost = self.dice.roll(0..=later) < self.lost_left;
        (self.left, self.lost_left) = (later, self.lost_left - u64::from(lost));
        let game = (self.sizes.draw(&mut self.dice, lost)).ok_or_else(|| none_found(lost))?;
        if let Game::Rectoggle(board) = &game {
            self.batch_leds += board.led_rows.len();
        }
        Ok(Some(game))
    }

    fn should_pause(&mut self) -> bool {
        self.batch_leds >= BATCH_LEDS && std::mem::take(&mut self.batch_leds) > 0
    }
}

fn none_found(lost: bool) -> Failure {
    let (kind, share) = if lost { ("lost", 0) } else { ("won", 1) };
    Failure::Usage(format!(
        "found no {kind} position of these sizes; widen them, or give --losing-share {share}"
    ))
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|x| (0.0..=1.0).contains(x));
    share.ok_or("expected a number from 0 to 1")
}
