//! `/pick`, with a real window on a virtual screen and a real pointer.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use frontagent_testkit::{Project, Reply, ScriptedModel, Terminal, assert_has, assert_lacks, wait_until};
use serde_json::json;

use crate::fixtures::{library, site};

struct Screen {
    server: Child,
    display: String,
}

impl Screen {
    fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]);
        let mut server = xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, display: format!(":{number}") }
    }

    /// The picker shows a moment after the page, so the user's input is repeated until the chat says `text`.
    fn repeat(&self, input: &str, chat: &Terminal, text: &str) {
        let earlier = chat.screen().matches(text).count();
        wait_until(text, || {
            assert_lacks(chat.screen(), "error:");
            let mut xdotool = Command::new("xdotool");
            assert!(
                xdotool
                    .args(input.split(' '))
                    .args(["sleep", "0.5"])
                    .env("DISPLAY", &self.display)
                    .status()
                    .unwrap()
                    .success()
            );
            chat.screen().matches(text).count() > earlier
        });
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        frontagent_testkit::signal("TERM", &self.server.id().to_string());
        let _ = self.server.wait();
    }
}

/// Each page's second button covers the place where the user clicks.
fn three_apps() -> Project {
    let page = |script: &str| {
        format!(
            "<!doctype html><link rel=stylesheet href=look.css><div id=app></div><script type=module src={script}></script>"
        )
    };
    let manifest =
        json!({ "type": "module", "scripts": { "dev": "vite" }, "devDependencies": { "vite": "*" } });
    let project = Project::with(&[
        ("package.json", &manifest.to_string()),
        (
            "vite.config.js",
            "import { svelte } from '@sveltejs/vite-plugin-svelte'\nimport vue from '@vitejs/plugin-vue'
export default { plugins: [svelte(), vue()], cacheDir: '.cache', server: { fs: { strict: false } } }",
        ),
        (".gitignore", "node_modules\n.cache\n"),
        ("look.css", "button { display: block }\nbutton + button { width: 100%; height: 80vh }\n"),
        ("index.html", &page("react.jsx")),
        (
            "react.jsx",
            "import { createRoot } from 'react-dom/client'\nfunction Cart() {\n  return <p>\n    <button>Back</button>
    <button disabled>Pay</button>\n  </p>\n}\ncreateRoot(app).render(<Cart />)\n",
        ),
        ("vue.html", &page("main-vue.js")),
        ("main-vue.js", "import { createApp } from 'vue'\nimport Cart from './Cart.vue'\ncreateApp(Cart).mount(app)\n"),
        ("Card.vue", "<template>\n  <p><slot /></p>\n</template>\n"),
        (
            "Cart.vue",
            "<script setup>\nimport Card from './Card.vue'\nconst [back, pay] = ['Back', 'Pay']\n</script>\n<template>\n  <Card>
    <button>{{ back }}</button>\n    <button>{{ pay }}</button>\n  </Card>\n</template>\n",
        ),
        ("svelte.html", &page("main-svelte.js")),
        ("main-svelte.js", "import { mount } from 'svelte'\nimport Cart from './Cart.svelte'\nmount(Cart, { target: app })\nsetInterval(() => app.querySelector('button').click(), 50)\n"),
        ("Cart.svelte", "<p>\n  <button>Back</button>\n  <button>Pay</button>\n</p>\n"),
    ]);
    project.link_test_packages();
    project
}

#[test]
fn the_next_message_has_the_line_styles_and_picture_of_what_was_clicked() {
    let screen = Screen::start();
    let project = three_apps();
    let before = project.contents();
    let model = ScriptedModel::new((0..4).map(|_| ("chat", Reply::text("I see."))));
    let chat = project.frontagent(&["chat", "--yes", "--vision", "on"]).model(&model);
    let mut chat = chat.env("DISPLAY", &screen.display).interactive();

    for (number, (page, line)) in
        (1..).zip([("/", "react.jsx:5"), ("/vue.html", "Cart.vue:8"), ("/svelte.html", "Cart.svelte:3")])
    {
        chat.answer(">", &format!("/pick {page}"));
        screen.repeat("mousemove 600 500 click 1", &chat, "Picked");
        chat.shows(line);
        chat.answer(">", "Make it smaller");
        wait_until("the model is asked", || model.requests().len() == number);
        let request = model.last("chat");
        let prompt = request.prompt();
        let message = prompt.rsplit("The user has pointed").next().unwrap();
        for part in [
            &format!("on {page},"),
            "button \"Pay\"",
            &format!("at {line}"),
            "height: 80vh",
            "look.css:2",
            "Make it smaller",
        ] {
            assert_has(message, part);
        }
        assert_eq!(request.images(), number);
    }

    chat.answer(">", "/pick");
    screen.repeat("mousemove 600 500 key Escape", &chat, "Nothing was picked");
    chat.answer(">", "And now?");
    wait_until("the model is asked", || model.requests().len() == 4);
    assert_eq!(model.last("chat").images(), 3);

    chat.answer(">", "/pick");
    screen.repeat("mousemove 600 500 click 1", &chat, "Picked");
    chat.answer(">", "/run Make it larger");
    wait_until("the run asks the model", || model.requests().len() > 4);
    assert_has(model.requests()[4].prompt(), "at Cart.svelte:3");
    chat.answer(">", "/exit");
    chat.exits(0);
    std::fs::remove_dir_all(project.path(".frontagent")).unwrap();
    assert_eq!((project.contents(), project.processes()), (before, Vec::new()));
}

#[test]
fn with_no_page_or_no_screen_it_says_so() {
    let model = ScriptedModel::new([]);
    let pick = |project: &Project, status| {
        project.frontagent(&["chat", "/pick", "--yes"]).model(&model).exits(status).stderr
    };
    assert_has(pick(&library(), 2), "no dev script");
    let project = site(json!({}));
    assert_has(pick(&project, 1), "needs a screen");
    assert_eq!(project.processes(), [""; 0]);
}
