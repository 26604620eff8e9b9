//! Bringing the index in line with the files. Only those whose stamp has changed are read.

use std::path::PathBuf;

use frontagent_text::count;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tantivy::{IndexWriter, TantivyDocument, Term};

use super::manifest::{Contents, Known, file_name};
use super::{Index, searcher};
use crate::passage::{Passage, Source, digest};
use crate::sources::{self, Listed};
use crate::{Listener, RagError, split};

/// Files read at a time, and so held in memory.
const BATCH: usize = 128;
const WRITER_MEMORY_BYTES: usize = 128 << 20;

/// A source as it is now.
pub(crate) struct Reading {
    pub(crate) source: Source,
    pub(crate) root: PathBuf,
    pub(crate) origin: Option<String>,
    pub(crate) files: Vec<Listed>,
}

/// A writer starts threads and takes memory, so a search that finds nothing changed makes none.
struct LazyWriter<'a>(&'a tantivy::Index, Option<IndexWriter>);

impl LazyWriter<'_> {
    fn get(&mut self) -> Result<&mut IndexWriter, RagError> {
        let writer = self.1.take().map_or_else(|| self.0.writer(WRITER_MEMORY_BYTES), Ok)?;
        Ok(self.1.insert(writer))
    }
}

impl Index {
    pub(crate) fn origin(&self, source: Source) -> Option<&str> {
        self.manifest.sources.get(&source)?.origin.as_deref()
    }

    pub(crate) fn is_imported(&self, source: Source) -> bool {
        self.manifest.sources.get(&source).is_some_and(|contents| contents.imported)
    }

    /// `None` while an import stands in for a `knowledge` folder that has no files.
    pub(crate) fn own_reading(&self, root: Option<PathBuf>, files: Vec<Listed>) -> Option<Reading> {
        let (source, root) = (Source::Knowledge, root.unwrap_or_default());
        (!files.is_empty() || !self.is_imported(source)).then_some(Reading {
            source,
            root,
            origin: None,
            files,
        })
    }

    pub(crate) fn mark_as_imported(&mut self) -> Result<(), RagError> {
        self.manifest.sources.values_mut().for_each(|contents| contents.imported = true);
        self.commit(self.tantivy.writer(WRITER_MEMORY_BYTES)?)
    }

    /// A source that isn't among `readings` stays as it is. Returns how many files have changed.
    pub(crate) fn update(&mut self, readings: Vec<Reading>, listener: &Listener) -> Result<usize, RagError> {
        let tantivy = self.tantivy.clone();
        let (mut writer, mut changed) = (LazyWriter(&tantivy, None), 0);
        for reading in readings {
            let Contents { origin, imported, mut files } =
                self.manifest.sources.remove(&reading.source).unwrap_or_default();
            if origin != reading.origin || imported {
                writer.get()?;
            }
            let removed = self.remove_missing(&reading, &mut files, &mut writer)?;
            if imported && removed > 0 {
                let (source, files) = (reading.source.name(), count(removed, "imported file"));
                listener.warn(format!(
                    "this project's own {source} replaces the import's, so the cache drops {files}"
                ));
            }
            changed += removed;
            changed += self.add_changed(&reading, &mut files, &mut writer, listener)?;
            self.manifest
                .sources
                .insert(reading.source, Contents { origin: reading.origin, imported: false, files });
        }
        writer.1.map_or(Ok(()), |writer| self.commit(writer))?;
        self.warn_of_surprises(listener);
        Ok(changed)
    }

    /// A removed passage's text stays on the disk until its segment is written anew.
    pub(crate) fn purge(&mut self) -> Result<(), RagError> {
        let segments = self.searcher.segment_readers().iter().filter(|segment| segment.has_deletes());
        let segments: Vec<_> = segments.map(|segment| segment.segment_id()).collect();
        if segments.is_empty() {
            return Ok(());
        }
        let mut writer: IndexWriter = self.tantivy.writer(WRITER_MEMORY_BYTES)?;
        writer.merge(&segments).wait()?;
        self.searcher = searcher(&self.tantivy)?;
        writer.garbage_collect_files().wait()?;
        self.commit(writer)
    }

    fn remove_missing(
        &self,
        reading: &Reading,
        known: &mut FxHashMap<String, Known>,
        writer: &mut LazyWriter,
    ) -> Result<usize, RagError> {
        let present: FxHashSet<_> = reading.files.iter().map(|file| file.path.as_str()).collect();
        let mut removed = 0;
        for (path, Known(_, text)) in known.extract_if(|path, _| !present.contains(path.as_str())) {
            writer.get()?.delete_term(self.file_term(reading.source, &path));
            removed += usize::from(text.is_ok());
        }
        Ok(removed)
    }

    fn add_changed(
        &self,
        reading: &Reading,
        known: &mut FxHashMap<String, Known>,
        writer: &mut LazyWriter,
        listener: &Listener,
    ) -> Result<usize, RagError> {
        let is_same = |file: &Listed| {
            file.stamp.is_some() && known.get(&file.path).is_some_and(|old| old.0 == file.stamp)
        };
        let mut touched: Vec<_> = reading.files.iter().filter(|file| !is_same(file)).collect();
        touched.sort_by_key(|file| &file.path);
        let mut changed = 0;
        for (number, batch) in touched.chunks(BATCH).enumerate() {
            listener.working("indexing files", number * BATCH, touched.len());
            let read = batch.par_iter().map(|file| self.read(reading, file, known.get(&file.path)));
            for (file, (now, documents)) in batch.iter().zip(read.collect::<Vec<_>>()) {
                if known.insert(file.path.clone(), now) != Some(now) {
                    writer.get()?;
                }
                let Some(documents) = documents else { continue };
                let writer = writer.get()?;
                writer.delete_term(self.file_term(reading.source, &file.path));
                documents.into_iter().try_for_each(|document| writer.add_document(document).map(drop))?;
                changed += 1;
            }
        }
        Ok(changed)
    }

    /// No documents if those in the index still hold.
    fn read(
        &self,
        reading: &Reading,
        file: &Listed,
        old: Option<&Known>,
    ) -> (Known, Option<Vec<TantivyDocument>>) {
        let text = sources::read(&reading.root, &file.path);
        let hash = text.as_ref().map(|text| digest(&[text.as_bytes()])).map_err(|skip| *skip);
        let documents = (old.and_then(|old| old.1.ok()) != hash.ok()).then(|| {
            let passages = split::passages(reading.source, &file.path, text.as_deref().unwrap_or_default());
            let mut seen = FxHashSet::default();
            let keyed =
                passages.iter().map(|passage| (passage.key(), passage)).filter(|(key, _)| seen.insert(*key));
            keyed.map(|(key, passage)| self.document(key, passage)).collect()
        });
        (Known(file.stamp, hash), documents)
    }

    fn document(&self, key: u64, passage: &Passage) -> TantivyDocument {
        let mut document = TantivyDocument::new();
        document.add_u64(self.fields.key, key);
        document.add_text(self.fields.file, file_name(passage.source, &passage.path));
        passage.labels().iter().for_each(|label| document.add_text(self.fields.labels, label));
        document.add_text(self.fields.words, passage.titled());
        document.add_text(self.fields.passage, serde_json::to_string(passage).unwrap_or_default());
        document
    }

    fn file_term(&self, source: Source, path: &str) -> Term {
        Term::from_field_text(self.fields.file, &file_name(source, path))
    }

    fn commit(&mut self, mut writer: IndexWriter) -> Result<(), RagError> {
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&serde_json::to_string(&self.manifest).unwrap_or_default());
        commit.commit()?;
        writer.wait_merging_threads()?;
        self.searcher = searcher(&self.tantivy)?;
        Ok(())
    }

    /// Each time, since a rule that no model sees would seem to be ignored. A repository's files aren't the user's to mend.
    fn warn_of_surprises(&self, listener: &Listener) {
        let files =
            self.manifest.sources.get(&Source::Knowledge).into_iter().flat_map(|contents| &contents.files);
        let skipped = files
            .filter_map(|(path, known)| Some((path, known.1.err().filter(|skip| skip.is_a_surprise())?)));
        let skipped: Vec<_> = skipped.collect();
        if let Some((path, skip)) = skipped.iter().min() {
            let others = if skipped.len() > 1 {
                format!(", nor are {} more", skipped.len() - 1)
            } else {
                String::new()
            };
            listener.warn(format!("knowledge/{path} is {}, so it is not indexed{others}", skip.reason()));
        }
    }
}
