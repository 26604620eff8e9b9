//! Presets, and the settings for each purpose.

use frontagent_testkit::{Cli, Project, Provider, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::{Value, json};

use crate::fixtures::*;

/// A run with a plan, a refused file and its repair.
fn mending() -> ScriptedModel {
    ScriptedModel::new([
        ("plan", plan(&[create("src/tax.ts", &["tax"])])),
        ("code", Reply::file("import { cost } from './lib/price'\nexport const tax = cost / 10")),
        ("repair", Reply::file("import { price } from './lib/price'\nexport const tax = price / 10")),
    ])
}

fn sent(model: &ScriptedModel, field: &str) -> Value {
    model.requests().iter().map(|request| request.body[field].clone()).collect()
}

fn configured(model: &ScriptedModel, lines: &str) -> (Project, Cli) {
    let project = library();
    project.write(
        "../config/frontagent/config.toml",
        format!("base_url = '{}'\nmodel = 'main'\n{lines}", model.base_url()),
    );
    let cli = project.frontagent(&["run", "Do the task", "--yes", "--json"]);
    (project, cli)
}

#[test]
fn a_whole_run_goes_over_anthropics_wire() {
    let project = library();
    let model = mending();
    let flags = [
        "--provider",
        "anthropic",
        "--base-url",
        model.origin(),
        "--api-key",
        "sk-ant",
        "--model",
        "unlisted",
        "--thinking",
        "plan=on",
    ];
    let report = project.frontagent(&["run", "Add tax", "--yes", "--json"]).args(&flags).exits(0).report();
    assert_has(project.read("src/tax.ts"), "price / 10");
    assert_eq!([&report["usage"]["inputTokens"], &report["usage"]["cacheReadTokens"]], [300, 180]);
    assert_eq!(sent(&model, "thinking"), json!([{ "type": "adaptive" }, null, null]));
    let planning = &model.requests()[0];
    assert!(planning.headers["x-api-key"] == "sk-ant" && planning.body["tools"].is_array());
}

#[test]
fn a_providers_key_is_all_that_it_needs() {
    let project = library();
    for (variable, chosen) in [
        ("OPENAI_API_KEY", "gpt-6.2-sol at https://api.openai.com/v1"),
        ("ANTHROPIC_API_KEY", "claude-sonnet-5-6 at https://api.anthropic.com/v1"),
        ("GEMINI_API_KEY", "gemini-flash-latest at https://generativelanguage.googleapis.com/"),
        ("GOOGLE_API_KEY", "gemini-flash-latest at https://generativelanguage.googleapis.com/"),
        ("ANTHROPIC_AUTH_TOKEN", "claude-sonnet-5-6 at https://api.anthropic.com/v1"),
        ("DEEPSEEK_API_KEY", "deepseek-flash at https://api.deepseek.com"),
        ("DASHSCOPE_API_KEY", "qwen3.7-plus at https://dashscope-intl.aliyuncs.com/"),
        ("OPENROUTER_API_KEY", "anthropic/claude-sonnet-5.6 at https://openrouter.ai/api/v1"),
    ] {
        project.write(".env", format!("{variable}=key"));
        assert_has(project.frontagent(&["info", "--env-file", ".env"]).exits(0).stdout, chosen);
    }
    assert_has(project.frontagent(&["info", "--provider", "Qwen"]).exits(2).stderr, "Set DASHSCOPE_API_KEY");
}

#[test]
fn no_providers_key_reaches_a_command() {
    let project = library();
    let owners = ["OPENAI", "ANTHROPIC", "GEMINI", "DEEPSEEK", "DASHSCOPE", "OPENROUTER", "OLLAMA"];
    let run = run_steps(&project, &[command("env > seen")]).env("COPY", "hidden-key-of-GEMINI");
    let of_gateways =
        ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "OPENAI_PROJECT_ID", "GOOGLE_API_KEY"];
    let run = of_gateways.iter().fold(run, |run, name| run.env(name, "hidden:1"));
    owners
        .iter()
        .fold(run, |run, owner| run.env(&format!("{owner}_API_KEY"), format!("hidden-key-of-{owner}")))
        .exits(0);
    assert_has(project.read("seen"), "PATH=");
    assert_lacks(project.read("seen"), "hidden");
}

#[test]
fn each_purpose_takes_the_strongest_source_that_names_it() {
    let model = mending();
    let (_project, run) = configured(
        &model,
        "thinking = 'off'\n[model_for]\nplan = 'saved'\ncode = 'saved'\n[thinking_for]\nplan = true",
    );
    run.env("MODEL_FOR", "code=variable, repair=variable")
        .args(&["--model-for", "repair=flag", "--thinking", "repair=on"])
        .exits(0);
    assert_eq!(sent(&model, "model"), json!(["saved", "variable", "flag"]));
    assert_eq!(sent(&model, "reasoning_effort"), json!(["medium", "none", "medium"]));
}

#[test]
fn a_flag_for_all_purposes_overrides_weaker_ones_for_each() {
    let model = mending();
    let (_project, run) =
        configured(&model, "model_for = { plan = 'saved' }\nthinking_for = { plan = 'on' }");
    run.args(&["--model", "flag", "--thinking", "code=on", "--thinking", "off"]).exits(0);
    assert_eq!(sent(&model, "model"), json!(["flag", "flag", "flag"]));
    assert_eq!(sent(&model, "reasoning_effort"), json!(["none", "medium", "medium"]));
}

#[test]
fn sampling_comes_from_variables_and_the_config_file_too() {
    let model = mending();
    let (_project, run) = configured(&model, "top_p = 0.9\ntop_k = 40\ntemperature = 1");
    run.env("FRONTAGENT_TOP_P", "0.5").exits(0);
    assert_eq!(
        ["top_p", "top_k", "temperature"].map(|field| sent(&model, field)[0].take()),
        [json!(0.5), json!(40), json!(1.0)]
    );
}

#[test]
fn a_wrong_value_is_named_with_what_it_may_be() {
    let (project, model) = (library(), mending());
    for (flags, message) in [
        (["--model-for", "large"], "--model-for is `large`, and must be PURPOSE=NAME"),
        (["--model-for", "planning=large"], "the purpose `planning`. Use one of plan, classify, code"),
        (["--thinking", "plan=hard"], "--thinking is `plan=hard`, and must be on or off"),
        (["--effort", "lots"], "--effort is `lots`, and must be minimal, low"),
        (["--header", "secret"], "--header must have one header a line"),
        (["--vision", "maybe"], "--vision is `maybe`, and must be on or off"),
        (["--top-p", "40"], "--top-p is `40`, and must be from 0 to 1"),
        (["--temperature", "NaN"], "must be from 0 to 2"),
        (["--max-tokens", "0"], "--max-tokens is `0`, and must be at least 1"),
    ] {
        assert_has(project.frontagent(&["info"]).model(&model).args(&flags).exits(2).stderr, message);
    }
}

#[test]
fn a_prompt_never_outgrows_what_ollama_really_holds() {
    let holding = |tokens: u32| {
        let loaded = json!({ "models": [{ "name": "coder:3b", "context_length": tokens }] });
        mending().with_ollama("generate", json!({ "done": true })).with_ollama("ps", loaded)
    };
    let (project, task) = (library(), "Add tax. ".repeat(1500));
    let ask = |ollama: &ScriptedModel| {
        project.frontagent(&["run", &task, "--plan-only"]).env("OLLAMA_HOST", ollama.origin())
    };
    ask(&holding(32_768)).exits(0);

    let small = holding(2048);
    assert_has(ask(&small).exits(1).stderr, "2048");
    assert_has(ask(&small).args(&["--context-tokens", "32000"]).exits(2).stderr, "OLLAMA_CONTEXT_LENGTH");
    assert_eq!(small.labels(), ["classify"]);
}

#[test]
fn doctor_asks_each_model_for_one_token() {
    let model =
        ScriptedModel::new([]).refusing(|body| body["model"] == "typo", Reply::error(404, "no model typo"));
    let project = library();
    let doctor =
        project.frontagent(&["doctor", "--model-for", "plan=typo"]).env("CHROME_PATH", "no-such-browser");
    assert_has(doctor.model(&model).exits(1).stdout, "has no model `typo`");
    assert_eq!(
        (sent(&model, "model"), sent(&model, "max_tokens")),
        (json!(["scripted", "typo"]), json!([1, 1]))
    );
}

#[test]
fn each_default_model_takes_a_run_and_a_chat_with_no_refused_request() {
    for provider in Provider::ALL {
        let project = library();
        let model = mending().as_strict_as(provider);
        let run =
            project.frontagent(&["run", "Add tax", "--yes", "--json"]).provider(provider, &model).exits(0);
        assert_has(project.read("src/tax.ts"), "price / 10");
        assert!(run.report()["usage"]["costMicrodollars"].as_u64() > Some(0), "{provider:?}");
        assert_eq!((model.faults(), run.events_of("notice")), (Vec::new(), Vec::new()), "{provider:?}");
        assert_has(project.frontagent(&["show"]).exits(0).stdout, "3 requests; under $0.01");

        let replies = [
            Reply::calls(&[reading("src/main.ts")]),
            Reply::text("It doubles the price."),
            Reply::calls(&[creating("src/vat.ts", "export const vat = 1\n"), reading("src/tax.ts")]),
            Reply::text("Added."),
            Reply::calls(&[reading("src/vat.ts")]),
            Reply::text("It is one."),
        ];
        let model = ScriptedModel::new(replies.map(|reply| ("chat", reply))).as_strict_as(provider);
        let chat = project.frontagent(&["chat", "--yes", "--effort", "high"]).provider(provider, &model);
        assert_has(chat.reading("What is this?\nAdd vat\nWhat is it?\n", 0).stdout, "It is one.");
        assert!(project.has("src/vat.ts"));
        assert_eq!(model.faults(), [""; 0], "{provider:?}");
        assert_eq!(
            sent(&model, "tools").as_array().unwrap().iter().filter(|tools| tools.is_array()).count(),
            6
        );
    }
}

#[test]
fn giving_up_native_tools_is_said_on_screen() {
    let model =
        chatting(&[]).refusing(|body| body["tools"].is_array(), Reply::error(400, "tools are not supported"));
    assert_has(chat(&library(), &model).exits(0).stderr, "scripted refused native tools");
}

#[test]
fn a_gateways_token_and_headers_are_sent_to_it_and_to_no_other_address() {
    let project = library();
    let headers_with = |variables: &[(&str, &str)], flags: &[&str]| {
        let model = chatting(&[]);
        let mut chat = project.frontagent(&["chat", "Hello", "--model", "m"]).args(flags);
        for (name, value) in variables {
            chat = chat.env(name, value.replace("URL", &model.base_url()));
        }
        chat.exits(0);
        format!("{:?}", model.last("chat").headers)
    };
    let anthropic = [
        ("ANTHROPIC_BASE_URL", "URL"),
        ("ANTHROPIC_AUTH_TOKEN", "token"),
        ("ANTHROPIC_CUSTOM_HEADERS", "X-Team: web\r\n\r\nX-Url: a:b"),
    ];
    let headers = headers_with(&anthropic, &["--header", "X-Team: shop"]);
    for wanted in [r#""authorization": "Bearer token""#, r#""x-team": "shop""#, r#""x-url": "a:b""#] {
        assert_has(&headers, wanted);
    }
    assert_lacks(headers, "x-api-key");

    let openai =
        |address| [(address, "URL"), ("OPENAI_ORG_ID", "own-org"), ("OPENAI_CUSTOM_HEADERS", "X-Own: 1")];
    let headers = headers_with(&openai("OPENAI_BASE_URL"), &[]);
    assert!(headers.contains(r#""openai-organization": "own-org""#) && headers.contains("x-own"));
    assert_lacks(headers_with(&openai("FRONTAGENT_BASE_URL"), &[]), "own");
}
