//! The judges' format that is a count T followed by T cases of `N` numbers each.

use super::prose::{Token, is_input_heading};
use super::{Failure, Text, error_at};
use crate::cli::pipeline::Records;

pub struct Counted<const N: usize> {
    text: Text,
    count: u64,
    count_line: u64,
    done: u64,
    /// Whether the text is a statement, each of whose examples has a count of its own.
    is_statement: bool,
}

impl<const N: usize> Counted<N> {
    pub fn new(mut text: Text) -> Result<Self, Failure> {
        let is_statement = text.opens_with_prose()?;
        if is_statement && !text.skip_to_input()? {
            let cause =
                "expected the count of cases, or a statement with a heading `Input` over it";
            return Err(error_at(&text.name, 1, cause));
        }
        Ok(Self {
            is_statement,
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

    /// Returns whether another example follows.
    #[cold]
    fn finish(&mut self) -> Result<bool, Failure> {
        let (count, line) = (self.count, self.count_line);
        let expected = format!("the end of the input, since the count on line {line} is {count}");
        match self.text.skip_space()? {
            Some(next) if next.is_ascii_digit() || !self.is_statement => {
                Err(self.text.unexpected(expected).into())
            }
            Some(_) if self.text.skip_to_input()? => {
                (self.count, self.done) = (self.text.number("the count of cases")?, 0);
                self.count_line = self.text.line;
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}

impl Text {
    /// Steps over prose, up to a number under a heading such as `Input`. Returns false at the end.
    fn skip_to_input(&mut self) -> Result<bool, Failure> {
        let (mut words, mut is_under_heading) = (Vec::new(), false);
        loop {
            if is_under_heading
                && words.is_empty()
                && self
                    .skip_markup()?
                    .is_some_and(|next| next.is_ascii_digit())
            {
                return Ok(true);
            }
            match self.token(0)? {
                None => return Ok(false),
                Some(Token::Word(word) | Token::Name(word)) if words.len() < 8 => words.push(word),
                Some(Token::LineEnd) if !words.is_empty() => {
                    is_under_heading =
                        is_input_heading(&words) || (is_under_heading && words == ["copy"]);
                    words.clear();
                }
                Some(_) => {}
            }
        }
    }
}

impl<const N: usize> Records for Counted<N> {
    type Record = [u64; N];

    const BATCH: usize = 65_536;

    #[inline]
    fn next(&mut self) -> Result<Option<[u64; N]>, Failure> {
        while self.done == self.count {
            if !self.finish()? {
                return Ok(None);
            }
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
