//! Servers that lack `Query.game` know a Nim heap only inside a sum. So that they answer too, a
//! lone heap travels as a sum of one.

use crate::games::Illegal;
use crate::oracle::query::Subject;
use crate::{Answer, Game, Query, Verdict};

/// What is needed to turn the sum's answer into the heap's.
#[derive(Clone)]
pub struct Wrapped {
    checked_game: u32,
}

pub fn wrap(query: &mut Query) -> Option<Wrapped> {
    let Subject::Game(heap @ Game::NimHeap(_)) = &query.subject else {
        return None;
    };
    query.subject = Subject::Sum(vec![heap.clone()]);
    let check = query.check.as_mut();
    let checked_game = check.map_or(0, |chosen| *chosen.game.get_or_insert(0));
    Some(Wrapped { checked_game })
}

impl Wrapped {
    pub fn unwrap(&self, answer: &mut Answer) {
        let Answer::Evaluation(evaluation) = answer else {
            return;
        };
        for chosen in evaluation
            .best_move
            .iter_mut()
            .chain(&mut evaluation.winning_moves)
        {
            chosen.game = None;
        }
        if self.checked_game != 0 {
            let rule = Illegal::NotASum(self.checked_game);
            evaluation.check = Some(Verdict::Illegal(rule.to_string()));
        }
    }
}
