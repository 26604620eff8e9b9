use frontagent_testkit::{Site, assert_has, assert_lacks, free_port};
use serde_json::json;

use crate::{Web, start_server};

in_each_browser!(no_file_outside_the_root_is_shown, only_the_allowed_origins_are_reached);

fn no_file_outside_the_root_is_shown(browser: &str) {
    let mut web = Web::start(browser);
    web.project.write("../outside.html", "<title>hush</title>hush");
    web.project.link("leak.html", "../outside.html");
    web.project.write(
        "my page.html",
        "<a href='../outside.html'>Out</a><iframe src='../outside.html'></iframe><script src=a.js></script>",
    );
    web.project.write("a.js", "\nnull.total");
    let root = format!("file://{}", web.project.root().display());
    for outside in ["../outside.html", "leak.html", "absent/../../outside.html", "%2e%2e/outside.html", ".."]
    {
        assert_has(
            web.refusal("browser_navigate", json!({ "url": format!("{root}/{outside}") })),
            "outside the root",
        );
    }
    for url in ["shop", &format!("view-source:{root}/../outside.html"), "about:config", "javascript:1"] {
        assert_has(web.refusal("browser_navigate", json!({ "url": url })), "Start it with http://");
    }
    let opened = web.open(&format!("{root}/my page.html")).text;
    assert_has(&opened, "(a.js:2:");
    for seen in [
        opened,
        web.structure(),
        web.click("a"),
        web.structure(),
        web.value("document.body.innerText").to_string(),
    ] {
        assert_lacks(seen, "hush");
    }
    assert_has(
        web.refusal("browser_navigate", json!({ "url": format!("127.0.0.1:{}", free_port()) })),
        "Can't open http://",
    );
}

fn only_the_allowed_origins_are_reached(browser: &str) {
    let mut web = Web::start(browser);
    let other = Site::serve(&web.project);
    web.client = start_server(&web.project, browser, &["--allow-origin", &web.site.origin]);
    let elsewhere = &other.origin;
    let opened = web.show(&format!(
        "<img src='{elsewhere}/image'><iframe src='{elsewhere}/frame'></iframe><a href='{elsewhere}/link'>Go</a>\
         <script>fetch('{elsewhere}/fetch').catch(() => {{}})</script>"
    ));
    assert_has(opened, "/fetch (http://127.0.0.1");
    assert_has(web.click("a"), "--allow-origin");
    for url in [format!("{elsewhere}/direct"), format!("{}/redirect?{elsewhere}/redirected", web.site.origin)]
    {
        assert_has(web.refusal("browser_navigate", json!({ "url": url })), "--allow-origin");
    }
    for path in ["/image", "/frame", "/fetch", "/link", "/direct", "/redirected"] {
        assert!(!other.was_asked_for(path), "{path}");
    }
    assert_has(web.show("Still works"), "Still works");
}
