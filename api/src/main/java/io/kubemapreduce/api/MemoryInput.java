package io.kubemapreduce.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link JobDriver} was given for one input. */
final class MemoryInput {
  /** A record for a mapper. One from an earlier step has no file. */
  record InputRecord(@Nullable String file, Object key, Object value) {}

  /** Some of the input. What records it gives is known only once the job has been defined. */
  private interface Part {
    List<InputRecord> readAs(Input<?, ?> input, String reader);
  }

  private final List<Part> parts = new ArrayList<>();
  private String file = "input";
  private long offset;
  private List<String> header = List.of();

  void startFile(String name) {
    file = name;
    offset = 0;
  }

  void setHeader(List<String> columns) {
    header = columns;
    offset += Text.of(String.join(",", columns)).length() + 1;
  }

  void addRecord(Object key, Object value) {
    List<InputRecord> record = List.of(new InputRecord(file, key, value));
    parts.add((input, reader) -> record);
  }

  void addRow(List<Text> fields) {
    addRecord(offset, new Row(header, fields));
    offset += fields.stream().mapToInt(field -> field.length() + 1).sum();
  }

  void addLine(Text line) {
    String lineFile = file;
    long lineOffset = offset;
    parts.add((input, reader) -> List.of(lineAs(input, lineFile, lineOffset, line)));
    offset += line.length() + 1;
  }

  void addResult(MemoryResult result) {
    parts.add(
        (input, reader) -> {
          List<InputRecord> records = new ArrayList<>();
          if (input instanceof StepInput<?, ?> typed) {
            for (Map.Entry<Object, Object> pair : result.readWith(typed.codecs(), reader)) {
              records.add(new InputRecord(null, pair.getKey(), pair.getValue()));
            }
          } else {
            long lineOffset = 0;
            for (Text line : result.readLines(reader)) {
              records.add(lineAs(input, null, lineOffset, line));
              lineOffset += line.length() + 1;
            }
          }
          return records;
        });
  }

  /** Returns the records as an input describes them, to the step that is named {@code reader}. */
  List<InputRecord> readAs(Input<?, ?> input, String reader) {
    return parts.stream().flatMap(part -> part.readAs(input, reader).stream()).toList();
  }

  private static InputRecord lineAs(
      Input<?, ?> input, @Nullable String file, long offset, Text line) {
    return switch (input.format()) {
      case "step", "csv", "jsonLines", "parquet", "avro", "warc" ->
          throw new IllegalArgumentException(
              "the driver gives lines neither to Input.fromStep nor to an input of rows; use step, row or record");
      case "keyValue" -> {
        Text key = line.split('\t').get(0);
        int valueStart = Math.min(key.length() + 1, line.length());
        yield new InputRecord(file, key, line.slice(valueStart, line.length()));
      }
      default -> new InputRecord(file, offset, line);
    };
  }
}
