//! A model's browser on the running app, and the pictures that it is shown.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use crate::fixtures::*;

/// A PNG of one pixel.
const PIXEL: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89\0\0\0\rIDATx\xdac\xfc\xcf\xc0P\x0f\0\x04\x85\x01\x80\x84\xa9\x8c!\0\0\0\0IEND\xaeB`\x82";

fn opening(path: &str) -> Call {
    ("browser_navigate", json!({ "url": path }))
}

#[test]
fn the_planner_sees_the_page_signed_in_and_mocked_and_never_the_password() {
    let project = site(json!({}));
    project.write(
        "login.html",
        "<!doctype html><label>Password <input id=a></label><button onclick=\"localStorage.user = a.value; location = '/'\">Enter</button>",
    );
    project.write(
        "app.js",
        "if (!localStorage.user) location = '/login.html'
const { name } = await (await fetch('/api/me')).json()
document.body.append(`Hello ${name}, ${localStorage.user}`)
",
    );
    project.write(
        "frontagent.toml",
        r#"[app]
sign_in = [{ open = "/login.html" }, { type = "Password", env = "SHOP_PASSWORD" }, { click = "Enter" }, { expect = "Hello" }]
mocks = [{ mock = "GET /api/me", json = { name = "Ada" } }]
"#,
    );
    let model = ScriptedModel::new([
        (
            "plan",
            Reply::calls(&[
                opening("/"),
                ("browser_screenshot", json!({})),
                opening("https://shop.invalid/"),
            ]),
        ),
        ("plan", plan(&[change("app.js")])),
    ]);
    let arguments = ["run", "Do it", "--plan-only", "--yes", "--vision", "on"];
    project.frontagent(&arguments).env("SHOP_PASSWORD", "correct horse 42").model(&model).exits(0);
    let request = model.last("plan");
    assert_has(&request.results()[0], "Hello Ada");
    assert_has(&request.results()[2], "Error");
    assert_eq!(request.images(), 1);
    assert_lacks(request.prompt(), "correct horse");
    assert_eq!(project.processes(), [""; 0]);
}

#[test]
fn a_chats_app_stays_up_from_turn_to_turn_and_shows_each_edit() {
    let project = Project::shop_without_spec();
    let heading = ("inspect_element", json!({ "selector": "#greeting" }));
    let app =
        "import './greeting.css'\nexport function App() {\n  return <h1 id=\"greeting\">Hello</h1>\n}\n";
    project.write("src/App.tsx", app);
    project.write("src/greeting.css", "\n#greeting { padding: 7px }\n");
    let model = ScriptedModel::new([
        ("chat", Reply::calls(&[opening("/"), heading])),
        ("chat", Reply::text("It greets.")),
        ("chat", Reply::calls(&[patching("src/App.tsx", "Hello", "Welcome"), opening("/")])),
        ("chat", Reply::text("Done.")),
    ]);
    project.frontagent(&["chat", "--yes"]).model(&model).reading("Look\nChange it\n", 0);
    let results = model.last("chat").results();
    assert_has(&results[1], "Rendered by App at src/App.tsx:3");
    assert_has(&results[1], "#greeting { padding: 7px; } src/greeting.css:2");
    assert_has(&results[3], "Welcome");
    let shown = project.frontagent(&["show", "--json"]).exits(0).stdout;
    assert_lacks(shown, "server_started");
    assert_eq!(project.processes(), [""; 0]);
}

#[test]
fn a_heal_is_given_the_stack_the_apis_own_words_and_a_screenshot() {
    let project = site(json!({}));
    let refusing = "  if (url === '/api/cart') return response.writeHead(422, { 'content-type': 'application/json' }).end('{\"error\":\"quantity is required\"}')\n  response.setHeader";
    project.write("serve.js", project.read("serve.js").replace("  response.setHeader", refusing));
    let broken = "document.body.append('Hello')\nawait (await fetch('/api/cart')).text()\nfunction totalOf(cart) {\n  return cart.items\n}\ntotalOf(null)\n";
    let model = ScriptedModel::new([
        ("heal", Reply::calls(&[creating("app.js", "document.body.append('Hello again')\n"), opening("/")])),
        ("heal", Reply::text("It asks for no cart.")),
    ]);
    run_steps(&project, &[write("app.js", broken)])
        .args(&["--vision", "on"])
        .model(&model)
        .exits_with_any(&[0, 3]);
    let request = model.last("heal");
    for told in ["app.js:4", "app.js:6", "return cart.items", "/api/cart (422)", "quantity is required"] {
        assert_has(request.prompt(), told);
    }
    assert!(request.images() > 0);
    assert_has(&request.results()[1], "Hello again");
    assert_has(project.read("app.js"), "Hello again");
}

#[test]
fn a_teams_role_may_open_the_page() {
    let model = ScriptedModel::new([
        ("team architect", Reply::calls(&[opening("/")])),
        ("team architect", Reply::error(400, "that is enough")),
    ]);
    run(&site(json!({})), &model).args(&["--team"]).exits(1);
    assert_has(&model.last("team").results()[0], "Hello");
}

#[test]
fn a_picture_is_the_task_for_a_model_that_sees_and_an_error_for_one_that_does_not() {
    let project = library();
    project.write("mock up.png", PIXEL);
    project.write("look.png", PIXEL);
    project.write("notes.png", "words");
    let model = ScriptedModel::new([
        ("plan", plan(&[create("a.ts", &[])])),
        ("code", Reply::file("export {}")),
        ("chat", Reply::text("A dot.")),
    ]);
    let with_image =
        |file: &str, vision: &str| run(&project, &model).args(&["--image", file, "--vision", vision]);
    assert_has(with_image("mock up.png", "off").exits(2).stderr, "--vision on");
    assert_has(with_image("notes.png", "on").exits(2).stderr, "is not a PNG");
    assert_has(with_image("absent.png", "on").exits(2).stderr, "can't read the image");
    assert!(model.requests().is_empty());

    with_image("mock up.png", "on").exits(0);
    project.frontagent(&["chat", "What is in @look.png?", "--vision", "on"]).model(&model).exits(0);
    assert_eq!(["plan", "code", "chat"].map(|label| model.last(label).images()), [1, 1, 1]);
}

#[test]
fn a_models_click_sends_no_write_unasked_and_its_page_is_given_no_secret() {
    let project = site(json!({}));
    project.write(".env", "TOKEN=1\n");
    project.write("index.html", "<!doctype html><input type=file><button onclick=\"fetch('/app.js', { method: 'POST' }).then(() => this.append(' sent'), () => {})\">Save</button>");
    let clicking = ("browser_click", json!({ "selector": "button" }));
    let uploading = ("browser_upload", json!({ "selector": "input", "paths": [".env"] }));
    for (flags, told) in
        [(&[][..], "Not sent, as it writes: POST /app.js"), (&["--allow-writes"], "Save sent")]
    {
        let model = chatting(&[&[opening("/"), clicking.clone(), uploading.clone()]]);
        chat(&project, &model).args(flags).exits(0);
        let results = model.last("chat").results();
        assert_has(&results[1], told);
        assert_has(&results[2], "may hold secrets");
    }
}

#[test]
fn a_user_who_always_lets_a_write_be_sent_is_not_asked_about_the_next() {
    let project = site(json!({}));
    let button = |name: &str| {
        format!(
            "<button id={name} onclick=\"fetch('/app.js?{name}', {{ method: '{name}' }}).then(() => this.append(' sent'), () => {{}})\">{name}</button>"
        )
    };
    project.write("index.html", format!("<!doctype html>{}{}", button("POST"), button("PUT")));
    let clicking = |selector: &str| ("browser_click", json!({ "selector": selector }));
    let model = chatting(&[&[opening("/"), clicking("#POST"), clicking("#POST"), clicking("#PUT")]]);
    let screen = chat(&project, &model).in_terminal("a\n", 0).stdout;
    assert_eq!(screen.matches("needs to send this").count(), 1, "{screen}");
    let results = model.last("chat").results();
    assert_has(&results[1], "The user has now allowed it");
    assert_has(&results[2], "POST sent");
    assert_has(&results[3], "PUT sent");
}
