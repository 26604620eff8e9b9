//! What kind of project this is, and the commands that check it.

mod dev_port;
pub(crate) mod map;

use std::path::Path;

use frontagent_guard::{Guard, Manifest};

use crate::lessons::Lessons;
use crate::{Check, Error};

pub(crate) const PACKAGE_MANAGERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];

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
const STRICT_FLAGS: [(&str, &str); 5] = [
    ("strict", "strict"),
    ("verbatimModuleSyntax", "verbatimModuleSyntax (import types with `import type`)"),
    ("noUnusedLocals", "noUnusedLocals"),
    ("noUncheckedIndexedAccess", "noUncheckedIndexedAccess"),
    ("erasableSyntaxOnly", "erasableSyntaxOnly (no enums)"),
];

#[derive(Debug, Clone)]
pub(crate) struct Scan {
    pub(crate) manifest: Manifest,
    /// Such as `react 19`.
    pub(crate) stack: Vec<String>,
    /// The [`STRICT_FLAGS`] that a tsconfig turns on.
    strict_flags: Vec<&'static str>,
    pub(crate) package_manager: &'static str,
    pub(crate) dev_port: u16,
    /// `None` if the packages are installed, or there are none.
    pub(crate) install: Option<String>,
    pub(crate) type_check: Option<String>,
    pub(crate) build: Option<String>,
    /// The second half of a build script such as `tsc -b && vite build`.
    pub(crate) bundle: Option<String>,
    pub(crate) test: Option<String>,
    pub(crate) dev: Option<String>,
    /// Yarn's, which has no `node_modules`.
    pub(crate) is_plug_and_play: bool,
    pub(crate) has_page: bool,
}

impl Scan {
    pub(crate) fn of(root: &Path, guard: &Guard, preferred_manager: Option<&str>) -> Result<Self, Error> {
        let manifest = read_manifest(root)?;
        let (package_manager, locked) = package_manager(root, &manifest, preferred_manager)?;
        let lessons = Lessons::of(root);
        let script =
            |names: &[&'static str]| names.iter().copied().find(|name| manifest.scripts.contains_key(*name));
        let run = |name| format!("{package_manager} run {name}");
        let described = |package: &str| {
            let version = guard.installed_version(package).or(manifest.dependencies.get(package).cloned())?;
            let major = version.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
            Some(format!("{package} {}", major.unwrap_or_default()).trim_end().to_owned())
        };
        let stack: Vec<_> =
            STACK.into_iter().filter(|package| manifest.declares(package)).filter_map(described).collect();
        let has_page = root.join("index.html").is_file()
            || STACK[..5].iter().any(|package| manifest.declares(package))
            || root.join("public/index.html").is_file();
        // Without a page, `start` is more likely to run a script once than to serve anything.
        let dev = script(if has_page { &["dev", "start", "serve"] } else { &["dev"] });
        let is_plug_and_play = root.ancestors().any(|folder| folder.join(".pnp.cjs").is_file());
        let test = script(&["test:unit", "test"])
            .filter(|name| !manifest.scripts[*name].contains("no test specified"));
        let installed = manifest.dependencies.is_empty()
            || is_plug_and_play
            || manifest.dependencies.keys().any(|package| guard.installed_version(package).is_some());
        let install = if package_manager == "npm" && locked {
            "npm ci".to_owned()
        } else {
            format!("{package_manager} install")
        };
        Ok(Self {
            dev_port: dev_port::detect(
                guard.vite_port(),
                dev.map(|name| manifest.scripts[name].as_str()),
                &manifest,
            ),
            install: (!installed).then(|| lessons.command("install").unwrap_or(install)),
            type_check: lessons
                .command("types")
                .or(script(&["typecheck", "type-check", "check-types", "check:types", "tsc"]).map(run))
                .or(script(&["check"])
                    .filter(|name| manifest.scripts[*name].contains("svelte-check"))
                    .map(run))
                .or_else(|| compiler_check(root, &manifest, package_manager)),
            build: lessons.command("build").or(script(&["build"]).map(run)),
            // Test runners then run once, and neither watch nor write snapshots.
            test: lessons.command("tests").or(test.map(|name| format!("CI=true {}", run(name)))),
            dev: lessons.command("dev").or(dev.map(run)),
            bundle: manifest.scripts.get("build").and_then(|script| {
                let (first, rest) = script.split_once("&&")?;
                (first.contains("tsc") && !rest.contains(['&', '|', ';', '=']))
                    .then(|| format!("{} {}", exec(package_manager), rest.trim()))
            }),
            is_plug_and_play,
            stack,
            strict_flags: strict_flags(root),
            package_manager,
            has_page,
            manifest,
        })
    }

    /// Everything that verifying would run.
    pub(crate) fn commands(&self) -> Vec<String> {
        [&self.install, &self.type_check, &self.build, &self.test, &self.dev]
            .into_iter()
            .flatten()
            .cloned()
            .collect()
    }

    pub(crate) fn script(&self, check: Check) -> Option<&str> {
        match check {
            Check::Types => self.type_check.as_deref(),
            Check::Build => self.build.as_deref(),
            Check::Tests => self.test.as_deref(),
            _ => None,
        }
    }

    /// The stack and the other packages, for a prompt.
    pub(crate) fn description(&self, in_detail: bool) -> String {
        let stack = if self.stack.is_empty() { "no framework".to_owned() } else { self.stack.join(", ") };
        let others = self
            .manifest
            .dependencies
            .iter()
            .filter(|(name, _)| !STACK.contains(&name.as_str()) && !name.starts_with("@types/"));
        let others: Vec<_> = others.take(150).map(|(name, range)| format!("{name} {range}")).collect();
        let mut description = format!("The project uses {stack}.");
        if in_detail && !others.is_empty() {
            description += &format!(" Its other packages: {}.", others.join(", "));
        }
        if in_detail && !self.strict_flags.is_empty() {
            description += &format!(" Its tsconfig turns on {}.", self.strict_flags.join(", "));
        }
        description
    }
}

fn strict_flags(root: &Path) -> Vec<&'static str> {
    let configs = ["tsconfig.json", "tsconfig.app.json"].map(|name| std::fs::read_to_string(root.join(name)));
    let lines: Vec<_> =
        configs.iter().flatten().flat_map(|text| text.lines()).map(|line| line.replace(' ', "")).collect();
    let is_on =
        |flag: &str| lines.iter().any(|line| line.trim_start().starts_with(&format!("\"{flag}\":true")));
    STRICT_FLAGS.into_iter().filter(|(flag, _)| is_on(flag)).map(|(_, stated)| stated).collect()
}

fn read_manifest(root: &Path) -> Result<Manifest, Error> {
    match std::fs::read_to_string(root.join("package.json")) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Manifest::default()),
        Err(error) => Err(Error::Input(format!("can't read package.json: {error}"))),
        Ok(text) => Manifest::parse(&text)
            .map_err(|error| Error::Input(format!("package.json is not valid JSON: {error}"))),
    }
}

/// Its name, and whether a lockfile gave it away.
fn package_manager(
    root: &Path,
    manifest: &Manifest,
    preferred: Option<&str>,
) -> Result<(&'static str, bool), Error> {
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
        Error::Input(format!("there is no package manager `{name}`. Use {}", PACKAGE_MANAGERS.join(", ")))
    };
    let preferred = preferred.map(|name| known(name).ok_or_else(|| unknown(name))).transpose()?;
    Ok(match root.ancestors().find_map(|folder| candidates().find(|(file, _)| folder.join(file).is_file())) {
        Some((_, manager)) => (manager, true),
        None => (named.and_then(known).or(preferred).unwrap_or("npm"), false),
    })
}

fn compiler_check(root: &Path, manifest: &Manifest, package_manager: &str) -> Option<String> {
    let config = std::fs::read_to_string(root.join("tsconfig.json"))
        .ok()
        .filter(|_| manifest.declares("typescript"))?;
    let compiler = if manifest.declares("vue-tsc") { "vue-tsc" } else { "tsc" };
    // A config that only holds references checks nothing without `-b`.
    let only_references = config.contains("\"references\"") && !config.contains("\"include\"");
    Some(format!("{} {compiler} {}", exec(package_manager), if only_references { "-b" } else { "--noEmit" }))
}

/// What runs a program of the project's own packages.
pub(crate) fn exec(package_manager: &str) -> String {
    match package_manager {
        "npm" => "npm exec --no --".to_owned(),
        "pnpm" => "pnpm exec".to_owned(),
        other => format!("{other} run"),
    }
}
