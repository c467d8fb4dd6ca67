package io.kubemapreduce.api;

/**
 * Text as its own bytes. Where more may follow, it ends with {@code 00 00}, and a zero inside it
 * becomes {@code 00 01}, so that a prefix still sorts first.
 */
final class TextCodec implements Codec<Text> {
  @Override
  public void write(Text value, ByteSink out) {
    int unwritten = 0;
    for (int i = 0; i < value.length(); i++) {
      if (value.byteAt(i) == 0) {
        value.slice(unwritten, i + 1).writeTo(out);
        out.writeByte(1);
        unwritten = i + 1;
      }
    }
    value.slice(unwritten, value.length()).writeTo(out);
    out.writeByte(0);
    out.writeByte(0);
  }

  @Override
  public Text read(ByteSource in) {
    ByteSink text = new ByteSink();
    while (true) {
      byte next = in.readByte();
      if (next == 0 && in.readByte() == 0) {
        return Text.copyOf(text.array(), 0, text.length());
      }
      text.writeByte(next);
    }
  }

  @Override
  public void writeLast(Text value, ByteSink out) {
    value.writeTo(out);
  }

  @Override
  public Text readLast(ByteSource in) {
    return in.readRest();
  }

  @Override
  public String signature() {
    return "TEXT";
  }
}
