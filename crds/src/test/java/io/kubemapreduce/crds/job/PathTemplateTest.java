package io.kubemapreduce.crds.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathTemplateTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      logs/$(X)/*.gz    | 2026/03 | logs/2026/03/*.gz     | logs/2026/03/*.gz
      ../$(X)/./$(X)/   | a-b     | ../a-b/./a-b/         | ../a-b/./a-b/
      $X/${X}/$(Y)/$(X  | a       | $X/${X}/$(Y)/$(X      | $X/${X}/$(Y)/$(X
      $$(X)             | $(X)$1  | $$(X)$1               | $$(X)$1
      out$(X)           | ''      | out                   | out
      a/$(X)            | ...     | a/...                 | a/...
      a/$(X)            | *?[]{,} | a/\\*\\?\\[\\]\\{\\,\\} | a/*?[]{,}
      a/[$(X)]          | !a-z    | a/[\\!a\\-z]          | a/[!a-z]
      a\\$(X)           | *       | a\\\\\\*              | a\\*
      s3://$(X)/[ab]    | my-logs | s3://my-logs/[ab]     | s3://my-logs/[ab]
      s3a://logs$(X)    | ''      | s3a://logs            | s3a://logs
      node://$(X)/$(X)  | d       | node://d/d            | node://d/d
      """)
  void putsAValueInOnceAndAsText(String path, String value, String input, String output) {
    assertThat(template(path, value, true).resolve()).isEqualTo(input);
    assertThat(template(path, value, false).resolve()).isEqualTo(output);
    assertThat(template(path, value, true)).hasToString(output);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a/$(X)          | ..      | the segment ".."
      a/$(X)          | b/../c  | the segment ".."
      a/$(X)          | .       | the segment "."
      a/.$(X)         | .       | the segment ".."
      a/$(X).         | b/.     | the segment ".."
      a/..$(X)        | /b      | the segment ".."
      a/..$(X)        | ''      | the segment ".."
      a/$(X)$(X)      | .       | the segment ".."
      a/$(X)          | ''      | an empty segment
      a/$(X)/b        | ''      | an empty segment
      $(X)            | ''      | an empty segment
      s3://b/$(X)     | ''      | an empty segment
      a/$(X)          | /b      | an empty segment
      a/$(X)          | b/      | an empty segment
      a/$(X)          | b//c    | an empty segment
      $(X)/a          | /b      | absolute
      $(X)/a          | ''      | absolute
      $(X)            | s3://b  | a scheme
      $(X)://b/k      | s3      | a scheme
      s3$(X)://b/k    | a       | a scheme
      s3://$(X)/k     | ''      | a bucket
      s3://$(X)-eu/k  | other/a | a bucket
      s3://$(X)/k     | u@host  | a bucket
      s3://$(X)/k     | $(Y)    | a bucket
      node://$(X)/k   | ..      | a dataset
      """)
  void refusesAValueThatLeavesThePath(String path, String value, String reason) {
    for (boolean isInput : new boolean[] {true, false}) {
      assertThatThrownBy(template(path, value, isInput)::resolve)
          .hasMessageStartingWith("The parameter X cannot stand in the path " + path + ": ")
          .hasMessageEndingWith(reason + ".");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a/{$(X),b/c}   | ..
      a/{b/c,.}$(X)  | .
      a/.{$(X),b/c}  | ./b
      a/{$(X),b/c}   | ''
      a/$(X)*        | ''
      a/*$(X)*       | ''
      a/[!$(X)]b]    | ''
      """)
  void refusesAValueThatAGlobWouldTakeFurther(String path, String value) {
    assertThatThrownBy(template(path, value, true)::resolve)
        .hasMessageStartingWith("The parameter X");
  }

  @Test
  void refusesALineBreakAndAPathThatGrowsTooLong() {
    assertThatThrownBy(template("a/$(X)", "b\n", false)::resolve)
        .hasMessageContaining("line break");
    assertThatThrownBy(template("a/$(X)", "b".repeat(2_047), false)::resolve)
        .hasMessageContaining("more than 2048");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b", "file:/etc", "${user.name}", "a*", "/etc"})
  void refusesWhatHadoopWouldNotTakeAsText(String value) {
    assertThatThrownBy(new PathTemplate("in,$(X)", Map.of("X", value), true, true)::resolve)
        .hasMessageStartingWith("The parameter X");
  }

  private static PathTemplate template(String path, String value, boolean isInput) {
    return new PathTemplate(path, Map.of("X", value), isInput, /* isForHadoop= */ false);
  }
}
