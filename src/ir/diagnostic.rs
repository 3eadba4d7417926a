//! Errors, warnings and remarks, placed by byte offset in the source.

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Remark,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Byte offset in the source.
    pub at: u32,
    pub message: String,
}

impl Diagnostic {
    pub fn error(at: u32, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, at, message: message.into() }
    }
}
