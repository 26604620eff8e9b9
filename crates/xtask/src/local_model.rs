//! A private Ollama for the demo, the studio and the eval, on a port of its own and with its models in the cache.

use std::fs::File;
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, bail};

use crate::shell::{Run, cache, command, download, has, say};

const STRONG_MODEL: &str = "qwen2.5-coder:7b";
const WEAK_MODEL: &str = "smollm2-1.7b";
const WEAK_MODEL_SOURCE: &str = "https://huggingface.co/HuggingFaceTB/SmolLM2-1.7B-Instruct/resolve/main";
const WEAK_MODEL_FILES: [&str; 6] = [
    "config.json",
    "generation_config.json",
    "special_tokens_map.json",
    "tokenizer_config.json",
    "tokenizer.json",
    "model.safetensors",
];

/// Ends when dropped.
pub(crate) struct Ollama {
    host: String,
    program: PathBuf,
    server: Child,
}

impl Ollama {
    /// Starts one for `user` if `frontagent` finds no model.
    pub(crate) fn unless_configured(frontagent: &Path, user: &mut Command) -> anyhow::Result<Option<Self>> {
        let needs_model = crate::browser::diagnose(frontagent, "model")?["status"] == "missing";
        let ollama = needs_model.then(Self::start).transpose()?;
        if let Some(ollama) = &ollama {
            user.envs(ollama.variables()?);
        }
        Ok(ollama)
    }

    pub(crate) fn start() -> anyhow::Result<Self> {
        let (program, folder) = (install()?, cache("ollama")?);
        let host = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
        let log = folder.join("server.log");
        let mut serve = Command::new(&program);
        serve
            .arg("serve")
            .env("OLLAMA_HOST", &host)
            .env("OLLAMA_MODELS", folder.join("models"))
            .env("OLLAMA_NO_CLOUD", "1");
        // Ollama's older engine splits an imported SmolLM2's text at the wrong places, which garbles its code.
        serve.env("OLLAMA_NEW_ENGINE", "1");
        let server = serve.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?).spawn()?;
        let ollama = Self { host, program, server };
        for _ in 0..300 {
            if TcpStream::connect(&ollama.host).is_ok() {
                return Ok(ollama);
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        bail!("Ollama didn't start. See {}", log.display())
    }

    /// Those that make `frontagent` use it.
    pub(crate) fn variables(&self) -> anyhow::Result<Vec<(&'static str, String)>> {
        let model = ("FRONTAGENT_MODEL", self.ensure_model()?.to_owned());
        Ok(vec![("FRONTAGENT_PROVIDER", "ollama".to_owned()), model, ("OLLAMA_HOST", self.host.clone())])
    }

    /// The name of a model that it has, fetching one the first time.
    fn ensure_model(&self) -> anyhow::Result<&'static str> {
        let installed = self.client().arg("list").read()?;
        if installed.contains(STRONG_MODEL) {
            return Ok(STRONG_MODEL);
        }
        if !installed.contains(WEAK_MODEL) {
            say(&format!("Pulling {STRONG_MODEL} (4.7 GB)"));
            if self.client().args(["pull", STRONG_MODEL]).run().is_ok() {
                return Ok(STRONG_MODEL);
            }
            self.import_weak_model()?;
        }
        say(
            "Using SmolLM2-1.7B. It is a weak model that manages only small tasks; set an API key for real work",
        );
        Ok(WEAK_MODEL)
    }

    fn import_weak_model(&self) -> anyhow::Result<()> {
        let folder = cache("smollm2")?;
        say(
            "That can't be pulled here. Downloading SmolLM2-1.7B from huggingface.co (3.4 GB) and shrinking it to 1 GB",
        );
        for file in WEAK_MODEL_FILES {
            download(&format!("{WEAK_MODEL_SOURCE}/{file}"), &folder.join(file))?;
        }
        std::fs::write(folder.join("Modelfile"), "FROM .\n")?;
        self.client().args(["create", WEAK_MODEL, "--quantize", "q4_K_M"]).current_dir(&folder).run()?;
        Ok(std::fs::remove_dir_all(folder)?)
    }

    fn client(&self) -> Command {
        let mut client = Command::new(&self.program);
        client.env("OLLAMA_HOST", &self.host);
        client
    }
}

impl Drop for Ollama {
    fn drop(&mut self) {
        // SIGTERM, so that it ends its model runner too.
        let _ = command(&format!("kill {}", self.server.id())).stderr(Stdio::null()).status();
        let _ = self.server.wait();
    }
}

fn install() -> anyhow::Result<PathBuf> {
    let folder = cache("ollama")?.join("program");
    let find = || {
        which::which("ollama")
            .ok()
            .or([folder.join("bin/ollama"), folder.join("ollama")].into_iter().find(|path| path.is_file()))
    };
    if let Some(program) = find() {
        return Ok(program);
    }
    if let Some(conda) = ["micromamba", "mamba", "conda"].into_iter().find(|program| has(program)) {
        say(&format!(
            "No model is configured. Installing Ollama from conda-forge into {} (about 30 MB)",
            folder.display()
        ));
        command(&format!(
            "{conda} create --yes --quiet --override-channels --channel conda-forge ollama=*=cpu* --prefix"
        ))
        .arg(&folder)
        .run()?;
    } else {
        let archive = match (std::env::consts::OS, std::env::consts::ARCH) {
            ("macos", _) => "ollama-darwin.tgz",
            (_, "aarch64") => "ollama-linux-arm64.tar.zst",
            _ => "ollama-linux-amd64.tar.zst",
        };
        say(&format!(
            "No model is configured. Downloading Ollama from ollama.com into {} (up to 2 GB)",
            folder.display()
        ));
        std::fs::create_dir_all(&folder)?;
        download(&format!("https://ollama.com/download/{archive}"), &folder.join(archive))?;
        command(&format!("tar -xf {archive}"))
            .current_dir(&folder)
            .run()
            .context("can't unpack Ollama; on Linux that needs zstd")?;
        std::fs::remove_file(folder.join(archive))?;
    }
    find().context("Ollama was installed, but its program is missing")
}
