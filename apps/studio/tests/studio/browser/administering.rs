use frontagent_testkit::{Reply, assert_has, assert_lacks};

use super::Page;
use crate::fixtures::{Database, MODEL_KEY, Setup, Studio, png, saying, skill, zip_of};

#[test]
fn the_admin_brands_the_site_uploads_a_skill_and_reads_a_conversation() {
    let studio = Studio::start(Database::Sqlite, [saying("Hello, Ada")]);
    let chat = studio.register("ada").converse();
    let mut page = Page::signed_in(&studio, "ada", "/");
    page.unlock_admin();

    page.click("[data-tab=branding]");
    page.fill("[name=name]", "Acme Studio");
    page.enter("[name=githubUrl]", "https://example.com/acme");
    page.sees("Saved");
    page.upload("Favicon file", "icon.png", png());
    page.upload("Background file", "wall.png", png());
    page.sees("button \"Remove background\"");

    page.click("[data-tab=builder]");
    page.fill("[name=userBuildLimit]", "1");
    page.fill("[name=userProjectLimit]", "7");
    page.enter("[name=userDiskLimit]", "300");
    let admin = studio.admin();
    frontagent_testkit::wait_until("the limits are saved", || {
        let settings = admin.get("/api/admin/settings");
        settings["userBuildLimit"] == 1
            && settings["userProjectLimit"] == 7
            && settings["userDiskLimit"] == 300
    });

    page.click("[data-tab=skills]");
    page.sees("Built in");
    page.upload("Skill zip file", "notes.zip", "not a zip");
    page.sees("That zip can’t be read");
    page.upload("Skill zip file", "brand.zip", zip_of(&[("brand/SKILL.md", skill("brand").as_bytes())]));
    page.sees("Rules for brand");
    chat.say("Hi");
    assert_has(studio.model.prompt("chat"), "- brand: Rules for brand");
    page.press("button \"Remove brand\"");
    page.press("button \"Remove\"");
    page.no_longer_sees("Rules for brand");

    page.click("[data-tab=conversations]");
    page.press("\"A fitting title");
    assert_lacks(page.sees("Hello, Ada"), "Rewind");

    page.open("/");
    page.sees("Acme Studio");
    assert_eq!(page.value("document.title"), "Acme Studio");
    assert_has(page.value("document.querySelector('link[rel=icon]').href").to_string(), "/images/favicon");
    assert_has(page.value("document.querySelector('main').innerHTML").to_string(), "/images/background");
    page.press("User menu");
    assert_eq!(page.value("document.querySelector('[role=menu] [target]').href"), "https://example.com/acme");
}

#[test]
fn a_studio_with_no_model_says_so_and_gets_one_from_the_admin() {
    let studio = Setup::new(Database::Sqlite, [("doctor", Reply::text("OK")), saying("Here")])
        .without("OPENAI")
        .start();
    studio.register("ada");
    let mut page = Page::signed_in(&studio, "ada", "/");
    page.sees("No model is set up yet");
    page.unlock_admin();
    page.click("[data-tab=models]");
    page.press("button \"Add model\"");
    page.fill("[name=name]", "House");
    page.fill("[name=model]", "scripted");
    page.fill("[name=baseUrl]", &studio.model.base_url());
    page.enter("[name=apiKey]", MODEL_KEY);
    page.press("button \"Test House\"");
    page.sees("The model answered.");
    page.press("link \"Back to chat\"");
    page.no_longer_sees("No model is set up yet");
    page.enter("textarea", "Anyone?");
    page.sees("Here");
}
