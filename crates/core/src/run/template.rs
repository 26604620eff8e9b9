//! Starting a project in an empty folder, so that the model writes only what is particular.

use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use crate::context::Context;
use crate::gate::Gate;
use crate::templates::{TEMPLATE_FILES, TEMPLATES, template_files};
use crate::{Error, Event, Host};

/// The project as it will be once it is started, in a scratch folder. Planning there changes nothing here.
pub(super) struct Preview {
    pub(super) template: &'static str,
    pub(super) context: Arc<Context>,
    /// Each path and text that the template adds.
    pub(super) files: Vec<(String, String)>,
    _folder: TempDir,
}

impl Preview {
    /// Returns `None` unless the run is to start a project.
    pub(super) fn of(context: &Context) -> Result<Option<Self>, Error> {
        let Some(template) = chosen_template(context)? else { return Ok(None) };
        let root = &context.project().root;
        let mut files = template_files(&TEMPLATE_FILES, template);
        // The user's own .gitignore, say, stays.
        files.retain(|(path, text)| {
            std::fs::read_to_string(root.join(path)).ok().is_none_or(|own| own == *text)
        });
        if let Some(why) = files.iter().find_map(|(path, _)| context.project().protection(path)) {
            return Err(Error::Input(format!("can't start a project here: {why}")));
        }
        let folder = lay_out(root, &files)
            .map_err(|error| Error::Stopped(format!("can't lay out the template: {error}")))?;

        let mut options = context.options.clone();
        options.sdd = options.sdd.map(|file| root.join(file));
        options.package_manager = Some(context.workspace.scan().package_manager.to_owned());
        let mut host = Host { project: folder.path().to_owned(), ..context.host.clone() };
        host.skill_folders.extend(frontagent_skills::PROJECT_FOLDERS.map(|folder| root.join(folder)));
        let context = Context::open_with(host, options, context.log.clone(), context.lasting.clone())?;
        Ok(Some(Self { template, context: Arc::new(context), files, _folder: folder }))
    }

    /// Writes the template into the real project, which is that of `context`.
    pub(super) async fn start_project(self, context: &Context) -> Result<(), Error> {
        self.context.workspace.servers.stop_all().await;
        let gate = Gate::enter(context).await;
        for (path, text) in &self.files {
            if !context.project().root.join(path).exists() {
                gate.write_own(&format!("template:{path}"), path, text, false).await?;
            }
        }
        let files = self.files.into_iter().map(|(path, _)| path).collect();
        context.log.emit(Event::ProjectStarted { template: self.template.to_owned(), files })?;
        context.workspace.drop_promises();
        Ok(())
    }
}

fn lay_out(root: &Path, files: &[(String, String)]) -> std::io::Result<TempDir> {
    let folder = tempfile::tempdir()?;
    for own in root.read_dir()?.flatten() {
        if own.file_type()?.is_file() {
            std::fs::copy(own.path(), folder.path().join(own.file_name()))?;
        }
    }
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        std::fs::write(path, text)?;
    }
    Ok(folder)
}

fn chosen_template(context: &Context) -> Result<Option<&'static str>, Error> {
    let known = |name: &str| {
        let found = TEMPLATES.into_iter().find(|template| template.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            Error::Input(format!("there is no template `{name}`. Use {}", TEMPLATES.join(", ")))
        })
    };
    let progress = context.log.progress();
    if let Some(plan) = &progress.plan {
        if progress.has_started_project {
            return Ok(None);
        }
        return plan.template.as_deref().map(known).transpose();
    }
    let given = context.options.plan.as_ref().and_then(|plan| plan.template.as_deref());
    match (given.or(context.options.template.as_deref()), is_empty(&context.project().root)) {
        (Some(name), true) => known(name).map(Some),
        (Some(_), false) => {
            Err(Error::Input("a template needs an empty folder, and this one holds a project".to_owned()))
        }
        (None, true) if context.options.plan.is_none() => {
            let spec = context.project().spec.for_prompt(|_| true);
            // A team may be about to write a service or a script.
            let usual = context.options.team.is_none().then_some(TEMPLATES[0]);
            Ok(first_named(&context.options.task).or(first_named(&spec)).or(usual))
        }
        (None, _) => Ok(None),
    }
}

/// Notes, a spec, hidden files and what an undone run leaves make no project.
fn is_empty(root: &Path) -> bool {
    let is_paper = |name: &str| {
        name.starts_with('.')
            || name.ends_with(".md")
            || name.starts_with("licen")
            || ["node_modules", "dist", "skills", "knowledge", "team.yaml", "frontagent.toml"].contains(&name)
            || frontagent_sdd::is_spec_name(name)
    };
    root.read_dir().is_ok_and(|entries| {
        entries.flatten().all(|entry| is_paper(&entry.file_name().to_string_lossy().to_lowercase()))
    })
}

fn first_named(text: &str) -> Option<&'static str> {
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic()).map(str::to_lowercase);
    words.find_map(|word| {
        TEMPLATES
            .into_iter()
            .find(|name| word.strip_prefix(name).is_some_and(|rest| ["", "js", "kit"].contains(&rest)))
    })
}
