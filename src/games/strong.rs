//! Strong play: short wins and stubborn losses.
//!
//! Both are rules of thumb, since the shortest win takes a search of whole positions. Moves are
//! weighed in a fixed order until a fixed allowance runs out, so the choice is repeatable and is
//! never refused.

use super::{Action, Move, Position, Refusal, Sum, Wins, Work};
use crate::meter::Halt;

/// The steps for each stage of choosing one move.
pub const STRONG_STEPS: u64 = 8_000_000;
/// What selecting one move costs.
pub const MOVE_STEPS: u64 = 20;
/// The most winning moves that are weighed.
const MOST_WINS: u32 = 4096;
/// The most moves that are weighed in a lost position.
const MOST_LOSSES: u64 = 1024;

/// How a best move is chosen. In any style it wins if any move does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// The first winning move that is found, or else a move that changes least.
    #[default]
    Plain,
    /// The winning move that leaves least to play, or else the move that leaves the fewest winning
    /// replies. In a large position only a fixed selection of the moves is weighed.
    Strong,
}

impl<P: Position> Sum<'_, P> {
    /// `None` if the game is over.
    #[inline]
    pub fn best_move(&self, work: &mut Work, style: Style) -> Result<Option<Move>, Halt> {
        if style == Style::Plain {
            return self.plain_move(work);
        } else if let [only] = self.terms
            && let Some(action) = only.position.strong_move(work, self.value)?
        {
            return Ok(Some(self.move_in(0, action)));
        }
        let Some(mut best) = self.plain_move(work)? else {
            return Ok(None);
        };
        // Running out of steps only ends the search for a better move.
        let _ = match self.value {
            0 => work.aside(STRONG_STEPS, |work| self.most_stubborn(work, &mut best))?,
            _ => work.aside(STRONG_STEPS, |work| self.shortest_win(work, &mut best))?,
        };
        Ok(Some(best))
    }

    fn shortest_win(&self, work: &mut Work, best: &mut Move) -> Result<(), Refusal> {
        let mut candidates = vec![(best.game.unwrap_or(0), best.action)];
        let mut list = |game, action| {
            candidates.push((game, action));
            Ok(())
        };
        let _ = work.aside(STRONG_STEPS, |work| {
            self.find_wins(work, &mut Wins::new(MOST_WINS, &mut list))
        })?;
        let mut most = i128::MIN;
        for (game, action) in candidates {
            let gain = self.terms[game as usize].position.gain(work, action)?;
            if gain > most {
                (most, *best) = (gain, self.move_in(game, action));
            }
        }
        Ok(())
    }

    fn most_stubborn(&self, work: &mut Work, best: &mut Move) -> Result<(), Refusal> {
        let (each, mut fewest) = (MOST_LOSSES.div_ceil(self.terms.len() as u64), u64::MAX);
        for (game, term) in (0..).zip(self.terms) {
            for action in term.position.some_moves(work, each)? {
                let replies = self.replies(work, game as usize, action)?;
                if replies < fewest {
                    (fewest, *best) = (replies, self.move_in(game, action));
                }
                if fewest == 1 {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// How many moves win after this one, in a lost position.
    fn replies(&self, work: &mut Work, game: usize, action: Action) -> Result<u64, Refusal> {
        work.meter.spend(500 + 20 * self.terms.len() as u64)?;
        let (moved, mut ignore) = (&self.terms[game].position, |_, _| Ok(()));
        let mut wins = Wins::new(0, &mut ignore);
        // What a move leaves may be too large to give. Only a forged table has one that is worth nothing.
        let (Ok(left), Ok(change @ 1..)) = (moved.after(work, action), moved.worth(work, action))
        else {
            return Ok(u64::MAX);
        };
        for game in &left {
            game.validate(work)?.find_wins(work, change, &mut wins)?;
        }
        for term in self.terms[..game].iter().chain(&self.terms[game + 1..]) {
            term.position.find_wins(work, change, &mut wins)?;
        }
        Ok(wins.count)
    }
}

/// All of `first..=last`, or `most` numbers that are spread evenly over it, from `first` to `last`.
pub fn spread(first: u64, last: u64, most: u64) -> impl Iterator<Item = u64> + Clone {
    let count = last
        .checked_sub(first)
        .map_or(0, |width| width.saturating_add(1).min(most));
    (0..count).map(move |at| {
        first + (u128::from(last - first) * u128::from(at) / u128::from(count.max(2) - 1)) as u64
    })
}

/// The largest number whose power of this degree is at most `most`, but at least 2.
pub fn root(most: u64, degree: u32) -> u64 {
    (2..)
        .take_while(|n: &u64| n.pow(degree) <= most)
        .last()
        .unwrap_or(2)
}

/// [`Position::some_moves`] where any number of tokens from `first` to `last` may go.
pub fn removals(work: &mut Work, first: u64, last: u64, most: u64) -> Result<Vec<Action>, Halt> {
    let moves: Vec<_> = spread(first, last, most).map(Action::Remove).collect();
    work.meter
        .spend(MOVE_STEPS * moves.len() as u64)
        .map(|()| moves)
}
