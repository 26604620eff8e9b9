//! Pages that were opened, and yet not seen.

use frontagent_testkit::assert_has;

use super::*;

#[test]
fn a_page_that_gets_an_error_with_no_body_is_not_taken_for_a_sign_in() {
    let project = app(&[("cart.html", &page("<p>Cart"))]);
    let failing = "if (url === '/cart.html') return response.writeHead(500).end()\n  const path =";
    project.write("serve.js", SERVER.replace("const path =", failing));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/cart.html"), "(500)");
}

#[test]
fn a_page_that_the_server_refuses_on_both_sides_was_not_seen() {
    for status in [403, 404, 500] {
        let refusing = format!(
            "if (url === '/cart.html') return response.writeHead({status}).end('No')\n  const path ="
        );
        let server = SERVER.replace("const path =", &refusing);
        let project = app(&[("cart.html", &page("<p>Cart")), ("serve.js", &server)]);
        project.write("cart.html", page("<p>Your cart"));
        let report = verify(&project).exits(3).json();
        assert_has(detail(&report, "browser"), &format!("the server answers it with {status}"));
    }
}

#[test]
fn an_api_that_is_down_is_a_note_unless_the_page_needs_it() {
    let api = format!("http://127.0.0.1:{}", frontagent_testkit::free_port());
    let orders = |title: &str, otherwise: &str| {
        page(&format!(
            "<h1>{title}</h1><p id=a></p><script>fetch('{api}/orders').then(() => 'None', () => '{otherwise}').then((text) => (a.textContent = text))</script>"
        ))
    };
    let project = app(&[("a.html", &orders("Orders", "Offline"))]);
    project.write("a.html", orders("Your orders", "Offline"));
    assert_has(
        verify(&project).exits(0).json()["notes"].to_string(),
        &format!("the API at {api} can't be reached"),
    );

    project.write("a.html", orders("Your orders", "Failed to load"));
    assert_has(detail(&verify(&project).exits(3).json(), "browser"), "`mocks`");
    project.write(
        "frontagent.toml",
        format!("[app]\nwidths = [800]\nmocks = [{{ mock = 'GET {api}/*', json = [] }}]"),
    );
    verify(&project).exits(0);
}

#[test]
fn a_request_that_the_change_has_an_api_refuse_is_not_taken_for_an_api_that_is_down() {
    let allowing = "response.setHeader('access-control-allow-origin', '*')\n  const path =";
    let api = format!("http://127.0.0.1:{}", frontagent_testkit::free_port());
    // The first server to start also listens as the API.
    let listening = format!(
        "createServer(server.listeners('request')[0]).on('error', () => {{}}).listen(new URL('{api}').port, '127.0.0.1')\n"
    );
    let server = SERVER.replace("const path =", allowing) + &listening;
    let orders = |options: &str| {
        page(&format!(
            "<h1>Orders</h1><script>fetch('{api}/api/orders', {options}).catch(console.error)</script>"
        ))
    };
    for options in ["{ credentials: 'include' }", "{ headers: { 'x-shop': '1' } }"] {
        let project = app(&[("a.html", &orders("{}")), ("serve.js", &server)]);
        project.write("a.html", orders(options));
        assert_has(problems_at(&verify(&project).exits(1).json(), "/a.html"), "CORS");
    }
}

#[test]
fn a_page_that_shows_another_in_its_place_was_not_seen() {
    let form = "<h1>Sign in</h1><label>Password <input type=password></label>";
    for (instead, why) in
        [(form, "`sign_in`"), ("<script>location.replace('/')</script>", "it only leads to /")]
    {
        let checkout = |script: &str| page(&format!("{instead}<script>if (window.user) {script}</script>"));
        let project = app(&[("checkout.html", &checkout("0"))]);
        project.write("checkout.html", checkout("null.total"));
        assert_has(detail(&verify(&project).exits(3).json(), "browser"), why);

        project.write("../steps.json", r#"[{ "expect": "Shop" }]"#);
        verify(&project).args(&["--steps", "../steps.json"]).exits(3);
    }
}

#[test]
fn a_page_that_is_empty_while_its_api_is_down_was_not_seen() {
    let api = format!("http://127.0.0.1:{}", frontagent_testkit::free_port());
    let orders = |body: &str| {
        page(&format!("{body}<script>fetch('{api}/orders').catch(() => {{}})</script>"))
            + "<footer>Shop</footer>"
    };
    let project = app(&[("a.html", &orders("<h1>Orders</h1>"))]);
    project.write("a.html", orders(""));
    assert_has(detail(&verify(&project).exits(3).json(), "browser"), "`mocks`");
}

/// It answers every unknown path with a page, as the dev server of a single-page app does.
fn server_with_no_api() -> String {
    SERVER
        .replace("path.startsWith('/api/')", "false")
        .replace("void (response.statusCode = 404)", &format!("`{}`", page("<h1>Shop</h1>")))
}

fn orders_page(title: &str, otherwise: &str) -> String {
    let load =
        "fetch('/api/orders').then((response) => response.json()).then((orders) => `${orders.length} orders`";
    page(&format!(
        "<h1>{title}</h1><p id=a></p><script>{load}, () => '{otherwise}').then((text) => (a.textContent = text))</script>"
    ))
}

#[test]
fn a_page_sent_in_place_of_data_fails_a_new_request_and_is_an_absent_api_for_an_old_one() {
    let project = app(&[("serve.js", &server_with_no_api()), ("a.html", &page("<h1>Orders</h1>"))]);
    project.write("a.html", orders_page("Orders", ""));
    let problems = problems_at(&verify(&project).exits(1).json(), "/a.html");
    assert_has(problems, "Failed to load /api/orders (no API answered");

    project.commit();
    project.write("a.html", orders_page("Your orders", ""));
    assert_has(verify(&project).exits(0).json()["notes"].to_string(), "the API at /api can't be reached");
    project.write("a.html", orders_page("Your orders", "Failed to load"));
    assert_has(detail(&verify(&project).exits(3).json(), "browser"), "`mocks`");
}

#[test]
fn a_page_whose_api_is_absent_is_seen_through_steps_that_mock_it() {
    let project = app(&[("serve.js", &server_with_no_api()), ("a.html", &page("<h1>Orders</h1>"))]);
    project.write("a.html", orders_page("Orders", "Failed to load"));
    let with_steps = |path: &str, text: &str| {
        let steps =
            json!([{ "mock": "GET /api/orders*", "json": [1, 2] }, { "open": path }, { "expect": text }]);
        project.write("../steps.json", steps.to_string());
        verify(&project).args(&["--steps", "../steps.json"])
    };
    let report = with_steps("/a.html", "2 orders").exits(0).json();
    assert_has(report["notes"].to_string(), "/a.html was seen only with the steps' mocks");
    with_steps("/", "Shop").exits(3);
}
