//! Search by meaning: a vector for each passage, kept in step with the index.

mod embedder;
mod file;
mod vector;
mod weaviate;

use std::path::PathBuf;

use futures::{StreamExt, stream};
use rustc_hash::FxHashSet;

use self::embedder::Embedder;
use self::file::VectorFile;
use self::vector::Vector;
use self::weaviate::Collection;
use crate::cache::{Cache, Turn, VECTORS};
use crate::fusion::Scored;
use crate::index::Index;
use crate::passage::{Filter, Key, Passage, digest};
use crate::{Listener, Model, RagError, Weaviate};

/// Its vector tells one model from another. A name can't: a server may put any model behind one.
const PROBE: &str = "How does a button look when it is disabled? 按钮 0123456789";

pub(crate) struct Semantic {
    embedder: Embedder,
    path: PathBuf,
    file: Option<VectorFile>,
    /// The keys of all passages.
    live: FxHashSet<Key>,
    weaviate: Option<Weaviate>,
    collection: Option<Collection>,
    cache: Cache,
    listener: Listener,
}

impl Semantic {
    pub(crate) fn new(model: Model, weaviate: Option<Weaviate>, cache: &Cache, listener: &Listener) -> Self {
        Self {
            path: cache.folder.join(VECTORS).join(format!("{:016x}.bin", digest(&[model.name().as_bytes()]))),
            embedder: Embedder::new(model, listener),
            file: None,
            live: FxHashSet::default(),
            weaviate,
            collection: None,
            cache: cache.clone(),
            listener: listener.clone(),
        }
    }

    /// Returns how many passages it has embedded. With none to embed, the model isn't asked.
    pub(crate) async fn update(&mut self, index: &Index, turn: &Turn) -> Result<usize, RagError> {
        self.live = index.keys(&Filter::default())?;
        self.file = VectorFile::open(&self.path);
        let mut missing = self.missing();
        if !missing.is_empty() {
            let probe = self.embedder.embed(vec![self.embedder.as_passage(PROBE)]).await?.remove(0);
            if self.start_anew_unless_from(&probe, turn)? {
                missing = self.missing();
            }
            self.fill(index, &missing, turn).await?;
        }
        if let Some(file) = &mut self.file {
            file.shed(&self.live, turn)?;
        }
        if let Some((weaviate, file)) = self.weaviate.as_ref().zip(self.file.as_ref()) {
            let collection = Collection::new(weaviate, &self.cache.project, file)?;
            collection.mirror(file, index, &self.live, &self.listener).await?;
            self.collection = Some(collection);
        }
        Ok(missing.len())
    }

    pub(crate) async fn search(
        &mut self,
        index: &Index,
        text: &str,
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<Scored>, RagError> {
        let texts = vec![self.embedder.as_passage(PROBE), self.embedder.as_query(text)];
        let vectors = self.embedder.embed(texts).await?;
        let (probe, query) = (&vectors[0], &vectors[1]);
        if !self.file.as_ref().is_some_and(|file| file.probe().is_like(probe)) {
            let turn = self.cache.turn(&self.listener).await?;
            self.start_anew_unless_from(probe, &turn)?;
            self.update(index, &turn).await?;
        }
        match (&self.collection, &self.file) {
            (Some(collection), _) => {
                let found = collection.nearest(query, filter, limit).await?;
                // Another machine may be writing to the same collection.
                Ok(found.into_iter().filter(|scored| self.live.contains(&scored.key)).collect())
            }
            (None, Some(file)) if filter.labels().is_empty() => Ok(file.nearest(query, &self.live, limit)),
            (None, Some(file)) => Ok(file.nearest(query, &index.keys(filter)?, limit)),
            (None, None) => Ok(Vec::new()),
        }
    }

    fn missing(&self) -> Vec<Key> {
        let mut missing = self.live.clone();
        for key in self.file.iter().flat_map(VectorFile::keys) {
            missing.remove(&key);
        }
        missing.into_iter().collect()
    }

    /// Whether it had to, because the stored vectors are another model's or there are none.
    fn start_anew_unless_from(&mut self, probe: &Vector, turn: &Turn) -> Result<bool, RagError> {
        match &self.file {
            Some(file) if file.probe().is_like(probe) => return Ok(false),
            Some(_) => self.listener.warn(format!(
                "{} now gives other vectors than it did, so every passage is embedded again",
                self.embedder.name()
            )),
            None => {}
        }
        self.file = Some(VectorFile::create(&self.path, probe, turn)?);
        Ok(true)
    }

    /// Each batch is stored as it comes, so an interrupted run loses little.
    async fn fill(&mut self, index: &Index, missing: &[Key], turn: &Turn) -> Result<(), RagError> {
        let (embedder, Some(file)) = (&self.embedder, &mut self.file) else { return Ok(()) };
        let (size, in_flight) = embedder.batches();
        let embed = |keys: Vec<Key>| async move {
            let text = |passage: Passage| embedder.as_passage(&passage.titled());
            let texts = keys.iter().map(|key| index.passage(*key).map(text)).collect::<Result<_, _>>()?;
            Ok::<_, RagError>((keys, embedder.embed(texts).await?))
        };
        let batches: Vec<_> = missing.chunks(size).map(<[Key]>::to_vec).collect();
        let (mut batches, mut done) = (stream::iter(batches).map(embed).buffer_unordered(in_flight), 0);
        self.listener.working("embedding passages", 0, missing.len());
        while let Some(batch) = batches.next().await {
            let (keys, vectors) = batch?;
            file.append(&keys, &vectors, turn)?;
            done += keys.len();
            self.listener.working("embedding passages", done, missing.len());
        }
        file.reload()
    }
}
