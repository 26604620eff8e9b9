//! The allow and deny rules, held against each command inside a line of shell. The strictest verdict wins.

mod launchers;
mod rule;

use frontagent_text::shorten;

pub(crate) use self::rule::Rule;
use frontagent_mcp_kit::limits::MAX_NESTING;
use frontagent_mcp_kit::shell_syntax::{Part, Word};

pub(crate) struct Policy {
    pub(crate) allow: Vec<Rule>,
    pub(crate) deny: Vec<Rule>,
}

/// From the mildest to the strictest, each with its reason.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Allow,
    Ask(String),
    /// What it runs can't be known before it runs.
    Unreadable(String),
    Deny(String),
}

/// No program takes these as a thing to run or load.
const HARMLESS_VARIABLES: [&str; 9] =
    ["CI", "DEBUG", "FORCE_COLOR", "HOST", "LANG", "NODE_ENV", "NO_COLOR", "PORT", "TZ"];

impl Policy {
    pub(crate) fn judge(&self, line: &str) -> Verdict {
        self.judge_line(line, 0)
    }

    fn judge_line(&self, line: &str, depth: usize) -> Verdict {
        if depth > MAX_NESTING {
            return Verdict::Unreadable("its shells nest too deep".to_owned());
        }
        let verdict = |part| match part {
            Part::Command(words) => self.judge_command(&words, depth),
            Part::Sets(name) if HARMLESS_VARIABLES.contains(&name.as_str()) => Verdict::Allow,
            Part::Sets(name) => Verdict::Ask(format!("it sets {name}")),
            Part::Writes(file) => Verdict::Ask(format!("it writes to {}", shorten(&file, 80))),
            Part::Unreadable(why) => Verdict::Unreadable(why),
        };
        frontagent_mcp_kit::shell_syntax::parts(line).into_iter().map(verdict).max().unwrap_or(Verdict::Allow)
    }

    fn judge_command(&self, words: &[Word], depth: usize) -> Verdict {
        let shown = shorten(&words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "), 80);
        let mut verdict = match self.allow.iter().any(|rule| rule.starts(words)) {
            true => Verdict::Allow,
            false => Verdict::Ask(format!("no rule allows `{shown}`")),
        };
        for command in launchers::commands_in(words) {
            let denials = self.deny.iter().filter_map(|rule| match rule.may_cover(command)? {
                true => Some(Verdict::Deny(format!("`{shown}` falls under --deny \"{rule}\""))),
                false => Some(Verdict::Unreadable(format!("what `{shown}` runs is only known when it runs"))),
            });
            let scripts = launchers::scripts_of(command).into_iter().map(|script| match script {
                Some(script) => self.judge_line(&script, depth + 1),
                None => Verdict::Unreadable(format!("`{shown}` runs commands that aren't written in it")),
            });
            verdict = denials.chain(scripts).fold(verdict, Verdict::max);
        }
        verdict
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn judge(line: &str) -> Verdict {
        let rules = |texts: &[&str]| texts.iter().map(|text| Rule::parse(text).unwrap()).collect();
        Policy {
            allow: rules(&["git status", "npm run", "echo", "grep"]),
            deny: rules(&["touch", "git tag", "ls -la"]),
        }
        .judge(line)
    }

    #[track_caller]
    fn check(holds: fn(&Verdict) -> bool, lines: &[&str]) {
        let wrong: Vec<_> =
            lines.iter().map(|line| (line, judge(line))).filter(|(_, it)| !holds(it)).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn allows_only_what_is_allowed_throughout() {
        check(
            |verdict| *verdict == Verdict::Allow,
            &[
                "git status --short",
                "  'git'  \"status\" # touch x",
                "CI=1 npm run build 2>&1 | grep -i error >/dev/null",
                "echo 'touch x; $(touch x)' \\; touch $HOME *.ts",
                "echo $(git status) && git status || echo no",
                "grep a <<'EOF'\n$(touch x)\nEOF",
            ],
        );
    }

    #[test]
    fn asks_about_the_rest() {
        check(
            |verdict| matches!(verdict, Verdict::Ask(_)),
            &[
                "git statusx",
                "git",
                "./git status",
                "git -c core.fsmonitor=date status",
                "git status && date",
                "git status\ndate",
                "git status & date",
                "git status $(date)",
                "git status `date`",
                "git status > notes",
                "git status >& notes",
                "PATH=. git status",
                "PATH=.; git status",
                "for PATH in .; do git status; done",
                "git() { echo; }; git status",
                "git commit -m tag",
                "ls -l",
                "[ -f a ] && echo",
                "env | grep PATH",
                "npx vitest run src/*.ts",
                "npx --no-install eslint $FILE",
            ],
        );
    }

    #[test]
    fn denies_a_command_however_it_is_written() {
        check(
            |verdict| matches!(verdict, Verdict::Deny(_)),
            &[
                "/usr/bin/touch x",
                "t\\ou'c'\"h\" x",
                "tou\\\nch x",
                "A=1 touch x",
                "A=$(touch x)",
                "git -C sub --no-pager tag v1",
                "ls src -a -l",
                "ls -al",
                "env -i A=1 nice -n 5 touch x",
                "ENV Touch x",
                "Bash -c 'touch x'",
                "arch -arm64 touch x",
                "xcrun touch x",
                "echo x | xargs -n1 touch",
                "find . -exec touch {} \\;",
                "npx --yes touch@2",
                "bash -lc 'touch x'",
                "eval touch x",
                "trap 'touch x' EXIT",
                "env -S 'touch x'",
                "echo ${A:-$(touch x)}",
                "echo $(( $(touch x) ))",
                "echo > $(touch x)",
                "grep a <(touch x)",
                "grep a <<EOF\n$(touch x)\nEOF",
                "[[ $(touch x) ]]",
                "case $(touch x) in a) ;; esac",
                "f() { touch x; }",
                "echo $((touch x);(echo))",
            ],
        );
    }

    #[test]
    fn what_cannot_be_read_never_passes() {
        check(
            |verdict| matches!(verdict, Verdict::Unreadable(_)),
            &[
                "$A x",
                "$(echo touch) x",
                "tou?h x",
                "{touch,x}",
                "( ( touch x ) )",
                "git $A",
                "env $A",
                "echo date | sh",
                "sh -c \"$A\"",
                "echo $'\\''",
                "echo &>/dev/null date",
                "echo 'open",
                "echo 99999999999999999999>x",
                &format!("{}echo{}", "$(".repeat(500), ")".repeat(500)),
            ],
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_nesting_hides_a_denied_command(shapes in prop::collection::vec(prop::sample::select(vec![
            "echo; @", "echo && @", "@ | grep a", "( @ )", "{ @; }", "echo $( @ )", "echo \"$( @ )\"", "A=$( @ ) echo",
            "if echo; then @; fi", "while @; do echo; done", "for a in b; do @; done", "grep a <( @ )", "sh -c QUOTED",
        ]), 0..5)) {
            let line = shapes.iter().fold("touch x".to_owned(), |inner, shape| match shape.contains('@') {
                true => shape.replace('@', &inner),
                false => shape.replace("QUOTED", &shlex::try_quote(&inner).unwrap()),
            });
            prop_assert!(matches!(judge(&line), Verdict::Deny(_) | Verdict::Unreadable(_)), "{line}");
        }

        #[test]
        fn no_number_panics(line in r"echo (|~|~\+|~-|\$|\$\{|\{1\.\.|>&)[0-9]{8,24}(|>x|<x|\}|/x)") {
            judge(&line);
        }

        #[test]
        fn no_input_panics(line in "[a-cé $(){}`'\"\\\\<>|&;\n=#*-]{0,24}") {
            judge(&line);
        }
    }
}
