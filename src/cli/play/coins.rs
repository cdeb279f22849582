use crate::cli::draw::{self, Screen};
use crate::rules::Rule;
use crate::{AxisTurn, Coins, Move, Rectoggle, Turn};

/// A line or a board of coins. A line is row 0.
#[derive(Clone)]
pub struct Tray {
    pub axes: Vec<String>,
    pub heads: Vec<(u64, u64)>,
    /// The bottom right coin.
    pub last: (u64, u64),
    pub seed: u64,
}

impl Tray {
    pub fn rules(&self) -> String {
        format!(
            "Coins under {:?}, seed {}. Turn coins over, the last of which shows heads (#).\nWhoever cannot move loses.\n",
            self.axes.join(" by "),
            self.seed
        )
    }

    /// One word for each axis: coins with commas, or on a `run:` axis its two ends.
    pub fn parse_move(&self, line: &str) -> Option<Move> {
        let words: Vec<_> = line
            .split_whitespace()
            .filter(|&word| word != "by")
            .collect();
        let axis = |(word, rule): (&&str, &String)| {
            let coins: Vec<u64> = word
                .split([',', '-'])
                .map(|coin| coin.parse().ok())
                .collect::<Option<_>>()?;
            match (rule.parse().ok()?, &coins[..]) {
                (Rule::Named(_), coins) => (!word.contains('-')).then(|| AxisTurn::coins(coins)),
                (_, &[first @ last] | &[first, last]) => {
                    (!word.contains(',')).then(|| AxisTurn::run(first, last))
                }
                _ => None,
            }
        };
        let axes: Vec<_> = words
            .iter()
            .zip(&self.axes)
            .map(axis)
            .collect::<Option<_>>()?;
        (words.len() == self.axes.len()).then(|| Move::turn(Turn::new(axes)))
    }

    pub fn coins(&self) -> Coins {
        let skipped = 2 - self.axes.len();
        Coins::new(
            &self.axes,
            self.heads
                .iter()
                .flat_map(|&(row, col)| [row, col].into_iter().skip(skipped)),
        )
    }

    pub fn apply(&mut self, chosen: Move) {
        let Some([rows, cols]) = draw::sides(chosen.action) else {
            return;
        };
        let all = (0..=self.last.0).flat_map(|row| (0..=self.last.1).map(move |col| (row, col)));
        let is_head = |&(row, col): &_| {
            self.heads.contains(&(row, col)) != (rows.contains(row) && cols.contains(col))
        };
        self.heads = all.filter(is_head).collect();
    }

    pub fn draw(&self, screen: &Screen, marked: Option<Move>) -> String {
        screen.board(
            &Rectoggle::new(self.heads.clone(), 1, 1),
            Some(self.last),
            marked,
        )
    }
}
