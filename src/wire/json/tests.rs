use prost::Message as _;

use super::schema::{Kind, Message};
use super::{pb, read, read_message};

#[test]
fn any_message_is_read_by_name() {
    let json = br#"{"maxReplyBytes": "7", "table_rules": [{"rule": "nim"}]}"#;
    let bytes = read_message("GetInfoResponse", "info", json).unwrap();
    let info = pb::GetInfoResponse::decode(&bytes[..]).unwrap();
    assert_eq!(
        (info.max_reply_bytes, &*info.table_rules[0].rule),
        (7, "nim")
    );
    for (message, json) in [
        ("Column", r#"{"data": "AA"}"#),
        ("Sum", "{} 1"),
        ("No", "{}"),
    ] {
        assert!(read_message(message, "it", json.as_bytes()).is_err());
    }
}

#[test]
fn signed_lists_are_read_to_their_limits() {
    let mut message = Message::known("Coins").clone();
    message.fields[1].kind = Kind::Signed { largest: i64::MAX };
    let message = &*Box::leak(Box::new(message));
    let read = |json: &str| read("it", json.as_bytes(), |it, key| it.whole(message, key));
    let bytes = read(r#"{"heads": [-1, "-9223372036854775808", 2e1]}"#).unwrap();
    let heads = pb::Coins::decode(&bytes[..]).unwrap().heads;
    assert_eq!(heads, [-1, i64::MIN, 20].map(i64::cast_unsigned));
    let error = read(r#"{"heads": [0, 9223372036854775808]}"#).unwrap_err();
    assert!(error.0.starts_with("it.heads[1]: expected an integer"));
}
