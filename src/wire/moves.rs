//! Moves to and from messages.

use super::proto as pb;
use crate::{Action, Move, Rectangle};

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

impl Move {
    pub(super) fn into_message(self) -> pb::Move {
        let kind = Some(match self.action {
            Action::Toggle(toggle) => pb::r#move::Kind::Toggle(toggle.into_message()),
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
            pb::r#move::Kind::Split(split) => Action::Split(split.remove, split.part),
        };
        let game = message.game;
        Ok(Self { action, game })
    }
}
