package io.kubemapreduce.runtime.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Makes Avro files, with Avro's writer or byte by byte. Schemas have single quotes. */
final class AvroFiles {
  static final byte[] MARKER = "0123456789abcdef".getBytes(UTF_8);
  static final List<String> CODECS =
      List.of("null", "deflate", "snappy", "bzip2", "xz", "zstandard");

  private AvroFiles() {}

  static Schema schema(String json) {
    return new Schema.Parser().parse(json.replace('\'', '"'));
  }

  /** Takes each field as its name, a space and its type. */
  static String record(String name, String... fields) {
    List<String> members =
        List.of(fields).stream()
            .map(field -> "{'name':'" + field.replaceFirst(" ", "','type':") + "}")
            .toList();
    return "{'type':'record','name':'" + name + "','fields':[" + String.join(",", members) + "]}";
  }

  static byte[] written(Schema schema, String codec, int blockBytes, Iterable<?> records)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setCodec(
          codec.equals("xz") ? CodecFactory.xzCodec(0) : CodecFactory.fromString(codec));
      writer.setSyncInterval(blockBytes).create(schema, out, MARKER);
      for (Object record : records) {
        writer.append(record);
      }
    }
    return out.toByteArray();
  }

  static byte[] header(String schema, String codec) throws IOException {
    return Bytes.concat(
        "Obj\1".getBytes(UTF_8),
        encoded(2, "avro.schema", schema.replace('\'', '"'), "avro.codec", codec, 0),
        MARKER);
  }

  static byte[] block(long records, byte[] data) throws IOException {
    return encoded(records, data.length, data, MARKER);
  }

  static byte[] oneBlock(String schema, long records, Object... values) throws IOException {
    return Bytes.concat(header(schema, "null"), block(records, encoded(values)));
  }

  /** Encodes whole numbers and strings, and copies bytes. */
  static byte[] encoded(Object... values) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Encoder encoder = EncoderFactory.get().directBinaryEncoder(out, null);
    for (Object value : values) {
      if (value instanceof Number number) {
        encoder.writeLong(number.longValue());
      } else if (value instanceof String string) {
        encoder.writeString(string);
      } else {
        encoder.writeFixed((byte[]) value);
      }
    }
    return out.toByteArray();
  }
}
