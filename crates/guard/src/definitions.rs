//! The classes, CSS variables and global components that anything in the project, or a package that it loads, defines.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::Guard;
use crate::limits::MAX_STYLESHEETS;
use crate::module::{Import, ImportKind, Module};
use crate::parse::{self, Registered};
use crate::paths::{Kind, extension, file_name, is_installed, kind};
use crate::resolve::Target;

/// The guard doesn't parse these, and they may hold styles.
const OTHER_STYLED_FILES: [&str; 8] = ["sass", "styl", "stylus", "pcss", "postcss", "html", "mdx", "htm"];
const STYLE_EXTENSIONS: [&str; 7] = ["css", "scss", "less", "sass", "styl", "pcss", "postcss"];

/// Names, some of which are known only by their start.
#[derive(Default)]
pub(crate) struct Names {
    whole: BTreeSet<String>,
    starts: BTreeSet<String>,
}

impl Names {
    /// A name that ends in `*` stands for all that start so.
    pub(crate) fn extend(&mut self, names: &[String]) {
        for name in names {
            match name.strip_suffix('*') {
                Some(start) => self.starts.insert(start.to_owned()),
                None => !self.whole.contains(name) && self.whole.insert(name.clone()),
            };
        }
    }

    pub(crate) fn may_have(&self, name: &str) -> bool {
        self.whole.contains(name) || self.starts.iter().any(|start| name.starts_with(start))
    }

    pub(crate) fn has_whole(&self, name: &str) -> bool {
        self.whole.contains(name)
    }

    pub(crate) fn has_start(&self, start: &str) -> bool {
        let next = self.whole.range(start.to_owned()..).next();
        next.is_some_and(|name| name.starts_with(start)) || self.may_have(start)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.whole.iter().map(String::as_str)
    }
}

#[derive(Default)]
pub(crate) struct Definitions {
    pub(crate) classes: Names,
    pub(crate) class_endings: BTreeSet<String>,
    pub(crate) variables: Names,
    /// The name and the value of each of the project's own custom properties and Sass variables.
    pub(crate) tokens: Vec<(String, String)>,
    pub(crate) registered: Registered,
    /// Some stylesheet is generated or comes from another site, so it may define anything.
    pub(crate) has_unread_styles: bool,
}

/// Some stylesheets with all that they import.
pub(crate) struct Stylesheets {
    pub(crate) found: Vec<(PathBuf, Arc<Module>)>,
    pub(crate) has_unread: bool,
}

enum StyleTarget {
    File(PathBuf),
    Unread,
    /// It holds no rule that matters here, or another diagnostic tells that it is missing.
    Nothing,
}

impl Guard {
    pub(crate) fn definitions(&self) -> &Definitions {
        self.caches.references.definitions.get_or_init(|| {
            let mut all = Definitions::default();
            let mut loaded = Vec::new();
            for file in self.files() {
                let path = self.absolute(file);
                if OTHER_STYLED_FILES.contains(&extension(file)) && kind(file) == Kind::Other {
                    all.add(&parse::unparsed_styles(&self.module(&path).source));
                } else if Self::sees_imports(file) {
                    let module = self.module(&path);
                    all.add(&module);
                    all.tokens
                        .extend(module.stylesheet.tokens.iter().chain(&module.stylesheet.theme).cloned());
                    for target in self.styles_loaded_by(&path, &module) {
                        match target {
                            StyleTarget::File(sheet)
                                if self.relative(&sheet).is_none_or(|own| !self.files().contains(&own)) =>
                            {
                                loaded.push(sheet)
                            }
                            StyleTarget::Unread => all.has_unread_styles = true,
                            _ => {}
                        }
                    }
                }
                if ["angular.json", "project.json"].contains(&file_name(file))
                    || file_name(file).contains(".config.")
                {
                    loaded.extend(self.styles_named_in(&path));
                }
            }
            let others = self.stylesheets_from(loaded);
            all.has_unread_styles |= others.has_unread;
            let had_any_class = all.classes.starts.contains("");
            let had_any_variable = all.variables.starts.contains("--");
            for (_, module) in &others.found {
                all.add(module);
            }
            // A package's Sass computes its names from a prefix of its own, and makes none that an app would invent.
            all.classes.starts.retain(|start| had_any_class || !start.is_empty());
            all.variables.starts.retain(|start| had_any_variable || start != "--");
            all
        })
    }

    pub(crate) fn stylesheets_from(&self, mut waiting: Vec<PathBuf>) -> Stylesheets {
        let mut sheets = Stylesheets { found: Vec::new(), has_unread: false };
        let mut seen = FxHashSet::default();
        waiting.reverse();
        while let Some(path) = waiting.pop() {
            if !seen.insert(path.clone()) {
                continue;
            }
            if seen.len() > MAX_STYLESHEETS + self.files().len() {
                sheets.has_unread = true;
                break;
            }
            let module = self.stylesheet(&path);
            for target in self.styles_loaded_by(&path, &module) {
                match target {
                    StyleTarget::File(imported) => waiting.push(imported),
                    // A rule of another site's can't add to Tailwind's theme, and one that is generated can.
                    StyleTarget::Unread => {
                        sheets.has_unread |= module.imports.iter().any(|import| !is_remote(import.path()))
                    }
                    StyleTarget::Nothing => {}
                }
            }
            sheets.found.push((path, module));
        }
        sheets
    }

    /// Unlike [`Self::module`], it reads a package's stylesheet too, and one in a dialect that isn't checked.
    pub(crate) fn stylesheet(&self, path: &Path) -> Arc<Module> {
        let name = path.to_string_lossy();
        if kind(&name) == Kind::Style && !is_installed(path) && self.relative(path).is_some() {
            return self.module(path);
        }
        let read = || Arc::new(parse::foreign_stylesheet(&name, &self.text_of(path).unwrap_or_default()));
        if is_installed(path) { self.caches.package_stylesheets.get(path, read) } else { read() }
    }

    fn styles_loaded_by(&self, from: &Path, module: &Module) -> Vec<StyleTarget> {
        let loads_style = |import: &&Import| match import.kind {
            ImportKind::Stylesheet => true,
            ImportKind::Url => import.is_stylesheet_link,
            // Packages offer their styles under paths such as `swiper/css` too.
            ImportKind::Script => {
                is_style(import.path())
                    || import.names.is_empty() && import.path().contains("/css")
                    || import.path().ends_with("/styles")
            }
        };
        module.imports.iter().filter(loads_style).map(|import| self.style_target(from, import)).collect()
    }

    fn style_target(&self, from: &Path, import: &Import) -> StyleTarget {
        let link = import.path();
        if is_remote(link) {
            let is_of_fonts = ["font", "typekit", "rsms.me"].iter().any(|word| link.contains(word));
            return if is_of_fonts { StyleTarget::Nothing } else { StyleTarget::Unread };
        }
        if link.starts_with("sass:")
            || link.split('/').next() == Some("tailwindcss")
            || link.contains("fontsource")
        {
            return StyleTarget::Nothing;
        }
        let found = match self.target(from, import) {
            Target::File(path) => Some(path),
            Target::Missing => return StyleTarget::Nothing,
            _ => self.find_stylesheet(from, link),
        };
        match found {
            Some(path) if is_style(&path.to_string_lossy()) => StyleTarget::File(path),
            Some(_) if import.kind == ImportKind::Script => StyleTarget::Nothing,
            _ => StyleTarget::Unread,
        }
    }

    /// Nuxt and Angular list an app's stylesheets in their configs.
    fn styles_named_in(&self, config: &Path) -> Vec<PathBuf> {
        let module = self.module(config);
        let names =
            module.source.split(['"', '\'']).filter(|text| is_style(text) && !text.contains([' ', '*']));
        names.filter_map(|name| self.find_stylesheet(config, name)).collect()
    }
}

impl Definitions {
    fn add(&mut self, module: &Module) {
        let sheet = &module.stylesheet;
        let references = &module.references;
        for classes in [&sheet.classes, &sheet.utilities, &references.selected_classes] {
            self.classes.extend(classes);
        }
        self.class_endings.extend(sheet.class_endings.iter().filter(|ending| !ending.is_empty()).cloned());
        self.variables.extend(&references.variables_set);
        self.registered.names.extend_from_slice(&references.registered.names);
        self.registered.has_unknown_components |= references.registered.has_unknown_components;
        self.registered.creates_app |= references.registered.creates_app;
        self.registered.has_unknown_names |= references.registered.has_unknown_names;
    }

    pub(crate) fn may_have_class(&self, name: &str) -> bool {
        let is_nested = |ending: &String| {
            name.strip_suffix(ending.as_str()).is_some_and(|outer| self.may_have_class(outer))
        };
        self.classes.may_have(name) || self.class_endings.iter().any(is_nested)
    }
}

fn is_style(path: &str) -> bool {
    STYLE_EXTENSIONS.contains(&extension(path))
}

fn is_remote(link: &str) -> bool {
    link.starts_with("http") || link.starts_with("//")
}
