//! The guard's rules for classes, keys and the like, in each place that they reach.

use frontagent_testkit::{Project, Reply, ScriptedModel, assert_has, assert_lacks};
use serde_json::json;

use crate::fixtures::*;

const STYLES: &str = "@import 'tailwindcss';\n";
const WITH_BRAND: &str = "@import 'tailwindcss';\n@theme { --color-brand: red }\n";

fn card(classes: &str) -> String {
    format!("export const Card = () => <p className=\"{classes}\" />\n")
}

/// It is committed, with one class that makes no CSS.
fn styled() -> Project {
    let manifest = json!({ "name": "app", "dependencies": { "tailwindcss": "4" } }).to_string();
    let project = Project::with(&[
        ("package.json", &manifest),
        (".gitignore", "node_modules\n"),
        ("src/app.css", STYLES),
        ("src/Old.jsx", &card("text-md")),
    ]);
    project.link_test_package("tailwindcss4", "tailwindcss");
    project.commit();
    project
}

#[test]
fn check_only_warns_unless_the_spec_raises_the_rule() {
    let project = styled();
    assert_has(
        project.frontagent(&["check"]).exits(0).stdout,
        "warning[unknown-class]: `text-md` makes no CSS",
    );
    project.write("sdd.yaml", "enforcement: { rules: { unknown-class: error } }");
    assert_has(project.frontagent(&["check"]).exits(1).stdout, "error[unknown-class]");
}

#[test]
fn verify_and_review_fail_a_new_one_and_not_one_that_is_old_has_moved_or_is_lowered() {
    let project = styled();
    let verify = || project.frontagent(&["verify", "--only", "guard"]);
    project.write("src/Old.jsx", card("flex"));
    project.write("src/Moved.jsx", card("text-md"));
    verify().exits(0);

    project.write("src/Card.jsx", card("bg-brand"));
    assert_has(verify().exits(1).stdout, "`bg-brand` makes no CSS");
    let model = ScriptedModel::new([("review", crate::review::opinion(&[]))]);
    assert_has(project.frontagent(&["review"]).model(&model).exits(1).stdout, "`bg-brand` makes no CSS");

    project.write("sdd.yaml", "enforcement: { rules: { unknown-class: warning } }");
    verify().exits(0);
}

#[test]
fn a_token_that_is_removed_is_missed_in_files_that_did_not_change() {
    let project = styled();
    project.write("src/app.css", WITH_BRAND);
    project.write("src/Card.jsx", card("bg-brand"));
    project.commit();
    project.write("src/app.css", STYLES);
    assert_has(project.frontagent(&["check", "--since", "HEAD"]).exits(0).stdout, "src/Card.jsx:1:");
    assert_has(project.frontagent(&["verify", "--only", "guard"]).exits(1).stdout, "`bg-brand` makes no CSS");
}

#[test]
fn a_class_may_be_written_before_its_token_and_is_healed_if_that_never_comes() {
    let project = styled();
    let finished =
        run_steps(&project, &[write("src/Card.jsx", &card("bg-brand")), write("src/app.css", WITH_BRAND)])
            .exits(0);
    assert_eq!(finished.check("guard").0, "passed");

    let project = styled();
    let model = ScriptedModel::new([
        ("plan", plan(&[write("src/Card.jsx", &card("bg-brand"))])),
        ("heal", plan(&[write("src/app.css", WITH_BRAND)])),
    ]);
    run(&project, &model).exits(0);
    assert_has(model.prompt("heal"), "add `--color-brand` to `@theme`");
    assert_lacks(model.prompt("heal"), "`text-md` makes no CSS");
}

#[test]
fn a_class_that_no_other_file_could_mend_never_reaches_the_disk() {
    let project = styled();
    let model = ScriptedModel::new([
        ("plan", plan(&[create("src/Card.jsx", &["Card"])])),
        ("code", Reply::file(&card("bg-black bg-opacity-50"))),
        ("repair", Reply::file(&card("bg-black/50"))),
    ]);
    assert_eq!(run(&project, &model).exits(0).events_of("file_written").len(), 1);
    assert_has(model.prompt("repair"), "put `/50` after the colour");
}

#[test]
fn a_chats_turn_does_not_end_well_with_a_class_that_makes_no_css() {
    let model = chatting(&[&[creating("src/Card.jsx", &card("bg-brand"))]]);
    let finished = chat(&styled(), &model).exits(1);
    assert_has(finished.stdout + &finished.stderr, "`bg-brand` makes no CSS");
}

#[test]
fn init_forbids_raw_colours_and_arbitrary_values_only_where_there_are_none() {
    let project = styled();
    project.write("src/Card.jsx", card("w-[13px]"));
    project.frontagent(&["init"]).exits(0);
    assert_has(project.read("sdd.yaml"), "forbid_raw_colors: true");
    assert_lacks(project.read("sdd.yaml"), "forbid_arbitrary_values");
    project.write("src/Card.jsx", card("bg-[#ff0000]"));
    assert_has(project.frontagent(&["check"]).exits(1).stdout, "the nearest token is `bg-red-");
}
