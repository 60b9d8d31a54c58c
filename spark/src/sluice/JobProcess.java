package sluice;

import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The job's binary, running. Frames go through two FIFOs, which leaves it its standard streams. */
final class JobProcess implements AutoCloseable {
  private static final long GRACE_PERIOD_SECONDS = 2;

  private final Process process;
  private final OutputStream toJob;
  private final InputStream fromJob;

  /** {@code builder} has the job's command, and its streams and directory. */
  JobProcess(ProcessBuilder builder, String role) throws IOException, InterruptedException {
    Path directory = Files.createTempDirectory("sluice");
    File in = directory.resolve("in").toFile();
    File out = directory.resolve("out").toFile();
    try {
      if (new ProcessBuilder("mkfifo", in.getPath(), out.getPath()).inheritIO().start().waitFor() != 0) {
        throw new IOException("cannot make a FIFO in " + directory);
      }
      // The shell opens both before the job starts, so neither side can wait for ever.
      List<String> command = new ArrayList<>(
          List.of("sh", "-c", "exec 3<\"$1\" 4>\"$2\"; shift 2; exec \"$@\"", "sh", in.getPath(), out.getPath()));
      command.addAll(builder.command());
      builder.environment().put("SLUICE_SPARK_ROLE", role);
      process = builder.command(command).start();
      toJob = new FileOutputStream(in);
      fromJob = new FileInputStream(out);
    } finally {
      Files.deleteIfExists(in.toPath());
      Files.deleteIfExists(out.toPath());
      Files.delete(directory);
    }
  }

  void send(Frame.Kind kind, byte[] bytes) throws IOException {
    toJob.write(Frame.numbers(kind.ordinal(), bytes.length));
    toJob.write(bytes);
  }

  /** Null once the job has closed its end. */
  Frame receive() throws IOException {
    byte[] head = new byte[16];
    if (fromJob.readNBytes(head, 0, head.length) < head.length) return null;
    ByteBuffer numbers = Frame.view(head);
    Frame frame = new Frame(Frame.Kind.values()[(int) numbers.getLong()], new byte[Math.toIntExact(numbers.getLong())]);
    if (fromJob.readNBytes(frame.bytes(), 0, frame.bytes().length) < frame.bytes().length) {
      throw new EOFException("the job's process ended in the middle of a message");
    }
    return frame;
  }

  int exitStatus() throws InterruptedException {
    return process.waitFor();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGTERM, on which a job removes what it has staged, and SIGKILL after the grace period. It does not block. */
  void terminate() {
    List<ProcessHandle> processes = listProcesses();
    processes.forEach(ProcessHandle::destroy);
    CompletableFuture.delayedExecutor(GRACE_PERIOD_SECONDS, TimeUnit.SECONDS, Runnable::run).execute(
        () -> Stream.concat(listProcesses().stream(), processes.stream()).forEach(ProcessHandle::destroyForcibly));
  }

  /** The process and its descendants. If the job is a script, those hold the FIFOs open too. */
  private List<ProcessHandle> listProcesses() {
    if (!process.isAlive()) return List.of();
    return Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
  }

  @Override
  public void close() throws IOException {
    listProcesses().forEach(ProcessHandle::destroyForcibly);
    toJob.close();
    fromJob.close();
  }
}
