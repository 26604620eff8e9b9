//! Choosing the model, and keeping its key.

use frontagent_testkit::{Cli, Project, Provider, Reply, ScriptedModel, assert_has, assert_lacks};

use crate::fixtures::*;

fn planner() -> ScriptedModel {
    ScriptedModel::new([("plan", plan(&[change("src/main.ts")]))])
}

fn ask(project: &Project) -> Cli {
    project.frontagent(&["run", "Do it", "--plan-only"])
}

#[test]
fn with_no_model_a_few_lines_say_how_to_get_one() {
    let project = library();
    let stderr = project.frontagent(&["run", "Do it"]).exits(2).stderr;
    for way in ["OPENAI_API_KEY", "ollama pull", "--base-url"] {
        assert_has(&stderr, way);
    }
    assert!(stderr.lines().count() <= 6 && !project.has(".frontagent"));
}

#[test]
fn flags_win_then_prefixed_provider_and_plain_variables_then_the_config_file() {
    let (project, model) = (library(), planner());
    project.write(
        "../config/frontagent/config.toml",
        format!("\u{feff}base_url = '{}'\r\nmodel = 'file'\r\n", model.base_url()),
    );
    let variables = [("MODEL", "plain"), ("OPENAI_MODEL", "provider"), ("FRONTAGENT_MODEL", "prefixed")];
    let given = |count: usize| {
        let cli =
            if count == 0 { ask(&project) } else { ask(&project).env("OPENAI_BASE_URL", model.base_url()) };
        variables[..count].iter().fold(cli, |cli, (name, value)| cli.env(name, value))
    };
    (0..=3).for_each(|count| drop(given(count).exits(0)));
    given(3).args(&["--model", "flag", "--temperature", "0.5", "--max-tokens", "99"]).exits(0);
    let bodies: Vec<_> = model.requests().into_iter().map(|request| request.body).collect();
    assert_eq!(
        Vec::from_iter(bodies.iter().map(|body| &body["model"])),
        ["file", "plain", "provider", "prefixed", "flag"]
    );
    assert!(bodies[4]["temperature"] == 0.5 && bodies[4]["max_tokens"] == 99);
}

#[test]
fn a_running_ollama_is_the_last_resort_and_gets_one_job() {
    let slow = Reply::file("export {}").after(|| std::thread::sleep(std::time::Duration::from_millis(100)));
    let ollama =
        ScriptedModel::new([("plan", plan(&[create("a.ts", &[]), create("b.ts", &[])])), ("code", slow)]);
    library().frontagent(&["run", "Do it", "--yes"]).env("OLLAMA_HOST", ollama.origin()).exits(0);
    assert_eq!(ollama.requests()[0].body["model"], "coder:3b");
    assert_eq!(ollama.most_in_flight(), 1);
}

#[test]
fn a_providers_key_goes_only_to_that_providers_endpoint() {
    let (project, model) = (library(), planner());
    for endpoint in ["FRONTAGENT_BASE_URL", "OPENAI_BASE_URL"] {
        ask(&project)
            .env(endpoint, model.base_url())
            .env("MODEL", "m")
            .env("OPENAI_API_KEY", "sk-openai")
            .exits(0);
    }
    assert_lacks(&model.requests()[0].authorization, "sk-openai");
    assert_eq!(model.requests()[1].authorization, "Bearer sk-openai");
}

#[test]
fn an_apps_own_plain_variables_count_only_where_nothing_else_is_set() {
    let (project, model, app) = (library(), planner(), planner());
    let with_apps_key = || ask(&project).env("API_KEY", "the-apps-key");
    let with_all_of_the_apps = || with_apps_key().env("BASE_URL", app.base_url()).env("MODEL", "the-apps");

    with_apps_key().provider(Provider::DeepSeek, &model).exits(0);
    let overruled =
        with_all_of_the_apps().env("PROVIDER", "openai").provider(Provider::DeepSeek, &model).exits(0);
    assert_has(overruled.stderr, "FRONTAGENT_PROVIDER");
    with_all_of_the_apps().exits(0);
    let saved =
        format!("base_url = '{}'\nmodel = 'deepseek-flash'\napi_key = 'the-own-key'", model.base_url());
    project.write("../config/frontagent/config.toml", saved);
    with_apps_key().exits(0);

    let seen = |model: &ScriptedModel| -> Vec<_> {
        model
            .requests()
            .iter()
            .map(|request| format!("{} {}", request.authorization, request.body["model"]))
            .collect()
    };
    assert_eq!(seen(&model), [r#"Bearer the-own-key "deepseek-flash""#; 3]);
    assert_eq!(seen(&app), [r#"Bearer the-apps-key "the-apps""#]);
}

#[test]
fn a_projects_env_file_is_read_only_on_request() {
    let (project, model) = (library(), planner());
    project.write(
        ".env",
        format!("\u{feff}# Ours\r\n\r\nBASE_URL={}\r\nexport MODEL=\"m\"\r\n", model.base_url()),
    );
    assert_has(ask(&project).exits(2).stderr, "no model is configured");
    ask(&project).args(&["--env-file", ".env"]).exits(0);
    assert_eq!(model.requests()[0].body["model"], "m");
}

#[test]
fn the_key_reaches_no_command_journal_or_output() {
    let (project, key) = (library(), "sk-0123456789abcdef");
    let model = ScriptedModel::new([("plan", plan(&[command("env > seen")]))]);
    let finished =
        run(&project, &model).env("FRONTAGENT_API_KEY", key).env("COPY", key).env("KEPT", "1").exits(0);
    let journal = project
        .read(&format!(".frontagent/runs/{}/journal.jsonl", finished.report()["runId"].as_str().unwrap()));
    assert_has(&journal, "+KEPT=1");
    assert_lacks([project.read("seen"), journal, finished.stdout, finished.stderr].concat(), key);
}

#[test]
fn a_wrong_setting_is_named() {
    let (project, model) = (library(), planner());
    for (name, value) in
        [("FRONTAGENT_BASE_URL", "localhost:80"), ("PROVIDER", "acme"), ("LLM_TIMEOUT_MS", "soon")]
    {
        assert_has(
            ask(&project).model(&model).env(name, value).exits(2).stderr,
            &format!("{name} is `{value}`"),
        );
    }
    project.write("../config/frontagent/config.toml", "\nmodle = 'a'");
    assert_has(ask(&project).exits(2).stderr, "config.toml:2: unknown field `modle`");
}

#[test]
fn an_env_file_is_read_as_people_save_it() {
    for line_end in ["\n", "\r\n", "\r"] {
        let (project, model) = (library(), planner());
        let url = format!("base_url={}", model.base_url());
        project.write(
            ".env",
            ["\u{feff}# Ours", "VITE_TITLE=My Shop", "", &url, "export Model=m"].join(line_end),
        );
        project.frontagent(&["run", "Do it", "--plan-only", "--env-file", ".env"]).exits(0);
    }
}

#[test]
fn a_providers_own_address_wins_over_an_apps_and_takes_the_config_files_model_and_headers() {
    let (project, model, app) = (library(), planner(), planner());
    project
        .write("../config/frontagent/config.toml", "model = 'claude-opus-5-6'\n[headers]\nX-Team = 'web'\n");
    let cli = ask(&project).provider(Provider::Anthropic, &model).env("BASE_URL", app.base_url());
    cli.env("FRONTAGENT_API_KEY", "the-given-key").exits(0);
    let request = model.last("plan");
    assert_eq!(
        (&request.body["model"], request.headers["x-team"].to_str().unwrap()),
        (&"claude-opus-5-6".into(), "web")
    );
    assert!(app.requests().is_empty());
}
