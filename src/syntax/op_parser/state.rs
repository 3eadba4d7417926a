//! The parts of an op, gathered while it is read.

use crate::ir::{
    Attr, AttrDef, AttrSpelling, Block, Dict, Ident, OPERAND_SEGMENT_SIZES, OpName, Region, Trait, Type, Value,
};
use smallvec::SmallVec;

pub struct OpState {
    pub name: OpName,
    pub at: Option<u32>,
    pub operands: SmallVec<[Value; 4]>,
    pub results: SmallVec<[Type; 2]>,
    pub successors: SmallVec<[Block; 2]>,
    pub regions: SmallVec<[Region; 2]>,
    pub location: Option<Attr>,
    /// Only for an unknown op.
    pub properties: Option<Attr>,
    dict: Dict,
    has_properties: bool,
    loose_attrs: SmallVec<[(Ident, Attr); 2]>,
}

impl OpState {
    #[inline]
    pub fn new(name: OpName, at: Option<u32>) -> Self {
        Self {
            name,
            at,
            operands: SmallVec::new(),
            results: SmallVec::new(),
            successors: SmallVec::new(),
            regions: SmallVec::new(),
            location: None,
            properties: None,
            dict: Dict::empty(),
            has_properties: false,
            loose_attrs: SmallVec::new(),
        }
    }

    pub fn set_attr(&mut self, name: &str, value: Attr) {
        self.push_attr(Ident::new(name), value);
    }

    #[inline]
    pub fn push_attr(&mut self, name: Ident, value: Attr) {
        self.loose_attrs.push((name, value));
    }

    pub fn replace_attrs(&mut self, attrs: Dict) {
        (self.dict, self.loose_attrs) = (attrs, SmallVec::new());
    }

    pub fn set_segment_sizes(&mut self, sizes: impl IntoIterator<Item = usize>) {
        let sizes: SmallVec<[i32; 8]> = sizes.into_iter().map(|size| size as i32).collect();
        self.set_attr(OPERAND_SEGMENT_SIZES, Attr::i32_array(&sizes));
    }

    /// Like MLIR, accepts the old spelling of the attribute, and takes a missing one as all zeros.
    #[inline]
    pub(super) fn supply_segment_sizes(&mut self) {
        const OLD_SPELLING: &str = "operand_segment_sizes";
        if !self.name.has_trait(Trait::AttrSizedOperands) || self.attr(OPERAND_SEGMENT_SIZES).is_some() {
            return;
        }
        match self.attr(OLD_SPELLING) {
            Some(sizes) => {
                self.replace_attrs(self.all_attrs().without(OLD_SPELLING));
                self.set_attr(OPERAND_SEGMENT_SIZES, sizes);
            }
            None => self.set_segment_sizes(self.name.def().into_iter().flat_map(|def| def.operands).map(|_| 0)),
        }
    }

    #[inline]
    pub fn add_dict(&mut self, dict: Dict) {
        if self.dict.is_empty() {
            self.dict = dict;
        } else {
            let is_new = |entry: &&(Ident, Attr)| !self.has_properties || self.dict.get(entry.0.as_str()).is_none();
            self.loose_attrs.extend(dict.entries().iter().filter(is_new).copied());
        }
    }

    /// As in MLIR, an attribute that comes later does not override a property.
    #[inline]
    pub(super) fn add_properties(&mut self, dict: Dict) {
        let declared = self.name.def().map_or(&[][..], |def| def.attrs);
        self.add_dict(declared.iter().filter(|attr| attr.is_native).fold(dict, with_enum_as_number));
        self.has_properties = true;
    }

    pub fn attr(&self, name: &str) -> Option<Attr> {
        let loose = self.loose_attrs.iter().rev().find(|entry| entry.0.as_str() == name);
        loose.map(|entry| entry.1).or_else(|| self.dict.get(name))
    }

    #[inline]
    pub fn all_attrs(&self) -> Dict {
        if self.loose_attrs.is_empty() {
            return self.dict;
        }
        Dict::new(self.name.defaults().entries().iter().chain(self.dict.entries()).chain(&self.loose_attrs).copied())
    }
}

/// A native enumeration may come as its dialect's attribute, as `#llvm.overflow<nsw>` does in bytecode.
fn with_enum_as_number(properties: Dict, def: &AttrDef) -> Dict {
    let AttrSpelling::NamedEnum(_, cases) = def.rule.spelling else { return properties };
    let number = |attr: Attr| attr.as_dialect(attr.dialect_name()?)?.first()?.as_i64();
    match properties.get(def.name).and_then(number) {
        Some(value) => properties.with(def.name, Attr::int_of(Type::int(cases.width), value)),
        None => properties,
    }
}
