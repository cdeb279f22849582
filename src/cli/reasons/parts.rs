//! What each game contributes to an explanation.

use crate::cli::backend::Backend;
use crate::cli::custom;
use crate::cli::position::{cells, point, title};
use crate::{Action, Coins, Game, Heap, Rectoggle, Turn};

/// How many parts are named. The rest are given together.
const SHOWN: usize = 32;

/// Positions whose values XOR to that of a whole.
pub struct Parts {
    /// The first few, with their names.
    pub named: Vec<(String, Game)>,
    pub has_more: bool,
}

impl Parts {
    fn new(all: impl IntoIterator<Item = (String, Game)>) -> Self {
        let mut all = all.into_iter();
        Self {
            named: all.by_ref().take(SHOWN).collect(),
            has_more: all.next().is_some(),
        }
    }
}

/// Where a game's value comes from.
pub enum Source {
    /// The XOR of these, which the words introduce.
    Parts(&'static str, Parts),
    Sentence(String),
}

/// What a move does to its game.
pub enum Effect {
    /// Adds or removes each of these parts.
    Flips(Parts),
    /// Replaces the game with these.
    Leaves(Parts),
    /// Only the values before and after are given.
    Unknown,
}

pub fn source(game: &Game) -> Source {
    let sentence = |text: &str| Source::Sentence(text.to_owned());
    match game {
        Game::Rectoggle(board) => {
            let toggled = board.toggled.iter().map(|&area| {
                let mut alone = Rectoggle::new([], board.max_rows, board.max_cols);
                alone.toggled.push(area);
                (format!("toggled {area}"), alone.into())
            });
            let parts = board.leds().map(|at| led(board, at)).chain(toggled);
            let words = match board.toggled.is_empty() {
                true => "Each lit LED has a value of its own",
                false => "Each listed LED and toggled rectangle has a value of its own",
            };
            Source::Parts(words, Parts::new(parts))
        }
        Game::Coins(coins) => {
            let heads = coins.heads.chunks_exact(coins.axes.len().max(1));
            let parts = Parts::new(heads.map(|at| coin(coins, at)));
            Source::Parts("Each coin that shows heads has a value of its own", parts)
        }
        Game::DigitsDuel(n) => {
            let shifted = u128::from(*n) + 2;
            let (twos, odd) = (
                shifted.trailing_zeros(),
                shifted >> shifted.trailing_zeros(),
            );
            Source::Sentence(format!(
                "A duel is worth half the odd part of n + 2, rounded down: \
                 {shifted} = 2^{twos} * {odd}, which gives {}.",
                odd / 2
            ))
        }
        Game::Custom(_) => {
            sentence("A position is worth the least value that none of its moves leaves.")
        }
        Game::NimHeap(_) => sentence("A Nim heap is worth its size."),
        Game::Heap(_) => sentence("A heap is worth the least value that none of its moves leaves."),
    }
}

/// For a legal move.
pub fn effect(backend: &Backend, game: &Game, action: Action) -> Effect {
    let leaves =
        |games: Vec<Game>| Effect::Leaves(Parts::new(games.into_iter().map(|it| (title(&it), it))));
    let heaps = |heap: &Heap, count: u64, part: u64| {
        let rest = heap.size.saturating_sub(count).saturating_sub(part);
        let sizes = [part, rest].into_iter().filter(|&size| size > 0);
        leaves(sizes.map(|it| Heap::new(&heap.rule, it).into()).collect())
    };
    match (game, action) {
        (Game::Rectoggle(board), Action::Toggle(area)) => {
            Effect::Flips(Parts::new(cells(area).map(|at| led(board, at))))
        }
        (Game::Coins(coins), Action::Turn(turn)) => {
            Effect::Flips(Parts::new(turned(turn).iter().map(|at| coin(coins, at))))
        }
        (Game::DigitsDuel(n), Action::Remove(count)) => {
            leaves(vec![Game::DigitsDuel(n.saturating_sub(count))])
        }
        (Game::NimHeap(size), Action::Remove(count)) => {
            leaves(vec![Game::NimHeap(size.saturating_sub(count))])
        }
        (Game::Heap(heap), Action::Remove(count)) => heaps(heap, count, 0),
        (Game::Heap(heap), Action::Split(count, part)) => heaps(heap, count, part),
        (Game::Custom(game), Action::Choice(choice)) => custom::program(backend, &game.rule)
            .and_then(|program| custom::left_by(&program, game, choice))
            .map_or(Effect::Unknown, |left| {
                leaves(left.take(SHOWN + 1).map(Game::Custom).collect())
            }),
        _ => Effect::Unknown,
    }
}

fn led(board: &Rectoggle, (row, col): (u64, u64)) -> (String, Game) {
    let alone = Rectoggle::new([(row, col)], board.max_rows, board.max_cols);
    (point(&[row, col]), alone.into())
}

fn coin(coins: &Coins, at: &[u64]) -> (String, Game) {
    let alone = Coins::new(&coins.axes, at.iter().copied());
    (format!("coin {}", point(at)), alone.into())
}

/// The first coins of a turn: one more than are shown, if it has that many.
fn turned(turn: Turn) -> Vec<Vec<u64>> {
    turn.axes().fold(vec![Vec::new()], |starts, axis| {
        let longer = (starts.iter())
            .flat_map(|start| axis.iter().map(move |coin| [start, &[coin][..]].concat()));
        longer.take(SHOWN + 1).collect()
    })
}
