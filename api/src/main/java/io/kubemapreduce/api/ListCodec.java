package io.kubemapreduce.api;

import java.util.ArrayList;
import java.util.List;

/**
 * Each element after a 1, and a 0 at the end, so that a list sorts before any that goes on from it.
 */
record ListCodec<T>(Codec<T> elements) implements Codec<List<T>> {
  @Override
  public void write(List<T> list, ByteSink out) {
    for (T element : list) {
      out.writeByte(1);
      elements.write(element, out);
    }
    out.writeByte(0);
  }

  @Override
  public List<T> read(ByteSource in) {
    List<T> list = new ArrayList<>();
    while (in.readByte() != 0) {
      list.add(elements.read(in));
    }
    return list;
  }

  @Override
  public String signature() {
    return "list(" + elements.signature() + ")";
  }
}
