//! Reads a user's file within a limit of size.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::SceneError;

pub(super) fn read_text(path: &Path, limit: u64) -> Result<String, SceneError> {
    into_text(&read_bytes(path, limit)?).map(Cow::into_owned)
}

/// The whole file.
///
/// # Errors
/// If it cannot be read, or has over `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, SceneError> {
    let unreadable = |error| SceneError::new(format!("cannot be read: {error}"));
    let too_large = || SceneError::new(format!("is over the limit of {} MiB", limit >> 20));
    let file = File::open(path).map_err(unreadable)?;
    let stated = file.metadata().map_err(unreadable)?.len();
    if stated > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(stated as usize);
    let length = file.take(limit + 1).read_to_end(&mut bytes);
    match length.map_err(unreadable)? as u64 > limit {
        true => Err(too_large()),
        false => Ok(bytes),
    }
}

/// UTF-8 or, after a byte order mark, UTF-16. Other bytes, as in a comment in an old code page,
/// become U+FFFD.
///
/// # Errors
/// If the bytes are not text.
pub fn into_text(bytes: &[u8]) -> Result<Cow<'_, str>, SceneError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    match text.contains('\0') {
        true => Err(SceneError::new("is not a text file")),
        false => Ok(text),
    }
}
