//! Queries in the proto's JSON form: one after another, in arrays, or in whole requests.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::json_text::{MAX_RECORD_BYTES, Record};
use super::{Failure, Text};
use crate::cli::pipeline::Records;
use crate::oracle::Wants;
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
    pub wants: Wants,
}

pub struct Queries {
    text: Text,
    record: Record,
    /// What the flags ask for. A request can ask for more.
    wants: Wants,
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

/// A whole request, part read. Its options may follow its queries, so those are held until it
/// ends, or until they are more than a server would take.
struct Request {
    offset: u64,
    wants: Wants,
    held: Vec<pb::Query>,
    released_early: bool,
}

impl Queries {
    pub fn new(text: Text, wants: Wants) -> Self {
        Self {
            text,
            record: Record::default(),
            wants,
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
            | b"maxWinningMoves" | b"max_winning_moves"
                if self.array.is_none() =>
            {
                let is_queries = key == b"queries";
                self.request = Some(Request {
                    offset: text.offset(),
                    wants: self.wants,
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
        if let Some(request) = &mut self.request {
            let wants = Wants {
                best_move: request.wants.best_move || member.with_moves,
                winning_moves: request.wants.winning_moves.max(member.max_winning_moves),
            };
            if request.released_early && wants != request.wants {
                return Err(self.text.error(
                    "this option comes too late in so long a request; use --moves or --max-winning-moves",
                ));
            }
            request.wants = wants;
        }
        Ok(())
    }

    fn accept(&mut self, query: pb::Query) {
        let Some(request) = &mut self.request else {
            let wants = self.wants;
            return self.ready.push_back(Asked { query, wants });
        };
        request.held.push(query);
        request.released_early |= request.held.len() as u64 > Limits::DEFAULT.batch_queries
            || self.text.offset() - request.offset > MAX_RECORD_BYTES;
        if request.released_early {
            self.release();
        }
    }

    fn release(&mut self) {
        if let Some(request) = &mut self.request {
            let (held, wants) = (std::mem::take(&mut request.held), request.wants);
            self.ready
                .extend(held.into_iter().map(|query| Asked { query, wants }));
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
