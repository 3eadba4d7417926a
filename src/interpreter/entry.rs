//! The function that a run starts in: finding it, passing plain data to it, and reading its results back.

use super::constants::from_int;
use super::memory::Origin;
use super::memref::elements_of;
use super::site::fits_shape;
use super::strided::show_shape;
use super::{Datum, Element, Machine, MemRef, Outcome, Tensor, cannot_run};
use crate::dialects::llvm::types::{as_array, fields, is_pointer};
use crate::ir::{Callable, Int, Ir, Op, Trait, Type, TypeKind};

/// The function of that name; or else `main`, or the only public function.
pub fn find_entry(ir: &Ir, name: Option<&str>) -> Result<Op, String> {
    let is_function = |op: Op| ir.has_trait(op, Trait::FunctionLike) && ir.body(op).is_some();
    let (mut functions, mut tables) = (Vec::new(), std::collections::VecDeque::from([ir.root()]));
    while let Some(op) = tables.pop_front() {
        if is_function(op) {
            functions.push(op);
        } else if ir.might_have_trait(op, Trait::SymbolTable) {
            tables.extend(ir.children(op));
        }
    }
    let name_of = |op: Op| ir.symbol_name(op).unwrap_or_default();
    let wanted = name.map_or("main", |name| name.trim_start_matches('@'));
    if let Some(&found) = functions.iter().find(|&&function| name_of(function) == wanted) {
        return Ok(found);
    }
    let is_wrapper = |op: Op| name_of(op).starts_with("_mlir_ciface_");
    let public: Vec<Op> =
        functions.iter().copied().filter(|&op| ir.visibility(op) == "public" && !is_wrapper(op)).collect();
    let listed = |ops: &[Op]| {
        let names: Vec<_> = ops.iter().take(8).map(|&op| format!("@{}", name_of(op))).collect();
        names.join(", ") + if ops.len() > 8 { ", …" } else { "" }
    };
    match (name, &public[..], &functions[..]) {
        (_, _, []) => Err("there is no function with a body to run".into()),
        (Some(_), ..) => Err(format!("there is no function @{wanted} with a body; there are {}", listed(&functions))),
        (None, &[only], _) | (None, [], &[only]) => Ok(only),
        (None, ..) => Err(format!("there is no @main, so name the function to run: {}", listed(&functions))),
    }
}

/// The types of a function's inputs and results.
pub fn signature(ir: &Ir, function: Op) -> Option<(Vec<Type>, Vec<Type>)> {
    (ir.interface::<Callable>(function).unwrap_or(&Callable::FUNCTION).signature)(ir, function)
}

/// The types of the fields of a tuple, a struct or an array.
pub fn field_type(ty: Type, index: usize) -> Option<Type> {
    match ty.kind() {
        TypeKind::Tuple(types) => types.get(index).copied(),
        TypeKind::Complex(part) => Some(*part),
        _ => as_array(ty).map(|array| array.0).or_else(|| fields(ty)?.get(index)?.as_type()),
    }
}

/// How many elements or fields `show` spells out.
const SHOWN: usize = 8;

impl Machine<'_> {
    /// The data as a value of this type. A memref or a pointer gets an allocation of its own.
    pub fn argument(&mut self, ty: Type, data: &Tensor) -> Outcome<Datum> {
        self.make_room(0)?;
        if is_pointer(ty) {
            return Ok(Datum::Bits(self.new_memref(data)?.aligned));
        }
        if let Some(held) = super::models::held_by_variable(ty) {
            return Ok(Datum::tuple(vec![held.map_or_else(|| Ok(data.clone().into()), |ty| self.argument(ty, data))?]));
        }
        if let (Some(width @ 65..), Element::Int { .. }, []) = (ty.int_width(), data.element(), data.shape()) {
            return Ok(from_int(Int::new(width, data.i64_at(0))));
        }
        let (element, lanes) = if ty.is_memref() { elements_of(ty)? } else { (Element::of(ty)?, Vec::new()) };
        let sizes = data.shape().strip_suffix(&lanes[..]).filter(|sizes| fits_shape(ty, sizes));
        match sizes {
            Some(sizes) if element.is_like(data.element()) && (ty.is_shaped() || sizes.is_empty()) => {
                Ok(match ty.kind() {
                    TypeKind::MemRef { .. } => {
                        let memref = self.allocate_memref(ty, sizes, Origin::Heap)?;
                        self.write_memref(&memref, data)?;
                        memref.into()
                    }
                    TypeKind::Tensor { .. } | TypeKind::Vector { .. } => data.with_element(element).into(),
                    _ => data.get(0),
                })
            }
            _ if data.shape().is_empty() => Err(cannot_run(format_args!("takes {ty}, not one {}", data.element()))),
            _ => Err(cannot_run(format_args!("takes {ty}, not {}x{}", show_shape(data.shape()), data.element()))),
        }
    }

    /// A number, or the present contents of a tensor, a vector or a memref, as plain data.
    pub fn read(&self, datum: &Datum, ty: Type) -> Outcome<Tensor> {
        match datum {
            Datum::Tensor(tensor) => Ok(Tensor::clone(tensor)),
            Datum::MemRef(memref) => self.read_memref(memref),
            _ if ty.is_shaped() => datum.lanes().cloned(),
            _ => Ok(Tensor::splat(Element::of(ty)?, &[], datum)),
        }
    }

    /// Any value in a few words.
    pub fn show(&self, datum: &Datum, ty: Type) -> String {
        let abridged = |count: usize, item: &dyn Fn(usize) -> String| {
            (0..count.min(SHOWN)).map(item).collect::<Vec<_>>().join(", ") + if count > SHOWN { ", …" } else { "" }
        };
        match datum {
            Datum::Poison => "poison".into(),
            Datum::Bits(address) if is_pointer(ty) => format!("{address:#x}"),
            Datum::Bits(bits) => Element::of(ty).unwrap_or(Element::I64).show(*bits),
            Datum::Wide(int) if ty.is_unsigned_int() => int.to_unsigned().to_string(),
            Datum::Wide(int) => int.to_signed().to_string(),
            Datum::Tensor(tensor) if tensor.shape().is_empty() => show_element(tensor, 0),
            Datum::Tensor(tensor) => format!("[{}]", abridged(tensor.len(), &|index| show_element(tensor, index))),
            Datum::MemRef(memref) => self.show_memref(memref, ty),
            Datum::Tuple(fields) => {
                let field = |index: usize| self.show(&fields[index], field_type(ty, index).unwrap_or(Type::i64()));
                format!("({})", abridged(fields.len(), &field))
            }
            Datum::Token => "token".into(),
            Datum::Function(function) => format!("@{}", self.ir.symbol_name(*function).unwrap_or_default()),
        }
    }

    /// Reads only as much as is shown.
    fn show_memref(&self, memref: &MemRef, ty: Type) -> String {
        let mut head = memref.clone();
        let mut wanted = SHOWN + 1;
        for size in head.view.sizes.iter_mut().rev() {
            *size = wanted.min(*size);
            wanted = wanted.div_ceil((*size).max(1));
        }
        self.read_memref(&head).map_or_else(|_| "unreadable".into(), |tensor| self.show(&tensor.into(), ty))
    }
}

pub fn show_element(tensor: &Tensor, index: usize) -> String {
    let part = |index: usize| tensor.element().show(tensor.bits(index));
    match tensor.element() {
        _ if tensor.is_poison(index) => "poison".into(),
        Element::Complex(_) => format!("({}, {})", part(2 * index), part(2 * index + 1)),
        _ => part(index),
    }
}

/// The elements within brackets for each dimension.
pub fn nested(shape: &[usize], [open, close]: [&str; 2], item: &mut dyn FnMut(usize) -> String) -> String {
    let mut text = open.repeat(shape.len());
    let mut index = vec![0; shape.len()];
    for position in 0..super::strided::count(shape) {
        text += &item(position);
        if super::strided::advance(&mut index, shape) {
            let ended = index.iter().rev().take_while(|&&at| at == 0).count();
            text.extend([&close.repeat(ended), ", ", &open.repeat(ended)]);
        }
    }
    text + &close.repeat(shape.len())
}
