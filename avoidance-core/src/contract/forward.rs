//! The methods that a wrapper of a world leaves as they are.

/// In an `impl PhysicsQuery`, writes each named method as a call of the same on `self.world`.
///
/// Their argument types must be in scope.
macro_rules! forward_to_world {
    (@ capsule_cast) => {
        #[inline]
        fn capsule_cast(
            &self,
            capsule: &Capsule,
            direction: Vec3,
            distance: f32,
            accept: &dyn Fn(Self::ColliderId) -> bool,
        ) -> Option<Hit<Self::ColliderId>> {
            (self.world).capsule_cast(capsule, direction, distance, accept)
        }
    };
    (@ overlap_capsule) => {
        #[inline]
        fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
            self.world.overlap_capsule(capsule, visit);
        }
    };
    (@ deepest_overlaps) => {
        #[inline]
        fn deepest_overlaps(
            &self,
            capsule: &Capsule,
            accept: &dyn Fn(Self::ColliderId) -> bool,
            visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
        ) {
            self.world.deepest_overlaps(capsule, accept, visit);
        }
    };
    (@ is_unchanged) => {
        #[inline]
        fn is_unchanged(
            &self,
            patch: &mut Patch,
            bounds: (Vec3, Vec3),
            visit: &mut dyn FnMut(Self::ColliderId),
        ) -> bool {
            self.world.is_unchanged(patch, bounds, visit)
        }
    };
    (@ motion) => {
        #[inline]
        fn motion(&self, collider: Self::ColliderId) -> Option<$crate::contract::Motion> {
            self.world.motion(collider)
        }
    };
    (@ moving_colliders) => {
        #[inline]
        fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
            self.world.moving_colliders(capsule, visit);
        }
    };
    (@ is_character) => {
        #[inline]
        fn is_character(&self, collider: Self::ColliderId) -> bool {
            self.world.is_character(collider)
        }
    };
    ($($method:ident),+) => {
        $($crate::contract::forward_to_world!(@ $method);)+
    };
}

pub(crate) use forward_to_world;
