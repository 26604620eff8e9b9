//! `runs` and `show`.

use frontagent_testkit::{McpClient, Project, Reply, ScriptedModel, assert_has};
use serde_json::json;

use crate::fixtures::*;

#[test]
fn runs_lists_each_run_and_show_tells_one() {
    let project = library();
    assert_has(project.frontagent(&["runs"]).exits(0).stdout, "no run yet");
    let first = run_steps(&project, &[write("a.txt", "alpha\n")]).exits(0).report()["runId"]
        .as_str()
        .unwrap()
        .to_owned();
    run_steps(&project, &[command("echo broken; false")]).exits(1);
    run_steps(&project, &[write("c.txt", "c")]).exits(0);
    project.frontagent(&["undo"]).exits(0);

    let runs = project.frontagent(&["runs", "--json"]).exits(0).json()["runs"].clone();
    assert_eq!([0, 1, 2].map(|at| runs[at]["status"].as_str().unwrap()), ["undone", "failed", "succeeded"]);
    assert_eq!((&runs[2]["runId"], &runs[2]["changedFiles"]), (&json!(first), &json!(["a.txt"])));
    assert_has(
        project.frontagent(&["runs"]).exits(0).stdout,
        &format!("{first}  succeeded      1 file  The change"),
    );

    let shown = project.frontagent(&["show", &first[first.len() - 6..]]).exits(0).stdout;
    ["1. create a.txt", "+alpha", "Passed guard", "Status succeeded"]
        .iter()
        .for_each(|part| assert_has(&shown, part));
    assert_has(
        project.frontagent(&["show", runs[1]["runId"].as_str().unwrap()]).exits(0).stdout,
        "frontagent resume",
    );
    assert_eq!(project.frontagent(&["show", &first, "--json"]).exits(0).report()["runId"], first);
    assert_has(project.frontagent(&["show", "20"]).exits(2).stderr, "could be run");
    assert_has(project.frontagent(&["show", "../.."]).exits(2).stderr, "no run ../..");
}

#[test]
fn the_html_page_stands_alone_and_keeps_text_as_text() {
    let project = site(json!({}));
    let hostile = "</pre><img src=x onerror=alert(1)>";
    let steps = [write("app.js", &format!("// {hostile}\ndocument.body.append('New')\n"))];
    let model = ScriptedModel::new([(
        "plan",
        Reply::json(json!({ "summary": hostile, "steps": steps, "acceptance": [{ "expect": "New" }] })),
    )]);
    run(&project, &model).exits(0);
    let elsewhere = Project::with(&[("run.html", &project.frontagent(&["show", "--html"]).exits(0).stdout)]);
    drop(project);

    let mut browser = McpClient::start("mcp-web", &elsewhere, &[]);
    let url = format!("file://{}", elsewhere.path("run.html").display());
    let page = browser.call("browser_navigate", json!({ "url": url })).text;
    for part in
        [hostile, "Plan", "Acceptance steps", "Passed", "+document.body.append('New')", "100 in, 10 out"]
    {
        assert_has(&page, part);
    }
    let pictures = browser.call(
        "browser_evaluate",
        json!({ "expression": "[...document.images].map((image) => [image.alt, image.naturalWidth])" }),
    );
    let expected = json!([
        ["/: Before, 1280 px", 1280],
        ["/: After, 1280 px", 1280],
        ["/: Before, 390 px", 390],
        ["/: After, 390 px", 390]
    ]);
    assert_eq!(pictures.typed["value"], expected);
}
