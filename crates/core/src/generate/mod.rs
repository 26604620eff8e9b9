//! One file, from its step to the disk: ask, gate, and send a refused file back.

mod prompt;
mod reply;

use frontagent_llm::{Message, Request};
pub(crate) use prompt::{Surroundings, code_block, fenced};

use crate::gate::{Proposal, Refusal};
use crate::heal::HealBrief;
use crate::limits::MAX_FILE_ATTEMPTS;
use crate::plan::{FileWork, LintedPlan, Source};
use crate::session::Session;
use crate::{Error, Event, Rule};

/// Who answers for a file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Author {
    /// A refusal goes back to the model here.
    Plan,
    /// A refusal is the result of its call.
    Agent,
    /// An agent that writes tests before their code.
    TestWriter,
}

pub(crate) struct FileJob<'a> {
    pub(crate) author: Author,
    pub(crate) file: &'a FileWork,
    pub(crate) plan: &'a LintedPlan,
    /// What this step is to heal.
    pub(crate) heal: Option<&'a HealBrief>,
    /// What earlier steps have read.
    pub(crate) seen: Vec<String>,
    pub(crate) surroundings: &'a Surroundings,
}

impl FileJob<'_> {
    /// The files that the plan says this one imports. Of several steps on one file, the last answers for it.
    pub(crate) fn must_use(&self) -> impl Iterator<Item = &FileWork> {
        let is_last = self
            .plan
            .files()
            .filter(|other| other.path == self.file.path)
            .last()
            .is_some_and(|last| std::ptr::eq(last, self.file));
        self.plan.files().filter(move |other| is_last && other.imported_by.contains(&self.file.path))
    }
}

/// A try that the gate refused.
struct Refused {
    /// The file that it came to, if it came to one.
    text: Option<String>,
    refusal: Refusal,
    /// The try before it was refused in the same words.
    repeated: bool,
}

impl Session {
    pub(crate) async fn produce_file(&self, job: &FileJob<'_>) -> Result<(), Error> {
        let path = &job.file.path;
        let mut last: Option<Refused> = None;
        let mut must_change = job.heal.is_some_and(|heal| heal.is_still_to_write(path.as_str()));
        for attempt in 0..MAX_FILE_ATTEMPTS {
            let base = self.read(path)?;
            let is_given = last.is_none() && !matches!(job.file.source, Source::Model);
            let draft = match &job.file.source {
                Source::Content(content) if is_given => Ok(content.clone()),
                Source::Patch(patch) if is_given => {
                    let patched = patch.applied_to(base.as_deref().unwrap_or_default());
                    Ok(patched.map_err(|error| {
                        Error::Failed(format!("the patch for {path} doesn't apply: {error:#}"))
                    })?)
                }
                _ => self.draft(job, base.as_deref(), last.as_ref(), attempt).await?,
            };

            let invented = match &draft {
                Ok(text) => self.invented_in(path.as_str(), base.as_deref(), text).await?,
                Err(_) => Vec::new(),
            };

            let turn = self.disk_turn().await;
            let is_the_users = is_given && job.heal.is_none() && self.options.plan.is_some();
            let overrules_doubts = is_given
                || attempt + 1 == MAX_FILE_ATTEMPTS
                || last.as_ref().is_some_and(|last| last.refusal.is_doubt);
            let (text, refusal) = match draft {
                _ if self.read(path)? != base => (
                    None,
                    Refusal::because("the file was edited meanwhile; start again from what it holds now"),
                ),
                Err(reason) => (None, Refusal::because(reason)),
                Ok(text) if !invented.is_empty() => {
                    (Some(text), Refusal { reasons: invented, ..Refusal::default() })
                }
                Ok(text) => match self.gate(
                    &turn,
                    job,
                    &Proposal {
                        text: &text,
                        base: base.as_deref(),
                        overrules_doubts,
                        must_change,
                        is_the_users,
                    },
                ) {
                    Ok(cleared) => return self.write(&turn, job, base.as_deref(), cleared).await,
                    Err(refusal) => (Some(text), refusal),
                },
            };
            let Refusal { reasons, diagnostics, .. } = &refusal;
            self.emit(Event::FileRefused {
                step_id: job.file.step_id.clone(),
                path: path.to_string(),
                reasons: reasons.clone(),
                diagnostics: diagnostics.clone(),
            })?;
            let repeated = last.is_some_and(|last| !last.repeated && last.refusal.lines() == refusal.lines());
            // Only a heal can install a package, so a model that stands by one need not be asked again.
            let wants_package = repeated
                && refusal.reasons.is_empty()
                && refusal.diagnostics.iter().all(|found| found.rule == Rule::UndeclaredPackage);
            // Any other step of a heal is judged by the check that failed.
            must_change |= job.heal.is_none() && text.is_some() && !refusal.is_doubt;
            last = Some(Refused { text, refusal, repeated });
            if self.model.is_none()
                || job.author != Author::Plan
                || wants_package && self.project.protection("package.json").is_none()
            {
                break;
            }
        }
        let objections = last.map(|last| last.refusal.lines()).unwrap_or_default();
        Err(Error::Failed(format!(
            "{path} was not written, as the gate refused it:\n{}",
            objections.join("\n")
        )))
    }

    /// The file that the model proposes, or why its reply holds none.
    async fn draft(
        &self,
        job: &FileJob<'_>,
        base: Option<&str>,
        last: Option<&Refused>,
        attempt: usize,
    ) -> Result<Result<String, String>, Error> {
        let (model, path) = (self.model()?, job.file.path.as_str());
        let (system, mut ask) = (self.code_instructions(model), self.code_request(model, job, base));
        let mut follow_up = Vec::new();
        // Shown the same mistake twice, a model copies it. It then starts afresh, with only the warning.
        let shown = last
            .filter(|last| !last.repeated)
            .and_then(|last| last.text.as_deref())
            .filter(|text| prompt::is_small(text));
        match (last, shown) {
            (Some(last), Some(text)) => {
                follow_up = vec![
                    Message::Assistant(prompt::code_block(path, text)),
                    Message::User(prompt::repair(path, &last.refusal)),
                ];
            }
            (Some(last), None) => ask = format!("{ask}\n\n{}", prompt::warning(&last.refusal)),
            (None, _) => {}
        }
        let request = Request {
            purpose: if last.is_some() { "repair" } else { "code" },
            step: Some(job.file.step_id.clone()),
            messages: [vec![Message::System(system), Message::User(ask)], follow_up].concat(),
            ..Request::default()
        };
        let reply = self.ask_model(request, attempt).await?;
        if reply.cut_off {
            return Ok(Err("the reply was cut off by the token limit; keep it shorter".to_owned()));
        }
        let text = self.secrets().restore(&reply.text, &[base.unwrap_or_default(), &self.task.text]);
        Ok(text.and_then(|text| {
            reply::file_in(&text, path, &[shown, base].into_iter().flatten().collect::<Vec<_>>())
        }))
    }
}
