//! prost, as it is configured by default.

use harness::{EDITED, Job, Row, Workload};
use plain::google::protobuf::FileDescriptorSet;
use plain::{mesos, onnx, tensorflow};
use prost::Message;

mod read {
    include!(concat!(env!("OUT_DIR"), "/read_prost.rs"));
}

pub fn run(job: &Job) {
    match job.workload() {
        Workload::Descriptor => rows(job, read::google_protobuf_file_descriptor_set, edit_descriptor),
        Workload::OnnxGraph => rows(job, read::onnx_model_proto, edit_model),
        Workload::MesosUsage => {
            rows(job, read::mesos_resource_usage, |m| edit_resource(&mut m.executors[0].tasks[0].resources[0]));
        }
        Workload::MesosLimit => rows(job, read::mesos_task_resource_limitation, |m| edit_resource(&mut m.resources[0])),
        Workload::TfSource => rows(job, read::tensorflow_debugged_source_file, |m| m.host = EDITED.into()),
        Workload::TfExample => rows(job, read::tensorflow_example, edit_example),
    }
}

fn rows<M: Message + Default + Clone>(job: &Job, read: fn(&M) -> u64, edit: fn(&mut M)) {
    let parse = |bytes: &[u8]| M::decode(bytes).unwrap();
    match job.row {
        Row::Parse | Row::Memory => job.run_parse(job.inputs(|bytes| bytes), |bytes| parse(bytes)),
        Row::Read => job.run(job.inputs(|bytes| bytes), |bytes| read(&parse(bytes)).to_le_bytes()),
        Row::Write | Row::Canonical => job.run(job.inputs(parse), |m| m.encode_to_vec()),
        Row::Edit => job.run(job.inputs(parse), |m| {
            edit(m);
            m.encode_to_vec()
        }),
        // The plain values have prost's own types, so its struct literals are exactly their derived `clone`.
        Row::Build => job.run(plain::values::<M>(job), |values| values.clone().encode_to_vec()),
        Row::Encode => job.run_into_buffer(plain::values::<M>(job), |values, out| values.encode(out).unwrap()),
        Row::ToJson | Row::FromJson => job.unsupported(),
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
    let kind = tensorflow::feature::Kind::BytesList(tensorflow::BytesList { value: vec![EDITED.into()] });
    example.features.get_or_insert_default().feature.entry("country".into()).or_default().kind = Some(kind);
}
