mod flags;

use std::path::Path;
use std::sync::Arc;

use anyhow::ensure;
pub(crate) use flags::RagCommand;
use frontagent_core::{Error, ModelSettings};
use frontagent_llm::Client;
use frontagent_llm::retrieval::{rewrite_request, rewritten};
use frontagent_mcp_kit::platform::termination_signal;
use frontagent_rag::{Filter, Found, Knowledge, Listener, Query, RagError, Source, Update, archive};
use serde::Serialize;

use self::flags::{IndexArgs, QueryArgs, SharedArgs};
use crate::Exit;
use crate::render::knowledge::{contents, done, indexed, result, work};
use crate::render::{self, Progress};
use crate::settings::{self, KnowledgeSettings};

pub(crate) async fn rag(project: &Path, command: RagCommand) -> anyhow::Result<Exit> {
    let (signal, terminal) = (termination_signal()?, Terminal { project, progress: Arc::default() });
    // Dropping the work removes its unfinished files, and ends git.
    let outcome = tokio::select! {
        outcome = terminal.carry_out(command) => outcome,
        _ = signal => Err(Error::Cancelled.into()),
    };
    terminal.progress.finish();
    outcome.map(|()| Exit::Done)
}

struct Terminal<'a> {
    project: &'a Path,
    progress: Arc<Progress>,
}

#[derive(Serialize)]
struct Results<'a> {
    results: &'a [Found],
}

impl Terminal<'_> {
    async fn carry_out(&self, command: RagCommand) -> anyhow::Result<()> {
        match command {
            RagCommand::Index(args) => self.index(&args).await?,
            RagCommand::Query(args) => self.query(args).await?,
            RagCommand::Export { output } => {
                let summary =
                    archive::export(self.project, &self.project.join(&output), &self.listener()).await?;
                self.print(&done("Exported", &format!("{} to {}", contents(&summary), output.display())));
            }
            RagCommand::Import { from, force } => {
                let summary = archive::import(self.project, &from, force, &self.listener()).await?;
                self.print(&done("Imported", &contents(&summary)));
            }
        }
        Ok(())
    }

    async fn index(&self, args: &IndexArgs) -> anyhow::Result<()> {
        let (KnowledgeSettings { search, .. }, _) = self.settings(&args.shared).await?;
        let knowledge = match args.rebuild {
            true => Knowledge::rebuild(self.project, search, self.listener()).await?,
            false => Knowledge::open(self.project, search, self.listener()).await?,
        };
        let summary = &knowledge.summary;
        self.print(&if args.shared.json { serde_json::to_string(summary)? } else { indexed(summary) });
        knowledge.missing_repository.map_or(Ok(()), |why| Err(RagError::Failed(why).into()))
    }

    async fn query(&self, args: QueryArgs) -> anyhow::Result<()> {
        let text = args.text.join(" ");
        ensure!(!text.trim().is_empty(), "the query is empty");
        let (settings, chat) = self.settings(&args.shared).await?;
        let mut knowledge = Knowledge::open(self.project, settings.search, self.listener()).await?;
        knowledge.missing_repository.iter().for_each(|why| self.progress.warn(why));

        let source = args
            .source
            .map(|name| if name.eq_ignore_ascii_case("repo") { Source::Repo } else { Source::Knowledge });
        let filter = Filter { paths: args.path, types: args.types, sources: source.into_iter().collect() };
        let mut query = Query { text, rewritten: None, filter };
        if let Some((chat, rewriting)) = chat.zip(settings.rewriting) {
            self.progress.set_knowledge_work(Some("choosing words to search for".to_owned()));
            let reply = Client::new(&chat, render::print_warning)?
                .chat(&rewrite_request(&query.text, rewriting), |_| {})
                .await;
            query.rewritten = rewritten(reply).inspect_err(|why| self.progress.warn(why)).ok();
        }
        let results = knowledge.search(&query).await?;
        let shown = results.iter().map(|found| result(&knowledge.place_of(&found.passage), found));
        self.print(&match args.shared.json {
            true => serde_json::to_string(&Results { results: &results })?,
            false if results.is_empty() => {
                format!("Nothing matches, among {}.", contents(&knowledge.summary))
            }
            false => shown.collect::<Vec<_>>().join("\n\n"),
        });
        Ok(())
    }

    async fn settings(
        &self,
        args: &SharedArgs,
    ) -> anyhow::Result<(KnowledgeSettings, Option<ModelSettings>)> {
        let chat = settings::chosen_model(self.project, &args.model).await?;
        let settings = settings::knowledge(self.project, &args.knowledge, &args.model, chat.as_ref())?;
        ensure!(
            Knowledge::is_present(self.project, &settings.search),
            "{} has no knowledge yet. Put files in its knowledge/, pass --rag-repo URL, or run `frontagent rag import`",
            self.project.canonicalize()?.display()
        );
        Ok((settings, chat))
    }

    fn listener(&self) -> Listener {
        let progress = self.progress.clone();
        Listener::new(move |update| match update {
            Update::Warning(warning) => progress.warn(&warning),
            Update::Working { on, done, total } => progress.set_knowledge_work(Some(work(&on, done, total))),
        })
    }

    fn print(&self, text: &str) {
        self.progress.finish();
        render::print(text);
    }
}
