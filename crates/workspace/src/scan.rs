//! What kind of project this is, and the commands that check it.

use std::path::Path;

use frontagent_guard::{Guard, Manifest};

use crate::{AppSettings, CommandSetting, Lessons, WorkspaceError, dev_port};

pub const PACKAGE_MANAGERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];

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

/// Compiler options that refuse code which would pass elsewhere, each as a prompt states it.
/// Their dev servers and their builds write into one folder, so no two of those may share a copy of the project.
const SHARING_OUTPUT: [&str; 4] = ["next", "nuxt", "astro", "@sveltejs/kit"];

#[derive(Debug, Clone)]
pub struct Scan {
    pub manifest: Manifest,
    pub app: AppSettings,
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
}

impl Scan {
    pub fn of(root: &Path, guard: &Guard, preferred_manager: Option<&str>) -> Result<Self, WorkspaceError> {
        let manifest = read_manifest(root)?;
        let app = AppSettings::read(root)?;
        let (package_manager, locked) = package_manager(root, &manifest, preferred_manager)?;
        let lessons = Lessons::of(root);
        let scripts = Scripts { manifest: &manifest, package_manager };
        let described = |package: &str| {
            let version = guard.installed_version(package).or(manifest.dependencies.get(package).cloned())?;
            let major = version.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
            Some(format!("{package} {}", major.unwrap_or_default()).trim_end().to_owned())
        };
        let stack: Vec<_> =
            STACK.into_iter().filter(|package| manifest.declares(package)).filter_map(described).collect();
        let has_page = root.join("index.html").is_file()
            || STACK[..5].iter().any(|package| manifest.declares(package))
            || root.join("public/index.html").is_file()
            || matches!(app.dev, CommandSetting::Given(_));
        // Without a page, `start` is more likely to run a script once than to serve anything.
        let dev = scripts.first(if has_page { &["dev", "start", "serve"] } else { &["dev"] });
        let is_plug_and_play = root.ancestors().any(|folder| folder.join(".pnp.cjs").is_file());
        let is_installed = manifest.dependencies.is_empty()
            || is_plug_and_play
            || manifest.dependencies.keys().any(|package| guard.installed_version(package).is_some());
        let install = if package_manager == "npm" && locked {
            "npm ci".to_owned()
        } else {
            format!("{package_manager} install")
        };

        let chosen =
            |setting: &CommandSetting, name: &str, found| setting.or(lessons.command(name).or(found));
        let found_types = scripts.type_check().or_else(|| compiler_check(root, &manifest, package_manager));
        let type_check = chosen(&app.types, "types", found_types);
        let build = chosen(&app.build, "build", scripts.command(&["build"]));
        let halves = if build == scripts.command(&["build"]) { scripts.build_halves() } else { None };
        let dev_command = chosen(&app.dev, "dev", dev.map(|name| scripts.run(name)));
        let dev_line = dev_command.as_deref().map(|command| scripts.text_of(command).unwrap_or(command));
        Ok(Self {
            dev_port: dev_port::detect(guard.vite_port(), dev_line, &manifest),
            is_installed,
            install: lessons.command("install").unwrap_or(install),
            lint: app.lint.or(scripts.command(&["lint"])),
            format: app.format.or(formatter(root, &manifest, package_manager)),
            build_repeats_types: halves.as_ref().is_some_and(|(types, _)| {
                type_check.as_deref().is_some_and(|own| {
                    own == types || scripts.text_of(own).is_some_and(|text| types.ends_with(text))
                })
            }),
            bundle: halves.map(|(_, bundle)| bundle),
            test: chosen(&app.tests, "tests", scripts.tests()),
            preview: app.preview.or(if has_page { scripts.preview() } else { None }),
            dev: dev_command,
            type_check,
            build,
            is_plug_and_play,
            stack,
            strict_flags: crate::tsconfig::strict_flags(root),
            package_manager,
            has_page,
            manifest,
            app,
        })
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

    /// The script of package.json that `command` runs, if that is all that it does.
    pub fn script_behind(&self, command: &str) -> Option<&str> {
        Scripts { manifest: &self.manifest, package_manager: self.package_manager }.text_of(command)
    }

    /// `command` with more arguments, which reach the script if it runs one.
    pub fn with_arguments(command: &str, arguments: &str) -> String {
        // npm takes the flags before a `--` as its own.
        let is_npm = command.trim_start_matches("CI=true ").starts_with("npm ") && !command.contains(" -- ");
        format!("{command}{} {arguments}", if is_npm { " --" } else { "" })
    }

    pub fn is_next(&self) -> bool {
        self.manifest.declares("next")
    }

    pub fn dev_and_build_share_output(&self) -> bool {
        SHARING_OUTPUT.iter().any(|framework| self.manifest.declares(framework))
    }

    /// The stack and the other packages, for a prompt.
    pub fn description(&self) -> String {
        let stack = if self.stack.is_empty() { "no framework".to_owned() } else { self.stack.join(", ") };
        format!("The project uses {stack}.")
    }
}

/// The scripts of package.json, as commands.
struct Scripts<'a> {
    manifest: &'a Manifest,
    package_manager: &'a str,
}

impl<'a> Scripts<'a> {
    fn first(&self, names: &[&'static str]) -> Option<&'static str> {
        names.iter().copied().find(|name| self.manifest.scripts.contains_key(*name))
    }

    fn run(&self, name: &str) -> String {
        format!("{} run {name}", self.package_manager)
    }

    fn command(&self, names: &[&'static str]) -> Option<String> {
        self.first(names).map(|name| self.run(name))
    }

    fn text(&self, name: &str) -> &'a str {
        self.manifest.scripts.get(name).map_or("", |text| text.trim())
    }

    fn text_of(&self, command: &str) -> Option<&'a str> {
        let name = command.trim_start_matches("CI=true ").strip_prefix(&self.run(""))?;
        let has_hook = ["pre", "post"].iter().any(|hook| !self.text(&format!("{hook}{name}")).is_empty());
        Some(self.text(name)).filter(|text| !text.is_empty() && !has_hook)
    }

    fn type_check(&self) -> Option<String> {
        let named = self.command(&["typecheck", "type-check", "check-types", "check:types", "tsc"]);
        let svelte = self.text("check").contains("svelte-check").then(|| self.run("check"));
        named.or(svelte).or(self.build_halves().map(|(types, _)| types).filter(|types| types.contains(" -")))
    }

    /// Test runners then run once, and neither watch nor write snapshots.
    fn tests(&self) -> Option<String> {
        let name = self
            .first(&["test:unit", "test"])
            .filter(|name| !self.text(name).contains("no test specified"))?;
        Some(format!("CI=true {}", self.run(name)))
    }

    /// The commands for the type check and for the bundler, where the build is just those two.
    fn build_halves(&self) -> Option<(String, String)> {
        let build = self.text_of(&self.run("build"))?;
        if build.starts_with("run-p type-check") && !self.text("build-only").is_empty() {
            return Some((self.run("type-check"), self.run("build-only")));
        }
        let (first, rest) = build.split_once("&&")?;
        let is_compiler = ["tsc", "vue-tsc"].contains(&first.split_whitespace().next()?);
        let tool = |line: &str| format!("{} {}", exec(self.package_manager), line.trim());
        (is_compiler && !rest.contains(['&', '|', ';', '='])).then(|| (tool(first), tool(rest)))
    }

    fn preview(&self) -> Option<String> {
        if let Some(preview) = self.command(&["preview"]) {
            return Some(preview);
        }
        let build = self.text("build");
        let tool = |line: &str| Some(format!("{} {line}", exec(self.package_manager)));
        if self.text("start").contains("next start") {
            Some(self.run("start"))
        } else if build.contains("next build") {
            tool("next start")
        } else if build.ends_with("vite build") {
            tool("vite preview")
        } else {
            None
        }
    }
}

/// Only one that the project has both installed and configured.
fn formatter(root: &Path, manifest: &Manifest, package_manager: &str) -> Option<String> {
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
        let has_script = manifest.scripts.get("format").is_some_and(|script| script.contains(program));
        manifest.declares(package) && (has_config || has_script)
    })?;
    Some(format!("{} {line}", exec(package_manager)))
}

fn read_manifest(root: &Path) -> Result<Manifest, WorkspaceError> {
    match std::fs::read_to_string(root.join("package.json")) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Manifest::default()),
        Err(error) => Err(WorkspaceError::Input(format!("can't read package.json: {error}"))),
        Ok(text) => Manifest::parse(&text)
            .map_err(|error| WorkspaceError::Input(format!("package.json is not valid JSON: {error}"))),
    }
}

/// Its name, and whether a lockfile gave it away.
fn package_manager(
    root: &Path,
    manifest: &Manifest,
    preferred: Option<&str>,
) -> Result<(&'static str, bool), WorkspaceError> {
    const LOCKFILES: [(&str, &str); 5] = [
        ("pnpm-lock.yaml", "pnpm"),
        ("yarn.lock", "yarn"),
        ("bun.lock", "bun"),
        ("bun.lockb", "bun"),
        ("package-lock.json", "npm"),
    ];
    let named = manifest.package_manager.as_deref().and_then(|field| field.split('@').next());
    let candidates =
        || LOCKFILES.into_iter().filter(|(_, manager)| named.is_none_or(|named| named == *manager));
    let known = |name: &str| PACKAGE_MANAGERS.into_iter().find(|manager| manager.eq_ignore_ascii_case(name));
    let unknown = |name| {
        WorkspaceError::Input(format!(
            "there is no package manager `{name}`. Use {}",
            PACKAGE_MANAGERS.join(", ")
        ))
    };
    let preferred = preferred.map(|name| known(name).ok_or_else(|| unknown(name))).transpose()?;
    Ok(match root.ancestors().find_map(|folder| candidates().find(|(file, _)| folder.join(file).is_file())) {
        Some((_, manager)) => (manager, true),
        None => (named.and_then(known).or(preferred).unwrap_or("npm"), false),
    })
}

fn compiler_check(root: &Path, manifest: &Manifest, package_manager: &str) -> Option<String> {
    if !manifest.declares("typescript") {
        return None;
    }
    let config = std::fs::read_to_string(root.join("tsconfig.json")).ok()?;
    let compiler = if manifest.declares("vue-tsc") { "vue-tsc" } else { "tsc" };
    // A config that only holds references checks nothing without `-b`.
    let only_references = config.contains("\"references\"") && !config.contains("\"include\"");
    Some(format!("{} {compiler} {}", exec(package_manager), if only_references { "-b" } else { "--noEmit" }))
}

/// What runs a program of the project's own packages.
pub fn exec(package_manager: &str) -> String {
    match package_manager {
        "npm" => "npm exec --no --".to_owned(),
        "pnpm" => "pnpm exec".to_owned(),
        other => format!("{other} run"),
    }
}
