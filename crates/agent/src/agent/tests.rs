use std::convert::Infallible;
use std::sync::Mutex;

use frontagent_llm::Reply;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::*;
use crate::tool::{Output, Tool};

type Counter = Mutex<i64>;

/// Read the counter.
#[derive(Deserialize, JsonSchema)]
struct Read {}

impl Tool<Counter> for Read {
    const NAME: &str = "read";

    async fn run(self, counter: &Counter, _: Call<'_>) -> ToolResult {
        Ok(counter.lock().unwrap().to_string().into())
    }
}

/// Set the counter.
#[derive(Deserialize, JsonSchema)]
struct Set {
    value: i64,
}

impl Tool<Counter> for Set {
    const NAME: &str = "set";
    const CHANGES_THINGS: bool = true;

    async fn run(self, counter: &Counter, _: Call<'_>) -> ToolResult {
        tokio::task::yield_now().await;
        match self.value {
            ..0 => Err(ToolError::Blocked("declined".to_owned())),
            100 => Ok(Output::ending("Full.")),
            value => {
                *counter.lock().unwrap() = value;
                Ok("Set.".into())
            }
        }
    }
}

/// It plays its rounds of calls, and then answers.
struct Script {
    rounds: Mutex<Vec<Vec<(&'static str, Value)>>>,
    requests: Mutex<Vec<Request>>,
}

impl Ask for Script {
    type Error = Infallible;

    async fn ask(&self, request: Request) -> Result<Reply, Infallible> {
        let mut rounds = self.rounds.lock().unwrap();
        let is_over = request.purpose == "compact" || rounds.is_empty();
        let calls = if is_over { Vec::new() } else { rounds.remove(0) };
        self.requests.lock().unwrap().push(request);
        let call =
            |(name, arguments): (&str, _)| ToolCall { id: name.to_owned(), name: name.to_owned(), arguments };
        Ok(Reply {
            text: if is_over { "Over".to_owned() } else { String::new() },
            tool_calls: calls.into_iter().map(call).collect(),
            reasoning: Default::default(),
            cut_off: false,
            usage: Default::default(),
        })
    }
}

struct Played {
    stop: Stop,
    results: Vec<String>,
    requests: Vec<Request>,
}

async fn play_in(context_tokens: usize, rounds: Vec<Vec<(&'static str, Value)>>) -> Played {
    let mut tools = Registry::default();
    tools.add::<Read>();
    tools.add::<Set>();
    let script = Script { rounds: rounds.into(), requests: Mutex::default() };
    let agent = Agent {
        request: Request::default(),
        tools: &tools,
        context: &Counter::default(),
        context_tokens,
        max_rounds: 200,
        on_event: &|_| {},
    };
    let mut messages = vec![Message::User("Count".to_owned())];
    let Ok(stop) = agent.run(&script, &mut messages).await;
    messages.retain(|message| matches!(message, Message::ToolResult { .. }));
    let results = messages.iter().map(|message| message.text().to_owned()).collect();
    Played { stop, results, requests: script.requests.into_inner().unwrap() }
}

async fn play(rounds: Vec<Vec<(&'static str, Value)>>) -> Played {
    play_in(100_000, rounds).await
}

fn read() -> (&'static str, Value) {
    ("read", json!({}))
}

fn set(value: i64) -> (&'static str, Value) {
    ("set", json!({ "value": value }))
}

#[tokio::test]
async fn a_change_keeps_its_place_among_the_calls_of_a_round() {
    assert_eq!(play(vec![vec![read(), set(1), read()]]).await.results, ["0", "Set.", "1"]);
}

#[tokio::test]
async fn a_wrong_call_is_a_result_for_the_model() {
    let played =
        play(vec![vec![("grow", json!({})), ("set", json!({ "value": "x" })), ("set", json!("{"))]]).await;
    assert_eq!(played.results[0], "there is no tool `grow`; use read, set");
    assert!(played.results[1].starts_with("the arguments of set are not valid: value:"));
    assert_eq!(played.results[2], "the arguments of set are not a JSON object");
    assert_eq!(played.stop, Stop::Answered("Over".to_owned()));
}

#[tokio::test]
async fn the_loop_stops_only_when_no_result_is_left_to_read() {
    assert_eq!(play(vec![vec![set(100)]]).await.stop, Stop::Ended);
    assert_eq!(play(vec![vec![set(100), set(-1)]]).await.stop, Stop::Blocked("declined".to_owned()));
    assert_eq!(play(vec![vec![set(-1), read()]]).await.stop, Stop::Answered("Over".to_owned()));
}

#[tokio::test]
async fn calls_that_repeat_are_a_circle_only_if_nothing_has_changed() {
    let circles = [vec![vec![read()]], vec![vec![set(1)], vec![read()]], vec![vec![set(1)], vec![set(2)]]];
    for circle in circles {
        let played = play(circle.iter().cycle().take(20).cloned().collect()).await;
        assert!(matches!(played.stop, Stop::Stuck(_)), "{circle:?}");
        assert!(played.requests.len() < 8);
    }
    let work = (1..9).flat_map(|value| [vec![set(value)], vec![set(0)], vec![read()], vec![read()]]);
    assert_eq!(play(work.collect()).await.stop, Stop::Answered("Over".to_owned()));
}

#[tokio::test]
async fn each_request_starts_with_the_last_until_the_context_is_full() {
    let played = play_in(600, (1..99).map(|value| vec![set(value)]).collect()).await;
    let compaction = played.requests.iter().position(|request| request.purpose == "compact").unwrap();
    for pair in played.requests[..compaction].windows(2) {
        assert!(pair[1].messages.starts_with(&pair[0].messages));
    }
    assert!(played.requests.iter().all(|request| request.tokens() <= 450));
    assert!(played.requests.last().unwrap().messages.contains(&Message::User("Count".to_owned())));
}
