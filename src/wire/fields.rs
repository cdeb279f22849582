//! Protobuf's encoding, for the few paths on which prost is too slow or takes too much memory.

use std::borrow::Cow;

use prost::Message;

/// The bytes are not a protobuf message of the expected type.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(Box<str>);

impl Malformed {
    #[cold]
    pub fn new(cause: &str) -> Self {
        Self(cause.into())
    }
}

impl From<prost::DecodeError> for Malformed {
    fn from(error: prost::DecodeError) -> Self {
        Self::new(&error.to_string())
    }
}

const GROUP_START: u64 = 3;
const GROUP_END: u64 = 4;

pub struct Field<'a> {
    pub number: u32,
    /// The content, if the field is a message or a packed list.
    pub nested: Option<&'a [u8]>,
    /// The whole field, which is itself a valid message for prost to merge.
    pub encoded: &'a [u8],
}

/// Calls `visit` with each field of `message`.
#[inline]
pub fn for_each<'a>(
    mut message: &'a [u8],
    mut visit: impl FnMut(Field<'a>) -> Result<(), Malformed>,
) -> Result<(), Malformed> {
    while !message.is_empty() {
        visit(next(&mut message)?)?;
    }
    Ok(())
}

/// Takes the first field off `message`.
#[inline(always)]
pub fn next<'a>(message: &mut &'a [u8]) -> Result<Field<'a>, Malformed> {
    let onward = *message;
    let key = varint(message)?;
    let (len, is_nested) = match key & 7 {
        0 => varint(message).map(|_| (0, false))?,
        1 => (8, false),
        2 => (varint(message)?, true),
        5 => (4, false),
        GROUP_START => skip_group(message).map(|()| (0, false))?,
        _ => return Err(Malformed::new("a field has no valid wire type")),
    };
    let content = usize::try_from(len)
        .ok()
        .and_then(|len| message.split_off(..len));
    let content = content.ok_or_else(|| Malformed::new("a field is cut short"))?;
    Ok(Field {
        // No field has number 0, so prost rejects what does not fit.
        number: u32::try_from(key >> 3).unwrap_or(0),
        nested: is_nested.then_some(content),
        encoded: &onward[..onward.len() - message.len()],
    })
}

/// Finds the end of a group. No field of ours is one, so prost gets it whole and checks the rest.
#[cold]
fn skip_group(message: &mut &[u8]) -> Result<(), Malformed> {
    let mut depth = 1u64;
    while depth > 0 {
        let mut after_key = *message;
        match varint(&mut after_key)? & 7 {
            GROUP_START => (depth, *message) = (depth + 1, after_key),
            GROUP_END => (depth, *message) = (depth - 1, after_key),
            _ => _ = next(message)?,
        }
    }
    Ok(())
}

#[inline]
pub fn varint(bytes: &mut &[u8]) -> Result<u64, Malformed> {
    let mut value = 0;
    for (at, &byte) in bytes.iter().enumerate().take(10) {
        value |= u64::from(byte & 0x7f) << (7 * at);
        if byte < 0x80 && (at < 9 || byte < 2) {
            *bytes = &bytes[at + 1..];
            return Ok(value);
        }
    }
    Err(Malformed::new("a number is cut short or has over 64 bits"))
}

/// How often a field occurs.
pub fn count(message: &[u8], number: u32) -> Result<u64, Malformed> {
    let mut count = 0;
    for_each(message, |field| {
        count += u64::from(field.number == number);
        Ok(())
    })?;
    Ok(count)
}

/// A `repeated uint64` field, in a list that is sized before it is filled. prost grows a list by
/// doubling, which is slow and can take 16 bytes of memory for each byte on the wire.
pub fn numbers(message: &[u8], number: u32) -> Result<Vec<u64>, Malformed> {
    let mut len = 0;
    for_each_run(message, number, |run| {
        len += count_numbers(run);
        Ok(())
    })?;
    let mut list = Vec::with_capacity(len);
    for_each_run(message, number, |mut run| {
        while !run.is_empty() {
            list.push(match short_varint(&mut run) {
                Some(value) => value,
                None => varint(&mut run)?,
            });
        }
        Ok(())
    })?;
    Ok(list)
}

/// Calls `visit` with each run of numbers in a field, whether packed or alone.
#[inline]
fn for_each_run(
    message: &[u8],
    number: u32,
    mut visit: impl FnMut(&[u8]) -> Result<(), Malformed>,
) -> Result<(), Malformed> {
    for_each(message, |mut field| match field.nested {
        _ if field.number != number => Ok(()),
        Some(packed) => visit(packed),
        None if varint(&mut field.encoded)? & 7 == 0 => visit(field.encoded),
        None => Err(Malformed::new("a list of numbers has the wrong wire type")),
    })
}

/// Counts the bytes that end a number, in sums small enough for byte vectors.
fn count_numbers(packed: &[u8]) -> usize {
    let ends = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte < 0x80)).sum::<u8>();
    packed.chunks(128).map(ends).map(usize::from).sum()
}

/// Takes a number of up to 8 bytes without branching on its length, which varies at random.
#[inline]
fn short_varint(bytes: &mut &[u8]) -> Option<u64> {
    let word = u64::from_le_bytes(*bytes.first_chunk()?);
    let ends = Some(!word & 0x8080_8080_8080_8080).filter(|&ends| ends != 0)?;
    *bytes = &bytes[ends.trailing_zeros() as usize / 8 + 1..];
    // Closes the gaps between groups of 7 bits, then of 14, then of 28.
    let close = |x: u64, low: u64, width: u32, gap: u32| (x & low) | ((x >> gap) & (low << width));
    let groups = close(word & (ends ^ (ends - 1)), 0x007f_007f_007f_007f, 7, 1);
    let groups = close(groups, 0x0000_3fff_0000_3fff, 14, 2);
    Some(close(groups, 0x0fff_ffff, 28, 4))
}

pub type Decoder<K> = fn(&[u8]) -> Result<K, Malformed>;

/// Decodes a message whose oneof is `kind`. prost merges every field that `by_hand` has no
/// decoder for. As protobuf prescribes, an arm is merged if it repeats and dropped if another
/// follows, though it must still be well formed.
#[inline]
pub fn with_oneof<M: Message + Default, K>(
    bytes: &[u8],
    kind: impl Fn(&mut M) -> &mut Option<K>,
    by_hand: impl Fn(u32) -> Option<Decoder<K>>,
) -> Result<M, Malformed> {
    type Arm<'a, K> = (u32, Decoder<K>, Cow<'a, [u8]>);
    let decode = |arm: Option<Arm<K>>| arm.map(|(_, decode, bytes)| decode(&bytes)).transpose();
    let (mut message, mut pending) = (M::default(), None::<Arm<K>>);
    for_each(bytes, |field| {
        match (field.nested.zip(by_hand(field.number)), &mut pending) {
            // Joining two encodings merges them, provided that each ends where a field does.
            (Some((part, _)), Some((number, _, earlier))) if *number == field.number => {
                for_each(part, |_| Ok(()))?;
                if let Cow::Borrowed(first) = earlier {
                    for_each(first, |_| Ok(()))?;
                }
                earlier.to_mut().extend_from_slice(part);
            }
            (Some((part, decoder)), _) => {
                *kind(&mut message) = None;
                decode(pending.replace((field.number, decoder, part.into())))?;
            }
            (None, _) => {
                message.merge(field.encoded)?;
                decode(pending.take_if(|_| kind(&mut message).is_some()))?;
            }
        }
        Ok(())
    })?;
    if pending.is_some() {
        *kind(&mut message) = decode(pending)?;
    }
    Ok(message)
}

/// Starts a field that holds a message or bytes of length `len`.
#[inline]
pub fn put_header(number: u8, len: usize, out: &mut Vec<u8>) {
    out.push((number << 3) | 2);
    prost::encode_length_delimiter(len, out).expect("a vector has no size limit");
}

/// The length of such a field.
pub fn len_with_header(len: usize) -> usize {
    1 + prost::length_delimiter_len(len) + len
}

#[inline]
pub fn put_message(number: u8, message: &impl Message, out: &mut Vec<u8>) {
    out.push((number << 3) | 2);
    (message.encode_length_delimited(out)).expect("a vector has no size limit");
}

#[inline]
pub fn put_varint(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
