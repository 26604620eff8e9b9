//! The `[app]` table of `frontagent.toml`.

use frontagent_testkit::{assert_has, assert_lacks};

use super::*;

const PASSWORD: &str = "correct horse 42";
const SIGN_IN: &str = r#"[app]
widths = [800]
sign_in = [{ open = "/login.html" }, { type = "Password", env = "SHOP_PASSWORD" }, { click = "Enter" }, { expectUrl = "/account.html" }]
"#;

fn login(key: &str) -> String {
    page(&format!(
        "<label>Password <input id=a type=password></label>
<button onclick=\"localStorage.{key} = a.value; location = '/account.html'\">Enter</button>"
    ))
}

fn account(script: &str) -> String {
    page(&format!(
        "<h1>Account</h1><script>if (!localStorage.user) location = '/login.html'; else {{ {script} }}</script>"
    ))
}

#[test]
fn a_page_behind_a_sign_in_is_not_seen_until_the_settings_say_how_to_get_in() {
    let project = app(&[("login.html", &login("user")), ("account.html", &account(""))]);
    project.write("account.html", account("throw new Error(`No ${localStorage.user}`)"));
    let report = verify(&project).exits(3).json();
    assert_eq!(report["pagesNotSeen"][0]["route"], "/account.html");
    assert_has(report["pagesNotSeen"][0]["why"].to_string(), "`sign_in`");

    project.write("frontagent.toml", SIGN_IN);
    project.git("commit -qm Settings frontagent.toml");
    assert_has(detail(&verify(&project).exits(3).json(), "browser"), "SHOP_PASSWORD is not set");
    let finished =
        verify(&project).args(&["--html", "../report.html"]).env("SHOP_PASSWORD", PASSWORD).exits(1);
    assert_has(problems_at(&finished.json(), "/account.html"), "No <SHOP_PASSWORD>");
    assert_lacks([finished.stdout, finished.stderr, project.read("../report.html")].concat(), PASSWORD);
}

#[test]
fn a_change_that_breaks_the_sign_in_fails() {
    let project =
        app(&[("login.html", &login("user")), ("account.html", &account("")), ("frontagent.toml", SIGN_IN)]);
    project.write("login.html", login("user").replace("Enter", "Go"));
    let report = verify(&project).env("SHOP_PASSWORD", PASSWORD).exits(1).json();
    assert_has(detail(&report, "browser"), "Sign-in is broken");
    assert_eq!(paths(&report), ["/login.html"]);
}

#[test]
fn the_base_signs_in_by_its_own_steps() {
    let old_fault = account("console.error('Old')");
    let project =
        app(&[("login.html", &login("user")), ("account.html", &old_fault), ("frontagent.toml", SIGN_IN)]);
    project.write("login.html", login("user").replace("Enter", "Go"));
    project.write("frontagent.toml", SIGN_IN.replace("Enter", "Go"));
    verify(&project).env("SHOP_PASSWORD", PASSWORD).exits(0);
}

#[test]
fn a_page_that_newly_asks_to_sign_in_is_no_pass() {
    let project = app(&[("login.html", &login("user")), ("prices.html", &page("<h1>Prices</h1>"))]);
    project.write("prices.html", account(""));
    assert_has(
        detail(&verify(&project).args(&["--all"]).exits(3).json(), "browser"),
        "/prices.html was open to all",
    );
}

#[test]
fn saved_storage_signs_in_too() {
    let state = json!({ "cookies": [], "origins": [{ "origin": "http://localhost:3000", "localStorage": [{ "name": "user", "value": "a" }] }] });
    let project = app(&[
        ("login.html", &login("user")),
        ("account.html", &account("")),
        ("state.json", &format!("\u{feff}{state}")),
        ("frontagent.toml", "[app]\nwidths = [800]\nstorage_state = 'state.json'"),
    ]);
    project.write("account.html", account("null.a"));
    assert_has(problems_at(&verify(&project).exits(1).json(), "/account.html"), "TypeError");
}

#[test]
fn a_step_may_not_type_a_models_key() {
    let project = app(&[("frontagent.toml", &SIGN_IN.replace("SHOP_PASSWORD", "OPENAI_API_KEY"))]);
    assert_has(verify(&project).env("OPENAI_API_KEY", "sk-a").exits(2).stderr, "may not type OPENAI_API_KEY");
}

#[test]
fn a_standing_flow_must_hold_and_may_write() {
    let cart = |text: &str| {
        page(&format!(
            "<button onclick=\"fetch('/api/cart', {{ method: 'POST' }}); a.textContent = '{text}'\">Add</button><p id=a>Empty"
        ))
    };
    let settings = "[app]\nwidths = [800]\nflows.buy = [{ open = '/cart.html' }, { click = 'Add' }, { expect = '1 item' }]";
    let project = app(&[("cart.html", &cart("1 item")), ("frontagent.toml", settings)]);
    project.write("cart.html", cart("2 items"));
    assert_has(detail(&verify(&project).exits(1).json(), "browser"), "The flow `buy` is broken");
    assert_has(writes(&project), "POST /api/cart");
}

#[test]
fn routes_are_added_and_skipped_and_each_loosened_setting_is_named() {
    let project = app(&[("old.html", &page("<p>Old"))]);
    project.write(
        "frontagent.toml",
        "[app]\nwidths = [800]\nroutes = ['/?tab=2']\nskip_routes = ['/old*']\ntests = false",
    );
    let report = verify(&project).exits(0).json();
    assert!(paths(&report).contains(&"/?tab=2"), "{report:#}");
    assert_eq!(report["pagesNotSeen"], json!([{ "route": "/old.html", "why": "`skip_routes` names it" }]));
    assert_has(report["notes"].to_string(), "`skip_routes` now has /old*");
    assert_has(report["notes"].to_string(), "`tests` is switched off");

    project.write("frontagent.toml", "[app]\nwidth = 800");
    assert_has(verify(&project).exits(2).stderr, "frontagent.toml:2: unknown field `width`");
}

#[test]
fn init_offers_what_it_detects_and_changes_no_verdict() {
    let project = app(&[("login.html", &login("user"))]);
    std::fs::remove_file(project.path("frontagent.toml")).unwrap();
    let printed = project.frontagent(&["init", "--app"]).exits(0).stdout;
    project.frontagent(&["init"]).exits(0);
    assert_eq!(project.read("frontagent.toml"), printed);
    assert_has(&printed, "# dev = \"npm run dev\"");
    assert_has(&printed, "{ open = \"/login.html\" }");
    verify(&project).args(&["--only", "guard"]).exits(0);
}

#[test]
fn several_browsers_share_the_widths_and_the_sign_in_and_a_wrong_number_of_them_is_refused() {
    let state =
        json!({ "cookies": [{ "name": "user", "value": "ada", "domain": "localhost" }], "origins": [] });
    let project = app(&[
        ("frontagent.toml", "[app]\nstorage_state = 'user.json'\n"),
        ("user.json", &state.to_string()),
    ]);
    let wide_for_ada = "<p id=a>Shop</p><script>if (document.cookie) a.style.width = '600px'</script>";
    project.write("index.html", page(wide_for_ada));
    let report = verify(&project).env(BROWSERS, "2").exits(1).json();
    assert_eq!(check(&report, "browser")["problems"][0]["width"], 390);

    for wrong in ["0", "5", "two"] {
        assert_has(verify(&project).env(BROWSERS, wrong).exits(2).stderr, "must be from 1 to 4");
    }
}
