//! From a new project to its first preview, against `npm create vite`, an install and `npm run dev`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde_json::json;

use super::studio::client::Client;
use super::studio::server::Server;
use super::timing::{milliseconds, warm_medians};
use crate::shell::{command, say};

const RUNS: usize = 7;
const TARGET: f64 = 0.2;
/// For which the home page is open before the project is made. Few prompts are typed faster.
const TYPING: Duration = Duration::from_secs(5);
const PEER: &str = "npm create vite@latest app -- --template react-ts --no-interactive && cd app && npm install \
    && npm run dev -- --host 127.0.0.1";

pub(crate) fn run() -> anyhow::Result<()> {
    let (folder, runtime) = (tempfile::tempdir()?, tokio::runtime::Runtime::new()?);
    // No model is asked.
    let studio = Server::start(folder.path(), "127.0.0.1:0")?;
    let mut client = Client { address: studio.address.clone(), ..Client::default() };
    let account = json!({ "username": "bench", "password": "a long password" });
    let signed_in = runtime.block_on(client.json("POST /api/auth/register", &account))?;
    client.token = signed_in["token"].as_str().context("it gave no token")?.to_owned();
    let ours = || {
        let started = Instant::now();
        let project = runtime.block_on(client.json("POST /api/projects", &json!({})))?;
        let path = format!("/api/projects/{}", project["id"].as_str().context("it gave no id")?);
        let preview = runtime.block_on(client.json(&format!("POST {path}/preview"), &json!({})))?;
        load(&studio.address, preview["url"].as_str().context("it gave no URL")?)?;
        let time = milliseconds(started.elapsed());
        runtime.block_on(client.listen(&format!("DELETE {path}"), &json!({})));
        anyhow::Ok(time)
    };
    say("Making projects and loading their first pages. The first runs fill both caches, and don't count");
    let [peer, from_home, from_api] = warm_medians(RUNS, || {
        let (peer, from_api) = (peer()?, ours()?);
        runtime.block_on(client.listen("POST /api/builder/spare", &json!({})));
        std::thread::sleep(TYPING);
        Ok([peer, ours()?, from_api])
    })?;
    println!("npm create vite, install and dev  {peer:>6.0} ms");
    for (name, time) in
        [("Builder, from its home page", from_home), ("Builder, with no spare server", from_api)]
    {
        let verdict = if time / peer <= TARGET { "met" } else { "missed" };
        println!("{name:<33} {time:>6.0} ms  {:.3} of that; {TARGET} is {verdict}", time / peer);
    }
    Ok(())
}

fn peer() -> anyhow::Result<f64> {
    let (folder, started, mut shell) = (tempfile::tempdir()?, Instant::now(), command("sh -c"));
    shell.arg(PEER).current_dir(&folder).process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped());
    // npm at its quickest.
    shell.envs([
        ("npm_config_prefer_offline", "true"),
        ("npm_config_audit", "false"),
        ("npm_config_yes", "true"),
        ("NO_COLOR", "1"),
    ]);
    let mut process = shell.spawn()?;
    let mut lines =
        BufReader::new(process.stdout.take().context("it has no stdout")?).lines().map_while(Result::ok);
    let address =
        lines.find_map(|line| Some(line.split_once("Local:")?.1.trim().trim_end_matches('/').to_owned()));
    let loaded =
        address.context("Vite didn't start").and_then(|url| load(url.trim_start_matches("http://"), &url));
    let time = milliseconds(started.elapsed());
    let _ = killpg(Pid::from_raw(process.id().try_into()?), Signal::SIGKILL);
    process.wait()?;
    loaded.map(|()| time)
}

/// The page, and every module that it leads to, one after another.
fn load(address: &str, url: &str) -> anyhow::Result<()> {
    let (mut waiting, mut seen) = (vec!["/".to_owned()], BTreeSet::new());
    while let Some(path) = waiting.pop() {
        let (mut stream, mut answer) = (TcpStream::connect(address)?, String::new());
        let kind = if path == "/" { "text/html" } else { "*/*" };
        write!(
            stream,
            "GET {path} HTTP/1.0\r\nhost: {}\r\naccept: {kind}\r\n\r\n",
            url.trim_start_matches("http://")
        )?;
        stream.read_to_string(&mut answer)?;
        ensure!(
            answer.lines().next().is_some_and(|status| status.contains(" 200 ")),
            "{path} gave {answer:.300}"
        );
        let named =
            ["from \"/", "import \"/", "src=\"/"].iter().flat_map(|opening| answer.split(opening).skip(1));
        let paths = named.filter_map(|rest| Some(format!("/{}", rest.split_once('"')?.0)));
        waiting.extend(paths.filter(|path| seen.insert(path.clone())));
    }
    ensure!(seen.iter().any(|path| path.contains("react-dom")), "the page never came to React: {seen:?}");
    Ok(())
}
