//! Outputs and labels to and from messages.

use super::proto::{self as pb, evaluate_columns_response::Kind};

use crate::oracle::columns::Slice;
use crate::{Columns, Labels, Numbers, Outputs, Word};

impl Outputs {
    /// `None` for a request that is answered with plain values.
    pub(crate) fn of(request: &pb::EvaluateColumnsRequest) -> Option<Self> {
        let outputs = (request.outputs).or(request.check_moves.as_ref().map(|_| <_>::default()))?;
        Some(Self::from_message(outputs))
    }

    pub(crate) fn from_message(outputs: pb::Outputs) -> Self {
        Self {
            values: outputs.values,
            winners: outputs.winners,
            best_moves: outputs.best_moves,
            winning_moves: outputs.max_winning_moves,
        }
    }

    pub(crate) fn into_message(self) -> pb::Outputs {
        pb::Outputs {
            values: self.values,
            winners: self.winners,
            best_moves: self.best_moves,
            max_winning_moves: self.winning_moves,
        }
    }
}

/// For each field of `Labels` that is sent, its width. `winners`, which is plain bytes, has 0.
pub type Widths = [Option<u8>; 7];

impl Labels {
    pub(crate) fn widths(&self, outputs: Outputs, is_checked: bool) -> Widths {
        [
            (outputs.values, self.values.width()),
            (outputs.winners, 0),
            (outputs.best_moves, self.best_moves.width()),
            (
                outputs.winning_moves.is_some(),
                self.winning_move_counts.width(),
            ),
            (outputs.lists_moves(), self.winning_moves.width()),
            (is_checked, self.verdicts.width()),
            (is_checked, self.values_after.width()),
        ]
        .map(|(is_sent, width)| is_sent.then_some(width as u8))
    }

    /// The content of each field, in the order of their numbers.
    pub(crate) fn into_fields(self) -> [Vec<u8>; 7] {
        [
            self.values.into_bytes(),
            self.winners.into_bytes(),
            self.best_moves.into_bytes(),
            self.winning_move_counts.into_bytes(),
            self.winning_moves.into_bytes(),
            self.verdicts.into_bytes(),
            self.values_after.into_bytes(),
        ]
    }

    /// Appends the response to `asked`. `None` if a column has not the width or length it should.
    pub(crate) fn append_message<W: Word>(
        &mut self,
        asked: Columns<W>,
        outputs: Outputs,
        response: Kind,
    ) -> Option<()> {
        let (games, move_len) = (asked.len(), asked.form().move_len());
        let found = match response {
            Kind::Labels(labels) => labels,
            Kind::Values(data) => {
                let width = size_of::<W>() as u32;
                return append(&mut self.values, Some(pb::Column { width, data }), games);
            }
            Kind::Refusal(_) => return None,
        };
        let each = |is_sent: bool| usize::from(is_sent) * games;
        let (most, before) = (outputs.winning_moves, self.winning_move_counts.len());
        append(&mut self.values, found.values, each(outputs.values))?;
        append(
            &mut self.best_moves,
            found.best_moves,
            each(outputs.best_moves) * move_len,
        )?;
        append(
            &mut self.winning_move_counts,
            found.winning_move_counts,
            each(most.is_some()),
        )?;
        append(
            &mut self.verdicts,
            found.verdicts,
            each(asked.checks.is_some()),
        )?;
        append(
            &mut self.values_after,
            found.values_after,
            each(asked.checks.is_some()),
        )?;

        let (counts, most) = (
            self.winning_move_counts.as_slice(),
            u64::from(most.unwrap_or(0)),
        );
        let listed: u64 = (before..counts.len())
            .map(|at| counts.get(at).min(most))
            .sum();
        append(
            &mut self.winning_moves,
            found.winning_moves,
            listed as usize * move_len,
        )?;
        (found.winners.len() == each(outputs.winners).div_ceil(8))
            .then(|| self.winners.append(&found.winners, each(outputs.winners)))
    }
}

fn append(to: &mut Numbers, column: Option<pb::Column>, len: usize) -> Option<()> {
    let Some(column) = column else {
        return (len == 0).then_some(());
    };
    let numbers = Slice::new(column.width as usize, &column.data)?;
    (numbers.width == to.width() && numbers.len() == len).then(|| to.append(numbers))
}
