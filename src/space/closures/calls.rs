//! How a space holds its closures, and calls them through `&self`.

use std::cell::RefCell;

/// A fact that a closure space has not stated.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Unstated;

/// A closure that a space was given. It is `Fn`, so threads can share it if it is `Sync`.
#[derive(Clone, Copy, Debug)]
pub struct Given<F>(pub(super) F);

/// A closure that takes a state.
pub trait Call<T> {
    type Output;

    fn call_on(&self, state: &T) -> Self::Output;
}

impl<T, R, F: FnMut(&T) -> R> Call<T> for RefCell<F> {
    type Output = R;

    #[inline(always)]
    fn call_on(&self, state: &T) -> R {
        self.borrow_mut()(state)
    }
}

impl<T, R, F: Fn(&T) -> R> Call<T> for Given<F> {
    type Output = R;

    #[inline(always)]
    fn call_on(&self, state: &T) -> R {
        (self.0)(state)
    }
}

/// A closure that a space can do without. An unstated one gives `false` or 0.
pub trait Optional<T, R> {
    const IS_GIVEN: bool;

    fn call_or_default(&self, state: &T) -> R;
}

impl<T, R: Default> Optional<T, R> for Unstated {
    const IS_GIVEN: bool = false;

    #[inline(always)]
    fn call_or_default(&self, _: &T) -> R {
        R::default()
    }
}

impl<T, R, F: Fn(&T) -> R> Optional<T, R> for Given<F> {
    const IS_GIVEN: bool = true;

    #[inline(always)]
    fn call_or_default(&self, state: &T) -> R {
        self.call_on(state)
    }
}
