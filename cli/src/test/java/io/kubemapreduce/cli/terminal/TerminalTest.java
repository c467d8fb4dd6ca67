package io.kubemapreduce.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.cli.dataset.LsCommand;
import io.kubemapreduce.runtime.model.file.Location;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class TerminalTest {
  @Test
  void aCharacterMayArriveInPiecesAndAStrayByteIsNoControl() {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    PrintStream out = Terminal.guarded(shown);

    for (byte next : "日本\u202e\u009b".getBytes(UTF_8)) {
      out.write(next);
    }
    out.write(0x9b);

    assertThat(shown.toString(UTF_8)).isEqualTo("日本\\u202e\\x9b\ufffd");
  }

  @Test
  void aFilesNameForgesNoRowOfAListing() {
    assertThat(LsCommand.describe(Location.parse("node://data").child("a\t1\nb"), 7, List.of()))
        .isEqualTo("node://data/a\\x091\\x0ab\t7\t");
  }
}
