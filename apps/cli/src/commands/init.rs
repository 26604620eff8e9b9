use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use console::Style;
use frontagent_core::LocalLauncher;
use frontagent_guard::Manifest;
use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::CreateFile;
use frontagent_sdd::find_spec;
use serde_json::json;

use crate::args::InitArgs;
use crate::{Exit, render};

pub(crate) async fn init(project: &Path, args: InitArgs) -> anyhow::Result<Exit> {
    let root = project.canonicalize()?;
    let existing = find_spec(&root).and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    let path = existing.clone().unwrap_or_else(|| "sdd.yaml".to_owned());
    ensure!(existing.is_none() || args.force, "{path} exists. --force replaces it");

    let content = starter(&root)?;
    let servers = Servers::new(&root, Arc::new(LocalLauncher::default()));
    let written = servers
        .call(CreateFile { path: path.clone(), content, overwrite: args.force, ..CreateFile::default() })
        .await;
    servers.stop_all().await;
    written?;
    render::print(&render::labelled(
        "Created",
        &Style::new().green(),
        &format!("{path}; edit it, then try `frontagent check`"),
    ));
    Ok(Exit::Done)
}

fn starter(root: &Path) -> anyhow::Result<String> {
    let manifest = std::fs::read_to_string(root.join("package.json")).ok().map(|text| Manifest::parse(&text));
    let manifest = manifest.transpose().context("package.json is not valid JSON")?.unwrap_or_default();
    let name = manifest
        .name
        .clone()
        .unwrap_or_else(|| root.file_name().unwrap_or_default().to_string_lossy().into_owned());
    let mut stack = String::new();
    for (key, packages) in [
        ("framework", &["next", "nuxt", "react", "vue", "svelte"][..]),
        ("styling", &["tailwindcss", "sass"]),
    ] {
        stack.extend(
            packages
                .iter()
                .find(|package| manifest.declares(package))
                .map(|package| format!("  {key}: {package}\n")),
        );
    }
    let language = if manifest.declares("typescript") { "typescript" } else { "javascript" };
    Ok(format!(
        "project:\n  name: {}\n\ntech_stack:\n{stack}  language: {language}\n  forbidden_packages: []\n\n\
         modification_rules:\n  protected_files: [.env, \".env.*\"]\n  protected_directories: []\n",
        json!(name)
    ))
}
