//! What builders allocate and what messages keep alive, measured by an allocator that counts for each thread.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    thread,
};

use wiretree::{
    Bytes,
    descriptor::{DescriptorProto, FileDescriptorProto, FileDescriptorProtoBuilder, FileDescriptorSet},
    prelude::*,
    reflect::Value as Dynamic,
    well_known::{Any, Duration, Struct, Value},
};

#[derive(Clone, Copy, Debug)]
struct Usage {
    calls: usize,
    bytes: isize,
}

thread_local!(static USAGE: Cell<Usage> = const { Cell::new(Usage { calls: 0, bytes: 0 }) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[allow(unsafe_code)]
// SAFETY: it only counts, and passes each call on.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        USAGE.set(Usage { calls: USAGE.get().calls + 1, bytes: USAGE.get().bytes + layout.size() as isize });
        // SAFETY: the contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        USAGE.set(Usage { bytes: USAGE.get().bytes - layout.size() as isize, ..USAGE.get() });
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

fn usage<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    let (before, outcome, after) = (USAGE.get(), work(), USAGE.get());
    (outcome, Usage { calls: after.calls - before.calls, bytes: after.bytes - before.bytes })
}

/// The same on a new thread, which has no spare blocks, once the schema is loaded.
fn first_usage<T: Send>(work: impl Fn() -> T + Sync) -> (T, Usage) {
    work();
    thread::scope(|scope| scope.spawn(|| usage(&work)).join().unwrap())
}

/// About 100 KB of small messages.
fn batch() -> Vec<u8> {
    let mut file = FileDescriptorProto::builder();
    for index in 0..4000 {
        file.message_type_mut().push_default().set_name(format!("Message number {index:05}"));
    }
    file.set_name("batch").to_vec()
}

#[test]
fn a_builder_allocates_the_same_whichever_way_it_is_filled() {
    const LONG: &str = "longer than seven bytes";
    let child = || DescriptorProto::builder().set_name("Short").build_partial();
    let ways: [&(dyn Fn(&mut FileDescriptorProtoBuilder) + Sync); 3] = [
        &|file| _ = file.set_name(LONG).add_message_type(child()).add_public_dependency(1).set_syntax("proto2"),
        &|file| _ = file.set_syntax("proto2").add_public_dependency(1).add_message_type(child()).set_name(LONG),
        &|file| {
            file.set_name(LONG).message_type_mut().push_default().set_name("Short");
            file.set_syntax(file.message_type()[0].name().len().eq(&5).then_some("proto2").unwrap());
            file.public_dependency_mut().push(1);
        },
    ];
    for fill in ways {
        let build = || {
            let mut file = FileDescriptorProto::builder();
            fill(&mut file);
            file.build().unwrap()
        };
        assert_eq!(first_usage(build).1.calls, 5, "two drafts, two lists and a string");
        #[cfg(not(wiretree_asan))]
        assert_eq!(usage(build).1.calls, 0, "the thread has kept the blocks");
    }
}

#[test]
fn counting_and_appending_allocate_no_more_than_in_plain_rust() {
    let count = || {
        let mut duration = Duration::builder();
        (0..1000).for_each(|_| _ = duration.set_seconds(duration.seconds() + 1));
    };
    assert_eq!(first_usage(count).1.calls, 1);

    let append = || {
        let mut any = Any::builder();
        (0..1 << 16).for_each(|_| any.type_url_mut().push_str("12345678"));
    };
    assert_eq!(first_usage(append).1.calls, 2 + 17, "a draft, a buffer, and a string that doubles");
}

#[test]
fn an_edit_of_one_key_does_not_copy_a_parsed_map() {
    let mut object = Struct::builder();
    (0..10_000).for_each(|key| _ = object.put_fields(format!("the key {key}"), Value::default_instance()));
    let object = Struct::parse(object.to_vec()).unwrap();
    let (edited, usage) = first_usage(|| {
        let mut edit = object.to_builder();
        edit.put_fields("new", Value::default_instance()).fields_mut().remove("the key 7");
        edit.fields_mut().get_mut("the key 8").unwrap().set_bool_value(true);
        edit.build()
    });
    assert!(usage.bytes < 1000, "{usage:?}");
    assert_eq!((edited.fields().len(), edited.fields().contains_key("the key 7")), (10_000, false));
}

#[test]
fn an_index_is_one_allocation_with_little_to_spare_once_its_type_is_known() {
    let file = |fields, name_len| {
        let mut file = FileDescriptorProto::builder();
        let message = file.set_name("n".repeat(name_len)).message_type_mut().push_default();
        (0..fields).for_each(|number| _ = message.field_mut().push_default().set_name("field").set_number(number));
        file.to_bytes()
    };
    // A field takes a record of 120 bytes and a word in its list. A long string takes nothing.
    for (input, needed) in [(file(100, 1), 100 * 128 + 400), (file(1, 4096), 128 + 400)] {
        let parse = || usage(|| FileDescriptorProto::parse(input.clone()).unwrap()).1;
        // A guess that is up to twice too high comes down by a 256th each time.
        let usages: Vec<_> = (0..300).map(|_| parse()).skip(200).collect();
        assert!(usages.iter().filter(|usage| usage.bytes < needed * 5 / 4).count() > 85, "{usages:?}");
        // A long list also passes through a buffer of its own.
        assert!(usages.iter().filter(|usage| usage.calls <= 2).count() > 85, "{usages:?}");
    }
}

#[test]
fn a_message_of_two_integers_takes_under_200_bytes() {
    let built = || Duration::builder().set_seconds(1_700_000_000).set_nanos(123_456_789).build();
    let input = built().to_vec();
    let ways: [&(dyn Fn() -> Duration + Sync); 3] =
        [&built, &|| Some(built()).filter(|read| read.seconds() > read.nanos().into()).unwrap(), &|| {
            Duration::parse(&input).unwrap()
        }];
    for make in ways {
        let (message, usage) = first_usage(make);
        assert!(usage.bytes as usize + size_of_val(&message) < 200, "{usage:?}");
        assert_eq!(message.retained_size(), usage.bytes as usize);
    }
}

#[test]
fn a_small_part_of_a_batch_does_not_keep_the_batch() {
    let input = batch();
    let field = FileDescriptorProto::descriptor().field_by_name("message_type").unwrap();
    type Keep<'a> = &'a (dyn Fn(&mut FileDescriptorProtoBuilder, &FileDescriptorProto) + Sync);
    let ways: [Keep<'_>; 10] = [
        &|new, batch| _ = new.add_message_type(&batch.message_type()[7]),
        &|new, batch| _ = new.add_all_message_type(batch.message_type()[7..8].to_vec()),
        &|new, batch| new.message_type_mut().insert(0, batch.message_type()[7].to_builder().add_reserved_name("a")),
        &|new, batch| _ = new.message_type_mut().push_default().merge_from(&batch.message_type()[7]),
        &|new, batch| _ = new.add_repeated_field(&field, Dynamic::Message(batch.message_type()[7].as_dynamic())),
        &|new, batch| _ = new.message_type_mut().push_default().set_name_bytes(batch.to_bytes().slice(..20)),
        &|new, batch| *new = batch.to_builder().clear_message_type().add_message_type(&batch.message_type()[7]).clone(),
        &|new, batch| {
            *new = batch.to_builder();
            new.message_type_mut().truncate(1);
        },
        &|new, batch| new.set_name("new").merge_from(batch).message_type_mut().truncate(1),
        &|new, batch| {
            *new = batch.to_builder();
            (0..2).for_each(|_| _ = new.set_name("again").build().unwrap());
            new.message_type_mut().retain(|message| message.name().ends_with("00007"));
        },
    ];
    for (way, keep) in ways.into_iter().enumerate() {
        let (kept, usage) = first_usage(|| {
            let mut new = FileDescriptorProto::builder();
            keep(&mut new, &FileDescriptorProto::parse(&input).unwrap());
            new.build().unwrap()
        });
        assert_eq!(kept.message_type().len(), 1);
        assert!(kept.retained_size() < 1500 && usage.bytes < 4000, "way {way}: {}, {usage:?}", kept.retained_size());
    }
}

#[test]
fn a_message_that_drops_its_bulk_deep_down_lets_go_of_it() {
    let input = FileDescriptorSet::builder().add_file(FileDescriptorProto::parse(batch()).unwrap()).to_vec();
    let mut set = FileDescriptorSet::parse(input).unwrap().to_builder();
    set.file_mut()[0].clear_message_type();
    let built = set.build().unwrap();
    assert!(built.retained_size() < 1000 && built.file()[0].name() == "batch");

    // The builder follows at its next edit, so that building again need not copy again.
    set.file_mut()[0].set_package("more");
    assert!(set.retained_size() < 1000);
}

#[test]
fn the_bytes_of_a_small_part_do_not_keep_the_batch() {
    let mut input = FileDescriptorProto::parse(batch()).unwrap().to_builder();
    let input = input.add_message_type(DescriptorProto::builder().set_name("x".repeat(200))).to_vec();
    let (packed, usage) = first_usage(|| Any::pack(&FileDescriptorProto::parse(&input).unwrap().message_type()[4000]));
    assert!(usage.bytes < 1000 && packed.retained_size().abs_diff(usage.bytes as usize) < 100, "{usage:?}");

    let roomy = || {
        let mut input = Vec::with_capacity(1 << 20);
        input.extend(b"\x08\x01");
        Duration::parse(input).unwrap()
    };
    assert!(first_usage(roomy).1.bytes < 200);
}

#[test]
fn a_batch_is_let_go_of_whatever_was_built_before() {
    let batch = FileDescriptorProto::parse(batch()).unwrap();
    let mut set = FileDescriptorSet::builder();
    set.add_file(&batch);
    for round in 0..7 {
        set.file_mut()[0].set_name(round.to_string());
        let mut trimmed = set.build().unwrap().to_builder();
        trimmed.file_mut()[0].message_type_mut().truncate(400);
        assert!(trimmed.build().unwrap().retained_size() < batch.retained_size() / 2, "round {round}");
    }
}

#[test]
fn a_large_part_is_shared() {
    let batch = FileDescriptorProto::parse(batch()).unwrap();
    let (set, usage) = first_usage(|| {
        FileDescriptorSet::builder().add_file(&batch).add_file(batch.to_builder().set_name("other")).build().unwrap()
    });
    assert!(usage.bytes < 1000, "{usage:?}");
    assert_eq!(set.retained_size(), batch.retained_size() + usage.bytes as usize);
}

#[test]
fn bulky_parts_are_shared_while_their_new_parent_uses_enough_of_their_input() {
    let mut files = FileDescriptorSet::builder();
    (0..20).for_each(|_| _ = files.file_mut().push_default().set_name("x".repeat(200_000)));
    let files = FileDescriptorSet::parse(files.to_vec()).unwrap();
    let renamed = |file: &FileDescriptorProto| file.to_builder().set_package("new").build().unwrap();
    let take = |count| FileDescriptorSet::builder().add_all_file(files.file()[..count].iter().map(renamed)).build();

    assert!(first_usage(|| take(10)).1.bytes < 10_000);
    assert!((200_000..240_000).contains(&take(1).unwrap().retained_size()));

    let mut trimmed = take(20).unwrap().to_builder();
    trimmed.file_mut().iter_mut().for_each(|file| _ = file.clear_name());
    assert!(trimmed.build().unwrap().retained_size() < 20_000);
}

#[test]
fn the_retained_size_is_what_the_allocator_sees() {
    let input = batch();
    let (edited, usage) = first_usage(|| {
        let mut file = FileDescriptorProto::parse(&input).unwrap().to_builder();
        file.message_type_mut()[1].add_reserved_name("x".repeat(5000)).name_mut().push_str(" and more");
        file.set_package_bytes(Bytes::from(vec![0xff; 3000])).build().unwrap()
    });
    assert!(edited.retained_size().abs_diff(usage.bytes as usize) < 200, "{} and {usage:?}", edited.retained_size());
}

#[test]
#[cfg(not(wiretree_asan))]
fn a_thread_keeps_blocks_only_if_it_asks_for_them_again_and_only_so_many() {
    let churn = |messages: usize| {
        let mut file = FileDescriptorProto::builder();
        (0..messages).for_each(|_| _ = file.message_type_mut().push_default());
    };
    assert!(first_usage(|| churn(100_000)).1.bytes <= 32 << 10);
    assert!(first_usage(|| (0..4).for_each(|_| churn(100_000))).1.bytes <= 4 << 20);
    let (third_time, _) = first_usage(|| [2000; 3].map(|messages| usage(|| churn(messages)).1.calls)[2]);
    assert!(third_time < 20, "{third_time} allocations");
}
