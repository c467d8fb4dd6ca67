package io.kubemapreduce.runtime.engine.input.parquet;

import static io.kubemapreduce.runtime.engine.input.parquet.MalformedException.require;

import java.io.IOException;
import java.util.function.IntSupplier;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Reads the pages of one column in turn: checks them, decompresses them, and parts them. */
final class Pages {
  /** Statistics can make a header long. The limit is Arrow's. */
  private static final int MAX_HEADER_BYTES = 16 << 20;

  /** A page up to this size is believed even if a careless footer gives its column less. */
  private static final int USUAL_PAGE_BYTES = 2 << 20;

  private final SchemaNode column;
  private final ValueType type;
  private final ColumnBytes bytes;
  private final MemoryBudget memory;
  private final long spareBytes;
  private ColumnMetaData metadata = new ColumnMetaData();
  private byte[] decompressed = {};
  private @Nullable Dictionary dictionary;
  private long valuesLeft;

  /**
   * A data page, which is valid until the next is read.
   *
   * @param count its values, with the nulls
   * @param nulls how many of them must be null, or -1 if that is not known
   */
  record Page(
      int count,
      int nulls,
      IntSupplier repetitions,
      IntSupplier definitions,
      Encoding encoding,
      PageBytes values) {}

  /** Takes how much memory may go to speeding up a dictionary. */
  Pages(
      SchemaNode column, ValueType type, ColumnBytes bytes, MemoryBudget memory, long spareBytes) {
    this.column = column;
    this.type = type;
    this.bytes = bytes;
    this.memory = memory;
    this.spareBytes = spareBytes;
  }

  /**
   * Moves to the column's chunk in a row group, and returns its bytes, none of them fetched yet.
   */
  ColumnBytes moveTo(Footer.Group group) {
    metadata = group.columns().get(column.column()).meta_data;
    valuesLeft = metadata.num_values;
    if (dictionary != null) {
      memory.release(dictionary.reservedBytes());
      dictionary = null;
    }
    bytes.moveTo(Footer.startOf(metadata), metadata.total_compressed_size);
    return bytes;
  }

  /** Returns the next page that has values, or null after the last. */
  @Nullable Page next() throws IOException {
    while (valuesLeft > 0) {
      require(bytes.remaining() > 0, "its pages have fewer values than the footer says");
      PageHeader header = readHeader();
      PageBytes stored = readBody(header);
      if (header.type == PageType.DICTIONARY_PAGE) {
        readDictionary(header, stored);
      } else if (header.type != PageType.INDEX_PAGE) {
        Page page =
            header.type == PageType.DATA_PAGE ? version1(header, stored) : version2(header, stored);
        require(
            page.count >= 0 && page.count <= valuesLeft,
            "its pages have more values than the footer says");
        valuesLeft -= page.count;
        if (page.count > 0) {
          return page;
        }
      }
    }
    return null;
  }

  Values valuesOf(Page page) {
    return Values.of(page.encoding, type, page.values, page.count, dictionary);
  }

  /** A header does not say how long it is, so one that the window cuts off is parsed again. */
  private PageHeader readHeader() throws IOException {
    PageBytes window = bytes.atLeast(1);
    while (true) {
      PageHeader header = new PageHeader();
      PageBytes in = window.copy();
      if (parse(header, in)) {
        window.take(in.position() - window.position());
        return header;
      }
      require(
          window.remaining() < Math.min(bytes.remaining(), MAX_HEADER_BYTES),
          "a page header has no end");
      window = bytes.atLeast(Math.min(bytes.remaining(), 2L * window.remaining()));
    }
  }

  private boolean parse(PageHeader header, PageBytes in) {
    try {
      return Thrift.read(header, in, "a page header");
    } catch (MalformedException e) {
      if (hasUnknownEncoding(header)) {
        throw new UnsupportedException("the column " + column.path() + " has an unknown encoding");
      }
      throw e;
    }
  }

  /** Thrift makes null of a constant that it does not know, and reads the fields after it. */
  private static boolean hasUnknownEncoding(PageHeader header) {
    DataPageHeader first = header.data_page_header;
    DataPageHeaderV2 second = header.data_page_header_v2;
    return (first != null && !first.isSetEncoding() && first.isSetRepetition_level_encoding())
        || (second != null
            && !second.isSetEncoding()
            && second.isSetRepetition_levels_byte_length());
  }

  private PageBytes readBody(PageHeader header) throws IOException {
    require(
        header.uncompressed_page_size
            <= Math.max(USUAL_PAGE_BYTES, metadata.total_uncompressed_size),
        "a page is larger than its whole column");
    PageBytes stored =
        bytes.atLeast(header.compressed_page_size).slice(header.compressed_page_size);
    if (header.isSetCrc()) {
      CRC32 crc = new CRC32();
      crc.update(stored.array(), stored.position(), stored.remaining());
      require((int) crc.getValue() == header.crc, "a page does not match its checksum");
    }
    return stored;
  }

  private void readDictionary(PageHeader header, PageBytes stored) {
    DictionaryPageHeader details = header.dictionary_page_header;
    require(details != null, "a page header lacks its details");
    require(dictionary == null, "it has two dictionaries");
    require(
        details.encoding == Encoding.PLAIN || details.encoding == Encoding.PLAIN_DICTIONARY,
        "a dictionary is not plain");
    PageBytes page = decompress(stored, header.uncompressed_page_size);
    dictionary = new Dictionary(type, page, details.num_values, memory, spareBytes);
  }

  private Page version1(PageHeader header, PageBytes stored) {
    DataPageHeader details = header.data_page_header;
    require(details != null, "a page header lacks its details");
    PageBytes page = decompress(stored, header.uncompressed_page_size);
    int count = details.num_values;
    IntSupplier repetitions =
        levels(page, details.repetition_level_encoding, column.repetition(), count);
    IntSupplier definitions =
        levels(page, details.definition_level_encoding, column.definition(), count);
    return new Page(count, -1, repetitions, definitions, details.encoding, page);
  }

  /** Its levels are never compressed. Writers differ in what they count as null in a list. */
  private Page version2(PageHeader header, PageBytes stored) {
    DataPageHeaderV2 details = header.data_page_header_v2;
    require(details != null, "a page header lacks its details");
    boolean isFlat = column.repetition() == 0;
    require(
        !isFlat || details.num_rows == details.num_values,
        "a page's numbers of rows and values disagree");
    PageBytes repetitions = stored.slice(details.repetition_levels_byte_length);
    PageBytes definitions = stored.slice(details.definition_levels_byte_length);
    long size =
        (long) header.uncompressed_page_size - repetitions.remaining() - definitions.remaining();
    return new Page(
        details.num_values,
        isFlat ? details.num_nulls : -1,
        new HybridDecoder(repetitions, bitWidthOf(column.repetition())),
        new HybridDecoder(definitions, bitWidthOf(column.definition())),
        details.encoding,
        details.is_compressed && stored.remaining() > 0 ? decompress(stored, size) : stored);
  }

  private PageBytes decompress(PageBytes stored, long size) {
    require(size >= 0, "a page has a negative size");
    if (metadata.codec == CompressionCodec.UNCOMPRESSED) {
      require(size == stored.remaining(), "a page is not of the size that its header says");
      return stored;
    }
    if (size > decompressed.length) {
      memory.release(decompressed.length);
      decompressed = new byte[0]; // Frees the old array before the new one is taken.
      decompressed = memory.allocateRoomy(size);
    }
    Codecs.decompress(metadata.codec, stored, decompressed, (int) size);
    return new PageBytes(decompressed, 0, (int) size);
  }

  private static IntSupplier levels(PageBytes page, Encoding encoding, int maxLevel, int count) {
    int bitWidth = bitWidthOf(maxLevel);
    if (maxLevel == 0 || encoding == Encoding.RLE) {
      return new HybridDecoder(page.slice(maxLevel == 0 ? 0 : page.readInt()), bitWidth);
    }
    require(encoding == Encoding.BIT_PACKED, "a page has an encoding that is not for levels");
    return new IntSupplier() {
      private long bit = 8L * page.take(((long) count * bitWidth + 7) / 8);

      /** Unlike all other bit-packing, this starts at the high bit. */
      @Override
      public int getAsInt() {
        long bits = Long.reverseBytes(PageBytes.longAt(page.array(), (int) (bit >>> 3)));
        int level = (int) ((bits << (bit & 7)) >>> (Long.SIZE - bitWidth));
        bit += bitWidth;
        return level;
      }
    };
  }

  private static int bitWidthOf(int maxLevel) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
  }
}
