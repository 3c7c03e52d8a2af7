//! Fetches a glTF buffer: from a GLB file's own chunk, a data URI or a local file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::Result;
use crate::level::MAX_GLTF_BYTES;
use avoidance_conformance::scene::file::read_bytes;

pub(super) struct Source<'a> {
    blob: Option<&'a [u8]>,
    folder: &'a Path,
    /// Of all the outside files so far.
    bytes_read: u64,
}

impl<'a> Source<'a> {
    pub fn new(blob: Option<&'a [u8]>, folder: &'a Path) -> Self {
        Self {
            blob,
            folder,
            bytes_read: 0,
        }
    }

    pub fn fetch(&mut self, uri: Option<&str>) -> Result<Cow<'a, [u8]>> {
        let Some(uri) = uri else {
            return Ok(self
                .blob
                .ok_or("has no `uri`, and the file has no binary chunk")?
                .into());
        };
        match DataUrl::process(uri) {
            Ok(url) => match url.decode_to_vec() {
                Ok((bytes, _)) => Ok(bytes.into()),
                Err(error) => Err(format!("is not valid base64: {error}")),
            },
            Err(_) => self.read_file(&local_path(uri)?).map(Cow::from),
        }
    }

    fn read_file(&mut self, name: &Path) -> Result<Vec<u8>> {
        let path = self.folder.join(name);
        let blame = |cause: &str| format!("is in {}, which {cause}", path.display());
        // A pipe or a device might never end.
        if !path.is_file() {
            return Err(blame(
                "is missing or no file: keep it with the level, or export one .glb",
            ));
        }
        let bytes = read_bytes(&path, MAX_GLTF_BYTES).map_err(|error| blame(&error.cause))?;
        self.bytes_read += bytes.len() as u64;
        match self.bytes_read <= MAX_GLTF_BYTES {
            true => Ok(bytes),
            false => Err(format!(
                "takes the buffers over the limit of {} MiB",
                MAX_GLTF_BYTES >> 20
            )),
        }
    }
}

/// Refuses a URI with a scheme or a host. One letter before a colon is a Windows drive.
fn local_path(uri: &str) -> Result<PathBuf> {
    let path = percent_decode_str(uri)
        .decode_utf8_lossy()
        .replace('\\', "/");
    let first = uri.split(['/', '\\']).next().unwrap_or_default();
    if first.find(':').is_some_and(|colon| colon > 1) || path.starts_with("//") {
        return Err(format!(
            "is at {uri:?}, and only local files are read: put it beside the level, and give its relative path"
        ));
    }
    Ok(path.into())
}
