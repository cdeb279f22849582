//! Queries in the proto's JSON form: one after another, in arrays, or in whole requests.

mod record;
mod scalars;
mod schema;

use std::collections::VecDeque;

use prost::Message;

use self::record::{MAX_RECORD_BYTES, Members, Record};
use self::schema::SCHEMA;
use super::{Failure, Text};
use crate::Outputs;
use crate::cli::pipeline::Records;
use crate::wire::rows::{self, Item};
use crate::wire::{Limits, Malformed, proto as pb};
use crate::{Query, Refusal};

#[derive(Debug, PartialEq)]
pub struct Asked {
    /// Boxed, since it is large and changes hands several times.
    pub query: Result<Box<Query>, Refusal>,
    pub outputs: Outputs,
    /// The `answer` beside it, with its line.
    pub label: Option<Box<(u64, pb::Answer)>>,
}

/// A line of `grundy sample`, with its query still encoded.
#[derive(Message)]
struct Labelled {
    #[prost(bytes = "vec", optional, tag = "1")]
    query: Option<Vec<u8>>,
    #[prost(message, optional, tag = "2")]
    answer: Option<pb::Answer>,
}

pub struct QueryReader {
    record: Record,
    /// What the flags ask for. A request can ask for more.
    outputs: Outputs,
    /// Whether the text is inside an array of queries, and if so whether at its start.
    array: Option<Position>,
    request: Option<Request>,
    ready: VecDeque<Asked>,
    /// Gets the warning about numbers that may have been rounded, once.
    warn: Option<fn(String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    First,
    Later,
}

/// A whole request, part read. Its options may follow its queries, so those are held until it
/// ends, or until they are more than a server would take.
struct Request {
    offset: u64,
    outputs: Outputs,
    held: Vec<Asked>,
    released_early: bool,
}

impl QueryReader {
    pub fn new(text: Text, outputs: Outputs, warn: fn(String)) -> Self {
        Self {
            record: Record::new(text),
            outputs,
            array: None,
            request: None,
            ready: VecDeque::new(),
            warn: Some(warn),
        }
    }

    /// Reads one query or one piece of punctuation. Returns false at the end of the input.
    fn step(&mut self) -> Result<bool, Failure> {
        let text = &mut self.record.text;
        match (self.array, &self.request, text.skip_space()?) {
            (Some(_), _, Some(b']')) => {
                text.bump();
                self.array = None;
            }
            (Some(position), ..) => {
                if position == Position::Later && !text.eat(b',')? {
                    return Err(text.unexpected("`,` or `]`"));
                }
                self.array = Some(Position::Later);
                self.object()?;
            }
            (None, Some(_), _) => {
                self.record.start()?;
                if self.record.key(false)? {
                    self.request_member()?;
                } else {
                    self.release();
                    self.request = None;
                }
            }
            (None, None, None) => return Ok(false),
            (None, None, Some(b'[')) => self.open_array(),
            (None, None, Some(_)) => self.object()?,
        }
        Ok(true)
    }

    fn open_array(&mut self) {
        self.record.text.bump();
        self.array = Some(Position::First);
    }

    /// Reads a query, a labelled query or the start of a request. The first key tells which.
    fn object(&mut self) -> Result<(), Failure> {
        let record = &mut self.record;
        record.start()?;
        if !record.text.eat(b'{')? {
            return Err(record.text.unexpected("a query, which starts with `{`"));
        }
        let has_key = record.key(true)?;
        let is_of = |message: &schema::Message| has_key && message.field(&record.string).is_some();
        let (query, label) = if self.array.is_none() && is_of(&SCHEMA.request) {
            self.request = Some(Request {
                offset: record.text.offset(),
                outputs: self.outputs,
                held: Vec::new(),
                released_early: false,
            });
            return self.request_member();
        } else if is_of(&SCHEMA.labelled) {
            record.whole(&SCHEMA.labelled, has_key)?;
            let Labelled { query, answer } =
                Labelled::decode(&record.bytes[..]).map_err(|error| record.text.error(error))?;
            let query = query.ok_or_else(|| record.text.error("missing field `query`"))?;
            (
                build(&query),
                answer.map(|answer| Box::new((record.first_line, answer))),
            )
        } else {
            record.whole(&SCHEMA.query, has_key)?;
            (build(&record.bytes), None)
        };
        let (query, outputs) = (
            query.map_err(|error| record.text.error(error))?,
            self.outputs,
        );
        if let Some(line) = record.rounding_line
            && let Some(warn) = self.warn.take()
        {
            warn(format!(
                "{}, line {line}: JavaScript and jq round unquoted integers above 2^53; if this \
                 went through either, it may have changed, so quote such numbers",
                record.text.name
            ));
        }
        self.accept(Asked {
            query,
            outputs,
            label,
        });
        Ok(())
    }

    fn request_member(&mut self) -> Result<(), Failure> {
        let record = &mut self.record;
        if record.string == b"queries" && record.text.skip_space()? == Some(b'[') {
            self.open_array();
            return Ok(());
        }
        record.member(&SCHEMA.request, &mut Members::default())?;
        let member = rows::options(&record.bytes).map_err(|error| record.text.error(error))?;
        if let Some(request) = &mut self.request {
            let outputs = request.outputs.and(Outputs::of_rows(&member));
            if request.released_early && outputs != request.outputs {
                return Err(record.text.error(
                    "this option comes too late in so long a request; use --moves or --max-winning-moves",
                ));
            }
            request.outputs = outputs;
        }
        Ok(())
    }

    fn accept(&mut self, asked: Asked) {
        let Some(request) = &mut self.request else {
            return self.ready.push_back(asked);
        };
        request.held.push(asked);
        request.released_early |= request.held.len() as u64 > Limits::DEFAULT.batch_queries
            || self.record.text.offset() - request.offset > MAX_RECORD_BYTES;
        if request.released_early {
            self.release();
        }
    }

    fn release(&mut self) {
        if let Some(request) = &mut self.request {
            let (held, outputs) = (std::mem::take(&mut request.held), request.outputs);
            self.ready
                .extend(held.into_iter().map(|asked| Asked { outputs, ..asked }));
        }
    }
}

/// A query with more parts than a server would take is refused before they are built.
fn build(query: &[u8]) -> Result<Result<Box<Query>, Refusal>, Malformed> {
    if let Some(n) = rows::plain_duel(query) {
        return Ok(Ok(Query::digits_duel(n).into()));
    } else if query.len() as u64 > Limits::DEFAULT.batch_parts {
        let mut parts = 0;
        rows::survey(query, &mut |item: Item| parts += item.parts())?;
        if let Err(refusal) = Limits::DEFAULT.check_parts(parts) {
            return Ok(Err(refusal));
        }
    }
    rows::decode_query(query).map(|query| Query::from_message(query).map(Box::new))
}

impl Records for QueryReader {
    type Record = Asked;

    fn next(&mut self) -> Result<Option<Asked>, Failure> {
        while self.ready.is_empty() && self.step()? {}
        Ok(self.ready.pop_front())
    }

    fn should_pause(&mut self) -> bool {
        self.ready.is_empty() && self.record.text.should_pause()
    }
}
