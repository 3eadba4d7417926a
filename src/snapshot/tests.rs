use super::{Snapshot, SnapshotError, Source, unpack_link};
use crate::input::decode;

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.to_json() == other.to_json()
    }
}

fn sample() -> Snapshot {
    Snapshot {
        sources: Vec::new(),
        dialects: Vec::new(),
        input: Source { name: "a.mlir".into(), text: "\"a.b\"() {s = \"<é>\\00\u{a0}\"} : () -> ()\n```\n".into() },
        against: Some(Source { name: "b.log".into(), text: "IR after cse:\n".into() }),
        pipeline: "cse, canonicalize".into(),
        patterns: String::new(),
        view: serde_json::value::RawValue::from_string(r#"{"top":3}"#.into()).ok(),
    }
}

#[test]
fn links_and_files_give_back_what_went_in() {
    for snapshot in [sample(), Snapshot::default()] {
        assert_eq!(Snapshot::from_link(&snapshot.to_link().unwrap()).as_ref(), Ok(&snapshot));
        assert_eq!(Snapshot::from_file(&decode(snapshot.to_file()).unwrap()), Some(Ok(snapshot)));
    }
}

#[test]
fn a_link_of_version_1_still_opens() {
    let snapshot = Snapshot::from_link(include_str!("../../tests/fixtures/v1.link")).unwrap();
    assert_eq!(snapshot.input.name, "twice.mlir");
    assert!(snapshot.input.text.starts_with("func.func @twice(%x: i32) -> i32 {\n"));
    assert_eq!(snapshot.pipeline, "cse");
    assert_eq!(serde_json::from_str::<serde_json::Value>(snapshot.view.unwrap().get()).unwrap()["position"]["step"], 1);
}

#[test]
fn a_link_survives_mail() {
    let link = sample().to_link().unwrap();
    let (head, tail) = link.split_at(40);
    assert_eq!(Snapshot::from_link(&format!("{head}%20\n{tail}).")), Ok(sample()));
}

#[test]
fn what_cannot_be_read_says_why() {
    assert_eq!(Snapshot::from_link("v3.anything"), Err(SnapshotError::TooNew(3)));
    assert_eq!(Snapshot::from_link("section-1.2"), Err(SnapshotError::NotALink));
    assert_eq!(Snapshot::from_file("{ \"opscope\": 7 }"), Some(Err(SnapshotError::TooNew(7))));
    assert_eq!(Snapshot::from_file("{\"opscope\":1,\"in"), Some(Err(SnapshotError::DamagedFile)));
    assert_eq!(Snapshot::from_file("{-# #-}"), None);
    assert_eq!(unpack_link(&sample().to_link().unwrap(), 50), Err(SnapshotError::TooLarge));
}

#[test]
fn a_damaged_link_never_opens_as_something_else() {
    let link = sample().to_link().unwrap();
    for len in 3..link.len() {
        assert_eq!(Snapshot::from_link(&link[..len]), Err(SnapshotError::DamagedLink), "cut at {len}");
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut damaged = link.clone();
        let at = random.usize(..link.len());
        damaged.replace_range(at..(at + random.usize(..3)).min(link.len()), &random.alphanumeric().to_string());
        assert!(Snapshot::from_link(&damaged).ok().is_none_or(|opened| opened == sample()), "{damaged}");
    }
}
