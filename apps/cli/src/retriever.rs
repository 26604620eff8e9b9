//! The project's knowledge base, as the `Retriever` that a run asks.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::{Arc, Mutex};

use frontagent_core::{Passage, Query, Retrieved, Retriever, Rewriting};
use frontagent_mcp_kit::locked;
use frontagent_rag::{Knowledge, Listener, RagError, Update};

use crate::render::{self, Progress};
use crate::settings::KnowledgeSettings;

pub(crate) struct ProjectKnowledge {
    project: PathBuf,
    settings: KnowledgeSettings,
    /// Opened by the first search.
    knowledge: tokio::sync::Mutex<Option<Knowledge>>,
    /// They go out as the run's notices, so that `--json` and the journal have them.
    warnings: Arc<Mutex<Vec<String>>>,
    progress: Arc<Progress>,
}

impl ProjectKnowledge {
    pub(crate) fn if_present(
        project: &Path,
        settings: KnowledgeSettings,
        progress: Arc<Progress>,
    ) -> Option<Arc<dyn Retriever>> {
        let is_present = Knowledge::is_present(project, &settings.search);
        let (knowledge, warnings) = Default::default();
        is_present.then(|| {
            Arc::new(Self { project: project.to_owned(), settings, knowledge, warnings, progress }) as _
        })
    }

    async fn search(&self, query: &Query) -> Result<Vec<Passage>, RagError> {
        let mut opened = self.knowledge.lock().await;
        let knowledge = match &mut *opened {
            Some(knowledge) => knowledge,
            closed => closed
                .insert(Knowledge::open(&self.project, self.settings.search.clone(), self.listener()).await?),
        };
        locked(&self.warnings).extend(knowledge.missing_repository.take());
        let query = frontagent_rag::Query {
            text: query.text.clone(),
            rewritten: query.rewritten.clone(),
            ..Default::default()
        };
        let found = knowledge.search(&query).await?.into_iter().map(|found| found.passage);
        Ok(found
            .map(|passage| Passage::new(knowledge.place_of(&passage), passage.start_line, passage.text))
            .collect())
    }

    fn listener(&self) -> Listener {
        let (warnings, progress) = (self.warnings.clone(), self.progress.clone());
        Listener::new(move |update| match update {
            Update::Warning(warning) => locked(&warnings).push(warning),
            Update::Working { on, done, total } => {
                progress.set_knowledge_work(Some(render::knowledge::work(&on, done, total)))
            }
        })
    }
}

impl Retriever for ProjectKnowledge {
    fn retrieve<'a>(&'a self, query: &'a Query) -> Pin<Box<dyn Future<Output = Retrieved> + Send + 'a>> {
        Box::pin(async move {
            let (found, mut retrieved) = (self.search(query).await, Retrieved::default());
            self.progress.set_knowledge_work(None);
            retrieved.warnings = std::mem::take(&mut locked(&self.warnings));
            match found {
                Ok(passages) => retrieved.passages = passages,
                Err(error) => retrieved.warnings.push(format!("the team's knowledge is not used: {error}")),
            }
            retrieved
        })
    }

    fn rewriting(&self) -> Option<Rewriting> {
        self.settings.rewriting
    }
}
