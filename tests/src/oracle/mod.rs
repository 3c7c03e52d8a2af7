//! The judge: capsule geometry in `f64`, which shares no code with the mover or any engine.
//!
//! It measures each triangle and convex part on its own, with plain methods that are easy to check.

mod corridor;
mod hull;
mod lathe;
mod piece;
mod solid;
mod tree;
mod triangle;

use avoidance_core::Capsule;
use avoidance_core::glam::DVec3;

use crate::scene::{Change, Scene, Timeline};
use corridor::{Corridor, Limit};
use piece::Piece;
use solid::Solid;
use tree::Tree;

/// An axis this near a surface, in metres, has reached it.
const AXIS_RADIUS: f64 = 1e-6;
/// A path that deepens an overlap by less than this, in metres, only rubs along the surface.
const RUB: f64 = 1e-4;

/// A capsule in `f64`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pill {
    /// The middle of its axis.
    pub center: DVec3,
    /// From there to one end of the axis.
    pub half_axis: DVec3,
    /// From the axis to its surface.
    pub radius: f64,
}

impl Pill {
    /// The capsule with one tip at `tip` and the other `height` along the unit `axis`.
    pub fn standing(tip: DVec3, axis: DVec3, radius: f64, height: f64) -> Self {
        Self {
            center: tip + axis * (height / 2.0),
            half_axis: axis * (height / 2.0 - radius),
            radius,
        }
    }

    /// The same capsule, moved.
    #[must_use]
    pub fn translated(self, offset: DVec3) -> Self {
        let center = self.center + offset;
        Self { center, ..self }
    }

    /// The same axis with another radius.
    #[must_use]
    pub fn with_radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// The gap between two capsules, negative where they overlap.
    pub fn gap_to(&self, other: &Pill) -> f64 {
        let (here, there) = triangle::nearest_of_segments(self.ends(), other.ends());
        here.distance(there) - self.radius - other.radius
    }

    fn ends(&self) -> [DVec3; 2] {
        [self.center - self.half_axis, self.center + self.half_axis]
    }
}

impl From<&Capsule> for Pill {
    fn from(capsule: &Capsule) -> Self {
        Self {
            center: capsule.exact_center(),
            half_axis: capsule.half_axis().as_dvec3(),
            radius: capsule.radius().into(),
        }
    }
}

/// How a capsule lies against one triangle or convex part.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The collider's scene index.
    pub collider: usize,
    /// How far the capsule must move along `normal` to only touch. Negative for a gap.
    pub depth: f64,
    /// The nearest or deepest point, on the obstacle.
    pub point: DVec3,
    /// From the obstacle to the capsule.
    pub normal: DVec3,
}

/// Where a cast capsule first touches something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strike {
    /// The collider's scene index.
    pub collider: usize,
    /// How far the capsule has travelled. Zero if it touches at the start.
    pub distance: f64,
    /// The touching point.
    pub point: DVec3,
    /// From the obstacle to the capsule.
    pub normal: DVec3,
}

/// The colliders of a scene that block its capsule, in world space.
#[derive(Debug)]
pub struct Oracle {
    /// By scene index. `None` for a collider that never blocks.
    solids: Vec<Option<Solid>>,
    /// The bounded colliders that never change.
    still: Tree<usize>,
    /// All others.
    loose: Vec<usize>,
    unit: f64,
}

impl Oracle {
    /// The world of a valid `scene` before its first tick.
    pub fn new(scene: &Scene) -> Self {
        let timeline = Timeline::new(scene);
        let (mut solids, mut still, mut loose) = (Vec::new(), Vec::new(), Vec::new());
        for (index, collider) in scene.colliders.iter().enumerate() {
            let body = timeline.body(index);
            let edited = scene.edits.iter().any(|edit| edit.collider == body.name);
            let blocks = scene.is_blocked_by(body) && !collider.absent;
            let solid = (blocks || edited).then(|| Solid::new(&body.shape, body.pose, blocks));
            match &solid {
                Some(solid) if solid.is_bounded() && !body.moves && !edited => {
                    still.push((solid.bounds(), index));
                }
                Some(_) => loose.push(index),
                None => {}
            }
            solids.push(solid);
        }
        Self {
            solids,
            still: Tree::new(still),
            loose,
            unit: scene.world_unit().into(),
        }
    }

    /// Follows one change that the `timeline` of `scene` has told of.
    pub fn apply(&mut self, scene: &Scene, timeline: &Timeline, change: Change) {
        let (Change::Insert(index) | Change::Remove(index) | Change::Place(index, ..)) = change;
        if let Some(solid) = &mut self.solids[index] {
            let body = timeline.body(index);
            solid.place(body.pose);
            solid.blocks = !matches!(change, Change::Remove(_)) && scene.is_blocked_by(body);
        }
    }

    /// How many of the world's lengths make a metre.
    pub fn unit(&self) -> f64 {
        self.unit
    }

    /// Every triangle and convex part that is less than `margin` from the capsule.
    pub fn overlaps(&self, pill: &Pill, margin: f64) -> Vec<Touch> {
        let mut touches = Vec::new();
        self.each_touch(pill, margin, &mut |touch| touches.push(touch));
        touches
    }

    /// The deepest overlap, if there is one.
    pub fn deepest(&self, pill: &Pill) -> Option<Touch> {
        self.nearest(pill, 0.0)
    }

    /// The gap to the nearest surface, or `reach` if that is less. Negative for an overlap.
    pub fn gap(&self, pill: &Pill, reach: f64) -> f64 {
        self.nearest(pill, reach)
            .map_or(reach, |touch| -touch.depth)
    }

    /// The first touch of a capsule that moves by `travel`, among the colliders that `accept` takes.
    pub fn cast(
        &self,
        pill: &Pill,
        travel: DVec3,
        accept: impl Fn(usize) -> bool,
    ) -> Option<Strike> {
        let (mut first, cared) = (None::<Strike>, &Limit::new(travel));
        self.each_candidate(
            pill,
            travel,
            cared,
            &mut |collider, solid, piece, pill, travel| {
                let limit = first.map_or(f64::INFINITY, |first| first.distance);
                if accept(collider)
                    && let Some((distance, apart)) = piece.sweep(pill, travel, limit, self.unit)
                    && distance < limit
                {
                    cared.shorten(distance);
                    let (point, normal) = solid.to_world(&apart);
                    first = Some(Strike {
                        collider,
                        distance,
                        point,
                        normal,
                    });
                }
            },
        );
        first
    }

    /// A collider whose surface the capsule's axis reaches while it moves by `travel`. Pieces that
    /// the axis starts in do not count.
    pub fn crossed(&self, pill: &Pill, travel: DVec3) -> Option<usize> {
        self.crossed_among(pill, travel, |_| true)
    }

    /// Like [`crossed`](Self::crossed), among the colliders that `accept` takes.
    pub fn crossed_among(
        &self,
        pill: &Pill,
        travel: DVec3,
        accept: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let axis = pill.with_radius(AXIS_RADIUS * self.unit);
        let mut crossed = None;
        self.each_candidate(
            &axis,
            travel,
            &Limit::new(travel),
            &mut |collider, _, piece, axis, travel| {
                let reached = piece.sweep(axis, travel, f64::INFINITY, self.unit);
                if reached.is_some_and(|(distance, _)| distance > 0.0) && accept(collider) {
                    crossed = Some(collider);
                }
            },
        );
        crossed
    }

    /// Whether the capsule can move by `travel` and enter nothing. It may rub along what it touches.
    pub fn is_free(&self, pill: &Pill, travel: DVec3) -> bool {
        let (mut free, cared) = (true, &Limit::new(travel));
        self.each_candidate(pill, travel, cared, &mut |_, _, piece, pill, travel| {
            let start = piece.apart(pill.ends());
            let thin = pill.with_radius(pill.radius.min(start.distance) - RUB * self.unit);
            let struck = || piece.sweep_from(start, &thin, travel, f64::INFINITY, self.unit);
            if thin.radius <= 0.0 || struck().is_some() {
                free = false;
                cared.end();
            }
        });
        free
    }

    /// Like [`cast`](Self::cast), for a capsule that may start in touch. A piece that it already
    /// overlaps stops it only if the move takes it deeper.
    pub(crate) fn advance(&self, pill: &Pill, travel: DVec3) -> Option<Strike> {
        self.advance_among(pill, travel, |_, _| true)
    }

    /// The same among the strikes that `accept` takes. It is also told how deep the capsule starts in
    /// the piece that is struck.
    pub(crate) fn advance_among(
        &self,
        pill: &Pill,
        travel: DVec3,
        accept: impl Fn(&Strike, f64) -> bool,
    ) -> Option<Strike> {
        let (mut first, cared) = (None::<Strike>, &Limit::new(travel));
        self.each_candidate(
            pill,
            travel,
            cared,
            &mut |collider, solid, piece, local, travel| {
                let limit = first.map_or(f64::INFINITY, |first| first.distance);
                let start = piece.apart(local.ends());
                let thin =
                    local.with_radius(local.radius.min(start.distance) - AXIS_RADIUS * self.unit);
                if let Some((distance, apart)) =
                    piece.sweep_from(start, &thin, travel, limit, self.unit)
                {
                    let (point, normal) = solid.to_world(&apart);
                    let strike = Strike {
                        collider,
                        distance,
                        point,
                        normal,
                    };
                    if accept(&strike, pill.radius - start.distance) {
                        cared.shorten(distance);
                        first = Some(strike);
                    }
                }
            },
        );
        first
    }

    /// Whether a capsule that moves by `travel` touches this one collider.
    pub(crate) fn reaches(&self, collider: usize, pill: &Pill, travel: DVec3) -> bool {
        self.any_piece_of(collider, pill, travel, |piece, pill, travel| {
            (piece.sweep(pill, travel, f64::INFINITY, self.unit)).is_some()
        })
    }

    /// Whether the capsule overlaps this one collider.
    pub(crate) fn is_in(&self, collider: usize, pill: &Pill) -> bool {
        self.any_piece_of(collider, pill, DVec3::ZERO, |piece, pill, _| {
            piece.apart(pill.ends()).distance < pill.radius
        })
    }

    fn any_piece_of(
        &self,
        collider: usize,
        pill: &Pill,
        travel: DVec3,
        test: impl Fn(&Piece, &Pill, DVec3) -> bool,
    ) -> bool {
        let (mut is_found, cared) = (false, &Limit::new(travel));
        self.each_piece_of(
            collider,
            pill,
            travel,
            cared,
            &mut |_, _, piece, pill, travel| {
                if test(piece, pill, travel) {
                    is_found = true;
                    cared.end();
                }
            },
        );
        is_found
    }

    fn nearest(&self, pill: &Pill, margin: f64) -> Option<Touch> {
        let mut nearest: Option<Touch> = None;
        self.each_touch(pill, margin, &mut |touch| {
            if nearest.is_none_or(|nearest| touch.depth > nearest.depth) {
                nearest = Some(touch);
            }
        });
        nearest
    }

    fn each_touch(&self, pill: &Pill, margin: f64, visit: &mut dyn FnMut(Touch)) {
        let wide = pill.with_radius(pill.radius + margin);
        self.each_candidate(
            &wide,
            DVec3::ZERO,
            &Limit::new(DVec3::ZERO),
            &mut |collider, solid, piece, wide, _| {
                let apart = piece.apart(wide.ends());
                if apart.distance < wide.radius {
                    let (point, normal) = solid.to_world(&apart);
                    visit(Touch {
                        collider,
                        depth: pill.radius - apart.distance,
                        point,
                        normal,
                    });
                }
            },
        );
    }

    /// Visits each piece near the capsule's way, with the capsule and the way in that piece's frame.
    fn each_candidate(&self, pill: &Pill, travel: DVec3, cared: &Limit, visit: &mut Visit) {
        let corridor = Corridor::new(pill, travel, cared, self.unit);
        let mut enter = |&index: &usize| self.each_piece_of(index, pill, travel, cared, visit);
        self.still.each(&corridor, &mut enter);
        self.loose.iter().for_each(enter);
    }

    fn each_piece_of(
        &self,
        index: usize,
        pill: &Pill,
        travel: DVec3,
        cared: &Limit,
        visit: &mut Visit,
    ) {
        let Some(solid) = self.solids[index].as_ref().filter(|solid| solid.blocks) else {
            return;
        };
        let (pill, travel) = solid.to_local(pill, travel);
        let corridor = &Corridor::new(&pill, travel, cared, self.unit);
        solid.each_piece(corridor, &mut |piece| {
            if !piece.is_out_of_reach(corridor) {
                visit(index, solid, piece, &pill, travel);
            }
        });
    }
}

type Visit<'a> = dyn FnMut(usize, &Solid, &Piece, &Pill, DVec3) + 'a;

/// How a segment lies to a piece.
#[derive(Clone, Copy, Debug)]
struct Apart {
    /// Negative when the segment reaches into the piece: the way out along `normal`.
    distance: f64,
    /// On the piece.
    point: DVec3,
    /// From the piece to the segment.
    normal: DVec3,
}

impl Apart {
    /// From a nearest pair of points. Points that coincide take the `fallback` normal.
    fn between(on_segment: DVec3, point: DVec3, fallback: DVec3) -> Self {
        Self {
            distance: on_segment.distance(point),
            point,
            normal: (on_segment - point).normalize_or(fallback),
        }
    }

    /// The way out along `normal`, for a piece that ends at `extent` in that direction.
    fn along(normal: DVec3, extent: f64, [a, b]: [DVec3; 2]) -> Self {
        let lowest = if a.dot(normal) <= b.dot(normal) { a } else { b };
        let distance = lowest.dot(normal) - extent;
        Self {
            distance,
            point: lowest - normal * distance,
            normal,
        }
    }

    /// The shortest of several ways out.
    fn shallowest(ways: impl Iterator<Item = Self>) -> Self {
        let shallowest = ways.max_by(|a, b| a.distance.total_cmp(&b.distance));
        shallowest.expect("every solid has a face")
    }
}

#[cfg(test)]
mod tests;
