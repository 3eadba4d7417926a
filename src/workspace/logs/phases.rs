//! Divides a long pipeline into phases, by the families of its flags: `iree-flow-…`, then `iree-stream-…`.
//!
//! Each flag votes for its family where it first runs, so clean-up passes that keep coming back count for little. The
//! division with the most votes for each phase's own family wins, less a price for each phase (Viterbi's algorithm).

use rustc_hash::FxHashSet;

/// A phase must bring more votes than this.
const PRICE: i32 = 3;

/// For each phase, its first pass and its name. Empty unless there are several.
pub fn find_phases(flags: &[&str]) -> Vec<(usize, String)> {
    let mut seen = FxHashSet::default();
    let voters: Vec<_> = (0..flags.len()).filter(|&at| flags[at].contains('-') && seen.insert(flags[at])).collect();
    let words = |at: usize| flags[at].split('-');
    // A word that starts most flags is the compiler's name.
    let mut first_words: Vec<_> = voters.iter().filter_map(|&at| words(at).next()).collect();
    first_words.sort_unstable();
    let median = first_words.get(first_words.len() / 2);
    let vendor =
        median.filter(|median| 4 * first_words.iter().filter(|word| word == median).count() > 3 * voters.len());
    let family = |at: usize| words(at).find(|word| Some(word) != vendor).unwrap_or("");

    // For each voter: the best score of a division in which it is of its phase's family, and the voter before it in that.
    let mut best: Vec<(i32, Option<usize>)> = Vec::new();
    let (mut leader, mut latest) = (None, rustc_hash::FxHashMap::<&str, usize>::default());
    for (index, &at) in voters.iter().enumerate() {
        let switched = (leader.map_or(0, |leader: usize| best[leader].0) - PRICE, leader);
        let stayed = latest.insert(family(at), index).map(|kin| (best[kin].0, Some(kin)));
        let (score, previous) = stayed.filter(|stayed| stayed.0 >= switched.0).unwrap_or(switched);
        best.push((score + 1, previous));
        if score + 1 > leader.map_or(0, |leader| best[leader].0) {
            leader = Some(index);
        }
    }
    let mut chosen: Vec<_> = std::iter::successors(leader, |&index| best[index].1).map(|index| voters[index]).collect();
    chosen.reverse();
    let phases = chosen.chunk_by(|&left, &right| family(left) == family(right)).map(|members| {
        let is_shared = |&(place, word): &(usize, &str)| members.iter().all(|&at| words(at).nth(place) == Some(word));
        let name: Vec<_> = words(members[0]).enumerate().take_while(is_shared).map(|(_, word)| word).collect();
        (members[0], if name.is_empty() { family(members[0]).into() } else { name.join("-") })
    });
    Some(phases.collect::<Vec<_>>()).filter(|phases| phases.len() > 1).unwrap_or_default()
}

#[test]
fn a_phase_is_a_stretch_of_one_family() {
    let phase =
        |family: &str| ["a", "b", "c", "d", "e"].map(|pass| format!("my-{family}-{pass},cse,my-util-tidy")).join(",");
    let pipeline = [phase("high-opt"), "my-low-early".into(), phase("mid"), phase("low")].join(",");
    let phases = find_phases(&pipeline.split(',').collect::<Vec<_>>());
    assert_eq!(phases, [(0, "my-high-opt".into()), (16, "my-mid".into()), (31, "my-low".into())]);
    assert_eq!(find_phases(&phase("mid").split(',').collect::<Vec<_>>()), []);
}
