//! MLIR's own queries, under their own names.

use super::{remark, section};
use crate::ir::{Block, Op, Region, Trait, Use, Value, ValueDef};
use crate::workspace::phrasing::{code, counted, link, op_entry, plain, quiet};
use crate::workspace::protocol::{Entry, Section, Text};
use crate::workspace::scene::{Entity, Lens};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// A click must not cost more in a large module, so longer use lists are not counted to their end.
const MAX_COUNTED: usize = 2000;
/// Likewise, the ops that are searched for captured values.
const MAX_SEARCHED_OPS: usize = 20_000;

fn tally(count: usize, noun: &str) -> String {
    if count > MAX_COUNTED { format!("over {}", counted(MAX_COUNTED, noun)) } else { counted(count, noun) }
}

pub fn use_count(lens: Lens, value: Value) -> String {
    tally(lens.uses(value).take(MAX_COUNTED + 1).count(), "use")
}

/// In text order.
fn some_uses(lens: Lens, values: &[Value]) -> Vec<Use> {
    let mut uses: Vec<Use> = values.iter().flat_map(|&value| lens.uses(value)).take(MAX_COUNTED + 1).collect();
    uses.sort_by_cached_key(|&operand| (lens.row_of(Entity::Op(lens.owner(operand))), lens.operand_number(operand)));
    uses
}

fn definition(lens: Lens, value: Value) -> Text {
    match lens.value_def(value) {
        ValueDef::Result(op, _) => op_entry(lens, op),
        ValueDef::Argument(block, index) => {
            let owner = match lens.block_op(block) {
                Some(op) if lens.is_entry_block(block) => Entity::Op(op),
                _ => Entity::Block(block),
            };
            vec![code("nullptr"), quiet(format!(" it is argument #{index} of ")), link(lens, owner)]
        }
        ValueDef::Label(_) | ValueDef::Undefined => vec![quiet("Nothing defines this name.")],
    }
}

pub fn defining_op(lens: Lens, value: Value) -> Section {
    let (summary, lesson) = match lens.value_def(value) {
        ValueDef::Result(_, index) => (format!("result #{index}"), None),
        _ => ("none".to_owned(), lens.argument_owner(value).map(|_| remark("A block argument has no defining op."))),
    };
    section("getDefiningOp()", summary, std::iter::once(Entry::Line(definition(lens, value))).chain(lesson))
}

pub fn operand_sources(lens: Lens, op: Op) -> Section {
    let entries = lens.operands(op).map(|value| {
        Entry::Line([vec![link(lens, Entity::Value(value)), quiet(" ← ")], definition(lens, value)].concat())
    });
    let summary = if lens.operand_count(op) == 0 {
        "no operands".to_owned()
    } else {
        format!("of its {}", counted(lens.operand_count(op), "operand"))
    };
    section("getDefiningOp()", summary, entries)
}

pub fn uses_and_users(lens: Lens, values: &[Value]) -> [Section; 2] {
    let found = some_uses(lens, values);
    [uses(lens, values, &found), users(lens, values, &found)]
}

fn uses(lens: Lens, values: &[Value], uses: &[Use]) -> Section {
    let entries = uses.iter().map(|&operand| {
        let which = (values.len() > 1).then(|| [link(lens, Entity::Value(lens.used_value(operand))), plain(" as ")]);
        let place = plain(format!("operand #{} of ", lens.operand_number(operand)));
        Entry::Line(which.into_iter().flatten().chain([place]).chain(op_entry(lens, lens.owner(operand))).collect())
    });
    section("getUses()", if values.is_empty() { "no results".to_owned() } else { tally(uses.len(), "use") }, entries)
}

fn users(lens: Lens, values: &[Value], uses: &[Use]) -> Section {
    let mut users = IndexMap::<Op, usize, FxBuildHasher>::default();
    uses.iter().for_each(|&operand| *users.entry(lens.owner(operand)).or_default() += 1);
    let entries = users.iter().map(|(&user, &count)| {
        let held = (count > 1).then(|| plain(format!(" holds {count} uses")));
        Entry::Line(op_entry(lens, user).into_iter().chain(held).collect())
    });
    let lesson = (users.len() < uses.len())
        .then(|| remark("One user can hold several uses; getUsers() yields it once for each."));
    let summary = match uses.len() {
        _ if values.is_empty() => "no results".to_owned(),
        count if count > MAX_COUNTED => format!("at least {}", counted(users.len(), "user")),
        _ => counted(users.len(), "user"),
    };
    section("getUsers()", summary, entries.chain(lesson))
}

pub fn parent_region(lens: Lens, region: Option<Region>) -> Section {
    let entry = match region.and_then(|region| Some((region, lens.region_op(region)?))) {
        Some((region, op)) => {
            Entry::Line([vec![link(lens, Entity::Region(region)), plain(" of ")], op_entry(lens, op)].concat())
        }
        None => remark("The outermost op is in no region."),
    };
    section("getParentRegion()", "", [entry])
}

pub fn captures(lens: Lens, regions: &[Region]) -> Section {
    let title = "Captured from outside";
    let Some(owner) = regions
        .first()
        .and_then(|&region| lens.region_op(region))
        .filter(|&op| !lens.has_trait(op, Trait::IsolatedFromAbove))
    else {
        return section(title, "none", [remark("The op is isolated from above, so its regions can capture nothing.")]);
    };
    let mut inner_ops = regions.iter().flat_map(|&region| lens.walk_region(region));
    let used = inner_ops.by_ref().take(MAX_SEARCHED_OPS).flat_map(|op| lens.operands(op));
    let captured: IndexSet<Value, FxBuildHasher> = used.filter(|&value| !lens.is_defined_in(value, owner)).collect();
    let entries = captured
        .iter()
        .map(|&value| Entry::Line(vec![link(lens, Entity::Value(value)), quiet(" : "), code(lens.ty(value))]));
    let extent =
        inner_ops.next().map_or_else(String::new, |_| format!(" in the first {}", counted(MAX_SEARCHED_OPS, "op")));
    section(title, counted(captured.len(), "value") + &extent, entries)
}

pub fn edges(lens: Lens, block: Block) -> Section {
    let field = |name: &str, blocks: &mut dyn Iterator<Item = Block>| {
        let links: Text = blocks.take(100).flat_map(|block| [link(lens, Entity::Block(block)), plain(" ")]).collect();
        Entry::Field(name.into(), if links.is_empty() { vec![quiet("none")] } else { links })
    };
    section(
        "Control flow",
        "",
        [field("predecessors", &mut lens.predecessors(block)), field("successors", &mut lens.block_successors(block))],
    )
}

pub fn symbol_uses(lens: Lens, symbol: Op) -> Section {
    let users = lens.side.symbol_users(symbol);
    section("getSymbolUses()", counted(users.len(), "use"), users.iter().map(|&user| Entry::Line(op_entry(lens, user))))
}
