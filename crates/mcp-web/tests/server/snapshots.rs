use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_testkit::{assert_has, assert_lacks};
use serde_json::{Value, json};

use crate::{Web, reference};

in_each_browser!(
    a_page_is_read_while_it_reloads,
    a_script_that_reloads_the_page_still_gives_its_value,
    a_busy_page_that_reloads_is_read_once_it_has,
    three_views_of_a_page,
    a_long_table_is_folded_and_all_of_it_can_be_opened,
    a_reference_is_the_same_element_or_stale,
    a_reference_follows_its_item_in_rows_of_any_shape,
    drawn_controls_and_dialogs_read_as_a_person_sees_them,
    frames_and_shadow_roots_are_seen_and_clickable,
    photographs_the_viewport_the_page_or_an_element,
);

fn three_views_of_a_page(browser: &str) {
    let mut web = Web::start(browser);
    assert_has(web.refusal("get_page_structure", json!({})), "browser_navigate first");
    web.show(
        r#"<title>Shop</title><nav aria-label="Site"><a href="/cart"><img src="data:," alt="Cart"></a></nav>
        <main><h1>Lamps</h1><p hidden>Secret</p><p>Read <b>the</b> <a href="/terms">terms</a> first</p>
        <span aria-hidden="true">★★★</span>
        <form><label>Email <input required value="a@b.test" aria-describedby="why"></label><div id="why">For the receipt</div>
        <label for="pin">PIN</label><input id="pin" type="password" value="1234">
        <label><input type="checkbox" checked style="display:none">Gift</label>
        <select aria-label="Size"><option>S<option selected>M</select><button disabled>Buy</button></form>
        <details><summary>More</summary>Folded away</details>
        <ul><li>Desk lamp <button aria-pressed="true">Like</button></ul>
        <div style="cursor:pointer"><span>Open card</span></div>
        <table><tr><th>Item<th>Price<tr><td>A|B<td>$5</table></main>
        <script>setTimeout(() => document.querySelector('main').append('Loaded late'), 400)</script>"#,
    );
    let whole = web.client.call("get_page_structure", json!({}));
    assert_eq!(
        whole.text,
        r#"navigation "Site":
  link "Cart" ref=e1 to /cart
main:
  h1 "Lamps"
  Read the link "terms" ref=e2 to /terms first
  ★★★
  form:
    textbox "Email" value "a@b.test" required ref=e3
    For the receipt
    textbox "PIN" password filled ref=e4
    checkbox "Gift" checked ref=e5
    combobox "Size" value "M" of "S", "M" ref=e6
    button "Buy" disabled ref=e7
  button "More" collapsed ref=e8
  list:
    - Desk lamp button "Like" pressed ref=e9
  clickable "Open card" ref=e10
  table:
    Item|Price
    A\|B|$5
  Loaded late"#
    );
    assert_eq!(whole.typed["blank"], false);
    let tree = web.text("get_accessibility_tree", json!({}));
    assert_has(&tree, "required described as \"For the receipt\" ref=e3");
    assert_lacks(tree, "★");
    for (filter, listed) in [
        ("links", "link \"Cart\" ref=e1 to /cart\nlink \"terms\" ref=e2 to /terms"),
        ("desk", "button \"Like\" pressed ref=e9 in \"Desk lamp Like\""),
        ("checkbox", "checkbox \"Gift\" checked ref=e5"),
    ] {
        assert_eq!(web.text("get_interactive_elements", json!({ "filter": filter })), listed);
    }
    assert_lacks(web.text("get_page_structure", json!({ "selector": "nav" })), "Lamps");
    assert_has(
        web.refusal("get_page_structure", json!({ "selector": "[a=\"'); x('\"]" })),
        "Nothing matches",
    );
    assert_has(
        web.refusal("browser_click", json!({ "selector": "text=Buy" })),
        "neither CSS nor a reference",
    );

    assert_has(web.show("<div id='root'></div>"), "Nothing is visible");
    assert_eq!(web.client.call("get_page_structure", json!({})).typed["blank"], true);
}

fn a_long_table_is_folded_and_all_of_it_can_be_opened(browser: &str) {
    let mut web = Web::start(browser);
    let rows: String =
        (0..2000).map(|n| format!("<tr><td>Order-{n}-简<td>Shipped<td><button>View</button>")).collect();
    assert!(web.show(&format!("<table>{rows}</table><footer>The end</footer>")).len() < 7_000);
    let mut page = web.structure();
    assert_has(&page, "The end");
    let mut orders = Vec::new();
    loop {
        assert!(page.len() <= 41_000);
        orders.extend(
            page.split("Order-").skip(1).map(|row| row.split('-').next().unwrap().parse::<u32>().unwrap()),
        );
        let Some((_, fold)) = page.split_once("more folded") else { break };
        let offset = fold.split_once("offset ").unwrap().1.split(']').next().unwrap();
        page = web
            .text("get_page_structure", json!({ "selector": reference(fold, "selector"), "offset": offset }));
    }
    assert!(orders.into_iter().eq(0..2000));
    assert_has(web.click(&reference(&page, "Order-1999")), "Clicked button \"View\"");
}

fn a_reference_is_the_same_element_or_stale(browser: &str) {
    let mut web = Web::start(browser);
    // As a framework with index keys does it, the rows stay and their text moves.
    let html = r#"<button id="count" onclick="this.textContent = `Count ${++clicks}`">Count 0</button>
        <div id="box"><button onclick="box.innerHTML = box.innerHTML">Redraw</button></div>
        <ul><li><b>Apple</b><button>Drop</button><li><b>Pear</b><button>Drop</button><li><b>Plum</b><button>Drop</button></ul>
        <script>let clicks = 0; const rows = document.querySelector('ul').children
        for (const row of rows) row.lastChild.onclick = () => {
          const names = [...rows].filter((other) => other !== row).map((other) => other.firstChild.textContent)
          rows[rows.length - 1].remove()
          names.forEach((name, at) => (rows[at].firstChild.textContent = name))
        }</script>"#;
    let page = web.show(html);
    let [count, redraw, apple, pear] =
        ["Count", "Redraw", "Apple", "Pear"].map(|label| reference(&page, label));
    web.click(&count);
    assert_has(web.click(&count), &format!("new: button \"Count 2\" {count}"));
    web.click(&redraw);
    let dropped = web.click(&apple);
    for stale in [&redraw, &apple, &pear] {
        assert_has(web.refusal("browser_click", json!({ "selector": stale })), "is stale");
    }
    assert_has(web.click(&reference(&dropped, "Plum")), "Plum");
    assert_eq!(web.value("document.querySelector('ul').textContent"), "PearDrop");

    web.show(html);
    assert_has(web.refusal("browser_click", json!({ "selector": count })), "is stale");
    web.text("browser_close", json!({}));
    web.show(html);
    assert_has(web.refusal("browser_click", json!({ "selector": count })), "is stale");
}

fn frames_and_shadow_roots_are_seen_and_clickable(browser: &str) {
    let mut web = Web::start(browser);
    let button = |name: &str| format!("<button id={name} onclick='this.textContent += 1'>{name}</button>");
    web.project
        .write("near.html", format!("{}<iframe srcdoc=\"{}\"></iframe>", button("near"), button("deep")));
    web.project.write(
        "far.html",
        format!("<input aria-label=Card><div style='height:500px'></div>{}", button("far")),
    );
    let page = web.show(&format!(
        "<div id=host>slotted</div><iframe title=Near src=near.html height=300></iframe><div style='height:2000px'></div>\
         <iframe src='{}/far.html' style='margin:90px;border:7px solid'></iframe>\
         <script>host.attachShadow({{ mode: 'closed' }}).innerHTML = \"<slot></slot>{}\"</script>",
        web.site.other_origin(),
        button("shade")
    ));
    assert_has(&page, "slotted");
    for name in ["shade", "near", "deep", "far"] {
        assert_has(web.click(&reference(&page, &format!("\"{name}\""))), &format!("new: button \"{name}1\""));
        assert_has(web.click(&format!("#{name}")), &format!("\"{name}11\""));
    }
    assert_has(web.text("browser_type", json!({ "selector": "input", "text": "4242" })), "value \"4242\"");
    assert_eq!(web.text("get_interactive_elements", json!({ "filter": "buttons" })).lines().count(), 4);
    assert_eq!(web.client.call("browser_screenshot", json!({ "selector": "#far" })).images.len(), 1);
}

fn photographs_the_viewport_the_page_or_an_element(browser: &str) {
    let mut web = Web::start(browser);
    web.show("<html style='scrollbar-width:none'><body style='margin:0;height:20000px'><div style='width:120px;height:40px;background:red'></div>");
    let sizes = |web: &mut Web, arguments: Value| -> Vec<[u32; 2]> {
        let size = |image: &Value| {
            let png = BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap();
            assert_eq!(&png[1..4], b"PNG");
            [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
        };
        web.client.call("browser_screenshot", arguments).images.iter().map(size).collect()
    };
    assert_eq!(sizes(&mut web, json!({})), [[1280, 800]]);
    assert_eq!(sizes(&mut web, json!({ "selector": "div" })), [[120, 40]]);
    web.text("browser_resize", json!({ "width": 375, "height": 667 }));
    assert_eq!(web.value("[innerWidth, innerHeight]"), json!([375, 667]));
    assert_eq!(sizes(&mut web, json!({ "fullPage": true })), [[375, 7900], [375, 7900], [375, 4200]]);
}

fn a_reference_follows_its_item_in_rows_of_any_shape(browser: &str) {
    let mut web = Web::start(browser);
    let second = |web: &mut Web| {
        reference(
            web.text("get_interactive_elements", json!({ "filter": "buttons" })).lines().nth(1).unwrap(),
            "",
        )
    };
    for row in [
        "<div class=card><div class=flex><b>NAME</b></div><div class=flex><b><button>Go</button></b></div></div>",
        "<li><b>NAME</b><ul><li><button>Go</button></li></ul></li>",
        "<div><input value=NAME><button>Go</button></div>",
    ] {
        web.show(&format!(
            "<main>{}</main>",
            ["Ann", "Bob", "Cyd"].map(|name| row.replace("NAME", name)).concat()
        ));
        let bob = second(&mut web);
        web.value(
            "const cells = [...document.querySelectorAll('input, b:not(:has(*))')], key = cells[0].value ? 'value' : 'textContent'
            cells[0][key] = 'Bob'; cells[1][key] = 'Cyd'; document.querySelector('main').lastChild.remove()",
        );
        assert_has(web.refusal("browser_click", json!({ "selector": bob })), "is stale");
    }
    let row = |name: &str| {
        format!("<tr><td>{name}<td><i>1.25</i><td><button onclick=\"this.textContent='Held'\">Buy</button>")
    };
    web.show(&format!("<table>{}</table>", ["Oak", "Elm", "Ash"].map(row).concat()));
    let elm = second(&mut web);
    web.value("document.querySelectorAll('i').forEach((price, at) => (price.textContent = 37.5 + at))");
    web.click(&elm);
    assert_has(web.click(&elm), "Held");
}

fn drawn_controls_and_dialogs_read_as_a_person_sees_them(browser: &str) {
    let mut web = Web::start(browser);
    web.show(
        "<button role=switch id=mail aria-checked=true></button><input type=checkbox aria-hidden=true style=opacity:0>\
         <label for=mail>Mail me</label><p><del>$20</del> $10<div style='height:0;overflow:hidden'><button>Shut</button></div>",
    );
    assert_eq!(web.structure(), "switch \"Mail me\" checked ref=e1\n~~$20~~ $10");
    let crowded = web
        .show(&format!("{}<dialog open><button>Agree</button></dialog>", "<p>Some text here".repeat(1000)));
    assert_has(crowded, "dialog:\n  button \"Agree\"");
}

fn a_page_is_read_while_it_reloads(browser: &str) {
    let mut web = Web::start(browser);
    web.show(
        "<p>Here</p><script>if (sessionStorage.left-- > 0) setTimeout(() => location.reload(), 20)
        else if (sessionStorage.left < 0) document.querySelector('p').className = 'rested'</script>",
    );
    let views = ["get_page_structure", "get_accessibility_tree", "get_interactive_elements"];
    for (reloads, tools) in
        [(25, views.repeat(20)), (5, vec!["browser_screenshot"; 10]), (5, vec!["audit_page"; 5])]
    {
        let start = format!(
            "sessionStorage.left = {reloads}; document.querySelector('p').className = ''; void setTimeout(() => location.reload(), 200)"
        );
        web.text("browser_evaluate", json!({ "expression": start }));
        tools.iter().for_each(|tool| assert_lacks(web.text(tool, json!({})), "NOT CHECKED"));
        let rests = json!({ "selector": "p.rested", "timeout": 60_000 });
        web.text("browser_wait_for_selector", rests);
        assert_has(web.structure(), "Here");
    }
}

fn a_busy_page_that_reloads_is_read_once_it_has(browser: &str) {
    let mut web = Web::start(browser);
    web.show("<p>Here</p>");
    let busy = "void setTimeout(() => { location.reload(); for (const end = Date.now() + 7000; Date.now() < end;); }, 1000)";
    for tool in ["get_page_structure", "browser_screenshot"] {
        web.text("browser_evaluate", json!({ "expression": busy }));
        std::thread::sleep(std::time::Duration::from_millis(1500));
        web.text(tool, json!({}));
        assert_has(web.text("browser_wait_for_selector", json!({ "selector": "p" })), "Here");
    }
}

fn a_script_that_reloads_the_page_still_gives_its_value(browser: &str) {
    let mut web = Web::start(browser);
    web.show("<p>Here</p>");
    let leave =
        "location.reload(); setTimeout(() => { for (const end = Date.now() + 300; Date.now() < end;); }); 7";
    for _ in 0..5 {
        assert_eq!(web.text("browser_evaluate", json!({ "expression": leave })), "7");
        web.text("browser_wait_for_selector", json!({ "selector": "p" }));
    }
}
