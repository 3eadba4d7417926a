//! Reads a call's `_quantization_method`, a protocol buffer in text form, as far as weights go.

/// How `weight_only_ptq` asks for the weight to be quantized.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeightMethod {
    PerTensor,
    /// Along this dimension, or else along the output channels.
    PerAxis(Option<i64>),
}

const WEIGHT_OPERAND: i64 = 1;
/// The method's own messages nest five deep.
const MAX_DEPTH: usize = 8;

#[derive(Default)]
struct Field<'a> {
    name: &'a str,
    scalar: &'a str,
    fields: Vec<Field<'a>>,
}

impl Field<'_> {
    fn get(&self, name: &str) -> Option<&Self> {
        self.fields.iter().find(|field| field.name == name)
    }

    fn int(&self, name: &str) -> Option<i64> {
        self.get(name)?.scalar.parse().ok()
    }
}

/// `None` if the text is malformed or names another method.
pub fn parse(text: &str) -> Option<WeightMethod> {
    let method = Field { fields: fields(&mut tokens(text), None, 0)?, ..Field::default() };
    let is_weight = |entry: &&Field| entry.name == "input_quantized_types" && entry.int("key") == Some(WEIGHT_OPERAND);
    let Some(entry) = method.get("weight_only_ptq")?.fields.iter().rfind(is_weight) else {
        return Some(WeightMethod::PerTensor);
    };
    let ty = |name| entry.get("value")?.get(name);
    Some(match ty("per_tensor") {
        Some(_) => WeightMethod::PerTensor,
        None => WeightMethod::PerAxis(ty("dimension_specs").and_then(|specs| specs.int("dimension"))),
    })
}

/// Words and brackets. Colons, commas and semicolons add nothing to them.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    const BRACKETS: [char; 4] = ['{', '}', '<', '>'];
    let code = text.lines().flat_map(|line| line.split('#').next());
    let words =
        code.flat_map(|line| line.split([' ', '\t', ':', ',', ';'])).flat_map(|word| word.split_inclusive(BRACKETS));
    let halves = words.flat_map(|word| <[&str; 2]>::from(word.split_at(word.trim_end_matches(BRACKETS).len())));
    halves.filter(|token| !token.is_empty())
}

fn fields<'a>(tokens: &mut dyn Iterator<Item = &'a str>, close: Option<&str>, depth: usize) -> Option<Vec<Field<'a>>> {
    let mut found = Vec::new();
    loop {
        let token = tokens.next();
        if token == close {
            return Some(found);
        }
        let name =
            token.filter(|name| depth < MAX_DEPTH && name.starts_with(|first: char| first.is_ascii_alphabetic()))?;
        found.push(match tokens.next()? {
            "{" => Field { name, scalar: "", fields: fields(tokens, Some("}"), depth + 1)? },
            "<" => Field { name, scalar: "", fields: fields(tokens, Some(">"), depth + 1)? },
            scalar => Field { name, scalar, fields: Vec::new() },
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_weights_entry() {
        let with = |entry: &str| parse(&format!("weight_only_ptq {{ input_quantized_types {{{entry}}} }}"));
        assert_eq!(parse("weight_only_ptq{}"), Some(WeightMethod::PerTensor));
        assert_eq!(with("key: 1 value: <per_tensor {}>"), Some(WeightMethod::PerTensor));
        assert_eq!(with("key: 0, value {dimension_specs {}}"), Some(WeightMethod::PerTensor));
        assert_eq!(with("key: 1, value {dimension_specs {}}"), Some(WeightMethod::PerAxis(None)));
        assert_eq!(with("key: 1, value {dimension_specs {dimension: 2}}"), Some(WeightMethod::PerAxis(Some(2))));
    }

    #[test]
    fn rejects_other_text() {
        for text in ["", "static_range_ptq {}", "weight_only_ptq {", "weight_only_ptq {}}", &"a{".repeat(100_000)] {
            assert_eq!(parse(text), None);
        }
    }
}
