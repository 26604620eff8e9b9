use std::path::Path;

use anyhow::{Context, ensure};
use console::Style;
use frontagent_guard::{Manifest, infer_spec};
use frontagent_mcp_kit::file::CreateFile;
use frontagent_sdd::{TEMPLATES, find_spec};

use crate::args::InitArgs;
use crate::{Exit, render};

const HEADING: &str = "# The team's rules, starting from some that the code already keeps.\n\
    # `frontagent validate` lists which are enforced; any other key is advice for the model.\n";

pub(crate) async fn init(project: &Path, args: InitArgs) -> anyhow::Result<Exit> {
    let root = project.canonicalize()?;
    let existing = find_spec(&root).and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    let path = existing.clone().unwrap_or_else(|| "sdd.yaml".to_owned());
    ensure!(existing.is_none() || args.force, "{path} exists. --force replaces it");

    let content = match TEMPLATES.iter().find(|(name, _)| Some(*name) == args.template.as_deref()) {
        Some((_, template)) => (*template).to_owned(),
        None => inferred(&root)?,
    };
    let file = CreateFile { path: path.clone(), content, overwrite: args.force, ..CreateFile::default() };
    super::write_files(&root, vec![file]).await?;
    let next = format!("{path}; edit it, then try `frontagent check`");
    render::print(&render::labelled("Created", &Style::new().green(), &next));
    Ok(Exit::Done)
}

fn inferred(root: &Path) -> anyhow::Result<String> {
    let manifest = std::fs::read_to_string(root.join("package.json")).ok().map(|text| Manifest::parse(&text));
    manifest.transpose().context("package.json is not valid JSON")?;
    let mut text = HEADING.to_owned();
    for (name, body) in infer_spec(root).as_object().into_iter().flatten() {
        text += &format!("\n{}", serde_saphyr::to_string(&serde_json::json!({ name: body }))?);
    }
    Ok(text)
}
