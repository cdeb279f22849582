use std::io::{self, BufRead, IsTerminal, Read};

use super::Arena;
use crate::cli::backend::Backend;
use crate::cli::commentary::last_resort;
use crate::cli::draw::Screen;
use crate::cli::reasons::reasons;
use crate::cli::{Failure, print};
use crate::{Evaluation, Move, Style, Verdict};

const LINE_BYTES: u64 = 1000;

/// One game between a person and the engine.
pub struct Session {
    backend: Backend,
    screen: Screen,
    arena: Arena,
    style: Style,
    /// The position before each of the person's moves.
    history: Vec<Arena>,
}

impl Session {
    pub fn new(backend: Backend, arena: Arena, style: Style) -> Self {
        Self {
            backend,
            screen: Screen::detect(),
            arena,
            style,
            history: Vec::new(),
        }
    }

    pub fn play(mut self, engine_first: bool) -> Result<(), Failure> {
        print(self.arena.rules() + &self.arena.usage())?;
        self.show(None)?;
        let mut engines_turn = engine_first;
        loop {
            let evaluation = self.backend.evaluate(self.arena.query(), self.style)?;
            let Some(best) = evaluation.best_move else {
                return print(if engines_turn {
                    "The engine has no move left. You win!\n"
                } else {
                    "You have no move left. The engine wins.\n"
                });
            };
            if engines_turn {
                self.make("The engine", best)?;
                engines_turn = false;
                continue;
            }
            match read_line()?.as_deref() {
                None | Some("quit" | "q" | "exit") => return Ok(()),
                Some("") => {}
                Some("help" | "?") => print(self.arena.rules() + &self.arena.usage())?,
                Some("hint" | "h") => self.hint(best, &evaluation)?,
                Some("undo" | "u") => self.undo()?,
                Some(line) => engines_turn = self.try_move(line)?,
            }
        }
    }

    /// Returns whether a move was made.
    fn try_move(&mut self, line: &str) -> Result<bool, Failure> {
        let chosen = match self.arena.read_move(line) {
            Ok(chosen) => chosen,
            Err(advice) => return print(advice).map(|()| false),
        };
        let evaluation = self
            .backend
            .evaluate(self.arena.query().checking(chosen), Style::Plain)?;
        if let Some(Verdict::Illegal(rule)) = evaluation.check {
            return print(format!("Illegal: {rule}.\n")).map(|()| false);
        }
        self.history.push(self.arena.clone());
        self.make("You", chosen).map(|()| true)
    }

    fn make(&mut self, player: &str, chosen: Move) -> Result<(), Failure> {
        let words = self.arena.describe(&self.backend, chosen);
        print(format!("{player}: {words}.\n"))?;
        self.arena.apply(chosen)?;
        self.show(None)
    }

    fn hint(&self, best: Move, evaluation: &Evaluation) -> Result<(), Failure> {
        let advice = match evaluation.grundy {
            0 => format!(
                "Every move loses to perfect play. {}:",
                last_resort(self.style)
            ),
            value => format!("The value is {value}. To win,"),
        };
        let words = self.arena.describe(&self.backend, best);
        print(format!("{advice} {words}.\n"))?;
        print(reasons(&self.backend, &[(&self.arena.query(), evaluation)])?.concat())?;
        self.show(Some(best))
    }

    fn undo(&mut self) -> Result<(), Failure> {
        match self.history.pop() {
            Some(earlier) => {
                self.arena = earlier;
                print("Your last move and the engine's reply are taken back.\n")?;
                self.show(None)
            }
            None => print("There is no move of yours to take back.\n"),
        }
    }

    fn show(&self, marked: Option<Move>) -> Result<(), Failure> {
        print(format!("\n{}\n", self.arena.draw(&self.screen, marked)))
    }
}

/// Prompts for a line, and gives `None` at the end of the input.
fn read_line() -> Result<Option<String>, Failure> {
    print("> ")?;
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    let unreadable = |error| Failure::Input(format!("cannot read standard input: {error}"));
    (input
        .by_ref()
        .take(LINE_BYTES)
        .read_until(b'\n', &mut bytes))
    .map_err(unreadable)?;
    if bytes.len() as u64 == LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').map_err(unreadable)?;
        bytes = b"help".to_vec();
    }
    let line = String::from_utf8_lossy(&bytes);
    let line = line.trim_start_matches('\u{feff}').trim().to_lowercase();
    // A terminal shows what was typed. A script's moves are echoed, to read the same.
    if bytes.is_empty() || !input.is_terminal() {
        print(format!("{line}\n"))?;
    }
    Ok((!bytes.is_empty()).then_some(line))
}
