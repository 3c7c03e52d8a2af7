//! A walk gains no ground that is more than `max_step` above where it stood.

use avoidance_core::glam::DVec3;

use super::ground::{Ground, MIN_UP_DOT, Support};
use super::tick::{Place, Tick};
use super::tread::MIN_TREAD;
use crate::play::{Clause, Failure};

/// The ground between two places is sampled at this share of the radius, which misses no tread.
const SPACING: f64 = MIN_TREAD / 4.0;
/// A way that needs more samples proves nothing.
const MAX_SAMPLES: usize = 512;

/// The last real ground that a character stood on. A ledge that is no tread does not count.
#[derive(Default)]
pub(super) struct Climb(pub Option<DVec3>);

impl Climb {
    pub fn check(&mut self, tick: &Tick) -> Option<Failure> {
        let ground = &tick.ground;
        if !tick.judges(Clause::Step, tick.is_walk() && !ground.scene.planar) {
            self.0 = None;
            return None;
        }
        let stood = (self.0).unwrap_or_else(|| footing(ground, &tick.from));
        let stands = footing(ground, &tick.to);
        let failure = too_high(tick, stood, stands);
        let supports = &tick.to.supports;
        let is_on_a_ledge = ground.height(stands - stood) > 0.0
            && !supports.is_empty()
            && supports.iter().all(|support| ground.is_ledge(support));
        self.0 = Some(if is_on_a_ledge && failure.is_none() {
            stood
        } else {
            stands
        });
        failure
    }
}

/// Where the foot touches. A flat foot that is held level over an edge touches nothing.
fn footing(ground: &Ground, place: &Place) -> DVec3 {
    let tip = ground.foot_center(&place.pill) - ground.up * ground.radius;
    // A floor with a gap under the foot may be its ground or not, if something else holds it up.
    let bearing = place
        .touches
        .iter()
        .filter(|touch| touch.depth >= -ground.error);
    let supports = ground.supports(&bearing.copied().collect::<Vec<_>>());
    (supports.first().or(place.supports.first())).map_or(tip, |support| support.point)
}

fn too_high(tick: &Tick, stood: DVec3, stands: DVec3) -> Option<Failure> {
    let ground = &tick.ground;
    let limit = ground.height(stood) + ground.max_step + 2.0 * ground.resting;
    if ground.height(stands) <= limit || tick.rise() <= ground.error {
        return None;
    }
    if is_slope(tick, stood, stands) {
        return None;
    }
    // A face or a crease is touched well above the feet, and that is no height gained. Nor is an
    // edge that a flat foot brushes while it is held level over another.
    let gained = match tick.to.supports[..] {
        [edge] if !ground.is_face(&edge) && !ground.scene.flat_foot => ground.height(stands),
        _ => ground.feet(&tick.to.pill),
    };
    (gained > limit && gained > highest_reach(tick, stood, stands)?).then(|| {
        let expected = format!("a step of at most {:.4}", ground.max_step);
        let actual = format!("{:.4}", gained - ground.height(stood));
        tick.fail(Clause::Step, expected, actual)
    })
}

/// Whether the foot has only rolled up a walkable slope: onto its face, or on along the face or the
/// sloping edge that it touched.
fn is_slope(tick: &Tick, stood: DVec3, stands: DVec3) -> bool {
    let (ground, from) = (&tick.ground, &tick.from.supports);
    let is_walkable = |it: &&Support| !ground.is_steep(it.face());
    let is_along = |it: &Support| (stands - stood).dot(it.normal).abs() <= ground.resting;
    // A flat foot that is held over an edge touches nothing, so where it stood is not known.
    let goes_on = from.is_empty() || from.iter().filter(is_walkable).any(is_along);
    // The supports leave out a face whose normal is near another's, as in a shallow gully.
    let touches = tick
        .to
        .touches
        .iter()
        .map(Support::from)
        .collect::<Vec<_>>();
    let mut to = touches.iter().filter(is_walkable);
    // A crease of steep faces that is itself walkable is a slope too.
    let is_gully = [from, &tick.to.supports].iter().any(|it| {
        it.len() > 1
            && it
                .iter()
                .all(|it| ground.is_steep(it.face()) && ground.is_face(it))
    });
    // A long way to a level face may have led over any step.
    let is_short = tick.moved.length() <= ground.radius / 2.0;
    let is_on_a_slope = |it: &Support| match ground.is_face(it) {
        true => is_short || !ground.is_level(it.normal),
        false => is_rim_of_a_slope(ground, it),
    };
    tick.rise() <= tick.moved.length() * ground.max_slope.tan() + ground.error
        && (goes_on || is_gully || to.any(is_on_a_slope))
}

/// Whether a walkable slope ends at this edge. The foot may have come up that, beside its straight way.
fn is_rim_of_a_slope(ground: &Ground, edge: &Support) -> bool {
    let (height, range) = (
        ground.height(edge.point),
        ground.beside() * ground.max_slope.tan() + ground.error,
    );
    ground.around(edge.point).into_iter().any(|point| {
        let floor = ground.floor(point, height + range, height - range);
        floor.is_some_and(|floor| !ground.is_level(floor.normal))
    })
}

/// The highest ground that slopes and treads on the way lead to, one step at a time.
fn highest_reach(tick: &Tick, stood: DVec3, stands: DVec3) -> Option<f64> {
    let ground = &tick.ground;
    let mut footholds = under_the_foot(tick)?;
    footholds.extend(edges_ahead(tick, tick.moved)?);
    footholds.extend(edges_ahead(tick, tick.wish)?);
    footholds.extend(floors_between(tick, stood, stands)?);
    footholds.sort_by(|a, b| ground.height(a.point).total_cmp(&ground.height(b.point)));
    let step = ground.max_step + 2.0 * ground.resting;
    let mut reach = ground.height(stood) + step;
    for foothold in footholds {
        // A slope goes on between two samples.
        let is_slope = !ground.is_level(foothold.normal)
            && !ground.is_steep(foothold.face())
            && ground.is_face(&foothold);
        let unseen = if is_slope {
            SPACING * ground.radius * ground.max_slope.tan()
        } else {
            0.0
        };
        let height = ground.height(foothold.point);
        if height - unseen <= reach {
            reach = reach.max(height + unseen + step);
        }
    }
    Some(reach)
}

/// All that the foot can have stood on: along the straight way, and at each reported corner.
fn under_the_foot(tick: &Tick) -> Option<Vec<Support>> {
    let (ground, rise) = (&tick.ground, tick.rise());
    let top = tick.from.pill.translated(ground.up * rise.max(0.0));
    let lowered = samples(ground, tick.moved)?.filter_map(|offset| {
        let (_, support) = ground.lower(&top.translated(offset), rise.abs() + ground.snap)?;
        Some(support)
    });
    let at_corners = tick.corners().flat_map(|pill| ground.supports_at(&pill));
    let supports = lowered
        .chain(at_corners)
        .chain(tick.from.supports.iter().copied());
    Some(
        supports
            .filter(|support| !ground.is_ledge(support))
            .collect(),
    )
}

/// The edges that the foot meets on a level `way`. It can step on from one beside a higher block.
fn edges_ahead(tick: &Tick, way: DVec3) -> Option<Vec<Support>> {
    let ground = &tick.ground;
    let touches = samples(ground, way)?.flat_map(|offset| {
        ground
            .oracle
            .overlaps(&tick.from.pill.translated(offset), ground.resting)
    });
    let just_met = touches.filter(|touch| touch.depth <= SPACING * ground.radius);
    let is_edge = |it: &Support| {
        it.normal.dot(ground.up) > MIN_UP_DOT && !ground.is_face(it) && !ground.is_ledge(it)
    };
    Some(
        just_met
            .map(|touch| Support::from(&touch))
            .filter(is_edge)
            .collect(),
    )
}

/// The floors on the line between two touches, which a round foot passes over without touching.
fn floors_between(tick: &Tick, stood: DVec3, stands: DVec3) -> Option<Vec<Support>> {
    let ground = &tick.ground;
    let way = ground.horizontal(stands - stood);
    let (top, bottom) = (ground.height(stands) + ground.resting, ground.height(stood));
    // Some sample of every real tread is farther than this from the wall behind it.
    let shallow = (MIN_TREAD - 2.0 * SPACING) * ground.radius;
    let is_ledge = |floor: &Support| {
        ground.is_level(floor.normal)
            && ground.has_wall_behind(floor.point, way.normalize_or_zero(), shallow)
    };
    let is_tread = |floor: &Support| !ground.is_steep(floor.face()) && !is_ledge(floor);
    let floors = samples(ground, way)?.filter_map(|it| ground.surface(stood + it, top, bottom));
    Some(floors.filter(is_tread).collect())
}

fn samples(ground: &Ground, way: DVec3) -> Option<impl Iterator<Item = DVec3> + use<>> {
    let count = ((way.length() / (SPACING * ground.radius)).ceil() as usize).max(1);
    (count <= MAX_SAMPLES).then(|| (0..=count).map(move |at| way * (at as f64 / count as f64)))
}
