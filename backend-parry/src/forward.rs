/// Implements the methods of `PhysicsQuery` by forwarding each to a `Walk`. The argument is written
/// like a closure from `self` to that `Walk`. Only the three backends should use it.
#[doc(hidden)]
#[macro_export]
macro_rules! query_by_walk {
    (|$this:ident| $query:expr) => {
        fn capsule_cast(
            &self,
            capsule: &$crate::Capsule,
            direction: $crate::glam::Vec3,
            distance: f32,
            accept: &dyn Fn(Self::ColliderId) -> bool,
        ) -> Option<$crate::Hit<Self::ColliderId>> {
            let $this = self;
            $query.capsule_cast(capsule, direction, distance, accept)
        }

        fn overlap_capsule(
            &self,
            capsule: &$crate::Capsule,
            visit: &mut dyn FnMut($crate::Overlap<Self::ColliderId>),
        ) {
            let $this = self;
            $query.overlap_capsule(capsule, visit);
        }

        fn deepest_overlaps(
            &self,
            capsule: &$crate::Capsule,
            accept: &dyn Fn(Self::ColliderId) -> bool,
            visit: &mut dyn FnMut($crate::Overlap<Self::ColliderId>) -> f32,
        ) {
            let $this = self;
            $query.deepest_overlaps(capsule, accept, visit);
        }

        fn focus(
            &self,
            capsule: &$crate::Capsule,
            travel: $crate::glam::Vec3,
            run: &mut dyn FnMut(&dyn $crate::PhysicsQuery<ColliderId = Self::ColliderId>),
        ) {
            let $this = self;
            $query.focus(capsule, travel, run);
        }

        fn focus_with(
            &self,
            patch: &mut $crate::Patch,
            capsule: &$crate::Capsule,
            travel: $crate::glam::Vec3,
            run: &mut dyn FnMut(&dyn $crate::PhysicsQuery<ColliderId = Self::ColliderId>),
        ) {
            let $this = self;
            $query.focus_with(patch, capsule, travel, run);
        }

        fn is_unchanged(
            &self,
            patch: &mut $crate::Patch,
            bounds: ($crate::glam::Vec3, $crate::glam::Vec3),
            visit: &mut dyn FnMut(Self::ColliderId),
        ) -> bool {
            let $this = self;
            $query.is_unchanged(patch, bounds, visit)
        }

        fn motion(&self, collider: Self::ColliderId) -> Option<$crate::Motion> {
            let $this = self;
            $query.motion(collider)
        }

        fn is_character(&self, collider: Self::ColliderId) -> bool {
            let $this = self;
            $query.is_character(collider)
        }

        fn moving_colliders(
            &self,
            capsule: &$crate::Capsule,
            visit: &mut dyn FnMut(Self::ColliderId),
        ) {
            let $this = self;
            $query.moving_colliders(capsule, visit);
        }
    };
}
