//! Device names, such as `/job:worker/replica:0/task:1/device:TPU:3`.

use crate::ir::Attr;
use std::fmt;

/// A part that is left out, or given as `*`, is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DeviceName {
    pub job: Option<&'static str>,
    pub replica: Option<u32>,
    pub task: Option<u32>,
    pub kind: Option<&'static str>,
    pub id: Option<u32>,
}

impl DeviceName {
    pub fn parse(text: &'static str) -> Option<Self> {
        let mut name = Self::default();
        if text.is_empty() || text == "/" {
            return Some(name);
        }
        for part in text.strip_prefix('/')?.split('/') {
            match part.split_once(':')? {
                ("job", job) => name.job = unless_star(job, word)?,
                ("replica", replica) => name.replica = unless_star(replica, number)?,
                ("task", task) => name.task = unless_star(task, number)?,
                ("device", device) => {
                    let (kind, id) = device.split_once(':').unwrap_or((device, "*"));
                    (name.kind, name.id) = (unless_star(kind, word)?, unless_star(id, number)?);
                }
                ("cpu" | "CPU", id) => (name.kind, name.id) = (Some("CPU"), unless_star(id, number)?),
                ("gpu" | "GPU", id) => (name.kind, name.id) = (Some("GPU"), unless_star(id, number)?),
                _ => return None,
            }
        }
        Some(name)
    }

    pub fn from_attr(attr: Attr) -> Option<Self> {
        Self::parse(attr.as_str()?)
    }

    pub fn to_attr(self) -> Attr {
        Attr::string(&self.to_string())
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind == Some(kind)
    }

    /// The first CPU of the same task.
    pub fn host(self) -> Self {
        Self { kind: Some("CPU"), id: Some(0), ..self }
    }

    /// The core's number, if the name pins an op to one core of each replica.
    pub fn replicated_core(self) -> Option<u32> {
        self.is("TPU_REPLICATED_CORE").then_some(self.id.unwrap_or(0))
    }
}

fn unless_star<T>(text: &'static str, parse: fn(&'static str) -> Option<T>) -> Option<Option<T>> {
    if text == "*" { Some(None) } else { parse(text).map(Some) }
}

fn word(text: &'static str) -> Option<&'static str> {
    let starts_well = text.starts_with(|c: char| c.is_ascii_alphabetic());
    (starts_well && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')).then_some(text)
}

fn number(text: &'static str) -> Option<u32> {
    if text.starts_with('+') { None } else { text.parse().ok() }
}

impl fmt::Display for DeviceName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.job.map_or(Ok(()), |job| write!(f, "/job:{job}"))?;
        self.replica.map_or(Ok(()), |replica| write!(f, "/replica:{replica}"))?;
        self.task.map_or(Ok(()), |task| write!(f, "/task:{task}"))?;
        match (self.kind, self.id) {
            (Some(kind), Some(id)) => write!(f, "/device:{kind}:{id}"),
            (Some(kind), None) => write!(f, "/device:{kind}:*"),
            (None, _) => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::DeviceName;

    #[test]
    fn names_print_in_their_full_spelling() {
        for (text, full) in [
            ("/job:w_1/replica:0/task:2/device:TPU:3", "/job:w_1/replica:0/task:2/device:TPU:3"),
            ("/task:1/job:*/cpu:0", "/task:1/device:CPU:0"),
            ("/device:TPU_SYSTEM", "/device:TPU_SYSTEM:*"),
            ("/", ""),
        ] {
            assert_eq!(DeviceName::parse(text).map(|name| name.to_string()).as_deref(), Some(full));
        }
    }

    #[test]
    fn malformed_names_are_refused() {
        for text in ["TPU_REPLICATED_CORE_0", "/job:1st", "/task:x", "/task:+1", "/tpu:0", "/job:a/", "/device:CPU:"] {
            assert_eq!(DeviceName::parse(text), None, "{text}");
        }
    }
}
