//! Takes a GLB file apart.

use super::Result;
use super::document::OLD_VERSION;

/// The magic, the version and the length.
const HEADER_BYTES: usize = 12;
/// A chunk's length and its kind.
const CHUNK_HEADER_BYTES: usize = 8;

/// The JSON, and the binary chunk if there is one. glTF asks a reader to pass over other chunks.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let (mut rest, mut json, mut blob) = (body(bytes)?, None, None);
    while json.is_none() || blob.is_none() {
        let Some((header, after)) = rest.split_first_chunk::<CHUNK_HEADER_BYTES>() else {
            break;
        };
        let (data, after) = (word(header, 0).and_then(|length| after.split_at_checked(length)))
            .ok_or("is a damaged GLB file: a chunk runs past its end")?;
        match &header[4..] {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => blob = blob.or(Some(data)),
            _ => {}
        }
        rest = after;
    }
    let json = json.ok_or("is a damaged GLB file: it has no JSON chunk")?;
    // Some exporters pad with zeros in place of spaces.
    let end = json.iter().rposition(|&byte| byte != 0);
    Ok((&json[..end.map_or(0, |last| last + 1)], blob))
}

/// All that follows the header.
fn body(bytes: &[u8]) -> Result<&[u8]> {
    let (Some(version), Some(stated)) = (word(bytes, 1), word(bytes, 2)) else {
        return Err("is cut short within its GLB header".into());
    };
    match version {
        1 => Err(OLD_VERSION.into()),
        2 => bytes.get(HEADER_BYTES..stated).ok_or_else(|| {
            let actual = bytes.len();
            format!(
                "is cut short or damaged: its GLB header says {stated} bytes, and it has {actual}"
            )
        }),
        _ => Err(format!("is a GLB file of version {version}, and not 2")),
    }
}

fn word(bytes: &[u8], index: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.as_chunks().0.get(index)?) as usize)
}
