//! Asks a scene's `[[probe]]`s, and compares the answers with those written.

use avoidance_core::Capsule;
use avoidance_core::glam::Vec3;

use super::measure::{
    CONTRACT_ERROR, Met, NORMAL_ERROR, Tolerance, among, has_name, miss, number, vector,
};
use super::{Clause, Failure};
use crate::backend::{SceneQuery, World};
use crate::scene::{Probe, Scene};

/// A hit with its distance, or an overlap with its depth.
#[derive(Clone, Copy)]
struct Answer {
    collider: usize,
    length: f32,
    normal: Vec3,
}

pub(super) fn check(scene: &Scene, tick: u32, world: &mut World) -> Vec<Failure> {
    let due = scene.probes.iter().filter(|probe| probe.tick == tick);
    let wrong = due.filter_map(|probe| {
        let answer = world.query(|world| ask(scene, probe, world));
        let miss = compare(scene, probe, answer).err()?;
        let expected = format!("{} from {}", miss.expected, probe.start);
        Some(Failure::new(
            Clause::Probe(miss.key),
            tick,
            expected,
            miss.actual,
        ))
    });
    wrong.collect()
}

fn ask(scene: &Scene, probe: &Probe, world: &SceneQuery) -> Option<Answer> {
    let frame = &scene.frame;
    let axis = frame.direction(scene.axis.unwrap_or(scene.up)).normalize();
    let (radius, half) = (scene.radius * frame.scale, scene.height * frame.scale / 2.0);
    let capsule = Capsule::new(frame.point(probe.start), axis * (half - radius), radius);
    let capsule = capsule.translated(axis * half);
    if let Some(cast) = probe.cast {
        let (direction, distance) = frame.vector(cast).normalize_and_length();
        let accept = |id| !probe.ignore.iter().any(|name| has_name(scene, id, name));
        let hit = world.capsule_cast(&capsule, direction, distance, &accept)?;
        return Some(Answer {
            collider: hit.collider,
            length: hit.distance,
            normal: hit.normal,
        });
    }
    let mut deepest: Option<Answer> = None;
    world.overlap_capsule(&capsule, &mut |overlap| {
        if deepest.is_none_or(|deepest| overlap.depth > deepest.length) {
            deepest = Some(Answer {
                collider: overlap.collider,
                length: overlap.depth,
                normal: overlap.normal,
            });
        }
    });
    deepest
}

fn compare(scene: &Scene, probe: &Probe, answer: Option<Answer>) -> Met {
    let answer = match (answer, probe.miss) {
        (None, true) => return Ok(()),
        (None, false) => return miss("miss", "to find something".into(), "nothing".into()),
        (Some(found), true) => return miss("miss", "nothing".into(), scene.label(found.collider)),
        (Some(found), false) => found,
    };
    let near = |near| Tolerance {
        near,
        ..Tolerance::default()
    };
    let within = (probe.within).unwrap_or(CONTRACT_ERROR * f64::from(scene.length_unit));
    let length = f64::from(answer.length) / f64::from(scene.frame.scale);
    among(
        "collider",
        scene,
        probe.collider.as_ref(),
        [answer.collider],
    )?;
    number("distance", probe.distance, length, near(within))?;
    number("depth", probe.depth, length, near(within))?;
    let normal = scene.frame.local_direction(answer.normal);
    let want = probe.normal.map(Vec3::normalize);
    vector("normal", want, Some(normal), near(NORMAL_ERROR))
}
