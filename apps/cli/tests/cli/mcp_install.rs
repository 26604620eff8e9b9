use std::os::unix::fs::PermissionsExt;

use frontagent_testkit::{Finished, Project, assert_has, assert_lacks, binary};

const JSONC: &str = "// My settings\n{\n    \"theme\": \"dark\", /* easy on the eyes */\n    \"KEY\": {\n        \
    // Keep this one\n        \"other\": { \"command\": \"other\", \"env\": { \"TOKEN\": \"hush\" } },\n    },\n}\n";
const TOML: &str = "# My settings\nmodel = 'small' # fast\n\n[mcp_servers.other]\n# Keep this one\n\
    command = \"other\"\nenv = { TOKEN = \"hush\" }\n\n[profiles.work]\nmodel = 'large'\n";
const CLIENTS: [(&str, &str, &str); 6] = [
    ("claude-desktop", "../config/Claude/claude_desktop_config.json", "mcpServers"),
    ("claude-code", ".mcp.json", "mcpServers"),
    ("cursor", ".cursor/mcp.json", "mcpServers"),
    ("vscode", ".vscode/mcp.json", "servers"),
    ("zed", "../config/zed/settings.json", "context_servers"),
    ("codex", "../.codex/config.toml", "mcp_servers"),
];

fn mcp(project: &Project, args: &[&str], status: i32) -> Finished {
    project.frontagent(&["mcp"]).args(args).env("HOME", project.path("..")).exits(status)
}

fn parsed(client: &str, text: &str) -> serde_json::Value {
    let text = text.trim_start_matches('\u{feff}');
    match client {
        "codex" => toml::from_str(text).unwrap(),
        _ => jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap().unwrap(),
    }
}

#[test]
fn a_commented_config_of_each_client_keeps_every_line() {
    for ((client, file, key), saved_on_windows) in
        CLIENTS.into_iter().flat_map(|one| [(one, false), (one, true)])
    {
        let old = if client == "codex" { TOML.to_owned() } else { JSONC.replace("KEY", key) };
        let old = if saved_on_windows { format!("\u{feff}{}", old.replace('\n', "\r\n")) } else { old };
        let project = Project::with(&[(file, &old)]);
        let preview = mcp(&project, &["install", "--client", client, "--dry-run"], 0).stdout;
        assert_has(&preview, "frontagent-web");
        assert_lacks(preview, "hush");
        assert_eq!(project.read(file), old);

        mcp(&project, &["install", "--client", client], 0);
        let new = project.read(file);
        let mut lines = new.split_inclusive('\n');
        assert!(old.split_inclusive('\n').all(|line| lines.any(|kept| kept == line)), "{new}");
        assert_eq!(project.read(&format!("{file}.bak")), old);
        let printed = parsed(client, &mcp(&project, &["config", "--client", client], 0).stdout);
        for name in ["file", "shell", "web"] {
            let server = &parsed(client, &new)[key][format!("frontagent-{name}")];
            assert_eq!(server["command"], binary(&format!("mcp-{name}")).to_str().unwrap());
            assert_eq!(server["args"][0], project.root().to_str().unwrap());
            assert_eq!(*server, printed[key][format!("frontagent-{name}")]);
        }
        assert_has(mcp(&project, &["install", "--client", client], 0).stdout, "Unchanged");
    }
}

#[test]
fn installing_again_keeps_the_users_flags_and_the_first_backup() {
    let json = r#"{"mcpServers": {"frontagent-file": {"command": "/old", "args": ["/old", /* strict */ "--read-only"]}}}"#;
    let toml = "[mcp_servers.frontagent-file]\ncommand = '/old' # strict\nargs = ['/old', '--read-only']\n";
    for (client, old) in [("cursor", json), ("codex", toml)] {
        let project = Project::with(&[("../dotfiles/config", old), ("link.bak", "first")]);
        project.link("link", "../dotfiles/config");
        std::fs::set_permissions(project.path("link"), PermissionsExt::from_mode(0o640)).unwrap();
        mcp(&project, &["install", "--client", client, "--file", "link"], 0);
        let new = project.read("../dotfiles/config");
        assert_lacks(&new, "/old");
        assert!(
            new.contains("strict") && new.contains("--read-only") && new.contains("frontagent-web"),
            "{new}"
        );
        assert_eq!([project.read("link.bak"), project.read("link.2.bak")], ["first", old]);
        assert_eq!(project.path("link").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}

#[test]
fn a_missing_or_empty_config_is_filled_and_a_broken_one_is_left() {
    for (client, file, key) in CLIENTS {
        let project = Project::with(&[]);
        for _ in ["missing", "empty"] {
            mcp(&project, &["install", "--client", client], 0);
            assert_eq!(parsed(client, &project.read(file))[key].as_object().unwrap().len(), 3);
            project.write(file, "\n");
        }
        for broken in [
            "{ \"a\": ",
            "[]",
            &if client == "codex" { format!("{key} = 1") } else { format!("{{\"{key}\": 1}}") },
        ] {
            project.write(file, broken);
            assert_has(mcp(&project, &["install", "--client", client], 2).stderr, "is unchanged: ");
            assert_eq!(project.read(file), broken);
        }
    }
}

#[test]
fn the_agent_is_installed_beside_the_servers_and_approves_itself_only_where_it_cannot_ask() {
    for (client, file, key) in CLIENTS {
        let project = Project::with(&[]);
        mcp(&project, &["install", "--client", client], 0);
        let notes = mcp(&project, &["install", "--client", client, "--agent"], 0).stderr;
        let servers = parsed(client, &project.read(file))[key].clone();
        assert_eq!(servers.as_object().unwrap().len(), 4);
        assert_eq!(servers["frontagent"]["command"], binary("frontagent").to_str().unwrap());

        let cannot_ask = ["claude-desktop", "zed"].contains(&client);
        let mut args = vec!["-C", project.root().to_str().unwrap(), "mcp", "serve"];
        args.extend(cannot_ask.then_some("--yes"));
        assert_eq!(servers["frontagent"]["args"], serde_json::json!(args));
        assert_eq!(notes.contains("runs any command"), cannot_ask, "{notes}");
        let agent = &servers["frontagent"];
        assert_eq!(agent["timeout"] == 3600, client == "zed");
        assert_eq!(agent["tool_timeout_sec"] == 3600, client == "codex");
        assert_eq!(agent["env_vars"].to_string().contains("\"OPENAI_API_KEY\""), client == "codex");
    }
}
