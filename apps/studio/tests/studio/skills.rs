use frontagent_testkit::{assert_has, assert_lacks};
use serde_json::{Value, json};

use crate::client::{each, refused, succeeded};
use crate::fixtures::{Database, Studio, calling, saying, skill, zip_of};

on_each_database!(uploaded_skills_are_offered_loaded_and_removed);

fn uploaded(list: &Value) -> Vec<String> {
    let skills: Vec<_> = list["skills"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|skill| skill["isBuiltIn"] == false)
        .cloned()
        .collect();
    each(&skills, "name")
}

fn uploaded_skills_are_offered_loaded_and_removed(database: Database) {
    let load = |name| ("load_skill", json!({ "name": name }));
    let calls = [
        load("brand"),
        ("list_skill_files", json!({ "name": "brand" })),
        load("brand/refs/色.md"),
        load("brand/../../studio.db"),
    ];
    let studio = Studio::start(database, [calling(&calls), saying("Done")]);
    let (admin, chat) = (studio.admin(), studio.register("ada").converse());
    let upload = |files: &[(&str, &[u8])]| {
        uploaded(&succeeded(admin.request("POST /api/admin/skills").body(zip_of(files))).json().unwrap())
    };
    assert_eq!(upload(&[("SKILL.md", skill("brand").as_bytes()), ("old.md", b"Old")]), ["brand"]);
    let (brand, inner) = (format!("\u{feff}{}", skill("brand").replace('\n', "\r\n")), skill("inner"));
    let pack: [(&str, &[u8]); 4] = [
        ("pack\\one\\skill.md", brand.as_bytes()),
        ("pack/one/refs/色.md", b"Teal"),
        ("pack/one/more/SKILL.md", inner.as_bytes()),
        ("__MACOSX/pack/one/._SKILL.md", b"\0"),
    ];
    assert_eq!(upload(&pack), ["brand", "inner"]);

    chat.say("Write a post");
    assert_has(studio.model.prompt("chat"), "- brand: Rules for brand");
    let results = studio.model.last("chat").results();
    assert_has(&results[0], "Always sign as brand.");
    assert_eq!(results[1..3], ["brand/SKILL.md\nbrand/refs/色.md", "Teal"]);
    assert_has(&results[3], "has no text file");

    assert_eq!(uploaded(&admin.ok("DELETE /api/admin/skills/brand", Value::Null)), ["inner"]);
    assert_has(
        admin.refusal("DELETE /api/admin/skills/testing", Value::Null),
        "a built-in skill can't be removed",
    );
    assert_has(admin.refusal("DELETE /api/admin/skills/..%2Fworkspaces", Value::Null), "404");
    chat.say("Again");
    assert_lacks(studio.model.prompt("chat"), "- brand:");
}

#[test]
fn a_zip_that_expands_too_far_or_reaches_outside_leaves_nothing() {
    let studio = Studio::start(Database::Sqlite, []);
    let (admin, good) = (studio.admin(), skill("good"));
    let refusal = |zip: Vec<u8>| refused(admin.request("POST /api/admin/skills").body(zip));
    let beside_good = |name, bytes: &[u8]| zip_of(&[("good/SKILL.md", good.as_bytes()), (name, bytes)]);
    for name in [
        "../../out.txt",
        "good/../../../out.txt",
        "..\\..\\out.txt",
        studio.setup.folder.path("out.txt").to_str().unwrap(),
    ] {
        assert_has(refusal(zip_of(&[("good/SKILL.md", good.as_bytes()), (name, b"Out")])), "reaches outside");
    }
    let mut linking = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    linking.add_symlink("good/link", "../../studio.db", zip::write::SimpleFileOptions::default()).unwrap();
    assert_has(refusal(linking.finish().unwrap().into_inner()), "is a link");

    let size = (64 << 20) + 1_u32;
    let bomb = beside_good("good/zeros", &vec![0; size as usize]);
    assert_has(refusal(bomb.clone()), "413 too_large: the zip expands to over 64 MiB");
    let mut lying = bomb;
    while let Some(at) = lying.windows(4).position(|bytes| bytes == size.to_le_bytes()) {
        lying[at..at + 4].copy_from_slice(&9_u32.to_le_bytes());
    }
    assert_has(refusal(lying), "zip");

    assert_has(refusal(beside_good("bad/SKILL.md", b"No front matter")), "bad/SKILL.md was skipped");
    assert_has(refusal(zip_of(&[("README.md", b"Hello")])), "the zip holds no SKILL.md");
    assert_has(refusal(b"Not a zip".to_vec()), "no readable zip");
    assert_eq!(studio.setup.folder.path("data/skills").read_dir().unwrap().count(), 0);
    assert!(!studio.setup.folder.has("out.txt") && !studio.setup.folder.has("data/out.txt"));
}
