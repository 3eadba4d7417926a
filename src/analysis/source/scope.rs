//! The name scope that a framework wrote into a location, such as `layer0/attention`.

use crate::ir::{Attr, Location};
use rustc_hash::FxHashSet;

/// The first segment of the ops that JAX made by transposing, which is how it computes a gradient.
const BACKWARD: &str = "backward";

/// The scope's segments, outermost first, without the op's own name. Of a fusion, those of its first part that has any.
/// An inlined op is in its call's scope, and then in its own.
pub fn name_scope(location: Attr) -> Vec<&'static str> {
    scope_of(location, &mut FxHashSet::default())
}

/// Locations nest no deeper than the reader allows, but may share parts: `seen` keeps the walk linear.
fn scope_of(location: Attr, seen: &mut FxHashSet<Attr>) -> Vec<&'static str> {
    if !seen.insert(location) {
        return Vec::new();
    }
    match location.as_location() {
        Some(Location::Name { name, child }) => match name.as_str() {
            Some(path) if path.contains('/') => scope_in_path(path),
            _ => scope_of(*child, seen),
        },
        Some(Location::CallSite { callee, caller }) => {
            let (inner, outer) = (scope_of(*callee, seen), scope_of(*caller, seen));
            if inner.starts_with(&outer) { inner } else { [outer, inner].concat() }
        }
        Some(Location::Fused { parts, .. }) => {
            parts.iter().map(|&part| scope_of(part, seen)).find(|scope| !scope.is_empty()).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

/// Splits at each `/` outside brackets.
fn segments(path: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0usize;
    path.split(move |c| {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == '/' && depth == 0
    })
}

/// JAX wraps the first scope under a transformation in its name, as in `jit(f)/transpose(jvp(layer0))/mlp/dot_general`.
/// TFLite joins the paths of fused ops with `;`.
fn scope_in_path(paths: &str) -> Vec<&str> {
    let mut written: Vec<&str> = segments(paths.split(';').next().unwrap_or(paths)).collect();
    let own_name = written.pop().unwrap_or_default();
    let (mut scope, mut is_backward) = (Vec::new(), own_name.starts_with("transpose("));
    for mut segment in written {
        while let Some((wrapper, inner)) = segment.strip_suffix(')').and_then(|call| call.split_once('(')) {
            segment = match wrapper {
                // The outermost function is around every op, so it tells none apart.
                "jit" | "pjit" if scope.is_empty() => "",
                "jit" | "pjit" | "jvp" | "vmap" | "transpose" => inner,
                _ => break,
            };
            is_backward |= wrapper == "transpose";
        }
        scope.extend(segments(segment).filter(|name| !name.is_empty()));
    }
    if is_backward {
        scope.insert(0, BACKWARD);
    }
    scope
}
