use super::form::{Form, MoveForm};
use super::writer::LabelWriter;
use super::{ColumnKind, take};
use crate::games::custom::{self, Dense, Placed, Solved};
use crate::games::{Custom, Game, GameKind, Refusal, Work};
use crate::nimber::Word;
use crate::oracle::query::Kind;
use crate::oracle::{Cost, Outputs};
use crate::rules::Sequence;
use crate::rules::language::{MOST_PARAMETERS, Point, Program};

#[derive(Clone, Copy, Debug)]
pub struct Customs<'a, W> {
    pub rule: &'a str,
    pub parameters: usize,
    pub positions: &'a [W],
}

impl<'a, W: Word> Customs<'a, W> {
    pub fn new(rule: &'a str, parameters: usize, positions: &'a [W]) -> Result<Self, Refusal> {
        let len = positions.len();
        if !(1..=MOST_PARAMETERS).contains(&parameters) {
            return Err(Refusal::invalid(format!(
                "parameters is {parameters} and must be from 1 to {MOST_PARAMETERS}"
            )));
        } else if rule.len() > Program::MOST_BYTES {
            return Err(Refusal::invalid(format!(
                "rule has {} bytes, and the limit is 64 KiB",
                rule.len()
            )));
        } else if !len.is_multiple_of(parameters) {
            return Err(Refusal::invalid(format!(
                "positions has {len} numbers, and needs {parameters} for each position"
            )));
        }
        Ok(Self {
            rule,
            parameters,
            positions,
        })
    }

    /// A number that is too large becomes negative, and no rule has a value there.
    fn points(&self) -> impl Iterator<Item = Point> {
        let point = |position: &[W]| {
            std::array::from_fn(|at| {
                position
                    .get(at)
                    .map_or(0, |number| number.get().cast_signed())
            })
        };
        self.positions.chunks_exact(self.parameters).map(point)
    }

    /// Values that answer the first position, and perhaps others.
    fn solve<'w>(&self, work: &mut Work<'w>) -> Result<Solved<'w>, Refusal> {
        let program = custom::program(work, self.rule)?;
        let first: Vec<_> = self.positions[..self.parameters]
            .iter()
            .map(|number| number.get())
            .collect();
        let solved =
            custom::point(&program, &first).and_then(|point| Solved::at(work, program, point));
        solved.map_err(|refusal| refusal.at(0))
    }

    /// Fills `out` for as long as the positions lie in the block, and returns how far that is.
    fn look_up<const N: usize>(&self, solved: &Solved, out: &mut [W]) -> usize {
        let Some((bounds, values)) = solved.dense() else {
            return 0;
        };
        let sides = std::array::from_fn(|at| bounds.last[at] as u64 + 1);
        match values {
            Dense::Plain(values) => self.gather::<N>(sides, out, |at| values[at].into()),
            Dense::Packed(Sequence {
                bytes, width: 1, ..
            }) => self.gather(sides, out, |at| bytes[at].into()),
            Dense::Packed(values) => self.gather(sides, out, |at| values.get(at as u64)),
        }
    }

    fn gather<const N: usize>(
        &self,
        sides: [u64; N],
        out: &mut [W],
        value_at: impl Fn(usize) -> u64,
    ) -> usize {
        let positions = self.positions.as_chunks::<N>().0;
        for (done, (value, position)) in out.iter_mut().zip(positions).enumerate() {
            let mut index = 0;
            for axis in 0..N {
                if position[axis].get() >= sides[axis] {
                    return done;
                }
                index = index * sides[axis] + position[axis].get();
            }
            *value = W::new(value_at(index as usize));
        }
        out.len()
    }
}

impl<W: Word> ColumnKind<W> for Customs<'_, W> {
    fn kind(&self) -> Kind {
        Kind::Game(GameKind::Custom)
    }

    fn len(&self) -> usize {
        self.positions.len() / self.parameters
    }

    fn form(&self) -> Form {
        Form {
            move_width: 8,
            ..Form::like::<W>(Some(MoveForm::Choice))
        }
    }

    fn costs(&self, outputs: Outputs) -> impl Iterator<Item = (usize, Cost)> {
        let value = Cost {
            nanos: 3 + u64::from(outputs.best_moves) * custom::BOUND.scan,
            request: (self.parameters * size_of::<W>()) as u64,
            ..Cost::default()
        };
        let move_bytes = 8 * self.form().move_len() as u64;
        [(
            self.len(),
            value.and(outputs.wins_cost(|| custom::BOUND, move_bytes)),
        )]
        .into_iter()
    }

    fn rule_texts(&self) -> impl Iterator<Item = &str> {
        [self.rule].into_iter()
    }

    fn furthest(&self) -> Option<Game> {
        let largest = |at| {
            self.positions
                .iter()
                .skip(at)
                .step_by(self.parameters)
                .map(|number| number.get())
                .max()
        };
        Some(
            Custom::new(
                self.rule,
                (0..self.parameters)
                    .map(largest)
                    .collect::<Option<Vec<_>>>()?,
            )
            .into(),
        )
    }

    fn split_off(&mut self, count: usize) -> Self {
        let positions = take(&mut self.positions, count * self.parameters);
        Self { positions, ..*self }
    }

    /// It ends before a position that would need work of its own.
    fn values(&self, work: &mut Work, out: &mut [W]) -> Result<usize, Refusal> {
        let solved = self.solve(work)?;
        let mut done = match self.parameters {
            1 => self.look_up::<1>(&solved, out),
            2 => self.look_up::<2>(&solved, out),
            3 => self.look_up::<3>(&solved, out),
            _ => self.look_up::<4>(&solved, out),
        };
        for value in self
            .points()
            .skip(done)
            .map_while(|point| solved.get(point))
        {
            work.meter.tick(30)?;
            (out[done], done) = (W::new(value.into()), done + 1);
        }
        Ok(done)
    }

    fn play(&self, writer: &mut LabelWriter) -> Result<(), Refusal> {
        writer.write_all(self.points(), |work, point| {
            Placed::new(
                work,
                self.rule,
                &point.map(i64::cast_unsigned)[..self.parameters],
            )
        })
    }
}
