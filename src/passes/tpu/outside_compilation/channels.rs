//! The ops through which a host talks to its core.

use crate::dialects::tf::{self, string_type};
use crate::dialects::tf_device;
use crate::ir::{Attr, Dense, Ir, Op, Type, Value, View};
use crate::passes::tpu::attributes::COMPILE_DEVICE_TYPE;
use crate::rewrite::{At, Edit, NewOp};

const RECEIVE: [&str; 2] = [tf::XlaRecvAtHost::NAME, tf::XlaRecvAtHostV2::NAME];
const SEND: [&str; 2] = [tf::XlaSendFromHost::NAME, tf::XlaSendFromHostV2::NAME];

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
            is_replicated: tf_device::Replicate::enclosing(ir, cluster).is_some(),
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
        let key = NewOp::new(tf::PlaceholderProgramKey::NAME).results([Type::tensor(&[3], string_type())]);
        let mut address = vec![edit.create_value(at, key)];
        if self.is_replicated {
            let ty = Type::tensor(&[], Type::i64());
            let ordinal = match self.has_tpu {
                true => NewOp::new(tf::TPUDeviceOrdinalPlaceholder::NAME)
                    .attr(tf::TPUDeviceOrdinalPlaceholder::ATTR.logical_core, Attr::i64(core as i64)),
                false => {
                    NewOp::new(tf::Const::NAME).attr(tf::Const::ATTR.value, Attr::dense(Dense::from_i64s(ty, [0])))
                }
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
            false => NewOp::new(fixed).attr(tf::FixedHostTransfer::ATTR.device_ordinal, Attr::i64(0)),
        };
        if let Some(device_type) = ir.str_attr(self.cluster, COMPILE_DEVICE_TYPE) {
            new = new.attr(tf::HostTransfer::ATTR.device_type, Attr::string(device_type));
        }
        let new = new.operands(values.iter().chain(&self.address).copied());
        new.attr(tf::HostTransfer::ATTR.key, Attr::string(key)).attr("_xla_has_host_transfer", Attr::bool(true))
    }
}
