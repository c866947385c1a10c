//! Where a space puts its moves.

use std::borrow::Cow;

use crate::error::{Error, Source};

/// Receives the moves from one state. `A` is the action and `S` the state.
pub trait Successors<A, S> {
    /// Adds the move `action`, which leads to `next`.
    fn push(&mut self, action: A, next: S);

    /// For states on the heap: edit one scratch state, and the engine allocates only if it is new.
    ///
    /// The engine copies `next` with [`Clone::clone_from`], which reuses the allocation of a `Vec`
    /// or `String`. `#[derive(Clone)]` does not pass that method on to a struct's fields: write it
    /// yourself to get the saving.
    fn push_ref(&mut self, action: A, next: &S);

    /// Ends the search with this error as its source.
    fn fail(&mut self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>);

    /// Stands in for `?`: gives the value, or [`fail`](Successors::fail)s with the error.
    ///
    /// ```
    /// # fn successors(text: &str, out: &mut impl statesearch::Successors<(), u32>) {
    /// let Some(next) = out.ok(text.parse::<u32>()) else { return };
    /// out.push((), next);
    /// # }
    /// ```
    fn ok<T, E>(&mut self, result: Result<T, E>) -> Option<T>
    where
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        result.map_err(|error| self.fail(error)).ok()
    }

    /// An `out` for an inner space, whose moves `convert` turns into this one's.
    fn map<B, T: Clone>(&mut self, convert: impl FnMut(B, T) -> (A, S)) -> impl Successors<B, T> {
        Map { out: self, convert }
    }

    /// An `out` for an inner space, which lets through only the moves that `keep` accepts.
    fn filter(&mut self, keep: impl FnMut(&A, &S) -> bool) -> impl Successors<A, S> {
        Filter { out: self, keep }
    }
}

/// Hands each move to a closure, and keeps the first failure.
pub(crate) struct Visitor<F> {
    each: F,
    failure: Option<Source>,
}

impl<F> Visitor<F> {
    pub fn new<A, S: Clone>(each: F) -> Self
    where
        F: FnMut(A, Cow<'_, S>),
    {
        Self {
            each,
            failure: None,
        }
    }

    #[inline]
    pub fn finish(self) -> Result<(), Error> {
        match self.failure {
            None => Ok(()),
            Some(source) => Err(Error::failed(source)),
        }
    }
}

impl<A, S: Clone, F: FnMut(A, Cow<'_, S>)> Successors<A, S> for Visitor<F> {
    #[inline(always)]
    fn push(&mut self, action: A, next: S) {
        (self.each)(action, Cow::Owned(next));
    }

    #[inline(always)]
    fn push_ref(&mut self, action: A, next: &S) {
        (self.each)(action, Cow::Borrowed(next));
    }

    fn fail(&mut self, error: impl Into<Source>) {
        self.failure.get_or_insert_with(|| error.into());
    }
}

/// What [`Successors::map`] returns.
struct Map<'a, O: ?Sized, F> {
    out: &'a mut O,
    convert: F,
}

impl<A, S, B, T, O, F> Successors<B, T> for Map<'_, O, F>
where
    T: Clone,
    O: Successors<A, S> + ?Sized,
    F: FnMut(B, T) -> (A, S),
{
    #[inline]
    fn push(&mut self, action: B, next: T) {
        let (action, next) = (self.convert)(action, next);
        self.out.push(action, next);
    }

    #[inline]
    fn push_ref(&mut self, action: B, next: &T) {
        self.push(action, next.clone());
    }

    fn fail(&mut self, error: impl Into<Source>) {
        self.out.fail(error);
    }
}

/// What [`Successors::filter`] returns.
struct Filter<'a, O: ?Sized, F> {
    out: &'a mut O,
    keep: F,
}

impl<A, S, O, F> Successors<A, S> for Filter<'_, O, F>
where
    O: Successors<A, S> + ?Sized,
    F: FnMut(&A, &S) -> bool,
{
    #[inline]
    fn push(&mut self, action: A, next: S) {
        if (self.keep)(&action, &next) {
            self.out.push(action, next);
        }
    }

    #[inline]
    fn push_ref(&mut self, action: A, next: &S) {
        if (self.keep)(&action, next) {
            self.out.push_ref(action, next);
        }
    }

    fn fail(&mut self, error: impl Into<Source>) {
        self.out.fail(error);
    }
}
