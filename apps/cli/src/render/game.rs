//! A game's progress, its report, a pack's faults and a comparison.

use std::path::Path;
use std::time::Duration;

use console::{Style, style};
use frontagent_core::Status;
use frontagent_game::{
    Built, Checker, Comparison, EDGES, Evaluation, Fault, Made, News, Pack, Place, Playtest, Report, Side,
    Source,
};
use frontagent_text::count;

use super::{labelled, plain, report::tokens, wrapped};

/// Of one check's faults, those that are told as the work goes.
const TOLD_FAULTS: usize = 4;

/// `look` says which stream the colours are for.
pub(super) fn line(news: &News, look: &Style) -> Option<String> {
    let (good, warn, bad) = (look.clone().green(), look.clone().yellow(), look.clone().red());
    Some(match news {
        News::RoundStarted { faults, .. } if faults.is_empty() => return None,
        News::RoundStarted { round: 0, faults, .. } => labelled("Revising", &good, &listed(faults)),
        News::RoundStarted { round, limit, faults } => {
            labelled("Revising", &warn, &format!("round {round} of {limit}\n{}", listed(faults)))
        }
        News::EdgesChecked { faults, by, .. } if !faults.is_empty() => {
            labelled(if *by == Checker::Model { "Doubted" } else { "Refused" }, &warn, &listed(faults))
        }
        News::ToolFinished { tool, error: None } => labelled("Designed", &good, &tool.to_string()),
        News::ToolFinished { tool, error: Some(error) } => {
            labelled("Failed", &bad, &wrapped(&format!("{tool}: {error}")))
        }
        News::PhaseEnded { phase, holds: true } => labelled("Phase", &good, &format!("{phase} holds")),
        News::PhaseEnded { phase, .. } => {
            labelled("Phase", &bad, &format!("{phase} doesn't hold, so no later one begins"))
        }
        News::Evaluated(evaluation) => {
            labelled("Evaluated", &good, &format!("{}\n{}", verdict(evaluation), wrapped(&evaluation.reason)))
        }
        News::ImageMade(Made { id, source, .. }) => {
            labelled(if *source == Source::Drawn { "Drew" } else { "Painted" }, &good, id)
        }
        News::Packed { sprites, backgrounds, sounds } => {
            let parts = [
                count(*sprites, "sprite") + " in an atlas",
                count(*backgrounds, "background"),
                count(*sounds, "sound"),
            ];
            labelled("Packed", &good, &parts.join(", "))
        }
        News::MechanicWritten { id, error: None } => labelled("Mechanic", &good, id),
        News::MechanicWritten { id, error: Some(error) } => {
            labelled("Undone", &warn, &format!("the mechanic {id}: {error}"))
        }
        News::Seen { path, .. } => labelled("Screenshot", &good, &path.display().to_string()),
        News::Playtested(playtest) if !playtest.findings.is_empty() => {
            labelled("Played", &warn, &played(playtest))
        }
        _ => return None,
    })
}

/// The key of the activity that it is about, and its text unless it has ended.
pub(super) fn activity(news: &News) -> Option<(Option<String>, Option<String>)> {
    match news {
        News::PlaytestStarted {} => Some((None, Some("playing".to_owned()))),
        News::Playtested(_) => Some((None, None)),
        News::Exchanged { step_id, .. } => Some((step_id.clone(), None)),
        _ => None,
    }
}

/// What a request with this purpose is doing, if it is one of a game's.
pub(super) fn doing(purpose: &str) -> Option<&'static str> {
    Some(match purpose {
        "design" => "designing",
        "redesign" => "repairing",
        "consistency" => "checking",
        "evaluate" => "evaluating",
        "change" => "finding what must change",
        "draw" => "drawing",
        _ => return None,
    })
}

fn listed(faults: &[Fault]) -> String {
    let more = (faults.len() > TOLD_FAULTS).then(|| format!("and {} more", faults.len() - TOLD_FAULTS));
    wrapped(
        &faults.iter().take(TOLD_FAULTS).map(ToString::to_string).chain(more).collect::<Vec<_>>().join("\n"),
    )
}

fn verdict(evaluation: &Evaluation) -> String {
    format!("{:?}, with {}", evaluation.decision, evaluation.scores)
}

fn played(playtest: &Playtest) -> String {
    wrapped(
        &playtest.findings.iter().fold(playtest.to_string(), |text, finding| {
            format!("{text}\n{}: {}", finding.kind, finding.problem)
        }),
    )
}

fn images(all: &[Made]) -> Vec<String> {
    let from =
        |source: Source| all.iter().filter(move |made| made.source == source).map(|made| made.id.as_str());
    let sources = [
        (Source::Endpoint, "by the image model"),
        (Source::Drawn, "drawn by the chat model"),
        (Source::Own, "of the pack's own"),
    ];
    let counts = sources
        .into_iter()
        .filter_map(|(source, how)| from(source).next().map(|_| format!("{} {how}", from(source).count())));
    let parts = [
        ("Images", Style::new().green(), counts.collect::<Vec<_>>().join(", ")),
        ("Placeholders", Style::new().yellow(), from(Source::Placeholder).collect::<Vec<_>>().join(", ")),
    ];
    let problems = all.iter().flat_map(|made| {
        made.problems
            .iter()
            .map(|problem| ("Flawed", Style::new().yellow(), format!("{}: {problem}", made.id)))
    });
    parts
        .into_iter()
        .chain(problems)
        .filter(|(.., text)| !text.is_empty())
        .map(|(label, look, text)| labelled(label, &look, &wrapped(&text)))
        .collect()
}

fn how_to_play(app: &Path) -> String {
    let install = if app.join("node_modules").is_dir() { "" } else { "npm install && " };
    let enter = if app == Path::new(".") { String::new() } else { format!("cd {} && ", app.display()) };
    format!("{enter}{install}npm run dev")
}

pub(crate) fn built(built: &Built, app: &Path) -> String {
    let mut lines = images(&built.images);
    if !built.unwritten.is_empty() {
        let text = format!(
            "{}. The game plays without, and --mechanics has a model write it",
            built.unwritten.join(", ")
        );
        lines.push(labelled("No code for", &Style::new().yellow(), &text));
    }
    lines.push(labelled("Built", &Style::new().green(), &format!("to play it: {}", how_to_play(app))));
    lines.join("\n")
}

pub(crate) fn report(report: &Report, folder: &Path, took: Duration) -> String {
    let (green, yellow, place) = (Style::new().green(), Style::new().yellow(), Place::find(folder).ok());
    let mut lines = vec![String::new()];
    lines.extend(
        report
            .name
            .iter()
            .map(|name| labelled("Game", &green, &format!("{name}, version {}", report.version))),
    );
    let document = place.iter().map(|place| place.pack.join("DESIGN.md")).filter(|file| file.is_file());
    lines.extend(document.map(|file| labelled("Document", &green, &file.display().to_string())));
    lines.extend(
        report.evaluation.iter().map(|evaluation| labelled("Evaluation", &green, &verdict(evaluation))),
    );
    lines.extend(images(&report.images));
    lines.extend(
        report.playtest.iter().map(|it| {
            labelled("Playtest", if it.findings.is_empty() { &green } else { &yellow }, &played(it))
        }),
    );
    lines.extend(report.unchecked.iter().map(|what| labelled("Not checked", &yellow, &wrapped(what))));
    lines.extend((report.usage.requests > 0).then(|| labelled("Tokens", &green, &tokens(report.usage))));
    let next = match place.and_then(|place| place.app) {
        _ if !matches!(report.status, Status::Succeeded | Status::Unverified) => {
            format!("`frontagent game resume {}` goes on", folder.display())
        }
        Some(app) => format!("to play it: {}", how_to_play(&app)),
        None => format!("`frontagent game build {} --out APP` makes a game of it", folder.display()),
    };
    let (label, look) = match report.status {
        Status::Succeeded => ("Succeeded", green),
        Status::Unverified => ("Unverified", yellow),
        Status::Cancelled => ("Cancelled", yellow),
        _ => ("Stopped", Style::new().red()),
    };
    lines.push(labelled(label, &look, &format!("in {:.0} s; {next}", took.as_secs_f64())));
    lines.join("\n")
}

pub(crate) fn faults(faults: &[Fault]) -> String {
    let one = |fault: &Fault| {
        let (edge, files) =
            (style(format!("error[{}]", fault.edge())).red().bold(), Pack::files_of(fault.to).join(", "));
        let (problem, help) = (style(plain(&fault.problem)).bold(), plain(&fault.suggestion));
        format!(
            "{edge}: {problem}\n  {} {files}\n  {} {help}\n\n",
            style("-->").blue(),
            style("help:").cyan()
        )
    };
    let found = if faults.is_empty() { "no faults".to_owned() } else { count(faults.len(), "fault") };
    format!("{}Checked {}: {found}", faults.iter().map(one).collect::<String>(), count(EDGES.len(), "edge"))
}

pub(crate) fn comparison(Comparison { a, b, tools }: &Comparison) -> String {
    let side = |name: &str, side: &Side| {
        let facts = [
            Some(side.summary.clone()),
            side.evaluation.as_ref().map(verdict),
            side.playtest.as_ref().map(played),
        ];
        labelled(
            &format!("{name}: version {}", side.version),
            &Style::new().cyan(),
            &wrapped(&facts.into_iter().flatten().collect::<Vec<_>>().join("\n")),
        )
    };
    let names: Vec<_> = tools.iter().map(|change| change.tool.to_string()).collect();
    let changed = labelled(
        "Changed",
        &Style::new().green(),
        &if names.is_empty() { "nothing".to_owned() } else { names.join(", ") },
    );
    let diffs = tools.iter().zip(&names).map(|(change, name)| super::diff(name, &change.diff));
    diffs.chain([side("A", a), side("B", b), changed]).collect::<Vec<_>>().join("\n")
}
