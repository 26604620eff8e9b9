//! Finding skills. Of two with one name, the nearer to the project wins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::skill::{Home, read_text, walk};
use crate::{Skill, SkillError};

/// Where a project keeps skills, the nearest last.
pub const PROJECT_FOLDERS: [&str; 3] = [".agents/skills", ".claude/skills", "skills"];

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../skills");

#[derive(Default)]
pub struct Library {
    skills: BTreeMap<String, Skill>,
    /// Each names a skill that was skipped, and says why.
    pub problems: Vec<String>,
}

impl Library {
    /// The built-in skills, then those of `user_folders` in order, then the project's.
    pub fn find(project: &Path, user_folders: &[PathBuf]) -> Self {
        let mut library = Self::default();
        for folder in BUILT_IN.dirs() {
            let path = folder.path().join("SKILL.md");
            let text = folder.get_file(&path).and_then(|file| file.contents_utf8()).unwrap_or_default();
            library.add(&path, Skill::parse(text.to_owned(), Home::BuiltIn(folder)));
        }
        for folder in user_folders.iter().cloned().chain(PROJECT_FOLDERS.map(|folder| project.join(folder))) {
            // Installers link one copy of a skill into each agent's folder.
            let files =
                walk(&folder, true).filter(|entry| entry.file_name().eq_ignore_ascii_case("SKILL.md"));
            let mut files: Vec<_> = files.collect();
            files.sort_by_key(|entry| std::cmp::Reverse(entry.depth()));
            for path in files.into_iter().map(ignore::DirEntry::into_path) {
                let skill = read_text(&path).and_then(|text| Skill::parse(text, Home::File(path.clone())));
                library.add(path.strip_prefix(project).unwrap_or(&path), skill);
            }
        }
        library
    }

    /// By name.
    pub fn all(&self) -> impl Iterator<Item = &Skill> {
        self.skills.values()
    }

    pub fn get(&self, name: &str) -> Result<&Skill, SkillError> {
        let unknown =
            || SkillError::Input(format!("there is no skill `{name}`. `frontagent skill list` names them"));
        self.skills.get(&name.trim().to_lowercase()).ok_or_else(unknown)
    }

    fn add(&mut self, path: &Path, skill: Result<Skill, String>) {
        match skill {
            Ok(skill) => drop(self.skills.insert(skill.name.clone(), skill)),
            Err(why) => self.problems.push(format!("the skill {} was skipped: {why}", path.display())),
        }
    }
}
