//! A dry run: files are generated and gated as ever, and kept in memory.

use frontagent_mcp_kit::file::holds_secrets;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::text::unified_diff;

use crate::execute::Stage;
use crate::project::{Project, ProjectPath};
use crate::session::Session;
use crate::template::Preview;
use crate::verify::Verification;
use crate::{CheckOutcome, Error, FileDiff, Plan};

impl Session {
    pub(crate) async fn rehearse(&self, plan: Plan, verification: &mut Verification) -> Result<(), Error> {
        let (plan, before) = (self.lint_again(plan)?, self.guard_baseline());
        if let Some(failed) = self.execute(&plan, Stage::Change).await?.into_iter().next() {
            return Err(Error::Failed(failed.error));
        }
        plan.promise_packages(&mut self.guard());
        verification.results.push(self.guard_check(&before));
        verification
            .with(CheckOutcome::Failed)
            .map_or(Ok(()), |_| Err(Error::Failed("the guard fails".to_owned())))
    }

    /// `None` if there is no such file, or a dry run would have removed it.
    pub(crate) fn read(&self, path: &ProjectPath) -> Result<Option<String>, Error> {
        locked(&self.rehearsed).get(path.as_str()).cloned().map_or_else(|| self.project.read(path), Ok)
    }

    pub(crate) fn pretend(&self, path: &str, text: Option<String>) {
        text.iter().for_each(|text| self.guard().assume(path, text));
        locked(&self.rehearsed).insert(path.to_owned(), text);
    }

    /// Against the real project, to which a template's files would be new as well.
    pub(crate) fn rehearsed_diffs(&self, real: &Project, preview: Option<&Preview>) -> Vec<FileDiff> {
        let template = preview.iter().flat_map(|preview| &preview.files);
        let mut files: std::collections::BTreeMap<_, _> =
            template.map(|(path, text)| (path.clone(), Some(text.clone()))).collect();
        files.extend(locked(&self.rehearsed).clone());
        let diff = |(path, new): (String, Option<String>)| {
            let old = std::fs::read_to_string(real.root.join(&path)).ok();
            let diff =
                unified_diff(old.as_deref().unwrap_or_default(), new.as_deref().unwrap_or_default(), 3);
            (old != new)
                .then(|| FileDiff::new(path.clone(), if holds_secrets(&path) { String::new() } else { diff }))
        };
        files.into_iter().filter_map(diff).collect()
    }
}
