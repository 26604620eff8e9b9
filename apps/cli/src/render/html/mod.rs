//! A run as one page that needs no other file, and runs no script.

mod verification;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_core::{
    CheckResult, Event, FileDiff, JournalStore, Plan, Problem, RunHistory, RunReport, Screenshot, Usage,
};
use frontagent_mcp_kit::file::is_lockfile;
use frontagent_text::count;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub(crate) use self::verification::verification;
use super::history::{local_time, state_name};
use super::narration::{brief, step_in_words};
use super::report::{outcome_name, sizes, tokens};

pub(crate) fn page(run: &RunHistory, journal: &dyn JournalStore) -> String {
    let (plan, heals) = plans(&run.events);
    let title =
        plan.map(|plan| plan.summary.as_str()).filter(|summary| !summary.is_empty()).unwrap_or(&run.task);
    let (state, report) = (state_name(run.state), run.report.as_ref());
    let content = html! {
        header {
            p.meta { span class={ "badge " (state) } { (state) } " Run " code { (run.run_id) } " · " (local_time(&run.started)) }
            h1 { (title) }
            @if title != run.task { p.task { (run.task) } }
            @if let Some(error) = report.and_then(|report| report.error.as_ref()) { pre.error { (error) } }
            @if let Some(branch) = report.and_then(|report| report.branch.as_ref()) {
                p.meta { "Branch " code { (branch) } @for url in report.iter().flat_map(|report| &report.pull_request) { " · " (url) } }
            }
        }
        @if let Some(report) = report { (answer(report)) (checks(&report.checks)) (screenshots(report, journal)) }
        @if let Some(plan) = plan { section { h2 { "Plan" } (steps(plan)) } }
        (healing(&heals))
        @if let Some(report) = report.filter(|report| !report.diffs.is_empty()) {
            section { h2 { "Changes " small { (count(report.diffs.len(), "file")) } } @for is_routine in [false, true] {
                @for file in report.diffs.iter().filter(|file| routine(&file.path, &run.events) == is_routine) { (diff(file, !is_routine)) }
            } }
        }
        (spending(&run.events))
    };
    document(title, &content)
}

fn document(title: &str, content: &Markup) -> String {
    let page = html! {
        (PreEscaped(frontagent_workspace::REPORT_START))
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
                title { (title) " · FrontAgent" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main { (content) } }
        }
    };
    page.into_string()
}

fn data_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}

type Heal<'a> = (&'a [Problem], Option<&'a Plan>);

fn plans(events: &[Event]) -> (Option<&Plan>, Vec<Heal<'_>>) {
    let (mut first, mut heals) = (None, Vec::<Heal>::new());
    for event in events {
        match (event, heals.last_mut()) {
            (Event::HealStarted { problems, .. }, _) => heals.push((problems, None)),
            (Event::PlanReady { plan, .. }, Some((_, fix))) => *fix = Some(plan),
            (Event::PlanReady { plan, .. }, None) => first = Some(plan),
            _ => {}
        }
    }
    (first, heals)
}

fn answer(report: &RunReport) -> Markup {
    html! { @if let Some(answer) = &report.answer { section {
        h2 { "Answer" }
        p.prose { (answer.text) }
        @for place in &answer.citations { p { code { (place.file) ":" (place.line) } } pre { (place.text) } }
    } } }
}

fn checks(results: &[CheckResult]) -> Markup {
    html! { @if !results.is_empty() { section {
        h2 { "Checks" }
        dl.checks { @for result in results {
            @let outcome = outcome_name(result.outcome);
            div {
                dt { span class={ "badge " (outcome.to_lowercase().replace(' ', "-")) } { (outcome) } (result.check.name()) }
                dd.prose { (brief(&result.detail)) }
            }
        } }
    } } }
}

fn screenshots(report: &RunReport, journal: &dyn JournalStore) -> Markup {
    let source = |shot: &Screenshot| Some(data_url(&shot.png(journal, &report.run_id)?));
    let mut scenes = Vec::new();
    for shot in report.screenshots.iter().filter(|shot| !shot.before) {
        scenes.extend((!scenes.contains(&&shot.scene)).then_some(&shot.scene));
    }
    html! { @if !scenes.is_empty() { section {
        h2 { "Screenshots" }
        @for scene in scenes {
            h3 { "At " (scene) }
            div.shots { @for is_wide in [true, false] {
                @for shot in report.screenshots.iter().filter(|shot| shot.scene == *scene && (shot.width > 600) == is_wide) {
                    @let caption = format!("{}, {} px", if shot.before { "Before" } else { "After" }, shot.width);
                    @if let Some(source) = source(shot) {
                        figure.wide[is_wide] { figcaption { (caption) } div tabindex="0" { img src=(source) alt=(format!("{scene}: {caption}")); } }
                    }
                }
            } }
        }
    } } }
}

fn steps(plan: &Plan) -> Markup {
    html! {
        @if let Some(template) = &plan.template { p { "In a new project, from the " (template) " template." } }
        ol.steps { @for (what, about) in plan.steps.iter().map(step_in_words) { li { code { (what) } @if !about.is_empty() { p { (about) } } } } }
        @if !plan.acceptance.is_empty() {
            h3 { "Acceptance steps" }
            ol.steps { @for step in plan.acceptance_in_words() { li { (step) } } }
        }
    }
}

fn healing(heals: &[Heal]) -> Markup {
    html! { @if !heals.is_empty() { section {
        h2 { "Healing " small { (count(heals.len(), "attempt")) } }
        @for ((problems, fix), number) in heals.iter().zip(1..) {
            h3 { (number) ". " (fix.map_or("No fix was planned", |fix| &fix.summary)) }
            pre.error { @for problem in *problems { (brief(&problem.message)) "\n" } }
            @if let Some(fix) = fix { (steps(fix)) }
        }
    } } }
}

/// A lockfile, or a template's file that no step changed.
fn routine(file: &str, events: &[Event]) -> bool {
    let last_writer = events.iter().rev().find_map(|event| match event {
        Event::FileWritten { step_id, path, .. } if path == file => Some(step_id),
        _ => None,
    });
    is_lockfile(file) || last_writer.is_some_and(|step| step.starts_with("template:"))
}

fn diff(file: &FileDiff, is_open: bool) -> Markup {
    let kind = |line: &str| match line.as_bytes().first() {
        Some(b'+') => "added",
        Some(b'-') => "removed",
        Some(b'@') => "hunk",
        _ => "",
    };
    html! { details open[is_open && (1..200).contains(&file.diff.lines().count())] {
        summary { code { (file.path) } small { (sizes(file)) } }
        pre.diff tabindex="0" {
            @for line in file.diff.lines() { span class=(kind(line)) { (line) "\n" } }
            @if file.diff.is_empty() { span { "Not shown: it is binary, secret or very large." } }
        }
    } }
}

fn spending(events: &[Event]) -> Markup {
    let (mut by_purpose, mut total) = (Vec::<(&String, Usage)>::new(), Usage::default());
    for event in events {
        let Event::ModelReplied { purpose, usage, .. } = event else { continue };
        total += *usage;
        match by_purpose.iter_mut().find(|(known, _)| *known == purpose) {
            Some((_, sum)) => *sum += *usage,
            None => by_purpose.push((purpose, *usage)),
        }
    }
    html! { @if total.requests > 0 { section {
        h2 { "Tokens " small { (tokens(total)) } }
        table {
            thead { tr { th { "Purpose" } th { "Requests" } th { "In" } th { "Out" } } }
            tbody { @for (purpose, usage) in by_purpose {
                tr { td { (purpose) } td { (usage.requests) } td { (usage.input_tokens) } td { (usage.output_tokens) } }
            } }
        }
    } } }
}
