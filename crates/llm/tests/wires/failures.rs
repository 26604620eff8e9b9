//! What is retried, what is not, and what the user is told.

use std::time::{Duration, Instant};

use frontagent_llm::{ModelError, Provider};
use frontagent_testkit::{Reply, assert_has, assert_lacks, free_port};
use futures::future::join_all;
use serde_json::json;

use crate::fixtures::*;

/// The error, and how many requests were made.
async fn failing(provider: Provider, reply: Reply) -> (String, usize) {
    let model = playing([reply]);
    let error = ask(&settings(provider, &model), &hello()).await.unwrap_err();
    (error.to_string(), model.requests().len())
}

#[tokio::test]
async fn a_part_of_a_reply_is_never_taken_and_is_asked_for_again_after_a_second() {
    let overloaded =
        json!({ "type": "error", "error": { "type": "overloaded_error", "message": "Overloaded" } });
    let broken = [
        Reply::ending("Hal", None),
        Reply::events([overloaded]),
        Reply::raw(200, "data: {\"ch\n\n"),
        Reply::error(529, "Overloaded"),
    ];
    let mut cases: Vec<_> =
        BOTH_WIRES.iter().flat_map(|&wire| broken.clone().map(|reply| (wire, reply))).collect();
    cases.push((Provider::OpenRouter, Reply::ending("Hal", Some("error"))));
    join_all(cases.into_iter().map(async |(provider, broken)| {
        let (model, started) = (playing([broken, Reply::text("Whole")]), Instant::now());
        assert_eq!(ask(&settings(provider, &model), &hello()).await.unwrap().text, "Whole");
        assert!(started.elapsed() >= Duration::from_secs(1));
    }))
    .await;
}

#[tokio::test]
async fn retry_after_is_waited_out_in_place_of_the_back_off() {
    join_all(BOTH_WIRES.map(async |provider| {
        let model = playing([Reply::error(429, "Slow down").header("retry-after", "2"), Reply::text("Hi")]);
        let (client, started) = (client(provider, &model), Instant::now());
        client.chat(&hello(), |_| {}).await.unwrap();
        assert!(started.elapsed() >= Duration::from_secs(2));
    }))
    .await;
}

#[tokio::test]
async fn there_are_three_retries_and_no_library_adds_more() {
    for provider in BOTH_WIRES {
        for status in [429, 503] {
            let busy = Reply::error(status, "Busy").header("retry-after", "0");
            assert_eq!(
                failing(provider, busy).await,
                (format!("the model's endpoint is busy or down: {status}: Busy"), 4)
            );
        }
    }
    let gateway =
        Reply::raw(502, "<html>nginx</html>").header("content-type", "text/html").header("retry-after", "0");
    assert_eq!(
        failing(Provider::OpenAi, gateway).await,
        ("the model's endpoint is busy or down: 502: Bad Gateway".to_owned(), 4)
    );
}

#[tokio::test]
async fn what_waiting_cannot_mend_fails_at_once_and_says_what_to_check() {
    let page =
        |status| Reply::raw(status, "<!doctype html>").header("content-type", "text/html; charset=utf-8");
    let elsewhere = playing([Reply::text("Hi")]);
    for provider in BOTH_WIRES {
        for (reply, advice) in [
            (Reply::error(401, &format!("{KEY} is wrong")), "Check THE_KEY"),
            (Reply::raw(401, "Unauthorized"), "Check THE_KEY"),
            (Reply::raw(400, r#"[{"error":{"code":400,"message":"API key not valid."}}]"#), "Check THE_KEY"),
            (
                Reply::raw(429, r#"{"error":{"message":"No credit","code":"insufficient_quota"}}"#),
                "No credit",
            ),
            (Reply::error(429, "Daily limit").header("retry-after", "3600"), "try again in 3600 s"),
            (Reply::raw(404, "404 page not found"), "Check --base-url"),
            (page(200), "Check --base-url"),
            (page(403), "Check --base-url"),
            (
                Reply::raw(307, "").header("location", &format!("{}/messages", elsewhere.base_url())),
                "Check --base-url",
            ),
            (Reply::error(400, "prompt is too long"), "refused the request: 400: prompt is too long"),
            (Reply::error(400, "temperature, which was never sent"), "refused the request"),
        ] {
            let (message, requests) = failing(provider, reply).await;
            assert_has(&message, advice);
            assert_lacks(&message, KEY);
            assert_eq!(requests, 1, "{message}");
        }
    }
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn silence_times_out() {
    for provider in BOTH_WIRES {
        let model = playing([Reply::text("Late").after(|| std::thread::sleep(Duration::from_secs(60)))]);
        let mut settings = settings(provider, &model);
        (settings.idle_timeout, settings.retries) = (Duration::from_millis(50), 0);
        assert!(matches!(ask(&settings, &hello()).await, Err(ModelError::Silent(_))));
    }
}

#[tokio::test]
async fn a_closed_port_is_named_without_its_password() {
    for provider in BOTH_WIRES {
        let (mut settings, port) = (settings(provider, &playing([])), free_port());
        settings.base_url = format!("http://me:secret@127.0.0.1:{port}/v1");
        let message = ask(&settings, &hello()).await.unwrap_err().to_string();
        assert_has(&message, &format!("can't reach the model at http://127.0.0.1:{port}/v1: "));
    }
}
