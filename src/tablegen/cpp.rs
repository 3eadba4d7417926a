//! Takes apart the short C++ expressions in records. It knows calls, casts and brackets, and nothing else.

/// Without blanks, but for those in strings.
pub fn squeezed(code: &str) -> String {
    let pieces = code.split('"').enumerate();
    let squeeze = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.split_whitespace().collect(),
        _ => piece.to_owned(),
    };
    pieces.map(squeeze).collect::<Vec<_>>().join("\"")
}

/// `Name` of `::outer::Name`.
pub fn unqualified(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path).trim()
}

/// The pieces between those separators that stand outside all brackets.
pub fn split_outside<'a>(code: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, byte) in code.bytes().enumerate() {
        match byte {
            b'(' | b'{' | b'[' => depth += 1,
            b')' | b'}' | b']' => depth -= 1,
            _ if depth == 0 && at >= start && code.as_bytes()[at..].starts_with(separator.as_bytes()) => {
                pieces.push(&code[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    pieces.push(&code[start..]);
    pieces
}

/// What stands in front of the last pair of parentheses, which must end the code, and what stands in it.
pub fn split_call(code: &str) -> Option<(&str, &str)> {
    let inside = code.strip_suffix(')')?;
    let mut depth = 0;
    let open = inside.bytes().rposition(|byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth < 0
    })?;
    Some((&inside[..open], &inside[open + 1..]))
}

pub fn unwrapped(mut code: &str) -> &str {
    while let Some(("", inside)) = split_call(code) {
        code = inside;
    }
    code
}

/// `name` and `arguments` of `name<arguments>`.
pub fn split_template(code: &str) -> Option<(&str, &str)> {
    let (name, arguments) = code.strip_suffix('>')?.split_once('<')?;
    Some((unqualified(name), arguments))
}

/// One call on the way from `$_self` to a value.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// Without a namespace, but with any template arguments.
    pub name: &'a str,
    pub is_method: bool,
    /// But for the value that it is called on.
    pub arguments: &'a str,
}

/// The calls of `f($_self.g()).h(1)`, innermost first and without casts. `None` for any other shape.
pub fn calls_on_self(code: &str) -> Option<Vec<Call<'_>>> {
    let (mut calls, mut rest) = (Vec::new(), unwrapped(code));
    while rest != "$_self" {
        let (callee, arguments) = split_call(rest)?;
        let (call, subject) = match split_outside(callee, ".")[..] {
            [function] => (Call { name: function, is_method: false, arguments: "" }, arguments),
            [.., name] => (Call { name, is_method: true, arguments }, &callee[..callee.len() - name.len() - 1]),
            [] => return None,
        };
        let head = call.name.split('<').next().unwrap_or_default();
        if !head.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_:".contains(&byte)) {
            return None;
        }
        if !matches!(unqualified(head), "cast" | "dyn_cast") {
            calls.push(Call { name: &call.name[head.len() - unqualified(head).len()..], ..call });
        }
        rest = unwrapped(subject);
    }
    calls.reverse();
    Some(calls)
}

/// An integer literal, perhaps within casts.
pub fn integer(mut code: &str) -> Option<i64> {
    while let Some((_, inside)) = split_call(code).filter(|call| call.0.is_empty() || call.0.contains("_cast<")) {
        code = inside;
    }
    code.trim_end_matches(['u', 'U', 'l', 'L']).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(code: &str) -> Option<Vec<&str>> {
        Some(calls_on_self(code)?.iter().map(|call| call.name).collect())
    }

    #[test]
    fn calls_come_innermost_first_and_casts_drop_out() {
        let code = "::ns::widen(::llvm::cast<::mlir::ShapedType>($_self).getElementType()).isInteger(8)";
        assert_eq!(names(code), Some(vec!["getElementType", "widen", "isInteger"]));
        assert_eq!(names("(::llvm::isa<::a::B,::a::C>($_self))"), Some(vec!["isa<::a::B,::a::C>"]));
        assert_eq!(names("same($_self,other)"), None);
        assert_eq!(names("$_self.a()+f($_self)"), None);
    }
}
