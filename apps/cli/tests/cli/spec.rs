//! `init`, `validate`, `prompt` and `info`.

use frontagent_testkit::{Project, assert_has, assert_lacks};

use crate::fixtures::*;

#[test]
fn init_infers_only_the_rules_that_the_project_keeps() {
    let project = Project::shop();
    assert_has(project.frontagent(&["init"]).exits(2).stderr, "--force");
    assert_has(project.read("sdd.yaml"), "Hearth");
    project.write("src/long.ts", "console.log(1)\n".repeat(400));
    project.frontagent(&["init", "--force"]).exits(0);
    let spec = project.read("sdd.yaml");
    for kept in ["framework: react", "pattern: PascalCase", "max_file_lines: 500", "- any"] {
        assert_has(&spec, kept);
    }
    assert_lacks(&spec, "console.log");
    assert_has(project.frontagent(&["check"]).exits(0).stdout, "No errors in");
}

#[test]
fn every_template_is_valid() {
    for template in ["minimal", "next", "react", "svelte", "vue"] {
        let project = Project::with(&[]);
        project.frontagent(&["init", "--template", template]).exits(0);
        assert_lacks(project.frontagent(&["validate"]).exits(0).stdout, "warning");
    }
    assert_has(library().frontagent(&["init", "--template", "angular"]).exits(2).stderr, "react, svelte");
}

#[test]
fn validate_tells_rules_from_advice_and_points_at_slips() {
    let project = library();
    assert_has(project.frontagent(&["validate"]).exits(2).stderr, "frontagent init");
    let spec = "tech_stack:\n  framework: react\n  forbiden_packages: [a]\ncodeQuality:\n  maxFileLines: 9\nprotected_files: [a]\ntone: calm\nnaming_conventions:\n  utils: short\n";
    for saved in [spec.to_owned(), format!("\u{feff}{}", spec.replace('\n', "\r\n"))] {
        project.write("sdd.yaml", saved);
        let report = project.frontagent(&["validate"]).exits(0).stdout;
        for part in [
            "did you mean `forbidden_packages`?\n --> sdd.yaml:3:3\n  |\n3 |   forbiden_packages: [a]\n  |   ^^^^^^^^^^^^^^^^^\n",
            "it is a rule under `modification_rules`",
            "`utils` is only advice",
            "Enforced codeQuality: maxFileLines\n      Advice tech_stack: framework, forbiden_packages",
            "tone",
        ] {
            assert_has(&report, part);
        }
        assert_has(project.frontagent(&["check"]).exits(0).stdout, "sdd.yaml:3:3");
    }
}

#[test]
fn a_wrong_value_is_an_error_at_its_line() {
    for (spec, message) in [
        ("code_quality:\n  max_file_lines: many", "must be a whole number"),
        ("code_quality:\n  require_jsdoc: sometimes", "must be true or false"),
        ("module_boundaries:\n  - can_import: [a]", "needs a `from`"),
        ("enforcement:\n  rules: { jsdocs: warning }", "did you mean `jsdoc`?"),
        ("enforcement:\n  rules: { jsdoc: quiet }", "`error` or `warning`"),
        ("a: b\nspec_version: 2", "needs a newer FrontAgent"),
    ] {
        let report =
            Project::with(&[("other.yml", spec)]).frontagent(&["validate", "other.yml"]).exits(2).stdout;
        assert_has(&report, message);
        assert_has(&report, "other.yml:2:");
    }
}

#[test]
fn prompt_prints_what_a_run_sends() {
    let project = library();
    project.write("sdd.yaml", "tone: { copy: calm } # a comment\ncode_quality: { max_file_lines: 9 }");
    let printed = project.frontagent(&["prompt"]).exits(0).stdout;
    assert_eq!(printed, "The team's rules:\ncode_quality: {max_file_lines: 9}\ntone: {copy: calm}\n");
    let model = frontagent_testkit::ScriptedModel::new([("plan", plan(&[write("a.txt", "a")]))]);
    run(&project, &model).exits(0);
    assert_has(model.requests()[0].body["messages"][0]["content"].as_str().unwrap(), printed.trim_end());
}

#[test]
fn info_shows_the_project_and_the_model_but_no_key() {
    let shop = Project::shop();
    let shown = shop.frontagent(&["info", "--model", "m"]).env("OPENAI_API_KEY", "sk-secret").exits(0).stdout;
    for part in [
        "Stack react 19",
        "Checks npm run typecheck",
        "Dev port 5173",
        "Spec sdd.yaml",
        "Model m at https://api.openai.com",
    ] {
        assert_has(&shown, part);
    }
    assert_lacks(&shown, "sk-secret");
}

#[test]
fn an_empty_spec_is_warned_of_and_a_pasted_one_reads_as_the_clean_one() {
    let project = library();
    project.write("src/bad.ts", "eval('1')\n");
    for empty in ["", "\u{feff}# To come\r\n", "---\n"] {
        project.write("sdd.yaml", empty);
        assert_has(project.frontagent(&["validate"]).exits(0).stdout, "the spec is empty");
        assert_has(project.frontagent(&["check"]).exits(0).stderr, "sdd.yaml is empty");
        assert_has(run_steps(&project, &[write("a.txt", "a")]).exits(0).stdout, "sdd.yaml is empty");
    }
    let clean = "code_quality:\n  forbidden_patterns: [eval]\n";
    for pasted in [clean.replace(' ', "\u{a0}"), format!("```yaml\n{clean}```\n")] {
        project.write("sdd.yaml", pasted);
        assert_has(project.frontagent(&["check"]).exits(1).stdout, "eval");
    }
    project.write("sdd.yaml", format!("Here it is:\n```yaml\n{clean}```\n"));
    assert_has(project.frontagent(&["check"]).exits(2).stderr, "Markdown fence");
}
