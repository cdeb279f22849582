//! Turns one JSON object into the bytes of its message, as the schema directs.
//!
//! Nothing is built on the way, so memory follows the text however many items it has. `null` means
//! absent, as in protobuf. But an absent number is 0, and a null one is usually a missing value,
//! so that is an error wherever it would decide an answer.

use std::fmt::Display;

use super::scalars::expectation;
use super::schema::{Field, Kind, Message, Presence};
use crate::cli::input::{Failure, Text, error_at};
use crate::wire::{proto as pb, put_varint};

/// The most text in one record.
pub const MAX_RECORD_BYTES: u64 = 16 << 20;

pub struct Record {
    pub text: Text,
    pub bytes: Vec<u8>,
    pub first_line: u64,
    first_offset: u64,
    /// The fields that are open.
    path: Vec<&'static Field>,
    /// The latest key or string.
    pub string: Vec<u8>,
    pub(super) word: String,
    /// The first line with an unquoted integer that other programs round.
    pub rounding_line: Option<u64>,
}

/// What is known of an object while its members are read.
#[derive(Default)]
pub struct Members {
    /// One bit for the number of each field that is set.
    set: u16,
    has_arm: bool,
    has_null: bool,
    /// A null that decides the answer, if this object counts.
    fault: Option<(&'static Field, Failure)>,
    /// An arm whose members are all null, as data frames write those that are not set.
    hollow_arm: Option<(&'static Field, Option<Failure>)>,
}

impl Record {
    pub fn new(text: Text) -> Self {
        Self {
            text,
            bytes: Vec::new(),
            first_line: 0,
            first_offset: 0,
            path: Vec::new(),
            string: Vec::new(),
            word: String::new(),
            rounding_line: None,
        }
    }

    /// Forgets the last record. The next token starts a new one.
    pub fn start(&mut self) -> Result<(), Failure> {
        self.text.skip_space()?;
        self.bytes.clear();
        (self.first_line, self.first_offset) = (self.text.line, self.text.offset());
        Ok(())
    }

    /// Takes a key into `self.string`, with what comes before it and its colon. Returns false, and
    /// takes the brace, at the end of the object.
    #[inline]
    pub fn key(&mut self, is_first: bool) -> Result<bool, Failure> {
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
    fn more(&mut self, is_first: bool, close: u8) -> Result<bool, Failure> {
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
    fn expect(&mut self, byte: u8, expected: impl FnOnce() -> String) -> Result<(), Failure> {
        if self.text.skip_space()? != Some(byte) {
            return Err(self.unexpected(expected()));
        }
        self.text.at += 1;
        Ok(())
    }

    /// Reads the rest of an object. `has_key` is what the first call of `key` gave.
    pub fn whole(&mut self, message: &'static Message, has_key: bool) -> Result<(), Failure> {
        let members = self.members(message, has_key)?;
        members.fault.map_or(Ok(()), |(_, fault)| Err(fault))
    }

    fn members(
        &mut self,
        message: &'static Message,
        mut has_key: bool,
    ) -> Result<Members, Failure> {
        let (mut members, start) = (Members::default(), self.bytes.len());
        while has_key {
            self.member(message, &mut members)?;
            has_key = self.key(false)?;
        }
        // The one null that the descriptors cannot tell to be harmless.
        members
            .fault
            .take_if(|(field, _)| field.name == "b" && is_square_root(&self.bytes[start..]));
        if let Some((arm, fault)) = members.hollow_arm.take().filter(|_| !members.has_arm) {
            self.bytes.extend([(arm.number << 3) | 2, 0]);
            members.fault = members.fault.or(fault.map(|fault| (arm, fault)));
        }
        Ok(members)
    }

    /// Reads the value of the latest key.
    pub fn member(
        &mut self,
        message: &'static Message,
        members: &mut Members,
    ) -> Result<(), Failure> {
        let Some(field) = message.field(&self.string) else {
            return Err(self.unknown(message));
        };
        self.path.push(field);
        let is_set = if self.null()? {
            self.note_null(field, members);
            false
        } else if field.presence == Presence::Repeated {
            self.list(field).map(|()| true)?
        } else {
            self.value(field, members)?
        };
        if is_set {
            let is_arm = field.presence == Presence::Arm;
            if members.set & (1 << field.number) != 0 || (is_arm && members.has_arm) {
                return Err(self.error("duplicate field: this or another kind is set already"));
            }
            members.set |= 1 << field.number;
            members.has_arm |= is_arm;
        }
        self.path.pop();
        Ok(())
    }

    fn note_null(&mut self, field: &'static Field, members: &mut Members) {
        members.has_null = true;
        let is_asked = self.path.len() > 1 && self.path[0].name != "answer";
        let is_first = members
            .fault
            .as_ref()
            .is_none_or(|(earlier, _)| earlier.name == "b");
        if is_asked && is_first && field.presence == Presence::Implicit {
            members.fault = Some((field, self.is_not(field, "null")));
        }
    }

    /// Returns whether the field is set.
    fn value(&mut self, field: &'static Field, members: &mut Members) -> Result<bool, Failure> {
        let start = self.bytes.len();
        match &field.kind {
            Kind::Message(message) => {
                self.expect(b'{', || expectation(field))?;
                self.bytes.extend([(field.number << 3) | 2, 0]);
                let has_key = self.key(true)?;
                let Members {
                    set,
                    has_null,
                    fault,
                    ..
                } = self.members(message, has_key)?;
                let fault = fault.map(|(_, fault)| fault);
                if field.presence == Presence::Arm && set == 0 && has_null {
                    self.bytes.truncate(start);
                    members.has_null = true;
                    members.hollow_arm.get_or_insert((field, fault));
                    return Ok(false);
                }
                fault.map_or(Ok(()), Err)?;
            }
            Kind::Text if self.text.skip_space()? == Some(b'"') => {
                self.string()?;
                self.bytes.extend([(field.number << 3) | 2, 0]);
                self.bytes
                    .extend_from_slice(String::from_utf8_lossy(&self.string).as_bytes());
            }
            _ => {
                let number = self.number(field)?;
                self.bytes.push(field.number << 3);
                put_varint(number, &mut self.bytes);
                return Ok(true);
            }
        }
        self.close(start);
        Ok(true)
    }

    fn list(&mut self, field: &'static Field) -> Result<(), Failure> {
        self.expect(b'[', || "a list".to_owned())?;
        let (start, mut is_first) = (self.bytes.len(), true);
        let is_packed = matches!(field.kind, Kind::Unsigned { .. });
        if is_packed {
            self.bytes.extend([(field.number << 3) | 2, 0]);
        }
        while self.more(std::mem::take(&mut is_first), b']')? {
            if let Kind::Unsigned { largest } = field.kind {
                self.plain_items(largest);
                let number = self.number(field)?;
                put_varint(number, &mut self.bytes);
            } else {
                self.value(field, &mut Members::default())?;
            }
        }
        if is_packed {
            self.close(start);
        }
        Ok(())
    }

    /// Fills in the length of the field that starts here, for which one byte was left.
    fn close(&mut self, start: usize) {
        match self.bytes.len() - start - 2 {
            len @ ..0x80 => self.bytes[start + 1] = len as u8,
            len => {
                let mut length = Vec::new();
                put_varint(len as u64, &mut length);
                self.bytes.splice(start + 1..start + 2, length);
            }
        }
    }

    #[inline]
    pub(super) fn check_size(&self) -> Result<(), Failure> {
        if self.text.offset() - self.first_offset < MAX_RECORD_BYTES {
            return Ok(());
        }
        Err(self.too_long())
    }

    #[cold]
    fn too_long(&self) -> Failure {
        let limit = MAX_RECORD_BYTES >> 20;
        let cause = format!("the record that starts here is longer than the limit of {limit} MiB");
        error_at(&self.text.name, self.first_line, cause)
    }

    fn place(&self) -> String {
        match self.path[..] {
            [] => format!("in the record that starts on line {}", self.first_line),
            _ => self
                .path
                .iter()
                .map(|field| &*field.json_name)
                .collect::<Vec<_>>()
                .join("."),
        }
    }

    #[cold]
    pub(super) fn error(&self, cause: impl Display) -> Failure {
        self.text.error(format!("{}: {cause}", self.place()))
    }

    #[cold]
    pub(super) fn unexpected(&mut self, expected: impl Display) -> Failure {
        match self.text.found() {
            Ok(Some(found)) => self.error(format!("expected {expected}, but found {found}")),
            Ok(None) => error_at(
                &self.text.name,
                self.first_line,
                "the input ends inside the record that starts here",
            ),
            Err(failure) => failure,
        }
    }

    #[cold]
    fn unknown(&self, message: &Message) -> Failure {
        let key = format!(
            "{:.60}",
            String::from_utf8_lossy(&self.string)
                .escape_debug()
                .to_string()
        );
        let place: String = self
            .path
            .iter()
            .map(|field| format!("{}.", field.json_name))
            .collect();
        let known: Vec<_> = message
            .fields
            .iter()
            .map(|field| &*field.json_name)
            .collect();
        let known = known.join(", ");
        self.text.error(format!(
            "{place}{key}: unknown field `{key}`, expected one of {known}"
        ))
    }
}

fn is_square_root(operation: &[u8]) -> bool {
    <pb::NimberOperation as prost::Message>::decode(operation)
        .is_ok_and(|it| it.op() == pb::Op::Sqrt)
}
