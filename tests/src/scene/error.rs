use std::fmt;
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
    /// With no file or line.
    pub fn new(cause: impl fmt::Display) -> Self {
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

    /// Blames this line, counted from 1.
    pub fn on_line(mut self, line: Option<usize>) -> Self {
        self.line = line;
        self
    }

    /// Blames this file.
    pub fn in_file(mut self, file: &Path) -> Self {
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
