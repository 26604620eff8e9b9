//! From a brief to a pack: its order, its repairs and its limits.

use frontagent_testkit::{Collector, Designer, Latch, Project, Reply, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use super::{design, game, json_at, news, steps, with_pack};

fn never() -> Reply {
    Reply::text("{").pausing_after("{", &Latch::default())
}

#[test]
fn twelve_tools_run_phase_by_phase_and_leave_a_pack_that_checks() {
    let (project, model) = (Project::with(&[]), Designer::default().start());
    let finished = design(&project, &model).args(&["--persona", "Cosy", "--json"]).exits(0);
    let labels = model.labels();
    let at = |label: &str| labels.iter().position(|asked| asked == label).unwrap();
    for (earlier, later) in [
        ("economy", "system_design"),
        ("system_design", "story"),
        ("character", "copywriting"),
        ("asset_manifest", "timeline"),
    ] {
        assert!(at(&format!("design {earlier}")) < at(&format!("design {later}")), "{labels:?}");
    }
    assert_eq!(
        (steps(&model, "design").len(), steps(&model, "consistency").len(), labels.len()),
        (12, 11, 24)
    );
    let phases: Vec<_> =
        news(&finished, "phase_ended").iter().map(|news| json!([news["phase"], news["holds"]])).collect();
    assert_eq!(
        json!(phases),
        json!([
            ["foundation", true],
            ["experience", true],
            ["render_preparation", true],
            ["runtime_mapping", true]
        ])
    );
    assert_has(model.prompt("design gameplay"), "The player: Plays in the evening");
    assert_eq!(finished.events().pop().unwrap()["evaluation"]["decision"], "test");

    for name in "gameConfig sceneDefinitions assetManifest layoutConfig copywritingConfig timelineConfig interactionConfig lightingRenderConfig".split(' ') {
        let config = json_at(&project, &format!("pack/runtime/{name}.json"));
        let schema = json_at(&project, &format!("pack/runtime/{}", config["$schema"].as_str().unwrap()));
        assert!(config.as_object().unwrap().keys().all(|key| schema["properties"][key].is_object()), "{name}");
    }
    for line in ["# Bramble Bakery", "| Serve Bram a pie. | 1 pies | 5 coins, 1 hearts |", "fun 7, clarity 9"]
    {
        assert_has(project.read("pack/DESIGN.md"), line);
    }
    assert_has(game(&project, "check pack").exits(0).stdout, "no faults");
    assert_has(design(&project, &model).exits(2).stderr, "holds a design already");
    game(&project, "resume pack").model(&model).exits(0);
    assert_eq!(model.labels().len(), 24);
}

#[test]
fn a_broken_edge_is_repaired_at_once_from_a_checklist() {
    let designer = Designer::default();
    let unsold = designer.altered("economy", r#""costs":[{"resource":"pies","amount":1}]"#, r#""costs":[]"#);
    let doubt = json!({ "faults": [{ "input": "story", "problem": "Bram is no bear", "identifiers": ["bram"], "suggestion": "Make him one" }] });
    let otter = designer.altered("character", "brown bear", "sleek otter");
    let designer = designer
        .answering("design economy", [unsold])
        .answering("design story", [Reply::text("Once upon a time")]);
    let designer =
        designer.answering("design character", [otter]).first("consistency character", Reply::json(doubt));
    let (project, model) = (Project::with(&[]), designer.start());
    let finished = design(&project, &model).exits(0);

    for part in [
        "Your previous output:\n{\"resources\"",
        "Edge economy\n- Problem: the currency `pies` has no sink\n  Must appear: pies\n  Suggestion: put it in an action's costs",
        "Done when each resource that is named exists",
        "In a repair, change amounts",
    ] {
        assert_has(model.prompt("redesign economy"), part);
    }
    assert_has(model.prompt("redesign story"), "Once upon a time");
    assert_has(
        model.prompt("redesign character"),
        "Edge story → character\n- Problem: Bram is no bear\n  Must appear: bram",
    );
    assert_has(&finished.stderr, "Refused economy: the currency `pies` has no sink");
    assert_lacks(&finished.stderr, "round 1");
    // What had a head start on the otter is written again.
    assert_lacks(
        model
            .requests()
            .iter()
            .rfind(|request| request.label.ends_with("design copywriting"))
            .unwrap()
            .prompt(),
        "otter",
    );
    assert_lacks(model.prompt("evaluate"), "otter");
}

#[test]
fn a_revision_runs_only_the_tool_at_fault_and_what_depends_on_it() {
    let revisions = json!([{ "tool": "story", "problem": "It is dull", "suggestion": "Add a storm" }]);
    let designer = Designer::default().first("evaluate", Designer::verdict("revise", revisions));
    let stormy = designer.altered("story", r#""synopsis":""#, r#""synopsis":"A storm nears. "#);
    let (project, model) = (Project::with(&[]), designer.answering("redesign story", [stormy]).start());
    assert_has(design(&project, &model).exits(0).stderr, "round 1 of 5");
    assert_eq!(steps(&model, "redesign"), ["character", "copywriting", "story", "timeline"]);
    assert_has(model.prompt("redesign story"), "It is dull");
    assert_has(model.prompt("redesign timeline"), "story has changed");
    assert_has(model.prompt("evaluate"), "A storm nears");
}

#[test]
fn one_tools_failure_stops_only_what_needs_it_and_is_tried_once_more() {
    let designer = Designer::default().first("design scene_design", Reply::error(400, "Overloaded"));
    let (project, model) = (Project::with(&[]), designer.start());
    let finished = design(&project, &model).exits(0);
    assert_lacks(&finished.stderr, "doesn't hold");
    let labels = model.labels();
    let last = |label: &str| labels.iter().rposition(|asked| asked == label).unwrap();
    assert!(
        last("design character") < last("design scene_design")
            && last("design scene_design") < last("design copywriting")
    );
    assert_eq!(steps(&model, "design").len(), 13);
}

#[test]
fn a_check_that_times_out_falls_back_to_the_rules_and_says_so() {
    let designer =
        Designer::default().answering("consistency layout", [never()]).answering("evaluate", [never()]);
    let (project, model) = (Project::with(&[]), designer.start());
    let finished = design(&project, &model).args(&["--check-timeout", "3"]).exits(3);
    assert_has(&finished.stdout, "layout was checked by rules alone: the model gave no answer in 3 s");
    assert_has(&finished.stdout, "has no score");
    game(&project, "check pack").exits(0);
}

#[test]
fn repairs_end_at_their_limits() {
    let designer = Designer::default();
    let broken = designer.altered("economy", r#""verb":"pick""#, r#""verb":"pluck""#);
    let model = designer
        .answering("design economy", [broken.clone()])
        .answering("redesign economy", [broken])
        .start();
    let finished = design(&Project::with(&[]), &model).exits(1);
    assert_has(finished.stderr, "still fails after 5 rounds of repair: gameplay → economy");
    assert_eq!(
        (steps(&model, "design"), steps(&model, "redesign").len()),
        (["economy", "gameplay", "proposal"].map(String::from).into(), 9 * 6 - 1)
    );

    let doubt =
        json!({ "faults": [{ "input": "proposal", "problem": "Too sad", "suggestion": "Cheer up" }] });
    let designer = Designer::default().answering("consistency story", [Reply::json(doubt)]);
    let model = designer.answering("evaluate", [Designer::verdict("reject", json!([]))]).start();
    let project = Project::with(&[]);
    let limited = design(&project, &model)
        .env("MAX_LOCAL_REPAIR_ITERATIONS", "2")
        .env("MAX_AGENT_REPAIR_ITERATIONS", "1");
    assert_has(limited.exits(1).stderr, "still rejects the design after 1 round");
    assert_eq!(steps(&model, "redesign"), ["gameplay", "story", "story"]);
    assert!(
        model
            .requests()
            .iter()
            .any(|request| request.label == "evaluate" && request.prompt().contains("Too sad"))
    );
}

#[test]
fn after_its_deadline_or_a_kill_it_resumes_where_it_was() {
    let (project, stuck_at) =
        (Project::with(&[]), |label| Designer::default().answering(label, [never()]).start());
    let late = design(&project, &stuck_at("design story")).args(&["--deadline", "2"]).exits(1);
    assert_has(late.stderr, "the deadline of 2 s has passed");
    assert_has(game(&project, "check pack").exits(1).stdout, "error[story]: it has no output");

    let stuck = stuck_at("design layout");
    let running = game(&project, "resume pack").model(&stuck).start();
    wait_until("all but the layout is there", || {
        let meta = json_at(&project, "pack/pack.json");
        meta["unfinished"] == json!({ "layout": [] }) && meta["unchecked"].is_null()
    });
    let model = Designer::default().start();
    assert_has(game(&project, "resume pack").model(&model).exits(1).stderr, "another run is at work");
    running.kill();
    game(&project, "resume pack").model(&model).exits(0);
    assert_eq!((steps(&model, "design"), model.labels().len()), (vec!["layout".to_owned()], 3));
}

#[test]
fn a_check_that_was_left_undone_runs_on_resuming() {
    let (project, stuck) =
        (Project::with(&[]), Designer::default().answering("consistency layout", [never()]).start());
    let running = design(&project, &stuck).start();
    wait_until("the layout is being checked", || stuck.labels().contains(&"consistency layout".to_owned()));
    running.kill();
    let model = Designer::default().start();
    game(&project, "resume pack").model(&model).exits(0);
    assert!(steps(&model, "consistency").contains(&"layout".to_owned()));
    assert!(json_at(&project, "pack/pack.json")["unchecked"].is_null());
}

#[test]
fn thinking_is_set_by_stage() {
    let thinkers = |switch: &str, stages: &str| {
        let model = Designer::default().start();
        let project = Project::with(&[]);
        let run = design(&project, &model).args(&["--provider", "dashscope", "--api-key", "key"]);
        run.env("QWEN_ENABLE_THINKING", switch).env("QWEN_THINKING_STAGES", stages).exits(0);
        assert!(model.requests().iter().all(|request| request.body["enable_thinking"].is_boolean()));
        let thinking = model.requests().into_iter().filter(|request| request.body["enable_thinking"] == true);
        std::collections::BTreeSet::from_iter(thinking.map(|request| request.label))
    };
    let chosen = thinkers("", "Economy_tool, runtime-mapping;evaluate");
    assert_eq!(Vec::from_iter(chosen), ["design economy", "design layout", "design timeline", "evaluate"]);
    assert_eq!((thinkers("TRUE", "").len(), thinkers("false", "economy").len()), (24, 0));
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let (project, model) = (Project::with(&[("full/notes.txt", "")]), Designer::default().start());
    let before = project.contents();
    for (command, cause) in [
        (design(&project, &model).env("QWEN_THINKING_STAGES", "econmy"), "names the stage `econmy`"),
        (design(&project, &model).env("MAX_LOCAL_REPAIR_ITERATIONS", "many"), "must be a whole number"),
        (design(&project, &model).args(&["--image-params", "{}"]), "needs --image-model"),
        (game(&project, "design").args(&[" "]).model(&model), "the brief is empty"),
        (game(&project, "new Bakery --out full").model(&model), "full is not empty"),
        (game(&project, "design Bakery"), "no model is configured"),
        (game(&project, "check full"), "no design pack"),
        (game(&project, "check absent"), "can't read absent: No such file"),
    ] {
        assert_has(command.exits(2).stderr, cause);
    }
    assert_eq!((project.contents(), model.labels().len()), (before, 0));
}

#[test]
fn a_change_is_a_new_version_that_leaves_other_tools_and_images_alone() {
    let (project, model) = (with_pack("design"), Designer::default().with_a_cat().start());
    assert_has(game(&project, "compare pack").exits(2).stderr, "version 1 has none before it");
    game(&project, "change").args(&["make the hero a cat", "pack"]).model(&model).exits(0);
    assert_eq!(steps(&model, "redesign"), ["asset_manifest", "character", "copywriting"]);
    assert_eq!((steps(&model, "draw"), steps(&model, "design")), (vec!["hazel".to_owned()], vec![]));
    assert_has(
        model.prompt("redesign character"),
        "the user wants: make the hero a cat\n  Suggestion: Hazel is a cat",
    );

    let comparison = game(&project, "compare pack --json").exits(0).json();
    let tools: Vec<_> =
        comparison["tools"].as_array().unwrap().iter().map(|change| &change["tool"]).collect();
    assert_eq!(
        json!([comparison["a"]["version"], comparison["b"]["summary"], tools]),
        json!([1, "make the hero a cat", ["character", "asset_manifest"]])
    );
    assert_has(game(&project, "compare pack -a 2 -b 1").exits(0).stdout, "-      \"look\": \"A ginger cat");
    assert_lacks(game(&project, "build pack/versions/1 --out old").exits(0).stdout, "Placeholders");
}

#[test]
fn the_trace_and_its_scores_reach_langfuse() {
    let (collector, model) = (Collector::start(), Designer::default().start());
    let project = Project::with(&[]);
    let run = design(&project, &model).env("LANGFUSE_HOST", collector.origin());
    run.env("LANGFUSE_PUBLIC_KEY", "pk").env("LANGFUSE_SECRET_KEY", "sk").exits(0);
    let trace = crate::traces::Trace::at(&collector);
    let (root, tool) = (trace.span("frontagent game"), trace.span("tool economy"));
    assert!(
        tool.parent_span_id == root.span_id
            && !trace.has_failed("tool economy")
            && !trace.has_failed("chat scripted")
    );

    let id: String = root.trace_id.iter().map(|byte| format!("{byte:02x}")).collect();
    let scores = collector.exports().into_iter().filter(|export| export.path == "/api/public/scores");
    let scores: Vec<Value> = scores
        .filter(|export| export.headers["authorization"] == "Basic cGs6c2s=")
        .map(|export| serde_json::from_slice(&export.body).unwrap())
        .collect();
    assert_eq!(scores[0], json!({ "traceId": id, "name": "fun", "value": 7, "dataType": "NUMERIC" }));
    assert_eq!(
        scores[5],
        json!({ "traceId": id, "name": "decision", "value": "test", "dataType": "CATEGORICAL" })
    );
}
