//! The UI, in Chromium.

mod administering;
mod building;
mod chatting;
mod errors;
mod game_work;
mod games;
mod inert;
mod keeping;
mod keyboard;
mod outages;
mod screens;
mod stale;
mod versions;

use std::time::{Duration, Instant};

use frontagent_testkit::{McpClient, Project, cache_folder, node_folder};
use serde_json::{Value, json};

use crate::fixtures::{ADMIN_KEY, PASSWORD, Studio};

/// With this flag, Chromium matches `(pointer: coarse)`.
const TOUCH: &str = "--blink-settings=primaryPointerType=2,availablePointerTypes=2";

struct Page {
    browser: McpClient,
    /// Holds the files to upload.
    desk: Project,
    origin: String,
}

impl Page {
    fn at(studio: &Studio, path: &str) -> Self {
        Self::with(Project::with(&[]), &[], studio, path)
    }

    /// In a Chromium that is started with `flags`, once the shell has run `prelude`.
    fn with_flags(prelude: &str, flags: &str, studio: &Studio, path: &str) -> Self {
        let desk = Project::with(&[]);
        let cached = cache_folder().join("browser/chrome");
        let usual =
            format!("$(which '{}' chromium chromium-browser google-chrome | head -1)", cached.display());
        let real = std::env::var("CHROME_PATH").unwrap_or(usual);
        desk.write_program("chromium", &format!("{prelude}\nexec \"{real}\" {flags} \"$@\""));
        let wrapper = desk.path("chromium");
        Self::with(desk, &[("CHROME_PATH", wrapper.to_str().unwrap())], studio, path)
    }

    fn with(desk: Project, variables: &[(&str, &str)], studio: &Studio, path: &str) -> Self {
        let axe = node_folder().join("node_modules/axe-core/axe.min.js");
        let variables = [variables, &[("AXE_CORE_PATH", axe.to_str().unwrap())]].concat();
        // The page must need no other host than its apps'.
        let arguments =
            ["--browser", "chromium", "--allow-origin", &studio.origin, "--allow-origin", "*.localhost"];
        let browser = McpClient::start_with("mcp-web", &desk, &arguments, &variables);
        let mut page = Self { browser, desk, origin: studio.origin.clone() };
        page.open(path);
        page
    }

    /// Of an account that exists.
    fn signed_in(studio: &Studio, username: &str, path: &str) -> Self {
        let mut page = Self::at(studio, path);
        page.fill("[name=username]", username);
        page.enter("[name=password]", PASSWORD);
        page.wait_for("textarea");
        page
    }

    fn unlock_admin(&mut self) {
        self.open("/admin");
        self.enter("[name=key]", ADMIN_KEY);
        self.wait_for("[data-tab=overview]");
    }

    #[track_caller]
    fn open(&mut self, path: &str) {
        self.browser.call("browser_navigate", json!({ "url": format!("{}{path}", self.origin) }));
    }

    #[track_caller]
    fn wait_for(&mut self, selector: &str) {
        self.browser.call("browser_wait_for_selector", json!({ "selector": selector, "timeout": 60_000 }));
    }

    /// The snapshot, once it holds `text`.
    #[track_caller]
    fn sees(&mut self, text: &str) -> String {
        self.snapshot_when(text, |snapshot| snapshot.contains(text))
    }

    #[track_caller]
    fn no_longer_sees(&mut self, text: &str) {
        self.snapshot_when(&format!("the end of {text}"), |snapshot| !snapshot.contains(text));
    }

    #[track_caller]
    fn snapshot_when(&mut self, what: &str, holds: impl Fn(&str) -> bool) -> String {
        let started = Instant::now();
        loop {
            let snapshot = self.browser.call("get_page_structure", json!({})).text;
            if holds(&snapshot) {
                return snapshot;
            }
            assert!(started.elapsed().as_secs() < 60, "gave up waiting for {what} in:\n{snapshot}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// `control` is as a snapshot has it, such as `button "Send"`. Returns what came of the click.
    #[track_caller]
    fn press(&mut self, control: &str) -> String {
        let snapshot = self.sees(control);
        let (_, after) =
            snapshot.rsplit_once(control).and_then(|(_, after)| after.split_once("ref=e")).unwrap();
        self.click(&format!("ref=e{}", after.chars().take_while(char::is_ascii_digit).collect::<String>()))
    }

    #[track_caller]
    fn click(&mut self, selector: &str) -> String {
        self.browser.call("browser_click", json!({ "selector": selector })).text
    }

    #[track_caller]
    fn key(&mut self, key: &str) {
        self.browser.call("browser_press_key", json!({ "key": key }));
    }

    #[track_caller]
    fn fill(&mut self, selector: &str, text: &str) {
        self.wait_for(selector);
        self.browser.call("browser_type", json!({ "selector": selector, "text": text }));
    }

    #[track_caller]
    fn enter(&mut self, selector: &str, text: &str) {
        self.fill(selector, text);
        self.key("Enter");
    }

    /// `label` is that of the file input.
    #[track_caller]
    fn upload(&mut self, label: &str, name: &str, bytes: impl AsRef<[u8]>) {
        self.desk.write(name, bytes);
        let selector = format!("input[aria-label='{label}']");
        self.browser.call("browser_upload", json!({ "selector": selector, "paths": [name] }));
    }

    #[track_caller]
    fn value(&mut self, expression: &str) -> Value {
        self.browser.call("browser_evaluate", json!({ "expression": expression })).typed["value"].take()
    }

    /// Clicks a link, and gives the bytes that the browser saves as `name`.
    #[track_caller]
    fn download(&mut self, link: &str, name: &str) -> Vec<u8> {
        self.press(link);
        let mut saved = None;
        frontagent_testkit::wait_until(&format!("{name} is saved"), || {
            let scratch = self.desk.root().parent().unwrap().read_dir().unwrap().flatten();
            saved = scratch.into_iter().find_map(|folder| std::fs::read(folder.path().join(name)).ok());
            saved.is_some()
        });
        saved.unwrap()
    }
}
