package sluice;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** One pipeline of a flow, as the coordinator describes it. See run_stage in spark/coordinator.hpp. */
record Stage(String name, byte[] orders, List<byte[]> tasks, List<Output> shuffled, List<byte[]> bounds,
             List<Output> broadcast, List<Long> buildExchanges) {
  /** The blocks that an earlier stage has sent into an exchange. */
  record Output(int stage, long exchange) {
    static Output read(ByteBuffer from) {
      return new Output((int) from.getLong(), from.getLong());
    }
  }

  static Stage read(ByteBuffer from) {
    return new Stage(new String(Frame.readBytes(from), StandardCharsets.UTF_8), Frame.readBytes(from),
                     Frame.readList(from, Frame::readBytes), Frame.readList(from, Output::read),
                     Frame.readList(from, Frame::readBytes), Frame.readList(from, Output::read),
                     Frame.readList(from, ByteBuffer::getLong));
  }
}
