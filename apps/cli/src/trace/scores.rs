//! A game's scores, for Langfuse's `POST /api/public/scores`, as OTLP has no place for them.

use std::thread::JoinHandle;

use frontagent_core::Event;
use frontagent_game::News;
use serde_json::{Value, json};

use crate::settings::Collector;

/// Sends the event's scores, if it has any, from a thread that says whether all were taken.
pub(super) fn send_all(event: &Event, collector: &Collector, trace: String) -> Option<JoinHandle<bool>> {
    let scores = scores_in(&News::of(event)?);
    if scores.is_empty() {
        return None;
    }
    let collector = collector.clone();
    Some(std::thread::spawn(move || scores.iter().all(|(name, value)| send(&collector, &trace, name, value))))
}

/// Each with its name and its value, which is a number or a category.
fn scores_in(news: &News) -> Vec<(&'static str, Value)> {
    match news {
        News::Evaluated(evaluation) => {
            let scores = evaluation.scores.named().map(|(name, score)| (name, json!(score)));
            scores.into_iter().chain([("decision", json!(evaluation.decision))]).collect()
        }
        News::Playtested(playtest) => {
            vec![
                ("playtest", json!(if playtest.is_won { "won" } else { "not won" })),
                ("findings", json!(playtest.findings.len())),
            ]
        }
        _ => Vec::new(),
    }
}

/// Returns whether it was taken.
fn send(collector: &Collector, trace: &str, name: &str, value: &Value) -> bool {
    let Some(url) = &collector.scores_url else { return true };
    let kind = if value.is_number() { "NUMERIC" } else { "CATEGORICAL" };
    let score = json!({ "traceId": trace, "name": name, "value": value, "dataType": kind });
    let request = reqwest::blocking::Client::new().post(url).json(&score);
    let request =
        collector.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
    request.send().is_ok_and(|response| response.status().is_success())
}
