//! Walks the fields of an encoded message without building anything.

/// The bytes are not a protobuf message of the expected type.
#[derive(Debug, thiserror::Error)]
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

pub struct Field<'a> {
    pub number: u32,
    /// The content, if the field is a message or a packed list.
    pub nested: Option<&'a [u8]>,
    /// The whole field, which is itself a valid message for prost to merge.
    pub encoded: &'a [u8],
    /// This field and those after it.
    pub onward: &'a [u8],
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
        _ => return Err(Malformed::new("a field has a wire type that proto3 lacks")),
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
        onward,
    })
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
