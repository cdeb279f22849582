//! The memory behind a table.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use memmap2::Mmap;

#[repr(C, align(64))]
struct Aligned<T: ?Sized>(T);

static EMBEDDED: &Aligned<[u8]> =
    &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/grundy.tbl")));

pub enum Mapping {
    Embedded,
    File(Mapped),
}

pub struct Mapped {
    /// Before the map, so that it is dropped first.
    #[cfg(all(unix, feature = "cli"))]
    guard: super::truncation::Guard,
    map: Mmap,
    file: File,
    stamp: Stamp,
}

/// A file's size and modification time.
type Stamp = (u64, SystemTime);

fn stamp(file: &File) -> io::Result<Stamp> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

impl Mapping {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Asked first, because opening a pipe would block.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::open(path)?;
        let stamp = stamp(&file)?;
        // SAFETY: the file must not change while it is mapped. `store::replace` makes tables
        // read-only and replaces them by renaming, and `Table::open` asks the same of others.
        let map = unsafe { Mmap::map(&file) }?;
        Ok(Self::File(Mapped {
            #[cfg(all(unix, feature = "cli"))]
            guard: super::truncation::Guard::new(&map),
            map,
            file,
            stamp,
        }))
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Embedded => &EMBEDDED.0,
            Self::File(mapped) => &mapped.map,
        }
    }

    /// `write` sets a file's time before it changes the content, so if this holds, earlier reads
    /// were sound. A write through another mapping may leave the time as it was, and goes unseen.
    pub fn is_intact(&self) -> bool {
        let Self::File(mapped) = self else {
            return true;
        };
        #[cfg(all(unix, feature = "cli"))]
        if mapped.guard.has_faulted() {
            return false;
        }
        stamp(&mapped.file).is_ok_and(|stamp| stamp == mapped.stamp)
    }
}
