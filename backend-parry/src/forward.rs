/// The methods of a `PhysicsQuery` that hands every question to a `Walk`, given as
/// `|this| walk of this`. The three backends share it, and it is not for other crates.
#[doc(hidden)]
#[macro_export]
macro_rules! query_by_walk {
    (|$this:ident| $walk:expr) => {
        fn capsule_cast(
            &self,
            capsule: &$crate::Capsule,
            direction: $crate::glam::Vec3,
            distance: f32,
            accept: &dyn Fn(Self::ColliderId) -> bool,
        ) -> Option<$crate::Hit<Self::ColliderId>> {
            let $this = self;
            $walk.capsule_cast(capsule, direction, distance, accept)
        }

        fn overlap_capsule(
            &self,
            capsule: &$crate::Capsule,
            visit: &mut dyn FnMut($crate::Overlap<Self::ColliderId>),
        ) {
            let $this = self;
            $walk.overlap_capsule(capsule, visit);
        }

        fn focus(
            &self,
            capsule: &$crate::Capsule,
            travel: $crate::glam::Vec3,
            run: &mut dyn FnMut(&dyn $crate::PhysicsQuery<ColliderId = Self::ColliderId>),
        ) {
            let $this = self;
            $walk.focus(capsule, travel, run);
        }

        fn motion(&self, collider: Self::ColliderId) -> Option<$crate::Motion> {
            let $this = self;
            $walk.motion(collider)
        }
    };
}
