//! A sequence of weighted nodes in which any segment can be cut out and put elsewhere in logarithmic time.
//!
//! It is a treap: a binary tree in the order of the sequence, and a heap by a hash of each node's number, which keeps it
//! shallow and alike on every platform. Each node holds its subtree's weight, so the node at an offset is found on the way
//! down. Each has a link to its parent, so a node's offset is summed, and the tree split there, on the way up, with no key
//! to search by. Callers choose the node numbers, from 1; 0 is no node.

#[derive(Clone, Copy, Default)]
struct Node {
    left: u32,
    right: u32,
    parent: u32,
    weight: u32,
    /// Of the whole subtree.
    total: u32,
}

#[derive(Clone)]
pub struct Treap {
    nodes: Vec<Node>,
    root: u32,
}

/// Nodes that are in order but not in the treap.
#[derive(Clone, Copy)]
pub struct Segment(u32);

fn priority(node: u32) -> u64 {
    let mixed = u64::from(node).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

impl Treap {
    pub fn new(node_count: usize) -> Self {
        Self { nodes: vec![Node::default(); node_count + 1], root: 0 }
    }

    fn node(&self, node: u32) -> Node {
        self.nodes[node as usize]
    }

    pub fn total(&self) -> u32 {
        self.node(self.root).total
    }

    pub fn weight(&self, node: u32) -> u32 {
        self.node(node).weight
    }

    pub fn set_weight(&mut self, mut node: u32, weight: u32) {
        let change = weight.wrapping_sub(std::mem::replace(&mut self.nodes[node as usize].weight, weight));
        while node != 0 && change != 0 {
            let data = &mut self.nodes[node as usize];
            data.total = data.total.wrapping_add(change);
            node = data.parent;
        }
    }

    /// The weight of all that precedes the node.
    pub fn offset_of(&self, mut node: u32) -> u32 {
        let mut offset = self.node(self.node(node).left).total;
        while self.node(node).parent != 0 {
            let parent = self.node(self.node(node).parent);
            if parent.right == node {
                offset += parent.total - self.node(node).total;
            }
            node = self.node(node).parent;
        }
        offset
    }

    /// The node that covers the offset, and how far into it that is.
    pub fn at_offset(&self, mut offset: u32) -> Option<(u32, u32)> {
        let mut node = self.root;
        while node != 0 {
            let data = self.node(node);
            node = match offset.checked_sub(self.node(data.left).total) {
                None => data.left,
                Some(inside) if inside < data.weight => return Some((node, inside)),
                Some(inside) => {
                    offset = inside - data.weight;
                    data.right
                }
            };
        }
        None
    }

    /// Forgets where the node was, and its weight.
    pub fn reset(&mut self, node: u32) {
        self.nodes[node as usize] = Node::default();
    }

    /// Links nodes that have been reset, in linear time.
    pub fn segment_of(&mut self, sequence: impl Iterator<Item = u32>) -> Segment {
        let mut spine: Vec<u32> = Vec::new();
        sequence.for_each(|node| self.extend_spine(&mut spine, node));
        Segment(spine.into_iter().rev().fold(0, |below, top| self.join(self.node(top).left, top, below)))
    }

    /// The spine is the path from the root to the last node. Out of line, so that a browser optimises it soon.
    #[inline(never)]
    fn extend_spine(&mut self, spine: &mut Vec<u32>, node: u32) {
        let (own, mut below) = (priority(node), 0);
        while let Some(top) = spine.pop_if(|top| priority(*top) < own) {
            below = self.join(self.node(top).left, top, below);
        }
        self.nodes[node as usize].left = below;
        spine.push(node);
    }

    /// Takes out the nodes from `first` to `last`.
    pub fn cut(&mut self, first: u32, last: u32) -> Segment {
        let (head, _) = self.split(first, true);
        let (segment, tail) = self.split(last, false);
        self.root = self.merge(head, tail);
        Segment(segment)
    }

    /// Puts the segment in front of `before`, or at the end.
    pub fn insert(&mut self, segment: Segment, before: Option<u32>) {
        let (head, tail) = before.map_or((self.root, 0), |before| self.split(before, true));
        let head = self.merge(head, segment.0);
        self.root = self.merge(head, tail);
    }

    pub fn nodes_of(&self, segment: Segment) -> Vec<u32> {
        let mut nodes = vec![segment.0];
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            nodes.extend([self.node(node).left, self.node(node).right].into_iter().filter(|&child| child != 0));
            next += 1;
        }
        nodes
    }

    /// Makes `top` the root of a tree with these children.
    fn join(&mut self, left: u32, top: u32, right: u32) -> u32 {
        let weight = self.weight(top);
        let total = self.node(left).total + weight + self.node(right).total;
        self.nodes[top as usize] = Node { left, right, parent: 0, weight, total };
        for child in [left, right].into_iter().filter(|&child| child != 0) {
            self.nodes[child as usize].parent = top;
        }
        top
    }

    /// Splits the tree that holds `node` in front of it, or else behind it.
    fn split(&mut self, node: u32, in_front: bool) -> (u32, u32) {
        let Node { left, right, mut parent, .. } = self.node(node);
        let (mut head, mut tail) =
            if in_front { (left, self.join(0, node, right)) } else { (self.join(left, node, 0), right) };
        let mut child = node;
        while parent != 0 {
            let above = self.node(parent);
            if above.left == child {
                tail = self.join(tail, parent, above.right);
            } else {
                head = self.join(above.left, parent, head);
            }
            (child, parent) = (parent, above.parent);
        }
        self.nodes[head as usize].parent = 0;
        self.nodes[tail as usize].parent = 0;
        (head, tail)
    }

    fn merge(&mut self, head: u32, tail: u32) -> u32 {
        if head == 0 || tail == 0 {
            head + tail
        } else if priority(head) > priority(tail) {
            let right = self.merge(self.node(head).right, tail);
            self.join(self.node(head).left, head, right)
        } else {
            let left = self.merge(head, self.node(tail).left);
            self.join(left, tail, self.node(tail).right)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Treap;

    #[test]
    fn agrees_with_a_plain_list() {
        let mut random = fastrand::Rng::with_seed(7);
        let (mut treap, mut list) = (Treap::new(200), (1..=200).collect::<Vec<u32>>());
        let segment = treap.segment_of(list.iter().copied());
        treap.insert(segment, None);
        for _ in 0..300 {
            treap.set_weight(random.u32(1..=200), random.u32(0..3));
            let first = random.usize(0..200);
            let last = random.usize(first..200);
            let segment = treap.cut(list[first], list[last]);
            let moved: Vec<u32> = list.drain(first..=last).collect();
            assert_eq!(treap.nodes_of(segment).len(), moved.len());
            let place = random.usize(0..=list.len());
            treap.insert(segment, list.get(place).copied());
            list.splice(place..place, moved);

            let mut offset = 0;
            for &node in &list {
                assert_eq!(treap.offset_of(node), offset);
                (0..treap.weight(node))
                    .for_each(|inside| assert_eq!(treap.at_offset(offset + inside), Some((node, inside))));
                offset += treap.weight(node);
            }
            assert_eq!((treap.total(), treap.at_offset(offset)), (offset, None));
        }
    }
}
