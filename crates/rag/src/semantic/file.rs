//! One model's vectors on disk: a count of dimensions, then records of a key, a scale and that many bytes, all
//! little-endian. The first record is the probe's. The file only grows, until it is replaced whole.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use tantivy::directory::OwnedBytes;

use super::vector::{Vector, dot, widened};
use crate::RagError;
use crate::cache::{Turn, mapped};
use crate::fusion::{Scored, best};
use crate::limits::MAX_DIMENSIONS;
use crate::passage::Key;

const HEADER_BYTES: usize = 4;
const KEY_BYTES: usize = 8;
const RECORD_HEAD_BYTES: usize = KEY_BYTES + 4;

pub(super) struct VectorFile {
    path: PathBuf,
    bytes: OwnedBytes,
    record_bytes: usize,
}

impl VectorFile {
    /// `None` if there is none that can be read. Its vectors are then made again.
    pub(super) fn open(path: &Path) -> Option<Self> {
        let bytes = mapped(path).ok().filter(|_| !path.is_symlink())?;
        let dimensions = u32::from_le_bytes(*bytes.first_chunk()?) as usize;
        let record_bytes = RECORD_HEAD_BYTES + dimensions;
        let is_whole =
            (1..=MAX_DIMENSIONS).contains(&dimensions) && bytes.len() >= HEADER_BYTES + record_bytes;
        is_whole.then(|| Self { path: path.to_owned(), bytes, record_bytes })
    }

    pub(super) fn create(path: &Path, probe: &Vector, _: &Turn) -> Result<Self, RagError> {
        let dimensions = (probe.bytes.len() as u32).to_le_bytes();
        replace(path, [&dimensions[..], &record(0, probe)].into_iter())
    }

    pub(super) fn probe(&self) -> Vector {
        vector_in(&self.bytes[HEADER_BYTES..][..self.record_bytes])
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = Key> {
        self.records().chunks_exact(self.record_bytes).map(key_in)
    }

    pub(super) fn vectors(&self, wanted: &FxHashSet<Key>) -> impl Iterator<Item = (Key, Vector)> {
        let records =
            self.records().chunks_exact(self.record_bytes).filter(|record| wanted.contains(&key_in(record)));
        records.map(|record| (key_in(record), vector_in(record)))
    }

    /// Exact: every vector is compared.
    pub(super) fn nearest(&self, query: &Vector, among: &FxHashSet<Key>, limit: usize) -> Vec<Scored> {
        let wide = widened(&query.bytes);
        let scored =
            self.records().par_chunks_exact(self.record_bytes).with_min_len(4096).filter_map(|record| {
                let key = Some(key_in(record)).filter(|key| among.contains(key))?;
                let score = dot(&wide, &record[RECORD_HEAD_BYTES..]) as f32 * scale_in(record) * query.scale;
                score.is_finite().then_some(Scored { key, score })
            });
        best(scored.collect(), limit)
    }

    /// They can be read after [`Self::reload`].
    pub(super) fn append(&self, keys: &[Key], vectors: &[Vector], _: &Turn) -> Result<(), RagError> {
        let records: Vec<_> =
            keys.iter().zip(vectors).flat_map(|(key, vector)| record(*key, vector)).collect();
        if records.len() != keys.len() * self.record_bytes {
            return Err(RagError::Failed("the model's vectors have changed in length".to_owned()));
        }
        let write = || {
            let mut file = File::options().write(true).open(&self.path)?;
            // A crash may have left a part of a record.
            let length = file.metadata()?.len();
            file.seek(SeekFrom::Start(length - (length - HEADER_BYTES as u64) % self.record_bytes as u64))?;
            file.write_all(&records)
        };
        write().map_err(RagError::at(&self.path))
    }

    pub(super) fn reload(&mut self) -> Result<(), RagError> {
        self.bytes = mapped(&self.path)?;
        Ok(())
    }

    /// Drops the vectors of passages that are gone, once they are half of all. Until then they make it free to
    /// switch back to a branch.
    pub(super) fn shed(&mut self, live: &FxHashSet<Key>, _: &Turn) -> Result<(), RagError> {
        if self.records().len() / self.record_bytes > 2 * live.len() + 1000 {
            let kept = self
                .records()
                .chunks_exact(self.record_bytes)
                .filter(|record| live.contains(&key_in(record)));
            *self = replace(
                &self.path,
                [&self.bytes[..HEADER_BYTES + self.record_bytes]].into_iter().chain(kept),
            )?;
        }
        Ok(())
    }

    fn records(&self) -> &[u8] {
        &self.bytes[HEADER_BYTES + self.record_bytes..]
    }
}

fn replace<'a>(path: &Path, mut parts: impl Iterator<Item = &'a [u8]>) -> Result<VectorFile, RagError> {
    let folder = path.parent().unwrap_or(path);
    let mut write = || -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let mut file = BufWriter::new(tempfile::NamedTempFile::new_in(folder)?);
        parts.try_for_each(|part| file.write_all(part))?;
        Ok(file.into_inner()?.persist(path).map(drop)?)
    };
    write().map_err(RagError::at(path))?;
    VectorFile::open(path).ok_or_else(|| RagError::Failed(format!("{} can't be read back", path.display())))
}

fn record(key: Key, vector: &Vector) -> Vec<u8> {
    [&key.to_le_bytes()[..], &vector.scale.to_le_bytes(), &vector.bytes].concat()
}

fn key_in(record: &[u8]) -> Key {
    Key::from_le_bytes(std::array::from_fn(|at| record[at]))
}

fn scale_in(record: &[u8]) -> f32 {
    f32::from_le_bytes(std::array::from_fn(|at| record[KEY_BYTES + at]))
}

fn vector_in(record: &[u8]) -> Vector {
    Vector { bytes: record[RECORD_HEAD_BYTES..].to_vec(), scale: scale_in(record) }
}
