//! A location as a list of frames.

use crate::ir::{Attr, Location};
use rustc_hash::FxHashSet;

/// Aliases let a short text describe a stack of any length.
const MAX_FRAMES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StackFrame {
    /// The name around the position. JAX and TensorFlow put the function there, and Triton the variable.
    pub name: Option<&'static str>,
    pub file: &'static str,
    pub line: u32,
    pub column: u32,
}

impl StackFrame {
    /// The frame that the location is, if it is a position with at most a name around it.
    fn of(location: Attr) -> Option<Self> {
        let (name, position) = match location.as_location()? {
            Location::Name { name, child } => (name.as_str().and_then(function_name), child.as_location()?),
            other => (None, other),
        };
        match *position {
            // Line 0 is how a compiler says that it knows only the file.
            Location::File { file, start: (line @ 1.., column), .. } => {
                Some(Self { name, file: file.as_str()?, line, column })
            }
            _ => None,
        }
    }

    pub fn is_on_line_of(&self, other: &Self) -> bool {
        self.line == other.line && self.file == other.file
    }
}

/// TensorFlow writes `scope/node@function`. A path alone names an op, not a function.
fn function_name(name: &str) -> Option<&str> {
    match name.rsplit_once('@') {
        Some((_, function)) => Some(function),
        None if name.contains('/') => None,
        None => Some(name),
    }
}

/// Every frame that the location names, once each: callees before callers, and the parts of a fusion in their order.
pub fn all_frames(location: Attr) -> impl Iterator<Item = StackFrame> {
    let (mut pending, mut seen) = (vec![location], FxHashSet::default());
    std::iter::from_fn(move || {
        while let Some(next) = pending.pop() {
            if !seen.insert(next) {
                continue;
            }
            if let Some(frame) = StackFrame::of(next) {
                return Some(frame);
            }
            match next.as_location() {
                Some(Location::Name { child, .. }) => pending.push(*child),
                Some(Location::CallSite { callee, caller }) => pending.extend([*caller, *callee]),
                Some(Location::Fused { parts, .. }) => pending.extend(parts.iter().rev()),
                _ => {}
            }
        }
        None
    })
}

/// The frames, innermost first. Of a fusion, those of its first part that has any.
pub fn call_stack(location: Attr) -> Vec<StackFrame> {
    let has_frames = |&part: &Attr| all_frames(part).next().is_some();
    let (mut frames, mut pending) = (Vec::new(), vec![location]);
    while let Some(next) = pending.pop()
        && frames.len() < MAX_FRAMES
    {
        if let Some(frame) = StackFrame::of(next) {
            frames.push(frame);
            continue;
        }
        match next.as_location() {
            Some(Location::Name { child, .. }) => pending.push(*child),
            Some(Location::CallSite { callee, caller }) => {
                pending.extend([*caller, *callee].into_iter().filter(has_frames));
            }
            Some(Location::Fused { parts, .. }) => pending.extend(parts.iter().copied().find(has_frames)),
            _ => {}
        }
    }
    frames
}
