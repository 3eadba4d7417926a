//! The timeline as a tree: steps within groups, such as a compilation, a phase or a pass with a nested pipeline.

use super::protocol::{Step, StepGroup};

pub enum Node {
    Step(u32),
    Group(Box<Group>),
}

pub struct Group {
    /// How its own row reads.
    pub heading: Step,
    pub children: Vec<Node>,
    pub is_open: bool,
}

impl Node {
    pub fn steps(&self) -> Vec<u32> {
        let (mut steps, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            match node {
                Self::Step(step) => steps.push(*step),
                Self::Group(group) => pending.extend(group.children.iter().rev()),
            }
        }
        steps
    }
}

/// A step, or the heading of a group.
struct Row {
    step: u32,
    depth: u32,
    parent: Option<usize>,
    /// The first row after those within it.
    end: usize,
    heading: Option<Box<Step>>,
    is_open: bool,
}

/// All rows in order, and which groups are open. A row's index is its id.
#[derive(Default)]
pub struct StepTree {
    rows: Vec<Row>,
    /// By step.
    row_of: Vec<usize>,
}

impl StepTree {
    pub fn new(nodes: Vec<Node>, steps: u32) -> Self {
        let mut tree = Self { rows: Vec::new(), row_of: vec![0; steps as usize] };
        tree.add(nodes, None, 0);
        tree
    }

    fn add(&mut self, nodes: Vec<Node>, parent: Option<usize>, depth: u32) {
        for node in nodes {
            let id = self.rows.len();
            let row = |step, heading, is_open| Row { step, depth, parent, end: id + 1, heading, is_open };
            match node {
                Node::Step(step) => {
                    self.row_of[step as usize] = id;
                    self.rows.push(row(step, None, false));
                }
                Node::Group(group) => {
                    let Group { heading, children, is_open } = *group;
                    self.rows.push(row(heading.index, Some(Box::new(heading)), is_open));
                    self.add(children, Some(id), depth + 1);
                    self.rows[id].end = self.rows.len();
                }
            }
        }
    }

    pub fn toggle(&mut self, id: u32) {
        self.rows.get_mut(id as usize).into_iter().for_each(|row| row.is_open ^= true);
    }

    /// Opens the groups around the step. They stay open, so that the list does not shift under a click.
    pub fn reveal(&mut self, step: u32) {
        let mut id = self.row_of[step as usize];
        while let Some(parent) = self.rows[id].parent {
            (self.rows[parent].is_open, id) = (true, parent);
        }
    }

    /// The ids of the rows that no closed group hides.
    pub fn listed(&self) -> impl Iterator<Item = usize> {
        let next = |&id: &usize| Some(if self.rows[id].is_open { id + 1 } else { self.rows[id].end });
        let exists = |id: &usize| *id < self.rows.len();
        std::iter::successors(Some(0).filter(exists), move |id| next(id).filter(exists))
    }

    /// Whether the row is the step's, or that of a closed group around it.
    pub fn stands_for(&self, id: usize, step: u32) -> bool {
        let row = &self.rows[id];
        (row.heading.is_none() || !row.is_open) && (id..row.end).contains(&self.row_of[step as usize])
    }

    /// `fates` tells what steps do to the selection; a closed group shows the last of those within it.
    pub fn row(&self, id: usize, current: u32, fates: &[(u32, &str)], step: impl FnOnce(u32) -> Step) -> Step {
        let Row { depth, is_open, ref heading, .. } = self.rows[id];
        let Some(heading) = heading else { return Step { depth, ..step(self.rows[id].step) } };
        let group = Some(StepGroup { id: id as u32, is_open, hides_current: self.stands_for(id, current) });
        let fate = fates.iter().rfind(|&&(step, _)| self.stands_for(id, step)).map(|&(_, fate)| fate.to_owned());
        Step { depth, group, fate, ..Step::clone(heading) }
    }
}
