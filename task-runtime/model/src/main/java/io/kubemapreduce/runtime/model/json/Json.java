package io.kubemapreduce.runtime.model.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON. Unknown fields are skipped, so that what is stored can gain some. */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .annotationIntrospector(
              AnnotationIntrospector.pair(
                  new JacksonAnnotationIntrospector(), new RequiredComponents()))
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .build();

  private Json() {}

  public static byte[] write(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the SHA-256 of some values, in hexadecimal. The order of a map's entries does not
   * count.
   */
  public static String digest(@Nullable Object... values) {
    try (HashingOutputStream out =
        new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream())) {
      MAPPER.writer().with(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS).writeValue(out, values);
      return out.hash().toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns how an enum's constant is spelt in JSON and YAML. */
  public static String nameOf(Object constant) {
    return MAPPER.convertValue(constant, String.class);
  }

  /** Returns a copy of a record in which one field has another value, or none. */
  @SuppressWarnings("unchecked") // An object's class is the class of its own type.
  public static <T extends Record> T with(T original, String field, @Nullable Object value) {
    ObjectNode tree = MAPPER.valueToTree(original);
    tree.set(field, MAPPER.valueToTree(value));
    return (T) MAPPER.convertValue(tree, original.getClass());
  }

  public static <T> T read(byte[] json, Class<T> type) throws IOException {
    return MAPPER.readValue(json, type);
  }
}
