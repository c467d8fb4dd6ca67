package io.kubemapreduce.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a Hadoop program against the image's Hadoop, which is not on the tests' class path. */
final class HadoopSource {
  private HadoopSource() {}

  /** Returns the jar of a main class in the default package. */
  static byte[] jarOf(String name, String source, Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve(name + ".java"), source);
    String classes = folder.resolve("classes").toString();
    Path jar = folder.resolve("job.jar");
    try (Stream<Path> library = Files.list(Path.of("../hadoop/target/lib"))) {
      String classPath =
          library.map(Path::toString).collect(Collectors.joining(File.pathSeparator));
      run(
          "javac",
          "--release",
          "17",
          "-proc:none",
          "-cp",
          classPath,
          "-d",
          classes,
          file.toString());
    }
    run("jar", "cfe", jar.toString(), name, "-C", classes, ".");
    return Files.readAllBytes(jar);
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
