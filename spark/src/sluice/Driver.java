package sluice;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.spark.SparkConf;

/** spark-submit [Spark's options] sluice-spark.jar JOB [the job's arguments] */
public final class Driver implements AutoCloseable {
  private final JobBinary binary;
  private final List<String> arguments;
  private final SparkConf settings;
  private Cluster cluster;

  private Driver(JobBinary binary, List<String> arguments) {
    this.binary = binary;
    this.arguments = arguments;
    settings = Settings.load(binary.getName());
  }

  public static void main(String[] words) throws IOException, InterruptedException {
    if (words.length == 0) exitWithUsage("JOB is missing");
    JobBinary binary = JobBinary.resolve(words[0]);
    if (binary.isLocal() && !(binary.getPath().isFile() && binary.getPath().canExecute())) {
      exitWithUsage(binary.getPath() + " is not an executable file on the driver's machine");
    }
    int status;
    try (Driver driver = new Driver(binary, List.of(words).subList(1, words.length))) {
      status = driver.runJob();
    }
    if (status != 0) System.exit(status);
  }

  private static void exitWithUsage(String reason) {
    System.err.println(reason + "\nusage: spark-submit [OPTIONS] sluice-spark.jar JOB [ARGUMENTS...], where JOB is a "
                       + "program's path or URI, or its name in --files");
    System.exit(2);
  }

  /** Returns the job's exit status. */
  private int runJob() throws IOException, InterruptedException {
    // A cluster manager may fail a driver that is slow to start its application, as one that lists many files would be.
    if (Settings.isClusterDeployMode(settings)) getCluster();
    File program = binary.isLocal() ? binary.getPath() : getCluster().getFetchedBinary();
    ProcessBuilder builder = new ProcessBuilder(program.getAbsolutePath()).inheritIO();
    builder.command().addAll(arguments);
    try (JobProcess coordinator = new JobProcess(builder, "coordinator")) {
      for (Frame request = coordinator.receive(); request != null; request = coordinator.receive()) {
        Frame response = handleRequest(request);
        coordinator.send(response.kind(), response.bytes());
      }
      return coordinator.exitStatus();
    }
  }

  /** Spark starts only when it is needed, and so not for --help. */
  private Cluster getCluster() {
    if (cluster == null) cluster = new Cluster(settings, binary, arguments);
    return cluster;
  }

  private Frame handleRequest(Frame request) {
    if (request.kind() == Frame.Kind.HELLO) return new Frame(Frame.Kind.HELLO, getCluster().startFlow());
    try {
      return new Frame(Frame.Kind.RESULTS, getCluster().run(Stage.read(Frame.view(request.bytes()))));
    } catch (Exception failure) {  // Spark throws checked exceptions without declaring them.
      String reason = "Spark failed: " + (failure instanceof ExecutionException ? failure.getCause() : failure);
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        if (cause instanceof Task.Failure) reason = cause.getMessage();
      }
      return new Frame(Frame.Kind.FAILURE, reason.getBytes(StandardCharsets.UTF_8));
    }
  }

  @Override
  public void close() {
    if (cluster != null) cluster.close();
  }
}
