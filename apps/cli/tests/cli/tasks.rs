//! What the planner is shown, the types of task, and starting from nothing.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use crate::fixtures::*;

fn planning_prompt(project: &Project, args: &[&str]) -> String {
    let model = ScriptedModel::new([("plan", plan(&[write("a.txt", "a")]))]);
    project.frontagent(&["run", "--plan-only"]).args(args).model(&model).exits(0);
    model.prompt("plan")
}

#[test]
fn each_type_of_task_has_its_own_guidance() {
    let project = library();
    for (kind, guidance) in [
        ("create", "makes something new"),
        ("Modify", "changes what exists"),
        ("debug", "fixes a fault"),
        ("refactor", "not what it does"),
        ("test", "writes tests"),
    ] {
        assert_has(
            planning_prompt(
                &project,
                &["Do it", "-t", kind, "--engine", "langgraph", "--langgraph-checkpoint"],
            ),
            guidance,
        );
    }
    let renaming = planning_prompt(&project, &["Rename price.ts to cost.ts"]);
    ["not what it does", "src/lib/price.ts is imported by src/main.ts"]
        .iter()
        .for_each(|told| assert_has(&renaming, told));
    assert_has(
        project.frontagent(&["run", "Do it"]).env("EXECUTION_ENGINE", "other").exits(2).stderr,
        "native or langgraph",
    );
}

#[test]
fn a_test_task_whose_tests_cannot_run_is_unverified() {
    run_steps(&library(), &[write("a.test.ts", "export {}")]).args(&["-t", "test"]).exits(3);
}

#[test]
fn a_query_is_answered_with_places_that_exist_and_changes_nothing() {
    let project = library();
    let before = project.contents();
    let model = ScriptedModel::new([
        ("plan", Reply::calls(&[("search_code", json!({ "query": "price" })), reading("src/main.ts")])),
        ("plan", Reply::text("In src/cost.ts:1.")),
        ("plan", Reply::text("From api.example.com:8080, in src/lib/price.ts:1-40.")),
        ("plan", Reply::text("价格定义在src/lib/price.ts:1 (used at `src/main.ts:2`).")),
    ]);
    let finished = project.frontagent(&["run", "Where is the price set?"]).model(&model).exits(0);
    for told in [
        "2|export const total",
        "src/main.ts:1: import",
        "there is no file src/cost.ts",
        "src/lib/price.ts has no line 40",
    ] {
        assert_has(model.prompt("plan"), told);
    }
    assert_has(finished.stdout, "src/lib/price.ts:1\n    export const price = 5\nsrc/main.ts:2\n");
    assert_eq!(project.contents(), before);

    let vague = ScriptedModel::new([("answer", Reply::text("Somewhere in lib."))]);
    assert_has(
        project.frontagent(&["run", "Find the price", "-t", "query"]).model(&vague).exits(1).stderr,
        "names no place",
    );
}

#[test]
fn what_the_planner_has_read_stays_for_its_writers_and_its_heals() {
    let project = library();
    project.write("src/lib/look.css", ".price { color: red }\n");
    let search = |arguments| ("search_code", arguments);
    let model = ScriptedModel::new([
        (
            "plan",
            Reply::calls(&[("list_directory", json!({ "path": "src" })), reading("../../../etc/passwd")]),
        ),
        (
            "plan",
            Reply::calls(&[
                search(json!({ "query": "price \\* [0-9]" })),
                creating("a.txt", "a"),
                running("touch b.txt"),
            ]),
        ),
        ("plan", Reply::calls(&[search(json!({ "query": "price", "path": "src/lib", "glob": "*.ts" }))])),
        ("plan", submitting(json!({ "steps": [change("src/main.ts"), command("test -e made")] }))),
        ("code", Reply::calls(&[patching("src/main.ts", "* 2", "* 3")])),
        ("heal", Reply::calls(&[creating("made", "yes")])),
        ("heal", Reply::text("I made the file.")),
    ]);
    run(&project, &model).exits(0);
    let planning = model.last("plan");
    let results = planning.results();
    assert_has(&results[0], "src/lib/price.ts");
    assert_lacks(&results[1], "root:");
    assert_has(&results[2], "src/main.ts:2: export const total");
    assert!(!project.has("a.txt") && !project.has("b.txt"));
    assert_has(&results[5], "src/lib/price.ts:1");
    assert!(!results[5].contains("look.css") && !results[5].contains("main.ts"));

    let said = planning.body["messages"].as_array().unwrap();
    for later in [model.last("code"), model.last("heal")] {
        assert!(later.body["messages"].as_array().unwrap().starts_with(said));
        assert_eq!(later.body["tools"], planning.body["tools"]);
    }
    assert_has(project.read("src/main.ts"), "price * 3");
}

#[test]
fn an_untidy_plan_is_normalised_with_no_second_request() {
    let untidy = "Sure!\n```json\n{'plan': {'summary': 'x', 'steps': {'action': 'create_file', 'params': {'path': 'a.txt', 'content': 'a, }',},}}}\n```";
    let (project, model) = (library(), ScriptedModel::new([("plan", Reply::text(untidy))]));
    run(&project, &model).exits(0);
    assert_eq!((project.read("a.txt").as_str(), model.labels().len()), ("a, }", 1));
}

#[test]
fn agents_files_reach_the_prompts_that_they_are_for() {
    let project = library();
    project.write("agents.md", "\u{feff}# Notes\r\n\r\nMoney is in cents.\r\n");
    project.write("src/lib/AGENTS.md", "Nothing here touches the DOM.");
    let model = ScriptedModel::new([
        ("plan", plan(&[create("src/lib/a.ts", &[]), create("src/b.ts", &[])])),
        ("code", Reply::file("export {}")),
    ]);
    run(&project, &model).exits(0);
    model.requests().iter().for_each(|request| assert_has(request.prompt(), "# Notes\n\nMoney is in cents."));
    assert_has(model.prompt("code a"), "Nothing here touches the DOM.");
    assert_lacks(model.prompt("code b"), "Nothing here touches the DOM.");

    for (notes, told) in
        [(b"\xff\xfeA\0".to_vec(), "not a UTF-8 file"), (b"A rule.\n".repeat(9_000), "of the 9000 lines")]
    {
        project.write("agents.md", notes);
        assert_has(project.frontagent(&["run", "Do it", "--plan-only"]).model(&model).exits(0).stderr, told);
    }
}

#[test]
fn the_map_of_ten_thousand_files_fits_the_context_and_holds_what_matters() {
    let project = library();
    for number in 0..10_000 {
        project.write(
            &format!("src/area{}/Panel{number}.ts", number % 100),
            format!("export const Panel{number} = {number}\n"),
        );
    }
    project.write(
        "src/area7/deep/invoiceTotals.ts",
        "import { round } from '../../zz/money'\nexport const invoiceTotals = round\n",
    );
    project.write("src/zz/money.ts", "export const round = 1\n");
    project.write("src/zz/banner.ts", "export const text = '限时优惠'\n");
    project.write("src/zz/given.ts", "export const chosen = 1\n");
    for context in [16_000, 64_000] {
        let args = [
            "Round the totals of an invoice, and drop “限时优惠”",
            "-f",
            "src\\zz\\given.ts",
            "--context-tokens",
            &context.to_string(),
        ];
        let prompt = planning_prompt(&project, &args);
        assert!(prompt.len() / 3 < context / 2, "{} bytes", prompt.len());
        for shown in [
            "invoiceTotals = round",
            "export const round = 1",
            "text = '限时优惠'",
            "chosen = 1",
            "more, in such folders as ./src/area",
        ] {
            assert_has(&prompt, shown);
        }
    }
    let model = ScriptedModel::new([]);
    assert_has(
        project.frontagent(&["run", "Do it", "-f", "src/absent.ts"]).model(&model).exits(2).stderr,
        "src/absent.ts",
    );
}

#[test]
fn an_empty_folder_becomes_a_working_project_of_each_template() {
    for (task, file, page) in [
        (
            "Build a greeting page",
            "src/App.tsx",
            "export function App() {\n  return <main><h1>Greetings</h1></main>\n}",
        ),
        ("用Vue做一个问候页", "src/App.vue", "<template><main><h1>Greetings</h1></main></template>"),
        ("Build a greeting page with Svelte", "src/App.svelte", "<main><h1>Greetings</h1></main>"),
    ] {
        let project = Project::with(&[("README.md", "Mine")]);
        let before = project.contents();
        let plan =
            json!({ "summary": "Greet", "steps": [change(file)], "acceptance": [{ "expect": "Greetings" }] });
        let model = ScriptedModel::new([("plan", Reply::json(plan)), ("code", Reply::file(page))]);
        assert_has(
            project.frontagent(&["run", task, "--dry-run"]).model(&model).exits(0).stdout,
            "Greetings",
        );
        assert_eq!(project.contents(), before);

        let finished = project.frontagent(&["run", task, "-y", "--json"]).model(&model).exits(0);
        for check in ["types", "build", "browser", "acceptance", "audit"] {
            assert_eq!(finished.check(check).0, "passed", "{check} of {file}");
        }
        assert_eq!(finished.check("tests").1, "the project has no tests yet");
        ["vite.config.ts", "This project is new"]
            .iter()
            .for_each(|told| assert_has(model.prompt("plan"), told));
        project.frontagent(&["undo"]).exits(0);
        assert_eq!(project.contents(), before);
    }
}

#[test]
fn a_flag_chooses_the_template_and_only_for_an_empty_folder() {
    assert_has(
        planning_prompt(&Project::with(&[]), &["--emit-test", "Build a React page", "--template", "Vue"]),
        "src/App.vue",
    );
    assert_has(
        run_steps(&library(), &[write("a", "")]).args(&["--template", "vue"]).exits(2).stderr,
        "needs an empty folder",
    );
}

#[test]
fn only_a_real_lockfile_is_kept_from_a_search_and_from_a_heals_diffs() {
    let project = Project::with(&[("Clock.txt", "tick\n"), ("yarn.lock", "tick\n")]);
    let model = ScriptedModel::new([
        ("plan", Reply::calls(&[("search_code", json!({ "query": "tick" }))])),
        (
            "plan",
            plan(&[write("Clock.txt", "tock\n"), write("yarn.lock", "tack\n"), command("test -e made")]),
        ),
        ("heal", plan(&[write("made", "")])),
    ]);
    run(&project, &model).exits(0);
    assert_has(model.prompt("plan"), "Clock.txt:1: tick");
    assert_lacks(model.prompt("plan"), "yarn.lock:1");
    assert_has(model.prompt("heal"), "+tock");
    assert_lacks(model.prompt("heal"), "+tack");
}

#[test]
fn a_plan_in_a_fence_runs() {
    let project = library();
    let plan = json!({ "summary": "The change", "steps": [write("a.txt", "a")] });
    project.write("../plan.json", format!("```json\r\n\u{a0}{plan:#}\r\n```\r\n"));
    project.frontagent(&["run", "--plan", "../plan.json", "--yes"]).exits(0);
    assert_eq!(project.read("a.txt"), "a");
}

#[test]
fn a_question_is_answered_in_a_read_only_folder() {
    let project = library();
    let model = ScriptedModel::new([("answer", Reply::text("It is five, in src/lib/price.ts:1."))]);
    // Modes don't bind root, and a mount does.
    let mut ask = project.command("bwrap");
    ask.args(["--dev-bind", "/", "/", "--ro-bind"])
        .args([project.root(); 2])
        .arg(frontagent_testkit::binary("frontagent"));
    ask.args([
        "run",
        "--type",
        "query",
        "What is the price?",
        "--model",
        "m",
        "--base-url",
        &model.base_url(),
    ]);
    let output = ask.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_has(String::from_utf8(output.stdout).unwrap(), "It is five");
}
