use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Why a scene or a level cannot be used. It prints as `file, line N: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct SceneError {
    /// The file at fault, if there is one.
    pub file: Option<PathBuf>,
    /// The line at fault, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for SceneError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(formatter, "{}: ", file.display())?,
            (None, Some(line)) => write!(formatter, "line {line}: ")?,
            (None, None) => {}
        }
        formatter.write_str(&self.cause)
    }
}

impl SceneError {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        /// Keeps a message readable when it quotes a huge value.
        const MAX_CHARACTERS: usize = 900;
        let mut cause = cause.to_string();
        if let Some((end, _)) = cause.char_indices().nth(MAX_CHARACTERS) {
            cause.replace_range(end.., "…");
        }
        Self {
            file: None,
            line: None,
            cause,
        }
    }

    pub(super) fn on_line(mut self, line: Option<usize>) -> Self {
        self.line = line;
        self
    }

    pub(super) fn in_file(mut self, file: &Path) -> Self {
        self.file = Some(file.to_owned());
        self
    }
}

/// A bad value, with the keys that lead to it, such as `collider.2.size`.
#[derive(Debug)]
pub(super) struct Invalid {
    pub path: String,
    pub cause: String,
}

impl Invalid {
    pub fn new(key: &str, cause: impl fmt::Display) -> Self {
        Self {
            path: key.to_owned(),
            cause: format!("`{key}` {cause}"),
        }
    }

    pub fn under(mut self, table: impl fmt::Display) -> Self {
        self.path = format!("{table}.{}", self.path);
        self
    }
}

pub(super) fn read_text(path: &Path, limit: u64) -> Result<String, SceneError> {
    into_text(&read_bytes(path, limit)?).map(Cow::into_owned)
}

pub(super) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, SceneError> {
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
pub(super) fn into_text(bytes: &[u8]) -> Result<Cow<'_, str>, SceneError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    match text.contains('\0') {
        true => Err(SceneError::new("is not a text file")),
        false => Ok(text),
    }
}
