//! A design's time against its critical path. The model is scripted with an example pack, and only waits.

use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::{Map, Value, json};

use super::endpoint::{Request, serve};
use super::timing::{median, milliseconds};
use crate::bench::programs::program;
use crate::shell::{Run, repository, say};

const REPLY_TIME: Duration = Duration::from_secs(1);
/// Gameplay, economy, system_design; story, character; copywriting; layout; and the evaluator.
const CRITICAL_PATH: f64 = 8.0;
const TARGET: f64 = 1.2;
const RUNS: usize = 5;

/// Every key of every tool's output.
static EXAMPLE: OnceLock<Map<String, Value>> = OnceLock::new();

pub(crate) fn run() -> anyhow::Result<()> {
    let mut keys = Map::new();
    for folder in ["runtime", "notes"] {
        for file in repository().join("examples/game/design").join(folder).read_dir()? {
            keys.extend(serde_json::from_slice::<Map<_, _>>(&std::fs::read(file?.path())?)?);
        }
    }
    EXAMPLE.get_or_init(|| keys);
    let url = serve("text/event-stream", reply)?;

    say("Measuring");
    let time = median(&mut (0..RUNS).map(|_| timed(&url)).collect::<anyhow::Result<Vec<_>>>()?);
    let path = milliseconds(REPLY_TIME) * CRITICAL_PATH;
    let verdict = if time <= path * TARGET { "met" } else { "MISSED" };
    println!("\ncritical path  {path:>6.0} ms");
    println!("game design    {time:>6.0} ms   {:.2} of that; at most {TARGET}   {verdict}", time / path);
    println!("{:27}{:.2} of the twelve tools' path alone", "", time / (path - milliseconds(REPLY_TIME)));
    Ok(())
}

/// From the start of the process to its end, in milliseconds.
fn timed(url: &str) -> anyhow::Result<f64> {
    let (scratch, mut design) = (tempfile::tempdir()?, Command::new(program("frontagent")?));
    design.current_dir(&scratch).args(["game", "design", "A tiny bakery", "--json"]);
    design.args(["--provider", "openai", "--base-url", url, "--model", "scripted", "--api-key", "none"]);
    let started = Instant::now();
    let events = design.read()?;
    let took = milliseconds(started.elapsed());
    let report: Value = serde_json::from_str(events.lines().last().unwrap_or_default())?;
    // Twelve tools, eleven checks of their edges, and the evaluator.
    ensure!(
        report["status"] == "succeeded" && report["usage"]["requests"] == 24,
        "the design went wrong: {report}"
    );
    Ok(took)
}

/// With the fields that the request's schema asks for.
fn reply(request: &Request) -> String {
    std::thread::sleep(REPLY_TIME);
    let scores = json!({ "fun": 7, "clarity": 7, "balance": 7, "coherence": 7, "fit": 7 });
    let verdicts = json!({ "faults": [], "reason": "Sound", "scores": scores, "decision": "test" });
    let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    let wanted =
        body["response_format"]["json_schema"]["schema"]["properties"].as_object().into_iter().flatten();
    let found = |key: &String| verdicts.get(key).or_else(|| EXAMPLE.get()?.get(key)).cloned();
    let output: Map<_, _> = wanted.filter_map(|(key, _)| Some((key.clone(), found(key)?))).collect();
    let chunk = json!({ "choices": [{ "delta": { "content": json!(output).to_string() }, "finish_reason": "stop" }] });
    format!("data: {chunk}\n\ndata: [DONE]\n\n")
}
