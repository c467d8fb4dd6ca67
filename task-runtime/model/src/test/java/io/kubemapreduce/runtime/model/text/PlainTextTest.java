package io.kubemapreduce.runtime.model.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PlainTextTest {
  @Test
  void controlsAndBidiOverridesAreSpeltOutOnce() {
    String plain = PlainText.of("\033[2J \0\b\r\177 \u009b31m \u202egpj.exe\u2066");

    assertThat(plain).isEqualTo("\\x1b[2J \\x00\\x08\\x0d\\x7f \\x9b31m \\u202egpj.exe\\u2066");
    assertThat(PlainText.of(plain)).isEqualTo(plain);
  }

  @Test
  void ordinaryTextStays() {
    assertThat(PlainText.of("é\t日本語 تقرير 👩‍🔬\r\nC:\\x\n"))
        .isEqualTo("é\t日本語 تقرير 👩‍🔬\nC:\\x\n");
  }

  @Test
  void aNameStaysInItsCell() {
    assertThat(PlainText.ofName("a\tb\r\nc")).isEqualTo("a\\x09b\\x0d\\x0ac");
  }
}
