package io.kubemapreduce.runtime.engine.fields;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.kubemapreduce.api.Row;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.engine.fields.JsonValues.MalformedException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds the values of one line of JSON. */
final class JsonTree {
  /** Three bytes can spell a value that takes a hundred in the heap. */
  private static final int MAX_VALUES = 1 << 21;

  private static final int BYTES_PER_FURTHER_VALUE = 32;

  private final JsonParser json;
  private final boolean skipsItems;
  private final int maxValues;
  private int valuesLeft;

  /** Takes a parser that is at the start of an object, and whether to leave each array empty. */
  JsonTree(JsonParser json, int lineBytes, boolean skipsItems) {
    this.json = json;
    this.skipsItems = skipsItems;
    maxValues = Math.max(MAX_VALUES, lineBytes / BYTES_PER_FURTHER_VALUE);
    valuesLeft = maxValues;
  }

  Row readMembers(Predicate<String> isWanted) throws IOException {
    List<String> names = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (String name; (name = json.nextFieldName()) != null; ) {
      json.nextToken();
      if (isWanted.test(name)) {
        names.add(name);
        values.add(readValue());
      } else {
        json.skipChildren();
      }
    }
    return new Row(names, values);
  }

  private @Nullable Object readValue() throws IOException {
    if (--valuesLeft < 0) {
      throw new MalformedException("has more than " + maxValues + " values");
    }
    return switch (json.currentToken()) {
      case VALUE_STRING -> readText(json.getText());
      case VALUE_NUMBER_INT ->
          json.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? json.getDecimalValue()
              : (Object) json.getLongValue();
      case VALUE_NUMBER_FLOAT -> readFraction();
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      case START_OBJECT -> readMembers(name -> true);
      case START_ARRAY -> readItems();
      default -> null;
    };
  }

  private List<@Nullable Object> readItems() throws IOException {
    List<@Nullable Object> items = new ArrayList<>();
    if (skipsItems) {
      json.skipChildren();
      return items;
    }
    while (json.nextToken() != JsonToken.END_ARRAY) {
      items.add(readValue());
    }
    return items;
  }

  /** A decimal can be neither NaN nor -0.0. */
  private Object readFraction() throws IOException {
    if (json.isNaN()) {
      return json.getDoubleValue();
    }
    BigDecimal number = json.getDecimalValue();
    return number.signum() == 0 && json.getText().startsWith("-") ? (Object) (-0.0) : number;
  }

  private static Text readText(String string) {
    for (int i = 0; i < string.length(); i++) {
      if (Character.isSurrogate(string.charAt(i))
          && Character.isBmpCodePoint(string.codePointAt(i++))) {
        throw new MalformedException(
            "has a string with half of a surrogate pair, which UTF-8 cannot hold");
      }
    }
    return Text.of(string);
  }
}
