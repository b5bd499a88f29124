//! JSON and the text format.

mod both;
mod edit;
mod json;
mod paths;
#[cfg(feature = "serde")]
mod serde;
mod text;

use std::sync::LazyLock;

use wiretree::reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};

static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let files = [("depot.proto", include_str!("depot.proto")), ("legacy.proto", include_str!("legacy.proto"))];
    let compiled = wiretree_compiler::Compiler::new().resolver(files).compile(files.map(|(name, _)| name)).unwrap();
    DescriptorPool::from_files(compiled.descriptor_set().file()).unwrap()
});

fn ty(name: &str) -> MessageDescriptor {
    POOL.message(name).unwrap()
}

fn from_bytes(name: &str, bytes: &[u8]) -> DynamicMessage {
    DynamicMessage::parse_slice(&ty(name), bytes).unwrap()
}

fn from_text(name: &str, text: &str) -> DynamicMessage {
    wiretree::text::parse_dynamic(&ty(name), text).unwrap()
}

const ORDER_TEXT: &str = r#"order_id: 9007199254740993
note: "Köln \"5\"\n"
label: "\373\377"
kind: KIND_PARCEL
counts: -1
counts: 2
parts {
}
by_name {
  key: "a"
  value {
    cash: false
  }
}
kinds {
  key: -2
  value: 7
}
kinds {
  key: 1
  value: KIND_UNSPECIFIED
}
serial: 0
extra {
  [type.googleapis.com/depot.Tilt] {
    x: 0.1
    y: 1e+100
  }
}
placed {
  seconds: 86400
  nanos: 5000000
}
wait {
  nanos: -1000
}
mask {
  paths: "order_id"
  paths: "next.by_name"
}
free {
  list_value {
    values {
      number_value: 3
    }
    values {
      null_value: NULL_VALUE
    }
  }
}
limit {
}
"#;

const ORDER_JSON: &str = concat!(
    r#"{"orderId":"9007199254740993","note":"Köln \"5\"\n","label":"+/8=","kind":"KIND_PARCEL","counts":[-1,2],"#,
    r#""parts":[{}],"byName":{"a":{"cash":false}},"kinds":{"-2":7,"1":"KIND_UNSPECIFIED"},"S/N":"0","#,
    r#""extra":{"@type":"type.googleapis.com/depot.Tilt","x":0.1,"y":1e+100},"placed":"1970-01-02T00:00:00.005Z","#,
    r#""wait":"-0.000001s","mask":"orderId,next.byName","free":[3,null],"limit":"0"}"#
);
