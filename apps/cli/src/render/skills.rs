//! Skills, and what the Skill Lab finds.

use std::path::Path;

use console::{Style, style};
use frontagent_mcp_kit::text::count;
use frontagent_skills::Skill;
use frontagent_skills::lab::{
    BehaviorResult, Candidate, Comparison, EvalSource, Promotion, TriggerResult, behavior_score,
    trigger_score,
};

use super::progress::spinner;
use super::{labelled, plain};

fn good(label: &str, text: &str) -> String {
    labelled(label, &Style::new().green(), text)
}

fn next(text: &str) -> String {
    labelled("Next", &Style::new().cyan(), text)
}

fn percent(score: f64) -> String {
    format!("{:.0}%", score * 100.0)
}

fn one_line(text: &str) -> String {
    console::truncate_str(&plain(text).replace('\n', " "), 96, "…").into_owned()
}

pub(crate) fn warning(text: &str) -> String {
    labelled("Warning", &Style::new().yellow().for_stderr(), text)
}

pub(crate) async fn while_waiting<T>(what: &'static str, work: impl Future<Output = T>) -> T {
    let spinner = spinner().with_message(what);
    let outcome = work.await;
    spinner.finish_and_clear();
    outcome
}

/// Each with where it is.
pub(crate) fn list(skills: &[(&Skill, String)]) -> String {
    let entry = |(skill, place): &(&Skill, String)| {
        format!(
            "{}  {}\n  {}",
            style(&skill.name).bold(),
            style(plain(place)).dim(),
            one_line(&skill.description)
        )
    };
    skills.iter().map(entry).collect::<Vec<_>>().join("\n")
}

pub(crate) fn scaffolded(name: &str, path: &str) -> String {
    format!(
        "{}\n{}",
        good("Created", path),
        next(&format!("write its description and rules, then `frontagent skill init-evals {name}`"))
    )
}

pub(crate) fn evals_started(path: &Path, source: EvalSource) -> String {
    let advice = match source {
        EvalSource::Skill => "these came with the skill; add cases from your own work",
        EvalSource::Model => "a model wrote these; read them, and add cases from your own work",
        EvalSource::Outline => {
            "with no model configured, these only show the format; replace them with real cases"
        }
    };
    format!("{}\n{}", good("Created", &path.display().to_string()), next(advice))
}

pub(crate) fn benchmark(triggers: &[TriggerResult], behavior: Option<&[Vec<BehaviorResult>; 2]>) -> String {
    let bad = |label: &str, text: String| labelled(label, &Style::new().red(), &text);
    let misses = triggers.iter().filter(|result| !result.passed).map(|result| match &result.triggered_by {
        Some(phrase) => {
            bad("Triggered", format!("{}, by \"{phrase}\": {}", result.id, one_line(&result.prompt)))
        }
        None => bad("Missed", format!("{}: {}", result.id, one_line(&result.prompt))),
    });
    let mut lines: Vec<_> = misses.collect();
    let passed = triggers.len() - lines.len();
    lines.push(good(
        "Triggers",
        &format!("{}; {passed} of {} pass", percent(trigger_score(triggers)), count(triggers.len(), "case")),
    ));
    if let Some([with, without]) = behavior {
        for case in with {
            let failed = case.checks.iter().filter(|check| !check.passed);
            lines
                .extend(failed.map(|check| {
                    bad("Failed", format!("{}: {}\n{}", case.id, check.question, check.reason))
                }));
        }
        let [with_score, without_score] = [with, without].map(|results| percent(behavior_score(results)));
        lines.push(good(
            "Behaviour",
            &format!(
                "{with_score} with the skill and {without_score} without, on {}",
                count(with.len(), "case")
            ),
        ));
    }
    lines.join("\n")
}

pub(crate) fn candidate(name: &str, candidate: &Candidate) -> String {
    let compared = |label: &str, scores: Comparison| {
        let look = if scores.is_worse() { Style::new().red() } else { Style::new().green() };
        labelled(
            label,
            &look,
            &format!(
                "{} → {}, on {}",
                percent(scores.current),
                percent(scores.candidate),
                count(scores.cases, "held-out case")
            ),
        )
    };
    let is_worse = candidate.triggers.is_worse() || candidate.behavior.is_some_and(Comparison::is_worse);
    let lines = [
        Some(good("Candidate", format!("{}\n{}", candidate.path.display(), candidate.rationale).trim_end())),
        Some(compared("Triggers", candidate.triggers)),
        candidate.behavior.map(|scores| compared("Behaviour", scores)),
        Some(next(&match is_worse {
            true => format!("{} is worse than the skill, so keep the skill", candidate.id),
            false => format!("read it, then `frontagent skill promote {name} {}`", candidate.id),
        })),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

pub(crate) fn promotion(name: &str, id: &str, Promotion { files, old_version }: &Promotion) -> String {
    let path = files.last().map_or("", |(path, _)| path);
    let kept =
        format!("the old version; `frontagent skill promote {name} {old_version} --force` brings it back");
    format!("{}\n{}", good("Promoted", &format!("{id} to {path}")), good("Kept", &kept))
}
