//! Holds each move to a scene's `[[expect]]` tables, in the scene's own coordinates.

use std::ops::RangeInclusive;

use avoidance_core::glam::{DVec3, Vec3};

use super::measure::{
    Met, Miss, NORMAL_ERROR, RESTING_GAP, SPEED_SHARE, STILL, Tolerance, among, equal, has_name,
    miss, number, vector,
};
use super::step::Step;
use super::{Clause, Failure};
use crate::oracle::Oracle;
use crate::scene::{Expect, Footing, Scene, Want};

/// How many degrees the sum of a platform's turns may be off.
const TURN_ERROR: f64 = 0.1;
/// `gap` looks this many metres round the capsule.
const GAP_REACH: f64 = 10.0;

pub(super) struct Expectations<'a> {
    scene: &'a Scene,
    tables: Vec<Table<'a>>,
    /// For each capsule.
    sums: Vec<Sums>,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    stepped: f64,
    turned: f64,
}

struct Table<'a> {
    expect: &'a Expect,
    window: RangeInclusive<u32>,
    /// Where the capsule was before the window's first tick.
    before: DVec3,
    held: u32,
    missed: u32,
    first_miss: Option<(u32, Miss)>,
}

impl<'a> Expectations<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let last = scene.ticks();
        let table = |expect: &'a Expect| Table {
            expect,
            window: expect.window(last),
            before: DVec3::ZERO,
            held: 0,
            missed: 0,
            first_miss: None,
        };
        Self {
            scene,
            tables: scene.expect.iter().map(table).collect(),
            sums: vec![Sums::default(); scene.neighbours.len() + 1],
        }
    }

    pub fn check(&mut self, step: &Step, oracle: &Oracle) {
        let (scene, sums) = (self.scene, &mut self.sums[step.who]);
        if let Some(gait) = step.gait {
            sums.stepped += f64::from(gait.step_height / scene.frame.scale);
            sums.turned += f64::from(gait.turn);
        }
        for table in &mut self.tables {
            if table.expect.who != step.who || !table.window.contains(&step.tick) {
                continue;
            }
            if step.tick == *table.window.start() {
                table.before = scene.frame.local_point(step.from.position);
            }
            let expect = table.expect;
            let check = Check {
                scene,
                expect,
                step,
            };
            let met = (check.place(table.before, oracle))
                .and_then(|()| check.pace())
                .and_then(|()| check.outcome())
                .and_then(|()| check.gait(sums));
            match met {
                Ok(()) => table.held += 1,
                Err(miss) => {
                    table.missed += 1;
                    table.first_miss.get_or_insert((step.tick, miss));
                }
            }
        }
    }

    pub fn failures(self) -> impl Iterator<Item = Failure> {
        self.tables.into_iter().filter_map(Table::failure)
    }
}

impl Table<'_> {
    fn failure(self) -> Option<Failure> {
        let (tick, miss, count) = match self.expect.count {
            None => (self.first_miss).map(|(tick, miss)| (tick, miss, self.missed))?,
            count => {
                let met = number("count", count, self.held.into(), Tolerance::default());
                (*self.window.end(), met.err()?, 1)
            }
        };
        let failure = Failure::new(Clause::Expect(miss.key), tick, miss.expected, miss.actual);
        Some(Failure { count, ..failure }.of(self.expect.who))
    }
}

/// One table against one move.
struct Check<'a> {
    scene: &'a Scene,
    expect: &'a Expect,
    step: &'a Step,
}

impl Check<'_> {
    fn place(&self, before: DVec3, oracle: &Oracle) -> Met {
        let (expect, frame, off) = (self.expect, &self.scene.frame, self.length());
        let position = frame.local_point(self.step.to.position);
        number("x", expect.x, position.x, off)?;
        number("y", expect.y, position.y, off)?;
        number("z", expect.z, position.z, off)?;
        vector("position", expect.position, Some(position), off)?;
        let axis = expect
            .axis
            .map_or(DVec3::ZERO, |it| it.as_dvec3().normalize());
        let arm = position - expect.origin.as_dvec3();
        let along = arm.dot(axis);
        number("distance", expect.distance, arm.distance(axis * along), off)?;
        number("along", expect.along, along, off)?;
        if expect.gap.is_some() {
            let gap = oracle.gap(&self.step.to.pill, GAP_REACH * oracle.unit());
            number("gap", expect.gap, gap / self.scale(), off)?;
        }
        number("moved", expect.moved, self.motion().length(), off)?;
        number("drift", expect.drift, position.distance(before), off)?;
        let up = frame.local_direction(self.step.to.up);
        number("rise", expect.rise, (position - before).dot(up), off)
    }

    fn pace(&self) -> Met {
        let (expect, step) = (self.expect, self.step);
        let velocity = self.motion() / f64::from(step.dt);
        let speeds = [
            ("vx", expect.vx, velocity.x),
            ("vy", expect.vy, velocity.y),
            ("vz", expect.vz, velocity.z),
            ("speed", expect.speed, velocity.length()),
        ];
        let impact = step
            .gait
            .map_or(0.0, |it| f64::from(it.impact_speed) / self.scale());
        let impact = ("impact_speed", expect.impact_speed, impact);
        for (key, want, actual) in speeds.into_iter().chain([impact]) {
            let size = match want {
                Some(Want::Near(value)) => value.abs(),
                _ => 0.0,
            };
            number(key, want, actual, self.speed(size))?;
        }
        let (asked, level) = (step.level_asked(), step.level_motion());
        let share = self.tolerance(SPEED_SHARE, step.f32_step() / asked.length());
        let progress = level.dot(asked) / asked.length_squared();
        number("progress", expect.progress, progress, share)?;
        number("pace", expect.pace, level.length() / asked.length(), share)?;
        let size = expect.velocity.map_or(0.0, |it| it.length().into());
        let corrected = self.scene.frame.local_vector(step.velocity);
        vector(
            "velocity",
            expect.velocity,
            Some(corrected),
            self.speed(size),
        )
    }

    fn outcome(&self) -> Met {
        let (scene, expect, step) = (self.scene, self.expect, self.step);
        equal("status", expect.status, step.status)?;
        for name in &expect.stuck_in {
            among("stuck_in", scene, Some(name), step.stuck_in.iter().copied())?;
        }
        let count = step.contacts.len() as f64;
        number("contacts", expect.contacts, count, Tolerance::default())?;
        if step.contacts.is_empty() {
            self.normal("normal", expect.normal, None)?;
        }
        for contact in &step.contacts {
            self.normal("normal", expect.normal, Some(contact.normal))?;
        }
        let mut touched = step.contacts.iter().map(|contact| contact.collider);
        among("touches", scene, expect.touches.as_ref(), touched.clone())?;
        match &expect.misses {
            Some(name) if touched.any(|collider| has_name(scene, collider, name)) => {
                miss("misses", format!("no contact with {name:?}"), "one".into())
            }
            _ => Ok(()),
        }
    }

    fn gait(&self, sums: &Sums) -> Met {
        let (scene, expect, gait) = (self.scene, self.expect, self.step.gait);
        equal("grounded", expect.grounded, self.step.is_grounded())?;
        let footing = gait.map_or(Footing::Airborne, |gait| gait.footing);
        equal("ground", expect.ground, footing)?;
        let ground = gait.and_then(|gait| gait.ground);
        let (collider, normal) = ground.map(|it| (it.collider, it.normal)).unzip();
        among("ground_on", scene, expect.ground_on.as_ref(), collider)?;
        self.normal("ground_normal", expect.ground_normal, normal)?;
        let events = gait.map(|it| [it.landed, it.left_ground, it.hit_ceiling]);
        let [landed, left_ground, hit_ceiling] = events.unwrap_or_default();
        equal("landed", expect.landed, landed)?;
        equal("left_ground", expect.left_ground, left_ground)?;
        equal("hit_ceiling", expect.hit_ceiling, hit_ceiling)?;
        number("stepped", expect.stepped, sums.stepped, self.length())?;
        let turn = self.tolerance(TURN_ERROR, 0.0);
        number("turned", expect.turned, sums.turned, turn)?;
        let pill = self.step.to.pill;
        let height = 2.0 * (pill.half_axis.length() + pill.radius) / self.scale();
        number("height", expect.height, height, self.length())?;
        let refused_by = gait.and_then(|gait| gait.refused_by);
        among("refused_by", scene, expect.refused_by.as_ref(), refused_by)
    }

    fn normal(&self, key: &'static str, want: Option<Vec3>, actual: Option<Vec3>) -> Met {
        let actual = actual.map(|normal| self.scene.frame.local_direction(normal));
        let off = self.tolerance(NORMAL_ERROR, 0.0);
        vector(key, want.map(Vec3::normalize), actual, off)
    }

    fn tolerance(&self, default: f64, rounding: f64) -> Tolerance {
        let near = self.expect.within.unwrap_or(default);
        Tolerance { near, rounding }
    }

    fn length(&self) -> Tolerance {
        let rounding = self.step.f32_step() / self.scale();
        self.tolerance(RESTING_GAP * f64::from(self.scene.length_unit), rounding)
    }

    /// For a speed that should be `size`.
    fn speed(&self, size: f64) -> Tolerance {
        let rate = f64::from(self.step.dt).recip();
        let default = match size {
            0.0 => STILL * f64::from(self.scene.length_unit) * rate,
            _ => SPEED_SHARE * size,
        };
        self.tolerance(default, self.length().rounding * rate)
    }

    fn motion(&self) -> DVec3 {
        let local = |position| self.scene.frame.local_point(position);
        local(self.step.to.position) - local(self.step.from.position)
    }

    fn scale(&self) -> f64 {
        self.scene.frame.scale.into()
    }
}
