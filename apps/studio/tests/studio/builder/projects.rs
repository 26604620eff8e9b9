//! Projects, their files and their versions. None of this needs a sandbox.

use frontagent_testkit::{assert_has, assert_lacks};
use serde_json::{Value, json};

use super::{App, setup};
use crate::client::each;
use crate::fixtures::{Database, Studio};

on_each_database!(a_rollback_loses_no_version, projects_are_listed_renamed_and_deleted);

fn a_rollback_loses_no_version(database: Database) {
    let studio = Studio::start(database, []);
    let app = App::new(&studio.register("ada"), "react");
    app.save("src/note.ts", "\u{feff}one\r\n");
    let files = app.get("/files");
    let note = files["files"].as_array().unwrap().iter().find(|file| file["path"] == "src/note.ts").unwrap();
    assert_eq!((&note["size"], &note["lines"]), (&json!(8), &json!(1)));
    let edit = json!({ "path": "src/note.ts", "content": "two\n", "expectedHash": note["hash"] });
    assert_eq!(app.ok("PUT /file", edit.clone())["number"], 3);
    assert_eq!(app.ok("PUT /file", edit)["number"], 3, "a save that is sent twice is no conflict");
    let stale = json!({ "path": "src/note.ts", "content": "three\n", "expectedHash": note["hash"] });
    assert_has(app.refusal("PUT /file", stale), "409 file_changed");

    assert_eq!(app.ok("POST /versions/2/restore", Value::Null)["number"], 4);
    assert_eq!(app.exported().read("src/note.ts"), "\u{feff}one\r\n");
    assert_has(app.get("/versions/4/diff")["files"][0]["diff"].as_str().unwrap(), "-two\n+\u{feff}one");
    app.ok("POST /versions/1/restore", Value::Null);
    assert_eq!(app.get("/versions/5/diff")["files"][0]["isRemoved"], true);
    app.ok("POST /versions/3/restore", Value::Null);
    assert_eq!(app.file("src/note.ts"), "two\n");
    let origins = each(app.get("/versions")["versions"].as_array().unwrap(), "origin");
    assert_eq!(origins, ["restore", "restore", "restore", "edit", "edit", "template"]);

    assert_has(app.refusal("POST /versions/0/restore", Value::Null), "404");
    for path in ["../a", "/a", "src", "src/App.tsx/a", "node_modules/a", ".studio/serve.mjs", "a\\b", ""] {
        assert_has(app.refusal("PUT /file", json!({ "path": path, "content": "" })), "400 bad_input");
    }
}

#[test]
fn the_editor_renames_and_deletes_and_overwrites_nothing() {
    let studio = Studio::start(Database::Sqlite, []);
    let app = App::new(&studio.register("ada"), "react");
    app.save("src/a.ts", "one");
    assert_has(app.refusal("PATCH /file", json!({ "from": "src/a.ts", "to": "src/App.tsx" })), "40");
    app.ok("PATCH /file", json!({ "from": "src/a.ts", "to": "src/lib/b.ts" }));
    assert_eq!(app.file("src/lib/b.ts"), "one");
    app.ok("DELETE /file?path=src/lib/b.ts", Value::Null);
    for gone in ["src/a.ts", "src/lib/b.ts"] {
        assert_has(app.refusal(&format!("GET /file?path={gone}"), Value::Null), "404");
    }
    app.ok("POST /versions/3/restore", Value::Null);
    assert_eq!(app.file("src/lib/b.ts"), "one");
}

#[test]
fn an_export_installs_from_its_lockfile() {
    let studio = setup(Database::Sqlite, []).start();
    let exported = App::new(&studio.register("ada"), "react").exported();
    assert_lacks(exported.read("package-lock.json"), "\"resolved\"");
    let install = exported.command("npm").args(["ci", "--no-audit", "--no-fund"]).output().unwrap();
    assert!(install.status.success(), "{install:?}");
    assert!(exported.has("node_modules/react/package.json"));
}

fn projects_are_listed_renamed_and_deleted(database: Database) {
    let studio = Studio::start(database, []);
    let ada = studio.register("ada");
    let app = App::of(&ada, &ada.ok("POST /api/projects", json!({ "title": "Mine", "template": "Vue" })));
    assert_has(app.exported().read("package.json"), "chart.js");
    assert_has(ada.refusal("POST /api/projects", json!({ "template": "elm" })), "one of react, vue, svelte");
    app.ok("PATCH ", json!({ "title": "Über" }));
    assert_eq!(ada.get("/api/projects?q=über")["projects"][0]["template"], "vue");
    assert_eq!(studio.register("bob").get("/api/projects")["projects"], json!([]));

    assert_has(app.refusal("POST /messages", json!({ "content": "A shop" })), "503 no_sandbox");
    assert_lacks(app.refusal("POST /preview", Value::Null), "--sandbox");
    assert_has(studio.admin().get("/api/admin/failures").to_string(), "--sandbox off");
    assert_eq!((&app.get("")["cards"], &app.get("")["isBusy"]), (&json!([]), &json!(false)));
    app.ok("DELETE ", Value::Null);
    assert_has(app.refusal("GET ", Value::Null), "404");
    assert_eq!(studio.setup.folder.path("data/projects").read_dir().unwrap().count(), 0);
}

#[test]
fn the_editor_is_warned_of_a_reference_that_leads_nowhere() {
    let studio = setup(Database::Sqlite, []).start();
    let ada = studio.register("ada");
    let app = App::new(&ada, "landing");
    let page = "export const Logo = () => <img src=\"/absent.png\" alt=\"\" />";
    let found = &app.ok("POST /check", json!({ "path": "src/Logo.tsx", "content": page }))["findings"][0];
    assert_eq!(
        (&found["message"], &found["isError"]),
        (&json!("there is no file `/absent.png`"), &json!(false))
    );
}

#[test]
fn each_starter_passes_the_type_check_and_builds() {
    let studio = setup(Database::Sqlite, []).start();
    let ada = studio.register("ada");
    for starter in ["dashboard", "landing", "shop"] {
        let app = App::new(&ada, starter);
        app.save("package.json", &app.file("package.json").replace("vite build", "tsc && vite build"));
        assert_has(app.served(&app.share(), "/"), "/assets/index-");
    }
}
