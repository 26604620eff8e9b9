//! Saving the acceptance steps as a Playwright spec, with a config if the project has none.

use std::sync::LazyLock;

use frontagent_mcp_kit::text::unified_diff;
use frontagent_verify::steps::playwright::{PACKAGE, spec};
use heck::ToKebabCase;
use regex::Regex;
use serde_json::json;

use super::Verification;
use crate::session::Session;
use crate::{Error, Plan};

impl Session {
    pub(crate) async fn emit_test(&self, plan: &Plan, verification: &Verification) -> Result<(), Error> {
        let Some(wanted) = &self.options.emit_test else { return Ok(()) };
        let evidence = &verification.evidence;
        if evidence.transcripts.is_empty() {
            return self.notice("no Playwright spec was saved, as no acceptance step ran");
        }
        let scan = self.scan();
        // Without the package, a TypeScript file could fail the project's own type check.
        let extension = if scan.manifest.declares(PACKAGE) { "ts" } else { "mjs" };
        let own_config =
            self.guard().files().iter().find(|file| file.starts_with("playwright.config.")).cloned();
        let is_ours = |path: &String| self.ledger.facts().changed.contains(path);
        let own_config = own_config.filter(|path| !is_ours(path));
        let path = match wanted.as_str() {
            "" => {
                let folder = own_config
                    .as_ref()
                    .and_then(|config| test_folder(&self.project.read_for_prompt(config)?));
                // Vitest and Jest would take a `.spec` file for one of theirs.
                let kind = if own_config.is_none() && scan.test.is_some() { "e2e" } else { "spec" };
                let stem = format!("{}/{}", folder.as_deref().unwrap_or("e2e"), slug(plan));
                let mut names = (1..).map(|n| {
                    if n == 1 {
                        format!("{stem}.{kind}.{extension}")
                    } else {
                        format!("{stem}-{n}.{kind}.{extension}")
                    }
                });
                names.find(|path| is_ours(path) || !self.project.root.join(path).exists()).unwrap_or_default()
            }
            given => given.to_owned(),
        };
        let path = self.project.path(&path).map_err(Error::Failed)?.to_string();
        let turn = self.disk_turn().await;
        let save = async |step_id, path: &str, text: String| {
            self.approve_change(path, || unified_diff("", &text, 3)).await?;
            self.write_own(&turn, step_id, path, &text).await
        };
        save("emit-test", &path, spec(&plan.summary, &evidence.transcripts, &evidence.url)).await?;
        if let (None, Some(dev)) = (own_config, &scan.dev) {
            let name = format!("playwright.config.{extension}");
            let written = save(
                "emit-test-config",
                &name,
                config(&path, dev, &usual_address(&evidence.url, scan.dev_port)),
            );
            written.await.or_else(|why| self.notice(format!("{name} was not written: {why}")))?;
        }
        self.notice(match scan.manifest.declares(PACKAGE) {
            true => format!("`npx playwright test` runs {path}"),
            false => format!(
                "{path} needs `{} add -D {PACKAGE}`, and `frontagent check` will say so until then",
                scan.package_manager
            ),
        })
    }
}

/// For a file's or a branch's name.
pub(crate) fn slug(plan: &Plan) -> String {
    let words = |text: &str| {
        let ascii = text.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_kebab_case();
        let is_telling = |word: &&str| {
            (1..20).contains(&word.len())
                && !["a", "an", "the", "and", "with", "to", "of", "for"].contains(word)
        };
        Some(ascii.split('-').filter(is_telling).take(5).collect::<Vec<_>>().join("-"))
            .filter(|words| !words.is_empty())
    };
    // A summary in another script leaves the first file's name.
    let file = || {
        words(
            std::path::Path::new(plan.steps.iter().find_map(|step| step.text("path"))?)
                .file_stem()?
                .to_str()?,
        )
    };
    words(&plan.summary).or_else(file).unwrap_or_else(|| "change".to_owned())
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
