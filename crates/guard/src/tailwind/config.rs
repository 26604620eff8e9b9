//! Reading a `tailwind.config.js` into a theme.

use std::collections::BTreeMap;
use std::path::Path;

use heck::ToKebabCase;

use super::Tailwind;
use super::plugin::PluginSource;
use super::theme::{Theme, Token};
use crate::Guard;
use crate::constants::{Evaluator, Value};
use crate::limits::MAX_THEME_DEPTH;

/// The sections of a config that version 4 knows by another name.
pub(super) const NAMESPACES: [(&str, &str); 13] = [
    ("colors", "color"),
    ("screens", "breakpoint"),
    ("animation", "animate"),
    ("aspectRatio", "aspect"),
    ("borderRadius", "radius"),
    ("boxShadow", "shadow"),
    ("boxShadowColor", "box-shadow-color"),
    ("containers", "container"),
    ("fontFamily", "font"),
    ("fontSize", "text"),
    ("letterSpacing", "tracking"),
    ("lineHeight", "leading"),
    ("transitionTimingFunction", "ease"),
];

/// By section, the values that make it up, each with whether it is Tailwind's own.
#[derive(Default)]
struct Sections {
    base: BTreeMap<String, (Value, bool)>,
    extensions: BTreeMap<String, Vec<Value>>,
}

impl Tailwind {
    /// Returns `None` if so much of it is computed that any class may exist.
    pub(super) fn add_config(&mut self, guard: &Guard, file: &Path) -> Option<()> {
        let mut evaluator = Evaluator::new(guard);
        let mut sections = Sections::default();
        if !self.is_version_4() {
            let colors = evaluator.default_export(&self.folder.join("src/public/colors.js"));
            evaluator.provide("colors", colors.clone());
            evaluator.provide("tailwindcss/colors", colors);
            let stub =
                if self.version < (3, 3) { "stubs/defaultConfig.stub.js" } else { "stubs/config.full.js" };
            let defaults = evaluator.default_export(&self.folder.join(stub));
            let theme = defaults.get("theme")?;
            for (name, value) in theme.whole_entries()? {
                sections.base.insert(name.clone(), (value.clone(), true));
            }
            evaluator.provide("tailwindcss/defaultTheme", theme.clone());
        }
        let config = evaluator.default_export(file);
        let plugins_before = self.plugin_sources.len();
        self.add_settings(guard, &config, &mut sections)?;

        let own_files = evaluator.into_files().into_iter().filter(|read| !read.starts_with(&self.folder));
        let own_files = Vec::from_iter(own_files);
        if self.plugin_sources.len() > plugins_before {
            let texts = own_files.iter().filter_map(|read| guard.text_of(read));
            self.plugin_sources.push(PluginSource::Config(texts.collect()));
        }
        self.sources.extend(own_files);
        let mut theme = sections.theme(self.is_version_4());
        if [(4, 0), (4, 1)].contains(&self.version) {
            theme.add_hyphenated_names();
        }
        self.theme.merge(theme);
        Some(())
    }

    fn add_settings(&mut self, guard: &Guard, config: &Value, sections: &mut Sections) -> Option<()> {
        config.whole_entries()?;
        if let Some(presets) = config.get("presets") {
            for preset in presets.items()?.iter().rev() {
                self.add_settings(guard, preset, sections)?;
            }
        }
        if config.get("separator").is_some() {
            return None;
        }
        if let Some(prefix) = config.get("prefix") {
            prefix.text()?.clone_into(&mut self.prefix);
        }
        self.has_safelist |= config.get("safelist").is_some();
        if let Some(plugins) = config.get("plugins") {
            for plugin in plugins.items()? {
                self.plugin_sources.push(match plugin {
                    Value::Package { from, specifier } if !specifier.starts_with("tailwindcss/") => {
                        PluginSource::Entry(guard.resolvers.code(from, specifier)?)
                    }
                    _ => PluginSource::Config(String::new()),
                });
            }
        }
        let Some(theme) = config.get("theme") else { return Some(()) };
        for (name, value) in theme.whole_entries()? {
            if name != "extend" {
                sections.base.insert(name.clone(), (value.clone(), false));
                continue;
            }
            for (name, extension) in value.whole_entries()? {
                sections.extensions.entry(name.clone()).or_default().push(extension.clone());
            }
        }
        Some(())
    }
}

impl Sections {
    fn theme(&self, is_for_version_4: bool) -> Theme {
        let mut theme = Theme::default();
        for section in self.base.keys().chain(self.extensions.keys()).filter(|name| *name != "keyframes") {
            let mut name = section.clone();
            if is_for_version_4 {
                let renamed = NAMESPACES.iter().find(|(old, _)| old == section);
                name = renamed.map_or(section.to_kebab_case(), |(_, new)| (*new).to_owned());
            }
            self.add_section(&mut theme, &format!("--{name}"), section, 0);
        }
        theme
    }

    /// Adds the keys of `section` under `name`, which is another section's if that one includes it.
    fn add_section(&self, theme: &mut Theme, name: &str, section: &str, depth: usize) {
        if depth > MAX_THEME_DEPTH || section.contains('.') {
            theme.leave_open(name);
            return;
        }
        if let Some((value, is_default)) = self.base.get(section) {
            self.add_value(theme, name, value, *is_default, depth);
        }
        for value in self.extensions.get(section).into_iter().flatten() {
            self.add_value(theme, name, value, false, depth);
        }
    }

    fn add_value(&self, theme: &mut Theme, name: &str, value: &Value, is_default: bool, depth: usize) {
        let mut add_token =
            |value: &str| theme.insert(name.to_owned(), Token { value: value.to_owned(), is_default });
        match value {
            Value::Text(text) => add_token(text),
            Value::List(items) => add_token(items.first().and_then(Value::text).unwrap_or_default()),
            Value::Object { entries, spreads } => {
                // A breakpoint may be given as `{ max: '600px' }`.
                if name.starts_with("--screens-") || name.starts_with("--breakpoint-") {
                    add_token("");
                    return;
                }
                for spread in spreads {
                    self.add_value(theme, name, spread, is_default, depth);
                }
                for (key, inner) in entries {
                    let inner_name = if key == "DEFAULT" { name.to_owned() } else { format!("{name}-{key}") };
                    match inner {
                        Value::ThemeSection(_) if key == "DEFAULT" => {
                            theme.insert(inner_name, Token { value: String::new(), is_default });
                        }
                        _ => self.add_value(theme, &inner_name, inner, is_default, depth),
                    }
                }
            }
            Value::ThemeSection(section) if !section.contains('.') => {
                self.add_section(theme, name, section, depth + 1)
            }
            Value::ThemeSection(_) | Value::Package { .. } | Value::Unknown => {
                add_token("");
                theme.leave_open(name);
            }
        }
    }
}
