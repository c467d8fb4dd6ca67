package io.kubemapreduce.crds.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Changes one thing in a spec, to a value near a limit. The schema tells it of every field. */
final class SpecMutator {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  /** Texts that some rule just allows or just refuses. */
  private static final List<String> TEXTS =
      List.of(
          ("|a|a-1.b|A_1|1a|.|..|.a|...|/|/a|a/b|;|\t|s3://b|s3://b/|s3://b/k|s3a://b/k|s3:///k|node://"
                  + "|node://d|hdfs://h/k|http://h|https://h:1/|http://u@h|text|keyValue|csv|wholeFile"
                  + "|spreadsheet|jsonLines|Reader|a.B|0|1|0.5|64Mi|64m|1e3|1e100")
              .split("\\|"));

  /** With those on which Java's expressions and RE2's are apt to differ. */
  private static final int[] CHARACTERS =
      "aA0-_./:@$\" \t\n\r\0\u000B\u001F\u007F\u0080\u0085\u2028é😀".codePoints().toArray();

  private final JsonNode specSchema;
  private final Random random;
  private final Map<JsonNode, List<Map.Entry<String, JsonNode>>> weighted = new IdentityHashMap<>();

  SpecMutator(JsonNode specSchema, long seed) {
    this.specSchema = specSchema;
    random = new Random(seed);
  }

  JsonNode mutate(JsonNode spec) {
    return mutateObject(specSchema, spec);
  }

  /** The old value may be missing. */
  private JsonNode mutate(JsonNode schema, JsonNode old) {
    if (oneIn(40)) {
      return schema.path("type").asText().equals("array") ? JSON.textNode("a") : JSON.arrayNode();
    }
    return switch (schema.path("type").asText()) {
      case "object" ->
          schema.has("properties") ? mutateObject(schema, old) : mutateMap(schema, old);
      case "array" -> mutateArray(schema, old);
      case "boolean" -> JSON.booleanNode(random.nextBoolean());
      case "integer" -> number(schema);
      case "string" -> text(schema, old);
      default -> oneIn(4) ? number(schema) : text(schema, old);
    };
  }

  private JsonNode mutateObject(JsonNode schema, JsonNode old) {
    ObjectNode object = old.isObject() ? old.deepCopy() : JSON.objectNode();
    for (JsonNode required : schema.path("required")) {
      String name = required.asText();
      if (!object.has(name)) {
        object.set(name, mutate(schema.get("properties").get(name), object.path(name)));
      }
    }
    Map.Entry<String, JsonNode> field = pickField(schema, object);
    if (oneIn(100)) {
      return object.put("misspelt", 1);
    }
    return object.has(field.getKey()) && oneIn(8)
        ? object.without(field.getKey())
        : object.set(field.getKey(), mutate(field.getValue(), object.path(field.getKey())));
  }

  /** The more a field has in it, the more often it is picked. Steps are seldom added. */
  private Map.Entry<String, JsonNode> pickField(JsonNode schema, JsonNode object) {
    Map.Entry<String, JsonNode> field = pick(weighted.computeIfAbsent(schema, SpecMutator::weigh));
    return field.getKey().equals("steps") && !object.has("steps") && !oneIn(20)
        ? pickField(schema, object)
        : field;
  }

  private static List<Map.Entry<String, JsonNode>> weigh(JsonNode schema) {
    return schema
        .get("properties")
        .propertyStream()
        .flatMap(field -> field.getValue().findValues("description").stream().map(each -> field))
        .toList();
  }

  private JsonNode mutateMap(JsonNode schema, JsonNode old) {
    ObjectNode map = old.isObject() ? old.deepCopy() : JSON.objectNode();
    JsonNode value = mutate(schema.path("additionalProperties"), JSON.missingNode());
    int size = oneIn(8) ? near(schema.path("maxProperties").asInt()) : 0;
    for (int i = 0; map.size() < size - 1; i++) {
      map.put("k" + i, "1");
    }
    return map.set(oneIn(2) ? "key" : misspell(pick(TEXTS)), value);
  }

  private JsonNode mutateArray(JsonNode schema, JsonNode old) {
    ArrayNode array = old.isArray() ? old.deepCopy() : JSON.arrayNode();
    if (array.isEmpty() || oneIn(4)) {
      return oneIn(8)
          ? array.removeAll()
          : array.add(mutate(schema.get("items"), JSON.missingNode()));
    }
    int index = random.nextInt(array.size());
    if (oneIn(4)) {
      int size = oneIn(2) ? near(schema.path("maxItems").asInt()) : array.size() + 1;
      while (array.size() < size) {
        array.add(array.get(index));
      }
    } else {
      array.set(index, mutate(schema.get("items"), array.get(index)));
    }
    return array;
  }

  private JsonNode number(JsonNode schema) {
    int limit = (int) schema.path(oneIn(2) ? "minimum" : "maximum").asDouble();
    return JSON.numberNode((long) (oneIn(2) ? near(limit) : random.nextInt(4)));
  }

  private JsonNode text(JsonNode schema, JsonNode old) {
    List<String> choices =
        schema.has("enum")
            ? schema.get("enum").valueStream().map(JsonNode::asText).toList()
            : TEXTS;
    String text = old.isTextual() && oneIn(2) ? old.asText() : pick(choices);
    if (oneIn(10)) {
      int length = near(schema.path("maxLength").asInt());
      String padding = oneIn(4) ? "😀" : "1";
      return JSON.textNode(text + padding.repeat(Math.max(0, length - text.length())));
    }
    return JSON.textNode(misspell(text));
  }

  /** Half of the time, adds a character. */
  private String misspell(String text) {
    int length = text.codePointCount(0, text.length());
    int at = text.offsetByCodePoints(0, oneIn(3) ? length : random.nextInt(length + 1));
    String added = Character.toString(CHARACTERS[random.nextInt(CHARACTERS.length)]);
    return oneIn(2) ? text : text.substring(0, at) + added + text.substring(at);
  }

  private int near(int limit) {
    return limit + random.nextInt(-1, 2);
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
