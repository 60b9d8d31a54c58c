package sluice;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a stage's tasks send to the driver: their results, and the build sides of joins if those are small, which saves the
 * Spark job that would collect them for a broadcast.
 */
record Replies(List<byte[]> blocks) {
  /** One task's reply. It has its blocks of {@code buildExchanges} only if they have at most {@code maxBytes} in all. */
  static Iterator<byte[]> select(Iterator<byte[]> output, List<Long> buildExchanges, long maxBytes) {
    List<byte[]> reply = new ArrayList<>();
    for (long bytes = 0; output.hasNext(); ) {
      byte[] block = output.next();
      long exchange = Blocks.exchangeOf(block);
      if (exchange == Blocks.RESULT) {
        reply.add(block);
      } else if (buildExchanges.contains(exchange)) {
        bytes += block.length;
        if (bytes > maxBytes) reply.clear();
        reply.add(bytes > maxBytes ? Frame.numbers(Blocks.OMITTED) : block);
      }
    }
    return reply.iterator();
  }

  /** The number of tasks, and then their results in order. */
  byte[] packResults() {
    List<byte[]> results = blocks.stream().filter(block -> Blocks.exchangeOf(block) == Blocks.RESULT).toList();
    ByteArrayOutputStream packet = new ByteArrayOutputStream();
    packet.writeBytes(Frame.numbers(results.size()));
    results.forEach(block -> packet.writeBytes(Blocks.unwrapResult(block)));
    return packet.toByteArray();
  }

  /** The blocks of each build side, by exchange. It is empty if any task has omitted its own. */
  Map<Long, List<byte[]>> getBuildSides() {
    Map<Long, List<byte[]>> sides = blocks.stream().filter(block -> Blocks.exchangeOf(block) != Blocks.RESULT)
        .collect(Collectors.groupingBy(Blocks::exchangeOf));
    return sides.containsKey(Blocks.OMITTED) ? Map.of() : sides;
  }
}
