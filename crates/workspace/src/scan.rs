//! What kind of project this is, and the commands that check it.

use std::path::Path;
use std::sync::Arc;

use frontagent_guard::{Guard, Manifest};
use frontagent_mcp_kit::generated::is_generated;
use frontagent_mcp_kit::monorepo::{Monorepo, json_in, name_of};

use crate::nx::NxProject;
use crate::script_kind::{fans_out, is_dev_server, is_watcher};
use crate::scripts::Scripts;
use crate::{AppSettings, CommandSetting, Framework, Lessons, WorkspaceError, dev_port, package_manager};

/// Packages that say most about how code is written here.
const STACK: [&str; 13] = [
    "next",
    "nuxt",
    "astro",
    "@sveltejs/kit",
    "@angular/core",
    "react",
    "vue",
    "svelte",
    "solid-js",
    "preact",
    "typescript",
    "tailwindcss",
    "vite",
];

const HTML_ENTRIES: [&str; 3] = ["index.html", "public/index.html", "src/index.html"];

/// It is of one package. In a monorepo, [`Scan::of_other_packages`] gives the rest.
#[derive(Debug, Clone)]
pub struct Scan {
    /// At the top of a monorepo it lacks the scripts that only run those of the packages.
    pub manifest: Manifest,
    pub app: AppSettings,
    pub framework: Option<&'static Framework>,
    /// Such as `react 19`.
    pub stack: Vec<String>,
    /// The strict compiler options that a tsconfig turns on, each as a prompt states it.
    pub strict_flags: Vec<&'static str>,
    pub package_manager: &'static str,
    pub dev_port: u16,
    pub is_installed: bool,
    pub install: String,
    pub type_check: Option<String>,
    pub lint: Option<String>,
    /// The files to format go after it.
    pub format: Option<String>,
    pub build: Option<String>,
    /// The build without its type check, such as the second half of `tsc -b && vite build`.
    pub bundle: Option<String>,
    /// The build's type check is the same as `type_check`, so `bundle` does all the rest.
    pub build_repeats_types: bool,
    pub test: Option<String>,
    pub dev: Option<String>,
    /// It serves what `build` has made.
    pub preview: Option<String>,
    /// Yarn's, which has no `node_modules`.
    pub is_plug_and_play: bool,
    pub has_page: bool,
    /// It has no page, and says what others may import of it.
    pub is_library: bool,
}

impl Scan {
    /// `monorepo` is the one around `root`, and `guard` must be within its top.
    pub fn of(
        root: &Path,
        monorepo: Option<&Monorepo>,
        guard: &Guard,
        preferred_manager: Option<&str>,
    ) -> Result<Self, WorkspaceError> {
        let app = AppSettings::read_in(root, monorepo.map_or(root, |monorepo| &monorepo.top))?;
        Self::with_settings(root, monorepo, guard, preferred_manager, app)
    }

    /// Goes by `app`, and not by the settings that are on the disk.
    pub fn with_settings(
        root: &Path,
        monorepo: Option<&Monorepo>,
        guard: &Guard,
        preferred_manager: Option<&str>,
        app: AppSettings,
    ) -> Result<Self, WorkspaceError> {
        let top = monorepo.map_or(root, |monorepo| &monorepo.top);
        ensure_readable_manifest(root)?;
        let mut manifest = guard.manifest();
        let is_top = monorepo.is_some() && top == root;
        // Under Nx the top may be a project itself, whose scripts are then its own.
        if is_top && !root.join("project.json").is_file() {
            manifest.scripts.retain(|_, script| !fans_out(script));
        }
        let top_manifest = json_in(&top.join("package.json"));
        let declared_manager =
            manifest.package_manager.as_deref().or(top_manifest["packageManager"].as_str());
        let (package_manager, is_locked) =
            package_manager::detect(root, declared_manager, preferred_manager)?;
        let scripts = Scripts { manifest: &manifest, package_manager };
        let nx = NxProject::of(root, top, package_manager);
        let nx = nx.as_ref();
        let framework = Framework::of(&manifest);

        let offers_code = offers_code(root, &scripts) || nx.is_some_and(NxProject::is_library);
        let starts_server = ["dev", "start", "serve"].iter().any(|name| is_dev_server(scripts.text(name)));
        let has_page = HTML_ENTRIES.iter().any(|entry| root.join(entry).is_file())
            || framework.is_some_and(|framework| framework.has_app_in(root))
            || starts_server && (!offers_code || guard.files().iter().any(|file| file.ends_with(".html")))
            || matches!(app.dev, CommandSetting::Given(_));
        let is_library = offers_code && !has_page && !nx.is_some_and(NxProject::is_application);
        let found_dev = if has_page {
            dev_script(&scripts).or_else(|| nx?.dev())
        } else if is_library
            || monorepo.is_some() && !has_markup(guard, is_top)
            || is_watcher(scripts.text("dev"))
        {
            None
        } else {
            // Without a page, `start` is more likely to run a script once than to serve anything.
            scripts.command(&["dev"])
        };

        let lessons = Lessons::of(root);
        let chosen =
            |setting: &CommandSetting, name: &str, found| setting.or(lessons.command(name).or(found));
        let found_types = scripts.type_check().or_else(|| {
            // A tsconfig at the top often only holds options for the packages to extend.
            let is_only_shared = is_top && !has_page;
            if is_only_shared { None } else { compiler_check(root, &scripts, framework, &top_manifest) }
        });
        let type_check = chosen(&app.types, "types", found_types);
        let build = chosen(&app.build, "build", scripts.command(&["build"]).or_else(|| nx?.build()));
        let halves = if build == scripts.command(&["build"]) { scripts.build_halves() } else { None };
        let dev = chosen(&app.dev, "dev", found_dev);
        let found_preview = scripts.preview().or_else(|| Some(scripts.tool(framework?.preview?)));

        let is_plug_and_play = root.ancestors().any(|folder| folder.join(".pnp.cjs").is_file());
        let is_installed = manifest.dependencies.is_empty()
            || is_plug_and_play
            || manifest.dependencies.keys().any(|package| guard.is_installed(package));
        let install = if package_manager == "npm" && is_locked {
            "npm ci".to_owned()
        } else {
            format!("{package_manager} install")
        };
        // Inside a package, npm would install that one alone, and remove what the others need.
        let install = match name_of(top, root, top) {
            Some(up) if !up.is_empty() => format!("cd {up} && {install}"),
            _ => install,
        };
        Ok(Self {
            dev_port: dev_port::detect(
                guard.vite_port(),
                dev.as_deref().map(|dev| scripts.line_of(dev)),
                framework,
            ),
            install: lessons.command("install").unwrap_or(install),
            lint: app.lint.or(scripts.command(&["lint"]).or_else(|| nx?.lint())),
            format: app.format.or(formatter(root, &scripts).or_else(|| top_formatter(top, package_manager))),
            build_repeats_types: halves.as_ref().is_some_and(|(types, _)| {
                type_check.as_deref().is_some_and(|own| {
                    own == types || scripts.text_of(own).is_some_and(|text| types.ends_with(text))
                })
            }),
            bundle: halves.map(|(_, bundle)| bundle),
            test: chosen(&app.tests, "tests", scripts.tests().or_else(|| nx?.tests())),
            preview: app.preview.or(if has_page { found_preview } else { None }),
            stack: stack_of(&manifest, guard),
            strict_flags: crate::tsconfig::strict_flags(root),
            is_installed,
            dev,
            type_check,
            build,
            is_plug_and_play,
            package_manager,
            has_page,
            is_library,
            framework,
            manifest,
            app,
        })
    }

    /// Scans the package at `root` with a guard of its own.
    pub fn of_package(
        root: &Path,
        monorepo: Option<&Monorepo>,
        preferred_manager: Option<&str>,
    ) -> Result<Self, WorkspaceError> {
        let guard = Guard::new(root, Arc::default()).within(monorepo.map_or(root, |monorepo| &monorepo.top));
        Self::of(root, monorepo, &guard, preferred_manager)
    }

    /// Scans the rest of the monorepo, its top too. Each comes with what the project at `root` calls its folder.
    pub fn of_other_packages(
        root: &Path,
        monorepo: &Monorepo,
        preferred_manager: Option<&str>,
    ) -> Vec<(String, Result<Self, WorkspaceError>)> {
        let mut scans = Vec::new();
        for folder in monorepo.folders().into_iter().filter(|folder| folder != root) {
            let name = name_of(&folder, root, &monorepo.top).unwrap_or_default();
            scans.push((name, Self::of_package(&folder, Some(monorepo), preferred_manager)));
        }
        scans
    }

    /// Everything that a run's verification would run.
    pub fn commands(&self) -> Vec<String> {
        let mut commands = Vec::new();
        if !self.is_installed {
            commands.push(self.install.clone());
        }
        commands.extend(self.format.clone());
        commands.extend(self.check_commands());
        commands
    }

    /// Those that only look at the project, or serve it.
    pub fn check_commands(&self) -> Vec<String> {
        let checks = [&self.type_check, &self.lint, &self.build, &self.test, &self.dev];
        let preview = self.build.as_ref().and(self.preview.as_ref());
        checks.into_iter().flatten().chain(preview).cloned().collect()
    }

    /// Whether it has a page that nothing serves, though the settings don't ask for that.
    pub fn lacks_dev_command(&self) -> bool {
        self.has_page && self.dev.is_none() && self.app.dev != CommandSetting::Off
    }

    /// Says of each check that can't start what it lacks. `root` is the folder that was scanned.
    pub fn unstartable_commands(&self, root: &Path) -> Vec<UnstartableCommand> {
        let mut found = Vec::new();
        if !self.is_installed || self.is_plug_and_play {
            return found;
        }
        for command in self.check_commands() {
            if let Some(program) = package_manager::missing_program(&command, root, &self.manifest) {
                found.push(UnstartableCommand { command, program });
            }
        }
        found
    }

    /// The script of package.json that `command` runs, if that is all that it does.
    pub fn script_behind(&self, command: &str) -> Option<&str> {
        self.scripts().text_of(command)
    }

    /// Returns the line that `command` comes to: its script, or else itself.
    pub fn line_behind<'a>(&'a self, command: &'a str) -> &'a str {
        self.scripts().line_of(command)
    }

    fn scripts(&self) -> Scripts<'_> {
        Scripts { manifest: &self.manifest, package_manager: self.package_manager }
    }

    pub fn dev_and_build_share_output(&self) -> bool {
        self.framework.is_some_and(|framework| framework.shares_output)
    }

    /// The stack and the other packages, for a prompt.
    pub fn description(&self) -> String {
        let stack = if self.stack.is_empty() { "no framework".to_owned() } else { self.stack.join(", ") };
        format!("The project uses {stack}.")
    }
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("`{command}` can't start, as `{program}` is neither in node_modules/.bin nor on PATH")]
pub struct UnstartableCommand {
    pub command: String,
    pub program: String,
}

fn ensure_readable_manifest(root: &Path) -> Result<(), WorkspaceError> {
    match std::fs::read_to_string(root.join("package.json")) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(WorkspaceError::Input(format!("can't read package.json: {error}"))),
        Ok(text) => Manifest::parse(&text)
            .map(drop)
            .map_err(|error| WorkspaceError::Input(format!("package.json is not valid JSON: {error}"))),
    }
}

fn stack_of(manifest: &Manifest, guard: &Guard) -> Vec<String> {
    let mut stack = Vec::new();
    for package in STACK {
        let Some(range) = manifest.dependencies.get(package) else { continue };
        let version = guard.installed_version(package).unwrap_or_else(|| range.clone());
        let major = version.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
        stack.push(format!("{package} {}", major.unwrap_or_default()).trim_end().to_owned());
    }
    stack
}

/// Whether its package.json names code for others to import. `npm init` names an `index.js` that may never be written.
fn offers_code(root: &Path, scripts: &Scripts) -> bool {
    let manifest = json_in(&root.join("package.json"));
    if !manifest["exports"].is_null() || !manifest["module"].is_null() {
        return true;
    }
    let Some(main) = manifest["main"].as_str().map(|main| main.trim_start_matches("./")) else {
        return false;
    };
    // An app may name the file that it starts from.
    let starts_it = |name: &&str| {
        let script = scripts.text(name);
        let runs_main = script.split(' ').any(|word| [".", main].contains(&word.trim_start_matches("./")));
        runs_main && !is_watcher(script) || is_dev_server(script) && !is_generated(main)
    };
    let is_there =
        main != "index.js" || ["index.js", "index.ts"].iter().any(|file| root.join(file).is_file());
    is_there && !["dev", "start", "serve"].iter().any(starts_it)
}

/// A server in a monorepo that has none is an API, and not a site. The markup below the top is its packages'.
fn has_markup(guard: &Guard, is_top: bool) -> bool {
    !is_top && guard.files().iter().any(|file| is_ui_file(file))
}

/// Whether a file holds markup or styles.
pub fn is_ui_file(path: &str) -> bool {
    is_template(path) || has_ending(path, "jsx tsx vue svelte astro css scss sass less")
}

/// Whether a file is a page, or a template for one.
pub fn is_template(path: &str) -> bool {
    has_ending(path, "html ejs hbs pug njk liquid")
}

fn has_ending(path: &str, endings: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| endings.split(' ').any(|known| known == ending))
}

/// Where `dev` only builds, as it often does beside webpack, another script serves the page.
fn dev_script(scripts: &Scripts) -> Option<String> {
    let mut names = vec!["dev", "start", "serve", "develop"];
    names.retain(|name| !scripts.text(name).is_empty());
    let only_builds = |name: &&str| {
        let script = scripts.text(name);
        is_watcher(script) || script.starts_with("webpack") && !is_dev_server(script)
    };
    let name = names.iter().find(|name| !only_builds(name)).or(names.first())?;
    Some(scripts.run(name))
}

/// Only one that the project has both installed and configured.
fn formatter(root: &Path, scripts: &Scripts) -> Option<String> {
    const FORMATTERS: [(&str, &[&str], &str); 3] = [
        ("prettier", &[".prettierrc", "prettier.config."], "prettier --write --ignore-unknown"),
        ("@biomejs/biome", &["biome.json"], "biome format --write --no-errors-on-unmatched"),
        ("oxfmt", &[".oxfmtrc"], "oxfmt --no-error-on-unmatched-pattern"),
    ];
    let names: Vec<_> = root
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    let (_, _, line) = FORMATTERS.into_iter().find(|(package, configs, line)| {
        let has_config = names.iter().any(|name| configs.iter().any(|config| name.starts_with(config)));
        let program = line.split(' ').next().unwrap_or_default();
        scripts.manifest.declares(package) && (has_config || scripts.text("format").contains(program))
    })?;
    Some(scripts.tool(line))
}

/// A monorepo mostly has one formatter for all its packages. Yarn offers a package only what it declares itself.
fn top_formatter(top: &Path, package_manager: &str) -> Option<String> {
    let manifest = Manifest::parse(&std::fs::read_to_string(top.join("package.json")).ok()?).ok()?;
    let package_manager = if package_manager == "yarn" { "npm" } else { package_manager };
    formatter(top, &Scripts { manifest: &manifest, package_manager })
}

fn compiler_check(
    root: &Path,
    scripts: &Scripts,
    framework: Option<&Framework>,
    top_manifest: &serde_json::Value,
) -> Option<String> {
    let declares = |package: &str| {
        scripts.manifest.declares(package) || top_manifest["devDependencies"][package].is_string()
    };
    let config = std::fs::read_to_string(root.join("tsconfig.json")).ok()?;
    // Plain tsc can't read the components of a framework that has a checker of its own.
    if let Some(framework) = framework
        && framework.has_app_in(root)
        && let Some((line, package)) = framework.type_check
    {
        let has_its_config =
            line.split(' ').all(|word| !word.ends_with(".json") || root.join(word).is_file());
        return (declares(package) && has_its_config).then(|| scripts.tool(line));
    }
    if !declares("typescript") {
        return None;
    }
    let compiler = if declares("vue-tsc") { "vue-tsc" } else { "tsc" };
    // A config that only holds references checks nothing without `-b`.
    let has_own_files = config.contains("\"include\"") && !config.replace(' ', "").contains("\"include\":[]");
    let only_references = config.contains("\"references\"") && !has_own_files;
    Some(scripts.tool(&format!("{compiler} {}", if only_references { "-b" } else { "--noEmit" })))
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;
    use serde_json::{Value, json};

    use super::*;

    fn scan(manifest: Value, files: &[&str]) -> Scan {
        let project = Project::with(&[("package.json", &manifest.to_string())]);
        for file in files {
            project.write(file, "{}");
        }
        Scan::of_package(project.root(), None, None).unwrap()
    }

    #[test]
    fn an_app_is_served_by_whichever_script_serves_and_a_library_by_none() {
        for (manifest, file, dev) in [
            (json!({ "scripts": { "start": "serve src" } }), "src/index.html", Some("start")),
            (json!({ "scripts": { "dev": "rsbuild --open" } }), "src/index.tsx", Some("dev")),
            (
                json!({ "main": "index.js", "scripts": { "dev": "webpack -w", "serve": "webpack serve" } }),
                "src/a.js",
                Some("serve"),
            ),
            (json!({ "scripts": { "dev": "node server.js" } }), "server.js", Some("dev")),
            (json!({ "main": "dist/a.js", "scripts": { "dev": "node watch.js" } }), "src/a.tsx", None),
            (
                json!({ "main": "server.js", "scripts": { "dev": "nodemon server.js" } }),
                "server.js",
                Some("dev"),
            ),
            (json!({ "main": "src/a.js", "scripts": { "dev": "webpack serve" } }), "src/a.js", Some("dev")),
            (json!({ "scripts": { "dev": "tsc -w" } }), "src/a.ts", None),
            (
                json!({ "exports": "./a.js", "peerDependencies": { "next": "*" }, "scripts": { "dev": "tsup" } }),
                "a.js",
                None,
            ),
        ] {
            assert_eq!(
                scan(manifest.clone(), &[file]).dev,
                dev.map(|name| format!("npm run {name}")),
                "{manifest}"
            );
        }
    }

    #[test]
    fn angulars_tests_run_once_and_its_type_check_writes_nothing() {
        let packages = json!({ "@angular/core": "*", "karma-chrome-launcher": "*", "typescript": "*" });
        let manifest = json!({ "scripts": { "test": "ng test" }, "dependencies": packages });
        let scan = scan(manifest, &["src/index.html", "tsconfig.json", "tsconfig.app.json"]);
        assert_eq!(scan.test.unwrap(), "CI=true npm run test -- --watch=false --browsers=ChromeHeadless");
        assert_eq!(scan.type_check.unwrap(), "npm exec --no -- tsc --noEmit -p tsconfig.app.json");
    }

    #[test]
    fn the_top_keeps_only_its_own_scripts_and_an_nx_project_needs_none() {
        let scripts = json!({ "dev": "nx dev web", "build": "turbo build", "lint": "eslint ." });
        let manifest = json!({ "scripts": scripts, "devDependencies": { "next": "16", "vite": "8" } });
        let project = Project::with(&[
            ("package.json", &manifest.to_string()),
            ("nx.json", "{}"),
            (
                "apps/web/project.json",
                r#"{ "name": "web", "targets": { "test": { "executor": "@nx/jest:jest" } } }"#,
            ),
            ("apps/web/index.html", ""),
            ("apps/web/vite.config.ts", ""),
        ]);
        let monorepo = Monorepo::around(project.root()).unwrap();
        let top = Scan::of_package(project.root(), Some(&monorepo), None).unwrap();
        assert_eq!(top.check_commands(), ["npm run lint"]);
        let (folder, web) = Scan::of_other_packages(project.root(), &monorepo, None).remove(0);
        let web = web.unwrap();
        assert_eq!((folder.as_str(), web.stack.join(", ")), ("apps/web", "vite 8".to_owned()));
        assert_eq!(web.dev.unwrap(), "npm exec --no -- vite");
        assert!(web.test.unwrap().ends_with("nx run web:test"));
        assert_eq!(web.install, "cd ../.. && npm install");
    }
}
