//! A real task, on a real app, with a real model.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::local_model::Ollama;
use crate::shell::{Run, command, npm_install, repository, say};
use crate::{browser, build};

const TASK: &str = "Add a Footer component that says \"Free shipping on orders over $50\", and show it at the bottom of App.";

pub(crate) fn run(task: Option<&str>) -> anyhow::Result<ExitCode> {
    let frontagent = build::lean_agent()?;
    browser::ensure_installed(&frontagent, false)?;
    let shop = fresh_shop()?;

    let mut run = Command::new(&frontagent);
    run.arg("-C").arg(&shop).args(["run", "--yes"]);
    let _ollama = Ollama::unless_configured(&frontagent, &mut run)?;

    let task = task.unwrap_or(TASK);
    say(&format!("Task: {task}\n"));
    let status = run.args(["--", task]).status()?;
    println!();
    say(&format!("To see the shop: cd {} && npm run dev", shop.display()));
    say(&format!("To undo the run:  {} -C {} undo", frontagent.display(), shop.display()));
    Ok(ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)))
}

/// A new copy each time, so that nothing the user did to an earlier one is lost.
fn fresh_shop() -> anyhow::Result<PathBuf> {
    npm_install("examples/shop")?;
    let copy = std::env::temp_dir()
        .join(format!("frontagent-shop-{}", SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs()));
    say(&format!("Copying examples/shop to {}", copy.display()));
    command("cp -RP").arg(repository().join(Path::new("examples/shop"))).arg(&copy).run()?;
    Ok(copy)
}
