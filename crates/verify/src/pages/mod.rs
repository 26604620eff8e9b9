//! The browser's check: each page that a change can reach is visited on the tree and on the base, and the two are compared.
//!
//! In order: `crawl` chooses and visits the pages, `compare` holds them against the base, `links` and `flows` follow links
//! and steps, and `production` looks at the build.

mod base;
mod browsers;
mod compare;
mod crawl;
mod differences;
mod excuses;
mod explore;
mod fault;
mod findings;
mod flows;
mod follow;
mod links;
mod live;
mod perform;
mod pixels;
mod production;
mod recording;
mod server_log;
mod settings;
mod site;
mod sites;
mod summary;
mod views;
mod visit;
mod words;

use std::path::Path;

use frontagent_guard::Reach;
use frontagent_text::shorten;
use frontagent_workspace::limits::MAX_FAILURE_BYTES;
use frontagent_workspace::{CommandSetting, SETTINGS_FILE, Store, is_template, is_test_file, is_ui_file};

use self::browsers::Browsers;
use self::compare::{Comparison, compare};
use self::crawl::Crawl;
use self::findings::Findings;
pub use self::live::LiveApp;
pub(crate) use self::recording::record;
pub(crate) use self::settings::Settings;
use self::site::Site;
use self::sites::{Sites, Tour};
pub(crate) use self::visit::is_sign_in_path;
use crate::context::Context;
use crate::places::{Job, Side, off_thread};
use crate::scripts::Runner;
use crate::{Check, CheckOutcome, CheckResult, Evidence, Problem, Progress, Report, Verdict};

const UI_PACKAGES: [&str; 9] =
    ["react", "react-dom", "preact", "vue", "svelte", "solid-js", "lit", "astro", "@angular/core"];

pub(crate) async fn check(context: &Context<'_>, settings: &Settings, runner: &Runner<'_>) -> Report {
    let options = context.options;
    if !options.runs(Check::Browser) {
        return Report::default();
    }
    let key = Store::key(&(
        (
            &context.tree_id,
            &context.base_id,
            &context.scan.dev,
            &context.scan.app,
            &settings.storage,
            options.runs(Check::Build),
        ),
        (
            options.all,
            options.same,
            options.audits_apart,
            &options.start_path,
            Vec::from_iter(options.variables.keys()),
        ),
        (
            &options.steps,
            &options.earlier_steps,
            options.steps_may_write,
            options.steps_must_be_new,
            &options.allowed_writes,
        ),
        (options.shard, options.webdriver.as_ref().map(url::Url::as_str)),
    ));
    let has_its_pictures = |(report, _): &(Report, Evidence)| {
        report
            .pages
            .iter()
            .flat_map(|page| &page.views)
            .flat_map(|view| view.before.iter().chain(&view.after))
            .all(|png| png.is_file())
    };
    // Nothing says that someone else's server shows the same as it did.
    let stored = if options.server.is_some() { None } else { context.stored(&key) };
    let (mut report, evidence) = match stored.filter(has_its_pictures) {
        Some(stored) => stored,
        None => {
            let mut report = look(context, settings, runner).await;
            let evidence = std::mem::take(&mut report.evidence);
            let both = context.redacted((report, evidence));
            context.note_result(key, &both, both.0.verdict() == Verdict::Passed);
            both
        }
    };
    report.evidence = evidence;
    for result in &report.checks {
        context.tell(Progress::Finished(result));
    }
    report
}

async fn look(context: &Context<'_>, settings: &Settings, runner: &Runner<'_>) -> Report {
    let options = context.options;
    let scan = &context.scan;
    if scan.dev.is_none() && options.server.is_none() {
        let (outcome, why) = without_dev_command(context);
        return without_pages(context, outcome, &why);
    }
    if !scan.is_installed && !options.is_for_a_run() {
        return without_pages(
            context,
            CheckOutcome::Unavailable,
            &format!("the packages aren't installed. Run `{}`", scan.install),
        );
    }
    let guard = context.guard.clone();
    let change = context.change.clone();
    let is_whole =
        options.all || change.base.is_none() || change.files.is_empty() && options.steps.is_empty();
    let (table, reach) = off_thread(move || {
        let mut table = guard.routes();
        // A report that was saved in the project is no page of it.
        table
            .routes
            .retain(|route| route.files.is_empty() || route.files.iter().any(|file| change.tree.has(file)));
        let reach = if is_whole { Reach::Everything } else { guard.reach(&table, &change.files) };
        (table, reach)
    })
    .await;
    if reach.is_empty() && options.steps.is_empty() && options.start_path.is_none() {
        return without_pages(context, CheckOutcome::Skipped, "the change reaches no page");
    }

    context.tell(Progress::Started(Check::Browser));
    let browsers = Browsers::new(context, settings.browsers);
    let tour = Tour { context, runner, settings, table: &table, browsers: &browsers };
    let sites = Sites::new(tour, Job::Serve);
    if let (Err(error), ()) = tokio::join!(browsers.start_first(), sites.start(Side::Tree)) {
        return without_pages(context, CheckOutcome::Unavailable, &error.to_string());
    }
    let site = match sites.site(Side::Tree).await {
        Ok(site) => site,
        Err(why) => return without_server(&sites, &why).await,
    };
    context.tell(Progress::Serving(&site.url));

    let mut findings = Findings::default();
    findings.report.evidence.url = site.url.to_string();
    for build in context.places.builds().iter().filter(|build| build.scripts.is_empty()) {
        findings.add_obstacle(format!(
            "the app uses a build of {}, which the change has outdated. Give that package a `build` script",
            build.folder
        ));
    }
    let views = visit_pages(&sites, &site, &reach, &mut findings).await;
    if !options.is_later_shard() {
        flows::check_standing(&sites, &reach, &mut findings).await;
    }
    let stepped = flows::check_acceptance(&sites, &mut findings).await;
    summary::require_a_page(&sites, &stepped, &mut findings);
    tokio::join!(sites.stop(Side::Tree), sites.stop(Side::Base));
    production::check(tour, &views, &mut findings).await;
    findings.into_report(context)
}

/// Says what it means that no command serves the project. Not to find one is no pass if the change could show on a page.
fn without_dev_command(context: &Context) -> (CheckOutcome, String) {
    let Context { scan, change, .. } = context;
    let skipped = |why: &str| (CheckOutcome::Skipped, why.to_owned());
    if scan.app.dev == CommandSetting::Off {
        return skipped("frontagent.toml switches it off");
    }
    if !scan.has_page {
        let has_routes = || context.guard.routes().routes.iter().any(|route| !route.is_fallback);
        if context.is_used_by_others || scan.is_library && !has_routes() {
            return skipped("it is a library, so no page was seen");
        }
        let is_ui = |file: &String| is_ui_file(file) && !is_test_file(file) && !file.starts_with("../");
        // A stylesheet with no framework and no markup beside it is no part of an app.
        let is_app = UI_PACKAGES.iter().any(|package| scan.manifest.declares(package))
            || change.tree.paths().any(|path| is_template(path) && !is_test_file(path));
        if !is_app || !change.files.iter().any(is_ui) {
            return skipped("the project has no page");
        }
    }
    let setting = Path::new(change.tree.folder()).join(SETTINGS_FILE);
    let why = format!(
        "no dev script was found to serve the page. Under `[app]` in {}, set `dev` to the command, or to false if there is no page",
        setting.display()
    );
    (CheckOutcome::Unavailable, why)
}

async fn visit_pages(
    sites: &Sites<'_>,
    site: &Site,
    reach: &Reach,
    findings: &mut Findings,
) -> Vec<Comparison> {
    let context = sites.tour.context;
    let start_base = async {
        if context.change.base.is_some() && !base::was_visited(sites) {
            sites.start(Side::Base).await;
        }
    };
    let (crawl, ()) = tokio::join!(Crawl::run(sites.tour, site, reach), start_base);
    let Crawl { mut pages, unseen, other_shards_have_a_page, other_shards_paths, .. } = crawl;
    findings.other_shards_paths = other_shards_paths;
    findings.other_shards_have_a_page = other_shards_have_a_page;
    findings.report.pages_not_seen = unseen;
    let dead_links = links::dead_links(sites, &pages).await;
    pages.retain(|page| {
        !dead_links.iter().any(|link| link.leads_to(&page.path))
            || sites.tour.settings.routes.contains(&page.path)
    });

    let mut views = Vec::new();
    let mut locked_pages = Vec::new();
    for (plan, visit) in pages.into_iter().flat_map(|page| page.visits) {
        if visit.needs_sign_in && !site.is_signed_in() {
            findings.add_unseen(&plan.path, summary::why_not_signed_in(sites, site));
            locked_pages.push(plan.path);
        } else {
            views.push(Comparison::of(plan, visit));
        }
    }
    compare(sites, site, &mut views, findings).await;
    if context.options.same
        && let Some(view) = views.iter().find(|view| view.lacks_base_picture())
    {
        let why =
            if context.change.base.is_some() { "the base's can't be opened" } else { "there is no commit" };
        findings
            .add_obstacle(format!("nothing shows that the page {} is the same, as {why}", view.plan.path));
    }
    summary::add_newly_locked(sites, &locked_pages, findings).await;
    summary::add_sign_in(sites, site, findings).await;
    summary::add_pages(sites, site, &views, findings);
    links::add_new(sites, dead_links, findings).await;
    views
}

/// The dev server doesn't start. That is the change's fault unless the base's doesn't either.
async fn without_server(sites: &Sites<'_>, why: &str) -> Report {
    let context = sites.tour.context;
    let has_base = context.change.base.is_some();
    let is_missing = why.contains("exited with 127");
    if has_base && sites.site(Side::Base).await.is_err() || !has_base && is_missing {
        return without_pages(context, CheckOutcome::Unavailable, why);
    }
    let mut report = without_pages(context, CheckOutcome::Failed, why);
    report.checks[0] = CheckResult::failed(
        Check::Browser,
        vec![Problem { message: why.to_owned(), ..context.locator.locate(why) }],
    );
    report
}

fn without_pages(context: &Context, outcome: CheckOutcome, why: &str) -> Report {
    let mut checks = vec![CheckResult::new(Check::Browser, outcome, shorten(why, MAX_FAILURE_BYTES))];
    if !context.options.steps.is_empty() || !context.options.earlier_steps.is_empty() {
        checks.push(CheckResult::new(
            Check::Acceptance,
            CheckOutcome::Unavailable,
            "no page could be opened",
        ));
    }
    Report { checks, ..Report::default() }
}
