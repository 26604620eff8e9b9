//! The project's files, ranked for a task by its words, by the routes and by the module graph.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use frontagent_guard::Outline;
use frontagent_llm::TokenBudget;
use heck::ToSnakeCase;
use regex::Regex;

use crate::context::Context;
use crate::limits::MAX_LISTED_FILES;

const ASSETS: &str = "png jpg jpeg gif webp avif ico svg woff woff2 ttf mp4 lock lockb map tsbuildinfo";
const ENTRIES: [&str; 6] = ["app", "main", "router", "routes", "layout", "__root"];
const FILLER: [&str; 12] =
    ["the", "and", "for", "with", "that", "add", "use", "from", "src", "new", "show", "make"];

const MOST_LISTED_ASSETS: usize = 30;

/// A file passes one part in this many of its score to those that it imports, and to those that import it.
const NEIGHBOUR_SHARE: f64 = 3.0;
/// A file that is named passes on no more than if it had this score.
const MOST_PASSED_SCORE: f64 = 60.0;

pub(crate) struct RankedFile {
    pub(crate) path: String,
    pub(crate) exports: Vec<String>,
    /// The task calls it, its route, something that it exports, or some text in it by name.
    pub(crate) is_named: bool,
    pub(crate) is_asset: bool,
    /// These are the first few.
    pub(crate) importers: Vec<String>,
    score: f64,
}

impl RankedFile {
    /// Returns the path and its first exports.
    fn line(&self) -> String {
        match &self.exports[..] {
            [] => self.path.clone(),
            exports => format!("{}: {}", self.path, exports[..exports.len().min(12)].join(", ")),
        }
    }
}

/// What a task points at.
struct Hints<'a> {
    task: &'a str,
    given: &'a [String],
    identifiers: HashSet<&'a str>,
    phrases: Vec<&'a str>,
    /// The pages of the routes that it names.
    pages: Vec<String>,
}

/// The most relevant come first: those given or named, those that share rare words with the task,
/// the neighbours of both, then entry points and what much of the project imports.
pub(crate) fn rank(context: &Context, task: &str, given: &[String]) -> Vec<RankedFile> {
    let hints = Hints {
        task,
        given,
        identifiers: task.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect(),
        phrases: phrases_in(task),
        pages: pages_named_in(context, task),
    };
    let paths = context.workspace.guard().files().clone();
    let outlines = context.workspace.guard().outlines();
    let mut files = Vec::new();
    for (path, outline) in paths.into_iter().zip(&outlines) {
        let name = file_name(&path);
        let ending = name.rsplit('.').next().unwrap_or(name);
        let is_asset = ASSETS.split(' ').any(|asset| asset == ending) || name.contains("-lock.");
        let mut file = RankedFile {
            score: standing(&path),
            exports: outline.exports.clone(),
            is_named: false,
            importers: Vec::new(),
            is_asset,
            path,
        };
        if let Some(weight) = weight_of_naming(context, &hints, &file) {
            file.is_named = true;
            file.score += weight;
        }
        files.push(file);
    }
    score_shared_words(&mut files, task);
    score_neighbours(&mut files, &outlines);

    // A skill's files come through `load_skill`, and the team's rules have their own place in a prompt.
    let root = &context.project().root;
    let skills: Vec<_> =
        context.library().all().filter_map(|skill| skill.path()?.parent()?.strip_prefix(root).ok()).collect();
    files.retain(|file| {
        file.is_named || !skills.iter().any(|folder| Path::new(&file.path).starts_with(folder))
    });
    files.retain(|file| {
        !frontagent_sdd::is_spec_name(&file.path) && !file.path.to_lowercase().ends_with("agents.md")
    });
    files.sort_by(|a, b| a.is_asset.cmp(&b.is_asset).then(b.score.total_cmp(&a.score)));
    files
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

/// Returns `None` if the task doesn't point at the file.
fn weight_of_naming(context: &Context, hints: &Hints, file: &RankedFile) -> Option<f64> {
    let path = file.path.as_str();
    let name = file_name(path);
    // An all-lowercase word is more likely English than an identifier.
    let is_called = |name: &str| name.contains(char::is_uppercase) && hints.identifiers.contains(name);
    if let Some(place) = hints.given.iter().position(|given| Path::new(path).starts_with(given)) {
        return Some(1_000.0 - place as f64);
    }
    if hints.task.contains(path) {
        return Some(200.0);
    }
    if hints.task.contains(name) && !name.starts_with("index.")
        || is_called(stem(path))
        || hints.pages.contains(&file.path)
    {
        return Some(100.0);
    }
    if file.exports.iter().any(|export| is_called(export)) {
        return Some(80.0);
    }
    if hints.phrases.is_empty() || file.is_asset {
        return None;
    }
    let text = context.project().read_for_prompt(path)?;
    hints.phrases.iter().any(|phrase| text.contains(phrase)).then_some(60.0)
}

/// Returns what a file is worth whatever the task.
fn standing(path: &str) -> f64 {
    // A global stylesheet holds the classes and colours that any new page should use.
    let is_central = ENTRIES.contains(&stem(path).to_lowercase().as_str())
        || path.ends_with(".css") && !path.contains(".module.");
    let depth = path.matches('/').count();
    let nearness_to_top = if depth == 0 { 0.0 } else { 1.0 / depth as f64 };
    if is_central { 4.0 + nearness_to_top } else { nearness_to_top }
}

/// A word counts for more, the fewer files have it.
fn score_shared_words(files: &mut [RankedFile], task: &str) {
    let task_words = words_of(task);
    let mut holders = HashMap::<String, Vec<usize>>::new();
    for (index, file) in files.iter().enumerate() {
        for word in words_of(&format!("{} {}", file.path, file.exports.join(" "))).intersection(&task_words) {
            holders.entry(word.clone()).or_default().push(index);
        }
    }
    for indices in BTreeMap::from_iter(holders).values() {
        let rarity = (1.0 + files.len() as f64 / indices.len() as f64).ln();
        for index in indices {
            files[*index].score += 2.0 * rarity;
        }
    }
}

/// A route's file often only imports the page, so a score travels two imports down, and one up.
fn score_neighbours(files: &mut [RankedFile], outlines: &[Outline]) {
    let index: HashMap<_, _> = files.iter().map(|file| file.path.clone()).zip(0..).collect();
    let mut imports = Vec::new();
    for (from, outline) in outlines.iter().enumerate() {
        let targets: HashSet<usize> =
            outline.imports.iter().filter_map(|path| index.get(path).copied()).collect();
        imports.extend(targets.into_iter().map(|to| (from, to)));
    }
    let passed = |score: f64| score.min(MOST_PASSED_SCORE) / NEIGHBOUR_SHARE;
    let mut from_importer = vec![0.0_f64; files.len()];
    let mut from_others = vec![0.0_f64; files.len()];
    for (from, to) in &imports {
        from_importer[*to] = from_importer[*to].max(passed(files[*from].score));
        from_others[*from] = from_others[*from].max(passed(files[*to].score));
    }
    for (from, to) in imports {
        from_others[to] = from_others[to].max(passed(from_importer[from]));
        let importer = files[from].path.clone();
        if files[to].importers.len() < MAX_LISTED_FILES {
            files[to].importers.push(importer);
        }
    }
    for (at, file) in files.iter_mut().enumerate() {
        file.score += from_importer[at].max(from_others[at]) + (file.importers.len() as f64).ln_1p() / 2.0;
    }
}

/// Returns the page's own file for each path such as `/cart` or "the cart page" in the task, and for `--url`.
fn pages_named_in(context: &Context, task: &str) -> Vec<String> {
    let words = task.split(|c: char| c.is_whitespace() || "\"'`,()".contains(c));
    let mut paths: Vec<_> = words
        .filter(|word| word.starts_with('/'))
        .map(|word| word.trim_end_matches('.').to_owned())
        .collect();
    paths.extend(context.options.url.as_deref().map(frontagent_verify::steps::local_path));
    let words: Vec<_> = task.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').collect();
    for pair in words.windows(2).filter(|pair| pair[1] == "page") {
        paths.push(format!("/{}", pair[0].to_lowercase()));
    }
    if paths.is_empty() {
        return paths;
    }
    let table = context.workspace.guard().routes();
    let routes = paths.iter().filter_map(|path| table.find(path)).filter(|route| !route.is_fallback);
    routes.filter_map(|route| route.files.first().cloned()).collect()
}

/// Lists as many files as fit, and the folders that hold most of the rest.
pub(crate) fn map(files: &[RankedFile], budget: &mut TokenBudget) -> String {
    let mut for_folders = budget.share(8);
    // Pictures and fonts come last, and a few of them show where the rest are.
    let listed = files.iter().filter(|file| !file.is_asset).count() + MOST_LISTED_ASSETS;
    let mut lines = budget.admit_lines(files.iter().take(listed).map(RankedFile::line));
    let rest = &files[lines.len()..];
    lines.sort_unstable();
    let mut folders = BTreeMap::<&str, usize>::new();
    for file in rest {
        let end = file.path.match_indices('/').take(3).last().map_or(0, |(at, _)| at + 1);
        *folders.entry(&file.path[..end]).or_default() += 1;
    }
    let mut folders = Vec::from_iter(folders);
    folders.sort_by_key(|(_, files)| Reverse(*files));
    let folders =
        for_folders.admit_lines(folders.into_iter().map(|(folder, files)| format!("./{folder} ({files})")));
    if !rest.is_empty() {
        lines.push(format!("and {} more, in such folders as {}", rest.len(), folders.join(", ")));
    }
    budget.regain(for_folders);
    format!("Files, with their exports:\n{}", lines.join("\n"))
}

/// Returns `cart` and `item` of `useCartItems`.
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
