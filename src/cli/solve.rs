use std::path::PathBuf;

use clap::Args;

use super::backend::{self, Backend, BackendArgs, Pending};
use super::draw::Screen;
use super::input::counted::Counted;
use super::input::rectoggle::{Case, Cases};
use super::input::{Text, error_at};
use super::judge::{Problem, board_winner, duel_winner, explain, explain_product};
use super::{Failure, pipeline};
use crate::Outputs;
use crate::{Answer, ClientErrorKind, Game};

#[derive(Args)]
#[command(after_help = "\
Examples:
  echo 3 1 2 4 | grundy solve digits-duel
  echo '{1,2} {3,1} 4 7' | grundy solve rectoggle --explain
  grundy solve nim-product pairs.txt > products.txt

A Rectoggle list is {1,2} or [1, 2] or its length and then its entries, up to 500000 of them.
A saved statement works too: its examples are answered.")]
pub struct Solve {
    /// Whose input it is
    problem: Problem,

    /// The judge's input [default: standard input]
    file: Option<PathBuf>,

    /// Follow each answer with the value, the best move and how many moves win, and draw the board
    #[arg(long)]
    explain: bool,

    #[command(flatten)]
    backend: BackendArgs,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        let backend = self.backend.open()?;
        let (text, _progress) = Text::open(self.file.as_deref())?;
        match (self.problem, self.explain) {
            (Problem::DigitsDuel, false) => duels(text, backend),
            (Problem::DigitsDuel, true) => explained_duels(text, backend),
            (Problem::Rectoggle, explain) => boards(text, backend, explain),
            (Problem::NimProduct, explain) => products(text, backend, explain),
        }
    }
}

fn duels(text: Text, backend: Backend) -> Result<(), Failure> {
    pipeline::run(
        Counted::<1>::new(text)?,
        move |batch| backend.duel_winners(batch.into_flattened()),
        |pending, out| {
            for first_wins in pending()?.iter() {
                out.extend_from_slice(duel_winner(first_wins).as_bytes());
            }
            Ok(())
        },
    )
}

fn explained_duels(text: Text, backend: Backend) -> Result<(), Failure> {
    pipeline::run(
        Counted::<1>::new(text)?,
        move |batch| {
            let games = batch.iter().map(|&[n]| Game::DigitsDuel(n));
            (explanations(&backend, games.collect()), batch)
        },
        |(pending, batch), out| {
            for (answer, [n]) in pending()?.iter().zip(batch) {
                let evaluation = backend::evaluation(answer)?;
                out.extend_from_slice(duel_winner(evaluation.grundy != 0).as_bytes());
                out.extend_from_slice(explain(&Game::DigitsDuel(n), evaluation).as_bytes());
            }
            Ok(())
        },
    )
}

fn boards(text: Text, backend: Backend, explained: bool) -> Result<(), Failure> {
    let (name, screen) = (text.name.clone(), Screen::detect());
    pipeline::run(
        Cases::new(text),
        move |batch| {
            let games = batch.iter().map(|case| case.board.clone().into()).collect();
            match explained {
                true => (explanations(&backend, games), batch),
                false => (backend.games(games, Outputs::default()), batch),
            }
        },
        |(pending, batch), out| {
            for (answer, Case { line, board }) in pending()?.iter().zip(batch) {
                // A judge's output has no way to say "refused", so a bad case ends the run.
                let value = answer.value().map_err(|bad| error_at(&name, line, bad))?;
                out.extend_from_slice(board_winner(value != 0).as_bytes());
                if explained {
                    let evaluation = backend::evaluation(answer)?;
                    let picture = screen.board(&board, None, evaluation.best_move);
                    let words = explain(&board.into(), evaluation);
                    out.extend_from_slice((words + &picture).as_bytes());
                }
            }
            Ok(())
        },
    )
}

fn products(text: Text, backend: Backend, explained: bool) -> Result<(), Failure> {
    pipeline::run(
        Counted::<2>::new(text)?,
        move |batch| (explained.then(|| batch.clone()), backend.products(batch)),
        |(pairs, pending), out| {
            let mut digits = itoa::Buffer::new();
            for (index, product) in pending()?.into_iter().enumerate() {
                out.extend_from_slice(digits.format(product).as_bytes());
                out.push(b'\n');
                if let Some(pairs) = &pairs {
                    out.extend_from_slice(explain_product(pairs[index], product).as_bytes());
                }
            }
            Ok(())
        },
    )
}

/// Each game's best move, and its count of winning moves where that can be had.
fn explanations(backend: &Backend, games: Vec<Game>) -> Pending<Vec<Answer>> {
    let counted = Outputs::new().with_best_moves().with_winning_moves(0);
    let (pending, backend) = (backend.games(games.clone(), counted), backend.clone());
    Box::new(move || {
        let counted = match pending() {
            Ok(answers) if answers.iter().all(|answer| answer.value().is_ok()) => {
                return Ok(answers);
            }
            Err(Failure::Client(error)) if error.kind() == ClientErrorKind::Unsupported => {
                Vec::new()
            }
            answers => answers?,
        };
        let mut answers = backend.games(games, Outputs::new().with_best_moves())()?;
        for (answer, counted) in answers.iter_mut().zip(counted) {
            if counted.value().is_ok() {
                *answer = counted;
            }
        }
        Ok(answers)
    })
}
