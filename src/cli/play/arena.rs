use crate::cli::draw::Screen;
use crate::{Action, Game, Move, Rectangle, Rectoggle};

/// A position as a player sees it.
#[derive(Clone)]
pub enum Arena {
    Board {
        board: Rectoggle,
        /// The bottom right LED of the grid.
        last: (u64, u64),
        seed: u64,
    },
    Duel(u64),
}

impl Arena {
    pub fn rules(&self) -> String {
        match self {
            Self::Board { board, seed, .. } => format!(
                "Rectoggle, seed {seed}. Toggle a rectangle of up to {} rows by {} columns whose\n\
                 bottom right LED is lit (#). Whoever turns off the last LED wins.\n",
                board.max_rows, board.max_cols
            ),
            Self::Duel(_) => {
                "Digits Duel. Remove some numbers that share a divisor above 1; the rest \
                 are\nrenumbered from 2. Whoever removes the last number wins.\n"
                    .to_owned()
            }
        }
    }

    pub fn usage(&self) -> String {
        let syntax = match self {
            Self::Board { .. } => "TOP LEFT BOTTOM RIGHT, or ROW COLUMN",
            Self::Duel(_) => "how many numbers to remove",
        };
        format!("Type {syntax}; or hint, undo, help, quit.\n")
    }

    pub fn parse_move(&self, line: &str) -> Option<Move> {
        let words = line.split(|c: char| c.is_whitespace() || c == ',');
        let numbers = words
            .filter(|word| !word.is_empty())
            .map(|word| word.parse().ok());
        match (self, &*numbers.collect::<Option<Vec<u64>>>()?) {
            (Self::Duel(_), &[count]) => Some(Move::remove(count)),
            (Self::Board { .. }, &[top @ bottom, left @ right] | &[top, left, bottom, right]) => {
                Some(Move::toggle(Rectangle::new(top, left, bottom, right)))
            }
            _ => None,
        }
    }

    pub fn game(&self) -> Game {
        match self {
            Self::Board { board, .. } => board.clone().into(),
            Self::Duel(n) => Game::DigitsDuel(*n),
        }
    }

    /// Makes a move that has been found legal.
    pub fn apply(&mut self, chosen: Move) {
        match (self, chosen.action) {
            (Self::Board { board, .. }, Action::Toggle(rectangle)) => board.toggled.push(rectangle),
            (Self::Duel(n), Action::Remove(count)) => *n = n.saturating_sub(count),
            _ => {}
        }
    }

    pub fn describe(&self, chosen: Move) -> String {
        self.game().words(chosen.action)
    }

    pub fn draw(&self, screen: &Screen, marked: Option<Move>) -> String {
        match *self {
            Self::Board {
                ref board, last, ..
            } => screen.board(board, Some(last), marked),
            Self::Duel(0) => "  The table is empty.\n".to_owned(),
            Self::Duel(n @ ..=20) => {
                let numbers: String = (2..=n + 1).map(|number| format!(" {number}")).collect();
                format!("  n = {n}:{numbers}\n")
            }
            Self::Duel(n) => format!("  n = {n}: 2 3 4 ... {}\n", u128::from(n) + 1),
        }
    }
}
