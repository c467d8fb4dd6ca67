package io.kubemapreduce.runtime.engine.fields;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import io.kubemapreduce.api.ByteSink;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.api.Values;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Row} as JSON, in both directions. No number loses a digit. */
public final class JsonValues {
  /** How deep the records of any format may nest. */
  public static final int MAX_DEPTH = 100;

  /** Python writes NaN without quotes. A string or a name is as long as its record may be. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /**
   * A line is not a JSON object, or a value cannot be JSON. The message can follow "The record".
   */
  public static final class MalformedException extends FatalException {
    private static final long serialVersionUID = 1;

    MalformedException(String fault) {
      super(fault);
    }
  }

  private JsonValues() {}

  /** Parses a line that holds one object. */
  public static Row readObject(byte[] bytes, int start, int length) {
    return readObject(bytes, start, length, name -> true);
  }

  /** Does the same, but only checks the members whose names fail a test. */
  public static Row readObject(byte[] bytes, int start, int length, Predicate<String> isWanted) {
    return read(bytes, start, length, isWanted, /* skipsItems= */ false);
  }

  /** Does the same, but leaves each array empty, for a caller that wants only the names. */
  public static Row readOutline(byte[] bytes, int start, int length) {
    return read(bytes, start, length, name -> true, /* skipsItems= */ true);
  }

  private static Row read(
      byte[] bytes, int start, int length, Predicate<String> isWanted, boolean skipsItems) {
    try (JsonParser json = JSON.createParser(bytes, start, length)) {
      JsonToken first = json.nextToken();
      if (first != JsonToken.START_OBJECT) {
        throw new MalformedException(
            first == JsonToken.START_ARRAY
                ? "is a JSON array, but each line must be one object; convert the file, as with jq -c '.[]'"
                : "is not a JSON object");
      }
      Row row = new JsonTree(json, length, skipsItems).readMembers(isWanted);
      if (json.nextToken() != null) {
        throw new MalformedException("has more after its JSON object");
      }
      return row;
    } catch (JsonEOFException e) {
      throw new MalformedException("ends inside its JSON object, which must be whole on one line");
    } catch (StreamConstraintsException e) {
      throw new MalformedException(
          "is past a limit of JSON ("
              + e.getOriginalMessage().replaceFirst(", from `.*`", "")
              + ")");
    } catch (JacksonException e) {
      throw new MalformedException(
          "is not JSON ("
              + e.getOriginalMessage()
                  .replaceFirst("(?s)( \\(for |: was expecting \\(JSON| \\(not recognized).*", "")
              + ")");
    } catch (NumberFormatException e) {
      throw new MalformedException("has a number that is out of range");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Appends a value, or a Java record of such values. Binary is base64, and times and NaN are
   * strings.
   */
  public static void write(@Nullable Object value, ByteSink out) {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      write(value, json);
    } catch (IOException e) {
      throw new MalformedException("cannot be written as JSON (" + Causes.describe(e) + ")");
    }
  }

  /** Returns a parser that takes what {@link #readObject} does. */
  public static JsonParser parserOf(byte[] bytes, int start, int length) throws IOException {
    return JSON.createParser(bytes, start, length);
  }

  private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
    if (value instanceof Text text) {
      byte[] bytes = requireUtf8(text);
      json.writeUTF8String(bytes, 0, bytes.length);
    } else if (value instanceof Long number) {
      json.writeNumber(number);
    } else if (value instanceof Number number
        && (number instanceof BigDecimal || Double.isFinite(number.doubleValue()))) {
      json.writeNumber(FieldText.of(number).toString());
    } else if (value == null || value instanceof Boolean || value instanceof byte[]) {
      json.writeObject(value);
    } else if (!writeNested(value, json)) {
      write(Values.text(value), json);
    }
  }

  /** Returns false for a value that is not. */
  private static boolean writeNested(Object value, JsonGenerator json) throws IOException {
    if (value instanceof Row row) {
      json.writeStartObject();
      for (int i = 0; i < row.header().size(); i++) {
        json.writeFieldName(row.header().get(i));
        write(row.values().get(i), json);
      }
      json.writeEndObject();
    } else if (value instanceof Record record) {
      write(Fields.components(record), json);
    } else if (value instanceof Optional<?> optional) {
      write(optional.orElse(null), json);
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        write(item, json);
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(nameOf(entry.getKey()));
        write(entry.getValue(), json);
      }
      json.writeEndObject();
    } else {
      return false;
    }
    return true;
  }

  private static String nameOf(@Nullable Object key) {
    return key instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : new String(requireUtf8(FieldText.of(key)), UTF_8);
  }

  private static byte[] requireUtf8(Text text) {
    byte[] bytes = text.toByteArray();
    if (!Utf8.isWellFormed(bytes)) {
      throw new MalformedException(
          "has \"%s\", which is not UTF-8, and so cannot be JSON"
              .formatted(Ascii.truncate(text.toString(), 100, "...")));
    }
    return bytes;
  }
}
