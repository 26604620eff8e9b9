//! E2B, Neon and a webhook, each on a fake.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use frontagent_testkit::{FakeE2b, FakeNeon, Reply, assert_has, assert_lacks, wait_until};
use serde_json::{Value, json};

use super::{App, assert_passed, setup, with_own_packages};
use crate::client::{refused, succeeded};
use crate::fixtures::{Database, Setup};

fn with_all(setup: Setup, variables: [(&'static str, &str); 3]) -> Setup {
    variables.into_iter().fold(setup, |setup, (name, value)| setup.with(name, value))
}

#[test]
fn with_its_setting_apps_run_in_e2b() {
    let e2b = FakeE2b::start();
    let setup = with_all(with_own_packages(Database::Sqlite, []), e2b.variables());
    assert_has(&setup.start().greeting, "For E2B, set SANDBOX=e2b");
    assert_eq!(e2b.ran(""), [false; 0]);
    let studio = setup.with("SANDBOX", "e2b").start();
    assert_has(&studio.greeting, "in e2b");
    let app = App::new(&studio.register("ada"), "react");
    // Each sandbox installs for itself, so the app is small.
    let manifest = json!({ "type": "module", "scripts": { "build": "vite build" }, "devDependencies": { "vite": "^8" } });
    app.save("package.json", &manifest.to_string());
    app.save("vite.config.ts", "export default { plugins: [{ name: 'where', transformIndexHtml: (html) => html + process.env.E2B_SANDBOX }] }");
    app.save("index.html", "In E2B: ");
    let url = app.preview();
    assert_has(app.served(&url, "/"), "In E2B: true");
    app.save("index.html", "Changed: ");
    app.comes_to_serve(&url, "/", "Changed: true");
    assert_has(app.served(&app.share(), "/"), "Changed: true");
    assert_eq!((e2b.ran("serve.mjs"), e2b.ran("npm run build")), (vec![false], vec![false]));
    studio.signal("TERM");
    studio.exits_cleanly();
    assert_eq!(e2b.living_sandboxes(), 0);
}

#[test]
fn an_agent_makes_a_database_whose_address_goes_nowhere_and_a_webhook_hears_of_it() {
    let page = "import { useState } from 'react'\nimport { query } from './db'\n
export function App() {
  const [notes, setNotes] = useState<{ text: string }[]>([])
  return <main><h1>Notes</h1><button onClick={async () => setNotes(await query('add', 'Milk'))}>Add</button><p>{notes[0]?.text}</p></main>
}";
    let queries =
        json!({ "add": "insert into notes (text) values ($1) returning *", "bad": "oops" }).to_string();
    let making = [
        ("create_database", json!({})),
        ("create_database", json!({})),
        ("run_sql", json!({ "sql": "create table notes (id serial, text text, done boolean)" })),
        ("run_sql", json!({ "sql": "oops" })),
        ("read_file", json!({ "path": "db/queries.json" })),
    ];
    let writing = [("db/queries.json", &*queries), ("src/App.tsx", page)]
        .map(|(path, content)| ("create_file", json!({ "path": path, "content": content })));
    let done =
        json!({ "text": "Notes are stored", "acceptance": [{ "click": "Add" }, { "expect": "Milk" }] });
    let script = [&making[..], &writing, &[("hand_over", done)]].map(|calls| ("team", Reply::calls(calls)));
    let (neon, hook) = (FakeNeon::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    let studio = with_all(setup(Database::Sqlite, script), neon.variables()).start();
    let settings = studio.admin().ok(
        "PATCH /api/admin/settings",
        json!({ "webhookUrl": format!("http://{}/hush", hook.local_addr().unwrap()) }),
    );
    assert_lacks(settings.to_string(), "hush");
    let ada = studio.register("ada");
    let app = App::of(&ada, &ada.ok("POST /api/projects", json!({ "title": "<!channel> & co" })));
    let cards = app.say("agent", "Shared notes");
    assert_passed(&cards);
    assert_eq!(posted_to(&hook)["text"], "&lt;!channel&gt; &amp; co (ada): version 2 passed QA.");
    assert_eq!((neon.projects().len(), neon.statements().len()), (1, 4));

    let (url, export) = (app.share(), app.exported());
    let rows: Value = succeeded(app.at_host(&url, "POST /api/db/add").json(&json!([5]))).json().unwrap();
    assert_eq!(rows[2], json!({ "id": 3, "text": "5", "done": false }));
    assert_has(refused(app.at_host(&url, "POST /api/db/drop").json(&json!([]))), "no such query");
    let mut public =
        vec![json!(cards).to_string(), refused(app.at_host(&url, "POST /api/db/bad").json(&json!([])))];
    public.extend(studio.model.requests().iter().map(|request| request.body.to_string()));
    let stored = frontagent_testkit::Project::contents_of(&studio.setup.folder.path("data/projects"));
    public.extend(
        stored
            .into_values()
            .chain(export.contents().into_values())
            .map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned()),
    );
    assert!(public.iter().all(|text| !text.contains(FakeNeon::PASSWORD) && !text.contains("ep-calm-sun")));

    // Outside the studio, the export's own plugin serves the same queries.
    let vite = studio
        .setup
        .folder
        .path("data/packages/sets")
        .read_dir()
        .unwrap()
        .flatten()
        .map(|set| set.path().join("node_modules"))
        .find(|set| set.join("recharts").exists() && set.join("vite").exists());
    export.link("node_modules", vite.unwrap().to_str().unwrap());
    export.write(
        ".env.local",
        format!("DATABASE_URL={}\nNEON_SQL_URL={}", FakeNeon::url(), neon.variables()[2].1),
    );
    let ask = "const server = await (await import('vite')).preview({ configLoader: 'runner', preview: { port: 0, host: '127.0.0.1' } })
        const options = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '[\"Tea\"]' }
        console.log(await (await fetch(server.resolvedUrls.local[0] + 'api/db/add', options)).text()); process.exit()";
    let output = export.command("node").args(["--input-type=module", "-e", ask]).output().unwrap();
    assert_has(
        format!("{}{}", String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr)),
        r#"{"id":4,"text":"Tea","done":false}"#,
    );
    app.ok("DELETE ", Value::Null);
    assert!(neon.projects().is_empty());
}

fn posted_to(hook: &TcpListener) -> Value {
    let mut connection = None;
    hook.set_nonblocking(true).unwrap();
    wait_until("the webhook is called", || {
        hook.accept().map(|(accepted, _)| connection = Some(accepted)).is_ok()
    });
    let mut request = BufReader::new(connection.unwrap());
    let head: Vec<_> =
        request.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    assert!(
        head[0].starts_with("POST /hush ") && head.contains(&"content-type: application/json".to_owned())
    );
    request.get_mut().write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok").unwrap();
    serde_json::Deserializer::from_reader(request).into_iter().next().unwrap().unwrap()
}
