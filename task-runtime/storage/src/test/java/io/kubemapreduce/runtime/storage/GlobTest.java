package io.kubemapreduce.runtime.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.regex.PatternSyntaxException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      *.txt        | .txt     | a.txt.gz
      *.txt        | a.txt    | a-txt
      a*           | ab       | Ab
      a?           | a😀      | a
      log[0-9]     | log7     | log-
      [!a-c]       | d        | b
      [^a]         | b        | a
      [a-]         | -        | b
      []a]         | ]        | b
      [!]a]        | b        | ]
      [a&&b]       | &        | c
      [a\\-c]     | -        | b
      [\\!a\\]]  | ]        | b
      {a\\,b,c}   | a,b      | a
      a.{csv,tsv}  | a.tsv    | a.txt
      {a,b{1,2*}}  | b2x      | b
      a{,.gz}      | a        | a.
      a,b}*        | a,b}     | a
      a\\*         | a*       | ab
      (a+)$?       | (a+)$1   | aa1
      """)
  void matchesOneNameAndNotAnother(String pattern, String match, String other) {
    Glob glob = new Glob(pattern);

    assertThat(glob).accepts(match).rejects(other);
    assertThat(match).startsWith(glob.plainStart());
  }

  @Test
  void aStarMatchesALineBreak() {
    assertThat(new Glob("a*")).accepts("a\nb");
  }

  @Test
  void thePlainStartEndsAtTheFirstSpecialCharacter() {
    assertThat(new Glob("log-20[12]*").plainStart()).isEqualTo("log-20");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a[b", "a{b,c", "[]", "[!]", "[z-a]"})
  void refusesAMalformedPattern(String pattern) {
    assertThatThrownBy(() -> new Glob(pattern)).isInstanceOf(PatternSyntaxException.class);
  }
}
