//! The formats of the result.

use frontagent_testkit::{Site, assert_has, assert_lacks};

use super::*;

#[test]
fn each_format_names_the_problem_and_keeps_a_pages_text_as_text() {
    let project =
        app(&[("cart.html", &page("<h1>Cart</h1><script src=/cart.js></script>")), ("cart.js", "")]);
    project.write(
        "cart.js",
        "document.querySelector('h1').append(' (1)')\nthrow new Error('<b>@all</b>\\n::error::x')\n",
    );
    let printed = |format: &str| {
        project.frontagent(&["verify", "--format", format, "--html", "../report.html"]).exits(1).stdout
    };

    let human = printed("human");
    for told in [
        "Failed browser: 1 problem",
        "cart.js:2, on /cart.html at 800 px",
        "Changed /cart.html",
        "Unchanged /",
    ] {
        assert_has(&human, told);
    }
    let markdown = printed("markdown");
    assert_has(&markdown, "## Failed: 1 new problem in 1 changed file");
    assert_has(&markdown, "\\<b\\>@\u{200b}all");
    let github = printed("github");
    assert_has(&github, "::error file=cart.js,line=2,col=1,title=browser::Uncaught Error: <b>");
    assert_eq!(github.lines().count(), 2);

    let html = project.read("../report.html");
    for told in ["alt=\"Before\"", "alt=\"After\"", "<mark style", "&lt;b&gt;@all"] {
        assert_has(&html, told);
    }
    assert_lacks(&html, "<b>");
    assert!(html.find("/cart.html</code>") < html.find("Unchanged"));
}

#[test]
fn a_report_that_is_saved_in_the_project_is_no_page_and_no_change() {
    let project = app(&[]);
    project.write("index.html", page("<h1>Store</h1>"));
    verify(&project).args(&["--html", "report.html"]).exits(0);
    let report = verify(&project).args(&["--fresh"]).exits(0).json();
    assert_eq!(report["changedFiles"], json!(["index.html"]));
    assert_eq!(paths(&report), ["/"]);
}

#[test]
fn url_names_a_server_that_is_running() {
    let project = app(&[]);
    let running = Site::serve(&project);
    project.write("cart.html", page("<p>Cart<script>null.a</script>"));
    let report = verify(&project).args(&["--url", &running.origin]).exits(1).json();
    assert_has(problems_at(&report, "/cart.html"), "TypeError");
    assert!(running.was_asked_for("/cart.html"));
    let closed = format!("http://127.0.0.1:{}", frontagent_testkit::free_port());
    assert_has(verify(&project).args(&["--url", &closed]).exits(2).stderr, "nothing answers");
}
