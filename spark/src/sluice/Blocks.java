package sluice;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.Partitioner;
import scala.Tuple2;

/** Routes blocks of sorted entries to ranges of keys. See block_label in spark/messages.hpp. */
final class Blocks {
  /** Stands in for the exchange of a block that holds a task's result. */
  static final long RESULT = -1;
  /** Stands in for the exchange of a block that replaces others which are too large to send. */
  static final long OMITTED = -2;
  private static final int LABEL_BYTES = 48;

  private Blocks() {}

  static final class ByNumber extends Partitioner {
    private final int count;

    ByNumber(int count) {
      this.count = count;
    }

    @Override
    public int numPartitions() {
      return count;
    }

    @Override
    public int getPartition(Object key) {
      return (Integer) key;
    }
  }

  /** Where the parts of an entry start. See entry_header in exchange/spilled_entry.hpp. */
  private record Entry(int key, int value, int end) {
    static Entry at(ByteBuffer block, int start) {
      boolean isSmall = block.get(start) != -1;
      int key = start + (isSmall ? 3 : 17);
      int value = key + (isSmall ? block.get(start) & 0xFF : block.getInt(start + 1));
      return new Entry(key, value, value + (isSmall ? block.get(start + 2) & 0xFF : (int) block.getLong(start + 9)));
    }
  }

  static long exchangeOf(byte[] block) {
    return Frame.view(block).getLong();
  }

  static byte[] wrapResult(byte[] result) {
    return Frame.view(new byte[Long.BYTES + result.length]).putLong(RESULT).put(result).array();
  }

  static byte[] unwrapResult(byte[] block) {
    return Arrays.copyOfRange(block, Long.BYTES, block.length);
  }

  /** The block, cut where it crosses a bound. Each cut has the block's label, and the number of its range. */
  static List<Tuple2<Integer, byte[]>> route(byte[] block, List<byte[]> bounds) {
    ByteBuffer view = Frame.view(block).position(8);
    boolean isOneEntry = view.getLong() != 0;
    byte[] key = Frame.readBytes(view);
    if (isOneEntry) return List.of(new Tuple2<>(rangeOf(key, bounds), block));

    int label = LABEL_BYTES + key.length;
    List<Tuple2<Integer, byte[]>> cuts = new ArrayList<>();
    for (int start = label, end = label; start < block.length; start = end) {
      Entry first = Entry.at(view, start);
      int range = rangeOf(Arrays.copyOfRange(block, first.key(), first.value()), bounds);
      end = range == bounds.size() ? block.length : firstFrom(bounds.get(range), view, start);
      byte[] cut = Arrays.copyOf(block, label + end - start);
      System.arraycopy(block, start, cut, label, end - start);
      cuts.add(new Tuple2<>(range, cut));
    }
    return cuts;
  }

  private static int rangeOf(byte[] key, List<byte[]> bounds) {
    return Math.abs(Collections.binarySearch(bounds, key, Arrays::compareUnsigned) + 1);
  }

  /** Where the first entry stands whose key is not below the bound. */
  private static int firstFrom(byte[] bound, ByteBuffer block, int at) {
    while (at < block.limit()) {
      Entry entry = Entry.at(block, at);
      if (Arrays.compareUnsigned(block.array(), entry.key(), entry.value(), bound, 0, bound.length) >= 0) break;
      at = entry.end();
    }
    return at;
  }
}
