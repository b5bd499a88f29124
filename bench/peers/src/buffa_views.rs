//! buffa's views, which borrow from their input. Its users edit and read JSON with the owned messages.

use buffa::view::ViewEncode;
use harness::{Job, Row, Workload};
use serde::Serialize;

mod read {
    include!(concat!(env!("OUT_DIR"), "/read_views.rs"));
}

mod build {
    include!(concat!(env!("OUT_DIR"), "/build_views.rs"));
}

pub fn run(job: &Job) {
    macro_rules! rows {
        ($message:ident) => {
            rows(job, read::$message, build::$message)
        };
    }
    match job.workload() {
        Workload::Descriptor => rows!(google_protobuf_file_descriptor_set),
        Workload::OnnxGraph => rows!(onnx_model_proto),
        Workload::MesosUsage => rows!(mesos_resource_usage),
        Workload::MesosLimit => rows!(mesos_task_resource_limitation),
        Workload::TfSource => rows!(tensorflow_debugged_source_file),
        Workload::TfExample => rows!(tensorflow_example),
    }
}

fn rows<V, P>(job: &Job, read: fn(&V) -> u64, build: fn(&'static P) -> V)
where
    V: ViewEncode<'static> + Serialize,
    P: prost::Message + Default,
{
    let parse = |bytes| V::decode_view(bytes).unwrap();
    match job.row {
        Row::Parse | Row::Memory => job.run_parse(job.inputs(|bytes| bytes), |bytes| parse(*bytes)),
        Row::Read => job.run(job.inputs(|bytes| bytes), |bytes| read(&parse(*bytes)).to_le_bytes()),
        Row::Write | Row::Canonical => job.run(job.inputs(parse), |view| view.encode_to_vec()),
        Row::Build => job.run(plain::values(job).leak().iter().collect(), |values| build(values).encode_to_vec()),
        Row::Encode => {
            let mut sizes = buffa::SizeCache::new();
            let values = plain::values(job).leak().iter().collect();
            job.run_into_buffer(values, |values, out| build(values).encode_with_cache(&mut sizes, out));
        }
        Row::ToJson => job.run(job.inputs(|bytes| bytes), |bytes| serde_json::to_string(&parse(*bytes)).unwrap()),
        Row::Edit | Row::FromJson => job.unsupported(),
    }
}
