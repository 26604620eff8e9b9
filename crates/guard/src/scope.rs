//! One package of the project: what it declares, and what its tools add to the language.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_resolver::FileSystem;

use crate::bundler::BundlerConfig;
use crate::paths::{is_script, normalized};
use crate::{Guard, Manifest};

/// Tools that define aliases of their own, in code that can't be read from here.
const ADD_ALIASES: [&str; 14] = [
    "nuxt",
    "@vue/cli-service",
    "@quasar/app-vite",
    "@quasar/app-webpack",
    "@docusaurus/core",
    "@umijs/max",
    "umi",
    "wxt",
    "parcel",
    "gatsby",
    "expo",
    "react-app-rewired",
    "babel-plugin-module-resolver",
    "module-alias",
];

/// Each tool, with the packages that it lets a project import undeclared.
const PROVIDES: [(&str, &[&str]); 10] = [
    ("next", &["server-only", "client-only", "styled-jsx"]),
    (
        "nuxt",
        &[
            "vue",
            "vue-router",
            "h3",
            "nitropack",
            "ofetch",
            "defu",
            "consola",
            "@nuxt/*",
            "@vue/*",
            "@unhead/*",
        ],
    ),
    ("@docusaurus/core", &["@docusaurus/*", "@theme*", "@site/*", "@generated/*"]),
    ("gatsby", &["@reach/router"]),
    ("vitepress", &["vue", "@theme*"]),
    ("unocss", &["uno.css"]),
    ("@unocss/vite", &["uno.css"]),
    ("vite-plugin-windicss", &["windi.css"]),
    ("@types/vscode", &["vscode"]),
    ("jest", &["@jest/*"]),
];

/// Modules of a host that runs the code, which no package.json lists.
const OF_HOSTS: [&str; 3] = ["bun", "k6", "meteor"];

pub(crate) struct Scope {
    pub(crate) folder: PathBuf,
    /// Its own `package.json` and each one above it.
    pub(crate) manifests: Vec<Arc<Manifest>>,
    pub(crate) config: BundlerConfig,
    /// Some `@types` that would declare globals aren't installed.
    pub(crate) lacks_global_types: bool,
    /// Some package that it needs isn't installed, and may declare types.
    pub(crate) lacks_types: bool,
    /// The project has told pnpm to offer it every installed package, declared or not.
    pub(crate) hoists_all: bool,
}

impl Scope {
    pub(crate) fn declares(&self, package: &str) -> bool {
        self.manifests.iter().any(|manifest| manifest.declares(package))
    }

    pub(crate) fn declares_any(&self, packages: &[&str]) -> bool {
        packages.iter().any(|package| self.declares(package))
    }

    pub(crate) fn dependencies(&self) -> impl Iterator<Item = &str> {
        self.manifests.iter().flat_map(|manifest| manifest.dependencies.keys().map(String::as_str))
    }

    pub(crate) fn provides(&self, package: &str) -> bool {
        let covers = |entry: &&str| frontagent_sdd::covers_package(entry, package);
        OF_HOSTS.contains(&package)
            || PROVIDES.iter().any(|(tool, packages)| packages.iter().any(covers) && self.declares(tool))
    }

    /// Exports can be used with no import.
    pub(crate) fn auto_imports(&self) -> bool {
        self.declares_any(&["nuxt", "unplugin-auto-import", "wxt", "nitropack"])
    }

    /// Vitest and Playwright want their functions imported, unless told otherwise.
    pub(crate) fn has_test_globals(&self) -> bool {
        let by_flag = || {
            self.manifests
                .iter()
                .flat_map(|manifest| manifest.scripts.values())
                .any(|script| script.contains("--globals"))
        };
        !self.declares_any(&["vitest", "@playwright/test"])
            || self.declares_any(&["jest", "mocha", "jasmine", "jasmine-core", "cypress", "react-scripts"])
            || self.config.has_test_globals
            || by_flag()
    }
}

impl Guard {
    pub(crate) fn scope(&self, file: &Path) -> Arc<Scope> {
        let folder = file.parent().unwrap_or(file);
        self.caches.scope_of_folder.get(folder, || {
            let bound = if folder.starts_with(&self.root) { &self.root } else { &self.top };
            let inside = folder.ancestors().take_while(|above| above.starts_with(bound));
            let package =
                inside.into_iter().find(|above| self.manifest_in(above).is_some()).unwrap_or(&self.root);
            self.caches.scopes.get(package, || Arc::new(self.read_scope(package)))
        })
    }

    fn read_scope(&self, folder: &Path) -> Scope {
        let manifests = folder.ancestors().filter_map(|above| self.manifest_in(above)).collect();
        let settings = folder
            .ancestors()
            .flat_map(|above| [".npmrc", "pnpm-workspace.yaml"].map(|name| above.join(name)));
        let mut settings = settings
            .filter(|file| file.starts_with(self.repository()))
            .filter_map(|file| std::fs::read_to_string(file).ok());
        let hoists = |line: &str| {
            ["shamefully-hoist=true", "shamefullyHoist:true"].contains(&line.replace(' ', "").as_str())
        };
        let hoists_all = settings.any(|text| text.lines().any(hoists));
        let config = BundlerConfig::default();
        let mut scope = Scope {
            folder: folder.to_owned(),
            manifests,
            config,
            lacks_global_types: false,
            lacks_types: false,
            hoists_all,
        };
        let bound = if folder.starts_with(&self.root) { &self.root } else { &self.top };
        for above in folder.ancestors().take_while(|above| above.starts_with(bound)) {
            self.read_configs(above, &mut scope.config);
        }
        if let Some(manifest) = self.manifest_in(folder) {
            self.read_named_configs(folder, &manifest, &mut scope.config);
        }
        if scope.declares("@sveltejs/kit") {
            scope.config.add_alias("$lib", folder.join("src/lib"));
        }
        let has_unread_config = scope.declares("webpack") && !scope.config.mentions("alias");
        scope.config.has_unknown_aliases |= has_unread_config || scope.declares_any(&ADD_ALIASES);
        let is_for_globals = |package: &&str| {
            package
                .strip_prefix("@types/")
                .is_some_and(|subject| subject != "node" && !scope.declares(subject))
        };
        let lacks =
            scope.dependencies().filter(is_for_globals).any(|types| self.installed(folder, types).is_none());
        let own = scope.manifests.first().map_or(&[][..], |manifest| &manifest.runtime_dependencies);
        let types = scope.dependencies().filter(|package| package.starts_with("@types/"));
        let lacks_types = own
            .iter()
            .map(String::as_str)
            .chain(types)
            .any(|package| self.installed(folder, package).is_none());
        Scope { lacks_global_types: lacks, lacks_types, ..scope }
    }

    /// A script may name a config that lies elsewhere, as `webpack --config config/dev.js` does.
    fn read_named_configs(&self, folder: &Path, manifest: &Manifest, config: &mut BundlerConfig) {
        let mut named = BTreeSet::new();
        for script in manifest.scripts.values() {
            let words: Vec<_> = script.split([' ', '=', '"', '\'']).filter(|word| !word.is_empty()).collect();
            for pair in words.windows(2) {
                if ["--config", "-c"].contains(&pair[0]) && is_script(pair[1]) {
                    named.insert(normalized(&folder.join(pair[1])));
                }
            }
        }
        // Such a config often builds on one beside it.
        let mut folders: BTreeSet<_> = named.iter().filter_map(|path| path.parent()).collect();
        folders.remove(folder);
        for other in folders {
            self.read_configs(other, config);
        }
        for path in &named {
            if let Some(name) = path.file_name().and_then(|name| name.to_str())
                && !BundlerConfig::is_config(name)
                && let Ok(source) = self.disk.read_to_string(path)
            {
                config.add(path.parent().unwrap_or(folder), name, &source);
            }
        }
    }

    fn read_configs(&self, folder: &Path, config: &mut BundlerConfig) {
        let on_disk = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let proposed = self.disk.proposed_paths().into_iter().filter(|path| path.parent() == Some(folder));
        for path in on_disk.chain(proposed).collect::<BTreeSet<_>>() {
            let name =
                path.file_name().and_then(|name| name.to_str()).filter(|name| BundlerConfig::is_config(name));
            if let Some(name) = name
                && let Ok(source) = self.disk.read_to_string(&path)
            {
                config.add(folder, name, &source);
            }
        }
    }
}
