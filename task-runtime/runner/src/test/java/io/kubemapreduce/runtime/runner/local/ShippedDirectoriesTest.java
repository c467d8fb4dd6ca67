package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Directories and archives in {@code spec.files}. */
class ShippedDirectoriesTest {
  private static final String PACKAGE = "files: [{name: pkg, from: pkg}]\n";
  private static final String THREE_TASKS_IN_TURN =
      "input: {splitSize: 2}\nmap: {parallelism: 1}\n";

  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void writePackage() throws Exception {
    jobs = new JobRunner(directory);
    jobs.write("in/a", "x\n".repeat(3));
    jobs.write("pkg/__init__.py", "from .inner.words import WORD\n");
    jobs.write("pkg/inner/words.py", "WORD = 'shipped'\n");
    jobs.write("pkg/.hidden", "a\r\n");
    jobs.write("map.py", "#!/usr/bin/env python3\nimport pkg\nprint(pkg.WORD)\n");
    shell("ln -s inner/words.py pkg/link; chmod 640 pkg/.hidden; tar -czf pkg.tgz -C pkg .");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pkg", "pkg.tgz", "packed, unpack: true"})
  void aPackageImports(String from) throws Exception {
    Files.copy(directory.resolve("pkg.tgz"), directory.resolve("packed"));
    String mapper =
        "./map.py; python3 -c 'import pkg; print(pkg.WORD + \"!\")'; readlink pkg/link; stat -c '%a %s' pkg/.hidden";

    assertThat(
            jobs.output(
                script(mapper)
                    + "files: [{name: map.py, from: map.py}, {name: pkg, from: %s}]"
                        .formatted(from)))
        .isEqualTo("640 3\ninner/words.py\nshipped\nshipped!\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"name: pkg.tgz", "name: other.zip", "name: pkg, unpack: false"})
  void anArchiveMayStayAFile(String entry) throws Exception {
    assertThat(jobs.output(script("stat -c %F *") + "files: [{from: pkg.tgz, " + entry + "}]"))
        .isEqualTo("regular file\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo more >> pkg/inner/words.py",
        "touch -r pkg/.hidden then; echo bb > pkg/.hidden; touch -r then pkg/.hidden",
        "touch -r pkg/inner then; mkdir pkg/inner/new; touch -r then pkg/inner",
        "python3 -c 'import pkg'",
        "ln -sf .hidden pkg/link",
        "chmod 0 pkg/inner/words.py pkg/inner pkg",
        "mv pkg/inner pkg/other; ln -s other pkg/inner",
        "mv pkg other; ln -s other pkg",
        "rm pkg/.hidden; mkdir pkg/.hidden",
        "rm -r pkg",
        "rm -r \"$KMR_OUTPUT_DIR\""
      })
  void aTaskFindsNoTraceOfTheOneBefore(String change) throws Exception {
    String look =
        "echo $(find . \"$KMR_OUTPUT_DIR\" -printf '%P %y %m %l\\n' | sort) $(cat pkg/link pkg/.hidden | cksum); ";

    List<String> seen =
        jobs.output(script(look + change) + PACKAGE + THREE_TASKS_IN_TURN).lines().toList();

    assertThat(seen).hasSize(3).containsOnly(seen.get(0));
    assertThat(seen.get(0)).contains("pkg/link l 777 inner/words.py");
  }

  @Test
  void whatNoTaskChangesIsCopiedOnceEvenWhereStepsTakeTurns() throws Exception {
    String steps =
        """
        reduce: {partitions: 0}
        steps:
          - name: one
            files: [{name: pkg, from: pkg}]
            streaming: {mapper: "touch pkg/new; stat -c '%i %z' pkg/__init__.py"}
          - {name: two, streaming: {mapper: cat}}
        """;

    List<String> seen = jobs.output(steps + THREE_TASKS_IN_TURN).lines().toList();

    assertThat(seen).hasSize(3).containsOnly(seen.get(0));
  }

  @Test
  void pythonsBytecodeStaysValid() throws Exception {
    shell("python3 -m compileall -q pkg");
    String mapper = "python3 -v -c 'import pkg' 2>&1 | grep -c 'pyc matches.*/pkg/'";

    assertThat(jobs.output(script(mapper) + PACKAGE)).isEqualTo("2\n");
  }

  @Test
  void whatCannotBeShippedIsNamed() throws Exception {
    shell("mkfifo pkg/pipe");
    assertThat(jobs.failure(script("cat") + PACKAGE))
        .isEqualTo("The directory pkg holds \"pipe\", which is no file, folder or link.");
    assertThat(jobs.failure(script("cat") + "files: [{name: a, from: gone.zip}]"))
        .isEqualTo("The file gone.zip does not exist.");
    assertThat(jobs.failure(script("cat") + "files: [{name: a, from: map.py, unpack: true}]"))
        .isEqualTo("The archive map.py is neither a zip nor a tar archive.");
    assertThat(jobs.failure(script("cat") + "files: [{name: a, content: b, unpack: true}]"))
        .contains("unpack: true", "no from");
  }

  private void shell(String command) throws Exception {
    Process shell =
        new ProcessBuilder("bash", "-ec", command).directory(directory.toFile()).start();
    assertThat(shell.waitFor()).isZero();
  }
}
