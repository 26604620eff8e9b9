//! Starting a project in an empty folder, so that the model writes only what is particular.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::session::Session;
use crate::{Error, Event, Host};

/// What a project can be started from. The first is the default.
pub const TEMPLATES: [&str; 3] = ["react", "vue", "svelte"];

pub static TEMPLATE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The project as it will be once it is started, in a scratch folder. Planning there changes nothing here.
pub(crate) struct Preview {
    pub(crate) template: &'static str,
    pub(crate) session: Session,
    /// Each path and text.
    pub(crate) files: Vec<(String, String)>,
    _folder: tempfile::TempDir,
}

impl Session {
    /// `None` unless the run is to start a project.
    pub(crate) fn preview(&self) -> Result<Option<Preview>, Error> {
        let Some(template) = self.template()? else { return Ok(None) };
        let mut files = template_files(&TEMPLATE_FILES, template);
        // The user's own .gitignore, say, stays.
        files.retain(|(path, text)| {
            std::fs::read_to_string(self.project.root.join(path)).map_or(true, |own| own == *text)
        });
        if let Some(why) = files.iter().find_map(|(path, _)| self.project.protection(path)) {
            return Err(Error::Input(format!("can't start a project here: {why}")));
        }
        let lay_out = || {
            let folder = tempfile::tempdir()?;
            for own in self
                .project
                .root
                .read_dir()?
                .flatten()
                .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
            {
                std::fs::copy(own.path(), folder.path().join(own.file_name()))?;
            }
            for (path, text) in &files {
                let path = folder.path().join(path);
                path.parent().into_iter().try_for_each(std::fs::create_dir_all)?;
                std::fs::write(path, text)?;
            }
            std::io::Result::Ok(folder)
        };
        let folder =
            lay_out().map_err(|error| Error::Stopped(format!("can't lay out the template: {error}")))?;
        let mut options = self.options.clone();
        options.sdd = options.sdd.map(|file| self.project.root.join(file));
        options.package_manager = Some(self.scan().package_manager.to_owned());
        let mut host = Host { project: folder.path().to_owned(), ..self.host.clone() };
        host.skill_folders
            .extend(frontagent_skills::PROJECT_FOLDERS.map(|folder| self.project.root.join(folder)));
        let mut session = Session::open(host, options, self.ledger.clone())?;
        session.is_preview = true;
        Ok(Some(Preview { template, session, files, _folder: folder }))
    }

    pub(crate) async fn start_project(&self, preview: Preview) -> Result<(), Error> {
        preview.session.servers.stop_all().await;
        let turn = self.disk_turn().await;
        for (path, text) in preview.files.iter().filter(|(path, _)| !self.project.root.join(path).exists()) {
            self.write_own(&turn, &format!("template:{path}"), path, text).await?;
        }
        let files = preview.files.into_iter().map(|(path, _)| path).collect();
        self.emit(Event::ProjectStarted { template: preview.template.to_owned(), files })?;
        self.rescan();
        Ok(())
    }

    fn template(&self) -> Result<Option<&'static str>, Error> {
        let known = |name: &str| {
            let found = TEMPLATES.into_iter().find(|template| template.eq_ignore_ascii_case(name.trim()));
            found.ok_or_else(|| {
                Error::Input(format!("there is no template `{name}`. Use {}", TEMPLATES.join(", ")))
            })
        };
        let progress = self.progress();
        if let Some(plan) = &progress.plan {
            return plan.template.as_deref().filter(|_| !progress.has_started_project).map(known).transpose();
        }
        let given = self.options.plan.as_ref().and_then(|plan| plan.template.as_deref());
        match (given.or(self.options.template.as_deref()), is_empty(&self.project.root)) {
            (Some(name), true) => known(name).map(Some),
            (Some(_), false) => {
                Err(Error::Input("a template needs an empty folder, and this one holds a project".to_owned()))
            }
            (None, true) if self.options.plan.is_none() => {
                let spec = self.project.spec.for_prompt(|_| true);
                // A team may be about to write a service or a script.
                let usual = self.options.team.is_none().then_some(TEMPLATES[0]);
                Ok(first_named(&self.task.text).or(first_named(&spec)).or(usual))
            }
            (None, _) => Ok(None),
        }
    }
}

/// Each path and text in the folder `template` of `all`, by path. An empty name is `all` itself.
pub fn template_files(all: &Dir, template: &str) -> Vec<(String, String)> {
    let (mut folders, mut files) =
        (Vec::from_iter(if template.is_empty() { Some(all) } else { all.get_dir(template) }), Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(|file| {
            Some((
                file.path().strip_prefix(template).ok()?.to_str()?.to_owned(),
                file.contents_utf8()?.to_owned(),
            ))
        }));
    }
    files.sort();
    files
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
