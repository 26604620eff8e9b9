//! `frontagent verify`: the checks of a run, on a change that anyone made.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, anyhow, ensure};
use clap::{Args, ValueEnum};
use frontagent_mcp_kit::platform::termination_signal;
use frontagent_sdd::clean_json;
use frontagent_verify::steps::{self, Step, local_path};
use frontagent_verify::{Base, Check, Options, ServerPool, Shard, Verdict, server, spec_of};
use url::Url;

use super::check::place_in_repository;
use crate::render::verify::{self as render_verify, Live};
use crate::settings::{self, ProjectConfig};
use crate::{Exit, files, render};

#[derive(Args, Default)]
pub(crate) struct VerifyArgs {
    /// Compare with this git revision, or with where the branch parted from it [default: HEAD]
    #[arg(long, value_name = "REV")]
    pub(super) since: Option<String>,
    /// Every page and every test, not only those that the change can reach
    #[arg(long)]
    pub(super) all: bool,
    /// Run only these checks
    #[arg(long, value_name = "CHECK", value_enum, value_delimiter = ',', ignore_case = true)]
    only: Vec<CheckName>,
    /// Fail on any difference in how a page looks or reads
    #[arg(long)]
    pub(super) same: bool,
    /// Use no stored result
    #[arg(long)]
    fresh: bool,
    /// Also follow the acceptance steps in this JSON list
    #[arg(long, value_name = "FILE")]
    steps: Option<PathBuf>,
    /// Let those steps send requests that write, such as a POST
    #[arg(long)]
    pub(super) allow_writes: bool,
    /// Use this server, which is already running
    #[arg(long)]
    url: Option<Url>,
    /// Visit only this share of the pages, such as 2/4. The other checks run in the first shard
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Use the browser of this WebDriver server, such as a Selenium Grid
    #[arg(long, value_name = "URL")]
    webdriver: Option<Url>,
    /// How to print the result
    #[arg(long, value_enum, ignore_case = true, default_value_t = VerifyFormat::Human)]
    format: VerifyFormat,
    /// Also write a report with each page before and after
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the result as Markdown, for a pull request's comment
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum CheckName {
    Guard,
    Types,
    Lint,
    Build,
    Tests,
    Browser,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum VerifyFormat {
    #[default]
    Human,
    Json,
    Markdown,
    Github,
}

impl From<CheckName> for Check {
    fn from(name: CheckName) -> Self {
        match name {
            CheckName::Guard => Self::Guard,
            CheckName::Types => Self::Types,
            CheckName::Lint => Self::Lint,
            CheckName::Build => Self::Build,
            CheckName::Tests => Self::Tests,
            CheckName::Browser => Self::Browser,
        }
    }
}

pub(crate) async fn verify(project: &Path, args: VerifyArgs) -> anyhow::Result<Exit> {
    let started = Instant::now();
    let signal = termination_signal()?;
    let launcher = settings::keyless_launcher()?;
    let options = options_for(project, &args, &launcher.withheld_variables).await?;
    let pool = ServerPool::new(Arc::new(launcher), Vec::new(), None);
    let live = Live::new(args.format == VerifyFormat::Human);
    let show = |progress: frontagent_verify::Progress| live.show(progress);
    let outcome = tokio::select! {
        report = Box::pin(frontagent_verify::verify(&options, &pool, &show)) => Some(report),
        () = signal => None,
    };
    pool.stop_all().await;
    live.finish();
    let Some(report) = outcome.transpose()? else { return Ok(Exit::Interrupted) };

    let base = args.since.as_deref().unwrap_or("HEAD");
    render::print(&match args.format {
        VerifyFormat::Human => render_verify::closing(&report, base, args.html.as_deref(), started.elapsed()),
        VerifyFormat::Json => format!("{:#}", render_verify::as_json(&report)),
        VerifyFormat::Markdown => render_verify::as_markdown(&report),
        VerifyFormat::Github => render_verify::for_github(&report, &place_in_repository(project)),
    });
    let write = |file: &Path, text: &str| {
        files::replace(&project.join(file), text).with_context(|| format!("can't write {}", file.display()))
    };
    if let Some(file) = &args.html {
        write(file, &render::html::verification(&report, base))?;
    }
    if let Some(file) = &args.markdown {
        write(file, &format!("{}\n", render_verify::as_markdown(&report)))?;
    }
    Ok(match report.verdict() {
        Verdict::Passed => Exit::Done,
        Verdict::Failed => Exit::Failed,
        Verdict::Unverified => Exit::Unverified,
    })
}

pub(super) async fn options_for(
    project: &Path,
    args: &VerifyArgs,
    keys: &[String],
) -> anyhow::Result<Options> {
    let root = project.canonicalize()?;
    let mut options = Options {
        spec: Arc::new(spec_of(project, None)?),
        cache: settings::verify_cache(),
        base: Base::Git { since: args.since.clone() },
        only: args.only.iter().map(|name| Check::from(*name)).collect(),
        all: args.all,
        same: args.same,
        fresh: args.fresh,
        shard: args.shard,
        webdriver: args.webdriver.clone(),
        variables: settings::step_variables(&root, keys)?,
        steps_may_write: args.allow_writes || ProjectConfig::read(&root)?.allows_writes()?,
        root,
        ..Options::default()
    };
    if let Some(file) = &args.steps {
        ensure!(options.runs(Check::Browser), "--steps needs the browser, which --only leaves out");
        options.steps = read_steps(&project.join(file)).with_context(|| file.display().to_string())?;
    }
    if options.is_later_shard() {
        options.steps.clear();
    }
    let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
    ensure!(args.webdriver.iter().all(is_web), "--webdriver must be such as http://localhost:4444");
    if let Some(url) = &args.url {
        ensure!(is_web(url), "--url is `{url}`, and must be such as http://localhost:3000");
        ensure!(server::accepts(url).await, "nothing answers at {url}. Start the server, or leave out --url");
        options.server = Some(Ok(url.join("/")?));
        options.start_path = Some(local_path(url.as_str())).filter(|path| path != "/");
    }
    Ok(options)
}

fn read_steps(file: &Path) -> anyhow::Result<Vec<Step>> {
    let text = std::fs::read_to_string(file)?;
    let text = clean_json(&text).map_err(|problem| anyhow!("line {}: {}", problem.line, problem.message))?;
    let list: Vec<_> = serde_json::from_str(&text).context(r#"it must be a list such as [{"open": "/"}]"#)?;
    ensure!(!list.is_empty(), "it has no steps");
    steps::parse(&list).map_err(|why| anyhow!(why))
}
