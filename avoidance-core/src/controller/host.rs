//! What the controller asks of an engine.

use alloc::sync::Arc;
use core::fmt::{self, Debug};

use glam::Vec3;

use crate::character::{ContactRules, Response};
use crate::contract::{Empty, Overlap, PhysicsQuery, Piece, PieceId};
use crate::crowd::CrowdId;
use crate::error::Error;
use crate::geometry::Capsule;
use crate::push::NearbyBodies;
use crate::stages::Contact;

/// An engine's world, as [`Characters`](super::Characters) need it. Only [`solids`](Self::solids) is required.
///
/// ```
/// # use avoidance_core::{controller::Viewer, *};
/// struct Level<W>(W);
///
/// impl<W: PhysicsQuery> Host for Level<W> {
///     type Id = W::ColliderId;
///
///     fn solids(&self, _: Viewer) -> impl PhysicsQuery<ColliderId = Self::Id> {
///         &self.0
///     }
/// }
/// ```
#[allow(unused_variables)]
pub trait Host {
    /// The engine's own handle to a collider.
    type Id: Copy + Eq + Debug;

    /// What blocks `viewer`, without any member's own colliders. It is asked for a few times in each step.
    fn solids(&self, viewer: Viewer) -> impl PhysicsQuery<ColliderId = Self::Id>;

    /// The triggers that `viewer` can enter. `None` if the world has none.
    fn sensors(&self, viewer: Viewer) -> Option<impl PhysicsQuery<ColliderId = Self::Id>> {
        None::<Empty<Self::Id>>
    }

    /// What each surface is. `None` if all are plain, which is faster.
    fn surfaces(&self) -> Option<&impl ContactRules<Self::Id>> {
        None::<&fn(&Contact<Self::Id>) -> Response>
    }

    /// The dynamic bodies. `None` if the world has none. Otherwise the engine's solver must ignore the
    /// members' colliders, and each step ends with [`push_bodies`](super::Characters::push_bodies).
    fn bodies(&self) -> Option<&impl NearbyBodies<ColliderId = Self::Id>> {
        None::<&Empty<Self::Id>>
    }

    /// Whether the member at this index takes part in the step. One that does not, as when the engine has
    /// disabled its body, keeps its state and is in nobody's way.
    ///
    /// # Errors
    ///
    /// Why it cannot, for its report.
    fn is_present(&self, member: usize) -> Result<bool, Error> {
        Ok(true)
    }

    /// Whether dynamic bodies can run into the member at this index. One that is a ghost still pushes them.
    fn stops_bodies(&self, member: usize) -> bool {
        true
    }

    /// Whether the member at the index `other` can block the one at `member`, if their teams collide.
    /// It is not asked about two that both yield.
    fn blocks(&self, other: usize, member: usize) -> bool {
        true
    }

    /// The triangle, cell or part at `contact`. [`piece_at`] finds it in a view that names pieces.
    fn piece_at(&self, contact: &Contact<Self::Id>) -> Piece {
        Piece::Whole
    }
}

/// Who looks at a [`Host`]'s world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Viewer {
    /// The member's index. `None` for a ray that no member casts.
    pub member: Option<usize>,
    /// The layers that it sees: its [`mask`](super::Settings::mask), or the ray's.
    pub mask: u32,
    /// For [`Host::sensors`] in a step, the lowest and highest corner of the box in which the member has ended. A
    /// host that knows of no trigger on the way there can answer `None`.
    pub end: Option<(Vec3, Vec3)>,
}

impl Viewer {
    pub(super) const fn new(member: Option<usize>, mask: u32) -> Self {
        Self {
            member,
            mask,
            end: None,
        }
    }
}

/// Refuses the `dt` that a step would, for a host that has work to do before that.
///
/// # Errors
///
/// A `dt` that is negative or not finite.
#[inline]
pub fn check_dt(dt: f32) -> Result<(), Error> {
    crate::error::not_negative("dt", dt)
}

/// The piece of `contact`'s collider that is nearest to its point.
pub fn piece_at<Id: Copy + Eq + Debug>(
    pieces: &impl PhysicsQuery<ColliderId = PieceId<Id>>,
    contact: &Contact<Id>,
) -> Piece {
    /// The probe's size in a world in metres, near the origin.
    const LEAST_REACH: f32 = 0.001;
    /// Farther out it is this share of the largest coordinate, which covers the point's rounding.
    const ROUNDING: f32 = 4.0 * f32::EPSILON;
    let reach = LEAST_REACH.max(ROUNDING * contact.point.abs().max_element());
    let probe = Capsule::new(contact.point, Vec3::ZERO, 2.0 * reach);
    let mut nearest = None::<Overlap<PieceId<Id>>>;
    pieces.overlap_capsule(&probe.translated(contact.normal * reach), &mut |it| {
        if it.collider.collider == contact.collider && nearest.is_none_or(|n| it.depth > n.depth) {
            nearest = Some(it);
        }
    });
    nearest.map_or(Piece::Whole, |it| it.collider.piece)
}

/// What one collider is to characters, for a world to store: a [`Response`], or one for each piece.
#[derive(Clone)]
pub struct Surface(Kind);

#[derive(Clone)]
enum Kind {
    Uniform(Response),
    ByPiece(Arc<dyn Fn(Piece) -> Response + Send + Sync>),
}

impl Surface {
    /// A surface that differs between the triangles, cells or parts of its collider. `response` must be pure.
    pub fn by_piece(response: impl Fn(Piece) -> Response + Send + Sync + 'static) -> Self {
        Self(Kind::ByPiece(Arc::new(response)))
    }

    /// The response at a contact. `piece` is called only if it matters.
    pub fn response(&self, piece: impl FnOnce() -> Piece) -> Response {
        match &self.0 {
            Kind::Uniform(response) => *response,
            Kind::ByPiece(response) => response(piece()),
        }
    }
}

impl From<Response> for Surface {
    fn from(response: Response) -> Self {
        Self(Kind::Uniform(response))
    }
}

impl Debug for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Uniform(response) => response.fmt(f),
            Kind::ByPiece(_) => f.write_str("ByPiece"),
        }
    }
}

/// A host's surfaces, in a world that has members in it too.
pub(super) struct AmongMembers<'a, R>(pub &'a R);

impl<Id: Copy, R: ContactRules<Id>> ContactRules<CrowdId<Id>> for AmongMembers<'_, R> {
    fn response(&self, contact: &Contact<CrowdId<Id>>) -> Response {
        match contact.collider {
            CrowdId::World(collider) => self.0.response(&contact.with_collider(collider)),
            CrowdId::Member(_) => Response::SOLID,
        }
    }
}
