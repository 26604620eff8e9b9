use frontagent_testkit::{Project, Site, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use crate::client::{each, of_kind};
use crate::fixtures::{ADMIN_KEY, Database, MODEL_KEY, Setup, Studio, calling, saying};

on_each_database!(files_are_written_read_listed_downloaded_and_deleted, the_rounds_end_with_an_answer);

fn bash(command: &str) -> (&'static str, Value) {
    ("bash", json!({ "command": command }))
}

fn files_are_written_read_listed_downloaded_and_deleted(database: Database) {
    let write = |path| ("write_file", json!({ "path": path, "content": "<script>alert(1)</script>" }));
    let first =
        [write("site/<b> & 页.html"), write("old.txt"), write("../outside.txt"), ("format_disk", json!({}))];
    let second = [
        ("delete_file", json!({ "path": "old.txt" })),
        ("list_files", json!({})),
        ("read_file", json!({ "path": "site/<b> & 页.html" })),
    ];
    let studio = Studio::start(database, [calling(&first), calling(&second), saying("Done")]);
    let chat = studio.register("ada").converse();
    let events = chat.say("Make a page");
    for kind in ["tool_call", "tool_execution_start", "tool_result"] {
        assert_eq!(of_kind(&events, kind).len(), 7, "{kind}");
    }
    let results = studio.model.last("chat").results();
    assert_has(&results[2], "Error: ");
    assert_has(&results[3], "there is no tool `format_disk`");
    assert_lacks(&results[5], "old.txt");
    assert_has(&results[6], "alert(1)");
    assert!(!studio.setup.folder.has("data/workspaces/outside.txt"));
    assert!(!studio.setup.folder.has(&format!("data/workspaces/{}/.frontagent", chat.id)));
    assert_eq!(chat.files(), ["site/<b> & 页.html"]);

    let url =
        chat.messages()[1]["parts"][0]["card"]["outcome"]["files"][0]["url"].as_str().unwrap().to_owned();
    let file = chat.client.download(&url);
    let header = |name: &str| file.headers()[name].to_str().unwrap().to_owned();
    assert_eq!(
        [header("content-type"), header("x-content-type-options")],
        ["application/octet-stream", "nosniff"]
    );
    assert!(
        header("content-disposition").starts_with("attachment;")
            && header("content-security-policy").starts_with("sandbox;")
    );
    assert_eq!(file.text().unwrap(), "<script>alert(1)</script>");
    chat.client.ok(&format!("DELETE {url}"), Value::Null);
    assert!(chat.files().is_empty());
}

fn the_rounds_end_with_an_answer(database: Database) {
    let rounds =
        (0..5).map(|round| calling(&[("list_skill_files", json!({ "name": format!("skill{round}") }))]));
    let studio = Studio::start(database, rounds.chain([saying("That is all I found")]));
    let events = studio.register("ada").converse().say("Look");
    assert_eq!(
        (of_kind(&events, "tool_result").len(), &of_kind(&events, "notice")[0]["notice"]),
        (5, &json!("tools_ended"))
    );
    assert_eq!(events.last().unwrap()["content"], "That is all I found");
    assert!(studio.model.last("chat").tools().is_empty());

    let script = [calling(&[("list_files", json!({}))]), saying("Enough")];
    let studio = Setup::new(database, script).with("MAX_TOOL_ROUNDS", "1").start();
    assert_eq!(of_kind(&studio.register("ada").converse().say("Look"), "notice").len(), 1);
}

#[test]
fn a_small_model_is_asked_for_its_answer_with_the_results_and_no_call_to_copy() {
    let script = [calling(&[("write_file", json!({ "path": "a.txt", "content": "A" }))]), saying("Written")];
    let setup = Setup::new(Database::Sqlite, script).with("MAX_TOOL_ROUNDS", "1");
    let studio = setup.with("CONTEXT_TOKENS", "4096").start();
    assert_eq!(studio.register("ada").converse().say("Write").last().unwrap()["content"], "Written");
    let request = studio.model.last("chat");
    assert_has(request.prompt(), "Write\n\n[A tool gave:]\nWrote a.txt");
    assert_lacks(request.body.to_string(), "write_file");
}

#[test]
fn documents_are_written_and_read_and_a_bad_one_fails_only_its_call() {
    let sheets = json!([{ "name": "Sums", "rows": [["Item", "Cost"], ["=1+1", 4.5]] }]);
    let write = [
        ("write_document", json!({ "path": "out/a.docx", "markdown": "# Plan\n\nShip 你好" })),
        ("write_document", json!({ "path": "b.pptx", "markdown": "# Slide\n\n- Point" })),
        ("write_document", json!({ "path": "c.xlsx", "sheets": sheets })),
        ("write_document", json!({ "path": "../d.docx", "markdown": "Out" })),
        ("write_file", json!({ "path": "bad.pdf", "content": "%PDF-1.4\ntrailer << /Root 1 0 R >>\n%%EOF" })),
    ];
    let read =
        ["out/a.docx", "bad.pdf", "b.pptx", "c.xlsx"].map(|path| ("read_document", json!({ "path": path })));
    let studio = Studio::start(Database::Sqlite, [calling(&write), calling(&read), saying("Done")]);
    let chat = studio.register("ada").converse();
    let events = chat.say("Write them");
    let results = studio.model.last("chat").results();
    let expected = [
        "Error: can't write ../d.docx",
        "Wrote",
        "Ship 你好",
        "Error: can't read bad.pdf: ",
        "Point",
        "=1+1,4.5",
    ];
    results[3..].iter().zip(expected).for_each(|(result, part)| assert_has(result, part));
    let url = of_kind(&events, "tool_result")[0]["files"][0]["url"].as_str().unwrap().to_owned();
    assert!(chat.client.download(&url).bytes().unwrap().starts_with(b"PK"));
    assert_eq!(events.last().unwrap()["content"], "Done");
}

#[test]
fn bash_sees_its_workspace_and_nothing_of_the_studio() {
    let setup = Setup::new(Database::Sqlite, [calling(&[bash("sh probe.txt")]), saying("Done")]);
    let studio = setup.with("SANDBOX", "bwrap").with("JWT_SECRET", "the-signing-secret").start();
    let (other, chat, data) = (
        studio.register("bob").converse(),
        studio.register("ada").converse(),
        studio.setup.folder.path("data"),
    );
    other.attach("secret.txt", "bob's secret");
    let (data, port) = (data.display(), studio.origin.rsplit(':').next().unwrap());
    let probe = format!(
        "echo made > made.txt; ln -s {data}/studio.db link.txt; ln -s {data} folder; mkfifo pipe.txt
        echo workspaces: $(ls ..); echo data: $(ls {data}); cat ../{}/secret.txt link.txt
        env; cat /proc/*/environ /proc/*/cmdline
        bash -c 'echo > /dev/tcp/127.0.0.1/{port}' && echo reached the studio",
        other.id
    );
    chat.attach("probe.txt", probe);
    let events = chat.say("Run it");
    let seen = studio.model.last("chat").results().remove(0);
    assert_has(&seen, &format!("workspaces: {}\ndata: workspaces\n", chat.id));
    assert_has(&seen, "Connection refused");
    for hidden in
        ["bob's secret", "SQLite format", ADMIN_KEY, MODEL_KEY, "the-signing-secret", "reached the studio"]
    {
        assert_lacks(&seen, hidden);
    }

    assert_eq!(each(of_kind(&events, "tool_result")[0]["files"].as_array().unwrap(), "path"), ["made.txt"]);
    for planted in
        ["link.txt", "folder/studio.db", "pipe.txt", "../../studio.db", &format!("{data}/studio.db")]
    {
        assert_has(chat.client.refusal(&chat.line(&format!("GET /file?path={planted}")), Value::Null), "404");
        assert_has(
            chat.client
                .refusal(&chat.line("POST /messages"), json!({ "content": "Hi", "attachments": [planted] })),
            "404",
        );
    }
    assert_has(chat.client.refusal(&chat.line("DELETE /file?path=folder/studio.db"), Value::Null), "404");
}

#[test]
fn an_attached_file_of_secrets_reaches_the_model_as_names_and_survives_an_edit() {
    let path = json!({ "path": "app.env" });
    let looks = [("read_file", path.clone()), ("read_document", path), bash("cat app.env")];
    let edit = json!({ "path": "app.env", "content": "PAY_TOKEN=<hidden:PAY_TOKEN>\nPORT=80\n" });
    let script = [calling(&looks), calling(&[("write_file", edit)]), saying("Done")];
    let studio = Setup::new(Database::Sqlite, script).with("SANDBOX", "bwrap").start();
    let chat = studio.register("ada").converse();
    chat.attach("app.env", "PAY_TOKEN=correct-horse-9\n");
    chat.begin(json!({ "content": "Add a port", "attachments": ["app.env"] })).until("done");

    let request = studio.model.last("chat");
    for result in &request.results()[..3] {
        assert_has(result, "PAY_TOKEN=");
    }
    assert_lacks(request.body.to_string(), "correct-horse");
    let stored = studio.setup.folder.read(&format!("data/workspaces/{}/app.env", chat.id));
    assert_eq!(stored, "PAY_TOKEN=correct-horse-9\nPORT=80\n");
}

#[test]
fn a_stop_ends_the_command_and_keeps_the_calls_that_had_finished() {
    let calls = [("write_file", json!({ "path": "a.txt", "content": "A" })), bash("touch begun; sleep 59")];
    let studio =
        Setup::new(Database::Sqlite, [calling(&calls), saying("Yes")]).with("SANDBOX", "bwrap").start();
    let chat = studio.register("ada").converse();
    let mut events = chat.begin(json!({ "content": "Take long" }));
    let is_running = || studio.setup.folder.processes().iter().any(|line| line.contains("sleep 59"));
    wait_until("the command runs", || chat.files() == ["a.txt", "begun"] && is_running());
    chat.client.ok(&chat.line("POST /stop"), Value::Null);
    assert_eq!(events.until("done")["reply"]["status"], "stopped");
    wait_until("the command has ended", || !is_running());

    chat.say("Is a.txt there?");
    let results = studio.model.last("chat").results();
    assert_has(&results[0], "Wrote a.txt");
    assert_has(&results[1], "stopped before this call had ended");
}

#[test]
fn bash_is_off_with_a_notice_where_the_sandbox_fails() {
    let setup = Setup::new(Database::Sqlite, [calling(&[bash("echo ran > ran.txt")]), saying("Sorry")]);
    setup.folder.write_program("bin/bwrap", "echo 'no permission to make a namespace' >&2; exit 1");
    let path = format!("{}:{}", setup.folder.path("bin").display(), std::env::var("PATH").unwrap());
    let studio = setup.with("SANDBOX", "bwrap").with("PATH", &path).start();
    assert_has(&studio.greeting, "no permission to make a namespace");
    assert_has(studio.admin().get("/api/admin/settings")["bashProblem"].as_str().unwrap(), "no permission");
    let chat = studio.register("ada").converse();
    assert_eq!(chat.client.get("/api/me")["hasBash"], false);
    chat.say("Run it");
    assert_eq!(studio.model.last("chat").tools().len(), 9);
    assert_has(&studio.model.last("chat").results()[0], "there is no tool `bash`");
    assert!(chat.files().is_empty());
}

#[test]
fn with_no_bwrap_and_no_docker_it_starts_and_says_what_needs_docker() {
    for sandbox in [None, Some("docker")] {
        let mut setup = Setup::new(Database::Sqlite, [saying("Hello")]).without("SANDBOX");
        if let Some(sandbox) = sandbox {
            setup = setup.with("SANDBOX", sandbox);
        }
        // With no `node` on PATH, the system's folders would be searched too.
        setup.folder.write_program("bin/node", "exit 1");
        setup.folder.link("bin/nice", "/usr/bin/nice");
        let path = setup.folder.path("bin").display().to_string();
        let studio = setup.with("PATH", &path).start();

        let notice = "bash tool and the app builder need Docker";
        assert_has(&studio.greeting, notice);
        assert_has(studio.admin().get("/api/admin/settings")["bashProblem"].as_str().unwrap(), notice);
        let chat = studio.register("ada").converse();
        assert_eq!(chat.client.get("/api/me")["hasBash"], false);
        chat.say("Say hello");
        assert_eq!(studio.model.last("chat").tools().len(), 9);
    }
}

#[test]
fn http_request_refuses_private_addresses_after_dns_and_after_a_redirect() {
    let pages = Project::with(&[("open.html", "Welcome"), ("private.html", "Keep out")]);
    let (allowed, private) = (Site::serve(&pages), Site::serve(&pages));
    let port = private.origin.rsplit(':').next().unwrap();
    let urls = [
        format!("{}/redirect?/open.html", allowed.origin),
        format!("{}/private.html", private.origin),
        format!("{}/private.html", private.other_origin()),
        format!("http://2130706433:{port}/private.html"),
        format!("http://[::ffff:127.0.0.1]:{port}/private.html"),
        format!("{}/redirect?{}/private.html", allowed.origin, private.origin),
        format!("{}/redirect?{}/private.html", allowed.origin, private.other_origin()),
        format!("file://{}", pages.path("private.html").display()),
    ];
    let calls = urls.map(|url| ("http_request", json!({ "url": url, "headers": ["Accept: text/html"] })));
    let studio = Setup::new(Database::Sqlite, [calling(&calls), saying("Done")])
        .with("ALLOW_ORIGINS", &allowed.origin)
        .start();
    studio.register("ada").converse().say("Fetch");
    let results = studio.model.last("chat").results();
    assert_has(
        &results[0],
        &format!("200 OK from {}/open.html (text/html; charset=utf-8)\n\nWelcome", allowed.origin),
    );
    results[1..7].iter().for_each(|result| assert_has(result, "is a private address"));
    assert_has(&results[7], "only http and https");
    assert!(!private.was_asked_for("/private.html"));
}
