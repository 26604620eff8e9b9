//! The keys of the project's translations.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::Guard;
use crate::constants::{Evaluator, Value};
use crate::paths::{extension, file_name, is_declarations, is_media, is_script, is_test};

const FOLDERS: [&str; 11] = [
    "internationalization",
    "locales",
    "locale",
    "lang",
    "langs",
    "languages",
    "i18n",
    "messages",
    "translations",
    "intl",
    "l10n",
];
const LANGUAGES: &str = "af am ar az be bg bn bs ca cn cs cy da de el en eo es et eu fa fi fr ga gl gu he hi hr hu hy id is it \
    ja jp ka kk km kn ko kr ku lo lt lv mk ml mn mr ms my nb ne nl nn no pa pl ps pt ro ru si sk sl sq sr sv sw ta te th tl tr \
    tw uk ur uz vi zh";
const PLURAL_ENDINGS: [&str; 9] =
    ["_one", "_other", "_zero", "_two", "_few", "_many", "_plural", "_0", "_ordinal_other"];
const DEFAULT_LANGUAGE_SETTINGS: [&str; 3] = ["fallbackLng", "fallbackLocale", "defaultLocale"];

/// The keys of one namespace in one language, each as a dotted path.
#[derive(Default)]
struct Catalogue {
    keys: BTreeSet<String>,
    /// Keys that start so may exist, as that part of the messages is computed.
    open: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Messages {
    /// By language and namespace. A file that is named after its language has the namespace "".
    catalogues: BTreeMap<(String, String), Catalogue>,
    /// The language that shows when another lacks a key. If it isn't known, a key of any language counts.
    pub(crate) default_language: Option<String>,
    /// A key that one namespace lacks may be looked up in another.
    has_fallback_namespace: bool,
    /// The app adds messages as it runs, from files that may lie anywhere.
    has_added: bool,
    /// The scripts that were read for it.
    pub(crate) sources: Vec<PathBuf>,
}

/// Returns the language and the namespace of a file of messages, such as `locales/en/cart.json`.
pub(crate) fn place_of(file: &str) -> Option<(String, String)> {
    let parts: Vec<_> = file.split('/').collect();
    let top = parts[..parts.len() - 1]
        .iter()
        .position(|folder| FOLDERS.contains(&folder.to_lowercase().trim_start_matches('_')))?;
    let without_extension = &file[..file.len() - extension(file).len()];
    let mut names: Vec<_> =
        without_extension.split('/').skip(top + 1).flat_map(|name| name.split('.')).collect();
    names.retain(|name| !["", "index"].contains(name) && !FOLDERS.contains(name));
    let Some(at) = names.iter().position(|name| is_language(name)) else {
        // Such as `english.json`. It counts for every language.
        return ["json", "yaml", "yml"].contains(&extension(file)).then(|| (String::new(), String::new()));
    };
    let language = names.remove(at);
    let namespace = if at < names.len() {
        names[at..].join(".")
    } else {
        names.last().copied().unwrap_or_default().to_owned()
    };
    Some((plain_language(language), namespace))
}

pub(crate) fn is_language(name: &str) -> bool {
    let Some((language, region)) = name.split_at_checked(2) else { return false };
    let is_region = region.is_empty()
        || region.len() <= 8 && (region.starts_with(['-', '_']) || !region.contains(char::is_lowercase));
    is_region && LANGUAGES.split_whitespace().any(|known| known == language)
}

fn plain_language(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}

/// Whether a script with this text may say where the messages are, or which language is the default.
pub(crate) fn may_configure(source: &str) -> bool {
    [
        "initReactI18next",
        "createI18n",
        "i18next.",
        "defineI18nConfig",
        "VueI18n(",
        "fallbackNS",
        "addResource",
        "mergeLocaleMessage",
    ]
    .iter()
    .chain(&DEFAULT_LANGUAGE_SETTINGS)
    .any(|word| source.contains(word))
}

impl Guard {
    pub(crate) fn messages(&self) -> &Messages {
        self.caches.references.messages.get_or_init(|| {
            let mut messages = Messages::default();
            let mut evaluator = Evaluator::new(self);
            let mut default_languages = BTreeSet::new();
            for file in self.files().iter().filter(|file| !is_test(file) && !is_declarations(file)) {
                let path = self.absolute(file);
                if !is_media(file)
                    && !["md", "mdx", "txt", "vue", "svelte", "astro", "html"].contains(&extension(file))
                    && let Some(place) = place_of(file)
                {
                    let exports = evaluator.exports_of(&path);
                    let catalogue = messages.catalogues.entry(place).or_default();
                    match (exports.get("default"), exports.whole_entries()) {
                        (Some(value), _) => catalogue.add("", value),
                        (None, Some(named)) => {
                            for (name, value) in named {
                                catalogue.add_export(name, value);
                            }
                        }
                        (None, None) => catalogue.add("", &Value::Unknown),
                    }
                } else if is_script(file) {
                    let module = self.module(&path);
                    if !may_configure(&module.source) {
                        continue;
                    }
                    messages.has_added |=
                        ["addResource", "mergeLocaleMessage"].iter().any(|way| module.source.contains(way));
                    messages.has_fallback_namespace |= module.source.contains("fallbackNS");
                    default_languages.extend(default_language_in(&module.source));
                    messages.add_inline(&evaluator.properties(&path, &["resources"]), true);
                    messages.add_inline(&evaluator.properties(&path, &["messages"]), false);
                }
            }
            messages.sources = evaluator.into_files();
            // In a workspace, one app's default language need not be another's.
            if default_languages.len() == 1 && self.own_packages().count() <= 1 {
                messages.default_language =
                    default_languages.pop_first().filter(|language| messages.is_whole_in(language));
            }
            messages
        })
    }
}

fn default_language_in(source: &str) -> Option<String> {
    DEFAULT_LANGUAGE_SETTINGS.iter().find_map(|setting| {
        let (_, after) = source.split_once(setting)?;
        let value = after.trim_start_matches([' ', ':', '=']).strip_prefix(['"', '\''])?;
        Some(plain_language(value.split(['"', '\'']).next()?))
    })
}

impl Catalogue {
    fn add(&mut self, key: &str, value: &Value) {
        let start = if key.is_empty() { String::new() } else { format!("{key}.") };
        match value {
            Value::Text(_) => {
                self.keys.insert(key.to_owned());
            }
            Value::List(items) => {
                self.keys.insert(key.to_owned());
                for (index, item) in items.iter().enumerate() {
                    // FormatJS may extract its messages as a list.
                    match item.get("id").and_then(Value::text) {
                        Some(id) if key.is_empty() => {
                            self.keys.insert(id.to_owned());
                        }
                        _ => self.add(&format!("{start}{index}"), item),
                    }
                }
            }
            Value::Object { entries, spreads } => {
                if !spreads.is_empty() {
                    self.open.push(start.clone());
                }
                for (name, inner) in entries {
                    self.add(&format!("{start}{name}"), inner);
                }
            }
            _ => {
                self.keys.insert(key.to_owned());
                self.open.push(start);
            }
        }
    }

    /// A named export may be the messages themselves, or one branch of them.
    fn add_export(&mut self, name: &str, value: &Value) {
        self.add("", value);
        self.add(name, value);
    }

    fn may_have(&self, key: &str) -> bool {
        let has_start = |start: String| {
            self.keys.range(start.clone()..).next().is_some_and(|next| next.starts_with(&start))
        };
        self.keys.contains(key)
            || PLURAL_ENDINGS.iter().any(|ending| self.keys.contains(&format!("{key}{ending}")))
            // A key may name a whole branch.
            || has_start(format!("{key}."))

            || self.open.iter().any(|start| key.starts_with(start))
    }
}

impl Messages {
    /// Adds the messages that a script gives by language, and for i18next then by namespace.
    fn add_inline(&mut self, settings: &[Value], has_namespaces: bool) {
        for setting in settings {
            let Value::Object { entries, .. } = setting else { continue };
            for (language, value) in entries.iter().filter(|(language, _)| is_language(language)) {
                let language = plain_language(language);
                // Messages that are gathered by code come from the files of that language.
                let Value::Object { entries: namespaces, .. } = value else { continue };
                if !has_namespaces {
                    let known = Value::Object { entries: namespaces.clone(), spreads: Vec::new() };
                    self.catalogues.entry((language, String::new())).or_default().add("", &known);
                    continue;
                }
                for (namespace, inner) in
                    namespaces.iter().filter(|(_, inner)| matches!(inner, Value::Object { .. }))
                {
                    self.catalogues.entry((language.clone(), namespace.clone())).or_default().add("", inner);
                }
            }
        }
    }

    /// A default language may have few messages or none, as its texts are the keys.
    fn is_whole_in(&self, language: &str) -> bool {
        let mut sizes = BTreeMap::<&str, usize>::new();
        for ((own, _), catalogue) in &self.catalogues {
            *sizes.entry(own).or_default() += catalogue.keys.len();
        }
        sizes.get(language).is_some_and(|size| sizes.values().all(|other| 2 * size >= *other))
    }

    /// Whether none were found, or there may be others.
    pub(crate) fn are_unknown(&self) -> bool {
        self.has_added || self.catalogues.values().all(|catalogue| catalogue.keys.is_empty())
    }

    fn in_namespace(&self, namespace: Option<&str>) -> impl Iterator<Item = (&str, &Catalogue)> {
        let is_known = namespace.is_some_and(|wanted| self.catalogues.keys().any(|(_, own)| own == wanted));
        let wanted =
            if is_known && !self.has_fallback_namespace { namespace.map(str::to_owned) } else { None };
        self.catalogues.iter().filter_map(move |((language, own), catalogue)| {
            let is_in_language = self
                .default_language
                .as_ref()
                .is_none_or(|default| default == language || language.is_empty());
            (is_in_language && wanted.as_ref().is_none_or(|wanted| wanted == own))
                .then_some((own.as_str(), catalogue))
        })
    }

    pub(crate) fn may_have(&self, namespace: Option<&str>, key: &str) -> bool {
        self.in_namespace(namespace).any(|(own, catalogue)| {
            // Files are often merged, each under its own name. And one file may hold a language's namespaces.
            let under_own_name = key.strip_prefix(own).and_then(|rest| rest.strip_prefix('.'));
            let under_file_name =
                key.strip_prefix(file_name(&own.replace('.', "/"))).and_then(|rest| rest.strip_prefix('.'));
            let mut outer = namespace.into_iter().chain(["translation", "common"]);
            catalogue.may_have(key)
                || !own.is_empty() && key == own
                || under_own_name.or(under_file_name).is_some_and(|rest| catalogue.may_have(rest))
                || own.is_empty() && outer.any(|outer| catalogue.may_have(&format!("{outer}.{key}")))
        })
    }

    /// Returns each key as code may write it, with no ending for a plural.
    pub(crate) fn keys(&self, namespace: Option<&str>) -> BTreeSet<String> {
        let mut keys = BTreeSet::new();
        for (own, catalogue) in self.in_namespace(namespace) {
            for key in &catalogue.keys {
                let key = PLURAL_ENDINGS.iter().find_map(|ending| key.strip_suffix(ending)).unwrap_or(key);
                keys.insert(key.to_owned());
                if namespace.is_none() && !own.is_empty() {
                    keys.insert(format!("{own}.{key}"));
                }
            }
        }
        keys
    }

    /// Whether the keys are mostly sentences, each of which shows as itself if it has no translation.
    pub(crate) fn has_texts_for_keys(&self) -> bool {
        let keys = || self.catalogues.values().flat_map(|catalogue| &catalogue.keys);
        3 * keys().filter(|key| key.contains(' ')).count() > keys().count()
    }
}
