//! The example, as its reader would run it.
#![cfg(test)]

use frontagent_testkit::{Project, assert_has};

fn example(project: &Project, args: &[&str]) -> String {
    let output =
        project.command(env!("CARGO_BIN_EXE_frontagent-example-skills")).args(args).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn it_lists_the_built_in_skills_and_its_own() {
    let listed = example(&Project::with(&[]), &[]);
    let kinds =
        "task.create\ntask.modify\ntask.query\ntask.debug\ntask.refactor\ntask.test\ntask.component\n";
    assert_has(&listed, &format!("{kinds}phase.repository-management\nphase.release-note\n"));
    assert_eq!(listed.matches("action.create_file").count(), 1);
}

#[test]
fn its_skills_plan_add_a_phase_check_and_generate() {
    let project = Project::with(&[("package.json", "{}")]);
    assert_has(
        example(&project, &[".", "component Badge"]),
        "Succeeded: changes/add-badge.md, src/components/Badge.tsx",
    );
    assert_has(project.read("src/components/Badge.tsx"), "export function Badge()");
    assert_has(example(&project, &[".", "component chip"]), "`chip` must start with a capital");
}

#[test]
fn the_gate_and_the_error_policy_hold_for_what_a_skill_generates() {
    let spec = "code_quality: { max_file_lines: 2 }";
    let project = Project::with(&[("package.json", "{}"), ("sdd.yaml", spec)]);
    assert_has(
        example(&project, &[".", "component Legacy"]),
        "Failed: src/components/Legacy.tsx was not written",
    );

    project.write("sdd.yaml", "");
    std::fs::remove_dir_all(project.path("changes")).unwrap();
    project.write("changes", "a file, where the note wants a folder");
    assert_has(example(&project, &[".", "component Badge"]), "Succeeded: src/components/Badge.tsx");
}
