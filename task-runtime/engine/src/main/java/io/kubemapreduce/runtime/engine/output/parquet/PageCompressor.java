package io.kubemapreduce.runtime.engine.output.parquet;

import com.github.luben.zstd.Zstd;
import io.kubemapreduce.runtime.model.plan.OutputCompression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses pages. Parquet's own codecs would need Hadoop. */
record PageCompressor(OutputCompression compression)
    implements CompressionCodecFactory.BytesInputCompressor {
  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    if (compression == OutputCompression.NONE) {
      return page;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(Math.toIntExact(page.size()));
    if (compression == OutputCompression.ZSTD) {
      page.writeAllTo(bytes);
      return BytesInput.from(Zstd.compress(bytes.toByteArray()));
    }
    try (OutputStream gzip = new GZIPOutputStream(bytes)) {
      page.writeAllTo(gzip);
    }
    return BytesInput.from(bytes.toByteArray());
  }

  @Override
  public CompressionCodecName getCodecName() {
    return switch (compression) {
      case NONE -> CompressionCodecName.UNCOMPRESSED;
      case GZIP -> CompressionCodecName.GZIP;
      case ZSTD -> CompressionCodecName.ZSTD;
    };
  }

  @Override
  public void release() {}
}
