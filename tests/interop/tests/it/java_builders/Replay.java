import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.Message;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import script.Hop;
import script.Outcome;
import script.Step;

/** Applies each step on standard input to a generated builder, and writes how things stand after it. */
public final class Replay {
  private final ExtensionRegistry registry = ExtensionRegistry.newInstance();
  private Message.Builder root;
  private Message saved;

  public static void main(String[] arguments) throws IOException {
    Replay replay = new Replay();
    old.Old.registerAllExtensions(replay.registry);
    InputStream input = new BufferedInputStream(System.in);
    try (OutputStream output = new BufferedOutputStream(System.out)) {
      for (Step step; (step = Step.parseDelimitedFrom(input)) != null; ) {
        replay.run(step).writeDelimitedTo(output);
      }
    }
  }

  private Outcome run(Step step) throws IOException {
    Outcome.Builder outcome = Outcome.newBuilder();
    try {
      switch (step.getOperation()) {
        case START -> {
          saved = step.getRootType().equals("old.Node") ? old.Node.getDefaultInstance() : modern.Node.getDefaultInstance();
          root = saved.toBuilder();
        }
        case REPARSE -> root = parse(root, root.buildPartial().toByteString()).toBuilder();
        case SAVE -> saved = root.buildPartial();
        case RESTORE -> root = saved.toBuilder();
        default -> edit(follow(step.getPathList()), step);
      }
    } catch (IndexOutOfBoundsException refusal) {
      outcome.setRefused(true);
    }
    Message built = root.buildPartial();
    // A builder that is kept would bring back the contents of a oneof member that another has replaced.
    root = built.toBuilder();
    return outcome
        .setRoot(deterministic(built))
        .setSaved(deterministic(saved))
        .setRootEqualsSaved(built.equals(saved))
        .addAllMissing(built.findInitializationErrors())
        .build();
  }

  private Message.Builder follow(List<Hop> path) {
    Message.Builder builder = root;
    for (Hop hop : path) {
      FieldDescriptor field = field(builder, hop.getField());
      builder = field.isRepeated() ? builder.getRepeatedFieldBuilder(field, hop.getIndex()) : builder.getFieldBuilder(field);
    }
    return builder;
  }

  private void edit(Message.Builder builder, Step step) throws IOException {
    FieldDescriptor field = field(builder, step.getField());
    Message operand = parse(builder, step.getOperand());
    // Java keeps an unknown entry that would override the edit for a newer reader. wiretree drops it.
    switch (step.getOperation()) {
      case SET, CLEAR_FIELD -> dropUnknown(builder, field);
      case MERGE_MESSAGE, MERGE_BYTES -> dropOverridden(builder, operand);
      default -> {}
    }
    switch (step.getOperation()) {
      case SET -> builder.setField(field, operand.getField(field));
      case CLEAR_FIELD -> builder.clearField(field);
      case CLEAR_ONEOF -> builder.clearOneof(field.getContainingOneof());
      case ADD, PUT -> builder.addRepeatedField(field, operand.getRepeatedField(field, 0));
      case SET_AT -> builder.setRepeatedField(field, step.getIndex(), operand.getRepeatedField(field, 0));
      case INSERT_AT, REMOVE_AT, REMOVE_KEY -> {
        // Reflection has no call for these.
        List<Object> elements = new ArrayList<>((List<?>) builder.getField(field));
        switch (step.getOperation()) {
          case INSERT_AT -> elements.add(step.getIndex(), operand.getRepeatedField(field, 0));
          case REMOVE_AT -> elements.remove(step.getIndex());
          default -> elements.removeIf(entry -> key(entry).equals(key(operand.getRepeatedField(field, 0))));
        }
        builder.setField(field, elements);
      }
      case MERGE_MESSAGE -> builder.mergeFrom(operand);
      case MERGE_BYTES -> builder.mergeFrom(step.getOperand(), registry);
      case SET_UNKNOWN -> builder.setUnknownFields(operand.getUnknownFields());
      case MERGE_UNKNOWN -> builder.mergeUnknownFields(operand.getUnknownFields());
      case CLEAR -> builder.clear();
      default -> throw new IllegalArgumentException(step.toString());
    }
  }

  private static void dropUnknown(Message.Builder builder, FieldDescriptor field) {
    builder.setUnknownFields(builder.getUnknownFields().toBuilder().clearField(field.getNumber()).build());
  }

  private static void dropOverridden(Message.Builder builder, Message later) {
    later.getAllFields().forEach((field, value) -> {
      if (field.isRepeated()) {
        return;
      }
      dropUnknown(builder, field);
      if (value instanceof Message child && builder.hasField(field)) {
        Message.Builder ours = ((Message) builder.getField(field)).toBuilder();
        dropOverridden(ours, child);
        builder.setField(field, ours.buildPartial());
      }
    });
  }

  private FieldDescriptor field(Message.Builder builder, int number) {
    var type = builder.getDescriptorForType();
    return type.isExtensionNumber(number)
        ? registry.findImmutableExtensionByNumber(type, number).descriptor
        : type.findFieldByNumber(number);
  }

  private Message parse(Message.Builder like, ByteString bytes) throws IOException {
    return like.getDefaultInstanceForType().getParserForType().parsePartialFrom(bytes, registry);
  }

  private static Object key(Object entry) {
    Message message = (Message) entry;
    return message.getField(message.getDescriptorForType().findFieldByNumber(1));
  }

  private static ByteString deterministic(Message message) throws IOException {
    byte[] bytes = new byte[message.getSerializedSize()];
    CodedOutputStream output = CodedOutputStream.newInstance(bytes);
    output.useDeterministicSerialization();
    message.writeTo(output);
    return ByteString.copyFrom(bytes);
  }
}
