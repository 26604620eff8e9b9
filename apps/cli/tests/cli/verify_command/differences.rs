//! What looks different from the base, and what only seems to.

use frontagent_testkit::assert_has;

use super::*;

#[test]
fn a_difference_is_told_in_words_and_fails_only_with_same() {
    let noise = "<p id=a></p><script>a.textContent = `${Date.now()} ${Math.random()}`</script>
<style>@keyframes turn { to { rotate: 1turn } }</style><p style='animation: turn 1s infinite; width: 9em'>Turning</p>";
    let cart = |style: &str| page(&format!("<h1 style='{style}'>Cart</h1>{noise}"));
    let project = app(&[("cart.html", &cart("font-weight: 700"))]);
    project.write("cart.html", cart("font-weight: bold"));
    assert_eq!(verify(&project).args(&["--same"]).exits(0).json()["pages"][0]["changed"], false);

    project.write("cart.html", cart("font-weight: 400"));
    assert_has(verify(&project).exits(0).json()["pages"][0]["changes"].to_string(), "lighter");
    assert_has(problems_at(&verify(&project).args(&["--same"]).exits(1).json(), "/cart.html"), "lighter");
}

#[test]
fn an_animation_that_the_screenshot_starts_again_is_no_difference() {
    let tall = "<style>@keyframes turn { to { rotate: 1turn } } main { height: 3000px }
@media (max-width: 300px), (min-height: 2000px) { p { animation-name: none !important } b { animation-name: turn !important } }</style>
<p style='animation: turn 1s infinite; width: 9em'>Turning</p><b style='display: block; animation: none 1s infinite'>Too</b>";
    let project = app(&[("cart.html", &page(tall))]);
    project.write("cart.html", page(&format!("{tall}<!-- The same. -->")));
    let report = verify(&project).args(&["--same"]).exits(0).json();
    assert_eq!(report["pages"][0]["changed"], false);
}

#[test]
fn the_screenshot_does_not_catch_a_layout_as_it_slides_back() {
    let tall =
        "<style>body { margin: 0 } p { margin: 0; height: 3000px; background: #00f; transition: margin 20s }
@media (min-width: 300px) { p { margin-left: 200px } }</style><p></p>Shop";
    let project = app(&[]);
    project.write("index.html", page(tall));
    let report = verify(&project).exits(0).json();
    for view in report["pages"][0]["views"].as_array().unwrap() {
        let picture = image::open(view["after"].as_str().unwrap()).unwrap().into_rgb8();
        let is_blue = |x| picture.get_pixel(x, 400).0 == [0, 0, 255];
        assert!(!is_blue(198) && is_blue(202), "{view}");
    }
}

#[test]
fn a_page_does_not_hear_the_screenshot_resize_it() {
    let project = app(&[]);
    let tall = "<p style='height: 3000px'>Shop<script>onresize = () => console.error('Resized')</script>";
    project.write("index.html", page(tall));
    assert_eq!(verify(&project).exits(0).json()["notes"], json!([]));
}

#[test]
fn a_change_is_found_in_a_part_that_one_visit_came_too_early_for() {
    // The page counts its loads in a database, which outlives a visit.
    let late = |missed_load: u8| {
        page(&format!(
            "<h1>Sales</h1><script>let isCounted = false
const keepBusy = (delay) => isCounted || setTimeout(keepBusy, delay, delay + 1)
keepBusy(20)
indexedDB.databases().then(({{ length }}) => {{
  indexedDB.open(`load ${{length}}`).onsuccess = () => (isCounted = true)
  if (length !== {missed_load}) document.body.insertAdjacentHTML('beforeend', `<p>Total ${{2 * 3}}</p>`)
}})</script>"
        ))
    };
    for missed_load in [0, 1, 3] {
        let project = app(&[("cart.html", &page("<h1>Sales</h1></main><p>Total 5</p>"))]);
        project.write("cart.html", late(missed_load));
        let report = verify(&project).args(&["--same"]).exits(1).json();
        assert_has(problems_at(&report, "/cart.html"), r#"now reads "Total 6""#);
    }
}

#[test]
fn a_page_that_was_not_compared_is_never_called_the_same() {
    let project = app(&[("serve.js", "process.exit(1)")]);
    project.write("serve.js", SERVER);
    let told = project.frontagent(&["verify"]).exits(0);
    assert_has(told.stdout + &told.stderr, "Seen /");
    let report = verify(&project).args(&["--same"]).exits(3).json();
    assert_has(detail(&report, "browser"), "the base's can't be opened");

    // This base is served, and drops the connection for one page.
    let dropping =
        SERVER.replace("const path =", "if (url === '/cart.html') return response.destroy()\n  const path =");
    let project = app(&[("serve.js", &dropping), ("cart.html", &page("<h1>Cart</h1>"))]);
    project.write("serve.js", SERVER);
    let report = verify(&project).args(&["--same"]).exits(3).json();
    assert_has(detail(&report, "browser"), "the page /cart.html is the same");
}
