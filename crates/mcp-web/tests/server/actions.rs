use frontagent_testkit::{Project, assert_has, assert_lacks};
use serde_json::json;

use crate::{Web, dev_server, reference};

in_each_browser!(
    an_action_waits_for_its_element_and_then_for_the_page,
    a_form_can_be_filled_in,
    the_mouse_clicks_and_drags_at_points,
    typing_replaces_the_state_of_a_controlled_input,
    typing_replaces_the_text_of_a_rich_text_editor,
    a_dialog_or_a_new_tab_is_reported_at_once,
    scripts_give_their_value_or_their_error,
);

fn an_action_waits_for_its_element_and_then_for_the_page(browser: &str) {
    let mut web = Web::start(browser);
    web.project.write("stock.html", "12 in stock");
    web.project.write("next.html", "<title>Next</title><h1>Second page</h1>");
    web.show(
        r#"<style>#menu + p { display: none } #menu:hover + p { display: block }</style>
        <output id="out"></output><div id="menu">Menu</div><p>Sale</p>
        <button id="late" disabled onclick="out.value = 'pressed'">Late</button>
        <button id="ask" onclick="setTimeout(async () => (out.value = await (await fetch('stock.html?slow')).text()), 300)">Ask</button>
        <button id="fail" onclick="missing()" ondblclick="out.value = 'twice'" oncontextmenu="out.value = 'menu'; return false">Fail</button>
        <div style="position:relative"><button id="under">Under</button><div id="veil" style="position:absolute;inset:0"></div></div>
        <div id="panel" style="height:100px;overflow:auto"><div style="height:1000px">Long</div></div>
        <a href="next.html?slow" style="display:block;margin-top:3000px">Next</a>
        <script>(function poll() { setTimeout(poll, 100) })()</script>"#,
    );
    web.value("setTimeout(() => (late.disabled = false), 1200)");
    assert_has(web.click("#late"), "new: pressed");
    let asked = web.click("#ask");
    assert_has(&asked, "new: 12 in stock\ngone: pressed");
    assert_lacks(asked, "still busy");
    for _ in 0..2 {
        assert_has(web.click("#fail"), "error: Uncaught ReferenceError: missing is not defined");
    }
    assert_has(web.text("browser_click", json!({ "selector": "#fail", "double": true })), "new: twice");
    assert_has(web.text("browser_click", json!({ "selector": "#fail", "right": true })), "new: menu");
    let hovered = web.text("browser_hover", json!({ "selector": "#menu" }));
    assert_eq!(hovered, "Hovering over div#menu \"Menu\".\nnew: Sale");
    assert_has(web.refusal("browser_click", json!({ "selector": "#under" })), "is covered by div#veil");

    let waiting = web.client.begin("browser_wait_for_selector", json!({ "selector": "#veil", "gone": true }));
    web.value("veil.remove()");
    assert_has(web.client.finish(waiting).text, "#veil is gone");
    web.value("setTimeout(() => (out.className = 'ready'), 1200)");
    assert_has(web.text("browser_wait_for_selector", json!({ "selector": ".ready" })), "Found status");
    assert_has(
        web.refusal("browser_wait_for_selector", json!({ "selector": ".never", "timeout": 100 })),
        "after 100 ms",
    );

    web.text("browser_scroll", json!({ "direction": "down", "amount": 300 }));
    assert_has(
        web.text("browser_scroll", json!({ "direction": "bottom", "selector": "#panel" })),
        "900 of 900",
    );
    assert_eq!(web.value("[scrollY, panel.scrollTop]"), json!([300, 900]));
    let moved = web.click("a");
    assert_has(&moved, "next.html?slow, titled \"Next\"\nh1 \"Second page\"");
    assert_has(web.open("back").text, "button \"Late\"");
    assert_has(web.open("forward").text, "Second page");
    web.project.write("next.html", "Edited");
    assert_has(web.open("reload").text, "Edited");
}

fn a_form_can_be_filled_in(browser: &str) {
    let mut web = Web::start(browser);
    web.project.write("photos/a b.txt", "hello");
    web.project.write("../secret.txt", "secret");
    web.project.link("leak.txt", "../secret.txt");
    let page = web.show(
        r#"<form onsubmit="sent = Object.fromEntries(new FormData(this)); return false">
        <input name="name" value="old"><input name="day" type="date"><input name="count" type="number" value="3">
        <textarea name="note">old</textarea><select name="size"><option value="s">Small<option value="l">Large</select>
        <label><input type="checkbox" name="gift" style="position:absolute;width:1px;height:1px;clip:rect(0,0,0,0)">Gift</label>
        <button>Send</button></form><label>Photo<input type="file" hidden></label><div contenteditable>old <b>text</b></div>"#,
    );
    for (selector, text) in [
        ("[name=day]", "2030-01-31"),
        ("[name=count]", ""),
        ("textarea", "a\n\t😀 \u{e007}"),
        ("[contenteditable]", "new"),
    ] {
        web.text("browser_type", json!({ "selector": selector, "text": text }));
    }
    assert_has(
        web.refusal("browser_type", json!({ "selector": "[name=day]", "text": "Friday" })),
        "2030-01-31",
    );
    assert_has(
        web.text("browser_select", json!({ "selector": "select", "values": "large" })),
        "value \"Large\"",
    );
    assert_has(web.click(&reference(&page, "\"Gift\"")), "checked");
    web.text("browser_type", json!({ "selector": "[name=name]", "text": "Ada" }));
    web.text("browser_press_key", json!({ "key": "Backspace" }));
    web.text("browser_press_key", json!({ "key": "Shift+x" }));
    assert_has(
        web.text("browser_press_key", json!({ "key": "Shift+Tab", "selector": "select" })),
        "focus is on textbox",
    );
    web.text("browser_press_key", json!({ "key": "Enter", "selector": "[name=name]" }));
    let sent = json!({ "name": "AdX", "day": "2030-01-31", "count": "", "note": "a\n\t😀 \u{e007}", "size": "l", "gift": "on" });
    assert_eq!(web.value("sent"), sent);
    web.text("browser_type", json!({ "selector": "[name=name]", "text": "Bo", "submit": true }));
    assert_eq!(web.value("[sent.name, document.querySelector('div').textContent]"), json!(["Bo", "new"]));
    assert_has(web.refusal("browser_press_key", json!({ "key": "hello" })), "There is no key");

    let photo = reference(&page, "file input \"Photo\"");
    web.text("browser_upload", json!({ "selector": photo, "paths": ["photos/a b.txt"] }));
    assert_eq!(web.value("document.querySelector('[type=file]').files[0].text()"), "hello");
    for outside in ["../secret.txt", "leak.txt"] {
        assert_has(
            web.refusal("browser_upload", json!({ "selector": photo, "paths": [outside] })),
            "outside the root",
        );
    }
}

fn typing_replaces_the_state_of_a_controlled_input(browser: &str) {
    let mut web = Web::in_project(Project::shop(), browser);
    web.project.write(
        "src/App.tsx",
        "import { useState } from 'react'\nexport function App() {\n  const [name, setName] = useState('old')\n  \
         return <><input value={name} onChange={(e) => setName(e.target.value.trim())} /><h1>[{name}]</h1></>\n}\n",
    );
    let (_server, url) = dev_server(&web.project, "npm run dev");
    web.open(&url);
    for text in ["Ada Lovelace 简 <b>", "", "x"] {
        let typed = web.text("browser_type", json!({ "selector": "input", "text": text }));
        assert_has(typed, &format!("h1 \"[{text}]\""));
    }
    assert_has(
        web.text("browser_type", json!({ "selector": "input", "text": " y " })),
        "The page made it \"y\"",
    );
}

fn a_dialog_or_a_new_tab_is_reported_at_once(browser: &str) {
    let mut web = Web::start(browser);
    web.project.write("help.html", "<h1>Help</h1><button onclick='window.close()'>Done</button>");
    let page = web.show(
        r#"<output id="out"></output><button id="drop" onclick="out.value = confirm('Delete it?')">Drop</button>
        <button id="ask" onclick="setTimeout(() => (out.value = prompt('Name?')), 50)">Ask</button>
        <a href="help.html" target="_blank">Help</a><button id="pop" onclick="window.open('help.html')">Pop</button>"#,
    );
    for accept in [true, false] {
        assert_has(web.click("#drop"), "confirm(\"Delete it?\")");
        assert_has(web.refusal("get_page_structure", json!({})), "browser_dialog");
        assert_has(web.text("browser_dialog", json!({ "accept": accept })), &format!("new: {accept}"));
    }
    assert_has(web.click("#ask"), "A dialog is open, prompt(");
    assert_has(web.text("browser_dialog", json!({ "accept": true, "text": "Ada" })), "new: Ada");
    assert_has(web.refusal("browser_dialog", json!({ "accept": true })), "No dialog is open");

    assert_has(web.click("a"), "A new tab opened");
    assert_has(web.text("browser_tabs", json!({ "action": "select", "index": 1 })), "(current)");
    web.text("browser_wait_for_selector", json!({ "selector": "h1" }));
    assert_has(web.refusal("browser_click", json!({ "selector": reference(&page, "Drop") })), "another tab");
    assert_eq!(web.text("browser_tabs", json!({ "action": "close" })).lines().count(), 1);
    web.click("#pop");
    web.text("browser_tabs", json!({ "action": "select", "index": 1 }));
    assert_has(web.click("h1 + button"), "Its tab closed");
    let help = format!("{}/help.html", web.site.origin);
    assert_has(web.text("browser_tabs", json!({ "action": "new", "url": help })), "help.html (current)");

    assert_has(web.show("<script>alert('Hi')</script>Behind"), "alert(\"Hi\")");
    assert_has(web.text("browser_dialog", json!({ "accept": true })), "Behind");
    web.show("<script>alert('Hi')</script>");
    web.show("<button onclick='onbeforeunload = (event) => event.preventDefault()'>Edit</button>");
    web.click("button");
    assert_has(web.show("Left"), "Left");

    web.show("<a href=help.html download=help.txt>Save</a><input type=file hidden id=file><button onclick=file.click()>Pick</button>");
    assert_has(web.click("button"), "Use browser_upload");
    assert_has(web.click("a"), "A download began, named \"help.txt\"");
}

fn scripts_give_their_value_or_their_error(browser: &str) {
    let mut web = Web::start(browser);
    web.show("<meta http-equiv=Content-Security-Policy content=\"script-src 'none'\"><title>T</title><p id=a>Hi</p>");
    for (expression, value) in [
        ("1 + 1;", json!(2)),
        ("{ a: [1, null], b: new Map([[1, 2]]) }", json!({ "a": [1, null], "b": [[1, 2]] })),
        ("() => document.title // its name", json!("T")),
        ("await Promise.resolve('later')", json!("later")),
        ("var loop = {}; loop.self = loop; loop", json!({ "self": "[circular]" })),
        ("const n = await 2; return n * 2", json!(4)),
        ("document.querySelector('p')", json!("<p id=\"a\">Hi</p>")),
    ] {
        assert_eq!(web.value(expression), value, "{expression}");
    }
    assert_has(
        web.refusal("browser_evaluate", json!({ "expression": "nothing.here" })),
        "nothing is not defined",
    );
    assert_has(web.refusal("browser_evaluate", json!({ "expression": "1 +" })), "SyntaxError");
    web.refusal(
        "browser_evaluate",
        json!({ "expression": "(window.runs = (window.runs ?? 0) + 1, document.querySelector('['))" }),
    );
    assert_eq!(web.value("runs"), 1);
    assert_has(
        web.text("browser_evaluate", json!({ "expression": "'x'.repeat(1e6)" })),
        "Return a smaller part",
    );
}

fn the_mouse_clicks_and_drags_at_points(browser: &str) {
    let mut web = Web::start(browser);
    web.show(
        r#"<body style="margin:0"><canvas id="pad"></canvas><script>
        const heard = []
        pad.onpointerdown = pad.onpointerup = pad.onpointermove = (e) => heard.push(`${e.type.slice(7)} ${e.x},${e.y}`)
        </script>"#,
    );
    assert_has(web.text("browser_mouse", json!({ "x": 5, "y": 6 })), "Clicked at 5, 6");
    web.text("browser_mouse", json!({ "action": "drag", "x": 10, "y": 20, "toX": 100, "toY": 50 }));
    let heard = web.value("heard.join(' ')").to_string();
    for part in ["down 5,6 up 5,6", "down 10,20 move", "move 100,50 up 100,50"] {
        assert_has(&heard, part);
    }
    assert_has(
        web.refusal("browser_mouse", json!({ "action": "drag", "x": 1, "y": 1 })),
        "needs toX and toY",
    );
}

fn typing_replaces_the_text_of_a_rich_text_editor(browser: &str) {
    let editor = "import { registerRichText } from '@lexical/rich-text'
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical'
const editor = createEditor({ onError: console.error })
editor.setRootElement(document.querySelector('#note'))
registerRichText(editor)
editor.update(() => {
  for (const text of ['Dear', 'Ada']) $getRoot().append($createParagraphNode().append($createTextNode(text)))
})
locked.addEventListener('beforeinput', (event) => event.preventDefault())
window.stored = () => editor.getEditorState().read(() => $getRoot().getTextContent())";
    let project = Project::with(&[
        ("package.json", r#"{ "type": "module" }"#),
        ("vite.config.js", "export default { cacheDir: '.cache' }"),
        (
            "index.html",
            "<div id=note contenteditable></div><div id=locked contenteditable>Fixed</div>\
             <script type=module src=main.js></script>",
        ),
        ("main.js", editor),
    ]);
    project.link_test_packages();
    let mut web = Web::in_project(project, browser);
    let (_server, url) = dev_server(&web.project, "node_modules/.bin/vite --port 0");
    web.open(&url);
    web.text("browser_wait_for_selector", json!({ "selector": "#note p", "timeout": 60_000 }));
    for text in ["Hello there", "", "Again"] {
        web.text("browser_type", json!({ "selector": "#note", "text": text }));
        assert_eq!(web.value("stored()"), text);
    }
    assert_has(web.refusal("browser_type", json!({ "selector": "#locked", "text": "New" })), "did not take");
}
