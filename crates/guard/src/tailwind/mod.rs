//! Which classes the installed Tailwind makes CSS for, with the project's theme. Nothing of the project is run.

mod advice;
mod class;
mod config;
mod plugin;
mod table;
mod theme;
mod variants;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub(crate) use self::advice::Advice;
pub(crate) use self::class::Class;
use self::class::split_modifier;
use self::plugin::{Plugin, PluginSource};
use self::table::{NEWEST_KNOWN, Root, Table, Version, parse_version};
use self::theme::{Theme, Token};
use crate::Guard;
use crate::parse::Stylesheet;
use crate::paths::{Kind, file_name, is_script, kind};
use crate::scope::Scope;

/// These add to the theme as the app is built.
const BUILD_THE_THEME: [&str; 3] = ["@nuxt/ui", "@nuxt/ui-pro", "unocss"];

pub(crate) struct Tailwind {
    folder: PathBuf,
    version: Version,
    table: Table,
    pub(crate) theme: Theme,
    prefix: String,
    /// The names after `@utility`. One that ends in `*` takes any value.
    own_utilities: Vec<String>,
    own_variants: Vec<String>,
    /// The project has classes made that its code doesn't spell out.
    pub(crate) has_safelist: bool,
    plugin_sources: Vec<PluginSource>,
    plugins: OnceLock<Vec<Plugin>>,
    /// The scripts that its config was read from.
    pub(crate) sources: Vec<PathBuf>,
}

/// Why a class makes no CSS.
pub(crate) enum Fault<'c> {
    Variant(&'c str),
    Utility,
}

impl Guard {
    /// Returns `None` if the package doesn't use Tailwind 3 or 4, or if its set-up can't be read.
    pub(crate) fn tailwind(&self, scope: &Scope) -> Option<Arc<Tailwind>> {
        self.caches.references.tailwind.get(&scope.folder, || {
            if scope.declares_any(&BUILD_THE_THEME) {
                return None;
            }
            Tailwind::read(self, self.installed(&scope.folder, "tailwindcss")?).map(Arc::new)
        })
    }
}

impl Tailwind {
    fn read(guard: &Guard, folder: PathBuf) -> Option<Self> {
        let version = parse_version(guard.manifest_in(&folder)?.version.as_ref()?)?;
        let mut tailwind = Self {
            folder,
            version,
            table: Table::of(version),
            theme: Theme::default(),
            prefix: String::new(),
            own_utilities: Vec::new(),
            own_variants: Vec::new(),
            has_safelist: false,
            plugin_sources: Vec::new(),
            plugins: OnceLock::new(),
            sources: Vec::new(),
        };
        match version.0 {
            3 => tailwind.add_config_files(guard)?,
            4 => tailwind.add_stylesheets(guard)?,
            _ => return None,
        }
        Some(tailwind)
    }

    /// One package's classes may be compiled with another's config, so every config of the project counts.
    fn add_config_files(&mut self, guard: &Guard) -> Option<()> {
        let is_config = |file: &&String| {
            is_script(file) && file_name(file).starts_with("tailwind.") && file.contains(".config.")
        };
        let configs: Vec<_> = guard.files().iter().filter(is_config).collect();
        configs.first()?;
        for file in configs {
            self.add_config(guard, &guard.root.join(file))?;
        }
        Some(())
    }

    fn add_stylesheets(&mut self, guard: &Guard) -> Option<()> {
        let styles = guard.files().iter().filter(|file| kind(file) == Kind::Style);
        let is_for_tailwind = |path: &PathBuf| {
            let sheet = &guard.module(path).stylesheet;
            sheet.loads_tailwind
                || !sheet.theme.is_empty()
                || !sheet.utilities.is_empty()
                || !sheet.variants.is_empty()
        };
        let sheets = guard
            .stylesheets_from(styles.map(|file| guard.root.join(file)).filter(is_for_tailwind).collect());
        let entries = sheets.found.iter().filter(|(_, module)| module.stylesheet.loads_tailwind).count();
        if entries == 0 || sheets.has_unread {
            return None;
        }
        let defaults = guard.stylesheet(&self.folder.join("theme.css"));
        defaults.stylesheet.theme.first()?;
        for (name, value) in &defaults.stylesheet.theme {
            self.theme.insert(name.clone(), Token { value: value.clone(), is_default: true });
        }
        for (path, module) in &sheets.found {
            // With several entries, one's reset says nothing of the others.
            self.add_stylesheet(guard, path, &module.stylesheet, entries == 1)?;
        }
        Some(())
    }

    fn add_stylesheet(
        &mut self,
        guard: &Guard,
        path: &Path,
        sheet: &Stylesheet,
        may_reset: bool,
    ) -> Option<()> {
        for (name, value) in &sheet.theme {
            if value != "initial" {
                self.theme.insert(name.clone(), Token { value: value.clone(), is_default: false });
            } else if may_reset && let Some(start) = name.strip_suffix('*') {
                self.theme.drop_defaults(start);
            }
        }
        self.own_utilities.extend_from_slice(&sheet.utilities);
        self.own_variants.extend_from_slice(&sheet.variants);
        self.has_safelist |= sheet.has_safelist;
        if let Some(prefix) = &sheet.prefix {
            self.prefix.clone_from(prefix);
        }
        for specifier in &sheet.plugins {
            self.plugin_sources.push(PluginSource::Entry(guard.resolvers.code(path, specifier)?));
        }
        for specifier in &sheet.configs {
            let config = guard
                .resolvers
                .code(path, specifier)
                .or(guard.resolvers.code(path, &format!("./{specifier}")));
            self.add_config(guard, &config?)?;
        }
        Some(())
    }

    pub(crate) fn is_version_4(&self) -> bool {
        self.version.0 == 4
    }

    /// Reads the plugins, which only a name that nothing else explains is worth.
    pub(crate) fn read_plugins(&self, guard: &Guard) {
        self.plugins.get_or_init(|| {
            let mut plugins: Vec<_> =
                self.plugin_sources.iter().map(|source| Plugin::read(guard, source)).collect();
            if self.version > NEWEST_KNOWN {
                let compiler = guard.text_of(&self.folder.join("dist/lib.js")).unwrap_or_default();
                plugins.push(Plugin::read(guard, &PluginSource::Compiler(compiler)));
            }
            plugins
        });
    }

    /// There are none until they have been read.
    fn plugins(&self) -> &[Plugin] {
        self.plugins.get().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn may_set_variable(&self, name: &str) -> bool {
        let unprefixed = name.replacen(&format!("--{}-", self.prefix), "--", 1);
        self.is_version_4() && self.theme.may_have(&unprefixed)
            || self.plugins().iter().any(|plugin| plugin.may_set(name))
    }

    /// Returns `None` for a class without the project's prefix, which is not meant for Tailwind.
    pub(crate) fn parse<'c>(&self, text: &'c str) -> Option<Class<'c>> {
        if !self.is_version_4() {
            return Class::parse(text, &self.prefix);
        }
        let mut class = Class::parse(text, "")?;
        if !self.prefix.is_empty() {
            if *class.variants.first()? != self.prefix {
                return None;
            }
            class.variants.remove(0);
        }
        Some(class)
    }

    pub(crate) fn fault_in<'c>(&self, class: &Class<'c>) -> Option<Fault<'c>> {
        if !self.has_utility(class.utility, class.is_negative)
            || class.has_closing_mark && !self.is_version_4()
        {
            return Some(Fault::Utility);
        }
        class
            .variants
            .iter()
            .find(|variant| !self.has_variant(variant))
            .map(|variant| Fault::Variant(variant))
    }

    pub(crate) fn knows_variants_of(&self, class: &Class) -> bool {
        class.variants.iter().all(|variant| self.has_variant(variant))
    }

    fn has_utility(&self, utility: &str, is_negative: bool) -> bool {
        let is_arbitrary_property = utility.starts_with('[');
        let is_built_in = self
            .table
            .readings(utility)
            .any(|(_, root, value)| (!is_negative || root.has("<negative>")) && self.takes(root, value));
        if is_arbitrary_property || is_built_in {
            return true;
        }
        let (name, _) = split_modifier(utility);
        let is_own = |own: &String| {
            let own = own.trim_start_matches('-');
            own == utility
                || own
                    .strip_suffix('*')
                    .is_some_and(|start| name.starts_with(start) || start == format!("{name}-"))
        };
        // A plugin doesn't mend the minus or the modifier of one that is built in.
        let has_wrong_mark =
            || self.table.readings(name).any(|(_, root, value)| self.takes_plain(root, value));
        self.own_utilities.iter().any(is_own)
            || self.plugins().iter().any(|plugin| self.may_come_from(plugin, name)) && !has_wrong_mark()
    }

    fn may_come_from(&self, plugin: &Plugin, utility: &str) -> bool {
        let Some((_, root, value)) = self.table.readings(utility).next() else {
            return plugin.may_add_utility(utility, false);
        };
        // One of its own roots may start as a built-in one does, as `text-stroke` does.
        if plugin.may_add_utility(utility, !value.contains('-')) {
            return true;
        }
        // A plugin that names `gray` uses that palette, and one that names `primary` may add it with its shades.
        let family = value.split('-').next().unwrap_or_default();
        let is_known_family =
            |key| self.theme.under(key).any(|(known, _)| known.split('-').next() == Some(family));
        let is_new_family = family.len() > 2
            && value.starts_with(char::is_alphabetic)
            && !self.table.has_keyword(value)
            && !root.theme_keys().any(is_known_family);
        root.theme_keys().any(|key| {
            if is_of_colours(key) {
                is_new_family && plugin.may_add_colour(family)
            } else {
                plugin.may_add_to_theme(key, value)
            }
        })
    }

    fn takes(&self, root: &Root, value: &str) -> bool {
        if self.takes_plain(root, value) {
            return true;
        }
        let (value, Some(modifier)) = split_modifier(value) else { return false };
        root.has("<modifier>") && self.takes_plain(root, value) && self.takes_modifier(root, value, modifier)
    }

    fn takes_plain(&self, root: &Root, value: &str) -> bool {
        if value.is_empty() {
            return root.has(".") || root.theme_keys().any(|key| self.theme.get(key).is_some());
        }
        if value.starts_with('[') || value.starts_with('(') && self.is_version_4() {
            return root.is_functional() && value.ends_with([']', ')']);
        }
        let may_be_own_fraction = is_fraction(value) && root.theme_keys().any(|key| self.theme.is_open(key));
        if root.keywords().any(|keyword| keyword == value) || root.takes_number(value) || may_be_own_fraction
        {
            return true;
        }
        root.theme_keys().any(|key| {
            // `--font-weight-bold` is not the font `weight-bold`.
            let is_of_another_key = key == "--font" && value.starts_with("weight-");
            !is_of_another_key
                && (self.theme.may_have(&format!("{key}-{value}"))
                    || value.contains('.')
                        && self.theme.may_have(&format!("{key}-{}", value.replace('.', "_"))))
        })
    }

    /// A colour takes an opacity, as does a shadow in version 4, and a size of text takes a line height.
    fn takes_modifier(&self, root: &Root, value: &str, modifier: &str) -> bool {
        let is_arbitrary = |text: &str| text.starts_with(['[', '(']);
        if is_arbitrary(value) || !root.theme_keys().any(is_of_colours) {
            return true;
        }
        let is_key = |key: &str| self.theme.may_have(&format!("{key}-{modifier}"));
        let is_number = modifier.parse::<f64>().is_ok_and(|number| number % 0.25 == 0.0);
        if self.is_version_4() {
            let has_value = |key: &str| {
                value.is_empty() && key.ends_with("shadow") || self.theme.may_have(&format!("{key}-{value}"))
            };
            let takes_any = |key: &str| is_of_colours(key) || key.ends_with("shadow") || key == "--text";
            let is_right = is_arbitrary(modifier)
                || is_number
                || modifier == "none"
                || is_key("--leading")
                || is_key("--opacity");
            return is_right
                && (["current", "inherit", "transparent"].contains(&value)
                    || root.theme_keys().any(|key| takes_any(key) && has_value(key)));
        }
        root.theme_keys().any(|key| {
            let name = format!("{key}-{value}");
            // Version 3 can't give an opacity to a colour that is a variable alone.
            let is_variable = self
                .theme
                .get(&name)
                .is_some_and(|token| token.value.starts_with("var(") && !token.value.contains("<alpha"));
            let is_right = match key {
                "--fontSize" => is_arbitrary(modifier) || is_key("--lineHeight"),
                _ => is_of_colours(key) && !is_variable && (is_arbitrary(modifier) || is_key("--opacity")),
            };
            is_right && self.theme.may_have(&name)
        })
    }
}

fn is_fraction(value: &str) -> bool {
    let numbers = value.split_once('/').map(|(above, below)| (above.parse::<u32>(), below.parse::<u32>()));
    matches!(numbers, Some((Ok(above), Ok(below))) if above < below && below <= 24)
}

fn is_of_colours(key: &str) -> bool {
    key.ends_with("olor") || ["--fill", "--stroke", "--gradientColorStops"].contains(&key)
}
