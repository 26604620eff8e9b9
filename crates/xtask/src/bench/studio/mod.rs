//! The studio under 500 conversations at once, against calling its scripted model directly.

pub(super) mod client;
mod model;
pub(super) mod server;

use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, ensure};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use serde_json::{Value, json};
use tokio::task::JoinHandle;
use tokio::time::sleep;

use self::client::{Client, Heard};
use self::model::{MOST_STREAMING, WITH_TOOLS, answer_to};
use self::server::Server;
use super::timing::milliseconds;
use crate::shell::say;

const CONVERSATIONS: usize = 500;
const USERS: usize = 10;
const RAMP: Duration = Duration::from_secs(2);

#[derive(Clone)]
struct Talk {
    client: Client,
    /// Of its conversation. Empty where the model is called directly.
    path: String,
    question: String,
}

pub(crate) fn run() -> anyhow::Result<()> {
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, hard.min(1 << 16).max(soft), hard)?;
    // One thread, so that the load leaves the studio the rest of the machine.
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?.block_on(measure())
}

async fn measure() -> anyhow::Result<()> {
    let (folder, model) = (tempfile::tempdir()?, model::serve()?);
    let server = Server::start(folder.path(), &model)?;
    let users = register(&server).await?;
    let on_postgres = std::env::var_os("DATABASE_URL").is_some();
    say(&format!("Measuring on {}", if on_postgres { "PostgreSQL" } else { "SQLite" }));
    println!(
        "\n{:<28}{:>8}{:>7}{:>12}{:>8}{:>7}{:>6}",
        "", "at once", "whole", "p95 direct", "studio", "ratio", "MiB"
    );
    for (name, ramp, with_tools, most_memory) in [
        ("Started over 2 s", RAMP, 0, 300.0),
        ("Started in one instant", Duration::ZERO, 0, 300.0),
        ("Over 2 s, 50 with tools", RAMP, 50, 1024.0),
    ] {
        let talks = open(&users, with_tools).await?;
        let direct = Client { address: model.clone(), ..Client::default() };
        let straight = (0..CONVERSATIONS).map(|n| Talk {
            client: direct.clone(),
            path: String::new(),
            question: format!("q{n}"),
        });
        let direct = p95(hear(straight.collect(), ramp).await??.iter())?;
        MOST_STREAMING.store(0, Ordering::Relaxed);
        let (heard, memory) = server.peak_memory(hear(talks.clone(), ramp)).await?;
        let (heard, mut whole) = (heard?, 0);
        for (talk, heard) in talks.iter().zip(&heard) {
            let (expected, stored) = (answer_to(&talk.question).collect::<String>(), talk.messages().await?);
            whole += usize::from(heard.text == expected && stored[1]["content"] == expected);
        }
        let plain = talks.iter().zip(&heard).filter(|(talk, _)| !talk.question.starts_with(WITH_TOOLS));
        let (studio, at_once) = (p95(plain.map(|(_, heard)| heard))?, MOST_STREAMING.load(Ordering::Relaxed));
        let is_met = whole == CONVERSATIONS && studio <= 1.2 * direct && memory < most_memory;
        let (ratio, verdict) = (studio / direct, if is_met { "met" } else { "MISSED" });
        println!(
            "{name:<28}{at_once:>8}{whole:>7}{direct:>9.0} ms{studio:>5.0} ms{ratio:>7.2}{memory:>6.0}   {verdict}"
        );
    }

    if on_postgres {
        follow_from(&Server::start(folder.path(), &model)?, open(&users, 0).await?).await?;
    } else {
        println!("\nTo follow replies from a second process, set DATABASE_URL to a scratch PostgreSQL");
    }
    let talks = open(&users, 0).await?;
    let hearing = hear(talks.clone(), RAMP);
    sleep(RAMP * 3 / 4).await;
    drop(server);
    let (heard, server) = (hearing.await??, Server::start(folder.path(), &model)?);
    let (mut acknowledged, mut kept) = (0, 0);
    for (talk, _) in talks.iter().zip(heard).filter(|(_, heard)| heard.is_acknowledged) {
        acknowledged += 1;
        kept += usize::from(talk.at(&server).messages().await?[0]["content"] == talk.question);
    }
    println!("After SIGKILL in mid-stream, {kept} of {acknowledged} acknowledged messages are there");
    ensure!(kept == acknowledged && kept > 0, "messages were lost");
    Ok(())
}

async fn register(server: &Server) -> anyhow::Result<Vec<Client>> {
    let (anyone, mut users) = (Client { address: server.address.clone(), ..Client::default() }, Vec::new());
    for number in 0..USERS {
        let credentials = json!({ "username": format!("bench-{}-{number}", std::process::id()), "password": "only a benchmark" });
        let token =
            anyone.json("POST /api/auth/register", &credentials).await?["token"].as_str().map(String::from);
        users.push(Client { token: token.context("it gave no token")?, ..anyone.clone() });
    }
    Ok(users)
}

async fn open(users: &[Client], with_tools: usize) -> anyhow::Result<Vec<Talk>> {
    let mut talks = Vec::new();
    for (number, client) in users.iter().cloned().cycle().take(CONVERSATIONS).enumerate() {
        let id = client.json("POST /api/conversations", &json!({})).await?["id"].as_str().map(String::from);
        let kind = if number * with_tools % CONVERSATIONS < with_tools { WITH_TOOLS } else { "q" };
        talks.push(Talk {
            client,
            path: format!("/api/conversations/{}", id.context("it gave no id")?),
            question: format!("{kind}{number}"),
        });
    }
    Ok(talks)
}

/// Starts them evenly over `ramp`, and gives what each heard.
fn hear(talks: Vec<Talk>, ramp: Duration) -> JoinHandle<anyhow::Result<Vec<Heard>>> {
    let ask = |(talk, number): (Talk, u32)| {
        tokio::spawn(async move {
            sleep(ramp * number / CONVERSATIONS as u32).await;
            let body = json!({ "content": talk.question, "messages": [{ "content": talk.question }] });
            talk.client.listen(&format!("POST {}/messages", talk.path), &body).await
        })
    };
    tokio::spawn(all(talks.into_iter().zip(0..).map(ask).collect()))
}

async fn all(streams: Vec<JoinHandle<Heard>>) -> anyhow::Result<Vec<Heard>> {
    let mut heard = Vec::new();
    for stream in streams {
        heard.push(stream.await?);
    }
    Ok(heard)
}

async fn follow_from(second: &Server, talks: Vec<Talk>) -> anyhow::Result<()> {
    let hearing = hear(talks.clone(), RAMP);
    sleep(2 * RAMP).await;
    let follow = |talk: Talk| {
        tokio::spawn(
            async move { talk.client.listen(&format!("GET {}/reply", talk.path), &Value::Null).await },
        )
    };
    let heard = all(talks.iter().map(|talk| follow(talk.at(second))).collect()).await?;
    hearing.await??;
    let is_whole =
        |(talk, heard): &(&Talk, Heard)| heard.text == answer_to(&talk.question).collect::<String>();
    let whole = talks.iter().zip(heard).filter(is_whole).count();
    println!("\nFollowed from a second process, {whole} of {CONVERSATIONS} replies are whole");
    ensure!(whole == CONVERSATIONS, "tokens were lost");
    Ok(())
}

impl Talk {
    fn at(&self, server: &Server) -> Self {
        Self { client: Client { address: server.address.clone(), ..self.client.clone() }, ..self.clone() }
    }

    async fn messages(&self) -> anyhow::Result<Value> {
        Ok(self.client.json(&format!("GET {}", self.path), &Value::Null).await?["messages"].take())
    }
}

/// Of the time to the first token, in milliseconds.
fn p95<'a>(heard: impl Iterator<Item = &'a Heard>) -> anyhow::Result<f64> {
    let mut times =
        heard.map(|heard| heard.first_token).collect::<Option<Vec<_>>>().context("a stream had no token")?;
    times.sort();
    Ok(milliseconds(times[times.len() * 95 / 100]))
}
