//! The Mesos 1.11 schema, from the `mesos.interface` wheel.

use anyhow::Result;

use crate::python;

/// The wheel holds no .proto text, and its code is for Python 2, so the descriptor is read out of the source.
const EXTRACT: &str = r#"
import ast, sys, zipfile
from google.protobuf.descriptor_pb2 import FileDescriptorSet

source = ast.parse(zipfile.ZipFile(sys.argv[1]).read("mesos/interface/mesos_pb2.py"))
keyword = next(n for n in ast.walk(source) if isinstance(n, ast.keyword) and n.arg == "serialized_pb")
literal = next(n for n in ast.walk(keyword) if isinstance(n, ast.Constant)).value
files = FileDescriptorSet()
files.file.add().ParseFromString(literal if isinstance(literal, bytes) else literal.encode("latin1"))
sys.stdout.buffer.write(files.SerializeToString())
"#;

/// A `FileDescriptorSet` of the whole of upstream's `mesos.proto`.
pub fn descriptor_set() -> Result<Vec<u8>> {
    let arguments = ["--python-version", "2.7", "--only-binary", ":all:", "mesos.interface==1.11.0"];
    let wheel = python::download("mesos-interface", &arguments)?;
    crate::output(python::protobuf()?.script(EXTRACT).arg(wheel))
}
