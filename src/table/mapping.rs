//! The memory behind a table.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io;
use std::path::Path;

use memmap2::Mmap;

#[repr(C, align(64))]
struct Aligned<T: ?Sized>(T);

static EMBEDDED: &Aligned<[u8]> =
    &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/grundy.tbl")));

pub enum Mapping {
    Embedded,
    File(Mmap),
}

impl Mapping {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Asked first, because opening a pipe would block.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::open(path)?;
        // SAFETY: the file must not change while it is mapped. `store::replace` makes tables
        // read-only and replaces them by renaming, and `Table::open` asks the same of others.
        unsafe { Mmap::map(&file) }.map(Self::File)
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Embedded => &EMBEDDED.0,
            Self::File(map) => map,
        }
    }
}
