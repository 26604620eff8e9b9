//! What is found by clicking a page's controls.

use frontagent_testkit::{assert_has, assert_lacks};

use super::*;

#[test]
fn what_a_click_opens_is_seen_and_exploring_sends_nothing() {
    let cart = |panel: &str| {
        page(&format!(
            "<details><summary>More</summary><p id=a></p></details><script>a.textContent = {panel}</script>
<button aria-haspopup=menu onclick=\"fetch('/api/cart', {{ method: 'DELETE' }})\">Options</button>
<button aria-haspopup=dialog onclick=\"confirm('Sure?') && fetch('/gone')\">Reset</button>
<form method=post action=/api/pay><button aria-expanded=false>Pay</button></form>"
        ))
    };
    let project = app(&[("cart.html", &cart("'Free'"))]);
    project.write("cart.html", cart("`Tax: ${window.tax}`"));
    let problems = problems_at(&verify(&project).exits(1).json(), "/cart.html");
    assert_has(&problems, "After a click on");
    assert_has(&problems, "Tax: undefined");
    assert_lacks(&problems, "/gone");
    assert_eq!(writes(&project), "");
}

#[test]
fn a_select_whose_input_is_transparent_is_opened() {
    let select = |on_click: &str| {
        page(&format!(
            "<div onclick='{on_click}'>Small
<span style='opacity: 0'><input role=combobox aria-expanded=false aria-label=Size></span></div>"
        ))
    };
    let project = app(&[("cart.html", &select(""))]);
    project.write("cart.html", select("showSizes()"));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/cart.html"), "showSizes is not defined");
}

#[test]
fn controls_of_one_name_are_each_opened_if_other_code_renders_them() {
    let cards = |on_click: &str| {
        page(&format!(
            "<button>Edit</button><button onclick='{on_click}'>Edit</button><script>
document.querySelectorAll('button').forEach((button, line) => (button.__svelte_meta = {{ loc: {{ file: 'Card.svelte', line }} }}))</script>"
        ))
    };
    let project = app(&[("cart.html", &cards(""))]);
    project.write("cart.html", cards("edit()"));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/cart.html"), "\"Edit\" (2): Uncaught");
}

#[test]
fn a_menu_is_waited_for_whether_a_timer_or_frames_count_its_delay() {
    for wait in ["setTimeout(show, 200)", "count(performance.now() + 200)"] {
        let menu = |text: &str| {
            page(&format!(
                "<button onclick='{wait}'>Sizes</button><p id=menu hidden></p><script>
const show = () => Object.assign(menu, {{ hidden: false, textContent: {text} }})
const count = (end) => requestAnimationFrame((now) => (now < end ? count(end) : show()))
requestAnimationFrame(function spin() {{ requestAnimationFrame(spin) }})</script>"
            ))
        };
        let project = app(&[("cart.html", &menu("'Size 1'"))]);
        project.write("cart.html", menu("'Size ' + 0 / 0"));
        assert_has(problems_at(&verify(&project).exits(1).json(), "/cart.html"), "Size NaN");
    }
}

#[test]
fn a_fault_behind_a_click_is_new_though_the_page_and_another_dialog_have_old_ones_like_it() {
    let dialogs = |close: &str| {
        page(&format!(
            "<button class=menu></button>
<button popovertarget=a>Sort</button><div id=a popover>By price <button class=undo></button></div>
<button popovertarget=b>Filter</button><div id=b popover>By size <button class=close>{close}</button></div>"
        ))
    };
    let project = app(&[("cart.html", &dialogs("Close"))]);
    project.write("cart.html", dialogs(""));
    let problems = problems_at(&verify(&project).exits(1).json(), "/cart.html");
    assert_has(&problems, "<button class=\"close\">");
    assert_eq!(problems.lines().count(), 1, "{problems}");
}

#[test]
fn text_that_a_click_changes_in_place_is_read() {
    let prices = |months: &str| {
        page(&format!(
            "<button onclick='a.firstChild.data = `$${{10 * {months}}}`'>Yearly</button><p id=a>$10</p>"
        ))
    };
    let project = app(&[("cart.html", &prices("12"))]);
    project.write("cart.html", prices("window.months"));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/cart.html"), "$NaN");
}

#[test]
fn a_click_that_freezes_the_page_fails() {
    let project = app(&[("cart.html", &page("<button>Sizes</button>"))]);
    project.write("cart.html", page("<button onclick='for (;;);'>Sizes</button>"));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/cart.html"), "stops responding");
}

#[test]
fn a_click_that_leads_to_another_path_and_throws_fails() {
    let cart = page("<button onclick='go()'>Next</button><script src=/go.js></script>");
    let go = |rest: &str| format!("function go() {{\n  history.pushState(null, '', '/')\n  {rest}\n}}\n");
    let project = app(&[("cart.html", &cart), ("go.js", &go(""))]);
    project.write("go.js", go("null.step"));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/cart.html"), "reading 'step'");
}

#[test]
fn a_page_that_a_click_is_slow_to_lead_to_is_not_taken_for_what_the_click_opened() {
    let project = app(&[]);
    let slow_link = "<button onclick='go()'>Home</button><p id=a></p><script>function go() {
  let ticks = 0
  const timer = setInterval(() => {
    a.textContent = `Step ${(ticks += 1)}`
    if (ticks < 50) return
    clearInterval(timer)
    history.pushState(null, '', '/')
    document.body.innerHTML = '<h1>Shop</h1><button></button>'
  }, 30)
}</script>";
    project.write("cart.html", page(slow_link));
    assert_eq!(verify(&project).exits(0).json()["notes"], json!([]));
}

#[test]
fn a_control_that_leads_elsewhere_at_one_width_is_clicked_at_the_next() {
    let cart = |drawer: &str| {
        page(&format!("<button onclick='innerWidth > 500 ? location.assign(`/`) : {drawer}'>Sizes</button>"))
    };
    let project = app(&[("frontagent.toml", ""), ("cart.html", &cart("0"))]);
    // With more pages than browsers, one browser visits a page's widths in turn.
    for name in ["cart", "a", "b", "c"] {
        project.write(&format!("{name}.html"), cart("openDrawer()"));
    }
    assert_has(problems_at(&verify(&project).exits(1).json(), "/cart.html"), "openDrawer is not defined");
}

#[test]
fn a_page_whose_requests_never_stop_is_still_explored() {
    let cart = |text: &str| {
        page(&format!(
            "<button onclick='setTimeout(() => (a.textContent = {text}), 100)'>Sizes</button><p id=a></p>
<script>const poll = () => fetch('/api/stock').then(poll); poll()</script>"
        ))
    };
    let project = app(&[("cart.html", &cart("`Size 1`"))]);
    project.write("cart.html", cart("`Size ${0 / 0}`"));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/cart.html"), "Size NaN");
}

#[test]
fn the_layouts_controls_leave_room_for_the_pages_own_and_those_left_closed_are_counted() {
    let menus: String =
        ('a'..='r').map(|name| format!("<button aria-haspopup=menu>{name}</button>")).collect();
    let project = app(&[]);
    project.write(
        "users.html",
        page("<button onclick='addUser()'>Add</button>") + &format!("<nav>{menus}</nav>"),
    );
    project.write("table.html", page(&menus));
    let report = verify(&project).exits(1).json();
    assert_has(problems_at(&report, "/users.html"), "addUser is not defined");
    assert_has(report["notes"].to_string(), "so 2 were left closed");
}
