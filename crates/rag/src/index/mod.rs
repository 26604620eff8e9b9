//! The passages, stored and searched by BM25 in tantivy.

mod manifest;
mod update;
mod words;

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;
use tantivy::collector::TopDocs;
use tantivy::directory::MmapDirectory;
use tantivy::query::{AllQuery, BooleanQuery, ConstScoreQuery, EnableScoring, Query, TermQuery};
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STORED, STRING, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::{DocAddress, ReloadPolicy, Searcher, TantivyDocument, Term};

use self::manifest::Manifest;
pub use self::manifest::Summary;
pub(crate) use self::update::Reading;
use crate::RagError;
use crate::fusion::{Scored, best};
use crate::passage::{Filter, Key, Passage};

const KEY: &str = "key";
const WORDS: &str = "words";

#[derive(Clone, Copy)]
struct Fields {
    key: Field,
    /// The source and path, by which a file's passages are deleted.
    file: Field,
    labels: Field,
    words: Field,
    /// As JSON.
    passage: Field,
}

pub(crate) struct Index {
    tantivy: tantivy::Index,
    fields: Fields,
    searcher: Searcher,
    manifest: Manifest,
}

impl Index {
    /// Makes an empty one if `folder` holds none.
    pub(crate) fn open(folder: &Path) -> Result<Self, RagError> {
        let mut schema = Schema::builder();
        let counted =
            TextFieldIndexing::default().set_tokenizer(WORDS).set_index_option(IndexRecordOption::WithFreqs);
        let fields = Fields {
            key: schema.add_u64_field(KEY, FAST | INDEXED),
            file: schema.add_text_field("file", STRING),
            labels: schema.add_text_field("labels", STRING),
            words: schema.add_text_field(WORDS, TextOptions::default().set_indexing_options(counted)),
            passage: schema.add_text_field("passage", STORED),
        };
        std::fs::create_dir_all(folder).map_err(RagError::at(folder))?;
        let directory = MmapDirectory::open(folder).map_err(tantivy::TantivyError::from)?;
        let tantivy = tantivy::Index::open_or_create(directory, schema.build())?;
        // tantivy deletes the files on this list that it no longer needs, wherever they are.
        let is_inside =
            |path: &PathBuf| matches!(path.components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
        if !tantivy.directory().list_managed_files().iter().all(is_inside) {
            return Err(RagError::Damaged("it lists a file outside its folder".to_owned()));
        }
        tantivy.tokenizers().register(WORDS, words::analyzer());
        Ok(Self { manifest: Manifest::of(&tantivy)?, searcher: searcher(&tantivy)?, tantivy, fields })
    }

    /// Reads every byte.
    pub(crate) fn verify(&self) -> Result<(), RagError> {
        let broken = self.tantivy.validate_checksum()?.into_iter().min();
        broken.map_or(Ok(()), |file| Err(RagError::Damaged(format!("{} fails its checksum", file.display()))))
    }

    pub(crate) fn summary(&self) -> Summary {
        self.manifest.summary(self.searcher.num_docs() as usize)
    }

    /// Of the passages that `filter` lets through.
    pub(crate) fn keys(&self, filter: &Filter) -> Result<FxHashSet<Key>, RagError> {
        let query = self.narrowed(Box::new(AllQuery), filter);
        let weight = query.weight(EnableScoring::disabled_from_searcher(&self.searcher))?;
        let mut keys =
            FxHashSet::with_capacity_and_hasher(self.searcher.num_docs() as usize, Default::default());
        for segment in self.searcher.segment_readers() {
            let column = segment.fast_fields().u64(KEY)?;
            weight.for_each_no_score(segment, &mut |docs| {
                keys.extend(
                    docs.iter().filter(|doc| !segment.is_deleted(**doc)).filter_map(|doc| column.first(*doc)),
                );
            })?;
        }
        Ok(keys)
    }

    /// `text` is only ever words: it has no query syntax.
    pub(crate) fn search(&self, text: &str, filter: &Filter, limit: usize) -> Result<Vec<Scored>, RagError> {
        let terms =
            words::of_query(text).into_iter().map(|word| Term::from_field_text(self.fields.words, &word));
        let query = self.narrowed(Box::new(BooleanQuery::new_multiterms_query(terms.collect())), filter);
        let hits = self.searcher.search(&query, &TopDocs::with_limit(limit).order_by_score())?;
        let scored = hits.into_iter().map(|(score, DocAddress { segment_ord, doc_id })| {
            let column = self.searcher.segment_reader(segment_ord).fast_fields().u64(KEY)?;
            Ok(Scored { key: column.first(doc_id).unwrap_or_default(), score })
        });
        Ok(best(scored.collect::<Result<_, RagError>>()?, limit))
    }

    pub(crate) fn passage(&self, key: Key) -> Result<Passage, RagError> {
        let query = TermQuery::new(Term::from_field_u64(self.fields.key, key), IndexRecordOption::Basic);
        let address = self.searcher.search(&query, &tantivy::collector::DocSetCollector)?.into_iter().next();
        let document = address.map(|address| self.searcher.doc::<TantivyDocument>(address)).transpose()?;
        let json = document.as_ref().and_then(|document| document.get_first(self.fields.passage)?.as_str());
        serde_json::from_str(json.unwrap_or_default())
            .map_err(|_| RagError::Damaged("a passage is missing".to_owned()))
    }

    fn narrowed(&self, query: Box<dyn Query>, filter: &Filter) -> Box<dyn Query> {
        filter.labels().iter().fold(query, |query, labels| {
            let terms = labels.iter().map(|label| Term::from_field_text(self.fields.labels, label));
            let any =
                ConstScoreQuery::new(Box::new(BooleanQuery::new_multiterms_query(terms.collect())), 0.0);
            Box::new(BooleanQuery::intersection(vec![query, Box::new(any)]))
        })
    }
}

fn searcher(index: &tantivy::Index) -> Result<Searcher, RagError> {
    Ok(index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher())
}
