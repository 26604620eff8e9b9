use frontagent_testkit::assert_has;
use serde_json::json;

use crate::serve;

#[test]
fn reads_a_range_of_lines_or_bytes() {
    let (project, mut client) = serve(&[("a.txt", "1\n2\n3\n4\n")]);
    project.write("dot.bin", [0xff, 0x00]);
    let range = client.call("read_file", json!({ "path": "a.txt", "startLine": 2, "endLine": 3 }));
    assert_eq!((&range.typed["content"], &range.typed["totalLines"]), (&json!("2\n3\n"), &json!(4)));
    assert_has(client.fail("read_file", json!({ "path": "dot.bin" })).text, "base64");
    assert_eq!(
        client.call("read_file", json!({ "path": "dot.bin", "encoding": "base64" })).typed["content"],
        "/wA="
    );
    assert_has(client.fail("read_file", json!({ "path": "b.txt" })).text, "b.txt doesn't exist");
}

#[test]
fn a_long_file_comes_in_pages_that_say_how_to_go_on() {
    let (_project, mut client) =
        serve(&[("log.txt", &"123456789\n".repeat(20_000)), ("bundle.js", &"x".repeat(900_000))]);
    for (path, advice) in [("log.txt", "continue with startLine 4001"), ("bundle.js", "search_code")] {
        let page = client.call("read_file", json!({ "path": path })).text;
        assert!(page.len() <= 50_000);
        assert_has(page, advice);
    }
}

#[test]
fn any_part_of_a_huge_file_or_a_single_line_can_be_reached() {
    let bundle = "aé界".repeat(20_000);
    let (project, mut client) = serve(&[("bundle.js", &bundle)]);
    project.write("huge.log", format!("{}\n", "x".repeat(99)).repeat(700_000) + "the end\n");
    assert_has(client.call("read_file", json!({ "path": "huge.log" })).text, "continue with startLine 401");
    let end = client.call("read_file", json!({ "path": "huge.log", "startLine": 700_001 }));
    assert_eq!(end.text, "the end\n\n[70000008 bytes]");
    assert_has(
        client.fail("read_file", json!({ "path": "huge.log", "startLine": 700_002 })).text,
        "only 700001 lines",
    );
    assert_eq!(client.call("search_code", json!({ "query": "the end" })).text, "huge.log:700001:the end\n");

    let (mut joined, mut offset) = (String::new(), Some("0".to_owned()));
    while let Some(at) = offset {
        let page = client.call("read_file", json!({ "path": "bundle.js", "offset": at }));
        joined += page.typed["content"].as_str().unwrap();
        offset =
            page.text.split_once("with offset ").map(|(_, rest)| rest.split(',').next().unwrap().to_owned());
    }
    assert_eq!(joined, bundle);
}

#[test]
fn an_image_comes_back_as_an_image() {
    let (project, mut client) = serve(&[("icon.svg", "<svg/>"), ("notes.png", "GIF89a is a format")]);
    let png =
        |side: u32| [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", &side.to_be_bytes()[..], &side.to_be_bytes()].concat();
    project.write("logo.jpg", png(16));
    project.write("wall.png", png(9_000));
    let logo = client.call("read_file", json!({ "path": "logo.jpg" }));
    assert_eq!(logo.images[0]["mimeType"], "image/png");
    assert_has(logo.text, "16×16");
    let bytes = client.call("read_file", json!({ "path": "logo.jpg", "encoding": "base64" })).typed;
    assert_eq!(logo.images[0]["data"], bytes["content"]);
    assert_has(client.fail("read_file", json!({ "path": "wall.png" })).text, "smaller copy");
    for path in ["icon.svg", "notes.png"] {
        assert!(client.call("read_file", json!({ "path": path })).images.is_empty());
    }
}

#[test]
fn a_crowded_folder_is_listed_and_searched_in_order() {
    let (project, mut client) = serve(&[]);
    (0..1500).for_each(|n| project.write(&format!("all/{n:04}.txt"), "Hit\nhit\n"));
    assert_has(
        client.call("list_directory", json!({ "path": "all" })).text,
        "0999.txt\n[There are more. Continue with offset 1000",
    );
    let rest = client.call("list_directory", json!({ "path": "all", "offset": 1000 })).text;
    assert!(rest.starts_with("all/1000.txt") && rest.ends_with("1499.txt"));
    let found =
        client.call("search_code", json!({ "query": "hit", "ignoreCase": true, "maxResults": 3 })).text;
    assert!(
        found.starts_with("all/0000.txt:1:Hit\nall/0000.txt:2:hit\nall/0001.txt:1:Hit\n[There are more"),
        "{found}"
    );
}

#[test]
fn listed_names_can_be_read() {
    let (_project, mut client) =
        serve(&[(".gitignore", "dist\n"), ("dist/out.js", ""), ("my docs/résumé 简历.md", "hi")]);
    assert_eq!(client.call("list_directory", json!({})).typed["entries"], json!(["dist/", "my docs/"]));
    let all = client.call("list_directory", json!({ "recursive": true, "includeHidden": true })).typed;
    assert_eq!(all["entries"], json!([".gitignore", "my docs/", "my docs/résumé 简历.md"]));
    assert_eq!(client.call("read_file", json!({ "path": all["entries"][2] })).typed["content"], "hi");
}

#[test]
fn a_search_names_a_file_that_it_could_not_finish() {
    let (_project, mut client) = serve(&[("a.txt", "needle\n"), ("line.txt", &"x".repeat(257 << 20))]);
    let found = client.call("search_code", json!({ "query": "needle" })).text;
    assert_has(&found, "a.txt:1:needle");
    assert_has(&found, "not searched to their end: 1. The first is line.txt");
}

#[test]
fn searches_text_patterns_and_names() {
    let (_project, mut client) = serve(&[
        (".gitignore", "dist\n"),
        ("dist/a.js", "total(1)\n"),
        ("src/a.ts", "// sum\r\ntotal(1)\r\n"),
        ("src/b.tsx", "total(22)\n"),
    ]);
    let mut search = |arguments| client.call("search_code", arguments).text;
    assert_eq!(search(json!({ "query": "total(1)" })), "src/a.ts:2:total(1)\n");
    assert_eq!(search(json!({ "pattern": r"\(\d+\)$" })), "src/a.ts:2:total(1)\nsrc/b.tsx:1:total(22)\n");
    assert_eq!(
        search(json!({ "query": "total(1)", "contextLines": 1 })),
        "src/a.ts-1-// sum\nsrc/a.ts:2:total(1)\n"
    );
    assert_eq!(search(json!({ "filePattern": "*.tsx" })), "src/b.tsx\n");
    assert_eq!(search(json!({ "query": "total", "path": "dist" })), "dist/a.js:1:total(1)\n");
    assert_has(search(json!({ "query": "total", "maxResults": 1 })), "There are more");
}

#[test]
fn a_file_pattern_may_be_written_in_several_ways() {
    let (project, mut client) = serve(&[("app/[slug]/page.tsx", ""), ("a.md", "")]);
    let absolute = format!("{}/app/**/*.tsx", project.root().display());
    for glob in
        ["app/[slug]/page.tsx", "./app/[slug]/*", "*.ts, *.tsx", "*.{ts,tsx}", "[o-q]age.*", &absolute]
    {
        assert_eq!(
            client.call("search_code", json!({ "filePattern": glob })).text,
            "app/[slug]/page.tsx\n",
            "{glob}"
        );
    }
}
