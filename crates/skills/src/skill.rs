//! One skill: its `SKILL.md`, and the files beside it.

use std::path::{Path, PathBuf};

use frontagent_text::single_spaced;
use include_dir::Dir;

use crate::limits::{MAX_DESCRIPTION_CHARS, MAX_SKILL_DEPTH, MAX_SKILL_ENTRIES, MAX_SKILL_FILE_BYTES};
use crate::{SkillError, Triggers, front_matter};

#[derive(Debug, Clone)]
pub struct Skill {
    pub name: String,
    /// On one line.
    pub description: String,
    pub instructions: String,
    pub triggers: Triggers,
    /// False if only the user's own words may bring it in.
    pub is_offered_to_models: bool,
    /// The whole of its `SKILL.md`.
    pub text: String,
    pub(crate) warnings: Vec<String>,
    pub(crate) home: Home,
}

#[derive(Debug, Clone)]
pub(crate) enum Home {
    BuiltIn(&'static Dir<'static>),
    /// The path of its `SKILL.md`.
    File(PathBuf),
}

impl Skill {
    /// The error says what is wrong with the file.
    pub(crate) fn parse(text: String, home: Home) -> Result<Self, String> {
        let (matter, instructions) = front_matter::parse(&text)?;
        let folder = match &home {
            Home::BuiltIn(folder) => folder.path(),
            Home::File(file) => file.parent().unwrap_or(file),
        };
        let name = matter.name.filter(|name| !name.trim().is_empty());
        let name =
            name.unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into_owned());
        // It names folders too, so whatever else it holds becomes a hyphen.
        let name = name
            .to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("-");
        let description = single_spaced(&matter.description.unwrap_or_default());
        if name.is_empty() || description.is_empty() {
            return Err(format!("it has no {}", if name.is_empty() { "name" } else { "description" }));
        }
        Ok(Self {
            name,
            description: description.chars().take(MAX_DESCRIPTION_CHARS).collect(),
            instructions,
            triggers: matter.triggers,
            is_offered_to_models: !matter.disable_model_invocation,
            text,
            warnings: matter.warnings,
            home,
        })
    }

    /// The same skill with another `SKILL.md`.
    pub(crate) fn with_text(&self, text: String) -> Result<Self, String> {
        Self::parse(text, self.home.clone())
    }

    /// Of its `SKILL.md`. `None` for one that is built in.
    pub fn path(&self) -> Option<&Path> {
        if let Home::File(file) = &self.home { Some(file) } else { None }
    }

    /// The phrase of `task` that triggers it.
    pub fn triggered_by(&self, task: &str) -> Option<String> {
        self.triggers.fired_by(&self.name, task)
    }

    /// What lies beside its `SKILL.md`, but for hidden files and links.
    pub fn files(&self) -> Vec<String> {
        let (folder, mut paths) = match &self.home {
            Home::BuiltIn(top) => {
                let (mut folders, mut paths) = (vec![*top], Vec::new());
                while let Some(folder) = folders.pop() {
                    folders.extend(folder.dirs());
                    paths.extend(folder.files().map(|file| file.path().to_owned()));
                }
                (top.path(), paths)
            }
            Home::File(file) => {
                let folder = file.parent().unwrap_or(file);
                let files =
                    walk(folder, false).filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
                (folder, files.map(ignore::DirEntry::into_path).collect())
            }
        };
        paths.sort();
        let relative = paths.iter().filter_map(|path| path.strip_prefix(folder).ok()?.to_str());
        relative.filter(|path| !path.eq_ignore_ascii_case("SKILL.md")).map(str::to_owned).collect()
    }

    /// Only one of [`Self::files`] can be read, so no path leads out of the skill.
    pub fn read(&self, path: &str) -> Option<String> {
        self.try_read(path)?.ok()
    }

    /// `None` if there is no such file.
    pub(crate) fn try_read(&self, path: &str) -> Option<Result<String, String>> {
        let path = self.files().into_iter().find(|file| file == path.trim_start_matches("./"))?;
        Some(match &self.home {
            Home::BuiltIn(folder) => {
                Ok(folder.get_file(folder.path().join(path))?.contents_utf8()?.to_owned())
            }
            Home::File(file) => read_text(&file.with_file_name(path)),
        })
    }
}

/// What git ignores is a skill all the same: `.claude/` often is.
pub(crate) fn walk(folder: &Path, follows_links: bool) -> impl Iterator<Item = ignore::DirEntry> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).follow_links(follows_links).max_depth(Some(MAX_SKILL_DEPTH));
    walk.sort_by_file_name(Ord::cmp).filter_entry(|entry| entry.file_name() != "node_modules");
    walk.build().take(MAX_SKILL_ENTRIES).flatten()
}

pub(crate) fn read_text(path: &Path) -> Result<String, String> {
    match path.metadata().map_err(|error| error.to_string())? {
        file if !file.is_file() => Err("it is not a regular file".to_owned()),
        file if file.len() > MAX_SKILL_FILE_BYTES => {
            Err(format!("it is over the limit of {MAX_SKILL_FILE_BYTES} bytes"))
        }
        _ => String::from_utf8(std::fs::read(path).map_err(|error| error.to_string())?)
            .map_err(|_| "it is not UTF-8 text. Save it as UTF-8".to_owned()),
    }
}

/// The `SKILL.md` that a new skill starts from.
pub fn scaffold(name: &str) -> Result<String, SkillError> {
    let is_part =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    if name.len() > 64 || !name.split('-').all(is_part) {
        return Err(SkillError::Input(format!(
            "`{name}` is no skill's name. Use up to 64 lowercase letters, digits and single hyphens"
        )));
    }
    Ok(include_str!("scaffold.md").replace("NAME", name).replace("WORDS", &name.replace('-', " ")))
}
