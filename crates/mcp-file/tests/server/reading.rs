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
fn listed_names_can_be_read() {
    let (_project, mut client) =
        serve(&[(".gitignore", "dist\n"), ("dist/out.js", ""), ("my docs/résumé 简历.md", "hi")]);
    assert_eq!(client.call("list_directory", json!({})).typed["entries"], json!(["dist/", "my docs/"]));
    let all = client.call("list_directory", json!({ "recursive": true, "includeHidden": true })).typed;
    assert_eq!(all["entries"], json!([".gitignore", "my docs/", "my docs/résumé 简历.md"]));
    assert_eq!(client.call("read_file", json!({ "path": all["entries"][2] })).typed["content"], "hi");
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
    assert_has(search(json!({ "query": "total", "maxResults": 1 })), "There are more");
}
