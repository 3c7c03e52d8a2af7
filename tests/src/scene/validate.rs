use avoidance_core::glam::Vec3;

use super::error::Invalid;
use super::{Collider, Expect, Heightfield, Input, Mesh, Mode, Probe, Scene, SceneError, Shape};

/// The most ticks in a scene.
pub const MAX_TICKS: u32 = 2_000_000;
/// The most colliders in a scene.
pub const MAX_COLLIDERS: usize = 100_000;
/// The most triangles, cells, parts and hull points in a scene.
pub(super) const MAX_PIECES: usize = 10_000_000;
/// The oracle measures a hull point by point.
const MAX_HULL_POINTS: usize = 10_000;
const MAX_NEIGHBOURS: usize = 1_000;
/// The most moves of all characters together, which are kept in memory.
const MAX_MOVES: u64 = 4_000_000;
/// Engines multiply up to four lengths, which must stay finite in `f32`.
pub(super) const MAX_MAGNITUDE: f32 = 1e9;
/// Grids of voxels are addressed by `i32`, with room to spare.
const MAX_CELL: i32 = 1_000_000;

type Checked = Result<(), Invalid>;

impl Scene {
    /// Checks a scene that was built in code as the reader checks a file.
    ///
    /// # Errors
    /// Names the first bad value.
    pub fn validate(&self) -> Result<(), SceneError> {
        let checked = each("collider", &self.colliders, collider);
        let checked = checked.and_then(|()| all_but_colliders(self));
        checked.map_err(|invalid| SceneError::new(format!("{}: {}", invalid.path, invalid.cause)))
    }
}

fn require(holds: bool, key: &str, cause: impl std::fmt::Display) -> Checked {
    match holds {
        true => Ok(()),
        false => Err(Invalid::new(key, cause)),
    }
}

fn between(key: &str, value: f32, min: f32, max: f32) -> Checked {
    let cause = format_args!("must be from {min} to {max}, not {value}");
    require((min..=max).contains(&value), key, cause)
}

fn positive(key: &str, value: f32) -> Checked {
    let cause = format_args!("must be above 0, not {value}");
    require(value > 0.0, key, cause)?;
    between(key, value, MAX_MAGNITUDE.recip(), MAX_MAGNITUDE)
}

fn not_negative(key: &str, value: f32) -> Checked {
    between(key, value, 0.0, MAX_MAGNITUDE)
}

pub(super) fn vector(key: &str, value: Vec3) -> Checked {
    let within = |number| between(key, number, -MAX_MAGNITUDE, MAX_MAGNITUDE);
    value.to_array().into_iter().try_for_each(within)
}

fn vectors<const N: usize>(values: [(&str, Option<Vec3>); N]) -> Checked {
    let check = |(key, value)| vector(key, Option::unwrap_or_default(value));
    values.into_iter().try_for_each(check)
}

fn direction(key: &str, value: Option<Vec3>) -> Checked {
    let usable = value.is_none_or(|value| value.try_normalize().is_some());
    require(usable, key, "must be a direction, and so not zero")
}

fn extents(size: Vec3) -> Checked {
    let sides = size.to_array();
    sides
        .into_iter()
        .try_for_each(|side| positive("size", side))
}

fn each<T>(table: &str, items: &[T], check: impl Fn(&T) -> Checked) -> Checked {
    items.iter().enumerate().try_for_each(|(index, item)| {
        check(item).map_err(|invalid| invalid.under(format!("{table}.{index}")))
    })
}

fn tall_enough(radius: f32, height: f32) -> Checked {
    positive("height", height)?;
    let cause = format_args!("is {height}, which is under twice the radius of {radius}");
    require(height >= 2.0 * radius, "height", cause)
}

pub(super) fn all_but_colliders(scene: &Scene) -> Checked {
    settings(scene)?;
    placement(scene)?;
    each("input", &scene.inputs, |each| input(scene, each))?;
    let ticks = scene.ticks();
    let cause = format_args!("lasts over the limit of {MAX_TICKS} ticks");
    require(ticks <= MAX_TICKS, "input", cause)?;
    let crowd = scene.neighbours.len();
    let fits = crowd <= MAX_NEIGHBOURS && (crowd as u64 + 1) * u64::from(ticks) <= MAX_MOVES;
    let cause = format_args!("is over the limit of {MAX_NEIGHBOURS}, or of {MAX_MOVES} moves");
    require(fits, "neighbour", cause)?;
    each("neighbour", &scene.neighbours, |other| {
        vectors([
            ("start", Some(other.start)),
            ("velocity", Some(other.velocity)),
        ])
    })?;
    each("edit", &scene.edits, |edit| {
        tick(scene, "tick", edit.tick)?;
        names(scene, "collider", [&edit.collider])?;
        vectors([
            ("position", edit.position),
            ("rotation", edit.rotation),
            ("velocity", edit.velocity),
        ])
    })?;
    each("probe", &scene.probes, |each| probe(scene, each))?;
    each("expect", &scene.expect, |each| expect(scene, each))
}

fn settings(scene: &Scene) -> Checked {
    positive("radius", scene.radius)?;
    tall_enough(scene.radius, scene.height)?;
    positive("tick_rate", scene.tick_rate)?;
    positive("length_unit", scene.length_unit)?;
    not_negative("gravity", scene.gravity)?;
    between("max_slope", scene.max_slope, 0.0, 90.0)?;
    not_negative("max_step", scene.max_step)?;
    not_negative("snap", scene.snap)?;
    not_negative("max_drop", scene.max_drop.unwrap_or_default())?;
    not_negative("min_slip", scene.min_slip.unwrap_or_default())?;
    positive("padding", scene.padding.unwrap_or(1.0))?;
    direction("up", Some(scene.up))?;
    direction("axis", scene.axis)?;
    let upright = scene.axis.is_none() || scene.mode != Mode::Character;
    require(upright, "axis", "is not for a character, which takes `up`")?;
    vectors([
        ("start", Some(scene.start)),
        ("anchor", scene.anchor),
        ("up_from", scene.up_from),
    ])
}

fn placement(scene: &Scene) -> Checked {
    let (frame, sweep) = (&scene.frame, &scene.sweep);
    between("scale", frame.scale, 1e-3, 1e3)
        .and(vector("rotation", frame.rotation))
        .and(vector("offset", frame.offset))
        .map_err(|invalid| invalid.under("frame"))?;
    let lists = [
        ("speeds", &sweep.speeds),
        ("tick_rates", &sweep.tick_rates),
        ("scales", &sweep.scales),
    ];
    lists
        .into_iter()
        .try_for_each(|(key, list)| list.iter().try_for_each(|&value| positive(key, value)))
        .map_err(|invalid| invalid.under("sweep"))
}

fn input(scene: &Scene, input: &Input) -> Checked {
    let cause = format_args!("is {}, over the limit of {MAX_TICKS}", input.ticks);
    require(input.ticks <= MAX_TICKS, "ticks", cause)?;
    vectors([
        ("velocity", Some(input.velocity)),
        ("displacement", input.displacement),
        ("teleport", input.teleport),
    ])?;
    let alone =
        input.displacement.is_none() || input.velocity == Vec3::ZERO && input.jump.is_none();
    let cause = "cannot stand beside `velocity` or `jump`";
    require(alone, "displacement", cause)?;
    not_negative("jump", input.jump.unwrap_or_default())?;
    direction("up", input.up)?;
    tall_enough(scene.radius, input.height.unwrap_or(scene.height))
}

fn tick(scene: &Scene, key: &str, tick: u32) -> Checked {
    let last = scene.ticks();
    let cause = format_args!("is tick {tick}, but the inputs last from tick 1 to {last}");
    require((1..=last).contains(&tick), key, cause)
}

fn names<'a>(scene: &Scene, key: &str, names: impl IntoIterator<Item = &'a String>) -> Checked {
    names.into_iter().try_for_each(|name| {
        let known = !name.is_empty() && scene.colliders.iter().any(|each| each.name == *name);
        require(
            known,
            key,
            format_args!("is {name:?}, but no collider has that name"),
        )
    })
}

fn probe(scene: &Scene, probe: &Probe) -> Checked {
    if probe.tick > 0 {
        tick(scene, "tick", probe.tick)?;
    }
    vectors([("start", Some(probe.start)), ("cast", probe.cast)])?;
    direction("cast", probe.cast)?;
    direction("normal", probe.normal)?;
    let casts = probe.cast.is_some();
    require(
        casts || probe.distance.is_none(),
        "distance",
        "needs a `cast`",
    )?;
    require(casts || probe.ignore.is_empty(), "ignore", "needs a `cast`")?;
    require(
        !casts || probe.depth.is_none(),
        "depth",
        "is not for a `cast`",
    )?;
    names(scene, "ignore", &probe.ignore)?;
    names(scene, "collider", &probe.collider)
}

fn expect(scene: &Scene, expect: &Expect) -> Checked {
    let single = expect.at.is_none() || expect.from.or(expect.to).is_none();
    require(single, "at", "cannot stand beside `from` or `to`")?;
    let window = expect.window(scene.ticks());
    let keys = if expect.from.or(expect.to).is_some() {
        ["from", "to"]
    } else {
        ["at"; 2]
    };
    tick(scene, keys[0], *window.start())?;
    tick(scene, keys[1], *window.end())?;
    require(!window.is_empty(), "to", "is before `from`")?;
    require(
        expect.who <= scene.neighbours.len(),
        "who",
        "is past the last neighbour",
    )?;
    require(
        expect.along.is_none() || expect.axis.is_some(),
        "along",
        "needs an `axis`",
    )?;
    not_negative("within", expect.within.unwrap_or_default() as f32)?;
    direction("axis", expect.axis)?;
    direction("normal", expect.normal)?;
    direction("ground_normal", expect.ground_normal)?;
    names(scene, "stuck_in", &expect.stuck_in)?;
    names(scene, "touches", &expect.touches)?;
    names(scene, "misses", &expect.misses)?;
    names(scene, "ground_on", &expect.ground_on)?;
    names(scene, "refused_by", &expect.refused_by)
}

pub(super) fn collider(collider: &Collider) -> Checked {
    vectors([
        ("position", Some(collider.position)),
        ("rotation", Some(collider.rotation)),
        ("velocity", Some(collider.velocity)),
        ("spin", Some(collider.spin)),
        ("pivot", collider.pivot),
        ("sway", Some(collider.sway)),
    ])?;
    positive("period", collider.period)?;
    shape(&collider.shape)
}

pub(super) fn pieces(shape: &Shape) -> usize {
    match shape {
        Shape::Hull { points } => points.len(),
        Shape::Rounded { inner, .. } => pieces(inner),
        Shape::Mesh(mesh) => mesh.triangles.len(),
        Shape::Heightfield(field) => 2 * field.heights.iter().map(Vec::len).sum::<usize>(),
        Shape::Voxels { cells, .. } => cells.len(),
        Shape::Compound { parts } => parts.iter().map(|part| pieces(&part.shape)).sum(),
        _ => 1,
    }
}

fn shape(outer: &Shape) -> Checked {
    match outer {
        Shape::Box { size } => extents(*size),
        Shape::Sphere { radius } => positive("radius", *radius),
        Shape::Capsule { radius, height } => {
            positive("radius", *radius).and(tall_enough(*radius, *height))
        }
        Shape::Cylinder { radius, height } | Shape::Cone { radius, height } => {
            positive("radius", *radius).and(positive("height", *height))
        }
        Shape::Hull { points } => hull(points),
        Shape::Rounded { inner, radius } => {
            let roundable = matches!(
                **inner,
                Shape::Box { .. }
                    | Shape::Cylinder { .. }
                    | Shape::Cone { .. }
                    | Shape::Hull { .. }
            );
            require(
                roundable,
                "rounding",
                "is for a box, cylinder, cone or hull",
            )?;
            positive("rounding", *radius).and(shape(inner))
        }
        Shape::Mesh(surface) => mesh(surface),
        Shape::Heightfield(field) => heightfield(field),
        Shape::Plane => Ok(()),
        Shape::Voxels { size, cells } => {
            require(!cells.is_empty(), "cells", "is empty")?;
            let mut indices = cells.iter().flat_map(|cell| cell.to_array());
            let near = indices.all(|index| (-MAX_CELL..=MAX_CELL).contains(&index));
            require(near, "cells", format_args!("must be within ±{MAX_CELL}"))?;
            extents(*size)
        }
        Shape::Compound { parts } => {
            require(!parts.is_empty(), "parts", "is empty")?;
            each("parts", parts, |part| {
                let convex = ["box", "sphere", "capsule", "cylinder", "cone", "hull"];
                let cause = "of a part must be a box, sphere, capsule, cylinder, cone or hull";
                require(convex.contains(&part.shape.name()), "shape", cause)?;
                vector("position", part.position)?;
                vector("rotation", part.rotation)?;
                shape(&part.shape)
            })
        }
    }
}

fn hull(points: &[Vec3]) -> Checked {
    /// Thinner than this share of its length, a hull is flat to `f32`.
    const MIN_THICKNESS: f64 = 1e-6;
    let cause = format_args!("must hold from 4 to {MAX_HULL_POINTS} points");
    require(
        (4..=MAX_HULL_POINTS).contains(&points.len()),
        "points",
        cause,
    )?;
    points
        .iter()
        .try_for_each(|&point| vector("points", point))?;
    // Take the longest direction out three times: what was longest the third time is the thickness.
    let mut rest: Vec<_> = points
        .iter()
        .map(|p| p.as_dvec3() - points[0].as_dvec3())
        .collect();
    let [length, _, thickness] = [(); 3].map(|()| {
        let longest = rest
            .iter()
            .copied()
            .max_by(|a, b| a.length().total_cmp(&b.length()));
        let (direction, length) = longest.unwrap_or_default().normalize_and_length();
        rest.iter_mut()
            .for_each(|point| *point -= direction * point.dot(direction));
        length
    });
    let cause = "all lie in one plane: use a mesh for a flat shape";
    require(thickness > length * MIN_THICKNESS, "points", cause)
}

fn mesh(mesh: &Mesh) -> Checked {
    require(!mesh.triangles.is_empty(), "triangles", "is empty")?;
    mesh.vertices
        .iter()
        .try_for_each(|&vertex| vector("vertices", vertex))?;
    let count = mesh.vertices.len();
    mesh.triangles.iter().flatten().try_for_each(|&index| {
        let cause = format_args!("uses vertex {index}, but there are {count}, counted from 0");
        require((index as usize) < count, "triangles", cause)
    })
}

fn heightfield(field: &Heightfield) -> Checked {
    extents(field.size)?;
    let columns = field.heights.first().map_or(0, Vec::len);
    let is_grid = field.heights.iter().all(|row| row.len() == columns);
    let cause = "must be two or more rows of the same length, two or more";
    require(
        is_grid && columns >= 2 && field.heights.len() >= 2,
        "heights",
        cause,
    )?;
    let mut heights = field.heights.iter().flatten();
    heights.try_for_each(|&height| vector("heights", Vec3::splat(height * field.size.y)))
}
