//! Whole processes at 100,000 passages. The vectors are synthetic, from an endpoint that answers at once.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::Value;

use super::corpus::markdown_files;
use super::{items, rag, text};
use crate::bench::endpoint::{Request, serve};
use crate::bench::timing::{milliseconds, warm_median, warm_medians};
use crate::shell::say;

const FILES: usize = 10_000;
const SECTIONS: usize = 10;
const SECTION_BYTES: usize = 700;
const DIMENSIONS: usize = 384;
/// In one passage, which is ripgrep's easiest case.
const RARE_WORD: &str = "topic54321x";

pub(super) fn run(docs: &Path, questions: &Value) -> anyhow::Result<()> {
    let ripgrep = which::which("rg").context("ripgrep (`rg`) is not on PATH. Install it")?;
    let scratch = tempfile::tempdir()?;
    let project = scratch.path();
    say("Writing and indexing 100,000 passages");
    let bytes = write_knowledge(docs, project)?;
    // A file this new is read again by each search, in case it changes within the clock's tick.
    std::thread::sleep(Duration::from_secs(3));
    let url = serve("application/json", synthetic_vectors)?;
    let rag = |arguments: &[&str]| {
        rag(project, &[arguments, &["--rag-embedding-base-url", &url, "--disable-rag-reranker"]].concat())
    };
    let (summary, first) = rag(&["index"])?;
    ensure!(summary["embeddedPassages"] == FILES * SECTIONS, "the index went wrong: {summary}");

    say("Measuring");
    let mut questions =
        items(questions).iter().map(|question| format!(" {}", text(&question["text"]))).cycle();
    let [query, scan] = warm_medians(80, || {
        let (found, query) = rag(&["query", &questions.next().unwrap_or_default()])?;
        let started = Instant::now();
        let scan = Command::new(&ripgrep)
            .args(["--line-number", RARE_WORD, "knowledge"])
            .current_dir(project)
            .output()?;
        let took = milliseconds(started.elapsed());
        ensure!(items(&found["results"]).len() == 5 && scan.status.success(), "a search found nothing");
        Ok([query, took])
    })?;
    let (changed, mut edits) = (project.join("knowledge/0/0.md"), 0);
    let again = warm_median(15, || {
        edits += 1;
        fs::write(&changed, format!("{}Edit {edits}.\n", fs::read_to_string(&changed)?))?;
        let (summary, took) = rag(&["index"])?;
        ensure!(
            summary["changedFiles"] == 1 && summary["embeddedPassages"] == 1,
            "the index went wrong: {summary}"
        );
        Ok(took)
    })?;

    let verdict = |is_met: bool| if is_met { "met" } else { "MISSED" };
    println!(
        "\n{} passages in {FILES} files, {} MB, with synthetic vectors of {DIMENSIONS}",
        FILES * SECTIONS,
        bytes / 1_000_000
    );
    println!("ripgrep        {scan:>8.1} ms");
    println!(
        "query          {query:>8.1} ms   {:.2} of that; at most 1     {}",
        query / scan,
        verdict(query <= scan)
    );
    println!("first index    {first:>8.0} ms");
    println!(
        "after a change {again:>8.1} ms   1/{:.0} of that; under 1/50   {}",
        first / again,
        verdict(again * 50.0 < first)
    );
    Ok(())
}

/// Runs of words from the real docs, so that the questions' words are as common as they are there.
fn write_knowledge(docs: &Path, project: &Path) -> anyhow::Result<usize> {
    let texts = markdown_files(&docs.join("knowledge"))?
        .iter()
        .map(fs::read_to_string)
        .collect::<Result<String, _>>()?;
    let (words, mut bytes) =
        (texts.split_whitespace().filter(|word| word.len() < 300).collect::<Vec<_>>(), 0);
    let section = |number: usize| {
        let mut body = String::from("Notes:");
        for word in words.iter().cycle().skip(hash(number) as usize % words.len()) {
            if body.len() >= SECTION_BYTES {
                break;
            }
            body.extend([" ", word]);
        }
        format!("## About topic{number}x\n\n{body}\n\n")
    };
    for file in 0..FILES {
        let folder = project.join(format!("knowledge/{}", file / 50));
        let text: String = (file * SECTIONS..(file + 1) * SECTIONS).map(section).collect();
        bytes += text.len();
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("{file}.md")), text)?;
    }
    Ok(bytes)
}

fn synthetic_vectors(request: &Request) -> String {
    let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    let vector = |input: &Value| {
        let mut state = hash(text(input));
        let numbers = (0..DIMENSIONS).map(|_| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 56) as i8
        });
        format!(r#"{{"embedding":{:?}}}"#, numbers.collect::<Vec<_>>())
    };
    format!(r#"{{"data":[{}]}}"#, items(&body["input"]).iter().map(vector).collect::<Vec<_>>().join(","))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
