//! The ops that create, read and update a buffer whose first dimension counts its elements.

use crate::dialects::tf::{self, constant, resource_type, subtypes};
use crate::ir::{Attr, DYNAMIC, Dense, Ir, Op, PassResult, Type, Value, View};
use crate::rewrite::{At, Edit, NewOp};

/// A size or an index is a vector of one element, as `tf.Slice` wants it.
pub fn size_type() -> Type {
    Type::tensor(&[1], Type::int(32))
}

pub fn variable_type(content: Type) -> Type {
    Type::tensor(&[], resource_type(&[content]))
}

/// The type of what a variable holds.
pub fn content_type(ir: &Ir, variable: Value) -> Type {
    subtypes(ir.ty(variable).element_or_self()).first().copied().unwrap_or(ir.ty(variable))
}

pub fn constant_ints(ir: &Ir, value: Value) -> Option<&'static Dense> {
    tf::Const::defining(ir, value)?.value(ir)?.as_dense().filter(|dense| dense.ty().element_or_self().is_int())
}

/// A buffer for as many elements as the constant `count` says.
pub fn buffer_type(ir: &Ir, op: Op, count: Value, element_shape: &[i64], element: Type) -> PassResult<Type> {
    let count = constant_ints(ir, count).and_then(|count| count.ints().next()?.to_i64());
    let count = count.ok_or_else(|| ir.op_error(op, "has an unknown max element count: it must be a constant"))?;
    ir.require(op, count >= -1 && element_shape.iter().all(|&size| size >= 0), "has a negative size")?;
    Ok(Type::tensor(&[&[if count < 0 { DYNAMIC } else { count }], element_shape].concat(), element))
}

/// The number of elements, and the shape of one.
pub fn dimensions(ty: Type) -> (i64, &'static [i64]) {
    ty.shape().and_then(<[i64]>::split_first).map_or((DYNAMIC, &[]), |(&count, rest)| (count, rest))
}

fn with_count(buffer: Type, count: i64) -> Type {
    Type::tensor(&[&[count], dimensions(buffer).1].concat(), buffer.element_or_self())
}

/// The first index, if the indices are constants that count up by one.
fn contiguous_start(ir: &Ir, indices: Value) -> Option<i64> {
    let mut indices = constant_ints(ir, indices)?.ints().map(|index| index.to_i64());
    let first = indices.next()??;
    (first >= 0 && indices.zip(1..).all(|(index, offset)| index == first.checked_add(offset))).then_some(first)
}

/// Creates ops in front of `before`.
pub struct Builder<'e, 'ir> {
    pub edit: &'e mut Edit<'ir>,
    pub before: Op,
}

impl Builder<'_, '_> {
    pub fn op(&mut self, name: &'static str, operands: &[Value], ty: Type) -> Value {
        self.edit
            .create_value(At::Before(self.before), NewOp::new(name).operands(operands.iter().copied()).results([ty]))
    }

    pub fn constant(&mut self, value: Dense) -> Value {
        self.edit.create_value(At::Before(self.before), constant(Attr::dense(value)))
    }

    pub fn scalar(&mut self, value: i64) -> Value {
        self.constant(Dense::from_i64s(Type::tensor(&[], Type::int(32)), [value]))
    }

    pub fn vector(&mut self, values: &[i64]) -> Value {
        self.vector_of(Type::int(32), values)
    }

    pub fn vector_of(&mut self, element: Type, values: &[i64]) -> Value {
        let ty = Type::tensor(&[values.len() as i64], element);
        self.constant(Dense::from_i64s(ty, values.iter().map(|&value| if value == DYNAMIC { -1 } else { value })))
    }

    fn shape_of(&mut self, ty: Type) -> Value {
        self.vector(ty.shape().unwrap_or_default())
    }

    pub fn reshape(&mut self, value: Value, ty: Type) -> Value {
        let shape = self.shape_of(ty);
        self.op(tf::Reshape::NAME, &[value, shape], ty)
    }

    pub fn zeros(&mut self, ty: Type) -> Value {
        let mut zero = self.scalar(0);
        if ty.element_or_self() != Type::int(32) {
            zero = self.op(tf::Cast::NAME, &[zero], Type::tensor(&[], ty.element_or_self()));
        }
        let shape = self.shape_of(ty);
        self.op(tf::BroadcastTo::NAME, &[zero, shape], ty)
    }

    /// `name` is `tf.AddV2` or `tf.Sub`.
    pub fn step_size(&mut self, name: &'static str, size: Value) -> Value {
        let one = self.vector(&[1]);
        self.op(name, &[size, one], self.edit.ty(size))
    }

    pub fn variable(&mut self, content: Type) -> Value {
        self.op(tf::MlirLocalVarOp::NAME, &[], variable_type(content))
    }

    /// A second variable like this one, full of zeros.
    pub fn gradient_variable(&mut self, like: Value) -> Value {
        let content = content_type(self.edit, like);
        let variable = self.variable(content);
        let zeros = self.zeros(content);
        self.write(variable, zeros);
        variable
    }

    pub fn read(&mut self, variable: Value) -> Value {
        self.op(tf::ReadVariableOp::NAME, &[variable], content_type(self.edit, variable))
    }

    pub fn write(&mut self, variable: Value, value: Value) {
        self.edit.create(At::Before(self.before), NewOp::new(tf::AssignVariableOp::NAME).operands([variable, value]));
    }

    /// The coordinates at which an element starts.
    fn corner(&mut self, buffer: Value, index: Value) -> Value {
        let inner_rank = dimensions(self.edit.ty(buffer)).1.len();
        if inner_rank == 0 {
            return index;
        }
        let (zeros, axis) = (self.vector(&vec![0; inner_rank]), self.scalar(0));
        self.op(
            tf::ConcatV2::NAME,
            &[index, zeros, axis],
            Type::tensor(&[inner_rank as i64 + 1], self.edit.ty(index).element_or_self()),
        )
    }

    fn slice(&mut self, value: Value, corner: Value, ty: Type) -> Value {
        let sizes = self.shape_of(ty);
        self.op(tf::Slice::NAME, &[value, corner, sizes], ty)
    }

    /// An element, with a leading dimension of one.
    pub fn row(&mut self, buffer: Value, index: Value) -> Value {
        let corner = self.corner(buffer, index);
        self.slice(buffer, corner, with_count(self.edit.ty(buffer), 1))
    }

    pub fn element(&mut self, buffer: Value, index: Value) -> Value {
        let (row, ty) = (self.row(buffer, index), self.edit.ty(buffer));
        self.reshape(row, Type::tensor(dimensions(ty).1, ty.element_or_self()))
    }

    /// Gives the buffer with one element or row replaced.
    pub fn with_element(&mut self, buffer: Value, index: Value, element: Value) -> Value {
        let row_type = with_count(self.edit.ty(buffer), 1);
        let row = if self.edit.ty(element) == row_type { element } else { self.reshape(element, row_type) };
        let corner = self.corner(buffer, index);
        self.op(tf::XlaDynamicUpdateSlice::NAME, &[buffer, row, corner], self.edit.ty(buffer))
    }

    pub fn sum(&mut self, first: Value, second: Value) -> Value {
        let ty = self.edit.ty(first);
        self.op(if ty.element_or_self().is_i1() { tf::LogicalOr::NAME } else { tf::AddV2::NAME }, &[first, second], ty)
    }

    /// As many rows as `ty` has, from a constant row on.
    fn rows_from(&mut self, value: Value, start: i64, ty: Type) -> Value {
        let corner = self.vector(&[&[start], &vec![0; dimensions(ty).1.len()][..]].concat());
        self.slice(value, corner, ty)
    }

    pub fn gather(&mut self, buffer: Value, indices: Value) -> Value {
        let ty = with_count(self.edit.ty(buffer), dimensions(self.edit.ty(indices)).0);
        if let Some(start) = contiguous_start(self.edit, indices) {
            return self.rows_from(buffer, start, ty);
        }
        let axis = self.scalar(0);
        self.op(tf::GatherV2::NAME, &[buffer, indices, axis], ty)
    }

    /// Gives the buffer with each update added at its index. Indices may repeat, so the rows go one by one.
    pub fn scatter_sum(&mut self, mut buffer: Value, indices: Value, updates: Value) -> Value {
        if covers_buffer(self.edit, self.edit.ty(buffer), indices, updates) {
            return self.sum(buffer, updates);
        }
        let row_type = with_count(self.edit.ty(buffer), 1);
        let row_sizes = self.shape_of(row_type);
        for position in 0..dimensions(self.edit.ty(updates)).0 {
            let index = self.rows_from(indices, position, size_type());
            let old = self.row(buffer, index);
            let corner = self.vector(&[&[position], &vec![0; dimensions(row_type).1.len()][..]].concat());
            let update = self.op(tf::Slice::NAME, &[updates, corner, row_sizes], row_type);
            let sum = self.sum(old, update);
            buffer = self.with_element(buffer, index, sum);
        }
        buffer
    }
}

/// Whether a scatter updates every element once, in order.
pub fn covers_buffer(ir: &Ir, buffer: Type, indices: Value, updates: Value) -> bool {
    buffer == ir.ty(updates) && contiguous_start(ir, indices) == Some(0)
}
