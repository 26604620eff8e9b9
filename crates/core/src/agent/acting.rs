//! A call that changes the project is a plan of one step. So it is linted, gated, journalled and undoable as any other.

use frontagent_mcp_kit::edit::Edit;
use frontagent_mcp_kit::file::{ApplyPatch, content_hash, holds_secrets};
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::text::unified_diff;
use serde_json::{Value, json};

use super::Kit;
use crate::gate::is_test_file;
use crate::generate::Author;
use crate::project::ProjectPath;
use crate::{Error, Step};

impl Kit<'_> {
    pub(super) async fn replace(&self, step: Step, given: &str, content: &str) -> Result<String, Error> {
        let (path, base) = self.open(given)?;
        if base
            .as_ref()
            .is_some_and(|base| locked(&self.seen).get(path.as_str()) != Some(&content_hash(base.as_bytes())))
        {
            return Err(Error::Failed(format!(
                "{path} exists, and you haven't read it as it is now. Read it first, or use apply_patch"
            )));
        }
        self.write(step, &path, base.as_deref(), content)
            .await?
            .map_or_else(|| Ok(format!("Wrote {path}.")), Ok)
    }

    pub(super) async fn patch(&self, step: Step, given: &str, edits: Vec<Edit>) -> Result<String, Error> {
        let (path, base) = self.open(given)?;
        let base =
            base.ok_or_else(|| Error::Failed(format!("{path} doesn't exist; make it with create_file")))?;
        let was_seen = locked(&self.seen).get(path.as_str()) == Some(&content_hash(base.as_bytes()));
        // The edits quote the file as the model was shown it.
        let text = ApplyPatch { edits: Some(edits), ..ApplyPatch::default() }
            .applied_to(&self.session.secrets().hide(&base))
            .map_err(|error| Error::Failed(format!("the patch for {path} doesn't apply: {error:#}")))?;
        let mended = self.write(step, &path, Some(&base), &text).await?;
        if !was_seen {
            locked(&self.seen).remove(path.as_str());
        }
        Ok(mended.unwrap_or_else(|| format!("Changed {path}.")))
    }

    pub(super) async fn relocate(&self, step: Step, from: &str, to: Option<&str>) -> Result<String, Error> {
        [from].into_iter().chain(to).try_for_each(|given| self.writable(given).map(drop))?;
        let params = to.map_or_else(|| json!({ "path": from }), |to| json!({ "from": from, "to": to }));
        self.act(with_params(step, params)).await.map(|_| "Done.".to_owned())
    }

    pub(super) async fn command(&self, step: Step, command: String) -> Result<String, Error> {
        let output = self.act(with_params(step, json!({ "command": command }))).await?;
        Ok(if output.trim().is_empty() { "It succeeded, and printed nothing.".to_owned() } else { output })
    }

    /// Returns what the step has to show.
    pub(super) async fn act(&self, step: Step) -> Result<String, Error> {
        self.session.execute_call(step, self.author).await
    }

    /// Says so if the gate wrote other than it was given.
    async fn write(
        &self,
        step: Step,
        path: &ProjectPath,
        base: Option<&str>,
        text: &str,
    ) -> Result<Option<String>, Error> {
        let session = self.session;
        let content = session
            .secrets()
            .restore(text, &[base.unwrap_or_default(), &session.task.text])
            .map_err(Error::Failed)?;
        let step = Step { action: "create_file".to_owned(), ..step };
        self.act(with_params(
            step,
            json!({ "path": path.as_str(), "content": content, "overwrite": base.is_some() }),
        ))
        .await?;
        self.mark_seen(path.as_str());
        let written = session.read(path)?.unwrap_or_default();
        let is_as_given = written
            .trim_start_matches('\u{feff}')
            .split_whitespace()
            .eq(content.trim_start_matches('\u{feff}').split_whitespace());
        Ok((!is_as_given).then(|| {
            format!("Wrote {path}, with these faults mended:\n{}", unified_diff(&content, &written, 0))
        }))
    }

    fn open(&self, given: &str) -> Result<(ProjectPath, Option<String>), Error> {
        let path = self.writable(given)?;
        let base = self.session.read(&path)?;
        match base.is_some() && holds_secrets(path.as_str()) {
            true => Err(Error::Failed(format!("{path} holds secrets, which no model may read"))),
            false => Ok((path, base)),
        }
    }

    fn writable(&self, given: &str) -> Result<ProjectPath, Error> {
        let path = self.session.project.path(given).map_err(Error::Failed)?;
        let is_beyond_role = self.author == Author::TestWriter && !is_test_file(path.as_str());
        let beyond = is_beyond_role.then(|| {
            format!("{path} is no test, and you write only tests: *.test.*, *.spec.* or files under test/")
        });
        self.session
            .project
            .protection(path.as_str())
            .or(beyond)
            .map_or(Ok(path), |why| Err(Error::Failed(why)))
    }
}

/// Only what the tool's schema names reaches the step.
fn with_params(step: Step, params: Value) -> Step {
    Step { step_id: step.step_id, ..Step::new(step.action, params) }
}
