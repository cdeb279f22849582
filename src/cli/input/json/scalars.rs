//! JSON's strings, numbers and words.

use super::record::Record;
use super::schema::{Field, Kind};
use crate::cli::input::number::json_number;
use crate::cli::input::{Failure, is_in_word};

/// JavaScript and jq 1.6 round integers above this.
const EXACT_IN_JAVASCRIPT: u64 = 1 << 53;

impl Record {
    /// Takes the string that is next into `self.string`, with its escapes undone.
    pub(super) fn string(&mut self) -> Result<(), Failure> {
        self.text.bump();
        self.string.clear();
        let (mut has_escapes, mut escaped) = (false, false);
        loop {
            let unread = self.text.unread();
            let is_special = |byte: &u8| matches!(byte, b'"' | b'\\' | ..b' ');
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
            && let Some(number) = self.text.plain_number()
        {
            self.check_rounding(number);
            return if number <= largest {
                Ok(number)
            } else {
                Err(self.is_not(field, number))
            };
        }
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
                let number = json_number(word).map_err(|fault| {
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
