//! Finding skills. Of two with one name, the nearer to the project wins.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::limits::{MAX_SKILL_DEPTH, MAX_SKILL_ENTRIES};
use crate::skill::{Home, read_text, walk};
use crate::{Skill, SkillError};

/// Where a project keeps skills, the nearest last.
pub const PROJECT_FOLDERS: [&str; 3] = [".agents/skills", ".claude/skills", "skills"];

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../skills");

#[derive(Default)]
pub struct Library {
    skills: BTreeMap<String, Skill>,
    /// Each names a skill, a trigger or a folder that was skipped, and says why.
    pub problems: Vec<String>,
}

impl Library {
    /// The built-in skills, then those of `user_folders` in order, then the project's.
    pub fn find(project: &Path, user_folders: &[PathBuf]) -> Self {
        let mut library = Self::built_in();
        for folder in user_folders.iter().cloned().chain(PROJECT_FOLDERS.map(|folder| project.join(folder))) {
            library.search(project, &folder);
        }
        library
    }

    pub fn built_in() -> Self {
        let mut library = Self::default();
        for folder in BUILT_IN.dirs() {
            let path = folder.path().join("SKILL.md");
            let text = folder.get_file(&path).and_then(|file| file.contents_utf8()).unwrap_or_default();
            match Skill::parse(text.to_owned(), Home::BuiltIn(folder)) {
                Ok(skill) => library.add(&path, skill),
                Err(why) => library.skip(&path, &why),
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

    /// Adds the skills under `place`. Problems name their paths from `project`.
    pub fn search(&mut self, project: &Path, place: &Path) {
        let shown = |path: &Path| path.strip_prefix(project).unwrap_or(path).to_owned();
        // Installers link one copy of a skill into each agent's folder.
        let entries: Vec<_> = walk(place, true).collect();
        let mut files: Vec<_> =
            entries.iter().filter(|entry| entry.file_name().eq_ignore_ascii_case("SKILL.md")).collect();
        files.sort_by_key(|entry| std::cmp::Reverse(entry.depth()));
        let homes: HashSet<_> =
            files.iter().filter_map(|file| file.path().parent()).filter(|home| *home != place).collect();
        let is_in_a_skill = |folder: &Path| folder.ancestors().skip(1).any(|outer| homes.contains(outer));

        for path in files.iter().map(|file| file.path()) {
            let skill = match read_text(path).and_then(|text| Skill::parse(text, Home::File(path.to_owned())))
            {
                Ok(skill) => skill,
                Err(why) => {
                    self.skip(&shown(path), &why);
                    continue;
                }
            };
            // Nothing is lost to an exact copy.
            let rival = self.skills.get(&skill.name).filter(|rival| rival.text != skill.text);
            // One among another skill's files may be only a template, so it replaces none.
            if rival.is_some() && path.parent().is_some_and(is_in_a_skill) {
                self.skip(
                    &shown(path),
                    &format!("it is inside another skill, and the name {} is taken", skill.name),
                );
                continue;
            }
            if let Some(lost) =
                rival.and_then(Skill::path).filter(|rival| rival.starts_with(place)).map(shown)
            {
                self.skip(
                    &lost,
                    &format!("{} is named {} too. Rename one", shown(path).display(), skill.name),
                );
            }
            self.add(&shown(path), skill);
        }

        let deepest =
            entries.iter().filter(|entry| entry.depth() == MAX_SKILL_DEPTH).map(|entry| entry.path());
        if let Some(folder) = deepest.filter(|path| path.is_dir()).find(|path| !is_in_a_skill(path)) {
            self.problems.push(format!(
                "{} was not searched for skills, nor is any folder {MAX_SKILL_DEPTH} levels down. Move them up",
                shown(folder).display()
            ));
        }
        if entries.len() == MAX_SKILL_ENTRIES {
            self.problems.push(format!(
                "only the first {MAX_SKILL_ENTRIES} files and folders of {} were searched for skills",
                shown(place).display()
            ));
        }
    }

    fn add(&mut self, path: &Path, skill: Skill) {
        self.problems
            .extend(skill.warnings.iter().map(|warning| format!("in {}, {warning}", path.display())));
        self.skills.insert(skill.name.clone(), skill);
    }

    fn skip(&mut self, path: &Path, why: &str) {
        self.problems.push(format!("the skill {} was skipped: {why}", path.display()));
    }
}
