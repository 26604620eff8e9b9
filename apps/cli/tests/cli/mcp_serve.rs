//! `frontagent mcp serve`.

use std::time::Duration;

use frontagent_testkit::{
    McpClient, Project, Reply, ScriptedModel, assert_has, binary, node_folder, wait_until,
};
use serde_json::{Value, json};

use crate::fixtures::*;

fn variables(model: &ScriptedModel) -> [(&'static str, String); 2] {
    [("FRONTAGENT_BASE_URL", model.base_url()), ("FRONTAGENT_MODEL", "scripted".to_owned())]
}

fn serve(project: &Project, model: &ScriptedModel, flags: &[&str]) -> McpClient {
    let variables = variables(model);
    let variables = variables.each_ref().map(|(name, value)| (*name, value.as_str()));
    McpClient::start_with("frontagent", project, &[&["mcp", "serve"], flags].concat(), &variables)
}

#[test]
fn both_official_sdks_hand_over_a_task_with_one_question_and_progress() {
    for sdk in ["old", "new"] {
        let slow = Reply::file("document.body.append('Welcome')")
            .after(|| std::thread::sleep(Duration::from_secs(3)));
        let (project, model) =
            (site(json!({})), ScriptedModel::new([("plan", plan(&[create("hi.js", &[])])), ("code", slow)]));
        let mut client = project.command("node");
        client
            .arg(node_folder().join("sdk-agent.js"))
            .arg(binary("frontagent"))
            .args([sdk, "Add a greeting"]);
        let output = client.envs(variables(&model)).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(seen["tools"], json!(["run", "verify", "check", "review", "rag_query"]));
        assert_eq!(seen["questions"].as_array().unwrap().len(), 1);
        assert_has(seen["questions"].to_string(), "Add a greeting");
        assert_has(seen["progress"].to_string(), "browser");
        assert_has(seen["result"]["content"].to_string(), "+document.body.append('Welcome')");
        assert_eq!(seen["result"]["_meta"]["frontagent/result"]["status"], "succeeded");
        assert_eq!((project.has("hi.js"), project.processes()), (true, Vec::new()));
    }
}

#[test]
fn check_review_and_rag_query_answer_and_a_run_needs_approval() {
    let project = library();
    project.write("knowledge/style.md", "# Money\n\nShow every price with formatCents.\n");
    project.commit();
    project.write("src/cart.ts", "export { cost } from './lib/price'\n");
    let model = ScriptedModel::new([
        ("review", crate::review::opinion(&[])),
        ("plan", plan(&[write("a.txt", "A\n")])),
    ]);
    let mut client = serve(
        &project,
        &model,
        &["--disable-rag-semantic", "--disable-rag-reranker", "--disable-rag-query-rewrite"],
    );
    assert_has(client.call("check", json!({})).text, "src/cart.ts:1");
    assert_eq!(client.call("review", json!({})).typed["scores"]["quality"], 7);
    assert_has(client.call("rag_query", json!({ "query": "price" })).text, "formatCents");
    assert_has(client.fail("run", json!({ "task": "Add a" })).text, "mcp serve --yes");
    assert_has(client.call("run", json!({ "task": "Add a", "dryRun": true })).text, "+A");
    assert!(!project.has("a.txt"));
    client.close();
}

#[test]
fn a_failed_run_is_an_error_and_a_cancelled_one_leaves_no_process() {
    let plans = [plan(&[command("touch started && sleep 600")]), plan(&[command("echo no luck && false")])];
    let (project, model) = (library(), ScriptedModel::new(plans.map(|plan| ("plan", plan))));
    let mut client = serve(&project, &model, &["--yes", "--max-recovery-attempts", "0"]);
    let id = client.begin("run", json!({ "task": "Wait" }));
    wait_until("the command starts", || project.has("started"));
    client.notify("notifications/cancelled", json!({ "requestId": id }));
    wait_until("the run ends", || project.frontagent(&["runs"]).exits(0).stdout.contains("cancelled"));
    assert!(!project.processes().concat().contains("sleep"));
    assert_has(client.fail("run", json!({ "task": "Try" })).text, "no luck");
    client.close();
}

#[test]
fn verify_needs_no_model_and_returns_the_line_and_a_screenshot() {
    let project = site(json!({}));
    project.write("frontagent.toml", "[app]\nwidths = [800]\n");
    project.commit();
    let axe = node_folder().join("node_modules/axe-core/axe.min.js");
    let variables = [("AXE_CORE_PATH", axe.to_str().unwrap()), ("OLLAMA_HOST", "127.0.0.1:0")];
    let mut client = McpClient::start_with("frontagent", &project, &["mcp", "serve"], &variables);
    assert_has(client.call("verify", json!({})).text, "Nothing has changed since HEAD");
    assert_has(client.fail("verify", json!({ "since": "nowhere" })).text, "no commit `nowhere`");
    assert_has(client.fail("verify", json!({ "steps": [{ "clik": "Add" }] })).text, "clik");

    project.write("app.js", "document.body.append('Hello')\nnull.total\n");
    let broken = client.call("verify", json!({}));
    assert_has(&broken.text, "Failed: 1 new problem");
    assert_has(&broken.text, "app.js:2");
    assert_has(&broken.text, "Image 1: / at 800 px");
    assert_eq!(
        (&broken.typed["status"], &broken.images[0]["mimeType"]),
        (&json!("failed"), &json!("image/png"))
    );

    project.write("app.js", "document.body.append('Welcome')\n");
    assert_eq!(
        client.call("verify", json!({ "steps": [{ "expect": "Welcome" }] })).typed["status"],
        "passed"
    );
    assert_eq!(client.call("verify", json!({ "same": true })).typed["status"], "failed");
    project.git("commit -qam Welcome");
    assert_has(client.call("verify", json!({ "since": "HEAD~1", "all": true })).text, "Changed, /");
    client.close();
    assert_eq!(project.processes(), [""; 0]);
}
