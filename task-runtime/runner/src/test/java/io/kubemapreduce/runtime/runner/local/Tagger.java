package io.kubemapreduce.runtime.runner.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The Java form of {@link NightlyJob}'s program. It is one class, so that it is easily put in a
 * jar.
 */
public final class Tagger implements Job {
  @Override
  public Pipeline<Text, Text> define(TaskContext context) throws Exception {
    Map<String, String> parameters = context.parameters();
    String tag = resource("tag") + parameters + Files.readString(context.file("inline")).strip();
    Path faults = Path.of(parameters.get("FAULTS"));
    // Not in the mapper, where a failure might be skipped as a bad record's.
    strike(faults.resolve("mapper"));
    return Input.lines()
        .<Text, Text>map(
            Codecs.TEXT,
            Codecs.TEXT,
            (offset, line, out) -> {
              List<Text> fields = line.split(',');
              Text value = Text.of(fields.get(2) + tag + offset + context.inputFile());
              context.counter("test", "lines").increment();
              out.emit(fields.get(0), value);
              if (value.toString().startsWith("1")) {
                context.output("ones").write(fields.get(1), value);
              }
            })
        .reduce(
            (key, values, out) -> {
              strike(faults.resolve("reducer"));
              for (Text value : values) {
                out.write(key, value);
              }
            });
  }

  private static String resource(String name) throws IOException {
    try (InputStream content = Tagger.class.getResourceAsStream("/" + name)) {
      return new String(content.readAllBytes(), UTF_8);
    }
  }

  private static void strike(Path fault) throws IOException, InterruptedException {
    if (Files.size(fault) > 0) {
      Process shell = new ProcessBuilder("bash", fault.toString()).start();
      try {
        if (shell.waitFor() != 0) {
          throw new IOException("struck by " + fault);
        }
      } finally {
        shell.destroy();
      }
    }
  }
}
