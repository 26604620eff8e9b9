//! Spreading a verify over several jobs, and over another machine's browser.

use std::collections::BTreeSet;

use frontagent_testkit::{McpClient, assert_has, free_port};
use serde_json::json;

use super::{app, check, detail, page, paths, problems_at, verify};

#[test]
fn the_shards_together_judge_each_page_once_and_the_first_runs_the_rest() {
    let with_script = |body: &str| page(&format!("<h1>Shop</h1>{body}<script src=/all.js></script>"));
    let project = app(&[
        ("index.html", &with_script("<a href=/a.html>A</a>")),
        // No route is known for an address with no ending, so only a link leads to those.
        ("a.html", &with_script("<a href=/first>First</a>")),
        ("b.html", &with_script("<details><summary>More</summary><a href=/hidden>Hidden</a></details>")),
        ("first", &with_script("<a href=/second>Second</a>")),
        ("second", &with_script("")),
        ("hidden", &with_script("")),
        ("all.js", ""),
    ]);
    project.write("all.js", "if (location.pathname === '/second') null.total\n");
    let whole = verify(&project).args(&["--all"]).exits(1).json();
    assert_eq!(paths(&whole).len(), 6);

    let mut seen = Vec::new();
    let mut failures = 0;
    for shard in ["1/2", "2/2"] {
        let report = verify(&project).args(&["--all", "--shard", shard]).exits_with_any(&[0, 1]).json();
        assert!(paths(&report).len() < 5, "{report:#}");
        seen.extend(paths(&report).into_iter().map(str::to_owned));
        failures += usize::from(problems_at(&report, "/second").contains("total"));
        assert_eq!(check(&report, "guard")["outcome"], if shard == "1/2" { "passed" } else { "skipped" });
    }
    assert_eq!((seen.len(), failures), (6, 1));
    assert_eq!(BTreeSet::from_iter(seen.iter().map(String::as_str)), BTreeSet::from_iter(paths(&whole)));
    assert_has(verify(&project).args(&["--shard", "3/2"]).exits(2).stderr, "such as 2/4");
}

#[test]
fn a_shard_passes_if_its_own_pages_are_locked_or_none_and_another_has_one() {
    let project = app(&[
        ("account.html", &page("<script>location = '/login'</script>")),
        ("login", &page("<label>Password <input type=password></label>")),
    ]);
    for shard in ["1/3", "2/3", "3/3"] {
        verify(&project).args(&["--all", "--shard", shard]).exits(0);
    }
}

#[test]
fn a_webdriver_servers_browser_is_used_and_no_other() {
    let project = app(&[]);
    project.write("index.html", page("<h1>Shop</h1><script>null.total</script>"));
    let port = free_port();
    let url = format!("http://127.0.0.1:{port}");
    let remote = || verify(&project).args(&["--webdriver", &url]).env("CHROME_PATH", "/no/browser");
    assert_has(detail(&remote().exits(3).json(), "browser"), &format!("can't get a browser from {url}"));

    let mut shell = McpClient::start("mcp-shell", &project, &["--approval", "client"]);
    let command = format!(
        "PATH=${{XDG_CACHE_HOME:-~/.cache}}/frontagent/browser:$PATH; ${{CHROMEDRIVER_PATH:-chromedriver}} --port={port}"
    );
    shell.call("run_command", json!({ "command": command, "waitFor": "successfully" }));
    assert_has(problems_at(&remote().exits(1).json(), "/"), "total");
}

#[test]
fn no_shard_trusts_another_to_see_a_locked_page_or_counts_its_old_colour() {
    let form = page("<h1>Sign in</h1><label>Password <input type=password></label>");
    let project = app(&[("index.html", &form), ("a.html", &form)]);
    verify(&project).args(&["--all"]).exits(3);
    let is_unverified = |shard| {
        let report = verify(&project).args(&["--all", "--shard", shard]).exits_with_any(&[0, 3]).json();
        check(&report, "browser")["outcome"] == "unavailable"
    };
    assert!(is_unverified("1/2") || is_unverified("2/2"));

    let styled = |body: &str| page(&format!("<style>.faint {{ color: #bbb }}</style><h1>Shop</h1>{body}"));
    let project = app(&[("index.html", &styled("<p class=faint>Old</p>")), ("a.html", &styled(""))]);
    project.write("a.html", styled("<p class=faint>New</p>"));
    for shard in ["1/1", "1/2", "2/2"] {
        verify(&project).args(&["--all", "--shard", shard]).exits(0);
    }
}

#[test]
fn some_shard_judges_a_page_that_only_a_signed_out_user_is_led_to() {
    let login = "<button onclick='localStorage.user = 1'>Enter</button><a href=/reset>Reset</a>\
        <script>if (localStorage.user) location = '/'</script>";
    let project = app(&[
        ("login.html", &page(login)),
        ("reset", &page("<h1>Reset</h1>")),
        (
            "frontagent.toml",
            "[app]\nwidths = [800]\nsign_in = [{ open = '/login.html' }, { click = 'Enter' }]\n",
        ),
    ]);
    let mut seen = Vec::new();
    for shard in ["1/2", "2/2"] {
        let report = verify(&project).args(&["--all", "--shard", shard]).exits_with_any(&[0, 3]).json();
        seen.extend(paths(&report).into_iter().map(str::to_owned));
    }
    assert!(seen.contains(&"/reset".to_owned()), "{seen:?}");
}
