//! Every tolerance of the core, from small to large, with the reason for each.
//!
//! Lengths are shares of [`Config::tolerance`](crate::Config::tolerance), 1 mm by default, or of the
//! padding, 10 mm. So they all scale with the world's unit. Limits on work, such as a number of
//! rounds, stay beside the loops that they bound.

use glam::DVec3;

// Lengths, as shares of the tolerance.

/// What the walk's solver forgives. It is far under the slowest stride, so that a wall stops that too.
pub(crate) const SOLVER_NOISE: f64 = 1e-3;

/// Depths and gaps under this are an exact backend's rounding. The stages treat such a gap as closed.
pub(crate) const NOISE: f64 = 0.02;

/// A walk has settled on its ground once it is this near to it.
pub(crate) const SETTLED: f64 = 0.1;

/// The error that the contract allows a backend: 0.2 mm.
const BACKEND_ERROR: f64 = 0.2;

/// How much thinner than what is known to be clear a sweep's capsule is. It is just over a backend's
/// error, so that the rim of the foot still catches an edge.
pub(crate) const CAST_CLEARANCE: f64 = 0.25;

/// How deep the capsule may press into the sides of a slot. Without it, the least error in a normal
/// makes a dead end of a slot that fits exactly.
pub(crate) const SLOT_GIVE: f64 = 0.25;

/// A surface this near can support a character: a backend's error and as much again.
pub(crate) const SUPPORT_GAP: f64 = 0.5;

/// The doubt in a height that is measured between two points, each with a backend's error.
pub(crate) const HEIGHT_SLACK: f64 = 0.5;

/// The radius of a cast that stands for the capsule's bare axis.
pub(crate) const AXIS_RADIUS: f64 = 0.5;

/// A move's end is repaired from this depth on, which leaves a margin below the promise.
pub(crate) const REPAIR_DEPTH: f64 = 0.5;

/// A start is depenetrated from this depth on. With a backend's error it may be at the promise's limit.
pub(crate) const DEPENETRATION_DEPTH: f64 = 0.8;

/// A rise of at most one tolerance a tick is noise if it is slower than this many a second: 5 cm/s.
/// That is slower than any ladder is climbed.
pub(crate) const NOISE_SPEED: f64 = 50.0;

const _: () = {
    assert!(NOISE < BACKEND_ERROR && BACKEND_ERROR < CAST_CLEARANCE);
    assert!(2.0 * BACKEND_ERROR <= SUPPORT_GAP && 2.0 * BACKEND_ERROR <= HEIGHT_SLACK);
    // What a slot gives is not repaired again, and a repaired end is not depenetrated on the next move.
    assert!(SLOT_GIVE + NOISE < REPAIR_DEPTH && REPAIR_DEPTH + BACKEND_ERROR < DEPENETRATION_DEPTH);
    assert!(DEPENETRATION_DEPTH + BACKEND_ERROR <= 1.0);
};

// Lengths, as shares of the padding.

/// The radius of the small sphere that probes for ground: the thinnest that the contract allows. A wider
/// one grazes edges that the foot's axis passes.
pub(crate) const PROBE_RADIUS: f64 = 0.05;

/// How far past the capsule a move's region reaches. Contacts are gathered out to one padding.
pub(crate) const FOCUS_MARGIN: f32 = 1.5;

/// How far above and below a point the face beside it is looked for: enough for a slope of 70°.
pub(crate) const FACE_RANGE: f64 = 3.0;

/// Within this distance of a capsule's origin, its `f32` offset resolves lengths under the noise.
pub(crate) const OFFSET_RANGE: f64 = 1000.0;

const _: () = assert!(PROBE_RADIUS < 1.0 && 1.0 < FOCUS_MARGIN && 1.0 < FACE_RANGE);

// When two unit normals count as the same: the distance between them, which is about their angle.

/// One normal that was rounded twice. The slip keeps only one such plane.
pub(crate) const SAME_PLANE: f64 = 1e-6;

/// 0.02°, which no game can tell apart: both normals belong to one flat face.
pub(crate) const SAME_FACE: f64 = 4e-4;

/// 0.06°. A contact set keeps the deepest contact in each cell of a grid of this size.
pub(crate) const NORMAL_CELL: f32 = 1.0 / 1024.0;

/// 0.08°. Two blocking contacts on one collider are reported as one.
pub(crate) const SAME_CONTACT: f64 = 1.4e-3;

/// 3°. Normals that differ by more over one padding belong to two faces, and not to one curve.
pub(crate) const SAME_CURVE: f64 = 0.05;

/// The cosine of 25°, within which two normals may be those of one round surface.
pub(crate) const SAME_SIDE_COS: f32 = 0.9;

/// The cosine of 172°. Planes that face each other more squarely than this form a slot.
pub(crate) const SLOT_COS: f64 = -0.99;

const _: () = {
    assert!(SAME_PLANE < SAME_FACE && SAME_FACE < NORMAL_CELL as f64);
    assert!((NORMAL_CELL as f64) < SAME_CONTACT && SAME_CONTACT < SAME_CURVE);
};

/// Whether two normals are the same, to within one of the distances above.
#[inline]
pub(crate) fn same_normal(a: impl Into<DVec3>, b: impl Into<DVec3>, within: f64) -> bool {
    a.into().distance_squared(b.into()) < within * within
}

// Small angles, as sines, and other shares of a vector's length.

/// A line within this of a plane is parallel to it. This is far under what `f32` normals resolve.
pub(crate) const PARALLEL_TO_PLANE: f64 = 1e-10;

/// The depth that the plane solver forgives, as a share of the move. Normals come as `f32`, and
/// their rounding must not make a funnel of a straight shaft.
pub(crate) const SOLVER_SLOP: f64 = 2e-7;

/// A hit within this is exactly head-on, as far as `f32` normals can tell.
pub(crate) const HEAD_ON: f64 = 1e-5;

/// A rise under this share of the motion is the rounding of a horizontal vector, and no jump.
pub(crate) const NO_RISE: f64 = 1e-5;

/// A wall's normal that is shorter than this is what rounding left of a floor's.
pub(crate) const NO_WALL: f64 = 1e-5;

/// A surface within this of vertical is tilted only by rounding, and must give no lift.
pub(crate) const VERTICAL: f64 = 1e-4;

/// Lets a slope of exactly the limit pass, in spite of its rounded normal. About 0.01°.
pub(crate) const SLOPE_SLACK: f64 = 1e-4;

/// Motions that differ by less than this share are one body's, rounded twice.
pub(crate) const SAME_MOTION: f32 = 1e-4;

/// A way down that keeps less than this share of the fall is a dead end.
pub(crate) const DEAD_END: f64 = 1e-3;

/// A normal with less than this along up is a wall's, and supports nothing. The rim of the foot has
/// five times as much on an edge that it overlaps by half the tolerance.
pub(crate) const MIN_SUPPORT_UP_DOT: f64 = 0.01;

/// A rise of at most one tolerance a tick is also noise if it is under this share of the stride.
pub(crate) const NOISE_SLOPE: f64 = 0.01;

/// A velocity within this of a surface, 0.6°, runs along it and pushes nothing. A resting body tilts
/// by less, so walking on one does not keep it awake.
pub(crate) const GRAZING: f32 = 0.01;

/// 5°. Nothing slides down a crease or an unwalkable floor that is flatter than this.
pub(crate) const NEARLY_LEVEL: f64 = 0.087;

const _: () = {
    assert!(PARALLEL_TO_PLANE < SOLVER_SLOP && (f32::EPSILON as f64) < SOLVER_SLOP);
    assert!(SOLVER_SLOP < NO_WALL && NO_WALL < VERTICAL && VERTICAL < MIN_SUPPORT_UP_DOT);
};

/// The exact geometry's tolerances. They only cover `f64` rounding, as shares of the sizes involved.
pub(crate) mod exact {
    /// The share of a coordinate that `f64` arithmetic may have lost, with room to spare.
    pub(crate) const ROUNDING: f64 = 1e-14;

    /// Two lines are parallel when the sine of their angle is under this. Taking them so is wrong by
    /// no more than that share of the axis's length.
    pub(crate) const PARALLEL_LINES: f64 = 1e-12;

    /// A gap under this is mostly rounding, and has no usable direction.
    pub(crate) const NO_GAP: f64 = 1e-10;

    /// A triangle whose corner has a sine under this has no usable plane, and is only its three edges.
    pub(crate) const NO_AREA: f64 = 1e-9;

    /// A hit on an edge is reported late by this share of the radius and one `f32` step. Where tiles
    /// meet, the face under the capsule then beats its neighbour's edge, whose normal is tilted.
    pub(crate) const EDGE_DELAY: f64 = 1e-9;

    /// A sweep has arrived once the gap is under this share of the radius. The step that it still
    /// takes from there squares the error.
    pub(crate) const ARRIVED: f64 = 1e-7;

    /// Under this sine, rounding tilts a triangle's plane enough to show at its far end, unless it is
    /// set right.
    pub(crate) const SLIVER: f64 = 1e-4;

    /// A sweep's last step, which is not measured again, is at most this share of the radius. A
    /// longer one grazes the obstacle, and may have run off its end.
    pub(crate) const LAST_STEP: f64 = 1e-3;

    const _: () = {
        assert!(ROUNDING < PARALLEL_LINES && PARALLEL_LINES < NO_GAP && NO_GAP < EDGE_DELAY);
        assert!(EDGE_DELAY < ARRIVED && ARRIVED < LAST_STEP && NO_AREA < SLIVER);
    };
}

/// The tolerances of GJK, EPA and cylinders, also as shares of the sizes involved.
pub(crate) mod convex {
    /// GJK stops when another step could shorten the distance by less than this share of the size.
    pub(crate) const GJK_CONVERGED: f64 = 1e-13;

    /// A GJK triangle or tetrahedron is degenerate when the sine of its angle is under this. Its normal
    /// would be mostly rounding error.
    pub(crate) const GJK_DEGENERATE_SINE: f64 = 1e-11;

    /// An EPA vertex is coplanar with a face when it is within this share of the size of it. Without
    /// this, rounding would keep splitting flat faces.
    pub(crate) const EPA_COPLANAR: f64 = 1e-11;

    /// The search for the axis's closest point to a cylinder or cone stops when the normal is within this
    /// many radians of perpendicular to the axis, which is far below what an `f32` normal can show.
    pub(crate) const PERPENDICULAR: f64 = 1e-10;

    /// A distance under this share of the size counts as touching. It is mostly rounding error, so its
    /// direction is no use as a normal.
    pub(crate) const TOUCHING: f64 = 1e-9;

    /// To find the contact point of a penetrating axis, it is moved out until it is this share of the
    /// size clear of the shape, where the distance query works again.
    pub(crate) const CONTACT_POINT_GAP: f64 = 1e-5;

    // GJK must resolve distances finer than touching, and the moved axis must not count as touching.
    const _: () = assert!(GJK_CONVERGED < TOUCHING && TOUCHING < CONTACT_POINT_GAP);
}
