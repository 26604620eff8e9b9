//! Acceptance steps from `--steps`, and the requests that they may send.

use frontagent_testkit::assert_has;

use super::*;

pub(super) const EVERY_CONTROL: &str = r#"<style>#tip { display: none; position: absolute; right: 0 } #help:hover + #tip { display: block }</style>
<h1 style="font-size: 1.5rem; color: rebeccapurple">Board</h1>
<div style="display: flex"><button id=help style="width: 120px; height: 40px">Help</button><p id=tip>Press F1</p><button disabled>Save</button></div>
<ul><li draggable=true ondragstart="event.dataTransfer.setData('text', 'Milk')">Milk</li><li>Eggs</li></ul>
<p id=done ondragover="event.preventDefault()" ondrop="event.preventDefault(); log.textContent = 'Moved ' + event.dataTransfer.getData('text')">Done</p>
<label>Photo <input type=file onchange="log.textContent = 'Got ' + files[0].name"></label>
<label>Agree <input type=checkbox></label>
<button onclick="fetch('/api/orders').then((got) => got.json()).then((got) => (log.textContent = (got.count ?? 0) + ' orders'))">Load</button>
<a href=/other.html>Other</a><p id=log></p>"#;

pub(super) fn every_step() -> Value {
    json!([
        { "open": "/" },
        { "expectStyle": "Board", "css": { "font-size": "24px", "color": "#639" } },
        { "expectBox": "Help", "width": 120, "height": 40 },
        { "expectPlace": "Help", "leftOf": "Save" },
        { "expectCount": "css=li", "count": 2 },
        { "expectState": "Save", "disabled": true },
        { "hover": "Help" }, { "expect": "Press F1" },
        { "drag": "Milk", "to": "Done" }, { "expect": "Moved Milk", "in": "css=#log" },
        { "upload": "Photo", "path": "package.json" }, { "expectMatch": "Got \\w+\\.json", "in": "css=#log" },
        { "click": "Agree" }, { "expectState": "Agree", "checked": true },
        { "mock": "GET /api/orders*", "json": { "count": 7 } }, { "click": "Load" }, { "expect": "7 orders" },
        { "reload": true }, { "expectNo": "7 orders" },
        { "click": "Other" }, { "expectUrl": "/other.html" }, { "back": true }, { "expect": "Board" },
    ])
}

fn following(project: &Project, steps: Value) -> Cli {
    project.write("../steps.json", steps.to_string());
    verify(project).args(&["--steps", "../steps.json"])
}

#[test]
fn every_kind_of_step_can_hold() {
    let project = app(&[("index.html", &page(EVERY_CONTROL)), ("other.html", &page("<p>Elsewhere"))]);
    assert_eq!(
        detail(&following(&project, every_step()).exits(0).json(), "acceptance"),
        "23 steps at desktop width"
    );
}

#[test]
fn every_kind_of_expectation_can_fail_and_says_why() {
    let project = app(&[
        ("index.html", &page(&format!("{EVERY_CONTROL}<p>Game-2027</p>"))),
        ("other.html", &page("<p>Elsewhere")),
    ]);
    let wrong = [
        (json!({ "expectStyle": "Board", "css": { "font-size": "30px" } }), "24px"),
        (json!({ "expectBox": "Help", "width": 100 }), "120"),
        (json!({ "expectPlace": "Help", "rightOf": "Save" }), "right of"),
        (json!({ "expectCount": "css=li", "count": 3 }), "2"),
        (json!({ "expectState": "Save", "disabled": false }), "disabled"),
        (json!({ "expect": "Eggs", "in": "css=h1" }), "Eggs"),
        (json!({ "expect": "Game-20" }), "a part of a word or a number"),
    ];
    let steps =
        wrong.iter().enumerate().flat_map(|(number, (step, _))| [json!({ "feature": number }), step.clone()]);
    let report = following(&project, steps.collect()).exits(1).json();
    for (number, (_, told)) in wrong.iter().enumerate() {
        let message = check(&report, "acceptance")["problems"][number]["message"].as_str().unwrap();
        assert_has(message.split(" The page shows:").next().unwrap(), told);
    }
}

#[test]
fn typing_into_a_custom_select_picks_the_option() {
    let select = r#"<button id=size role=combobox aria-label=Size aria-expanded=false aria-controls=list onclick="list.hidden = false; ariaExpanded = 'true'">Pick</button>
<ul id=list role=listbox aria-label=Sizes hidden onclick="log.textContent = 'Chose ' + event.target.textContent; hidden = true"><li role=option>Small<li role=option>Large</ul><p id=log>"#;
    let project = app(&[("index.html", &page(select))]);
    following(&project, json!([{ "type": "Size", "text": "Large" }, { "expect": "Chose Large" }])).exits(0);
}

#[test]
fn a_refused_request_fails_unless_a_step_expects_it() {
    let form = |path: &str| {
        page(&format!(
            "<button onclick=\"fetch('{path}').then(() => (a.textContent = 'Sent'))\">Send</button><p id=a>"
        ))
    };
    let project = app(&[("index.html", &form("/api/valid"))]);
    project.write("index.html", form("/api/invalid"));
    let report = following(&project, json!([{ "click": "Send" }, { "expect": "Sent" }])).exits(1).json();
    assert_has(detail(&report, "browser"), "/api/invalid (422)");
    following(&project, json!([{ "click": "Send" }, { "expectStatus": 422 }])).exits(0);
}

pub(super) const DELETES: &str = "<p id=a>3 orders</p>
<button onclick=\"confirm('Sure?') && fetch('/api/orders', { method: 'DELETE' }).then(() => (a.textContent = 'No orders'))\">Delete all</button>";

#[test]
fn a_step_sends_nothing_that_writes_until_that_is_allowed() {
    let project = app(&[("index.html", &page(DELETES))]);
    let steps = json!([{ "click": "Delete all" }, { "expect": "No orders" }]);
    let why = following(&project, steps.clone()).exits(3).json();
    for told in ["DELETE /api/orders", "mock", "--allow-writes"] {
        assert_has(detail(&why, "acceptance"), told);
    }
    following(&project, json!([{ "mock": "DELETE /api/orders" }, steps[0], steps[1]])).exits(0);
    project.write("frontagent.toml", "[app]\nwidths = [800]\nallow_writes = true");
    following(&project, steps.clone()).exits(3);
    assert_eq!(writes(&project), "");

    project.frontagent(&["trust"]).exits(0);
    following(&project, steps).exits(0);
    assert_eq!(writes(&project), "DELETE /api/orders\n");
}

#[test]
fn a_wrong_file_of_steps_is_named_before_anything_runs() {
    let project = app(&[]);
    for (steps, told) in [
        (json!([{ "clik": "Add" }]), "it needs one of"),
        (json!({}), "must be a list"),
        (json!([]), "no steps"),
    ] {
        assert_has(following(&project, steps).exits(2).stderr, told);
    }
}

#[test]
fn a_graphql_query_and_a_request_that_is_listed_as_a_read_are_not_held() {
    let search = "<button onclick=\"const post = (path, query) => fetch(path, { method: 'POST', body: JSON.stringify({ query }) });
Promise.all([post('/api/search', 'tea'), post('/api/graphql', '{ orders { id } }')]).then(() => (this.textContent = 'Found'))\">Send</button>";
    let settings = "[app]\nwidths = [800]\nreads = ['POST /api/search']";
    let project = app(&[("index.html", &page(search)), ("frontagent.toml", settings)]);
    following(&project, json!([{ "click": "Send" }, { "expect": "Found" }])).exits(0);
    assert_has(writes(&project), "POST /api/graphql");
}

#[test]
fn a_button_is_not_audited_in_the_colours_that_it_has_under_the_pointer() {
    let project = app(&[]);
    let style = "<style>button { color: #fff; background: #05a } button:hover { background: #7bf }</style>";
    project.write(
        "index.html",
        page(&format!("{style}<h1>Shop</h1><button onclick=\"this.after('Added')\">Add one</button>")),
    );
    following(&project, json!([{ "click": "Add one" }, { "expect": "Added" }])).exits(0);
}
