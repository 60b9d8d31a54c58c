package sluice;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/** Runs the job's binary for one task, on an executor. */
record Task(String binary, List<String> arguments, String directory) implements Serializable {
  private static final long KILL_POLL_MILLISECONDS = 50;
  private static final ScheduledExecutorService KILL_MONITOR = Executors.newSingleThreadScheduledExecutor(work -> {
    Thread thread = new Thread(work, "sluice-kill-monitor");
    thread.setDaemon(true);
    return thread;
  });

  /** What the job itself says of a failure. */
  static final class Failure extends RuntimeException {
    Failure(String message) {
      super(message);
    }
  }

  /** Gives the process its orders and blocks, and returns its blocks and then its result. */
  Iterator<byte[]> run(byte[] stageOrders, byte[] ownOrders, List<Iterator<byte[]>> blocks)
      throws IOException, InterruptedException {
    JobProcess job = start();
    try {
      job.send(Frame.Kind.ORDERS, stageOrders);
      job.send(Frame.Kind.ORDERS, ownOrders);
      for (Iterator<byte[]> each : blocks) {
        while (each.hasNext()) job.send(Frame.Kind.BLOCK, each.next());
      }
      job.send(Frame.Kind.END, new byte[0]);
    } catch (IOException stopped) {
      if (!job.isAlive()) next(job);  // It may have said why.
      throw stopped;
    }
    return Stream.iterate(next(job), frame -> frame != null, frame -> frame.kind() == Frame.Kind.RESULT ? null : next(job))
        .map(frame -> frame.kind() == Frame.Kind.RESULT ? Blocks.wrapResult(frame.bytes()) : frame.bytes())
        .iterator();
  }

  private JobProcess start() throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(new File(SparkFiles.get(binary)).getAbsolutePath()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO().redirectInput(new File("/dev/null"));
    // Relative paths mean what they do on the driver, where the machines share that directory.
    if (new File(directory).isDirectory()) builder.directory(new File(directory));
    builder.environment().putIfAbsent("TMPDIR", new File(SparkFiles.getRootDirectory()).getAbsolutePath());
    JobProcess job = new JobProcess(builder, "task");
    bindToTask(job, TaskContext.get());
    return job;
  }

  /**
   * Ends the process when its task ends or is killed. Spark kills a task by setting a flag and at most interrupting its
   * thread, and neither wakes a thread that is blocked on a FIFO.
   */
  private static void bindToTask(JobProcess job, TaskContext task) {
    AtomicBoolean isTerminated = new AtomicBoolean();
    Future<?> monitor = KILL_MONITOR.scheduleWithFixedDelay(() -> {
      if (task.isInterrupted() && !isTerminated.getAndSet(true)) job.terminate();
    }, 0, KILL_POLL_MILLISECONDS, TimeUnit.MILLISECONDS);
    task.addTaskCompletionListener((TaskCompletionListener) context -> {
      monitor.cancel(false);
      try {
        job.close();
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    });
  }

  private static Frame next(JobProcess job) {
    try {
      Frame frame = job.receive();
      if (frame == null) {
        throw new Failure("a task's process ended with status " + job.exitStatus() + ". See the executor's log");
      }
      if (frame.kind() == Frame.Kind.FAILURE) throw new Failure(frame.text());
      return frame;
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
