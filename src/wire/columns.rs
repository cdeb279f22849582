//! Columns to and from messages. They are read where they arrived.

use bytemuck::cast_slice;
use prost::bytes::Bytes;

use super::proto::{self as pb, evaluate_columns_request::Kind};
use super::{Malformed, fields, no_kind};
use crate::oracle::columns::{
    AnyColumns, CoinColumns, Customs, Duels, Grids, Heaps, Products, Slice,
};
use crate::{Columns, GridShape, RectoggleColumns, Refusal, Word};

impl<'a, W: Word> Columns<'a, W> {
    /// `W` is an array of as many bytes as the request's width.
    pub(crate) fn from_message(request: &'a pb::EvaluateColumnsRequest) -> Result<Self, Refusal> {
        let (width, count) = (size_of::<W>(), request.count);
        let whole = |name, column: &'a Bytes| match column.len() {
            len if len.is_multiple_of(width) => Ok(cast_slice(column)),
            len => Err(Refusal::invalid(format!(
                "{name} has {len} bytes, which is not a multiple of width {width}"
            ))),
        };
        let each = |name, column: &'a Bytes| match u128::from(count) * width as u128 {
            needed if needed == column.len() as u128 => whole(name, column),
            needed => Err(Refusal::invalid(format!(
                "{name} has {} bytes but count {count} at width {width} needs {needed}",
                column.len()
            ))),
        };
        let columns = Self::new(match &request.kind {
            Some(Kind::DigitsDuel(duels)) => AnyColumns::Duels(Duels(each("n", &duels.n)?)),
            Some(Kind::NimProduct(pairs)) => {
                AnyColumns::Products(Products::new(each("a", &pairs.a)?, each("b", &pairs.b)?)?)
            }
            Some(Kind::Rectoggle(boards)) => AnyColumns::Boards(RectoggleColumns::new(
                each("led_counts", &boards.led_counts)?,
                whole("led_rows", &boards.led_rows)?,
                whole("led_cols", &boards.led_cols)?,
                each("max_rows", &boards.max_rows)?,
                each("max_cols", &boards.max_cols)?,
            )?),
            Some(Kind::Heap(heaps)) => {
                AnyColumns::Heaps(Heaps::new(&heaps.rule, each("sizes", &heaps.sizes)?)?)
            }
            Some(Kind::Coins(coins)) => AnyColumns::Coins(CoinColumns::new(
                &coins.axes,
                each("head_counts", &coins.head_counts)?,
                whole("heads", &coins.heads)?,
            )?),
            Some(Kind::Custom(custom)) => AnyColumns::Custom(customs(
                custom,
                whole("positions", &custom.positions)?,
                count,
            )?),
            Some(Kind::Grid(grid)) => AnyColumns::Grids(grids(grid, count)?),
            None => {
                return Err(no_kind(
                    "batch",
                    "rectoggle, grid, digits_duel, heap, coins, custom or nim_product",
                ));
            }
        });
        let Some(pb::Column { width, data }) = &request.check_moves else {
            return Ok(columns);
        };
        columns.with_checks(Slice::new(*width as usize, data).ok_or_else(|| {
            let len = data.len();
            Refusal::invalid(format!(
                "check_moves has {len} bytes at width {width}, which must be 1, 2, 4 or 8 and divide them"
            ))
        })?)
    }

    /// `own` turns a column into bytes that outlive it.
    pub(crate) fn to_message(self, own: impl Fn(&[u8]) -> Bytes) -> pb::EvaluateColumnsRequest {
        let column = |words: &[W]| own(&W::little_endian(words));
        let kind = match self.queries {
            AnyColumns::Duels(Duels(n)) => Kind::DigitsDuel(pb::DigitsDuelColumns { n: column(n) }),
            AnyColumns::Products(Products { a, b }) => Kind::NimProduct(pb::NimProductColumns {
                a: column(a),
                b: column(b),
            }),
            AnyColumns::Boards(boards) => Kind::Rectoggle(pb::RectoggleColumns {
                led_counts: column(boards.led_counts),
                led_rows: column(boards.led_rows),
                led_cols: column(boards.led_cols),
                max_rows: column(boards.max_rows),
                max_cols: column(boards.max_cols),
            }),
            AnyColumns::Heaps(Heaps { rule, sizes }) => Kind::Heap(pb::HeapColumns {
                rule: rule.to_owned(),
                sizes: column(sizes),
            }),
            AnyColumns::Coins(coins) => Kind::Coins(pb::CoinsColumns {
                axes: coins.axes.to_vec(),
                head_counts: column(coins.head_counts),
                heads: column(coins.heads),
            }),
            AnyColumns::Custom(custom) => Kind::Custom(pb::CustomColumns {
                rule: custom.rule.to_owned(),
                parameters: custom.parameters as u32,
                positions: column(custom.positions),
            }),
            AnyColumns::Grids(Grids { shape, bits, .. }) => {
                let ((rows, cols), (max_rows, max_cols)) = (shape.sides(), shape.limits());
                Kind::Grid(pb::GridColumns {
                    rows,
                    cols,
                    max_rows,
                    max_cols,
                    bits: own(bits),
                })
            }
        };
        pb::EvaluateColumnsRequest {
            batch_id: 0,
            width: size_of::<W>() as u32,
            count: self.len() as u64,
            kind: Some(kind),
            outputs: None,
            check_moves: self.checks.map(|moves| pb::Column {
                width: moves.width as u32,
                data: own(moves.bytes),
            }),
        }
    }
}

fn customs<'a, W: Word>(
    custom: &'a pb::CustomColumns,
    positions: &'a [W],
    count: u64,
) -> Result<Customs<'a, W>, Refusal> {
    let (len, each) = (positions.len(), custom.parameters as usize);
    let columns = Customs::new(&custom.rule, each, positions)?;
    match u128::from(count) * each as u128 {
        needed if needed == len as u128 => Ok(columns),
        needed => Err(Refusal::invalid(format!(
            "positions has {len} numbers but count {count} with {each} parameters needs {needed}"
        ))),
    }
}

fn grids<W>(grid: &pb::GridColumns, count: u64) -> Result<Grids<'_, W>, Refusal> {
    let shape = GridShape::new(grid.rows, grid.cols, grid.max_rows, grid.max_cols)?;
    let (len, each) = (grid.bits.len(), shape.bytes());
    match u128::from(count) * each as u128 {
        needed if needed == len as u128 => Grids::new(shape, &grid.bits),
        needed => Err(Refusal::invalid(format!(
            "bits has {len} bytes but count {count} at {each} bytes a board needs {needed}"
        ))),
    }
}

/// prost would build any number of axes, at some twenty times their size on the wire.
pub fn check_axes(request: &[u8]) -> Result<(), Malformed> {
    const COINS: u32 = 11;
    const AXES: u32 = 1;
    let mut axes = 0;
    fields::for_each(request, |field| match (field.number, field.nested) {
        (COINS, Some(coins)) => fields::count(coins, AXES).map(|count| axes += count),
        _ => Ok(()),
    })?;
    (axes <= 1000)
        .then_some(())
        .ok_or_else(|| Malformed::new("coins has over 1000 axes"))
}
