//! The files of a project, each known by its content.

use std::collections::{BTreeMap, HashSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::generated::{is_generated, is_output_name};
use frontagent_mcp_kit::monorepo::top_of;

use crate::entry_points::entry_points;
use crate::limits::{MAX_HASHED_FILE_BYTES, MAX_IGNORED_FILES};

/// Each HTML report starts so. One that is saved in the project is then no page of it, and no change to it.
pub const REPORT_START: &str = "<!-- A report by FrontAgent -->";

const NEVER_LISTED: [&str; 3] = [".git", ".frontagent", "node_modules"];

/// In a workspace of several packages it holds them all, as the project may import any of them.
#[derive(Debug, Clone)]
pub struct Tree {
    /// The workspace's top, or else the project's own folder.
    pub(crate) top: PathBuf,
    /// The project's place under the top, such as `apps/web/`.
    pub(crate) prefix: String,
    /// By their paths from the top.
    pub(crate) files: BTreeMap<String, Entry>,
    /// Each `node_modules`, by its path from the top.
    pub(crate) package_folders: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    /// Where its content is.
    pub(crate) source: PathBuf,
    /// The mode that it is to have, where that is not the source's own.
    pub(crate) mode: Option<u32>,
    pub(crate) hash: String,
    /// False for a file that git ignores, which may change with no change to the app. A `.env` always counts.
    pub(crate) counts: bool,
}

impl Entry {
    /// `None` if there is no file or link there, or only one of our reports.
    pub(crate) fn of(source: PathBuf, counts: bool) -> Option<Self> {
        let metadata = source.symlink_metadata().ok()?;
        let hash = if metadata.is_symlink() {
            format!("link {}", source.read_link().ok()?.display())
        } else if !metadata.is_file() {
            return None;
        } else if metadata.len() > MAX_HASHED_FILE_BYTES {
            stamp_of(&metadata)
        } else {
            let content = std::fs::read(&source).ok()?;
            if content.starts_with(REPORT_START.as_bytes()) {
                return None;
            }
            content_hash(&content)
        };
        Some(Self { source, mode: None, hash, counts })
    }
}

pub(crate) fn stamp_of(metadata: &Metadata) -> String {
    format!("{} {:?}", metadata.len(), metadata.modified().ok())
}

impl Tree {
    pub(crate) fn empty(root: &Path) -> Self {
        let top = top_of(root);
        let prefix = root
            .strip_prefix(&top)
            .into_iter()
            .flatten()
            .map(|part| format!("{}/", part.display()))
            .collect();
        Self { top, prefix, files: BTreeMap::new(), package_folders: Vec::new() }
    }

    /// `root` must be canonical.
    pub fn read(root: &Path) -> Self {
        let mut tree = Self::empty(root);
        let unignored = unignored_paths(&tree.top);

        let mut ignored_files = 0;
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            for entry in tree.top.join(&folder).read_dir().into_iter().flatten().flatten() {
                let Ok(name) = entry.file_name().into_string() else { continue };
                let path = format!("{folder}{name}");
                let counts = unignored.contains(&entry.path()) || name.starts_with(".env");
                if name == "node_modules" {
                    tree.package_folders.push(path);
                } else if NEVER_LISTED.contains(&name.as_str())
                    || !counts && (ignored_files >= MAX_IGNORED_FILES || tree.is_rebuilt(&folder, &name))
                {
                    continue;
                } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push(path + "/");
                } else if let Some(file) = Entry::of(entry.path(), counts) {
                    ignored_files += usize::from(!counts);
                    tree.files.insert(path, file);
                }
            }
        }
        tree.package_folders.sort();
        tree
    }

    /// Whether an ignored path is output that a copy makes for itself. What a package offers to the others is not.
    fn is_rebuilt(&self, folder: &str, name: &str) -> bool {
        let is_offered = || {
            let manifest = std::fs::read_to_string(self.top.join(folder).join("package.json"));
            let entries = entry_points(&manifest.unwrap_or_default());
            !folder.is_empty() && entries.iter().any(|entry| entry.split('/').next() == Some(name))
        };
        let is_generated_source =
            name.contains("generated") || name.ends_with(".ts") || name.ends_with(".js");
        is_output_name(name) && !is_generated_source && !is_offered()
    }

    /// It is the same for two trees exactly if their code, the other files that count and the installed packages are the same.
    pub fn id(&self) -> String {
        let mut listing = self.packages_stamp() + &self.prefix;
        // Code that git ignores, such as a generated client or a sibling's build, is run all the same.
        let is_code = |path: &str| {
            [".js", ".mjs", ".jsx", ".ts", ".tsx", ".css"].iter().any(|ending| path.ends_with(ending))
                && !path.ends_with(".d.ts")
        };
        for (path, entry) in self.files.iter().filter(|(path, entry)| entry.counts || is_code(path)) {
            listing.extend([path, "\0", &entry.hash, "\0"]);
        }
        content_hash(listing.as_bytes())
    }

    /// Whether `later` has the same files, apart from what tools have generated meanwhile.
    pub fn is_still(&self, later: &Self) -> bool {
        let is_kept = |tree: &Self, other: &Self| {
            let mut own = tree.files.iter().filter(|(path, entry)| entry.counts && !is_generated(path));
            own.all(|(path, entry)| other.files.get(path).is_some_and(|same| same.hash == entry.hash))
        };
        is_kept(self, later) && is_kept(later, self)
    }

    /// It changes with each install.
    pub(crate) fn packages_stamp(&self) -> String {
        let mut stamps = Vec::new();
        for folder in &self.package_folders {
            for entry in self.top.join(folder).read_dir().into_iter().flatten().flatten() {
                if !is_cache(&entry.file_name().to_string_lossy()) {
                    let stamp = entry.metadata().map(|metadata| stamp_of(&metadata)).unwrap_or_default();
                    stamps.push(format!("{folder} {} {stamp}", entry.file_name().display()));
                }
            }
        }
        stamps.sort();
        content_hash(stamps.concat().as_bytes())
    }

    /// `path` is from the project's folder, as are all that this type takes and gives.
    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(&self.key_of(path))
    }

    pub fn text(&self, path: &str) -> Option<String> {
        std::fs::read_to_string(&self.files.get(&self.key_of(path))?.source).ok()
    }

    /// Those inside the project that count.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files
            .iter()
            .filter(|(_, entry)| entry.counts)
            .filter_map(|(path, _)| path.strip_prefix(&self.prefix))
    }

    /// Returns those that count in all of the monorepo.
    pub fn paths_with_siblings(&self) -> Vec<String> {
        let counted = self.files.iter().filter(|(_, entry)| entry.counts);
        counted.map(|(path, _)| self.in_project(path)).collect()
    }

    /// Returns the files that an entry point stands for, given by its path from the top. It may lack its ending.
    pub(crate) fn files_matching<'a>(&'a self, entry: &'a str) -> impl Iterator<Item = &'a Entry> {
        let (start, end) = entry.split_once('*').unwrap_or((entry, ""));
        let alike = self.files.range(start.to_owned()..).take_while(move |(path, _)| path.starts_with(start));
        alike.filter(move |(path, _)| path.ends_with(end)).map(|(_, file)| file)
    }

    /// Returns the same files, as the package in `folder` names them.
    pub fn seen_from(&self, folder: &str) -> Self {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        Self { prefix, ..self.clone() }
    }

    /// Returns the project's path from the top, which is empty for the top itself.
    pub fn folder(&self) -> &str {
        self.prefix.trim_end_matches('/')
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// The path from the top.
    pub(crate) fn key_of(&self, path: &str) -> String {
        if path.starts_with("../") {
            path.trim_start_matches("../").to_owned()
        } else {
            format!("{}{path}", self.prefix)
        }
    }

    pub(crate) fn in_project(&self, path_from_top: &str) -> String {
        match path_from_top.strip_prefix(&self.prefix) {
            Some(inside) => inside.to_owned(),
            None => "../".repeat(self.prefix.matches('/').count()) + path_from_top,
        }
    }
}

/// A folder in `node_modules` that tools write as they run.
pub(crate) fn is_cache(name: &str) -> bool {
    name.starts_with(".vite") || [".cache", ".tmp", ".astro", ".vue-global-types", "$app"].contains(&name)
}

fn unignored_paths(top: &Path) -> HashSet<PathBuf> {
    let is_in_repository = top.ancestors().any(|folder| folder.join(".git").exists());
    let mut walk = ignore::WalkBuilder::new(top);
    walk.hidden(false).ignore(false).require_git(is_in_repository).parents(is_in_repository);
    walk.filter_entry(|entry| !NEVER_LISTED.iter().any(|name| entry.file_name() == *name));
    walk.build().flatten().map(ignore::DirEntry::into_path).collect()
}
