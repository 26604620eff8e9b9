use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, ensure};
use console::Style;
use frontagent_core::{CheckOptions, Launcher, LocalLauncher, Server};
use frontagent_llm::limits::DOCTOR_TIMEOUT;
use frontagent_llm::{Client, Message, Request, purpose};
use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::platform::find_program;
use frontagent_mcp_kit::web::BrowserNavigate;
use frontagent_text::count;
use serde::Serialize;

use super::apps::apps_of;
use crate::args::DoctorArgs;
use crate::settings::{self, Settings};
use crate::{Exit, render};

/// What Vite needs.
const OLDEST_NODE: [u32; 2] = [20, 19];

#[derive(Serialize)]
struct Finding {
    name: &'static str,
    status: Health,
    detail: String,
}

#[derive(Serialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Health {
    Ok,
    /// Not there, and a run can do without it.
    Optional,
    Missing,
    Broken,
}

pub(crate) async fn doctor(project: &Path, args: DoctorArgs) -> anyhow::Result<Exit> {
    let servers = Servers::new(&project.canonicalize()?, Arc::new(LocalLauncher::default()));
    let mut findings = vec![
        match settings::resolve(project, &args.model).await {
            Ok(Settings { model: None, .. }) => {
                Finding { name: "model", status: Health::Missing, detail: settings::no_model_help() }
            }
            settings => finding("model", model(settings).await),
        },
        finding("node", node()),
        finding("project", project_health(project)),
    ];
    findings.extend(app_findings(&project.canonicalize()?));
    for server in [Server::File, Server::Shell, Server::Web] {
        findings.push(finding(
            server.program(),
            servers.tool_count(server).await.map(|tools| count(tools, "tool")),
        ));
    }
    let visit = servers.call(BrowserNavigate { url: "about:blank".to_owned() }).await;
    findings.push(finding("browser", visit.map(|visit| visit.typed.browser)));
    servers.stop_all().await;
    findings.push(match sandbox() {
        Err(error) => Finding { name: "sandbox", status: Health::Optional, detail: format!("{error:#}") },
        works => finding("sandbox", works),
    });

    let line = |Finding { name, status, detail }: &Finding| match status {
        Health::Ok => render::labelled("Ok", &Style::new().green(), &format!("{name}: {detail}")),
        Health::Optional => render::labelled("Note", &Style::new().yellow(), &format!("{name}: {detail}")),
        _ => render::labelled("Problem", &Style::new().red(), &format!("{name}: {detail}")),
    };
    render::print(&match args.json {
        true => serde_json::to_string_pretty(&serde_json::json!({ "checks": findings }))?,
        false => findings.iter().map(line).collect::<Vec<_>>().join("\n"),
    });
    let is_ready = findings.iter().all(|finding| matches!(finding.status, Health::Ok | Health::Optional));
    Ok(if is_ready { Exit::Done } else { Exit::Failed })
}

/// A project that can't be read has been found broken already.
fn app_findings(root: &Path) -> Vec<Finding> {
    let mut apps = apps_of(root).unwrap_or_default();
    let has_others = apps.len() > 1;
    let is_project = root.join("package.json").is_file();
    apps.retain(|app| app.has_page() || !app.problems.is_empty() || is_project && !has_others);
    let mut findings = Vec::new();
    for app in apps {
        let status = if app.problems.is_empty() { Health::Ok } else { Health::Broken };
        findings.push(Finding { name: "app", status, detail: app.lines().join("\n") });
    }
    findings
}

fn finding(name: &'static str, outcome: Result<String, impl Into<anyhow::Error>>) -> Finding {
    match outcome {
        Ok(detail) => Finding { name, status: Health::Ok, detail },
        Err(error) => Finding { name, status: Health::Broken, detail: format!("{:#}", error.into()) },
    }
}

/// A real request, for one token from each model, since a list of models proves neither key nor credit.
async fn model(settings: anyhow::Result<Settings>) -> anyhow::Result<String> {
    let settings = settings?.model.context("no model is configured")?;
    for name in purpose::models(&settings) {
        let mut one = settings.clone();
        (one.model, one.retries) = (name.to_owned(), 0);
        let messages = vec![Message::User("Say OK".to_owned())];
        let request = Request { purpose: "doctor", messages, token_cap: Some(1), ..Request::default() };
        let client = Client::new(&one, render::print_warning)?;
        let reply = tokio::time::timeout(DOCTOR_TIMEOUT, client.chat(&request, |_| {})).await;
        reply.ok().with_context(|| format!("{name} gave no answer in {DOCTOR_TIMEOUT:?}"))??;
    }
    Ok(format!("{}; holds {} tokens", settings::describe(&settings), settings.context_tokens))
}

fn node() -> anyhow::Result<String> {
    let output = Command::new("node").arg("--version").output().ok().filter(|output| output.status.success());
    let output =
        output.context("not found on PATH. A project's own checks need it: get it from nodejs.org")?;
    let version = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    let numbers = version.trim_start_matches('v').split('.').map_while(|number| number.parse::<u32>().ok());
    let [major, minor] = OLDEST_NODE;
    ensure!(numbers.ge(OLDEST_NODE), "{version} is too old. Get {major}.{minor} or later from nodejs.org");
    Ok(version)
}

/// Only bubblewrap is tried, as a container would first download its image.
fn sandbox() -> anyhow::Result<String> {
    let scratch = tempfile::tempdir()?;
    let mut shell = LocalLauncher::default().command(Server::Shell).context("not tried without mcp-shell")?;
    let output = shell.arg(scratch.path()).args(["--sandbox", "bwrap"]).output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    let cause = said.trim().rsplit_once("without it: ").map_or(said.trim(), |(_, cause)| cause);
    let instead = match ["docker", "podman"].into_iter().find(|engine| find_program(engine).is_some()) {
        Some(engine) => format!("--sandbox {engine} may work instead"),
        None => "Docker or Podman would do instead".to_owned(),
    };
    ensure!(output.status.success(), "{cause}. {instead}. With none, commands run with your own rights");
    Ok("--sandbox bwrap works".to_owned())
}

fn project_health(project: &Path) -> anyhow::Result<String> {
    if !project.join("package.json").is_file() {
        return Ok("this folder has no package.json".to_owned());
    }
    let report = frontagent_core::check(project, &CheckOptions::default())?;
    let errors = report.diagnostics.iter().filter(|found| found.is_error()).count();
    let spec = if frontagent_sdd::find_spec(project).is_some() {
        "sdd.yaml loads"
    } else {
        "no sdd.yaml (`frontagent init` writes one)"
    };
    Ok(format!("{spec}; {} in {}", count(errors, "error"), count(report.files, "file")))
}
