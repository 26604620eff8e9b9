//! The report of `frontagent verify`: the problems, and each page before and after with its differences marked.

use std::path::Path;

use frontagent_text::count;
use frontagent_verify::{CheckResult, PageReport, Problem, Report, Verdict, ViewReport};
use maud::{Markup, html};

use super::{checks, data_url, document};
use crate::render::narration::brief;
use crate::render::verify::{summary, whereabouts};

const WIDEST_PHONE: u32 = 600;

pub(crate) fn verification(report: &Report, base: &str) -> String {
    let state = match report.verdict() {
        Verdict::Passed => "passed",
        Verdict::Failed => "failed",
        Verdict::Unverified => "unverified",
    };
    let title = summary(report);
    let problems: Vec<_> =
        report.checks.iter().flat_map(|result| Problem::grouped(&result.problems)).collect();
    let has_problem =
        |page: &PageReport| problems.iter().flatten().any(|problem| problem.page_name() == Some(page.name()));
    let (notable, others): (Vec<_>, Vec<_>) =
        report.pages.iter().partition(|page| page.changed || has_problem(page));
    let results: Vec<_> = report.checks.iter().map(without_problems).collect();
    let content = html! {
        header {
            p.meta { span class={ "badge " (state) } { (state) } @if report.has_base { " Compared with " code { (base) } } }
            h1.sentence { (title) }
            p.meta { (report.changed_files.join(", ")) }
        }
        @if !problems.is_empty() { section {
            h2 { "Problems" }
            @for alike in &problems {
                div.error { pre { (brief(&alike[0].message)) } @if let Some(place) = whereabouts(alike) { p.meta { (place) } } }
            }
        } }
        @if !notable.is_empty() { section {
            h2 { "Before and after " small { (count(notable.len(), "page")) } }
            @for page in &notable { (compared(page)) }
        } }
        (checks(&results))
        @if !report.pages_not_seen.is_empty() { section {
            h2 { "Not seen" }
            ul.steps { @for page in &report.pages_not_seen { li { code { (page.name()) } p { (page.why) } } } }
        } }
        @if !report.notes.is_empty() { section {
            h2 { "Notes" }
            ul.steps { @for note in &report.notes { li { (note) } } }
        } }
        @if !others.is_empty() { section {
            h2 { (if others.iter().all(|page| page.was_compared()) { "Unchanged " } else { "Pages " }) small { (count(others.len(), "page")) } }
            div.shots.thumbnails { @for page in &others {
                @if let Some(view) = page.views.first() { (picture(&page.name(), view.after.as_deref(), view.width, &[])) }
            } }
        } }
    };
    document(&title, &content)
}

/// The problems have a section of their own.
fn without_problems(result: &CheckResult) -> CheckResult {
    match Problem::grouped(&result.problems).len() {
        0 => result.clone(),
        number => CheckResult::new(result.check, result.outcome, count(number, "problem")),
    }
}

fn compared(page: &PageReport) -> Markup {
    html! {
        h3 { code { (page.name()) } }
        ul.steps { @for change in &page.changes { li.sentence { (change) } } }
        @for (index, view) in page.views.iter().enumerate() {
            details.view open[index == 0 || !has_marks(&page.views[0]) && has_marks(view)] {
                summary { (view.width) " px" @if view.dark { ", dark" } small { @if has_marks(view) { "differs" } } }
                div.pair.narrow[view.width <= WIDEST_PHONE] {
                    (picture("Before", view.before.as_deref(), view.width, &view.marks_before))
                    (picture("After", view.after.as_deref(), view.width, &view.marks_after))
                }
            }
        }
    }
}

fn has_marks(view: &ViewReport) -> bool {
    !view.marks_before.is_empty() || !view.marks_after.is_empty()
}

fn picture(caption: &str, png: Option<&Path>, width: u32, marks: &[[i32; 4]]) -> Markup {
    let Some(png) = png.and_then(|file| std::fs::read(file).ok()) else { return html! {} };
    // The picture is scaled to its column, so each length is a share of that column's width.
    let scaled = |pixels: i32| format!("{:.2}cqw", f64::from(pixels) * 100.0 / f64::from(width));
    html! { figure {
        figcaption { (caption) }
        div tabindex="0" { span.marked {
            img src=(data_url(&png)) alt=(caption);
            @for [x, y, wide, high] in marks.iter().map(|area| area.map(scaled)) {
                mark style=(format!("left: {x}; top: {y}; width: {wide}; height: {high}")) {}
            }
        } }
    } }
}
