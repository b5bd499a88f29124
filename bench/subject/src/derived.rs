//! A program's own structs, shaped like prost's, through `ToProto` and `FromProto`.

use harness::{Job, Row, Workload};
use wiretree::{Bytes, FromProto, ToProto};

use crate::buffers;

#[allow(clippy::all)]
mod shaped {
    include!(concat!(env!("OUT_DIR"), "/shaped.rs"));
}

pub fn run(job: &Job) {
    match job.workload() {
        Workload::Descriptor => rows::<shaped::GoogleProtobufFileDescriptorSet>(job),
        Workload::OnnxGraph => rows::<shaped::OnnxModelProto>(job),
        Workload::MesosUsage => rows::<shaped::MesosResourceUsage>(job),
        Workload::MesosLimit => rows::<shaped::MesosTaskResourceLimitation>(job),
        Workload::TfSource => rows::<shaped::TensorflowDebuggedSourceFile>(job),
        Workload::TfExample => rows::<shaped::TensorflowExample>(job),
    }
}

/// What is encoded has been decoded by the same function, so the check of that row covers both.
fn rows<T: ToProto + FromProto>(job: &Job) {
    let decode = |bytes: &Bytes| T::from_proto_bytes(bytes.clone()).unwrap();
    match job.row {
        Row::Parse => job.run_parse(buffers(job), decode),
        Row::Encode => {
            let values = buffers(job).iter().map(decode).collect();
            job.run_into_buffer(values, |value: &T, out| value.write_proto(out).unwrap());
        }
        _ => job.unsupported(),
    }
}
