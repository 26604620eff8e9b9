//! Reading a checkpoint of format 1. It has nothing that git ignored but `.env` files, so a path that it lacks may
//! be an old one.

use std::path::Path;

use frontagent_text::without_bom;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Change, State, Store};

/// The `.gitignore` files as the checkpoint has them, the deepest first.
pub(super) struct IgnoreRules(Vec<Gitignore>);

impl IgnoreRules {
    pub(super) fn of(store: &Store, records: &[Change]) -> anyhow::Result<Self> {
        let mut all = Vec::new();
        for Change { path, before, .. } in records.iter().filter(|record| record.path.ends_with(".gitignore"))
        {
            let State::File { hash, .. } = before else { continue };
            let mut rules = GitignoreBuilder::new(store.0.path.join(path.parent().unwrap_or(path)));
            let text = String::from_utf8_lossy(&store.content(hash)?).into_owned();
            for line in without_bom(&text).lines() {
                // As git does, this passes over a line that is no pattern.
                let _ = rules.add_line(None, line);
            }
            all.push(rules.build()?);
        }
        all.sort_by_key(|rules| std::cmp::Reverse(rules.path().iter().count()));
        Ok(Self(all))
    }

    /// Whether the checkpoint would have left out this absolute path.
    pub(super) fn left_out(&self, path: &Path, is_ignored_now: bool) -> bool {
        let is_env_file = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".env"));
        if is_env_file {
            return path.ancestors().skip(1).any(|folder| self.ignore(folder));
        }
        is_ignored_now || path.ancestors().any(|part| self.ignore(part))
    }

    fn ignore(&self, path: &Path) -> bool {
        for rules in &self.0 {
            if !path.parent().is_some_and(|parent| parent.starts_with(rules.path())) {
                continue;
            }
            let verdict = rules.matched(path, path.is_dir());
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}
