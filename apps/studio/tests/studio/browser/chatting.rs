use frontagent_testkit::{Latch, assert_has, assert_lacks};
use serde_json::json;

use super::Page;
use crate::fixtures::{Database, PASSWORD, Setup, Studio, calling, deltas, saying, words};

#[test]
fn a_new_user_gets_a_document_attaches_a_file_rewinds_and_exports() {
    let writing = calling(&[("write_document", json!({ "path": "plan.docx", "markdown": "Ship in May" }))]);
    let studio =
        Studio::start(Database::Sqlite, [writing, saying("It is **written**"), saying("Tea is dear")]);
    let mut page = Page::at(&studio, "/");
    page.press("button \"Register\"");
    page.fill("[name=username]", "ada@example.com");
    page.enter("[name=password]", PASSWORD);

    page.enter("textarea", "Write a plan");
    assert_has(page.sees("button \"Show me\""), "h1 \"A fitting title\"");
    assert_eq!(page.value("document.querySelector('article strong').textContent"), "written");
    assert_eq!(page.value("document.cookie"), "");
    page.press("button \"Write document");
    page.sees("Wrote plan.docx");
    let saved = page.download("link \"Download plan.docx", "plan.docx");
    assert_has(frontagent_documents::read("plan.docx", &saved).unwrap(), "Ship in May");

    page.upload("Files to attach", "prices.csv", "item;price\r\ntea;9\r\n");
    page.enter("textarea", "What is dear?");
    page.sees("Tea is dear");
    assert_has(studio.model.prompt("chat"), "tea,9");

    page.press("button \"Rewind from message 3\"");
    page.press("button \"Rewind\"");
    page.no_longer_sees("Tea is dear");
    assert_eq!(page.value("document.querySelector('textarea').value"), "What is dear?");
    let export = String::from_utf8(page.download("link \"Export as TXT\"", "A fitting title.txt")).unwrap();
    assert_has(&export, "It is **written**");
    assert_lacks(&export, "dear");

    page.press("button \"Workspace\"");
    page.press("button \"Delete plan.docx\"");
    page.press("button \"Delete\"");
    page.no_longer_sees("Delete plan.docx");
    page.sees("Delete prices.csv");

    page.press("User menu");
    page.press("menuitem \"Sign out\"");
    page.sees("Sign in to FrontAgent Studio");
}

#[test]
fn a_reply_is_picked_up_after_a_reload_and_can_be_stopped() {
    let latch = Latch::default();
    let pieces = [
        json!({ "reasoning_content": "Let me see" }),
        json!({ "content": "Half" }),
        json!({ "content": " and half" }),
    ];
    let stalling = words(&["So far", " never"]).pausing_after("So far", &Latch::default());
    let studio = Studio::start(
        Database::Sqlite,
        [("chat", deltas(&pieces).pausing_after("Half", &latch)), ("chat", stalling), saying("In full")],
    );
    studio.register("ada");
    let mut page = Page::signed_in(&studio, "ada", "/");
    page.press("switch \"Thinking\"");
    page.enter("textarea", "Count");
    page.sees("Half");
    assert_eq!(studio.model.last("chat").body["reasoning_effort"], "medium");

    page.browser.call("browser_navigate", json!({ "url": "reload" }));
    assert_lacks(page.sees("Half"), "Let me see");
    latch.open();
    page.sees("Half and half");
    page.press("button \"Thought process\"");
    page.sees("Let me see");

    page.press("button \"Go on\"");
    page.sees("So far");
    page.press("button \"Stop\"");
    assert_has(page.sees("Stopped"), "So far");
    page.press("button \"Retry\"");
    let retried = page.sees("In full");
    assert_lacks(&retried, "So far");
    assert_eq!(page.value("document.querySelectorAll('article').length"), 4);
}

#[test]
fn a_double_click_sends_once_and_maths_is_typeset_while_prices_stay_text() {
    let latch = Latch::default();
    let maths =
        "\\(a_1 * b_2\\) and $x^2$ cost $5 and $10.\n\n\\[\nc\n=\n\n\\frac{1}{2}\n\\]\n\n$$E=mc^2$$\n\n`$y$`";
    let reply = words(&["Well: ", maths]).pausing_after("Well: ", &latch);
    let studio = Studio::start(Database::Sqlite, [("chat", reply)]);
    let chat = studio.register("ada").converse();
    let mut page = Page::signed_in(&studio, "ada", &format!("/c/{}", chat.id));
    page.fill("textarea", "Sums");
    page.browser.call("browser_click", json!({ "selector": "[aria-label=Send]", "double": true }));
    // On a fast server, the second click lands on Stop.
    page.wait_for("[aria-label=Stop]");
    page.value(
        "document.querySelector('[aria-label=Stop]').dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 2 }))",
    );
    latch.open();

    page.wait_for("[data-role=assistant][data-status=done] .katex");
    assert_eq!(chat.messages().len(), 2);
    assert_eq!(page.value("document.querySelectorAll('.katex').length"), 4);
    assert_eq!(page.value("document.querySelectorAll('.katex-display').length"), 2);
    let text = page.value("document.querySelector('.markdown').textContent").to_string();
    assert_has(&text, "cost $5 and $10.");
    assert_has(&text, "$y$");
    assert_eq!(page.value("document.fonts.load('1em KaTeX_Main').then((fonts) => fonts.length > 0)"), true);
}

#[test]
fn conversations_are_found_renamed_and_deleted_in_either_language() {
    let studio = Studio::start(Database::Sqlite, [saying("Pears"), saying("Plums")]);
    let ada = studio.register("ada");
    for title in ["Fruit", "Jam"] {
        let chat = ada.converse();
        ada.ok(&chat.line("PATCH "), json!({ "title": title }));
        chat.say("Name one");
    }
    let mut page = Page::signed_in(&studio, "ada", "/");
    page.fill("[type=search]", "pears");
    page.no_longer_sees("Jam");
    page.press("button \"Actions for Fruit\"");
    page.press("menuitem \"Rename\"");
    page.enter("[name=title]", "Orchard");
    page.sees("link \"Orchard\"");

    page.press("User menu");
    page.press("\"中文\"");
    page.browser.call("browser_navigate", json!({ "url": "reload" }));
    assert_lacks(page.sees("新对话"), "New chat");
    assert_eq!(page.value("document.documentElement.lang"), "zh-CN");
    page.press("button \"“Jam”的操作\"");
    page.press("menuitem \"删除\"");
    page.press("button \"删除\"");
    page.no_longer_sees("Jam");
    assert_eq!(ada.get("/api/conversations")["conversations"].as_array().unwrap().len(), 1);
    page.open("/c/gone");
    page.sees("该对话不存在");
}

#[test]
fn a_photo_too_large_for_a_model_is_sent_smaller() {
    let studio = Setup::new(Database::Sqlite, [saying("Noise")]).with("VISION", "on").start();
    studio.register("ada");
    let mut page = Page::signed_in(&studio, "ada", "/");
    let pasted_bytes = page.value(
        "async () => {
            const [canvas, pixels, clipboardData] = [new OffscreenCanvas(2600, 800), new ImageData(2600, 800), new DataTransfer()]
            pixels.data.forEach((_, at) => (pixels.data[at] = at % 4 === 3 ? 255 : Math.random() * 256))
            canvas.getContext('2d').putImageData(pixels, 0, 0)
            clipboardData.items.add(new File([await canvas.convertToBlob()], 'photo.png'))
            document.querySelector('textarea').dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
            return clipboardData.files[0].size
        }",
    );
    assert!(pasted_bytes.as_u64() > Some(5_000_000));
    page.enter("textarea", "What is this?");
    assert_has(page.sees("Noise"), "photo.jpg");
    assert!(studio.model.last("chat").body.to_string().contains("data:image/jpeg;base64,"));
}

#[test]
fn neither_a_lost_server_nor_a_crash_leaves_a_white_screen() {
    let studio = Studio::start(Database::Sqlite, [saying("Hello")]);
    let chat = studio.register("ada").converse();
    chat.say("Hi");
    let mut page = Page::signed_in(&studio, "ada", "/");
    page.sees("link \"A fitting title\"");
    drop(studio);
    page.enter("textarea", "Still there?");
    page.sees("reach the server");
    assert_eq!(page.value("document.querySelector('textarea').value"), "Still there?");

    page.value("void (window.fetch = async () => Response.json({ messages: [{ role: 'assistant' }] }))");
    page.press("link \"A fitting title\"");
    assert_has(page.sees("Something went wrong"), "button \"Reload the page\"");
}
