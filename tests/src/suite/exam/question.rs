//! A probe in world space, its answer, and the checks that casts and overlaps share.

use avoidance_core::glam::{DVec3, Vec3};
use avoidance_core::{Capsule, Hit, Overlap};

use super::{Exam, Finding, Verdict};
use crate::Scene;
use crate::backend::SceneQuery;
use crate::oracle::{Pill, Touch};
use crate::scene::Probe;

/// The contract's bound on distances and depths, in metres.
const LENGTH_ERROR: f64 = 2e-4;
/// A point is only reported, never moved to, so it may be off by the mover's whole tolerance.
const POINT_ERROR: f64 = 1e-3;
/// One degree, as the distance between unit vectors. It leaves a slide 99.98% of its speed.
const NORMAL_ERROR: f64 = 0.0175;
/// What normalising in `f32` and one rotation can leave.
const UNIT_ERROR: f64 = 1e-4;

pub(super) struct Question {
    pub capsule: Capsule,
    /// The direction and distance of a cast.
    pub cast: Option<(Vec3, f32)>,
    refused: Vec<usize>,
}

pub(super) enum Answer {
    Cast(Option<Hit<usize>>),
    Overlaps(Vec<Overlap<usize>>),
}

impl Question {
    pub fn new(scene: &Scene, probe: &Probe) -> Self {
        let frame = &scene.frame;
        let axis = frame.direction(scene.axis.unwrap_or(scene.up).normalize());
        let (radius, half_height) = (scene.radius * frame.scale, scene.height * frame.scale / 2.0);
        let at_tip = Capsule::new(
            frame.point(probe.start),
            axis * (half_height - radius),
            radius,
        );
        let is_refused = |&index: &usize| probe.ignore.contains(&scene.colliders[index].name);
        Self {
            capsule: at_tip.translated(axis * half_height),
            cast: (probe.cast).map(|travel| frame.vector(travel).normalize_and_length()),
            refused: (0..scene.colliders.len()).filter(is_refused).collect(),
        }
    }

    pub fn accepts(&self, collider: usize) -> bool {
        !self.refused.contains(&collider)
    }

    pub fn pill(&self) -> Pill {
        Pill::from(&self.capsule)
    }

    /// The whole way of a cast. Zero for an overlap.
    pub fn travel(&self) -> DVec3 {
        let (direction, distance) = self.cast.unwrap_or_default();
        direction.as_dvec3() * f64::from(distance)
    }

    pub fn ask(&self, world: &SceneQuery) -> Answer {
        if let Some((direction, distance)) = self.cast {
            let accept = |collider| self.accepts(collider);
            return Answer::Cast(world.capsule_cast(&self.capsule, direction, distance, &accept));
        }
        let mut overlaps = Vec::new();
        world.overlap_capsule(&self.capsule, &mut |overlap| overlaps.push(overlap));
        Answer::Overlaps(overlaps)
    }
}

impl Answer {
    pub fn colliders(&self) -> Vec<usize> {
        match self {
            Self::Cast(hit) => hit.iter().map(|hit| hit.collider).collect(),
            Self::Overlaps(all) => all.iter().map(|overlap| overlap.collider).collect(),
        }
    }
}

pub(super) fn same_direction(normal: Vec3, truth: DVec3) -> bool {
    normal.as_dvec3().distance(truth) <= NORMAL_ERROR
}

impl Exam<'_> {
    pub fn length_error(&self) -> f64 {
        LENGTH_ERROR * self.oracle.unit()
    }

    /// The pieces of `collider` within `margin` of `pill`, deepest first.
    pub fn touches(&self, pill: &Pill, collider: usize, margin: f64) -> Vec<Touch> {
        let mut touches = self.oracle.overlaps(pill, margin);
        touches.retain(|touch| touch.collider == collider);
        touches.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        touches
    }

    /// Why an engine might not find `collider` where it is.
    pub fn causes_of_absence(&self, collider: usize) -> [(bool, &'static str); 2] {
        let body = self.timeline.body(collider);
        let edited = (self.scene.edits.iter()).any(|edit| edit.collider == body.name);
        [
            (
                edited || body.moves,
                "the collider has changed, so the engine's tree may be stale",
            ),
            (
                body.sensor,
                "sensors are left out although they are asked for",
            ),
        ]
    }

    pub fn judge_filters(&self, question: &Question, collider: usize) -> Verdict {
        let clause = "queries leave out what their filters leave out";
        if !self.timeline.present().any(|index| index == collider) {
            let actual = format!("index {collider}, which is not in the world");
            let was_there = collider < self.scene.colliders.len();
            let finding = Finding::new("ids name the collider found", "a collider", actual);
            return Err(finding.because([(was_there, "a removed collider is still found")]));
        }
        let body = self.timeline.body(collider);
        if question.accepts(collider) && self.scene.is_blocked_by(body) {
            return Ok(());
        }
        let label = self.scene.label(collider);
        let query = question.cast.map_or("an overlap with", |_| "a hit on");
        let finding = Finding::new(clause, format!("{label} left out"), format!("{query} it"));
        Err(finding.because([
            (!question.accepts(collider), "the predicate is ignored"),
            (body.own, "the character's own colliders are not excluded"),
            (body.disabled, "disabled colliders are hit"),
            (
                body.layers & self.scene.mask == 0,
                "the layer mask is ignored",
            ),
            (body.sensor, "sensors are hit"),
        ]))
    }

    /// `normal` must be that of one of `truths`, which are all equally right.
    pub fn judge_normal(&self, normal: Vec3, truths: &[Touch]) -> Verdict {
        let any = |normal: Vec3| truths.iter().any(|it| same_direction(normal, it.normal));
        let is_unit = (f64::from(normal.length()) - 1.0).abs() <= UNIT_ERROR;
        let Some(truth) = truths.first().filter(|_| !(is_unit && any(normal))) else {
            return Ok(());
        };
        let turned = self.timeline.body(truth.collider).pose.rotation * normal;
        let clause = "normals are unit, in world space, from the obstacle to the capsule";
        let expected = format!("{:.4}, to 1°", truth.normal);
        Err(Finding::new(clause, expected, format!("{normal:.4}"))
            .because([
                (!is_unit, "the normal does not have unit length"),
                (any(-normal), "the normal is flipped"),
                (any(turned), "the normal is in the collider's local space"),
            ])
            .or_imprecise([(
                true,
                "the normal is inexact, or is that of another face or edge",
            )]))
    }

    /// `point` must lie on `truth`'s collider, and as deep in `pill` as one of `depths`.
    pub fn judge_point(&self, point: Vec3, pill: &Pill, truth: &Touch, depths: &[f64]) -> Verdict {
        let rounding = truth.point.abs().max_element() * f64::from(f32::EPSILON);
        let error = POINT_ERROR * self.oracle.unit() + rounding;
        let fits = |point: DVec3| {
            let dot = Pill::standing(point, DVec3::Y, 0.0, 0.0);
            let near = self.touches(&dot, truth.collider, error);
            let is_as_deep = |depth: &f64| (dot.gap_to(pill) + depth).abs() <= error;
            near.iter().any(|touch| touch.depth <= error) && depths.iter().any(is_as_deep)
        };
        let point = point.as_dvec3();
        if point.is_finite() && fits(point) {
            return Ok(());
        }
        let pose = self.timeline.body(truth.collider).pose;
        let placed = pose.rotation.as_dquat() * point + pose.position.as_dvec3();
        let clause = "points lie on the obstacle where the capsule meets it, in world space";
        let expected = format!("{:.4}, or another point of the contact", truth.point);
        Err(
            Finding::new(clause, expected, format!("{point:.4}")).because([
                (fits(placed), "the point is in the collider's local space"),
                (
                    fits(point + truth.normal * truth.depth),
                    "the point is on the capsule, not on the obstacle",
                ),
            ]),
        )
    }
}
