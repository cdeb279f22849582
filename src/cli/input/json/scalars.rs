//! JSON's strings, numbers and words.

use super::record::Record;
use super::schema::{Field, Kind};
use crate::cli::input::number::{json_number, leading_number};
use crate::cli::input::{Failure, is_in_word};
use crate::wire::put_varint;

/// JavaScript and jq 1.6 round integers above this.
const EXACT_IN_JAVASCRIPT: u64 = 1 << 53;

impl Record {
    /// Takes the string that is next into `self.string`, with its escapes undone.
    #[inline]
    pub(super) fn string(&mut self) -> Result<(), Failure> {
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
    fn string_by_runs(&mut self) -> Result<(), Failure> {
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
    pub(super) fn null(&mut self) -> Result<bool, Failure> {
        if self.text.skip_space()? != Some(b'n') {
            return Ok(false);
        }
        let found = self.text.lookahead(4)? == b"null";
        self.text.at += if found { 4 } else { 0 };
        Ok(found)
    }

    /// The value of a field that travels as a number.
    #[inline]
    pub(super) fn number(&mut self, field: &Field) -> Result<u64, Failure> {
        let next = self.text.skip_space()?;
        if let Kind::Unsigned { largest } = field.kind
            && let Some((number, len)) = plain_number(self.text.unread(), largest)
        {
            if next != Some(b'"') {
                self.check_rounding(number);
            }
            self.text.at += len;
            return Ok(number);
        }
        self.number_as_word(field, next)
    }

    /// Encodes the items of a list for as long as each is a plain number with a comma after it.
    #[inline]
    pub(super) fn plain_items(&mut self, largest: u64) {
        let unread = self.text.unread();
        let (mut rest, largest) = (unread, largest.min(EXACT_IN_JAVASCRIPT));
        loop {
            let item = rest.strip_prefix(b" ").unwrap_or(rest);
            match plain_number(item, largest).map(|(number, len)| (number, &item[len..])) {
                Some((number, [b',', after @ ..])) => {
                    put_varint(number, &mut self.bytes);
                    rest = after;
                }
                _ => break,
            }
        }
        self.text.at += unread.len() - rest.len();
    }

    fn number_as_word(&mut self, field: &Field, next: Option<u8>) -> Result<u64, Failure> {
        let is_quoted = next == Some(b'"');
        let mut word = std::mem::take(&mut self.word);
        if is_quoted {
            self.string()?;
            word.clear();
            word.push_str(&String::from_utf8_lossy(&self.string));
        } else if next.is_some_and(is_in_word) {
            self.text.word(&mut word)?;
        } else {
            return Err(self.unexpected(expectation(field)));
        }
        let number = self.interpret(field, &word, is_quoted);
        self.word = word;
        number
    }

    fn interpret(&mut self, field: &Field, word: &str, is_quoted: bool) -> Result<u64, Failure> {
        let number = match (&field.kind, word) {
            (Kind::Flag, "true" | "false") if !is_quoted => Some((word == "true").into()),
            (Kind::Enum(values), _) => {
                let named = values.iter().find(|value| is_quoted && value.0 == word);
                let numbered = || {
                    word.parse()
                        .ok()
                        .or(json_number(word).ok().and_then(|n| n.try_into().ok()))
                };
                named
                    .map(|value| value.1)
                    .or_else(numbered)
                    .map(|number| i64::from(number) as u64)
            }
            (_, "true" | "false" | "null") => None,
            (Kind::Unsigned { largest }, _) => {
                let key = &field.json_name;
                let unsigned = word.strip_prefix('+').filter(|_| is_quoted);
                let number = json_number(unsigned.unwrap_or(word)).map_err(|fault| {
                    self.text
                        .error(format!("{key}: {:.200}", fault.escape_debug().to_string()))
                })?;
                if !is_quoted {
                    self.check_rounding(number);
                }
                Some(number).filter(|number| number <= largest)
            }
            _ => None,
        };
        number.ok_or_else(|| {
            self.is_not(
                field,
                format_args!("`{:.60}`", word.escape_debug().to_string()),
            )
        })
    }

    #[inline]
    fn check_rounding(&mut self, unquoted: u64) {
        if unquoted > EXACT_IN_JAVASCRIPT {
            self.rounding_line.get_or_insert(self.text.line);
        }
    }

    #[cold]
    pub(super) fn is_not(&self, field: &Field, found: impl std::fmt::Display) -> Failure {
        self.error(format!(
            "expected {}, but found {found}",
            expectation(field)
        ))
    }
}

#[inline]
fn is_special(byte: &u8) -> bool {
    matches!(byte, b'"' | b'\\' | ..b' ')
}

/// The number in plain digits, quoted or not, that starts `text` well before its end, and its length.
#[inline(always)]
fn plain_number(text: &[u8], largest: u64) -> Option<(u64, usize)> {
    let found = match text.first_chunk::<25>()? {
        [b'"', digits @ ..] => {
            let (number, len) = leading_number(digits)?;
            (digits[len] == b'"').then_some((number, len + 2))
        }
        [digits @ .., _] => leading_number(digits),
    };
    found.filter(|&(number, _)| number <= largest)
}

pub fn expectation(field: &Field) -> String {
    match &field.kind {
        Kind::Unsigned { largest: u64::MAX } => "a whole number".to_owned(),
        Kind::Unsigned { largest } => format!("a whole number up to {largest}"),
        Kind::Flag => "true or false".to_owned(),
        Kind::Text => "a string in double quotes".to_owned(),
        Kind::Enum(values) => values[1..]
            .iter()
            .map(|value| &*value.0)
            .collect::<Vec<_>>()
            .join(" or "),
        Kind::Message(_) => "an object".to_owned(),
    }
}
