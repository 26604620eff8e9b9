use std::path::Path;

use console::Style;
use frontagent_sdd::{Spec, find_spec};
use frontagent_text::count;

use crate::args::ModelArgs;
use crate::{Exit, render, settings};

pub(crate) async fn info(project: &Path, args: ModelArgs) -> anyhow::Result<Exit> {
    let info = frontagent_core::describe::describe(project)?;
    let listed = |items: &[String]| if items.is_empty() { "none found".to_owned() } else { items.join(", ") };
    let spec = match find_spec(&info.root) {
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
    for (label, text) in [
        ("Project", info.root.display().to_string()),
        ("Stack", listed(&info.stack)),
        ("Packages", info.package_manager),
        ("Checks", listed(&info.commands)),
        ("Dev port", info.dev_port.to_string()),
        ("Spec", spec),
        ("Model", model),
    ] {
        render::print(&render::labelled(label, &Style::new().green(), &text));
    }
    Ok(Exit::Done)
}
