use glam::Vec3;

/// Watches a move, for debug drawing and warnings. It cannot change the move.
///
/// Points are positions in the caller's sense. `()` is the absent observer, and compiles to nothing.
#[allow(unused_variables)]
pub trait Observer<Id> {
    /// The yellow line: from the start to where the capsule was first blocked.
    #[inline]
    fn blocked(&mut self, start: Vec3, stop: Vec3) {}

    /// The red line: from where the capsule was blocked to where the slip took it.
    #[doc(alias = "slid")]
    #[inline]
    fn slipped(&mut self, start: Vec3, end: Vec3) {}

    /// The fail-safe's warning: the capsule started `depth` inside `collider`, or would have ended
    /// there and had to fall back.
    #[inline]
    fn fail_safe(&mut self, collider: Id, depth: f32) {}

    /// Each corner of the path that the capsule took, in order. It went straight from one to the
    /// next, between the move's start and end.
    #[inline]
    fn passed(&mut self, corner: Vec3) {}
}

impl<Id> Observer<Id> for () {}
