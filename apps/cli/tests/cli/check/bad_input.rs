use frontagent_testkit::assert_has;

use super::*;

fn said_of(found: &[Value], file: &str) -> String {
    found.iter().filter(|found| found["file"] == file).map(Value::to_string).collect()
}

#[test]
fn what_cant_be_checked_says_so_and_breaks_no_importer() {
    let project = Project::declaring(&[]);
    let nested = "[".repeat(10_000) + &"]".repeat(10_000);
    project.write("huge.js", vec![b';'; 50 << 20]);
    for file in ["nested.ts", "nested.json", "nested.yaml"] {
        project.write(file, &nested);
    }
    project.write("Nested.vue", format!("<script>{nested}</script>"));
    project.write("video.ts", [0x47, 0xff, 0xfe, 0x00]);
    project.write("zeros.css", [0; 9]);
    project.link("loop.ts", "loop.ts");
    project.link("src/up", "..");
    project.write(
        "main.ts",
        "import { a } from './huge'\nimport { b } from './nested'\nimport { c } from './video'",
    );
    project.write("looping.ts", "import './loop'");

    let found = diagnostics(&project);
    for (file, why) in [
        ("huge.js", "over the limit"),
        ("nested.ts", "brackets nest"),
        ("nested.json", "brackets nest"),
        ("Nested.vue", "brackets nest"),
        ("nested.yaml", "nested.yaml"),
        ("video.ts", "binary"),
        ("zeros.css", "binary"),
        ("loop.ts", "links are not followed"),
        ("src/up", "links are not followed"),
        ("looping.ts", "unresolved-import"),
    ] {
        assert_has(said_of(&found, file), why);
    }
    assert_eq!(said_of(&found, "main.ts"), "");
}

#[test]
fn chains_with_no_brackets_are_read_to_their_end() {
    let project = Project::declaring(&[]);
    project.write("sdd.yaml", "code_quality: { forbidden_patterns: [any], max_parameters: 3 }\nnaming_conventions: { constants: UPPER_CASE }");
    let chain =
        |link: &str, end: &str| format!("export const A = {}gone{}", link.repeat(10_000), end.repeat(10_000));
    let chains =
        [chain("!", ""), chain("1 + ", ""), chain("a => ", ""), chain("", ".b"), chain("1 ? 1 : ", "")];
    let names = ["not.ts", "sum.ts", "arrow.ts", "member.ts", "choice.ts"];
    let cases: Vec<Case> = names
        .iter()
        .zip(&chains)
        .map(|(file, text)| (*file, text.as_str(), &["`gone` is not defined"][..]))
        .collect();
    judge(&project, &cases);
}

#[test]
fn a_broken_tsconfig_is_named_and_the_rest_is_still_checked() {
    for config in
        ["{ \"compilerOptions\": {", r#"{ "extends": "./tsconfig.json" }"#, r#"{ "extends": "./gone.json" }"#]
    {
        let project = Project::declaring(&[]);
        project.write("tsconfig.json", config);
        project.write("a.ts", "import '@/maybe'\nimport './gone'");
        let found = diagnostics(&project);
        assert_has(said_of(&found, "tsconfig.json"), "not checked: imports through aliases");
        assert_has(said_of(&found, "a.ts"), "./gone");
        assert!(!said_of(&found, "a.ts").contains("maybe"));
    }
}

#[test]
fn a_broken_manifest_is_one_error() {
    judge(
        &Project::declaring(&[]),
        &[
            ("package.json", r#"{ "dependencies": { "react": "1", } }"#, &["syntax"]),
            ("a.ts", "import 'react'\nimport './b'", &[]),
            ("b.ts", "", &[]),
        ],
    );
}

#[test]
fn large_files_are_checked_under_a_limit_on_address_space() {
    let project = Project::declaring(&[]);
    let lines: String =
        (0..20_000).map(|number| format!("export const value{number} = {number}\n")).collect();
    for file in ["a.ts", "b.ts", "c.ts"] {
        project.write(file, format!("{lines}gone"));
    }
    for limit in ["-v 4000000", "-v 1500000", "-d 1000000"] {
        let mut check = project.command("bash");
        check
            .args(["-c", &format!("ulimit {limit} && $0 check")])
            .arg(frontagent_testkit::binary("frontagent"));
        let output = check.output().unwrap();
        let reports = String::from_utf8_lossy(&output.stdout).matches("`gone` is not defined").count();
        assert_eq!((output.status.code(), reports), (Some(1), 3), "{limit}: {output:?}");
    }
}
