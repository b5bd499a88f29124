import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.hadoop.thirdparty.protobuf.DescriptorProtos.FileDescriptorSet;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.FileDescriptor;
import org.apache.hadoop.yarn.proto.YarnServiceProtos;

/** Writes the FileDescriptorSet of Hadoop's YARN service messages, imports included, to standard output. */
class AllocateSchema {
  public static void main(String[] arguments) throws Exception {
    var files = new LinkedHashSet<FileDescriptor>();
    collect(YarnServiceProtos.getDescriptor(), files);
    var set = FileDescriptorSet.newBuilder();
    files.forEach(file -> set.addFile(file.toProto()));
    set.build().writeTo(System.out);
    System.out.flush();
  }

  static void collect(FileDescriptor file, Set<FileDescriptor> files) {
    file.getDependencies().forEach(dependency -> collect(dependency, files));
    files.add(file);
  }
}
