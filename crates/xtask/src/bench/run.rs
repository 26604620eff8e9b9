//! A run of eight independent files, against the same run with one job. The model is scripted, and only waits.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::endpoint::{Request, serve};
use super::timing::{median, milliseconds};
use crate::bench::programs::program;
use crate::shell::{Run, command, npm_install, repository, say};

const FILES: usize = 8;
const REPLY_TIME: Duration = Duration::from_secs(1);
const RUNS: usize = 5;

pub(crate) fn run() -> anyhow::Result<()> {
    npm_install("examples/shop")?;
    let scratch = tempfile::tempdir()?;
    let shop = scratch.path().join("shop");
    command("cp -RP").arg(repository().join("examples/shop")).arg(&shop).run()?;
    let step = |number| {
        let params = json!({
            "path": format!("src/components/Part{number}.tsx"), "codeDescription": "A small part", "exports": [format!("Part{number}")],
        });
        json!({ "stepId": format!("Part{number}"), "action": "create_file", "params": params })
    };
    let plan = json!({ "summary": "Add parts", "steps": (0..FILES).map(step).collect::<Vec<_>>() });
    std::fs::write(scratch.path().join("plan.json"), plan.to_string())?;

    let url = serve("text/event-stream", reply)?;

    say("Measuring");
    let (mut serial, mut parallel) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        serial.push(timed(&shop, &url, &["--jobs", "1"])?);
        parallel.push(timed(&shop, &url, &[])?);
    }
    let (serial, parallel) = (median(&mut serial), median(&mut parallel));
    let own = serial - milliseconds(REPLY_TIME) * FILES as f64;
    let verdict = |is_met: bool| if is_met { "met" } else { "MISSED" };
    println!("\n--jobs 1       {serial:>6.0} ms");
    println!(
        "side by side   {parallel:>6.0} ms   1/{:.2} of that; at most 1/7   {}",
        serial / parallel,
        verdict(parallel * 7.0 <= serial)
    );
    println!(
        "our own work   {own:>6.0} ms   {:.1}% of that; under 5%      {}",
        own / serial * 100.0,
        verdict(own * 20.0 < serial)
    );
    super::reuse::run(&shop)?;
    super::checkpoint::run()
}

/// From the start of the process to its end, in milliseconds.
fn timed(shop: &Path, url: &str, flags: &[&str]) -> anyhow::Result<f64> {
    let frontagent = || anyhow::Ok(Command::new(program("frontagent")?));
    let mut run = frontagent()?;
    run.current_dir(shop)
        .args(["run", "--plan", "../plan.json", "--no-verify", "--yes", "--json"])
        .args(flags);
    run.args(["--provider", "openai", "--base-url", url, "--model", "scripted", "--api-key", "none"]);
    let started = Instant::now();
    let output = run.output()?;
    let took = milliseconds(started.elapsed());

    let last = String::from_utf8_lossy(&output.stdout).lines().last().map(serde_json::from_str::<Value>);
    let report = last.with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())??;
    let is_whole = report["status"] == "succeeded"
        && report["changedFiles"].as_array().map(Vec::len) == Some(FILES)
        && report["usage"]["requests"] == FILES;
    ensure!(is_whole, "the run went wrong: {report}");
    ensure!(frontagent()?.current_dir(shop).arg("undo").output()?.status.success(), "undo failed");
    Ok(took)
}

/// A component that imports a package and a file, so that the gate has its usual work.
fn reply(request: &Request) -> String {
    std::thread::sleep(REPLY_TIME);
    let code = format!(
        "```tsx\nimport {{ Star }} from 'lucide-react'\nimport {{ formatPrice }} from '../lib/formatPrice'\n\n\
         export function {}() {{\n  return <p><Star /> {{formatPrice(5)}}</p>\n}}\n```",
        request.header("x-frontagent-step")
    );
    let chunk = json!({ "choices": [{ "delta": { "content": code }, "finish_reason": "stop" }] });
    format!("data: {chunk}\n\ndata: [DONE]\n\n")
}
