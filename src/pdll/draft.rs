//! Writes the matching half of a pattern from ops in the IR.

use super::Patterns;
use super::lexer::{Kind, tokens};
use crate::dialects::REGISTRY;
use crate::ir::{Attr, Ident, Ir, OPERAND_SEGMENT_SIZES, Op, RESULT_SEGMENT_SIZES, Trait, Value};
use crate::syntax::AttrParser;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_DRAFTED_OPS: usize = 50;
/// A longer attribute is only asked to be there.
const MAX_LITERAL_BYTES: usize = 120;

struct Draft<'a> {
    ir: &'a Ir,
    name_of: &'a dyn Fn(Value) -> String,
    patterns: &'a Patterns,
    /// How the pattern refers to each value that it has met.
    spellings: FxHashMap<Value, String>,
    taken: FxHashSet<String>,
}

impl Patterns {
    /// A pattern to add to this text, which these patterns were compiled from. `ops` are in the order of the IR,
    /// and `name_of` gives a value's name there. Its rewriting half is left empty.
    pub fn draft(&self, text: &str, ir: &Ir, ops: &[Op], name_of: &dyn Fn(Value) -> String) -> Result<String, String> {
        let (&root, sources) = ops.split_last().ok_or("Select an op first, and pin any that feed it.")?;
        if ops.len() > MAX_DRAFTED_OPS {
            return Err(format!("A pattern can be made from at most {MAX_DRAFTED_OPS} ops."));
        }
        for (index, &op) in sources.iter().enumerate() {
            let feeds = |&later: &Op| ir.operands(later).any(|operand| ir.defining_op(operand) == Some(op));
            if !ops[index + 1..].iter().any(feeds) {
                let (name, last) = (ir.written_name(op), ir.written_name(root));
                return Err(format!("Each op must feed a later one, up to {last:.80}, but {name:.80} does not."));
            }
        }
        if let Some(name) = ops.iter().map(|&op| ir.written_name(op)).find(|name| !is_op_name(name)) {
            return Err(format!("PDLL cannot spell the name '{name:.80}'."));
        }
        let mut draft = Draft { ir, name_of, patterns: self, spellings: Default::default(), taken: global_names(text) };
        let short_name = ir.written_name(root).rsplit('.').next().unwrap_or_default();
        let capitalised = short_name.split('_').filter(|word| !word.is_empty());
        let title: String = capitalised.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        let mut text = format!("Pattern {} {{\n", draft.fresh(&format!("Match{title}")));
        let mut last = String::new();
        for &op in ops {
            let expr = draft.op(op, op == root);
            last = draft.name(op, op == root);
            text += &format!("  let {last} = {expr};\n");
        }
        let hint =
            if ir.result_count(root) == 0 { format!("erase {last};") } else { format!("replace {last} with …;") };
        Ok(text + &format!("  rewrite {last} with {{\n    // {hint}\n  }};\n}}\n"))
    }
}

fn is_op_name(name: &str) -> bool {
    name.contains('.') && name.split('.').all(is_word)
}

fn is_word(text: &str) -> bool {
    let first = tokens(text)[0];
    first.is_word() && first.text == text
}

/// No variable may hide one of these.
fn global_names(text: &str) -> FxHashSet<String> {
    let tokens = tokens(text);
    let declared = tokens.windows(2).filter(|pair| matches!(pair[0].text, "Pattern" | "Constraint" | "Rewrite"));
    declared.map(|pair| pair[1].text.to_owned()).collect()
}

fn reads_as(literal: &str, attr: Attr) -> bool {
    AttrParser::new(literal, &REGISTRY).attr().is_ok_and(|read| read == attr)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

impl Draft<'_> {
    /// An identifier like this name, which nothing else has.
    fn fresh(&mut self, name: &str) -> String {
        let mut stem = name.trim_start_matches('%').replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        if tokens(&stem)[0].kind != Kind::Identifier {
            stem.insert(0, 'v');
        }
        let (mut name, mut count) = (stem.clone(), 1);
        while !self.taken.insert(name.clone()) {
            count += 1;
            name = format!("{stem}_{count}");
        }
        name
    }

    fn name(&mut self, op: Op, is_root: bool) -> String {
        let first = self.ir.results(op).next().map(self.name_of).unwrap_or_default();
        let name = self.fresh(if is_root { "root" } else { first.split('#').next().unwrap_or_default() });
        for (index, result) in self.ir.results(op).enumerate() {
            self.spellings.insert(result, format!("{name}.{index}"));
        }
        name
    }

    fn operand(&mut self, value: Value) -> String {
        if let Some(known) = self.spellings.get(&value) {
            return known.clone();
        }
        let name = self.fresh(&(self.name_of)(value));
        self.spellings.insert(value, name.clone());
        name + ": Value"
    }

    /// After an `#include`, an op takes one item for each group of its definition.
    fn operands(&mut self, op: Op) -> Vec<String> {
        let ir = self.ir;
        let Some(def) = ir.def(op).filter(|_| self.patterns.included.contains(&ir.dialect(op))) else {
            return ir.operands(op).map(|value| self.operand(value)).collect();
        };
        // Without segment sizes, a range runs to the end of the operands.
        let is_range = |index: usize| ir.operand_range_at(op, index).len() != 1;
        if !ir.has_trait(op, Trait::AttrSizedOperands) && (0..def.operands.len().saturating_sub(1)).any(is_range) {
            return vec![self.fresh("operands") + ": ValueRange"];
        }
        let group = |(index, group): (usize, &crate::ir::GroupDef)| match ir.operand_range_at(op, index) {
            range if range.len() == 1 => self.operand(ir.operand(op, range.start)),
            _ => self.fresh(group.name) + ": ValueRange",
        };
        def.operands.iter().enumerate().map(group).collect()
    }

    fn op(&mut self, op: Op, is_root: bool) -> String {
        let ir = self.ir;
        let mut text = format!("op<{}>({})", ir.written_name(op), self.operands(op).join(", "));
        let properties = ir.properties(op).and_then(|properties| properties.as_dict());
        let all = properties.into_iter().chain([ir.attrs(op)]).flat_map(|attrs| attrs.entries());
        let is_telling = |&&(name, value): &&(Ident, _)| {
            ![OPERAND_SEGMENT_SIZES, RESULT_SEGMENT_SIZES].contains(&name.as_str())
                && !ir.op_name(op).is_default(name.as_str(), value)
        };
        let attrs = all.filter(is_telling).map(|(name, value)| {
            let name = if is_word(name.as_str()) { name.to_string() } else { quoted(name.as_str()) };
            match value.to_string() {
                _ if value.is_unit() => name,
                // An alias of the module, such as `#map`, is not in sight of a pattern.
                literal if literal.len() > MAX_LITERAL_BYTES || !reads_as(&literal, *value) => name + " = _: Attr",
                literal => format!("{name} = attr<{}>", quoted(&literal)),
            }
        });
        let attrs: Vec<String> = attrs.collect();
        if !attrs.is_empty() {
            text += &format!("\n    {{{}}}", attrs.join(",\n     "));
        }
        if is_root && ir.result_count(op) == 1 {
            text += &format!(" -> ({}: Type)", self.fresh("t"));
        }
        text
    }
}
