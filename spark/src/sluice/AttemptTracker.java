package sluice;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;

/**
 * Tracks the task attempts that are running. A Spark job ends before the attempts that it kills do: those that lost to a
 * speculative copy, or all others if one task has failed. Until then they may still write to a staging directory.
 */
final class AttemptTracker extends SparkListener {
  /** Longer than the grace period of a killed process. An executor that hangs must not block the flow. */
  private static final long TIMEOUT_NANOSECONDS = TimeUnit.SECONDS.toNanos(5);

  private final Set<Long> runningAttempts = new HashSet<>();
  private int lastEndedJobId = -1;

  @Override
  public synchronized void onTaskStart(SparkListenerTaskStart event) {
    runningAttempts.add(event.taskInfo().taskId());
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
    runningAttempts.remove(event.taskInfo().taskId());
    notifyAll();
  }

  @Override
  public synchronized void onJobEnd(SparkListenerJobEnd event) {
    lastEndedJobId = event.jobId();
    notifyAll();
  }

  /** Waits until the job {@code jobId} and all attempts have ended, or until the timeout. Events arrive late, but in order. */
  synchronized void awaitAttempts(int jobId) throws InterruptedException {
    long deadline = System.nanoTime() + TIMEOUT_NANOSECONDS;
    while ((lastEndedJobId < jobId || !runningAttempts.isEmpty()) && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    runningAttempts.clear();
  }
}
