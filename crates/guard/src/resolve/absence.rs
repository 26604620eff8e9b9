//! Whether a file that wasn't found is really missing, and whether one that was found is really there.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use super::Target;
use crate::Guard;
use crate::paths::is_installed;

impl Guard {
    /// `candidates` are the places that were tried.
    pub(super) fn found_or_absent(
        &self,
        from: &Path,
        found: Option<PathBuf>,
        candidates: &[PathBuf],
    ) -> Target {
        match found {
            Some(path) if self.is_spelt_right(&path) => Target::File(path),
            None if candidates.iter().any(|candidate| self.may_yet_exist(from, candidate)) => Target::Unknown,
            _ => Target::Missing,
        }
    }

    /// macOS finds `button.tsx` for `Button.tsx`, and then the build fails on Linux.
    fn is_spelt_right(&self, path: &Path) -> bool {
        let Some(file) = self.relative(path).filter(|_| !is_installed(path)) else { return true };
        let is_listed = |part: &Path| {
            let siblings = part.parent().and_then(|folder| std::fs::read_dir(folder).ok());
            siblings.is_none_or(|siblings| siblings.flatten().any(|sibling| sibling.path() == part))
        };
        // A check of one file is not worth a walk of the whole project.
        let is_known = self.caches.listing.get().is_some_and(|listing| listing.files.contains(&file));
        is_known
            || self.disk.proposal(path).is_some()
            || path.ancestors().take_while(|part| !self.root.starts_with(part)).all(is_listed)
    }

    fn may_yet_exist(&self, from: &Path, path: &Path) -> bool {
        let text = path.to_string_lossy();
        let is_route_types =
            text.ends_with("/$types") || text.ends_with("/$types.js") || text.contains("/+types/");
        let ending = if from.to_string_lossy().trim_end_matches('x').ends_with("js") { "js" } else { "ts" };
        is_route_types
            || ["/.next/", "/.nuxt/", "/.astro/", "/.svelte-kit/"].iter().any(|output| text.contains(output))
            || is_installed(path)
            || self.is_generated(path)
            || self.is_generated(format!("{text}.{ending}").as_ref())
            || self.has_other_extension(from, path)
    }

    /// Git ignores what a build or a generator writes, and a fresh clone lacks it.
    pub(crate) fn is_generated(&self, path: &Path) -> bool {
        let folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(self.repository()));
        let verdicts = folders.map(|folder| {
            let rules = self
                .caches
                .ignore_rules
                .get(folder, || Arc::new(Gitignore::new(folder.join(".gitignore")).0));
            let verdict = rules.matched_path_or_any_parents(path, false);
            (!verdict.is_none()).then(|| verdict.is_ignore())
        });
        verdicts.flatten().next().unwrap_or_default()
    }

    /// Where a tool is told to try more extensions, such as `.web.tsx` or `.scss`.
    fn has_other_extension(&self, from: &Path, path: &Path) -> bool {
        let scope = self.scope(from);
        let tries_more =
            scope.config.mentions("extensions") || scope.declares_any(&["react-native", "@tarojs/taro"]);
        let starts_a_name = |start: String| {
            self.files().range(start.clone()..).next().is_some_and(|next| next.starts_with(&start))
        };
        tries_more
            && self.relative(path).is_some_and(|file| {
                starts_a_name(format!("{file}.")) || starts_a_name(format!("{file}/index."))
            })
    }
}
