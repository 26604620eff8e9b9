//! What a Tailwind plugin may add. It is never run, so any name that its code spells out is taken to exist.

use std::path::{Path, PathBuf};

use frontagent_text::head;
use heck::ToLowerCamelCase;
use rustc_hash::FxHashSet;

use super::config::NAMESPACES;
use crate::limits::MAX_PLUGIN_FILES;
use crate::{Guard, package_name};

/// About as much as the arguments of one call take.
const CALL_BYTES: usize = 1_500;

pub(super) enum PluginSource {
    /// The plugin is this file and all that it imports.
    Entry(PathBuf),
    /// It is written in a config, or gets its options there.
    Config(String),
    /// It is a Tailwind that is newer than our table, and may have more utilities.
    Compiler(String),
}

#[derive(Default)]
pub(super) struct Plugin {
    words: FxHashSet<String>,
    /// The words that stand as an object's keys, as the roots of its utilities do.
    keys: FxHashSet<String>,
    /// Those of them that stand right after a call that adds utilities with values.
    roots: FxHashSet<String>,
    /// Some of its code could not be read.
    is_unread: bool,
}

impl Plugin {
    pub(super) fn read(guard: &Guard, source: &PluginSource) -> Self {
        let mut plugin = Self::default();
        match source {
            PluginSource::Config(text) => {
                plugin.add_words(text);
                // The config's own theme has been read exactly.
                plugin.keys.remove("extend");
            }
            PluginSource::Compiler(text) => {
                plugin.add_words(text);
                plugin.keys.clear();
                plugin.roots.clear();
                plugin.words.remove("theme");
            }
            PluginSource::Entry(entry) => plugin.add_files(guard, entry),
        }
        plugin
    }

    fn add_files(&mut self, guard: &Guard, entry: &Path) {
        let mut seen = FxHashSet::from_iter([entry.to_owned()]);
        let mut waiting = vec![entry.to_owned()];
        while let Some(file) = waiting.pop() {
            let text = if seen.len() > MAX_PLUGIN_FILES { None } else { guard.text_of(&file) };
            let Some(text) = text else {
                self.is_unread = true;
                return;
            };
            self.add_words(&text);
            for specifier in specifiers_in(&text) {
                let package = package_name(specifier).unwrap_or_default();
                let is_tooling = package == "tailwindcss"
                    || package.starts_with("postcss")
                    || package.starts_with("lodash");
                if !is_tooling
                    && let Some(imported) = guard.resolvers.code(&file, specifier)
                    && seen.insert(imported.clone())
                {
                    waiting.push(imported);
                }
            }
        }
    }

    fn add_words(&mut self, text: &str) {
        self.words.extend(
            FxHashSet::<_>::from_iter(text.split(|letter| !is_name_part(letter)))
                .into_iter()
                .map(str::to_owned),
        );
        self.keys.extend(keys_in(text));
        for after_call in text.split("matchUtilities").skip(1) {
            self.roots.extend(keys_in(head(after_call, CALL_BYTES)));
        }
    }

    /// Whether it spells out `name`, or a start of it that a computed piece follows or that is one of `roots`.
    fn may_add(&self, name: &str, roots: Option<&FxHashSet<String>>) -> bool {
        let has_start = |(at, _): (usize, &str)| {
            self.words.contains(&name[..=at]) || roots.is_some_and(|roots| roots.contains(&name[..at]))
        };
        self.is_unread || self.words.contains(name) || name.match_indices('-').any(has_start)
    }

    /// A built-in root such as `opacity` is a key wherever the plugin sets that property, which adds nothing to it.
    pub(super) fn may_add_utility(&self, utility: &str, has_built_in_root: bool) -> bool {
        let adds_values = self.words.contains("matchUtilities") || self.words.contains("matchComponents");
        let roots = if has_built_in_root { &self.roots } else { &self.keys };
        self.may_add(utility, adds_values.then_some(roots))
    }

    pub(super) fn may_add_variant(&self, variant: &str) -> bool {
        let adds_values = self.words.contains("matchVariant");
        let name = if variant.starts_with('@') && adds_values { "@" } else { variant };
        let adds_any = adds_values || self.words.contains("addVariant") || self.words.contains("screens");
        // The typography plugin names `not-prose` so, which is a class.
        if variant.starts_with("not-") {
            return self.is_unread || self.words.contains(variant);
        }
        self.is_unread || adds_any && self.may_add(name, adds_values.then_some(&self.words))
    }

    pub(super) fn may_add_colour(&self, family: &str) -> bool {
        self.words.contains("theme") && self.words.contains("colors") && self.words.contains(family)
    }

    /// `namespace` is the theme's, such as `--radius`.
    pub(super) fn may_add_to_theme(&self, namespace: &str, key: &str) -> bool {
        let name = namespace.trim_start_matches('-');
        let renamed = NAMESPACES.iter().filter(|(_, new)| *new == name).map(|(old, _)| (*old).to_owned());
        let mut sections = renamed.chain([name.to_lower_camel_case(), "spacing".to_owned()]);
        self.keys.contains("extend")
            && self.keys.contains(key)
            && sections.any(|section| self.keys.contains(&section))
    }

    pub(super) fn may_set(&self, variable: &str) -> bool {
        let has_start = |(at, _): (usize, &str)| at > 1 && self.words.contains(&variable[..=at]);
        self.is_unread || self.words.contains(variable) || variable.match_indices('-').any(has_start)
    }
}

/// A plugin may call `require` anywhere, where the guard's reading of a package sees only its top level.
fn specifiers_in(text: &str) -> impl Iterator<Item = &str> {
    let starts = ["require(", "from ", "from"].into_iter().flat_map(|lead| text.split(lead).skip(1));
    starts.filter_map(|rest| rest.strip_prefix(['"', '\''])?.split(['"', '\'']).next())
}

fn is_name_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-_@".contains(letter)
}

fn keys_in(text: &str) -> impl Iterator<Item = String> {
    let key = |before: &'_ str| {
        before.trim_end_matches(['"', '\'']).rsplit(|letter| !is_name_part(letter)).next().map(str::to_owned)
    };
    text.split(':').filter_map(key)
}
