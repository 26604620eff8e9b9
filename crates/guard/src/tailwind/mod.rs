//! Which classes the installed Tailwind makes CSS for, with the project's theme. Nothing of the project is run.

mod advice;
mod class;
mod config;
mod likeness;
mod plugin;
mod table;
mod theme;
mod utilities;
mod variants;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub(crate) use self::advice::Advice;
pub(crate) use self::class::Class;
use self::plugin::{Plugin, PluginSource};
use self::table::{NEWEST_KNOWN, Table, Version, parse_version};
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
            self.add_config(guard, &guard.absolute(file))?;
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
        let sheets =
            guard.stylesheets_from(styles.map(|file| guard.absolute(file)).filter(is_for_tailwind).collect());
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
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

fn is_of_colours(key: &str) -> bool {
    key.ends_with("olor") || ["--fill", "--stroke", "--gradientColorStops"].contains(&key)
}
