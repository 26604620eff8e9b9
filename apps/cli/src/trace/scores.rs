//! A game's scores, for Langfuse's `POST /api/public/scores`, as OTLP has no place for them.

use frontagent_game::News;
use serde_json::{Value, json};

/// Each with its name and its value, which is a number or a category.
pub(super) fn scores_in(news: &News) -> Vec<(&'static str, Value)> {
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
pub(super) fn send(collector: &crate::settings::Collector, trace: &str, name: &str, value: &Value) -> bool {
    let Some(url) = &collector.scores_url else { return true };
    let kind = if value.is_number() { "NUMERIC" } else { "CATEGORICAL" };
    let score = json!({ "traceId": trace, "name": name, "value": value, "dataType": kind });
    let request = reqwest::blocking::Client::new().post(url).json(&score);
    let request =
        collector.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
    request.send().is_ok_and(|response| response.status().is_success())
}
