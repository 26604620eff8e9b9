//! Argon2, in memory that goes back to the system after each hash.

use argon2::password_hash::phc::{Output, ParamsString, PasswordHash, Salt};
use argon2::password_hash::{CustomizedPasswordHasher, PasswordVerifier, Result, try_generate_salt};
use argon2::{Algorithm, Argon2, Block, Params, Version};

/// glibc keeps freed pieces of up to 32 MiB, so a crowd's sign-ins would leave hundreds held. The unused part is free.
const RESERVED_BLOCKS: usize = (33 << 20) / Block::SIZE;

pub(super) fn hash(password: &str) -> Result<String> {
    let salt = try_generate_salt()?;
    Ok(Hasher
        .hash_password_customized(password.as_bytes(), &salt, None, None, Params::default())?
        .to_string())
}

pub(super) fn matches(password: &str, stored: &str) -> bool {
    PasswordHash::new(stored).is_ok_and(|stored| Hasher.verify_password(password.as_bytes(), &stored).is_ok())
}

struct Hasher;

impl CustomizedPasswordHasher<PasswordHash> for Hasher {
    type Params = Params;

    fn hash_password_customized(
        &self,
        password: &[u8],
        salt: &[u8],
        algorithm: Option<&str>,
        version: Option<u32>,
        params: Params,
    ) -> Result<PasswordHash> {
        let algorithm = algorithm.map_or(Ok(Algorithm::default()), Algorithm::try_from)?;
        let version = version.map_or(Ok(Version::default()), Version::try_from)?;
        let mut memory = Vec::with_capacity(RESERVED_BLOCKS);
        memory.resize(params.block_count(), Block::new());
        let mut digest = vec![0; params.output_len().unwrap_or(Params::DEFAULT_OUTPUT_LEN)];
        let written_params = ParamsString::try_from(&params)?;
        Argon2::new(algorithm, version, params).hash_password_into_with_memory(
            password,
            salt,
            &mut digest,
            memory,
        )?;
        Ok(PasswordHash {
            algorithm: algorithm.ident(),
            version: Some(version.into()),
            params: written_params,
            salt: Some(Salt::new(salt)?),
            hash: Some(Output::new(&digest)?),
        })
    }
}

#[cfg(test)]
mod tests {
    use argon2::PasswordHasher;

    use super::*;

    #[test]
    fn it_and_the_plain_argon2_take_each_others_hashes() {
        let theirs: PasswordHash = Argon2::default().hash_password(b"right").unwrap();
        assert_eq!(["right", "wrong"].map(|tried| matches(tried, &theirs.to_string())), [true, false]);
        let ours = PasswordHash::new(&hash("right").unwrap()).unwrap();
        Argon2::default().verify_password(b"right", &ours).unwrap();
        assert_eq!((ours.algorithm, ours.params), (theirs.algorithm, theirs.params));
    }
}
