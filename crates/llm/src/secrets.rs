//! Keeping keys out of prompts. Each is swapped for a stand-in, which is swapped back in the file that held it.

use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex};

use regex::Regex;

use crate::{ModelSettings, locked};

const LEAST_PASSWORD_BYTES: usize = 6;

static KEY: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)-----END [A-Z ]*PRIVATE KEY-----",
        r"\b(?:sk|glpat)-[A-Za-z0-9_-]{20,}",
        r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
        r"\b(?:gh[pousr]|github_pat|npm)_[A-Za-z0-9]{20,}[A-Za-z0-9_]*",
        r"\bAKIA[A-Z0-9]{16}\b",
        r"\bAIza[A-Za-z0-9_-]{35}",
        r"\bxox[abprs]-[A-Za-z0-9-]{16,}",
    ];
    Regex::new(&shapes.join("|").replace(r"\b", r"(?-u:\b)")).expect("valid")
});
static STAND_IN: LazyLock<Regex> = LazyLock::new(|| Regex::new("HIDDEN_SECRET_([0-9]+)_").expect("valid"));

/// A secret's place in the list is the number of its stand-in.
pub struct Secrets(Mutex<Vec<String>>);

impl Secrets {
    /// Adds passwords that no file holds. A very short one would stand for a part of many words.
    pub fn with<'a>(self, passwords: impl Iterator<Item = &'a String>) -> Self {
        locked(&self.0).extend(passwords.filter(|password| password.len() >= LEAST_PASSWORD_BYTES).cloned());
        self
    }

    /// Adds the secrets in more files, and keeps the stand-ins of those that are known.
    pub fn add_files(&self, contents: Vec<Vec<u8>>) {
        let found = Self::in_files(contents, None);
        let mut known = locked(&self.0);
        for secret in locked(&found.0).drain(..) {
            if !known.contains(&secret) {
                known.push(secret);
            }
        }
    }

    /// Whether `text` holds a secret that none of `sources` does.
    pub fn is_copied_into(&self, text: &str, sources: &[&str]) -> bool {
        let is_new = |secret: &String| !sources.iter().any(|source| source.contains(secret));
        locked(&self.0).iter().any(|secret| text.contains(secret) && is_new(secret))
    }

    /// `contents` are those of files of secrets.
    pub fn in_files(contents: impl IntoIterator<Item = Vec<u8>>, model: Option<&ModelSettings>) -> Self {
        let mut values = BTreeSet::new();
        for bytes in contents {
            values.extend(
                String::from_utf8_lossy(&bytes).replace('\0', "").split(['\n', '\r']).flat_map(secrets_in),
            );
        }
        if let Some(model) = model {
            let key = model.api_key.as_ref().map(|key| key.expose());
            // A header may well hold a plain word, such as a team's name, which the code holds too.
            let is_secret = |value: &&str| {
                value.len() >= 8 && (Some(*value) == key || value.contains(|c: char| c.is_ascii_digit()))
            };
            values.extend(model.secrets().into_iter().filter(is_secret).map(String::from));
        }
        Self(Mutex::new(values.into_iter().collect()))
    }

    pub fn hide(&self, text: &str) -> String {
        let mut known = locked(&self.0);
        // A class such as `sk-circle-bounce-delay` has the shape too.
        let is_words =
            |text: &str| text.matches('-').count() > 1 && !text.contains(|c: char| c.is_ascii_uppercase());
        for found in KEY.find_iter(text).filter(|found| {
            !found.as_str().starts_with("sk-") || found.len() > 60 || !is_words(found.as_str())
        }) {
            if !known.iter().any(|secret| secret == found.as_str()) {
                known.push(found.as_str().to_owned());
            }
        }
        let mut present: Vec<_> =
            known.iter().enumerate().filter(|(_, secret)| text.contains(*secret)).collect();
        // One may be a part of another.
        present.sort_by_key(|(_, secret)| std::cmp::Reverse(secret.len()));
        present.iter().fold(text.to_owned(), |text, (number, secret)| {
            text.replace(*secret, &format!("HIDDEN_SECRET_{number}_"))
        })
    }

    /// Every line stays at its number, though a key may span several.
    pub fn hide_by_line(&self, text: &str) -> String {
        let whole = KEY.replace_all(text, |key: &regex::Captures| {
            self.hide(&key[0]) + &"\n".repeat(key[0].matches('\n').count())
        });
        self.hide(&whole)
    }

    /// Puts back the secrets that one of `sources` holds. Any other would be a key copied to a new place.
    pub fn restore(&self, text: &str, sources: &[&str]) -> Result<String, String> {
        let (known, mut stray) = (locked(&self.0), None);
        let is_there = |text: &str| sources.iter().any(|source| source.contains(text));
        let restored = STAND_IN.replace_all(text, |found: &regex::Captures| {
            let secret = found[1].parse().ok().and_then(|number: usize| known.get(number));
            secret.filter(|secret| is_there(secret)).cloned().unwrap_or_else(|| {
                stray = stray.take().or((!is_there(&found[0])).then(|| found[0].to_owned()));
                found[0].to_owned()
            })
        });
        let restored = restored.into_owned();
        stray.map_or(Ok(restored), |name| {
            Err(format!(
                "{name} stands for a secret, which may not be copied here; read it from the environment"
            ))
        })
    }
}

/// A secret may stand anywhere in a line: in a URL, a list, JSON, or the second line of a value.
fn secrets_in(line: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Za-z0-9+]{8,}").expect("valid"));
    let is_random = |word: &&str| {
        let has = |kind: fn(&char) -> bool| word.chars().any(|c| kind(&c));
        has(char::is_ascii_digit)
            && has(char::is_ascii_lowercase)
            && (has(char::is_ascii_uppercase) || word.len() >= 20)
    };
    let words = WORD.find_iter(line).map(|word| word.as_str()).filter(is_random);
    let mut secrets: Vec<_> = value_if_secret(line).into_iter().chain(words).map(str::to_owned).collect();
    secrets.dedup();
    secrets
}

/// The value of `NAME=value` if the name says that it is secret, unless it is a plain word that code holds as well.
fn value_if_secret(line: &str) -> Option<&str> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)(key|token|pass|pwd|credential|dsn|auth|salt|hook(_url)?)s?[_0-9]*\s*$|secret|passw|passphrase").expect("valid")
    });
    let (name, value) = line.split_once('=').or_else(|| line.split_once(": "))?;
    let value = value.trim();
    let value = match value.chars().next()? {
        quote @ ('"' | '\'' | '`') => value[1..].split(quote).next()?,
        _ => value.split(" #").next()?.trim_end(),
    };
    let names_a_slot = ["storage", "cache", "cookie"]
        .iter()
        .any(|word| name.to_lowercase().contains(&format!("{word}_key")));
    let is_plain = value.len() < 6
        || value.len() < 12 && value.chars().all(|c| c.is_ascii_alphabetic())
        || value.starts_with('$') && value.len() < 20;
    let has_password = reqwest::Url::parse(value).is_ok_and(|url| url.password().is_some());
    (has_password || NAME.is_match(name) && !names_a_slot && !is_plain).then_some(value)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn only_what_could_be_a_secret_is_one() {
        for (line, secret) in [
            ("TOKEN=hunter2", Some("hunter2")),
            ("\u{feff}export api_key = \"a b c d 1\" # old", Some("a b c d 1")),
            ("DATABASE_URL=postgres://me:pw@db/shop", Some("postgres://me:pw@db/shop")),
            ("NODE_ENV=development", None),
            ("DB_PASSWORD=password", None),
            ("AUTH_URL=http://localhost:3000/auth", None),
            ("AUTH_PAGE=/sign-in", None),
            ("VITE_TOKEN_STORAGE_KEY=access_token", None),
            ("TOKEN_TTL=3600000", None),
            ("VITE_MODEL=gpt-4o-mini-2024-07-18", None),
            ("REDIS_URL=redis://:R3d1sPw99x@cache:6379", Some("R3d1sPw99x")),
            ("RPC_URL=https://rpc.example.com/v2/aB3dE6gH9jK2mN5pQ8sT1vW4", Some("aB3dE6gH9jK2mN5pQ8sT1vW4")),
            ("DB=\"Server=db;Password=Sq1Pw0rd99;\"", Some("Sq1Pw0rd99")),
            ("sec0ndLineOfAValue\"", Some("sec0ndLineOfAValue")),
        ] {
            assert_eq!(secrets_in(line).pop().as_deref(), secret, "{line}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_file_comes_back_as_it_was(text in "(hunter2|hunter2x9|'sk-(proj-Ab-)?[a-z]{20}'|[a-z_0-9é \n])*") {
            let secrets = Secrets(Mutex::new(vec!["hunter2".to_owned(), "hunter2x9".to_owned()]));
            let hidden = secrets.hide(&text);
            prop_assert!(!hidden.contains("hunter2") && !hidden.contains("sk-"));
            prop_assert_eq!(secrets.restore(&hidden, &[&text]), Ok(text));
        }
    }
}
