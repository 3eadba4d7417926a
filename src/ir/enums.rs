//! Enumerations and sets of flags, which are integers with names.

use super::{AttrSpelling, Ir, Op};

#[derive(Clone, Copy)]
pub struct EnumDef {
    /// Of the integer attribute that holds a value.
    pub width: u32,
    pub cases: &'static [(&'static str, u64)],
    /// What stands between two flags. Empty unless cases can be combined.
    pub separator: &'static str,
    /// Whether a name for several flags together hides theirs.
    pub has_primary_groups: bool,
}

impl EnumDef {
    pub fn value_of(&self, word: &str) -> Option<u64> {
        self.cases.iter().find(|case| case.0 == word).map(|case| case.1)
    }

    /// The value of one name or, for flags, of several.
    pub fn read(&self, text: &str) -> Option<u64> {
        match self.separator.trim() {
            "" => self.value_of(text),
            separator => text.split(separator).try_fold(0, |bits, word| Some(bits | self.value_of(word.trim())?)),
        }
    }

    /// `None` if the value is none of the cases, or no combination of them.
    pub fn spell(&self, value: u64) -> Option<String> {
        if self.separator.is_empty() || value == 0 {
            let name = self.cases.iter().find(|case| case.1 == value).map(|case| case.0.to_owned());
            return name.or_else(|| (!self.separator.is_empty()).then(String::new));
        }
        let (groups, flags): (Vec<usize>, Vec<usize>) = (0..self.cases.len()).partition(|&index| self.is_hiding(index));
        let (mut shown, mut named, mut words) = (value, 0, Vec::new());
        for index in groups.into_iter().rev().chain(flags) {
            let (word, bits) = self.cases[index];
            if bits != 0 && shown & bits == bits {
                words.push(word);
                named |= bits;
                shown &= if self.is_hiding(index) { !bits } else { !0 };
            }
        }
        (named == value).then(|| words.join(self.separator))
    }

    /// Whether the case is a group that hides its flags. A second name for one flag of a larger group is a group too.
    fn is_hiding(&self, index: usize) -> bool {
        let bits = self.cases[index].1;
        let is_renamed = || self.cases[..index].iter().any(|case| case.1 == bits);
        let is_in_group = || self.cases.iter().any(|case| case.1 != bits && case.1 & bits == bits);
        self.has_primary_groups && (bits.count_ones() > 1 || (is_renamed() && is_in_group()))
    }
}

impl Ir {
    /// The name of the case that this integer attribute of a known op holds.
    pub fn case_name(&self, op: Op, attr_name: &str) -> Option<&'static str> {
        let declared = self.def(op)?.attrs.iter().find(|attr| attr.name == attr_name)?;
        let (AttrSpelling::Enum(enumeration), value) = (declared.rule.spelling, self.int_attr(op, attr_name)?) else {
            return None;
        };
        enumeration.cases.iter().find(|case| case.1 == value as u64).map(|case| case.0)
    }
}
