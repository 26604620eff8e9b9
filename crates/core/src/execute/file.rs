//! One file, from its step to the disk: ask for it, gate it, and send a refused one back.

use frontagent_guard::{Guard, Outline};
use frontagent_llm::Message;
use frontagent_text::shorten;
use frontagent_workspace::gate::{ClearedFile, Proposal, Refusal};
use frontagent_workspace::limits::MAX_FAILURE_BYTES;
use futures::future::BoxFuture;

use super::reply;
use crate::context::Context;
use crate::failure::HealBrief;
use crate::gate::Gate;
use crate::limits::MAX_FILE_ATTEMPTS;
use crate::lint::{self, FileWork, LintedPlan, Source};
use crate::{Error, Event, Rule};

/// A file's new text, or a sentence for the model on why its reply holds none.
pub(crate) type Draft = Result<String, String>;

/// A model that writes the files of a plan. It is asked for several at once.
pub(crate) trait Writer: Sync {
    /// `said` is for the writer to keep what has been said about this file, from one try to the next.
    fn draft<'a>(
        &'a self,
        job: &'a FileJob,
        attempt: Try<'a>,
        said: &'a mut Vec<Message>,
    ) -> BoxFuture<'a, Result<Draft, Error>>;

    /// Says what is wrong with a text, beside what the gate finds.
    fn objection(&self, _file: &FileWork, _base: Option<&str>, _text: &str) -> Option<String> {
        None
    }
}

pub(crate) struct FileJob<'a> {
    pub(crate) file: &'a FileWork,
    pub(crate) plan: &'a LintedPlan,
    /// What this step is to heal.
    pub(crate) heal: Option<&'a HealBrief>,
    /// What earlier steps have read.
    pub(crate) inputs: Vec<String>,
    /// Its code, if it has any, stands in a plan of the user's own.
    pub(crate) is_the_users: bool,
    /// It is a test that comes before its code.
    pub(crate) is_early_test: bool,
}

/// One request for a file.
pub(crate) struct Try<'a> {
    /// It counts from 0.
    pub(crate) number: usize,
    /// The file as it is now.
    pub(crate) base: Option<&'a str>,
    pub(crate) refused: Option<&'a Refused>,
}

/// A try that the gate refused.
pub(crate) struct Refused {
    /// The file that it came to, if it came to one.
    pub(crate) text: Option<String>,
    /// The try before it was refused in the same words.
    pub(crate) is_repeated: bool,
    refusal: Refusal,
}

impl<'a> FileJob<'a> {
    /// Returns the job of a plan's one step, whose code a model has sent.
    pub(crate) fn alone(file: &'a FileWork, plan: &'a LintedPlan) -> Self {
        Self { file, plan, heal: None, inputs: Vec::new(), is_the_users: false, is_early_test: false }
    }

    /// Returns the files that the plan says this one imports. Of several steps on one file, the last answers for it.
    pub(crate) fn must_use(&self) -> Vec<&FileWork> {
        let last = self.plan.files().filter(|other| other.path == self.file.path).last();
        if last.is_none_or(|last| last.step_id != self.file.step_id) {
            return Vec::new();
        }
        self.plan.files().filter(|other| other.imported_by.contains(&self.file.path)).collect()
    }

    /// Returns the first of a writer's orders: what to write, and what it must export.
    pub(crate) fn orders(&self, exists: bool) -> Vec<String> {
        let FileWork { path, description, guidance, exports, .. } = self.file;
        let verb = if exists { "Change" } else { "Write the new file" };
        let mut orders = vec![format!("{verb} {path}: {description}")];
        if !guidance.is_empty() {
            orders.push(guidance.clone());
        }
        for name in exports {
            if name != "default" {
                orders.push(format!("It must export {name} by name."));
            } else if !lint::is_component_file(path.as_str()) {
                orders.push("It must have a default export.".to_owned());
            }
        }
        orders
    }

    /// Reads the file out of a reply in text. `shown` is an earlier draft that the reply's edits may be about.
    pub(crate) fn read_reply(
        &self,
        context: &Context,
        reply: &str,
        base: Option<&str>,
        shown: Option<&str>,
    ) -> Draft {
        let path = self.file.path.as_str();
        let reply = context.secrets().restore(reply, &[base.unwrap_or_default(), &context.options.task])?;
        let text = reply::file_in(&reply, path, &Vec::from_iter([shown, base].into_iter().flatten()))?;
        if reply::has_edits(&reply) { Ok(text) } else { self.accept_whole(base, text) }
    }

    /// Refuses a whole file that looks as if it were only the part that is new.
    pub(crate) fn accept_whole(&self, base: Option<&str>, text: String) -> Draft {
        if !self.file.is_rewrite && reply::drops_over_half(base.unwrap_or_default(), &text) {
            return Err(format!(
                "that would drop over half of {}. Keep all that the change doesn't concern, or send it as edits",
                self.file.path
            ));
        }
        Ok(text)
    }
}

impl Refused {
    /// Returns one line for each objection, with the code that it is about.
    pub(crate) fn objections(&self) -> String {
        let mut lines = Vec::new();
        for found in &self.refusal.diagnostics {
            lines.push(format!("- {found}"));
            if let Some(excerpt) = &found.excerpt {
                lines.push(format!("  in: {}", excerpt.text.trim()));
            }
        }
        lines.extend(self.refusal.reasons.iter().map(|reason| format!("- {reason}")));
        shorten(&lines.join("\n"), MAX_FAILURE_BYTES)
    }

    /// Only a heal can install a package, so a model that stands by one need not be asked again.
    fn stands_by_a_package(&self) -> bool {
        let Refusal { reasons, diagnostics, .. } = &self.refusal;
        self.is_repeated
            && reasons.is_empty()
            && diagnostics.iter().all(|found| found.rule == Rule::UndeclaredPackage)
    }
}

/// With no `writer`, the job must hold its code, and a refusal is final.
pub(crate) async fn write_file(
    context: &Context,
    job: &FileJob<'_>,
    writer: Option<&dyn Writer>,
) -> Result<(), Error> {
    let path = &job.file.path;
    let mut said = Vec::new();
    let mut refused: Option<Refused> = None;
    let mut must_change = job.heal.is_some_and(|heal| heal.is_still_to_write(path.as_str()));
    for number in 0..MAX_FILE_ATTEMPTS {
        let base = context.workspace.read(path)?;
        let base = base.as_deref();
        let is_given = number == 0 && !matches!(job.file.source, Source::Model);
        let draft = if is_given {
            Ok(given_text(job.file, base)?)
        } else {
            writer
                .ok_or(Error::NoModel)?
                .draft(job, Try { number, base, refused: refused.as_ref() }, &mut said)
                .await?
        };
        let mut objections = Vec::new();
        if let Ok(text) = &draft {
            if path.as_str().rsplit('/').next() == Some("package.json") && !context.options.is_ungated {
                objections = lint::invented_in_manifest(context, base.unwrap_or_default(), text).await?;
            }
            if !is_given && let Some(writer) = writer {
                objections.extend(writer.objection(job.file, base, text));
            }
        }

        let gate = Gate::enter(context).await;
        let was_warned = refused.as_ref().is_some_and(|last| last.refusal.is_warning);
        let outcome = match &draft {
            _ if context.workspace.read(path)?.as_deref() != base => {
                Err(Refusal::because("the file was edited meanwhile; start again from what it holds now"))
            }
            Err(reason) => Err(Refusal::because(reason)),
            Ok(text) => {
                let proposal = Proposal {
                    path,
                    text,
                    base,
                    exports: &job.file.exports,
                    is_early_test: job.is_early_test,
                    overrules_warnings: is_given || was_warned || number + 1 == MAX_FILE_ATTEMPTS,
                    must_change,
                };
                review(&gate, job, &proposal, is_given, objections)
            }
        };
        let refusal = match outcome {
            Ok(cleared) => return gate.write(&job.file.step_id, cleared).await,
            Err(refusal) => refusal,
        };
        context.log.emit(Event::FileRefused {
            step_id: job.file.step_id.clone(),
            path: path.to_string(),
            reasons: refusal.reasons.clone(),
            diagnostics: refusal.diagnostics.clone(),
        })?;

        // Any other step of a heal is judged by the check that failed.
        must_change |= job.heal.is_none() && draft.is_ok() && !refusal.is_warning;
        let is_repeated =
            refused.as_ref().is_some_and(|last| !last.is_repeated && last.refusal.lines() == refusal.lines());
        let last = refused.insert(Refused { text: draft.ok(), is_repeated, refusal });
        if writer.is_none()
            || last.stands_by_a_package() && context.project().protection("package.json").is_none()
        {
            break;
        }
    }
    let objections = refused.map(|last| last.refusal.lines()).unwrap_or_default();
    Err(Error::Failed(format!("{path} was not written, as the gate refused it:\n{}", objections.join("\n"))))
}

fn given_text(file: &FileWork, base: Option<&str>) -> Result<String, Error> {
    match &file.source {
        Source::Content(content) => Ok(content.clone()),
        Source::Patch(patch) => patch
            .applied_to(base.unwrap_or_default())
            .map_err(|error| Error::Failed(format!("the patch for {} doesn't apply: {error:#}", file.path))),
        Source::Model => Err(Error::NoModel),
    }
}

fn review(
    gate: &Gate,
    job: &FileJob,
    proposal: &Proposal,
    is_given: bool,
    mut objections: Vec<String>,
) -> Result<ClearedFile, Refusal> {
    gate.review(proposal, is_given && job.is_the_users, |review| {
        objections.extend(unused_promises(job, &review.outline));
        objections
    })
}

/// A new component that nothing renders would pass every other check.
fn unused_promises(job: &FileJob, outline: &Outline) -> Vec<String> {
    let mut reasons = Vec::new();
    if !Guard::sees_imports(job.file.path.as_str()) {
        return reasons;
    }
    for other in job.must_use() {
        let is_used = outline.imports.iter().any(|path| path == other.path.as_str())
            || other.exports.iter().any(|name| outline.used_names.contains(name));
        if !is_used {
            let name = other.exports.iter().find(|name| *name != "default").map_or("it", String::as_str);
            reasons.push(format!("the file must import {} and use {name}, and doesn't", other.path));
        }
    }
    reasons
}
