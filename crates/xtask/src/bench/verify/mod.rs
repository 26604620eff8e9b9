//! `frontagent verify`: one change and the next, against the checks of an earlier release.

pub(super) mod monorepo;
mod visits;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, ensure};
use clap::Args;
use serde_json::{Value, json};

use crate::bench::programs::program;
use crate::shell::{Run, command, npm_install, repository, say};

#[derive(Args)]
pub(crate) struct VerifyArgs {
    /// An app with its packages installed, which is not changed [default: examples/shop]
    #[arg(requires_all = ["page", "text"])]
    folder: Option<PathBuf>,
    /// The file of one of its pages
    #[arg(long, default_value = "src/components/Hero.tsx")]
    page: String,
    /// Words in that file which the page shows. Each edit adds to them
    #[arg(long, default_value = "slow mornings")]
    text: String,
    /// The `frontagent` of 0.1.0, with its three servers beside it
    #[arg(long, value_name = "PROGRAM")]
    released: Option<PathBuf>,
}

pub(crate) fn run(args: &VerifyArgs) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let app = scratch.path().join("app");
    if args.folder.is_none() {
        npm_install("examples/shop")?;
    }
    let folder = args.folder.clone().unwrap_or_else(|| repository().join("examples/shop"));
    command("cp -RPp").arg(folder.canonicalize()?).arg(&app).run()?;
    if !app.join(".git").exists() {
        commit_all(&app)?;
    }
    let original =
        fs::read_to_string(app.join(&args.page)).with_context(|| format!("can't read {}", args.page))?;
    ensure!(original.contains(&args.text), "{} doesn't hold `{}`", args.page, args.text);
    let edited = |number: u32| original.replacen(&args.text, &format!("{} {number}", args.text), 1);

    say("Measuring one change");
    fs::write(app.join(&args.page), edited(1))?;
    let (first, report) = timed_verify(&app, &[])?;
    ensure!(
        report["status"] != "failed" && report["pages"][0]["changed"] == true,
        "verify went wrong: {report}"
    );
    fs::write(app.join(&args.page), edited(2))?;
    let (further, _) = timed_verify(&app, &[])?;
    let (unchanged, _) = timed_verify(&app, &[])?;
    fs::write(app.join(&args.page), &original)?;

    match &args.released {
        Some(released) => {
            let reference = timed_release(&app, &released.canonicalize()?, &args.page, &edited(1))?;
            fs::write(app.join(&args.page), &original)?;
            println!("\n{:<28}{reference:>7.1} s", "0.1.0's `run --plan`");
            print_ratio("the first verify", first, reference, 0.5);
            print_ratio("after a further edit", further, reference, 0.25);
        }
        None => println!(
            "\n{:<28}{first:>7.1} s\n{:<28}{further:>7.1} s",
            "the first verify", "after a further edit"
        ),
    }
    print_ratio("unchanged, to the first", unchanged, first, 0.05);
    visits::against_playwright(&app)?;
    visits::as_pages_grow(scratch.path())
}

fn commit_all(folder: &Path) -> anyhow::Result<()> {
    fs::write(folder.join(".gitignore"), "node_modules\ndist\n")?;
    for line in ["init -q", "add -A", "-c user.name=Bench -c user.email=bench@example.com commit -qm Start"] {
        command(&format!("git {line}")).current_dir(folder).run()?;
    }
    Ok(())
}

fn print_ratio(what: &str, seconds: f64, reference: f64, most: f64) {
    let ratio = seconds / reference;
    let verdict = if ratio <= most { "met" } else { "MISSED" };
    println!("{what:<28}{seconds:>7.1} s   {ratio:.3} of {reference:.1} s; at most {most}   {verdict}");
}

/// Its results are kept beside the app, so the first call starts with none.
fn verify_command(app: &Path, flags: &[&str]) -> anyhow::Result<Command> {
    let mut verify = Command::new(program("frontagent")?);
    verify.current_dir(app).args(["verify", "--format", "json"]).args(flags);
    verify.env("FRONTAGENT_VERIFY_CACHE", app.with_file_name("cache"));
    Ok(verify)
}

/// The seconds that it took, and its report.
fn timed_verify(app: &Path, flags: &[&str]) -> anyhow::Result<(f64, Value)> {
    let started = Instant::now();
    let output = verify_command(app, flags)?.output()?;
    let took = started.elapsed().as_secs_f64();
    let report = serde_json::from_slice(&output.stdout)
        .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    Ok((took, report))
}

fn timed_release(app: &Path, frontagent: &Path, page: &str, content: &str) -> anyhow::Result<f64> {
    say("Measuring the release");
    let step =
        json!({ "action": "create_file", "params": { "path": page, "content": content, "overwrite": true } });
    fs::write(
        app.with_file_name("plan.json"),
        json!({ "summary": "Edit a page", "steps": [step] }).to_string(),
    )?;
    // The release refuses a table that it doesn't know.
    let settings = fs::read(app.join("frontagent.toml")).ok();
    if settings.is_some() {
        fs::remove_file(app.join("frontagent.toml"))?;
    }
    let started = Instant::now();
    let output = Command::new(frontagent)
        .current_dir(app)
        .args(["run", "--plan", "../plan.json", "--yes"])
        .output()?;
    let took = started.elapsed().as_secs_f64();
    ensure!(
        matches!(output.status.code(), Some(0 | 3)),
        "the release failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    if let Some(settings) = settings {
        fs::write(app.join("frontagent.toml"), settings)?;
    }
    Ok(took)
}
