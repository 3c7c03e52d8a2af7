use std::collections::HashSet;

use avoidance_core::glam::Vec3;

use super::error::Invalid;
use super::validate_shape::collider;
use super::{Expect, Input, MAX_VARIANTS, Mode, Neighbour, Probe, Scene, SceneError};

/// The most ticks in a scene.
pub const MAX_TICKS: u32 = 2_000_000;
/// The most colliders in a scene.
pub const MAX_COLLIDERS: usize = 100_000;
/// The most triangles in a scene, or as much memory in other shapes. A soak of these fits in 2 GB.
pub const MAX_PIECES: usize = 2_500_000;
/// Enough for as many triangles that share no vertex.
pub const MAX_VERTICES: usize = 3 * MAX_PIECES;
const MAX_NEIGHBOURS: usize = 1_000;
/// The most moves of all characters together, which are kept in memory.
const MAX_MOVES: u64 = 4_000_000;
/// Engines multiply up to four lengths, which must stay finite in `f32`.
pub const MAX_MAGNITUDE: f32 = 1e9;
/// The most edits, probes or expectations, each of which is looked at on every tick.
const MAX_TABLES: usize = 10_000;
/// The most of those looks, and moves of colliders, in all ticks together.
const MAX_UPKEEP: u64 = 500_000_000;

pub(super) type Checked = Result<(), Invalid>;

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

pub(super) fn require(holds: bool, key: &str, cause: impl std::fmt::Display) -> Checked {
    match holds {
        true => Ok(()),
        false => Err(Invalid::new(key, cause)),
    }
}

fn between(key: &str, value: f32, min: f32, max: f32) -> Checked {
    let cause = format_args!("must be from {min} to {max}, not {value}");
    require((min..=max).contains(&value), key, cause)
}

pub(super) fn positive(key: &str, value: f32) -> Checked {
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

pub(super) fn vectors<const N: usize>(values: [(&str, Option<Vec3>); N]) -> Checked {
    let check = |(key, value)| vector(key, Option::unwrap_or_default(value));
    values.into_iter().try_for_each(check)
}

fn direction(key: &str, value: Option<Vec3>) -> Checked {
    let usable = value.is_none_or(|value| value.try_normalize().is_some());
    require(usable, key, "must be a direction, and so not zero")
}

pub(super) fn each<T>(table: &str, items: &[T], check: impl Fn(&T) -> Checked) -> Checked {
    items.iter().enumerate().try_for_each(|(index, item)| {
        check(item).map_err(|invalid| invalid.under(format!("{table}.{index}")))
    })
}

pub(super) fn tall_enough(radius: f32, height: f32) -> Checked {
    positive("height", height)?;
    let cause = format_args!("is {height}, which is under twice the radius of {radius}");
    require(height >= 2.0 * radius, "height", cause)
}

pub(super) fn all_but_colliders(scene: &Scene) -> Checked {
    settings(scene)?;
    placement(scene)?;
    each("input", &scene.inputs, |each| input(scene, each))?;
    own_time_steps(scene)?;
    let ticks = scene.ticks();
    let cause = format_args!("lasts over the limit of {MAX_TICKS} ticks");
    require(ticks <= MAX_TICKS, "input", cause)?;
    let crowd = scene.neighbours.len();
    let fits = crowd <= MAX_NEIGHBOURS && (crowd as u64 + 1) * u64::from(ticks) <= MAX_MOVES;
    let cause = format_args!("is over the limit of {MAX_NEIGHBOURS}, or of {MAX_MOVES} moves");
    require(fits, "neighbour", cause)?;
    upkeep(scene)?;
    each("neighbour", &scene.neighbours, |each| {
        neighbour(scene, each)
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

/// Colliders move by `tick_rate`, so a tick of another length would put a rider out of step.
fn own_time_steps(scene: &Scene) -> Checked {
    let is_still = scene.is_still();
    let cause = "cannot stand beside colliders that move";
    each("input", &scene.inputs, |input| {
        require(is_still || input.dt.is_none(), "dt", cause)
    })
}

fn upkeep(scene: &Scene) -> Checked {
    /// Moving a collider in the engine and the oracle costs about this many looks at a table.
    const MOVE_COST: usize = 50;
    let tables = [
        ("edit", scene.edits.len()),
        ("probe", scene.probes.len()),
        ("expect", scene.expect.len()),
    ];
    for (key, count) in tables {
        require(
            count <= MAX_TABLES,
            key,
            format_args!("has {count} tables, over the limit of {MAX_TABLES}"),
        )?;
    }
    let edited: HashSet<_> = scene.edits.iter().map(|edit| &edit.collider).collect();
    let lively = scene
        .colliders
        .iter()
        .filter(|it| it.moves() || edited.contains(&it.name))
        .count();
    let each_tick =
        lively * (MOVE_COST + scene.edits.len()) + scene.probes.len() + scene.expect.len();
    let most = MAX_UPKEEP / each_tick.max(1) as u64;
    let cause =
        format_args!("may last {most} ticks with {lively} colliders that change and these tables");
    require(u64::from(scene.ticks()) <= most, "input", cause)
}

fn for_character(scene: &Scene, key: &str, is_given: bool) -> Checked {
    require(
        !is_given || scene.mode == Mode::Character,
        key,
        "needs `mode = \"character\"`",
    )
}

fn settings(scene: &Scene) -> Checked {
    positive("radius", scene.radius)?;
    tall_enough(scene.radius, scene.height)?;
    positive("tick_rate", scene.tick_rate)?;
    positive("length_unit", scene.length_unit)?;
    not_negative("gravity", scene.gravity)?;
    let cause = format_args!(
        "must be from 0 to under 90 degrees, not {}",
        scene.max_slope
    );
    require((0.0..90.0).contains(&scene.max_slope), "max_slope", cause)?;
    not_negative("max_step", scene.max_step)?;
    not_negative("snap", scene.snap)?;
    not_negative("max_drop", scene.max_drop.unwrap_or_default())?;
    not_negative("max_perch", scene.max_perch.unwrap_or_default())?;
    not_negative("max_lip", scene.max_lip)?;
    not_negative("steep_friction", scene.steep_friction)?;
    not_negative("min_slip", scene.min_slip.unwrap_or_default())?;
    positive("padding", scene.padding.unwrap_or(1.0))?;
    direction("up", Some(scene.up))?;
    direction("axis", scene.axis)?;
    for_character(scene, "up_from", scene.up_from.is_some())?;
    for_character(scene, "yielding", scene.yielding)?;
    positive("mass", scene.mass)?;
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
    let count = sweep.most_variants();
    let cause = format_args!("makes {count} variants, over the limit of {MAX_VARIANTS}");
    require(count <= MAX_VARIANTS, "sweep", cause)?;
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
        ("launch", input.launch),
    ])?;
    let alone =
        input.displacement.is_none() || input.velocity == Vec3::ZERO && input.jump.is_none();
    let cause = "cannot stand beside `velocity` or `jump`";
    require(alone, "displacement", cause)?;
    positive("dt", input.dt.unwrap_or(1.0))?;
    not_negative("jump", input.jump.unwrap_or_default())?;
    direction("up", input.up)?;
    for_character(scene, "up", input.up.is_some())?;
    for_character(scene, "height", input.height.is_some())?;
    for_character(scene, "launch", input.launch.is_some())?;
    for_character(scene, "slide", input.slide)?;
    for_character(scene, "snap", input.snap.is_some())?;
    let alone = !input.slide || input.velocity == Vec3::ZERO && input.displacement.is_none();
    require(
        alone,
        "slide",
        "cannot stand beside `velocity` or `displacement`",
    )?;
    stick(scene, input)?;
    let has_height = input.resize_from.is_none() || input.height.is_some();
    require(has_height, "resize_from", "needs a `height`")?;
    tall_enough(scene.radius, input.height.unwrap_or(scene.height))
}

fn stick(scene: &Scene, input: &Input) -> Checked {
    vectors([("stick", input.stick)])?;
    for_character(scene, "stick", input.stick.is_some())?;
    let is_alone = input.velocity == Vec3::ZERO
        && input.displacement.is_none()
        && input.jump.is_none()
        && !input.slide;
    let cause = "cannot stand beside `velocity`, `displacement`, `jump` or `slide`";
    require(input.stick.is_none() || is_alone, "stick", cause)?;
    let is_grip = |it: f32| it >= 0.0 && it.is_finite() && input.stick.is_some();
    require(
        input.grip.is_none_or(is_grip),
        "grip",
        "needs a `stick`, and must be 0 or more",
    )?;
    require(
        !input.jump_button || input.stick.is_some(),
        "jump_button",
        "needs a `stick`",
    )
}

fn neighbour(scene: &Scene, neighbour: &Neighbour) -> Checked {
    vectors([
        ("start", Some(neighbour.start)),
        ("velocity", Some(neighbour.velocity)),
        ("seek", neighbour.seek),
    ])?;
    let (seeks, has_speed) = (neighbour.seek.is_some(), neighbour.speed.is_some());
    let alone = !seeks || neighbour.velocity == Vec3::ZERO;
    require(alone, "seek", "cannot stand beside `velocity`")?;
    require(!seeks || has_speed, "seek", "needs a `speed`")?;
    require(seeks || !has_speed, "speed", "needs a `seek`")?;
    not_negative("speed", neighbour.speed.unwrap_or_default())?;
    not_negative("jump", neighbour.jump.unwrap_or_default())?;
    for_character(scene, "jump", neighbour.jump.is_some())?;
    for_character(scene, "has_motor", neighbour.has_motor)?;
    positive("mass", neighbour.mass)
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
