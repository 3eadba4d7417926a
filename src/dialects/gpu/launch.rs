//! `gpu.launch`, whose body is the kernel.
//!
//! The body's arguments come in threes: the block's id, the thread's id, the grid's size and the block's size; with
//! clusters, the cluster's id and size too. The declared buffers follow.

use super::attributions::{WORKGROUP_COUNT, parse_attributions, print_attributions, verify_attributions};
use super::directives::{parse_dependencies, print_dependencies, token_type};
use super::views::{AnyLaunch, Func, Launch, Terminator};
use crate::ir::*;
use crate::syntax::{Argument, CustomSyntax, OpParser, OpPrinter, OpState, Operands, PResult, RegionStyle};

pub const SYNTAX: CustomSyntax = CustomSyntax { op: Launch::NAME, parse, print };
pub static OPS: &[OpDef] = &[OpDef { name: Launch::NAME, verify: Some(verify), ..OpDef::DEFAULT }];

const NAME_CLAUSES: [&str; 2] = [Launch::ATTR.module, Launch::ATTR.function];

/// `(%x, %y, %z) in (%size_x = %operand, …)`.
#[derive(Default)]
struct Level<'a> {
    ids: Vec<Argument<'a>>,
    sizes: Vec<Argument<'a>>,
    operands: Operands<'a>,
}

fn parse_level<'a>(parser: &mut OpParser<'a>, word: &str) -> PResult<Level<'a>> {
    let at = parser.at();
    parser.expect(word)?;
    parser.expect("(")?;
    let ids = parser.items_until(")", |parser| parser.argument_name(Type::index()))?;
    parser.expect("in")?;
    let (mut sizes, operands) = parser.assignments()?;
    sizes.iter_mut().for_each(|size| size.ty = Type::index());
    if ids.len() != 3 || sizes.len() != 3 {
        return Err(parser.error_at(at, format!("'{word}' expects 3 ids and 3 sizes")));
    }
    Ok(Level { ids, sizes, operands })
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> PResult<()> {
    let (token, dependencies) = parse_dependencies(parser)?;
    state.results.extend(token);
    parser.add_operands_of(state, &dependencies, token_type())?;
    let has_clusters = parser.is_at("clusters");
    let clusters = if has_clusters { parse_level(parser, "clusters")? } else { Level::default() };
    let (blocks, threads) = (parse_level(parser, "blocks")?, parse_level(parser, "threads")?);
    for level in [&blocks, &threads, &clusters] {
        parser.add_operands_of(state, &level.operands, Type::index())?;
    }
    let has_shared_bytes = parser.eat("dynamic_shared_memory_size");
    if has_shared_bytes {
        let bytes = parser.operand()?;
        parser.add_operands_of(state, &[bytes], Type::i32())?;
    }
    let cluster = usize::from(has_clusters);
    state.set_segment_sizes([dependencies.len(), 1, 1, 1, 1, 1, 1, cluster, cluster, cluster, has_shared_bytes.into()]);
    for name in NAME_CLAUSES {
        if parser.eat(name) {
            parser.expect("(")?;
            state.set_attr(name, parser.attr()?);
            parser.expect(")")?;
        }
    }
    let buffers = parse_attributions(parser, state)?;
    let arguments =
        [blocks.ids, threads.ids, blocks.sizes, threads.sizes, clusters.ids, clusters.sizes, buffers].concat();
    state.regions.push(parser.region(&arguments)?);
    parser.attr_dict(state)
}

fn cluster_sizes(ir: &Ir, op: Op) -> Vec<Value> {
    let launch = AnyLaunch::wrap(op);
    [launch.cluster_x(ir), launch.cluster_y(ir), launch.cluster_z(ir)].into_iter().flatten().collect()
}

/// How many of the body's arguments are ids and sizes.
fn leading_count(ir: &Ir, op: Op) -> usize {
    12 + 2 * cluster_sizes(ir, op).len()
}

fn print(printer: &mut OpPrinter, op: Op) {
    let (ir, launch) = (printer.ir, AnyLaunch::wrap(op));
    let dependencies: Vec<Value> = launch.dependencies(ir).collect();
    if launch.token(ir).is_some() || !dependencies.is_empty() {
        printer.write(" ");
        print_dependencies(printer, launch.token(ir).is_some(), &dependencies);
    }
    let triples: Vec<&[Value]> = ir.body(op).map_or(&[][..], |body| ir.arguments(body)).chunks(3).collect();
    let levels = [
        ("clusters", 4, 5, cluster_sizes(ir, op)),
        ("blocks", 0, 2, vec![launch.grid_x(ir), launch.grid_y(ir), launch.grid_z(ir)]),
        ("threads", 1, 3, vec![launch.block_x(ir), launch.block_y(ir), launch.block_z(ir)]),
    ];
    for (word, ids, sizes, operands) in levels.into_iter().filter(|level| !level.3.is_empty()) {
        let [ids, sizes] = [ids, sizes].map(|triple: usize| triples.get(triple).copied().unwrap_or_default());
        printer.out.extend([" ", word, "("]);
        printer.separated(ids, |printer, &id| printer.argument_name(id));
        printer.write(") in (");
        printer.assignments(sizes, operands);
        printer.write(")");
    }
    if let Some(bytes) = launch.shared_bytes(ir) {
        printer.write(" dynamic_shared_memory_size ");
        printer.value(bytes);
    }
    for (name, symbol) in NAME_CLAUSES.into_iter().filter_map(|name| Some((name, ir.attr(op, name)?))) {
        printer.out.extend([" ", name, "("]);
        printer.attr(symbol);
        printer.write(")");
    }
    print_attributions(printer, op, leading_count(ir, op));
    printer.write(" ");
    printer.region(Launch::wrap(op).body(ir), RegionStyle::BODY);
    let buffers = [WORKGROUP_COUNT, Func::ATTR.workgroup_attrs, Func::ATTR.private_attrs];
    printer.attr_dict(op, &[&[OPERAND_SEGMENT_SIZES][..], &NAME_CLAUSES, &buffers].concat());
}

pub fn verify_cluster(ir: &Ir, op: Op) -> PassResult {
    let sizes = cluster_sizes(ir, op);
    ir.require(op, matches!(sizes.len(), 0 | 3), "cluster size must be all present")?;
    let are_alike = sizes.iter().all(|&size| ir.ty(size) == ir.ty(sizes[0]));
    ir.require(op, are_alike, "expects types of the cluster dimensions must be the same")
}

fn verify(ir: &Ir, op: Op) -> PassResult {
    verify_cluster(ir, op)?;
    verify_attributions(ir, op, leading_count(ir, op))?;
    for last in ir.blocks(Launch::wrap(op).body(ir)).filter_map(|block| ir.last_op(block)) {
        if ir.successor_count(last) == 0 && ir.written_name(last) != Terminator::NAME {
            return Err(ir.error(last, format_args!("expected '{}' or a terminator with successors", Terminator::NAME)));
        }
    }
    Ok(())
}
