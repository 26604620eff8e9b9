//! Saving the acceptance steps as a Playwright spec, with a config if the project has none.

use std::sync::LazyLock;

use frontagent_verify::Evidence;
use frontagent_verify::steps::playwright::{PACKAGE, spec};
use regex::Regex;
use serde_json::json;

use crate::context::Context;
use crate::gate::Gate;
use crate::{Error, Plan};

pub(crate) async fn emit_test(context: &Context, plan: &Plan, evidence: &Evidence) -> Result<(), Error> {
    let Some(wanted) = &context.options.emit_test else { return Ok(()) };
    let log = &context.log;
    if evidence.transcripts.is_empty() {
        return log.notice("no Playwright spec was saved, as no acceptance step ran");
    }
    let scan = context.workspace.scan();
    let has_package = scan.manifest.declares(PACKAGE);
    // Without the package, a TypeScript file could fail the project's own type check.
    let extension = if has_package { "ts" } else { "mjs" };
    let is_own_config =
        |file: &&String| file.starts_with("playwright.config.") && !is_the_runs(context, file);
    let own_config = context.workspace.guard().files().iter().find(is_own_config).cloned();
    let mut path = wanted.clone();
    if path.is_empty() {
        let config = own_config.as_ref().and_then(|config| context.project().read_for_prompt(config));
        let folder = config.and_then(|config| test_folder(&config)).unwrap_or_else(|| "e2e".to_owned());
        // Vitest and Jest would take a `.spec` file for one of theirs.
        let kind = if own_config.is_none() && scan.test.is_some() { "e2e" } else { "spec" };
        path = free_path(context, &format!("{folder}/{}", plan.slug()), &format!("{kind}.{extension}"));
    }
    let path = context.project().path(&path).map_err(Error::Failed)?.to_string();

    let gate = Gate::enter(context).await;
    gate.write_own("emit-test", &path, &spec(&plan.summary, &evidence.transcripts, &evidence.url), true)
        .await?;
    if let (None, Some(dev)) = (own_config, &scan.dev) {
        let name = format!("playwright.config.{extension}");
        let text = config(&path, dev, &usual_address(&evidence.url, scan.dev_port));
        if let Err(why) = gate.write_own("emit-test-config", &name, &text, true).await {
            log.notice(format!("{name} was not written: {why}"))?;
        }
    }
    if has_package {
        return log.notice(format!("`npx playwright test` runs {path}"));
    }
    log.notice(format!(
        "{path} needs `{} add -D {PACKAGE}`, and `frontagent check` will say so until then",
        scan.package_manager
    ))
}

fn is_the_runs(context: &Context, path: &str) -> bool {
    context.workspace.journal.state().changed.contains(path)
}

/// A resumed run may have written the file already.
fn free_path(context: &Context, stem: &str, ending: &str) -> String {
    let mut path = format!("{stem}.{ending}");
    let mut number = 1;
    while context.project().root.join(&path).exists() && !is_the_runs(context, &path) {
        number += 1;
        path = format!("{stem}-{number}.{ending}");
    }
    path
}

/// A dev server whose port is taken moves up a few, and will not always have to.
fn usual_address(base: &str, usual_port: u16) -> String {
    let Ok(mut url) = url::Url::parse(base) else { return base.to_owned() };
    if url.port().is_some_and(|port| (usual_port..usual_port.saturating_add(10)).contains(&port)) {
        let _ = url.set_port(Some(usual_port));
    }
    url.into()
}

fn test_folder(config: &str) -> Option<String> {
    static FOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"testDir:\s*['"](?:\./)?([^'"]+?)/?['"]"#).expect("valid"));
    Some(FOLDER.captures(config)?[1].to_owned())
}

fn config(spec: &str, dev: &str, base: &str) -> String {
    let folder = spec.rsplit_once('/').map_or(".", |(folder, _)| folder);
    format!(
        "import {{ defineConfig }} from '{PACKAGE}'

const baseURL = {}

export default defineConfig({{
  testDir: {},
  testMatch: /\\.(spec|e2e)\\.[cm]?[jt]s$/,
  use: {{ baseURL }},
  webServer: {{ command: {}, url: baseURL }},
}})
",
        json!(base),
        json!(folder),
        json!(dev)
    )
}
