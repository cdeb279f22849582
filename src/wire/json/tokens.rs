//! JSON's punctuation and strings, and the place that an error names.

use std::fmt::Display;

use crate::wire::text::{BadInput, Text};

/// The most text in one record of a stream.
pub const MAX_RECORD_BYTES: u64 = 16 << 20;

pub struct Tokens {
    pub text: Text,
    pub first_line: u64,
    /// The offset at which the record is too long.
    limit: u64,
    /// The keys that are open, as they were spelled, each with the index in its list.
    pub(super) path: Vec<(&'static str, Option<usize>)>,
    /// The latest key or string.
    pub string: Vec<u8>,
    pub(super) word: String,
    /// The first line with an unquoted integer that other programs round.
    pub rounding_line: Option<u64>,
}

impl Tokens {
    pub fn new(text: Text) -> Self {
        Self {
            text,
            first_line: 0,
            limit: u64::MAX,
            path: Vec::new(),
            string: Vec::new(),
            word: String::new(),
            rounding_line: None,
        }
    }

    /// The next token starts a record.
    pub(super) fn start(&mut self) -> Result<(), BadInput> {
        self.text.skip_space()?;
        self.first_line = self.text.line;
        if self.text.is_stream() {
            self.limit = self.text.offset() + MAX_RECORD_BYTES;
        }
        Ok(())
    }

    /// Takes a key into `self.string`, with what comes before it and its colon. Returns false, and
    /// takes the brace, at the end of the object.
    #[inline]
    pub fn key(&mut self, is_first: bool) -> Result<bool, BadInput> {
        if !self.more(is_first, b'}')? {
            return Ok(false);
        } else if self.text.skip_space()? != Some(b'"') {
            return Err(self.unexpected("a key in double quotes"));
        }
        self.string()?;
        self.expect(b':', || "`:`".to_owned()).map(|()| true)
    }

    /// Steps over the comma before an item, or else over the end of its object or list.
    #[inline(always)]
    pub(super) fn more(&mut self, is_first: bool, close: u8) -> Result<bool, BadInput> {
        self.check_size()?;
        if self.text.skip_space()? == Some(close) {
            self.text.at += 1;
            return Ok(false);
        } else if !is_first {
            self.expect(b',', || format!("`,` or `{}`", char::from(close)))?;
        }
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn expect(
        &mut self,
        byte: u8,
        expected: impl FnOnce() -> String,
    ) -> Result<(), BadInput> {
        if self.text.skip_space()? != Some(byte) {
            return Err(self.unexpected(expected()));
        }
        self.text.at += 1;
        Ok(())
    }

    /// Takes the string that is next into `self.string`, with its escapes undone.
    #[inline]
    pub(super) fn string(&mut self) -> Result<(), BadInput> {
        self.text.at += 1;
        self.string.clear();
        let unread = self.text.unread();
        match unread.iter().position(is_special) {
            Some(len) if unread[len] == b'"' => {
                self.string.extend_from_slice(&unread[..len]);
                self.text.at += len + 1;
                Ok(())
            }
            _ => self.string_by_runs(),
        }
    }

    /// For escapes, the end of the buffer, and everything that is wrong.
    #[cold]
    fn string_by_runs(&mut self) -> Result<(), BadInput> {
        let (mut has_escapes, mut escaped) = (false, false);
        loop {
            let unread = self.text.unread();
            let plain = if escaped {
                0
            } else {
                unread.iter().position(is_special).unwrap_or(unread.len())
            };
            self.string.extend_from_slice(&unread[..plain]);
            self.text.at += plain;
            self.check_size()?;
            let byte = match self.text.peek()? {
                Some(b'"') if !escaped => break,
                None | Some(..b' ') => return Err(self.unexpected("the `\"` that ends a string")),
                Some(byte) => byte,
            };
            self.string.push(byte);
            escaped = byte == b'\\' && !escaped;
            has_escapes |= escaped;
            self.text.bump();
        }
        self.text.bump();
        if has_escapes {
            let string: Result<String, _> =
                serde_json::from_slice(&[b"\"", &self.string[..], b"\""].concat());
            self.string = string
                .map_err(|_| self.error("a string has a bad escape"))?
                .into();
        }
        Ok(())
    }

    /// Takes the word `null` if it is next.
    #[inline]
    pub(super) fn null(&mut self) -> Result<bool, BadInput> {
        if self.text.skip_space()? != Some(b'n') {
            return Ok(false);
        }
        let found = self.text.lookahead(4)? == b"null";
        self.text.at += if found { 4 } else { 0 };
        Ok(found)
    }

    #[inline]
    fn check_size(&self) -> Result<(), BadInput> {
        if self.text.offset() < self.limit {
            return Ok(());
        }
        Err(self.too_long())
    }

    #[cold]
    fn too_long(&self) -> BadInput {
        let limit = MAX_RECORD_BYTES >> 20;
        let cause = format!("the record that starts here is longer than the limit of {limit} MiB");
        self.text.error_on(self.first_line, cause)
    }

    #[cold]
    pub(super) fn error(&self, cause: impl Display) -> BadInput {
        let steps = self.path.iter().map(|step| match step {
            (key, Some(index)) => format!(".{key}[{index}]"),
            (key, None) => format!(".{key}"),
        });
        let (place, line): (String, _) = (steps.collect(), self.first_line);
        match place.strip_prefix('.') {
            _ if !self.text.is_stream() => BadInput(format!("{}{place}: {cause}", self.text.name)),
            Some(place) => self.text.error(format!("{place}: {cause}")),
            None => (self.text).error(format!("in the record that starts on line {line}: {cause}")),
        }
    }

    #[cold]
    pub(super) fn unexpected(&mut self, expected: impl Display) -> BadInput {
        match self.text.found() {
            Ok(Some(found)) => self.error(format!("expected {expected}, but found {found}")),
            Ok(None) => self.text.error_on(
                self.first_line,
                "the input ends inside the record that starts here",
            ),
            Err(failure) => failure,
        }
    }
}

#[inline]
fn is_special(byte: &u8) -> bool {
    matches!(byte, b'"' | b'\\' | ..b' ')
}
