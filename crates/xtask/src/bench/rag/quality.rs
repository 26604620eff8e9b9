//! Recall@5 and MRR@10 with real models. A result is right if it shares a line with a labelled answer.

use std::path::Path;

use serde_json::Value;

use super::{items, rag, text};
use crate::bench::timing::median;
use crate::shell::say;

const HALVES: [&str; 2] = ["tuning", "held-out"];
/// The last is the default.
const WAYS: [(&str, &[&str]); 4] = [
    ("BM25", &["--disable-rag-semantic", "--disable-rag-reranker"]),
    ("embeddings", &["--rag-keyword-weight", "0", "--disable-rag-reranker"]),
    ("both", &["--disable-rag-reranker"]),
    ("both, reranked", &[]),
];

pub(super) fn run(project: &Path, questions: &Value, flags: &[String]) -> anyhow::Result<()> {
    let (questions, flags): (_, Vec<_>) = (items(questions), flags.iter().map(String::as_str).collect());
    say("Embedding the docs");
    let (summary, took) = rag(project, &[&["index"], &flags[..]].concat())?;
    println!(
        "\n{} passages from {} files; {} embedded in {:.0} s. {} model-labelled questions.",
        summary["passages"],
        summary["files"],
        summary["embeddedPassages"],
        took / 1000.0,
        questions.len()
    );
    println!(
        "\n{:16}{:>20}{:>20}\n{:16}{}{:>10}",
        "",
        HALVES[0],
        HALVES[1],
        "",
        "  recall@5    MRR@10".repeat(2),
        "ms"
    );
    let mut held_out = Vec::new();
    for (name, own_flags) in WAYS {
        let (mut ranks, mut times) = (Vec::new(), Vec::new());
        for question in questions {
            let query = ["query", "--rag-max-results", "10"];
            let quoted = format!(" {}", text(&question["text"]));
            let (found, took) = rag(project, &[&query[..], &[quoted.as_str()], own_flags, &flags].concat())?;
            let answers =
                |result: &Value| items(&question["answers"]).iter().any(|answer| overlaps(result, answer));
            ranks.push((text(&question["half"]), items(&found["results"]).iter().position(answers)));
            times.push(took);
        }
        let [tuning, unseen] =
            HALVES.map(|half| figures(ranks.iter().filter(|rank| rank.0 == half).map(|rank| rank.1)));
        let cells: String =
            [tuning, unseen].concat().iter().map(|figure| format!("{figure:>10.3}")).collect();
        println!("{name:16}{cells}{:>10.0}", median(&mut times));
        held_out.push(unseen);
    }
    let is_met = held_out[..2].iter().all(|side| held_out[3][0] >= side[0] && held_out[3][1] >= side[1]);
    println!(
        "\nHeld out, the default is at least as good as each side alone: {}",
        if is_met { "met" } else { "MISSED" }
    );
    Ok(())
}

fn overlaps(result: &Value, answer: &Value) -> bool {
    result["path"] == answer["path"]
        && result["startLine"].as_u64() <= answer["lines"][1].as_u64()
        && result["endLine"].as_u64() >= answer["lines"][0].as_u64()
}

/// From the place of each question's first right result, counted from 0.
fn figures(ranks: impl Iterator<Item = Option<usize>>) -> [f64; 2] {
    let ranks: Vec<_> = ranks.collect();
    let recalled = ranks.iter().flatten().filter(|rank| **rank < 5).count() as f64;
    let reciprocal: f64 = ranks.iter().flatten().map(|rank| 1.0 / (rank + 1) as f64).sum();
    [recalled, reciprocal].map(|sum| sum / ranks.len() as f64)
}
