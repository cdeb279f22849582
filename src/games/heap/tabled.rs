//! The moves of a heap whose values come from a sequence.

use crate::games::moves::{Action, Illegal};
use crate::games::{Position, Refusal, Wins};
use crate::nimber::Arithmetic;
use crate::rules::{Period, Rule, Sequence};

/// What trying one move costs.
const TRY_STEPS: u64 = 4;

pub struct Tabled<'a> {
    pub rule: &'a Rule,
    pub values: Sequence<&'a [u8]>,
    pub size: u64,
}

impl Tabled<'_> {
    /// The rule's digit for removing this many.
    fn digit(&self, taken: u64) -> u8 {
        match self.rule {
            Rule::Take(set) => 3 * u8::from(set.contains(taken)),
            Rule::Octal(digits) => usize::try_from(taken)
                .ok()
                .and_then(|at| digits.0.get(at))
                .copied()
                .unwrap_or(0),
            _ => 4 * u8::from(taken == 0),
        }
    }

    /// How many tokens a move can remove, each with its digit.
    fn removals(&self) -> Box<dyn Iterator<Item = (u64, u8)> + '_> {
        match self.rule {
            Rule::Take(set) => Box::new(set.up_to(self.size).map(|taken| (taken, 3))),
            Rule::Octal(digits) => Box::new((0..=self.size).zip(digits.0.iter().copied())),
            _ => Box::new([(0, 4)].into_iter()),
        }
    }

    fn leaves_one(&self, taken: u64, digit: u8) -> bool {
        digit & if taken == self.size { 1 } else { 2 } != 0
    }

    /// The largest smaller part of a split, or 0 if there is none.
    fn largest_part(&self, taken: u64, digit: u8) -> u64 {
        let rest = (self.size - taken).saturating_sub((*self.rule == Rule::Grundy).into());
        u64::from(digit >> 2) * (rest / 2)
    }

    /// Parts from this one on behave as those a period before them.
    fn first_repeat(&self) -> u64 {
        self.values
            .period
            .map_or(u64::MAX, |period| period.start.max(1) + period.length)
    }

    fn split_value(&self, taken: u64, part: u64) -> u64 {
        self.values.get(part) ^ self.values.get(self.size - taken - part)
    }

    /// The parts before the first repeat that leave `target`.
    fn parts_to(&self, taken: u64, digit: u8, target: u64) -> impl Iterator<Item = u64> {
        let last = self.largest_part(taken, digit).min(self.first_repeat() - 1);
        (1..=last).filter(move |&part| self.split_value(taken, part) == target)
    }

    fn removal_to(&self, taken: u64, digit: u8, target: u64) -> Option<Action> {
        (self.leaves_one(taken, digit) && self.values.get(self.size - taken) == target)
            .then_some(Action::Remove(taken))
    }
}

impl Position for Tabled<'_> {
    fn value(&self, _: &Arithmetic) -> u64 {
        self.values.get(self.size)
    }

    fn worth(&self, math: &Arithmetic, action: Action) -> Result<u64, Illegal> {
        let (taken, part) = match action {
            Action::Split(taken, part) => (taken, Some(part)),
            _ => (action.removal("on a heap", self.size)?, None),
        };
        let rest = self
            .size
            .checked_sub(taken)
            .ok_or(Illegal::HeapTooSmall(taken, self.size))?;
        let digit = self.digit(taken);
        let after = match part {
            None if self.leaves_one(taken, digit) => self.values.get(rest),
            None => {
                return Err(Illegal::NotByRule(
                    taken,
                    if rest == 0 { "no heap" } else { "one heap" },
                ));
            }
            Some(_) if digit & 4 == 0 => return Err(Illegal::NotByRule(taken, "two heaps")),
            Some(part) if part == 0 || part >= rest => return Err(Illegal::EmptyPart(part, rest)),
            Some(part) if part.min(rest - part) > self.largest_part(taken, digit) => {
                return Err(Illegal::EqualParts);
            }
            Some(part) => self.split_value(taken, part),
        };
        Ok(self.value(math) ^ after)
    }

    fn lowering_move(&self, math: &Arithmetic, change: u64) -> Option<Action> {
        let target = self.value(math) ^ change;
        self.removals().find_map(|(taken, digit)| {
            let split = || {
                self.parts_to(taken, digit, target)
                    .next()
                    .map(|part| Action::Split(taken, part))
            };
            self.removal_to(taken, digit, target).or_else(split)
        })
    }

    fn least_move(&self) -> Option<Action> {
        self.removals()
            .find_map(|(taken, digit)| match self.leaves_one(taken, digit) {
                true => Some(Action::Remove(taken)),
                false => (self.largest_part(taken, digit) > 0).then_some(Action::Split(taken, 1)),
            })
    }

    fn wins_steps(&self) -> u64 {
        let tries = |(taken, digit)| 1 + self.largest_part(taken, digit).min(self.first_repeat());
        TRY_STEPS * self.removals().map(tries).sum::<u64>()
    }

    fn find_wins(&self, math: &Arithmetic, change: u64, wins: &mut Wins) -> Result<(), Refusal> {
        let target = self.value(math) ^ change;
        for (taken, digit) in self.removals() {
            self.removal_to(taken, digit, target)
                .map_or(Ok(()), |action| wins.found(action))?;
            let (largest, mut repeating) = (self.largest_part(taken, digit), Vec::new());
            for part in self.parts_to(taken, digit, target) {
                wins.found(Action::Split(taken, part))?;
                if let Some(Period { length, .. }) =
                    self.values.period.filter(|period| part >= period.start)
                {
                    wins.count(((largest - part) / length).into())?;
                    repeating.push((part, length));
                }
            }
            let later = (1..)
                .take_while(|_| !repeating.is_empty())
                .flat_map(|turns: u64| {
                    repeating
                        .iter()
                        .map(move |&(part, length)| part + turns * length)
                });
            for part in later
                .take_while(|&part| part <= largest)
                .take(wins.room as usize)
            {
                wins.list(Action::Split(taken, part))?;
            }
        }
        Ok(())
    }
}
