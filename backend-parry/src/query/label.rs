//! Whether a query names the pieces that it meets. The plain label has no size, and compiles to nothing.

use std::fmt::Debug;

use avoidance_core::{Piece as PieceName, PieceId};

/// What a query keeps of a piece's name.
pub(super) trait Label: Copy {
    /// The id that the query reports, for colliders with the id `C`.
    type Id<C: Copy + Eq + Debug>: Copy + Eq + Debug;

    /// Whether a cast's predicate is asked about each piece, and not once about the collider.
    const IS_PER_PIECE: bool;

    /// The label of a shape that has no parts.
    const WHOLE: Self;

    /// The label of the piece `name`, which follows the piece with this label in the same collider.
    fn next(self, name: PieceName) -> Self;

    fn id<C: Copy + Eq + Debug>(self, collider: C) -> Self::Id<C>;

    fn collider<C: Copy + Eq + Debug>(id: Self::Id<C>) -> C;
}

impl Label for () {
    type Id<C: Copy + Eq + Debug> = C;

    const IS_PER_PIECE: bool = false;
    const WHOLE: Self = ();

    #[inline(always)]
    fn next(self, _: PieceName) {}

    #[inline(always)]
    fn id<C: Copy + Eq + Debug>(self, collider: C) -> C {
        collider
    }

    #[inline(always)]
    fn collider<C: Copy + Eq + Debug>(id: C) -> C {
        id
    }
}

impl Label for PieceName {
    type Id<C: Copy + Eq + Debug> = PieceId<C>;

    const IS_PER_PIECE: bool = true;
    const WHOLE: Self = Self::Whole;

    /// The cells of a compound's part go by the name of that part.
    #[inline]
    fn next(self, name: PieceName) -> Self {
        match (self, name) {
            (_, Self::Part(_)) => name,
            (Self::Part(_), _) => self,
            _ => name,
        }
    }

    #[inline]
    fn id<C: Copy + Eq + Debug>(self, collider: C) -> PieceId<C> {
        PieceId::new(collider, self)
    }

    #[inline]
    fn collider<C: Copy + Eq + Debug>(id: PieceId<C>) -> C {
        id.collider
    }
}
