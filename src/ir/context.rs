//! The owner of a document's names, types, attributes and op definitions.
//!
//! A handle such as `Type` is one pointer into its context. So it is `Copy`, is read without the
//! context at hand, and compares by address, also between the modules of one document, which the diff
//! relies on. New handles go to the context that the thread has entered. The price is that the compiler
//! cannot see a handle's lifetime: `Context::new` states what its caller must keep to. Outside any
//! context, a thread uses one that lasts as long as the process, which suits a command.

use super::affine::Node;
use super::extent::Measured;
use super::intern::Interner;
use super::{Attr, AttrKind, Ident, Type, TypeKind};
use std::any::{Any, TypeId};
use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

type Kept = dyn Any + Send + Sync;

#[derive(Default)]
pub(super) struct Storage {
    pub idents: Interner<String>,
    pub types: Interner<Measured<TypeKind>>,
    pub attrs: Interner<Measured<AttrKind>>,
    pub dicts: Interner<Vec<(Ident, Attr)>>,
    pub affine_exprs: Interner<Measured<Node>>,
    kept: Mutex<Vec<Arc<Kept>>>,
    locals: Mutex<Vec<(TypeId, &'static Kept)>>,
}

#[derive(Clone)]
pub struct Context(Arc<Storage>);

thread_local! {
    /// The context that `enter` has borrowed.
    static CURRENT: Cell<Option<NonNull<Context>>> = const { Cell::new(None) };
}

static LASTING: LazyLock<Context> = LazyLock::new(Context::fresh);

impl Context {
    /// # Safety
    /// Nothing that is made while it is entered may be used once its last clone is gone, though such
    /// things claim to be `'static`. Each `Ir` holds a clone; keep other handles beside an `Ir` or a clone.
    pub unsafe fn new() -> Self {
        Self::fresh()
    }

    fn fresh() -> Self {
        let mut storage = Storage::default();
        Type::seed(&mut storage.types);
        Self(Arc::new(storage))
    }

    pub fn current() -> Self {
        Self::with_current(Self::clone)
    }

    /// Makes this the thread's context while `work` runs.
    pub fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        struct Entered(Option<NonNull<Context>>);
        impl Drop for Entered {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _outer = Entered(CURRENT.replace(Some(NonNull::from(self))));
        work()
    }

    #[inline]
    fn with_current<R>(read: impl FnOnce(&Self) -> R) -> R {
        // SAFETY: `enter` borrows the context for as long as the pointer is set.
        read(CURRENT.get().map_or_else(|| &*LASTING, |context| unsafe { context.as_ref() }))
    }

    /// Gives the value to the current context.
    pub fn keep<T: Any + Send + Sync>(value: T) -> &'static T {
        let owned = Arc::new(value);
        let address = Arc::as_ptr(&owned);
        with_storage(|storage| locked(&storage.kept).push(owned));
        // SAFETY: the value lives as long as the context; see `new`.
        unsafe { &*address }
    }

    pub fn keep_all<T: Send + Sync + 'static>(items: impl IntoIterator<Item = T>) -> &'static [T] {
        Self::keep(items.into_iter().collect::<Box<[T]>>())
    }

    /// The current context's one `T`, in which an outer layer keeps what it has loaded.
    pub fn local<T: Any + Default + Send + Sync>() -> &'static T {
        with_storage(|storage| {
            let mut locals = locked(&storage.locals);
            let found = locals.iter().find(|local| local.0 == TypeId::of::<T>());
            found.and_then(|local| local.1.downcast_ref()).unwrap_or_else(|| {
                let made = Self::keep(T::default());
                locals.push((TypeId::of::<T>(), made));
                made
            })
        })
    }

    /// Tells, without keeping it alive, whether the context is still in memory.
    #[cfg(test)]
    pub fn watch(&self) -> impl Fn() -> bool + use<> {
        let weak = Arc::downgrade(&self.0);
        move || weak.strong_count() > 0
    }
}

#[inline]
pub(super) fn with_storage<R>(read: impl FnOnce(&Storage) -> R) -> R {
    Context::with_current(|context| read(&context.0))
}

/// A panic cannot leave these tables half-changed, so a poisoned lock is as good as any.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
