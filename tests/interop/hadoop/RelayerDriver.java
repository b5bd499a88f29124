import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.MetricsRecord;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.MetricsRegistry;
import org.apache.hadoop.metrics2.lib.MutableQuantiles;
import org.apache.hadoop.metrics2.util.SampleQuantiles;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.*;
import org.apache.hadoop.yarn.api.protocolrecords.impl.pb.AllocateRequestPBImpl;
import org.apache.hadoop.yarn.api.protocolrecords.impl.pb.AllocateResponsePBImpl;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.exceptions.ApplicationMasterNotRegisteredException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateResponseProto;
import org.apache.hadoop.yarn.server.AMRMClientRelayer;
import org.apache.hadoop.yarn.server.metrics.AMRMClientRelayerMetrics;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/**
 * Drives Hadoop's AMRMClientRelayer against a scripted resource manager. Reads one step a line:
 *
 * <pre>
 * reset
 * allocate,RELAYER,RM,FAILOVERS,REQUEST,RESPONSE    (messages in hex; the response "fail" throws)
 * shutdown,RELAYER,RM
 * </pre>
 *
 * After each but reset, prints "ok" or "refused" and every count as NAME=VALUE, in the order of the names.
 */
class RelayerDriver implements ApplicationMasterProtocol {
  static class ScriptedFailure extends YarnException {}

  final Map<String, AMRMClientRelayer> relayers = new HashMap<>();
  int failovers;
  String response;

  public static void main(String[] arguments) throws Exception {
    System.setProperty("org.apache.commons.logging.Log", "org.apache.commons.logging.impl.NoOpLog");
    var configuration = new Configuration(false);
    configuration.set("yarn.resource-types", "yarn.io/gpu");
    ResourceUtils.resetResourceTypes(configuration);

    var driver = new RelayerDriver();
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      if (line.equals("reset")) {
        driver.reset();
      } else {
        System.out.println(driver.step(line.split(",", -1)) + " " + counts());
      }
    }
  }

  /** The metrics are a singleton that is never emptied, so a fresh one takes its place. */
  void reset() throws Exception {
    var constructor = AMRMClientRelayerMetrics.class.getDeclaredConstructor();
    constructor.setAccessible(true);
    hidden("instance").set(null, constructor.newInstance());
    ((AtomicBoolean) hidden("isInitialized").get(null)).set(true);
    relayers.clear();
  }

  String step(String[] words) throws Exception {
    var relayer =
        relayers.computeIfAbsent(words[1], name -> new AMRMClientRelayer(this, ApplicationId.newInstance(1, 1), words[2]));
    AllocateRequest request = null;
    if (words[0].equals("allocate")) {
      failovers = Integer.parseInt(words[3]);
      request = request(words[4]);
      response = words[5];
    }
    try {
      if (request == null) {
        relayer.shutdown();
      } else {
        relayer.allocate(request);
      }
    } catch (ScriptedFailure expected) {
      // The relayer has counted it and passed it on.
    } catch (YarnException | RuntimeException refusal) {
      return "refused";
    }
    return "ok";
  }

  /** Hadoop's own clients always state the execution type, and its ordering of asks throws without one. */
  static AllocateRequest request(String hex) throws Exception {
    var request = AllocateRequestProto.parseFrom(HexFormat.of().parseHex(hex)).toBuilder();
    for (var ask : request.getAskBuilderList()) {
      ask.getExecutionTypeRequestBuilder().setExecutionType(ask.getExecutionTypeRequest().getExecutionType());
    }
    return new AllocateRequestPBImpl(request.build());
  }

  /** Times come from the wall clock, so of a latency only the number of measurements in the open window is given. */
  static String counts() throws Exception {
    var collector = new MetricsCollectorImpl();
    AMRMClientRelayerMetrics.getInstance().getMetrics(collector, true);
    var registry = (MetricsRegistry) hidden("registry").get(null);
    var counts = new TreeMap<String, Number>();
    MetricsRecord record = collector.getRecords().get(0);
    for (var metric : record.metrics()) {
      var name = metric.name();
      if (name.endsWith("NumOps")) {
        var quantiles = (MutableQuantiles) registry.get(name.substring(0, name.length() - "NumOps".length()));
        counts.put(name, ((SampleQuantiles) quantiles.getEstimator()).getCount());
      } else {
        counts.put(name, metric.value());
      }
    }
    var line = new StringJoiner(" ");
    counts.forEach((name, value) -> line.add(name.endsWith("PercentileLatency") ? name : name + "=" + value));
    return line.toString();
  }

  static Field hidden(String name) throws Exception {
    var field = AMRMClientRelayerMetrics.class.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  @Override
  public AllocateResponse allocate(AllocateRequest request) throws YarnException, java.io.IOException {
    if (failovers-- > 0) {
      throw new ApplicationMasterNotRegisteredException("scripted failover");
    }
    if (response.equals("fail")) {
      throw new ScriptedFailure();
    }
    return new AllocateResponsePBImpl(AllocateResponseProto.parseFrom(HexFormat.of().parseHex(response)));
  }

  @Override
  public RegisterApplicationMasterResponse registerApplicationMaster(RegisterApplicationMasterRequest request) {
    return null;
  }

  @Override
  public FinishApplicationMasterResponse finishApplicationMaster(FinishApplicationMasterRequest request) {
    return null;
  }
}
