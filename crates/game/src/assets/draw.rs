//! Having an image made, by an image model or else as SVG by the chat model, and having its style judged.

use base64::prelude::{BASE64_STANDARD, Engine};
use frontagent_core::Error;
use frontagent_llm::Message;
use frontagent_llm::images::{ImageRequest, generate};
use schemars::JsonSchema;
use serde::Deserialize;

use super::picture::{self, Art};
use super::{Made, Source, Wanted, apart};
use crate::ask::{Answer, request};
use crate::folder::Files;
use crate::limits::{IMAGES_JUDGED_AT_ONCE, MAX_IMAGE_ATTEMPTS};
use crate::outputs::{Image, ImageKind};
use crate::work::Game;
use crate::{News, Omission};

#[derive(Deserialize, JsonSchema)]
struct Strays {
    strays: Vec<Stray>,
}

#[derive(Deserialize, JsonSchema)]
struct Stray {
    id: String,
    /// What to do otherwise
    advice: String,
}

impl Game {
    /// Returns false if no source gave anything of use. A file that was there then stays.
    pub(super) async fn make_image(&self, wanted: &Wanted, advice: Option<&str>) -> Result<bool, Error> {
        let id = &wanted.image.id;
        let sources = [
            (Source::Endpoint, self.settings.images.is_some()),
            (Source::Drawn, self.options.model.is_some()),
        ];
        for (source, _) in sources.into_iter().filter(|(_, is_there)| *is_there) {
            match self.best_from(source, wanted, advice).await? {
                Err(why) if source == Source::Endpoint => {
                    self.context.log.notice(format!("the image endpoint made no `{id}`: {why}"))?
                }
                Err(why) => self.context.log.notice(format!("the model drew no `{id}`: {why}"))?,
                Ok((art, problems)) => {
                    while let Some((old, _)) = self.place.art_of(id)? {
                        self.place.set_aside(&old)?;
                    }
                    self.place.write(&Files::from([(format!("assets/{id}.{}", art.format), art.bytes)]))?;
                    self.edit(|pack| {
                        pack.meta.images.insert(id.clone(), wanted.origin(source, problems.clone()))
                    })?;
                    return self
                        .tell(News::ImageMade(Made { id: id.clone(), source, problems }))
                        .map(|()| true);
                }
            }
        }
        Ok(false)
    }

    /// The first attempt that passes the checks, or else the one with the fewest problems.
    async fn best_from(
        &self,
        source: Source,
        wanted: &Wanted,
        advice: Option<&str>,
    ) -> Answer<(Art, Vec<String>)> {
        let (mut best, mut complaints) = (Err(String::new()), Vec::new());
        for attempt in 0..MAX_IMAGE_ATTEMPTS {
            let mut prompt = described(wanted, source);
            prompt.extend(
                advice
                    .into_iter()
                    .chain(complaints.iter().map(String::as_str))
                    .map(|it| format!("\nAn earlier try was refused: {it}")),
            );
            let art = match source {
                Source::Endpoint => self.paint(&wanted.image, prompt).await,
                _ => self.draw(&wanted.image, prompt, attempt).await?,
            };
            let (art, wanted) = match art {
                Ok(art) => (art, wanted.clone()),
                Err(why) => return Ok(best.or(Err(why))),
            };
            match apart(move || art.prepared(&wanted)).await? {
                Ok((art, problems)) if problems.is_empty() => return Ok(Ok((art, problems))),
                Ok((art, problems)) => {
                    complaints.clone_from(&problems);
                    if !best
                        .as_ref()
                        .is_ok_and(|(_, fewest): &(Art, Vec<String>)| fewest.len() < problems.len())
                    {
                        best = Ok((art, problems));
                    }
                }
                Err(why) => (complaints, best) = (vec![why.clone()], best.or(Err(why))),
            }
        }
        Ok(best)
    }

    async fn paint(&self, image: &Image, prompt: String) -> Result<Art, String> {
        let _turn = self.turns.acquire().await;
        let request = ImageRequest {
            prompt,
            width: image.width,
            height: image.height,
            is_cut_out: image.kind != ImageKind::Background,
        };
        let bytes = generate(self.settings.images.as_ref().ok_or("there is none")?, &request).await;
        Ok(Art { format: "png", bytes: bytes.map_err(|error| error.to_string())? })
    }

    async fn draw(&self, image: &Image, prompt: String, attempt: usize) -> Answer<Art> {
        let reply = self
            .ask(request("draw", Some(image.id.clone()), include_str!("draw.md"), prompt), attempt)
            .await?;
        Ok(reply.map(|reply| {
            let svg = reply
                .find("<svg")
                .zip(reply.rfind("</svg>"))
                .and_then(|(start, end)| reply.get(start..end + "</svg>".len()));
            Art { format: "svg", bytes: format!("{}\n", svg.unwrap_or(&reply)).into_bytes() }
        }))
    }

    /// Those of `fresh` that a model finds out of style among `all`, each with its advice.
    pub(super) async fn find_strays<'a>(
        &self,
        fresh: &[&'a Wanted],
        all: &[Wanted],
    ) -> Result<Vec<(&'a Wanted, String)>, Error> {
        if fresh.is_empty() {
            return Ok(Vec::new());
        }
        if !self.context.model().is_ok_and(|model| model.client.sees_images("judge")) {
            return self
                .context
                .log
                .notice("the images' style was not checked: that needs a model that sees")
                .map(|()| Vec::new());
        }
        let mut found = Vec::new();
        for batch in fresh.chunks(IMAGES_JUDGED_AT_ONCE) {
            // A few new images are judged beside old ones.
            let others =
                all.iter().filter(|other| batch.iter().all(|wanted| wanted.image.id != other.image.id));
            let (mut names, mut images) = (String::new(), Vec::new());
            for wanted in batch.iter().copied().chain(others).take(IMAGES_JUDGED_AT_ONCE) {
                let Some((_, art)) = self.place.art_of(&wanted.image.id)? else { continue };
                let image = wanted.image.clone();
                let Ok(png) = apart(move || picture::thumbnail(&art, &image)).await? else { continue };
                images.push(BASE64_STANDARD.encode(png));
                names += &format!("\n{}. {}: {}", images.len(), wanted.image.id, wanted.image.description);
            }
            let mut request = request("judge", None, include_str!("style.md"), String::new());
            request.messages[1] = Message::UserWithImages {
                text: format!("The style: {}\n{names}", batch[0].look.style),
                images,
            };
            match self.ask_verdict(request, |_: &Strays| None).await? {
                Ok(Strays { strays }) => found.extend(batch.iter().filter_map(|wanted| {
                    Some((*wanted, strays.iter().find(|stray| stray.id == wanted.image.id)?.advice.clone()))
                })),
                Err(why) => {
                    self.not_checked(Omission::Style, format!("the images' style was not checked: {why}"))?
                }
            }
        }
        Ok(found)
    }
}

fn described(Wanted { image, look }: &Wanted, source: Source) -> String {
    let Image { description, width, height, .. } = image;
    let frame = match (image.kind, source) {
        (ImageKind::Background, _) => {
            "A game's background that fills the whole frame, calm, with room for things to stand on it"
        }
        (_, Source::Endpoint) => {
            "One game sprite, whole and centred, on a transparent or plain white background, with no shadow"
        }
        (ImageKind::Icon, _) => "A bold icon that nearly fills the frame, on a transparent background",
        _ => "One game sprite, whole, that nearly fills the frame, on a transparent background",
    };
    let size =
        if source == Source::Drawn { format!("\nviewBox=\"0 0 {width} {height}\"") } else { String::new() };
    format!(
        "{description}\n{frame}. No words.\nStyle: {}\nPalette: {}{size}",
        look.style,
        look.palette.join(" ")
    )
}
