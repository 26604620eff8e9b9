//! `cargo xtask dist`, and installing what it makes.

use frontagent_testkit::{Project, assert_has, assert_lacks, binary};

const PROGRAMS: [&str; 5] = ["frontagent", "frontagent-studio", "mcp-file", "mcp-shell", "mcp-web"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A home with the packages in `dist`. Each binary is a script that becomes the real one, which would take minutes to compress.
fn home_with_packages() -> Project {
    let home = Project::with(&[("app/package.json", "{}"), ("app/main.js", "import './gone.js'\n")]);
    for program in PROGRAMS {
        home.write_program(
            &format!("built/{program}"),
            &format!("exec '{}' \"$@\"", binary(program).display()),
        );
    }
    shell(&home, &format!("'{}' dist --binaries built --out dist", env!("CARGO_BIN_EXE_xtask")), 0);
    home
}

#[track_caller]
fn shell(home: &Project, line: &str, status: i32) -> String {
    let output =
        home.command("bash").env("npm_config_cache", home.path("cache")).args(["-c", line]).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{line}: {said}");
    said
}

/// Each program starts, with its arguments, its stdin and its exit status whole.
#[track_caller]
fn assert_installed(home: &Project, bin: &str) {
    for program in PROGRAMS {
        assert_eq!(shell(home, &format!("'{bin}/{program}' --version"), 0), format!("{program} {VERSION}\n"));
    }
    assert_has(shell(home, &format!("'{bin}/frontagent' -C app check"), 1), "./gone.js");
    let hello = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}"#;
    assert_has(shell(home, &format!("echo '{hello}' | '{bin}/mcp-file' app"), 0), r#""name":"mcp-file""#);
}

#[test]
fn the_archive_unpacks_over_a_prefix_with_man_pages_and_completions() {
    let home = home_with_packages();
    shell(&home, "mkdir local && tar -xzf dist/*.tar.gz --strip-components 1 -C local", 0);
    assert_installed(&home, "local/bin");

    for program in PROGRAMS {
        assert_has(home.read(&format!("local/share/man/man1/{program}.1")), ".SH OPTIONS");
        assert_has(home.read(&format!("local/share/zsh/site-functions/_{program}")), "#compdef");
        assert!(home.has(&format!("local/share/fish/vendor_completions.d/{program}.fish")));
    }
    assert_has(home.read("local/share/man/man1/frontagent-run.1"), r"\-\-sandbox");
    let complete = "source local/share/bash-completion/completions/frontagent.bash
        COMP_WORDS=(frontagent run --sand) COMP_CWORD=2; _frontagent frontagent --sand run; echo $COMPREPLY";
    assert_eq!(shell(&home, complete, 0), "--sandbox\n");
}

#[test]
fn the_npm_packages_install_for_a_user_or_a_project_and_the_launcher_alone_says_what_it_lacks() {
    let home = home_with_packages();
    shell(&home, "npm install --global --offline --prefix 'my npm' ./dist/*.tgz", 0);
    assert_installed(&home, "my npm/bin");

    let run = shell(
        &home,
        "cd app && npm install --offline ../dist/*.tgz && npx --offline frontagent --version",
        0,
    );
    assert_has(&run, &format!("frontagent {VERSION}"));
    assert_lacks(run, "warn");

    shell(&home, "npm install --global --offline --prefix alone ./dist/frontagent-rs-frontagent-*.tgz", 0);
    assert_has(shell(&home, "alone/bin/frontagent --version", 2), "which has the binaries, is not installed");
}
