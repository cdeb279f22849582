//! The Rectoggle judge's format: rows, columns, max rows and max columns, case after case.

use super::{Failure, Text, error_at};
use crate::Rectoggle;
use crate::cli::pipeline::Records;

/// The most LEDs in a case. That many always fit in a request.
pub const MAX_LEDS: u64 = 500_000;

pub struct Cases(pub Text);

#[derive(Debug, PartialEq)]
pub struct Case {
    pub line: u64,
    pub board: Rectoggle,
}

impl Records for Cases {
    type Record = Case;

    fn next(&mut self) -> Result<Option<Case>, Failure> {
        let text = &mut self.0;
        text.skip_separator()?;
        if text.is_at_returns()? {
            text.skip_to_label()?;
        }
        if text.peek()?.is_none() {
            return Ok(None);
        }
        text.skip_label()?;
        text.skip_space()?;

        let line = text.line;
        let led_rows = text.list("rows")?;
        let led_cols = text.list("columns")?;
        if led_rows.len() != led_cols.len() {
            let (rows, cols) = (led_rows.len(), led_cols.len());
            let cause = format!("the case lists {rows} rows but {cols} columns");
            return Err(error_at(&text.name, line, cause));
        }
        let board = Rectoggle {
            led_rows,
            led_cols,
            max_rows: text.entry("max rows")?,
            max_cols: text.entry("max columns")?,
            toggled: Vec::new(),
        };
        Ok(Some(Case { line, board }))
    }

    fn should_pause(&mut self) -> bool {
        self.0.should_pause()
    }
}

impl Text {
    /// `{1,2}`, `[1, 2]` or `2 1 2`.
    fn list(&mut self, name: &str) -> Result<Vec<u64>, Failure> {
        self.skip_separator()?;
        let too_long = |text: &Self| text.error(format!("a case can list {MAX_LEDS} {name}"));
        let close = match self.peek()? {
            Some(b'{') => b'}',
            Some(b'[') => b']',
            _ => {
                let len = self.number(format_args!("a list of {name}, or its length"))?;
                if len > MAX_LEDS {
                    return Err(too_long(self));
                }
                let line = self.line;
                let entry = |_| self.entry(format_args!("the {len} {name} counted on line {line}"));
                return (0..len).map(entry).collect();
            }
        };
        self.bump();
        let mut list = Vec::new();
        loop {
            self.skip_space()?;
            if self.eat(close)? {
                return Ok(list);
            }
            if list.len() as u64 == MAX_LEDS {
                return Err(too_long(self));
            }
            list.push(self.number(format_args!("a number or `{}`", char::from(close)))?);
            self.skip_separator()?;
        }
    }

    fn entry(&mut self, expected: impl std::fmt::Display) -> Result<u64, Failure> {
        self.skip_separator()?;
        let number = self.number(&expected)?;
        match self.peek()? {
            Some(b')') => Err(self.error(format!("expected {expected}, but a new case opens"))),
            _ => Ok(number),
        }
    }

    /// Steps over white space and at most one comma.
    fn skip_separator(&mut self) -> Result<(), Failure> {
        if self.skip_space()? == Some(b',') {
            self.bump();
            if self.peek()? == Some(b'0') && matches!(self.lookahead(2)?, [_, b'0'..=b'9']) {
                return Err(self.error("a comma inside a number would split it in two; remove it"));
            }
            self.skip_space()?;
        }
        Ok(())
    }

    /// The length of the `12)` that is next, or 0.
    fn label_len(&mut self) -> Result<usize, Failure> {
        // One byte at a time, so as not to wait for input that a whole case does not need.
        for len in 1..10 {
            match self.lookahead(len)?.get(len - 1) {
                Some(b')') if len > 1 => return Ok(len),
                Some(b'0'..=b'9') => {}
                _ => break,
            }
        }
        Ok(0)
    }

    fn skip_label(&mut self) -> Result<bool, Failure> {
        let len = self.label_len()?;
        self.at += len;
        Ok(len > 0)
    }

    /// Steps over an expected result and its explanation, up to a line that opens a case.
    fn skip_to_label(&mut self) -> Result<(), Failure> {
        loop {
            while self
                .peek()?
                .is_some_and(|byte| byte != b'\n' && byte != b'\r')
            {
                self.bump();
            }
            if self.skip_space()?.is_none() {
                return Ok(());
            }
            if self.is_at_returns()? {
                return Err(self.error("this result belongs to a case with no label such as `1)`"));
            }
            // An explanation may have numbered points too, but words follow those on their line.
            let line = self.line;
            if self.skip_label()? {
                let opens_list = matches!(self.skip_space()?, Some(b'{' | b'[' | b'0'..=b'9'));
                if opens_list || self.line > line {
                    return Ok(());
                }
            }
        }
    }

    fn is_at_returns(&mut self) -> Result<bool, Failure> {
        Ok(self.peek()? == Some(b'R') && self.lookahead(8)? == b"Returns:")
    }
}
