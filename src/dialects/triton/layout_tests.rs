use super::{LaidOut, Layout, Level, LinearLayout};
use crate::dialects::read;

/// `text` is aliases and a type, with `;` between them.
fn layout(text: &str) -> Result<LinearLayout, String> {
    let (aliases, ty) = text.rsplit_once(';').unwrap_or(("", text));
    let ir = read(format!("{}\n%0 = \"a.op\"() : () -> {ty}", aliases.replace(';', "\n"))).unwrap();
    let ty = ir.walk(ir.root()).find_map(|op| ir.result_types(op).next()).unwrap();
    let layout = Layout::new(&LaidOut::of(ty, ir.preamble()).unwrap(), ir.preamble())?;
    let (Layout::Distributed(map) | Layout::Shared { map, .. }) = layout;
    Ok(map)
}

/// `tests/fixtures/triton-layouts.py` records the cases, and `OPSCOPE_LAYOUTS` may name a longer list of them.
#[test]
fn layouts_are_those_of_triton() {
    let kept = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/triton-layouts.txt");
    let cases = std::fs::read_to_string(std::env::var("OPSCOPE_LAYOUTS").unwrap_or(kept.into())).unwrap();
    let faults = cases.lines().filter_map(|case| {
        let (ty, bases) = case.split_once(" => ").unwrap();
        let found = layout(ty).map(|layout| serde_json::to_string(&layout.bases).unwrap());
        (found.as_deref() != Ok(bases)).then(|| format!("{case}\n  got {found:?}"))
    });
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), faults[..faults.len().min(12)].join("\n"));
}

fn blocked(per_thread: &str, lanes: &str, warps: &str) -> LinearLayout {
    let fields = format!("sizePerThread = {per_thread}, threadsPerWarp = {lanes}, warpsPerCTA = {warps}");
    layout(&format!("tensor<16x16xf32, #ttg.blocked<{{{fields}, order = [1, 0]}}>>")).unwrap()
}

#[test]
fn an_element_has_a_lowest_holder_and_perhaps_copies() {
    let layout = blocked("[1, 4]", "[8, 4]", "[4, 1]");
    let span = layout.span(Level::Warp);
    assert_eq!(span.holder(layout.index(&[9, 6])), Some([2, 5, 1, 0]));
    assert_eq!(span.copies, [[0, 0, 2, 0]]);
    assert_eq!([Level::Register, Level::Lane].map(|level| layout.block_within(level)), [[1, 4], [8, 16]]);
}

#[test]
fn a_conversion_stays_within_threads_or_warps_or_neither() {
    let from = blocked("[1, 4]", "[8, 4]", "[2, 1]");
    let within = |to: LinearLayout| [Level::Register, Level::Lane].map(|level| from.converts_within(level, &to));
    assert_eq!(within(from.clone()), [true, true]);
    assert_eq!(within(blocked("[2, 2]", "[4, 8]", "[2, 1]")), [false, true]);
    assert_eq!(within(blocked("[1, 4]", "[16, 2]", "[1, 2]")), [false, false]);
}

#[test]
fn what_cannot_be_worked_out_says_why() {
    let one = "sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]";
    for (text, cause) in [
        ("tensor<3xf32, #ttg.amd_mfma<{version = 3}>>".to_owned(), "does not know the layout #ttg.amd_mfma"),
        (format!("tensor<8xf32, #ttg.blocked<{{{one}, CGALayout = [[1]]}}>>"), "several thread blocks"),
        (format!("tensor<8xf32, #ttg.blocked<{{{one}, twist = 1}}>>"), "field `twist`"),
        (format!("tensor<?xf32, #ttg.blocked<{{{one}}}>>"), "powers of two"),
        (format!("tensor<8x8xf32, #ttg.blocked<{{{one}}}>>"), "must list 2 dimensions"),
        ("#a = #ttg.slice<{dim = 0, parent = #a}>;tensor<8xf32, #a>".to_owned(), "more than 8 dimensions"),
    ] {
        let found = layout(&text).unwrap_err();
        assert!(found.contains(cause), "{text}: {found}");
    }
}
