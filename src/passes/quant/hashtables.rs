//! Turns TensorFlow's lookup tables into TFLite's, if TFLite can run every one of them.

use crate::dialects::{tf, tfl};
use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, Type, View};
use crate::passes::tf::why_not::{ALONG_WITH, Checked, refuse_all, refuse_patterns, unless};
use crate::rewrite::{GreedyConfig, NewOp, Options, Pass, Pattern, Rewriter, apply_patterns};
use indexmap::IndexSet;

pub static PASS: Pass = Pass::new(
    "tfl-legalize-hashtables-tf",
    "Turns read-only TensorFlow hash tables between strings and i64 into TFLite's.",
    run,
)
.on_modules()
.looking_at("tf.HashTableV2, and its finds, imports and sizes", |ir, op| {
    tf::HashTableV2::is(ir, op) || tf::TableAccess::is(ir, op)
})
.explaining(obstacles)
.differing("A table_id counts the distinct shared names from 1; the original's is a hash of the name.");

const ACCESSES: &[(&str, &str)] = &[
    (tf::LookupTableFindV2::NAME, tfl::HashtableFind::NAME),
    (tf::LookupTableImportV2::NAME, tfl::HashtableImport::NAME),
    (tf::LookupTableSizeV2::NAME, tfl::HashtableSize::NAME),
];

static TABLE_LEGALIZED: Reason =
    Reason::new("legalized-table", "{0} maps {1} to {2} and is only filled and read, so it becomes tfl.hashtable");
static ACCESS_LEGALIZED: Reason = Reason::new("legalized-access", "{0} takes a TFLite table, so it becomes {1}");
static TYPES: Reason =
    Reason::new("table-types", "{0} maps {1} to {2}; TFLite's tables map strings to i64 or i64 to strings");
static USER: Reason = Reason::new("table-user", "{0} goes to {1}, and TFLite has only find, import and size");
static OTHER_TABLE: Reason = Reason::new("other-table", "{0} stays because {1} does: all tables are converted or none");
static UNKNOWN_TABLE: Reason = Reason::new("unknown-table", "{0} stays: {1} does not come from a TFLite table");

static NO_TABLES: Reason =
    Reason::new("no-tables", "{0} stays: the pass changes nothing unless it converts a tf.HashTableV2");

fn obstacles(rw: &mut Rewriter, module: Op, op: Op, _: &Options) {
    let is_unfit = tf::HashTableV2::collect(rw, module).len() > 0;
    // The greedy driver runs only where tables are converted.
    let has_converted = !is_unfit && tfl::Hashtable::collect(rw, module).any(|table| !rw.is_from_source(table.op()));
    if has_converted {
        return refuse_patterns(rw, module, op, &[ACCESS_PATTERN]);
    }
    let Some(handle) = tf::TableAccess::cast(rw, op).map(|access| access.table_handle(rw)) else { return };
    match tf::HashTableV2::defining(rw, handle) {
        Some(table) => rw.refuse(ALONG_WITH.of((op, table))),
        None if tfl::Hashtable::defines(rw, handle) => rw.refuse(NO_TABLES.of(op)),
        None => rw.refuse(UNKNOWN_TABLE.of((op, handle)).seeing(Evidence::DefiningOp(handle))),
    }
}

const ACCESS_PATTERN: Pattern = Pattern::new("table-access", tf::TableAccess::NAMES, &legalize_access);

fn run(rw: &mut Rewriter, module: Op, _: &Options) -> PassResult {
    let tables = Vec::from_iter(tf::HashTableV2::collect(rw, module));
    if let Some(&unfit) = tables.iter().find(|&&table| check_table(rw, table).is_err()) {
        for &table in &tables {
            let obstacles = check_table(rw, table).err().unwrap_or_else(|| vec![OTHER_TABLE.of((table, unfit))]);
            refuse_all(rw, obstacles);
        }
        return Ok(());
    }
    if tables.is_empty() {
        return Ok(());
    }
    let names: IndexSet<_> = tables.iter().map(|&table| shared_name(rw, table)).collect();
    let table = |rw: &mut Rewriter, op| {
        let table = tf::HashTableV2::wrap(op);
        legalize_table(rw, table, names.get_index_of(shared_name(rw, table))? as i32 + 1)
    };
    let patterns = [Pattern::new("table", tf::HashTableV2::NAMES, &table), ACCESS_PATTERN];
    apply_patterns(rw, module, &patterns, GreedyConfig::DEFAULT).map(|_| ())
}

fn shared_name(ir: &Ir, table: tf::HashTableV2) -> &'static [u8] {
    table.shared_name(ir).and_then(Attr::as_bytes).unwrap_or_default()
}

fn entry_types(ir: &Ir, table: tf::HashTableV2) -> [Type; 2] {
    [table.key_dtype(ir), table.value_dtype(ir)].map(|ty| ty.unwrap_or(Type::none()))
}

fn check_table(ir: &Ir, table: tf::HashTableV2) -> Checked<()> {
    let [key, value] = entry_types(ir, table);
    let fits = |text: Type, id: Type| text.dialect_name() == Some("tf_type.string") && id.int_width() == Some(64);
    let types = (!fits(key, value) && !fits(value, key)).then(|| TYPES.of((table, key, value)));
    let handle = table.table_handle(ir);
    let others = ir.users(handle).filter(|&user| !tf::TableAccess::is(ir, user));
    unless(
        types.into_iter().chain(others.map(|user| USER.of((table, user)).seeing(Evidence::Users(handle)))).collect(),
        (),
    )
}

fn legalize_table(rw: &mut Rewriter, table: tf::HashTableV2, id: i32) -> Option<PassResult> {
    let [key, value] = entry_types(rw, table);
    let handle = Type::tensor(&[1], tf::resource_type(&[]));
    let names = tfl::Hashtable::ATTR;
    let new = NewOp::new(tfl::Hashtable::NAME).results([handle]).attr(names.table_id, Attr::i32(id));
    let new = new.attr(names.key_dtype, Attr::of_type(key)).attr(names.value_dtype, Attr::of_type(value));
    let why = TABLE_LEGALIZED.of((table, key, value)).seeing(Evidence::Users(table.table_handle(rw)));
    Some(rw.rewrite(why, |edit| edit.replace_with_new(table.op(), new)).map(|_| ()))
}

fn legalize_access(rw: &mut Rewriter, op: Op) -> Option<PassResult> {
    let (handle, name) =
        (tf::TableAccess::wrap(op).table_handle(rw), ACCESSES.iter().find(|access| rw.is(op, access.0))?.1);
    if !tfl::Hashtable::defines(rw, handle) {
        // A table of TensorFlow's gets its turn later.
        if !tf::HashTableV2::defines(rw, handle) {
            rw.refuse(UNKNOWN_TABLE.of((op, handle)).seeing(Evidence::DefiningOp(handle)));
        }
        return None;
    }
    let new = NewOp::new(name).operands(rw.operands(op)).results(rw.result_types(op));
    let why = ACCESS_LEGALIZED.of((op, name)).seeing(Evidence::DefiningOp(handle));
    Some(rw.rewrite(why, |edit| edit.replace_with_new(op, new)).map(|_| ()))
}
