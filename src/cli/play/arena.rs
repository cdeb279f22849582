use super::{coins::Tray, custom::Games};
use crate::cli::Failure;
use crate::cli::backend::Backend;
use crate::cli::draw::Screen;
use crate::cli::position::{self, flip};
use crate::{Action, Heap, Move, Query, Rectangle, Rectoggle};

/// A position as a player sees it.
#[derive(Clone)]
pub enum Arena {
    Board {
        board: Rectoggle,
        /// The bottom right LED of the grid.
        last: (u64, u64),
        /// `None` for the player's own board.
        seed: Option<u64>,
    },
    Duel(u64),
    Coins(Tray),
    Custom(Games),
    Heaps {
        rule: String,
        sizes: Vec<u64>,
    },
}

impl Arena {
    pub fn rules(&self) -> String {
        match self {
            Self::Board { board, seed, .. } => format!(
                "Rectoggle{}. Toggle a rectangle of up to {} rows by {} columns whose\n\
                 bottom right LED is lit (#). Whoever turns off the last LED wins.\n",
                seed.map_or(String::new(), |seed| format!(", seed {seed}")),
                board.max_rows,
                board.max_cols
            ),
            Self::Heaps { rule, .. } => {
                format!("Heaps under the rule {rule:?}. Whoever cannot move loses.\n")
            }
            Self::Coins(tray) => tray.rules(),
            Self::Custom(games) => games.rules(),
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
            Self::Heaps { .. } => {
                "HEAP COUNT to remove tokens, or HEAP COUNT PART to split the rest too.\nWith one heap, COUNT alone will do"
            }
            Self::Coins(_) => "the coins of each axis: 1,4 for a list, or 2-5 on a run: axis",
            Self::Custom(games) => &games.syntax(),
            Self::Duel(_) => "how many numbers to remove",
        };
        format!("Type {syntax}; or hint, undo, help, quit.\n")
    }

    /// The error is what the player is told.
    pub fn read_move(&self, line: &str) -> Result<Move, String> {
        let read = match self {
            Self::Custom(games) => games.parse_move(line),
            _ => self.parse_move(line).map(Ok),
        };
        read.ok_or_else(|| self.usage())?
            .map_err(|sentence| sentence + "\n")
    }

    fn parse_move(&self, line: &str) -> Option<Move> {
        if let Self::Coins(tray) = self {
            return tray.parse_move(line);
        }
        let words = line.split(|c: char| c.is_whitespace() || c == ',');
        let numbers = words
            .filter(|word| !word.is_empty())
            .map(|word| word.parse().ok());
        match (self, &*numbers.collect::<Option<Vec<u64>>>()?) {
            (Self::Heaps { sizes, .. }, &[count]) if sizes.len() == 1 => {
                Some(Move::remove(count).in_game(0))
            }
            (Self::Heaps { .. }, &[heap, count]) => {
                Some(Move::remove(count).in_game(heap.try_into().ok()?))
            }
            (Self::Heaps { .. }, &[heap, count, part]) => {
                Some(Move::split(count, part).in_game(heap.try_into().ok()?))
            }
            (Self::Duel(_), &[count]) => Some(Move::remove(count)),
            (Self::Board { .. }, &[top @ bottom, left @ right] | &[top, left, bottom, right]) => {
                Some(Move::toggle(Rectangle::new(top, left, bottom, right)))
            }
            _ => None,
        }
    }

    pub fn query(&self) -> Query {
        match self {
            Self::Board { board, .. } => board.clone().into(),
            Self::Coins(tray) => tray.coins().into(),
            Self::Custom(games) => games.query(),
            Self::Duel(n) => Query::digits_duel(*n),
            Self::Heaps { rule, sizes } => {
                Query::sum(sizes.iter().map(|&size| Heap::new(rule, size).into()))
            }
        }
    }

    /// Makes a move that has been found legal.
    pub fn apply(&mut self, chosen: Move) -> Result<(), Failure> {
        match (self, chosen.action) {
            (Self::Custom(games), _) => games.apply(chosen)?,
            (Self::Board { board, .. }, Action::Toggle(rectangle)) => flip(board, rectangle),
            (Self::Coins(tray), _) => tray.apply(chosen),
            (Self::Duel(n), Action::Remove(count)) => *n = n.saturating_sub(count),
            (Self::Heaps { sizes, .. }, action) => {
                let at = chosen.game.unwrap_or(0) as usize;
                let (count, part) = match action {
                    Action::Split(count, part) => (count, part),
                    Action::Remove(count) => (count, 0),
                    _ => return Ok(()),
                };
                let left = [part, sizes[at].saturating_sub(count + part)];
                sizes.splice(at..=at, left.into_iter().filter(|&size| size > 0));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn describe(&self, backend: &Backend, chosen: Move) -> String {
        if let Self::Custom(games) = self {
            return position::describe(backend, games.query().games(), chosen);
        }
        let words = self.query().games()[chosen.game.unwrap_or(0) as usize].words(chosen.action);
        chosen
            .game
            .map_or(words.clone(), |heap| format!("in heap {heap}, {words}"))
    }

    pub fn draw(&self, screen: &Screen, marked: Option<Move>) -> String {
        match *self {
            Self::Board {
                ref board, last, ..
            } => screen.board(board, Some(last), marked),
            Self::Heaps { ref sizes, .. } if sizes.is_empty() => "  No token is left.\n".to_owned(),
            Self::Heaps { ref sizes, .. } => {
                let tokens = |size| {
                    if size <= 50 {
                        "o".repeat(size as usize)
                    } else {
                        String::new()
                    }
                };
                let line = |(heap, &size)| {
                    format!("  heap {heap}: {size:>3} {}", tokens(size))
                        .trim_end()
                        .to_owned()
                        + "\n"
                };
                sizes.iter().enumerate().map(line).collect()
            }
            Self::Coins(ref tray) => tray.draw(screen, marked),
            Self::Custom(ref games) => games.draw(),
            Self::Duel(0) => "  The table is empty.\n".to_owned(),
            Self::Duel(n @ ..=20) => {
                let numbers: String = (2..=n + 1).map(|number| format!(" {number}")).collect();
                format!("  n = {n}:{numbers}\n")
            }
            Self::Duel(n) => format!("  n = {n}: 2 3 4 ... {}\n", u128::from(n) + 1),
        }
    }
}
