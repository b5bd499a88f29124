//! wiretree's generated types.

use harness::{EDITED, Job, Row, Workload};
use wiretree::prelude::*;
use wiretree::{Bytes, json};

use crate::buffers;
use crate::types::google::protobuf::FileDescriptorSetBuilder;
use crate::types::{mesos, onnx, tensorflow};

mod read {
    include!(concat!(env!("OUT_DIR"), "/read.rs"));
}

mod build {
    include!(concat!(env!("OUT_DIR"), "/build.rs"));
}

mod build_reversed {
    include!(concat!(env!("OUT_DIR"), "/build_reversed.rs"));
}

mod fill {
    include!(concat!(env!("OUT_DIR"), "/fill.rs"));
}

mod encode {
    include!(concat!(env!("OUT_DIR"), "/encode.rs"));
}

/// The generated functions of a message `M`, whose plain values are a `P`.
struct Functions<M: Message, P> {
    read: fn(&M) -> u64,
    build: fn(&P) -> M::Builder,
    build_reversed: fn(&P) -> M::Builder,
    fill: fn(&P, &mut M::Builder),
    encode: fn(&P, &mut M::Writer<'_>),
}

pub fn run(job: &Job) {
    macro_rules! rows {
        ($message:ident, $edit:expr) => {
            rows(
                job,
                $edit,
                Functions {
                    read: read::$message,
                    build: build::$message,
                    build_reversed: build_reversed::$message,
                    fill: fill::$message,
                    encode: encode::$message,
                },
            )
        };
    }
    match job.workload() {
        Workload::Descriptor => rows!(google_protobuf_file_descriptor_set, edit_descriptor),
        Workload::OnnxGraph => rows!(onnx_model_proto, edit_model),
        Workload::MesosUsage => rows!(mesos_resource_usage, edit_usage),
        Workload::MesosLimit => rows!(mesos_task_resource_limitation, edit_limitation),
        Workload::TfSource => rows!(tensorflow_debugged_source_file, edit_source),
        Workload::TfExample => rows!(tensorflow_example, edit_example),
    }
}

fn rows<M, P>(job: &Job, edit: fn(&mut M::Builder), functions: Functions<M, P>)
where
    M: Message,
    P: prost::Message + Default,
{
    let Functions { read, build, build_reversed, fill, encode } = functions;
    let parse = |bytes: &Bytes| M::parse(bytes.clone()).unwrap();
    let parsed = || buffers(job).iter().map(parse).collect::<Vec<_>>();
    match job.row {
        Row::Parse | Row::Memory => job.run_parse(buffers(job), parse),
        Row::Read => job.run(buffers(job), |bytes| read(&parse(bytes)).to_le_bytes()),
        Row::Write => job.run(parsed(), |m| m.to_vec()),
        Row::Canonical => job.run(parsed(), |m| m.to_canonical_vec()),
        Row::Edit => job.run(parsed(), |m| {
            let mut builder = m.to_builder();
            edit(&mut builder);
            builder.try_build().unwrap().to_vec()
        }),
        Row::Build if job.implementation == "wiretree-top-down" => job.run(plain::values(job), |values| {
            let mut builder = M::builder();
            fill(values, &mut builder);
            builder.try_build().unwrap().to_vec()
        }),
        Row::Build => {
            let build = if job.implementation == "wiretree-reversed" { build_reversed } else { build };
            job.run(plain::values(job), |values| build(values).try_build().unwrap().to_vec());
        }
        Row::Encode => job.run_into_buffer(plain::values(job), |values, out| {
            M::write(out, |writer| encode(values, writer)).unwrap();
        }),
        Row::ToJson => job.run(buffers(job), |bytes| json::to_string(&parse(bytes)).unwrap()),
        Row::FromJson => job.run(job.json_inputs(), |text| json::parse::<M>(*text).unwrap().to_vec()),
    }
}

fn edit_descriptor(set: &mut FileDescriptorSetBuilder) {
    set.file_mut()[0].message_type_mut()[0].field_mut()[0].set_name(EDITED);
}

fn edit_model(model: &mut onnx::ModelProtoBuilder) {
    model.graph_mut().input_mut()[0].type_mut().tensor_type_mut().shape_mut().dim_mut()[0].set_denotation(EDITED);
}

fn edit_usage(usage: &mut mesos::ResourceUsageBuilder) {
    usage.executors_mut()[0].tasks_mut()[0].resources_mut()[0].allocation_info_mut().set_role(EDITED);
}

fn edit_limitation(limitation: &mut mesos::TaskResourceLimitationBuilder) {
    limitation.resources_mut()[0].allocation_info_mut().set_role(EDITED);
}

fn edit_source(source: &mut tensorflow::DebuggedSourceFileBuilder) {
    source.set_host(EDITED);
}

fn edit_example(example: &mut tensorflow::ExampleBuilder) {
    let mut feature = tensorflow::Feature::builder();
    feature.bytes_list_mut().add_value(EDITED);
    example.features_mut().put_feature("country", feature);
}
