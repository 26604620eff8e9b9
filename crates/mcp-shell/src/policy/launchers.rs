//! Programs whose arguments are themselves commands.

use super::rule::program_name;
use frontagent_mcp_kit::shell_syntax::Word;

const LAUNCHERS: &str = "arch builtin bunx busybox caffeinate chroot command corepack cross-env doas dotenv env \
    exec flock ionice nice nohup npx pnpx sandbox-exec setsid stdbuf strace sudo time timeout watch xargs xcrun";
const PACKAGE_MANAGERS: [&str; 4] = ["bun", "npm", "pnpm", "yarn"];
/// Options of launchers that take no value.
const SWITCHES: [&str; 5] = ["--", "--no", "--no-install", "--yes", "-y"];
const SHELLS: [&str; 7] = ["ash", "bash", "dash", "fish", "ksh", "sh", "zsh"];

/// The command itself, and each that it may start.
pub(super) fn commands_in(words: &[Word]) -> Vec<&[Word]> {
    let mut is_command = vec![false; words.len()];
    is_command.first_mut().into_iter().for_each(|first| *first = true);
    for at in 0..words.len() {
        if is_command[at] {
            launched_by(&words[at..]).into_iter().for_each(|offset| is_command[at + offset] = true);
        }
    }
    (0..words.len()).filter(|at| is_command[*at]).map(|at| &words[at..]).collect()
}

/// On a Mac's disk, `ENV` and `Bash` start the same programs as `env` and `bash`.
fn lowercase_name(program: &Word) -> String {
    program_name(&program.text).to_ascii_lowercase()
}

fn launched_by(words: &[Word]) -> Vec<usize> {
    let name = lowercase_name(&words[0]);
    let name = name.as_str();
    let second = words.get(1).map(|word| word.text.as_str());
    let start = match second {
        _ if name == "find" => {
            let is_action =
                |at: &usize| ["-exec", "-execdir", "-ok", "-okdir"].contains(&words[at - 1].text.as_str());
            return (1..words.len()).filter(is_action).collect();
        }
        Some("-v" | "-V") if name == "command" => return Vec::new(),
        Some("exec" | "dlx" | "x") if PACKAGE_MANAGERS.contains(&name) => 2,
        _ if LAUNCHERS.split_whitespace().any(|launcher| launcher == name) => 1,
        _ => return Vec::new(),
    };
    // Which options take a value isn't known, so a word after one may be the value or the command.
    let mut operands_left = usize::from(["chroot", "flock", "timeout"].contains(&name));
    let mut found = Vec::new();
    for at in start..words.len() {
        let (text, before) = (&words[at].text, words[at - 1].text.as_str());
        let after_option = before.starts_with('-') && !SWITCHES.contains(&before) && !before.contains('=');
        if text.starts_with('-') || text.split_once('=').is_some_and(|(name, _)| !name.contains(['$', '`'])) {
            continue;
        }
        found.push(at);
        if !after_option {
            let Some(left) = operands_left.checked_sub(1) else { break };
            operands_left = left;
        }
    }
    found
}

/// The lines of shell that a command runs. `None` stands for one that isn't written in it.
pub(super) fn scripts_of(words: &[Word]) -> Vec<Option<String>> {
    let name = lowercase_name(&words[0]);
    let name = name.as_str();
    let arguments = &words[1..];
    let known = |word: &Word| word.is_literal.then(|| word.text.clone());
    let is_option = |word: &&Word| word.text.starts_with(['-', '+']);
    let after = |flag: fn(&str) -> bool| {
        let at = arguments.iter().position(|word| flag(&word.text))?;
        arguments[at + 1..].iter().find(|word| !is_option(word)).map(known)
    };
    let joined = || arguments.iter().map(known).collect::<Option<Vec<_>>>().map(|words| words.join(" "));
    let is_stream =
        |word: &Word| !word.is_literal || word.text.starts_with("/dev/") || word.text.starts_with("/proc/");
    match name {
        "eval" => vec![joined()],
        "trap" | "watch" => Vec::from_iter(arguments.iter().find(|word| !is_option(word)).map(known)),
        "alias" => arguments.iter().map(|word| Some(known(word)?.split_once('=')?.1.to_owned())).collect(),
        "concurrently" => arguments.iter().filter(|word| !is_option(word)).map(known).collect(),
        "env" => Vec::from_iter(after(|flag| ["-S", "--split-string"].contains(&flag))),
        "flock" | "npm" | "npx" | "script" | "su" => {
            Vec::from_iter(after(|flag| ["-c", "--call"].contains(&flag)))
        }
        "." | "source" => Vec::from_iter(arguments.first().is_some_and(is_stream).then_some(None)),
        _ if SHELLS.contains(&name) => {
            let has =
                |letter| arguments.iter().any(|word| is_short(&word.text) && word.text.contains(letter));
            let mut operands = arguments.iter().zip(words).filter(|(word, before)| {
                !(is_option(word) || is_option(before) && before.text.ends_with(['o', 'O']))
            });
            match operands.next() {
                Some((script, _)) if has('c') => vec![known(script)],
                Some((file, _)) if !has('s') && !is_stream(file) => Vec::new(),
                None if arguments.iter().any(|word| word.text == "--version") => Vec::new(),
                _ => vec![None],
            }
        }
        _ => Vec::new(),
    }
}

fn is_short(option: &str) -> bool {
    option.starts_with('-') && !option.starts_with("--")
}
