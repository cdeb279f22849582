//! The custom rules that one batch has in hand, so that it reads and computes each of them once.

use std::collections::HashMap;
use std::sync::Arc;

use super::demand::{Allowance, Computed, Known};
use crate::games::Refusal;
use crate::meter::{Halt, Meter};
use crate::rules::language::{Point, Program};

/// What is kept of the rules that the current query does not use.
const IDLE_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub struct Stock {
    /// By their text.
    entries: HashMap<String, Entry>,
    pub bytes: u64,
    /// Numbers the current query, the last that held memory for computing, and the last that made room.
    query: u64,
    computing: Option<u64>,
    tidied: Option<u64>,
}

struct Entry {
    program: Arc<Program>,
    known: Known,
    /// The last query that used it.
    query: Option<u64>,
}

impl Entry {
    fn bytes(&self) -> u64 {
        program_bytes(&self.program.text) + self.known.bytes()
    }
}

fn program_bytes(text: &str) -> u64 {
    2048 + 100 * text.len() as u64
}

impl Stock {
    /// What the custom games of one query take at most while they are computed.
    pub const COMPUTING_BYTES: u64 = 128 << 20;

    pub fn start_query(&mut self) {
        self.query += 1;
    }

    pub fn program(&mut self, meter: &mut Meter, text: &str) -> Result<Arc<Program>, Refusal> {
        let read = |meter: &mut Meter| {
            meter.tick(2000 + 100 * text.len().min(Program::MOST_BYTES) as u64)?;
            text.parse().map(Arc::new).map_err(Refusal::invalid)
        };
        Ok(self.entry(meter, text, read)?.program.clone())
    }

    /// Keeps what is known of a rule while room is made for the query's other rules. Gives its bytes.
    pub(super) fn claim(
        &mut self,
        meter: &mut Meter,
        program: &Arc<Program>,
    ) -> Result<u64, Refusal> {
        meter.tick(100 + program.text.len() as u64)?;
        Ok(self
            .entry(meter, &program.text, |_| Ok(program.clone()))?
            .bytes())
    }

    fn entry(
        &mut self,
        meter: &mut Meter,
        text: &str,
        program: impl FnOnce(&mut Meter) -> Result<Arc<Program>, Refusal>,
    ) -> Result<&mut Entry, Refusal> {
        if !self.entries.contains_key(text) {
            self.make_room(meter)?;
            let entry = Entry {
                program: program(meter)?,
                known: Known::default(),
                query: None,
            };
            self.bytes += entry.bytes();
            self.entries.insert(text.to_owned(), entry);
        }
        let entry = self
            .entries
            .get_mut(text)
            .expect("it is there or has been put there");
        if entry.query.replace(self.query) != Some(self.query) {
            meter.hold(program_bytes(text))?;
        }
        Ok(entry)
    }

    /// Counts the memory for computing, once for each query.
    pub fn hold(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        match self.computing.replace(self.query) == Some(self.query) {
            true => Ok(()),
            false => meter.hold(Self::COMPUTING_BYTES),
        }
    }

    /// Values for these positions, in a query that needs so many rules computed.
    pub(super) fn values(
        &mut self,
        meter: &mut Meter,
        program: &Arc<Program>,
        points: &[Point],
        rules: u64,
    ) -> Result<Computed, Refusal> {
        self.with(meter, program, |known, meter| {
            known.values(meter, program, points, Allowance::new(meter, rules))
        })
    }

    pub(super) fn with<T>(
        &mut self,
        meter: &mut Meter,
        program: &Arc<Program>,
        job: impl FnOnce(&mut Known, &mut Meter) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let own = self.claim(meter, program)?;
        if self.bytes - own > IDLE_BYTES {
            self.make_room(meter)?;
        }
        let known = &mut self
            .entry(meter, &program.text, |_| Ok(program.clone()))?
            .known;
        let (before, result) = (known.bytes(), job(known, meter));
        self.bytes = known.bytes() + self.bytes - before;
        result
    }

    /// Drops the rules that the current query has not used, if they take too much.
    fn make_room(&mut self, meter: &mut Meter) -> Result<(), Halt> {
        if self.bytes > IDLE_BYTES && self.tidied.replace(self.query) != Some(self.query) {
            meter.tick(50 * self.entries.len() as u64)?;
            self.drop_idle();
        }
        Ok(())
    }

    pub fn drop_idle(&mut self) {
        self.entries
            .retain(|_, entry| entry.query == Some(self.query));
        self.bytes = self.entries.values().map(Entry::bytes).sum();
    }
}
