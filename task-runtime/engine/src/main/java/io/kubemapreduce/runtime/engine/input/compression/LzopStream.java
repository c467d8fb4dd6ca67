package io.kubemapreduce.runtime.engine.input.compression;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.airlift.compress.lzo.LzoDecompressor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

/** Reads one file as lzop and Hadoop's LzopCodec write it, and stops at its end. */
final class LzopStream extends BlockStream {
  static final String SIGNATURE = "\211LZO\0\r\n\32\n";

  /** Three versions, the method and the level. All methods have one decompressor. */
  private static final int BYTES_BEFORE_FLAGS = 8;

  /** The file's mode and time. */
  private static final int BYTES_BEFORE_NAME = 12;

  private static final int CONTENT_ADLER32 = 0x1;
  private static final int CONTENT_CRC32 = 0x100;
  private static final int COMPRESSED_CHECKSUMS = 0x2 | 0x200;
  private static final int EXTRA_FIELD_OR_FILTER = 0x40 | 0x800;

  private final int flags;

  LzopStream(InputStream stream) throws IOException {
    super(stream, new LzoDecompressor());
    if (!SIGNATURE.equals(new String(in.readNBytes(SIGNATURE.length()), ISO_8859_1))) {
      throw new IOException("it has no lzop header");
    }
    in.skipNBytes(BYTES_BEFORE_FLAGS);
    flags = in.readInt();
    if (has(EXTRA_FIELD_OR_FILTER)) {
      throw new IOException("its header has a filter or an extra field, which are not supported");
    }
    in.skipNBytes(BYTES_BEFORE_NAME);
    in.skipNBytes(in.readUnsignedByte() + (long) Integer.BYTES); // The name and a checksum.
  }

  @Override
  ByteBuffer nextBlock() throws IOException {
    int contentBytes = in.readInt();
    if (contentBytes == 0) {
      return ByteBuffer.allocate(0);
    }
    int storedBytes = in.readInt();
    int adler32 = has(CONTENT_ADLER32) ? in.readInt() : 0;
    int crc32 = has(CONTENT_CRC32) ? in.readInt() : 0;
    ByteBuffer block;
    if (storedBytes == contentBytes) {
      block = readStored(storedBytes);
    } else {
      in.skipNBytes((long) Integer.bitCount(flags & COMPRESSED_CHECKSUMS) * Integer.BYTES);
      block = readCompressed(storedBytes, contentBytes);
    }
    if (block.remaining() != contentBytes
        || (has(CONTENT_ADLER32) && sum(new Adler32(), block) != adler32)
        || (has(CONTENT_CRC32) && sum(new CRC32(), block) != crc32)) {
      throw new IOException("a block does not match its checksum");
    }
    return block;
  }

  private boolean has(int flag) {
    return (flags & flag) != 0;
  }

  private static int sum(Checksum checksum, ByteBuffer block) {
    checksum.update(block.duplicate());
    return (int) checksum.getValue();
  }
}
