//! What the checks of one verify share: the project, its change, the places where commands run, and the stored results.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};

use frontagent_guard::Guard;
use frontagent_mcp_kit::file::is_lockfile;
use frontagent_mcp_kit::locked;
use frontagent_mcp_kit::monorepo::Monorepo;
use frontagent_text::single_spaced;
use frontagent_workspace::{Change, PackageChange, Scan, Store, Tree, WorkspaceError, originals_in_git};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::places::{Places, Side, off_thread};
use crate::{Base, Check, Locator, Options, Progress, ServerPool, judged_by};

/// The fields of a result that can hold a page's or a command's words.
const WORDED_FIELDS: [&str; 10] =
    ["message", "detail", "changes", "notes", "why", "held_writes", "page", "path", "route", "name"];
const SOURCE_ENDINGS: &str = "js jsx mjs ts tsx vue svelte astro html md mdx json yaml yml toml css";

pub(crate) struct Context<'a> {
    pub(crate) options: &'a Options,
    pub(crate) scan: Scan,
    pub(crate) guard: Arc<Guard>,
    pub(crate) change: Arc<Change>,
    pub(crate) places: Places<'a>,
    pub(crate) store: Arc<Store>,
    pub(crate) locator: Locator,
    /// Another package of the monorepo imports this one.
    pub(crate) is_used_by_others: bool,
    pub(crate) tree_id: String,
    pub(crate) base_id: Option<String>,
    on_progress: &'a (dyn Fn(Progress) + Sync),
    /// Each pass with its key, to be stored if the project is still as it was.
    passes: Mutex<Vec<(String, Value)>>,
    old_faulty_files: Mutex<BTreeSet<String>>,
    logs: Mutex<BTreeMap<Check, String>>,
    source_texts: [OnceLock<String>; 2],
    changed_text: OnceLock<String>,
}

impl<'a> Context<'a> {
    /// Opens the project at `options.root` alone, even if it is one package of many.
    pub(crate) async fn open(
        options: &'a Options,
        pool: &'a ServerPool,
        store: Store,
    ) -> Result<Self, WorkspaceError> {
        let monorepo = Monorepo::around(&options.root);
        let change = read_change(options, &store).await?;
        let part = PackageChange::of(&options.root, monorepo.as_ref(), change);
        Self::new(options, monorepo.as_ref(), part, Arc::new(store), pool, &|_| {})
    }

    pub(crate) fn new(
        options: &'a Options,
        monorepo: Option<&Monorepo>,
        part: PackageChange,
        store: Arc<Store>,
        pool: &'a ServerPool,
        on_progress: &'a (dyn Fn(Progress) + Sync),
    ) -> Result<Self, WorkspaceError> {
        let change = Arc::new(part.change);
        let guard = Arc::new(Guard::new(&options.root, options.spec.clone()).within(change.tree.top()));
        let scan = judged_by::scan(options, &options.root, monorepo, &guard, change.base.as_ref())?;
        Ok(Self {
            tree_id: change.tree.id(),
            base_id: change.base.as_ref().map(Tree::id),
            places: Places::new(options, pool, &scan, change.clone(), part.builds, store.folder("copies")),
            locator: Locator::new(&options.root),
            is_used_by_others: part.is_used,
            passes: Mutex::default(),
            old_faulty_files: Mutex::default(),
            logs: Mutex::default(),
            source_texts: Default::default(),
            changed_text: OnceLock::new(),
            options,
            scan,
            guard,
            change,
            store,
            on_progress,
        })
    }

    pub(crate) fn tell(&self, progress: Progress) {
        (self.on_progress)(progress);
    }

    pub(crate) fn tree_of(&self, side: Side) -> Option<&Tree> {
        match side {
            Side::Tree => Some(&self.change.tree),
            Side::Base => self.change.base.as_ref(),
        }
    }

    pub(crate) fn stored<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        if self.options.fresh { None } else { self.store.get(key) }
    }

    /// A result that is no pass takes the place of a stored one, so that it is tried again.
    pub(crate) fn note_result(&self, key: String, result: &impl Serialize, is_pass: bool) {
        self.store.forget(&key);
        if is_pass && self.options.server.is_none() {
            locked(&self.passes).push((key, serde_json::json!(result)));
        }
    }

    /// A pass says nothing of these files if one of them was saved while the checks ran.
    pub(crate) async fn store_passes(&self) {
        let passes = std::mem::take(&mut *locked(&self.passes));
        if passes.is_empty() {
            return;
        }
        let change = self.change.clone();
        let root = self.options.root.clone();
        if off_thread(move || change.tree.is_still(&Tree::read(&root))).await {
            for (key, result) in passes {
                self.store.put(&key, &result);
            }
        }
    }

    pub(crate) fn note_old_faults(&self, files: impl IntoIterator<Item = String>) {
        locked(&self.old_faulty_files).extend(files);
    }

    pub(crate) fn old_faulty_files(&self) -> BTreeSet<String> {
        locked(&self.old_faulty_files).clone()
    }

    /// Keeps what a failed check has to show beside its problems.
    pub(crate) fn note_log(&self, check: Check, text: &str) {
        let text = self.hide(text);
        let mut logs = locked(&self.logs);
        let log = logs.entry(check).or_default();
        if !log.contains(&text) {
            log.push_str(&text);
            log.push('\n');
        }
    }

    pub(crate) fn take_logs(&self) -> BTreeMap<Check, String> {
        std::mem::take(&mut *locked(&self.logs))
    }

    /// All of one side's source in one text, with single spaces. It is read only if a judgement needs it.
    pub(crate) fn source_text(&self, side: Side) -> &str {
        self.source_texts[side as usize].get_or_init(|| {
            let Some(tree) = self.tree_of(side) else { return String::new() };
            let is_source = |path: &&str| {
                let ending = path.rsplit('.').next().unwrap_or_default();
                (path.contains(".env") || SOURCE_ENDINGS.split(' ').any(|known| known == ending))
                    && !is_lockfile(path)
            };
            tree.paths_with_siblings()
                .iter()
                .map(String::as_str)
                .filter(is_source)
                .filter_map(|path| tree.text(path))
                .map(|text| single_spaced(&text) + " ")
                .collect()
        })
    }

    /// The changed files as they are now, in the same form.
    pub(crate) fn changed_text(&self) -> &str {
        self.changed_text.get_or_init(|| {
            let texts = self.change.files.iter().filter_map(|file| self.change.tree.text(file));
            texts.map(|text| single_spaced(&text) + " ").collect()
        })
    }

    /// `result` with the values of the settings' variables hidden, as one may be a password.
    pub(crate) fn redacted<T: Serialize + DeserializeOwned>(&self, result: T) -> T {
        if self.options.variables.is_empty() {
            return result;
        }
        let mut json = serde_json::json!(result);
        self.redact(&mut json, false);
        serde_json::from_value(json).unwrap_or(result)
    }

    fn redact(&self, value: &mut Value, is_worded: bool) {
        match value {
            Value::String(text) if is_worded => *text = self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact(item, is_worded)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.redact(field, WORDED_FIELDS.contains(&name.as_str()));
                }
            }
            _ => {}
        }
    }

    pub(crate) fn holds_a_variable(&self, value: &impl Serialize) -> bool {
        let json = serde_json::json!(value).to_string();
        self.hide(&json) != json
    }

    pub(crate) fn hide(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (name, value) in self.options.variables.iter().filter(|(_, value)| !value.is_empty()) {
            let in_url: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
            let in_json = serde_json::json!(value).to_string();
            for spelling in [value, &in_url, in_json.trim_matches('"')] {
                text = text.replace(spelling, &format!("<{name}>"));
            }
        }
        text
    }
}

pub(crate) async fn read_change(options: &Options, store: &Store) -> Result<Change, WorkspaceError> {
    let root = options.root.clone();
    let base = options.base.clone();
    let folder = store.folder("originals");
    off_thread(move || {
        let originals = match base {
            Base::None => None,
            Base::Git { since } => originals_in_git(&root, since.as_deref(), &folder)?,
            Base::Recorded(originals) | Base::Originals(originals) => Some(originals),
        };
        Ok(Change::new(Tree::read(&root), originals.as_ref()))
    })
    .await
}

/// Whether `source` has `text` as a whole string.
pub(crate) fn quotes(source: &str, text: &str) -> bool {
    ['"', '\'', '`'].iter().any(|quote| source.contains(&format!("{quote}{text}{quote}")))
}
