//! The scripts of package.json, as commands.

use frontagent_guard::Manifest;

use crate::exec;

pub(crate) struct Scripts<'a> {
    pub(crate) manifest: &'a Manifest,
    pub(crate) package_manager: &'a str,
}

impl<'a> Scripts<'a> {
    pub(crate) fn first(&self, names: &[&'static str]) -> Option<&'static str> {
        names.iter().copied().find(|name| self.manifest.scripts.contains_key(*name))
    }

    pub(crate) fn run(&self, name: &str) -> String {
        format!("{} run {name}", self.package_manager)
    }

    pub(crate) fn command(&self, names: &[&'static str]) -> Option<String> {
        self.first(names).map(|name| self.run(name))
    }

    /// Returns the command that runs `line` with one of the project's own programs.
    pub(crate) fn tool(&self, line: &str) -> String {
        format!("{} {}", exec(self.package_manager), line.trim())
    }

    pub(crate) fn text(&self, name: &str) -> &'a str {
        self.manifest.scripts.get(name).map_or("", |text| text.trim())
    }

    /// Returns the script that `command` runs, if that is all that it does.
    pub(crate) fn text_of(&self, command: &str) -> Option<&'a str> {
        let name = self.name_in(command)?;
        let has_hook = ["pre", "post"].iter().any(|hook| !self.text(&format!("{hook}{name}")).is_empty());
        let text = self.text(name);
        if text.is_empty() || has_hook { None } else { Some(text) }
    }

    /// Returns the line that `command` comes to, whether or not its script has a hook.
    pub(crate) fn line_of<'c>(&self, command: &'c str) -> &'c str
    where
        'a: 'c,
    {
        match self.name_in(command) {
            Some(name) => self.text(name),
            None => command,
        }
    }

    fn name_in<'c>(&self, command: &'c str) -> Option<&'c str> {
        let name = command.trim_start_matches("CI=true ").strip_prefix(&self.run(""))?;
        self.manifest.scripts.contains_key(name).then_some(name)
    }

    pub(crate) fn type_check(&self) -> Option<String> {
        if let Some(named) =
            self.command(&["typecheck", "type-check", "check-types", "check:types", "test:typecheck", "tsc"])
        {
            return Some(named);
        }
        if ["svelte-check", "astro check"].iter().any(|checker| self.text("check").contains(checker)) {
            return Some(self.run("check"));
        }
        let (types, _) = self.build_halves()?;
        types.contains(" -").then_some(types)
    }

    /// Test runners then run once, and neither watch nor write snapshots.
    pub(crate) fn tests(&self) -> Option<String> {
        let name = self.first(&["test:unit", "test"])?;
        let script = self.text(name);
        if script.contains("no test specified") {
            return None;
        }
        let command = format!("CI=true {}", self.run(name));
        // Karma watches and opens a window, whatever `CI` says.
        let mut flags = Vec::new();
        let is_angular = script.starts_with("ng test");
        if is_angular && !script.contains("watch") {
            flags.push("--watch=false");
        }
        let is_karma = script.starts_with("karma start");
        if is_karma && !script.contains("single-run") {
            flags.push("--single-run");
        }
        let uses_chrome = self.manifest.declares("karma-chrome-launcher");
        if (is_angular || is_karma) && uses_chrome && !script.contains("--browsers") {
            flags.push("--browsers=ChromeHeadless");
        }
        Some(if flags.is_empty() { command } else { with_arguments(&command, &flags.join(" ")) })
    }

    /// Returns the commands for the type check and for the bundler, where the build is just those two.
    pub(crate) fn build_halves(&self) -> Option<(String, String)> {
        let build = self.text_of(&self.run("build"))?;
        if build.starts_with("run-p type-check") && !self.text("build-only").is_empty() {
            return Some((self.run("type-check"), self.run("build-only")));
        }
        let (first, rest) = build.split_once("&&")?;
        let is_compiler = ["tsc", "vue-tsc"].contains(&first.split_whitespace().next()?);
        (is_compiler && !rest.contains(['&', '|', ';', '='])).then(|| (self.tool(first), self.tool(rest)))
    }

    pub(crate) fn preview(&self) -> Option<String> {
        if let Some(preview) = self.command(&["preview"]) {
            return Some(preview);
        }
        let build = self.text("build");
        let servers = ["next start", "react-router-serve", "remix-serve"];
        if servers.iter().any(|server| self.text("start").contains(server)) {
            Some(self.run("start"))
        } else if build.contains("next build") {
            Some(self.tool("next start"))
        } else if build.ends_with("vite build") {
            Some(self.tool("vite preview"))
        } else {
            None
        }
    }
}

/// Returns `command` with more arguments, which reach the script if it runs one.
pub fn with_arguments(command: &str, arguments: &str) -> String {
    // npm takes the flags before a `--` as its own.
    let program = command.split(' ').find(|word| !word.contains('='));
    let needs_separator = program == Some("npm") && !command.contains(" -- ");
    format!("{command}{} {arguments}", if needs_separator { " --" } else { "" })
}
