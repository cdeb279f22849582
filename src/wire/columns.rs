//! Columns to and from messages. They are read where they arrived.

use bytemuck::cast_slice;
use bytes::Bytes;

use super::proto::{self as pb, evaluate_columns_request::Kind};
use super::{fields, no_kind};
use crate::oracle::columns::{Columns, Duels, Products};
use crate::{RectoggleColumns, Refusal, Word};

const VALUES: u8 = 2;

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
        Ok(match &request.kind {
            Some(Kind::DigitsDuel(duels)) => Self::Duels(Duels(each("n", &duels.n)?)),
            Some(Kind::NimProduct(pairs)) => {
                Self::Products(Products::new(each("a", &pairs.a)?, each("b", &pairs.b)?)?)
            }
            Some(Kind::Rectoggle(boards)) => Self::Boards(RectoggleColumns::new(
                each("led_counts", &boards.led_counts)?,
                whole("led_rows", &boards.led_rows)?,
                whole("led_cols", &boards.led_cols)?,
                each("max_rows", &boards.max_rows)?,
                each("max_cols", &boards.max_cols)?,
            )?),
            None => return Err(no_kind("batch", "rectoggle, digits_duel or nim_product")),
        })
    }

    /// `own` turns a column into bytes that outlive it.
    pub(crate) fn to_message(self, own: impl Fn(&[u8]) -> Bytes) -> pb::EvaluateColumnsRequest {
        let column = |words: &[W]| own(cast_slice(words));
        let kind = match self {
            Self::Duels(Duels(n)) => Kind::DigitsDuel(pb::DigitsDuelColumns { n: column(n) }),
            Self::Products(Products { a, b }) => Kind::NimProduct(pb::NimProductColumns {
                a: column(a),
                b: column(b),
            }),
            Self::Boards(boards) => Kind::Rectoggle(pb::RectoggleColumns {
                led_counts: column(boards.led_counts),
                led_rows: column(boards.led_rows),
                led_cols: column(boards.led_cols),
                max_rows: column(boards.max_rows),
                max_cols: column(boards.max_cols),
            }),
        };
        pb::EvaluateColumnsRequest {
            batch_id: 0,
            width: size_of::<W>() as u32,
            count: self.len() as u64,
            kind: Some(kind),
        }
    }
}

/// Starts a response's column of values, which has `len` bytes.
pub fn put_values_header(len: usize, out: &mut Vec<u8>) {
    fields::put_header(VALUES, len, out);
}
