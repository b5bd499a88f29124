//! buffa's owned messages, with oneofs unboxed as prost's are.

use buffa::Message;
use harness::{EDITED, Job, Row, Workload};
use serde::{Serialize, de::DeserializeOwned};

use crate::types::google::protobuf::FileDescriptorSet;
use crate::types::{mesos, onnx, tensorflow};

mod read {
    include!(concat!(env!("OUT_DIR"), "/read_owned.rs"));
}

mod build {
    include!(concat!(env!("OUT_DIR"), "/build_owned.rs"));
}

pub fn run(job: &Job) {
    macro_rules! rows {
        ($message:ident, $edit:expr) => {
            rows(job, read::$message, build::$message, $edit)
        };
    }
    match job.workload() {
        Workload::Descriptor => rows!(google_protobuf_file_descriptor_set, edit_descriptor),
        Workload::OnnxGraph => rows!(onnx_model_proto, edit_model),
        Workload::MesosUsage => {
            rows!(mesos_resource_usage, |m| edit_resource(&mut m.executors[0].tasks[0].resources[0]))
        }
        Workload::MesosLimit => rows!(mesos_task_resource_limitation, |m| edit_resource(&mut m.resources[0])),
        Workload::TfSource => rows!(tensorflow_debugged_source_file, |m| m.host = EDITED.into()),
        Workload::TfExample => rows!(tensorflow_example, edit_example),
    }
}

fn rows<M, P>(job: &Job, read: fn(&M) -> u64, build: fn(&P) -> M, edit: fn(&mut M))
where
    M: Message + Serialize + DeserializeOwned,
    P: prost::Message + Default,
{
    let parse = |bytes: &[u8]| M::decode_from_slice(bytes).unwrap();
    match job.row {
        Row::Parse | Row::Memory => job.run_parse(job.inputs(|bytes| bytes), |bytes| parse(bytes)),
        Row::Read => job.run(job.inputs(|bytes| bytes), |bytes| read(&parse(bytes)).to_le_bytes()),
        Row::Write | Row::Canonical => job.run(job.inputs(parse), |m| m.encode_to_vec()),
        Row::Edit => job.run(job.inputs(parse), |m| {
            edit(m);
            m.encode_to_vec()
        }),
        Row::Build => job.run(plain::values(job), |values| build(values).encode_to_vec()),
        Row::Encode => job.unsupported(),
        Row::ToJson => job.run(job.inputs(|bytes| bytes), |bytes| serde_json::to_string(&parse(bytes)).unwrap()),
        Row::FromJson => job.run(job.json_inputs(), |json| serde_json::from_str::<M>(json).unwrap().encode_to_vec()),
    }
}

fn edit_descriptor(set: &mut FileDescriptorSet) {
    set.file[0].message_type[0].field[0].name = Some(EDITED.into());
}

fn edit_model(model: &mut onnx::ModelProto) {
    let ty = model.graph.get_or_insert_default().input[0].r#type.get_or_insert_default();
    if let Some(onnx::type_proto::Value::TensorType(tensor)) = &mut ty.value {
        tensor.shape.get_or_insert_default().dim[0].denotation = Some(EDITED.into());
    }
}

fn edit_resource(resource: &mut mesos::Resource) {
    resource.allocation_info.get_or_insert_default().role = Some(EDITED.into());
}

fn edit_example(example: &mut tensorflow::Example) {
    let list = tensorflow::BytesList { value: vec![EDITED.into()], ..Default::default() };
    example.features.get_or_insert_default().feature.entry("country".into()).or_default().kind = list.into();
}
