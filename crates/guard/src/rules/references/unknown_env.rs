//! `unknown-env`: an environment variable that the bundler never gives to the browser.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use crate::Rule;
use crate::diagnostic::Finding;
use crate::parse::{Boundary, EnvUse};
use crate::paths::extension;
use crate::rules::{Subject, nearest};

const OF_VITE: [&str; 9] =
    ["MODE", "BASE_URL", "PROD", "DEV", "SSR", "LEGACY", "VITEST", "TEST", "STORYBOOK"];
/// With these a file may run on a server, which can read every variable.
const RENDER_ON_SERVER: [&str; 12] = [
    "astro",
    "nuxt",
    "@sveltejs/kit",
    "@react-router/dev",
    "@remix-run/dev",
    "@tanstack/react-start",
    "@solidjs/start",
    "vike",
    "electron",
    "wxt",
    "@builder.io/qwik",
    "waku",
];
/// These set variables of any name.
const EXPOSE_MORE: [&str; 5] = [
    "vite-plugin-environment",
    "vite-plugin-env-compatible",
    "vite-plugin-node-polyfills",
    "@import-meta-env/unplugin",
    "dotenv-webpack",
];

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    let Subject { module, scope, .. } = subject;
    let is_configured = ["envPrefix", "env"].iter().any(|key| scope.config.mentions(key))
        || scope.config.defines("process")
        || scope.config.defines("import")
        || scope.config.has_unknown_globals
        || scope.declares_any(&EXPOSE_MORE);
    if is_configured {
        return Vec::new();
    }
    let mut findings = Vec::new();
    let declared = LazyCell::new(|| declared_names(subject));
    for used in &module.references.env {
        let name = used.name.source_text(&module.source);
        let Some((object, prefix)) = exposed_as(subject, used) else { continue };
        let is_own_object = used.is_of_process == (object == "process.env");
        let is_built_in =
            name == "NODE_ENV" && used.is_of_process || !used.is_of_process && OF_VITE.contains(&name);
        let is_of_tool = ["PUBLIC_URL", "NEXT_RUNTIME"].contains(&name)
            || name.starts_with("__")
            || name.starts_with("STORYBOOK_");
        if is_built_in
            || is_of_tool
            || is_own_object && name.starts_with(prefix)
            || name.contains(char::is_lowercase)
        {
            continue;
        }
        let wanted = format!("{prefix}{}", without_prefix(name));
        let help =
            match nearest(&wanted, declared.iter().map(String::as_str).filter(|own| own.starts_with(prefix)))
                .first()
            {
                Some(meant) => format!("did you mean `{object}.{meant}`?"),
                None => format!("if it is no secret, name it `{wanted}` and read it from `{object}`"),
            };
        let written = if used.is_of_process { "process.env" } else { "import.meta.env" };
        let message = format!("the browser never gets `{written}.{name}`");
        findings.push(Finding::reference(Rule::UnknownEnv, used.name, message).help(help));
    }
    findings
}

/// Returns the object and the prefix by which this file gets its variables, if it certainly runs in the browser.
fn exposed_as(subject: &Subject, used: &EnvUse) -> Option<(&'static str, &'static str)> {
    let Subject { scope, path, module, .. } = subject;
    let own = path.strip_prefix(&scope.folder).ok()?.to_str()?;
    if scope.declares("next") {
        // A client component is rendered on the server too, and one that asks where it is knows that.
        let is_client =
            module.references.boundary == Some(Boundary::Client) && !module.source.contains("typeof window");
        return is_client.then_some(("process.env", "NEXT_PUBLIC_"));
    }
    if !own.starts_with("src/") || own.contains("server") || own.contains("setupProxy") {
        return None;
    }
    if scope.declares("react-scripts") {
        return Some(("process.env", "REACT_APP_"));
    }
    if !scope.declares("vite") || scope.declares("astro") || scope.declares_any(&["electron", "wxt"]) {
        return None;
    }
    // A plain script may be for Node, where `process` exists, but a component is not.
    let is_component = ["tsx", "jsx", "vue", "svelte"].contains(&extension(own));
    let is_for_browser =
        is_component && scope.folder.join("index.html").is_file() && !scope.declares_any(&RENDER_ON_SERVER);
    (!used.is_of_process || is_for_browser).then_some(("import.meta.env", "VITE_"))
}

fn without_prefix(name: &str) -> &str {
    let prefixes = ["VITE_", "NEXT_PUBLIC_", "REACT_APP_", "VUE_APP_", "PUBLIC_"];
    prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

/// Returns the names in the package's `.env` files. Their values are never kept.
fn declared_names(subject: &Subject) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for entry in std::fs::read_dir(&subject.scope.folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(".env") {
            for line in subject.guard.text_of(&entry.path()).unwrap_or_default().lines() {
                let name = line
                    .trim_start_matches("export ")
                    .split_once('=')
                    .map(|(name, _)| name.trim().to_owned());
                names.extend(name);
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn vite_exposes_only_its_prefix_on_its_own_object() {
        let project = Project::declaring(&["vite"]);
        project.write(".env.example", "\u{feff}VITE_SUPPORT_EMAIL=a\r\n");
        project.write("index.html", "");
        let wrong = "export const a = [import.meta.env.SUPPORT_EMAIL, process.env.REACT_APP_URL]\nconst { TOKEN } = import.meta.env";
        judge(
            &project,
            &[
                (
                    "src/right.tsx",
                    "export const a = [import.meta.env.VITE_ANY, import.meta.env.MODE, process.env.NODE_ENV]",
                    &[],
                ),
                ("scripts/seed.ts", "export const a = process.env.TOKEN", &[]),
                (
                    "src/wrong.tsx",
                    wrong,
                    &[
                        "did you mean `import.meta.env.VITE_SUPPORT_EMAIL`?",
                        "name it `VITE_URL`",
                        "unknown-env@2",
                    ],
                ),
            ],
        );
        project.write("vite.config.ts", "export default { envPrefix: 'APP_' }");
        judge(&project, &[("src/wrong.tsx", wrong, &[])]);
    }

    #[test]
    fn next_keeps_all_but_its_prefix_from_a_client_component() {
        let code = "export const a = [process.env.TOKEN, process.env.NEXT_PUBLIC_URL]";
        let client = format!("'use client'\n{code}");
        judge(
            &Project::declaring(&["next"]),
            &[("server.ts", code, &[]), ("client.ts", &client, &["`process.env.TOKEN`"])],
        );
    }
}
