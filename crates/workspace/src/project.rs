//! A project's folder and rules, and paths that stay inside it.

use std::collections::HashMap;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use frontagent_guard::Guard;
use frontagent_mcp_kit::file::holds_secrets;
use frontagent_mcp_kit::generated::is_output_name;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::monorepo::{Monorepo, name_of, path_of};
use frontagent_sdd::{ApprovalRule, PathGlob, Spec, find_spec};

use crate::limits::MAX_SHOWN_FILE_BYTES;
use crate::{SETTINGS_FILE, WorkspaceError};

/// No run may write these, whatever the spec says.
const ALWAYS_PROTECTED: [&str; 5] = [".git", ".frontagent", "node_modules", "sdd.yaml", "sdd.yml"];

/// A change must not switch off its own checks unseen.
static SETTINGS_RULE: LazyLock<ApprovalRule> = LazyLock::new(|| ApprovalRule {
    pattern: PathGlob::new(SETTINGS_FILE).expect("valid"),
    reason: Some("it says how changes are checked".to_owned()),
});

pub struct Project {
    /// It is canonical.
    pub root: PathBuf,
    /// The one that it is the top or a package of. All of that may then be read and changed.
    pub monorepo: Option<Monorepo>,
    pub spec: Arc<Spec>,
    spec_file: Option<PathBuf>,
    /// The specs of the monorepo's top and its other packages, by folder. Each protects its own files.
    other_specs: HashMap<PathBuf, Arc<Spec>>,
    /// These are a team's tests, which no later role may change.
    locked: Mutex<Vec<String>>,
}

/// A path that is relative to the project and inside it or its monorepo, with `/` and with every link followed.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ProjectPath(String);

impl ProjectPath {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it is in the records that git or FrontAgent keeps, which no model may read.
    pub fn is_internal(&self) -> bool {
        self.0.split('/').any(|part| [".git", ".frontagent"].contains(&part))
    }
}

impl fmt::Display for ProjectPath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

pub fn is_test_file(path: &str) -> bool {
    path.contains(".test.")
        || path.contains(".spec.")
        || path.split('/').any(|part| ["test", "tests", "__tests__"].contains(&part))
}

pub fn canonical_root(folder: &Path) -> Result<PathBuf, WorkspaceError> {
    let root = folder.canonicalize().ok().filter(|root| root.is_dir());
    root.ok_or_else(|| WorkspaceError::Input(format!("{} is not an existing folder", folder.display())))
}

fn differs_only_in_case(one: &Path, other: &Path) -> bool {
    one != other && one.as_os_str().eq_ignore_ascii_case(other)
}

fn other_specs(
    root: &Path,
    monorepo: Option<&Monorepo>,
) -> Result<HashMap<PathBuf, Arc<Spec>>, WorkspaceError> {
    let mut specs = HashMap::new();
    for folder in monorepo.map(Monorepo::folders).unwrap_or_default() {
        if folder != root
            && let Some(file) = find_spec(&folder)
        {
            let spec = Spec::load(&file).map_err(|error| WorkspaceError::Input(error.to_string()))?;
            specs.insert(folder, Arc::new(spec));
        }
    }
    Ok(specs)
}

impl Project {
    pub fn open(folder: &Path, spec_file: Option<&Path>) -> Result<Self, WorkspaceError> {
        let root = canonical_root(folder)?;
        let spec_file = spec_file.map(|file| root.join(file)).or_else(|| find_spec(&root));
        let spec = spec_file.as_deref().map(Spec::load).transpose();
        let spec = spec.map_err(|error| {
            WorkspaceError::Input(error.to_string().replace(&format!("{}/", root.display()), ""))
        })?;
        let monorepo = Monorepo::around(&root);
        Ok(Self {
            spec: Arc::new(spec.unwrap_or_default()),
            spec_file: spec_file.and_then(|file| file.canonicalize().ok()),
            other_specs: other_specs(&root, monorepo.as_ref())?,
            monorepo,
            root,
            locked: Mutex::default(),
        })
    }

    /// Opens it only for reading its files, which a broken spec must not keep from being done.
    pub fn open_without_spec(folder: &Path) -> Result<Self, WorkspaceError> {
        Ok(Self {
            root: canonical_root(folder)?,
            monorepo: None,
            other_specs: HashMap::new(),
            spec: Arc::default(),
            spec_file: None,
            locked: Mutex::default(),
        })
    }

    /// The error is a sentence for the model or the user.
    pub fn path(&self, given: &str) -> Result<ProjectPath, String> {
        let outside = || format!("`{given}` is not a path inside the project");
        let mut real = PathBuf::new();
        for part in self.root.join(given.trim().replace('\\', "/")).components() {
            match part {
                Component::ParentDir => drop(real.pop()),
                part => real.push(part),
            }
            if real.symlink_metadata().is_ok() {
                let found =
                    real.canonicalize().map_err(|_| format!("`{given}` leads through a broken link"))?;
                // On a Mac both names are one file, which a plan that writes one and deletes the other would lose.
                if differs_only_in_case(&real, &found) && !real.is_symlink() {
                    let name = found.file_name().unwrap_or_default().display();
                    return Err(format!(
                        "`{given}` is spelt {name} on this disk. To change only that, run `git mv`"
                    ));
                }
                real = found;
            }
        }
        let relative = name_of(&real, &self.root, self.top()).ok_or_else(outside)?;
        if relative.contains(char::is_control) {
            return Err(outside());
        }
        Ok(ProjectPath(relative))
    }

    /// Returns the top of its monorepo, or else its own folder.
    pub fn top(&self) -> &Path {
        self.monorepo.as_ref().map_or(&self.root, |monorepo| &monorepo.top)
    }

    pub fn new_guard(&self) -> Guard {
        Guard::new(&self.root, self.spec.clone()).within(self.top())
    }

    pub fn absolute(&self, path: &ProjectPath) -> PathBuf {
        path_of(&path.0, &self.root)
    }

    /// An empty spec is more likely a failed save than a wish for no rules.
    pub fn spec_warning(&self) -> Option<String> {
        let name = self.spec_file.as_ref()?.file_name()?.display();
        self.spec.is_empty().then(|| format!("{name} is empty, so it enforces nothing"))
    }

    /// Protects these tests for the rest of the run.
    pub fn lock(&self, tests: Vec<String>) {
        locked(&self.locked).extend(tests);
    }

    /// Why `path` may not change, if it may not.
    pub fn protection(&self, path: &str) -> Option<String> {
        let always =
            path.split('/').any(|part| ALWAYS_PROTECTED.iter().any(|name| part.eq_ignore_ascii_case(name)));
        if always || self.spec_file.as_deref() == Some(&self.root.join(path)) {
            return Some(format!("{path} is protected: no run may change it"));
        }
        if locked(&self.locked).iter().any(|test| test.eq_ignore_ascii_case(path)) {
            return Some(format!(
                "{path} is one of the team's tests, which can't be changed; change the code that it tests"
            ));
        }
        self.specs_for(path).iter().find_map(|(spec, own_name)| {
            let pattern = spec.protection(own_name)?;
            Some(format!("{path} is protected by `{}` in sdd.yaml", pattern.as_str()))
        })
    }

    pub fn approval_rule(&self, path: &str) -> Option<ApprovalRule> {
        if path.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case(SETTINGS_FILE)) {
            return Some(SETTINGS_RULE.clone());
        }
        self.specs_for(path).iter().find_map(|(spec, own_name)| spec.approval_rule(own_name).cloned())
    }

    /// Returns each spec that has a say over `path`, with the name that the file has there.
    fn specs_for(&self, path: &str) -> Vec<(Arc<Spec>, String)> {
        let mut specs = Vec::new();
        if !path.starts_with("../") {
            specs.push((self.spec.clone(), path.to_owned()));
        }
        let file = path_of(path, &self.root);
        for folder in file.ancestors() {
            if let Some(spec) = self.other_specs.get(folder) {
                specs.extend(name_of(&file, folder, folder).map(|name| (spec.clone(), name)));
            }
        }
        specs
    }

    /// `None` for a file that is missing, is not text, holds secrets, or is reached by a link out of the project.
    pub fn read_for_prompt(&self, given: &str) -> Option<String> {
        let path = self.path(given).ok()?;
        if path.is_internal() || holds_secrets(given) || holds_secrets(path.as_str()) {
            return None;
        }
        let file = self.absolute(&path).metadata().ok()?;
        if !file.is_file() || file.len() > MAX_SHOWN_FILE_BYTES {
            return None;
        }
        self.read(&path).ok()?
    }

    /// Returns what each file of secrets holds, whether or not git ignores it.
    pub fn files_of_secrets(&self) -> Vec<Vec<u8>> {
        let mut contents = Vec::new();
        let mut folders = vec![self.top().to_owned()];
        while let Some(folder) = folders.pop() {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let name = entry.file_name();
                let name = name.to_string_lossy();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    if !["node_modules", ".git", ".frontagent"].contains(&&*name) && !is_output_name(&name) {
                        folders.push(entry.path());
                    }
                } else if (holds_secrets(&name) || name == ".yarnrc.yml") && entry.path().is_file() {
                    contents.extend(std::fs::read(entry.path()));
                }
            }
        }
        contents
    }

    /// `None` if there is no such file.
    pub fn read(&self, path: &ProjectPath) -> Result<Option<String>, WorkspaceError> {
        match std::fs::read_to_string(self.absolute(path)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            read => {
                read.map(Some).map_err(|error| WorkspaceError::Failed(format!("can't read {path}: {error}")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_spelling_of_a_path_is_its_real_one(
            parts in prop::collection::vec(prop::sample::select(vec!["..", ".", "", "src", "new", "link", "out"]), 0..6),
            separator in prop::sample::select(vec!["/", "\\"]),
        ) {
            let scratch = tempfile::tempdir().unwrap();
            std::fs::create_dir_all(scratch.path().join("app/src")).unwrap();
            std::os::unix::fs::symlink("src", scratch.path().join("app/link")).unwrap();
            std::os::unix::fs::symlink("..", scratch.path().join("app/out")).unwrap();
            let project = Project::open(&scratch.path().join("app"), None).unwrap();
            if let Ok(path) = project.path(&parts.join(separator)) {
                let absolute = project.absolute(&path);
                std::fs::create_dir_all(&absolute).unwrap();
                prop_assert_eq!(absolute.canonicalize().unwrap(), absolute);
                prop_assert!(!path.as_str().starts_with(['/', '.']));
            }
        }
    }
}
