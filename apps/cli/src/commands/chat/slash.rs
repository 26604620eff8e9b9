//! The commands of a chat.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, bail, ensure};
use console::{Style, style};
use frontagent_core::Status;
use frontagent_core::chat::can_be_undone;
use frontagent_guard::Guard;
use frontagent_text::{count, without_bom};
use indicatif::HumanBytes;
use tokio_util::sync::CancellationToken;

use super::Session;
use crate::commands::undo;
use crate::render::{self, Output};
use crate::settings;

/// Each with its argument and what it does.
pub(in crate::commands) const COMMANDS: [(&str, &str, &str); 11] = [
    ("/run", "TASK", "Plan a task, write it, and prove it in a browser"),
    ("/pick", "[PAGE]", "Click an element of your app; the next message is about it"),
    ("/undo", "", "Take back this conversation's last change"),
    ("/redo", "", "Take back the last undo"),
    ("/code", "", "Show the last code"),
    ("/docs", "[NAME]", "List the knowledge folder, or show one of its files"),
    ("/sandbox", "[FOLDER]", "List the project's files and their sizes"),
    ("/model", "[NAME]", "Show the model, or use another"),
    ("/clear", "", "Clear the screen, and start a new conversation"),
    ("/help", "", "Show this"),
    ("/exit", "", "Leave; so does Ctrl-D"),
];
const MOST_LISTED_FILES: usize = 100;

/// Those that git doesn't ignore.
pub(super) fn project_files(project: &Path) -> Vec<String> {
    let root = project.canonicalize().unwrap_or_default();
    Guard::new(&root, Default::default()).files().iter().cloned().collect()
}

/// Its name and its argument. A message may well start with a path, such as `/cart/items is blank`.
pub(in crate::commands) fn command_in(line: &str) -> Option<(String, &str)> {
    let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (name, argument) = (name.to_lowercase(), argument.trim());
    let is_known = COMMANDS.iter().any(|(known, ..)| *known == name);
    (is_known || name.starts_with('/') && argument.is_empty()).then_some((name, argument))
}

impl Session {
    /// Carries out a command that needs no terminal.
    pub(in crate::commands) async fn obey(
        &mut self,
        name: &str,
        argument: &str,
        cancel: CancellationToken,
    ) -> anyhow::Result<Output> {
        match name {
            "/run" => self.run(argument, cancel).await,
            "/pick" => self.pick(argument, cancel).await,
            "/undo" => self.undo().await,
            "/redo" => self.redo().await,
            "/code" => {
                let code = self.chat.conversation.last_code.as_deref();
                Ok(Output::of_markdown(code.unwrap_or("No code has been written yet.")))
            }
            "/docs" => self.docs(argument),
            "/sandbox" => Ok(Output::of(self.listing(&self.files_in(argument), "file"))),
            "/model" => self.model(argument).await,
            _ => bail!("there is no command {name}. /help lists them"),
        }
    }

    async fn run(&mut self, task: &str, cancel: CancellationToken) -> anyhow::Result<Output> {
        ensure!(!task.is_empty(), "/run needs a task, such as /run Add a footer");
        let started = Instant::now();
        let mut host = self.driver.host.clone();
        host.cancel = cancel;
        self.chat.stop_app().await;
        let whole_task = task.to_owned() + &self.chat.take_picked();
        let report = frontagent_core::run(host, self.bounds.applied(self.driver.options(&whole_task))).await;
        self.driver.progress.finish();
        let report = report?;
        self.chat.learn_of(task, &report);
        let verdict = render::verdict(&report, started.elapsed()).replace("`frontagent undo`", "/undo");
        let mut output = Output { lines: vec![render::report(&report), verdict], ..Output::default() };
        if report.status == Status::Failed {
            output.error = report.error;
        }
        Ok(output)
    }

    async fn pick(&mut self, page: &str, cancel: CancellationToken) -> anyhow::Result<Output> {
        let page = if page.is_empty() { None } else { Some(page) };
        let picked = self.chat.pick(page, cancel).await;
        self.driver.progress.finish();
        let Some(picked) = picked? else { return Ok(Output::of("Nothing was picked.")) };
        let source = picked.source.unwrap_or("the page names no source line".to_owned());
        let text = format!("{} on {}\n{source}\nYour next message is about it.", picked.name, picked.page);
        Ok(Output::of(render::labelled("Picked", &Style::new().green(), &text)))
    }

    async fn undo(&mut self) -> anyhow::Result<Output> {
        let host = &self.driver.host;
        let conversation = &mut self.chat.conversation;
        conversation.runs.retain(|run_id| can_be_undone(host, run_id));
        let run_id = conversation.runs.last().context("this conversation has no change to undo")?.clone();
        let undone = frontagent_core::undo(host.clone(), undo::options(Some(run_id.clone()), false)).await;
        let undone = undone.map_err(|error| with_command(&error, &format!("undo {run_id}")))?;
        conversation.runs.pop();
        conversation.note(&format!(
            "The user undid the last change. These are as they were before it: {}",
            undone.restored_files.join(", ")
        ));
        Ok(undo::tell_undone(&self.project, &undone, "/redo"))
    }

    async fn redo(&mut self) -> anyhow::Result<Output> {
        let redone = frontagent_core::redo(self.driver.host.clone(), undo::options(None, false)).await;
        let redone = redone.map_err(|error| with_command(&error, "redo"))?;
        let conversation = &mut self.chat.conversation;
        conversation.runs.push(redone.run_id.clone());
        conversation.note(&format!(
            "The user took an undo back. These have that change again: {}",
            redone.restored_files.join(", ")
        ));
        Ok(undo::tell_redone(&self.project, &redone))
    }

    async fn model(&mut self, name: &str) -> anyhow::Result<Output> {
        if !name.is_empty() {
            let model = settings::resolve(&self.project, &self.model_args.with_model(name)).await?.model;
            self.chat.use_model(model.clone().ok_or(frontagent_core::Error::NoModel)?)?;
            self.driver.given.model = model;
        }
        Ok(Output::of(render::labelled("Model", &Style::new().green(), &self.model_in_words())))
    }

    fn docs(&self, name: &str) -> anyhow::Result<Output> {
        let docs = self.files_in("knowledge");
        ensure!(
            !docs.is_empty(),
            "this project has no documents. Put style guides and API contracts in knowledge/"
        );
        if name.is_empty() {
            return Ok(Output::of(format!("{}; /docs NAME shows one", self.listing(&docs, "document"))));
        }
        let wanted = name.trim_start_matches('@').to_lowercase();
        let path =
            docs.iter().filter(|path| path.to_lowercase().contains(&wanted)).min_by_key(|path| path.len());
        let path = path.with_context(|| format!("no document has `{name}` in its name"))?;
        let text =
            std::fs::read_to_string(self.project.join(path)).with_context(|| format!("can't read {path}"))?;
        let text = without_bom(&text);
        let is_markdown = [".md", ".mdx"].iter().any(|ending| path.to_lowercase().ends_with(ending));
        Ok(if is_markdown { Output::of_markdown(text) } else { Output::of(render::plain(text)) })
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let folder = folder.trim_start_matches(['@', '.', '/']).to_lowercase();
        project_files(&self.project)
            .into_iter()
            .filter(|path| Path::new(&path.to_lowercase()).starts_with(&folder))
            .collect()
    }

    /// Those that the conversation has changed are marked, and are shown however many there are.
    fn listing(&self, files: &[String], noun: &str) -> String {
        let runs = self
            .chat
            .conversation
            .runs
            .iter()
            .filter_map(|id| frontagent_core::history(&self.driver.host, Some(id)).ok()?.report);
        let changed: Vec<_> = runs.flat_map(|report| report.changed_files).collect();
        let (mut lines, mut total) = (Vec::new(), 0);
        for (index, path) in files.iter().enumerate() {
            let (size, is_changed) =
                (self.project.join(path).metadata().map_or(0, |file| file.len()), changed.contains(path));
            total += size;
            if index < MOST_LISTED_FILES || is_changed {
                let mark = if is_changed { style("  changed").green().to_string() } else { String::new() };
                lines.push(format!(
                    "{} {}{mark}",
                    style(format!("{:>12}", HumanBytes(size).to_string())).dim(),
                    render::plain(path)
                ));
            }
        }
        let unlisted = Some(files.len() - lines.len())
            .filter(|more| *more > 0)
            .map(|more| format!(", {more} of them not listed"));
        lines.push(format!(
            "{:>12} in {}{}",
            HumanBytes(total).to_string(),
            count(files.len(), noun),
            unlisted.unwrap_or_default()
        ));
        lines.join("\n")
    }
}

/// A slash command takes no `--force`, so the message names the whole command that does.
fn with_command(error: &frontagent_core::Error, command: &str) -> anyhow::Error {
    anyhow::anyhow!(error.to_string().replace("--force", &format!("`frontagent {command} --force`")))
}

pub(super) fn help() -> String {
    let keys = [
        ("@path", "Show the model a file or folder; Tab completes it"),
        ("\\ then Enter", "Go on in a new line"),
        ("Ctrl-C", "Stop the turn"),
    ];
    let commands = COMMANDS.iter().map(|(name, argument, what)| (format!("{name} {argument}"), *what));
    let rows = commands.chain(keys.map(|(keys, what)| (keys.to_owned(), what)));
    rows.map(|(typed, what)| format!("  {} {what}", style(format!("{typed:<18}")).cyan()))
        .collect::<Vec<_>>()
        .join("\n")
}
