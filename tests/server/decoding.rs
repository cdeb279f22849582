//! The server walks part of a request by hand. prost says what any bytes should mean.

use fastrand::Rng;
use grundy::Oracle;
use grundy::internal::{answer_rows, decode_rows};
use prost::Message;

use crate::support::messages::{self, field, pb};

/// Returns whether the bytes were a request.
fn assert_read_as_prost_does(request: Vec<u8>) -> bool {
    let expected = pb::EvaluateRequest::decode(&request[..]).ok();
    assert_eq!(decode_rows(&request), expected, "{request:?}");

    // Lone duels take a shortcut past the decoder. As arms of `Game` they do not.
    let answer = |request: Vec<u8>| answer_rows(&Oracle::default(), request.into()).ok();
    let the_long_way = expected.clone().map(|mut request| {
        for query in &mut request.queries {
            if let Some(pb::query::Kind::DigitsDuel(duel)) = query.kind {
                let kind = Some(pb::game::Kind::DigitsDuel(duel));
                query.kind = Some(pb::query::Kind::Game(pb::Game { kind }));
            }
        }
        answer(request.encode_to_vec()).unwrap()
    });
    assert_eq!(answer(request), the_long_way);
    expected.is_some()
}

#[test]
fn repeated_fields_merge_as_protobuf_prescribes() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3000 {
        let merged = (0..rng.u8(1..4)).flat_map(|_| messages::any_row(&mut rng).0.encode_to_vec());
        assert!(assert_read_as_prost_does(field(
            2,
            &merged.collect::<Vec<u8>>()
        )));
    }
    // A part that is cut short is not made whole by the next, and an unknown group is skipped.
    let halves = [field(1, &[0x18]), field(1, &[9])].concat();
    assert!(!assert_read_as_prost_does(field(2, &halves)));
    assert!(assert_read_as_prost_does(vec![0x7b, 0x08, 0x01, 0x7c]));
    // Unpacked and padded numbers, a list in two runs, and an unknown field.
    let board = [
        &[0x08, 3, 0x08, 0x84, 0][..],
        &field(2, &[1]),
        &[0x18, 9, 0x20, 9, 0x78, 1],
        &field(2, &[0x87, 0x80, 0]),
    ];
    assert!(assert_read_as_prost_does(field(
        2,
        &field(1, &board.concat())
    )));
}

#[test]
fn mutated_requests_are_answered_or_rejected_as_prost_would() {
    let (mut rng, mut accepted) = (Rng::with_seed(2), 0);
    for _ in 0..30_000 {
        let mut request = field(2, &messages::any_row(&mut rng).0.encode_to_vec());
        request.extend([0x18, rng.u8(..2)]);
        for _ in 0..rng.u8(1..4) {
            let at = rng.usize(..request.len());
            request[at] = rng.u8(..);
        }
        accepted += usize::from(assert_read_as_prost_does(request));
    }
    assert!((5000..25_000).contains(&accepted), "{accepted}");
}
