//! Enumerations and sets of flags, which are integers with names.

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

/// The words as cases, each with its position.
pub const fn numbered<const N: usize>(words: &[&'static str]) -> [(&'static str, u64); N] {
    let (mut cases, mut index) = ([("", 0); N], 0);
    while index < N {
        cases[index] = (words[index], index as u64);
        index += 1;
    }
    cases
}

impl EnumDef {
    pub const fn plain(width: u32, cases: &'static [(&'static str, u64)]) -> Self {
        Self { width, cases, separator: "", has_primary_groups: false }
    }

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
        let is_hiding = |bits: u64| self.has_primary_groups && bits.count_ones() > 1;
        let groups = self.cases.iter().filter(|case| is_hiding(case.1));
        let (mut shown, mut named, mut words) = (value, 0, Vec::new());
        for &(word, bits) in groups.chain(self.cases.iter().filter(|case| !is_hiding(case.1))) {
            if bits != 0 && shown & bits == bits {
                words.push(word);
                named |= bits;
                shown &= if is_hiding(bits) { !bits } else { !0 };
            }
        }
        (named == value).then(|| words.join(self.separator))
    }
}
