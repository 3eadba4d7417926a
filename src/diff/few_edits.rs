//! Lines up two long lists that differ in few places.
//!
//! This is Myers's method. Round d finds, on each diagonal of the edit graph, how far d insertions and deletions reach. Its work
//! grows with the square of the edits, not with the product of the lengths, so it gives up at a budget.

/// The indices of a longest common subsequence, in order. `None` if that takes over `budget` steps.
pub fn common_subsequence(old: &[u64], new: &[u64], mut budget: usize) -> Option<Vec<(usize, usize)>> {
    // In round d, slot s has made s deletions and d - s insertions, and holds how much of `old` it has consumed.
    let mut rounds: Vec<Vec<u32>> = Vec::new();
    loop {
        let mut reaches = Vec::with_capacity(rounds.len() + 1);
        for slot in 0..=rounds.len() {
            let (_, x) = last_edit(&rounds, slot);
            let y = x + rounds.len() - 2 * slot;
            let same = old.iter().skip(x).zip(new.iter().skip(y)).take_while(|(ours, theirs)| ours == theirs).count();
            budget = budget.checked_sub(same + 1)?;
            if x + same >= old.len() && y + same >= new.len() {
                return Some(retrace(&rounds, slot, x + same));
            }
            reaches.push((x + same) as u32);
        }
        rounds.push(reaches);
    }
}

/// For a slot of the round after these: the slot that it goes on from, and its place in `old` after its one edit.
fn last_edit(rounds: &[Vec<u32>], slot: usize) -> (usize, usize) {
    let Some(earlier) = rounds.last() else { return (0, 0) };
    let by_deletion = slot.checked_sub(1).map(|from| (from, earlier[from] as usize + 1));
    let by_insertion = earlier.get(slot).map(|&x| (slot, x as usize));
    by_deletion.into_iter().chain(by_insertion).max_by_key(|&(_, x)| x).unwrap_or_default()
}

fn retrace(rounds: &[Vec<u32>], mut slot: usize, mut end: usize) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for edits in (0..=rounds.len()).rev() {
        let (from, start) = last_edit(&rounds[..edits], slot);
        pairs.extend((start..end).rev().map(|x| (x, x + edits - 2 * slot)));
        (slot, end) = (from, rounds[..edits].last().map_or(0, |earlier| earlier[from] as usize));
    }
    pairs.reverse();
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest_by_table(old: &[u64], new: &[u64]) -> usize {
        let mut row = vec![0; new.len() + 1];
        for ours in old {
            let above = row.clone();
            for (y, theirs) in new.iter().enumerate() {
                row[y + 1] = if ours == theirs { above[y] + 1 } else { row[y].max(above[y + 1]) };
            }
        }
        row[new.len()]
    }

    #[test]
    fn it_finds_a_longest_common_subsequence() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let [old, new] = [(); 2].map(|()| (0..random.usize(0..14)).map(|_| random.u64(0..3)).collect::<Vec<_>>());
            let pairs = common_subsequence(&old, &new, usize::MAX).unwrap();
            assert!(pairs.iter().all(|&(x, y)| old[x] == new[y]));
            assert!(pairs.windows(2).all(|two| two[0].0 < two[1].0 && two[0].1 < two[1].1));
            assert_eq!(pairs.len(), longest_by_table(&old, &new), "{old:?} {new:?}");
        }
    }

    #[test]
    fn it_gives_up_on_lists_that_share_little() {
        assert_eq!(common_subsequence(&[1; 100], &[2; 100], 1000), None);
    }
}
