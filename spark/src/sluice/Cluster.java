package sluice;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;

/** Runs stages on Spark, which schedules, shuffles and retries them. */
final class Cluster implements AutoCloseable {
  private static final long PROTOCOL = 3;

  private final JavaSparkContext spark;
  private final Task task;
  private final AttemptTracker attempts = new AttemptTracker();
  /** What each stage of the current flow has given. It is kept on disk, since ranges are chosen only afterwards. */
  private final List<JavaRDD<byte[]>> stages = new ArrayList<>();
  /** Those that have come with their stages' results, until they are broadcast. */
  private final Map<Stage.Output, List<byte[]>> buildSides = new HashMap<>();
  private final Map<Stage.Output, Broadcast<List<byte[]>>> tables = new HashMap<>();

  /** Starts the application, and has Spark distribute the job's binary. */
  Cluster(SparkConf settings, JobBinary binary, List<String> arguments) {
    spark = new JavaSparkContext(settings);
    task = new Task(binary.getName(), List.copyOf(arguments), new File("").getAbsolutePath());
    try {
      spark.sc().addSparkListener(attempts);
      if (!binary.isAmongFiles()) spark.addFile(binary.uri().toString());
    } catch (Exception failure) {  // Spark throws checked exceptions without declaring them.
      spark.close();
      throw failure;
    }
  }

  /** The driver's copy of the binary, which Spark has made executable. */
  File getFetchedBinary() {
    return new File(SparkFiles.get(task.binary()));
  }

  /** Returns cluster_settings of spark/messages.hpp. */
  byte[] startFlow() {
    stages.forEach(JavaRDD::unpersist);
    stages.clear();
    buildSides.clear();
    tables.values().forEach(Broadcast::destroy);
    tables.clear();
    SparkConf settings = spark.getConf();
    int threads = settings.getInt("spark.task.cpus", 1);
    return Frame.numbers(PROTOCOL, Math.max(spark.defaultParallelism() / threads, 1), threads,
                         Math.max(settings.getSizeAsBytes("spark.sluice.taskBytes", "256m"), 1),
                         getBroadcastBytes(), Settings.isClusterDeployMode(settings) ? 1 : 0);
  }

  /** Returns the result of one attempt at each task, in order. */
  byte[] run(Stage stage) throws ExecutionException, InterruptedException {
    spark.setJobDescription(stage.name());
    List<Broadcast<List<byte[]>>> sides = new ArrayList<>();
    for (Stage.Output side : stage.broadcast()) sides.add(getTable(side));
    Broadcast<List<byte[]>> taskOrders = broadcast(stage.tasks());
    byte[] stageOrders = stage.orders();
    Task each = task;
    JavaRDD<byte[]> output = inputOf(stage).mapPartitionsWithIndex((number, blocks) -> {
      var all = new ArrayList<>(sides.stream().map(side -> side.value().iterator()).toList());
      all.add(blocks);
      return each.run(stageOrders, taskOrders.value().get(number), all);
    }, false).persist(StorageLevel.DISK_ONLY());
    int stageIndex = stages.size();
    stages.add(output);

    List<Long> buildExchanges = stage.buildExchanges();
    long maxReplyBytes = getBroadcastBytes() / stage.tasks().size();
    Replies replies = new Replies(collect(output.mapPartitions(blocks -> Replies.select(blocks, buildExchanges, maxReplyBytes))));
    replies.getBuildSides().forEach((exchange, blocks) -> buildSides.put(new Stage.Output(stageIndex, exchange), blocks));
    return replies.packResults();
  }

  private long getBroadcastBytes() {
    return spark.getConf().getSizeAsBytes("spark.sluice.broadcastBytes", "64m");
  }

  private JavaRDD<byte[]> inputOf(Stage stage) {
    int count = stage.tasks().size();
    JavaRDD<byte[]> blocks = stage.shuffled().stream().map(this::blocksOf).reduce(JavaRDD::union).orElse(null);
    if (blocks == null) return spark.parallelize(List.of(), count);
    Broadcast<List<byte[]>> bounds = broadcast(stage.bounds());
    return blocks.flatMapToPair(block -> Blocks.route(block, bounds.value()).iterator())
        .partitionBy(new Blocks.ByNumber(count)).values();
  }

  private JavaRDD<byte[]> blocksOf(Stage.Output output) {
    long exchange = output.exchange();
    return stages.get(output.stage()).filter(block -> Blocks.exchangeOf(block) == exchange);
  }

  private Broadcast<List<byte[]>> getTable(Stage.Output side) throws ExecutionException, InterruptedException {
    if (!tables.containsKey(side)) {
      tables.put(side, broadcast(buildSides.containsKey(side) ? buildSides.remove(side) : collect(blocksOf(side))));
    }
    return tables.get(side);
  }

  private Broadcast<List<byte[]>> broadcast(List<byte[]> arrays) {
    return spark.broadcast(new ArrayList<>(arrays));
  }

  /** Runs a Spark job. When it returns or throws, no attempt is left that could write to a sink's staging directory. */
  private List<byte[]> collect(JavaRDD<byte[]> blocks) throws ExecutionException, InterruptedException {
    JavaFutureAction<List<byte[]>> job = blocks.collectAsync();
    try {
      return job.get();
    } finally {
      for (int jobId : job.jobIds()) attempts.awaitAttempts(jobId);
    }
  }

  @Override
  public void close() {
    spark.close();
  }
}
