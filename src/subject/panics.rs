//! Catching a panic quietly, with its place.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};
use std::sync::Once;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// A panic that was caught.
pub(crate) struct Panic {
    /// File, line and column; none if it unwound without calling the hook.
    pub place: Option<String>,
    pub payload: Box<dyn Any + Send>,
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("panicked")?;
        if let Some(place) = &self.place {
            write!(f, " at {place}")?;
        }
        let owned = self.payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or_else(|| self.payload.downcast_ref::<&str>().copied());
        message.map_or(Ok(()), |message| write!(f, ": {message}"))
    }
}

/// Runs `work`, keeping its panic from the hook that was there before: the default one prints, and
/// libFuzzer's aborts. Panics elsewhere still reach that hook.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = take_hook();
        set_hook(Box::new(move |info| {
            if CATCHING.get() {
                PLACE.set(info.location().map(ToString::to_string));
            } else {
                previous(info);
            }
        }));
    });
    let outer = CATCHING.replace(true);
    let result = catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.map_err(|payload| Panic { place: PLACE.take(), payload })
}
