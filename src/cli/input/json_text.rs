//! Cuts one JSON value out of a stream of text, for serde to parse.
//!
//! On the way it mends what serde would reject or round: odd spaces become plain ones, numbers
//! become exact integers, and a list or message that is `null` is absent. A `null` number stays an
//! error, though protobuf reads it as 0, because it is usually a missing value.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::number::json_number;
use super::{Failure, Text, error_at, is_in_word};
use crate::wire::proto as pb;

/// The most text in one record.
pub const MAX_RECORD_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub struct Record {
    bytes: Vec<u8>,
    first_line: u64,
    first_offset: u64,
    /// The line on which `bytes` ends.
    line: u64,
    depth: usize,
    /// Where the latest key lies in `bytes`, without its quotes.
    key: Range<usize>,
    word: String,
}

impl Record {
    /// Forgets the last record. The next token of `text` starts a new one.
    pub fn start(&mut self, text: &mut Text) -> Result<(), Failure> {
        text.skip_space()?;
        self.bytes.clear();
        (self.first_line, self.line, self.first_offset) = (text.line, text.line, text.offset());
        (self.depth, self.key) = (0, 0..0);
        Ok(())
    }

    /// Starts an object whose members the caller finds in `text`.
    pub fn start_object(&mut self, text: &mut Text) -> Result<(), Failure> {
        self.start(text)?;
        self.bytes.push(b'{');
        self.depth = 1;
        Ok(())
    }

    /// Takes the key that is next, and its colon.
    pub fn take_key(&mut self, text: &mut Text) -> Result<&[u8], Failure> {
        if text.skip_space()? != Some(b'"') {
            return Err(text.unexpected("a key in double quotes"));
        }
        self.token(text)?;
        if text.skip_space()? != Some(b':') {
            return Err(text.unexpected("`:`"));
        }
        self.token(text)?;
        Ok(&self.bytes[self.key.clone()])
    }

    /// Takes one value and closes the object, which then has that one member.
    pub fn take_only_member(&mut self, text: &mut Text) -> Result<(), Failure> {
        self.token(text)?;
        while self.depth > 1 {
            self.token(text)?;
        }
        self.bytes.push(b'}');
        Ok(())
    }

    /// Takes the rest of the object.
    pub fn take_rest(&mut self, text: &mut Text) -> Result<(), Failure> {
        while self.depth > 0 {
            self.token(text)?;
        }
        Ok(())
    }

    #[inline]
    fn token(&mut self, text: &mut Text) -> Result<(), Failure> {
        let Some(next) = text.skip_space()? else {
            return Err(self.unfinished(text, "the input ends inside the record that starts here"));
        };
        self.check_size(text)?;
        // Keeping the line breaks keeps serde's line numbers true.
        self.bytes
            .resize(self.bytes.len() + (text.line - self.line) as usize, b'\n');
        self.line = text.line;
        match next {
            b'"' => return self.string(text),
            _ if is_in_word(next) => return self.word(text),
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            b',' | b':' => {}
            _ => return Err(text.unexpected("JSON")),
        }
        self.bytes.push(next);
        text.bump();
        Ok(())
    }

    fn string(&mut self, text: &mut Text) -> Result<(), Failure> {
        text.bump();
        self.bytes.push(b'"');
        let (start, mut escaped) = (self.bytes.len(), false);
        loop {
            let byte = match text.peek()? {
                Some(b'"') if !escaped => break,
                None | Some(..b' ') => return Err(text.unexpected("the `\"` that ends a string")),
                Some(byte) => byte,
            };
            self.check_size(text)?;
            self.bytes.push(byte);
            escaped = byte == b'\\' && !escaped;
            text.bump();
        }
        text.bump();

        let content = start..self.bytes.len();
        if text.skip_space()? == Some(b':') {
            self.key = content;
        } else if let Ok(word) = str::from_utf8(&self.bytes[content])
            && word.len() <= super::WORD_BYTES
            && word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        {
            word.clone_into(&mut self.word);
            self.bytes.truncate(start - 1);
            return self.number(text);
        }
        self.bytes.push(b'"');
        Ok(())
    }

    fn word(&mut self, text: &mut Text) -> Result<(), Failure> {
        text.word(&mut self.word)?;
        match self.word.as_str() {
            "null" if self.bytes.trim_ascii_end().ends_with(b"\":") => self.null_member(),
            "null" | "true" | "false" => self.push_word(),
            _ => self.number(text)?,
        }
        Ok(())
    }

    fn number(&mut self, text: &Text) -> Result<(), Failure> {
        let value = json_number(&self.word).map_err(|fault| {
            let key = String::from_utf8_lossy(&self.bytes[self.key.clone()]);
            error_at(&text.name, self.line, format!("{key:.40}: {fault}"))
        })?;
        itoa::Buffer::new().format(value).clone_into(&mut self.word);
        self.push_word();
        Ok(())
    }

    /// The space keeps two words with no comma between them from becoming one.
    fn push_word(&mut self) {
        self.bytes.extend_from_slice(self.word.as_bytes());
        self.bytes.push(b' ');
    }

    /// Asks the messages what the latest key is, so that no second schema is kept here.
    fn null_member(&mut self) {
        let before = self.bytes[..self.key.start.saturating_sub(1)].trim_ascii_end();
        if self.takes::<pb::Rectoggle>("[]")
            || self.takes::<pb::Sum>("[]")
            || self.takes::<pb::EvaluateRequest>("[]")
        {
            self.bytes.extend_from_slice(b"[]");
        } else if before.ends_with(b",")
            && (self.takes::<pb::Query>("null") || self.takes::<pb::Game>("null"))
        {
            // pbjson would take a null arm of a oneof, after the one that is set, for a second.
            let comma = before.len() - 1;
            let blanked = self.bytes[comma..]
                .iter_mut()
                .filter(|byte| **byte != b'\n');
            blanked.for_each(|byte| *byte = b' ');
        } else {
            self.push_word();
        }
    }

    /// Whether the message `T` takes this value for the latest key.
    fn takes<T: DeserializeOwned>(&self, value: &str) -> bool {
        let key = String::from_utf8_lossy(&self.bytes[self.key.clone()]);
        serde_json::from_str::<T>(&format!("{{\"{key}\":{value}}}")).is_ok()
    }

    #[inline]
    fn check_size(&self, text: &Text) -> Result<(), Failure> {
        if text.offset() - self.first_offset < MAX_RECORD_BYTES {
            return Ok(());
        }
        let limit = MAX_RECORD_BYTES >> 20;
        let cause = format!("the record that starts here is longer than the limit of {limit} MiB");
        Err(self.unfinished(text, &cause))
    }

    /// A missing brace makes a record swallow those after it. serde can tell where that began.
    #[cold]
    fn unfinished(&self, text: &Text, cause: &str) -> Failure {
        match serde_json::from_slice::<IgnoredAny>(&self.bytes) {
            Err(error) if !error.is_eof() => {
                let place = format!("in the record that starts on line {}", self.first_line);
                self.serde_error(text, &place, &error)
            }
            _ => error_at(&text.name, self.first_line, cause),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self, text: &Text) -> Result<T, Failure> {
        serde_json::from_slice(&self.bytes).map_err(|error| {
            // Tracking the path is slow, so it is done only to explain a failure.
            let mut again = serde_json::Deserializer::from_slice(&self.bytes);
            let tracked = serde_path_to_error::deserialize::<_, T>(&mut again).err();
            let path = tracked.map(|error| error.path().to_string());
            self.serde_error(text, path.as_deref().unwrap_or("."), &error)
        })
    }

    fn serde_error(&self, text: &Text, place: &str, error: &serde_json::Error) -> Failure {
        let message = error.to_string();
        let cause = match message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause)
        {
            cause if cause.contains("untagged enum") || cause.contains("digit found in string") => {
                "expected a whole number that fits the field"
            }
            cause => &cause.replace("expected expected", "expected"),
        };
        let line = self.first_line + error.line().saturating_sub(1) as u64;
        match place {
            "." | "?" => error_at(&text.name, line, format!("{cause:.400}")),
            _ => error_at(&text.name, line, format!("{place:.100}: {cause:.400}")),
        }
    }
}
