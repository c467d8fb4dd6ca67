package io.kubemapreduce.runtime.runner.local;

import static io.kubemapreduce.runtime.runner.local.JobRunner.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.api.Codecs;
import io.kubemapreduce.api.Input;
import io.kubemapreduce.api.Job;
import io.kubemapreduce.api.Pipeline;
import io.kubemapreduce.api.TaskContext;
import io.kubemapreduce.api.Text;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputColumnsTest {
  @TempDir private Path directory;
  private JobRunner jobs;
  private Sql sql;

  @BeforeEach
  void prepare() {
    jobs = new JobRunner(directory);
    sql = new Sql(directory);
  }

  private static final String MAP_ONLY = "reduce: {partitions: 0}\n";
  private static final String JSON = script("cat", "prints: json") + MAP_ONLY;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    csv         | =a,n;"x,y",3;z,;
    spreadsheet | \u00ef\u00bb\u00bf'=a,n;"x,y",3;z,;
    jsonLines   | {"=a":"x,y","n":3};{"=a":"z","n":null};
    text        | x,y\t3;z\t;
    """)
  void everyFormatNamesAndChecksTheFields(String format, String expected) throws Exception {
    jobs.write("in/a", "x,y\t3.0\nz\t\n");

    assertThat(jobs.output(script("cat") + output(format, "{name: =a}, {name: n, type: long}")))
        .isEqualTo(expected.replace(';', '\n'));
  }

  @Test
  void anEmptyPartHasItsHeader() throws Exception {
    jobs.write("in/a", "x\n");

    assertThat(jobs.output(script("true") + output("csv", "{name: a}") + "reduce: {partitions: 2}"))
        .isEqualTo("a\na\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    a;1;2 | names 2 fields (a, n), but a line has 3: "a\\t1\\t2"
    a     | but a line has 1
    a;1.5 | column n, of type long, cannot hold "1.5"
    é;1   | not UTF-8
    """)
  void aLineThatDoesNotFitFailsTheJob(String line, String why) throws Exception {
    jobs.write("in/a", line.replace(';', '\t'));

    assertThat(jobs.failure(script("cat") + output("csv", "{name: a}, {name: n, type: long}")))
        .contains(why);
  }

  @Test
  void aLineThatAFailingScriptCutShortIsNotBlamed() throws Exception {
    jobs.write("in/a", "x\n");

    assertThat(jobs.failure(script("printf '{'; exit 3", "prints: json") + MAP_ONLY))
        .contains("status 3");
  }

  @Test
  void jsonGoesByName() throws Exception {
    jobs.write("in/a", "{\"n\":1,\"other\":2,\"m\":{\"a\":[1.50,\"\\t\"]}}\n{\"m\":null}\n");

    assertThat(
            jobs.output(
                    JSON + output("jsonLines", "{name: m}, {name: n, type: double}, {name: m.a}"))
                .lines())
        .containsExactly(
            "{\"m\":\"{\\\"a\\\":[1.50,\\\"\\\\t\\\"]}\",\"n\":1.0,\"m.a\":\"[1.50,\\\"\\\\t\\\"]\"}",
            "{\"m\":null,\"n\":null,\"m.a\":null}");
  }

  @Test
  void jsonWithNoColumnsStaysAsItIs() throws Exception {
    String line = "{ \"a\": 1e3, \"b\": \"\\u00e9\\\\n\" }\n";
    jobs.write("in/a", line);

    assertThat(jobs.output(JSON + "output: {format: jsonLines}")).isEqualTo(line);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    oops           | the line "oops" is not JSON
    {"a":1,"a":2}  | column a has two values
    {"a":"x\\ty"}  | a tab or a line break
    """)
  void jsonThatCannotBeWrittenFailsTheJob(String line, String why) throws Exception {
    jobs.write("in/a", line);

    assertThat(jobs.failure(JSON + output("text", "{name: a}"))).contains(why);
  }

  @Test
  void aColumnThatNoTaskHasSeenIsNamed() throws Exception {
    jobs.write("in/a", "{\"a\":1}\n{\"b\":null}\n{\"a\":2}\n{\"a\":3}\n{\"a\":4}\n");

    Progress result =
        jobs.run(
            script("cat", "prints: json")
                + output("csv", "{name: a}, {name: b}, {name: typo}")
                + "reduce: {partitions: 4}");

    assertThat(result.phase()).isEqualTo(Phase.SUCCEEDED);
    assertThat(result.message()).contains("only nulls: typo.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    fields | format: parquet                            | Parquet needs output.columns
    fields | partitionBy: [a]                           | partitionBy needs output.columns
    json   | format: csv                                | CSV from JSON needs output.columns
    json   | partitionBy: [_a]                          | readers skip
    json   | columns: [{name: a}, {name: a}]            | names a twice
    json   | columns: [{name: a}], partitionBy: [b]     | names b, but the columns are a
    json   | columns: [{name: a}], partitionBy: [a]     | leaves none
    json   | columns: [{name: a, type: "decimal(2,3)"}] | 1 to 38 digits
    """)
  void anOutputThatNoRecordCouldFitIsRefusedAtOnce(String prints, String output, String why)
      throws Exception {
    jobs.write("in/a", "x\n");

    assertThat(jobs.failure(script("cat", "prints: " + prints) + "output: {" + output + "}"))
        .contains(why);
  }

  record Total(long count, double mean) {}

  static final class Totals implements Job {
    @Override
    public Pipeline<Text, Total> define(TaskContext context) {
      return Input.lines()
          .map(
              Codecs.TEXT,
              Codecs.record(Total.class),
              (offset, line, out) -> out.emit(line, new Total(2, 0.5)));
    }
  }

  @Test
  void columnsNameAKeyAndAValuesFields() throws Exception {
    jobs.write("in/a", "x\n");
    String job = JobRunner.java(Totals.class);

    assertThat(jobs.output(job + "output: {format: csv}")).isEqualTo("x,2,0.5\n");
    jobs.deleteOutput();
    assertThat(jobs.output(job + output("csv", "{name: word}, {name: n}, {name: mean}")))
        .isEqualTo("word,n,mean\nx,2,0.5\n");
    jobs.deleteOutput();
    assertThat(jobs.failure(job + output("csv", "{name: word}, {name: mean}, {name: count}")))
        .contains("a record's fields are (unnamed, count, mean)");
  }

  @Test
  void aRowGoesByName() throws Exception {
    jobs.write("in/a", "a,b,c\n1,2,3\n");

    assertThat(
            jobs.output(
                JobRunner.java(OutputFormatsTest.Rows.class)
                    + MAP_ONLY
                    + "input: {format: csv, header: true}\n"
                    + output("jsonLines", "{name: c, type: long}, {name: a}")))
        .isEqualTo("{\"c\":3,\"a\":\"1\"}\n");
  }

  private static String output(String format, String columns) {
    return "output: {format: %s, columns: [%s]}\n".formatted(format, columns);
  }
}
