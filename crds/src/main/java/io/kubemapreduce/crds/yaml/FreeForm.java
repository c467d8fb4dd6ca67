package io.kubemapreduce.crds.yaml;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Copies a part of a job that has no schema of ours, such as a pod template. */
final class FreeForm {
  /** Aliases can make a short file stand for a tree without end. */
  private static final int MAX_DEPTH = 32;

  private static final int MAX_VALUES = 10_000;
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private int values;

  private FreeForm() {}

  static JsonNode of(Field field) throws InvalidJobException {
    return new FreeForm().copy(field, 0);
  }

  private JsonNode copy(Field field, int depth) throws InvalidJobException {
    if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
      throw field.error(
          "is past the limit of " + MAX_DEPTH + " levels or " + MAX_VALUES + " values");
    }
    if (field.node() instanceof MappingNode) {
      ObjectNode object = JSON.objectNode();
      for (Map.Entry<String, Field> entry : field.entries().entrySet()) {
        object.set(entry.getKey(), copy(entry.getValue(), depth + 1));
      }
      return object;
    }
    if (field.node() instanceof SequenceNode) {
      ArrayNode array = JSON.arrayNode();
      for (Field item : field.items()) {
        array.add(copy(item, depth + 1));
      }
      return array;
    }
    return field.isSet() ? scalar(field) : JSON.nullNode();
  }

  /** A pod's only fractions are quantities, which may be text. Its file modes are octal. */
  private static JsonNode scalar(Field field) throws InvalidJobException {
    Tag tag = requireNonNull(field.node()).getTag();
    if (tag.equals(Tag.INT) && field.text().matches("[-+]?(0[0-7]{0,17}|[1-9]\\d{0,17})")) {
      return JSON.numberNode(Long.decode(field.text()));
    }
    return tag.equals(Tag.BOOL) ? JSON.booleanNode(field.truth()) : JSON.textNode(field.text());
  }
}
