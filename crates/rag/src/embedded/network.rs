//! BERT and XLM-RoBERTa on candle, from a folder laid out as sentence-transformers saves it.

use std::path::Path;

use candle_core::{D, DType, Device, IndexOp, Module, Tensor};
use candle_nn::{Linear, VarBuilder, linear};
use candle_transformers::models::bert::BertModel;
use candle_transformers::models::xlm_roberta::XLMRobertaModel;
use rayon::prelude::*;
use serde_json::Value;
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};

use super::Purpose;
use crate::RagError;
use crate::cache::mapped;
use crate::limits::MAX_EMBEDDED_TOKENS;

pub(super) const CONFIG: &str = "config.json";
pub(super) const POOLING: &str = "1_Pooling/config.json";
pub(super) const SEQUENCE: &str = "sentence_bert_config.json";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(crate) struct Network {
    tokenizer: Tokenizer,
    encoder: Encoder,
    head: Head,
}

enum Encoder {
    Bert(BertModel),
    Roberta(XLMRobertaModel),
}

/// What is made of the tokens' states.
enum Head {
    Mean,
    FirstToken,
    Score { hidden: Linear, out: Linear },
}

impl Network {
    pub(super) fn load(folder: &Path, purpose: Purpose) -> Result<Self, RagError> {
        let unloadable =
            |why| RagError::Failed(format!("the model in {} can't be loaded: {why}", folder.display()));
        let (tokenizer, model) = rayon::join(|| tokenizer(folder), || model(folder, purpose));
        let (encoder, head) = model.map_err(unloadable)?;
        Ok(Self { tokenizer: tokenizer.map_err(unloadable)?, encoder, head })
    }

    pub(crate) fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, RagError> {
        texts.par_iter().map(|text| self.run(text.as_str().into())).collect::<Fallible<_>>().map_err(failed)
    }

    /// From 0 to 1.
    pub(crate) fn rerank(&self, query: &str, documents: &[String]) -> Result<Vec<f32>, RagError> {
        let score =
            |document: &String| Ok(1.0 / (1.0 + (-self.run((query, document.as_str()).into())?[0]).exp()));
        documents.par_iter().map(score).collect::<Fallible<_>>().map_err(failed)
    }

    /// One text at a time on each core. A batch would be padded, and much of candle's work uses one core.
    fn run(&self, input: EncodeInput) -> Fallible<Vec<f32>> {
        let tokens = self.tokenizer.encode_fast(input, true)?;
        let row = |numbers: &[u32]| Tensor::new(numbers, &Device::Cpu)?.unsqueeze(0);
        let ids = row(tokens.get_ids())?;
        let states = match &self.encoder {
            Encoder::Bert(model) => model.forward(&ids, &row(tokens.get_type_ids())?, None)?,
            Encoder::Roberta(model) => {
                model.forward(&ids, &ids.ones_like()?, &ids.zeros_like()?, None, None, None)?
            }
        };
        let output = match &self.head {
            Head::Mean => states.mean(D::Minus2)?,
            Head::FirstToken => states.i((.., 0))?,
            Head::Score { hidden, out } => out.forward(&hidden.forward(&states.i((.., 0))?)?.tanh()?)?,
        };
        Ok(output.flatten_all()?.to_vec1()?)
    }
}

fn failed(why: impl std::fmt::Display) -> RagError {
    RagError::Failed(format!("the embedded model failed: {why}"))
}

fn json(folder: &Path, file: &str) -> Fallible<Value> {
    let bytes = std::fs::read(folder.join(file)).map_err(|error| format!("{file}: {error}"))?;
    Ok(serde_json::from_slice(&bytes).map_err(|error| format!("{file}: {error}"))?)
}

fn tokenizer(folder: &Path) -> Fallible<Tokenizer> {
    let mut tokenizer =
        Tokenizer::from_file(folder.join(TOKENIZER)).map_err(|error| format!("{TOKENIZER}: {error}"))?;
    let trained = json(folder, SEQUENCE).ok().and_then(|settings| settings["max_seq_length"].as_u64());
    let max_length = trained.map_or(MAX_EMBEDDED_TOKENS, |length| MAX_EMBEDDED_TOKENS.min(length as usize));
    tokenizer
        .with_padding(None)
        .with_truncation(Some(TruncationParams { max_length, ..Default::default() }))?;
    Ok(tokenizer)
}

fn model(folder: &Path, purpose: Purpose) -> Fallible<(Encoder, Head)> {
    let mut config = json(folder, CONFIG)?;
    let fields = config.as_object_mut().ok_or("config.json is no object")?;
    fields.entry("position_embedding_type").or_insert("absolute".into());
    let width = config["hidden_size"].as_u64().unwrap_or_default() as usize;
    let bytes = mapped(&folder.join(WEIGHTS))?;
    let weights = VarBuilder::from_slice_safetensors(&bytes, DType::F32, &Device::Cpu)?;
    // A model that was saved with a head has its encoder's weights under a prefix.
    let under = |prefix: &str| match weights
        .contains_tensor(&format!("{prefix}.embeddings.word_embeddings.weight"))
    {
        true => weights.pp(prefix),
        false => weights.clone(),
    };
    let (encoder, [hidden, out]) = match config["model_type"].as_str().unwrap_or("unnamed") {
        "bert" => (
            Encoder::Bert(BertModel::load(under("bert"), &serde_json::from_value(config)?)?),
            ["bert.pooler.dense", "classifier"],
        ),
        "xlm-roberta" | "roberta" => (
            Encoder::Roberta(XLMRobertaModel::new(&serde_json::from_value(config)?, under("roberta"))?),
            ["classifier.dense", "classifier.out_proj"],
        ),
        other => {
            return Err(
                format!("it is of the kind {other}, and only bert and xlm-roberta can be embedded").into()
            );
        }
    };
    let head = match purpose {
        Purpose::Reranking if !weights.contains_tensor(&format!("{out}.weight")) => {
            return Err("it is no cross-encoder".into());
        }
        Purpose::Reranking => Head::Score {
            hidden: linear(width, width, weights.pp(hidden))?,
            out: linear(width, 1, weights.pp(out))?,
        },
        _ if json(folder, POOLING).is_ok_and(|pooling| pooling["pooling_mode_cls_token"] == true) => {
            Head::FirstToken
        }
        _ => Head::Mean,
    };
    Ok((encoder, head))
}
