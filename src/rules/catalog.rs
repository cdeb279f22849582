//! The list of rules to tabulate, and the table section that holds their values.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{LARGEST_SIZE, Period, Rule, Sequence, generate};
use crate::meter::Halt;

/// Rules that have no formula, each once, with the largest size to store.
pub struct Catalog(pub Vec<(Rule, u64)>);

impl Catalog {
    /// Fails with the number of a line, and its fault.
    pub fn parse(text: &str) -> Result<Self, (u64, String)> {
        let mut entries: Vec<(Rule, u64)> = Vec::new();
        let text = text.replace("\r\n", "\n");
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            let line = line
                .split('#')
                .next()
                .unwrap_or_default()
                .trim_start_matches('\u{feff}')
                .trim();
            if line.is_empty() {
                continue;
            }
            let (rule, size) = line.rsplit_once(char::is_whitespace).unwrap_or(("", ""));
            let size = size
                .parse::<u64>()
                .ok()
                .filter(|&size| size <= LARGEST_SIZE);
            let size = size.ok_or_else(|| {
                (
                    number,
                    format!("expected RULE N, with N in plain digits up to {LARGEST_SIZE}"),
                )
            })?;
            let rule: Rule = rule.trim().parse().map_err(|fault| (number, fault))?;
            match entries.iter_mut().find(|(known, _)| *known == rule) {
                Some((_, known)) => *known = size.max(*known),
                None if rule.has_formula() => {}
                None => entries.push((rule, size)),
            }
        }
        Ok(Self(entries))
    }

    /// The section, made on all cores. `progress` hears of each further so many values.
    pub fn generate(&self, progress: impl Fn(u64) + Sync) -> Result<Vec<u8>, Halt> {
        let next = AtomicUsize::new(0);
        let one = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let ((rule, last), mut reported) = (self.0.get(index)?, 0);
            let sequence = generate(rule, *last, |done| {
                progress(done - std::mem::replace(&mut reported, done));
            });
            progress(last + 1 - reported);
            Some((index, sequence))
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut sequences: Vec<_> = std::thread::scope(|scope| {
            let worker = |_| scope.spawn(|| std::iter::from_fn(one).collect::<Vec<_>>());
            let workers: Vec<_> = (0..cores.min(self.0.len())).map(worker).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().expect("a generator does not panic"))
                .collect()
        });
        sequences.sort_unstable_by_key(|&(index, _)| index);
        let mut section = Vec::new();
        for (index, sequence) in sequences {
            put_record(&self.0[index].0, &sequence?, &mut section)?;
        }
        Ok(section)
    }
}

fn put_record(rule: &Rule, values: &Sequence<Vec<u8>>, out: &mut Vec<u8>) -> Result<(), Halt> {
    let name = rule.to_string();
    let (start, length) = values.period.map_or((0, 0), |it| (it.start, it.length));
    let head = [
        name.len() as u64,
        values.width as u64,
        values.len(),
        start,
        length,
    ]
    .map(u64::to_le_bytes);
    for part in [head.as_flattened(), name.as_bytes(), &values.bytes] {
        out.try_reserve(part.len())?;
        out.extend_from_slice(part);
    }
    Ok(())
}

/// Where each rule's values lie in a section.
#[derive(Clone, Debug, Default)]
pub struct Index {
    pub entries: Vec<(Rule, Sequence<Range<usize>>)>,
    places: HashMap<Rule, usize>,
}

impl Index {
    /// `None` if a record is not whole and sound. Rules of later releases are passed over.
    pub fn parse(section: &[u8]) -> Option<Self> {
        let (mut index, mut rest) = (Self::default(), section);
        while !rest.is_empty() {
            let head = rest.split_off(..40)?.as_chunks().0;
            let [name_len, width, len, start, length] =
                std::array::from_fn(|at| u64::from_le_bytes(head[at]));
            let name = rest.split_off(..usize::try_from(name_len).ok()?)?;
            let first = section.len() - rest.len();
            let bytes = rest.split_off(..usize::try_from(len.checked_mul(width)?).ok()?)?;
            let Some(rule) = str::from_utf8(name)
                .ok()?
                .parse::<Rule>()
                .ok()
                .filter(|rule| !rule.has_formula())
            else {
                continue;
            };
            let least_len = start.checked_add(length)?.max(rule.memory().unwrap_or(0));
            let is_sound = matches!(width, 1 | 2 | 4)
                && len > 0
                && (length == 0 || (rule.can_be_proved() && len >= least_len));
            if !is_sound
                || index
                    .places
                    .insert(rule.clone(), index.entries.len())
                    .is_some()
            {
                return None;
            }
            let period = (length > 0).then_some(Period { start, length });
            let (bytes, width) = (first..first + bytes.len(), width as usize);
            index.entries.push((
                rule,
                Sequence {
                    bytes,
                    width,
                    period,
                },
            ));
        }
        Some(index)
    }

    pub fn get<'a>(&self, section: &'a [u8], rule: &Rule) -> Option<Sequence<&'a [u8]>> {
        let (_, sequence) = &self.entries[*self.places.get(rule)?];
        Some(sequence.clone().map(|range| &section[range]))
    }
}
