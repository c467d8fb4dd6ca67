package io.kubemapreduce.runtime.model.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.runtime.model.json.Json;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A split is stored in the journal, from which another coordinator takes it. */
class SplitTest {
  private static final Location FILE = Location.parse("s3://sales/a.csv");
  private static final List<Chunk> CHUNKS =
      List.of(new Chunk(new InputFile(FILE, 9, List.of(new InputFile.Copy(null, "v"))), 0, 9));

  @Test
  void theFirstHeaderIsStoredWithIt() throws IOException {
    Split split = new Split(CHUNKS, List.of(), new CsvHeader(FILE, List.of("city", "\u00E5r")));

    assertThat(Json.read(Json.write(split), Split.class)).isEqualTo(split);
  }

  @Test
  void theFirstHeaderIsOptional() throws IOException {
    String json =
        """
        {"chunks":[{"file":{"location":"s3://sales/a.csv","size":9,"copies":[{"version":"v"}]},\
        "startBytes":0,"endBytes":9}],"holders":[]}""";

    assertThat(Json.read(json.getBytes(UTF_8), Split.class))
        .isEqualTo(new Split(CHUNKS, List.of()));
  }
}
