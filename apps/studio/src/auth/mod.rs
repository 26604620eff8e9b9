//! Who is asking. A handler that takes one of these extractors can't be reached without that right.

mod hasher;
mod keys;
mod passwords;

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts, Path};
use axum::http::request::Parts;

pub(crate) use self::keys::{Keys, Rank, SignedIn};
use crate::db::Account;
use crate::error::{Answer, Code, Refusal, no_such};
use crate::studio::Shared;
use crate::types::{ConversationSummary, ProjectSummary};

pub(crate) struct Member {
    pub(crate) account: Account,
    pub(crate) session: String,
}

pub(crate) struct Admin {
    pub(crate) session: String,
}

/// The conversation that the path's `{id}` names, which is the member's own.
pub(crate) struct Owned {
    pub(crate) account: Account,
    pub(crate) conversation: ConversationSummary,
}

/// The same for a project.
pub(crate) struct OwnedProject {
    pub(crate) account: Account,
    pub(crate) project: ProjectSummary,
}

/// The client's address, for counting attempts.
pub(crate) struct Address(pub(crate) IpAddr);

fn signed_out() -> Refusal {
    Code::SignedOut.because("sign in first")
}

impl FromRequestParts<Shared> for Member {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, studio: &Shared) -> Answer<Self> {
        let session = studio.keys.session(Rank::Member, &request.headers).ok_or_else(signed_out)?;
        Ok(Self { account: studio.db.account_of(&session).await?.ok_or_else(signed_out)?, session })
    }
}

impl FromRequestParts<Shared> for Admin {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, studio: &Shared) -> Answer<Self> {
        match studio.keys.session(Rank::Admin, &request.headers) {
            Some(session) if studio.db.is_admin_session(&session).await? => Ok(Self { session }),
            _ if studio.keys.session(Rank::Member, &request.headers).is_some() => {
                Err(Code::AdminOnly.because("this needs the admin key"))
            }
            _ => Err(signed_out()),
        }
    }
}

impl FromRequestParts<Shared> for Owned {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, studio: &Shared) -> Answer<Self> {
        let Member { account, .. } = Member::from_request_parts(request, studio).await?;
        let id = id_in_path(request).await.ok_or_else(|| no_such("conversation"))?;
        let conversation = studio.db.conversation(&id, Some(&account.id)).await?;
        Ok(Self { conversation: conversation.ok_or_else(|| no_such("conversation"))?, account })
    }
}

impl FromRequestParts<Shared> for OwnedProject {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, studio: &Shared) -> Answer<Self> {
        let Member { account, .. } = Member::from_request_parts(request, studio).await?;
        let id = id_in_path(request).await.ok_or_else(|| no_such("project"))?;
        Ok(Self {
            project: studio.db.project(&id, Some(&account.id)).await?.ok_or_else(|| no_such("project"))?,
            account,
        })
    }
}

async fn id_in_path(request: &mut Parts) -> Option<String> {
    let Path(names) = Path::<HashMap<String, String>>::from_request_parts(request, &()).await.ok()?;
    Some(names.get("id")?.parse::<uuid::Uuid>().ok()?.to_string())
}

impl FromRequestParts<Shared> for Address {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, studio: &Shared) -> Answer<Self> {
        let ConnectInfo(peer) = ConnectInfo::<SocketAddr>::from_request_parts(request, studio).await?;
        // Only the last entry is the proxy's own word.
        let forwarded = request
            .headers
            .get_all("x-forwarded-for")
            .iter()
            .next_back()
            .filter(|_| studio.flags.trust_proxy);
        let forwarded =
            forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        Ok(Self(match forwarded.unwrap_or(peer.ip()).to_canonical() {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }))
    }
}
