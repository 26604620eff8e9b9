//! Copying a skill from outside the project into its `skills/`.

use std::collections::HashSet;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::Lab;
use crate::skill::{read_text, walk};
use crate::{Skill, SkillError};

impl Lab<'_> {
    /// Each path and its text, with the `SKILL.md` last.
    pub(super) fn copy(&self, candidate: &Skill) -> Result<Vec<(String, String)>, SkillError> {
        let (skill, folder) = (self.skill, format!("skills/{}", self.skill.name));
        // Not even by force: no old version would be kept of what is there.
        let there = self.project.join(&folder);
        if there.is_file() || there.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(SkillError::Input(format!(
                "{} comes from outside the project, and its copy would overwrite {folder}. Fix or move what is there",
                skill.name
            )));
        }
        let beside = skill.files().into_iter().filter_map(|path| Some((skill.read(&path)?, path)));
        let all = beside.chain([(candidate.text.clone(), "SKILL.md".to_owned())]);
        Ok(all.map(|(text, path)| (format!("{folder}/{path}"), text)).collect())
    }

    /// Warnings of what [`Self::copy`] loses.
    pub(super) fn not_copied(&self) -> Vec<String> {
        let Some(file) = self.skill.path() else { return Vec::new() };
        let home = file.parent().unwrap_or(file);
        let walked: HashSet<_> = walk(home, false).map(ignore::DirEntry::into_path).collect();
        let is_folder = |path: &Path| path == home || (path.is_dir() && !path.is_symlink());
        // The walk passes over hidden files, so each folder is listed again.
        let entries =
            walked.iter().filter(|path| is_folder(path)).filter_map(|folder| folder.read_dir().ok());
        let mut paths: Vec<_> = entries.flatten().flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path != file && !(walked.contains(path) && is_folder(path)));
        paths.sort();

        let (mut scripts, lost): (Vec<_>, Vec<_>) = paths
            .iter()
            .partition(|path| walked.contains(*path) && !path.is_symlink() && read_text(path).is_ok());
        scripts.retain(|path| path.metadata().is_ok_and(|file| file.permissions().mode() & 0o100 != 0));
        let warning = |paths: Vec<&std::path::PathBuf>, what: String| {
            let names: Vec<_> =
                paths.iter().map(|path| path.strip_prefix(home).unwrap_or(path).to_string_lossy()).collect();
            (!names.is_empty()).then(|| format!("{what}: {}", names.join(", ")))
        };
        let warnings = [
            warning(
                lost,
                format!("only plain text files were copied. Copy these from {} yourself", home.display()),
            ),
            warning(scripts, "these copies are not executable until you `chmod +x` them".to_owned()),
        ];
        warnings.into_iter().flatten().collect()
    }
}
