//! The operations that workers time, and the data they time them on.

macro_rules! named {
    ($(#[$about:meta])* $Type:ident { $($(#[$doc:meta])* $Variant:ident = $name:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $Type {
            $($(#[$doc])* $Variant,)*
        }

        impl $Type {
            pub const ALL: &[Self] = &[$(Self::$Variant),*];

            /// The name in arguments, files and tables.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$Variant => $name,)*
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|it| it.name() == name)
            }
        }
    };
}

named! {
    /// What is done to each message. Whatever it allocates is also freed on the clock.
    Row {
        /// Parse it.
        Parse = "parse",
        /// Parse it and add up every field.
        Read = "read",
        /// Write the parsed message to a new vector.
        Write = "write",
        /// The same, encoding every field afresh.
        Canonical = "canonical",
        /// Change one deep field of the parsed message, and write it.
        Edit = "edit",
        /// Build it from borrowed plain structs, and write it.
        Build = "build",
        /// Encode it from borrowed plain structs into a buffer that is used again.
        Encode = "encode",
        /// Parse it and print it as ProtoJSON.
        ToJson = "to-json",
        /// Parse its ProtoJSON and write it as binary.
        FromJson = "from-json",
        /// Parse it and keep it. This row is not timed.
        Memory = "memory",
    }
}

named! {
    /// A list of messages whose type has generated code, made by `workloads/make_schemas.py`.
    Workload {
        Descriptor = "descriptor",
        OnnxGraph = "onnx_graph",
        MesosUsage = "mesos_usage",
        MesosLimit = "mesos_limit",
        TfSource = "tf_source",
        TfExample = "tf_example",
    }
}

impl Workload {
    /// The full name of the messages' type.
    pub fn root(self) -> &'static str {
        str::from_utf8(crate::load(&format!("{}.type", self.name()))).expect("a name")
    }

    /// The fields that lead to the edit, for reflection. A list is entered at its first item, and a map at `country`.
    pub fn edited_path(self) -> &'static [&'static str] {
        match self {
            Self::Descriptor => &["file", "message_type", "field", "name"],
            Self::OnnxGraph => &["graph", "input", "type", "tensor_type", "shape", "dim", "denotation"],
            Self::MesosUsage => &["executors", "tasks", "resources", "allocation_info", "role"],
            Self::MesosLimit => &["resources", "allocation_info", "role"],
            Self::TfSource => &["host"],
            Self::TfExample => &["features", "feature", "bytes_list", "value"],
        }
    }
}
