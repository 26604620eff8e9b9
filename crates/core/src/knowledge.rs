//! The team's knowledge in a run. What is found is journalled, so a resumed run's prompts hold the same passages.

use std::fmt;
use std::pin::Pin;

use frontagent_llm::retrieval::{rewrite_request, rewritten};
use serde::{Deserialize, Serialize};

use crate::model::{Model, Room};
use crate::session::Session;
use crate::{Error, Event, Rewriting};

/// Searches the team's knowledge.
pub trait Retriever: Send + Sync {
    fn retrieve<'a>(&'a self, query: &'a Query) -> Pin<Box<dyn Future<Output = Retrieved> + Send + 'a>>;

    /// With one, the run's model first rewrites the task into words to search for.
    fn rewriting(&self) -> Option<Rewriting> {
        None
    }
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Query {
    pub text: String,
    pub rewritten: Option<String>,
}

impl Query {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), rewritten: None }
    }
}

/// A search never stops a run. What went wrong is in `warnings`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Retrieved {
    /// Best first.
    pub passages: Vec<Passage>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Passage {
    /// What a citation calls its file.
    pub path: String,
    pub start_line: usize,
    pub end_line: usize,
    pub text: String,
}

impl Passage {
    pub fn new(path: impl Into<String>, start_line: usize, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            path: path.into(),
            start_line,
            end_line: start_line + text.lines().count().saturating_sub(1),
            text,
        }
    }

    pub(crate) fn line(&self, number: usize) -> Option<&str> {
        self.text.lines().nth(number.checked_sub(self.start_line)?)
    }

    /// Numbered, so that an answer can cite a line.
    fn for_prompt(&self) -> String {
        let lines =
            self.text.lines().zip(self.start_line..).map(|(line, number)| format!("\n{number}|{line}"));
        format!("\n\n{self}{}", lines.collect::<String>())
    }
}

impl fmt::Display for Passage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}-{}", self.path, self.start_line, self.end_line)
    }
}

impl Session {
    /// Searches for the task, once in a run.
    pub(crate) async fn consult_knowledge(&self) -> Result<(), Error> {
        let Some(retriever) = self.host.retriever.as_ref().filter(|_| self.model.is_some()) else {
            return Ok(());
        };
        if !self.ledger.facts().retrieved.is_empty() {
            return Ok(());
        }
        let mut query = Query::new(self.secrets().hide(&self.task.text));
        if let Some(rewriting) = retriever.rewriting() {
            match rewritten(self.try_model(rewrite_request(&query.text, rewriting), 0).await?) {
                Ok(words) => query.rewritten = Some(words),
                Err(why) => self.notice(why)?,
            }
        }
        self.retrieve(query).await.map(drop)
    }

    /// The `rag_query` look. The model has chosen its words, so they aren't rewritten.
    pub(crate) async fn query_knowledge(&self, text: &str, room: &mut Room) -> Result<Option<String>, Error> {
        let found = fitted(&self.retrieve(Query::new(text)).await?, room);
        Ok((!found.is_empty()).then(|| format!("rag_query {text}:{found}")))
    }

    /// All that has been found, once each: the best of every search, then the second best, and so on.
    pub(crate) fn passages(&self) -> Vec<Passage> {
        let searches = self.ledger.facts().retrieved.clone();
        let mut ranked: Vec<_> =
            searches.into_iter().flat_map(|found| found.into_iter().enumerate()).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().fold(Vec::new(), |mut passages, (_, passage)| {
            if !passages.contains(&passage) {
                passages.push(passage);
            }
            passages
        })
    }

    /// A section of a prompt. Empty if nothing has been found.
    pub(crate) fn knowledge(&self, model: &Model) -> String {
        section(&self.passages(), model)
    }

    async fn retrieve(&self, query: Query) -> Result<Vec<Passage>, Error> {
        let Some(retriever) = &self.host.retriever else { return Ok(Vec::new()) };
        let Retrieved { mut passages, warnings } = retriever.retrieve(&query).await;
        warnings.into_iter().try_for_each(|warning| self.notice(warning))?;
        passages.iter_mut().for_each(|passage| passage.text = self.secrets().hide(&passage.text));
        self.emit(Event::Retrieved {
            query: query.text,
            rewritten: query.rewritten,
            passages: passages.clone(),
        })?;
        Ok(passages)
    }
}

pub(crate) fn section(passages: &[Passage], model: &Model) -> String {
    match fitted(passages, &mut model.section_room()) {
        found if found.is_empty() => found,
        found => format!("\n\n{}{found}", include_str!("knowledge.md").trim_end()),
    }
}

/// The best is shown in part rather than not at all.
fn fitted(passages: &[Passage], room: &mut Room) -> String {
    let mut texts = passages.iter().map(Passage::for_prompt);
    let best = texts.next().unwrap_or_default();
    let best: String = match room.admits(&best) {
        true => best,
        false => best.split_inclusive('\n').take_while(|line| room.admits(line)).collect(),
    };
    best + &texts.filter(|text| room.admits(text)).collect::<String>()
}
