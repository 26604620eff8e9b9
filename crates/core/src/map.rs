//! The project's files, ranked for a task.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::Regex;

use crate::limits::MAX_LISTED_FACTS;
use crate::model::Room;
use crate::session::Session;

const ASSETS: [&str; 16] = [
    "png",
    "jpg",
    "jpeg",
    "gif",
    "webp",
    "avif",
    "ico",
    "svg",
    "woff",
    "woff2",
    "ttf",
    "mp4",
    "lock",
    "lockb",
    "map",
    "tsbuildinfo",
];
const ENTRIES: [&str; 6] = ["app", "main", "router", "routes", "layout", "__root"];
const FILLER: [&str; 12] =
    ["the", "and", "for", "with", "that", "add", "use", "from", "src", "new", "show", "make"];

pub(crate) struct MappedFile {
    pub(crate) path: String,
    pub(crate) exports: Vec<String>,
    /// The task calls it, something that it exports, or some text in it by name.
    pub(crate) named: bool,
    pub(crate) is_asset: bool,
    /// The first few, of a file that is named.
    pub(crate) importers: Vec<String>,
    score: f64,
}

impl MappedFile {
    /// The path and its first exports.
    pub(crate) fn line(&self) -> String {
        match &self.exports[..] {
            [] => self.path.clone(),
            exports => format!("{}: {}", self.path, exports[..exports.len().min(12)].join(", ")),
        }
    }
}

impl Session {
    /// The most relevant first: those given or named, those that share rare words with the task,
    /// the neighbours of both, then entry points and what much of the project imports.
    pub(crate) fn ranked_files(&self, task: &str, given: &[String]) -> Vec<MappedFile> {
        let (paths, outlines) = {
            let guard = self.guard();
            (guard.files().clone(), guard.outlines())
        };
        let exact: HashSet<_> = task.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
        let (words, phrases) = (words_of(task), phrases_in(task));
        let (mut files, mut shared_words, mut spread) =
            (Vec::new(), Vec::new(), HashMap::<String, f64>::new());
        for (path, outline) in paths.iter().zip(&outlines) {
            let name = path.rsplit('/').next().unwrap_or(path);
            let stem = name.split('.').next().unwrap_or(name);
            let is_asset =
                ASSETS.contains(&name.rsplit('.').next().unwrap_or(name)) || name.contains("-lock.");
            // An all-lowercase word is more likely English than an identifier.
            let is_called = |name: &str| name.contains(char::is_uppercase) && exact.contains(name);
            let holds_phrase = || {
                self.project
                    .read_for_prompt(path)
                    .is_some_and(|text| phrases.iter().any(|phrase| text.contains(phrase)))
            };
            let place = given.iter().position(|given| Path::new(path).starts_with(given));
            let weight = match () {
                () if place.is_some() => 1_000.0 - place.unwrap_or_default() as f64,
                () if task.contains(path.as_str()) => 200.0,
                () if task.contains(name) && !name.starts_with("index.") || is_called(stem) => 100.0,
                () if outline.exports.iter().any(|export| is_called(export)) => 80.0,
                () if !phrases.is_empty() && !is_asset && holds_phrase() => 60.0,
                () => 0.0,
            };
            let shared: Vec<_> = words_of(&format!("{path} {}", outline.exports.join(" ")))
                .intersection(&words)
                .cloned()
                .collect();
            shared.iter().for_each(|word| *spread.entry(word.clone()).or_default() += 1.0);
            shared_words.push(shared);
            let depth = path.matches('/').count();
            // A global stylesheet holds the classes and colours that any new page should use.
            let is_central = ENTRIES.contains(&stem.to_lowercase().as_str())
                || name.ends_with(".css") && !name.contains(".module.");
            let standing =
                if is_central { 4.0 } else { 0.0 } + if depth == 0 { 0.0 } else { 1.0 / depth as f64 };
            files.push(MappedFile {
                path: path.clone(),
                exports: outline.exports.clone(),
                named: weight > 0.0,
                is_asset,
                importers: Vec::new(),
                score: weight + standing,
            });
        }
        for (file, shared) in files.iter_mut().zip(shared_words) {
            file.score +=
                shared.iter().map(|word| 2.0 * (1.0 + paths.len() as f64 / spread[word]).ln()).sum::<f64>();
        }

        let index: HashMap<_, _> = paths.iter().zip(0..).collect();
        let (mut nearness, mut importers) = (vec![0.0_f64; files.len()], vec![0.0_f64; files.len()]);
        for (from, outline) in outlines.iter().enumerate() {
            for to in outline.imports.iter().filter_map(|import| index.get(import).copied()) {
                importers[to] += 1.0;
                let importer = files[from].path.clone();
                if files[to].named
                    && files[to].importers.len() < MAX_LISTED_FACTS
                    && !files[to].importers.contains(&importer)
                {
                    files[to].importers.push(importer);
                }
                nearness[to] = nearness[to].max(files[from].score);
                nearness[from] = nearness[from].max(files[to].score);
            }
        }
        for (at, file) in files.iter_mut().enumerate() {
            file.score += nearness[at].min(60.0) / 3.0 + importers[at].ln_1p() / 2.0;
        }
        // A skill's files come through `load_skill`.
        let skills: Vec<_> = self
            .library()
            .all()
            .filter_map(|skill| skill.path()?.parent()?.strip_prefix(&self.project.root).ok())
            .collect();
        files.retain(|file| {
            file.named || !skills.iter().any(|folder| Path::new(&file.path).starts_with(folder))
        });
        files.retain(|file| {
            !frontagent_sdd::is_spec_name(&file.path) && !file.path.to_lowercase().ends_with("agents.md")
        });
        files.sort_by(|a, b| a.is_asset.cmp(&b.is_asset).then(b.score.total_cmp(&a.score)));
        files
    }
}

/// As many files as fit, and the folders that hold most of the rest.
pub(crate) fn for_prompt(files: &[MappedFile], room: &mut Room) -> String {
    let mut for_folders = room.share(8);
    let mut lines: Vec<_> = files.iter().map(MappedFile::line).take_while(|line| room.admits(line)).collect();
    let rest = &files[lines.len()..];
    lines.sort_unstable();
    let mut folders = BTreeMap::<&str, usize>::new();
    for file in rest {
        let end = file.path.match_indices('/').take(3).last().map_or(0, |(at, _)| at + 1);
        *folders.entry(&file.path[..end]).or_default() += 1;
    }
    let mut folders: Vec<_> = folders.into_iter().collect();
    folders.sort_by_key(|(_, files)| Reverse(*files));
    let folders = folders.into_iter().map(|(folder, files)| format!("./{folder} ({files})"));
    let folders: Vec<_> = folders.take_while(|folder| for_folders.admits(folder)).collect();
    lines.extend(
        (!rest.is_empty())
            .then(|| format!("and {} more, in such folders as {}", rest.len(), folders.join(", "))),
    );
    room.regain(for_folders);
    format!("Files, with their exports:\n{}", lines.join("\n"))
}

/// `cart` and `item` of `useCartItems`.
fn words_of(text: &str) -> HashSet<String> {
    let snake = text.replace(|c: char| !c.is_ascii(), " ").to_snake_case();
    let words = snake.split('_').filter(|word| word.len() > 2 && !FILLER.contains(word));
    words
        .map(|word| word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word).to_owned())
        .collect()
}

/// What the task quotes, or writes Like This, is most often text on a page.
fn phrases_in(task: &str) -> Vec<&str> {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"["“「]([^"“”「」\n]{2,80})["”」]| ([A-Z][a-z]+(?: [A-Z][a-z]+)+)"#).expect("valid")
    });
    QUOTED
        .captures_iter(task)
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
        .filter(|phrase| phrase.len() > 5)
        .take(8)
        .collect()
}

impl Session {
    /// The files that the task gives by their whole paths: those that exist, and those that don't.
    pub(crate) fn spelled_out(&self) -> (Vec<&str>, Vec<&str>) {
        let words = self.task.text.split(|c: char| !c.is_ascii_alphanumeric() && !"/._-@$+[]".contains(c));
        let is_path = |word: &&str| {
            let folder = word
                .split_once('/')
                .map(|(folder, _)| folder)
                .filter(|folder| !folder.is_empty() && *folder != "..");
            Path::new(word).extension().is_some()
                && folder.is_some_and(|folder| self.project.root.join(folder).is_dir())
        };
        let paths = words.map(|word| word.trim_start_matches("./").trim_end_matches('.')).filter(is_path);
        paths
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .partition(|path| self.project.root.join(path).exists())
    }
}
