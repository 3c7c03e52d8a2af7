//! Draws probes round a collider. The oracle finds where a capsule touches it, and each probe is
//! placed from there.

use avoidance_core::glam::{DVec3, Vec3};
use fastrand::Rng;

use crate::Scene;
use crate::oracle::{Oracle, Pill};
use crate::scene::Probe;
use crate::suite::random::{between, direction};

/// For each sampling and capsule. Every clause has its own seed, so together they make thousands.
const PROBES: usize = 12;

/// Every specimen fits within this distance of its position, with room for a capsule.
const STAND_OFF: f64 = 6.0;

/// A capsule to ask with.
#[derive(Clone, Copy, Debug)]
pub(super) enum Figure {
    Upright,
    Tilted,
    Sphere,
    /// The thinnest that the mover asks with.
    Needle,
    Speck,
}

/// How a probe lies to the collider.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sampling {
    /// A cast from far off that hits.
    Approach,
    /// The same, but ending 1 to 50 mm short.
    Short,
    /// A cast from 0.5 to 5 mm away, toward it.
    Close,
    /// A cast from as near, away from it.
    Leaving,
    /// A cast from 1 to 100 mm away, at 5° or less.
    Grazing,
    /// An overlap test 0.5 to 20 mm away.
    Apart,
    /// An overlap from 0.5 mm deep, with the axis clear.
    Sunk,
    /// An overlap with the axis inside.
    Deep,
}

/// `world` with a capsule of this `figure`, and probes of each sampling.
pub(super) fn with_probes(
    world: &Scene,
    figure: Figure,
    samplings: &[Sampling],
    random: &mut Rng,
) -> Scene {
    let mut scene = world.clone();
    (scene.radius, scene.height) = match figure {
        Figure::Upright => (0.4, 1.8),
        Figure::Tilted => (0.25, 1.4),
        Figure::Sphere => (0.5, 1.0),
        Figure::Needle => (0.001, 1.0),
        Figure::Speck => (0.001, 0.002),
    };
    if matches!(figure, Figure::Tilted | Figure::Needle) {
        scene.axis = Some(direction(random).as_vec3());
    }
    let oracle = Oracle::new(&scene);
    for &sampling in samplings {
        let meetings = std::iter::repeat_with(|| {
            let meeting = Meeting::draw(&scene, &oracle, random)?;
            Some(meeting.probe(sampling, scene.radius.into(), random))
        });
        let probes: Vec<_> = meetings.flatten().take(PROBES).collect();
        scene.probes.extend(probes);
    }
    scene
}

/// A straight way from a clear start to where the capsule touches.
struct Meeting {
    start: DVec3,
    touching: DVec3,
    normal: DVec3,
}

impl Meeting {
    fn draw(scene: &Scene, oracle: &Oracle, random: &mut Rng) -> Option<Self> {
        let middle = scene.colliders[0].position.as_dvec3();
        let start = middle + direction(random) * STAND_OFF;
        let aim = middle + direction(random) * between(random, 0.0, 2.0);
        let axis = scene.axis.unwrap_or(scene.up).as_dvec3();
        let pill = Pill::standing(start, axis, scene.radius.into(), scene.height.into());
        let strike = oracle.cast(&pill, (aim - start) * 2.0, |_| true)?;
        (strike.distance > 1.0).then(|| Self {
            start,
            touching: start + (aim - start).normalize() * strike.distance,
            normal: strike.normal,
        })
    }

    fn probe(&self, sampling: Sampling, radius: f64, random: &mut Rng) -> Probe {
        let way = self.touching - self.start;
        let tangent = direction(random).cross(self.normal).normalize_or_zero();
        let mut draw = |low, high| between(random, low, high);
        let off = |gap: f64| self.touching + self.normal * gap;
        let (start, cast) = match sampling {
            Sampling::Approach => (self.start, Some(way * draw(1.1, 3.0))),
            Sampling::Short => (self.start, Some(off(draw(0.001, 0.05)) - self.start)),
            Sampling::Close => (
                off(draw(0.0005, 0.005)),
                Some((tangent * draw(0.0, 1.0) - self.normal) * draw(0.02, 2.0)),
            ),
            Sampling::Leaving => (
                off(draw(0.0005, 0.005)),
                Some(tangent + self.normal * draw(0.0, 1.0).powi(3)),
            ),
            Sampling::Grazing => {
                let (gap, slope) = (draw(0.001, 0.1), draw(0.2, 5.0).to_radians().tan());
                let slant = tangent - self.normal * slope;
                let run_up = (gap / slope).min(3.0);
                (
                    off(-draw(0.0, 0.002)) - slant * run_up,
                    Some(slant * (run_up + 1.0)),
                )
            }
            Sampling::Apart => (off(draw(0.0005, 0.02)), None),
            Sampling::Sunk => (off(-0.0005 - 0.8 * radius * draw(0.0, 1.0).powi(2)), None),
            Sampling::Deep => (off(-radius - draw(0.01, 0.3)), None),
        };
        probe(start.as_vec3(), cast.map(|cast| cast.as_vec3()))
    }
}

pub(super) fn probe(start: Vec3, cast: Option<Vec3>) -> Probe {
    Probe {
        start,
        cast,
        ..Probe::default()
    }
}
