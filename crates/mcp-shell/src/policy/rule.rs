//! A rule: a command's first words. To allow, it is read narrowly, and to deny, widely.

use std::fmt;

use frontagent_mcp_kit::shell_syntax::Word;

#[derive(Clone)]
pub(crate) struct Rule(Vec<String>);

impl Rule {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let words = shlex::split(text).filter(|words| !words.is_empty());
        let words = words.ok_or("a rule is a command's first words, such as \"npm run\"")?;
        // Such a rule would match nothing, and a deny rule would silently not hold.
        match words.iter().find(|word| word.contains(['*', '|', '&', ';'])) {
            Some(word) => Err(format!("`{word}` is not a plain word. A rule is one command's first words")),
            None => Ok(Self(words)),
        }
    }

    pub(super) fn starts(&self, words: &[Word]) -> bool {
        self.0.len() <= words.len()
            && self.0.iter().zip(words).all(|(own, word)| word.is_literal && word.text == *own)
    }

    /// `Some(false)` where that turns on a word that isn't known yet. The rule's options may stand anywhere.
    pub(super) fn may_cover(&self, words: &[Word]) -> Option<bool> {
        let ((program, arguments), (own_program, own)) = (words.split_first()?, self.0.split_first()?);
        if !program.is_literal {
            return Some(false);
        }
        if !program_name(&program.text).eq_ignore_ascii_case(program_name(own_program)) {
            return None;
        }
        let (options, operands): (Vec<_>, Vec<_>) =
            own.iter().map(String::as_str).partition(|own| own.starts_with('-'));
        if options.iter().all(|option| has_option(arguments, option)) && leads(&operands, arguments) {
            return Some(true);
        }
        let unknown = arguments.iter().position(|word| !word.is_literal)?;
        let known = arguments[..unknown].iter().filter(|word| !word.text.starts_with('-')).count();
        (0..=operands.len())
            .any(|taken| {
                leads(&operands[..taken], &arguments[..unknown])
                    && (taken == operands.len() || taken == known)
            })
            .then_some(false)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.join(" "))
    }
}

/// Without its folder, or the version that `npx` takes.
pub(super) fn program_name(word: &str) -> &str {
    let name = word.rsplit('/').next().unwrap_or(word);
    name.split('@').next().unwrap_or(name)
}

/// `-rf` is also `-fr` and `-r -f`.
fn has_option(arguments: &[Word], option: &str) -> bool {
    let texts = || arguments.iter().map(|word| word.text.as_str());
    let is_short = |text: &&str| text.starts_with('-') && !text.starts_with("--");
    texts().any(|text| text.split('=').next() == Some(option) || text == option)
        || is_short(&option)
            && option.chars().all(|letter| texts().filter(is_short).any(|text| text.contains(letter)))
}

/// Whether the arguments start with these operands, passing over options and what may be their values.
fn leads(operands: &[&str], arguments: &[Word]) -> bool {
    let (mut wanted, mut after_option) = (operands.iter().peekable(), false);
    for Word { text, .. } in arguments {
        let is_option = text.starts_with('-');
        if wanted.next_if(|operand| *operand == text).is_none() && !is_option && !after_option {
            break;
        }
        after_option = is_option;
    }
    wanted.peek().is_none()
}
