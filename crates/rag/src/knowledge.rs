//! The whole of it: bring the cache up to date, then search it.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cache::{self, Cache, Turn};
use crate::fusion::{Scored, fuse};
use crate::index::{Index, Reading};
use crate::limits::MAX_QUERY_CHARS;
use crate::rerank::Reranker;
use crate::semantic::Semantic;
use crate::sources::{knowledge_folder, list};
use crate::{Filter, Listener, Passage, RagError, Settings, Source, Summary, in_background};

/// Of a result's score. Left to itself, a small reranker drops answers on which both sides agree.
const RERANKER_SHARE: f32 = 0.7;

pub struct Knowledge {
    /// Of the cache, as it was opened.
    pub summary: Summary,
    /// Why the repository in the settings isn't in the cache.
    pub missing_repository: Option<String>,
    settings: Settings,
    index: Index,
    /// Each is `None` once it has failed, so that it costs one wait and one warning.
    semantic: Option<Semantic>,
    reranker: Option<Reranker>,
    /// The `knowledge` folder's name, as this project spells it.
    folder: String,
    listener: Listener,
}

#[derive(Default)]
pub struct Query {
    pub text: String,
    /// A model's words for it. They are searched for beside the text, so a poor rewrite loses nothing.
    pub rewritten: Option<String>,
    pub filter: Filter,
}

#[derive(Debug, Serialize)]
pub struct Found {
    #[serde(flatten)]
    pub passage: Passage,
    pub score: f32,
}

impl Knowledge {
    /// Whether there may be anything to search. It reads no file.
    pub fn is_present(project: &Path, settings: &Settings) -> bool {
        let has_files = |folder: PathBuf| folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
        settings.repository.is_some()
            || knowledge_folder(project).is_some_and(has_files)
            || Cache::of(project).is_ok_and(|cache| cache.exists())
    }

    /// Indexes what has changed.
    pub async fn open(project: &Path, settings: Settings, listener: Listener) -> Result<Self, RagError> {
        let cache = Cache::of(project)?;
        let turn = cache.turn(&listener).await?;
        Self::refresh(cache, &turn, settings, listener).await
    }

    /// Forgets every passage first, those of an imported archive or an earlier repository too.
    pub async fn rebuild(project: &Path, settings: Settings, listener: Listener) -> Result<Self, RagError> {
        let cache = Cache::of(project)?;
        let turn = cache.turn(&listener).await?;
        cache.drop_passages(&turn)?;
        Self::refresh(cache, &turn, settings, listener).await
    }

    async fn refresh(
        cache: Cache,
        turn: &Turn,
        settings: Settings,
        listener: Listener,
    ) -> Result<Self, RagError> {
        cache.prepare(turn)?;
        let folder = knowledge_folder(&cache.project);
        let (index_folder, project, root, warnings) =
            (cache.folder.join(cache::INDEX), cache.project.clone(), folder.clone(), listener.clone());
        let (mut index, own) = tokio::try_join!(
            in_background(move || Index::open(&index_folder)),
            in_background(move || root.map_or(Ok(Vec::new()), |root| list(&root, &project, &warnings))),
        )?;
        let own = index.own_reading(folder.clone(), own);
        let (remote, missing_repository) = read_repository(&cache, &settings, &index, &listener).await?;
        let progress = listener.clone();
        let (changed_files, index) = in_background(move || {
            Ok((index.update(own.into_iter().chain(remote).collect(), &progress)?, index))
        })
        .await?;

        let mut knowledge = Self {
            summary: Summary { changed_files, ..index.summary() },
            missing_repository,
            semantic: settings
                .embedder
                .clone()
                .map(|model| Semantic::new(model, settings.weaviate.clone(), &cache, &listener)),
            reranker: settings
                .reranker
                .clone()
                .map(|model| Reranker::new(model, settings.rerank_chars, &listener)),
            folder: folder
                .as_deref()
                .and_then(Path::file_name)
                .map_or("knowledge".into(), |name| name.to_string_lossy().into()),
            settings,
            index,
            listener,
        };
        if let Some(semantic) = &mut knowledge.semantic {
            let embedded = semantic.update(&knowledge.index, turn).await;
            knowledge.summary.embedded_passages = knowledge.unless_semantic_failed(embedded);
        }
        Ok(knowledge)
    }

    /// Best first.
    pub async fn search(&mut self, query: &Query) -> Result<Vec<Found>, RagError> {
        if self.summary.passages == 0 {
            return Ok(Vec::new());
        }
        let mut text: String = query.text.chars().take(MAX_QUERY_CHARS).collect();
        text.extend(query.rewritten.iter().map(|rewritten| format!("\n{rewritten}")));
        self.listener.working("searching", 0, 0);
        let by_meaning = self.search_by_meaning(&text, &query.filter).await;
        let Settings {
            keyword_candidates,
            keyword_weight,
            semantic_weight,
            max_results,
            rerank_candidates,
            ..
        } = self.settings;
        let by_words = match keyword_weight > 0.0 || self.semantic.is_none() {
            true => self.index.search(&text, &query.filter, keyword_candidates)?,
            false => Vec::new(),
        };
        let fused = fuse([(by_words, keyword_weight), (by_meaning, semantic_weight)]);
        if fused.is_empty() && self.index.keys(&query.filter)?.is_empty() {
            self.listener.warn("no indexed file has that path, type and source".to_owned());
        }
        let wanted = if self.reranker.is_some() { max_results.max(rerank_candidates) } else { max_results };
        let found = |Scored { key, score }| Ok(Found { passage: self.index.passage(key)?, score });
        let mut found = fused.into_iter().take(wanted).map(found).collect::<Result<Vec<_>, RagError>>()?;
        self.rerank(&query.text, &mut found).await;
        found.truncate(max_results);
        // Further digits differ between processors.
        found.iter_mut().for_each(|found| found.score = (found.score * 1e4).round() / 1e4);
        Ok(found)
    }

    /// Where a passage's file is, from the project's root.
    pub fn place_of(&self, passage: &Passage) -> String {
        match passage.source {
            Source::Knowledge => format!("{}/{}", self.folder, passage.path),
            Source::Repo => format!("{}/{}/{}", cache::FOLDER, cache::REPO, passage.path),
        }
    }

    async fn search_by_meaning(&mut self, text: &str, filter: &Filter) -> Vec<Scored> {
        let Some(semantic) = &mut self.semantic else { return Vec::new() };
        let found = semantic.search(&self.index, text, filter, self.settings.semantic_candidates).await;
        self.unless_semantic_failed(found)
    }

    fn unless_semantic_failed<T: Default>(&mut self, outcome: Result<T, RagError>) -> T {
        outcome.unwrap_or_else(|error| {
            self.listener.warn(format!("semantic search is skipped, and keywords alone are used: {error}"));
            self.semantic = None;
            T::default()
        })
    }

    async fn rerank(&mut self, query: &str, found: &mut [Found]) {
        let Some(reranker) = self.reranker.as_ref().filter(|_| found.len() > 1) else { return };
        let (top, rest) = found.split_at_mut(found.len().min(self.settings.rerank_candidates));
        match reranker.scores(query, top).await {
            Ok(scores) => {
                for (found, score) in top.iter_mut().zip(scores) {
                    found.score = RERANKER_SHARE * score + (1.0 - RERANKER_SHARE) * found.score;
                }
                top.sort_by(|one, other| other.score.total_cmp(&one.score));
                let least = top.last().map_or(0.0, |found| found.score);
                rest.iter_mut().for_each(|found| found.score = found.score.min(least));
            }
            Err(error) => {
                self.listener.warn(format!("reranking is skipped: {error}"));
                self.reranker = None;
            }
        }
    }
}

/// Its files, unless the cache's passages are to stay as they are. Then also why it is missing, if it is.
async fn read_repository(
    cache: &Cache,
    settings: &Settings,
    index: &Index,
    listener: &Listener,
) -> Result<(Option<Reading>, Option<String>), RagError> {
    let Some(repository) = &settings.repository else { return Ok((None, None)) };
    let (origin, cached, root) =
        (repository.described(), index.origin(Source::Repo), cache.folder.join(cache::REPO));
    let is_cached = cached == Some(&origin);
    listener.working(&format!("fetching {origin}"), 0, 0);
    let Err(why) =
        repository.fetch(&cache.project, &root, !is_cached || index.is_imported(Source::Repo)).await
    else {
        let files = list(&root, &root, listener)?;
        return Ok((Some(Reading { source: Source::Repo, root, origin: Some(origin), files }), None));
    };
    let failure = format!("can't fetch {origin}: {why}");
    match cached {
        Some(_) if is_cached => listener.warn(format!("{failure}. The cached copy is used")),
        Some(other) => return Ok((None, Some(format!("{failure}. The cache still holds {other}")))),
        None => return Ok((None, Some(failure))),
    }
    Ok((None, None))
}
