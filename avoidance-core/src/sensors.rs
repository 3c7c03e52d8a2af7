//! Triggers: which sensors a move entered and left, along the path that it really took.

use alloc::vec::Vec;
use core::fmt::Debug;

use glam::{DVec3, Vec3};

use crate::contract::PhysicsQuery;
use crate::error::{self, Error};
use crate::geometry::Capsule;
use crate::geometry::answers::compare_vectors;
use crate::stages::Observer;
use crate::support::sort_few;

/// A sensor is left once it is this share of the radius away. Without that gap, rounding would make a
/// capsule that rests on its border enter and leave it on every tick.
const EXIT_GAP: f32 = 0.01;

/// The most places on one straight part of a path at which a sensor is tested. They are a radius apart
/// up to this many, so that a gap between two parts of one sensor is found.
const MAX_SAMPLES: f64 = 64.0;

/// Whether a capsule went into a sensor or out of it.
///
/// Needs the `alloc` feature, which is on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Crossing {
    /// It began to overlap the sensor.
    Entered,
    /// It ceased to, or the sensor is gone.
    Left,
}

/// One crossing of a sensor's border.
///
/// Needs the `alloc` feature, which is on by default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SensorEvent<Id> {
    /// The sensor.
    pub sensor: Id,
    /// Which way the capsule went.
    pub crossing: Crossing,
    /// How much of the path lay behind it then, from 0 to 1.
    pub fraction: f32,
    /// Its position then, which for a character is the feet.
    pub position: Vec3,
}

/// Tells which sensors a character or a free mover enters and leaves, in order and at any speed.
///
/// Keep one for each character. It watches a move as its [`Observer`], and remembers the sensors that
/// the capsule is in, so each `Entered` is followed by one `Left`. That holds also for teleports, and
/// for sensors that move, appear or vanish. A sensor that is passed right through gives both in one move.
///
/// ```
/// # use avoidance_core::*;
/// # fn tick<W: PhysicsQuery>(world: &W, sensors: &W, character: &Character, state: &mut CharacterState, input: Input, dt: f32) -> Result<(), Error> {
/// let mut tracker = SensorTracker::new();
///
/// // Each tick. `sensors` is a view of the sensors alone, from a backend's `View::only_sensors`.
/// tracker.begin(state.position());
/// character.step_with(world, state, input, &mut tracker)?;
/// for event in tracker.finish(sensors, &character.capsule(state), dt)? {
///     println!("{:?} {:?}", event.crossing, event.sensor);
/// }
/// # Ok(()) }
/// ```
///
/// A sensor that moves is tested in its own frame, along a straight line. One that passes right over
/// the capsule is missed if it ends the tick more than the capsule's height away. A mesh is only its
/// surface, so make a volume from convex shapes.
///
/// Needs the `alloc` feature, which is on by default.
#[derive(Clone, Debug)]
#[doc(alias = "trigger", alias = "OnTriggerEnter", alias = "Area3D")]
pub struct SensorTracker<Id> {
    inside: Vec<Id>,
    path: Vec<Vec3>,
    /// The sensors near the path, each with a point by which they are put in order.
    near: Vec<(Id, Vec3)>,
    events: Vec<SensorEvent<Id>>,
    /// The stamps of the sensors' motions in the last tick. A sensor that still has one has not moved since.
    pub(crate) stamps: Vec<u32>,
    /// The capsule as a rollback has put it. The next path starts in whatever that is in, with no event.
    pub(crate) restored: Option<Capsule>,
}

impl<Id> Default for SensorTracker<Id> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id> SensorTracker<Id> {
    /// A tracker that is in no sensor.
    pub const fn new() -> Self {
        Self {
            inside: Vec::new(),
            path: Vec::new(),
            near: Vec::new(),
            events: Vec::new(),
            stamps: Vec::new(),
            restored: None,
        }
    }

    pub(crate) fn clear_events(&mut self) {
        self.events.clear();
    }

    /// Ends a move in a world with no sensors, unless it has any to leave.
    #[inline]
    pub(crate) fn rests(&mut self) -> bool {
        self.events.clear();
        self.restored.take_if(|_| self.inside.is_empty());
        self.inside.is_empty()
    }

    /// Starts a move's path at `position`. A move that the tracker does not observe, as in a yielding
    /// crowd, counts as a straight line from here.
    pub fn begin(&mut self, position: Vec3) {
        self.path.clear();
        self.path.push(position);
    }

    /// The sensors that the capsule is in, in the order entered.
    pub fn inside(&self) -> &[Id] {
        &self.inside
    }

    /// The events that the last [`finish`](Self::finish) gave.
    pub fn events(&self) -> &[SensorEvent<Id>] {
        &self.events
    }
}

impl<Id: Copy + Eq + Debug> SensorTracker<Id> {
    /// Ends the path at `capsule`, after a tick of `dt` seconds, and gives its crossings of `sensors`
    /// in order. The capsule is that of [`Character::capsule`](crate::Character::capsule) or
    /// [`CapsuleShape::at`](crate::CapsuleShape::at).
    ///
    /// With no [`begin`](Self::begin) and no move, it only catches up with where the capsule is, as
    /// after a rollback.
    ///
    /// # Errors
    ///
    /// A position or size that is not finite, a radius that is not positive, or a negative time step.
    pub fn finish<W: PhysicsQuery<ColliderId = Id> + ?Sized>(
        &mut self,
        sensors: &W,
        capsule: &Capsule,
        dt: f32,
    ) -> Result<&[SensorEvent<Id>], Error> {
        self.events.clear();
        self.path.push(capsule.origin());
        self.path.dedup();
        let outcome = self.find_near(&sensors, capsule, dt).map(|()| {
            for index in 0..self.near.len() {
                self.trace(&sensors, capsule, self.near[index].0, dt);
            }
        });
        self.path.clear();
        outcome?;
        self.restored = None;
        if dt > 0.0 {
            let stamps = (self.near.iter()).filter_map(|it| sensors.motion(it.0)?.stamp());
            self.stamps.clear();
            self.stamps.extend(stamps);
        }
        // The sort is stable, so it keeps the order of each sensor's own events.
        sort_few(&mut self.events, |a, b| a.fraction.total_cmp(&b.fraction));
        for event in &self.events {
            match event.crossing {
                Crossing::Entered => self.inside.push(event.sensor),
                Crossing::Left => self.inside.retain(|&sensor| sensor != event.sensor),
            }
        }
        Ok(&self.events)
    }

    /// Lists the sensors that it is in, and then all others in one wide capsule round the path.
    fn find_near(
        &mut self,
        sensors: &dyn PhysicsQuery<ColliderId = Id>,
        capsule: &Capsule,
        dt: f32,
    ) -> Result<(), Error> {
        error::not_negative("dt", dt)?;
        error::positive("radius", capsule.radius())?;
        (self.path.iter()).try_for_each(|&point| error::finite_vector("position", point))?;
        let (start, way) = (self.path[0], capsule.origin() - self.path[0]);
        let off_line = |&point: &Vec3| {
            let along = (point - start).dot(way) / way.length_squared().max(f32::MIN_POSITIVE);
            (point - start).distance(way * along.clamp(0.0, 1.0))
        };
        // The capsule's own half height, and a whole one for sensors that have moved past it.
        let reach = 3.0 * (capsule.half_axis().length() + capsule.radius());
        let radius = reach + self.path.iter().map(off_line).fold(0.0, f32::max);
        error::finite("the capsule's path", radius + way.length_squared())?;
        error::finite_vector("the capsule's centre", capsule.center())?;
        let wide = (capsule.translated(-way / 2.0).with_half_axis(way / 2.0)).with_radius(radius);

        let (near, known) = (&mut self.near, self.inside.len());
        near.clear();
        near.extend(self.inside.iter().map(|&sensor| (sensor, Vec3::ZERO)));
        sensors.overlap_capsule(&wide, &mut |overlap| match near
            .iter_mut()
            .find(|(id, _)| *id == overlap.collider)
        {
            Some((_, point)) => *point = point.min(overlap.point),
            None => near.push((overlap.collider, overlap.point)),
        });
        if near.len() > known {
            self.keep_reachable(sensors, capsule);
        }
        let near = &mut self.near;
        // Ties between events then go by geometry, and not by the engine's order.
        sort_few(&mut near[known..], |a, b| compare_vectors(a.1, b.1));
        Ok(())
    }

    /// Drops the still sensors that are too far from the path for the capsule to touch. Each would cost three queries.
    fn keep_reachable(&mut self, sensors: &dyn PhysicsQuery<ColliderId = Id>, capsule: &Capsule) {
        let (near, mut kept) = (&mut self.near, self.inside.len());
        let distances = self.path.iter().map(|it| it.distance(capsule.origin()));
        let radius = (capsule.radius() + distances.fold(0.0, f32::max)) * (1.0 + EXIT_GAP);
        let mut keep = |sensor: Id, near: &mut [(Id, Vec3)]| {
            if let Some(found) = near[kept..].iter().position(|it| it.0 == sensor) {
                near[kept..=kept + found].rotate_right(1);
                kept += 1;
            }
        };
        sensors.overlap_capsule(&capsule.with_radius(radius), &mut |it| {
            keep(it.collider, near)
        });
        for index in 0..near.len() {
            if sensors.motion(near[index].0).is_some() {
                keep(near[index].0, near);
            }
        }
        near.truncate(kept);
    }

    /// Adds the events of one sensor.
    fn trace(
        &mut self,
        sensors: &dyn PhysicsQuery<ColliderId = Id>,
        capsule: &Capsule,
        sensor: Id,
        dt: f32,
    ) {
        let (start, end) = (self.path[0], capsule.origin());
        let shift = (sensors.motion(sensor))
            .filter(|motion| motion.stamp().is_none_or(|it| !self.stamps.contains(&it)))
            .map(|motion| motion.velocity_at(capsule.center()) * dt)
            .filter(|&shift| shift != Vec3::ZERO && shift.length_squared().is_finite());
        let relative = shift.map(|shift| [start + shift, end]);
        let path = relative.as_ref().map_or(&self.path[..], |it| &it[..]);
        let lengths = path.windows(2).map(|it| f64::from(it[0].distance(it[1])));
        let total = lengths.sum::<f64>().max(f64::MIN_POSITIVE);
        let mut trace = Trace {
            sensors,
            capsule,
            sensor,
            is_inside: self.inside.contains(&sensor),
        };
        let was_inside = |capsule| Trace { capsule, ..trace }.overlaps(path[0].as_dvec3());
        if self.restored.as_ref().map(was_inside) == Some(!trace.is_inside) {
            match trace.toggle() {
                Crossing::Entered => self.inside.push(sensor),
                Crossing::Left => self.inside.retain(|&it| it != sensor),
            }
        }
        trace.follow(path, &mut |crossing, distance, position| {
            let fraction = (distance / total).min(1.0) as f32;
            self.events.push(SensorEvent {
                sensor,
                crossing,
                fraction,
                position: shift.map_or(position.as_vec3(), |_| start.lerp(end, fraction)),
            });
        });
    }
}

impl<Id, Solid> Observer<Solid> for SensorTracker<Id> {
    #[inline]
    fn passed(&mut self, corner: Vec3) {
        self.path.push(corner);
    }
}

/// A capsule on its way past one sensor.
struct Trace<'a, Id> {
    sensors: &'a dyn PhysicsQuery<ColliderId = Id>,
    capsule: &'a Capsule,
    sensor: Id,
    is_inside: bool,
}

impl<Id: Copy + Eq + Debug> Trace<'_, Id> {
    /// Calls `cross` with each crossing, its distance along `path`, and its position.
    fn follow(&mut self, path: &[Vec3], cross: &mut dyn FnMut(Crossing, f64, DVec3)) {
        let (mut from, mut travelled) = (path[0].as_dvec3(), 0.0);
        if self.overlaps(from) != self.is_inside {
            cross(self.toggle(), 0.0, from);
        }
        for corner in path[1..].iter().map(|corner| corner.as_dvec3()) {
            let (start, length) = (from, from.distance(corner));
            let samples = (length / f64::from(self.capsule.radius())).min(MAX_SAMPLES - 1.0);
            let samples = samples as u32 + 1;
            for sample in 1..=samples {
                let to = start.lerp(corner, f64::from(sample) / f64::from(samples));
                for point in self.crossings(from, to).into_iter().flatten() {
                    cross(self.toggle(), travelled + start.distance(point), point);
                }
                from = to;
            }
            travelled += length;
        }
    }

    /// Where the straight way from `from` to `to` crosses the border: in, out, or in and out again.
    fn crossings(&self, from: DVec3, to: DVec3) -> [Option<DVec3>; 2] {
        let (radius, wide) = (self.capsule.radius(), self.exit_radius());
        let mut entry = None;
        if !self.is_inside {
            // A cast may skip what it touches at its start, so the end is tested too.
            entry =
                (self.first_touch(from, to, radius)).or_else(|| self.overlaps(to).then_some(from));
        }
        let is_left = (self.is_inside || entry.is_some()) && !self.overlaps_with(to, wide);
        let inside = entry.unwrap_or(from);
        let exit = is_left.then(|| self.first_touch(to, inside, wide).unwrap_or(inside));
        [entry, exit]
    }

    fn toggle(&mut self) -> Crossing {
        self.is_inside = !self.is_inside;
        match self.is_inside {
            true => Crossing::Entered,
            false => Crossing::Left,
        }
    }

    fn exit_radius(&self) -> f32 {
        self.capsule.radius() * (1.0 + EXIT_GAP)
    }

    fn overlaps(&self, position: DVec3) -> bool {
        match self.is_inside {
            true => self.overlaps_with(position, self.exit_radius()),
            false => self.overlaps_with(position, self.capsule.radius()),
        }
    }

    fn overlaps_with(&self, position: DVec3, radius: f32) -> bool {
        let (capsule, mut found) = (self.capsule_at(position, radius), false);
        (self.sensors).deepest_overlaps(&capsule, &|it| it == self.sensor, &mut |_| {
            found = true;
            f32::INFINITY
        });
        found
    }

    fn first_touch(&self, from: DVec3, to: DVec3, radius: f32) -> Option<DVec3> {
        let (direction, length) = ((to - from).try_normalize()?, from.distance(to));
        let hit = self.sensors.capsule_cast(
            &self.capsule_at(from, radius),
            direction.as_vec3(),
            length as f32,
            &|collider| collider == self.sensor,
        )?;
        Some(from + direction * f64::from(hit.distance).min(length))
    }

    fn capsule_at(&self, position: DVec3, radius: f32) -> Capsule {
        let origin = position.as_vec3();
        let offset = (position - origin.as_dvec3()).as_vec3() + self.capsule.offset();
        Capsule::new(origin, self.capsule.half_axis(), radius).translated(offset)
    }
}
