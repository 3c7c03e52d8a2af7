use core::hash::{Hash, Hasher};

/// A part of a collider's shape, numbered as the shape numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "SubShapeID", alias = "triangle_index", alias = "FeatureId")]
pub enum Piece {
    /// The shape is convex, and has no parts.
    Whole,
    /// The triangle of a mesh with this index.
    Triangle(u32),
    /// The segment of a polyline with this index.
    Segment(u32),
    /// A cell of a heightfield.
    Cell {
        /// Its place along the shape's Z.
        row: u32,
        /// Its place along the shape's X.
        column: u32,
    },
    /// The voxel with these grid coordinates.
    Voxel([i32; 3]),
    /// The part of a compound with this index.
    Part(u32),
}

/// The id of a view that names pieces, which each backend's `View::pieces` gives.
///
/// **Two ids are equal if they name the same collider**, whatever their pieces. That is what makes a
/// character walk the same on such a view, to the bit. To tell pieces apart, compare [`piece`](Self::piece).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PieceId<Id> {
    /// The engine's own handle.
    pub collider: Id,
    /// The part of its shape. On the border between two, it is either.
    pub piece: Piece,
}

impl<Id> PieceId<Id> {
    /// An id from its fields.
    #[inline]
    pub const fn new(collider: Id, piece: Piece) -> Self {
        Self { collider, piece }
    }
}

impl<Id: PartialEq> PartialEq for PieceId<Id> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.collider == other.collider
    }
}

impl<Id: Eq> Eq for PieceId<Id> {}

impl<Id: Hash> Hash for PieceId<Id> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.collider.hash(hasher);
    }
}

/// The collider, so that [`Push`](crate::Push) takes these contacts as they are.
impl<Id> From<PieceId<Id>> for Option<Id> {
    fn from(id: PieceId<Id>) -> Self {
        Some(id.collider)
    }
}
