//! The values of `--style`.

use clap::ValueEnum;

use crate::Style;

#[derive(Clone, Copy, ValueEnum)]
pub enum StyleFlag {
    /// Any winning move, or else the smallest move. It is the quickest to find
    Plain,
    /// Win soon, or else leave the fewest winning replies
    Strong,
}

impl From<StyleFlag> for Style {
    fn from(flag: StyleFlag) -> Self {
        match flag {
            StyleFlag::Plain => Self::Plain,
            StyleFlag::Strong => Self::Strong,
        }
    }
}
