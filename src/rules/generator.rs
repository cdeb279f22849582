use super::splitting::Splitting;
use super::{Period, Rule, Sequence, period, subtraction};

pub const LARGEST_SIZE: u64 = 1_000_000_000;

/// Computes a rule's values in stages, and looks for a period after each.
pub struct Generator<'a> {
    rule: &'a Rule,
    values: Vec<u32>,
    period: Option<Period>,
    /// Of about a nanosecond each. They follow from the rule and the stages alone.
    steps: u64,
    /// Where the next search for a period is due.
    next_search: usize,
    is_stuck: bool,
}

impl<'a> Generator<'a> {
    /// The rule has no formula.
    pub fn new(rule: &'a Rule) -> Self {
        Self {
            rule,
            values: Vec::new(),
            period: None,
            steps: 0,
            next_search: 0,
            is_stuck: false,
        }
    }

    /// Goes on up to the size `last`, or a proved period, or about this many steps. A splitting game
    /// also ends at a value of 65,535. `progress` hears how many values are done.
    pub fn run(
        mut self,
        last: u64,
        most_steps: u64,
        mut progress: impl FnMut(u64),
    ) -> Sequence<Vec<u8>> {
        let len = last.min(LARGEST_SIZE) as usize + 1;
        while !self.is_stuck && self.period.is_none() {
            let done = self.values.len();
            self.stage(len.min(done + done / 8 + 64), most_steps);
            self.is_stuck |= self.values.len() == len;
            if self.rule.can_be_proved() && (self.is_stuck || self.values.len() >= self.next_search)
            {
                self.period = period::prove(self.rule, &self.values);
                self.next_search = self.values.len() / 2 * 3;
                self.steps += 4 * self.values.len() as u64;
            }
            progress(self.values.len() as u64);
        }
        if let Some(Period { start, length }) = self.period {
            // With as many values as its longest move, a table bounds the search for any move.
            self.values
                .truncate((start + length).max(self.rule.memory().unwrap_or(0)) as usize);
        }
        Sequence::pack(&self.values, self.period)
    }

    fn stage(&mut self, len: usize, most_steps: u64) {
        let (values, budget) = (&mut self.values, most_steps.saturating_sub(self.steps));
        self.steps += values.len() as u64;
        self.steps += match self.rule {
            Rule::Take(set) => subtraction::extend(set, values, len, budget),
            Rule::Octal(digits) => Splitting::new(&digits.0, false).extend(values, len, budget),
            Rule::Grundy => Splitting::new(&[4], true).extend(values, len, budget),
            Rule::Run(set) => subtraction::extend_runs(set, values, len, budget),
            Rule::Nim | Rule::DigitsDuel | Rule::Ruler(_) | Rule::Named(_) => {
                unreachable!("{} has a formula", self.rule)
            }
        };
        self.is_stuck = self.values.len() < len;
    }
}
