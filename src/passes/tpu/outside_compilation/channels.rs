//! The ops through which a host talks to its core.

use crate::dialects::tf::string_type;
use crate::ir::{Attr, Dense, Ir, Op, Type, Value};
use crate::passes::tpu::attributes::COMPILE_DEVICE_TYPE;
use crate::passes::tpu::region_ops::REPLICATE;
use crate::rewrite::{At, Edit, NewOp};

const RECEIVE: [&str; 2] = ["tf._XlaRecvAtHost", "tf._XlaRecvAtHostV2"];
const SEND: [&str; 2] = ["tf._XlaSendFromHost", "tf._XlaSendFromHostV2"];
pub const DEVICE_ORDINAL: &str = "device_ordinal";

pub fn is_receive(ir: &Ir, op: Op) -> bool {
    RECEIVE.contains(&ir.name(op))
}

pub fn is_send_or_receive(ir: &Ir, op: Op) -> bool {
    is_receive(ir, op) || SEND.contains(&ir.name(op))
}

pub struct Channels {
    cluster: Op,
    has_tpu: bool,
    is_replicated: bool,
    /// What names the first core to its host: a program key and, in a replicate, a device number. Made on first use.
    pub address: Vec<Value>,
    count: usize,
}

impl Channels {
    pub fn new(ir: &Ir, cluster: Op, has_tpu: bool) -> Self {
        Self {
            cluster,
            has_tpu,
            is_replicated: ir.enclosing(cluster, REPLICATE).is_some(),
            address: Vec::new(),
            count: 0,
        }
    }

    /// The number that the next channel gets.
    pub fn next_number(&self) -> usize {
        self.count
    }

    pub fn open(&mut self, edit: &mut Edit) -> usize {
        if self.count == 0 {
            self.address = self.create_address(edit, At::Before(self.cluster), 0);
        }
        self.count += 1;
        self.count - 1
    }

    /// Placeholders, which a later pass fills in. `at` must be in front of an op.
    pub fn create_address(&self, edit: &mut Edit, at: At, core: usize) -> Vec<Value> {
        let key = NewOp::new("tf._XlaCompileMlirPlaceholderProgramKey").results([Type::tensor(&[3], string_type())]);
        let mut address = vec![edit.create_value(at, key)];
        if self.is_replicated {
            let ty = Type::tensor(&[], Type::i64());
            let ordinal = match self.has_tpu {
                true => NewOp::new("tf._TPUDeviceOrdinalPlaceholder").attr("logical_core", Attr::i64(core as i64)),
                false => NewOp::new("tf.Const").attr("value", Attr::dense(Dense::from_i64s(ty, [0]))),
            };
            address.push(edit.create_value(at, ordinal.results([ty])));
        }
        address
    }

    pub fn new_receive(&self, ir: &Ir, key: &str, values: &[Value]) -> NewOp {
        self.new_transfer(ir, RECEIVE, key, &[]).results(values.iter().map(|&value| ir.ty(value)))
    }

    pub fn new_send(&self, ir: &Ir, key: &str, values: &[Value]) -> NewOp {
        self.new_transfer(ir, SEND, key, values)
    }

    fn new_transfer(&self, ir: &Ir, [fixed, replicated]: [&'static str; 2], key: &str, values: &[Value]) -> NewOp {
        let mut new = match self.is_replicated {
            true => NewOp::new(replicated),
            false => NewOp::new(fixed).attr(DEVICE_ORDINAL, Attr::i64(0)),
        };
        if let Some(device_type) = ir.str_attr(self.cluster, COMPILE_DEVICE_TYPE) {
            new = new.attr("device_type", Attr::string(device_type));
        }
        let new = new.operands(values.iter().chain(&self.address).copied());
        new.attr("key", Attr::string(key)).attr("_xla_has_host_transfer", Attr::bool(true))
    }
}
