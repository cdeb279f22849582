//! The judges' format that is a count T followed by T cases of `N` numbers each.

use super::{Failure, Text, error_at};
use crate::cli::pipeline::Records;

pub struct Counted<const N: usize> {
    text: Text,
    count: u64,
    count_line: u64,
    done: u64,
}

impl<const N: usize> Counted<N> {
    pub fn new(mut text: Text) -> Result<Self, Failure> {
        Ok(Self {
            count: text.number("the count of cases")?,
            count_line: text.line,
            text,
            done: 0,
        })
    }

    #[cold]
    fn too_few(&self, numbers: usize) -> Failure {
        let (count, done) = (self.count, self.done);
        let half = if numbers > 0 {
            " and half of another"
        } else {
            ""
        };
        let cause = format!("the count is {count}, but the input ends after {done}{half}");
        error_at(&self.text.name, self.count_line, cause)
    }

    #[cold]
    fn finish(&mut self) -> Result<(), Failure> {
        let (count, line) = (self.count, self.count_line);
        let expected = format!("the end of the input, since the count on line {line} is {count}");
        match self.text.skip_space()? {
            Some(_) => Err(self.text.unexpected(expected)),
            None => Ok(()),
        }
    }
}

impl<const N: usize> Records for Counted<N> {
    type Record = [u64; N];

    const BATCH: usize = 16_384;

    #[inline]
    fn next(&mut self) -> Result<Option<[u64; N]>, Failure> {
        if self.done == self.count {
            return self.finish().map(|()| None);
        }
        let mut case = [0; N];
        for (index, number) in case.iter_mut().enumerate() {
            if self.text.skip_space()?.is_none() {
                return Err(self.too_few(index));
            }
            *number = self.text.number("a number")?;
        }
        self.done += 1;
        Ok(Some(case))
    }

    #[inline]
    fn should_pause(&mut self) -> bool {
        self.text.should_pause()
    }
}
