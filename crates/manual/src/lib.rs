//! Man pages and shell completions, made from each program's own flags. Internal: this API may change in any release.

use std::path::Path;
use std::{env, fs, io, process};

use clap::{Command, Parser};
pub use clap_complete::Shell;

/// Each shell, with the folder under `share` where it looks for completions.
const SHELLS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions"),
    (Shell::Zsh, "zsh/site-functions"),
    (Shell::Fish, "fish/vendor_completions.d"),
];

/// Parses the command line. `--write-manual SHARE`, which `cargo xtask dist` gives, writes the manual and exits.
pub fn parse<Flags: Parser>() -> Flags {
    let words: Vec<_> = env::args_os().collect();
    if let [_, flag, share] = &words[..]
        && flag == "--write-manual"
    {
        if let Err(error) = write_manual(Flags::command(), Path::new(share)) {
            eprintln!("error: can't write the manual to {}: {error}", share.display());
            process::exit(2);
        }
        process::exit(0);
    }
    Flags::parse_from(words)
}

/// The script that completes `program` in `shell`.
pub fn completions(mut program: Command, shell: Shell) -> String {
    let (name, mut script) = (program.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut program, name, &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn write_manual(mut program: Command, share: &Path) -> io::Result<()> {
    let pages = share.join("man/man1");
    fs::create_dir_all(&pages)?;
    clap_mangen::generate_to(program.clone(), pages)?;
    let name = program.get_name().to_owned();
    for (shell, folder) in SHELLS {
        fs::create_dir_all(share.join(folder))?;
        clap_complete::generate_to(shell, &mut program, &name, share.join(folder))?;
    }
    Ok(())
}
