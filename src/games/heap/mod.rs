//! One heap of tokens, under any rule.

mod look_up;
mod tabled;

use std::rc::Rc;

use self::tabled::Tabled;
use super::digits_duel::{self, Duel};
use super::moves::{Action, Illegal};
use super::nim::Nim;
use super::{Bound, Game, Position, Refusal, Rules, Wins, Work, sequences};
use crate::nimber::{Arithmetic, Word};
use crate::rules::Rule;

/// A heap in a subtraction game, an octal game or Grundy's game.
///
/// ```
/// use grundy::{Heap, Move, Oracle};
///
/// let answer = Oracle::default().with_moves(true).evaluate(&Heap::new("kayles", 5).into());
/// assert_eq!(answer.evaluation().unwrap().best_move, Some(Move::split(1, 2)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heap {
    /// `take:SET`, an octal code such as `0.77`, or a name such as `kayles` or `grundy`.
    pub rule: String,
    /// How many tokens it has.
    pub size: u64,
}

impl Heap {
    /// A rule that is not valid is refused when the heap is evaluated.
    pub fn new(rule: impl Into<String>, size: u64) -> Self {
        Self {
            rule: rule.into(),
            size,
        }
    }
}

impl From<Heap> for Game {
    fn from(heap: Heap) -> Self {
        Self::Heap(heap)
    }
}

pub fn parse(rule: &str) -> Result<Rule, Refusal> {
    match rule.parse::<Rule>().map_err(Refusal::invalid)? {
        rule if rule.is_axis() => Err(Refusal::invalid(
            "the rule is for an axis of coins; expected take:SET, an octal code or a heap game's name",
        )),
        rule => Ok(rule),
    }
}

/// A heap rule with values for the sizes up to some largest one.
pub enum Resolved<'a> {
    Nim,
    Duel,
    Tabled(Rule, sequences::Values<'a>),
}

impl<'a> Resolved<'a> {
    /// Fails with the first of the sizes that is out of reach.
    #[inline(always)]
    pub fn new<W: Word>(
        math: &Arithmetic<'a>,
        work: Work,
        rule: Rule,
        sizes: &[W],
    ) -> Result<Self, Refusal> {
        let (largest, sizes) = (W::largest(sizes), sizes.iter().map(|size| size.get()));
        match rule {
            Rule::Nim => Ok(Self::Nim),
            Rule::DigitsDuel => Ok(Self::Duel),
            rule => match sequences::find(math, work, &rule, largest) {
                Ok(values) => Ok(Self::Tabled(rule, values)),
                Err(reach) => {
                    let is_out = |&size: &u64| {
                        size > reach && sequences::find(math, work, &rule, size).is_err()
                    };
                    let (index, size) = sizes
                        .enumerate()
                        .find(|(_, size)| is_out(size))
                        .unwrap_or((0, largest));
                    Err(sequences::out_of_reach(&rule, size).at(index))
                }
            },
        }
    }

    #[inline(always)]
    pub fn values<W: Word>(&self, math: &Arithmetic, sizes: &[W], out: &mut [W]) {
        match self {
            Self::Nim => out.copy_from_slice(sizes),
            Self::Duel => digits_duel::values(math, sizes, out),
            Self::Tabled(_, values) => look_up::values(values.view(), sizes, out),
        }
    }
}

/// A heap within the reach of its rule.
pub struct Pile<'a>(pub Rc<Resolved<'a>>, pub u64);

/// Evaluates `$body` with the position that has the heap's own rules.
macro_rules! with_position {
    ($pile:expr, |$it:ident| $body:expr) => {
        match &*$pile.0 {
            Resolved::Nim => {
                let $it = Nim($pile.1);
                $body
            }
            Resolved::Duel => {
                let $it = Duel($pile.1);
                $body
            }
            Resolved::Tabled(rule, values) => {
                let $it = Tabled {
                    rule,
                    values: values.view(),
                    size: $pile.1,
                };
                $body
            }
        }
    };
}

impl Position for Pile<'_> {
    fn value(&self, math: &Arithmetic) -> u64 {
        with_position!(self, |it| it.value(math))
    }

    fn worth(&self, math: &Arithmetic, action: Action) -> Result<u64, Illegal> {
        with_position!(self, |it| it.worth(math, action))
    }

    fn lowering_move(&self, math: &Arithmetic, change: u64) -> Option<Action> {
        with_position!(self, |it| it.lowering_move(math, change))
    }

    fn least_move(&self) -> Option<Action> {
        with_position!(self, |it| it.least_move())
    }

    fn wins_steps(&self) -> u64 {
        with_position!(self, |it| it.wins_steps())
    }

    fn find_wins(&self, math: &Arithmetic, change: u64, wins: &mut Wins) -> Result<(), Refusal> {
        with_position!(self, |it| it.find_wins(math, change, wins))
    }
}

impl Rules for Heap {
    type Setup = Self;
    type Position<'a> = Pile<'a>;

    const LABEL: &'static str = "heap";
    const MOVE_NANOS: u64 = 5000;

    fn validate<'a>(
        math: &Arithmetic<'a>,
        work: Work,
        heap: &'a Self,
    ) -> Result<Pile<'a>, Refusal> {
        let resolved = Resolved::new(math, work, parse(&heap.rule)?, &[heap.size]);
        Ok(Pile(
            Rc::new(resolved.map_err(|bad| Refusal { index: None, ..bad })?),
            heap.size,
        ))
    }

    fn parts(_: &Self) -> u64 {
        0
    }

    fn rule_texts(heap: &Self) -> &[String] {
        std::slice::from_ref(&heap.rule)
    }

    fn wins_bound(heap: &Self) -> Bound {
        parse(&heap.rule).map_or(Bound::default(), |rule| bound(&rule, heap.size))
    }

    fn words(heap: &Self, action: Action) -> String {
        match action {
            Action::Split(remove, part) => {
                let rest = heap.size.saturating_sub(remove).saturating_sub(part);
                format!(
                    "remove {remove} from {}, and leave {part} and {rest}",
                    heap.size
                )
            }
            action => format!("{action} from {}", heap.size),
        }
    }
}

/// The steps are those of a usual period, since the rule's own is not known yet.
pub fn bound(rule: &Rule, size: u64) -> Bound {
    let moves = match rule {
        Rule::Nim | Rule::DigitsDuel => return Bound::ONE_MOVE,
        Rule::Take(set) => set.largest().unwrap_or(size).min(size),
        Rule::Grundy => size / 2,
        Rule::Run(_) | Rule::Ruler(_) | Rule::Named(_) => 0,
        Rule::Octal(digits) => {
            let each = |digit: &u8| u64::from(digit & 3 != 0) + u64::from(digit >> 2) * (size / 2);
            digits.0.iter().map(each).fold(0, u64::saturating_add)
        }
    };
    Bound {
        steps: 4 * moves.min(50_000),
        moves,
    }
}
