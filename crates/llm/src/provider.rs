//! What is known of each provider.

use reqwest::Url;

/// Whose API an endpoint speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Provider {
    /// Also any endpoint that follows its Chat Completions format.
    OpenAi,
    Anthropic,
    Gemini,
    DeepSeek,
    DashScope,
    OpenRouter,
    Ollama,
}

pub struct Preset {
    pub provider: Provider,
    pub name: &'static str,
    pub base_url: &'static str,
    pub default_model: &'static str,
}

/// In the order in which their keys are looked for.
pub static PRESETS: [Preset; 7] = [
    Preset {
        provider: Provider::OpenAi,
        name: "openai",
        base_url: "https://api.openai.com/v1",
        default_model: "gpt-6.2-sol",
    },
    Preset {
        provider: Provider::Anthropic,
        name: "anthropic",
        base_url: "https://api.anthropic.com/v1",
        default_model: "claude-sonnet-5-6",
    },
    Preset {
        provider: Provider::Gemini,
        name: "gemini",
        base_url: "https://generativelanguage.googleapis.com/v1beta/openai",
        default_model: "gemini-flash-latest",
    },
    Preset {
        provider: Provider::DeepSeek,
        name: "deepseek",
        base_url: "https://api.deepseek.com",
        default_model: "deepseek-flash",
    },
    Preset {
        provider: Provider::DashScope,
        name: "dashscope",
        base_url: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        default_model: "qwen3.7-plus",
    },
    Preset {
        provider: Provider::OpenRouter,
        name: "openrouter",
        base_url: "https://openrouter.ai/api/v1",
        default_model: "anthropic/claude-sonnet-5.6",
    },
    Preset {
        provider: Provider::Ollama,
        name: "ollama",
        base_url: "http://127.0.0.1:11434/v1",
        default_model: "qwen2.5-coder:7b",
    },
];

impl Preset {
    pub fn of(provider: Provider) -> &'static Self {
        PRESETS.iter().find(|preset| preset.provider == provider).expect("every provider has a preset")
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        let name = if name.eq_ignore_ascii_case("qwen") { "dashscope" } else { name };
        PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))
    }

    /// The provider whose address this is.
    pub fn at(base_url: &str) -> Option<&'static Self> {
        let url = Url::parse(base_url).ok()?;
        let host = url.host_str()?;
        PRESETS.iter().find(|preset| match preset.provider {
            Provider::Ollama => url.port() == Some(11434),
            // It has a host for each region.
            Provider::DashScope => host.starts_with("dashscope") && host.ends_with(".aliyuncs.com"),
            _ => Url::parse(preset.base_url).is_ok_and(|own| own.host_str() == Some(host)),
        })
    }

    /// One of its own variables, such as `OPENAI_API_KEY` for `API_KEY`.
    pub fn variable(&self, suffix: &str) -> String {
        format!("{}_{suffix}", self.name.to_uppercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_provider_is_known_by_its_address_and_no_lookalike_is() {
        let at = |url| Preset::at(url).map(|preset| preset.name);
        for preset in &PRESETS {
            assert_eq!(at(preset.base_url), Some(preset.name));
        }
        assert_eq!(at("https://dashscope.aliyuncs.com/compatible-mode/v1"), Some("dashscope"));
        assert_eq!(at("https://api.anthropic.com.example/v1"), None);
        assert_eq!(at("http://127.0.0.1:8080/v1"), None);
    }
}
