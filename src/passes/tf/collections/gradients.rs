//! Which gradients of its array arguments each function asks for, itself or through others.

use super::site::{Site, is_identity};
use crate::analysis::CallGraph;
use crate::dialects::tf;
use crate::ir::{Block, Ir, Op, SymbolTables, Value, View};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Argument numbers with gradients' sources, in order of first use.
type Requests = IndexSet<(usize, &'static str), FxBuildHasher>;

#[derive(Default)]
pub struct Gradients(FxHashMap<Block, Requests>);

impl Gradients {
    pub fn new(ir: &Ir, tables: &mut SymbolTables, module: Op) -> Self {
        let mut gradients = Self::default();
        for function in CallGraph::of_references(ir, module).components().into_iter().flatten() {
            if let Some(body) = ir.body(function) {
                let requests = gradients.requests_in(ir, tables, function, body);
                gradients.0.insert(body, requests);
            }
        }
        gradients
    }

    /// The sources that any of the site's functions asks for, by argument number.
    pub fn asked_for(&self, site: &Site) -> FxHashMap<usize, Vec<&'static str>> {
        let mut sources: FxHashMap<usize, Vec<&'static str>> = FxHashMap::default();
        self.requests_of(site)
            .into_iter()
            .for_each(|(argument, source)| sources.entry(argument).or_default().push(source));
        sources
    }

    fn requests_of(&self, site: &Site) -> Requests {
        site.bodies.iter().filter_map(|body| self.0.get(body)).flatten().copied().collect()
    }

    fn requests_in(&self, ir: &Ir, tables: &mut SymbolTables, function: Op, body: Block) -> Requests {
        let mut numbers: FxHashMap<Value, usize> = ir.arguments(body).iter().copied().zip(0..).collect();
        let mut requests = Requests::default();
        for op in ir.walk(function) {
            let number_of = |operand| numbers.get(&ir.operands(op).nth(operand)?).copied();
            if is_identity(ir, op) {
                let aliases: Vec<_> = ir
                    .results(op)
                    .enumerate()
                    .filter_map(|(index, result)| Some((result, number_of(index)?)))
                    .collect();
                numbers.extend(aliases);
            } else if let Some(gradient) = tf::TensorArrayGradV3::cast(ir, op) {
                requests.extend(numbers.get(&gradient.handle(ir)).copied().zip(gradient.source(ir)));
            } else if let Some(site) = Site::of(ir, tables, op) {
                let inner = self.requests_of(&site).into_iter();
                requests.extend(
                    inner.filter_map(|(argument, source)| Some((number_of(site.first_passed() + argument)?, source))),
                );
            }
        }
        requests
    }
}
