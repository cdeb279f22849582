//! Reads what a loop can go over: ranges, lists of numbers or tuples, divisors and prime factors.

use super::expressions::{Name, Parser, Result};
use super::syntax::{Expr, List, Source};
use super::tokens::Token;

/// The most numbers in a list that depends on the position, and in all of a clause's. Each takes a
/// column.
pub(super) const MOST_WRITTEN: usize = 256;
const MOST_WRITTEN_IN_CLAUSE: usize = 1024;

impl Parser<'_> {
    pub fn source(&mut self) -> Result<Source> {
        let first = self.peek(0);
        let source = if first.text == "[" || self.is_tuple() {
            self.written()?
        } else {
            self.next();
            match (first.text, self.names.get(first.text)) {
                (_, Some(Name::List(list))) => Source::List(list.clone()),
                ("divisors" | "prime_factors", _) if self.is_constant => {
                    return Err(first.error(format!(
                        "`{}` cannot be used in a constant; write it in the clause",
                        first.text
                    )));
                }
                ("divisors", _) => self.exactly(first).map(|[n]| Source::Divisors(n.into()))?,
                ("prime_factors", _) => self
                    .exactly(first)
                    .map(|[n]| Source::PrimeFactors(n.into()))?,
                ("range", _) => {
                    let mut numbers = self.arguments()?;
                    if numbers.len() == 1 {
                        numbers.insert(0, Expr::Number(0));
                    }
                    numbers.extend((numbers.len() == 2).then_some(Expr::Number(1)));
                    Source::Range(
                        numbers
                            .try_into()
                            .map_err(|_| first.error("`range` takes 1 to 3 arguments"))?,
                    )
                }
                _ => {
                    return Err(self.unknown(
                        first,
                        "`range(...)`, a list, `divisors(...)` or `prime_factors(...)`",
                    ));
                }
            }
        };
        match source {
            Source::List(list) if !list.ends.is_empty() && self.eat("[") => {
                let index = self.expression()?;
                self.expect("]").map(|()| Source::Tuple(list, index.into()))
            }
            source => Ok(source),
        }
    }

    fn written(&mut self) -> Result<Source> {
        let (first, mut numbers, mut ends) = (self.peek(0), Vec::new(), Vec::new());
        let items = self.items(|this| {
            // One that is indexed, or looked for, starts an expression.
            let is_bracket = this.is_tuple() || this.peek(0).text == "[";
            if is_bracket && !matches!(this.after_bracket().text, "[" | "in" | "not") {
                numbers.extend(this.items(Self::expression)?);
                ends.push(numbers.len());
            } else {
                numbers.push(this.expression()?);
            }
            Ok(())
        })?;
        if !ends.is_empty() && ends.len() < items.len() {
            return Err(first.error("a list holds numbers or tuples, but not both"));
        }
        let width = ends.first().copied().unwrap_or(1);
        let width = if (1..).zip(&ends).all(|(count, &end)| end == count * width) {
            width
        } else {
            0
        };
        let number = |number: &Expr| {
            if let Expr::Number(number) = *number {
                Some(number)
            } else {
                None
            }
        };
        match numbers.iter().map(number).collect::<Option<Vec<_>>>() {
            Some(numbers) => {
                let mut sorted = numbers.clone();
                sorted.sort_unstable();
                Ok(Source::List(
                    List {
                        numbers,
                        sorted,
                        ends,
                        width,
                    }
                    .into(),
                ))
            }
            None if numbers.len() <= MOST_WRITTEN && (ends.is_empty() || width > 1) => {
                self.count_written(first, numbers.len())?;
                Ok(Source::Written(numbers, width))
            }
            None => Err(first.error(format!(
                "a list that depends on the position can have {MOST_WRITTEN} numbers, in tuples \
                 of one length"
            ))),
        }
    }

    pub(super) fn count_written(&mut self, list: Token, numbers: usize) -> Result<()> {
        self.written += numbers;
        if self.written <= MOST_WRITTEN_IN_CLAUSE {
            return Ok(());
        }
        Err(list.error(format!(
            "a clause's lists can have {MOST_WRITTEN_IN_CLAUSE} numbers that depend on the position"
        )))
    }
}
