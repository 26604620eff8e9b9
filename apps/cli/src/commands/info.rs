use std::path::Path;

use console::Style;
use frontagent_mcp_kit::monorepo::Monorepo;
use frontagent_sdd::{Spec, find_spec};
use frontagent_text::count;
use frontagent_workspace::Scan;

use super::apps::apps_of;
use crate::args::ModelArgs;
use crate::{Exit, render, settings};

pub(crate) async fn info(project: &Path, args: ModelArgs) -> anyhow::Result<Exit> {
    let root = project.canonicalize()?;
    let monorepo = Monorepo::around(&root);
    let scan = Scan::of_package(&root, monorepo.as_ref(), None)?;
    let listed = |items: &[String]| if items.is_empty() { "none found".to_owned() } else { items.join(", ") };
    let spec = match find_spec(&root) {
        Some(path) => {
            let enforced = count(Spec::load(&path)?.survey().enforced.len(), "enforced setting");
            format!("{}, with {enforced}", path.file_name().unwrap_or_default().display())
        }
        None => "none; `frontagent init` writes one".to_owned(),
    };
    let model = match settings::chosen_model(project, &args).await? {
        Some(model) => settings::describe(&model),
        None => "none; `frontagent doctor` says how to get one".to_owned(),
    };
    let mut packages = scan.package_manager.to_owned();
    if let Some(Monorepo { top, packages: all }) = &monorepo {
        packages += &format!(", in a monorepo of {} at {}", count(all.len(), "package"), top.display());
    }
    let mut rows = vec![
        ("Project", root.display().to_string()),
        ("Stack", listed(&scan.stack)),
        ("Packages", packages),
        ("Checks", listed(&scan.commands())),
    ];
    if scan.has_page || monorepo.is_none() {
        rows.push(("Dev port", scan.dev_port.to_string()));
    }
    for app in apps_of(&root)? {
        if !app.folder.is_empty() {
            rows.push((
                if app.has_page() { "App" } else { "Package" },
                render::wrapped(&app.lines().join("\n")),
            ));
        } else if !app.problems.is_empty() {
            rows.push(("Problem", render::wrapped(&app.problems.join("\n"))));
        }
    }
    rows.extend([("Spec", spec), ("Model", model)]);
    for (label, text) in rows {
        render::print(&render::labelled(label, &Style::new().green(), &text));
    }
    Ok(Exit::Done)
}
