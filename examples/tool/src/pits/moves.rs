//! The moves that a player tries, played by the real character.

use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Error};

use avoidance_conformance::backend::SceneQuery;
use avoidance_conformance::play::{Puppet, Row};
use avoidance_conformance::scene::{Input, Scene, Standing};
use avoidance_conformance::soak::{heading, ticks_in};

/// The headings in which a way out is looked for.
const HEADINGS: u8 = 16;
/// The speed of a jump onto something small, as a share of the full speed.
const SHORT_JUMP: f32 = 0.3;
/// A run-up in radii. From anywhere in a cell, it takes a jump to the cell's edge.
const RUN_UP: f32 = 1.0;
/// A tick slower than this many metres a second is blocked, or at rest.
const STILL_SPEED: f32 = 0.05;
/// A tick that makes under this share of its way has met something.
const FREE_SHARE: f32 = 0.9;
/// A player who is not grounded has come to rest after being still for this many seconds. That is
/// longer than the top of a jump.
const REST_SECONDS: f32 = 0.25;
/// A move is pushed for this many seconds at most, or it could circle in a bowl for ever.
const PUSH_SECONDS: f32 = 2.0;
/// A fall or a slide that lasts longer than this is taken to leave the level.
const MAX_SECONDS: f32 = 10.0;

#[derive(Clone, Copy)]
pub(super) struct Attempt {
    /// The heading, as a share of a whole turn.
    turns: f32,
    /// As a share of the full speed.
    speed: f32,
    /// It jumps after walking this many radii.
    jump_after: Option<f32>,
}

impl Attempt {
    fn walks(headings: u8) -> impl Iterator<Item = Self> {
        (0..headings).map(move |index| Self {
            turns: f32::from(index) / f32::from(headings),
            speed: 1.0,
            jump_after: None,
        })
    }

    pub fn along_axes() -> impl Iterator<Item = Self> {
        Self::walks(4)
    }

    pub fn with_jump(self) -> Self {
        let jump_after = Some(0.0);
        Self { jump_after, ..self }
    }

    /// In each heading: a walk, a jump, a short jump, and a jump with a run-up.
    pub fn to_escape() -> impl Iterator<Item = Self> {
        Self::walks(HEADINGS).flat_map(|walk| {
            let (jump, speed, jump_after) = (walk.with_jump(), SHORT_JUMP, Some(RUN_UP));
            [
                walk,
                jump,
                Self { speed, ..jump },
                Self { jump_after, ..walk },
            ]
        })
    }
}

pub(super) enum Arrival {
    At(Vec3),
    /// It fell out of the level, and this is the last point of the level that it passed over.
    Fell(Vec3),
    /// The character could not make the move, or never came to rest.
    Gone,
}

/// A character that has found its ground, and where.
type Stand = (Vec3, Puppet);

/// Who plays, and where.
pub(super) struct Rules<'a> {
    level: &'a Scene,
    speed: f32,
    jump: f32,
    /// The height of the level's lowest point.
    bottom: f32,
}

impl<'a> Rules<'a> {
    pub fn new(level: &'a Scene, speed: f32, jump: f32) -> Result<Self, Error> {
        // Refused settings are an error, and not a level without floors.
        Puppet::new(level, Vec3::ZERO)?;
        let bottom = bottom(level);
        Ok(Self {
            level,
            speed,
            jump,
            bottom,
        })
    }
}

pub(super) struct Player<'a> {
    rules: &'a Rules<'a>,
    world: &'a SceneQuery<'a>,
    /// The last start, and the character once it has found its ground there.
    standing: Option<(Vec3, Stand)>,
    /// How many it has played.
    pub ticks: u64,
}

impl<'a> Player<'a> {
    pub fn new(rules: &'a Rules<'a>, world: &'a SceneQuery<'a>) -> Self {
        Self {
            rules,
            world,
            standing: None,
            ticks: 0,
        }
    }

    /// Where it comes to rest from `start`.
    pub fn drop_from(&mut self, start: Vec3) -> Arrival {
        let idle = Attempt {
            turns: 0.0,
            speed: 0.0,
            jump_after: None,
        };
        self.attempt(start, idle, |_| true).0
    }

    /// Plays `attempt` until it lands, is blocked, or walks to a place that `has_left` accepts. Also
    /// tells whether it was a plain walk, which stayed on the ground and met nothing.
    pub fn attempt(
        &mut self,
        from: Vec3,
        attempt: Attempt,
        has_left: impl Fn(Vec3) -> bool,
    ) -> (Arrival, bool) {
        let (level, speed) = (self.rules.level, self.rules.speed * attempt.speed);
        let mut input = Input::new(1, heading(level, attempt.turns) * speed);
        let run_up = attempt.jump_after.filter(|_| self.rules.jump > 0.0);
        let take_off = run_up.map(|radii| ticks_in(level, radii * level.radius / speed) - 1);
        let Some((mut last, mut walker)) = self.standing_at(from) else {
            return (Arrival::Gone, false);
        };
        let (up, dt, mut has_flown, mut still_seconds) =
            (level.up.normalize(), level.dt(), false, 0.0);
        let (mut is_plain, mut path) = (true, vec![walker.capsule()]);
        for tick in 0..ticks_in(level, MAX_SECONDS) {
            input.jump = (Some(tick) == take_off).then_some(self.rules.jump);
            let Some(row) = self
                .step(&mut walker, &input)
                .filter(|it| it.status != Standing::Stuck)
            else {
                break;
            };
            let (position, motion) = (row.position, row.position - last);
            last = position;
            if self.rules.bottom - position.dot(up) > level.height {
                let brink = self.brink(&path, up).unwrap_or(from);
                return (Arrival::Fell(brink), false);
            }
            path.push(walker.capsule());
            let is_still = motion.length() < STILL_SPEED * level.length_unit * dt;
            still_seconds = if is_still { still_seconds + dt } else { 0.0 };
            let asked = input.velocity * dt;
            is_plain &= row.grounded && motion.dot(asked) >= FREE_SHARE * asked.length_squared();
            let is_late = tick >= ticks_in(level, PUSH_SECONDS);
            let is_over = has_flown || is_still || is_late || has_left(position);
            let has_jumped = take_off.is_none_or(|take_off| tick >= take_off);
            if row.grounded && is_over && has_jumped || still_seconds >= REST_SECONDS {
                return (Arrival::At(position), is_plain);
            }
            has_flown |= !row.grounded;
            // A walk off an edge lets go, so that it drops into a gap and does not fly over it.
            if is_late || has_flown && take_off.is_none() {
                input.velocity = Vec3::ZERO;
            }
        }
        (Arrival::Gone, false)
    }

    /// A jump or a slide can start far from the edge that it goes over. The capsule is made thin, so
    /// that it misses a wall that it falls along. `None` if it started out over the edge.
    fn brink(&self, path: &[Capsule], up: Vec3) -> Option<Vec3> {
        path.iter().rev().find_map(|capsule| {
            let thin = capsule.with_radius(capsule.radius() / 2.0);
            let reach =
                Some(capsule.center().dot(up) - self.rules.bottom).filter(|&it| it > 0.0)?;
            let hit = self.world.capsule_cast(&thin, -up, reach, &|_| true)?;
            Some(hit.point)
        })
    }

    fn standing_at(&mut self, start: Vec3) -> Option<Stand> {
        if let Some((_, stand)) = self.standing.as_ref().filter(|(known, _)| *known == start) {
            return Some(stand.clone());
        }
        let (mut position, mut walker) = (start, Puppet::new(self.rules.level, start).ok()?);
        // A foot that leant on a rim as it walked slips off that when it is only put there.
        for _ in 0..ticks_in(self.rules.level, REST_SECONDS) {
            let row = self.step(&mut walker, &Input::new(1, Vec3::ZERO))?;
            position = row.position;
            if row.grounded {
                break;
            }
        }
        self.standing = Some((start, (position, walker.clone())));
        Some((position, walker))
    }

    fn step(&mut self, walker: &mut Puppet, input: &Input) -> Option<Row> {
        self.ticks += 1;
        walker.step(self.rules.level, self.world, input).ok()
    }
}

fn bottom(level: &Scene) -> f32 {
    let (up, mut lowest) = (level.up.normalize(), f32::INFINITY);
    for collider in &level.colliders {
        let pose = collider.pose();
        collider.shape.each_outline(&mut |points| {
            let heights = (points.iter()).map(|&it| (pose.rotation * it + pose.position).dot(up));
            lowest = heights.fold(lowest, f32::min);
        });
    }
    lowest
}
