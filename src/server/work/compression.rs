use std::io::{self, Read, Write};

use bytes::Bytes;
use http::HeaderMap;

use crate::server::stop::Stop;

pub const ENCODING_HEADER: &str = "grpc-encoding";
pub const ACCEPT_HEADER: &str = "grpc-accept-encoding";
pub const ACCEPTED: &str = "gzip,zstd,identity";

#[derive(Clone, Copy)]
pub enum Encoding {
    Gzip,
    Zstd,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
        }
    }

    fn named(name: &str) -> Option<Self> {
        [Self::Gzip, Self::Zstd]
            .into_iter()
            .find(|e| e.name() == name)
    }

    /// How a call's compressed requests are compressed, or the fault of sending one.
    pub fn of_requests(headers: &HeaderMap) -> Result<Self, Stop> {
        let name = headers
            .get(ENCODING_HEADER)
            .filter(|&name| name != "identity");
        let name = String::from_utf8_lossy(name.ok_or(Stop::NoEncoding)?.as_bytes());
        Self::named(&name).ok_or_else(|| Stop::Encoding(name.chars().take(32).collect()))
    }

    /// The client's first choice for replies.
    pub fn for_replies(headers: &HeaderMap) -> Option<Self> {
        let accepted = headers.get(ACCEPT_HEADER)?.to_str().ok()?;
        accepted.split(',').map(str::trim).find_map(Self::named)
    }

    /// The message, or `None` if it has more than `limit` bytes.
    pub fn expand(self, compressed: &[u8], limit: u64) -> Result<Option<Bytes>, Stop> {
        let mut message = Vec::with_capacity(limit as usize + 1);
        let read = match self {
            Self::Gzip => (flate2::bufread::MultiGzDecoder::new(compressed).take(limit + 1))
                .read_to_end(&mut message),
            // In one pass the output is the window, whatever size the frame asks for.
            Self::Zstd => match zstd::zstd_safe::decompress(&mut message, compressed) {
                Err(code) if is_output_full(code) => return Ok(None),
                read => {
                    read.map_err(|code| io::Error::other(zstd::zstd_safe::get_error_name(code)))
                }
            },
        };
        match read {
            Ok(len) if len as u64 > limit => Ok(None),
            Ok(_) => Ok(Some(message.into_boxed_slice().into())),
            Err(error) => Err(Stop::Decompression(self.name(), error.to_string())),
        }
    }

    pub fn compress(self, chunks: impl Iterator<Item = Vec<u8>>) -> io::Result<Vec<u8>> {
        let copy = |out: &mut dyn Write| { chunks }.try_for_each(|chunk| out.write_all(&chunk));
        match self {
            Self::Gzip => {
                let mut out =
                    flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
                copy(&mut out)?;
                out.finish()
            }
            Self::Zstd => {
                let mut out = zstd::Encoder::new(Vec::new(), 1)?;
                copy(&mut out)?;
                out.finish()
            }
        }
    }
}

/// zstd returns its error codes negated.
fn is_output_full(code: usize) -> bool {
    use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode::ZSTD_error_dstSize_tooSmall;
    code.wrapping_neg() == ZSTD_error_dstSize_tooSmall as usize
}
