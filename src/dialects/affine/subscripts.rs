//! The two ways to write a map with its operands: `#map(%i)[%n]`, and in place, as `[%i + symbol(%n)]`.

use crate::ir::{AffineExpr, AffineKind, AffineMap, Attr, Type, Value};
use crate::syntax::{AffineToken, OpParser, OpPrinter, OpState, Operand, Operands, PResult, affine_tokens};
use rustc_hash::FxHashMap;

/// The operands of expressions that are written in place, numbered as they are first met.
#[derive(Default)]
pub struct Inputs<'a> {
    /// The dimensions, and the symbols.
    operands: [Operands<'a>; 2],
    /// By name, result number and whether it is a symbol: its expression, and the last group that used it.
    known: FxHashMap<(&'a str, u32, bool), (AffineExpr, u32)>,
    group: u32,
}

impl<'a> Inputs<'a> {
    /// Within a group, a value stays a dimension or a symbol as it was first written.
    pub fn start_group(&mut self) {
        self.group += 1;
    }

    pub fn parse_expr(&mut self, parser: &mut OpParser<'a>) -> PResult<AffineExpr> {
        parser.affine_sum(&mut |parser| {
            if !parser.eat("symbol") {
                return Ok(self.input(parser.operand()?, false));
            }
            parser.expect("(")?;
            let operand = parser.operand()?;
            parser.expect(")").map(|()| self.input(operand, true))
        })
    }

    fn input(&mut self, operand: Operand<'a>, is_symbol: bool) -> AffineExpr {
        let key = |is_symbol| (operand.name, operand.member, is_symbol);
        if let Some(&(other, _)) = self.known.get(&key(!is_symbol)).filter(|known| known.1 == self.group) {
            return other;
        }
        let known = self.known.entry(key(is_symbol)).or_insert_with(|| {
            let operands = &mut self.operands[usize::from(is_symbol)];
            let kind = if is_symbol { AffineKind::Symbol } else { AffineKind::Dim };
            operands.push(operand);
            (AffineExpr::new(kind(operands.len() as u32 - 1)), 0)
        });
        known.1 = self.group;
        known.0
    }

    pub fn into_map(self, results: Vec<AffineExpr>) -> (Attr, Operands<'a>) {
        let [mut operands, symbols] = self.operands;
        let map = AffineMap { dims: operands.len() as u32, symbols: symbols.len() as u32, results: results.into() };
        operands.extend(symbols);
        (Attr::affine_map(map), operands)
    }
}

/// `%memref[expressions]`, until the memref's type is read.
pub struct Subscripted<'a> {
    memref: Operand<'a>,
    map: Attr,
    indices: Operands<'a>,
}

impl<'a> Subscripted<'a> {
    pub fn parse(parser: &mut OpParser<'a>) -> PResult<Self> {
        let (memref, mut inputs) = (parser.operand()?, Inputs::default());
        parser.expect("[")?;
        let results = parser.items_until("]", |parser| inputs.parse_expr(parser))?;
        let (map, indices) = inputs.into_map(results);
        Ok(Self { memref, map, indices })
    }

    pub fn add_to(&self, parser: &mut OpParser<'a>, state: &mut OpState, map_name: &str, ty: Type) -> PResult<()> {
        state.set_attr(map_name, self.map);
        parser.add_operands_of(state, &[self.memref], ty)?;
        parser.add_operands_of(state, &self.indices, Type::index())
    }
}

pub fn print_exprs(printer: &mut OpPrinter, map: &AffineMap, exprs: &[AffineExpr], operands: &[Value]) {
    let input = |printer: &mut OpPrinter, index: usize| printer.values(operands.get(index).copied());
    printer.separated(exprs, |printer, &expr| {
        affine_tokens(expr, &mut |token| match token {
            AffineToken::Text(text) => printer.write(text),
            AffineToken::Number(value) => printer.integer(value),
            AffineToken::Dim(index) => input(printer, index as usize),
            AffineToken::Symbol(index) => {
                printer.write("symbol(");
                input(printer, map.dims as usize + index as usize);
                printer.write(")");
            }
        })
    });
}

pub fn print_subscripted(
    printer: &mut OpPrinter,
    memref: Value,
    map: Option<&AffineMap>,
    indices: impl Iterator<Item = Value>,
) {
    printer.value(memref);
    printer.write("[");
    if let Some(map) = map {
        print_exprs(printer, map, &map.results, &indices.collect::<smallvec::SmallVec<[_; 8]>>());
    }
    printer.write("]");
}

/// `(dimensions)[symbols]`, as many as a map or set has. They become the op's next operands.
pub fn parse_arguments(parser: &mut OpParser, state: &mut OpState, dims: u32, symbols: u32) -> PResult<()> {
    let given_dims = parser.operands_between("(", ")")?;
    let given_symbols = if parser.peek() == b'[' { parser.operands_between("[", "]")? } else { Operands::new() };
    for (what, given, wanted) in [("dimension", given_dims, dims), ("symbol", given_symbols, symbols)] {
        if given.len() != wanted as usize {
            return Err(
                parser.invalid_op(state, format_args!("expects {wanted} {what} operands, but has {}", given.len()))
            );
        }
        parser.add_operands_of(state, &given, Type::index())?;
    }
    Ok(())
}

/// A map and its arguments.
pub fn parse_applied_map(parser: &mut OpParser, state: &mut OpState) -> PResult<Attr> {
    let (at, attr) = (parser.at(), parser.attr()?);
    let map = attr.as_affine_map().ok_or_else(|| parser.error_at(at, "expected an affine map"))?;
    parse_arguments(parser, state, map.dims, map.symbols).map(|()| attr)
}

/// A map or a set with this many dimensions, and its arguments.
pub fn print_applied(
    printer: &mut OpPrinter,
    attr: Attr,
    dims: u32,
    mut operands: impl ExactSizeIterator<Item = Value>,
) {
    printer.attr(attr);
    printer.write("(");
    printer.values(operands.by_ref().take(dims as usize));
    printer.write(")");
    if operands.len() > 0 {
        printer.write("[");
        printer.values(operands);
        printer.write("]");
    }
}
