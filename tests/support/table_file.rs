//! Edits table files, knowing only what `tables/README.md` says of them.

use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct TableFile(pub Vec<u8>);

impl TableFile {
    pub fn generate(max_n: u64) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table");
        grundy::Table::generate(&path, max_n, |_| {}).unwrap();
        Self(std::fs::read(path).unwrap())
    }

    pub fn number(&self, at: usize) -> usize {
        u64::from_le_bytes(self.0[at..at + 8].try_into().unwrap()) as usize
    }

    /// Where a section's directory entry lies.
    pub fn entry(&self, name: &str) -> usize {
        let id = format!("{name:\0<8}");
        let mut entries = (24..).step_by(24).take(self.0[12].into());
        entries
            .find(|&at| self.0[at..].starts_with(id.as_bytes()))
            .unwrap()
    }

    pub fn section(&self, name: &str) -> Range<usize> {
        let entry = self.entry(name);
        self.number(entry + 8)..self.number(entry + 8) + self.number(entry + 16)
    }

    /// A copy with these bits flipped in one byte of a section, and the checksum repaired.
    pub fn altered(&self, section: &str, byte: usize, bits: u8) -> Self {
        let mut copy = self.clone();
        copy.0[self.section(section).start + byte] ^= bits;
        copy.resealed()
    }

    pub fn resealed(mut self) -> Self {
        let (body, checksum) = self.0.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(body).to_le_bytes();
        self
    }

    /// Saves it as `table.tbl` by renaming, which leaves an older mapping intact.
    pub fn save(&self, folder: &Path) -> PathBuf {
        let (temporary, path) = (folder.join("new"), folder.join("table.tbl"));
        std::fs::write(&temporary, &self.0).unwrap();
        std::fs::rename(temporary, &path).unwrap();
        path
    }
}
