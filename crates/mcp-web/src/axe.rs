//! Getting axe-core: the project's own, or one that npm fetches into the user's cache on first use.

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::browser::Browser;
use crate::npm::NpmScript;
use crate::page::despite_reloads;

static AXE: NpmScript = NpmScript::new("axe-core@4.14.1", "node_modules/axe-core/axe.min.js");

/// Puts it into the open page.
pub(crate) async fn load(browser: &Browser) -> anyhow::Result<()> {
    let loader = loader(browser.access.root.as_deref()).await?;
    let tab = browser.tab();
    let no_arguments = serde_json::json!([]);
    despite_reloads(|| browser.run(&tab, &loader, &no_arguments)).await.map(drop)
}

/// A function that leaves axe under a symbol, and the page's own `axe`, `define` and `module` as they were.
async fn loader(root: Option<&Path>) -> anyhow::Result<String> {
    let given = std::env::var_os("AXE_CORE_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
    let path = match given.or(root.map(|root| root.join(AXE.path)).filter(|own| own.is_file())) {
        Some(path) => path,
        None => AXE
            .fetched()
            .await
            .context("can't get axe-core. Install it in the project, or set AXE_CORE_PATH")?,
    };
    let source = std::fs::read_to_string(&path).with_context(|| format!("can't read {}", path.display()))?;
    Ok(format!(
        "() => {{ const own = window.axe; (function (define, module) {{\n{source}\n}}).call(window); \
         window[Symbol.for('mcp-web.axe')] = window.axe; window.axe = own }}"
    ))
}
