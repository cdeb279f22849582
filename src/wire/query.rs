//! Queries and moves as messages, and moves back from messages.

use super::proto as pb;
use crate::oracle::query::{Operation, Subject};
use crate::{Action, Game, Move, Query, Rectangle, Rectoggle};

impl Query {
    pub(crate) fn into_message(self) -> pb::Query {
        use pb::query::Kind;
        let sum = |games: Vec<Game>| {
            let games = games.into_iter().map(game).collect();
            Kind::Sum(pb::Sum { games })
        };
        let kind = match self.subject {
            Subject::Game(Game::Rectoggle(board)) => Kind::Rectoggle(rectoggle(board)),
            Subject::Game(Game::DigitsDuel(n)) => Kind::DigitsDuel(pb::DigitsDuel { n }),
            Subject::Game(heap @ Game::NimHeap(_)) => sum(vec![heap]),
            Subject::Sum(games) => sum(games),
            Subject::Nimber(operation, a, b) => {
                let op = match operation {
                    Operation::Multiply => pb::Op::Multiply,
                    Operation::Divide => pb::Op::Divide,
                    Operation::Power => pb::Op::Power,
                    Operation::Sqrt => pb::Op::Sqrt,
                };
                let op = op.into();
                Kind::Nimber(pb::NimberOperation { op, a, b })
            }
        };
        pb::Query {
            kind: Some(kind),
            check_move: self.check.map(Move::into_message),
        }
    }
}

fn game(game: Game) -> pb::Game {
    use pb::game::Kind;
    let kind = Some(match game {
        Game::Rectoggle(board) => Kind::Rectoggle(rectoggle(board)),
        Game::DigitsDuel(n) => Kind::DigitsDuel(pb::DigitsDuel { n }),
        Game::NimHeap(tokens) => Kind::NimHeap(tokens),
    });
    pb::Game { kind }
}

fn rectoggle(board: Rectoggle) -> pb::Rectoggle {
    pb::Rectoggle {
        led_rows: board.led_rows,
        led_cols: board.led_cols,
        max_rows: board.max_rows,
        max_cols: board.max_cols,
        toggled: board.toggled.into_iter().map(rectangle).collect(),
    }
}

fn rectangle(rectangle: Rectangle) -> pb::Rectangle {
    pb::Rectangle {
        top: Some(rectangle.top),
        left: Some(rectangle.left),
        bottom: Some(rectangle.bottom),
        right: Some(rectangle.right),
    }
}

impl Rectangle {
    /// Fails with the name of a missing side.
    pub(super) fn from_message(message: pb::Rectangle) -> Result<Self, &'static str> {
        Ok(Self::new(
            message.top.ok_or("top")?,
            message.left.ok_or("left")?,
            message.bottom.ok_or("bottom")?,
            message.right.ok_or("right")?,
        ))
    }
}

impl Move {
    pub(super) fn into_message(self) -> pb::Move {
        let kind = Some(match self.action {
            Action::Toggle(toggle) => pb::r#move::Kind::Toggle(rectangle(toggle)),
            Action::Remove(count) => pb::r#move::Kind::Remove(count),
        });
        let game = self.game;
        pb::Move { kind, game }
    }

    /// Fails with the name of what is missing.
    pub(super) fn from_message(message: pb::Move) -> Result<Self, &'static str> {
        let action = match message.kind.ok_or("toggle or remove")? {
            pb::r#move::Kind::Toggle(toggle) => Action::Toggle(Rectangle::from_message(toggle)?),
            pb::r#move::Kind::Remove(count) => Action::Remove(count),
        };
        let game = message.game;
        Ok(Self { action, game })
    }
}
