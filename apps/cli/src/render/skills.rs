//! Skills, and what the Skill Lab finds.

use std::path::Path;

use console::{Style, style};
use frontagent_skills::Skill;
use frontagent_skills::lab::{
    BehaviorResult, Candidate, Comparison, EvalSource, Outcome, Promotion, TriggerResult, behavior_score,
    trigger_score,
};
use frontagent_text::{count, unified_diff};

use super::spinner::Spinner;
use super::{diff, labelled, plain};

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
    let spinner = Spinner::start();
    spinner.set_message(what);
    let outcome = work.await;
    drop(spinner);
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

pub(crate) fn benchmark(
    case_files: &[String],
    triggers: &[TriggerResult],
    behavior: Option<&[Vec<BehaviorResult>; 2]>,
) -> String {
    let bad = |label: &str, text: String| labelled(label, &Style::new().red(), &text);
    let misses = triggers.iter().filter(|result| !result.passed).map(|result| match &result.triggered_by {
        Some(phrase) => {
            bad("Triggered", format!("{}, by \"{phrase}\": {}", result.id, one_line(&result.prompt)))
        }
        None => bad("Missed", format!("{}: {}", result.id, one_line(&result.prompt))),
    });
    let mut lines = vec![good("Cases", &case_files.join("\n"))];
    lines.extend(misses);
    let passed = triggers.iter().filter(|result| result.passed).count();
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

pub(crate) fn candidate(skill: &Skill, case_files: &[String], candidate: &Candidate) -> String {
    let compared = |label: &str, scores: Comparison, cases: &str| {
        let look = if scores.is_worse() { Style::new().red() } else { Style::new().green() };
        let (current, candidate) = (percent(scores.current), percent(scores.candidate));
        labelled(label, &look, &format!("{current} → {candidate}, on {}", count(scores.cases, cases)))
    };
    let (id, path) = (&candidate.id, candidate.path.display().to_string());
    let promote = format!("`frontagent skill promote {} {id}`", skill.name);
    let advice = match candidate.outcome() {
        Outcome::Worse => format!("{id} is worse than the skill, so keep the skill"),
        Outcome::NoGain => format!(
            "there is no gain on the held-out cases, so keep the skill\nif you prefer it even so, {promote}"
        ),
        Outcome::Trivial => format!(
            "triggering always or never would score as well, so improve again\nif you prefer it even so, {promote}"
        ),
        Outcome::Better => format!("read it, then {promote}"),
    };
    let hunks = unified_diff(&skill.text, &candidate.text, 2);
    let lines = [
        (!hunks.is_empty()).then(|| diff("SKILL.md", &hunks)),
        Some(good("Candidate", format!("{path}\n{}", candidate.rationale).trim_end())),
        Some(good("Cases", &case_files.join("\n"))),
        Some(compared("Triggers", candidate.triggers, "held-out case")),
        Some(compared("", candidate.triggers_on_all_cases, "case") + " in all"),
        candidate.behavior.map(|scores| compared("Behaviour", scores, "held-out case")),
        Some(next(&advice)),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

pub(crate) fn promotion(name: &str, id: &str, Promotion { files, old_version, .. }: &Promotion) -> String {
    let path = files.last().map_or("", |(path, _)| path);
    let kept =
        format!("the old version; `frontagent skill promote {name} {old_version} --force` brings it back");
    format!("{}\n{}", good("Promoted", &format!("{id} to {path}")), good("Kept", &kept))
}
