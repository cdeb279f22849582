//! Moves to and from messages.

use super::proto as pb;
use crate::{Action, AxisTurn, Choice, Move, Rectangle, Turn};

impl Rectangle {
    pub(super) fn into_message(self) -> pb::Rectangle {
        pb::Rectangle {
            top: Some(self.top),
            left: Some(self.left),
            bottom: Some(self.bottom),
            right: Some(self.right),
        }
    }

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

impl AxisTurn {
    fn into_message(self) -> pb::AxisTurn {
        let (mut coins, run) = (self.as_coins().unwrap_or_default().to_vec(), self.as_run());
        coins.extend(self.is_too_long().then(|| self.last()));
        let (first, last) = run.map(|run| run.into_inner()).unzip();
        pb::AxisTurn { coins, first, last }
    }

    /// A list together with a run is no rule's move, as an empty list is not.
    fn from_message(message: &pb::AxisTurn) -> Result<Self, &'static str> {
        Ok(match (&message.coins[..], message.first, message.last) {
            (coins, None, None) => Self::coins(coins),
            ([], first, last) => Self::run(first.ok_or("first")?, last.ok_or("last")?),
            _ => Self::coins(&[]),
        })
    }
}

impl Move {
    pub(super) fn into_message(self) -> pb::Move {
        let kind = Some(match self.action {
            Action::Toggle(toggle) => pb::r#move::Kind::Toggle(toggle.into_message()),
            Action::Turn(turn) => pb::r#move::Kind::Turn(pb::Turn {
                axes: turn.axes().map(AxisTurn::into_message).collect(),
            }),
            Action::Choice(choice) => pb::r#move::Kind::Choice(pb::Choice {
                clause: choice.clause(),
                values: choice.values().to_vec(),
            }),
            Action::Remove(count) => pb::r#move::Kind::Remove(count),
            Action::Split(remove, part) => pb::r#move::Kind::Split(pb::Split { remove, part }),
        });
        let game = self.game;
        pb::Move { kind, game }
    }

    /// Fails with the name of what is missing.
    pub(crate) fn from_message(message: pb::Move) -> Result<Self, &'static str> {
        let action = match message.kind.ok_or("toggle or remove, or other kind")? {
            pb::r#move::Kind::Toggle(toggle) => Action::Toggle(Rectangle::from_message(toggle)?),
            pb::r#move::Kind::Remove(count) => Action::Remove(count),
            pb::r#move::Kind::Turn(turn) => {
                let axes: Result<Vec<_>, _> = turn
                    .axes
                    .iter()
                    .take(4)
                    .map(AxisTurn::from_message)
                    .collect();
                Action::Turn(Turn::new(axes?))
            }
            pb::r#move::Kind::Choice(choice) => {
                Action::Choice(Choice::new(choice.clause, &choice.values))
            }
            pb::r#move::Kind::Split(split) => Action::Split(split.remove, split.part),
        };
        let game = message.game;
        Ok(Self { action, game })
    }
}
