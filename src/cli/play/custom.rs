//! Positions under a custom rule. A move is typed as the position that it leaves.

use std::collections::HashSet;
use std::sync::Arc;

use crate::cli::backend::Backend;
use crate::cli::position::{place, printable};
use crate::cli::{Failure, custom, rule};
use crate::games::custom::choice_leaving;
use crate::rules::language::Program;
use crate::{Action, Custom, Game, Move, Query};

/// The most games that are played side by side.
const MOST_GAMES: usize = 1000;

/// Games under one rule, side by side.
#[derive(Clone)]
pub struct Games {
    /// As queries give it.
    rule: String,
    program: Arc<Program>,
    positions: Vec<Vec<u64>>,
}

impl Games {
    /// `numbers` has the parameters of each game in turn.
    pub fn new(backend: &Backend, argument: &str, numbers: &[u64]) -> Result<Self, Failure> {
        let rule = rule::read(argument)?;
        let Some(program) = custom::program(backend, &rule) else {
            let query = Game::Custom(Custom::new(&rule, numbers.to_vec())).into();
            let answers = backend.answers([query].into_iter(), Default::default())()?;
            return Err(match answers[0].value() {
                Err(refusal) => Failure::Usage(printable(refusal)),
                Ok(_) => Failure::Answer("it does not give the game's rule".to_owned()),
            });
        };
        let parameters = program.parameters.len();
        if !numbers.len().is_multiple_of(parameters) {
            return Err(Failure::Usage(format!(
                "{} takes {parameters} numbers for each position, and the command gives {}",
                heading(&program),
                numbers.len()
            )));
        }
        let positions = numbers.chunks(parameters).map(Vec::from).collect();
        Ok(Self {
            rule,
            program,
            positions,
        })
    }

    pub fn rules(&self) -> String {
        let lines = (self.program.text.split(['\n', '\r'])).filter(|line| !line.trim().is_empty());
        let shown = |line: &str| format!("  {}\n", printable(line.replace('\t', "    ")));
        let text: String = lines.map(shown).collect();
        format!("The moves are those of this rule. Whoever cannot move loses.\n{text}")
    }

    pub fn syntax(&self) -> String {
        let numbers = self.program.parameters.join(" ").to_uppercase();
        format!(
            "the position that your move leaves: {numbers:.60}, or several joined by +, or `nothing`.\n\
             Among several games, start with GAME: to say which one you move in"
        )
    }

    /// `None` if the line is no position. The error is a sentence for the player.
    pub fn parse_move(&self, line: &str) -> Option<Result<Move, String>> {
        // A hint says `in game 1, leave g(2)`, and can be pasted.
        let pasted = line
            .strip_prefix("in game ")
            .and_then(|it| it.split_once(','));
        let (named, left) = match pasted.or(line.split_once(':')) {
            Some((game, left)) => (Some(game.trim().parse::<usize>().ok()?), left),
            None => (None, line),
        };
        let left = left.trim().trim_start_matches("leave").trim_start();
        // A rule writes `0` for nothing, but with one parameter that is a position too.
        let nothing = matches!(left, "0" | "nothing").then(Vec::new);
        let meanings: Vec<_> = self.parse_sum(left).into_iter().chain(nothing).collect();
        (!meanings.is_empty()).then(|| self.find(named, &meanings))
    }

    /// Reads `3 5`, `(3, 5)`, `g(3, 5)` or `2 * g(3, 5)`, and sums of those.
    fn parse_sum(&self, text: &str) -> Option<Vec<Vec<u64>>> {
        let mut positions = Vec::new();
        for term in text.split('+') {
            let (copies, term) = term.split_once('*').unwrap_or(("1", term));
            let copies = copies.trim().parse().ok().filter(|&it| it <= MOST_GAMES)?;
            let numbers = match term.split_once('(') {
                Some((name, _)) if name.trim().starts_with(|c: char| c.is_ascii_digit()) => {
                    return None;
                }
                Some((_, numbers)) => numbers.trim_end().strip_suffix(')')?,
                None => term,
            };
            let words = numbers.split(|c: char| c.is_whitespace() || c == ',');
            let position: Vec<u64> = (words.filter(|word| !word.is_empty()))
                .map(|word| word.parse().ok())
                .collect::<Option<_>>()?;
            if position.len() != self.program.parameters.len() {
                return None;
            }
            positions.extend(std::iter::repeat_n(position, copies));
        }
        Some(positions)
    }

    /// The move that leaves the first of these meanings that any move leaves.
    fn find(&self, named: Option<usize>, meanings: &[Vec<Vec<u64>>]) -> Result<Move, String> {
        if let Some(at) = named.filter(|&at| at >= self.positions.len()) {
            return Err(format!("Illegal: there is no game {at}."));
        }
        for left in meanings {
            let (mut seen, mut found) = (HashSet::new(), None);
            for (at, position) in self.positions.iter().enumerate() {
                if named.is_some_and(|named| named != at) || !seen.insert(position) {
                    continue;
                }
                let choice = choice_leaving(&self.program, position, left)
                    .map_err(|cause| format!("The move was not found: {}.", printable(cause)))?;
                if let Some((first, _)) = choice.and_then(|it| found.replace((at, it))) {
                    return Err(format!(
                        "Games {first} and {at} can both leave that. Start with `{first}:` or `{at}:`."
                    ));
                }
            }
            if let Some((at, choice)) = found {
                return Ok(Move::choose(choice).in_game(at as u32));
            }
        }
        Err("Illegal: no move leaves that position.".to_owned())
    }

    fn game(&self, position: &[u64]) -> Custom {
        Custom::new(&self.rule, position.to_vec())
    }

    pub fn query(&self) -> Query {
        Query::sum(self.positions.iter().map(|it| Game::Custom(self.game(it))))
    }

    pub fn apply(&mut self, chosen: Move) -> Result<(), Failure> {
        let at = place(chosen);
        let left = match (self.positions.get(at), chosen.action) {
            (Some(position), Action::Choice(choice)) => {
                custom::left_by(&self.program, &self.game(position), choice)
            }
            _ => None,
        };
        let left = left.ok_or_else(|| Failure::Answer("its move is not legal".to_owned()))?;
        let left = left.take(MOST_GAMES + 1).map(|game| game.position);
        self.positions.splice(at..=at, left);
        match self.positions.len() {
            ..=MOST_GAMES => Ok(()),
            _ => Err(Failure::Usage(format!(
                "that move leaves more than {MOST_GAMES} games, which is the limit of `play`"
            ))),
        }
    }

    pub fn draw(&self) -> String {
        let (mut text, mut first) = (String::new(), 0);
        for same in self.positions.chunk_by(|a, b| a == b) {
            let label = match same.len() {
                _ if self.positions.len() == 1 => "Position".to_owned(),
                1 => format!("game {first}"),
                count => format!("games {first} to {}", first + count - 1),
            };
            text += &format!("  {label}: {}\n", custom::title(&self.game(&same[0])));
            first += same.len();
        }
        match first {
            0 => "  Nothing is left.\n".to_owned(),
            _ => text,
        }
    }
}

fn heading(program: &Program) -> String {
    format!(
        "{:.20}({:.60})",
        program.name,
        program.parameters.join(", ")
    )
}
