use std::sync::Arc;

use avoidance_core::glam::{DQuat, DVec3};

use super::corridor::Corridor;
use super::hull::Hull;
use super::lathe::Lathe;
use super::tree::Bounds;
use super::triangle::{Triangle, nearest_of_segments};
use super::{Apart, Pill};
use crate::scene::{Pose, Shape};

/// A sweep has arrived within this many metres.
const ARRIVED: f64 = 1e-9;
/// A tangent sweep halves its way in each step, and any other needs only a few.
const MAX_STEPS: u32 = 200;

/// A rigid placement.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl From<Pose> for Place {
    fn from(pose: Pose) -> Self {
        Self {
            position: pose.position.as_dvec3(),
            rotation: pose.rotation.as_dquat().normalize(),
        }
    }
}

impl Place {
    pub fn inward(&self, point: DVec3) -> DVec3 {
        self.rotation.inverse() * (point - self.position)
    }

    pub fn outward(&self, point: DVec3) -> DVec3 {
        self.rotation * point + self.position
    }
}

/// A convex solid about the origin.
#[derive(Clone, Debug)]
pub(super) enum Core {
    /// Along Y, with this half length.
    Segment(f64),
    Lathe(Lathe),
    Hull(Arc<Hull>),
}

/// A convex set, in its collider's frame.
#[derive(Clone, Debug)]
pub(super) enum Piece {
    Triangle(Triangle),
    /// All below y = 0.
    HalfSpace,
    /// All within `skin` of `core`.
    Convex {
        core: Core,
        skin: f64,
        place: Place,
    },
}

impl Piece {
    /// The piece that a bounded convex shape is. `None` for any other shape.
    pub fn convex(shape: &Shape, place: Place) -> Option<Self> {
        let (core, skin) = core_and_skin(shape)?;
        Some(Self::Convex { core, skin, place })
    }

    pub fn bounds(&self) -> Bounds {
        let (core, skin, place) = match self {
            Self::Triangle(triangle) => return Bounds::around(triangle.corners),
            Self::HalfSpace => return Bounds::EVERYWHERE,
            Self::Convex { core, skin, place } => (core, skin, place),
        };
        let local = match core {
            Core::Hull(hull) => Bounds::around(hull.points.iter().copied()),
            Core::Segment(half) => Bounds::around([DVec3::Y * *half, DVec3::NEG_Y * *half]),
            Core::Lathe(lathe) => {
                let corner = DVec3::splat(lathe.bottom_radius).with_y(lathe.half_height);
                Bounds::around([corner, -corner])
            }
        };
        local.placed(place).grown(*skin)
    }

    /// Whether one plane shows that the corridor never reaches it. This only saves measuring it.
    pub fn is_out_of_reach(&self, corridor: &Corridor) -> bool {
        match self {
            Self::Triangle(triangle) => {
                let [a, b, c] = triangle.corners;
                let center = (a + b + c) / 3.0;
                let extent = |toward: DVec3| {
                    let [a, b, c] = [a, b, c].map(|corner| (corner - center).dot(toward));
                    a.max(b).max(c)
                };
                corridor.passes(center, extent)
                    || triangle.is_beyond(&corridor.corners(), corridor.radius())
            }
            Self::Convex {
                core: Core::Hull(hull),
                skin,
                place,
            } => hull.is_beyond(
                &corridor.corners().map(|it| place.inward(it)),
                corridor.radius() + skin,
            ),
            _ => false,
        }
    }

    pub fn apart(&self, ends: [DVec3; 2]) -> Apart {
        let (core, skin, place) = match self {
            Self::Triangle(triangle) => return triangle.apart(ends),
            Self::HalfSpace => return Apart::along(DVec3::Y, 0.0, ends),
            Self::Convex { core, skin, place } => (core, *skin, place),
        };
        let ends = ends.map(|end| place.inward(end));
        let local = match core {
            Core::Hull(hull) => hull.apart(ends),
            Core::Lathe(lathe) => lathe.apart(ends),
            Core::Segment(half) => {
                let spine = [DVec3::NEG_Y * *half, DVec3::Y * *half];
                let (on_segment, point) = nearest_of_segments(ends, spine);
                let across = (ends[1] - ends[0]).cross(DVec3::Y).normalize_or(DVec3::X);
                Apart::between(on_segment, point, across)
            }
        };
        Apart {
            distance: local.distance - skin,
            point: place.outward(local.point + local.normal * skin),
            normal: place.rotation * local.normal,
        }
    }

    /// How far a capsule moves along `travel` until it touches, if that is within `limit`.
    ///
    /// The plane through the nearest point has the whole piece behind it, so the capsule can
    /// always go on until it reaches that plane.
    pub fn sweep(&self, pill: &Pill, travel: DVec3, limit: f64, unit: f64) -> Option<(f64, Apart)> {
        self.sweep_from(self.apart(pill.ends()), pill, travel, limit, unit)
    }

    /// The same for a capsule whose start has been measured.
    pub fn sweep_from(
        &self,
        mut apart: Apart,
        pill: &Pill,
        travel: DVec3,
        limit: f64,
        unit: f64,
    ) -> Option<(f64, Apart)> {
        let (direction, length) = (travel.normalize_or_zero(), travel.length());
        let mut travelled = 0.0;
        for _ in 0..MAX_STEPS {
            let gap = apart.distance - pill.radius;
            if gap <= ARRIVED * unit {
                return Some((travelled, apart));
            }
            let closing = -direction.dot(apart.normal);
            travelled += gap / closing;
            if closing <= 0.0 || travelled > length.min(limit) {
                break;
            }
            apart = self.apart(pill.translated(direction * travelled).ends());
        }
        None
    }
}

fn core_and_skin(shape: &Shape) -> Option<(Core, f64)> {
    let lathe = |bottom: f32, top: f32, height: f32| {
        Core::Lathe(Lathe {
            bottom_radius: bottom.into(),
            top_radius: top.into(),
            half_height: f64::from(height) / 2.0,
        })
    };
    Some(match *shape {
        Shape::Box { size } => (Core::Hull(Hull::cuboid(size.as_dvec3()).into()), 0.0),
        Shape::Sphere { radius } => (Core::Segment(0.0), radius.into()),
        Shape::Capsule { radius, height } => {
            let half = f64::from(height) / 2.0 - f64::from(radius);
            (Core::Segment(half), radius.into())
        }
        Shape::Cylinder { radius, height } => (lathe(radius, radius, height), 0.0),
        Shape::Cone { radius, height } => (lathe(radius, 0.0, height), 0.0),
        Shape::Hull { ref points } => {
            let points = points.iter().map(|point| point.as_dvec3()).collect();
            (Core::Hull(Hull::new(points).into()), 0.0)
        }
        Shape::Rounded { ref inner, radius } => (core_and_skin(inner)?.0, radius.into()),
        _ => return None,
    })
}
