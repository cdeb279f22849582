//! Evaluates expressions over columns. Each entry of a column is a *lane*.
//!
//! What Python would not evaluate must not fail. So every lane is computed, and a fault counts only
//! in a lane that is *live*. Steps are counted for every lane too, so that those of a position do
//! not depend on which others share its columns.

use super::items::{BAD_INDEX, Items, place};
use super::operators::{OVERFLOW, binary, steps, unary};
use super::syntax::{Binary, Expr, Source, Unary};
use crate::meter::{Halt, Meter};

pub type Column = Vec<i64>;

/// Why a rule was not evaluated to the end.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Stop {
    #[error(transparent)]
    Halt(Halt),
    /// The evaluator's own steps have run out.
    #[error("the rule's values take more than --max-work to compute")]
    Steps,
    /// More than so many positions would have to be kept.
    #[error("the rule needs more than the limit of {0} positions in memory")]
    Positions(usize),
    /// The rule is at fault, in these words.
    #[error("{0}")]
    Fault(String),
    /// The caller has seen enough.
    #[error("the evaluation was ended")]
    Enough,
    /// A fault in a lane, until it is put into words.
    #[error("{1}")]
    Lane(usize, &'static str),
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<std::collections::TryReserveError> for Stop {
    fn from(_: std::collections::TryReserveError) -> Self {
        Halt::Allocation.into()
    }
}

/// The value of each variable in each lane, and which lanes are live. None are listed if all are.
#[derive(Clone, Copy)]
pub(super) struct Lanes<'a> {
    pub columns: &'a [Column],
    pub len: usize,
    pub live: &'a [bool],
}

impl Lanes<'_> {
    #[inline]
    pub fn is_live(self, lane: usize) -> bool {
        self.live.get(lane).is_none_or(|&is_live| is_live)
    }

    /// The live lanes in which a value has this truth.
    fn wherever(self, values: &[i64], truth: bool) -> Vec<bool> {
        (0..)
            .zip(values)
            .map(|(lane, &value)| self.is_live(lane) && (value != 0) == truth)
            .collect()
    }

    #[cold]
    pub fn fault(self, lane: usize, cause: &'static str) -> Result<i64, Stop> {
        if self.is_live(lane) {
            Err(Stop::Lane(lane, cause))
        } else {
            Ok(0)
        }
    }
}

pub struct Evaluator<'a, 'm> {
    pub meter: &'a mut Meter<'m>,
    /// Its own account, which follows from the rule and the positions alone.
    pub spent: u64,
    pub most: u64,
    /// Whether steps also count against the query's limit.
    is_charged: bool,
    /// While a block is filled: its largest coordinate, and the parameters of the game.
    pub(super) sieve_to: Option<(usize, usize)>,
    pub(super) sieve: Vec<u16>,
    pub(super) primes: Vec<i64>,
    spare: Vec<Column>,
}

/// What any operation costs before its first lane.
const CALL_STEPS: u64 = 10;

impl<'a, 'm> Evaluator<'a, 'm> {
    pub fn new(meter: &'a mut Meter<'m>, most: u64) -> Self {
        let (sieve, primes, spare) = Default::default();
        Self {
            meter,
            spent: 0,
            most,
            is_charged: false,
            sieve_to: None,
            sieve,
            primes,
            spare,
        }
    }

    /// One whose steps count against the query's limit.
    pub fn charging(meter: &'a mut Meter<'m>) -> Self {
        Self {
            is_charged: true,
            ..Self::new(meter, u64::MAX)
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Stop> {
        // Outside a block a position has its columns to itself, so the call is its own cost too.
        let call = self.sieve_to.map_or(CALL_STEPS, |_| 0);
        self.spent = self.spent.saturating_add(call + steps);
        if self.spent > self.most {
            return Err(Stop::Steps);
        } else if self.is_charged {
            self.meter.charge(steps)?;
        }
        Ok(self.meter.tick(CALL_STEPS + steps)?)
    }

    /// An empty column.
    pub(super) fn column(&mut self) -> Column {
        self.spare.pop().unwrap_or_default()
    }

    pub(super) fn recycle(&mut self, columns: impl IntoIterator<Item = Column>) {
        for mut column in columns {
            column.clear();
            self.spare.push(column);
        }
    }

    pub(super) fn constant(&mut self, expression: &Expr) -> Result<i64, &'static str> {
        match self.evaluate(
            expression,
            Lanes {
                columns: &[],
                len: 1,
                live: &[],
            },
        ) {
            Ok(value) => Ok(value[0]),
            Err(Stop::Lane(_, cause)) => Err(cause),
            Err(_) => Err("the constants take too many steps"),
        }
    }

    pub(super) fn all<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e Expr>,
        lanes: Lanes,
    ) -> Result<Vec<Column>, Stop> {
        expressions
            .into_iter()
            .map(|expression| self.evaluate(expression, lanes))
            .collect()
    }

    pub(super) fn evaluate(&mut self, expression: &Expr, lanes: Lanes) -> Result<Column, Stop> {
        match expression {
            Expr::Number(_) | Expr::Variable(_) => {
                self.spend(lanes.len as u64)?;
                let mut values = self.column();
                match *expression {
                    Expr::Variable(index) => values.extend_from_slice(&lanes.columns[index]),
                    Expr::Number(number) => values.resize(lanes.len, number),
                    _ => {}
                }
                Ok(values)
            }
            Expr::Unary(operator, operand) => {
                let mut values = self.evaluate(operand, lanes)?;
                self.spend(lanes.len as u64 * if *operator == Unary::Isqrt { 10 } else { 2 })?;
                unary(*operator, &mut values, lanes).map(|()| values)
            }
            Expr::Chain(first, rest) => {
                let mut values = self.evaluate(first, lanes)?;
                for (operator, operand) in rest {
                    self.spend(lanes.len as u64 * steps(*operator))?;
                    match *operand {
                        Expr::Number(number) => {
                            binary(*operator, &mut values, std::iter::repeat(number), lanes)?
                        }
                        Expr::Variable(index) => binary(
                            *operator,
                            &mut values,
                            lanes.columns[index].iter().copied(),
                            lanes,
                        )?,
                        _ => {
                            let right = self.evaluate(operand, lanes)?;
                            binary(*operator, &mut values, right.iter().copied(), lanes)?;
                            self.recycle([right]);
                        }
                    }
                }
                Ok(values)
            }
            Expr::Comparisons(first, rest) => {
                let (mut left, mut holds) = (self.evaluate(first, lanes)?, None::<Column>);
                for (operator, operand) in rest {
                    self.spend(2 * lanes.len as u64)?;
                    let live = holds.as_ref().map(|holds| lanes.wherever(holds, true));
                    let right = self.evaluate(
                        operand,
                        Lanes {
                            live: live.as_deref().unwrap_or(lanes.live),
                            ..lanes
                        },
                    )?;
                    binary(*operator, &mut left, right.iter().copied(), lanes)?;
                    if let Some(earlier) = holds {
                        binary(Binary::And, &mut left, earlier.iter().copied(), lanes)?;
                        self.recycle([earlier]);
                    }
                    holds = Some(std::mem::replace(&mut left, right));
                }
                self.recycle([left]);
                Ok(holds.unwrap_or_default())
            }
            Expr::While(truth, operands) => {
                let mut values = self.evaluate(&operands[0], lanes)?;
                for operand in &operands[1..] {
                    let live = lanes.wherever(&values, *truth);
                    self.overwrite(
                        &mut values,
                        operand,
                        Lanes {
                            live: &live,
                            ..lanes
                        },
                    )?;
                }
                Ok(values)
            }
            Expr::Choose(parts) => {
                let mut values = self.evaluate(&parts[0], lanes)?;
                let lives = [true, false].map(|truth| lanes.wherever(&values, truth));
                for (operand, live) in parts[1..].iter().zip(&lives) {
                    self.overwrite(&mut values, operand, Lanes { live, ..lanes })?;
                }
                Ok(values)
            }
            Expr::In(needle, Source::List(list)) if needle.len() == 1 => {
                let mut values = self.evaluate(&needle[0], lanes)?;
                self.spend(lanes.len as u64 * 2 * u64::from((list.sorted.len() | 2).ilog2()))?;
                values
                    .iter_mut()
                    .for_each(|value| *value = list.sorted.binary_search(value).is_ok().into());
                Ok(values)
            }
            Expr::In(needle, source) => {
                self.of_source(source, needle, true, lanes, |items, needle| {
                    Ok(items.contains(needle).into())
                })
            }
            Expr::Length(Source::List(list)) if !list.ends.is_empty() => {
                self.evaluate(&Expr::Number(list.ends.len() as i64), lanes)
            }
            Expr::Length(source) => self.of_source(source, &[], false, lanes, |items, _| {
                i64::try_from(items.len() / source.width() as u64).map_err(|_| OVERFLOW)
            }),
            Expr::Index(source, index) => self.of_source(
                source,
                std::slice::from_ref(index),
                false,
                lanes,
                |items, index| {
                    place(index[0], items.len())
                        .map(|at| items.get(at))
                        .ok_or(BAD_INDEX)
                },
            ),
            Expr::Extreme(operator, source) => {
                self.of_source(source, &[], true, lanes, |items, _| {
                    let pick = if *operator == Binary::Min {
                        i64::min
                    } else {
                        i64::max
                    };
                    let extreme = match items {
                        Items::Numbers(numbers) => numbers.iter().copied().reduce(pick),
                        range => range
                            .len()
                            .checked_sub(1)
                            .map(|last| pick(range.get(0), range.get(last))),
                    };
                    extreme.ok_or("an empty list has no least or largest number")
                })
            }
        }
    }

    /// Replaces the values of the live lanes.
    fn overwrite(&mut self, values: &mut [i64], operand: &Expr, lanes: Lanes) -> Result<(), Stop> {
        self.spend(3 * lanes.len as u64)?;
        let others = self.evaluate(operand, lanes)?;
        for ((value, &other), &is_live) in values.iter_mut().zip(&others).zip(lanes.live) {
            *value = if is_live { other } else { *value };
        }
        self.recycle([others]);
        Ok(())
    }
}
