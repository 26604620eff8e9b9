//! HTML from a user, a model or a file never runs in the studio's origin.

use frontagent_testkit::{Reply, assert_has};
use serde_json::json;

use super::Page;
use crate::fixtures::{Database, Studio, calling, saying};

/// Storage outlives the page, so it shows a run in any tab of the origin.
const MARK: &str = "localStorage.ran=1";

#[test]
fn html_in_a_message_a_name_a_diagram_or_a_file_is_only_text() {
    let image = format!("<img src=x onerror={MARK}>");
    let files = [
        ("page.html", format!("<script>{MARK}</script>")),
        ("drawing.svg", format!("<svg xmlns='http://www.w3.org/2000/svg' onload='{MARK}'/>")),
        ("code.js", MARK.to_owned()),
    ];
    let writes =
        files.clone().map(|(path, content)| ("write_file", json!({ "path": path, "content": content })));
    let reply = format!(
        "{image}\n\n<script>{MARK}</script>\n\n[A link](javascript:{MARK}) ![A picture](drawing.svg)\n\n\
         $\\href{{javascript:{MARK}}}{{x}}$\n\n\
         ```html\n{image}\n```\n\n```mermaid\n%%{{init: {{'securityLevel': 'loose'}}}}%%\nflowchart LR\n\
         A[\"{image}\"] --> B\nclick A \"javascript:{MARK}\"\n```"
    );
    let asides = ("suggest", Reply::json(json!({ "title": image, "suggestions": [image] })));
    let studio = Studio::start(Database::Sqlite, [calling(&writes), saying(&reply), asides]);
    let (chat, name) = (studio.register("ada").converse(), format!("{image}.txt"));
    chat.attach(&name, "text");
    chat.begin(json!({ "content": image, "attachments": [name] })).until("done");
    let admin = studio.admin();
    admin.ok("PATCH /api/admin/settings", json!({ "name": image }));
    admin.request("PUT /api/admin/images/favicon").body(files[1].1.clone()).send().unwrap();

    let mut page = Page::signed_in(&studio, "ada", &format!("/c/{}", chat.id));
    page.wait_for("img[alt=Diagram]");
    page.wait_for(".katex");
    page.press("button \"Workspace\"");
    assert_has(page.sees(&format!("Delete {name}")), &format!("<script>{MARK}</script>"));
    // The page's policy would stop these too, and so hide that they had got in.
    let live = "[onerror], [onload], main script, main iframe, a[href^=javascript]";
    assert_eq!(page.value(&format!("document.querySelectorAll('{live}').length")), 0);

    let address = |path: &str| format!("{}/file?path={path}", chat.path);
    let as_script = format!(
        "new Promise((end) => document.head.append(Object.assign(document.createElement('script'),
            {{ src: '{}', onload: () => end('ran'), onerror: () => end('refused') }})))",
        address("code.js")
    );
    assert_eq!(page.value(&as_script), "refused");
    for path in [address("page.html"), address("drawing.svg"), "/api/site/images/favicon".to_owned()] {
        // A download is no navigation, so the call may fail.
        let opening =
            page.browser.begin("browser_navigate", json!({ "url": format!("{}{path}", studio.origin) }));
        page.browser.finish(opening);
    }
    page.unlock_admin();
    page.open(&format!("/admin/conversations/{}", chat.id));
    page.wait_for("img[alt=Diagram]");
    assert_eq!(page.value("localStorage.ran ?? 'never'"), "never");
}
