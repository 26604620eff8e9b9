//! Sharing a cache.

use frontagent_testkit::{Site, assert_has};

use super::*;

#[test]
fn an_export_gives_the_same_results_elsewhere_from_a_file_or_a_url() {
    let (project, models) = (handbook(), SearchModels::start());
    project.write("../docs/cart.md", "A cart has a price.");
    commit_all(&project, "../docs");
    assert_has(project.frontagent(&["rag", "export"]).exits(2).stderr, "Run `frontagent rag index`");
    hybrid(&project, &models, &["index", "--rag-repo", "../docs"]).exits(0);
    let query = |project: &Project| results(hybrid(project, &models, &["query", "trolley price"]));
    let expected = query(&project);
    assert_eq!(expected[0]["source"], "repo");
    project.frontagent(&["rag", "export", "--output", "out/cache.tar.gz"]).exits(0);
    let site = Site::serve(&project);

    let file = project.path("out/cache.tar.gz").to_str().unwrap().to_owned();
    for (elsewhere, from) in
        [(Project::with(&[]), file), (handbook(), format!("{}/redirect?/out/cache.tar.gz", site.origin))]
    {
        assert_has(
            elsewhere.frontagent(&["rag", "import", &from]).exits(0).stdout,
            "6 passages from 5 files",
        );
        models.take_requests();
        assert_eq!((query(&elsewhere), models.take_requests().len()), (expected.clone(), 1));
        assert_has(elsewhere.frontagent(&["rag", "import", &from]).exits(2).stderr, "Pass --force");
        elsewhere.write(".frontagent/rag-import/new/left-by-a-killed-import", "");
        elsewhere.frontagent(&["rag", "import", &from, "--force"]).exits(0);
        assert!(!elsewhere.has(".frontagent/rag-import"));
        elsewhere.write("knowledge/style.md", "Its own price rule");
        let replaced = rag(&elsewhere, &["query", "own teal"]).exits(0);
        assert_eq!(paths_in(&replaced.json()["results"]), ["style.md"]);
        assert_eq!(replaced.stderr.contains("drops 3 imported files"), !elsewhere.has("src"));
    }
}

#[test]
fn an_archive_that_is_damaged_or_reaches_outside_is_refused_and_the_old_cache_kept() {
    let project = handbook();
    rag(&project, &["index"]).exits(0);
    project.frontagent(&["rag", "export", "-o", "../good.tgz"]).exits(0);
    let good = std::fs::read(project.path("../good.tgz")).unwrap();
    let refused = |cause: &str| {
        let before = Project::contents_of(&project.path(".frontagent"));
        let stderr = project.frontagent(&["rag", "import", "../bad.tgz", "--force"]).exits(2).stderr;
        assert_has(stderr, cause);
        assert!(Project::contents_of(&project.path(".frontagent")) == before && project.has("src/main.ts"));
    };
    let flipped = |at: usize| [&good[..at], &[!good[at]], &good[at + 1..]].concat();
    for bytes in [
        vec![],
        b"<html>".to_vec(),
        good[..good.len() / 2].to_vec(),
        good[..good.len() - 4].to_vec(),
        flipped(good.len() - 6),
    ] {
        project.write("../bad.tgz", bytes);
        refused("damaged");
    }
    for (change, cause) in [
        ("echo x > ../escaped; tar -czPf ../bad.tgz . ../escaped", "reaches outside"),
        ("tar -czPf ../bad.tgz . \"$PWD/format.json\"", "reaches outside"),
        ("ln -s ../../../src vectors; tar -czf ../bad.tgz .", "is a link"),
        ("mkdir -p repo/.git; tar -czf ../bad.tgz .", "no part of a knowledge cache"),
        (
            "echo '[\"../../../../src/main.ts\"]' > index/.managed.json; tar -czf ../bad.tgz .",
            "outside its folder",
        ),
        ("printf XXXX | dd of=$(ls index/*.idx | head -1) conv=notrunc; tar -czf ../bad.tgz .", "checksum"),
        (
            "g='s/x/&&&&&&&&&&&/g'; tar -czf ../bad.tgz --transform \"s/.*/x/;$g;$g;$g;$g;$g;$g\" format.json",
            "header is too long",
        ),
        ("rm index/*.store; tar -czf ../bad.tgz .", "damaged"),
        ("tar -czf ../bad.tgz format.json", "it has no index"),
        ("echo '{\"version\":9}' > format.json; tar -czf ../bad.tgz .", "Upgrade frontagent"),
    ] {
        let script = format!("cd ..; rm -rf open; mkdir open; cd open; tar -xzf ../good.tgz; {change}");
        assert!(project.command("sh").args(["-ec", &script]).output().unwrap().status.success(), "{change}");
        refused(cause);
    }
    assert_eq!(paths(rag(&project, &["query", "teal"])), ["style.md"]);
}

#[test]
fn an_export_holds_nothing_of_a_deleted_file_and_replaces_only_an_archive() {
    let project = handbook();
    project.write("knowledge/draft.md", "Qxzjkvwp");
    rag(&project, &["index"]).exits(0);
    std::fs::remove_file(project.path("knowledge/draft.md")).unwrap();
    for _ in 0..2 {
        assert_has(project.frontagent(&["rag", "export", "-o", "out.tgz"]).exits(0).stdout, "from 4 files");
    }
    let unpacked = project.command("gzip").args(["-dc", "out.tgz"]).output().unwrap().stdout;
    assert_eq!(
        ["zjkvwp", "Cents"].map(|text| String::from_utf8_lossy(&unpacked).contains(text)),
        [false, true]
    );
    assert_has(project.frontagent(&["rag", "export", "-o", "src/main.ts"]).exits(2).stderr, "is no archive");
}

/// Every later release must open it.
#[test]
fn an_export_of_format_1_still_opens() {
    let (project, models) = (Project::with(&[]), SearchModels::start());
    project.write("old.tar.gz", include_bytes!("format-1.tar.gz"));
    project.frontagent(&["rag", "import", "old.tar.gz"]).exits(0);
    assert_eq!(hybrid(&project, &models, &["index"]).exits(0).json()["embeddedPassages"], 0);
    assert_eq!(paths(rag(&project, &["query", "price 按钮"])).len(), 2);
}
