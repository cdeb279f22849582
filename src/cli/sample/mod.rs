mod sizes;

use std::io::Write;

use clap::{Args, Subcommand, ValueEnum};

use self::sizes::{Boards, Draws, Duels, Sizes};
use super::backend::BackendArgs;
use super::eval::{MoveFlags, write_line};
use super::input::json::Labelled;
use super::pipeline::{self, Records};
use super::progress::Progress;
use super::{Failure, print};
use crate::{Game, Query, Refusal, Sampler};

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
    #[arg(long, value_name = "SHARE", default_value_t = 0.5)]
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
        let sampler = Sampler::new(self.count, self.seed).with_losing_share(self.losing_share);
        let positions = Positions {
            draws: self.sizes.draw(sampler).map_err(in_flags)?,
            batch_leds: 0,
        };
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

struct Positions {
    draws: Draws,
    batch_leds: usize,
}

impl Records for Positions {
    type Record = Game;

    fn next(&mut self) -> Result<Option<Game>, Failure> {
        let game = self.draws.next().transpose().map_err(in_flags)?;
        if let Some(Game::Rectoggle(board)) = &game {
            self.batch_leds += board.led_rows.len();
        }
        Ok(game)
    }

    fn should_pause(&mut self) -> bool {
        self.batch_leds >= BATCH_LEDS && std::mem::take(&mut self.batch_leds) > 0
    }
}

/// The library names its settings in snake case, and each has a flag of that name.
fn in_flags(refusal: Refusal) -> Failure {
    let flag = |word: &str| match word.contains('_') {
        true => format!("--{}", word.replace('_', "-")),
        false => word.to_owned(),
    };
    Failure::Usage(
        refusal
            .message
            .split(' ')
            .map(flag)
            .collect::<Vec<_>>()
            .join(" "),
    )
}
