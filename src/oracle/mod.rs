//! The synchronous batch API, which the server and the command line call too.

mod answer;
pub(crate) mod columns;
mod cost;
pub(crate) mod query;
mod rows;

pub use answer::{Answer, Evaluation, Verdict, Winner};
pub use columns::RectoggleColumns;
pub(crate) use cost::Cost;
pub use query::Query;

use self::columns::{Columns, Products};
use self::rows::Rows;
use crate::games::{Refusal, digits_duel};
use crate::nimber::{Field, Kernel, Word};
use crate::table::Table;

/// Answers queries in this process. It is cheap to clone and can be shared between threads.
///
/// Rows ([`evaluate`](Self::evaluate), [`evaluate_batch`](Self::evaluate_batch)) take any query.
/// Columns take many queries of one kind and return only their values, several times faster.
#[derive(Clone, Debug)]
pub struct Oracle {
    table: Table,
    kernel: Kernel,
    with_moves: bool,
}

/// An oracle on the embedded table.
impl Default for Oracle {
    fn default() -> Self {
        Self::new(Table::embedded())
    }
}

impl Oracle {
    /// An oracle that answers from `table`, with the fastest kernel and without moves.
    pub fn new(table: Table) -> Self {
        Self {
            table,
            kernel: Kernel::default(),
            with_moves: false,
        }
    }

    /// Computes with this kernel.
    #[must_use]
    pub fn with_kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Sets whether evaluations include a [best move](Evaluation::best_move).
    ///
    /// ```
    /// use grundy::{Move, Oracle, Query};
    ///
    /// let answer = Oracle::default().with_moves(true).evaluate(&Query::digits_duel(4));
    /// assert_eq!(answer.evaluation().unwrap().best_move, Some(Move::remove(2)));
    /// ```
    #[must_use]
    pub fn with_moves(self, with_moves: bool) -> Self {
        Self { with_moves, ..self }
    }

    /// The table that it answers from.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The kernel that it computes with.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Answers one query, in time close to linear in its LEDs, rectangles and games.
    pub fn evaluate(&self, query: &Query) -> Answer {
        self.rows().answer(query)
    }

    /// Answers each query, in order. A bad one is refused in its own place.
    ///
    /// ```
    /// use grundy::{Oracle, Query};
    ///
    /// let answers = Oracle::default().evaluate_batch(&[Query::divide(1, 0), Query::sqrt(3)]);
    /// assert!(answers[0].value().is_err());
    /// assert_eq!(answers[1].value(), Ok(2));
    /// ```
    pub fn evaluate_batch(&self, queries: &[Query]) -> Vec<Answer> {
        let rows = self.rows();
        queries.iter().map(|query| rows.answer(query)).collect()
    }

    /// The Grundy value of the Digits Duel of each `n`.
    ///
    /// ```
    /// let values = grundy::Oracle::default().digits_duel_column(&[1u32, 2, 3, 4]);
    /// assert_eq!(values, [1, 0, 2, 1]);
    /// ```
    pub fn digits_duel_column<W: Word>(&self, n: &[W]) -> Vec<W> {
        let mut out = vec![W::new(0); n.len()];
        digits_duel::values(&self.field(), n, &mut out);
        out
    }

    /// The nim product of each pair. Columns of different lengths are refused.
    ///
    /// ```
    /// let products = grundy::Oracle::default().nim_product_column(&[2u64, 4], &[2, 4])?;
    /// assert_eq!(products, [3, 6]);
    /// # Ok::<(), grundy::Refusal>(())
    /// ```
    pub fn nim_product_column<W: Word>(&self, a: &[W], b: &[W]) -> Result<Vec<W>, Refusal> {
        self.column(Columns::Products(Products::new(a, b)?))
    }

    /// The Grundy value of each board, or a refusal whose `index` names the first bad one.
    ///
    /// ```
    /// use grundy::{Oracle, RectoggleColumns};
    ///
    /// // One board with the LEDs (0, 0) and (1, 1), and one with (3, 1).
    /// let boards = RectoggleColumns::new(&[2u32, 1], &[0, 1, 3], &[0, 1, 1], &[4, 4], &[7, 7])?;
    /// assert_eq!(Oracle::default().rectoggle_column(boards)?, [2, 8]);
    /// # Ok::<(), grundy::Refusal>(())
    /// ```
    pub fn rectoggle_column<W: Word>(
        &self,
        boards: RectoggleColumns<'_, W>,
    ) -> Result<Vec<W>, Refusal> {
        self.column(Columns::Boards(boards))
    }

    fn column<W: Word>(&self, columns: Columns<W>) -> Result<Vec<W>, Refusal> {
        let mut out = vec![W::new(0); columns.len()];
        self.values_into(columns, &mut out).map(|()| out)
    }

    /// Fills `out`, which has an entry for each query.
    pub(crate) fn values_into<W: Word>(
        &self,
        columns: Columns<W>,
        out: &mut [W],
    ) -> Result<(), Refusal> {
        columns.values(&self.field(), out)
    }

    /// For answering many rows: it finds the table's sections once.
    pub(crate) fn rows(&self) -> Rows<'_> {
        Rows {
            field: self.field(),
            with_moves: self.with_moves,
        }
    }

    fn field(&self) -> Field<'_> {
        Field {
            table: self.table.sections(),
            kernel: self.kernel,
        }
    }
}
