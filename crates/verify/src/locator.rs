//! Finding the project's own files in what a tool prints, whichever folder that tool reports from.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use frontagent_mcp_kit::monorepo::{Monorepo, Package, name_of, path_of};
use regex::Regex;

use crate::Problem;

/// It names each file as the project at its root does.
#[derive(Clone)]
pub struct Locator {
    root: PathBuf,
    top: PathBuf,
    packages: Arc<[Package]>,
}

impl Locator {
    pub fn new(root: &Path) -> Self {
        match Monorepo::around(root) {
            Some(Monorepo { top, packages }) => {
                Self { root: root.to_owned(), top, packages: packages.into() }
            }
            None => Self { root: root.to_owned(), top: root.to_owned(), packages: Arc::default() },
        }
    }

    /// Returns `text` as a problem, at the first of the project's own files that it names with a line, or else at the first.
    pub fn locate(&self, text: &str) -> Problem {
        static PLACE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"([^\s'"`:]+\.\w+)(?:(?:[:(]|\s\()([0-9]+)|"\s([0-9]+):|["'])"#).expect("valid")
        });
        let mut problem = Problem::unplaced(self.shorten_paths(text));
        for found in PLACE.captures_iter(&problem.message) {
            let Some(written) = found.get(1) else { continue };
            let lead = &problem.message[..written.start()];
            let spellings = [written.as_str(), written.as_str().trim_start_matches(['(', '['])];
            let Some(file) = spellings.iter().find_map(|path| self.file_called(path, lead)) else { continue };
            let line = found.get(2).or(found.get(3)).and_then(|line| line.as_str().parse().ok());
            if line.is_some() || problem.file.is_none() {
                problem.file = Some(file);
                problem.line = line;
            }
            if line.is_some() {
                break;
            }
        }
        problem
    }

    /// Returns `text` with each absolute path into the project made relative.
    pub(crate) fn shorten_paths(&self, text: &str) -> String {
        let mut text = text.to_owned();
        let mut folders = vec![&self.root, &self.top];
        folders.dedup();
        for folder in folders {
            let name = name_of(folder, &self.root, &self.top).unwrap_or_default();
            let short = if name.is_empty() { name } else { format!("{name}/") };
            // Vite serves a file from outside its root under `/@fs`.
            for lead in ["file://", "/@fs", ""] {
                text = text.replace(&format!("{lead}{}/", folder.display()), &short);
            }
        }
        text
    }

    /// `lead` is the text before the path, in which a task runner may have said whose output this is.
    fn file_called(&self, written: &str, lead: &str) -> Option<String> {
        let written = written.trim_start_matches("./");
        let is_tools_own =
            written.trim_start_matches("../").starts_with('.') || written.contains("node_modules");
        if is_tools_own || written.starts_with('/') {
            return None;
        }
        let found_from = |folder: &Path| {
            let path = path_of(written, folder);
            if path.is_file() { name_of(&path, &self.root, &self.top) } else { None }
        };
        if let Some(file) = found_from(&self.root).or_else(|| found_from(&self.top)) {
            return Some(file);
        }
        // Nuxt serves its `app` folder, or else the project's own, under this name.
        if let Some(served) = written.strip_prefix("_nuxt/") {
            return [format!("app/{served}"), served.to_owned()]
                .iter()
                .find_map(|path| self.file_called(path, lead));
        }
        let mut candidates = Vec::new();
        for package in self.packages.iter() {
            if let Some(file) = found_from(&self.top.join(&package.folder)) {
                candidates.push((last_mention(package, lead), file));
            }
        }
        let is_only_one = candidates.len() == 1;
        let (mention, file) = candidates.into_iter().max()?;
        (is_only_one || mention.is_some()).then_some(file)
    }
}

/// Returns where `text` last names the package, as in `web:build:` or `apps/web build:`.
fn last_mention(package: &Package, text: &str) -> Option<usize> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let mut last = None;
    for name in package.name.iter().chain([&package.folder]) {
        for (at, _) in text.match_indices(name.as_str()) {
            let end = at + name.len();
            if !text[..at].ends_with(is_in_name) && !text[end..].starts_with(is_in_name) {
                last = last.max(Some(end));
            }
        }
    }
    last
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use super::*;

    #[test]
    fn an_error_is_placed_whichever_folder_its_tool_reports_from() {
        let project = Project::with(&[
            ("package.json", r#"{ "workspaces": ["apps/*", "ui"] }"#),
            ("apps/web/package.json", r#"{ "name": "web" }"#),
            ("apps/web/src/main.ts", ""),
            ("apps/web-admin/package.json", r#"{ "name": "web-admin" }"#),
            ("apps/web-admin/src/main.ts", ""),
            ("ui/package.json", "{}"),
            ("ui/button.ts", ""),
        ]);
        let absolute = format!("at /@fs{}:3:1", project.path("ui/button.ts").display());
        for (root, text, place) in [
            ("apps/web", "src/main.ts(3,1): error", Some("src/main.ts:3")),
            ("apps/web", "apps/web/src/main.ts:3:1", Some("src/main.ts:3")),
            ("apps/web", "../web-admin/src/main.ts:3:1", Some("../../apps/web-admin/src/main.ts:3")),
            ("apps/web", &absolute, Some("../../ui/button.ts:3")),
            ("", "button.ts(3,1): error", Some("ui/button.ts:3")),
            ("", "web-admin:types: src/main.ts(3,1): error", Some("apps/web-admin/src/main.ts:3")),
            ("", "apps/web types: src/main.ts(3,1): error", Some("apps/web/src/main.ts:3")),
            ("", "src/main.ts(3,1): error", None),
        ] {
            let locator = Locator::new(&path_of(root, project.root()));
            assert_eq!(locator.locate(text).place().as_deref(), place, "{text}");
        }
    }
}
