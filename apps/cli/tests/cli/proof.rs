//! Acceptance steps, the audit, and a model's look at the screenshots.

use frontagent_testkit::{McpClient, Project, Reply, ScriptedModel, Site, assert_has};
use serde_json::{Value, json};

use crate::fixtures::*;

/// A button that counts, with `on_click` as its handler.
fn counter(on_click: &str) -> String {
    format!(
        "let items = 0
document.body.innerHTML = '<p>Empty</p><button>Add to cart</button>'
document.querySelector('button').onclick = () => {{
  {on_click}
}}
"
    )
}

const COUNTS: &str = "document.querySelector('p').textContent = `${++items} item`";

fn accepted(steps: &[Value], acceptance: Value) -> Value {
    json!({ "summary": "Add a cart", "steps": steps, "acceptance": acceptance })
}

fn adds_one() -> Value {
    json!([{ "open": "/" }, { "click": "Add" }, { "expect": "1 item" }, { "expectNo": "Empty" }])
}

/// Runs a plan that writes `broken`, with a heal that writes what works. Returns the heal's problem.
fn healed_from(broken: &str) -> Value {
    let model = ScriptedModel::new([
        ("plan", Reply::json(accepted(&[write("app.js", broken)], adds_one()))),
        ("heal", plan(&[write("app.js", &counter(COUNTS))])),
    ]);
    let finished = run(&site(json!({})), &model).exits(0);
    assert_eq!(
        finished.check("acceptance"),
        ("passed".to_owned(), "4 steps at desktop and phone width".to_owned())
    );
    let heal = &finished.events_of("heal_started")[0];
    assert_eq!(heal["phase"], "browser");
    assert_has(model.prompt("heal"), heal["problems"][0]["message"].as_str().unwrap());
    heal["problems"][0].clone()
}

#[test]
fn an_exception_on_click_is_healed() {
    let problem = healed_from(&counter("items.cart.push(1)"));
    assert_has(problem["message"].to_string(), "on the button \\\"Add to cart\\\": Uncaught TypeError");
    assert_eq!((problem["file"].as_str(), problem["line"].as_u64()), (Some("app.js"), Some(4)));
}

#[test]
fn a_blank_page_is_healed() {
    let problem = healed_from("document.title = 'Shop'");
    assert_eq!(json!([problem["page"], problem["message"]]), json!(["/", "The page is blank"]));
}

#[test]
fn an_acceptance_step_that_does_not_hold_is_healed() {
    let message = healed_from(&counter(&COUNTS.replace("++items", "items + 11")))["message"].clone();
    assert_has(message.as_str().unwrap(), "step 3 (expect \"1 item\") doesn't hold");
    assert_has(message.as_str().unwrap(), "11 item");
}

#[test]
fn a_heal_may_mend_the_way_to_an_expectation_but_not_drop_it() {
    let steps = [write("app.js", &counter(COUNTS))];
    let model = ScriptedModel::new([
        ("plan", Reply::json(accepted(&steps, json!([{ "click": "Buy" }, { "expect": "1 item" }])))),
        ("heal", Reply::json(accepted(&[], json!([{ "expect": "Empty" }])))),
        ("heal", Reply::json(accepted(&[], json!([{ "click": "Add to cart" }, { "expect": "1 item" }])))),
    ]);
    run(&site(json!({})), &model).exits(0);
    assert_has(model.prompt("heal"), "`expect \"1 item\"` must stay");
}

#[test]
fn what_only_a_phone_shows_fails_the_run() {
    for (style, check, told) in [
        ("@media (max-width: 500px) { button { display: none } }", "acceptance", "At phone width, step 2"),
        ("p { width: 600px }", "audit", "At /, 390 px wide: The page is 218 px wider"),
    ] {
        let page = format!("{}document.head.innerHTML += '<style>{style}</style>'", counter(COUNTS));
        let finished = run_plan(&site(json!({})), accepted(&[write("app.js", &page)], adds_one())).exits(1);
        assert_has(finished.check(check).1, told);
    }
}

#[test]
fn only_what_a_person_could_read_meets_an_expectation() {
    let page = r#"document.body.innerHTML = `<label>Todo <input></label><select aria-label=Sort><option>Newest<option>Cheapest</select>
  <p style="opacity: 0">Faded</p><div style="max-height: 0; overflow: hidden">Folded</div>
  <aside style="position: fixed; right: 0; transform: translateX(100%)">Drawer</aside>
  <p>Inactive, 4.5 stars, $5.99 or $7.00. We’ll <b>wri</b>te…</p>
  <div style="overflow-x: auto"><p style="margin-left: 2000px">Scrolled</p></div>
  <p id="late" style="margin-top: 3000px; opacity: 0">Revealed</p>`
const late = document.getElementById('late')
new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (late.style.opacity = 1)).observe(late)
location.hash = '/cart'
"#;
    let absent = ["Milk", "Cheapest", "Faded", "Folded", "Drawer", "Active", "5 stars", "$5"]
        .map(|text| json!({ "expectNo": text }));
    let present =
        ["Newest", "$7", "we'll write...", "Scrolled", "Revealed"].map(|text| json!({ "expect": text }));
    let steps =
        [&[json!({ "type": "Todo", "text": "Milk" })][..], &absent, &present, &[json!({ "expectUrl": "/" })]]
            .concat();
    let finished = run_plan(&site(json!({})), accepted(&[write("app.js", page)], json!(steps))).exits(1);
    assert_has(
        finished.check("acceptance").1,
        "step 15 (expect to be at /) doesn't hold: the browser is at /#/cart",
    );
}

#[test]
fn a_state_that_a_later_step_closes_is_audited() {
    let page = counter(
        "document.querySelector('p').innerHTML = ['Open', '<div style=\"width: 3000px\">Wide</div>', 'Shut'][items++]",
    );
    let steps = json!([{ "click": "Add" }, { "click": "Add" }, { "expect": "Wide" }, { "click": "Add" }, { "expect": "Shut" }]);
    assert_has(
        run_plan(&site(json!({})), accepted(&[write("app.js", &page)], steps)).exits(1).check("audit").1,
        "After the step `click \"Add\"`: The page is",
    );
}

#[test]
fn the_audit_counts_only_what_the_change_adds() {
    let project = site(json!({}));
    let page = |html: &str| [write("app.js", &format!("document.body.innerHTML = '<p>Hi</p>{html}'"))];
    assert_has(run_steps(&project, &page("<button></button>")).exits(1).check("audit").1, "[button-name]");
    assert_has(
        run_steps(&project, &page("<button></button>!")).exits(0).check("audit").1,
        "from before the change",
    );
    let finished = run_steps(&project, &page("")).env("AXE_CORE_PATH", "absent.js").exits(3);
    assert_has(finished.check("audit").1, "NOT CHECKED");
}

#[test]
fn a_model_that_sees_judges_the_screenshots() {
    let project = site(json!({}));
    let model = ScriptedModel::new([
        ("plan", plan(&[write("app.js", "document.body.append('Dim')")])),
        ("judge", Reply::text("It looks dim.")),
        ("judge", Reply::json(json!({ "faults": "The text can't be read" }))),
        ("heal", plan(&[write("app.js", "document.body.append('Bright')")])),
        ("judge", Reply::json(json!({ "faults": [] }))),
    ]);
    let finished = run(&project, &model).args(&["--vision", "on"]).exits(0);
    assert_eq!(model.labels(), ["plan", "judge", "judge", "heal", "judge"]);
    assert_eq!(model.requests()[1].images(), 4);
    assert_has(model.prompt("heal"), "In the screenshots: The text can't be read");
    assert_eq!(finished.check("visual").0, "passed");
}

#[test]
fn each_page_that_the_steps_lead_to_is_audited_and_photographed() {
    let project = site(json!({}));
    let steps = [
        write("app.js", "document.body.innerHTML = '<a href=/a.html>Go</a>'"),
        write("a.html", "<p>Here</p><a href=/>Back</a>"),
    ];
    let acceptance =
        json!([{ "click": "Go" }, { "expect": "Here" }, { "click": "Back" }, { "expect": "Go" }]);
    let report = run_plan(&project, accepted(&steps, acceptance.clone())).exits(0).report();
    let after = report["screenshots"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|shot| shot["before"] == false && shot["width"] == 390);
    assert_eq!(
        after.map(|shot| &shot["scene"]).collect::<Vec<_>>(),
        ["/", "/a.html", "the end of the acceptance steps"]
    );

    let wide = [write("a.html", "<p style='width: 2000px'>Here</p><a href=/>Back</a>")];
    assert_has(run_plan(&project, accepted(&wide, acceptance)).exits(1).check("audit").1, "At /a.html");
}

#[test]
fn url_names_the_page_or_a_server_that_is_running() {
    let project = Project::with(&[("cart.html", "<p>Old")]);
    let running = Site::serve(&project);
    let plan = accepted(&[write("cart.html", "<p>New")], json!([{ "expect": "New" }]));
    let finished = run_plan(&project, plan)
        .args(&["-u", &format!("{}/cart.html", running.origin), "--emit-test", "checks/cart.spec.ts"])
        .exits(0);
    assert_has(project.read("checks/cart.spec.ts"), "page.goto(\"/cart.html\")");
    assert_has(finished.check("browser").1, &running.origin);
    assert_has(run_steps(&project, &[write("a", "")]).args(&["-u", "cart"]).exits(2).stderr, "--url");
}

#[test]
fn the_old_faults_of_a_server_that_only_the_user_can_start_do_not_count() {
    let page =
        |script: &str| format!("<p>Cart</p><button></button><script>console.error('Old'); {script}</script>");
    let project = Project::with(&[("index.html", &page(""))]);
    let running = Site::serve(&project);
    let finished = run_steps(&project, &[write("index.html", &page("console.error('New')"))])
        .args(&["-u", &running.origin])
        .exits(1);
    assert_eq!(finished.check("browser").1.lines().count(), 1);
    assert_has(finished.check("browser").1, "New");
    assert_eq!(finished.check("audit").0, "passed");
}

#[test]
fn a_run_is_proven_while_the_users_own_vite_server_is_up() {
    let project = Project::shop();
    let mut shell = McpClient::start("mcp-shell", &project, &["--approval", "client"]);
    let serve = json!({ "command": "npm run dev -- --port 0", "waitFor": "Local:.*", "timeout": 120_000 });
    assert_eq!(shell.call("run_command", serve).typed["running"], true);
    let finished = run_steps(&project, &[write("notes.txt", "Mine is up\n")]).exits(0);
    assert_eq!(finished.check("browser").0, "passed");
}

#[test]
fn the_emitted_spec_passes_under_playwright_and_fails_once_the_page_is_broken() {
    let page = r##"document.body.innerHTML = `<style>@media (max-width: 500px) { nav:not(.open) { display: none } }</style>
  <button id="menu" aria-label="Open menu">=</button><nav><a href="#/join"><i aria-hidden="true">+</i> Join "us" today</a></nav>
  <form><label>Email <input></label><label>Size <select><option>S<option>M</select></label></form><p></p>
  <button>Quick more</button><details><summary>More (2)</summary>Inside</details>`
const [menu, nav, form, email, size, said] = ['#menu', 'nav', 'form', 'input', 'select', 'p'].map((css) => document.querySelector(css))
menu.onclick = () => nav.classList.add('open')
form.onsubmit = () => ((said.textContent = confirm('Sure?') && `Sent ${size.value} to ${email.value} ($5/mo)`), false)
"##;
    let project = site(json!({ "dev": format!("node serve.js {}", frontagent_testkit::free_port()) }));
    project.link_test_packages();
    let acceptance = json!([
        { "click": "Join \"us\"" }, { "expectUrl": "/join" }, { "type": "Size", "text": "M" },
        { "type": "email", "text": "o'x@example.com" }, { "press": "Enter" },
        { "expect": "Sent M to o'x@example.com ($5/mo)" }, { "expect": "Open menu", "only": "phone" }, { "expectNo": "Sent S" },
        { "click": "more" }, { "expect": "Inside" },
    ]);
    let finished =
        run_plan(&project, accepted(&[write("app.js", page)], acceptance)).args(&["--emit-test"]).exits(0);
    assert_eq!(
        finished.report()["changedFiles"],
        json!(["app.js", "e2e/add-cart.spec.mjs", "playwright.config.mjs"])
    );

    assert_has(run_playwright(&project), "2 passed");
    project.write("app.js", page.replace("Sent $", "Lost $"));
    assert_has(run_playwright(&project), "2 failed");
}
