//! The parts of a response that are not answers.

use prost::Message;

use super::{fields, proto as pb};
use crate::oracle::columns::{LABELS, Label};

const VALUES: u8 = 2;
const LABELS_FIELD: u8 = 4;
const WINNERS: u8 = 2;
const COLUMN_WIDTH: u8 = 1;
const COLUMN_DATA: u8 = 2;

/// A response is some sections of answers, each after a header.
#[derive(Clone, Copy)]
pub enum Envelope {
    Rows,
    Values,
    /// One section for each field.
    Labels([Label; LABELS]),
}

impl Envelope {
    pub fn sections(self) -> usize {
        match self {
            Self::Rows | Self::Values => 1,
            Self::Labels(_) => LABELS,
        }
    }

    /// The header of each section, given their lengths.
    pub fn headers(self, batch_id: u64, lens: &[usize]) -> Vec<Vec<u8>> {
        // Both responses start with this field.
        let kind = None;
        let mut head = pb::EvaluateColumnsResponse { batch_id, kind }.encode_to_vec();
        match self {
            Self::Rows => {}
            Self::Values => fields::put_header(VALUES, lens[0], &mut head),
            Self::Labels(layout) => {
                let mut headers: Vec<_> = (1..).zip(layout).zip(lens).map(field_header).collect();
                let len = headers
                    .iter()
                    .map(Vec::len)
                    .chain(lens.iter().copied())
                    .sum();
                fields::put_header(LABELS_FIELD, len, &mut head);
                headers[0].splice(..0, head);
                return headers;
            }
        }
        vec![head]
    }
}

fn field_header(((number, label), &len): ((u8, Label), &usize)) -> Vec<u8> {
    let mut header = Vec::new();
    match number {
        _ if !label.is_asked => {}
        WINNERS => fields::put_header(number, len, &mut header),
        _ => {
            fields::put_header(number, 2 + fields::len_with_header(len), &mut header);
            header.extend([COLUMN_WIDTH << 3, label.width as u8]);
            fields::put_header(COLUMN_DATA, len, &mut header);
        }
    }
    header
}
