use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, ValueDeserializer};

use super::entry::{Entry, ReadMesh};
use super::error::Invalid;
use super::file::read_text;
use super::validate::{self, MAX_PIECES};
use super::validate_shape::SOLID_COST;
use super::{MAX_COLLIDERS, Mesh, Scene, SceneError, letter_case, toml_size, validate_shape};

/// The largest scene file that is read. A larger mesh belongs in a level file.
pub const MAX_SCENE_BYTES: u64 = 16 << 20;

/// The names of all colliders together. Only `repeat` can make more than a file holds.
const MAX_NAME_BYTES: usize = MAX_SCENE_BYTES as usize;

/// The keys whose lists of numbers are not vectors.
const FREE_LISTS: [&str; 4] = ["heights", "speeds", "tick_rates", "scales"];

impl Scene {
    /// Reads and validates a scene file.
    ///
    /// # Errors
    /// If it cannot be read, is over [`MAX_SCENE_BYTES`], or has an unknown key or a bad value.
    /// A mesh with a `file` needs [`load_with`](Self::load_with).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        Self::load_with(path, no_reader)
    }

    /// Like [`load`](Self::load), and `read_mesh` gives the triangles of each level file that it names.
    ///
    /// # Errors
    /// As [`load`](Self::load), and those of `read_mesh`.
    pub fn load_with(
        path: impl AsRef<Path>,
        read_mesh: impl Fn(&Path) -> Result<Mesh, SceneError>,
    ) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(Path::new(""));
        let beside = |file: &Path| read_mesh(&folder.join(file));
        let scene = read_text(path, MAX_SCENE_BYTES).and_then(|text| parse(&text, &beside));
        scene.map_err(|error| error.in_file(path))
    }

    /// Like [`load`](Self::load), from text.
    ///
    /// # Errors
    /// If it has an unknown key or a bad value.
    pub fn from_toml(text: &str) -> Result<Self, SceneError> {
        parse(text, &no_reader)
    }
}

fn no_reader(file: &Path) -> Result<Mesh, SceneError> {
    let cause = "is a level file: read this scene with `avoidance_tool::level::load_scene`";
    Err(SceneError::new(cause).in_file(file))
}

impl SceneError {
    /// An error about a value of the scene file at `path`, on that value's line. `keys` lead to it,
    /// such as `input.2.velocity`.
    pub fn about(path: &Path, keys: &str, cause: impl std::fmt::Display) -> Self {
        // A pipe cannot be read a second time.
        let text = path
            .is_file()
            .then(|| read_text(path, MAX_SCENE_BYTES).ok())
            .flatten();
        let line = text.and_then(|text| line_of_keys(&text, keys));
        Self::new(cause).on_line(line).in_file(path)
    }
}

/// Parses the text again, since to keep a parsed copy for errors would double the memory.
fn line_of_keys(text: &str, keys: &str) -> Option<usize> {
    let root = DeTable::parse(text).ok()?;
    let document = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    Some(line_of(text, locate(&document, keys)?))
}

fn line_of(text: &str, span: Range<usize>) -> usize {
    let before = text.bytes().take(span.start);
    before.filter(|&byte| byte == b'\n').count() + 1
}

fn parse(text: &str, read_mesh: ReadMesh) -> Result<Scene, SceneError> {
    let text = text.trim_start_matches('\u{feff}');
    let line = |span| line_of(text, span);
    let malformed = |error: toml::de::Error| {
        let line = error.span().map(line);
        let source = line.and_then(|line| text.lines().nth(line - 1));
        let shown = source.unwrap_or_default().trim().chars().take(80);
        let quoted = shown.collect::<String>().replace(char::is_control, " ");
        // Text that is pasted from a web page often has these, and they look like spaces.
        let hint = match source.is_some_and(|it| it.contains('\u{a0}')) {
            true => " (the line has a no-break space)",
            false => "",
        };
        SceneError::new(format!("{}{hint}\n    {quoted}", error.message())).on_line(line)
    };
    toml_size::check(text)?;
    let mut root = DeTable::parse(text).map_err(malformed)?;
    letter_case::normalize(root.get_mut());
    let numbers =
        (root.get_ref().iter()).try_for_each(|(key, value)| check_numbers(key.get_ref(), value));
    let located = |invalid: Invalid| {
        SceneError::new(invalid.cause).on_line(line_of_keys(text, &invalid.path))
    };

    let entries = root.get_mut().remove("collider");
    let mut scene = Scene::deserialize(Deserializer::from(root)).map_err(malformed)?;
    let entries = entries.map(|list| Vec::<Entry>::deserialize(ValueDeserializer::from(list)));
    let entries = entries.transpose().map_err(malformed)?.unwrap_or_default();
    numbers.map_err(|(span, cause)| SceneError::new(cause).on_line(Some(line(span))))?;
    add_colliders(&mut scene, entries, read_mesh).map_err(located)?;
    validate::all_but_colliders(&scene).map_err(located)?;
    Ok(scene)
}

fn add_colliders(
    scene: &mut Scene,
    entries: Vec<Entry>,
    read_mesh: ReadMesh,
) -> Result<(), Invalid> {
    let (mut pieces, mut name_bytes) = (0_usize, 0_usize);
    for (index, entry) in entries.into_iter().enumerate() {
        let under = |invalid: Invalid| invalid.under(format!("collider.{index}"));
        let (collider, shifts) = entry.into_collider(read_mesh).map_err(under)?;
        validate_shape::collider(&collider).map_err(under)?;
        let added = validate_shape::pieces(&collider.shape).saturating_mul(shifts.len());
        pieces = pieces.saturating_add(added);
        if scene.colliders.len() + shifts.len() > MAX_COLLIDERS || pieces > MAX_PIECES {
            let cause = format!(
                "takes the scene past {MAX_COLLIDERS} colliders or {MAX_PIECES} triangles; a height or \
                 a hull's point counts as 2, and a cell or a part as {SOLID_COST}"
            );
            return Err(under(Invalid::new("shape", cause)));
        }
        name_bytes = name_bytes.saturating_add(collider.name.len().saturating_mul(shifts.len()));
        check_names(name_bytes).map_err(under)?;
        for shift in shifts {
            let copy = collider.clone().at(collider.position + shift);
            validate::vector("repeat", copy.position).map_err(under)?;
            scene.colliders.push(copy);
        }
    }
    Ok(())
}

fn check_names(bytes: usize) -> Result<(), Invalid> {
    let limit = MAX_NAME_BYTES >> 20;
    let cause = format_args!("takes the names of all colliders over the limit of {limit} MiB");
    validate::require(bytes <= MAX_NAME_BYTES, "name", cause)
}

/// Finds what serde lets pass: a vector's fourth number, and numbers that are not finite.
fn check_numbers(key: &str, value: &Spanned<DeValue>) -> Result<(), (Range<usize>, String)> {
    match value.get_ref() {
        DeValue::Table(table) => table
            .iter()
            .try_for_each(|(key, value)| check_numbers(key.get_ref(), value)),
        DeValue::Array(items) => {
            let is_number = |item: &Spanned<DeValue>| {
                matches!(item.get_ref(), DeValue::Integer(_) | DeValue::Float(_))
            };
            if items.len() > 3 && is_number(&items[0]) && !FREE_LISTS.contains(&key) {
                let cause = format!("`{key}` takes three numbers, not {}", items.len());
                return Err((value.span(), cause));
            }
            items.iter().try_for_each(|item| check_numbers(key, item))
        }
        DeValue::Float(number) if !number.as_str().parse().is_ok_and(f32::is_finite) => {
            let cause = format!("`{key}` must be a finite number, not {}", number.as_str());
            Err((value.span(), cause))
        }
        _ => Ok(()),
    }
}

/// Where the value at `path` stands, or else the innermost table on the way to it.
fn locate(document: &Spanned<DeValue>, path: &str) -> Option<Range<usize>> {
    let (mut value, mut span) = (document, None);
    for step in path.split('.') {
        let inner = match (step.parse::<usize>(), value.get_ref()) {
            (Ok(index), DeValue::Array(items)) => items.get(index),
            (Ok(_), _) => Some(value),
            (Err(_), table) => table.get(step),
        };
        let Some(inner) = inner else { break };
        (value, span) = (inner, Some(inner.span()));
    }
    span
}
