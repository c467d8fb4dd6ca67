package io.kubemapreduce.runtime.runner.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of one input whose headers differ. */
class CsvHeadersTest {
  @TempDir private Path directory;
  private JobRunner jobs;

  @BeforeEach
  void writeTheFirstFiles() throws IOException {
    jobs = new JobRunner(directory);
    jobs.write("in/0-empty.csv", "\n");
    jobs.write("in/a.csv", "city,sold,returned\nOslo,100,1\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"7", "1Mi"})
  void aScriptGetsColumnsInTheOrderOfTheFirstFile(String splitSize) throws Exception {
    jobs.write("in/b.csv", "city,returned,sold\nOslo,2,200\n");
    jobs.write("in/c.csv", "sold; returned; city\n400;4;Oslo\n");

    assertThat(jobs.output(script("cut -f1,2", "splitSize: '" + splitSize + "'", "aggregate: sum")))
        .isEqualTo("Oslo\t700\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "city,sold,lost",
        "city,sold",
        "city,sold,returned,note",
        "city,sold,returned,sold"
      })
  void aHeaderWithOtherNamesIsRefusedWithBothFiles(String header) throws Exception {
    jobs.write("in/b.csv", header + "\n");

    assertThat(jobs.failure(script("cat", "")))
        .contains("The header of in/b.csv has other columns than that of in/a.csv");
  }

  @Test
  void repeatedNamesMustStandInOneOrder() throws Exception {
    jobs.write("in/a.csv", "x,x,y\n1,2,3\n");
    jobs.write("in/b.csv", "x,x,y\n4,5,6\n");
    jobs.write("in/c.csv", "y,x,x\n7,8,9\n");

    assertThat(jobs.failure(script("cat", ""))).contains("The header of in/c.csv repeats a name");
  }

  @Test
  void namesThatAreNotUtf8StayApart() throws Exception {
    jobs.write("in/a.csv", "\u00E5,\u00F8\n1,2\n");
    jobs.write("in/b.csv", "\u00F8,\u00E5\n4,3\n");

    assertThat(jobs.output(script("cat", ""))).isEqualTo("1\t2\n3\t4\n");
  }

  @Test
  void eachEntryOfPathsHasItsOwnFirstFileAlsoInACheck() throws Exception {
    jobs.write("in/b.csv", "sold,returned,city\n200,2,Oslo\n");
    jobs.write("lands/a.csv", "city,land\nBern,CH\n");
    jobs.write("lands/b.csv", "land,city\nNO,Oslo\n");
    String job =
        script("awk '$1 != \"Oslo\" && $1 != \"Bern\" { exit 1 } { print }'", "paths: [in, lands]");

    assertThat(jobs.check(job)).isEmpty();
    assertThat(jobs.output(job)).isEqualTo("Bern\tCH\nOslo\t100\t1\nOslo\t200\t2\nOslo\tNO\n");
  }

  static final class FirstColumn implements Job {
    @Override
    public Pipeline<String, Text> define(TaskContext context) {
      return Input.csv()
          .map(
              Codecs.STRING,
              Codecs.TEXT,
              (offset, row, out) -> out.emit(row.header().get(0), row.get(0)));
    }
  }

  @Test
  void aJavaRowKeepsTheHeaderOfItsOwnFile() throws Exception {
    jobs.write("in/b.csv", "land,city\nNO,Oslo\n");

    assertThat(
            jobs.output(
                JobRunner.java(FirstColumn.class)
                    + "input: {format: csv, header: true}\nreduce: {partitions: 1}"))
        .isEqualTo("city\tOslo\nland\tNO\n");
  }

  private static String script(String mapper, String input, String... settings) {
    return JobRunner.script(mapper, settings)
        + "reduce: {partitions: 1}\ninput: {format: csv, header: true, %s}".formatted(input);
  }
}
