//! Queries in the proto's JSON form: one after another, in arrays, or in whole requests.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::json_text::{MAX_RECORD_BYTES, Record};
use super::{Failure, Text};
use crate::cli::pipeline::Records;
use crate::wire::{Limits, proto as pb};

/// A line of `grundy sample`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Labelled {
    pub query: pb::Query,
    pub answer: Option<pb::Answer>,
}

#[derive(Debug, PartialEq)]
pub struct Asked {
    pub query: pb::Query,
    pub with_moves: bool,
}

pub struct Queries {
    text: Text,
    record: Record,
    with_moves: bool,
    /// Whether the text is inside an array of queries, and if so whether at its start.
    array: Option<Position>,
    request: Option<Request>,
    ready: VecDeque<Asked>,
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    First,
    Later,
}

/// A whole request, part read. `withMoves` may follow its queries, so they are held until it is
/// known, or until they are more than a server would take.
struct Request {
    offset: u64,
    with_moves: Option<bool>,
    held: Vec<pb::Query>,
    released_early: bool,
}

impl Queries {
    pub fn new(text: Text, with_moves: bool) -> Self {
        Self {
            text,
            record: Record::default(),
            with_moves,
            array: None,
            request: None,
            ready: VecDeque::new(),
        }
    }

    /// Reads one query or one piece of punctuation. Returns false at the end of the input.
    fn step(&mut self) -> Result<bool, Failure> {
        let next = self.text.skip_space()?;
        match (self.array, &self.request, next) {
            (Some(_), _, Some(b']')) => {
                self.text.bump();
                self.array = None;
            }
            (Some(position), ..) => {
                if position == Position::Later && !self.text.eat(b',')? {
                    return Err(self.text.unexpected("`,` or `]`"));
                }
                self.array = Some(Position::Later);
                self.object()?;
            }
            (None, Some(_), Some(b'}')) => {
                self.text.bump();
                self.release();
                self.request = None;
            }
            (None, Some(_), _) => {
                if !self.text.eat(b',')? {
                    return Err(self.text.unexpected("`,` or `}`"));
                }
                self.record.start_object(&mut self.text)?;
                let is_queries = self.record.take_key(&mut self.text)? == b"queries";
                self.request_member(is_queries)?;
            }
            (None, None, None) => return Ok(false),
            (None, None, Some(b'[')) => self.open_array(),
            (None, None, Some(_)) => self.object()?,
        }
        Ok(true)
    }

    fn open_array(&mut self) {
        self.text.bump();
        self.array = Some(Position::First);
    }

    /// Reads a query, a labelled query or the start of a request. The first key tells which.
    fn object(&mut self) -> Result<(), Failure> {
        let (text, record) = (&mut self.text, &mut self.record);
        if text.skip_space()? != Some(b'{') {
            return Err(text.unexpected("a query, which starts with `{`"));
        }
        record.start_object(text)?;
        text.bump();
        let key = match text.skip_space()? {
            Some(b'}') => &[],
            _ => record.take_key(text)?,
        };
        let query = match key {
            b"queries" | b"batchId" | b"batch_id" | b"withMoves" | b"with_moves"
                if self.array.is_none() =>
            {
                let is_queries = key == b"queries";
                self.request = Some(Request {
                    offset: text.offset(),
                    with_moves: self.with_moves.then_some(true),
                    held: Vec::new(),
                    released_early: false,
                });
                return self.request_member(is_queries);
            }
            b"query" | b"answer" => {
                record.take_rest(text)?;
                record.parse::<Labelled>(text)?.query
            }
            _ => {
                record.take_rest(text)?;
                record.parse(text)?
            }
        };
        self.accept(query);
        Ok(())
    }

    fn request_member(&mut self, is_queries: bool) -> Result<(), Failure> {
        if is_queries && self.text.skip_space()? == Some(b'[') {
            self.open_array();
            return Ok(());
        }
        self.record.take_only_member(&mut self.text)?;
        let member: pb::EvaluateRequest = self.record.parse(&self.text)?;
        if let Some(request) = self.request.as_mut().filter(|_| member.with_moves) {
            if request.released_early {
                let cause = "withMoves comes too late in so long a request; use --moves";
                return Err(self.text.error(cause));
            }
            request.with_moves = Some(true);
        }
        Ok(())
    }

    fn accept(&mut self, query: pb::Query) {
        let Some(request) = &mut self.request else {
            let with_moves = self.with_moves;
            return self.ready.push_back(Asked { query, with_moves });
        };
        request.held.push(query);
        let too_long = request.held.len() as u64 > Limits::DEFAULT.batch_queries
            || self.text.offset() - request.offset > MAX_RECORD_BYTES;
        if request.with_moves.is_none() && too_long {
            (request.with_moves, request.released_early) = (Some(false), true);
        }
        if request.with_moves.is_some() {
            self.release();
        }
    }

    fn release(&mut self) {
        if let Some(request) = &mut self.request {
            let with_moves = request.with_moves == Some(true);
            let held = std::mem::take(&mut request.held).into_iter();
            self.ready
                .extend(held.map(|query| Asked { query, with_moves }));
        }
    }
}

impl Records for Queries {
    type Record = Asked;

    fn next(&mut self) -> Result<Option<Asked>, Failure> {
        while self.ready.is_empty() && self.step()? {}
        Ok(self.ready.pop_front())
    }

    fn should_pause(&mut self) -> bool {
        self.ready.is_empty() && self.text.should_pause()
    }
}
