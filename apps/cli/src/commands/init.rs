use std::path::Path;

use anyhow::{Context, ensure};
use console::Style;
use frontagent_guard::{Guard, Manifest, infer_spec};
use frontagent_mcp_kit::file::CreateFile;
use frontagent_mcp_kit::monorepo::{Monorepo, top_of};
use frontagent_sdd::{TEMPLATES, find_spec};
use frontagent_workspace::{SETTINGS_FILE, Scan};

use crate::args::InitArgs;
use crate::{Exit, render};

const HEADING: &str = "# The team's rules, starting from some that the code already keeps.\n\
    # `frontagent validate` lists which are enforced; any other key is advice for the model.\n";

pub(crate) async fn init(project: &Path, args: InitArgs) -> anyhow::Result<Exit> {
    let root = project.canonicalize()?;
    if args.app {
        render::print(
            app_settings(&root)?
                .context("this folder has no page to visit. In a monorepo, name an app with -C")?
                .trim_end(),
        );
        return Ok(Exit::Done);
    }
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

    if !root.join(SETTINGS_FILE).exists()
        && let Ok(Some(content)) = app_settings(&root)
    {
        let file = CreateFile { path: SETTINGS_FILE.to_owned(), content, ..CreateFile::default() };
        super::write_files(&root, vec![file]).await?;
        let next =
            format!("{SETTINGS_FILE}; fill in what your app needs, then try `frontagent verify --all`");
        render::print(&render::labelled("Created", &Style::new().green(), &next));
    }
    Ok(Exit::Done)
}

/// `None` for a project with no page.
fn app_settings(root: &Path) -> anyhow::Result<Option<String>> {
    let guard = Guard::new(root, Default::default()).within(&top_of(root));
    let scan = Scan::of(root, Monorepo::around(root).as_ref(), &guard, None)?;
    Ok(scan.has_page.then(|| frontagent_verify::suggested_settings(root, &scan, &guard.routes())))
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
