//! A manifest's images and sounds: where each image comes from, and the files that the runtime loads.

mod draw;
mod inspect;
mod packing;
mod picture;
mod sound;

use std::fmt;

use frontagent_core::Error;
use frontagent_mcp_kit::file::content_hash;
use frontagent_text::{count, first_few};
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::picture::{Art, FORMATS};
use crate::folder::Files;
use crate::outputs::{Image, Proposal};
use crate::pack::Origin;
use crate::rules::is_id;
use crate::work::Game;
use crate::{News, Pack, Place};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// An image model's.
    Endpoint,
    /// An SVG by the chat model.
    Drawn,
    /// It came with the pack.
    Own,
    /// A labelled shape, which stands in for a missing file.
    Placeholder,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Made {
    pub id: String,
    pub source: Source,
    /// What the checks still hold against it.
    pub problems: Vec<String>,
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

/// One image as the pack asks for it.
#[derive(Clone)]
struct Wanted {
    image: Image,
    look: Proposal,
}

impl Wanted {
    fn hash(&self) -> String {
        content_hash(json!([self.image, self.look.style, self.look.palette]).to_string().as_bytes())[..16]
            .to_owned()
    }

    fn origin(&self, source: Source, problems: Vec<String>) -> Origin {
        Origin { source, made_for: self.hash(), problems }
    }
}

impl Pack {
    fn wanted(&self) -> Vec<Wanted> {
        let (Some(manifest), Some(look)) = (&self.outputs.manifest, &self.outputs.proposal) else {
            return Vec::new();
        };
        let images = manifest.images.iter().filter(|image| is_id(&image.id));
        images.map(|image| Wanted { image: image.clone(), look: look.clone() }).collect()
    }

    /// As it was when the images were last made.
    pub fn made(&self, id: &str) -> Made {
        let (source, problems) = self
            .meta
            .images
            .get(id)
            .map_or((Source::Placeholder, Vec::new()), |it| (it.source, it.problems.clone()));
        Made { id: id.to_owned(), source, problems }
    }
}

impl Place {
    /// With its path.
    fn art_of(&self, id: &str) -> Result<Option<(String, Art)>, Error> {
        for format in FORMATS {
            let path = format!("assets/{id}.{format}");
            if let Some(bytes) = self.read(&path)? {
                return Ok(Some((path, Art { format, bytes })));
            }
        }
        Ok(None)
    }

    /// The files that the pack's images are made from.
    pub(crate) fn sources_of(&self, pack: &Pack) -> Result<Files, Error> {
        let found = pack.wanted().into_iter().filter_map(|wanted| self.art_of(&wanted.image.id).transpose());
        found.map(|found| found.map(|(path, art)| (path, art.bytes))).collect()
    }
}

impl Game {
    /// Notes what each of the user's own files stands for, so that a change to that has it drawn anew.
    pub(crate) fn adopt_images(&self) -> Result<(), Error> {
        let wanted = self.pack().wanted();
        for wanted in wanted {
            if self.place.art_of(&wanted.image.id)?.is_some() {
                self.pack()
                    .meta
                    .images
                    .entry(wanted.image.id.clone())
                    .or_insert(wanted.origin(Source::Own, Vec::new()));
            }
        }
        self.edit(|_| ())
    }

    /// A game of labelled boxes is not finished. With nothing to draw with, they are all that was asked for.
    pub(crate) fn ensure_illustrated(&self) -> Result<(), Error> {
        let can_draw = self.settings.images.is_some() || self.options.model.is_some();
        let missing = self.report().missing_images();
        if missing.is_empty() || !can_draw {
            return Ok(());
        }
        Err(Error::Failed(format!(
            "{} could not be made, and placeholders or older ones stand in: {}. Resuming tries again",
            count(missing.len(), "image"),
            first_few(&missing)
        )))
    }

    /// Makes each image that is missing or was made for other words, and packs all.
    pub(crate) async fn make_assets(&self) -> Result<(), Error> {
        self.ensure_consistent()?;
        self.adopt_images()?;
        let (all, mut due) = (self.pack().wanted(), Vec::new());
        for wanted in &all {
            let is_current = self
                .pack()
                .meta
                .images
                .get(&wanted.image.id)
                .is_some_and(|origin| origin.made_for == wanted.hash());
            if !is_current || self.place.art_of(&wanted.image.id)?.is_none() {
                due.push(wanted);
            }
        }
        let made = try_join_all(due.iter().map(|wanted| self.make_image(wanted, None))).await?;
        let fresh: Vec<_> =
            due.into_iter().zip(made).filter_map(|(wanted, is_made)| is_made.then_some(wanted)).collect();
        let strays = self.find_strays(&fresh, &all).await?;
        try_join_all(strays.iter().map(|(wanted, why)| self.make_image(wanted, Some(why)))).await?;

        let (place, pack) = (self.place.clone(), self.pack().clone());
        let packed = apart(move || place.pack_assets(&pack)).await??;
        self.edit(|pack| {
            let found = |id: &str| {
                packed.images.iter().find(|made| made.id == id && made.source != Source::Placeholder)
            };
            pack.meta.images.retain(|id, origin| {
                found(id).map(|made| origin.problems.clone_from(&made.problems)).is_some()
            });
        })?;
        self.tell(News::Packed {
            sprites: packed.sprites,
            backgrounds: all.len() - packed.sprites,
            sounds: packed.sounds,
        })?;
        let is_outdated = |wanted: &&Wanted| {
            self.pack()
                .meta
                .images
                .get(&wanted.image.id)
                .is_some_and(|origin| origin.made_for != wanted.hash())
        };
        let outdated = all.iter().filter(is_outdated).map(|wanted| wanted.image.id.clone()).collect();
        self.report().outdated_images = outdated;
        self.report().images = packed.images;
        Ok(())
    }
}

/// Off the thread that keeps the requests going.
async fn apart<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| Error::Failed(format!("an image could not be worked on: {error}")))
}
